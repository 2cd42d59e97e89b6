//! Compiles GPU kernels, in OpenCL C or LLVM IR, to HSAIL, AMDGPU assembly, SPIR-V and DXIL.
//!
//! This is the one API under the command line, the page and the tests. It does no I/O.

mod back_end;
pub mod check;
pub mod extract;
mod front_end;
mod invocation;
mod language;
pub mod link;
mod options;
mod program;
pub mod reduce;
mod render;
pub mod running;
mod trace;
pub mod workbench;

pub use amdgpu::Processor;
pub use back_end::{Output, Target};
pub use invocation::{Invocation, Tool};
pub use ir::{Diagnostic, Dialect, Listing, Severity, Sources, Span};
pub use language::Language;
pub use options::{OptionError, Options};
pub use program::{Includes, Input, Program, pass_names};
pub use render::{Style, render};
pub use trace::{Step, Trace};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A file's text: UTF-8, or what its byte-order mark says. Bytes that are neither become U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
