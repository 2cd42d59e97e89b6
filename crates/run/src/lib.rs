//! Runs kernels without a GPU. [`interpret`] runs the IR and looks for the program's mistakes.
//! [`Assembly`] simulates AMDGPU code and looks for the compiler's.

mod arguments;
mod image;
mod interpreter;
mod launch;
mod leaf;
mod outcome;
mod pointers;
mod printf;
mod signature;
mod simulator;
mod values;

pub use arguments::{Pointee, Stated, default_text, parse_argument};
pub use image::{Channels, Image};
pub use interpreter::interpret;
pub use launch::{Argument, Launch};
pub use outcome::{Count, InstructionKind, Outcome, Races, Settings};
pub use pointers::Pointer;
pub use signature::{Parameter, ParameterKind, Signature};
pub use simulator::Assembly;
pub use values::Values;
