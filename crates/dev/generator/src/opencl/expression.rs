//! Expressions with no side effect and no undefined case.

use std::cell::RefCell;

use fastrand::Rng;

use super::float::FloatVariable;
use crate::INPUTS;

pub(super) const INTEGERS: [&str; 12] =
    ["uint", "uint", "uint", "int", "int", "int", "ulong", "long", "ushort", "short", "uchar", "char"];

pub(super) const TESTS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

/// What an expression may name.
#[derive(Default)]
pub(super) struct Scope {
    pub(super) random: RefCell<Rng>,
    /// What can be assigned. `#` stands for any index.
    pub(super) places: Vec<String>,
    pub(super) read_only: Vec<String>,
    /// Those of the loops around, each from 0 to 15.
    pub(super) counters: Vec<String>,
    /// Contraction is off, so that floats may be rounded.
    pub(super) rounds_floats: bool,
    /// There are some only where floats may be rounded.
    pub(super) floats: Vec<FloatVariable>,
    /// Of type `uint4`.
    pub(super) vectors: Vec<String>,
    /// Each takes a `uint`, a `long`, and the input buffer.
    pub(super) functions: Vec<String>,
}

impl Scope {
    pub(super) fn below(&self, limit: usize) -> usize {
        self.random.borrow_mut().usize(..limit)
    }

