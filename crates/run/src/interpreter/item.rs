//! One work-item: its call stack, and the instructions that it runs alone.

use std::ops::Range;

use ir::{
    AddressSpace, BinaryOp, CastOp, Diagnostic, Func, Op, Result, Span, Traits, Value, bail, bit_mask, eval,
    sign_extend,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::code::{Cell, Detail, Edge, Leaf, Step};
use super::{Run, TIME_SLICE, memory};

const MAX_CALL_DEPTH: usize = 1000;
const MAX_STACK_CELLS: usize = 1 << 23;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Pause {
    #[default]
    Ready,
    /// At an operation of the whole group.
    Group,
    /// At an operation of the sub-group.
    SubGroup,
    /// At the end of a loop's iteration, until the rest of the sub-group has come.
    Latch(usize),
    Ended,
}

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) func: Func,
    /// The index of the step that is running.
    pub(super) step: usize,
    base: usize,
}

#[derive(Default)]
pub(super) struct Item {
    /// In the group.
    pub(super) index: u32,
    pub(super) pause: Pause,
    /// The callers, and last the function that is running.
    pub(super) frames: Vec<Frame>,
    cells: Vec<Cell>,
    /// Where the running function's cells start.
    base: usize,
    /// The private objects, by depth of call and alloca or parameter, which later calls and items use again.
    objects: FxHashMap<(usize, Func, Value), Cell>,
}

impl Item {
    pub(super) fn frame(&self) -> Frame {
        self.frames[self.frames.len() - 1]
    }

    pub(super) fn go_to(&mut self, step: usize) {
        let depth = self.frames.len() - 1;
        self.frames[depth].step = step;
    }

    #[inline]
    pub(super) fn cells(&self, range: &Range<u32>) -> &[Cell] {
        &self.cells[self.base + range.start as usize..self.base + range.end as usize]
    }

    pub(super) fn cells_mut(&mut self, range: &Range<u32>) -> &mut [Cell] {
        &mut self.cells[self.base + range.start as usize..self.base + range.end as usize]
    }

    /// A lane of an operand. A scalar has the same value in all.
    #[inline]
    pub(super) fn arg(&self, step: &Step, slot: usize, lane: usize) -> Cell {
        let range = &step.args[slot];
        self.cells[self.base + range.start as usize + if range.len() == 1 { 0 } else { lane }]
    }

    #[inline]
    pub(super) fn set(&mut self, step: &Step, lane: usize, cell: Cell) {
        self.cells[self.base + step.result.start as usize + lane] = cell;
    }

    #[inline]
    pub(super) fn set_each(&mut self, step: &Step, cell: impl Fn(&Item, usize) -> Cell) {
        (0..step.result.len()).for_each(|lane| self.set(step, lane, cell(self, lane)));
    }

    /// Sets the phis, and gives the next step.
    fn follow(&mut self, edge: &Edge) -> usize {
        let values: SmallVec<[Cell; 8]> =
            edge.copies.iter().map(|&(from, _)| self.cells[self.base + from as usize]).collect();
        edge.copies.iter().zip(values).for_each(|(&(_, to), value)| self.cells[self.base + to as usize] = value);
        edge.target
    }
}

