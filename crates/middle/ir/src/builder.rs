//! Appends instructions to a block. It folds nothing that would hide what its caller asked for.

use std::ops::{Deref, DerefMut};

use crate::{
    Access, AddressSpace, Align, BinaryOp, Block, CastOp, Flags, FloatPredicate, Function, IntPredicate, Intrinsic, Op,
    Operands, Span, Type, Types, Value,
};

/// Derefs to its function, for types and constants.
pub struct Builder<'f> {
    pub func: &'f mut Function,
    pub block: Block,
    /// New instructions get this span.
    pub span: Span,
}

impl Deref for Builder<'_> {
    type Target = Function;

    fn deref(&self) -> &Function {
        self.func
    }
}

impl DerefMut for Builder<'_> {
    fn deref_mut(&mut self) -> &mut Function {
        self.func
    }
}

impl<'f> Builder<'f> {
    pub fn new(func: &'f mut Function, block: Block, span: Span) -> Builder<'f> {
        Builder { func, block, span }
    }

    /// Appends an instruction that stands in no block.
    pub fn place(&mut self, inst: Value) {
        self.func.blocks[self.block].insts.push(inst);
    }

    pub fn push(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        let inst = self.func.create(op, ty, args);
        self.func.set_span(inst, self.span);
        self.place(inst);
        inst
    }

    pub fn push_with_flags(&mut self, op: Op, ty: Type, args: &[Value], flags: Flags) -> Value {
        let inst = self.push(op, ty, args);
        self.set_flags(inst, flags);
        inst
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.push(Op::Binary(op), self.ty(left), &[left, right])
    }

    /// An integer operation whose right operand is a constant.
    pub fn binary_imm(&mut self, op: BinaryOp, left: Value, right: i64) -> Value {
        let right = self.int_like(left, right);
        self.binary(op, left, right)
    }

    pub fn not(&mut self, value: Value) -> Value {
        self.binary_imm(BinaryOp::Xor, value, -1)
    }

    pub fn negate(&mut self, value: Value) -> Value {
        if self.ty(value).is_float() {
            return self.push(Op::FNeg, self.ty(value), &[value]);
        }
        let zero = self.int_like(value, 0);
        self.binary(BinaryOp::Sub, zero, value)
    }

    /// An integer constant of another value's type.
    pub fn int_like(&mut self, model: Value, value: i64) -> Value {
        self.func.int(self.func.ty(model), value)
    }

    /// A float constant of another value's type.
    pub fn float_like(&mut self, model: Value, value: f64) -> Value {
        self.func.float(self.func.ty(model), value)
    }

    pub fn i32(&mut self, value: i32) -> Value {
        self.int(Type::I32, value.into())
    }

    pub fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.push(Op::ICmp(predicate), self.ty(left).with_scalar(Type::BOOL), &[left, right])
    }

    pub fn icmp_imm(&mut self, predicate: IntPredicate, left: Value, right: i64) -> Value {
        let right = self.int_like(left, right);
        self.icmp(predicate, left, right)
    }

    pub fn fcmp(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        self.push(Op::FCmp(predicate), self.ty(left).with_scalar(Type::BOOL), &[left, right])
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.push(Op::Select, self.ty(if_true), &[condition, if_true, if_false])
    }

    /// Gives the value itself if it has the type.
    pub fn cast(&mut self, op: CastOp, value: Value, to: Type) -> Value {
        if self.ty(value) == to { value } else { self.push(Op::Cast(op), to, &[value]) }
    }

    pub fn bitcast(&mut self, value: Value, to: Type) -> Value {
        self.cast(CastOp::Bitcast, value, to)
    }

    /// Truncates or extends an integer. A constant stays a constant.
    pub fn resize(&mut self, value: Value, to: Type, signed: bool) -> Value {
        match (self.as_int(value), self.as_bits(value)) {
            (Some(number), _) if signed => self.int(to, number),
            (_, Some(bits)) if !signed => self.constant(to, bits),
            _ if to.bits() < self.ty(value).bits() => self.cast(CastOp::Trunc, value, to),
            _ => self.cast(if signed { CastOp::SExt } else { CastOp::ZExt }, value, to),
        }
    }

    /// An intrinsic whose result has the type of its first operand.
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Value {
        self.push(Op::Intrinsic(intrinsic), self.ty(args[0]), args)
    }

    /// Builds a vector, array or struct: a constant, if all its members are.
    pub fn compose(&mut self, ty: Type, members: &[Value]) -> Value {
        if members.iter().all(|&member| self.op(member).is_constant()) {
            return self.aggregate(ty, members);
        }
        self.push(Op::Compose, ty, members)
    }

