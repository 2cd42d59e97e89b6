use kernelscope::check::check;
use kernelscope::extract::extract;
use kernelscope::{Input, Options, Program, Style, Target, decode, render};

use crate::variants::as_people_save_it;

const KERNEL: &str =
    "// café\n#define TWICE(x) \\\n  (2 * (x))\nkernel void k(global int *p) {\n  *p = TWICE(*p);\n}\n";
const MODULE: &str = "; café\ndefine i32 @f(i32 %x) {\n  %y = add i32 %x, 1\n  ret i32 %y\n}\n";

fn compile(name: &str, bytes: &[u8]) -> String {
    let options = Options::default();
    Program::build(Input::new(name, &decode(bytes)), &options)
        .emit(Target::Spirv, &options)
        .unwrap()
        .listing
        .into_text()
}

#[test]
fn a_file_as_people_save_it_compiles_like_a_clean_one() {
    for (name, text) in [("a b.CL", KERNEL), ("a b.LL", MODULE), ("unnamed", KERNEL), ("unnamed", MODULE)] {
        for variant in as_people_save_it(text) {
            assert_eq!(compile(name, &variant), compile(name, text.as_bytes()), "{name}: {}", decode(&variant));
        }
    }
}

#[test]
fn a_test_as_people_save_it_runs_like_a_clean_one() {
    for (wanted, passes) in [("add i32 %x, 1", true), ("add i32 %x, 2", false)] {
        let test =
            format!("; RUN: opt -S %s \\\n; RUN: | FileCheck %s\n; CHECK: {wanted}\n; CHECK-NEXT: ret\n{MODULE}");
        for variant in as_people_save_it(&test) {
            let results = check(Input::new("a.ll", &decode(&variant)));
            assert!(results.has_passed() == passes && results.runs[0].checks.len() == 1, "{results:?}");
        }
    }
}

#[test]
fn a_report_as_people_save_it_gives_the_same_kernel() {
    let found = |bytes: &[u8]| {
        let found = extract(&decode(bytes));
        (compile("a.cl", found.sources[0].text.as_bytes()), found.invocation.unwrap().flags)
    };
    let report = format!("Run `clang -O1 -mcpu=fiji a.cl` on this:\n\n```c\n{KERNEL}```\n");
    as_people_save_it(&report).iter().for_each(|variant| assert_eq!(found(variant), found(report.as_bytes())));
}

#[test]
fn curly_quotes_are_named_in_both_languages() {
    for (name, text) in [("a.cl", "constant char a[] = “a”;"), ("a.ll", "target triple = “spir64”")] {
        let diagnostics = Program::build(Input::new(name, text), &Options::default()).diagnostics;
        assert!(diagnostics[0].message.contains("curly"), "{diagnostics:?}");
    }
}

#[test]
fn a_caret_lands_on_its_character_after_emoji_and_tabs() {
    let program = Program::build(Input::new("a.cl", "\t/* 😀 */ int x = y;\n"), &Options::default());
    let error = program.diagnostics.iter().find(|diagnostic| diagnostic.message.contains("'y'")).unwrap();
    let text = render(error, &program.sources, Style::Plain);
    assert!(
        text.starts_with("a.cl:1:18: error:")
            && text.ends_with(&format!("|     /* 😀 */ int x = y;\n      | {}^\n", " ".repeat(21))),
        "{text}"
    );
}
