//! The OpenCL C front end.
//!
//! [`c_preprocess`] turns text into tokens. [`parse`] reads them, and has [`check`] type and fold each
//! expression as it goes, which gives an [`ast`] with every conversion spelled out. [`lower`] builds SSA
//! for the functions that the module exports, and for those that they call.

mod ast;
mod check;
mod limits;
mod lower;
mod macros;
mod options;
mod parse;
mod types;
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
    let module = tokens.ok().and_then(|tokens| {
        let program = parse::parse(&tokens, options, &mut report);
        (!report.has_errors()).then(|| lower::lower(program, &tokens, options, &mut report))
    });
    (module.filter(|_| !report.has_errors()), report.finish())
}
