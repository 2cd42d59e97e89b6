//! The OpenCL C front end.
//!
//! [`preprocess`] turns text into tokens. [`parse`] reads them, and has [`check`] type and fold each
//! expression as it goes, which gives an [`ast`] with every conversion spelled out. [`lower`] builds SSA
//! for the functions that the module exports, and for those that they call.

mod ast;
mod check;
mod lexer;
mod limits;
mod literal;
mod lower;
mod options;
mod parse;
mod preprocess;
mod report;
mod token;
mod types;

use ir::{Diagnostic, Module, Sources};

pub use options::Options;

/// Compiles the first file of `sources`, and adds the files that it includes.
///
/// `includes` is asked for each candidate path in turn. There is a module unless there is an error.
pub fn compile(
    sources: &mut Sources,
    options: &Options,
    includes: &dyn Fn(&str) -> Option<String>,
) -> (Option<Module>, Vec<Diagnostic>) {
    let mut report = report::Report::new(options);
    let module = preprocess::preprocess(sources, options, includes, &mut report).ok().and_then(|tokens| {
        let program = parse::parse(&tokens, options, &mut report);
        (!report.has_errors()).then(|| lower::lower(program, &tokens, options, &mut report))
    });
    (module.filter(|_| !report.has_errors()), report.finish())
}
