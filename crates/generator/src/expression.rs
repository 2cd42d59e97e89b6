//! Expressions with no side effect and no undefined case.

use std::cell::RefCell;

use fastrand::Rng;

use crate::INPUTS;

pub(crate) const INTEGERS: [&str; 12] =
    ["uint", "uint", "uint", "int", "int", "int", "ulong", "long", "ushort", "short", "uchar", "char"];

/// What an expression may name.
pub(crate) struct Scope {
    pub(crate) random: RefCell<Rng>,
    /// What can be assigned. `#` stands for any index.
    pub(crate) places: Vec<String>,
    pub(crate) read_only: Vec<String>,
    /// Of type `uint4`.
    pub(crate) vectors: Vec<String>,
    /// Each takes a `uint`, a `long`, and the input buffer.
    pub(crate) functions: Vec<String>,
}

impl Scope {
    pub(crate) fn below(&self, limit: usize) -> usize {
        self.random.borrow_mut().usize(..limit)
    }

    pub(crate) fn pick<'a, T: AsRef<str>>(&self, choices: &'a [T]) -> &'a str {
        choices[self.below(choices.len())].as_ref()
    }

    pub(crate) fn place(&self, depth: u32) -> String {
        let place = self.pick(&self.places);
        if place.contains('#') { place.replace('#', &self.typed("uint", depth)) } else { place.into() }
    }

    pub(crate) fn typed(&self, ty: &str, depth: u32) -> String {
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
    pub(crate) fn integer(&self, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1 + self.below(2) as u32) else {
            return match self.below(8) {
                0 | 1 => self.constant(),
                2 | 3 => self.pick(&self.read_only).into(),
                _ => self.pick(&self.places).replace('#', self.pick(&self.read_only)),
            };
        };
        let (any, ty) = (|| self.integer(depth), self.pick(&INTEGERS));
        let (unsigned, bits) = if ty.ends_with("long") { ("ulong", 64) } else { ("uint", 32) };
        let [typed, wrapping] = [ty, unsigned].map(|ty| move || self.typed(ty, depth));
        match self.below(24) {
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
            _ => typed(),
        }
    }

    pub(crate) fn condition(&self, depth: u32) -> String {
        let (any, test) = (|| self.integer(depth), self.pick(&["<", "<=", ">", ">=", "==", "!="]));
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

    pub(crate) fn vector(&self, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.pick(&self.vectors).into() };
        let (vector, lane) = (|| self.vector(depth), || self.typed("uint", depth));
        match self.below(9) {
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
            _ => format!("shuffle({}, {})", vector(), vector()),
        }
    }
}
