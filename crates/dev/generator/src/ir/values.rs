//! Values of any type: choosing, converting, and moving lanes. `depth` bounds how much new code one may take.

use super::types::{BOOL, I32, Type};
use super::{GLOBAL, Value, Writer};

const INTEGER_TESTS: [&str; 10] = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];
const FLOAT_TESTS: [&str; 14] =
    ["oeq", "one", "olt", "ole", "ogt", "oge", "ord", "ueq", "une", "ult", "ule", "ugt", "uge", "uno"];

impl Writer {
    /// A constant, a value that is there already, or a new one.
    pub(super) fn operand(&mut self, ty: Type, depth: u32) -> Value {
        if self.one_in(5) {
            return ty.random_constant(&mut self.random);
        }
        if depth == 0 || self.one_in(3) {
            return self.existing(ty);
        }
        self.computed(ty, depth - 1)
    }

    pub(super) fn existing(&mut self, ty: Type) -> Value {
        let fitting: Vec<Value> = self.available.iter().filter(|value| value.ty == ty).cloned().collect();
        if !fitting.is_empty() {
            return self.pick(&fitting);
        }
        let other = self.available[self.random.usize(..self.available.len())].clone();
        let converted = self.convert(other, ty);
        self.available.push(converted.clone());
        converted
    }

    pub(super) fn computed(&mut self, ty: Type, depth: u32) -> Value {
        let value = match self.random.u8(..20) {
            0 | 1 => {
                let lanes = self.pick(&[1, ty.lanes]);
                let condition = self.condition(lanes, depth);
                let [first, second] = self.operands(ty, depth);
                self.select(&condition, &first, &second)
            }
            2..5 => {
                let from = self.some_type();
                let value = self.operand(from, depth);
                self.convert(value, ty)
            }
            5 => self.reinterpreted(ty, depth),
            6 if ty.fills_bytes() => self.load_anywhere(ty, depth),
            7 if ty.lanes == 1 && ty.bits <= 64 => self.lane_or_reduction(ty, depth),
            7 | 8 if ty.lanes > 1 => self.rearranged(ty, depth),
            9 if !self.helpers.is_empty() && self.one_in(2) => self.helper_result(ty),
            10 if self.one_in(4) => {
                let value = self.operand(ty, depth);
                self.emit(ty, format_args!("freeze {value}"))
            }
            _ if ty.is_float => self.float_arithmetic(ty, depth),
            _ => self.integer_arithmetic(ty, depth),
        };
        self.available.push(value.clone());
        value
    }

    pub(super) fn operands<const N: usize>(&mut self, ty: Type, depth: u32) -> [Value; N] {
        std::array::from_fn(|_| self.operand(ty, depth))
    }

    pub(super) fn binary(&mut self, operation: &str, left: &Value, right: &Value) -> Value {
        self.emit(left.ty, format_args!("{operation} {left}, {}", right.name))
    }

    pub(super) fn cast(&mut self, operation: &str, value: &Value, to: Type) -> Value {
        self.emit(to, format_args!("{operation} {value} to {to}"))
    }

    pub(super) fn select(&mut self, condition: &Value, if_true: &Value, if_false: &Value) -> Value {
        self.emit(if_true.ty, format_args!("select {condition}, {if_true}, {if_false}"))
    }

    pub(super) fn compare(&mut self, test: &str, left: &Value, right: &Value) -> Value {
        let operation = if left.ty.is_float { "fcmp" } else { "icmp" };
        self.emit(BOOL.by(left.ty.lanes), format_args!("{operation} {test} {left}, {}", right.name))
    }

    pub(super) fn compare_somehow(&mut self, left: &Value, right: &Value) -> Value {
        let test = self.pick(if left.ty.is_float { &FLOAT_TESTS[..] } else { &INTEGER_TESTS });
        self.compare(test, left, right)
    }

    pub(super) fn condition(&mut self, lanes: u32, depth: u32) -> Value {
        let ty = self.some_lanes(lanes);
        match self.random.u8(..8) {
            // The same in every work-item, or in about half of them.
            0..3 if lanes == 1 => {
                let source = if self.one_in(2) { I32.value("%n") } else { self.existing(I32) };
                let bit = I32.splat(1 << self.random.u32(..6));
                let masked = self.binary("and", &source, &bit);
                self.compare("ne", &masked, &I32.splat(0))
            }
            3 if depth > 0 => {
                let first = self.condition(lanes, depth - 1);
                let second = self.condition(lanes, depth - 1);
                let operation = self.pick(&["and", "or", "xor"]);
                self.binary(operation, &first, &second)
            }
            4 if ty.is_float => {
                let value = self.operand(ty, depth);
                self.class_test(&value)
            }
            _ => {
                let left = self.existing(ty);
                let right = self.operand(ty, depth);
                self.compare_somehow(&left, &right)
            }
        }
    }

    /// A type with this many lanes. Integers of over 64 bits are only scalars.
    fn some_lanes(&mut self, lanes: u32) -> Type {
        let ty = self.some_type();
        if lanes > 1 && ty.bits > 64 { I32.by(lanes) } else { ty.by(lanes) }
    }

    /// From any type to any other, keeping as much of the value as is easy.
    pub(super) fn convert(&mut self, value: Value, to: Type) -> Value {
        let value = if value.ty.bits > 64 && (to.is_float || to.lanes > 1) {
            self.cast("trunc", &value, Type::integer(64))
        } else {
            self.with_lanes(value, to.lanes)
        };
        let value = self.with_lanes(value, to.lanes);
        match (value.ty.is_float, to.is_float) {
            _ if value.ty == to => value,
            (true, true) => self.cast(if to.bits < value.ty.bits { "fptrunc" } else { "fpext" }, &value, to),
            (false, true) => self.integer_to_float(&value, to),
            (true, false) => self.float_to_integer(&value, to),
            (false, false) => {
                let extension = self.pick(&["zext", "sext"]);
                self.resize(extension, value, to)
            }
        }
    }

