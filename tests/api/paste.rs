//! Reports as people write them, and what the page is told to do with them.

use kernelscope::Target;
use kernelscope::link::{self, Workspace};
use kernelscope::workbench::{File, Paste, PasteKind, Request, Session, bug_report, read_paste};

const KERNEL: &str = "kernel void put(global int *p) {\n  *p = 3;\n}\n";
const MODULE: &str = "define amdgpu_kernel void @put(ptr addrspace(1) %p) #0 {\n  %slot = alloca i32, addrspace(5)\n  \
    store i32 3, ptr addrspace(1) %p\n  ret void\n}\n";

fn report(prose: &str, code: &str) -> Paste {
    read_paste(&format!("{prose}\n\n```\n{code}```\n"))
}

/// Each pane's target with all of its flags.
fn panes(paste: &Paste) -> Vec<String> {
    let words = paste.panes.iter().map(|pane| format!("{} {} {}", pane.target.name(), paste.flags, pane.flags));
    words.map(|words| words.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

/// The code in the first pane.
fn compiled(paste: &Paste) -> String {
    let workspace = Workspace { flags: paste.flags.clone(), ..Workspace::new(paste.files.clone(), &[Target::Ir]) };
    let compiled = Session::default().compile(&workspace.request(paste.panes.first().unwrap_or(&workspace.panes[0])));
    compiled.code.unwrap_or_else(|| panic!("{:?} {:?}", compiled.diagnostics, compiled.refusal)).text
}

#[test]
fn a_source_is_kept_whole_whatever_it_has_that_we_do_not_know() {
    for source in [
        format!("#include \"api.h\"\nDECLARE(table)\nint twice(int x) {{ return 2 * x; }}\n{KERNEL}"),
        format!(
            "int twice(int x) {{ return 2 * x; }}\nMY_EXPORT\nreal3 unknown = {{1}};\nregister_kernel(put, 4)\n{KERNEL}"
        ),
        format!("/* Use it so:\n```\nkernel void other(void) {{}}\n```\n*/\n{KERNEL}"),
        "int alone(int x) { return x; }\n".into(),
    ] {
        let paste = read_paste(&source);
        assert_eq!((paste.kind, paste.files.len()), (PasteKind::Source, 0), "{source}");
    }
    let mixed = format!("real3 unknown = {{1}};\nhere is a stray line\n{KERNEL}");
    assert_eq!(read_paste(&mixed).kind, PasteKind::Unsure);
    assert_eq!(read_paste(&format!("This hangs:\n\n{KERNEL}\nWhy?")).kind, PasteKind::Report);
}

#[test]
fn a_command_is_read_inside_a_sentence() {
    let command = "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030";
    for sentence in [
        "It fails with COMMAND.",
        "Running COMMAND bug.ll doesn't work:",
        "It's wrong (COMMAND), isn't it?",
        "I ran \"COMMAND\" and 'ls -l'.",
        "I ran 'COMMAND < bug.ll', “twice”.",
        "See [COMMAND]; **really**",
        "$ COMMAND -o - bug.ll | grep -c -w store",
        "With COMMAND and -O0 it is fine",
    ] {
        let paste = report(&sentence.replace("COMMAND", command), MODULE);
        assert_eq!((panes(&paste), paste.ignored), (vec!["amdgpu --cpu=gfx1030".to_string()], vec![]), "{sentence}");
    }
    let quoted = report("Try clang -target spirv64 -DPAIR=\"1 + 2\" -D 'Q=a b' k.cl, please.", KERNEL);
    assert_eq!(panes(&quoted), ["spirv '-DPAIR=1 + 2' -D 'Q=a b'"]);
}

#[test]
fn the_processor_comes_from_the_command_the_module_or_the_prose() {
    let module = format!("{MODULE}attributes #0 = {{ \"target-cpu\"=\"gfx1100\" }}\n");
    assert_eq!(panes(&report("`llc -mtriple=amdgcn-amd-amdhsa a.ll`", &module)), ["amdgpu --cpu=gfx1100"]);
    assert_eq!(panes(&report("`llc -mtriple=amdgcn-amd-amdhsa a.ll`", MODULE)), ["amdgpu --cpu=gfx700"]);
    assert_eq!(panes(&report("It is wrong on my card (gfx1031).", KERNEL)), ["amdgpu --cpu=gfx1031"]);
    assert_eq!(panes(&report("clang --offload-arch=gfx90a a.cl", KERNEL)), ["amdgpu --cpu=gfx90a"]);
}

#[test]
fn a_processor_or_a_target_that_we_lack_is_named() {
    for (name, relative) in [("gfx1399", "gfx1201"), ("gfx94f", "gfx9"), ("gfx10-3-generic", "gfx1030")] {
        let paste = report(&format!("`llc -mtriple=amdgcn-amd-amdhsa -mcpu={name} a.ll`"), MODULE);
        assert!(paste.flags.starts_with(&format!("--cpu={relative}")), "{}", paste.flags);
        assert!(paste.warnings[0].contains(&format!("lacks the processor {name}")));
    }
    assert!(report("`llc -mtriple=nvptx64 a.ll`", MODULE).warnings[0].contains("no back end for 'nvptx64'"));
}

#[test]
fn the_passes_of_opt_are_applied_or_listed() {
    let module = MODULE.replace("  ret", "  %sum = add i32 1, 2\n  store i32 %sum, ptr addrspace(1) %p\n  ret");
    let paste = report("After opt -S -passes='function(dce,slp-vectorizer)' a.ll, it is wrong.", &module);
    assert_eq!(
        (panes(&paste), &paste.ignored[..]),
        (vec!["ir --only-passes=dce".to_string()], &["-passes=slp-vectorizer".to_string()][..])
    );
    let code = compiled(&paste);
    assert!(code.contains("add i32 1, 2") && !code.contains("alloca"), "{code}");
}

#[test]
fn each_command_gets_a_pane() {
    let paste = report(
        "It works with clang -target amdgcn -DN=1 -mcpu=gfx900 a.cl, and crashes with clang -target amdgcn -DN=1 -O0 -mcpu=gfx1100.",
        KERNEL,
    );
    assert_eq!(panes(&paste), ["amdgpu -DN=1 --cpu=gfx900", "amdgpu -DN=1 -O0 --cpu=gfx1100"]);
    assert_eq!(paste.flags, "-DN=1");
    let piped = report("clang -target amdgcn -DN=1 -S -emit-llvm a.cl -o - | llc -mcpu=gfx906", KERNEL);
    assert_eq!(panes(&piped), ["amdgpu -DN=1 --cpu=gfx906"]);
}

#[test]
fn quoted_mail_reads_like_the_original() {
    let shifted = "kernel void put(global int *p) {\n  *p = *p\n    >> 3;\n}\n";
    for text in [
        format!("Try clang -target spirv64 a.cl\n\n{shifted}"),
        format!("clang -target spirv64 a.cl\n```c\n{shifted}```\n"),
    ] {
        for mark in ["> ", ">> ", "> > "] {
            let quoted: String = text.lines().map(|line| format!("{mark}{line}\n")).collect();
            let paste = read_paste(&format!("On Monday you wrote:\n{quoted}\nThanks."));
            assert_eq!(
                (paste.kind, &*paste.files[0].text, panes(&paste)),
                (PasteKind::Report, shifted, vec!["spirv".into()])
            );
        }
    }
}

#[test]
fn our_own_report_and_link_paste_back() {
    let file = |name: &str, text: &str| File { name: name.into(), text: text.into() };
    let files = vec![
        file(
            "my kernel.cl",
            "#include \"sizes.h\"\n// RUN: clang -target spirv64 %s\nODD put(global int *p) { *p = N; }\n",
        ),
        file("sizes.h", "#define ODD kernel void\n"),
    ];
    let request = Request {
        files: files.clone(),
        flags: "-O0 '-DN=1 + 2' --cpu gfx1100".into(),
        ..Request::new(files[0].clone(), Target::Ir)
    };
    let link = link::make("http://localhost/", &Workspace::new(files.clone(), &[Target::Ir])).unwrap();
    let paste = read_paste(&bug_report(&request, "Unlike llc -mcpu=gfx900 a.ll", MODULE, &link).unwrap());
    assert_eq!((paste.kind, &paste.files, &paste.editors[..]), (PasteKind::Report, &files, &[0][..]));
    assert_eq!(panes(&paste), [format!("ir {}", request.flags)]);
    assert_eq!(read_paste(&format!("Look at <{link}>")).kind, PasteKind::Link);
    assert_eq!(read_paste(&format!("// From {link}\n{KERNEL}")).kind, PasteKind::Source);
}

#[test]
fn helpers_headers_and_loose_flags_come_with_the_kernel() {
    let paste = read_paste(
        "Built with cmake -DCMAKE_BUILD_TYPE=Debug, and the options \"-cl-std=CL2.0 -DSTEP=2\". Here is `steps.h`:\n\
         ```c\n#define TWICE (2 * STEP)\n```\nThe helper\n```c\nvoid bump(int *p) { *p += TWICE; }\n```\nis called so:\n\
         ```c\n#include \"steps.h\"\nkernel void all(global int *p) { bump(p); }\n```\n",
    );
    assert_eq!(paste.files.iter().map(|file| &*file.name).collect::<Vec<_>>(), ["all.cl", "steps.h"]);
    assert_eq!(paste.flags, "-cl-std=CL2.0 -DSTEP=2");
    assert!(compiled(&paste).contains(", 4"));
}

#[test]
fn functions_and_instructions_need_no_kernel() {
    let helper =
        report("`clang -target spirv64 -c a.cl` fails on", "uint pick(uint a, uint b)\n{\n    return a & ~b;\n}\n");
    assert_eq!((&*helper.files[0].name, panes(&helper)), ("pick.cl", vec!["spirv".into()]));
    assert!(report("The bug is in", "bool Pass::run(Function &f) {\n  return false;\n}\n").files.is_empty());

    let fragment = report(
        "This is slow:",
        "  %wide = zext <2 x i8> %a to <2 x i32>\n  %less = icmp ult <2 x i32> %wide, %b\n  %r = select <2 x i1> %less, <2 x i32> %wide, <2 x i32> %b\n",
    );
    assert!(compiled(&fragment).contains("<2 x i32> @fragment(<2 x i8> %a, <2 x i32> %b)"));
    assert!(fragment.warnings[0].contains("@fragment was put around them"));
}

#[test]
fn a_language_that_we_do_not_read_is_named_with_the_way_in() {
    for (code, advice) in [
        (
            "[numthreads(1, 1, 1)]\nvoid main() {\n}\n",
            "HLSL, which Kernelscope does not read; make LLVM IR of it with `clang",
        ),
        ("__global__ void kernel(int *p) {\n  *p = 1;\n}\n", "`clang -x hip"),
        ("--- |\n  define void @f() {\n    ret void\n  }\n...\n---\nname: f\nbody: |\n  bb.0:\n", "(MIR)"),
    ] {
        for paste in [report("It crashes:", code), read_paste(code)] {
            assert!(paste.files.is_empty() && paste.warnings[0].contains(advice), "{paste:?}");
        }
    }
}

#[test]
fn a_report_with_nothing_to_open_says_why() {
    assert!(report("See the attached file.", "error: it crashed\n").warnings[0].contains("attachment"));
    assert!(report("This line is wrong:", "sum += a * b;\n").warnings[0].contains("no whole function"));
    assert!(read_paste("https://godbolt.org/z/abc").warnings[0].contains("short Compiler Explorer link"));
}