impl Run<'_> {
    pub(super) fn start(&mut self, item: &mut Item, index: u32) -> Result {
        (item.index, item.pause) = (index, Pause::Ready);
        // Only the constants of a frame matter at its start, and the last item left those in place.
        if item.cells.is_empty() {
            item.cells.extend(&self.code[self.kernel].frame);
        }
        self.enter(item, Frame { func: self.kernel, step: 0, base: 0 }, &self.arguments.clone())
    }

    fn enter(&mut self, item: &mut Item, frame: Frame, args: &[Cell]) -> Result {
        let (func, code) = (&self.module.functions[frame.func], self.code.clone());
        item.frames.push(frame);
        item.base = frame.base;
        let count = code[frame.func].params.last().map_or(0, |last| last.end as usize);
        item.cells[frame.base..][..count].copy_from_slice(&args[..count]);
        for (param, cells) in func.params.iter().zip(&code[frame.func].params) {
            let Some(size) = param.by_value.map(|ty| self.module.types.size(ty)) else { continue };
            let from = self
                .memory
                .locate(item.cells(cells)[0], size, "reads")
                .map_err(|message| Diagnostic::error(func.span, message))?;
            let copy = self.private_object(item, param.value, size)?;
            self.memory.copy((copy.object, 0), from, size as usize);
            item.cells[frame.base + cells.start as usize] = copy;
        }
        Ok(())
    }

    fn private_object(&mut self, item: &mut Item, value: Value, size: u64) -> Result<Cell> {
        let key = (item.frames.len(), item.frame().func, value);
        if let Some(&known) = item.objects.get(&key) {
            self.memory.forget(known.object);
            return Ok(known);
        }
        let name =
            self.module.functions[key.1].name_of(value).map_or("a private variable".into(), |name| format!("'{name}'"));
        let pointer = self.memory.allocate(name, AddressSpace::Private, size, None)?;
        item.objects.insert(key, pointer);
        Ok(pointer)
    }

    pub(super) fn span_of(&self, item: &Item, step: &Step) -> Span {
        self.module.functions[item.frame().func].blame(step.value)
    }

    /// Runs an item until it pauses, or its time is up.
    pub(super) fn resume(&mut self, item: &mut Item) -> Result {
        let (code, deadline) = (self.code.clone(), self.outcome.instructions + TIME_SLICE);
        while item.pause == Pause::Ready && self.outcome.instructions < deadline {
            let (frame, steps) = (item.frame(), &code[item.frame().func].steps);
            if self.outcome.instructions + self.memory.clearing_cost() > self.settings.budget {
                let message =
                    format!("the run is over its budget of {} instructions; does this loop end?", self.settings.budget);
                return Err(
                    self.in_item(Diagnostic::error(self.span_of(item, &steps[frame.step]), message), item.index)
                );
            }
            // Straight on to the next step that changes the flow.
            for (index, step) in steps.iter().enumerate().skip(frame.step) {
                self.outcome.instructions += 1;
                match self.execute(item, step, index) {
                    Ok(true) => {}
                    Ok(false) => break,
                    Err(error) => {
                        return Err(self.in_item(
                            Diagnostic {
                                span: error.span.or(self.module.functions[frame.func].blame(step.value)),
                                ..error
                            },
                            item.index,
                        ));
                    }
                }
            }
        }
        Ok(())
    }

    /// False if the step has set what comes next.
    #[inline]
    fn execute(&mut self, item: &mut Item, step: &Step, index: usize) -> Result<bool> {
        match (step.op, &step.detail) {
            (_, Detail::Gather(sources)) => item.set_each(step, |item, lane| {
                sources[lane].map_or(Cell::UNDEFINED, |cell| item.cells[item.base + cell as usize])
            }),
            (_, Detail::Address(constant, terms)) => {
                item.set_each(step, |item, lane| address(item, step, lane, *constant, terms))
            }
            (_, Detail::Recast(from, to)) => recast(item, step, from, to),
            (_, Detail::Layout(leaves, size)) => self.access(item, step, leaves, *size)?,
            (_, Detail::Edges(edges)) => return self.terminate(item, step, edges, index).map(|()| false),
            (Op::Select, _) => item.set_each(step, |item, lane| {
                let condition = item.arg(step, 0, lane);
                let chosen = item.arg(step, if condition.bits != 0 { 1 } else { 2 }, lane);
                if condition.undefined & 1 == 0 { chosen } else { Cell { undefined: u64::MAX, ..chosen } }
            }),
            (Op::Freeze, _) => item.set_each(step, |item, lane| item.arg(step, 0, lane)),
            (Op::ExtractElement, _) => item.set_each(step, |item, _| {
                item.cells(&step.args[0]).get(lane_index(item.arg(step, 1, 0))).copied().unwrap_or(Cell::UNDEFINED)
            }),
            (Op::InsertElement, _) => item.set_each(step, |item, lane| {
                item.arg(step, usize::from(lane == lane_index(item.arg(step, 2, 0))), lane)
            }),
            (Op::Alloca(ty, _), _) => {
                let pointer = self.private_object(item, step.value, self.module.types.size(ty))?;
                item.set(step, 0, pointer);
            }
            (Op::Fence(ordering, scope), _) if ordering.releases() => self.memory.clock.release(scope),
            (Op::Fence(..), _) => {}
            (Op::Call(callee), _) => return self.call(item, step, callee, index).map(|()| false),
            (Op::InlineAsm(_), _) => {
                bail!(Span::NONE, "the interpreter cannot run inline assembly; the AMDGPU simulator can")
            }
            (Op::Intrinsic(intrinsic), _) if intrinsic.traits().contains(Traits::CONVERGENT) => {
                item.go_to(index);
                let is_of_sub_group =
                    super::code::is_of_sub_group(&self.module.functions[item.frame().func], step.value);
                item.pause = if is_of_sub_group { Pause::SubGroup } else { Pause::Group };
                return Ok(false);
            }
            (Op::Intrinsic(intrinsic), _) if !intrinsic.traits().contains(Traits::LANEWISE) => {
                self.builtin(item, step, intrinsic)?
            }
            _ if self.settings.rounding_noise != 0 => {
                self.flush_operands(item, step);
                item.set_each(step, |item, lane| arithmetic(item, step, lane));
                self.disturb(item, step);
                self.flush(item, step, step.to, &step.result);
            }
            _ => item.set_each(step, |item, lane| arithmetic(item, step, lane)),
        }
        Ok(true)
    }

    fn call(&mut self, item: &mut Item, step: &Step, callee: Func, index: usize) -> Result {
        if !self.module.functions[callee].has_body() {
            bail!(Span::NONE, "'{}' has no body, so the interpreter cannot run it", self.module.functions[callee].name);
        }
        if item.frames.len() > MAX_CALL_DEPTH || item.cells.len() > MAX_STACK_CELLS {
            bail!(Span::NONE, "the stack overflows after {} calls", item.frames.len());
        }
        let args: SmallVec<[Cell; 8]> = step.args.iter().flat_map(|arg| item.cells(arg)).copied().collect();
        let frame = Frame { func: callee, step: 0, base: item.cells.len() };
        item.go_to(index);
        item.cells.extend(&self.code[callee].frame);
        self.enter(item, frame, &args)
    }

    fn terminate(&mut self, item: &mut Item, step: &Step, edges: &[Edge], index: usize) -> Result {
        let taken = match step.op {
            Op::Return => {
                self.leave(item, step);
                return Ok(());
            }
            Op::Unreachable => bail!(Span::NONE, "the run reaches a place that the program says cannot be reached"),
            Op::Jump => 0,
            _ => {
                let tested = item.arg(step, 0, 0);
                self.require_defined(item, step, tested.undefined & bit_mask(step.from.bits()), "decides this branch");
                let case =
                    || (1..step.args.len()).find(|&case| item.arg(step, case, 0).bits == tested.bits).unwrap_or(0);
                if step.op == Op::Branch { usize::from(tested.bits == 0) } else { case() }
            }
        };
        let next = item.follow(&edges[taken]);
        if edges[taken].reconverges {
            item.pause = Pause::Latch(next);
        }
        item.go_to(if edges[taken].reconverges { index } else { next });
        Ok(())
    }

    fn leave(&mut self, item: &mut Item, step: &Step) {
        let results: SmallVec<[Cell; 4]> = step.args.iter().flat_map(|arg| item.cells(arg)).copied().collect();
        item.frames.pop();
        let Some(&caller) = item.frames.last() else { return item.pause = Pause::Ended };
        item.cells.truncate(item.base);
        item.base = caller.base;
        results
            .into_iter()
            .enumerate()
            .for_each(|(lane, cell)| item.set(&self.code[caller.func].steps[caller.step], lane, cell));
        item.go_to(caller.step + 1);
    }

    #[inline]
    pub(super) fn require_defined(&mut self, item: &Item, step: &Step, undefined: u64, what: &'static str) {
        if undefined != 0 {
            let span = self.span_of(item, step);
            self.warn(what, span, item.index, |_| Diagnostic::warning(span, format!("an uninitialised value {what}")));
        }
    }
}

