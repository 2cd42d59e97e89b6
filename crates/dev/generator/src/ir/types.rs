//! Types, and constants of them.

use std::fmt;

use fastrand::Rng;

use super::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Type {
    pub(super) is_float: bool,
    /// Of one lane.
    pub(super) bits: u32,
    /// 1 for a scalar.
    pub(super) lanes: u32,
}

pub(super) const BOOL: Type = Type::integer(1);
pub(super) const I32: Type = Type::integer(32);

const USUAL_WIDTHS: [u32; 7] = [8, 16, 16, 32, 32, 64, 64];
const ODD_WIDTHS: [u32; 16] = [1, 2, 3, 5, 7, 9, 12, 15, 17, 24, 24, 31, 33, 40, 48, 63];
const WIDE_WIDTHS: [u32; 3] = [65, 96, 128];
const LANES: [u32; 10] = [2, 2, 2, 2, 3, 3, 4, 4, 5, 8];

/// Zeros, ties, the ends of the hardware's inline constants and of the integers, and the ends of each format.
/// Every format holds these exactly.
const FLOATS: [f64; 20] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    2.0,
    -4.0,
    1.5,
    2.5,
    3.0,
    -0.375,
    10.0,
    255.0,
    -128.0,
    32768.0,
    65504.0,
    1.0 / 16384.0,
    1.0 / 16777216.0,
    f64::INFINITY,
    f64::NAN,
];

impl Type {
    pub(super) const fn integer(bits: u32) -> Type {
        Type { is_float: false, bits, lanes: 1 }
    }

    pub(super) const fn float(bits: u32) -> Type {
        Type { is_float: true, bits, lanes: 1 }
    }

    pub(super) fn random(random: &mut Rng) -> Type {
        let kind = random.u8(..32);
        let is_vector = random.u8(..3) == 0;
        let mut pick = |choices: &[u32]| choices[random.usize(..choices.len())];
        let scalar = match kind {
            0 => return Type::integer(pick(&WIDE_WIDTHS)),
            1..8 => Type::integer(pick(&ODD_WIDTHS)),
            8..19 => Type::integer(pick(&USUAL_WIDTHS)),
            _ => Type::float(pick(&[16, 16, 32, 32, 64])),
        };
        scalar.by(if is_vector { pick(&LANES) } else { 1 })
    }

    pub(super) fn by(self, lanes: u32) -> Type {
        Type { lanes, ..self }
    }

    pub(super) fn as_integers(self) -> Type {
        Type { is_float: false, ..self }
    }

    pub(super) fn total_bits(self) -> u32 {
        self.bits * self.lanes
    }

    /// Whether memory holds it with no bit left over, whose value LLVM would leave open.
    pub(super) fn fills_bytes(self) -> bool {
        self.bits.is_multiple_of(8) && (self.lanes == 1 || self.bits.is_power_of_two())
    }

    /// As in the name of an intrinsic.
    pub(super) fn suffix(self) -> String {
        let scalar = format!("{}{}", if self.is_float { 'f' } else { 'i' }, self.bits);
        if self.lanes == 1 { scalar } else { format!("v{}{scalar}", self.lanes) }
    }

    pub(super) fn value(self, name: impl Into<String>) -> Value {
        Value { ty: self, name: name.into() }
    }

    fn constant(self, mut lane: impl FnMut() -> String) -> Value {
        if self.lanes == 1 {
            return self.value(lane());
        }
        let lanes: Vec<String> = (0..self.lanes).map(|_| format!("{} {}", self.by(1), lane())).collect();
        self.value(format!("<{}>", lanes.join(", ")))
    }

    /// The same integer in every lane, cut to the width.
    pub(super) fn splat(self, number: i128) -> Value {
        self.constant(|| self.spell_integer(number))
    }

    /// The same float in every lane. The format must hold it exactly.
    pub(super) fn splat_float(self, number: f64) -> Value {
        self.constant(|| spell_float(number))
    }

    fn spell_integer(self, number: i128) -> String {
        let unused = i128::BITS - self.bits;
        match number << unused >> unused {
            signed if self.bits == 1 => (signed != 0).to_string(),
            signed => signed.to_string(),
        }
    }

    pub(super) fn random_constant(self, random: &mut Rng) -> Value {
        let first = self.random_lane(random);
        let is_splat = random.bool();
        self.constant(|| if is_splat { first.clone() } else { self.random_lane(random) })
    }

    fn random_lane(self, random: &mut Rng) -> String {
        if self.is_float {
            return match (random.u8(..3), self.bits) {
                (0, 16) => spell_float(f64::from(random.i16(-2047..2048)) / 256.0),
                (0, 32) => spell_float((random.f32() * 1000.0 - 500.0).into()),
                (0, _) => spell_float(random.f64() * 1000.0 - 500.0),
                _ => spell_float(FLOATS[random.usize(..FLOATS.len())]),
            };
        }
        let power = 1i128 << random.u32(..self.bits);
        let sign = 1i128 << (self.bits - 1);
        self.spell_integer(match random.u8(..8) {
            0 => power,
            1 => power.wrapping_sub(1),
            2 => sign.wrapping_sub(random.i128(0..2)),
            3 | 4 => random.i128(..),
            5 => random.i128(-1..2),
            _ => random.i128(-20..70),
        })
    }
}

/// LLVM spells a float of any format as the bits of the double that equals it.
fn spell_float(number: f64) -> String {
    format!("0x{:016X}", number.to_bits())
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.lanes, self.is_float, self.bits) {
            (2.., ..) => write!(f, "<{} x {}>", self.lanes, self.by(1)),
            (_, true, 16) => f.write_str("half"),
            (_, true, 32) => f.write_str("float"),
            (_, true, _) => f.write_str("double"),
            (_, false, bits) => write!(f, "i{bits}"),
        }
    }
}
