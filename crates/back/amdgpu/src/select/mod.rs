//! Instruction selection.
//!
//! An operation goes to the scalar unit if its operands are there and that unit has it. Every boolean
//! is a lane mask, whose bits for inactive lanes mean nothing. Values narrower than a word have garbage
//! above them, and vectors are packed as in memory. Each IR instruction is selected, even if its users
//! fold it in: dead code goes afterwards. Operands need not be encodable yet.

mod address;
mod arithmetic;
mod assembly;
mod buffer;
mod builtin;
mod call;
mod choice;
mod compare;
mod convert;
mod division;
pub(crate) mod dpp;
mod emit;
mod float;
mod float_division;
mod graphics;
mod image;
mod inputs;
mod integer;
mod intrinsic;
mod memory;
mod ordering;
mod packed;
mod phis;
mod position;
mod scalar_float;
mod vector;

pub(crate) use builtin::{builtin_class, shared_operands};
use ir::analysis::KnownBits;
use ir::{Op, Result, SecondaryMap, Span, Type, Value, bail};
pub(crate) use memory::widest_access;
pub(crate) use packed::{has_packed_form, packable};
use rustc_hash::FxHashMap;
pub(crate) use scalar_float::has_scalar_float_form;
use smallvec::SmallVec;

use crate::divergence::{Class, Divergence};
use crate::layout::Layout;
use crate::mir::{self, Block, BlockId, Detail, Inst, Opcode, Operand, Options, Word, Words};
use crate::target::{Limits, Target};

struct Selector<'a> {
    module: &'a ir::Module,
    func: &'a ir::Function,
    layout: &'a Layout,
    target: Target,
    plan: &'a Divergence,
    known: KnownBits,
    uses: SecondaryMap<Value, u32>,
    /// How many of a value's uses extend its sign.
    signed_uses: SecondaryMap<Value, u32>,
    values: SecondaryMap<Value, Words>,
    /// For each block, what it gives to the phis of the join that follows it.
    outgoing: Vec<SmallVec<[Value; 2]>>,
    splits: FxHashMap<Value, address::Split>,
    /// Where each alloca lies in the frame, and each struct among a kernel's arguments.
    frame_offsets: FxHashMap<Value, u32>,
    /// Whether a generic pointer may lead to a frame: the function's own, or a caller's.
    sees_frames: bool,
    /// The addresses of symbols, each with the block that computed it.
    addresses: Vec<(ir::Symbol, BlockId, Operand)>,
    facts: Vec<emit::Facts>,
    computed: FxHashMap<emit::Expression, (BlockId, [Operand; 2])>,
    inputs: inputs::Inputs,
    out: mir::Function,
    block: BlockId,
    span: Span,
}

pub(crate) fn select(
    module: &ir::Module,
    id: ir::Func,
    layout: &Layout,
    target: Target,
    limits: Limits,
) -> Result<mir::Function> {
    let func = &module.functions[id];
    let kills = |inst| builtin::called(func, module, inst) == Some("kill");
    let plan = Divergence::new(func, module, target.has(crate::Features::SCALAR_FLOAT), &kills);
    let block = |(node, &block): (&crate::divergence::Node, &ir::Block)| Block {
        insts: Vec::with_capacity(func.insts(block).len() * 2),
        preds: node.preds.clone(),
        succs: node.succs.clone(),
        flow: node.flow,
        name: func.blocks[block].name.clone(),
    };
    let out = mir::Function {
        id,
        name: layout.symbol(ir::Symbol::Function(id)).clone(),
        span: func.span,
        convention: func.convention,
        target,
        limits,
        blocks: plan.nodes.iter().zip(&plan.order).map(block).collect(),
        temp_count: 0,
        names: Vec::new(),
        texts: Vec::new(),
        usage: mir::Usage { lds_bytes: layout.lds_bytes(id), ..mir::Usage::default() },
        scratch_descriptor: 0,
        scratch_offset: 0,
        far_jump: None,
        live_pixels: None,
        checkable: None,
        is_finished: false,
    };
    let mut selector = Selector {
        module,
        func,
        layout,
        target,
        plan: &plan,
        known: KnownBits::new(func),
        uses: func.use_counts(),
        signed_uses: SecondaryMap::new(),
        values: SecondaryMap::with_capacity(func.value_count()),
        outgoing: phis::outgoing(func, &plan),
        splits: FxHashMap::default(),
        sees_frames: func.convention == ir::Convention::Function
            || func.all_insts().any(|inst| matches!(func.op(inst), Op::Alloca(..))),
        frame_offsets: FxHashMap::default(),
        addresses: Vec::new(),
        facts: Vec::with_capacity(func.value_count() * 2),
        computed: FxHashMap::with_capacity_and_hasher(func.value_count().min(4096), Default::default()),
        inputs: inputs::Inputs::default(),
        out,
        block: 0,
        span: func.span,
    };
    selector.run()?;
    Ok(selector.out)
}