    pub fn splat(&mut self, scalar: Value, lanes: u16) -> Value {
        self.compose(self.ty(scalar).by(lanes), &Operands::from_elem(scalar, lanes.into()))
    }

    /// A vector's lane, taken straight from a constant or a `Compose`. A scalar is its own lane.
    pub fn lane(&mut self, vector: Value, index: u16) -> Value {
        let ty = self.ty(vector);
        match self.op(vector) {
            _ if !ty.is_vector() => vector,
            Op::Compose | Op::ConstAggregate => self.arg(vector, index.into()),
            uniform @ (Op::Const(_) | Op::Undef) => self.intern(uniform, ty.scalar()),
            _ => {
                let index = self.i32(index.into());
                self.push(Op::ExtractElement, ty.scalar(), &[vector, index])
            }
        }
    }

    /// A lane, element or field, taken straight from a constant or a `Compose`.
    pub fn member(&mut self, whole: Value, index: u64, types: &Types) -> Value {
        let ty = self.ty(whole);
        match self.op(whole) {
            _ if ty.is_vector() => self.lane(whole, index as u16),
            Op::Compose => self.arg(whole, index as usize),
            op if op.is_constant() => self.constant_member(whole, index, types),
            _ => self.push(Op::ExtractValue(index as u32), types.member(ty, index).0, &[whole]),
        }
    }

    pub fn shuffle(&mut self, first: Value, second: Value, mask: &[Option<u32>]) -> Value {
        let choice = |choice: &Option<u32>| choice.map_or(Op::Undef, |lane| Op::Const(lane.into()));
        let choices: Operands = mask.iter().map(|lane| self.intern(choice(lane), Type::I32)).collect();
        let lanes = mask.len() as u16;
        let mask = self.aggregate(Type::I32.by(lanes), &choices);
        self.push(Op::ShuffleVector, self.ty(first).scalar().by(lanes), &[first, second, mask])
    }

    /// Reserves private memory, among the allocas that open the entry block.
    pub fn alloca(&mut self, ty: Type, align: Align) -> Value {
        let inst = self.create(Op::Alloca(ty, align), Type::Ptr(AddressSpace::Private), &[]);
        self.func.set_span(inst, self.span);
        let entry = self.entry();
        let at = self.insts(entry).iter().take_while(|&&inst| matches!(self.op(inst), Op::Alloca(..))).count();
        self.blocks[entry].insts.insert(at, inst);
        inst
    }

    pub fn load(&mut self, ty: Type, pointer: Value, access: Access) -> Value {
        self.push(Op::Load(access), ty, &[pointer])
    }

    pub fn store(&mut self, value: Value, pointer: Value, access: Access) -> Value {
        self.push(Op::Store(access), Type::Void, &[value, pointer])
    }

    /// An address within the object that `pointer` points to.
    pub fn gep(&mut self, stepped: Type, pointer: Value, indices: &[Value]) -> Value {
        let args: Operands = std::iter::once(pointer).chain(indices.iter().copied()).collect();
        self.push_with_flags(Op::Gep(stepped), self.ty(pointer), &args, Flags::IN_BOUNDS)
    }

    /// The address `bytes` further on in the same object.
    pub fn offset(&mut self, pointer: Value, bytes: i64, types: &Types) -> Value {
        if bytes == 0 {
            return pointer;
        }
        let space = self.ty(pointer).address_space().expect("an offset applies to a pointer");
        let bytes = self.int(types.index_type(space), bytes);
        self.gep(Type::I8, pointer, &[bytes])
    }

    /// Adds a phi after the block's other phis.
    pub fn phi(&mut self, ty: Type, incoming: &[(Block, Value)]) -> Value {
        let phi = self.func.add_phi(self.block, ty);
        self.func.set_span(phi, self.span);
        for &(predecessor, value) in incoming {
            self.add_incoming(phi, predecessor, value);
        }
        phi
    }

    pub fn terminate(&mut self, op: Op, args: &[Value], targets: &[Block]) -> Value {
        let inst = self.push(op, Type::Void, args);
        self.set_targets(inst, targets);
        inst
    }

    pub fn jump(&mut self, target: Block) -> Value {
        self.terminate(Op::Jump, &[], &[target])
    }

    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) -> Value {
        self.terminate(Op::Branch, &[condition], &[if_true, if_false])
    }

    pub fn ret(&mut self, value: Option<Value>) -> Value {
        self.terminate(Op::Return, value.as_slice(), &[])
    }
}
