//! Statements, functions and whole programs. Every loop is bounded, and barriers stand only where all items pass.

use fastrand::Rng;

use crate::expression::{INTEGERS, Scope};
use crate::{GROUP_SIZE, INPUTS, ITEMS, RESULTS_PER_ITEM};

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
}

pub(crate) fn program(random: Rng) -> String {
    let (places, read_only, vectors, functions) = Default::default();
    let mut writer = Writer {
        scope: Scope { random: random.into(), places, read_only, vectors, functions },
        text: PRELUDE.into(),
        names: 0,
        fuel: 0,
    };
    (0..writer.scope.below(3)).for_each(|_| writer.function());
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
        let context = Context { depth: 1, is_uniform: true, ..Context::default() };
        self.line(Context::default(), "kernel void generated(global uint *out, const global uint *in, uint n) {");
        self.line(
            context,
            format!("local uint shared[{GROUP_SIZE}];\n  uint id = get_global_id(0), lid = get_local_id(0);"),
        );
        let digest = self.variables(context, [2, 4, 6, 10, 40][self.scope.below(5)]);
        self.line(context, format!("out[id + {ITEMS}] = 0;"));
        self.scope.places.push(format!("out[id + {ITEMS}]"));
        self.fuel = 4 + self.scope.below(30);
        self.block(context, 40);
        self.line(context, "ulong digest = 0;");
        digest.iter().for_each(|part| self.line(context, format!("digest = digest * 31 + ({part});")));
        for (row, part) in [(0, "digest"), (2, "digest >> 32"), (RESULTS_PER_ITEM - 1, &digest[0])] {
            self.line(context, format!("out[id + {}] = {part};", row * ITEMS));
        }
        self.line(Context::default(), "}");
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
            4 | 5 if context.is_uniform => {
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
        let (head, tail) = match self.scope.below(5) {
            0 => (format!("{{ int {counter} = 0; do {{"), format!("}} while (++{counter} < {bound}); }}")),
            1 => (format!("for (int {counter} = {bound}; {counter} > 0; {counter} >>= 1) {{"), "}".into()),
            _ => (
                format!(
                    "for ({} {counter} = 0; {counter} < {bound}; {counter}++) {{",
                    self.scope.pick(&["int", "int", "uint", "long"])
                ),
                "}".into(),
            ),
        };
        self.scope.read_only.push(counter);
        self.nested(context, inner, head);
        self.scope.read_only.pop();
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
