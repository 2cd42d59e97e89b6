use kernelscope::extract::{clean, extract};
use kernelscope::{Invocation, Target, Tool};

const KERNEL: &str = "#define N 4\n\n__kernel void fill(__global int *p)\n{\n    p[0] = N; // one }\n}\n";
const MODULE: &str = "; cut down\ntarget triple = \"amdgcn-amd-amdhsa\"\n\ndefine void @f() #0 {\nentry:\n  ret void\n}\n\nattributes #0 = { nounwind }\n";

fn sources(report: &str) -> Vec<String> {
    extract(report).sources.into_iter().map(|source| source.text).collect()
}

#[test]
fn markdown_gives_its_code_and_not_its_stack_traces() {
    let report = format!(
        "# Crash (again)\n```c\n{KERNEL}```\nIt reduces to\n~~~\n$ cat a.ll\n{MODULE}~~~\n```\n#0 0x7f12 llvm::sys::PrintStackTrace(int)\n\
         a.cl:3:1: error: bad\n__kernel void fill(__global int *p) {{\n^\n```\n"
    );
    let names: Vec<_> = extract(&report).sources.into_iter().map(|source| source.name).collect();
    assert_eq!(names, ["fill.cl", "f.ll"]);
    assert_eq!(sources(&report), [KERNEL, MODULE]);
}

#[test]
fn prose_between_two_kernels_parts_them() {
    let second = KERNEL.replace("N;", "2;");
    let report = format!(
        "The kernel below (see my last mail) is fine:\n\n{KERNEL}\nstatic analysis says that this one is too, but it is not;\n\n{second}\nThanks!\n"
    );
    for line_break in ["\r\n", "\r"] {
        assert_eq!(sources(&report.replace('\n', line_break)), [KERNEL, &second]);
    }
}

#[test]
fn a_kernel_is_found_in_the_strings_of_a_host_program() {
    let report = "int main() {\n  const char *source =\n  \"kernel void k() {\\n\"\n  \"  printf(\\\"hi\\\");\\n\"\n  \"}\";\n  puts(\"done\");\n}\n";
    assert_eq!(sources(report), ["kernel void k() {\n  printf(\"hi\");\n}\n"]);
}

#[test]
fn a_source_alone_needs_no_help() {
    assert!(extract(KERNEL).is_plain_source && extract(MODULE).is_plain_source);
    assert!(!extract(&format!("See:\n{KERNEL}")).is_plain_source);
    assert_eq!(clean(KERNEL), None);
}

#[test]
fn line_numbers_and_diff_marks_are_cleaned() {
    let numbered = |format: fn(usize, &str) -> String| {
        KERNEL.lines().enumerate().map(|(index, line)| format(index + 9, line)).collect::<String>()
    };
    for text in [
        numbered(|number, line| format!("{number:4} | {line}\n")),
        numbered(|number, line| format!("{number}\t{line}\n")),
        numbered(|number, line| format!("{number}\n{line}\n")),
        format!(
            "--- a/k.cl\n+++ b/k.cl\n@@ -1,2 +1,6 @@\n-old\n{}",
            numbered(|number, line| format!("{}{line}\n", ["+", " "][number % 2]))
        ),
    ] {
        assert_eq!(clean(&text).as_deref(), Some(KERNEL), "{text}");
    }
}

#[test]
fn a_command_line_sets_the_target_and_flags() {
    let found = extract("Run `/opt/bin/clang-19 -x cl -target amdgcn-amd-amdhsa -mcpu=gfx90a:xnack- -O1 -D N=2 -fcolor a.cl` to see it.").invocation.unwrap();
    assert_eq!(found.target, Some(Target::Amdgpu));
    assert_eq!(found.flags, ["-O1", "-D", "N=2", "--cpu=gfx90a"]);
    assert_eq!(found.ignored, ["-fcolor"]);
}

#[test]
fn triples_are_known_in_old_and_new_spellings() {
    for (flag, target, flags) in [
        ("-march=hsail64", Target::Hsail, &[][..]),
        ("-march=amdgcn", Target::Amdgpu, &["--cpu=gfx600"]),
        ("-mtriple=amdgpu9.00-amd-amdhsa", Target::Amdgpu, &["--cpu=gfx900"]),
        ("--mtriple=spirv64v1.5", Target::Spirv, &["--spirv-version=1.5"]),
        ("-mtriple=dxil-pc-shadermodel6.3", Target::Dxil, &[]),
    ] {
        let invocation = Invocation::parse(Tool::Llc, &[flag.into()]);
        assert_eq!(invocation.target, Some(target));
        assert_eq!(invocation.flags, flags);
    }
}

#[test]
fn a_compiler_explorer_link_opens() {
    let found = extract(
        "https://example.org/clientstate/eyJzZXNzaW9ucyI6W3siaWQiOjEsImxhbmd1YWdlIjoib3BlbmNsYyIsInNvdXJjZSI6Imtlcm5lbCB2b2lkIGsoKSB7fVxuIiwiY29tcGlsZXJzIjpbeyJpZCI6ImNsYW5nIiwib3B0aW9ucyI6Ii1PMCJ9XX1dfQ==",
    );
    assert_eq!(found.sources[0].text, "kernel void k() {}\n");
    assert_eq!(found.invocation.unwrap().flags, ["-O0"]);
}

#[test]
fn a_kernel_is_named_however_its_head_is_spelled() {
    for head in [
        "void kernel blur",
        "__kernel void __attribute__ ((reqd_work_group_size(8, 1, 1))) blur",
        "__attribute__((vec_type_hint(int))) kernel void blur",
        "// The kernel (void of meaning):\nint twice(int x) { return 2 * x; }\nkernel void\nblur",
    ] {
        let found = extract(&format!("It hangs.\n```\n{head}(global int *p) {{\n}}\n```\n"));
        assert_eq!(found.sources[0].name, "blur.cl", "{head}");
    }
}

#[test]
fn a_module_gives_the_target_that_no_command_names() {
    let module = MODULE.replace("nounwind", r#""target-cpu"="gfx1010""#);
    for command in ["", "$ llc crash.bc", "llc -O1 crash.ll"] {
        let found = extract(&format!("This crashes:\n```\n{module}```\n{command}\n")).invocation.unwrap();
        assert_eq!(found.target, Some(Target::Amdgpu));
        assert_eq!(found.flags.last().unwrap(), "--cpu=gfx1010");
    }
    let stops_at_ir = extract(&format!("```\n{module}```\nopt -passes=gvn crash.ll\n")).invocation.unwrap();
    assert_eq!(stops_at_ir.target, Some(Target::Ir));
}

#[test]
fn llc_takes_the_triple_of_the_command_that_made_its_input() {
    let first = "I ran `clang -target spirv64 -emit-llvm -c a.cl`";
    assert_eq!(extract(first).invocation.unwrap().target, Some(Target::Ir));
    assert_eq!(extract(&format!("{first}, then `llc a.bc`.")).invocation.unwrap().target, Some(Target::Spirv));
}
