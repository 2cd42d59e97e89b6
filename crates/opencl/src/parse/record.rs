//! Structs, unions and enums.

use builtins::Scalar;
use ir::{AddressSpace, Align};

use super::attribute::Attributes;
use super::scope::Namespace;
use super::{Binding, Parser, reject};
use crate::report::Checked;
use crate::token::{At, Kind, Symbol};
use crate::types::{Field, Qualified, RecordId, Ty};

impl Parser<'_, '_> {
    fn tag(&mut self, attributes: &mut Attributes) -> Checked<Option<(Symbol, At)>> {
        self.attributes(attributes)?;
        if self.peek() == Kind::OpenBrace { Ok(None) } else { self.identifier().map(Some) }
    }

    pub(super) fn record_specifier(&mut self) -> Checked<Ty> {
        let (is_union, at) = (self.peek() == Kind::Union, self.advance());
        let mut attributes = Attributes::default();
        let id = match self.tag(&mut attributes)? {
            Some((tag, at)) => self.tagged_record(tag, at, is_union)?,
            None => self.program.types.declare_record(None, is_union),
        };
        if !self.eat(Kind::OpenBrace) {
            return Ok(Ty::Record(id));
        }
        // Each field, with the alignment that its own attributes ask for.
        let mut fields = Vec::new();
        while !matches!(self.peek(), Kind::CloseBrace | Kind::End) {
            self.recovering(|parser| parser.field_declaration(id, &mut fields));
        }
        self.expect(Kind::CloseBrace)?;
        self.attributes(&mut attributes)?;
        if self.program.types.is_complete(Ty::Record(id)) {
            reject!(self, at, "nested redefinition of '{}'", self.spell(Ty::Record(id)));
        }
        self.name_after_typedef(id);
        let types = &mut self.program.types;
        for (mut field, own) in fields {
            let natural = if attributes.is_packed || own.is_packed { Align::BYTE } else { types.align(field.ty) };
            field.ty.align = Some(natural).max(own.align);
            types.records[id].fields.push(field);
        }
        let outcome = types.complete_record(id, attributes.align.unwrap_or(Align::BYTE));
        outcome.map(|()| Ty::Record(id)).map_err(|message| self.error(at, message))
    }

    /// In `typedef struct { ... } name;` the record goes by that name.
    fn name_after_typedef(&mut self, id: RecordId) {
        let (next, record) = (self.token(0), &mut self.program.types.records[id]);
        if record.name.is_none() && next.kind == Kind::Identifier && self.flow.is_in_typedef {
            (record.name, record.is_named_by_typedef) = (Some(self.tokens.symbols.name(next.symbol).clone()), true);
        }
    }

    fn tagged_record(&mut self, tag: Symbol, at: At, is_union: bool) -> Checked<RecordId> {
        let known = match self.peek() {
            Kind::OpenBrace | Kind::Semicolon => self.scopes.find_in_this_block(Namespace::Tag, tag),
            _ => self.scopes.find(Namespace::Tag, tag),
        };
        let Some(known) = known else {
            let id = self.program.types.declare_record(Some(self.tokens.symbols.name(tag).clone()), is_union);
            self.scopes.bind(Namespace::Tag, tag, Binding::Type(Ty::Record(id).into()), at);
            return Ok(id);
        };
        let types = &self.program.types;
        match known.binding {
            Binding::Type(Qualified { ty: ty @ Ty::Record(id), .. }) if types.records[id].is_union == is_union => {
                let is_redefined = self.peek() == Kind::OpenBrace && types.is_complete(ty);
                if is_redefined { Err(self.redefinition(at, known.at)) } else { Ok(id) }
            }
            _ => reject!(self, at, "'{}' was declared as another kind of tag", self.name(tag)),
        }
    }

