//! What can be kept true with no outside program.

use regex_lite::{Regex, RegexBuilder};

use crate::running::{LaunchSpec, Settings, disagreement};
use crate::{Input, Options, Program, Target};

/// A cut can make a loop endless, so runs get less than their usual budget.
const RUN_BUDGET: u64 = 20_000_000;

pub enum Property {
    OutputMatches(Target, Regex),
    /// A warning or error, from the source or the target.
    DiagnosticMatches(Target, Regex),
    /// The unoptimised run is free of faults and warnings, and a later stage differs from it.
    RunsDisagree(LaunchSpec),
}

fn regex(pattern: &str) -> Result<Regex, String> {
    RegexBuilder::new(pattern)
        .multi_line(true)
        .size_limit(1 << 20)
        .build()
        .map_err(|error| format!("the pattern is not valid: {error}"))
}

impl Property {
    pub fn output_matches(target: Target, pattern: &str) -> Result<Property, String> {
        Ok(Property::OutputMatches(target, regex(pattern)?))
    }

    pub fn diagnostic_matches(target: Target, pattern: &str) -> Result<Property, String> {
        Ok(Property::DiagnosticMatches(target, regex(pattern)?))
    }

    pub fn holds(&self, input: Input<'_>, options: &Options) -> bool {
        match self {
            Property::OutputMatches(target, pattern) => Program::build(input, options)
                .emit(*target, options)
                .is_ok_and(|output| pattern.is_match(output.listing.text())),
            Property::DiagnosticMatches(target, pattern) => {
                let program = Program::build(input, options);
                let is_meant = |diagnostic: &crate::Diagnostic| pattern.is_match(&diagnostic.message);
                program.diagnostics.iter().any(is_meant)
                    || program.emit(*target, options).is_err_and(|error| is_meant(&error))
            }
            Property::RunsDisagree(spec) => Disagreement::find(input, options, spec, None).is_some(),
        }
    }
}

/// How a later stage differs from the unoptimised run of a well-defined kernel. A reduction that keeps this the same
/// cannot drift from a wrong result to an instruction that the simulator lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disagreement {
    WrongResult,
    Fault,
}

impl Disagreement {
    /// `assembly`, from another compiler, takes the place of ours.
    pub fn find(
        input: Input<'_>,
        options: &Options,
        spec: &LaunchSpec,
        assembly: Option<Input<'_>>,
    ) -> Option<Disagreement> {
        let settings = Settings { budget: RUN_BUDGET, ..Settings::default() };
        let error = disagreement(input, options, spec, assembly, &settings)?;
        // A fault is at an instruction, and a wrong result is at none.
        Some(if error.span.is_none() { Disagreement::WrongResult } else { Disagreement::Fault })
    }
}
