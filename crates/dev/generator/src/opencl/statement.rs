//! Statements, functions and whole programs. Every loop is bounded, and barriers stand only where all items pass.

use fastrand::Rng;

use super::expression::{INTEGERS, Scope};
use super::float::{self, FloatVariable};
use crate::{GROUP_SIZE, INPUTS, ITEMS, OWN_MEMORY_ROW, RESULTS_PER_ITEM};

const PRELUDE: &str = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef struct { uchar tag; long wide; ushort pair[2]; int last; } Record;
constant uint table[8] = {3, 0x80000000u, 77, 12345678, 0, 255, 65536, 9};
";

struct Writer {
    scope: Scope,
    text: String,
    names: usize,
    /// How many statements may still be written.
    fuel: usize,
    /// Some items may have left the kernel, so no barrier can follow.
    has_returned: bool,
}

/// Where a statement stands.
#[derive(Clone, Copy, Default)]
struct Context {
    depth: usize,
    loops: usize,
    can_break: bool,
    can_return: bool,
    /// All items of the group pass here together.
    is_uniform: bool,
    /// The kernel's pointers to memory of the item's own are declared.
    has_memory: bool,
}

pub(crate) fn program(mut random: Rng) -> String {
    let scope = Scope { rounds_floats: random.bool(), random: random.into(), ..Scope::default() };
    let for_floats = if scope.rounds_floats { float::PRELUDE } else { "" };
    let mut writer = Writer { scope, text: [PRELUDE, for_floats].concat(), names: 0, fuel: 0, has_returned: false };
    for _ in 0..writer.scope.below(3) {
        writer.function();
    }
    writer.kernel();
    writer.text
}

