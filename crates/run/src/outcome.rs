//! What a run is allowed, and what it gives.

use ir::{Diagnostic, Span};

use crate::Argument;

#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// The most instructions that a run may execute, counted for each work-item in the interpreter, and
    /// at 16 for each of a wave's in the simulator.
    pub budget: u64,
    /// The interpreter's. The simulator's is the code's wave size.
    pub sub_group_size: u32,
    /// If not 0, the interpreter moves each result that a target may round otherwise by a few ULP, in a way that
    /// this number chooses. That shows how far rounding alone can change what a kernel computes.
    pub rounding_noise: u64,
    /// Hears the fraction that is done, before each work-group.
    pub progress: &'a dyn Fn(f64),
}

impl Default for Settings<'_> {
    fn default() -> Self {
        Settings { budget: 2_000_000_000, sub_group_size: 64, rounding_noise: 0, progress: &|_| {} }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The arguments as the run left them.
    pub args: Vec<Argument>,
    /// For each work-item in the interpreter, and for each wave in the simulator.
    pub instructions: u64,
    pub printed: String,
    /// Warnings, and last, the error that ended the run if there was one.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether that error was an access beyond the end of a buffer or of local memory.
    pub overran: bool,
    /// Whether the interpreter warned of undefined behaviour, such as a race or the use of an uninitialised value.
    pub is_undefined: bool,
    pub races: Races,
    /// From the simulator, for each line that ran.
    pub counts: Vec<Count>,
}

/// What the search for data races gave. The simulator makes none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Races {
    #[default]
    NoneFound,
    /// None was found, but the run touched more memory than the search can remember.
    PartlyChecked,
    Found,
}

impl Outcome {
    pub(crate) fn failure(error: Diagnostic) -> Outcome {
        Outcome { diagnostics: vec![error], ..Outcome::default() }
    }

    pub fn has_failed(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Count {
    pub span: Span,
    pub kind: InstructionKind,
    pub executions: u64,
    /// The share of lanes that were active, from 0 to 1.
    pub lane_use: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum InstructionKind {
    VectorAlu,
    ScalarAlu,
    VectorMemory,
    ScalarMemory,
    Lds,
    Export,
    Branch,
    /// Waits, barriers and hints.
    Wait,
}

impl InstructionKind {
    pub fn name(self) -> &'static str {
        ["vector ALU", "scalar ALU", "vector memory", "scalar memory", "LDS", "export", "branch", "wait"][self as usize]
    }
}
