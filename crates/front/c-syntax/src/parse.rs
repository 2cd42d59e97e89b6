//! A recursive-descent parser, and how it gets past errors.
//!
//! An error does not unwind the parser. It sets [`Parser::failure`] and moves the parser to the end of the input, so
//! each open construct finds nothing more to read and returns what it has. [`Parser::recover`] then clears the failure,
//! and goes on at the next statement or declaration.

mod declaration;
mod declarator;
mod expression;
mod initializer;
mod special;
mod specifier;
mod statement;

use bumpalo::Bump;
use c_preprocess::limits;
use c_preprocess::token::{At, Kind, Symbol, Token, Tokens};

pub use special::is_special_form;

use crate::names::{LocalNames, NameKind, Names};
use crate::tree::{Identifier, Item, MaybeError, Recovery, Strings, SyntaxError};

/// The checker passes over an error that follows another in one statement, so this is more than a report shows.
const MOST_ERRORS_IN_ITEM: usize = 5 * limits::ERRORS;

/// Reads the items of a file, one at a time.
pub struct Reader<'a> {
    tokens: &'a Tokens,
    language: &'a str,
    position: usize,
    arena: Bump,
    local_names: LocalNames,
}

impl<'a> Reader<'a> {
    /// `language` names the dialect in diagnostics.
    pub fn new(tokens: &'a Tokens, language: &'a str) -> Reader<'a> {
        Reader {
            tokens,
            language,
            position: 0,
            arena: Bump::with_capacity(1 << 15),
            local_names: LocalNames::default(),
        }
    }

    /// The next item, whose tree takes the place of the last one's. `names` must know all the items before it.
    pub fn next_item(&mut self, names: &dyn Names) -> Option<Item<'_>> {
        if self.tokens.list[self.position].kind == Kind::End {
            return None;
        }
        self.arena.reset();
        let scope = self.local_names.enter();
        let mut parser = Parser {
            tokens: self.tokens,
            language: self.language,
            arena: &self.arena,
            file_names: names,
            local_names: &mut self.local_names,
            position: self.position,
            nesting: 0,
            failure: None,
            failed_at: 0,
            errors: 0,
            is_in_function: false,
            is_in_typedef: false,
        };
        let start = parser.here();
        let item = parser.item();
        parser.recover(start);
        self.position = parser.position;
        self.local_names.leave(scope);
        Some(item)
    }
}

/// The state while one item is read.
struct Parser<'p, 't> {
    tokens: &'t Tokens,
    language: &'t str,
    arena: &'t Bump,
    file_names: &'p dyn Names,
    local_names: &'p mut LocalNames,
    position: usize,
    nesting: u32,
    /// The error that the parser has yet to recover from.
    failure: MaybeError<'t>,
    /// Its position when that happened.
    failed_at: usize,
    errors: usize,
    is_in_function: bool,
    /// The specifiers that are being read are a typedef's.
    is_in_typedef: bool,
}

/// A list of the tree, while it grows.
type List<'t, T> = bumpalo::collections::Vec<'t, T>;

