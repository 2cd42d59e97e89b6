//! The intrinsics that are one instruction on AMDGPU, and that other targets can compute.

use ir::{Intrinsic, Module, Op, Rewrite, Type};

use super::formula::{Formula, formulas};
use super::{Meaning, llvm};
use crate::Term;
use crate::lower::Lowering::*;
use crate::lower::group;

pub(super) static FORMULAS: &[Formula] = formulas! {
    "class"    "n:Fn"  Binary(is_of_class);
    "fract"    "F:F"   Unary(fract);
    "fmed3"    "F:FFF" Ternary(median);
    "mbcnt.lo" "i:ii"  Binary(|mask, start| count_before(mask, 0).to(start.ty()) + start);
    "mbcnt.hi" "i:ii"  Binary(|mask, start| count_before(mask, 32).to(start.ty()) + start);
};

/// Lowers each call of one, for a target that is not AMDGPU.
pub fn expand_amdgpu_calls(module: &mut Module) -> ir::Result {
    let meaning = |name: &str| {
        let stem = llvm::stem(name.strip_prefix("llvm.amdgcn.")?);
        Some(Meaning::Formula(FORMULAS.iter().find(|formula| formula.name == stem)?, String::new()))
    };
    if module.functions.values().all(|func| meaning(&func.name).is_none()) {
        return Ok(());
    }
    module.try_edit_all(|func, module| {
        func.rewrite(|builder, inst| {
            let Op::Call(callee) = builder.op(inst) else { return Rewrite::Keep };
            let meaning = meaning(&module.functions[callee].name);
            meaning.and_then(|meaning| meaning.lower(builder, inst, module, &|_| false)).unwrap_or(Rewrite::Keep)
        });
        Ok(())
    })
}

fn is_of_class<'e>(x: Term<'e>, mask: Term<'e>) -> Term<'e> {
    let mask = mask.to(Type::I32);
    let test = |class: i64| llvm::is_of_class(x, 1 << class) & (mask & 1 << class).ne(0);
    (1..10).fold(test(0), |any, class| any | test(class))
}

/// It stays below 1, and an infinity gives a NaN.
fn fract(x: Term<'_>) -> Term<'_> {
    let (fraction, one) = (x - x.apply(Intrinsic::Floor), x.constant(1.0));
    fraction.unless(fraction.eq(one), (one.bits() - 1).bitcast(x.ty()))
}

/// With a NaN among them, it is the least of the others.
fn median<'e>(x: Term<'e>, y: Term<'e>, z: Term<'e>) -> Term<'e> {
    let lesser = x.min(y);
    lesser.max(x.max(y).min(z)).unless(x.is_nan() | y.is_nan() | z.is_nan(), lesser.min(z))
}

/// How many lanes before this one have their bit set in a mask that starts at lane `first`.
fn count_before(mask: Term<'_>, first: i64) -> Term<'_> {
    let own = group::own_id(mask.emitter).to(Type::I64);
    let before = (((own.constant(1) << own) - 1) >> first).to(Type::I32);
    (mask.to(Type::I32) & before).apply(Intrinsic::Ctpop)
}
