//! Turns the flow of one lane into that of the wave, with the instructions that switch lanes on and off.
//!
//! Follows the plan of [`divergence`](crate::divergence). A block at which lanes wait gets a guard that
//! sets `exec`, and skips the block if that is empty. Runs after VGPR allocation, so it knows which blocks
//! are really empty.

mod variables;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use variables::{State, Variable};

use crate::mir::Opcode::{self, *};
use crate::mir::{Bank, Block, BlockId, Entry, Format, Function, Inst, Operand, Options, Traits};
use crate::target::MaskOp;

/// Code that costs less than this is run with no lanes rather than skipped.
const SKIP_COST: u32 = 8;

#[derive(Clone, Default)]
struct Node {
    /// The new edges that lead here so far: a block, which of its successors it is, and the variables there.
    arrivals: Vec<(BlockId, usize, State)>,
    mask_phis: Vec<Inst>,
    /// Nothing in it needs `exec` to be set.
    is_idle: bool,
    must_save: bool,
    saved: Option<Operand>,
    /// The mask of the lanes that its branch sends to the first successor.
    condition: Option<Operand>,
    /// For a header: its new block, and the variables in registers that the loop adds to.
    start: BlockId,
    carried: SmallVec<[Variable; 2]>,
}

struct Lowering<'f> {
    func: &'f mut Function,
    old: Vec<Block>,
    nodes: Vec<Node>,
    /// The variables that are not in registers, each with its first spill slot.
    slots: FxHashMap<Variable, u32>,
    state: State,
    span: ir::Span,
    pressure: [u16; 2],
}

pub(crate) fn insert_exec_masks(func: &mut Function) {
    func.checkable = None;
    let mut old = std::mem::take(&mut func.blocks);
    let mut nodes = survey(&mut old, func.convention != ir::Convention::Function);
    let slots = variables::plan(func, &old, &mut nodes);
    let mut lowering = Lowering { span: func.span, func, old, nodes, slots, state: State::new(), pressure: [0; 2] };
    (0..lowering.old.len()).for_each(|block| lowering.block(block));
}

fn survey(blocks: &mut [Block], is_entry_point: bool) -> Vec<Node> {
    let mut nodes = vec![Node::default(); blocks.len()];
    for (node, block) in nodes.iter_mut().zip(&mut *blocks) {
        node.mask_phis = block.insts.extract_if(..block.phi_count(), |inst| inst.op == MaskPhi).collect();
        block.insts.retain(|inst| match inst.op {
            Phi | Undefined => inst.defs()[0].is_in(Bank::Scalar),
            Move => {
                inst.defs()[0].is_in(Bank::Scalar)
                    || inst.defs()[0].reg != inst.args()[0].reg
                    || inst.defs()[0].reg == crate::mir::reg::NONE
            }
            _ => true,
        });
    }
    for (at, block) in blocks.iter().enumerate().rev() {
        let (last, next) = (&block.insts[block.insts.len() - 1], block.succs.first().copied());
        let passes_on = last.op == Jump && next.is_some_and(|next| blocks[next].flow.entry != Entry::Direct);
        nodes[at].is_idle =
            block.insts.len() == 1 && (passes_on || last.op == Return && is_entry_point && last.args().is_empty());
        let is_gathered =
            next.is_some_and(|next| blocks[next].flow.entry == Entry::Gather || !nodes[next].mask_phis.is_empty());
        if !nodes[at].is_idle || is_gathered {
            match block.flow.entry {
                Entry::Restore(source) => nodes[source].must_save = true,
                Entry::Edge if block.preds[0] + 1 != at => nodes[block.preds[0]].must_save = true,
                _ => {}
            }
        }
    }
    nodes
}

/// What running an instruction with no active lane costs, if it does no harm.
fn idle_cost(inst: &Inst) -> Option<u32> {
    match inst.memory() {
        Some(memory) if memory.is_scalar() => None,
        Some(memory) => Some(if memory.is_load() { 4 } else { 2 }),
        None if inst.op == Jump => Some(0),
        None if inst.op.is(Traits::PINNED | Traits::CROSS_LANE)
            || inst.op.format() == Format::Text
            || inst.writes_exec() =>
        {
            None
        }
        None => Some(1),
    }
}