    fn field_declaration(&mut self, id: RecordId, fields: &mut Vec<(Field, Attributes)>) -> Checked {
        match self.peek() {
            Kind::Semicolon => return self.expect(Kind::Semicolon).map(drop),
            Kind::StaticAssert => return self.static_assertion(),
            _ => {}
        }
        let was_in_typedef = std::mem::take(&mut self.flow.is_in_typedef);
        let specifiers = self.specifiers();
        self.flow.is_in_typedef = was_in_typedef;
        let specifiers = specifiers?;
        loop {
            let declarator = self.declarator(&specifiers)?;
            let (ty, at, types) = (declarator.ty, declarator.at, &self.program.types);
            let names: Vec<Symbol> = match (declarator.name, ty.ty) {
                _ if self.peek() == Kind::Colon => reject!(self, at, "bit-fields are not supported in OpenCL"),
                _ if declarator.params.is_some() => reject!(self, at, "a field cannot be a function"),
                (Some(name), _) => vec![name],
                (None, Ty::Record(inner)) if types.records[inner].name.is_none() => {
                    types.records[inner].indices.keys().copied().collect()
                }
                (None, _) => return self.expect_semicolon(" after the field"),
            };
            if !types.is_complete(ty.ty) && types.as_array(ty.ty).is_none() {
                reject!(self, at, "field has incomplete type '{}'", self.spell(ty));
            }
            if fields.last().is_some_and(|(field, _)| !types.is_complete(field.ty.ty)) {
                reject!(self, at, "a flexible array member must be the last field");
            }
            if matches!(ty.ty, Ty::Image(_) | Ty::Sampler | Ty::Event) {
                reject!(self, at, "the '{}' type cannot be used to declare a structure or union field", self.spell(ty));
            }
            if ty.space.is_some_and(|space| space != AddressSpace::Private) {
                self.error(at, "field may not be qualified with an address space".to_owned());
            }
            let indices = &mut self.program.types.records[id].indices;
            let repeats = names.into_iter().filter(|&name| indices.insert(name, fields.len() as u32).is_some());
            if let Some(name) = repeats.min_by_key(|name| name.as_u32()) {
                self.error(at, format!("duplicate member '{}'", self.name(name)));
            }
            fields.push((Field { name: declarator.name, ty, offset: 0, slot: 0 }, declarator.attributes));
            if !self.eat(Kind::Comma) {
                return self.expect_semicolon(" after the field");
            }
        }
    }

    /// As in clang, an enum is unsigned unless it has a negative enumerator.
    pub(super) fn enum_specifier(&mut self) -> Checked<Ty> {
        self.advance();
        let mut attributes = Attributes::default();
        let tag = self.tag(&mut attributes)?;
        if !self.eat(Kind::OpenBrace) {
            let known = tag.and_then(|(tag, _)| self.scopes.find(Namespace::Tag, tag));
            return Ok(match known.map(|entry| entry.binding) {
                Some(Binding::Type(known)) if known.ty.is_integer() => known.ty,
                _ => Ty::scalar(Scalar::UInt),
            });
        }
        let (mut next, mut least, mut most) = (0i64, 0, 0);
        while self.peek() != Kind::CloseBrace {
            let (name, at) = self.identifier()?;
            self.attributes(&mut Attributes::default())?;
            let value = if self.eat(Kind::Assign) { self.integer_constant()? } else { next };
            let scalar = if i32::try_from(value).is_ok() { Scalar::Int } else { holding(value.min(0), value, 32) };
            self.declare(name, Binding::Enumerator(scalar, value as u64 & ir::bit_mask(scalar.bits())), at)?;
            (next, least, most) = (value.wrapping_add(1), least.min(value), most.max(value));
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::CloseBrace)?;
        self.attributes(&mut attributes)?;
        let ty = Ty::scalar(holding(least, most, if attributes.is_packed { 8 } else { 32 }));
        if let Some((tag, at)) = tag {
            if let Some(old) = self.scopes.find_in_this_block(Namespace::Tag, tag) {
                return Err(self.redefinition(at, old.at));
            }
            self.scopes.bind(Namespace::Tag, tag, Binding::Type(ty.into()), at);
        }
        Ok(ty)
    }
}

/// The narrowest integer of at least `bits` that holds a range.
fn holding(least: i64, most: i64, bits: u32) -> Scalar {
    let magnitude = 64 - (most.max(0) | !least.min(-1)).leading_zeros();
    Scalar::integer(bits.max(magnitude + u32::from(least < 0)), least < 0)
}
