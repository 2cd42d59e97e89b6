//! The untyped tree. It says what was written, and nothing about what that means.
//!
//! Nodes live in an arena with the lifetime `'t`. They hold no text: a name is a symbol, a literal is the place of
//! its token, and an operator or a keyword is its token's kind.
//!
//! # Syntax errors
//!
//! A construct that an error cuts short keeps the parts before the error. The error itself is in an
//! [`ExprKind::Error`], or in a field named `error`, which counts as standing after the fields that are declared before
//! it. Whoever walks the tree in that order and stops at the first error never sees a missing part.

mod declaration;
mod expression;
mod statement;

use c_preprocess::token::{At, Symbol};

pub use declaration::*;
pub use expression::*;
pub use statement::*;

/// What stands at file scope.
pub enum Item<'t> {
    Declaration(&'t Declaration<'t>),
    StaticAssertion(&'t StaticAssertion<'t>),
    /// `#pragma STDC FP_CONTRACT`, on or off.
    Contract(bool),
    /// A `;` alone.
    Empty,
    Error(&'t SyntaxError<'t>),
}

#[derive(Clone, Copy)]
pub struct Identifier {
    pub name: Symbol,
    pub at: At,
}

/// String literals that stand side by side: the tokens from `start` up to, and without, `end`.
#[derive(Clone, Copy)]
pub struct Strings {
    pub start: At,
    pub end: At,
}

pub struct SyntaxError<'t> {
    pub message: &'t str,
    pub at: At,
    /// It is about what is missing just after the token, rather than about the token.
    pub is_after_token: bool,
    /// The `{` that was never closed.
    pub opening_brace: Option<At>,
    pub recovery: Recovery,
}

/// How the parser went on after an error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recovery {
    /// As if the missing token had been there.
    Assumed,
    /// After the statement or the declaration.
    Skipped,
    /// Not at all: the rest of the file is unread.
    Stopped,
}

pub type MaybeError<'t> = Option<&'t SyntaxError<'t>>;
