//! The first stage of the C family of front ends: from text to [`token::Tokens`].
//!
//! A [`Dialect`] supplies the keywords, predefined macros and pragmas of one language. The [`report`] that starts
//! here collects the diagnostics of the later stages too.

mod dialect;
mod lexer;
pub mod limits;
pub mod literal;
mod options;
mod preprocess;
pub mod report;
pub mod token;

pub use dialect::{Dialect, Keyword, Pragma};
pub use options::{Options, WarningOptions, flag_value};
pub use preprocess::preprocess;
