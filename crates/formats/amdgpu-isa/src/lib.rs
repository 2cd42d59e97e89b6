//! AMD's processors, and the instructions that each of them can encode.
//!
//! This crate holds what a manual's encoding tables say, and nothing of what an instruction computes. That stays in the
//! simulator alone, so that one misreading cannot make the back end and the simulator agree.

mod check;
mod encoding;
mod processor;
mod table;

pub use check::{Instruction, Operand, check, check_dual};
pub use encoding::{Encoding, OpcodeField};
pub use processor::{Features, Generation, InstructionSet, Processor};
pub use table::{Accepts, Form, Slot, forms};