    pub(super) fn resize(&mut self, extension: &str, value: Value, to: Type) -> Value {
        match to.bits.cmp(&value.ty.bits) {
            std::cmp::Ordering::Less => self.cast("trunc", &value, to),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.cast(extension, &value, to),
        }
    }

    fn with_lanes(&mut self, value: Value, lanes: u32) -> Value {
        let to = value.ty.by(lanes);
        if value.ty == to {
            value
        } else if lanes == 1 {
            let lane = self.random.u32(..value.ty.lanes);
            self.emit(to, format_args!("extractelement {value}, i32 {lane}"))
        } else if value.ty.lanes == 1 {
            let others = to.random_constant(&mut self.random);
            let vector = self.emit(to, format_args!("insertelement {others}, {value}, i32 0"));
            self.shuffle(&vector, &vector, lanes)
        } else {
            self.shuffle(&value, &value, lanes)
        }
    }

    fn shuffle(&mut self, first: &Value, second: &Value, lanes: u32) -> Value {
        let mask: Vec<String> = (0..lanes).map(|_| format!("i32 {}", self.random.u32(..2 * first.ty.lanes))).collect();
        let mask = I32.by(lanes).value(format!("<{}>", mask.join(", ")));
        self.emit(first.ty.by(lanes), format_args!("shufflevector {first}, {second}, {mask}"))
    }

    fn lane_index(&mut self, lanes: u32) -> Value {
        if self.one_in(2) {
            return I32.splat(self.random.u32(..lanes).into());
        }
        let index = self.existing(I32);
        self.binary("urem", &index, &I32.splat(lanes.into()))
    }

    fn rearranged(&mut self, ty: Type, depth: u32) -> Value {
        let vector = self.operand(ty, depth);
        match self.random.u8(..5) {
            0 => self.lanewise("vector.reverse", &[&vector]),
            1 | 2 => {
                let other = self.operand(ty, depth);
                self.shuffle(&vector, &other, ty.lanes)
            }
            _ => {
                let lane = self.operand(ty.by(1), depth);
                let index = self.lane_index(ty.lanes);
                self.emit(ty, format_args!("insertelement {vector}, {lane}, {index}"))
            }
        }
    }

    fn lane_or_reduction(&mut self, ty: Type, depth: u32) -> Value {
        let from = ty.by(self.pick(&[2, 3, 4]));
        let vector = self.operand(from, depth);
        if self.one_in(2) {
            let index = self.lane_index(from.lanes);
            return self.emit(ty, format_args!("extractelement {vector}, {index}"));
        }
        if !ty.is_float {
            let operation = self.pick(&["add", "mul", "and", "or", "xor", "umin", "umax", "smin", "smax"]);
            return self.intrinsic(ty, &format!("vector.reduce.{operation}.{}", from.suffix()), &[&vector]);
        }
        let operation = self.pick(&["fadd", "fmul", "fminimum", "fmaximum"]);
        let name = format!("vector.reduce.{operation}.{}", from.suffix());
        if matches!(operation, "fadd" | "fmul") {
            let start = self.operand(ty, 0);
            return self.intrinsic(ty, &name, &[&start, &vector]);
        }
        self.intrinsic(ty, &name, &[&vector])
    }

    /// The bits of a value whose lanes have another width.
    fn reinterpreted(&mut self, ty: Type, depth: u32) -> Value {
        let total = ty.total_bits();
        let fits = |bits: &u32| total.is_multiple_of(*bits) && total / bits <= 16;
        let widths: Vec<u32> = [1, 4, 8, 16, 32, 64, ty.bits, total.min(64)].into_iter().filter(fits).collect();
        let bits = self.pick(&widths);
        let from = Type { is_float: matches!(bits, 16 | 32 | 64) && self.one_in(3), bits, lanes: total / bits };
        let value = self.operand(from, depth);
        let value = self.with_one_nan(value);
        let value = self.cast("bitcast", &value, ty);
        self.with_one_nan(value)
    }

    fn helper_result(&mut self, ty: Type) -> Value {
        let helper = self.helpers[self.random.usize(..self.helpers.len())].clone();
        let mut args = format!("{}, {}, {GLOBAL} %in", self.existing(I32), self.existing(I32));
        for &parameter in &helper.parameters {
            args += &format!(", {}", self.operand(parameter, 0));
        }
        let result = self.emit(helper.result, format_args!("call spir_func {} {}({args})", helper.result, helper.name));
        self.convert(result, ty)
    }

    /// Mixes every bit of a value into a word.
    pub(super) fn mix(&mut self, mut digest: Value, value: Value) -> Value {
        let bits = self.bits_of(value);
        for lane in 0..bits.ty.lanes {
            let mut rest = match bits.ty.lanes {
                1 => bits.clone(),
                _ => self.emit(bits.ty.by(1), format_args!("extractelement {bits}, i32 {lane}")),
            };
            for word in 0..bits.ty.bits.div_ceil(32) {
                if word > 0 {
                    rest = self.binary("lshr", &rest, &rest.ty.splat(32));
                }
                let low = self.resize("zext", rest.clone(), I32);
                let scaled = self.binary("mul", &digest, &I32.splat(33));
                digest = self.binary("add", &scaled, &low);
            }
        }
        digest
    }
}
