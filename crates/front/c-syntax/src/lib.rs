//! The grammar of the C family: from tokens to an untyped [`tree`].
//!
//! C cannot be parsed without knowing which names are types. So a [`Reader`] gives one item of the file at a time,
//! and asks the checker, through [`Names`], what the items before it declared. Names that the item itself declares
//! are tracked here. The parser knows nothing else about meaning, and reports nothing: a syntax error is part of the
//! tree, and the checker reports it when it gets there, which keeps all diagnostics in the order of the source.

mod names;
mod parse;
pub mod tree;

pub use names::{NameKind, Names};
pub use parse::{Reader, is_special_form};
