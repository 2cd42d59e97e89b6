//! Expands the intrinsics that a target lacks, until only those that it has are left.
//!
//! A short operation is a formula, in [`integer`], [`float`] or [`approximate`]. A hard one is a
//! routine in `cl/`, written once in OpenCL C for `float` and `double`, which [`routine`] compiles on
//! first use. Either may use other intrinsics, which the next round expands in turn.

mod approximate;
mod float;
mod group;
mod integer;
mod routine;
mod source;

use builtins::{Emitter, Term};
use ir::{BinaryOp, Builder, Flags, Function, Intrinsic, Module, Op, Operands, Traits, Type, Value, bail};
use passes::NativeTest;
use smallvec::SmallVec;

/// Each round at least halves an integer or goes down one layer of the library, so this is never reached.
const MOST_ROUNDS: usize = 32;

/// A [`passes::Expander`]. What has no expansion is left for the back end to refuse.
pub fn expand_intrinsics(module: &mut Module, is_native: NativeTest<'_>) -> ir::Result {
    let is_missing = |func: &Function, inst| has_expansion(func, inst) && !is_native(func, inst);
    for id in module.functions.keys() {
        let mut rounds = 0;
        while let Some(inst) =
            { module.functions[id].all_insts().find(|&inst| is_missing(&module.functions[id], inst)) }
        {
            if rounds == MOST_ROUNDS {
                bail!(module.functions[id].blame(inst), "this operation cannot be built from what the target has");
            }
            rounds += 1;
            module.edit(id, |func, module| {
                func.rewrite(|builder, inst| {
                    is_missing(builder, inst).then(|| expand(builder, inst, module, is_native)).into()
                });
            });
        }
    }
    Ok(())
}

fn has_expansion(func: &Function, inst: Value) -> bool {
    match func.op(inst) {
        Op::Binary(BinaryOp::FRem) => true,
        Op::Intrinsic(Intrinsic::GroupFold | Intrinsic::GroupRead) => group::has_expansion(func, inst),
        Op::Intrinsic(intrinsic) => intrinsic.traits().contains(Traits::LANEWISE),
        _ => false,
    }
}

/// An operation on scalars that the target lacks.
struct Missing<'a, 'e> {
    op: Op,
    ty: Type,
    flags: Flags,
    args: &'a [Term<'e>],
    is_native: NativeTest<'a>,
}

impl<'e> Missing<'_, 'e> {
    fn emitter(&self) -> &'e Emitter<'e> {
        self.args[0].emitter
    }

    /// Whether the target has an intrinsic on operands of a type.
    fn target_has(&self, intrinsic: Intrinsic, ty: Type, flags: Flags) -> bool {
        let mut func = self.emitter().builder();
        let of_letter = |letter| if letter == b'n' { Type::I32 } else { ty };
        let args: Operands =
            intrinsic.signature().bytes().skip(2).map(|letter| func.undef(of_letter(letter))).collect();
        let probe = func.create(Op::Intrinsic(intrinsic), ty, &args);
        func.set_flags(probe, flags);
        (self.is_native)(&func, probe)
    }

    /// The same operation on other operands.
    fn repeat(&self, ty: Type, args: &[Term<'e>], flags: Flags) -> Term<'e> {
        self.emitter().push(self.op, ty, args).flagged(flags)
    }

    fn lane_by_lane(&self) -> Term<'e> {
        let one_lane = |lane| {
            let args: SmallVec<[Term<'e>; 4]> = self.args.iter().map(|arg| arg.lane(lane)).collect();
            self.repeat(self.ty.scalar(), &args, self.flags).value
        };
        let lanes: Operands = (0..self.ty.lanes()).map(one_lane).collect();
        let vector = self.emitter().builder().compose(self.ty, &lanes);
        self.emitter().term(vector)
    }
}

fn expand(builder: &mut Builder<'_>, inst: Value, module: &mut Module, is_native: NativeTest<'_>) -> Value {
    let (op, ty, flags, args) = (builder.op(inst), builder.ty(inst), builder.flags(inst), builder.copy_args(inst));
    Emitter::with(builder, Flags::empty(), |emitter| {
        let args: SmallVec<[Term<'_>; 4]> = args.iter().map(|&arg| emitter.term(arg)).collect();
        let missing = Missing { op, ty, flags, args: &args, is_native };
        let expansion = match op {
            _ if ty.is_vector() => missing.lane_by_lane(),
            Op::Intrinsic(Intrinsic::GroupFold | Intrinsic::GroupRead) => group::expand(&missing, inst, module),
            Op::Intrinsic(intrinsic) if args[0].ty().is_int() => integer::expand(intrinsic, &missing),
            _ => approximate::expand(&missing).unwrap_or_else(|| float::expand(&missing, module)),
        };
        expansion.value
    })
}
