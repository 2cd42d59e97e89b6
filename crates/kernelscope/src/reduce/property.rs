//! What can be kept true with no outside program.

use ir::{BinaryOp, CastOp, Function, Op};
use regex_lite::{Regex, RegexBuilder};

use crate::running::{LaunchSpec, Settings, compare};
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

/// Whether a pointer becomes a number, other than to measure a distance. Each machine has its own addresses.
fn sees_addresses(input: Input<'_>, options: &Options) -> bool {
    let sees = |func: &Function| {
        let mut users = func.all_insts().filter(|&inst| func.op(inst) != Op::Binary(BinaryOp::Sub));
        users.any(|inst| func.args(inst).iter().any(|&arg| func.op(arg) == Op::Cast(CastOp::PtrToInt)))
    };
    let program = Program::build(input, &Options { optimize: false, ..options.clone() });
    program.module().is_ok_and(|module| module.functions.values().any(sees))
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
            Property::RunsDisagree(spec) => {
                let comparison =
                    compare(input, options, spec, None, &Settings { budget: RUN_BUDGET, ..Settings::default() });
                // A warning means that the kernel is no longer well defined.
                comparison.disagrees
                    && comparison.reference.outcome.diagnostics.is_empty()
                    && !sees_addresses(input, options)
            }
        }
    }
}
