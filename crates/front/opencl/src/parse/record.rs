//! Structs and unions.

use ir::{AddressSpace, Align};

use super::attribute::Attributes;
use super::scope::Namespace;
use super::{Binding, Parser, reject};
use crate::types::{Field, Qualified, RecordId, Ty};
use c_preprocess::report::Checked;
use c_preprocess::token::{At, Kind, Symbol};

impl Parser<'_, '_> {
    pub(super) fn tag(&mut self, attributes: &mut Attributes) -> Checked<Option<(Symbol, At)>> {
        self.attributes(attributes)?;
        if matches!(self.peek(), Kind::OpenBrace | Kind::Colon) { Ok(None) } else { self.identifier().map(Some) }
    }

    pub(super) fn record_specifier(&mut self) -> Checked<Ty> {
        let (is_union, at) = (self.peek() == Kind::Union, self.advance());
        let mut attributes = Attributes::default();
        let id = match self.tag(&mut attributes)? {
            Some((tag, at)) => self.tagged_record(tag, at, is_union)?,
            None => self.program.types.declare_record(None, is_union),
        };
        if !self.eat(Kind::OpenBrace) {
            return Ok(if self.program.types.records[id].is_refused { Ty::Invalid } else { Ty::Record(id) });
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
            let align = natural.max(own.align.unwrap_or(Align::BYTE));
            field.ty.align = Some(self.tokens.packing(at).map_or(align, |most| align.min(most)));
            types.records[id].fields.push(field);
        }
        let outcome = types.complete_record(id, attributes.align.unwrap_or(Align::BYTE));
        let Err(message) = outcome else { return Ok(Ty::Record(id)) };
        types.records[id].is_refused = true;
        self.error(at, message);
        Ok(Ty::Invalid)
    }

    /// In `typedef struct { ... } name;` the record goes by that name.
    fn name_after_typedef(&mut self, id: RecordId) {
        let (next, record) = (self.token(0), &mut self.program.types.records[id]);
        if record.name.is_none() && next.kind == Kind::Identifier && self.is_in_typedef {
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
        let was_in_typedef = std::mem::take(&mut self.is_in_typedef);
        let specifiers = self.specifiers();
        self.is_in_typedef = was_in_typedef;
        let specifiers = specifiers?;
        if specifiers.storage.is_some() {
            self.error(self.here(), "a field cannot have a storage class".to_owned());
        }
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
}
