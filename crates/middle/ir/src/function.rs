//! A function's storage: one table of values, and blocks that list the instructions among them.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityList, ListPool, PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    Attributes, Convention, Effects, Extension, Flags, Linkage, Module, Name, Op, Param, Span, Symbol, Traits, Type,
};

/// A parameter, a constant or an instruction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(u32);
entity_impl!(Block, "block");

/// A short list of values that does not borrow its function.
pub type Operands = SmallVec<[Value; 4]>;

#[derive(Clone, Copy, Debug)]
struct ValueData {
    op: Op,
    ty: Type,
    flags: Flags,
    args: EntityList<Value>,
    /// A terminator's targets, or the predecessors that a phi's operands come from.
    blocks: EntityList<Block>,
}

const _: () = assert!(size_of::<ValueData>() <= 40);

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub insts: Vec<Value>,
    pub name: Option<Name>,
    /// What the source asks for the loop that this block heads.
    pub unroll: Option<Unroll>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unroll {
    Never,
    Full,
    Times(u32),
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    pub convention: Convention,
    pub linkage: Linkage,
    pub params: Vec<Param>,
    pub result: Type,
    pub attributes: Attributes,
    pub span: Span,
    /// The blocks in use, in the order of output. The first is the entry, and nothing branches to it.
    pub layout: Vec<Block>,
    pub blocks: PrimaryMap<Block, BlockData>,
    values: PrimaryMap<Value, ValueData>,
    value_lists: ListPool<Value>,
    block_lists: ListPool<Block>,
    spans: PrimaryMap<Value, Span>,
    names: SecondaryMap<Value, Option<Name>>,
    pub(crate) aliases: SecondaryMap<Value, PackedOption<Value>>,
    pub(crate) has_new_aliases: bool,
    pub(crate) constants: FxHashMap<(Op, Type), Value>,
    pub(crate) aggregates: FxHashMap<(Type, Operands), Value>,
}

impl Function {
    /// A declaration with no parameters yet.
    pub fn new(name: Name, result: Type) -> Function {
        Function {
            name,
            convention: Convention::Function,
            linkage: Linkage::External,
            params: Vec::new(),
            result,
            attributes: Attributes::default(),
            span: Span::NONE,
            layout: Vec::new(),
            blocks: PrimaryMap::new(),
            values: PrimaryMap::new(),
            value_lists: ListPool::new(),
            block_lists: ListPool::new(),
            spans: PrimaryMap::new(),
            names: SecondaryMap::new(),
            aliases: SecondaryMap::new(),
            has_new_aliases: false,
            constants: FxHashMap::default(),
            aggregates: FxHashMap::default(),
        }
    }

    /// This function without its body.
    pub fn declaration(&self) -> Function {
        let mut copy = Function::new(self.name.clone(), self.result);
        copy.copy_signature(self);
        copy
    }

    /// Makes this declaration into another function's.
    pub(crate) fn copy_signature(&mut self, from: &Function) {
        (self.name, self.result, self.attributes) = (from.name.clone(), from.result, from.attributes.clone());
        (self.convention, self.linkage, self.span) = (from.convention, from.linkage, from.span);
        self.params.clear();
        self.values.clear();
        self.spans.clear();
        self.params.reserve_exact(from.params.len());
        self.reserve(from.params.len());
        for param in &from.params {
            let added = self.add_param(from.ty(param.value));
            *added = Param { value: added.value, ..param.clone() };
        }
    }

    pub fn add_param(&mut self, ty: Type) -> &mut Param {
        let index = self.params.len();
        let value = self.create(Op::Param(index as u32), ty, &[]);
        self.params.push(Param {
            value,
            by_value: None,
            align: None,
            extension: Extension::None,
            in_register: false,
            no_alias: false,
            read_only: false,
            declared: None,
        });
        &mut self.params[index]
    }

    pub fn has_body(&self) -> bool {
        !self.layout.is_empty()
    }

    /// Such a function has no flow graph worth building.
    pub fn is_single_block(&self) -> bool {
        self.layout.len() == 1
    }

    /// Kernels and shaders, which the hardware starts.
    pub fn is_entry_point(&self) -> bool {
        self.convention != Convention::Function
    }

    /// Makes an entry point an ordinary function, which runs in whatever work-group calls it.
    pub fn demote(&mut self) {
        self.convention = Convention::Function;
        self.attributes.required_group_size = None;
        self.attributes.max_group_size = None;
        self.attributes.required_sub_group_size = None;
    }

    pub fn entry(&self) -> Block {
        self.layout[0]
    }

    /// Adds an empty block at the end of the layout.
    pub fn add_block(&mut self, name: Option<Name>) -> Block {
        let block = self.blocks.push(BlockData { name, ..BlockData::default() });
        self.layout.push(block);
        block
    }