    pub(super) fn pick<'a, T: AsRef<str>>(&self, choices: &'a [T]) -> &'a str {
        choices[self.below(choices.len())].as_ref()
    }

    pub(super) fn place(&self, depth: u32) -> String {
        let place = self.pick(&self.places);
        if place.contains('#') { place.replace('#', &self.typed("uint", depth)) } else { place.into() }
    }

    pub(super) fn typed(&self, ty: &str, depth: u32) -> String {
        format!("({ty})({})", self.integer(depth))
    }

    fn constant(&self) -> String {
        let edges = [
            "0",
            "1",
            "-1",
            "255",
            "0x8000",
            "0xffffu",
            "0x7fffffff",
            "0x80000000u",
            "0xffffffffu",
            "0x100000000L",
            "-4096",
        ];
        match self.below(5) {
            0 => self.pick(&edges).into(),
            1 => format!("{}u", self.random.borrow_mut().u32(..)),
            2 => format!("{}u", 1u32 << self.below(32)),
            _ => self.below(70).to_string(),
        }
    }

    /// Of any integer type.
    pub(super) fn integer(&self, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1 + self.below(2) as u32) else {
            return match self.below(8) {
                0 | 1 => self.constant(),
                2 if !self.counters.is_empty() => self.pick(&self.counters).into(),
                2 | 3 => self.pick(&self.read_only).into(),
                _ => {
                    let indices = if self.counters.is_empty() { &self.read_only } else { &self.counters };
                    self.pick(&self.places).replace('#', self.pick(indices))
                }
            };
        };
        let (any, ty) = (|| self.integer(depth), self.pick(&INTEGERS));
        let (unsigned, bits) = if ty.ends_with("long") { ("ulong", 64) } else { ("uint", 32) };
        let [typed, wrapping] = [ty, unsigned].map(|ty| move || self.typed(ty, depth));
        match self.below(34) {
            0..=4 => format!("({} {} {})", wrapping(), self.pick(&["+", "-", "*"]), wrapping()),
            5 | 6 => format!("({} {} {})", any(), self.pick(&["&", "|", "^"]), any()),
            7 => format!("({} << {})", wrapping(), any()),
            8 => format!("({} >> {})", typed(), if self.below(2) == 0 { any() } else { self.below(bits).to_string() }),
            9 => format!(
                "({} {} {})",
                typed(),
                self.pick(&["/", "%"]),
                self.pick(&["3", "7", "8", "10", "100", "641", "-5", "-16", "0x7fffffff"])
            ),
            10 => format!("({} {} ((({ty})({}) | 2) & ~1))", typed(), self.pick(&["/", "%"]), any()),
            // Small enough that signed arithmetic cannot overflow.
            11 => format!(
                "({} {} {})",
                self.typed("short", depth),
                self.pick(&["+", "-", "*"]),
                self.typed("char", depth)
            ),
            12 => format!("({})", self.condition(depth)),
            13 | 14 => format!("({} ? {} : {})", self.condition(depth), any(), any()),
            15 => format!(
                "{}({}, {})",
                self.pick(&["min", "max", "rotate", "mul_hi", "add_sat", "sub_sat", "hadd", "abs_diff"]),
                typed(),
                typed()
            ),
            16 => format!(
                "{}({})",
                self.pick(&["popcount", "clz", "~", "!", "convert_uchar_sat", "convert_short_sat", "convert_int_sat"]),
                typed()
            ),
            17 => format!("in[{} % {INPUTS}]", self.typed("uint", depth)),
            18 => format!("((const global {ty} *)in)[({} & 63) + {}]", any(), self.below(8)),
            19 => format!("({}).{}", self.vector(depth), self.pick(&["x", "y", "z", "w"])),
            20 => format!("(int)({})", self.exact_float(depth)),
            21 if !self.functions.is_empty() => format!("{}({}, {}, in)", self.pick(&self.functions), any(), any()),
            22 => self.place(depth),
            23 | 24 => self.idiom(unsigned, bits, depth),
            25 | 26 => format!("in[{}]", self.affine()),
            27 => format!("(({}) - {})", self.affine(), self.below(100)),
            28 if self.rounds_floats => format!("convert_{ty}_sat({})", self.rounded_float(depth)),
            29 => format!("({ty})({} {} {})", wrapping(), self.pick(&["+", "-", "*"]), typed()),
            30..=32 if !self.floats.is_empty() => self.integer_from_floats(ty, depth),
            _ => typed(),
        }
    }

    /// Shapes that peephole rules look for, which need an operand twice.
    fn idiom(&self, unsigned: &str, bits: usize, depth: u32) -> String {
        let ty = self.pick(&INTEGERS);
        let [a, b, c] = [depth, depth.min(1), 0].map(|depth| self.typed(ty, depth));
        let [x, y] = [&a, &b].map(|operand| format!("({unsigned}){operand}"));
        let (count, test, constant) = (self.below(bits), self.pick(&TESTS), self.constant());
        let [first, second] = [(); 2].map(|()| self.pick(&["+", "-", "&", "|", "^"]));
        match self.below(12) {
            0 => format!("({a} {test} {b} ? {a} : {b})"),
            1 => format!("(({x} << {count}) {first} ({x} >> {}))", bits - count),
            2 => format!("(({a} & {c}) {} ({b} & ~{c}))", self.pick(&["|", "^"])),
            3 => format!("(({a} >> {count}) & {})", u64::MAX >> (63 - self.below(32))),
            4 => format!("(({x} {first} {y}) {second} {})", self.pick(&[&x, &y])),
            5 => format!("(({x} {first} {constant}) {second} ({x} * {}))", self.constant()),
            6 => format!("({a} {test} {constant} {} {a} {} {c})", self.pick(&["&&", "||"]), self.pick(&TESTS)),
            7 => format!("(({x} {first} {constant}) {test} {})", self.pick(&[&x, &y, &self.constant()])),
            8 => format!("min(max({a}, ({ty}){constant}), {c})"),
            9 => format!("(({ty})({x} << {count}) >> {})", self.below(bits)),
            10 => format!("(({a} & {constant}) {} (({unsigned})1 << {b}))", self.pick(&["/", "%"])),
            _ => format!("({a} < 0 ? -{x} : {x})"),
        }
    }

    /// An index of the input, in signed arithmetic, that steps with the loops around it.
    pub(super) fn affine(&self) -> String {
        let start = self.pick(&["(int)(id & 15)", "(int)(n & 15)", "(long)(id & 15)", "4"]);
        let steps = self.counters.iter().map(|counter| format!(" + {counter} * {}", self.below(4)));
        format!("{start} * {}{} + {}", self.below(5), steps.collect::<String>(), self.below(8))
    }

    /// No operand is large enough for an overflow, or small enough for a subnormal.
    fn rounded_float(&self, depth: u32) -> String {
        let ty = self.pick(&["float", "float", "double"]);
        let [a, b, c] = [depth, 1, 0].map(|depth| format!("({ty}){}", self.typed(self.pick(&INTEGERS[..6]), depth)));
        match self.below(6) {
            0 => format!("({a} * 0x1p-20f * {b} {} {c})", self.pick(&["+", "-"])),
            1 => format!("fma(-{a}, {b} * 0x1p-28f, {c})"),
            2 => format!("(({a} + {b}) - {})", self.pick(&[&b, &c])),
            3 => format!("({a} {} {b} ? -{a} : fabs({c}))", self.pick(&TESTS)),
            4 => format!("(float)(({ty}){} * 0.3f)", self.typed(self.pick(&["long", "ulong"]), depth)),
            _ => format!("{}({a} * 0.01f)", self.pick(&["round", "rint", "floor", "-"])),
        }
    }

    pub(super) fn condition(&self, depth: u32) -> String {
        let (any, test) = (|| self.integer(depth), self.pick(&TESTS));
        match self.below(8) {
            0 | 1 if depth > 0 => {
                format!("({} {} {})", self.condition(depth - 1), self.pick(&["&&", "||"]), self.condition(depth - 1))
            }
            2 => format!("(n & {})", 1 << self.below(8)),
            3 => format!("(({} & 7) {test} {})", any(), self.below(8)),
            4 => format!("({} {test} {})", self.exact_float(depth), self.exact_float(0)),
            _ => format!("({} {test} {})", any(), any()),
        }
    }

    /// Nothing is rounded, so that fusing changes nothing.
    fn exact_float(&self, depth: u32) -> String {
        let ty = self.pick(&["float", "float", "double"]);
        let small = || format!("({ty}){}", self.typed(self.pick(&["char", "uchar"]), depth));
        match self.below(4) {
            0 => format!("({} * {} - {})", small(), small(), small()),
            1 => format!("{}({}, -fabs({}))", self.pick(&["fmin", "fmax", "copysign"]), small(), small()),
            2 => format!("{}({} * 0.25f)", self.pick(&["floor", "ceil", "trunc", "rint"]), small()),
            _ => small(),
        }
    }

    pub(super) fn vector(&self, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.pick(&self.vectors).into() };
        let (vector, lane) = (|| self.vector(depth), || self.typed("uint", depth));
        let ty = self.pick(&INTEGERS[5..]);
        let converted = || format!("convert_{ty}4({})", vector());
        match self.below(12) {
            0 | 1 => format!("({} {} {})", vector(), self.pick(&["+", "-", "*", "^", "&", ">>", "<<"]), vector()),
            2 => format!("(uint4)({}, ({}).{}, {})", lane(), vector(), self.pick(&["xy", "wz", "even", "hi"]), lane()),
            3 => format!("({}).{}", vector(), self.pick(&["wzyx", "yyxw"])),
            4 => format!("select({}, {}, {} < {})", vector(), vector(), vector(), vector()),
            5 => format!(
                "convert_uint4(as_{}char4({}) {} convert_{0}char4({}))",
                self.pick(&["u", ""]),
                lane(),
                self.pick(&["^", "|"]),
                vector()
            ),
            6 => format!("as_uint4(as_ushort8({}) {} as_ushort8({}))", vector(), self.pick(&["+", "-", "&"]), vector()),
            7 => format!("vload4({} & 31, in + 1)", lane()),
            8 | 9 => {
                let builtin = self.pick(&["min", "max", "add_sat", "sub_sat", "mul_hi", "rhadd", "rotate"]);
                format!("convert_uint4({builtin}({}, {}))", converted(), converted())
            }
            10 => {
                let operators: &[&str] = if ty.starts_with('u') { &["*", "-", "<<", ">>"] } else { &[">>", "<", "=="] };
                format!("convert_uint4({} {} {})", converted(), self.pick(operators), converted())
            }
            _ => format!("shuffle({}, {})", vector(), vector()),
        }
    }
}
