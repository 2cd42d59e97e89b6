//! Compiles GPU kernels, in OpenCL C or LLVM IR, to HSAIL, AMDGPU assembly, SPIR-V and DXIL.
//!
//! This is the one API under the command line, the page and the tests. It does no I/O.
//!
//! # Compiling
//!
//! A [`Program`] is a source after the work that all targets share. [`Options`] parse from clang's flags.
//!
//! ```
//! use kernelscope::{Input, Options, Program, Target};
//!
//! let source = "kernel void fill(global int *out) { out[get_global_id(0)] = VALUE; }";
//! let options: Options = "-DVALUE=7 --cpu gfx1100".parse()?;
//! let program = Program::build(Input::new("fill.cl", source), &options);
//!
//! let hsail = program.emit(Target::Hsail, &options).expect("the kernel is valid");
//! assert!(hsail.listing.text().contains("st_global"));
//! # Ok::<(), kernelscope::OptionError>(())
//! ```
//!
//! # Errors and includes
//!
//! Bad input gives diagnostics, never a panic. Included files come from a function that the caller supplies.
//!
//! ```
//! use kernelscope::{Input, Options, Program, Style, render};
//!
//! let includes = |path: &str| path.ends_with("size.h").then(|| "#define SIZE widht".to_string());
//! let text = "#include \"size.h\"\nkernel void k(global int *out, int width) { *out = SIZE; }";
//! let program = Program::build(Input { name: "k.cl", text, includes: &includes }, &Options::default());
//!
//! assert!(!program.is_valid());
//! assert!(render(&program.diagnostics[0], &program.sources, Style::Plain).contains("'widht'"));
//! ```
//!
//! Each module below opens with an example of its own. Deeply nested input needs a deep stack: 8 MiB is enough
//! for an optimised build.

mod back_end;
pub mod check;
pub mod command;
pub mod example;
pub mod extract;
mod front_end;
mod invocation;
mod language;
pub mod link;
mod options;
mod program;
pub mod reduce;
mod render;
mod run_line;
pub mod running;
mod trace;
mod unmet;
pub mod workbench;

pub use amdgpu::Processor;
pub use back_end::{Output, Target};
pub use invocation::{Invocation, Tool};
pub use ir::{Diagnostic, Dialect, Listing, Severity, Sources, Span};
pub use language::{ForeignLanguage, Language};
pub use options::{OptionError, Options};
pub use program::{Includes, Input, Program, pass_names};
pub use render::{Style, render};
pub use trace::{Step, Trace};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A file's text: UTF-8, or what its byte-order mark says. Bytes that are neither become U+FFFD, and a carriage return
/// that ends a line by itself becomes a line feed.
pub fn decode(bytes: &[u8]) -> String {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let mut parts = text.split('\r');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |done, part| done + if part.starts_with('\n') { "\r" } else { "\n" } + part)
}
