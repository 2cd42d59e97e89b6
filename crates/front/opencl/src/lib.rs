//! The OpenCL C front end: a dialect of the C family.
//!
//! [`c_preprocess`] turns text into tokens, and [`c_sema`] has them parsed, checks them and lowers them to the IR.
//! This crate answers their questions about the language, in `words` and in `rules`.

mod advice;
mod declaration;
mod format;
mod macros;
mod options;
mod predeclared;
mod restriction;
mod rules;
mod words;

use c_preprocess::report::Report;
use ir::{Diagnostic, Module, Sources};

pub use options::Options;

/// The dialect, in the version and with the features that the options choose.
struct OpenCl<'a> {
    options: &'a Options,
}

/// Compiles the first file of `sources`, and adds the files that it includes.
///
/// `includes` is asked for each candidate path in turn. There is a module unless there is an error.
pub fn compile(
    sources: &mut Sources,
    options: &Options,
    includes: &dyn Fn(&str) -> Option<String>,
) -> (Option<Module>, Vec<Diagnostic>) {
    let mut report = Report::new(&options.warnings);
    let dialect = OpenCl { options };
    let tokens = c_preprocess::preprocess(sources, &options.preprocessor, &dialect, includes, &mut report);
    let module = tokens.ok().and_then(|tokens| c_sema::compile(&tokens, &dialect, &mut report));
    (module, report.finish())
}
