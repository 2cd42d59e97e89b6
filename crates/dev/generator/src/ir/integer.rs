//! Arithmetic on integers and vectors of them, with every undefined case ruled out.

use super::types::{BOOL, Type};
use super::{Value, Writer};

const PLAIN: [&str; 7] = ["add", "add", "sub", "mul", "and", "or", "xor"];
const BINARY_INTRINSICS: [&str; 8] = ["smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"];

impl Writer {
    pub(super) fn integer_arithmetic(&mut self, ty: Type, depth: u32) -> Value {
        let left = if depth > 0 && self.one_in(2) { self.computed(ty, depth - 1) } else { self.existing(ty) };
        let right = self.operand(ty, depth);
        match self.random.u8(..22) {
            0..3 => {
                let amount = self.shift_amount(&right);
                let operation = self.pick(&["shl", "lshr", "ashr"]);
                self.binary(operation, &left, &amount)
            }
            3 if (3..=64).contains(&ty.bits) => self.division(&left, &right),
            4 | 5 => {
                let name = self.pick(&BINARY_INTRINSICS);
                self.lanewise(name, &[&left, &right])
            }
            6 | 7 => self.unary_intrinsic(&left),
            8 => {
                let amount = self.operand(ty, 0);
                let name = self.pick(&["fshl", "fshr"]);
                let low = if self.one_in(3) { &left } else { &right };
                self.lanewise(name, &[&left, low, &amount])
            }
            9 if ty.bits <= 64 => self.with_overflow(&left, &right),
            10 if ty.bits > 1 && self.one_in(2) => {
                let name = format!("{}.{1}.{1}", self.pick(&["scmp", "ucmp"]), ty.suffix());
                self.intrinsic(ty, &name, &[&left, &right])
            }
            10 => {
                let amount = self.shift_amount(&right);
                let name = self.pick(&["sshl.sat", "ushl.sat"]);
                self.lanewise(name, &[&left, &amount])
            }
            11 => {
                let condition = self.condition(ty.lanes, depth);
                self.convert(condition, ty)
            }
            12 => {
                let condition = self.compare_somehow(&left, &right);
                self.select(&condition, &left, &right)
            }
            13 if ty.bits >= 8 => self.without_wrapping(&left, &right),
            14 if ty.bits <= 32 => self.high_product(left, right),
            _ => {
                let operation = self.pick(&PLAIN);
                self.binary(operation, &left, &right)
            }
        }
    }

    /// Less than the width.
    fn shift_amount(&mut self, from: &Value) -> Value {
        let ty = from.ty;
        if self.one_in(2) {
            return ty.splat(self.random.u32(..ty.bits).into());
        }
        let mask = (1 << ty.bits.ilog2()) - 1;
        self.binary("and", from, &ty.splat(mask))
    }

    /// The divisor is neither 0 nor -1.
    fn division(&mut self, dividend: &Value, from: &Value) -> Value {
        let ty = dividend.ty;
        let divisor = if self.one_in(2) {
            let constant = self.pick(&[2, 3, 3, 4, 10, 100, 641, -4, -5, -14]);
            ty.splat(constant)
        } else {
            let even = self.binary("and", from, &ty.splat(-2));
            self.binary("or", &even, &ty.splat(2))
        };
        let operation = self.pick(&["udiv", "sdiv", "urem", "srem"]);
        self.binary(operation, dividend, &divisor)
    }

    fn unary_intrinsic(&mut self, value: &Value) -> Value {
        match self.pick(&["ctpop", "bitreverse", "bswap", "abs", "ctlz", "cttz"]) {
            "bswap" if !value.ty.bits.is_multiple_of(16) => self.binary("xor", value, &value.ty.splat(-1)),
            // The flag would make the edge case poison.
            name @ ("abs" | "ctlz" | "cttz") => self.lanewise(name, &[value, &BOOL.splat(0)]),
            name => self.lanewise(name, &[value]),
        }
    }

    fn with_overflow(&mut self, left: &Value, right: &Value) -> Value {
        let ty = left.ty;
        let flags = BOOL.by(ty.lanes);
        let pair = format!("{{ {ty}, {flags} }}");
        let operation = self.pick(&["sadd", "uadd", "ssub", "usub", "smul", "umul"]);
        let name = format!("llvm.{operation}.with.overflow.{}", ty.suffix());
        let call = self.call_text(&pair, &name, &[left.to_string(), right.to_string()]);
        let both = self.assign(call);
        let result = self.emit(ty, format_args!("extractvalue {pair} {both}, 0"));
        let overflowed = self.emit(flags, format_args!("extractvalue {pair} {both}, 1"));
        let carry = self.convert(overflowed, ty);
        self.binary("xor", &result, &carry)
    }

    /// An operation whose flags hold, since its operands are cut to under half the width.
    fn without_wrapping(&mut self, left: &Value, right: &Value) -> Value {
        let ty = left.ty;
        let kept = ty.bits / 2 - 1;
        let [left, right] = [left, right].map(|value| self.binary("and", value, &ty.splat((1 << kept) - 1)));
        match self.pick(&["add nuw nsw", "sub nsw", "mul nuw nsw", "or disjoint", "lshr exact"]) {
            operation @ ("or disjoint" | "lshr exact") => {
                let high = self.binary("shl nuw nsw", &left, &ty.splat(kept.into()));
                let other = if operation == "or disjoint" { right } else { ty.splat(self.random.u32(..=kept).into()) };
                self.binary(operation, &high, &other)
            }
            operation => self.binary(operation, &left, &right),
        }
    }

    fn high_product(&mut self, left: Value, right: Value) -> Value {
        let ty = left.ty;
        let wide = Type { bits: 2 * ty.bits, ..ty };
        let extension = self.pick(&["zext", "sext"]);
        let [left, right] = [left, right].map(|value| self.cast(extension, &value, wide));
        let product = self.binary("mul", &left, &right);
        let high = self.binary("lshr", &product, &wide.splat(ty.bits.into()));
        self.cast("trunc", &high, ty)
    }
}
