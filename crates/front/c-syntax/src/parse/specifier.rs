//! The words that open a declaration, with the structs, enums and attributes among them.

use c_preprocess::token::Kind;

use super::{List, Parser};
use crate::names::NameKind;
use crate::tree::{
    Attribute, AttributeArgument, Enum, EnumBody, Enumerator, Field, Fields, Member, Record, RecordBody, Specifier,
    SpecifierKind, Specifiers, Tag, TypeOrExpr,
};

fn is_qualifier(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Const | Volatile | Restrict | Global | Local | Constant | Private | Generic)
}

fn is_type_keyword(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Void | Bool | Char | Short | Int | Long | Half | Float | Double | Signed | Unsigned | AutoType)
}

fn is_other_specifier(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Typedef | Extern | Static | Register | Inline | Noreturn | Kernel | ReadOnly | WriteOnly | ReadWrite)
}

impl<'t> Parser<'_, 't> {
    /// Whether the token that lies `ahead` opens a type.
    pub(super) fn starts_type(&self, ahead: usize) -> bool {
        match self.tokens.kind_as_specifier(self.token(ahead)) {
            Kind::Identifier => self.name_kind(ahead) == NameKind::Type,
            Kind::Struct | Kind::Union | Kind::Enum | Kind::Typeof | Kind::Alignas | Kind::Attribute => true,
            kind => is_qualifier(kind) || is_type_keyword(kind) || is_other_specifier(kind),
        }
    }

    /// Whether the next identifier is undeclared, and stands where only a type could.
    pub(super) fn is_unknown_type(&self) -> bool {
        let next = self.token(1).kind;
        (next.is_word() && next != Kind::Attribute || next == Kind::Star) && self.name_kind(0) == NameKind::Undeclared
    }

    pub(super) fn specifiers(&mut self) -> Specifiers<'t> {
        let start = self.here();
        let mut list = self.list();
        let mut has_type = false;
        loop {
            let at = self.here();
            let Some(kind) = self.specifier(has_type) else { break };
            has_type |= matches!(
                kind,
                SpecifierKind::TypeKeyword(_)
                    | SpecifierKind::TypeName(_)
                    | SpecifierKind::Record(_)
                    | SpecifierKind::Enum(_)
                    | SpecifierKind::Typeof(_)
            );
            list.push(Specifier { kind, at });
        }
        if !has_type && !list.is_empty() && self.peek() == Kind::Identifier {
            list.push(Specifier { kind: SpecifierKind::ImplicitInt, at: self.here() });
        } else if !has_type {
            self.fail("expected a type");
        }
        Specifiers { start, list: list.into_bump_slice(), end: self.here(), error: self.failure }
    }

    /// Takes a specifier if one comes next. Once there is a type, an identifier is the name that is being declared.
    fn specifier(&mut self, has_type: bool) -> Option<SpecifierKind<'t>> {
        let token = self.token(0);
        let word = match self.tokens.kind_as_specifier(token) {
            kind if is_qualifier(kind) => SpecifierKind::Qualifier(kind),
            kind if is_type_keyword(kind) => SpecifierKind::TypeKeyword(kind),
            kind if is_other_specifier(kind) || kind == Kind::Extension => SpecifierKind::Keyword(kind),
            Kind::Identifier if !has_type && (self.starts_type(0) || self.is_unknown_type()) => {
                SpecifierKind::TypeName(token.symbol)
            }
            Kind::Struct | Kind::Union => return Some(SpecifierKind::Record(self.nested(Parser::record))),
            Kind::Enum => return Some(SpecifierKind::Enum(self.nested(Parser::enumeration))),
            Kind::Typeof => return Some(SpecifierKind::Typeof(self.type_or_expression())),
            Kind::Alignas => return Some(SpecifierKind::Alignas(self.alignas_operand())),
            Kind::Attribute => return Some(SpecifierKind::Attributes(self.attributes())),
            _ => return None,
        };
        self.advance();
        Some(word)
    }

    fn alignas_operand(&mut self) -> TypeOrExpr<'t> {
        self.advance();
        if self.starts_type(1) {
            TypeOrExpr::Type(self.parenthesized_type())
        } else {
            TypeOrExpr::Expr(self.parenthesized())
        }
    }

    /// The qualifiers and attributes after a `*`.
    pub(super) fn pointer_qualifiers(&mut self) -> &'t [Specifier<'t>] {
        let mut list = self.list();
        loop {
            let at = self.here();
            let kind = match self.tokens.kind_as_specifier(self.token(0)) {
                Kind::Attribute => SpecifierKind::Attributes(self.attributes()),
                kind if is_qualifier(kind) => {
                    self.advance();
                    SpecifierKind::Qualifier(kind)
                }
                _ => return list.into_bump_slice(),
            };
            list.push(Specifier { kind, at });
        }
    }

    /// Reads `struct`, `union` or `enum`, and the attributes and the name after it.
    fn tag(&mut self) -> Tag<'t> {
        self.advance();
        let attributes = self.attributes();
        let name = if matches!(self.peek(), Kind::OpenBrace | Kind::Colon) { None } else { self.identifier().ok() };
        Tag { attributes, name, error: self.failure }
    }

    /// record: tag (`{` member* `}` attribute*)?
    #[inline(never)]
    fn record(&mut self) -> &'t Record<'t> {
        let is_union = self.peek() == Kind::Union;
        let tag = self.tag();
        let stands_alone = self.peek() == Kind::Semicolon;
        let body = self.eat(Kind::OpenBrace).then(|| self.record_body());
        self.arena.alloc(Record { is_union, tag, stands_alone, body })
    }

    fn record_body(&mut self) -> RecordBody<'t> {
        let mut members = self.list();
        while !matches!(self.peek(), Kind::CloseBrace | Kind::End) {
            let start = self.here();
            match self.peek() {
                Kind::Semicolon => _ = self.advance(),
                Kind::StaticAssert => members.push(Member::StaticAssertion(self.static_assertion())),
                _ => members.push(Member::Fields(self.fields())),
            }
            self.recover(start);
        }
        self.expect(Kind::CloseBrace);
        let attributes = self.attributes();
        let typedef_name = (self.is_in_typedef && self.peek() == Kind::Identifier).then(|| self.token(0).symbol);
        RecordBody { members: members.into_bump_slice(), attributes, error: self.failure, typedef_name }
    }

    /// fields: specifiers field (`,` field)* `;`
    ///
    /// field: declarator (`:` conditional)?
    fn fields(&mut self) -> Fields<'t> {
        let was_in_typedef = std::mem::take(&mut self.is_in_typedef);
        let specifiers = self.specifiers();
        self.is_in_typedef = was_in_typedef;
        let mut list = self.list();
        let mut has_more = true;
        while has_more {
            let declarator = self.declarator();
            let bit_width = self.eat(Kind::Colon).then(|| self.conditional());
            has_more = (declarator.name.is_some() || bit_width.is_some()) && self.eat(Kind::Comma);
            list.push(Field { declarator, bit_width });
        }
        Fields { specifiers, list: list.into_bump_slice(), error: self.expect_semicolon(" after the field") }
    }

    /// enum: tag (`:` type-name)? (`{` enumerator (`,` enumerator)* `,`? `}` attribute*)?
    #[inline(never)]
    fn enumeration(&mut self) -> &'t Enum<'t> {
        let tag = self.tag();
        let has_underlying = self.peek() == Kind::Colon && self.starts_type(1);
        let underlying = has_underlying.then(|| {
            self.advance();
            self.type_name(None)
        });
        let body = (tag.name.is_none() || self.peek() == Kind::OpenBrace).then(|| self.enum_body());
        self.arena.alloc(Enum { tag, underlying, body })
    }

    fn enum_body(&mut self) -> EnumBody<'t> {
        self.expect(Kind::OpenBrace);
        let mut enumerators = self.list();
        while let Ok(name) = self.identifier() {
            let attributes = self.attributes();
            let value = self.eat(Kind::Assign).then(|| self.conditional());
            self.local_names.declare(name.name, NameKind::Value);
            enumerators.push(Enumerator { name, attributes, value });
            if !self.eat(Kind::Comma) || self.peek() == Kind::CloseBrace {
                break;
            }
        }
        self.expect(Kind::CloseBrace);
        let attributes = self.attributes();
        EnumBody { enumerators: enumerators.into_bump_slice(), attributes, error: self.failure }
    }

    /// Takes any attributes that come next.
    #[inline]
    pub(super) fn attributes(&mut self) -> &'t [Attribute<'t>] {
        if self.peek() == Kind::Attribute { self.attribute_lists() } else { &[] }
    }

    /// attribute: `__attribute__` `(` `(` (word arguments?)? (`,` (word arguments?)?)* `)` `)`
    #[inline(never)]
    fn attribute_lists(&mut self) -> &'t [Attribute<'t>] {
        let mut list = self.list();
        while self.eat(Kind::Attribute) {
            self.expect(Kind::OpenParen);
            self.expect(Kind::OpenParen);
            loop {
                if self.peek().is_word() {
                    let at = self.advance();
                    list.push(Attribute { at, arguments: self.attribute_arguments().into_bump_slice() });
                }
                if !self.eat(Kind::Comma) {
                    break;
                }
            }
            self.expect(Kind::CloseParen);
            self.expect(Kind::CloseParen);
        }
        list.into_bump_slice()
    }

    fn attribute_arguments(&mut self) -> List<'t, AttributeArgument<'t>> {
        let mut arguments = self.list();
        let open = self.here();
        if !self.eat(Kind::OpenParen) || self.eat(Kind::CloseParen) {
            return arguments;
        }
        // A valid program may have any number of arguments that are not expressions, so these errors are not counted.
        let errors = std::mem::take(&mut self.errors);
        loop {
            arguments.push(AttributeArgument { start: self.here(), value: self.conditional() });
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::CloseParen);
        if let Some(error) = self.failure {
            arguments.push(AttributeArgument { start: error.at, value: self.error_node(None, error) });
        }
        self.recover_after_parentheses(open);
        self.errors = errors;
        arguments
    }

    /// How many tokens the attributes that come next take.
    pub(super) fn length_of_attributes(&self) -> usize {
        let mut length = 0;
        while self.token(length).kind == Kind::Attribute {
            length += 1 + self.length_of_parentheses(length + 1);
        }
        length
    }
}
