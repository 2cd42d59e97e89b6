//! Constant folding and peephole rules, with known bits. One sweep, in which what a rule builds is itself
//! simplified, and then dead code goes.
//!
//! Constants end up on the right. `undef` is never reasoned with, only passed on or dropped.

mod casts;
mod compare;
mod float;
mod fold;
mod integer;
mod memory;
mod select;
mod vector;

use ir::analysis::{Bits, KnownBits};
use ir::{BinaryOp, Builder, CastOp, Flags, Function, IntPredicate, Module, Op, SecondaryMap, Type, Value};

/// How deep rules may build on each other.
const MAX_DEPTH: u32 = 8;
const NO_WRAP: Flags = Flags::NO_SIGNED_WRAP.union(Flags::NO_UNSIGNED_WRAP);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Freedom {
    Any,
    /// Arithmetic may move only to `i1` and `i32`, and no intrinsic may appear.
    Lowered,
}

pub(crate) fn simplify(func: &mut Function, module: &Module, freedom: Freedom) {
    let (mut known, mut uses) = (KnownBits::default(), func.use_counts());
    func.rewrite(|builder, inst| {
        let mut rules = Rules { b: builder, module, known: &mut known, uses: &mut uses, freedom, depth: 0 };
        if rules.is_useless(inst) {
            return ir::Rewrite::Remove;
        }
        let replacement = rules.simplify(inst);
        if let Some(new) = replacement {
            uses[new] += uses[inst];
        }
        replacement.into()
    });
    func.remove_trivial_phis();
    super::dce(func, module);
}

struct Rules<'a, 'f> {
    b: &'a mut Builder<'f>,
    module: &'a Module,
    known: &'a mut KnownBits,
    /// An upper bound, good enough to tell whether a rule would duplicate work.
    uses: &'a mut SecondaryMap<Value, u32>,
    freedom: Freedom,
    depth: u32,
}

impl Rules<'_, '_> {
    /// May change the instruction in place, or give what replaces it.
    fn simplify(&mut self, inst: Value) -> Option<Value> {
        let op = self.b.op(inst);
        if let Some(folded) = self.fold(inst) {
            return Some(folded);
        }
        self.move_constant_right(inst);
        if let Some(bits) = self.known.learn(self.b, inst).constant() {
            return Some(self.b.func.constant(self.b.ty(inst), bits));
        }
        match op {
            Op::Binary(op) if op.is_float() => self.float_binary(inst, op),
            Op::Binary(op) => self.integer_binary(inst, op),
            Op::FNeg => self.float_negation(inst),
            Op::ICmp(_) => self.integer_compare(inst),
            Op::FCmp(_) => self.float_compare(inst),
            Op::Cast(op) => self.cast_rules(inst, op),
            Op::Select => self.select_rules(inst),
            Op::Phi => self.phi_rules(inst),
            Op::Freeze => self.freeze_rules(inst),
            Op::Gep(_) => self.address(inst),
            Op::Load(access) if access.is_plain() => self.constant_load(inst),
            Op::Intrinsic(intrinsic) if self.b.ty(inst).is_float() => self.float_intrinsic(inst, intrinsic),
            Op::Intrinsic(intrinsic) => self.integer_intrinsic(inst, intrinsic),
            _ => self.member_rules(inst),
        }
    }

    fn move_constant_right(&mut self, inst: Value) {
        let Some(swapped) = self.b.op(inst).swapped() else { return };
        if self.b.operands(inst).map(|arg| self.b.op(arg).is_constant()) == [true, false] {
            self.b.set_op(inst, swapped);
            self.b.args_mut(inst).swap(0, 1);
        }
    }

    fn build(&mut self, op: Op, ty: Type, args: &[Value], flags: Flags) -> Value {
        let inst = self.b.create(op, ty, args);
        self.b.set_flags(inst, flags);
        self.b.func.set_span(inst, self.b.span);
        self.depth += 1;
        let simpler = if self.depth <= MAX_DEPTH { self.simplify(inst) } else { None };
        self.depth -= 1;
        simpler.unwrap_or_else(|| {
            self.b.place(inst);
            inst
        })
    }

    fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.binary_with(op, left, right, Flags::empty())
    }

    fn binary_with(&mut self, op: BinaryOp, left: Value, right: Value, flags: Flags) -> Value {
        self.build(Op::Binary(op), self.b.ty(left), &[left, right], flags)
    }

    fn binary_imm(&mut self, op: BinaryOp, left: Value, right: i64) -> Value {
        let right = self.b.int_like(left, right);
        self.binary(op, left, right)
    }

    fn not(&mut self, value: Value) -> Value {
        self.binary_imm(BinaryOp::Xor, value, -1)
    }

    fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.build(Op::ICmp(predicate), self.b.ty(left).with_scalar(Type::BOOL), &[left, right], Flags::empty())
    }

    fn cast(&mut self, op: CastOp, value: Value, to: Type) -> Value {
        if self.b.ty(value) == to { value } else { self.build(Op::Cast(op), to, &[value], Flags::empty()) }
    }

    fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.build(Op::Select, self.b.ty(if_true), &[condition, if_true, if_false], Flags::empty())
    }

    fn bits(&mut self, value: Value) -> Bits {
        if self.b.op(value).is_instruction() { self.known.of(value) } else { self.known.learn(self.b, value) }
    }

    fn has_one_use(&self, value: Value) -> bool {
        self.uses[value] <= 1
    }

    /// Whether new arithmetic may have this type.
    fn may_compute_in(&self, ty: Type) -> bool {
        self.freedom == Freedom::Any || ty == Type::I32
    }

    fn as_binary(&self, value: Value, op: BinaryOp) -> Option<[Value; 2]> {
        (self.b.op(value) == Op::Binary(op)).then(|| self.b.operands(value))
    }

    /// The left operand and the sign-extended constant of `left op constant`.
    fn as_binary_imm(&self, value: Value, op: BinaryOp) -> Option<(Value, i64)> {
        let [left, right] = self.as_binary(value, op)?;
        Some((left, self.b.as_int(right)?))
    }

    fn as_not(&self, value: Value) -> Option<Value> {
        self.as_binary_imm(value, BinaryOp::Xor).filter(|&(_, mask)| mask == -1).map(|(inner, _)| inner)
    }

    fn as_cast(&self, value: Value, op: CastOp) -> Option<Value> {
        (self.b.op(value) == Op::Cast(op)).then(|| self.b.arg(value, 0))
    }

    /// A zero or sign extension, with what it extends.
    fn as_extension(&self, value: Value) -> Option<(CastOp, Value)> {
        let Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)) = self.b.op(value) else { return None };
        Some((op, self.b.arg(value, 0)))
    }
}
