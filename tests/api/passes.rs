//! Every shared pass has a file of its own in `tests/passes`, named after it. Its check lines say what the pass does,
//! and its functions named `unchanged_*` are the nearby cases that the pass must leave alone.

use kernelscope::{Input, Options, Program};

fn after(text: &str, passes: &[&str]) -> String {
    Program::with_passes(Input::new("test.ll", text), &Options::default(), passes).ir().unwrap().into_text()
}

fn unchanged_functions(module: &str) -> Vec<&str> {
    let functions = module.split("\ndefine ").skip(1).map(|rest| rest.split("\n}").next().unwrap());
    functions.filter(|function| function.lines().next().unwrap().contains(" @unchanged_")).collect()
}

#[test]
fn each_shared_pass_has_a_test_with_a_case_that_it_leaves_alone() {
    let mut problems = Vec::new();
    for name in ::passes::ALL.iter().map(|pass| pass.name) {
        let text =
            std::fs::read_to_string(format!("{}/passes/{name}.ll", env!("CARGO_MANIFEST_DIR"))).unwrap_or_default();
        let commands = kernelscope::check::commands(&text);
        let mut lists = commands.iter().flat_map(|(_, words)| words).filter_map(|word| word.strip_prefix("-passes="));
        let [before, after] = [after(&text, &[]), after(&text, &[name])];
        if !lists.any(|list| list.split(',').next() == Some(name)) || !text.contains("FileCheck") {
            problems.push(format!("passes/{name}.ll needs the line `RUN: opt -S -passes={name} %s | FileCheck %s`"));
        } else if before == after {
            problems.push(format!("passes/{name}.ll has nothing that the pass changes"));
        } else if unchanged_functions(&before).is_empty() {
            problems.push(format!("passes/{name}.ll has no function named unchanged_*"));
        } else if unchanged_functions(&before) != unchanged_functions(&after) {
            problems.push(format!("{name} must not give:\n{}", unchanged_functions(&after).join("\n\n")));
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}
