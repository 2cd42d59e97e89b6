//! Function bodies with any control flow: each block may branch to any other, so loops overlap and have many entries.
//!
//! A few variables carry the state. Each block starts with a phi for each, or loads it from a slot, and the optimiser
//! removes those that are not needed. Every way back spends fuel, so the function ends.

use super::types::{I32, Type};
use super::{Value, Writer};

/// The places of two variables that every function has.
const FUEL: usize = 0;
const DIGEST: usize = 1;

struct Variable {
    ty: Type,
    /// The `alloca` that holds it between blocks, in place of phis.
    slot: Option<String>,
}

#[derive(Default)]
struct Block {
    /// What each variable is called at the start.
    names: Vec<String>,
    code: String,
    edges_in: Vec<Edge>,
}

struct Edge {
    from: String,
    variables: Vec<Value>,
}

impl Writer {
    /// Writes the entry block, whose start is in `code`, and `count` more. Gives their text, and a digest of all
    /// variables. The last block is left open in `code`.
    pub(super) fn body(&mut self, count: usize) -> (String, Value) {
        let mut state = self.first_state();
        let variables: Vec<Variable> = state.iter().map(|value| self.declare(value.ty)).collect();
        let mut blocks: Vec<Block> = (0..=count).map(|_| Block::default()).collect();
        self.save(&variables, &state);
        self.line("br label %b0");
        blocks[0].edges_in.push(Edge { from: "%entry".into(), variables: state });
        let mut text = format!("entry:\n{}", std::mem::take(&mut self.code));

        let from_entry = self.available.len();
        for index in 0..count {
            self.available.truncate(from_entry);
            state = self.enter(&variables, &mut blocks[index]);
            let mut label = format!("%b{index}");
            if self.one_in(5) {
                label = self.counted_loop(&label, &mut state);
            }
            self.statements(&mut state);
            let (terminator, targets) = self.terminator(index, count, &mut state);
            self.save(&variables, &state);
            self.line(terminator);
            blocks[index].code = std::mem::take(&mut self.code);
            for target in targets {
                blocks[target].edges_in.push(Edge { from: label.clone(), variables: state.clone() });
            }
        }

        self.available.truncate(from_entry);
        let mut digest = I32.splat(0);
        for value in self.enter(&variables, &mut blocks[count]) {
            digest = self.mix(digest, value);
        }
        for (index, block) in blocks.iter().enumerate() {
            text += &format!("b{index}:\n{}{}", phis(&variables, block), block.code);
        }
        (text, digest)
    }

    fn first_state(&mut self) -> Vec<Value> {
        let source = I32.value(self.pick(&["%id", "%n", "6"]));
        let mut state = vec![self.binary("and", &source, &I32.splat(7)), I32.splat(0)];
        for _ in 0..self.pick(&[1, 2, 3, 4, 6, 10]) {
            let ty = self.some_type();
            let loaded = self.load_anywhere(if ty.fills_bytes() { ty } else { Type::integer(64) }, 0);
            let value = self.convert(loaded, ty);
            self.available.push(value.clone());
            state.push(value);
        }
        state
    }

    fn declare(&mut self, ty: Type) -> Variable {
        Variable { ty, slot: self.one_in(6).then(|| self.assign(format_args!("alloca {ty}"))) }
    }

    fn save(&mut self, variables: &[Variable], state: &[Value]) {
        for (variable, value) in variables.iter().zip(state) {
            if let Some(slot) = &variable.slot {
                self.line(format_args!("store {value}, ptr {slot}"));
            }
        }
    }

    /// Gives the variables at the start of a block.
    fn enter(&mut self, variables: &[Variable], block: &mut Block) -> Vec<Value> {
        let mut state = Vec::new();
        for Variable { ty, slot } in variables {
            let name = match slot {
                Some(slot) => self.assign(format_args!("load {ty}, ptr {slot}")),
                None => self.fresh_name(),
            };
            block.names.push(name.clone());
            state.push(ty.value(name));
        }
        self.available.extend_from_slice(&state);
        state
    }

