//! Instruction selection. This file has the state that its parts share, and the walk over a function.
//!
//! It needs scalar arithmetic on 32 and 64 bits, GEPs that add bytes, no switches, reducible control
//! flow and no critical edges.

mod arithmetic;
mod atomics;
mod calls;
mod conditions;
mod declarations;
mod images;
mod intrinsics;
mod memory;
mod patterns;
mod variables;

use std::fmt;
use std::rc::Rc;

use cranelift_entity::{EntitySet, SecondaryMap};
use ir::analysis::{Cfg, Dominators, Loops};
use ir::{AddressSpace, Block, CastOp, Function, Listing, Module, Namer, Op, Result, Span, Type, Value, bail};
use passes::Settings;
use smallvec::SmallVec;

pub(crate) use self::atomics::atomic_operation;
use self::declarations::ModuleScope;
pub(crate) use self::intrinsics::is_native;
use self::patterns::Patterns;
use crate::machine::{Address, Class, Code, Exit, Inst, MachineBlock, Operand, Operands, Program, Register};
use crate::opcodes::Opcode;

pub(crate) fn select(mut module: Module, formats: &[passes::PrintfFormat], settings: &Settings) -> Result<Program> {
    for func in module.functions.values_mut().filter(|func| func.has_body()) {
        func.remove_trivial_phis();
    }
    let mut scope = ModuleScope::new(&module, settings)?;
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

/// Where selection keeps an IR value.
#[derive(Clone)]
enum Held {
    /// A constant stands for each member of a vector or aggregate too.
    Scalar(Operand),
    /// A pointer that is not computed until a use cannot fold it.
    Place(Address),
    Members(Rc<[Held]>),
}

/// A type modifier, such as `_u32`.
#[derive(Clone, Copy)]
struct Typed(char, u32);

const U32: Typed = Typed('u', 32);

impl fmt::Display for Typed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "_{}{}", self.0, self.1)
    }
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
        sign_extended.extend(extensions.map(|inst| arithmetic::loaded_as(func, func.arg(inst, 0))));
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
                self.blocks[self.block].inversion = self.inversion(condition).unwrap_or_default();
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

    /// The bits of the register that holds a scalar.
    fn width(&self, ty: Type) -> u32 {
        match self.scope.stored_bits(ty) {
            _ if ty == Type::BOOL => 1,
            bits => bits.max(32),
        }
    }

    /// `letter` is for integers. Floats have `f`.
    fn typed(&self, letter: char, ty: Type) -> Typed {
        if ty.is_float() { Typed('f', ty.bits()) } else { Typed(letter, self.width(ty)) }
    }

    fn new_register(&mut self, bits: u32) -> Register {
        self.virtual_count += 1;
        Register { class: Class::for_bits(bits), number: self.virtual_count - 1 }
    }

    fn push(&mut self, opcode: Opcode, suffix: impl Into<String>, results: u8, operands: &[Operand]) {
        self.blocks[self.block].insts.push(Inst::new(opcode, suffix, results, operands, self.span));
    }

    /// Emits an instruction whose result has this many bits.
    fn produce(&mut self, opcode: Opcode, suffix: String, bits: u32, sources: &[Operand]) -> Operand {
        let result = Operand::Register(self.new_register(bits));
        let operands: Operands = std::iter::once(result).chain(sources.iter().copied()).collect();
        self.push(opcode, suffix, 1, &operands);
        result
    }

    /// Emits an instruction whose only modifier is the type of its result.
    fn compute(&mut self, opcode: Opcode, ty: Typed, sources: &[Operand]) -> Operand {
        self.produce(opcode, ty.to_string(), ty.1, sources)
    }

    /// Emits an instruction that names the type of its result, then that of its source.
    fn convert(&mut self, opcode: Opcode, to: Typed, from: Typed, source: Operand) -> Operand {
        self.produce(opcode, format!("{to}{from}"), to.1, &[source])
    }

    /// Emits an instruction with a vector of results, and returns them.
    fn produce_many(
        &mut self,
        opcode: Opcode,
        suffix: String,
        (count, bits): (usize, u32),
        sources: &[Operand],
    ) -> Operands {
        let results: Operands = (0..count).map(|_| Operand::Register(self.new_register(bits))).collect();
        let mut operands = vector(&results);
        let written = operands.len() as u8;
        operands.extend_from_slice(sources);
        self.push(opcode, suffix, written, &operands);
        results
    }

    fn hold(&mut self, value: Value) -> Held {
        let func = self.func;
        match func.op(value) {
            Op::Const(bits) => Held::Scalar(Operand::Immediate(bits, func.ty(value).scalar())),
            Op::Undef => Held::Scalar(Operand::Immediate(0, func.ty(value).scalar())),
            Op::ConstAggregate => Held::Members(func.args(value).iter().map(|&member| self.hold(member)).collect()),
            Op::Global(global) => Held::Place(Address::of(self.scope.variable_of(global))),
            _ => self.held[value].clone().expect("a definition is selected before its uses"),
        }
    }

    fn member_of(&mut self, whole: Value, index: u64) -> Held {
        member(&self.hold(whole), self.scope.module.types.member(self.func.ty(whole), index).0, index)
    }

    fn operand(&mut self, value: Value) -> Operand {
        let held = self.hold(value);
        self.materialize(&held, self.func.ty(value))
    }

    fn materialize(&mut self, held: &Held, ty: Type) -> Operand {
        match (held, ty) {
            // Address 0 is a real place in these segments.
            (
                Held::Scalar(Operand::Immediate(0, Type::Ptr(_))),
                Type::Ptr(space @ (AddressSpace::Local | AddressSpace::Private)),
            ) => self.produce(Opcode::NullPtr, format!("{}_u32", self.scope.segment(space)), 32, &[]),
            (&Held::Scalar(operand), _) => operand,
            (&Held::Place(address), _) => self.compute_address(address, self.width(ty)),
            (Held::Members(_), _) => unreachable!("only scalars are operands"),
        }
    }

    fn register(&mut self, value: Value) -> Register {
        let operand = self.operand(value);
        self.in_register(operand, self.width(self.func.ty(value)))
    }

    fn in_register(&mut self, operand: Operand, bits: u32) -> Register {
        operand.register().unwrap_or_else(|| {
            let register = self.new_register(bits);
            self.blocks[self.block].insts.push(Inst::copy(register, operand.untyped(), self.span));
            register
        })
    }

    fn refuse<T>(&self, message: &str) -> Result<T> {
        bail!(self.span, "{message}")
    }
}

/// `ty` is the member's type. One that lies past the end is undefined.
fn member(whole: &Held, ty: Type, index: u64) -> Held {
    let bits = match whole {
        Held::Members(members) if index < members.len() as u64 => return members[index as usize].clone(),
        &Held::Scalar(Operand::Immediate(bits, _)) => bits,
        _ => 0,
    };
    Held::Scalar(Operand::Immediate(bits, ty.scalar()))
}

/// Several operands go in parentheses.
fn vector(lanes: &[Operand]) -> Operands {
    match lanes {
        [_] => Operands::from_slice(lanes),
        _ => [&[Operand::Open], lanes, &[Operand::Close]].into_iter().flatten().copied().collect(),
    }
}

fn vector_modifier(lanes: usize) -> &'static str {
    ["", "_v2", "_v3", "_v4"][lanes - 1]
}
