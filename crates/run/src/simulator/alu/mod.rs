//! What arithmetic instructions compute. A mnemonic is a stem and its types, as in `mul_hi` + `u32_u24`, so one
//! row serves every width, and the scalar unit too.

mod division;
mod table;

use ir::{Type, bit_mask, sign_extend};

/// The type in a mnemonic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::simulator) enum Number {
    Unsigned(u32),
    Signed(u32),
    Float(u32),
    /// A register with a bit for each lane.
    Mask,
}

impl Number {
    pub(super) fn parse(word: &str) -> Option<Number> {
        let bits = word.get(1..)?.parse().ok().filter(|bits| matches!(bits, 4 | 8 | 16 | 24 | 32 | 64))?;
        match word.as_bytes()[0] {
            b'b' | b'u' => Some(Number::Unsigned(bits)),
            b'i' => Some(Number::Signed(bits)),
            b'f' if matches!(bits, 16 | 32 | 64) => Some(Number::Float(bits)),
            _ => None,
        }
    }

    pub(super) fn bits(self) -> u32 {
        match self {
            Number::Unsigned(bits) | Number::Signed(bits) | Number::Float(bits) => bits,
            Number::Mask => 1,
        }
    }

    pub(super) fn is_float(self) -> bool {
        matches!(self, Number::Float(_))
    }

    pub(super) fn ir_type(self) -> Type {
        match self {
            Number::Float(16) => Type::Half,
            Number::Float(32) => Type::Float,
            Number::Float(_) => Type::Double,
            _ => Type::Int(self.bits() as u16),
        }
    }

    /// The least and greatest integers.
    pub(super) fn range(self) -> (i128, i128) {
        let max = i128::from(bit_mask(self.bits()));
        if let Number::Signed(_) = self { (!(max >> 1), max >> 1) } else { (0, max) }
    }

    pub(super) fn flush(self, value: f64) -> f64 {
        if value.abs() < self.ir_type().least_normal() { 0f64.copysign(value) } else { value }
    }

    /// The nearest float of this type.
    pub(super) fn round(self, value: f64) -> f64 {
        self.ir_type().decode_float(self.ir_type().encode_float(value))
    }

    pub(super) fn decode(self, bits: u64, flushes: bool) -> Input {
        let raw = bits & bit_mask(self.bits());
        match self {
            Number::Float(_) => {
                let float = self.ir_type().decode_float(raw);
                Input { int: raw.into(), float: if flushes { self.flush(float) } else { float } }
            }
            Number::Signed(width) => Input { int: sign_extend(raw, width).into(), float: 0.0 },
            _ => Input { int: raw.into(), float: 0.0 },
        }
    }
}

/// An operand: an integer at its exact value, or a float with its bits.
#[derive(Clone, Copy, Default)]
pub(in crate::simulator) struct Input {
    pub(super) int: i128,
    pub(super) float: f64,
}

pub(super) struct Inputs {
    pub(super) values: [Input; 4],
    pub(super) result: Number,
    /// The last type in the mnemonic.
    pub(super) source: Number,
    pub(super) lane: u32,
}

/// Exact, before it is rounded, clamped or wrapped.
#[derive(Clone, Copy)]
pub(super) enum Output {
    Int(i128),
    Float(f64),
    /// With the bit that `v_div_scale` gives besides.
    Flagged(f64, bool),
}

#[derive(Clone, Copy)]
pub(in crate::simulator) enum Semantics {
    Float(fn(f64, f64, f64) -> f64),
    /// The last argument is the width of the sources.
    Int(fn(i128, i128, i128, u32) -> i128),
    General(fn(&Inputs) -> Output),
    /// True for these outcomes: 1 less, 2 equal, 4 greater, 8 unordered.
    Compare(u8),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::simulator) enum Form {
    #[default]
    Plain,
    /// Two lanes side by side: of 16 bits in a register, or of 32 in a pair.
    Packed,
    /// Each source is a half or a float, as `op_sel_hi` says.
    Mixed,
}

#[derive(Clone, Copy)]
pub(in crate::simulator) struct Alu {
    pub(super) semantics: Semantics,
    pub(super) result: Number,
    pub(super) source: Number,
    pub(super) sources: [Number; 4],
    pub(super) form: Form,
    /// The result is also the last source.
    pub(super) accumulates: bool,
    /// Runs on the unit for reciprocals, roots and logarithms.
    pub(super) is_transcendental: bool,
    /// Has no 32-bit subnormals, whatever the mode.
    pub(super) always_flushes: bool,
}

impl Alu {
    /// `name` has no `v_` or `s_`, and no suffix for its encoding.
    pub(super) fn find(name: &str, is_scalar: bool) -> Option<Alu> {
        table::find(name, is_scalar)
    }

    #[inline]
    pub(super) fn compute(&self, values: [Input; 4], lane: u32) -> Output {
        let [a, b, c, _] = values;
        match self.semantics {
            Semantics::Float(apply) => Output::Float(apply(a.float, b.float, c.float)),
            Semantics::Int(apply) => Output::Int(apply(a.int, b.int, c.int, self.source.bits())),
            Semantics::General(apply) => apply(&Inputs { values, result: self.result, source: self.source, lane }),
            Semantics::Compare(outcomes) => {
                let order =
                    if self.source.is_float() { a.float.partial_cmp(&b.float) } else { Some(a.int.cmp(&b.int)) };
                Output::Int((outcomes >> order.map_or(3, |order| order as i8 + 1) & 1).into())
            }
        }
    }
}
