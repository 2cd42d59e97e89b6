//! Past each limit comes a clear refusal, within a cap on memory and processor time. Just below it, nothing overflows.
#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::Command;

use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params};

/// The exit status and the diagnostics.
fn capped(arguments: &str, name: &str, text: &str) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    capped_in(folder.path(), &format!("{arguments} {name}"))
}

fn capped_in(folder: &Path, arguments: &str) -> (Option<i32>, String) {
    let script = format!("ulimit -d 2000000; ulimit -t 60; exec \"$0\" {arguments}");
    let mut command = Command::new("sh");
    let output = command.args(["-c", &script, env!("CARGO_BIN_EXE_kernelscope")]).current_dir(folder).output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).chars().take(2000).collect())
}

fn assert_refused(arguments: &str, name: &str, text: &str, cause: &str) {
    let (status, diagnostics) = capped(arguments, name, text);
    assert!(status == Some(1) && diagnostics.contains(cause), "{status:?}, without '{cause}': {diagnostics}");
}

fn kernel(body: &str) -> String {
    format!("kernel void k(global int *p) {{ {body} }}\n")
}

/// Definitions from 1 to `depth`, each of which uses the one before twice.
fn doubling(depth: u32, define: fn(u32, u32) -> String) -> String {
    (1..=depth).map(|level| define(level, level - 1)).collect()
}

const COMPILE: &str = "compile --target amdgpu";

#[test]
fn source_size() {
    assert_refused(COMPILE, "k.cl", &" ".repeat(33 << 20), "32 M");
}

#[test]
fn a_file_larger_than_memory() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::File::create(folder.path().join("sparse.h")).unwrap().set_len(8 << 30).unwrap();
    std::fs::write(folder.path().join("k.cl"), "#include \"sparse.h\"\n").unwrap();
    for (name, cause) in [("sparse.h", "limit of 128 MiB"), ("k.cl", "limit of 64 MB")] {
        let (status, diagnostics) = capped_in(folder.path(), &format!("{COMPILE} {name}"));
        assert!(status == Some(1) && diagnostics.contains(cause), "{status:?}: {diagnostics}");
    }
}

/// A link of format 1 with a valid checksum, which unpacks to so many MiB of spaces.
fn link_of_spaces(mebibytes: usize) -> String {
    let (mut compressor, mut block) = (CompressorOxide::new(create_comp_flags_from_zip_params(6, -15, 0)), Vec::new());
    compress_to_output(&mut compressor, &vec![b' '; 1 << 20], TDEFLFlush::Full, |bytes| {
        block.extend(bytes);
        true
    });
    let last_block = [1, 0, 0, 0xff, 0xff];
    let body = [&block.repeat(mebibytes)[..], &last_block].concat();
    let checksum = body.iter().fold(0x811c_9dc5u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let digits: Vec<char> = ('0'..='9').chain('A'..='Z').chain('a'..='z').collect();
    let mut link = String::from("#k1");
    for group in [&checksum.to_le_bytes(), &body[..]].concat().chunks(8) {
        let number = group.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte));
        let places = 0..(group.len() as u32 * 11).div_ceil(8);
        link.extend(places.map(|place| digits[(number / 62u64.pow(place) % 62) as usize]));
    }
    link
}

#[test]
fn a_link_that_unpacks_to_more_than_memory() {
    assert_refused("link --open", "link.txt", &link_of_spaces(2200), "at most 16 MiB");
}

#[test]
fn nesting() {
    let brackets = |depth| kernel(&format!("*p = {}*p{};", "(".repeat(depth), ")".repeat(depth)));
    let statements = |depth| kernel(&format!("{} *p = 1;", "if (p[1]--) ".repeat(depth)));
    let chain = |length| kernel(&format!("*p = *p{};", " ^ p[1] + 1".repeat(length)));
    for text in [brackets(100_000), statements(100_000), chain(100_000)] {
        assert_refused(COMPILE, "k.cl", &text, "limit");
    }
    for text in [brackets(240), statements(240), chain(2000)] {
        assert_eq!(capped(COMPILE, "k.cl", &text), (Some(0), String::new()));
    }
    let ty = format!("{}i8{}", "[1 x ".repeat(100_000), "]".repeat(100_000));
    assert_refused(COMPILE, "k.ll", &format!("@g = global {ty} zeroinitializer"), "nest");
    let (ty, value) = (0..98)
        .fold(("i8".to_owned(), "1".to_owned()), |(ty, value), _| (format!("[1 x {ty}]"), format!("[{ty} {value}]")));
    assert_eq!(capped(COMPILE, "k.ll", &format!("@g = addrspace(1) global {ty} {value}")), (Some(0), String::new()));
}

