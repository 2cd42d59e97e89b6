//! IR values with Rust's operators, so that a lowering reads like its formula.

use std::cell::{RefCell, RefMut};
use std::ops;

use ir::{
    Access, BinaryOp, Builder, CastOp, Flags, FloatPredicate, IntPredicate, Intrinsic, Op, Operands, Type, Value,
};

use crate::types::numeric_cast;

/// A builder that many [`Term`]s share.
pub struct Emitter<'e> {
    builder: RefCell<Builder<'e>>,
    /// Every float operation gets these.
    float_flags: Flags,
}

impl<'e> Emitter<'e> {
    /// Builds at the builder's place, and leaves the builder where `build` ends.
    pub fn with<T>(
        builder: &mut Builder<'_>,
        float_flags: Flags,
        build: impl for<'a> FnOnce(&'a Emitter<'a>) -> T,
    ) -> T {
        let inner = Builder::new(builder.func, builder.block, builder.span);
        let emitter = Emitter { builder: RefCell::new(inner), float_flags };
        let result = build(&emitter);
        builder.block = emitter.builder().block;
        result
    }

    pub fn builder(&self) -> RefMut<'_, Builder<'e>> {
        self.builder.borrow_mut()
    }

    /// The value, as an unsigned number if it is an integer.
    pub fn term(&'e self, value: Value) -> Term<'e> {
        Term { emitter: self, value, is_signed: false }
    }

    pub fn int(&'e self, ty: Type, number: i64) -> Term<'e> {
        self.term(self.builder().int(ty, number))
    }

    pub fn i32(&'e self, number: i64) -> Term<'e> {
        self.int(Type::I32, number)
    }

    pub fn push(&'e self, op: Op, ty: Type, args: &[Term<'e>]) -> Term<'e> {
        let is_arithmetic = match op {
            Op::FCmp(_) => true,
            Op::Binary(_) | Op::FNeg => ty.is_float(),
            Op::Intrinsic(intrinsic) => ty.is_float() && intrinsic.traits().contains(ir::Traits::LANEWISE),
            _ => false,
        };
        let flags = if is_arithmetic { self.float_flags } else { Flags::empty() };
        let values: Operands = args.iter().map(|arg| arg.value).collect();
        self.term(self.builder().push_with_flags(op, ty, &values, flags))
    }

    pub fn intrinsic(&'e self, intrinsic: Intrinsic, ty: Type, args: &[Term<'e>]) -> Term<'e> {
        self.push(Op::Intrinsic(intrinsic), ty, args)
    }

    /// A vector of these lanes, or the only one itself.
    pub fn vector(&'e self, lanes: u16, lane: &dyn Fn(u16) -> Term<'e>) -> Term<'e> {
        let first = lane(0);
        if lanes == 1 {
            return first;
        }
        let values: Operands = std::iter::once(first).chain((1..lanes).map(lane)).map(|lane| lane.value).collect();
        let ty = first.ty().by(lanes);
        first.with(self.builder().compose(ty, &values))
    }

    /// Runs `body` with `start`, `start + step` and so on, while that is below `end`.
    pub fn for_each(&'e self, start: Term<'e>, end: Term<'e>, step: Term<'e>, body: &dyn Fn(Term<'e>)) {
        let [head, inside, after] =
            ["copy.cond", "copy.body", "copy.end"].map(|name| self.builder().add_block(Some(name.into())));
        let ty = start.ty();
        let before = self.builder().block;
        self.builder().jump(head);
        self.builder().block = head;
        let index = self.term(self.builder().phi(ty, &[(before, start.value)]));
        let goes_on = index.lt(end);
        self.builder().branch(goes_on.value, inside, after);
        self.builder().block = inside;
        body(index);
        let next = index + step;
        let mut builder = self.builder();
        let latch = builder.block;
        builder.add_incoming(index.value, latch, next.value);
        builder.jump(head);
        builder.block = after;
    }

    /// Builds `body` on a branch that is taken only if the condition holds.
    pub fn when(&'e self, condition: Term<'e>, body: &dyn Fn()) {
        let [inside, after] = ["if.then", "if.end"].map(|name| self.builder().add_block(Some(name.into())));
        self.builder().branch(condition.value, inside, after);
        self.builder().block = inside;
        body();
        self.builder().jump(after);
        self.builder().block = after;
    }
}

/// A value that knows its sign. Operators pick the instruction by the left operand's type and sign.
#[derive(Clone, Copy)]
pub struct Term<'e> {
    pub emitter: &'e Emitter<'e>,
    pub value: Value,
    pub is_signed: bool,
}

/// A term, or a literal that takes another term's type.
pub trait Operand<'e> {
    fn like(self, model: Term<'e>) -> Term<'e>;
}

impl<'e> Operand<'e> for Term<'e> {
    fn like(self, _: Term<'e>) -> Term<'e> {
        self
    }
}

