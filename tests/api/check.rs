use kernelscope::Input;
use kernelscope::check::{Status, check, update};

const FUNCTION: &str = "define i32 @f(i32 %x) {\n  %y = add i32 %x, 1\n  ret i32 %y\n}\n";

#[test]
fn a_step_that_needs_an_outside_program_is_not_run_and_neither_is_what_reads_its_output() {
    let text = format!(
        "; RUN: llvm-spirv %s -o %t\n; RUN: FileCheck %s < %t\n; RUN: llc -march=r600 %s\n; CHECK: add\n{FUNCTION}"
    );
    let results = check(Input::new("a.ll", &text));
    assert!(results.runs.iter().all(|run| matches!(run.status, Status::NotRun(_))), "{results:?}");
    assert!(!results.has_passed());
}

#[test]
fn shell_syntax_is_only_text() {
    let results = check(Input::new("a.ll", "; RUN: echo $(id) `id` | FileCheck %s\n; CHECK: $(id) `id`\n"));
    assert!(results.has_passed(), "{results:?}");
}

#[test]
fn a_failure_has_its_line_and_the_nearest_miss() {
    let text =
        format!("; RUN: opt -S %s | FileCheck %s\n; CHECK: define\n; CHECK: add i32 %x, 2\n; CHECK: ret\n{FUNCTION}");
    let results = check(Input::new("a.ll", &text));
    let checked = &results.runs[0].checks[0];
    let seen: Vec<_> = checked
        .findings
        .iter()
        .map(|found| (found.line, found.problem.is_some(), &checked.input[found.place.clone().unwrap()]))
        .collect();
    assert_eq!(seen, [(2, false, "define"), (3, true, " %y = add i32 %x, 1")]);
}

#[test]
fn update_replaces_the_old_checks_and_keeps_the_rest() {
    let text = format!("; RUN: opt -S %s | FileCheck %s\n; A remark.\n; CHECK: stale\n{FUNCTION}");
    let updated = update(Input::new("a.ll", &text)).unwrap();
    assert!(
        updated.contains("; A remark.\ndefine")
            && updated.contains("; CHECK-NEXT: %y = add i32 %x, 1\n")
            && !updated.contains("stale")
    );
    assert!(check(Input::new("a.ll", &updated)).has_passed());
    assert_eq!(update(Input::new("a.ll", &updated)).unwrap(), updated);
}

#[test]
fn a_processor_that_we_lack_is_named_and_not_replaced() {
    let test = "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1399 < %s\ndefine void @f() {\n  ret void\n}\n";
    let results = kernelscope::check::check(kernelscope::Input::new("f.ll", test));
    assert!(!results.has_passed());
    assert!(results.describe("f.ll").contains("lacks the processor 'gfx1399'"));
}
