//! The list of checks that are known not to pass, with a line for each file and reason.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use crate::{Finding, Outcome};

const HEADER: &str = "\
# What `cargo xtask validate` cannot check: the file, the targets, and why. `source` stands for the front end, and
# `pocl:NAME` for running a kernel. Any other refusal fails, and so does an entry that no longer holds.
#
# `cargo xtask validate --bless FILE` rewrites a file's entries. It never adds one for invalid output or wrong values.
# Where the outside tool is at fault, write such an entry yourself, with a reason that starts with `excused:`.
";
const EXCUSED: &str = "excused:";

/// For each file, the reason for each target.
pub(crate) struct Expected(BTreeMap<String, BTreeMap<String, String>>);

pub(crate) struct Problem {
    pub(crate) message: String,
    pub(crate) is_stale_entry: bool,
}

impl Expected {
    pub(crate) fn parse(text: &str) -> Expected {
        let mut files: BTreeMap<String, BTreeMap<String, String>> = BTreeMap::new();
        for line in text.lines().filter(|line| !line.starts_with('#') && !line.trim().is_empty()) {
            let [file, targets, reason] = line.splitn(3, " | ").collect::<Vec<_>>()[..] else {
                panic!("an entry is `file | targets | reason`, not `{line}`");
            };
            let entries = targets.split_whitespace().map(|target| (target.into(), reason.into()));
            files.entry(file.into()).or_default().extend(entries);
        }
        Expected(files)
    }

    pub(crate) fn remove_missing_files(&mut self) -> Vec<Problem> {
        let missing = self.0.extract_if(.., |file, _| !Path::new(file).exists());
        missing
            .map(|(file, _)| Problem { message: format!("{file} is listed, but gone"), is_stale_entry: true })
            .collect()
    }

    pub(crate) fn bless(&mut self, file: &str, findings: &[Finding]) {
        let entries = self.0.entry(file.into()).or_default();
        entries.retain(|target, reason| {
            let mut own = findings.iter().filter(|finding| finding.target == *target);
            reason.starts_with(EXCUSED) && own.any(|finding| matches!(finding.outcome, Outcome::Wrong(_)))
        });
        for Finding { target, outcome } in findings {
            if let Outcome::Refused(reason) = outcome {
                entries.entry(target.clone()).or_insert_with(|| reason.replace('\n', " "));
            }
        }
    }

    pub(crate) fn problems(&self, file: &str, findings: &[Finding]) -> Vec<Problem> {
        let none = BTreeMap::new();
        let entries = self.0.get(file).unwrap_or(&none);
        let mut problems = Vec::new();
        for Finding { target, outcome } in findings {
            let entry = entries.get(target);
            let message = match outcome {
                Outcome::Refused(reason) if entry.is_none() => format!("{file}: {target} is refused: {reason}"),
                Outcome::Wrong(reason) if !entry.is_some_and(|entry| entry.starts_with(EXCUSED)) => {
                    format!("{file}: {target} is wrong: {reason}")
                }
                _ => continue,
            };
            problems.push(Problem { message, is_stale_entry: false });
        }
        for target in entries.keys() {
            let mut own = findings.iter().filter(|finding| finding.target == *target);
            if own.all(|finding| matches!(finding.outcome, Outcome::Passed)) {
                let message = format!("{file}: {target} is listed, but is no longer refused");
                problems.push(Problem { message, is_stale_entry: true });
            }
        }
        problems
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}")?;
        for (file, entries) in &self.0 {
            let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
            for (target, reason) in entries {
                by_reason.entry(reason).or_default().push(target);
            }
            for (reason, targets) in by_reason {
                writeln!(f, "{file} | {} | {reason}", targets.join(" "))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_listed_may_fail_and_it_must() {
        let mut expected = Expected::parse("a.cl | hsail | no halves\na.cl | pocl | excused: its fault\n");
        let findings = |outcomes: [Outcome; 3]| -> Vec<Finding> {
            let targets = ["hsail", "spirv", "pocl"].into_iter();
            targets.zip(outcomes).map(|(target, outcome)| Finding { target: target.into(), outcome }).collect()
        };
        let refused = || Outcome::Refused(String::new());
        let wrong = || Outcome::Wrong(String::new());
        for (outcomes, count) in [
            ([refused(), Outcome::Passed, wrong()], 0),
            ([refused(), refused(), wrong()], 1),
            ([wrong(), Outcome::Passed, wrong()], 1),
            ([Outcome::Passed, Outcome::Passed, Outcome::Passed], 2),
        ] {
            assert_eq!(expected.problems("a.cl", &findings(outcomes)).len(), count);
        }
        let changed = findings([wrong(), refused(), Outcome::Passed]);
        expected.bless("a.cl", &changed);
        assert_eq!(expected.problems("a.cl", &changed)[0].message, "a.cl: hsail is wrong: ");
        assert!(expected.to_string().ends_with("\n\na.cl | spirv | \n"));
    }
}
