//! Walks over the tokens.

use ir::{Diagnostic, Result, Span};

use super::lexer::{Kind, Token};

/// A place among the tokens. It stays at the end once it is there.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    rest: &'a [Token<'a>],
    last: Option<&'a Token<'a>>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(tokens: &'a [Token<'a>]) -> Cursor<'a> {
        Cursor { rest: tokens, last: None }
    }

    pub(super) fn peek(&self) -> &'a Token<'a> {
        &self.rest[0]
    }

    pub(super) fn second(&self) -> &'a Token<'a> {
        self.rest.get(1).unwrap_or(self.peek())
    }

    pub(super) fn next(&mut self) -> &'a Token<'a> {
        let token = self.peek();
        if token.kind != Kind::End {
            (self.rest, self.last) = (&self.rest[1..], Some(token));
        }
        token
    }

    pub(super) fn last_span(&self) -> Span {
        self.last.map_or(Span::NONE, Token::span)
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.peek().is(text).then(|| self.next()).is_some()
    }

    pub(super) fn eat_kind(&mut self, kind: Kind) -> Option<&'a Token<'a>> {
        (self.peek().kind == kind).then(|| self.next())
    }

    /// Takes a word that `lookup` knows.
    pub(super) fn eat_keyword<T>(&mut self, lookup: impl Fn(&str) -> Option<T>) -> Option<T> {
        let found = lookup(self.peek().text).filter(|_| self.peek().kind == Kind::Word)?;
        self.next();
        Some(found)
    }

    pub(super) fn expect(&mut self, text: &str) -> Result {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("'{text}'"))) }
    }

    pub(super) fn expect_kind(&mut self, kind: Kind, what: &str) -> Result<&'a Token<'a>> {
        self.eat_kind(kind).ok_or_else(|| self.expected(what))
    }

    pub(super) fn unsigned(&mut self) -> Result<u64> {
        let number = self.peek().text.parse().ok().filter(|_| self.peek().kind == Kind::Number);
        number.inspect(|_| _ = self.next()).ok_or_else(|| self.expected("a whole number"))
    }

    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        let found = self.peek();
        match found.kind {
            Kind::End => Diagnostic::error(
                self.last_span().or(found.span()),
                format!("expected {what} before the end of the file"),
            ),
            _ => Diagnostic::error(found.span(), format!("expected {what}, not '{:.40}'", found.text)),
        }
    }

    /// Passes one token, or a whole bracketed group.
    pub(super) fn skip_group(&mut self) {
        let mut depth = self.next().nesting();
        while depth > 0 && self.peek().kind != Kind::End {
            depth += self.next().nesting();
        }
    }

    pub(super) fn skip_parentheses(&mut self) {
        if self.peek().is("(") {
            self.skip_group();
        }
    }

    /// Passes the rest of a line, and any further lines that its brackets span.
    pub(super) fn skip_line(&mut self) {
        while !self.peek().starts_line {
            self.skip_group();
        }
    }

    /// The tokens from here up to where `later` is.
    pub(super) fn until(&self, later: &Cursor<'a>) -> &'a [Token<'a>] {
        &self.rest[..self.rest.len() - later.rest.len()]
    }

    /// Steps through a list up to `close`: true before each item.
    pub(super) fn has_item(&mut self, is_first: bool, close: &str) -> Result<bool> {
        if self.eat(close) {
            return Ok(false);
        }
        if is_first || self.eat(",") { Ok(true) } else { Err(self.expected(&format!("',' or '{close}'"))) }
    }
}
