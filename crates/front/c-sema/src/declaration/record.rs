//! Structs and unions.

use c_preprocess::report::Checked;
use c_preprocess::token::{At, Symbol};
use c_syntax::tree::{Fields, Identifier, Member, Record};
use ir::{AddressSpace, Align};

use super::attribute::Attributes;
use super::declarator::Declarator;
use crate::scope::Namespace;
use crate::types::{Field, Qualified, RecordId, Ty};
use crate::{Binding, Checker, TypeUse, reject};

/// A field that is not placed yet, with the attributes that may change its alignment.
struct DeclaredField {
    field: Field,
    attributes: Attributes,
}

impl Checker<'_, '_> {
    /// `at` is the keyword.
    #[inline(never)]
    pub(crate) fn record(&mut self, source: &Record<'_>, at: At) -> Checked<Ty> {
        let mut attributes = Attributes::default();
        self.attributes(source.tag.attributes, &mut attributes)?;
        self.syntax(source.tag.error)?;
        let id = match source.tag.name {
            Some(tag) => self.tagged_record(tag, source)?,
            None => self.program.types.declare_record(None, source.is_union),
        };
        let Some(body) = &source.body else {
            return Ok(if self.program.types.records[id].is_refused { Ty::Invalid } else { Ty::Record(id) });
        };
        let mut fields = Vec::new();
        for member in body.members {
            self.recovering(|checker| match member {
                Member::Fields(source) => checker.fields(source, id, &mut fields),
                Member::StaticAssertion(assertion) => checker.static_assertion(assertion),
            })?;
        }
        self.attributes(body.attributes, &mut attributes)?;
        self.syntax(body.error)?;
        if self.program.types.is_complete(Ty::Record(id)) {
            reject!(self, at, "nested redefinition of '{}'", self.spell(Ty::Record(id)));
        }
        let types = &mut self.program.types;
        if let Some(name) = body.typedef_name.filter(|_| source.tag.name.is_none()) {
            types.records[id].name = Some(self.tokens.symbols.name(name).clone());
            types.records[id].is_named_by_typedef = true;
        }
        for DeclaredField { mut field, attributes: own } in fields {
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

    /// The record that a tag names, which is a new one if the tag is not declared yet.
    fn tagged_record(&mut self, Identifier { name: tag, at }: Identifier, source: &Record<'_>) -> Checked<RecordId> {
        let is_union = source.is_union;
        let known = if source.body.is_some() || source.stands_alone {
            self.scopes.find_in_this_block(Namespace::Tag, tag)
        } else {
            self.scopes.find(Namespace::Tag, tag)
        };
        let Some(known) = known else {
            let id = self.program.types.declare_record(Some(self.tokens.symbols.name(tag).clone()), is_union);
            self.scopes.bind(Namespace::Tag, tag, Binding::Type(Ty::Record(id).into()), at);
            return Ok(id);
        };
        let types = &self.program.types;
        match known.binding {
            Binding::Type(Qualified { ty: ty @ Ty::Record(id), .. }) if types.records[id].is_union == is_union => {
                let is_redefined = source.body.is_some() && types.is_complete(ty);
                if is_redefined { Err(self.redefinition(at, known.at)) } else { Ok(id) }
            }
            _ => reject!(self, at, "'{}' was declared as another kind of tag", self.name(tag)),
        }
    }

    fn fields(&mut self, source: &Fields<'_>, id: RecordId, fields: &mut Vec<DeclaredField>) -> Checked {
        let specifiers = self.specifiers(&source.specifiers)?;
        if specifiers.storage.is_some() {
            self.error(source.specifiers.end, "a field cannot have a storage class".to_owned());
        }
        for field in source.list {
            let declarator = self.declarator(&specifiers, &field.declarator)?;
            let Declarator { ty, at, attributes, .. } = declarator;
            let types = &self.program.types;
            // An anonymous struct or union lends its names to the record around it.
            let names: Vec<Symbol> = match (declarator.name, ty.ty) {
                _ if field.bit_width.is_some() => {
                    reject!(self, at, "bit-fields are not supported in {}", self.settings.standard)
                }
                _ if declarator.params.is_some() => reject!(self, at, "a field cannot be a function"),
                (Some(name), _) => vec![name],
                (None, Ty::Record(inner)) if types.records[inner].name.is_none() => {
                    types.records[inner].indices.keys().copied().collect()
                }
                (None, _) => break,
            };
            if !types.is_complete(ty.ty) && types.as_array(ty.ty).is_none() {
                reject!(self, at, "field has incomplete type '{}'", self.spell(ty));
            }
            if fields.last().is_some_and(|last| !types.is_complete(last.field.ty.ty)) {
                reject!(self, at, "a flexible array member must be the last field");
            }
            self.dialect.check_type_use(self, ty, TypeUse::Field, at)?;
            if ty.space.is_some_and(|space| space != AddressSpace::Private) {
                self.error(at, "field may not be qualified with an address space".to_owned());
            }
            let indices = &mut self.program.types.records[id].indices;
            let repeats = names.into_iter().filter(|&name| indices.insert(name, fields.len() as u32).is_some());
            if let Some(name) = repeats.min_by_key(|name| name.as_u32()) {
                self.error(at, format!("duplicate member '{}'", self.name(name)));
            }
            fields.push(DeclaredField { field: Field { name: declarator.name, ty, offset: 0, slot: 0 }, attributes });
        }
        self.syntax(source.error)
    }
}