    fn statements(&mut self, state: &mut [Value]) {
        for _ in 0..self.random.usize(..4) {
            let observed = match self.random.u8(..8) {
                0 | 1 => self.memory_statement(),
                2 | 3 => {
                    let ty = self.some_type();
                    Some(self.computed(ty, 2))
                }
                _ => {
                    let index = self.random.usize(DIGEST + 1..state.len());
                    let depth = self.random.u32(..3);
                    state[index] = self.computed(state[index].ty, depth);
                    None
                }
            };
            if let Some(value) = observed {
                state[DIGEST] = self.mix(state[DIGEST].clone(), value);
            }
        }
    }

    /// A loop of one block, of the kind that the loop passes know. Gives the label of the block after it.
    fn counted_loop(&mut self, before: &str, state: &mut [Value]) -> String {
        let ty = Type::integer(self.pick(&[5, 8, 16, 32, 32, 64]));
        let bound = match self.one_in(2) {
            true => ty.splat(self.random.i128(0..6)),
            false => {
                let value = self.existing(ty);
                self.binary("and", &value, &ty.splat(3))
            }
        };
        let [header, exit] = [(); 2].map(|()| self.fresh_name());
        self.line(format_args!("br label {header}"));
        let earlier_code = std::mem::take(&mut self.code);

        let counter = ty.value(self.fresh_name());
        let initial = state.to_vec();
        for value in state.iter_mut() {
            value.name = self.fresh_name();
        }
        let at_start = state.to_vec();
        self.available.extend_from_slice(state);
        self.available.push(counter.clone());
        self.statements(state);
        let operation = self.pick(&["add", "add nuw nsw"]);
        let next = self.binary(operation, &counter, &ty.splat(1));
        let test = self.pick(&["ult", "slt", "ule"]);
        let goes_on = self.compare(test, &next, &bound);
        self.line(format_args!("br {goes_on}, label {header}, label {exit}"));

        let phi = |result: &Value, first: &Value, later: &Value| {
            format!(
                "  {} = phi {} [ {}, {before} ], [ {}, {header} ]\n",
                result.name, result.ty, first.name, later.name
            )
        };
        let mut phis = phi(&counter, &ty.splat(0), &next);
        for index in 0..state.len() {
            phis += &phi(&at_start[index], &initial[index], &state[index]);
        }
        self.code = format!("{earlier_code}{}:\n{phis}{}{}:\n", &header[1..], self.code, &exit[1..]);
        exit
    }

    /// Gives a terminator and its targets. One of them is the next block, so that every block can be reached.
    fn terminator(&mut self, index: usize, last: usize, state: &mut [Value]) -> (String, Vec<usize>) {
        let next = index + 1;
        let (condition, other) = match self.random.u8(..10) {
            0 => return (format!("br label %b{next}"), vec![next]),
            1 => return self.switch(next, last),
            2..6 => (self.condition(1, 1), self.random.usize(next..=last.min(next + 3))),
            _ => {
                let wanted = self.condition(1, 1);
                let has_fuel = self.compare("sgt", &state[FUEL], &I32.splat(0));
                state[FUEL] = self.binary("sub", &state[FUEL], &I32.splat(1));
                (self.binary("and", &wanted, &has_fuel), self.random.usize(index.saturating_sub(4)..=index))
            }
        };
        (format!("br {condition}, label %b{other}, label %b{next}"), vec![other, next])
    }

    fn switch(&mut self, next: usize, last: usize) -> (String, Vec<usize>) {
        let ty = Type::integer(self.pick(&[5, 8, 32, 32, 64]));
        let value = self.operand(ty, 1);
        let tested = self.binary("and", &value, &ty.splat(15));
        let mut text = format!("switch {tested}, label %b{next} [");
        let mut targets = vec![next];
        let stride = self.random.usize(1..5);
        for case in (0..16).step_by(stride).take(self.random.usize(1..9)) {
            let target = self.random.usize(next..=last);
            text += &format!(" {}, label %b{target}", ty.splat(case));
            targets.push(target);
        }
        (text + " ]", targets)
    }
}

fn phis(variables: &[Variable], block: &Block) -> String {
    let mut text = String::new();
    for (index, variable) in variables.iter().enumerate().filter(|(_, variable)| variable.slot.is_none()) {
        let sources: Vec<String> =
            block.edges_in.iter().map(|edge| format!("[ {}, {} ]", edge.variables[index].name, edge.from)).collect();
        text += &format!("  {} = phi {} {}\n", block.names[index], variable.ty, sources.join(", "));
    }
    text
}
