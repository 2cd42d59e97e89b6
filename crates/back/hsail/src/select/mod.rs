//! Instruction selection. This file has the state that its parts share, and the walk over a function.
//!
//! It needs scalar arithmetic on 32 and 64 bits, GEPs that add bytes, no switches, reducible control
//! flow and no critical edges.

mod arithmetic;
mod atomics;
mod calls;
mod conditions;
mod conversions;
mod declarations;
mod images;
mod intrinsics;
mod memory;
mod operands;
mod packed;
mod patterns;
mod variables;

use cranelift_entity::{EntitySet, SecondaryMap};
use ir::analysis::{Cfg, Dominators, Loops};
use ir::{Block, CastOp, Function, Listing, Module, Namer, Op, Result, Span, Type, Value, bail};
use smallvec::SmallVec;

pub(crate) use self::atomics::atomic_operation;
use self::declarations::ModuleScope;
pub(crate) use self::intrinsics::is_native;
use self::operands::{Held, Typed};
use self::patterns::Patterns;
use crate::machine::{Code, Exit, MachineBlock, Operand, Program};
use crate::opcodes::Opcode;

pub(crate) fn select(mut module: Module, formats: &[passes::PrintfFormat]) -> Result<Program> {
    for func in module.functions.values_mut().filter(|func| func.has_body()) {
        func.remove_trivial_phis();
    }
    let mut scope = ModuleScope::new(&module)?;
    let functions =
        module.definitions().map(|(id, _)| Selector::new(&mut scope, id).function()).collect::<Result<_>>()?;
    Ok(scope.finish(functions, formats))
}

/// Orders the blocks, with each loop in one piece. The block on a split edge comes straight after its branch, so
/// that what it copies is not held through the other arm, whose results can then take the same registers.
fn lay_out(func: &Function) -> Loops {
    let is_edge = |block: Block| func.insts(block).len() == 1 && func.successors(block).len() == 1;
    let mut successors: SecondaryMap<Block, SmallVec<[Block; 2]>> = SecondaryMap::new();
    for &block in &func.layout {
        successors[block] = match *func.successors(block) {
            [first, second] if is_edge(second) && !is_edge(first) => [second, first].into(),
            ref targets => targets.into(),
        };
    }
    let cfg = Cfg::from_edges(func.entry(), func.blocks.len(), &|block| &successors[block]);
    Loops::new(&cfg, &Dominators::new(&cfg))
}

struct Selector<'s, 'm> {
    scope: &'s mut ModuleScope<'m>,
    id: ir::Func,
    func: &'m Function,
    head: Listing,
    blocks: SecondaryMap<Block, MachineBlock>,
    block: Block,
    span: Span,
    virtual_count: u32,
    held: SecondaryMap<Value, Option<Held>>,
    use_counts: SecondaryMap<Value, u32>,
    /// Narrow values that are best loaded with their sign.
    sign_extended: EntitySet<Value>,
    patterns: Patterns,
    /// Where the instruction that gives each truth value stands.
    condition_sites: SecondaryMap<Value, Option<(Block, usize)>>,
    /// The blocks that branch on each truth value.
    branches: SecondaryMap<Value, SmallVec<[Block; 2]>>,
    /// The names that start with `%`.
    locals: Namer,
    frame: calls::Frame,
}

fn namer() -> Namer {
    Namer::new(|c| c.is_ascii_alphanumeric() || c == '_' || c == '.', ".")
}

impl<'s, 'm> Selector<'s, 'm> {
    fn new(scope: &'s mut ModuleScope<'m>, id: ir::Func) -> Self {
        let func = &scope.module.functions[id];
        let extensions = func.all_insts().filter(|&inst| func.op(inst) == Op::Cast(CastOp::SExt));
        let mut sign_extended = EntitySet::new();
        sign_extended.extend(extensions.map(|inst| conversions::loaded_as(func, func.arg(inst, 0))));
        Selector {
            scope,
            id,
            func,
            head: Listing::default(),
            blocks: SecondaryMap::new(),
            block: func.entry(),
            span: func.span,
            virtual_count: 0,
            held: SecondaryMap::with_capacity(func.value_count()),
            use_counts: func.use_counts(),
            sign_extended,
            patterns: Patterns::default(),
            condition_sites: SecondaryMap::new(),
            branches: SecondaryMap::new(),
            locals: namer(),
            frame: calls::Frame::default(),
        }
    }