impl Selector<'_> {
    fn run(&mut self) -> Result {
        let (func, plan) = (self.func, self.plan);
        for inst in func.all_insts() {
            if func.op(inst) == Op::Cast(ir::CastOp::SExt) {
                self.signed_uses[func.arg(inst, 0)] += 1;
            }
        }
        self.receive_parameters()?;
        self.set_up_modes();
        for (at, &block) in plan.order.iter().enumerate() {
            self.block = at;
            self.create_phis(at);
            for &inst in &func.insts(block)[func.phis(block).len()..] {
                self.span = func.span_of(inst).or(self.span);
                let first_new = self.out.temp_count;
                let words = self.instruction(inst)?;
                self.define(inst, words, first_new);
            }
        }
        self.finish_inputs();
        Ok(())
    }

    fn define(&mut self, value: Value, words: Words, first_new: u32) {
        if let Some(name) = self.func.name_of(value) {
            let new = words.iter().filter(|word| word.is_vgpr() && word.value >= first_new);
            self.out.names.extend(new.map(|word| (word.value, name.clone())));
        }
        self.values[value] = words;
    }

    fn instruction(&mut self, inst: Value) -> Result<Words> {
        let func = self.func;
        let result = match func.op(inst) {
            _ if let Some(words) = self.packed(inst) => return Ok(words),
            Op::Binary(op) if op.is_float() => self.float_binary(inst, op)?,
            Op::Binary(op) => self.integer_binary(inst, op)?,
            Op::FNeg => self.with_sign_applied(inst),
            Op::ICmp(_) | Op::FCmp(_) => self.compare(inst, false),
            Op::Select => return Ok(self.select_value(inst)),
            Op::Cast(op) => return self.cast(inst, op),
            Op::Freeze => {
                let defined = |word: &Word| word.as_constant().map_or(*word, Word::constant);
                return Ok(self.words(func.arg(inst, 0)).iter().map(defined).collect());
            }
            Op::Compose => return Ok(self.compose(inst)),
            Op::ExtractElement | Op::ExtractValue(_) => return self.extract(inst),
            Op::Alloca(ty, align) => self.alloca(inst, ty, align)?,
            Op::Gep(_) => self.gep(inst),
            Op::Load(_) | Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg(_) => return self.access(inst),
            Op::Fence(ordering, scope) => {
                self.fence(ordering, scope, true);
                return Ok(Words::new());
            }
            Op::Call(callee) => return self.call(inst, callee),
            Op::Intrinsic(intrinsic) => return self.intrinsic(inst, intrinsic),
            Op::InlineAsm(asm) => return self.inline_assembly(inst, asm),
            Op::Jump | Op::Branch | Op::Return => return self.terminate(inst).map(|()| Words::new()),
            _ => bail!(self.span, "AMDGPU cannot compile this operation"),
        };
        Ok(Words::from_slice(&result))
    }

    fn terminate(&mut self, inst: Value) -> Result {
        let node = &self.plan.nodes[self.block];
        node.succs.iter().for_each(|&next| self.feed_phis(next));
        let terminator = match node.succs[..] {
            [] => self.give_result(inst)?,
            [_] => Inst::new(Opcode::Jump, self.span),
            [first, ..] => {
                let condition = self.func.arg(inst, 0);
                let is_inverted = self.plan.positions[self.func.targets(inst)[0]] != first;
                if node.is_masked {
                    if self.plan.classes[condition] == Class::Divergent {
                        self.out.usage.divergent_spans.push(self.span);
                    }
                    let mask = self.condition(condition, is_inverted);
                    let options = if self.is_exact(mask) { Options::EXACT_MASK } else { Options::empty() };
                    Inst::new(Opcode::Branch, self.span).arg(&mask).with_options(options)
                } else {
                    let holds_if_clear = self.set_scc(condition) != is_inverted;
                    Inst::new(Opcode::BranchScc, self.span).with(Detail::Number(holds_if_clear.into()))
                }
            }
        };
        self.push(terminator);
        Ok(())
    }

    /// The bits of a scalar, or of a vector's lane, in registers.
    fn scalar_bits(&self, ty: Type) -> u32 {
        match ty.scalar() {
            Type::Ptr(space) => ir::PointerWidths::SEGMENTED.of(space).into(),
            Type::Sampler => 128,
            Type::Image(_) | Type::Event | Type::Foreign(_) => 64,
            scalar => scalar.bits(),
        }
    }

    fn word_count(&self, ty: Type) -> usize {
        if ty == Type::BOOL { self.target.mask_words() } else { self.stored_word_count(ty) }
    }

    /// As a member or an argument, where a boolean is 0 or 1.
    fn stored_word_count(&self, ty: Type) -> usize {
        let types = &self.module.types;
        match ty {
            Type::Array(array) => {
                let (element, length) = types.array_parts(array);
                self.stored_word_count(element).saturating_mul(length as usize)
            }
            Type::Struct(id) => types.struct_data(id).fields.iter().map(|&field| self.stored_word_count(field)).sum(),
            _ => (self.scalar_bits(ty) * u32::from(ty.lanes())).div_ceil(32) as usize,
        }
    }

    fn words(&mut self, value: Value) -> Words {
        let ty = self.func.ty(value);
        match self.func.op(value) {
            Op::Const(bits) if ty == Type::BOOL => Words::from_slice(&self.target.mask(bits != 0)),
            Op::Const(bits) => self.splat(ty, bits),
            Op::Undef => Words::from_elem(Word::UNDEF, self.word_count(ty)),
            Op::ConstAggregate => self.compose(value),
            Op::Global(global) => Words::from_slice(&self.global_address(global)),
            Op::FunctionAddress(callee) => Words::from_slice(&self.symbol_address(ir::Symbol::Function(callee))),
            _ => Words::from_slice(&self.values[value]),
        }
    }

    /// A value of one or two words.
    fn get(&mut self, value: Value) -> Operand {
        match &self.values[value][..] {
            [] => Operand::of(&self.words(value)),
            words => Operand::of(words),
        }
    }

    fn operand(&mut self, inst: Value, index: usize) -> Operand {
        self.get(self.func.arg(inst, index))
    }

    fn is_uniform(&self, value: Value) -> bool {
        self.plan.classes[value] != Class::Divergent
    }
}
