//! Enums. Each is just the integer type that holds it.

use builtins::Scalar;
use c_preprocess::report::Checked;
use c_syntax::tree::{Enum, Enumerator, Identifier, TypeName};

use super::attribute::Attributes;
use crate::scope::Namespace;
use crate::types::Ty;
use crate::{Binding, Checker, reject};

/// The type of an enum that is named before it is defined.
const PRESUMED: Ty = Ty::scalar(Scalar::UInt);

/// An enumerator, with its value.
struct Constant {
    name: Identifier,
    value: i128,
}

impl Checker<'_, '_> {
    /// As in clang, an enum is unsigned unless it has a negative enumerator.
    #[inline(never)]
    pub(crate) fn enumeration(&mut self, source: &Enum<'_>) -> Checked<Ty> {
        let mut attributes = Attributes::default();
        self.attributes(source.tag.attributes, &mut attributes)?;
        self.syntax(source.tag.error)?;
        let stated = source.underlying.map(|ty| self.underlying_type(ty)).transpose()?;
        let Some(body) = &source.body else {
            return self.named_enum(source.tag.name.expect("an enum without a body has a name"));
        };
        let constants = self.enumerators(body.enumerators)?;
        self.attributes(body.attributes, &mut attributes)?;
        self.syntax(body.error)?;
        let values = || constants.iter().map(|constant| constant.value);
        let least = values().min().unwrap_or(0);
        let most = values().max().unwrap_or(0);
        let scalar = stated.unwrap_or_else(|| holding(least, most, if attributes.is_packed { 8 } else { 32 }));
        if stated.is_some() || values().any(|value| i32::try_from(value).is_err()) {
            for &Constant { name: Identifier { name, at }, value } in &constants {
                self.scopes.bind(Namespace::Ordinary, name, enumerator(scalar, value), at);
            }
        }
        let ty = Ty::scalar(scalar);
        let Some(Identifier { name: tag, at }) = source.tag.name else { return Ok(ty) };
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
    fn underlying_type(&mut self, source: &TypeName<'_>) -> Checked<Scalar> {
        let colon = source.specifiers.start.previous();
        let ty = self.type_name(source)?.ty;
        match ty.number().filter(|_| ty.is_integer()) {
            Some(number) => Ok(number.scalar),
            None => reject!(self, colon, "an enum needs an integer type, not '{}'", self.spell(ty)),
        }
    }

    fn named_enum(&mut self, Identifier { name: tag, at }: Identifier) -> Checked<Ty> {
        match self.scopes.find(Namespace::Tag, tag).map(|entry| entry.binding) {
            Some(Binding::Type(known)) if known.ty.is_integer() => return Ok(known.ty),
            Some(Binding::Type(_)) => reject!(self, at, "'{}' was declared as another kind of tag", self.name(tag)),
            _ => self.scopes.bind(Namespace::Tag, tag, Binding::Invalid, at),
        }
        Ok(PRESUMED)
    }

    /// Until the list ends, each is an `int` if it fits one.
    fn enumerators(&mut self, sources: &[Enumerator<'_>]) -> Checked<Vec<Constant>> {
        let mut constants = Vec::new();
        let mut value = 0;
        for source in sources {
            self.attributes(source.attributes, &mut Attributes::default())?;
            if let Some(given) = source.value {
                let given = self.expression(given)?;
                let bits = self.constant_value(given)?;
                value = if self.type_of(given) == Ty::SIZE { (bits as u64).into() } else { bits.into() };
            }
            let scalar = if i32::try_from(value).is_ok() { Scalar::Int } else { holding(value, value, 32) };
            self.declare(source.name.name, enumerator(scalar, value), source.name.at)?;
            constants.push(Constant { name: source.name, value });
            value += 1;
        }
        Ok(constants)
    }
}

fn enumerator(scalar: Scalar, value: i128) -> Binding {
    Binding::Enumerator(scalar, value as u64 & ir::bit_mask(scalar.bits()))
}

/// The narrowest integer of at least `bits` that holds a range.
fn holding(least: i128, most: i128, bits: u32) -> Scalar {
    // In two's complement, -n needs as many bits beside its sign as n - 1 does.
    let magnitude = i128::BITS - most.max(-least - 1).max(0).leading_zeros();
    Scalar::integer(bits.max(magnitude + u32::from(least < 0)), least < 0)
}
