//! The intrinsics that are one instruction on AMDGPU, and that other targets can compute.

use ir::{Intrinsic, Module, Op, Rewrite, Scope, Type};

use super::formula::{Formula, formulas};
use super::llvm::on_words;
use super::{Meaning, llvm};
use crate::Term;
use crate::lower::Lowering::*;
use crate::lower::{group, integer};

pub(super) static FORMULAS: &[Formula] = formulas! {
    "class"    "n:Fn"  Binary(is_of_class);
    "fract"    "F:F"   Unary(fract);
    "fmed3"    "F:FFF" Ternary(median);
    "mbcnt.lo" "i:ii"  Binary(|mask, start| count_before(mask, 0).to(start.ty()) + start);
    "mbcnt.hi" "i:ii"  Binary(|mask, start| count_before(mask, 32).to(start.ty()) + start);

    "sad.u8"      "U:UUU" Ternary(|x, y, sum| on_words(x, y, |x, y| integer::differences(x, y, 8)) + sum);
    "sad.u16"     "U:UUU" Ternary(|x, y, sum| on_words(x, y, |x, y| integer::differences(x, y, 16)) + sum);
    "sad.hi.u8"   "U:UUU" Ternary(|x, y, sum| on_words(x, y, |x, y| integer::differences(x, y, 8) << 16) + sum);
    "msad.u8"     "U:UUU" Ternary(|x, y, sum| on_words(x, y, integer::masked_differences) + sum);
    "perm"        "U:UUU" Ternary(permute_bytes);
    "sffbh"       "S:S"   Unary(|x| (x ^ x >> (x.width() - 1)).apply(Intrinsic::Ctlz).unless((x + 1).unsigned().le(1), -1));
    "fmul.legacy" "F:FF"  Binary(|x, y| (x * y).unless(x.eq(0.0) | y.eq(0.0), 0.0));
    "sin"         "F:F"   Unary(|turns| (turns * 2.0).apply(Intrinsic::Sinpi));
    "cos"         "F:F"   Unary(|turns| (turns * 2.0).apply(Intrinsic::Cospi));
    "ds.bpermute" "U:iU"  Binary(|address, value| group::read(value, (address >> 2).to(Type::I32) & last_lane(value)));

    // In a wave, what one lane wrote before this is there for the others after it.
    "wave.barrier" "v:" General(|call| group::barrier_at(call.emitter, Scope::SubGroup, None));
    // Hints to the scheduler and the hardware, which change no value.
    "sched.barrier" | "sched.group.barrier" | "iglp.opt" | "s.sleep" | "s.setprio" | "s.nop" | "s.waitcnt"
        | "s.incperflevel" | "s.decperflevel" | "s.dcache.inv" | "buffer.wbinvl1" | "buffer.wbinvl1.vol"
        "v:." Nothing;
};

/// With no debugger to stop in, the program goes on.
static DEBUG_TRAP: Formula = Formula { name: "debugtrap", pattern: "v:", lowering: Nothing };

/// Lowers each call of one, for a target that is not AMDGPU.
pub fn expand_amdgpu_calls(module: &mut Module) -> ir::Result {
    let meaning = |name: &str| {
        let formula = match name.strip_prefix("llvm.amdgcn.") {
            Some(rest) => FORMULAS.iter().find(|formula| formula.name == llvm::stem(rest))?,
            None if name == "llvm.debugtrap" => &DEBUG_TRAP,
            None => return None,
        };
        Some(Meaning::Formula(formula, String::new()))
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

fn last_lane(near: Term<'_>) -> Term<'_> {
    near.emitter.intrinsic(Intrinsic::SubGroupMaxSize, Type::I32, &[]) - 1
}

/// Each byte of `selectors` picks a byte of the two words (0 to 7), the sign of one of their halves (8 to 11), no bits
/// (12) or all bits.
fn permute_bytes<'e>(high: Term<'e>, low: Term<'e>, selectors: Term<'e>) -> Term<'e> {
    let joined = high.to(Type::I64) << 32 | low.to(Type::I64);
    let bytes = (0..4).map(|position: i64| {
        let selector = selectors.to(Type::I64) >> (8 * position) & 0xff;
        let picked = joined >> ((selector & 7) << 3);
        let sign = -(joined >> (((selector & 3) << 4) + 15) & 1);
        let byte = picked.unless(selector.ge(8), sign).unless(selector.eq(12), 0).unless(selector.gt(12), -1);
        (byte & 0xff) << (8 * position)
    });
    bytes.fold(joined.zero(), |word, byte| word | byte).to(high.ty())
}