fn lane_index(index: Cell) -> usize {
    index.bits.min(u16::MAX.into()) as usize
}

#[inline]
fn address(item: &Item, step: &Step, lane: usize, constant: i64, terms: &[(usize, u32, u64)]) -> Cell {
    let mut pointer = item.arg(step, 0, lane);
    pointer.bits = pointer.bits.wrapping_add_signed(constant);
    for &(slot, width, stride) in terms {
        let index = item.arg(step, slot, lane);
        pointer.bits = pointer.bits.wrapping_add((sign_extend(index.bits, width) as u64).wrapping_mul(stride));
        pointer.undefined |= index.undefined & bit_mask(width);
    }
    Cell { bits: pointer.bits & bit_mask(step.to.bits()), ..pointer }
}

fn recast(item: &mut Item, step: &Step, from: &[Leaf], to: &[Leaf]) {
    let size = from.last().map_or(0, |last| (last.first_bit + u64::from(last.bits)).div_ceil(8));
    let [mut bits, mut undefined] = [(); 2].map(|()| SmallVec::<[u8; 32]>::from_elem(0, size as usize));
    for (&leaf, cell) in from.iter().zip(item.cells(&step.args[0])) {
        memory::put(&mut bits, leaf, cell.bits);
        memory::put(&mut undefined, leaf, cell.undefined);
    }
    item.set_each(step, |_, lane| Cell {
        bits: memory::get(&bits, to[lane]),
        undefined: memory::get(&undefined, to[lane]),
        object: 0,
    });
}

