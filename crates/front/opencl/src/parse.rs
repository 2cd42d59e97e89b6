//! A recursive-descent parser. After an error it goes on at the next statement or declaration.

mod advice;
mod asm;
mod attribute;
mod builtin;
mod declaration;
mod declarator;
mod designator;
mod enumeration;
mod expression;
mod function;
mod initializer;
mod predeclared;
mod record;
mod scope;
mod specifier;
mod statement;

use cranelift_entity::PrimaryMap;
use ir::{Diagnostic, PointerWidths, Span};

pub(crate) use advice::suggestion;
pub(crate) use attribute::is_known_attribute;
pub(crate) use builtin::is_builtin;
use scope::Binding;

use crate::ast::{FunctionId, Program};
use crate::types::Types;
use crate::{Options, limits};
use c_preprocess::report::{Checked, Report, Reported};
use c_preprocess::token::{At, Kind, Symbol, Token, Tokens};

pub(crate) fn parse(tokens: &Tokens, options: &Options, report: &mut Report<'_>) -> Program {
    let program = Program {
        types: Types::new(ir::Types::new(PointerWidths::ALL_64)),
        exprs: PrimaryMap::with_capacity((tokens.list.len() * 2 / 3).min(1 << 16)),
        variables: PrimaryMap::new(),
        functions: PrimaryMap::new(),
    };
    let mut parser = Parser {
        tokens,
        options,
        report,
        program,
        position: 0,
        nesting: 0,
        scopes: scope::Scopes::default(),
        function: None,
        flow: statement::Flow::default(),
        is_in_typedef: false,
        contracts: true,
        initialized_bytes: 0,
        active_members: designator::ActiveMembers::default(),
    };
    while parser.peek() != Kind::End {
        parser.recovering(Parser::external_declaration);
    }
    parser.program
}

pub(crate) struct Parser<'a, 'r> {
    pub tokens: &'a Tokens,
    pub options: &'a Options,
    pub report: &'a mut Report<'r>,
    pub program: Program,
    position: usize,
    nesting: u32,
    scopes: scope::Scopes,
    /// The function whose body is being read.
    pub function: Option<FunctionId>,
    flow: statement::Flow,
    /// The specifiers that are being read are a typedef's.
    is_in_typedef: bool,
    /// `FP_CONTRACT` is on.
    pub contracts: bool,
    pub initialized_bytes: u64,
    active_members: designator::ActiveMembers,
}

/// Returns an error at a token, with a formatted message.
macro_rules! reject {
    ($parser:expr, $at:expr, $($message:tt)*) => {{
        let message = format!($($message)*);
        return Err($parser.error($at, message));
    }};
}
pub(crate) use reject;

impl<'a> Parser<'a, '_> {
    fn token(&self, ahead: usize) -> &'a Token {
        let list = &self.tokens.list;
        &list[(self.position + ahead).min(list.len() - 1)]
    }

    fn peek(&self) -> Kind {
        self.token(0).kind
    }

    fn here(&self) -> At {
        At(self.position as u32)
    }

    /// Passes a token, and gives its place.
    fn advance(&mut self) -> At {
        let at = self.here();
        self.position += usize::from(self.peek() != Kind::End);
        at
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.peek() == kind;
        self.position += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, kind: Kind) -> Checked<At> {
        if self.peek() == kind { Ok(self.advance()) } else { Err(self.expected(kind, "")) }
    }

    /// A `;` that is missing at a line's end is reported, and taken as read.
    fn expect_semicolon(&mut self, context: &str) -> Checked {
        if self.eat(Kind::Semicolon) {
            return Ok(());
        }
        let reported = self.expected(Kind::Semicolon, context);
        if self.token(0).starts_line || self.peek() == Kind::CloseBrace { Ok(()) } else { Err(reported) }
    }

    #[cold]
    fn expected(&mut self, kind: Kind, context: &str) -> Reported {
        let message = format!("expected '{}'{context}", kind.punctuation().unwrap_or_default());
        let previous = &self.tokens.list[self.position.saturating_sub(1)];
        let belongs_after_previous = kind == Kind::Semicolon && previous.origin == 0 || self.peek() == Kind::End;
        if belongs_after_previous && self.peek() != Kind::Stray {
            return self.report.error(Diagnostic::error(Span::new(previous.span.end, previous.span.end), message));
        }
        self.error(self.here(), message)
    }

    fn identifier(&mut self) -> Checked<(Symbol, At)> {
        if self.peek() != Kind::Identifier {
            reject!(self, self.here(), "expected identifier");
        }
        Ok((self.token(0).symbol, self.advance()))
    }

    pub(crate) fn name(&self, symbol: Symbol) -> &'a str {
        self.tokens.symbols.name(symbol)
    }

    pub(crate) fn spelling(&self, at: At) -> &'a str {
        self.tokens.symbols.spelling(&self.tokens.list[at.0 as usize])
    }

    #[cold]
    pub(crate) fn error(&mut self, at: At, message: String) -> Reported {
        self.error_with_notes(at, message, Vec::new())
    }

    /// A note without a place is advice.
    #[cold]
    pub(crate) fn error_with_notes(&mut self, at: At, message: String, notes: Vec<(Option<At>, String)>) -> Reported {
        // The preprocessor has reported a stray character, and said more.
        if self.tokens.list[at.0 as usize].kind == Kind::Stray || self.peek() == Kind::Stray {
            return Reported;
        }
        let mut diagnostic = self.tokens.diagnostic(at, message);
        for (place, note) in notes {
            diagnostic = diagnostic.with_note(place.map_or(Span::NONE, |at| self.tokens.span(at)), note);
        }
        self.report.error(diagnostic)
    }

    #[cold]
    pub(crate) fn warn(&mut self, name: &str, at: At, message: String) {
        if self.report.wants(name) {
            self.report.warn(name, self.tokens.diagnostic(at, message));
        }
    }

    /// Parses something that may contain itself.
    #[inline(always)]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        if self.nesting == limits::NESTING {
            return Err(self.too_deep());
        }
        self.nesting += 1;
        let result = parse(self);
        self.nesting -= 1;
        result
    }

    #[cold]
    fn too_deep(&mut self) -> Reported {
        self.error(self.here(), format!("the code is nested deeper than the limit of {}", limits::NESTING));
        self.give_up()
    }

    fn give_up(&mut self) -> Reported {
        self.position = self.tokens.list.len() - 1;
        self.report.close()
    }

    /// Parses a statement or a declaration, and after an error passes over the rest of it.
    #[inline(always)]
    fn recovering<T>(&mut self, parse: impl FnOnce(&mut Self) -> Checked<T>) -> Option<T> {
        let (start, scope_depth) = (self.position, self.scopes.depth());
        parse(self).map_err(|_| self.recover(start, scope_depth)).ok()
    }

    /// Goes on after the first `;` or block that follows the error and is outside all brackets opened since `start`.
    #[cold]
    fn recover(&mut self, start: usize, scope_depth: usize) {
        self.scopes.leave_to(scope_depth);
        if self.report.is_full() {
            self.give_up();
            return;
        }
        let (failed_at, is_for) = (self.position, self.tokens.list[start].kind == Kind::For);
        let (mut braces, mut parens) = (0, 0);
        self.position = start;
        while self.peek() != Kind::End {
            let (kind, is_past_error) = (self.peek(), self.position >= failed_at);
            if kind == Kind::CloseBrace && braces == 0 && self.position > start {
                return;
            }
            self.position += 1;
            match kind {
                Kind::OpenBrace => braces += 1,
                Kind::CloseBrace => braces -= i32::from(braces > 0),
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
}
