//! Declarators: the pointers, arrays and parameters around a name.

use c_preprocess::token::{At, Kind, Symbol};

use super::Parser;
use crate::tree::{ArrayLength, Declarator, Identifier, Layer, Parameter, Parameters, Pointer, Suffix, TypeName};

/// The middle of a declarator.
struct Core {
    name: Option<Symbol>,
    at: At,
}

impl<'t> Parser<'_, 't> {
    /// declarator: layer attribute*
    ///
    /// The name may be missing.
    pub(super) fn declarator(&mut self) -> Declarator<'t> {
        let mut core = Core { name: None, at: self.here() };
        let layer = self.layer(&mut core);
        let attributes = self.attributes();
        Declarator { name: core.name, at: core.at, layer, attributes, end: self.here(), error: self.failure }
    }

    /// layer: attribute* (`*` qualifier*)* (name | `(` layer `)`)? (`[` length `]` | `(` parameters `)`)*
    fn layer(&mut self, core: &mut Core) -> Layer<'t> {
        let attributes = self.attributes();
        let mut pointers = self.list();
        while self.eat(Kind::Star) {
            pointers.push(Pointer { qualifiers: self.pointer_qualifiers() });
        }
        core.at = self.here();
        let mut inner = None;
        match self.peek() {
            Kind::Identifier => core.name = self.identifier().ok().map(|identifier| identifier.name),
            Kind::Caret => _ = self.fail_at_block(),
            Kind::Ampersand => _ = self.fail(&format!("{} has no references; use a pointer", self.language)),
            Kind::OpenParen if !self.starts_type(1) && self.token(1).kind != Kind::CloseParen => {
                self.advance();
                let layer = self.nested(|parser| parser.layer(core));
                inner = Some(&*self.arena.alloc(layer));
                self.expect(Kind::CloseParen);
            }
            _ => {}
        }
        let mut suffixes = self.list();
        while matches!(self.peek(), Kind::OpenBracket | Kind::OpenParen) {
            let is_array = self.peek() == Kind::OpenBracket;
            suffixes.push(if is_array {
                self.array_suffix()
            } else {
                Suffix::Function(self.nested(Parser::parameters))
            });
        }
        Layer { attributes, pointers: pointers.into_bump_slice(), inner, suffixes: suffixes.into_bump_slice() }
    }

    fn array_suffix(&mut self) -> Suffix<'t> {
        let open = self.advance();
        // A parameter may make these promises about its array. We have no use for them.
        while matches!(self.peek(), Kind::Const | Kind::Volatile | Kind::Restrict | Kind::Static) {
            self.advance();
        }
        let has_length = self.peek() != Kind::CloseBracket;
        let length = has_length.then(|| ArrayLength { start: self.here(), value: self.assignment() });
        self.expect(Kind::CloseBracket);
        Suffix::Array { open, length }
    }

    /// parameters: `(` (parameter (`,` parameter)*)? `)`, of which the last may be `...`
    fn parameters(&mut self) -> Parameters<'t> {
        self.advance();
        let mut list = self.list();
        let mut is_variadic = false;
        while self.peek() != Kind::CloseParen {
            if self.eat(Kind::Ellipsis) {
                is_variadic = true;
                break;
            }
            list.push(self.parameter());
            if !self.eat(Kind::Comma) {
                break;
            }
            if self.peek() == Kind::CloseParen {
                self.fail("expected a parameter after ','");
                break;
            }
        }
        self.expect(Kind::CloseParen);
        Parameters { list: list.into_bump_slice(), is_variadic }
    }

    fn parameter(&mut self) -> Parameter<'t> {
        if self.peek() == Kind::Identifier && !self.starts_type(0) && !self.is_unknown_type() {
            return Parameter::UnknownType(Identifier { name: self.token(0).symbol, at: self.advance() });
        }
        Parameter::Typed(self.specifiers(), self.declarator())
    }

    /// type-name: specifiers declarator
    ///
    /// Also takes the token that must follow it, if there is one.
    #[inline(never)]
    pub(super) fn type_name(&mut self, follower: Option<Kind>) -> &'t TypeName<'t> {
        let specifiers = self.nested(Parser::specifiers);
        let declarator = self.declarator();
        if let Some(follower) = follower {
            self.expect(follower);
        }
        self.arena.alloc(TypeName { specifiers, declarator, error: self.failure })
    }

    pub(super) fn parenthesized_type(&mut self) -> &'t TypeName<'t> {
        self.expect(Kind::OpenParen);
        self.type_name(Some(Kind::CloseParen))
    }
}
