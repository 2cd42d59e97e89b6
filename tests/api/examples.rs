use kernelscope::example::{Example, render_fence};
use kernelscope::{Target, link::Tool};

const KERNEL: &str = "kernel void twice(global int *p) {\n  p[get_global_id(0)] *= 2;\n}\n";
const RECURSIVE: &str =
    "int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }\nkernel void k(global int *p) { *p = f(*p); }\n";

fn render(attributes: &str, source: &str) -> Result<String, String> {
    render_fence(&format!("c kernelscope {attributes}"), source, "guide.md", 10).map(Option::unwrap)
}

#[test]
fn an_unmarked_block_is_left_alone() {
    for info in ["", "c", "sh title=\"run kernelscope now\"", "c it's"] {
        assert_eq!(render_fence(info, "not a kernel", "guide.md", 1), Ok(None));
    }
}

#[test]
fn the_html_has_each_output_and_no_check_line() {
    let source = format!("// CHECK: twice\n// RESULT: p = 2, 4\n\n{KERNEL}// SPIRV: OpStore\n");
    let html = render("targets=spirv,hsail run='--global 2 --arg p=1,2'", &source).unwrap();
    for part in ["<code class=\"language-c\">kernel void", "OpStore", "st_global", "<samp>p = 2, 4</samp>"] {
        assert!(html.contains(part), "{part} is not in {html}");
    }
    assert!(!html.contains("SPIRV:") && !html.contains("CHECK") && !html.contains(['\n', '{']));
}

#[test]
fn markup_in_a_source_or_a_flag_stays_text() {
    let html = render(r#"targets=ir flags="'-DX=\"><b>|;'""#, &format!("// </code><script>\n{KERNEL}")).unwrap();
    assert!(!html.contains("<script>") && !html.contains("<b>"), "{html}");
}

#[test]
fn a_failure_names_the_line_of_the_document() {
    for (attributes, source, message) in [
        ("targets=hsail", KERNEL.replace("*= 2", "*= two"), "guide.md:12:26: error:"),
        ("targets=hsail", format!("{KERNEL}// HSAIL: div_u32\n"), "guide.md:14: error:"),
        ("targets=hsail,spirv", format!("// CHECK: st_global\n{KERNEL}"), "guide.md:11: error:"),
        ("targets=ir run='--global 1 --arg p=4'", format!("// RESULT: p = 9\n{KERNEL}"), "guide.md:11: error:"),
        ("targets=hsail", format!("// DXIL: anything\n{KERNEL}"), "no output for its DXIL lines"),
        ("targets=hsail refuses=hsail", KERNEL.into(), "expected to fail"),
        ("targets=dxil", RECURSIVE.into(), "recurs"),
        ("targets=ptx", KERNEL.into(), "guide.md:10: error: targets takes"),
        ("target=ir", KERNEL.into(), "no attribute 'target'"),
        ("cpu=gfx1", KERNEL.into(), "--cpu takes"),
        ("highlight=two", KERNEL.into(), "highlight takes"),
        ("run='--global many'", KERNEL.into(), "--global takes"),
    ] {
        let error = render(attributes, &source).unwrap_err();
        assert!(error.contains(message), "{attributes}: {error}");
    }
}

#[test]
fn a_refusal_can_be_the_point_of_an_example() {
    let html = render("targets=dxil,hsail refuses=dxil", &format!("// DXIL: error: {{{{.*}}}}recurs\n{RECURSIVE}"));
    assert!(html.unwrap().contains("data-output=\"dxil\" data-error"));
}

#[test]
fn a_test_keeps_its_own_lines_and_must_pass_them() {
    let test =
        |check: &str| format!("// RUN: kernelscope compile %s --target ir | FileCheck %s\n// CHECK: {check}\n{KERNEL}");
    assert!(render("targets=hsail", &test("spir_kernel")).unwrap().contains("CHECK: spir_kernel"));
    assert!(render("targets=hsail", &test("st_global")).is_err());
}

#[test]
fn the_playground_gets_the_same_settings() {
    let info = "kernelscope targets=amdgpu cpu=gfx1100 flags=-O0 run='--global 8'";
    let workspace = Example::from_fence(info, KERNEL).unwrap().unwrap().workspace();
    assert_eq!((workspace.panes[0].target, workspace.flags.as_str()), (Target::Amdgpu, "-O0 --cpu gfx1100"));
    assert_eq!((workspace.tool, workspace.launch.global_size), (Some(Tool::Run), vec![8]));
}

#[test]
fn no_check_line_passes_because_nothing_reads_it() {
    let run = "// RUN: kernelscope compile %s --target ir\n";
    for (attributes, lines, message) in [
        (
            "targets=ir",
            "// RUN: other-tool %s | FileCheck %s\n// CHECK: nothing\n".to_string(),
            "this check was not made",
        ),
        ("targets=ir", format!("{run}// CHECK: nothing\n"), "no output for its CHECK lines"),
        ("targets=ir", format!("{run}// HSAIL: nothing\n"), "no output for its HSAIL lines"),
        ("targets=ir", format!("{run}// RESULT: nothing\n"), "no output for its RESULT lines"),
        ("targets=ir run='--global 2 --arg p=6,80'", "// RESULT: p = 12, 16\n".into(), "only a part of a number"),
        ("targets=spirv", "// SPIR-V: OpNothing\n".into(), "guide.md:11: error: SPIR-V"),
        ("targets=amdgpu", "// GFX9-NEXT: nothing\n".into(), "no output for its GFX9-NEXT lines"),
        ("targets=ir", "{{#include k.cl}}\n".into(), "after = [\"links\"]"),
    ] {
        let error = render(attributes, &format!("{lines}{KERNEL}")).unwrap_err();
        assert!(error.contains(message), "{lines}: {error}");
    }
    let source = format!("// NOTE: a remark\n// SPIR-V: OpStore\n// RESULT: p = 12\n{KERNEL}");
    assert!(!render("targets=spirv run='--global 2 --arg p=6,80'", &source).unwrap().contains("SPIR-V:"));
}

#[test]
fn the_mark_may_stand_anywhere_after_the_fence() {
    for info in ["c title=x kernelscope", "c,kernelscope", "c targets=ir {1,2} kernelscope readonly"] {
        assert!(render_fence(info, &format!("// CHECK: nothing\n{KERNEL}"), "guide.md", 1).is_err(), "{info}");
        assert!(render_fence(info, KERNEL, "guide.md", 1).unwrap().is_some(), "{info}");
    }
}

#[test]
fn a_rendered_example_keeps_its_warnings() {
    let html = render("targets=ir", &format!("#warning mind this\n{KERNEL}")).unwrap();
    assert!(html.split_once("<pre data-warnings").unwrap().1.contains("warning: mind this"), "{html}");
}

#[test]
fn a_run_can_name_its_kernel_and_its_engine() {
    let source = format!("// RESULT: q = 5\n{KERNEL}kernel void five(global int *q) {{ *q = 5; }}\n");
    for engine in ["", "--target amdgpu", "--compare"] {
        let html = render(&format!("targets=ir run='--kernel five --global 1 {engine}'"), &source).unwrap();
        assert!(html.contains("<samp>q = 5</samp>"), "{html}");
    }
}
