//! What the preprocessor asks of a language.

use crate::token::Kind;

/// Each name is asked about once, when a program first uses it, so a large table of macros costs nothing.
pub trait Dialect {
    /// The language's name, for diagnostics.
    fn name(&self) -> &'static str;

    /// A keyword that the language has beside those of C.
    fn keyword(&self, word: &str) -> Option<Keyword>;

    /// What would follow `#define`, if the language predefines a macro of this name.
    fn predefined_macro(&self, name: &str) -> Option<String>;

    /// The meaning of a pragma that is the language's own, given its first few tokens.
    fn pragma(&self, words: &[&str]) -> Option<Pragma>;

    /// The answer to `__has_builtin`.
    fn has_builtin(&self, name: &str) -> bool;

    /// The answer to `__has_attribute`.
    fn has_attribute(&self, name: &str) -> bool;
}

#[derive(Clone, Copy)]
pub enum Keyword {
    Reserved(Kind),
    /// A keyword among the specifiers of a declaration, and an identifier anywhere else.
    Contextual(Kind),
}

pub enum Pragma {
    /// It is valid, and there is nothing to do.
    Accepted,
    /// It means what it would mean with `STDC` as its first word.
    Standard,
    /// It gets a warning: at the word with the index `culprit`, or else at the directive.
    Ignored { culprit: Option<usize>, message: String },
}