#[test]
fn macro_expansion() {
    let macros = doubling(60, |level, below| format!("#define M{level} M{below} M{below}\n"));
    assert_refused(COMPILE, "k.cl", &format!("#define M0 ;\n{macros}{}", kernel("M60")), "tokens");
}

#[test]
fn include_depth() {
    assert_refused(COMPILE, "k.cl", "#include \"k.cl\"\n", "deeper than the limit of 200");
}

#[test]
fn sizes_and_widths() {
    assert_refused(COMPILE, "k.cl", &kernel("int a[1L << 40];"), "large");
    assert_refused(COMPILE, "k.cl", "constant int a[1 << 28] = {[(1 << 28) - 1] = 1};", "64 M");
    assert_refused(COMPILE, "k.cl", &kernel("char a[1 << 30] = {[0 ... (1 << 30) - 1] = 1};"), "64 M");
    assert_refused(COMPILE, "k.cl", &"#pragma pack(push)\n".repeat(1000), "512");
    assert_refused(COMPILE, "k.ll", "define i100000 @f(i100000 %x) { ret i100000 %x }", "4096");
    assert_refused(COMPILE, "k.ll", "define void @f(<100000 x i8> %x) { ret void }", "4096");
}

#[test]
fn growth_by_inlining_and_unrolling() {
    let calls =
        doubling(40, |level, below| format!("void f{level}(global int *p) {{ f{below}(p); f{below}(p + *p); }}\n"));
    let text = format!("void f0(global int *p) {{ *p += 1; }}\n{calls}{}", kernel("f40(p);"));
    assert_refused("compile --target dxil", "k.cl", &text, "inlin");
    let nest = format!("{} p[*p] = 1;", "\n#pragma unroll\nfor (int i = 0; i < 1000; i++)".repeat(8));
    assert_eq!(capped("compile --target ir", "k.cl", &kernel(&nest)).0, Some(0));
}

#[test]
fn patterns_in_checks() {
    let text = "; RUN: cat %s | FileCheck %s\n; CHECK: {{((a{999}){999}){999}b}}\n";
    assert_refused("check", "k.ll", text, "size limit");
}

#[test]
fn bytes_all_over_a_large_buffer_fit_in_memory() {
    let text = "kernel void k(global uchar *p) { p[get_global_id(0) * 500] = 1; }";
    let (status, diagnostics) = capped("run --global 200000 --arg 'p=zeros(100000000)'", "k.cl", text);
    assert!(status == Some(0) && diagnostics.contains("not all data races were checked"), "{diagnostics}");
}

#[test]
fn a_run_s_memory_and_steps() {
    assert_refused("run --arg 'p=zeros(4000000000)'", "k.cl", &kernel("*p = 1;"), "MiB");
    let endless = kernel("while (*(volatile global int *)p == 0);");
    assert_refused("run --budget 1000000 --arg p=0", "k.cl", &endless, "budget");
    assert_refused("run --budget 1000000 --arg p=0 --target amdgpu", "k.cl", &endless, "budget");
    let vast = "kernel void k(local int *p) { *p = 1; }";
    assert_refused("run --budget 1000000 --global 100000 --local 1 --arg p=100000000", "k.cl", vast, "budget");
    let recursion = format!("int f(global int *p) {{ return f(p) + *p; }}\n{}", kernel("*p = f(p);"));
    assert_refused("run -O0", "k.cl", &recursion, "calls");
}

#[test]
fn reports_and_run_lines() {
    assert_refused("extract", "report.md", &"void f() {\n".repeat(10_000), "no OpenCL kernel");
    let kernels: String = (0..5000).map(|value| format!("```\n{}```\n", kernel(&format!("*p = {value};")))).collect();
    let (status, diagnostics) = capped("extract", "report.md", &kernels);
    assert!(status == Some(0) && diagnostics.contains("limit is 256"), "{diagnostics}");
    assert_refused("check", "k.ll", &format!("; RUN: {}", "%if a %{ b %} ".repeat(50_000)), "not run");
}
