//! Declarations, and definitions of functions.

use c_preprocess::token::{At, Kind};

use super::Parser;
use crate::names::NameKind;
use crate::tree::{
    Block, Declaration, Entity, Item, Layer, Parameter, Parameters, SpecifierKind, Specifiers, StaticAssertion, Suffix,
    SyntaxError,
};

impl<'t> Parser<'_, 't> {
    pub(super) fn item(&mut self) -> Item<'t> {
        match self.peek() {
            Kind::Semicolon => {
                self.advance();
                Item::Empty
            }
            pragma @ (Kind::PragmaContractOn | Kind::PragmaContractOff) => {
                self.advance();
                Item::Contract(pragma == Kind::PragmaContractOn)
            }
            Kind::StaticAssert => Item::StaticAssertion(self.static_assertion()),
            Kind::CloseBrace => Item::Error(self.fail("extraneous closing brace")),
            Kind::Identifier | Kind::Extension => Item::Declaration(self.declaration()),
            _ if self.starts_type(0) => Item::Declaration(self.declaration()),
            _ => Item::Error(self.fail("expected a declaration")),
        }
    }

    /// static-assertion: `_Static_assert` `(` conditional (`,` string)? `)` `;`
    pub(super) fn static_assertion(&mut self) -> &'t StaticAssertion<'t> {
        let at = self.advance();
        self.expect(Kind::OpenParen);
        let condition = self.conditional();
        let message = self.eat(Kind::Comma).then(|| self.strings());
        self.expect(Kind::CloseParen);
        let error = self.failure;
        let missing_semicolon = self.expect_semicolon(" after the assertion");
        self.arena.alloc(StaticAssertion { at, condition, message, error, missing_semicolon })
    }

    /// declaration: specifiers (entity (`,` entity)*)? `;`
    ///
    /// The body of a function takes the place of the `;`.
    #[inline(never)]
    pub(super) fn declaration(&mut self) -> &'t Declaration<'t> {
        self.is_in_typedef = self.peek() == Kind::Typedef;
        let specifiers = self.specifiers();
        self.is_in_typedef = false;
        let declares = self.kind_declared_by(&specifiers);
        let mut entities = self.list();
        let mut has_body = false;
        let mut has_more = self.peek() != Kind::Semicolon;
        while has_more {
            let entity = self.entity(declares);
            has_body = entity.body.is_some();
            entities.push(entity);
            has_more = !has_body && self.eat(Kind::Comma);
        }
        let error = if has_body { None } else { self.expect_semicolon(" at the end of the declaration") };
        self.arena.alloc(Declaration { specifiers, entities: entities.into_bump_slice(), error })
    }

    /// What the names of a declaration become. As in the checker, a variable of an unknown type stays undeclared.
    fn kind_declared_by(&self, specifiers: &Specifiers<'t>) -> NameKind {
        let mut kind = NameKind::Value;
        for specifier in specifiers.list {
            match specifier.kind {
                SpecifierKind::Keyword(Kind::Typedef) => return NameKind::Type,
                SpecifierKind::TypeName(name) if self.kind_of(name) == NameKind::Undeclared => {
                    kind = NameKind::Undeclared
                }
                _ => {}
            }
        }
        kind
    }

    /// entity: declarator (`=` initializer | block)?
    fn entity(&mut self, declares: NameKind) -> Entity<'t> {
        let declarator = self.declarator();
        match declarator.name {
            Some(name) => self.local_names.declare(name, declares),
            None => self.fail_without_name(declarator.at),
        }
        if self.peek() == Kind::Asm {
            self.fail("'asm' labels are not supported: a symbol has the name that it is declared with");
        }
        let mut entity = Entity { declarator, error: self.failure, initializer: None, body: None };
        match parameters_of(&entity.declarator.layer) {
            _ if declares == NameKind::Type => {}
            Some(parameters) if self.peek() == Kind::OpenBrace => entity.body = Some(self.function_body(parameters)),
            None if self.eat(Kind::Assign) => entity.initializer = Some(self.initializer()),
            _ => {}
        }
        entity
    }

    #[cold]
    fn fail_without_name(&mut self, at: At) {
        let mut message = "expected identifier or '('".to_owned();
        if self.tokens.get(at.previous()).kind.is_word() && self.peek() == Kind::Assign {
            message += &format!("; '{}' is a reserved word", self.tokens.spelling(at.previous()));
        }
        let error = self.error_here(&message);
        self.fail_with(SyntaxError { at, ..error });
    }

    fn function_body(&mut self, parameters: &Parameters<'t>) -> &'t Block<'t> {
        let scope = self.local_names.enter();
        for parameter in parameters.list {
            if let Parameter::Typed(_, declarator) = parameter
                && let Some(name) = declarator.name
            {
                self.local_names.declare(name, NameKind::Value);
            }
        }
        // The checker refuses a function inside another, but until then it is nesting like any other.
        let was_in_function = std::mem::replace(&mut self.is_in_function, true);
        let body = if was_in_function { self.block() } else { self.braced_statements() };
        self.is_in_function = was_in_function;
        self.local_names.leave(scope);
        body
    }
}

/// The list of parameters that is nearest to the name.
fn parameters_of<'t>(layer: &Layer<'t>) -> Option<&'t Parameters<'t>> {
    let own = layer.suffixes.iter().find_map(|suffix| match suffix {
        Suffix::Function(parameters) => Some(parameters),
        Suffix::Array { .. } => None,
    });
    layer.inner.and_then(parameters_of).or(own)
}