impl Writer {
    fn line(&mut self, context: Context, text: impl AsRef<str>) {
        self.text += &format!("{}{}\n", "  ".repeat(context.depth), text.as_ref());
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// Declares variables that start from `n` and `id`, and gives a digest of them.
    fn variables(&mut self, context: Context, count: usize) -> Vec<String> {
        (self.scope.places, self.scope.read_only) =
            (Vec::new(), ["n", "id", "table[id & 7]", "in[n & 7]"].map(String::from).into());
        for _ in 0..count {
            let (ty, name) = (self.scope.pick(&INTEGERS), self.name("x"));
            let start = self.scope.pick(&["id * 7", "id * 7", "n", "5"]);
            self.line(context, format!("{ty} {name} = in[({start} + {}u) % {INPUTS}] * 0x100000001UL;", self.names));
            self.scope.places.push(name);
        }
        let mut digest = self.scope.places.clone();
        self.line(context, "uint4 v = (uint4)(id, n, 3, id ^ n);");
        self.scope.vectors = vec!["v".into()];
        self.scope.places.extend(["v.x", "v.w"].map(String::from));
        digest.push("v.x + v.y * 3 + v.z * 5 + v.w * 7".into());
        if self.scope.below(2) == 0 {
            let (ty, length) = (self.scope.pick(&INTEGERS), [2, 4, 5, 8, 40][self.scope.below(5)]);
            self.line(context, format!("{ty} array[{length}] = {{id, 2}};"));
            self.scope.places.extend([format!("array[(#) % {length}u]"), "array[1]".into()]);
            digest.push(format!("array[0] ^ array[id % {length}]"));
        }
        if self.scope.below(2) == 0 {
            self.line(context, "Record r = {id, n, {1, 2}, -3}, s = r;");
            self.scope.places.extend(["r.tag", "r.wide", "s.wide", "s.last", "r.pair[(#) & 1]"].map(String::from));
            digest.push("r.tag ^ r.wide ^ r.pair[1] ^ s.wide ^ s.last".into());
        }
        digest.extend(self.float_variables(context));
        digest
    }

    /// Declares floats if they may be rounded, and gives the bits of each lane.
    fn float_variables(&mut self, context: Context) -> Vec<String> {
        self.scope.floats.clear();
        let mut digest = Vec::new();
        let count = if self.scope.rounds_floats { 1 + self.scope.below(4) } else { 0 };
        for _ in 0..count {
            let variable = FloatVariable { name: self.name("y"), ty: self.scope.float_type() };
            let mut lanes = Vec::new();
            for lane in 0..variable.ty.lane_count() {
                let index = format!("({} + {lane} + {}u) % {INPUTS}", self.scope.pick(&["id", "id", "n"]), self.names);
                lanes.push(self.scope.float_from(variable.ty, &format!("in[{index}] * 0x100000001UL")));
                digest.push(variable.bits(lane));
            }
            self.line(context, format!("{0} {1} = ({0})({2});", variable.ty, variable.name, lanes.join(", ")));
            self.scope.floats.push(variable);
        }
        digest
    }

    fn function(&mut self) {
        let (name, context) = (self.name("f"), Context { depth: 1, can_return: true, ..Context::default() });
        let attribute = self.scope.pick(&["", "static ", "__attribute__((noinline)) "]);
        self.line(
            Context::default(),
            format!(
                "{attribute}uint {name}(uint id, long wide, const global uint *in) {{\n  uint n = wide ^ wide >> 32;"
            ),
        );
        let digest = self.variables(context, 1 + self.scope.below(3));
        self.fuel = 2 + self.scope.below(5);
        // Its callers may be in loops themselves.
        self.block(Context { loops: 2, ..context }, 4);
        self.line(context, format!("return ({});\n}}", digest.join(") ^ (")));
        self.scope.functions.push(name);
    }

    fn kernel(&mut self) {
        let context = Context { depth: 1, is_uniform: true, has_memory: self.scope.below(3) > 0, ..Context::default() };
        self.line(Context::default(), "kernel void generated(global uint *out, const global uint *in, uint n) {");
        self.line(
            context,
            format!("local uint shared[{GROUP_SIZE}];\n  uint id = get_global_id(0), lid = get_local_id(0);"),
        );
        let mut digest = self.variables(context, [2, 4, 6, 10, 40][self.scope.below(5)]);
        self.line(context, format!("out[id + {ITEMS}] = 0;"));
        self.scope.places.push(format!("out[id + {ITEMS}]"));
        if context.has_memory {
            digest.push(self.own_memory(context));
        }
        self.fuel = 4 + self.scope.below(30);
        self.block(context, 40);
        self.line(context, "ulong digest = 0;");
        digest.iter().for_each(|part| self.line(context, format!("digest = digest * 31 + ({part});")));
        for (row, part) in [(0, "digest"), (2, "digest >> 32"), (3, &digest[0])] {
            self.line(context, format!("out[id + {}] = {part};", row * ITEMS));
        }
        self.line(Context::default(), "}");
    }

    /// Declares eight words of global, local and private memory that no other item touches, and gives a digest.
    fn own_memory(&mut self, context: Context) -> String {
        self.line(context, format!("local uint cells[{GROUP_SIZE} * 8];\n  uint words[8], *p = words;"));
        self.line(context, format!("global uint *own = out + {ITEMS} * {OWN_MEMORY_ROW} + id * 8, *cursor = own;"));
        self.line(context, "local uint *mine = cells + lid * 8;");
        self.line(context, "for (int i = 0; i < 8; i++) mine[i] = words[i] = i * n;");
        for (base, space) in [("own", "global"), ("mine", "local"), ("words", "private")] {
            let fixed = [(); 3].map(|()| format!("{base}[{}]", self.scope.below(8)));
            self.scope.places.extend(fixed);
            self.scope.places.extend([format!("{base}[(#) & 7]"), format!("(({space} char *){base})[(#) & 31]")]);
        }
        self.scope.places.extend(["*cursor", "*p"].map(String::from));
        (0..8)
            .map(|index| format!("(mine[{index}] ^ words[{index}]) * {}", 2 * index + 1))
            .collect::<Vec<_>>()
            .join(" + ")
    }

    fn memory_statement(&mut self, context: Context, condition: &str) {
        let scope = &self.scope;
        let (base, other) = (scope.pick(&["own", "mine", "words"]), scope.pick(&["own", "mine", "words", "in"]));
        let (value, offset) = (scope.typed("uint", 2), scope.below(5));
        let statement = match scope.below(10) {
            0 => format!("cursor = {condition} ? own + {offset} : own + ({value} & 7);"),
            1 => "if (cursor < own + 7) cursor++;".into(),
            2 => format!("if ({condition}) p = words + {offset};"),
            3 => format!("vstore4({}, 0, {base} + {offset});", scope.vector(1)),
            4 => format!("v = vload4(0, {other} + ({value} & 3));"),
            5 => format!(
                "for (int i = 0; i < {}; i++) {base}[i + {offset}] += {other}[i + 1];",
                scope.pick(&["3", "(n & 3)"])
            ),
            6 => (0..3).map(|lane| format!("{base}[{}] = {other}[{lane}] ^ {value}; ", offset + lane)).collect(),
            7 => {
                let atomic = scope.pick(&["add", "sub", "xchg", "min", "max", "and", "or", "xor"]);
                format!("v.z = atomic_{atomic}({} + {offset}, {value});", scope.pick(&["own", "mine"]))
            }
            8 => format!("atomic_add(out + {} + ({value} & 1), id);", ITEMS * (RESULTS_PER_ITEM - 1)),
            _ if context.loops == 0 => {
                self.has_returned = true;
                format!("if ({condition} && id % 3 == 0) return;")
            }
            _ => return self.assignment(context),
        };
        self.line(context, statement);
    }

    fn block(&mut self, context: Context, most: usize) {
        for _ in 0..=self.scope.below(most).max(most / 4) {
            let Some(fuel) = self.fuel.checked_sub(1) else { return };
            self.fuel = fuel;
            self.statement(context);
        }
    }

    fn nested(&mut self, context: Context, inner: Context, head: String) {
        self.line(context, head);
        self.block(Context { depth: context.depth + 1, ..inner }, 3);
    }

    fn assignment(&mut self, context: Context) {
        if !self.scope.floats.is_empty() && self.scope.below(2) == 0 {
            let FloatVariable { name, ty } = &self.scope.floats[self.scope.below(self.scope.floats.len())];
            let operator = self.scope.pick(&["=", "=", "+=", "*="]);
            return self.line(context, format!("{name} {operator} {};", self.scope.float(*ty, 3)));
        }
        let (place, value) = (self.scope.place(1), self.scope.integer(4));
        let operator = self.scope.pick(&["=", "=", "^=", "|="]);
        // With an unsigned long on the right, the sum wraps.
        self.line(
            context,
            if self.scope.below(3) == 0 {
                format!("{place} += (ulong)({value});")
            } else {
                format!("{place} {operator} {value};")
            },
        );
    }

    fn statement(&mut self, context: Context) {
        let (divergent, condition) = (Context { is_uniform: false, ..context }, self.scope.condition(2));
        if context.has_memory && self.scope.below(5) == 0 {
            return self.memory_statement(context, &condition);
        }
        match self.scope.below(if context.depth > 4 { 10 } else { 21 }) {
            0 if context.can_break => {
                self.line(context, format!("if ({condition}) {};", self.scope.pick(&["break", "continue"])))
            }
            1 if context.can_return => {
                self.line(context, format!("if ({condition}) return {};", self.scope.integer(2)))
            }
            2 => self.line(context, format!("v = {};", self.scope.vector(2))),
            3 if self.scope.places.iter().any(|place| place == "r.tag") => {
                self.line(context, format!("if ({condition}) {};", self.scope.pick(&["r = s", "s = r"])))
            }
            4 | 5 if context.is_uniform && !self.has_returned => {
                self.line(
                    context,
                    format!("shared[lid] = {};\n  barrier(CLK_LOCAL_MEM_FENCE);", self.scope.integer(2)),
                );
                self.line(
                    context,
                    format!(
                        "v.y += shared[{} % {GROUP_SIZE}];\n  barrier(CLK_LOCAL_MEM_FENCE);",
                        self.scope.typed("uint", 2)
                    ),
                );
            }
            10..=13 => {
                self.nested(context, divergent, format!("if ({condition}) {{"));
                if self.scope.below(2) == 0 {
                    self.nested(context, divergent, "} else {".into());
                }
                self.line(context, "}");
            }
            14..=17 if context.loops < 3 => self.counted_loop(context),
            18 => self.switch(divergent),
            19 if context.loops < 3 => self.irreducible(divergent),
            20 => {
                let label = self.name("skip");
                self.nested(context, divergent, format!("if ({condition}) {{"));
                self.nested(
                    context,
                    divergent,
                    format!("  if ({}) goto {label};\n  }}\n  {{", self.scope.condition(1)),
                );
                self.line(context, format!("}}\n{label}:;"));
            }
            _ => self.assignment(context),
        }
    }

    fn counted_loop(&mut self, context: Context) {
        let (counter, kind) = (self.name("i"), self.scope.below(6));
        let bound = match kind {
            0 | 1 => self.scope.below(7).to_string(),
            2 => "(n & 3)".into(),
            _ => format!("({} & 3)", self.scope.typed("int", 2)),
        };
        let is_uniform = context.is_uniform && kind <= 2 && self.scope.below(2) == 0;
        let inner = Context { loops: context.loops + 1, can_break: !is_uniform, is_uniform, ..context };
        let (first, step) = (self.scope.below(4), 1 + self.scope.below(3));
        let (head, tail) = match self.scope.below(8) {
            0 => (format!("{{ int {counter} = 0; do {{"), format!("}} while (++{counter} < {bound}); }}")),
            1 => (format!("for (int {counter} = {bound}; {counter} > 0; {counter} >>= 1) {{"), "}".into()),
            2 => (format!("for (int {counter} = {bound}; {counter} >= {first}; {counter} -= {step}) {{"), "}".into()),
            3 => {
                (format!("for (int {counter} = {first}; {counter} <= {bound} * 2; {counter} += {step}) {{"), "}".into())
            }
            4 => (format!("for (uchar {counter} = {bound}; {counter} != 0; {counter}--) {{"), "}".into()),
            _ => (
                format!(
                    "for ({} {counter} = 0; {counter} < {bound}; {counter}++) {{",
                    self.scope.pick(&["int", "int", "uint", "long"])
                ),
                "}".into(),
            ),
        };
        self.scope.counters.push(counter);
        self.nested(context, inner, head);
        self.scope.counters.pop();
        self.line(context, tail);
    }

    fn switch(&mut self, context: Context) {
        let cases = [2, 4, 12][self.scope.below(3)];
        self.line(context, format!("switch ({} % {}) {{", self.scope.typed("uint", 2), cases + 2));
        for case in 0..=cases {
            self.nested(context, context, if case == cases { "default:;".into() } else { format!("case {case}:;") });
            self.assignment(context);
            self.line(context, self.scope.pick(&["break;", "break;", ""]));
        }
        self.line(context, "}");
    }

    /// A loop with two ways in.
    fn irreducible(&mut self, context: Context) {
        let ([count, first, second], inner) = (
            ["count", "first", "second"].map(|prefix| self.name(prefix)),
            Context { loops: context.loops + 1, ..context },
        );
        self.nested(
            context,
            inner,
            format!("{{ int {count} = 0;\n  if ({}) goto {second};\n{first}:;", self.scope.condition(1)),
        );
        self.nested(context, inner, format!("{second}:;"));
        self.line(context, format!("if (++{count} < 3 && {}) goto {first}; }}", self.scope.condition(1)));
    }
}
