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
            && updated.contains("; CHECK-NEXT: {{^}} %y = add i32 %x, 1{{$}}\n")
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

#[test]
fn a_file_does_not_pass_on_checks_that_were_never_read() {
    let runs = "; RUN: opt -S %s | FileCheck %s --check-prefix=OURS\n; OURS: add\n";
    for (steps, unread, passes) in [
        ("; RUN: opt -S %s\n; RUN: llc -march=r600 %s | FileCheck %s\n; CHECK: wrong\n".to_string(), vec![3], false),
        (format!("{runs}; RUN: outside && FileCheck %s --check-prefix EG\n; EG: wrong\n"), vec![4], false),
        ("; RUN: opt -S %s -o %t\n; RUN: grep wrong %t\n".to_string(), vec![], false),
        (format!("{runs}; RUN: llc -march=r600 %s | FileCheck %s --check-prefix=OURS\n"), vec![], true),
        (format!("{runs}; RUN: opt -S %s | outside\n"), vec![], true),
    ] {
        let results = check(Input::new("a.ll", &format!("{steps}{FUNCTION}")));
        assert_eq!((&results.unread_lines, results.has_passed()), (&unread, passes), "{steps}");
        assert!(!results.has_failed());
    }
}

#[test]
fn updated_checks_match_no_other_output() {
    let output = "x + 4 {\n\n  {{a}} [[b]] {[[c\t\nlast RUN: line\n";
    for flags in ["", "--strict-whitespace", "--match-full-lines", "--strict-whitespace --match-full-lines"] {
        let test = format!("; RUN: FileCheck %s {flags} < out\n");
        let updated = update(Input { name: "a.ll", text: &test, includes: &|_| Some(output.into()) }).unwrap();
        let passes = |output: &str| {
            check(Input { name: "a.ll", text: &updated, includes: &|_| Some(output.into()) }).has_passed()
        };
        assert!(passes(output), "{updated}");
        for (old, new) in [("line", "lines"), ("x +", "xx +"), ("x +", "new\nx +"), ("line\n", "line\nnew\n")] {
            assert!(!passes(&output.replace(old, new)), "{new}\n{updated}");
        }
    }
}

#[test]
fn update_keeps_the_code_around_a_check() {
    let run = "// RUN: kernelscope compile %s --target ir | FileCheck %s\n";
    let kernel = "kernel void k(global int *p) { *p = 1; }";
    for (before, after) in [
        (format!("/* CHECK: old */ {kernel}"), kernel.to_string()),
        (format!("{kernel} /* CHECK: old */"), kernel.to_string()),
        (format!("/* CHECK: old\n   CHECK: older */ {kernel}"), format!("/*\n */ {kernel}")),
        (format!("{kernel} // CHECK: a */ b"), kernel.to_string()),
    ] {
        let updated = update(Input::new("a.cl", &format!("{run}{before}\n"))).unwrap();
        assert!(updated.starts_with(&format!("{run}{after}\n\n// CHECK")), "{updated}");
        assert!(check(Input::new("a.cl", &updated)).has_passed());
    }
    for (source, cause) in
        [("constant char a[] = \"CHECK: b\";", "line 2: this check is inside"), ("int x = y;", "'y'")]
    {
        let problem = update(Input::new("a.cl", &format!("{run}{source}\n"))).unwrap_err();
        assert!(problem.contains(cause), "{problem}");
    }
}

#[test]
fn a_run_line_chooses_the_default_processor_however_it_is_spelled() {
    use kernelscope::{Input, Options, Program, Target};
    let compiled = |command: &str| {
        let text = format!("; RUN: {command} < %s\ndefine amdgpu_kernel void @k() {{ ret void }}");
        let options = Options::default();
        let output = Program::build(Input::new("k.ll", &text), &options).emit(Target::Amdgpu, &options);
        output.map_or_else(|error| error.message, |output| output.listing.into_text())
    };
    for (command, expected) in [
        ("llc -mtriple=amdgcn -mcpu gfx1100", "amdhsa--gfx1100"),
        ("llc -mcpu=gfx1030", "amdhsa--gfx1030"),
        ("llc -mtriple=amdgcn \\\n; RUN: --mcpu=gfx1201", "amdhsa--gfx1201"),
        ("llc -mtriple=amdgcn-amd-amdhsa -mcpu=generic", "amdhsa--gfx700"),
        ("llc -march=r600 -mcpu=redwood", "amdhsa--gfx900"),
        ("llc -mtriple=amdgcn -mcpu=gfx1100", ".wavefront_size: 32"),
        ("llc -mtriple=amdgcn -mcpu=gfx1100 -mattr=-xnack,+wavefrontsize64", ".wavefront_size: 64"),
        ("llc -mtriple=amdgcn -mcpu=fijii", "does not support the processor 'fijii'"),
        ("llc -mcpu=gfx1400", "does not support the processor 'gfx1400'"),
    ] {
        assert!(compiled(command).contains(expected), "{command}: {}", compiled(command));
    }
}