impl<'e> Operand<'e> for i64 {
    fn like(self, model: Term<'e>) -> Term<'e> {
        model.with(model.emitter.builder().int_like(model.value, self))
    }
}

impl<'e> Operand<'e> for f64 {
    fn like(self, model: Term<'e>) -> Term<'e> {
        model.with(model.emitter.builder().float_like(model.value, self))
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident: $unsigned:ident $signed:ident $float:ident;)*) => {$(
        impl<'e, R: Operand<'e>> ops::$trait<R> for Term<'e> {
            type Output = Term<'e>;

            fn $method(self, right: R) -> Term<'e> {
                self.binary([BinaryOp::$unsigned, BinaryOp::$signed, BinaryOp::$float], right.like(self))
            }
        }
    )*};
}

operators! {
    Add add: Add Add FAdd;
    Sub sub: Sub Sub FSub;
    Mul mul: Mul Mul FMul;
    Div div: UDiv SDiv FDiv;
    Rem rem: URem SRem FRem;
    Shl shl: Shl Shl Shl;
    Shr shr: LShr AShr LShr;
    BitAnd bitand: And And And;
    BitOr bitor: Or Or Or;
    BitXor bitxor: Xor Xor Xor;
}

macro_rules! comparisons {
    ($($method:ident: $unsigned:ident $signed:ident $float:ident;)*) => {
        impl<'e> Term<'e> {$(
            pub fn $method(self, right: impl Operand<'e>) -> Term<'e> {
                self.compare([IntPredicate::$unsigned, IntPredicate::$signed], FloatPredicate::$float, right.like(self))
            }
        )*}
    };
}

comparisons! {
    eq: Eq Eq Oeq;
    ne: Ne Ne Une;
    lt: Ult Slt Olt;
    le: Ule Sle Ole;
    gt: Ugt Sgt Ogt;
    ge: Uge Sge Oge;
}

impl<'e> ops::Neg for Term<'e> {
    type Output = Term<'e>;

    fn neg(self) -> Term<'e> {
        self.with(self.emitter.builder().negate(self.value))
    }
}

impl<'e> ops::Not for Term<'e> {
    type Output = Term<'e>;

    fn not(self) -> Term<'e> {
        self ^ -1
    }
}

impl<'e> Term<'e> {
    pub fn ty(self) -> Type {
        self.emitter.builder().ty(self.value)
    }

    /// The bits of a lane.
    pub fn width(self) -> i64 {
        self.ty().bits().into()
    }

    pub fn as_constant(self) -> Option<u64> {
        self.emitter.builder().as_bits(self.value)
    }

