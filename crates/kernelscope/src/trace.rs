//! Watches a pipeline: times its passes, keeps their results, and verifies between them.

use ir::{Listing, Module};
use passes::{Observer, Snapshot};

pub struct Trace {
    /// Milliseconds from any fixed moment. Without a clock no steps are recorded.
    pub clock: Option<fn() -> f64>,
    /// Keep the text after each step.
    pub keeps_text: bool,
    /// Keep a copy of the IR after each step, to run it.
    pub keeps_modules: bool,
    /// Panic as soon as a pass breaks an invariant.
    pub verifies: bool,
    pub steps: Vec<Step>,
    last_reading: f64,
}

pub struct Step {
    pub pass: &'static str,
    pub is_optional: bool,
    /// False for a pass that was switched off.
    pub has_run: bool,
    pub milliseconds: f64,
    pub text: Option<Listing>,
    pub module: Option<Module>,
}

impl Default for Trace {
    fn default() -> Trace {
        let verifies = cfg!(debug_assertions);
        Trace { clock: None, keeps_text: false, keeps_modules: false, verifies, steps: Vec::new(), last_reading: 0.0 }
    }
}

impl Trace {
    pub fn timed(clock: fn() -> f64) -> Trace {
        Trace { clock: Some(clock), ..Trace::default() }
    }

    pub(crate) fn start(&mut self) {
        self.last_reading = self.clock.map_or(0.0, |clock| clock());
    }

    /// Records the step that gave a target's text.
    pub(crate) fn finish(&mut self, pass: &'static str, listing: &Listing) {
        let Some(milliseconds) = self.elapsed() else { return };
        let text = self.keeps_text.then(|| listing.clone());
        self.steps.push(Step { pass, is_optional: false, has_run: true, milliseconds, text, module: None });
    }

    fn elapsed(&self) -> Option<f64> {
        self.clock.map(|clock| clock() - self.last_reading)
    }
}

impl Observer for Trace {
    fn after(&mut self, Snapshot { pass, is_optional, has_run, unit }: Snapshot<'_>) {
        let (elapsed, module) = (self.elapsed(), unit.as_module());
        let print = || module.map_or_else(|| unit.listing(), llvm_text::print);
        if self.verifies
            && let Err(broken) =
                module.map_or_else(|| unit.verify(), |module| ir::verify(module).map_err(|error| error.message))
        {
            panic!("after '{pass}': {broken}\n{}", print().text());
        }
        if let Some(milliseconds) = elapsed {
            let (text, module) = (self.keeps_text.then(print), module.filter(|_| self.keeps_modules).cloned());
            self.steps.push(Step { pass, is_optional, has_run, milliseconds, text, module });
            self.start();
        }
    }
}
