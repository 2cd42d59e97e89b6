//! Checks that paired lines read corresponding physical registers.
//!
//! Two registers correspond at a line if, on every path to it, paired lines wrote them last, or they are the same
//! register and nothing has written it. That is a forward data-flow problem over the rows of one function, which
//! follows the branches of both sides.
//!
//! A lane that the exec mask switches off skips the lines up to the next change of the mask, and keeps what its
//! registers held. So there is also an edge from each such change to the next.

use ir::listing::{Control, Line, LineKind, Role};
use rustc_hash::FxHashMap;

use super::{Row, operand_pairs};

#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// The same as this register of the other side.
    SameAs(u32),
    /// The result of a line that the diff shows as added or removed.
    Changed,
    /// It depends on the path.
    Unknown,
}

/// What the registers of one side hold. Those that are left out hold the same as their namesakes.
#[derive(Clone, Default, PartialEq)]
struct File(FxHashMap<u32, Content>);

impl File {
    fn get(&self, register: u32) -> Content {
        self.0.get(&register).copied().unwrap_or(Content::SameAs(register))
    }

    fn set(&mut self, register: u32, content: Content) {
        if content == Content::SameAs(register) {
            self.0.remove(&register);
        } else {
            self.0.insert(register, content);
        }
    }

    fn set_changed(&mut self, line: Option<Line<'_>>) {
        let results = line.iter().flat_map(|line| line.operands).filter(|operand| operand.role == Role::Defines);
        for register in results.filter_map(|operand| operand.registers()).flat_map(|registers| registers.numbers()) {
            self.set(register, Content::Changed);
        }
    }

    /// Takes in another path, and returns whether that changed anything.
    fn join(&mut self, other: &File) -> bool {
        let registers: Vec<u32> = self.0.keys().chain(other.0.keys()).copied().collect();
        let mut has_changed = false;
        for register in registers {
            let untouched = Content::SameAs(register);
            let joined = match (self.get(register), other.get(register)) {
                (ours, theirs) if ours == theirs => ours,
                (Content::Changed, rest) | (rest, Content::Changed) if rest == untouched => Content::Changed,
                _ => Content::Unknown,
            };
            has_changed |= joined != self.get(register);
            self.set(register, joined);
        }
        has_changed
    }
}

#[derive(Clone, Default)]
struct State {
    old: File,
    new: File,
}

impl State {
    fn corresponds(&self, left: u32, right: u32) -> bool {
        match (self.old.get(left), self.new.get(right)) {
            (Content::SameAs(of_left), Content::SameAs(of_right)) => of_left == right && of_right == left,
            // The change is shown where it was made, and this line reads the same on both sides.
            (Content::Changed, _) | (_, Content::Changed) => left == right,
            _ => false,
        }
    }

    /// Applies a row, and returns whether what it reads corresponds.
    fn step(&mut self, row: &Row<'_>) -> bool {
        let Some((old, new)) = row.pair() else {
            self.old.set_changed(row.old);
            self.new.set_changed(row.new);
            return true;
        };
        let mut agrees = register_pairs(&old, &new, Role::Uses).all(|(left, right)| self.corresponds(left, right));
        if matches!(control(new), Some(Control::Calls | Control::Returns)) {
            let mut moved = self.old.0.keys().chain(self.new.0.keys());
            agrees &= moved.all(|&register| self.corresponds(register, register));
        }
        for (left, right) in register_pairs(&old, &new, Role::Defines) {
            self.old.set(left, Content::SameAs(right));
            self.new.set(right, Content::SameAs(left));
        }
        agrees
    }
}

fn register_pairs<'a>(old: &Line<'a>, new: &Line<'a>, role: Role) -> impl Iterator<Item = (u32, u32)> + use<'a> {
    operand_pairs(old, new)
        .filter(move |(left, _)| left.role == role)
        .filter_map(|(left, right)| Some(left.registers()?.numbers().zip(right.registers()?.numbers())))
        .flatten()
}

fn control(line: Line<'_>) -> Option<Control> {
    if let LineKind::Instruction(control) = line.kind { Some(control) } else { None }
}

pub(super) fn check(rows: &mut [Row<'_>]) {
    let mut operands = rows.iter().flat_map(Row::lines).flatten().flat_map(|line| line.operands);
    if !operands.any(|operand| operand.registers().is_some()) {
        return;
    }
    let jumps = jumps(rows);
    // The state before each row that a jump leads to.
    let mut arrivals: FxHashMap<usize, State> = FxHashMap::default();
    let mut needs_another_sweep = true;
    while std::mem::take(&mut needs_another_sweep) {
        let mut state = Some(State::default());
        for (index, row) in rows.iter_mut().enumerate() {
            if arrivals.contains_key(&index) {
                if let Some(fallen) = &state {
                    arrive(&mut arrivals, index, fallen);
                }
                state = arrivals.get(&index).cloned();
            }
            let Some(current) = &mut state else { continue };
            row.is_in_doubt |= !current.step(row);
            for &target in &jumps[index] {
                needs_another_sweep |= arrive(&mut arrivals, target, current) && target <= index;
            }
            let stops = |line: Line<'_>| control(line).is_some_and(|control| !control.falls_through());
            if row.pair().is_some_and(|(old, new)| stops(old) && stops(new)) {
                state = None;
            }
        }
    }
}

/// Returns whether the state before the row has changed.
fn arrive(arrivals: &mut FxHashMap<usize, State>, row: usize, state: &State) -> bool {
    let Some(known) = arrivals.get_mut(&row) else {
        arrivals.insert(row, state.clone());
        return true;
    };
    known.old.join(&state.old) | known.new.join(&state.new)
}

/// For each row, the rows other than the next that can follow it.
fn jumps(rows: &[Row<'_>]) -> Vec<Vec<usize>> {
    let mut jumps = vec![Vec::new(); rows.len()];
    for side in 0..2 {
        let lines = || rows.iter().enumerate().filter_map(|(index, row)| Some((index, row.lines()[side]?)));
        let mut labels = FxHashMap::default();
        for (index, line) in lines().filter(|(_, line)| line.kind == LineKind::Label) {
            labels.extend(line.spellings(Role::Defines).map(|label| (label, index)));
        }
        let mut last_mask: Option<usize> = None;
        for (index, line) in lines() {
            jumps[index].extend(line.spellings(Role::Targets).filter_map(|label| labels.get(label)));
            if control(line) == Some(Control::ChangesLanes)
                && let Some(earlier) = last_mask.replace(index)
            {
                jumps[earlier].push(index);
            }
        }
    }
    jumps
}