    fn function(mut self) -> Result<Code> {
        let func = self.func;
        let loops = lay_out(func);
        let layout = loops.nested_order().to_vec();
        self.patterns = Patterns::find(func, &layout, &self.use_counts);
        self.enter()?;
        let mut labels = namer();
        for (index, &block) in layout.iter().enumerate() {
            let name = func.blocks[block].name.as_deref().map_or_else(|| format!("BB{index}"), str::to_owned);
            self.blocks[block].label = labels.identifier("", &name);
            for &phi in func.phis(block) {
                let register = self.new_register(self.width(func.ty(phi)));
                self.blocks[block].phis.push(register);
                self.held[phi] = Some(Held::Scalar(Operand::Register(register)));
            }
        }
        let mut incoming: SecondaryMap<Block, Vec<(Value, Value)>> = SecondaryMap::new();
        for &phi in layout.iter().flat_map(|&block| func.phis(block)) {
            func.incoming(phi).for_each(|(from, value)| incoming[from].push((phi, value)));
        }
        for &block in &layout {
            self.block = block;
            for &inst in &func.insts(block)[func.phis(block).len()..] {
                self.span = func.blame(inst);
                let before = self.blocks[block].insts.len();
                self.held[inst] = self.instruction(inst)?;
                if func.ty(inst) == Type::BOOL && self.blocks[block].insts.len() > before {
                    self.condition_sites[inst] = Some((block, self.blocks[block].insts.len() - 1));
                }
            }
            for &(phi, value) in incoming[block].iter().filter(|&&(_, value)| func.op(value) != Op::Undef) {
                let copy = (self.register(phi), self.operand(value).untyped());
                self.blocks[block].copies.push(copy);
            }
        }
        Ok(Code {
            inversions: self.branches.keys().filter_map(|condition| self.inversion(condition)).collect(),
            head: self.head,
            layout,
            blocks: self.blocks,
            loops,
            virtual_count: self.virtual_count,
            register_counts: [0; 3],
        })
    }

    fn instruction(&mut self, inst: Value) -> Result<Option<Held>> {
        let func = self.func;
        let result = match func.op(inst) {
            _ if self.patterns.is_absorbed(inst) => return Ok(None),
            Op::Binary(op) => self.binary(inst, op),
            Op::FNeg => self.lanewise(inst, Opcode::Neg, 'f'),
            Op::ICmp(_) | Op::FCmp(_) => self.compare(inst),
            Op::Cast(op) => self.cast(inst, op),
            Op::Select => {
                let sources = func.operands::<3>(inst).map(|arg| self.operand(arg).untyped());
                self.compute(Opcode::Cmov, Typed('b', self.width(func.ty(inst))), &sources)
            }
            Op::Freeze => return Ok(Some(self.hold(func.arg(inst, 0)))),
            Op::Compose => return Ok(Some(Held::Members(func.args(inst).iter().map(|&arg| self.hold(arg)).collect()))),
            Op::ExtractValue(index) => return Ok(Some(self.member_of(func.arg(inst, 0), index.into()))),
            Op::ExtractElement => return Ok(Some(self.member_of(func.arg(inst, 0), func.constant_arg(inst, 1)))),
            Op::Alloca(ty, align) => return self.alloca(inst, ty, align).map(Some),
            Op::Gep(_) => return Ok(Some(self.offset(inst))),
            Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) | Op::CmpXchg(access) => {
                return self.access(inst, access);
            }
            Op::Fence(ordering, scope) => {
                self.fence(ordering, scope);
                return Ok(None);
            }
            Op::Call(callee) => return self.call(inst, callee),
            Op::Intrinsic(intrinsic) => return self.intrinsic(inst, intrinsic),
            op if op.is_terminator() => return self.terminator(inst).map(|()| None),
            op => unreachable!("{op:?} is gone after lowering"),
        };
        Ok(Some(Held::Scalar(result)))
    }

    fn terminator(&mut self, inst: Value) -> Result {
        let func = self.func;
        self.blocks[self.block].exit_span = self.span;
        self.blocks[self.block].exit = match (func.args(inst), func.targets(inst)) {
            (&[condition], &[if_true, if_false]) if if_true != if_false => {
                self.branches[condition].push(self.block);
                Exit::Branch { condition: self.register(condition), targets: [if_true, if_false] }
            }
            (_, &[target, ..]) => Exit::Jump(target),
            (result, []) => {
                self.leave(result.first().copied())?;
                Exit::Written
            }
        };
        Ok(())
    }

    fn refuse<T>(&self, message: &str) -> Result<T> {
        bail!(self.span, "{message}")
    }
}
