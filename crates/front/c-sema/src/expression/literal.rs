//! Numbers, characters and strings.

use builtins::Scalar;
use c_preprocess::literal;
use c_preprocess::report::Checked;
use c_preprocess::token::At;
use c_syntax::tree::Strings;
use ir::{AddressSpace, Linkage, Type};

use crate::Checker;
use crate::program::{ExprId, ExprKind, Image};
use crate::types::{Qualified, Ty};

impl Checker<'_, '_> {
    #[inline(never)]
    pub(super) fn number(&mut self, at: At) -> Checked<ExprId> {
        let number = literal::number(self.spelling(at), self.settings.plain_float);
        let (scalar, bits) = typed_number(number.map_err(|message| self.error(at, message))?);
        if scalar.is_float() && scalar.ir().decode_float(bits).is_infinite() {
            self.warn("literal-range", at, format!("the constant is too large for '{}'", scalar.name()));
        }
        Ok(self.constant(Ty::scalar(scalar), bits, at))
    }

    #[inline(never)]
    pub(super) fn character(&mut self, at: At) -> Checked<ExprId> {
        let value = literal::character(self.spelling(at)).map_err(|message| self.error(at, message))?;
        Ok(self.constant(Ty::INT, u64::from(value as u32), at))
    }

    /// Joins the strings that stand side by side.
    pub(crate) fn string_bytes(&mut self, strings: Strings) -> Checked<Vec<u8>> {
        let mut bytes = Vec::new();
        for at in (strings.start.0..strings.end.0).map(At) {
            self.reserve_initialized(self.spelling(at).len() as u64, at)?;
            literal::unescape(self.spelling(at), &mut bytes).map_err(|message| self.error(at, message))?;
        }
        Ok(bytes)
    }

    #[inline(never)]
    pub(super) fn string_literal(&mut self, strings: Strings) -> Checked<ExprId> {
        let bytes = self.string_bytes(strings)?;
        self.string(bytes, strings.start)
    }

    /// A constant array that holds the bytes and a terminating zero.
    pub(super) fn string(&mut self, mut bytes: Vec<u8>, at: At) -> Checked<ExprId> {
        bytes.push(0);
        let ty = Qualified {
            space: Some(AddressSpace::Constant),
            ..self.array_of(Ty::CHAR, Some(bytes.len() as u64), at)?.into()
        };
        let id = self.new_variable(None, ty, at, Some(Linkage::Internal));
        self.program.variables[id].image = Some(Image { bytes, addresses: Vec::new() });
        Ok(self.place(ExprKind::Variable(id), ty, true, at))
    }
}

/// A literal's type and bits.
fn typed_number(number: literal::Number) -> (Scalar, u64) {
    match number {
        literal::Number::Float { ty: Type::Half, bits } => (Scalar::Half, bits),
        literal::Number::Float { ty: Type::Float, bits } => (Scalar::Float, bits),
        literal::Number::Float { bits, .. } => (Scalar::Double, bits),
        literal::Number::Integer(integer) => (integer_type(&integer), integer.value),
    }
}

/// The first type that holds the value, among those that the suffix and the radix allow.
fn integer_type(integer: &literal::Integer) -> Scalar {
    let fits = |scalar: &Scalar| {
        let may_be_unsigned = integer.is_unsigned || !integer.is_decimal;
        let has_allowed_sign = if scalar.is_signed() { !integer.is_unsigned } else { may_be_unsigned };
        let is_long_enough = !integer.is_long || scalar.bits() == 64;
        let largest = ir::bit_mask(scalar.bits() - u32::from(scalar.is_signed()));
        has_allowed_sign && is_long_enough && integer.value <= largest
    };
    [Scalar::Int, Scalar::UInt, Scalar::Long].into_iter().find(fits).unwrap_or(Scalar::ULong)
}
