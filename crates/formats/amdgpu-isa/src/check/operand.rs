//! An operand as the text gives it, and which constants need no literal.

use crate::Accepts;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Vgprs {
        first: u16,
        count: u16,
    },
    Sgprs {
        first: u16,
        count: u16,
    },
    /// `vcc`, or with a count of 1, its low half.
    Vcc {
        count: u16,
    },
    /// Another scalar register, such as `exec` or `m0`, under a number that tells it from the rest.
    Special {
        id: u16,
        count: u16,
    },
    Integer(i64),
    Float(f64),
    /// `off` or `null`.
    Nothing,
}

/// The floats that need no literal, besides zero and their negations. The last is 1 / (2 pi).
const INLINE_FLOATS: [f64; 5] = [0.5, 1.0, 2.0, 4.0, 0.159_154_943_091_895_32];
const INLINE_HALVES: [u16; 5] = [0x3800, 0x3c00, 0x4000, 0x4400, 0x3118];

/// How wide the value is that an instruction takes from a constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Width {
    /// The mnemonic has a 16-bit type, but the table does not say which operands have it.
    HalfOrWord,
    Word,
    DoubleWord,
}

impl Operand {
    pub(super) fn fits(self, words: u16, accepts: Accepts, width: Width) -> bool {
        match self {
            Operand::Vgprs { count, .. } => accepts.contains(Accepts::VGPR) && count == words,
            Operand::Sgprs { count, .. } | Operand::Vcc { count } => accepts.contains(Accepts::SGPR) && count == words,
            // An aperture's base has whatever width is wanted.
            Operand::Special { count, .. } => accepts.contains(Accepts::SGPR) && (count == words || count == 0),
            Operand::Nothing => accepts.contains(Accepts::SGPR),
            _ if self.literal(width).is_none() => accepts.contains(Accepts::INLINE_CONSTANT),
            Operand::Float(_) => accepts.intersects(Accepts::SHORT_LITERAL | Accepts::LITERAL),
            Operand::Integer(number) => {
                let fits_in = |bits: u32| (-(1 << (bits - 1))..1 << bits).contains(&number);
                accepts.contains(Accepts::LITERAL) && fits_in(32)
                    || accepts.contains(Accepts::SHORT_LITERAL) && fits_in(16)
            }
        }
    }

    /// The word that follows the instruction, for a constant that is not inline.
    pub(super) fn literal(self, width: Width) -> Option<u32> {
        match self {
            Operand::Float(value) => {
                let is_inline =
                    value.to_bits() == 0 || INLINE_FLOATS.iter().any(|&inline| inline as f32 == value.abs() as f32);
                (!is_inline).then(|| (value as f32).to_bits())
            }
            Operand::Integer(number) => (!is_inline(number, width)).then_some(number as u32),
            _ => None,
        }
    }

    /// Whether a vector instruction reads it over the constant bus.
    pub(super) fn is_scalar_register(self) -> bool {
        matches!(self, Operand::Sgprs { .. } | Operand::Vcc { .. } | Operand::Special { .. })
    }
}

/// A number is inline if it is a small integer or has the bits of an inline float.
fn is_inline(number: i64, width: Width) -> bool {
    let is_small = |number: i64| (-16..=64).contains(&number);
    let as_double_word = is_small(number) || INLINE_FLOATS.contains(&f64::from_bits(number as u64).abs());
    let word = u32::try_from(number).or(i32::try_from(number).map(i32::cast_unsigned));
    let as_word = word.is_ok_and(|word| {
        is_small(word.cast_signed().into())
            || INLINE_FLOATS.iter().any(|&inline| inline as f32 == f32::from_bits(word).abs())
    });
    let as_half = u16::try_from(number)
        .is_ok_and(|half| is_small(half.cast_signed().into()) || INLINE_HALVES.contains(&(half & 0x7fff)));
    match width {
        Width::HalfOrWord => as_half || as_word,
        Width::Word => as_word,
        Width::DoubleWord => as_double_word,
    }
}
