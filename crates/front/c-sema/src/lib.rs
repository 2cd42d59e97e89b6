//! The meaning of the C family of languages: from an untyped tree to the IR.
//!
//! The [`Checker`] takes the items of a file from the parser, one at a time. It resolves names, types and folds each
//! expression, and spells out every conversion, which gives a typed `Program`. Then `lower` builds SSA for the
//! functions that the module exports, and for those that they call. A [`Dialect`] decides what languages differ in.

mod advice;
mod check;
mod constant;
mod declaration;
mod dialect;
mod expression;
mod initializer;
mod limits;
mod lower;
mod program;
mod scope;
mod statement;
mod types;

use c_preprocess::report::Report;
use c_preprocess::token::Tokens;
use ir::Module;

pub use check::Checker;
pub use declaration::{AttributeKind, Parameter, attribute_kind};
pub use dialect::{Advice, BuiltinFunction, Dialect, Settings, Signature, TypeUse, VectorConversion};
pub use expression::is_common_builtin;
pub use program::ExprId;
pub use scope::Binding;
pub use types::{Qualified, Ty};

/// Parses, checks and lowers a program. There is a module unless the report has an error.
pub fn compile(tokens: &Tokens, dialect: &dyn Dialect, report: &mut Report<'_>) -> Option<Module> {
    let settings = dialect.settings();
    let program = check::check(tokens, dialect, &settings, report);
    if report.has_errors() {
        return None;
    }
    let module = lower::lower(program, tokens, &settings, report);
    (!report.has_errors()).then_some(module)
}