#[inline]
fn arithmetic(item: &Item, step: &Step, lane: usize) -> Cell {
    let mut args = [Cell::default(); 3];
    args.iter_mut().enumerate().take(step.args.len()).for_each(|(slot, arg)| *arg = item.arg(step, slot, lane));
    let Some(bits) = eval::scalar(step.op, step.from, step.to, &args.map(|arg| arg.bits)) else {
        return Cell::UNDEFINED;
    };
    let object = if step.op == Op::Cast(CastOp::AddrSpaceCast) { args[0].object } else { 0 };
    if args.iter().all(|arg| arg.undefined == 0) {
        return Cell { bits, undefined: 0, object };
    }
    // Logic, shifts and resizing are followed bit by bit, since programs mask off what they never set.
    let [left, right, _] = args.map(|arg| Cell { undefined: arg.undefined & bit_mask(step.from.bits()), ..arg });
    let either = left.undefined | right.undefined | args[2].undefined;
    let undefined = match step.op {
        _ if either == 0 => 0,
        Op::Binary(BinaryOp::And) => either & (left.bits | left.undefined) & (right.bits | right.undefined),
        Op::Binary(BinaryOp::Or) => either & (!left.bits | left.undefined) & (!right.bits | right.undefined),
        Op::Binary(BinaryOp::Xor) => either,
        Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul) => either | either.wrapping_neg(),
        Op::Binary(op) if op.is_shift() && right.undefined == 0 => {
            eval::binary(op, step.to, left.undefined, right.bits).unwrap_or(u64::MAX)
        }
        Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt | CastOp::Bitcast)) => {
            eval::cast(op, step.from, step.to, left.undefined)
        }
        _ => u64::MAX,
    };
    Cell { bits, undefined, object }
}