    /// Another value with this one's sign.
    fn with(self, value: Value) -> Term<'e> {
        Term { value, ..self }
    }

    pub fn with_sign(self, is_signed: bool) -> Term<'e> {
        Term { is_signed, ..self }
    }

    pub fn signed(self) -> Term<'e> {
        self.with_sign(true)
    }

    pub fn unsigned(self) -> Term<'e> {
        self.with_sign(false)
    }

    /// A constant of this term's type.
    pub fn constant(self, literal: impl Operand<'e>) -> Term<'e> {
        literal.like(self)
    }

    pub fn zero(self) -> Term<'e> {
        let ty = self.ty();
        self.with(self.emitter.builder().zero(ty))
    }

    /// The largest integer of this term's type and sign.
    pub fn largest(self) -> Term<'e> {
        match (self.is_signed, self.width()) {
            (false, _) => self.constant(-1),
            (true, width @ ..=64) => self.constant(i64::MAX >> (64 - width)),
            (true, _) => (self.constant(-1).unsigned() >> 1).signed(),
        }
    }

    /// Adds flags to the instruction.
    pub fn flagged(self, flags: Flags) -> Term<'e> {
        let mut builder = self.emitter.builder();
        let flags = builder.flags(self.value) | flags;
        builder.set_flags(self.value, flags);
        self
    }

    fn binary(self, [unsigned, signed, float]: [BinaryOp; 3], right: Term<'e>) -> Term<'e> {
        let integer = if self.is_signed { signed } else { unsigned };
        let op = if self.ty().is_float() { float } else { integer };
        self.with(self.emitter.push(Op::Binary(op), self.ty(), &[self, right]).value)
    }

    fn compare(self, integer: [IntPredicate; 2], float: FloatPredicate, right: Term<'e>) -> Term<'e> {
        if self.ty().is_float() {
            return self.fcmp(float, right);
        }
        let predicate = integer[usize::from(self.is_signed)];
        self.emitter.term(self.emitter.builder().icmp(predicate, self.value, right.value))
    }

    pub fn fcmp(self, predicate: FloatPredicate, right: Term<'e>) -> Term<'e> {
        self.emitter.push(Op::FCmp(predicate), self.ty().with_scalar(Type::BOOL), &[self, right])
    }

    /// `if_true` where this condition holds.
    pub fn select(self, if_true: Term<'e>, if_false: impl Operand<'e>) -> Term<'e> {
        if_true.with(self.emitter.push(Op::Select, if_true.ty(), &[self, if_true, if_false.like(if_true)]).value)
    }

    /// This term, but `other` where the condition holds.
    pub fn unless(self, condition: Term<'e>, other: impl Operand<'e>) -> Term<'e> {
        self.with(condition.select(other.like(self), self).value)
    }

    /// An intrinsic of this term and more operands, with a result of the same type.
    pub fn call(self, intrinsic: Intrinsic, rest: &[Term<'e>]) -> Term<'e> {
        let args: smallvec::SmallVec<[Term<'e>; 3]> = std::iter::once(self).chain(rest.iter().copied()).collect();
        self.with(self.emitter.intrinsic(intrinsic, self.ty(), &args).value)
    }

    pub fn apply(self, intrinsic: Intrinsic) -> Term<'e> {
        self.call(intrinsic, &[])
    }

    /// Calls the intrinsic that fits: the one for unsigned integers, signed ones or floats.
    pub fn call_by_type(self, [unsigned, signed, float]: [Intrinsic; 3], rest: &[Term<'e>]) -> Term<'e> {
        let integer = if self.is_signed { signed } else { unsigned };
        self.call(if self.ty().is_float() { float } else { integer }, rest)
    }

    pub fn min(self, other: impl Operand<'e>) -> Term<'e> {
        self.call_by_type([Intrinsic::UMin, Intrinsic::SMin, Intrinsic::FMin], &[other.like(self)])
    }

    pub fn max(self, other: impl Operand<'e>) -> Term<'e> {
        self.call_by_type([Intrinsic::UMax, Intrinsic::SMax, Intrinsic::FMax], &[other.like(self)])
    }

    pub fn abs(self) -> Term<'e> {
        match self.ty().is_float() {
            true => self.apply(Intrinsic::FAbs),
            false if self.is_signed => self.apply(Intrinsic::Abs).unsigned(),
            false => self,
        }
    }

    /// Fused or not, as the target prefers.
    pub fn mul_add(self, factor: impl Operand<'e>, addend: impl Operand<'e>) -> Term<'e> {
        self.call(Intrinsic::FMulAdd, &[factor.like(self), addend.like(self)])
    }

    pub fn copy_sign(self, sign: Term<'e>) -> Term<'e> {
        self.call(Intrinsic::CopySign, &[sign])
    }

    pub fn is_nan(self) -> Term<'e> {
        self.fcmp(FloatPredicate::Uno, self)
    }

    pub fn is_infinite(self) -> Term<'e> {
        self.abs().eq(f64::INFINITY)
    }

    /// Whether the highest bit of an integer or a float is set.
    pub fn sign_bit(self) -> Term<'e> {
        self.bits().signed().lt(0)
    }

    pub fn cast(self, op: CastOp, to: Type) -> Term<'e> {
        self.with(self.emitter.builder().cast(op, self.value, to))
    }

    pub fn bitcast(self, to: Type) -> Term<'e> {
        self.cast(CastOp::Bitcast, to)
    }

    /// A float's bits, as an integer.
    pub fn bits(self) -> Term<'e> {
        self.bitcast(self.ty().as_int())
    }

    /// The same number in lanes of another scalar type, with this term's sign.
    pub fn to(self, scalar: Type) -> Term<'e> {
        let (from, to) = (self.ty(), self.ty().with_scalar(scalar.scalar()));
        if from.is_int() && to.is_int() {
            return self.with(self.emitter.builder().resize(self.value, to, self.is_signed));
        }
        numeric_cast(from, self.is_signed, to, self.is_signed).map_or(self, |op| self.cast(op, to))
    }

    pub fn lane(self, index: u16) -> Term<'e> {
        self.with(self.emitter.builder().lane(self.value, index))
    }

    /// Combines the lanes, from the first to the last.
    pub fn fold(self, combine: &dyn Fn(Term<'e>, Term<'e>) -> Term<'e>) -> Term<'e> {
        (1..self.ty().lanes()).fold(self.lane(0), |total, index| combine(total, self.lane(index)))
    }

    /// This scalar in every lane of the other term's shape.
    pub fn spread(self, shape: Term<'e>) -> Term<'e> {
        self.emitter.vector(shape.ty().lanes(), &|_| self)
    }

    /// The address of an element, counted from this pointer.
    pub fn element(self, ty: Type, index: Term<'e>) -> Term<'e> {
        if index.as_constant() == Some(0) {
            return self;
        }
        self.with(self.emitter.builder().gep(ty, self.value, &[index.value]))
    }

    pub fn load(self, ty: Type, access: Access) -> Term<'e> {
        self.emitter.push(Op::Load(access), ty, &[self])
    }

    pub fn store(self, value: Term<'e>, access: Access) -> Term<'e> {
        self.emitter.push(Op::Store(access), Type::Void, &[value, self])
    }
}
