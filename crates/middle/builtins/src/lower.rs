//! Turns a call of a builtin into plain IR and intrinsics.

pub(crate) mod atomic;
pub(crate) mod conversion;
pub(crate) mod float;
pub(crate) mod geometric;
pub(crate) mod group;
pub(crate) mod image;
pub(crate) mod integer;
pub(crate) mod memory;
pub(crate) mod work_item;

use ir::{
    Access, Align, AtomicOp, Builder, Flags, FloatPredicate, Function, GroupOp, Intrinsic, Module, Op, Type, Types,
    Value,
};
use smallvec::SmallVec;

pub use conversion::convert;
pub use memory::copy_by_pieces;

use crate::lookup::Modifiers;
use crate::{Emitter, Number, Overload, Term, ValueType};

/// What a builtin means. An integer result is then fitted to the declared type, and a truth value
/// becomes 1 in a scalar and -1 in a vector.
#[derive(Clone, Copy)]
pub(crate) enum Lowering {
    /// An intrinsic of the same arguments.
    Direct(Intrinsic),
    Approximate(Intrinsic),
    HalfAccurate(Intrinsic),
    /// An intrinsic that counts bits, whose result may be narrower than its argument.
    Count(Intrinsic),
    /// One intrinsic for unsigned integers, and one for signed ones.
    BySign(Intrinsic, Intrinsic),
    Relation(FloatPredicate),
    /// A work-item function whose argument is the dimension.
    Position(Intrinsic),
    /// A work-item function of a fixed dimension.
    Axis(Intrinsic, u8),
    /// One of C11's read-modify-write operations.
    Fetch(AtomicOp),
    Vote(GroupOp),
    /// A call of this `llvm.amdgcn.` intrinsic, or of the one whose whole name this is.
    Target(&'static str),
    /// A hint that we have no use for.
    Nothing,
    Unary(for<'e> fn(Term<'e>) -> Term<'e>),
    Binary(for<'e> fn(Term<'e>, Term<'e>) -> Term<'e>),
    Ternary(for<'e> fn(Term<'e>, Term<'e>, Term<'e>) -> Term<'e>),
    General(for<'e> fn(&Call<'_, 'e>) -> Term<'e>),
}

/// What a call takes from the program around it.
pub struct Environment<'a> {
    pub module: &'a mut Module,
    /// The fast-maths flags, and [`Flags::OPENCL_ACCURACY`] unless `sqrt` must be rounded correctly.
    pub float_flags: Flags,
}

/// A call that is being lowered.
pub(crate) struct Call<'a, 'e> {
    pub emitter: &'e Emitter<'e>,
    pub args: &'a [Term<'e>],
    pub result: Type,
    pub varying: Number,
    pub modifiers: Modifiers,
    pub types: &'a Types,
    pub accuracy: Flags,
}

impl<'e> Call<'_, 'e> {
    pub(crate) fn align_of(&self, ty: Type) -> Align {
        self.types.align(ty)
    }

    pub(crate) fn load(&self, pointer: Term<'e>, ty: Type) -> Term<'e> {
        pointer.load(ty, Access::plain(self.align_of(ty)))
    }

    pub(crate) fn store(&self, pointer: Term<'e>, value: Term<'e>) -> Term<'e> {
        pointer.store(value, Access::plain(self.align_of(value.ty())))
    }

    /// Gives `result`, after storing a second one through the last argument.
    pub(crate) fn also(&self, stored: Term<'e>, result: Term<'e>) -> Term<'e> {
        self.store(self.args[self.args.len() - 1], stored);
        result
    }

    /// Lets a `float` division or square root be as coarse as the options allow.
    pub(crate) fn relaxed(&self, term: Term<'e>) -> Term<'e> {
        if term.ty().scalar() == Type::Float { term.flagged(self.accuracy) } else { term }
    }
}

impl Overload {
    /// The result for constant arguments, if it is one intrinsic on scalars of one type.
    pub fn evaluate(&self, args: &[u64]) -> Option<u64> {
        let (Lowering::Direct(intrinsic) | Lowering::Count(intrinsic)) = self.builtin.row.lowering else { return None };
        let is_uniform = self.params.iter().all(|&param| param == ValueType::Number(self.varying));
        let is_pure = intrinsic.traits().contains(ir::Traits::LANEWISE);
        (is_pure && is_uniform && !self.varying.is_vector())
            .then(|| ir::eval::intrinsic(intrinsic, self.varying.ir(), args))?
    }