impl<'t> Parser<'_, 't> {
    fn list<T>(&self) -> List<'t, T> {
        List::new_in(self.arena)
    }

    fn token(&self, ahead: usize) -> &'t Token {
        let list = &self.tokens.list;
        &list[(self.position + ahead).min(list.len() - 1)]
    }

    fn peek(&self) -> Kind {
        self.tokens.list[self.position].kind
    }

    fn here(&self) -> At {
        At(self.position as u32)
    }

    /// Passes a token, and gives its place.
    fn advance(&mut self) -> At {
        let at = self.here();
        if self.peek() != Kind::End {
            self.position += 1;
        }
        at
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.peek() == kind;
        // An optimising Rust 1.95 drops `position += usize::from(is_there)` here (rust-lang/rust#158206).
        if is_there {
            self.position += 1;
        }
        is_there
    }

    fn expect(&mut self, kind: Kind) {
        if !self.eat(kind) {
            let error = self.missing(kind, "");
            self.fail_with(error);
        }
    }

    /// Ends a statement or a declaration, and gives its error. A `;` that is missing at a line's end is taken as read.
    fn expect_semicolon(&mut self, context: &str) -> MaybeError<'t> {
        if self.eat(Kind::Semicolon) { None } else { Some(self.missing_semicolon(context)) }
    }

    #[cold]
    fn missing_semicolon(&mut self, context: &str) -> &'t SyntaxError<'t> {
        let error = self.missing(Kind::Semicolon, context);
        if self.token(0).starts_line || self.peek() == Kind::CloseBrace {
            return self.arena.alloc(SyntaxError { recovery: Recovery::Assumed, ..error });
        }
        self.fail_with(error)
    }

    fn identifier(&mut self) -> Result<Identifier, &'t SyntaxError<'t>> {
        if self.peek() != Kind::Identifier {
            return Err(self.fail("expected identifier"));
        }
        Ok(Identifier { name: self.token(0).symbol, at: self.advance() })
    }

    fn strings(&mut self) -> Strings {
        if self.peek() != Kind::String {
            self.fail("expected a string literal");
        }
        let start = self.here();
        while self.eat(Kind::String) {}
        Strings { start, end: self.here() }
    }

    /// What the identifier that lies `ahead` names.
    fn name_kind(&self, ahead: usize) -> NameKind {
        self.kind_of(self.token(ahead).symbol)
    }

    fn kind_of(&self, name: Symbol) -> NameKind {
        self.local_names.kind_of(name).unwrap_or_else(|| self.file_names.kind_of(name))
    }

    /// Parses something that may contain itself. Past the limit there is nothing left for it to read.
    #[inline(always)]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        if self.nesting == limits::NESTING {
            self.fail_too_deep();
        }
        self.nesting += 1;
        let result = parse(self);
        self.nesting -= 1;
        result
    }

    #[cold]
    fn fail_too_deep(&mut self) {
        let error = self.error_here(&format!("the code is nested deeper than the limit of {}", limits::NESTING));
        self.fail_with(SyntaxError { recovery: Recovery::Stopped, ..error });
    }

    #[cold]
    fn error_here(&self, message: &str) -> SyntaxError<'t> {
        SyntaxError {
            message: self.arena.alloc_str(message),
            at: self.here(),
            is_after_token: false,
            opening_brace: None,
            recovery: Recovery::Skipped,
        }
    }

    #[cold]
    fn missing(&self, kind: Kind, context: &str) -> SyntaxError<'t> {
        let error = self.error_here(&format!("expected '{}'{context}", kind.punctuation().unwrap_or_default()));
        let previous = self.here().previous();
        let is_from_macro = self.tokens.get(previous).origin != 0;
        let belongs_after_previous = kind == Kind::Semicolon && !is_from_macro || self.peek() == Kind::End;
        if belongs_after_previous && self.peek() != Kind::Stray {
            return SyntaxError { at: previous, is_after_token: true, ..error };
        }
        error
    }

    /// Fails at the next token.
    #[cold]
    fn fail(&mut self, message: &str) -> &'t SyntaxError<'t> {
        let error = self.error_here(message);
        self.fail_with(error)
    }

    /// Gives the parser's failure, which is an earlier error if it has not recovered from that one.
    #[cold]
    fn fail_with(&mut self, mut error: SyntaxError<'t>) -> &'t SyntaxError<'t> {
        if let Some(earlier) = self.failure {
            return earlier;
        }
        self.errors += 1;
        if self.errors > MOST_ERRORS_IN_ITEM {
            error.recovery = Recovery::Stopped;
        }
        let error = &*self.arena.alloc(error);
        self.failure = Some(error);
        self.failed_at = self.position;
        self.position = self.tokens.list.len() - 1;
        error
    }

    /// Clears the failure and goes back to `start`, if there is a failure that the parser can recover from.
    fn rewind_after_failure(&mut self, start: At) -> bool {
        let can_recover = self.failure.take_if(|error| error.recovery != Recovery::Stopped).is_some();
        if can_recover {
            self.position = start.0 as usize;
        }
        can_recover
    }

    /// After an error in the statement or the declaration that began at `start`, passes over the rest of it.
    fn recover(&mut self, start: At) {
        if self.rewind_after_failure(start) {
            self.skip_statement();
        }
    }

    /// Stops after the first `;` or block that follows the error and is outside all brackets opened from here on.
    #[cold]
    fn skip_statement(&mut self) {
        let start = self.position;
        let is_for = self.peek() == Kind::For;
        let mut braces = 0;
        let mut parens = 0;
        while self.peek() != Kind::End {
            let kind = self.peek();
            if kind == Kind::CloseBrace && braces == 0 && self.position > start {
                return;
            }
            let is_past_error = self.position >= self.failed_at;
            self.advance();
            match kind {
                Kind::OpenBrace => braces += 1,
                Kind::CloseBrace if braces > 0 => braces -= 1,
                Kind::OpenParen => parens += 1,
                Kind::CloseParen => parens -= 1,
                _ => {}
            }
            let ends = match kind {
                Kind::Semicolon => !is_for || parens <= 0,
                Kind::CloseBrace => !matches!(self.peek(), Kind::Semicolon | Kind::Comma | Kind::CloseParen),
                _ => false,
            };
            if ends && braces == 0 && is_past_error && self.peek() != Kind::Else {
                return;
            }
        }
    }

    /// After an error inside the parentheses that open at `open`, goes on after them.
    fn recover_after_parentheses(&mut self, open: At) -> bool {
        let has_recovered = self.rewind_after_failure(open);
        if has_recovered {
            self.position += self.length_of_parentheses(0);
        }
        has_recovered
    }

    /// How many tokens there are from the `(` that lies `ahead` to its `)`, with both. Without a `(` there are none.
    fn length_of_parentheses(&self, ahead: usize) -> usize {
        if self.token(ahead).kind != Kind::OpenParen {
            return 0;
        }
        let mut depth = 1;
        let mut length = 1;
        while depth > 0 {
            match self.token(ahead + length).kind {
                Kind::End => break,
                Kind::OpenParen => depth += 1,
                Kind::CloseParen => depth -= 1,
                _ => {}
            }
            length += 1;
        }
        length
    }
}
