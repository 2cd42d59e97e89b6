//! Diff never hides a difference in meaning, and marks no mere renumbering.

use generator::Case;
use kernelscope::running::{Engine, LaunchSpec, Runner, Settings};
use kernelscope::workbench::{Diff, File, Request, Session};
use kernelscope::{Input, Options, Target};

fn diff(old: &str, new: &str, target: Target, flags: &str) -> Diff {
    try_diff(old, new, target, flags).unwrap()
}

fn try_diff(old: &str, new: &str, target: Target, flags: &str) -> Result<Diff, String> {
    let files = [("old.cl", old), ("new.cl", new)].map(|(name, text)| File { name: name.into(), text: text.into() });
    let request = |file| Request { files: files.to_vec(), file, target, flags: flags.into(), hides_directives: true };
    Session::default().diff(&request(0), &request(1))
}

fn marked(diff: &Diff) -> String {
    let lines = diff.marks.chars().zip(diff.code.text.lines()).filter(|(mark, _)| "+-".contains(*mark));
    lines.map(|(mark, line)| format!("{mark}{line}\n")).collect()
}

fn kernel(body: &str) -> String {
    format!(
        "__attribute__((noinline)) int minus(int p, int q) {{ return p - q; }}
         kernel void k(global int *x, global int *y, int a, int b, int c) {{ size_t i = get_global_id(0); {body} }}"
    )
}

#[test]
fn other_operands_are_a_difference() {
    let pairs = [
        ("x[i] = a - b;", "x[i] = b - a;"),
        ("y[i] = x[i];", "x[i] = y[i];"),
        ("x[i] = c ? a : b;", "x[i] = c ? b : a;"),
        ("x[i] = x[i] - y[i];", "x[i] = y[i] - x[i];"),
        ("x[i] = minus(x[i], y[i]);", "x[i] = minus(y[i], x[i]);"),
        ("x[i] = get_local_id(0);", "x[i] = get_group_id(0);"),
        ("x[i] = get_group_id(1);", "x[i] = get_group_id(2);"),
        ("x[i] = get_local_id(1);", "x[i] = get_local_id(2);"),
        ("if (x[i]) a = atomic_inc(y); x[i] = a;", "if (x[i]) b = atomic_inc(y); x[i] = b;"),
        ("while (x[a]) { a = x[b]; b += c; } *y = a;", "while (x[a]) { a = x[b]; b += c; } *y = b;"),
    ];
    for (old, new) in pairs {
        for target in Target::ALL {
            for flags in ["", "-O0", "--cpu gfx1100"] {
                let found = diff(&kernel(old), &kernel(new), target, flags);
                assert!(found.added > 0, "{old} against {new} on {target:?} {flags}:\n{}", found.code.text);
            }
        }
    }
}

#[test]
fn swapped_operands_are_marked_beside_another_change() {
    let old = kernel("x[i] = a - b; y[i] = c * 77;");
    let new = kernel("x[i] = b - a; y[i] = c * 99;");
    for target in Target::ALL {
        let lines = marked(&diff(&old, &new, target, "")).to_lowercase();
        assert!(lines.contains("sub") && lines.contains("mul"), "{target:?}:\n{lines}");
    }
}

#[test]
fn changed_data_and_directives_are_shown_though_the_rest_is_hidden() {
    let table = |last| format!("constant int t[] = {{1, 2, 3, {last}}}; {}", kernel("x[i] = t[a];"));
    let sized = |size| kernel("x[i] = a;").replace("kernel", &format!("kernel __attribute__(({size}))"));
    for target in Target::ALL {
        let lines = marked(&diff(&table(4), &table(9), target, ""));
        assert!(lines.contains('9'), "{target:?}:\n{lines}");
        let [old, new] = ["reqd_work_group_size(64, 1, 1)", "reqd_work_group_size(128, 1, 1)"].map(sized);
        let lines = marked(&diff(&old, &new, target, ""));
        assert!(lines.contains("128"), "{target:?}:\n{lines}");
    }
}

#[test]
fn labels_comments_and_the_names_of_values_are_no_difference() {
    let old = kernel("for (int j = 0; j < a; j++) atomic_add(x, j); *y = b;");
    let new = kernel("int n = 0; while (n < a) { atomic_add(x, n); n++; } *y = b;");
    for target in Target::ALL {
        let found = diff(&old, &new, target, "");
        assert_eq!((marked(&found).as_str(), found.is_identical), ("", false), "{target:?}");
        assert!(diff(&old, &old, target, "").is_identical);
    }
}

#[test]
fn an_added_line_does_not_mark_all_that_it_renumbers() {
    let rest = "y[i] = (x[i] * b + c) ^ (x[i + 1] >> 3);";
    let old = kernel(rest);
    let new = kernel(&format!("*(volatile global int *)x; {rest}"));
    for target in [Target::Spirv, Target::Hsail, Target::Ir] {
        let found = diff(&old, &new, target, "");
        assert_eq!((found.added, found.removed), (1, 0), "{target:?}:\n{}", marked(&found));
    }
}

/// The source with one name in place of another, or with another digit in a number.
fn mutate(source: &str, random: &mut fastrand::Rng) -> String {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let words: Vec<&str> = source.split(|c| !is_word(c)).filter(|word| !word.is_empty()).collect();
    let word = words[random.usize(..words.len())];
    let stem = |word: &'_ str| word.trim_end_matches(|c: char| c.is_ascii_digit()).to_string();
    let kin: Vec<&str> = words.iter().copied().filter(|other| stem(other) == stem(word)).collect();
    let start = word.as_ptr().addr() - source.as_ptr().addr();
    [&source[..start], kin[random.usize(..kin.len())], &source[start + word.len()..]].concat()
}

/// Nothing, unless the kernel compiles and runs without a fault or a warning.
fn results(source: &str, launch: &LaunchSpec) -> Option<impl PartialEq + use<>> {
    let options: Options = "-w -O0".parse().unwrap();
    let runner = Runner::new(Input::new("generated.cl", source), &options, Engine::Interpreter);
    let report = runner.run(launch, &Settings { budget: 20_000_000, ..Settings::default() });
    (runner.diagnostics.is_empty() && report.outcome.diagnostics.is_empty()).then_some(report.outcome.args)
}

#[test]
fn a_token_that_changes_a_generated_kernels_results_changes_every_diff() {
    let seeds = std::env::var("DIFF_SEEDS").map_or(6, |count| count.parse().unwrap());
    let mut compared = 0;
    for seed in 0..seeds {
        let case = Case::new(seed);
        let launch: LaunchSpec = case.launch().parse().unwrap();
        let Some(expected) = results(&case.source, &launch) else { continue };
        let mut random = fastrand::Rng::with_seed(seed);
        let mutants = std::iter::repeat_with(|| mutate(&case.source, &mut random)).take(200);
        let differs =
            |mutant: &String| *mutant != case.source && results(mutant, &launch).is_some_and(|found| found != expected);
        for mutant in mutants.filter(differs).take(3) {
            for target in Target::ALL {
                let flags = ["-w", "-w --cpu gfx1100"][seed as usize % 2];
                // A change can give code that one target refuses.
                let Ok(found) = try_diff(&case.source, &mutant, target, flags) else { continue };
                compared += 1;
                assert!(found.added + found.removed > 0, "seed {seed} on {target:?}:\n{mutant}");
            }
        }
    }
    println!("{compared} pairs were compared");
    assert!(compared >= 10 * seeds, "only {compared} pairs were compared");
}