    /// The arguments have the parameters' types. Gives a value of type `result`, unless that is void.
    pub fn lower(
        &self,
        builder: &mut Builder<'_>,
        args: &[Value],
        result: Type,
        environment: Environment<'_>,
    ) -> Option<Value> {
        let Environment { module, float_flags } = environment;
        let lowering = self.builtin.row.lowering;
        if let Lowering::Target(name) = lowering {
            return Some(call_target_intrinsic(builder, name, args, result, module)).filter(|_| result != Type::Void);
        }
        let accuracy = float_flags & Flags::OPENCL_ACCURACY;
        Emitter::with(builder, float_flags - accuracy, |emitter| {
            let is_signed =
                |index| matches!(self.params.get(index), Some(ValueType::Number(n)) if n.scalar.is_signed());
            let term = |(index, &arg)| emitter.term(arg).with_sign(is_signed(index));
            let args: SmallVec<[Term<'_>; 4]> = args.iter().enumerate().map(term).collect();
            let (varying, modifiers) = (self.varying, self.builtin.modifiers);
            let call = Call { emitter, args: &args, result, varying, modifiers, types: &module.types, accuracy };
            let value = lowering.apply(&call).filter(|_| result != Type::Void)?;
            Some(fit(value, result).value)
        })
    }
}

impl Lowering {
    pub(crate) fn apply<'e>(self, call: &Call<'_, 'e>) -> Option<Term<'e>> {
        let (emitter, args) = (call.emitter, call.args);
        Some(match self {
            Lowering::Direct(intrinsic) => emitter.intrinsic(intrinsic, call.result, args),
            Lowering::Approximate(intrinsic) => {
                emitter.intrinsic(intrinsic, call.result, args).flagged(Flags::APPROXIMATE)
            }
            Lowering::HalfAccurate(intrinsic) => {
                emitter.intrinsic(intrinsic, call.result, args).flagged(Flags::HALF_ACCURACY)
            }
            Lowering::Count(intrinsic) => args[0].apply(intrinsic),
            Lowering::BySign(unsigned, signed) => args[0].call_by_type([unsigned, signed, signed], &args[1..]),
            Lowering::Relation(predicate) => args[0].fcmp(predicate, args[1]),
            Lowering::Position(intrinsic) => work_item::position(intrinsic, args[0], call.result),
            Lowering::Axis(intrinsic, axis) => work_item::along(emitter, intrinsic, axis.into(), call.result),
            Lowering::Fetch(op) => atomic::fetch(call, op),
            Lowering::Vote(op) if call.modifiers.is_non_uniform => group::vote_of_active(op, args[0].ne(0)),
            Lowering::Vote(op) => group::vote(call.scope(), op, args[0].ne(0)),
            Lowering::Unary(lower) => lower(args[0]),
            Lowering::Binary(lower) => lower(args[0], args[1]),
            Lowering::Ternary(lower) => lower(args[0], args[1], args[2]),
            Lowering::General(lower) => lower(call),
            Lowering::Nothing | Lowering::Target(_) => return None,
        })
    }
}

/// Gives an integer or a truth value the declared type.
fn fit(value: Term<'_>, result: Type) -> Term<'_> {
    let ty = value.ty();
    if ty.is_int() && result.is_int() { value.with_sign(ty.is_vector() && ty.bits() == 1).to(result) } else { value }
}

fn call_target_intrinsic(
    builder: &mut Builder<'_>,
    name: &str,
    args: &[Value],
    result: Type,
    module: &mut Module,
) -> Value {
    let name = if name.starts_with("llvm.") { name.into() } else { format!("llvm.amdgcn.{name}") };
    let callee = module.find_function(&name).unwrap_or_else(|| {
        let mut declaration = Function::new(name.into(), result);
        for &arg in args {
            declaration.add_param(builder.ty(arg));
        }
        module.functions.push(declaration)
    });
    builder.push(Op::Call(callee), result, args)
}
