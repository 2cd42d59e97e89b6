//! Finds where a run's results differ from the reference's, and whether rounding can be the cause.

use std::cell::OnceCell;

use run::Settings;

use super::{Report, Runner};

/// How many runs with disturbed rounding are made. Errors can happen to cancel in one, but hardly in all.
const NOISY_RUNS: u64 = 4;
/// A difference may be this many times the largest that those runs show.
const NOISE_MARGIN: f64 = 8.0;

/// What two runs have in common. The text says where they first differ.
pub(super) enum Likeness {
    Same,
    /// Rounding changes the reference's results as much, so the difference shows nothing.
    WithinRounding(String),
    Different(String),
}

/// The run that others are held to.
pub(super) struct Reference<'a> {
    runner: &'a Runner,
    report: &'a Report,
    settings: &'a Settings<'a>,
    /// Results this close agree, where subnormal numbers may be flushed to zero.
    flushed_distance: f64,
    /// They are made when a difference first needs explaining.
    noisy_runs: OnceCell<Vec<Report>>,
}

impl<'a> Reference<'a> {
    pub(super) fn new(runner: &'a Runner, report: &'a Report, settings: &'a Settings<'a>, flushes: bool) -> Self {
        let flushed_distance = if flushes { f32::MIN_POSITIVE.into() } else { 0.0 };
        Reference { runner, report, settings, flushed_distance, noisy_runs: OnceCell::new() }
    }

    /// Runs the reference's launch on another machine.
    pub(super) fn run_on(&self, runner: &Runner) -> Report {
        self.run_with(runner, self.settings)
    }

    fn run_with(&self, runner: &Runner, settings: &Settings<'_>) -> Report {
        let launch = self.report.launch.as_ref().expect("the reference has run");
        Report {
            launch: None,
            outcome: runner.launch(launch, settings),
            parameters: self.report.parameters.clone(),
            shapes: self.report.shapes.clone(),
        }
    }

    fn noisy_runs(&self) -> &[Report] {
        self.noisy_runs.get_or_init(|| {
            // A loop that waits for a value to settle may never end now.
            let budget = self.settings.budget.min(4 * self.report.outcome.instructions + 100_000);
            let run =
                |rounding_noise| self.run_with(self.runner, &Settings { rounding_noise, budget, ..*self.settings });
            (1..=NOISY_RUNS).map(run).filter(|report| !report.outcome.has_failed()).collect()
        })
    }

    pub(super) fn likeness(&self, other: &Report) -> Likeness {
        let mut likeness = Likeness::Same;
        for (position, ((_, parameter, expected), (.., actual))) in
            self.report.buffers().zip(other.buffers()).enumerate()
        {
            let noisy = OnceCell::new();
            let noisy = || {
                noisy.get_or_init(|| {
                    let buffers = self.noisy_runs().iter().filter_map(|run| run.buffers().nth(position));
                    buffers.map(|(.., values)| values).collect::<Vec<_>>()
                })
            };
            for row in 0..expected.rows() {
                for (column, path) in expected.columns().enumerate() {
                    let distance = expected.distance(&actual, row, column);
                    if distance <= self.flushed_distance || expected.agrees_with(&actual, row, column) {
                        continue;
                    }
                    let describe = || {
                        let [actual, expected] = [&actual, &expected].map(|values| values.text(row, column));
                        format!("{}[{row}]{path} is {actual}, not {expected}", parameter.name)
                    };
                    if !noisy().iter().any(|values| distance <= NOISE_MARGIN * expected.distance(values, row, column)) {
                        return Likeness::Different(describe());
                    }
                    if matches!(likeness, Likeness::Same) {
                        likeness = Likeness::WithinRounding(describe());
                    }
                }
            }
        }
        let Some(line) = unmatched_line(self.report, other) else { return likeness };
        let description = format!("one of them prints '{line}' more often");
        match self.noisy_runs().iter().any(|run| unmatched_line(self.report, run).is_some()) {
            true => Likeness::WithinRounding(description),
            false => Likeness::Different(description),
        }
    }
}

/// A line that one run prints more often than the other. Work-items may print in any order.
fn unmatched_line<'r>(first: &'r Report, second: &'r Report) -> Option<&'r str> {
    let mut surplus = std::collections::BTreeMap::new();
    for (report, weight) in [(first, 1), (second, -1)] {
        for line in report.outcome.printed.lines() {
            *surplus.entry(line).or_insert(0i64) += weight;
        }
    }
    surplus.into_iter().find_map(|(line, surplus)| (surplus != 0).then_some(line))
}