    /// Makes a value that stands in no block yet. Constants have constructors of their own.
    pub fn create(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        let args = EntityList::from_slice(args, &mut self.value_lists);
        self.spans.push(Span::NONE);
        self.values.push(ValueData { op, ty, flags: Flags::empty(), args, blocks: EntityList::new() })
    }

    /// Makes room for so many more values.
    pub fn reserve(&mut self, count: usize) {
        self.values.reserve_exact(count);
        self.spans.reserve_exact(count);
    }

    /// One more than the highest index of a value: the size of a dense side table.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    pub fn op(&self, value: Value) -> Op {
        self.values[value].op
    }

    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    pub fn flags(&self, value: Value) -> Flags {
        self.values[value].flags
    }

    pub fn args(&self, value: Value) -> &[Value] {
        self.values[value].args.as_slice(&self.value_lists)
    }

    pub fn arg(&self, value: Value, index: usize) -> Value {
        self.args(value)[index]
    }

    /// The first `N` operands, for `let [left, right] = func.operands(inst)`.
    pub fn operands<const N: usize>(&self, value: Value) -> [Value; N] {
        *self.args(value).first_chunk().expect("the operation has this many operands")
    }

    pub fn copy_args(&self, value: Value) -> Operands {
        Operands::from_slice(self.args(value))
    }

    /// A terminator's targets, or the predecessor that goes with each operand of a phi.
    pub fn targets(&self, value: Value) -> &[Block] {
        self.values[value].blocks.as_slice(&self.block_lists)
    }

    pub fn span_of(&self, value: Value) -> Span {
        self.spans[value]
    }

    /// The best place to report a problem with a value.
    pub fn blame(&self, value: Value) -> Span {
        self.spans[value].or(self.span)
    }

    /// The source's name for a value. Names need not be unique.
    pub fn name_of(&self, value: Value) -> Option<&Name> {
        self.names[value].as_ref()
    }

    pub fn set_op(&mut self, value: Value, op: Op) {
        self.values[value].op = op;
    }

    pub fn set_ty(&mut self, value: Value, ty: Type) {
        self.values[value].ty = ty;
    }

    pub fn set_flags(&mut self, value: Value, flags: Flags) {
        self.values[value].flags = flags;
    }

    pub fn args_mut(&mut self, value: Value) -> &mut [Value] {
        self.values[value].args.as_mut_slice(&mut self.value_lists)
    }

    pub fn set_args(&mut self, value: Value, args: &[Value]) {
        self.values[value].args.clear(&mut self.value_lists);
        self.values[value].args = EntityList::from_slice(args, &mut self.value_lists);
    }

    pub fn targets_mut(&mut self, value: Value) -> &mut [Block] {
        self.values[value].blocks.as_mut_slice(&mut self.block_lists)
    }

    pub fn set_targets(&mut self, value: Value, targets: &[Block]) {
        self.values[value].blocks.clear(&mut self.block_lists);
        self.values[value].blocks = EntityList::from_slice(targets, &mut self.block_lists);
    }

    pub fn set_span(&mut self, value: Value, span: Span) {
        self.spans[value] = span;
    }

    pub fn set_name(&mut self, value: Value, name: Option<Name>) {
        if name.is_some() || self.names[value].is_some() {
            self.names[value] = name;
        }
    }

    /// Names an instruction or parameter, unless it has a name.
    pub fn suggest_name(&mut self, value: Value, name: &Name) {
        if !self.op(value).is_constant() && self.name_of(value).is_none() {
            self.names[value] = Some(name.clone());
        }
    }

    pub fn insts(&self, block: Block) -> &[Value] {
        &self.blocks[block].insts
    }

    /// Every instruction, in layout order.
    pub fn all_insts(&self) -> impl Iterator<Item = Value> {
        self.layout.iter().flat_map(|&block| self.insts(block)).copied()
    }

    pub fn is_phi(&self, value: Value) -> bool {
        matches!(self.op(value), Op::Phi)
    }

    pub fn phis(&self, block: Block) -> &[Value] {
        let insts = self.insts(block);
        &insts[..insts.iter().take_while(|&&inst| self.is_phi(inst)).count()]
    }

    pub fn terminator(&self, block: Block) -> Value {
        *self.insts(block).last().expect("a block ends in a terminator")
    }

    pub fn is_terminated(&self, block: Block) -> bool {
        self.insts(block).last().is_some_and(|&last| self.op(last).is_terminator())
    }

    /// The terminator's targets, with any repeats.
    pub fn successors(&self, block: Block) -> &[Block] {
        self.targets(self.terminator(block))
    }

    /// Each predecessor of a phi, with the value that comes from it.
    pub fn incoming(&self, phi: Value) -> impl Iterator<Item = (Block, Value)> {
        self.targets(phi).iter().copied().zip(self.args(phi).iter().copied())
    }

    pub fn incoming_from(&self, phi: Value, predecessor: Block) -> Value {
        let found = self.incoming(phi).find(|&(block, _)| block == predecessor);
        found.expect("a phi has a value for each predecessor").1
    }

    /// Where an instruction of `block` needs its operand: for a phi, that is at the end of the predecessor.
    pub fn place_of_use(&self, inst: Value, slot: usize, block: Block) -> Block {
        if self.is_phi(inst) { self.targets(inst)[slot] } else { block }
    }

    pub fn add_incoming(&mut self, phi: Value, predecessor: Block, value: Value) {
        self.values[phi].args.push(value, &mut self.value_lists);
        self.values[phi].blocks.push(predecessor, &mut self.block_lists);
    }

    /// Drops the operands of a phi whose predecessors fail the test.
    pub fn retain_incoming(&mut self, phi: Value, mut keep: impl FnMut(Block) -> bool) {
        let (blocks, args): (SmallVec<[Block; 4]>, Operands) =
            self.incoming(phi).filter(|&(from, _)| keep(from)).unzip();
        if args.len() < self.args(phi).len() {
            self.set_args(phi, &args);
            self.set_targets(phi, &blocks);
        }
    }

    /// The pointer that a load, store or atomic goes through.
    pub fn accessed_pointer(&self, inst: Value) -> Option<Value> {
        match self.op(inst) {
            Op::Load(_) | Op::AtomicRmw(..) | Op::CmpXchg(_) => Some(self.arg(inst, 0)),
            Op::Store(_) => Some(self.arg(inst, 1)),
            _ => None,
        }
    }

    /// The type that a load, store or atomic moves.
    pub fn accessed_type(&self, inst: Value) -> Type {
        if let Op::Store(_) = self.op(inst) { self.ty(self.arg(inst, 0)) } else { self.ty(inst) }
    }

    pub fn effects(&self, inst: Value, module: &Module) -> Effects {
        match self.op(inst) {
            Op::Load(access) if access.is_plain() => Effects::Reads,
            Op::Load(_) | Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg(_) | Op::Fence(..) => Effects::Writes,
            Op::Call(callee) => module.functions[callee].attributes.effects,
            Op::InlineAsm(asm) if module.asms[asm].has_side_effects => Effects::Writes,
            Op::InlineAsm(_) => Effects::Reads,
            Op::Intrinsic(intrinsic) if intrinsic.traits().contains(Traits::WRITES) => Effects::Writes,
            Op::Intrinsic(intrinsic) if intrinsic.traits().contains(Traits::READS) => Effects::Reads,
            op if op.is_terminator() => Effects::Writes,
            _ => Effects::None,
        }
    }

    /// Whether the set of work-items that reach an instruction together must not change.
    /// As in OpenCL, any call may hide a barrier.
    pub fn is_convergent(&self, inst: Value) -> bool {
        match self.op(inst) {
            Op::Call(_) | Op::InlineAsm(_) => true,
            Op::Intrinsic(intrinsic) => intrinsic.traits().contains(Traits::CONVERGENT),
            _ => false,
        }
    }

    /// How often each value is an operand of an instruction.
    pub fn use_counts(&self) -> SecondaryMap<Value, u32> {
        let mut counts = SecondaryMap::new();
        counts.resize(self.value_count());
        for &arg in self.all_insts().flat_map(|inst| self.args(inst)) {
            counts[arg] += 1;
        }
        counts
    }

    /// The block of each instruction.
    pub fn defining_blocks(&self) -> SecondaryMap<Value, PackedOption<Block>> {
        let mut homes = SecondaryMap::new();
        homes.resize(self.value_count());
        for &block in &self.layout {
            for &inst in self.insts(block) {
                homes[inst] = block.into();
            }
        }
        homes
    }

    /// Adds each function and global that the body names, with repeats.
    pub fn collect_symbols(&self, symbols: &mut Vec<Symbol>) {
        self.all_insts().for_each(|inst| self.collect_symbols_of(inst, symbols));
    }

    fn collect_symbols_of(&self, value: Value, symbols: &mut Vec<Symbol>) {
        match self.op(value) {
            Op::Call(callee) | Op::FunctionAddress(callee) => symbols.push(Symbol::Function(callee)),
            Op::Global(global) => symbols.push(Symbol::Global(global)),
            _ => {}
        }
        for &arg in self.args(value) {
            if matches!(self.op(arg), Op::Global(_) | Op::FunctionAddress(_) | Op::ConstAggregate) {
                self.collect_symbols_of(arg, symbols);
            }
        }
    }

    /// Changes the operation of every value, constants included.
    pub fn map_ops(&mut self, mut map: impl FnMut(Op) -> Op) {
        self.values.values_mut().for_each(|data| data.op = map(data.op));
        self.constants = self.constants.values().map(|&value| ((self.op(value), self.ty(value)), value)).collect();
    }
}
