//! Expressions of `half`, `float` and `double`, and vectors of them, over the whole range of each.
//!
//! They use only what OpenCL rounds correctly once contraction is off and division is exact. A NaN's bits, and which
//! zero `fmin` gives, are the implementation's choice, so neither can reach an integer.

use super::expression::{INTEGERS, Scope, TESTS};

#[derive(Clone, Copy)]
pub(super) struct FloatType {
    scalar: &'static str,
    /// Empty for a scalar.
    lanes: &'static str,
}

impl std::fmt::Display for FloatType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.scalar, self.lanes)
    }
}

impl FloatType {
    fn lane(self) -> FloatType {
        FloatType { lanes: "", ..self }
    }

    pub(super) fn lane_count(self) -> usize {
        self.lanes.parse().unwrap_or(1)
    }
}

pub(super) struct FloatVariable {
    pub(super) name: String,
    pub(super) ty: FloatType,
}

impl FloatVariable {
    pub(super) fn lane(&self, index: usize) -> String {
        if self.ty.lanes.is_empty() { self.name.clone() } else { format!("{}.s{index}", self.name) }
    }

    /// The bits of one lane, as an integer.
    pub(super) fn bits(&self, index: usize) -> String {
        format!("bits_of_{}({})", self.ty.scalar, self.lane(index))
    }
}

/// Functions between floats and their bits, in which all NaNs are one.
pub(super) const PRELUDE: &str = "#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define BITS(F, U) \\
  static U bits_of_##F(F x) { return x != x ? 1 : as_##U(x); } \\
  static F F##_of_bits(U x) { return as_##F(x) != as_##F(x) ? (F)NAN : as_##F(x); }
BITS(half, ushort)
BITS(float, uint)
BITS(double, ulong)
";

const CONSTANTS: [&str; 14] = [
    "0.0f",
    "-0.0f",
    "1.0f",
    "-1.0f",
    "0.5f",
    "2.0f",
    "-4.0f",
    "2.5f",
    "0.1f",
    "1000.25f",
    "65504.0f",
    "0x1p-24f",
    "0x1p-140f",
    "INFINITY",
];
const ROUNDINGS: [&str; 6] = ["", "", "_rte", "_rtz", "_rtp", "_rtn"];

impl Scope {
    pub(super) fn float_type(&self) -> FloatType {
        FloatType {
            scalar: ["half", "half", "float", "float", "double"][self.below(5)],
            lanes: ["", "", "", "2", "2", "3", "4"][self.below(7)],
        }
    }

    /// From an integer, by value or by its bits.
    pub(super) fn float_from(&self, ty: FloatType, integer: &str) -> String {
        let scalar = ty.scalar;
        match self.below(4) {
            0 => format!("{scalar}_of_bits({integer})"),
            1 => format!("convert_{scalar}{}(({})({integer}))", self.pick(&ROUNDINGS), self.pick(&INTEGERS)),
            _ => format!("(({scalar})(char)({integer}) * ({scalar})0.3f)"),
        }
    }

    fn float_leaf(&self, ty: FloatType) -> String {
        let variable = &self.floats[self.below(self.floats.len())];
        match self.below(5) {
            0 => format!("(({ty})(({}){}))", ty.scalar, self.pick(&CONSTANTS)),
            _ if variable.ty.lanes == ty.lanes => format!("convert_{ty}({})", variable.name),
            _ => format!("(({ty})(({}){}))", ty.scalar, variable.lane(self.below(variable.ty.lane_count()))),
        }
    }

    pub(super) fn float(&self, ty: FloatType, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.float_leaf(ty) };
        let same = || self.float(ty, depth - self.below(2).min(depth as usize) as u32);
        match self.below(18) {
            0..=4 => format!("({} {} {})", same(), self.pick(&["+", "-", "*"]), same()),
            5 | 6 => format!("fma({}, {}, {})", same(), same(), same()),
            7 | 8 => {
                format!("{}({})", self.pick(&["-", "-", "fabs", "floor", "ceil", "trunc", "rint", "round"]), same())
            }
            // Adding zero makes both zeros one.
            9 => format!("({}({}, {}) + ({})0)", self.pick(&["fmin", "fmax"]), same(), same(), ty.scalar),
            10 => format!("({} {} {} ? {} : {})", same(), self.pick(&TESTS), same(), same(), same()),
            // OpenCL asks for exact quotients and roots of halves only in some versions.
            11 if ty.scalar != "half" && self.below(2) == 0 => format!("sqrt({})", same()),
            11 if ty.scalar != "half" => format!("({} / {})", same(), same()),
            12 => format!("ldexp({}, {})", same(), self.typed("int", depth) + " % 40"),
            13 | 14 => {
                let from = FloatType { lanes: ty.lanes, ..self.float_type() };
                format!("convert_{ty}{}({})", self.pick(&ROUNDINGS), self.float(from, depth))
            }
            15 if !ty.lanes.is_empty() => {
                let lanes: Vec<String> = (0..ty.lane_count()).map(|_| self.float(ty.lane(), depth.min(1))).collect();
                format!("(({ty})({}))", lanes.join(", "))
            }
            16 => format!("copysign({}, ({ty})(({}){}))", same(), ty.scalar, self.typed("char", depth)),
            _ => format!("(({ty})({}))", self.float_from(ty, &self.integer(depth))),
        }
    }

    pub(super) fn integer_from_floats(&self, integer_type: &str, depth: u32) -> String {
        let ty = self.float_type().lane();
        let value = self.float(ty, depth);
        match self.below(4) {
            0 => format!("bits_of_{ty}({value})"),
            1 => format!("({value} {} {})", self.pick(&TESTS), self.float(ty, 1)),
            2 => format!("{}({value})", self.pick(&["isnan", "isinf", "isfinite", "isnormal"])),
            _ => format!("convert_{integer_type}_sat{}({value})", self.pick(&ROUNDINGS)),
        }
    }
}
