//! Enums. Each is just the integer type that holds it.

use builtins::Scalar;

use super::attribute::Attributes;
use super::scope::Namespace;
use super::{Binding, Parser, reject};
use crate::types::Ty;
use c_preprocess::report::Checked;
use c_preprocess::token::{At, Kind, Symbol};

/// The type of an enum that is named before it is defined.
const PRESUMED: Ty = Ty::scalar(Scalar::UInt);

impl Parser<'_, '_> {
    /// As in clang, an enum is unsigned unless it has a negative enumerator.
    pub(super) fn enum_specifier(&mut self) -> Checked<Ty> {
        self.advance();
        let mut attributes = Attributes::default();
        let tag = self.tag(&mut attributes)?;
        let stated = self.underlying_type()?;
        if let Some((tag, at)) = tag.filter(|_| self.peek() != Kind::OpenBrace) {
            return self.named_enum(tag, at);
        }
        let enumerators = self.enumerators()?;
        self.attributes(&mut attributes)?;
        let values = || enumerators.iter().map(|&(_, _, value)| value);
        let (least, most) = (values().min().unwrap_or(0), values().max().unwrap_or(0));
        let scalar = stated.unwrap_or_else(|| holding(least, most, if attributes.is_packed { 8 } else { 32 }));
        if stated.is_some() || values().any(|value| i32::try_from(value).is_err()) {
            for &(name, at, value) in &enumerators {
                self.scopes.bind(Namespace::Ordinary, name, enumerator(scalar, value), at);
            }
        }
        let ty = Ty::scalar(scalar);
        let Some((tag, at)) = tag else { return Ok(ty) };
        match self.scopes.find_in_this_block(Namespace::Tag, tag) {
            Some(old) if old.binding != Binding::Invalid => return Err(self.redefinition(at, old.at)),
            Some(old) if ty != PRESUMED => {
                reject!(self, old.at, "an enum of type '{}' must be defined before it is named", scalar.name())
            }
            _ => self.scopes.bind(Namespace::Tag, tag, Binding::Type(ty.into()), at),
        }
        Ok(ty)
    }

    /// The `: uchar` of `enum : uchar { ... }`.
    fn underlying_type(&mut self) -> Checked<Option<Scalar>> {
        if self.peek() != Kind::Colon || !self.starts_type(1) {
            return Ok(None);
        }
        let (at, ty) = (self.advance(), self.type_name()?.ty);
        match ty.number().filter(|_| ty.is_integer()) {
            Some(number) => Ok(Some(number.scalar)),
            None => reject!(self, at, "an enum needs an integer type, not '{}'", self.spell(ty)),
        }
    }

    fn named_enum(&mut self, tag: Symbol, at: At) -> Checked<Ty> {
        match self.scopes.find(Namespace::Tag, tag).map(|entry| entry.binding) {
            Some(Binding::Type(known)) if known.ty.is_integer() => return Ok(known.ty),
            Some(Binding::Type(_)) => reject!(self, at, "'{}' was declared as another kind of tag", self.name(tag)),
            _ => self.scopes.bind(Namespace::Tag, tag, Binding::Invalid, at),
        }
        Ok(PRESUMED)
    }

    /// Until the list ends, each is an `int` if it fits one.
    fn enumerators(&mut self) -> Checked<Vec<(Symbol, At, i128)>> {
        self.expect(Kind::OpenBrace)?;
        let (mut list, mut value) = (Vec::new(), 0);
        loop {
            let (name, at) = self.identifier()?;
            self.attributes(&mut Attributes::default())?;
            if self.eat(Kind::Assign) {
                let given = self.conditional()?;
                let bits = self.constant_value(given)?;
                value = if self.type_of(given) == Ty::SIZE { (bits as u64).into() } else { bits.into() };
            }
            let scalar = if i32::try_from(value).is_ok() { Scalar::Int } else { holding(value, value, 32) };
            self.declare(name, enumerator(scalar, value), at)?;
            list.push((name, at, value));
            value += 1;
            if !self.eat(Kind::Comma) || self.peek() == Kind::CloseBrace {
                return self.expect(Kind::CloseBrace).map(|_| list);
            }
        }
    }
}

fn enumerator(scalar: Scalar, value: i128) -> Binding {
    Binding::Enumerator(scalar, value as u64 & ir::bit_mask(scalar.bits()))
}

/// The narrowest integer of at least `bits` that holds a range.
fn holding(least: i128, most: i128, bits: u32) -> Scalar {
    let magnitude = 128 - (most.max(0) | !least.min(-1)).leading_zeros();
    Scalar::integer(bits.max(magnitude + u32::from(least < 0)), least < 0)
}
