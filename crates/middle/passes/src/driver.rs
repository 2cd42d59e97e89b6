//! Runs lists of passes, over the IR or a back end's own form, and shows an observer each step.

use ir::{Function, Listing, Module, Result, Value};

/// Says whether a target has an instruction for this intrinsic or `frem`, at its type and accuracy.
pub type NativeTest<'a> = &'a dyn Fn(&Function, Value) -> bool;

/// Replaces each intrinsic and `frem` that fails the test by plain IR and intrinsics that pass it,
/// inlining the library's functions. Vectors may remain, in any operation but a failing one.
/// The caller supplies it, since the library is OpenCL C and no back end knows a front end.
pub type Expander = fn(&mut Module, NativeTest<'_>) -> Result;

/// What the user chose, as far as it concerns every target.
#[derive(Clone, Debug)]
pub struct Settings {
    /// False at `-O0`, where optional passes do not run.
    pub optimize: bool,
    pub unroll_loops: bool,
    /// The names of optional passes to leave out.
    pub disabled: Vec<String>,
    pub expand_intrinsics: Expander,
}

/// One entry of a pipeline. It changes a `U`, and reads a context `C`.
pub struct Pass<U = Module, C = Settings> {
    pub name: &'static str,
    /// The output is right without it.
    pub is_optional: bool,
    pub run: fn(&mut U, &C) -> Result,
}

impl<U, C> Pass<U, C> {
    pub const fn required(name: &'static str, run: fn(&mut U, &C) -> Result) -> Self {
        Pass { name, is_optional: false, run }
    }

    pub const fn optional(name: &'static str, run: fn(&mut U, &C) -> Result) -> Self {
        Pass { name, is_optional: true, run }
    }
}

/// The names of those passes that can be left out.
pub fn optional_names<U, C>(passes: &[Pass<U, C>]) -> impl Iterator<Item = &'static str> {
    passes.iter().filter(|pass| pass.is_optional).map(|pass| pass.name)
}

/// What passes work on.
pub trait Unit {
    fn as_module(&self) -> Option<&Module> {
        None
    }

    /// The text of a back end's own form.
    fn listing(&self) -> Listing {
        Listing::default()
    }

    /// Runs after each pass, so nothing outside the unit may hold its handles from one pass to the next.
    fn collect_garbage(&mut self) {}

    /// Checks the invariants of a back end's own form, and names one that is broken.
    fn verify(&self) -> Result<(), String> {
        Ok(())
    }
}

impl Unit for Module {
    fn as_module(&self) -> Option<&Module> {
        Some(self)
    }

    fn collect_garbage(&mut self) {
        self.functions.values_mut().for_each(Function::collect_garbage);
    }
}

/// The state after a pass.
pub struct Snapshot<'a> {
    pub pass: &'static str,
    pub is_optional: bool,
    /// False for a pass that the user switched off.
    pub has_run: bool,
    pub unit: &'a dyn Unit,
}

/// Times, prints or verifies between passes.
pub trait Observer {
    /// A pass's time runs from the end of the call before.
    fn after(&mut self, snapshot: Snapshot<'_>);
}

impl Observer for () {
    fn after(&mut self, _: Snapshot<'_>) {}
}

pub struct Driver<'a> {
    pub settings: &'a Settings,
    pub observer: &'a mut dyn Observer,
}

impl Driver<'_> {
    /// Runs passes over the IR that need only the settings.
    pub fn run(&mut self, module: &mut Module, passes: &[Pass]) -> Result {
        self.run_with(module, self.settings, passes)
    }

    pub fn run_with<U: Unit, C>(&mut self, unit: &mut U, context: &C, passes: &[Pass<U, C>]) -> Result {
        for pass in passes {
            if pass.is_optional && !self.settings.optimize {
                continue;
            }
            let has_run = !pass.is_optional || !self.settings.disabled.iter().any(|name| name == pass.name);
            if has_run {
                (pass.run)(unit, context)?;
                unit.collect_garbage();
            }
            self.observer.after(Snapshot { pass: pass.name, is_optional: pass.is_optional, has_run, unit });
        }
        Ok(())
    }

    /// Reports a step that makes a new unit, such as instruction selection.
    pub fn report(&mut self, pass: &'static str, unit: &dyn Unit) {
        self.observer.after(Snapshot { pass, is_optional: false, has_run: true, unit });
    }
}
