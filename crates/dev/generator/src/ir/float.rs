//! Arithmetic on floats, with only the operations that IEEE 754 rounds correctly.

use super::types::{BOOL, I32, Type};
use super::{Value, Writer};

const UNARY: [&str; 10] =
    ["fabs", "floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven", "sqrt", "canonicalize"];

/// The classes of `llvm.is.fpclass` have a bit each. The first two are the kinds of NaN, which a program cannot rely
/// on telling apart.
const CLASS_BITS: u32 = 10;
const NAN_CLASSES: i128 = 0b11;

impl Writer {
    pub(super) fn float_arithmetic(&mut self, ty: Type, depth: u32) -> Value {
        let left = if depth > 0 && self.one_in(2) { self.computed(ty, depth - 1) } else { self.existing(ty) };
        match self.random.u8(..16) {
            0 => self.emit(ty, format_args!("fneg {left}")),
            1..4 => {
                let name = self.pick(&UNARY);
                self.lanewise(name, &[&left])
            }
            4 => {
                let exponent = self.operand(Type::integer(8).by(ty.lanes), depth);
                let exponent = self.cast("sext", &exponent, I32.by(ty.lanes));
                self.intrinsic(ty, &format!("ldexp.{}.{}", ty.suffix(), exponent.ty.suffix()), &[&left, &exponent])
            }
            5 | 6 => {
                let [factor, addend] = self.operands(ty, depth);
                self.lanewise("fma", &[&left, &factor, &addend])
            }
            _ => {
                let right = self.operand(ty, depth);
                self.float_binary(&left, right)
            }
        }
    }

    fn float_binary(&mut self, left: &Value, right: Value) -> Value {
        match self.random.u8(..12) {
            0 => {
                let sign = self.with_one_nan(right);
                self.lanewise("copysign", &[left, &sign])
            }
            1 => {
                let name = self.pick(&["minimum", "maximum"]);
                self.lanewise(name, &[left, &right])
            }
            2 | 3 => {
                let name = self.pick(&["minnum", "maxnum"]);
                let either_zero = self.lanewise(name, &[left, &right]);
                self.binary("fadd", &either_zero, &left.ty.splat_float(0.0))
            }
            4 => {
                let condition = self.compare_somehow(left, &right);
                self.select(&condition, left, &right)
            }
            5 => {
                let operation = self.pick(&["fdiv", "fdiv", "fdiv", "frem"]);
                self.binary(operation, left, &right)
            }
            _ => {
                let operation = self.pick(&["fadd", "fsub", "fmul"]);
                self.binary(operation, left, &right)
            }
        }
    }

    pub(super) fn class_test(&mut self, value: &Value) -> Value {
        let nans = self.pick(&[0, NAN_CLASSES]);
        let classes = I32.splat(self.random.i128(0..1 << CLASS_BITS) & !NAN_CLASSES | nans);
        self.intrinsic(BOOL.by(value.ty.lanes), &format!("is.fpclass.{}", value.ty.suffix()), &[value, &classes])
    }

    /// Gives every NaN the same bits. Floats pass through here on their way to and from bits; integers are unchanged.
    pub(super) fn with_one_nan(&mut self, value: Value) -> Value {
        if !value.ty.is_float {
            return value;
        }
        let is_nan = self.compare("uno", &value, &value);
        self.select(&is_nan, &value.ty.splat_float(f64::NAN), &value)
    }

    pub(super) fn bits_of(&mut self, value: Value) -> Value {
        if !value.ty.is_float {
            return value;
        }
        let value = self.with_one_nan(value);
        self.cast("bitcast", &value, value.ty.as_integers())
    }

    pub(super) fn integer_to_float(&mut self, value: &Value, to: Type) -> Value {
        let operation = self.pick(&["sitofp", "uitofp"]);
        self.cast(operation, value, to)
    }

    pub(super) fn float_to_integer(&mut self, value: &Value, to: Type) -> Value {
        let narrow = Type { bits: to.bits.min(64), ..to };
        let operation = self.pick(&["fptosi", "fptoui"]);
        let converted = match self.random.u8(..3) {
            0 => self.bits_of(value.clone()),
            1 => {
                self.intrinsic(narrow, &format!("{operation}.sat.{}.{}", narrow.suffix(), value.ty.suffix()), &[value])
            }
            _ => self.convert_in_range(operation, value, narrow),
        };
        self.resize("sext", converted, to)
    }

    /// A value that the integers cannot hold, for which the instruction would give poison, counts as zero.
    fn convert_in_range(&mut self, operation: &str, value: &Value, to: Type) -> Value {
        let ty = value.ty;
        let is_signed = operation == "fptosi";
        let largest_exponent = if ty.bits == 16 { 15 } else { 64 };
        let limit = 2f64.powi((to.bits - u32::from(is_signed)).min(largest_exponent) as i32);
        let is_above = self.compare("ogt", value, &ty.splat_float(if is_signed { -limit } else { -1.0 }));
        let is_below = self.compare("olt", value, &ty.splat_float(limit));
        let fits = self.binary("and", &is_above, &is_below);
        let safe = self.select(&fits, value, &ty.splat_float(0.0));
        self.cast(operation, &safe, to)
    }
}