impl Lowering<'_> {
    fn current(&mut self) -> &mut Block {
        self.func.blocks.last_mut().expect("a block is open")
    }

    fn push(&mut self, inst: Inst) {
        self.current().insts.push(inst);
    }

    fn inst(&self, op: Opcode) -> Inst {
        let mut inst = Inst::new(op, self.span);
        inst.pressure = self.pressure;
        inst
    }

    fn write(&mut self, op: MaskOp, result: Operand, operands: &[Operand]) -> Operand {
        let inst = operands
            .iter()
            .fold(self.inst(self.func.target.mask_op(op)).def(&result), |inst, operand| inst.arg(operand));
        self.push(inst);
        result
    }

    fn compute(&mut self, op: MaskOp, operands: &[Operand]) -> Operand {
        let result = self.func.mask();
        self.write(op, result, operands)
    }

    fn open(&mut self, at: BlockId) -> BlockId {
        let name = self.old[at].name.take();
        self.func.blocks.push(Block { flow: self.old[at].flow, name, ..Block::default() });
        self.func.blocks.len() - 1
    }

    /// Ends the current block. Each target is a block of the old graph, or `None` for the next new block.
    fn close(&mut self, op: Opcode, targets: &[Option<BlockId>], at: BlockId) {
        let (from, inst) = (self.func.blocks.len() - 1, self.inst(op));
        self.push(inst);
        self.current().succs = targets.iter().map(|_| from + 1).collect();
        for (slot, &target) in targets.iter().enumerate() {
            match target {
                Some(header) if self.old[header].preds.last().is_some_and(|&latch| header <= at && latch == at) => {
                    self.go_back(from, slot, header)
                }
                Some(target) => self.nodes[target].arrivals.push((from, slot, self.state.clone())),
                None => {
                    let next = self.open(at);
                    self.func.blocks[next].preds.push(from);
                }
            }
        }
    }

    /// Starts the new block that the edges to an old one lead to.
    fn arrive(&mut self, at: BlockId) {
        let mut arrivals = std::mem::take(&mut self.nodes[at].arrivals);
        let is_header = self.old[at].flow.header == Some(at);
        if let [(from, _, state)] = &mut arrivals[..]
            && *from + 1 == self.func.blocks.len()
            && !is_header
            && self.current().insts.pop_if(|last| last.op == Jump).is_some()
        {
            self.state = std::mem::take(state);
            return self.current().succs.clear();
        }
        let start = self.open(at);
        self.nodes[at].start = start;
        for (from, slot, _) in &arrivals {
            self.func.blocks[*from].succs[*slot] = start;
            self.func.blocks[start].preds.push(*from);
        }
        self.join_variables(at, &arrivals);
    }

    /// The operation that gives the lanes that wait at a block.
    fn waiting_lanes(&mut self, at: BlockId) -> Option<(MaskOp, SmallVec<[Operand; 2]>)> {
        let (target, waiting) = (self.func.target, self.take(Variable::Waiting(at)));
        let (op, operands): (_, &[Operand]) = match self.old[at].flow.entry {
            Entry::Direct => return None,
            Entry::Restore(source) => (MaskOp::Move, &[self.nodes[source].saved?]),
            Entry::Gather => (MaskOp::Move, &[waiting.unwrap_or(target.mask(false))]),
            Entry::Edge => {
                let pred = self.old[at].preds[0];
                let (all, condition) =
                    (if pred + 1 == at { target.exec() } else { self.nodes[pred].saved? }, self.nodes[pred].condition?);
                (if self.old[pred].succs[0] == at { MaskOp::And } else { MaskOp::AndNot }, &[all, condition])
            }
        };
        Some((op, SmallVec::from_slice(operands)))
    }

    fn block(&mut self, at: BlockId) {
        let (target, flow, exec) = (self.func.target, self.old[at].flow, self.func.target.exec());
        let mut insts = std::mem::take(&mut self.old[at].insts);
        self.pressure = insts[0].pressure;
        self.arrive(at);
        for phi in self.nodes[at].mask_phis.clone() {
            let result = Operand::of(phi.defs());
            match self.take(Variable::Phi(result[0].value)) {
                Some(value) => result.iter().zip(value.iter()).for_each(|(&to, &from)| {
                    let copy = self.inst(Move).def(&[to]).arg(&[from]);
                    self.push(copy);
                }),
                None => _ = self.write(MaskOp::Move, result, &[target.mask(false)]),
            }
        }
        let (lanes, terminator) = (self.waiting_lanes(at), insts.pop().expect("a block has a terminator"));
        let succs = self.old[at].succs.clone();
        if self.nodes[at].is_idle && terminator.op == Jump && flow.entry != Entry::Direct {
            if let Some((op, operands)) = lanes.filter(|_| self.gathers(succs[0])) {
                let lanes = if op == MaskOp::Move { operands[0] } else { self.compute(op, &operands) };
                self.gather(at, succs[0], lanes);
            }
            return self.close(Jump, &[flow.next], at);
        }
        if let Some((op, operands)) = lanes.filter(|_| !self.nodes[at].is_idle) {
            self.set_exec(op, &operands);
            let cost = insts.iter().chain([&terminator]).try_fold(0, |sum, inst| Some(sum + idle_cost(inst)?));
            let falls_through = flow.next == flow.skip
                && succs.len() == 1
                && succs[0] > at
                && cost.is_some_and(|cost| cost < SKIP_COST);
            if flow.skip.is_some() && !matches!(flow.entry, Entry::Restore(_)) && !falls_through {
                self.close(SBranchExecZ, &[flow.skip, None], at);
            }
        }

        let keeps_lanes = !insts.iter().any(Inst::writes_exec);
        self.body(insts);
        if at == 0 {
            self.clear_slots(0..self.func.usage.lanes);
        }
        (self.span, self.pressure) = (terminator.span, terminator.pressure);
        let condition = (terminator.op == Branch).then(|| terminator.operand(0));
        self.nodes[at].condition = condition;
        for (index, &next) in
            succs.iter().enumerate().filter(|&(_, &next)| self.gathers(next)).collect::<SmallVec<[_; 2]>>()
        {
            let lanes = match condition {
                None => exec,
                Some(mask) if index == 0 && terminator.options.contains(Options::EXACT_MASK) => mask,
                Some(mask) => self.compute(if index == 0 { MaskOp::And } else { MaskOp::AndNot }, &[exec, mask]),
            };
            self.gather(at, next, lanes);
        }
        if self.nodes[at].must_save {
            let known = if let Entry::Restore(source) = flow.entry {
                self.nodes[source].saved.filter(|_| keeps_lanes)
            } else {
                None
            };
            self.nodes[at].saved = Some(known.unwrap_or_else(|| self.compute(MaskOp::Move, &[exec])));
        }
        match (terminator.op, condition) {
            (Return, _) => self.push(terminator),
            (BranchScc, _) => self.close(
                if terminator.number() == 0 { SBranchScc1 } else { SBranchScc0 },
                &[Some(succs[0]), Some(succs[1])],
                at,
            ),
            (_, Some(mask)) if succs[0] <= at => {
                self.write(MaskOp::And, exec, &[exec, mask]);
                self.close(SBranchExecNz, &[Some(succs[0]), None], at);
                self.close(Jump, &[flow.next], at);
            }
            _ => self.close(Jump, &[if succs[0] <= at { Some(succs[0]) } else { flow.next }], at),
        }
    }

    fn set_exec(&mut self, op: MaskOp, operands: &[Operand]) {
        let (target, exec) = (self.func.target, self.func.target.exec());
        let saves =
            |last: &mut Inst| last.op == target.mask_op(MaskOp::Move) && last.operand(0) == exec && !last.has_effect();
        match self.current().insts.pop_if(|last| op == MaskOp::And && operands[0] == exec && saves(last)) {
            Some(save) => self.write(MaskOp::AndSaveExec, Operand::of(save.defs()), &operands[1..]),
            None => self.write(op, exec, operands),
        };
    }

    /// In whole quad mode, helper lanes are switched off around what writes memory or exports.
    fn body(&mut self, mut insts: Vec<Inst>) {
        let Some(pixels) = self.func.live_pixels else { return self.current().insts.append(&mut insts) };
        let is_visible = |inst: &Inst| match inst.memory() {
            Some(memory) => !memory.is_load() && !memory.mode.contains(crate::mir::Mode::PRIVATE),
            None => inst.op == Export || inst.op == Image && inst.has_effect(),
        };
        for run in insts.chunk_by(|one, next| is_visible(one) == is_visible(next)) {
            let quads = is_visible(&run[0]).then(|| self.compute(MaskOp::AndSaveExec, &[pixels]));
            self.current().insts.extend_from_slice(run);
            quads.into_iter().for_each(|quads| _ = self.write(MaskOp::Move, self.func.target.exec(), &[quads]));
        }
    }
}
