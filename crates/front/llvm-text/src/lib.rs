//! LLVM's text form: reads what LLVM 3.7 to 22 wrote, or a person cut down, and prints what LLVM 22 reads.
//!
//! Reading what was printed, and printing it again, changes nothing.

mod print;
mod read;
mod spelling;

pub use print::{print, type_name};
pub use read::{Parsed, parse};
