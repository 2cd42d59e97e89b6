//! SPIR-V's instructions as LLVM IR spells them, and the helpers that clang calls for OpenCL C.

use ir::Intrinsic::*;
use ir::{Access, AtomicOp, FloatPredicate as Is, GroupMode, GroupOp, Op, Ordering, Scope, Type};

use super::formula::{Formula, constant, formulas};
use super::image::ImageInstruction;
use super::{Meaning, OpenClCall, variables};
use crate::lower::Lowering::*;
use crate::lower::{Call, atomic, conversion, geometric, group};
use crate::{Term, ValueType};

/// `name` comes without its leading `__`.
pub(super) fn meaning(name: &str, params: Vec<ValueType>) -> Option<Meaning> {
    let name = name
        .strip_prefix("spirv_")
        .or(Some(name).filter(|name| name.starts_with("to_") || name.starts_with("translate_")))?;
    // `_R` opens the result's type, which modes may follow.
    let (stem, suffix) = name.split_once("_R").unwrap_or((name, ""));
    if let Some(formula) =
        FORMULAS.iter().find(|formula| formula.name == stem).or_else(|| variables::function_named(stem))
    {
        return Some(Meaning::Formula(formula, suffix.to_owned()));
    }
    if let Some((axis, variable)) =
        (0..).zip(["_x", "_y", "_z"]).find_map(|(axis, end)| Some((axis, stem.strip_suffix(end)?)))
    {
        return variables::function_named(variable).map(|formula| Meaning::Component(formula, axis));
    }
    if let Some(instruction) = ImageInstruction::named(stem, suffix, &params) {
        return Some(Meaning::Image(instruction));
    }
    let call = match stem {
        "GroupAsyncCopy" => {
            OpenClCall { skipped: [1, 0], ..OpenClCall::named("async_work_group_strided_copy", params)? }
        }
        _ => extended(stem.strip_prefix("ocl_")?, suffix, params)?,
    };
    Some(Meaning::OpenCl(call))
}

/// An instruction of OpenCL.std. `result` is the type in its name, if any.
fn extended(name: &str, result: &str, params: Vec<ValueType>) -> Option<OpenClCall> {
    let signed =
        [("s_", true), ("u_", false)].into_iter().find_map(|(prefix, sign)| Some((name.strip_prefix(prefix)?, sign)));
    let (name, is_signed) = signed.map_or((name, None), |(name, sign)| (name, Some(sign)));
    let lanes = |number: crate::Number| if number.is_vector() { number.lanes.to_string() } else { String::new() };
    let stored = if let Some(&ValueType::Number(data)) = params.first() { lanes(data) } else { String::new() };
    let loaded = crate::Number::from_name(result).map(lanes).unwrap_or_default();
    let (name, after) = match name {
        "fclamp" | "fmax_common" | "fmin_common" => (name[1..].trim_end_matches("_common").to_owned(), 0),
        "vloadn" | "vload_halfn" | "vloada_halfn" => ([&name[..name.len() - 1], &loaded].concat(), 1),
        "vstoren" | "vstore_halfn" | "vstorea_halfn" => ([&name[..name.len() - 1], &stored].concat(), 0),
        _ => (name.to_owned(), 0),
    };
    Some(OpenClCall { is_signed, skipped: [0, after], ..OpenClCall::named(&name, params)? })
}

pub(super) static FORMULAS: &[Formula] = formulas! {
    "translate_sampler_initializer" "s:c" Direct(Sampler);
    "to_global" | "to_local" | "to_private" | "GenericCastToPtrExplicit_ToGlobal" | "GenericCastToPtrExplicit_ToLocal"
        | "GenericCastToPtrExplicit_ToPrivate"
        "p:p." General(|call| call.emitter.intrinsic(NarrowPointer, call.result, &call.args[..1]));
    "GenericCastToPtr_ToGlobal" | "GenericCastToPtr_ToLocal" | "GenericCastToPtr_ToPrivate"
        "p:p." General(|call| call.args[0].cast(ir::CastOp::AddrSpaceCast, call.result));

    "FOrdEqual"              "n:FF" Relation(Is::Oeq);
    "FOrdNotEqual" | "LessOrGreater" "n:FF" Relation(Is::One);
    "FOrdLessThan"           "n:FF" Relation(Is::Olt);
    "FOrdLessThanEqual"      "n:FF" Relation(Is::Ole);
    "FOrdGreaterThan"        "n:FF" Relation(Is::Ogt);
    "FOrdGreaterThanEqual"   "n:FF" Relation(Is::Oge);
    "FUnordEqual"            "n:FF" Relation(Is::Ueq);
    "FUnordNotEqual"         "n:FF" Relation(Is::Une);
    "FUnordLessThan"         "n:FF" Relation(Is::Ult);
    "FUnordLessThanEqual"    "n:FF" Relation(Is::Ule);
    "FUnordGreaterThan"      "n:FF" Relation(Is::Ugt);
    "FUnordGreaterThanEqual" "n:FF" Relation(Is::Uge);
    "Ordered"                "n:FF" Relation(Is::Ord);
    "Unordered"              "n:FF" Relation(Is::Uno);
    "IsNan"                  "n:F"  Unary(|x| x.is_nan());
    "IsInf"                  "n:F"  Unary(|x| x.is_infinite());
    "IsFinite"               "n:F"  Unary(|x| x.abs().lt(f64::INFINITY));
    "IsNormal"               "n:F"  Unary(crate::lower::float::is_normal);
    "SignBitSet"             "n:F"  Unary(|x| x.sign_bit());
    "Any"                    "i:U"  Unary(|x| x.ne(0).fold(&|a, b| a | b));
    "All"                    "i:U"  Unary(|x| x.ne(0).fold(&|a, b| a & b));
    "Select"                 "T:nTT" Ternary(|condition, if_true, if_false| condition.ne(0).select(if_true, if_false));
    "Dot"                    "e:FF" Binary(geometric::dot);
    "BitCount"               "U:U"  Direct(Ctpop);
    "BitReverse"             "U:U"  Direct(BitReverse);

    "ConvertFToS"    "n:F" General(|call| convert(call, true, false));
    "ConvertFToU"    "n:F" General(|call| convert(call, false, false));
    "ConvertSToF"    "f:S" General(|call| convert(call, true, false));
    "ConvertUToF"    "f:U" General(|call| convert(call, false, false));
    "FConvert"       "f:F" General(|call| convert(call, true, false));
    "SConvert"       "n:S" General(|call| convert(call, true, false));
    "UConvert"       "n:U" General(|call| convert(call, false, false));
    "SatConvertSToU" "n:S" General(|call| convert(call, false, true));
    "SatConvertUToS" "n:U" General(|call| convert(call, true, true));

    "ControlBarrier"  "v:gii" General(control_barrier);
    "GroupWaitEvents" "v:g."  General(|call| group::barrier_at(call.emitter, scope(call.args[0]), None));
    "MemoryBarrier"   "v:ii"  General(|call| fence(call.args[0], call.args[1]));

    "Load"  "T:P."  General(|call| call.args[0].load(call.result, memory_operands(call, 1, call.result)));
    "Store" "v:PT." General(|call| call.args[0].store(call.args[1], memory_operands(call, 2, call.args[1].ty())));

    "AtomicLoad"       "N:pii"  General(|call| call.args[0].load(call.result, atomic::one_way(access(call, call.result), Ordering::Acquire)));
    "AtomicStore"      "v:piiN" General(|call| store(call, call.args[3]));
    "AtomicFlagClear"  "v:pii"  General(|call| store(call, call.emitter.i32(0)));
    "AtomicFlagTestAndSet" "b:pii" General(|call| modify(call, AtomicOp::Xchg, call.emitter.i32(1)).ne(0));
    "AtomicIIncrement" "U:pii"  General(|call| modify(call, AtomicOp::Add, call.emitter.int(call.result, 1)));
    "AtomicIDecrement" "U:pii"  General(|call| modify(call, AtomicOp::Sub, call.emitter.int(call.result, 1)));
    "AtomicExchange"   "N:piiN" General(|call| modify(call, AtomicOp::Xchg, call.args[3]));
    "AtomicIAdd" | "AtomicFAddEXT" "N:piiN" General(|call| modify(call, AtomicOp::Add, call.args[3]));
    "AtomicSMin" | "AtomicFMinEXT" "N:piiN" General(|call| modify(call, AtomicOp::SMin, call.args[3]));
    "AtomicSMax" | "AtomicFMaxEXT" "N:piiN" General(|call| modify(call, AtomicOp::SMax, call.args[3]));
    "AtomicISub"       "U:piiU" General(|call| modify(call, AtomicOp::Sub, call.args[3]));
    "AtomicUMin"       "U:piiU" General(|call| modify(call, AtomicOp::UMin, call.args[3]));
    "AtomicUMax"       "U:piiU" General(|call| modify(call, AtomicOp::UMax, call.args[3]));
    "AtomicAnd"        "U:piiU" General(|call| modify(call, AtomicOp::And, call.args[3]));
    "AtomicOr"         "U:piiU" General(|call| modify(call, AtomicOp::Or, call.args[3]));
    "AtomicXor"        "U:piiU" General(|call| modify(call, AtomicOp::Xor, call.args[3]));
    "AtomicCompareExchange" | "AtomicCompareExchangeWeak" "U:piiiUU" General(compare_exchange);

    "GroupAll"                "b:gb"  General(|call| vote(call, GroupOp::And));
    "GroupAny"                "b:gb"  General(|call| vote(call, GroupOp::Or));
    "GroupBroadcast"          "N:gNi" General(|call| whole(call, read(call)));
    "GroupIAdd" | "GroupFAdd" "N:gmN" General(|call| whole(call, fold(call, GroupOp::Add)));
    "GroupSMin" | "GroupFMin" "N:gmN" General(|call| whole(call, fold(call, GroupOp::Min)));
    "GroupSMax" | "GroupFMax" "N:gmN" General(|call| whole(call, fold(call, GroupOp::Max)));
    "GroupUMin"               "U:gmU" General(|call| whole(call, fold(call, GroupOp::Min)));
    "GroupUMax"               "U:gmU" General(|call| whole(call, fold(call, GroupOp::Max)));
    "GroupNonUniformAll"      "b:gb"  General(|call| group::vote_of_active(GroupOp::And, call.args[1]));
    "GroupNonUniformAny"      "b:gb"  General(|call| group::vote_of_active(GroupOp::Or, call.args[1]));
    "GroupNonUniformBroadcast" | "GroupNonUniformShuffle"     "N:gNi" General(read);
    "GroupNonUniformIAdd" | "GroupNonUniformFAdd"             "N:gmN" General(|call| fold(call, GroupOp::Add));
    "GroupIMulKHR" | "GroupFMulKHR" | "GroupNonUniformIMul" | "GroupNonUniformFMul" "N:gmN" General(|call| fold(call, GroupOp::Mul));
    "GroupNonUniformSMin" | "GroupNonUniformFMin"             "N:gmN" General(|call| fold(call, GroupOp::Min));
    "GroupNonUniformSMax" | "GroupNonUniformFMax"             "N:gmN" General(|call| fold(call, GroupOp::Max));
    "GroupNonUniformUMin"                                     "U:gmU" General(|call| fold(call, GroupOp::Min));
    "GroupNonUniformUMax"                                     "U:gmU" General(|call| fold(call, GroupOp::Max));
    "GroupNonUniformBitwiseAnd" | "GroupNonUniformLogicalAnd" "U:gmU" General(|call| fold(call, GroupOp::And));
    "GroupNonUniformBitwiseOr" | "GroupNonUniformLogicalOr"   "U:gmU" General(|call| fold(call, GroupOp::Or));
    "GroupNonUniformBitwiseXor" | "GroupNonUniformLogicalXor" "U:gmU" General(|call| fold(call, GroupOp::Xor));
    "GroupNonUniformElect"            "b:g"   General(|call| group::elect(call.emitter));
    "GroupNonUniformAllEqual"         "b:gN"  Binary(|_, value| group::all_equal(value));
    "GroupNonUniformBroadcastFirst"   "N:gN"  Binary(|_, value| value.apply(ReadFirst));
    "GroupNonUniformBallot"           "B:gb"  General(|call| call.emitter.intrinsic(Ballot, call.result, &call.args[1..]));
    "GroupNonUniformInverseBallot"    "b:gB"  Binary(|_, ballot| group::bit(ballot, group::own_id(ballot.emitter)));
    "GroupNonUniformBallotBitExtract" "b:gBi" Ternary(|_, ballot, item| group::bit(ballot, item));
    "GroupNonUniformBallotBitCount"   "i:gmB" General(count_ballot);
    "GroupNonUniformBallotFindLSB"    "i:gB"  Binary(|_, ballot| group::lowest_item(ballot));
    "GroupNonUniformBallotFindMSB"    "i:gB"  Binary(|_, ballot| group::highest_item(ballot));
    "GroupNonUniformShuffleXor"  "N:gNi" Ternary(|_, x, mask| group::read(x, group::own_id(x.emitter) ^ mask.to(Type::I32)));
    "GroupNonUniformShuffleUp"   "N:gNi" Ternary(|_, x, step| group::read(x, group::own_id(x.emitter) - step.to(Type::I32)));
    "GroupNonUniformShuffleDown" "N:gNi" Ternary(|_, x, step| group::read(x, group::own_id(x.emitter) + step.to(Type::I32)));
    "GroupNonUniformRotateKHR"   "N:gNi" Ternary(|_, x, step| group::rotate(x, step.to(Type::I32)));
    "SubgroupShuffleINTEL"       "N:Ni"  Binary(group::read);
    "SubgroupShuffleXorINTEL"    "N:Ni"  Binary(|x, mask| group::read(x, group::own_id(x.emitter) ^ mask.to(Type::I32)));
};

fn convert<'e>(call: &Call<'_, 'e>, signed: bool, saturates: bool) -> Term<'e> {
    conversion::round_and_convert(
        call.args[0],
        call.result,
        signed,
        saturates || call.modifiers.saturates,
        call.modifiers.rounding,
    )
}

/// The access that the optional operands from `first` on describe: a mask, and then an alignment.
fn memory_operands(call: &Call<'_, '_>, first: usize, ty: Type) -> Access {
    const VOLATILE: u64 = 1;
    const ALIGNED: u64 = 2;
    let operand = |index: usize| call.args.get(first + index).map_or(0, |arg| arg.as_constant().unwrap_or(u64::MAX));
    let align = if operand(0) & ALIGNED == 0 { call.types.align(ty) } else { ir::Align::of(operand(1).max(1)) };
    Access { volatile: operand(0) & VOLATILE != 0, ..Access::plain(align) }
}

/// The widest serves where it is not a constant.
fn scope(operand: Term<'_>) -> Scope {
    match operand.as_constant() {
        Some(1) => Scope::Device,
        Some(2) => Scope::WorkGroup,
        Some(3) => Scope::SubGroup,
        Some(4) => Scope::Item,
        _ => Scope::System,
    }
}

/// The ordering in a mask of memory semantics. The strongest serves where it is not a constant.
fn ordering(semantics: Term<'_>) -> Ordering {
    match semantics.as_constant().map(|bits| bits & 0x1e) {
        Some(0) => Ordering::Relaxed,
        Some(2) => Ordering::Acquire,
        Some(4) => Ordering::Release,
        Some(6 | 8) => Ordering::AcqRel,
        _ => Ordering::SeqCst,
    }
}

fn fence<'e>(scope_operand: Term<'e>, semantics: Term<'e>) -> Term<'e> {
    match ordering(semantics) {
        Ordering::Relaxed => semantics,
        ordering => semantics.emitter.push(Op::Fence(ordering, scope(scope_operand)), Type::Void, &[]),
    }
}

fn control_barrier<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let is_wide = scope(call.args[1]) > scope(call.args[0]);
    let wide_fence = || is_wide.then(|| fence(call.args[1], call.args[2]));
    wide_fence();
    let fences = call.args[2].as_constant().map(|semantics| semantics >> 8 & 3 | semantics >> 9 & 4);
    let barrier = group::barrier_at(call.emitter, scope(call.args[0]), fences);
    wide_fence();
    barrier
}

fn access(call: &Call<'_, '_>, ty: Type) -> Access {
    atomic::access(call.args[0], ty, ordering(call.args[2]), scope(call.args[1]))
}

fn store<'e>(call: &Call<'_, 'e>, value: Term<'e>) -> Term<'e> {
    call.args[0].store(value, atomic::one_way(access(call, value.ty()), Ordering::Release))
}

fn modify<'e>(call: &Call<'_, 'e>, op: AtomicOp, operand: Term<'e>) -> Term<'e> {
    atomic::modify(op, call.args[0], operand, access(call, operand.ty()))
}

/// The new value comes before the expected one.
fn compare_exchange<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let ordering = ordering(call.args[2]).covering(ordering(call.args[3]));
    let access = atomic::access(call.args[0], call.result, ordering, scope(call.args[1]));
    call.emitter.push(Op::CmpXchg(access), call.result, &[call.args[0], call.args[5], call.args[4]])
}

/// Marks the result of an instruction that every item of its group runs.
fn whole<'e>(call: &Call<'_, 'e>, operation: Term<'e>) -> Term<'e> {
    if scope(call.args[0]) == Scope::SubGroup { group::of_whole_group(operation) } else { operation }
}

fn vote<'e>(call: &Call<'_, 'e>, op: GroupOp) -> Term<'e> {
    group::vote(scope(call.args[0]), op, call.args[1])
}

fn read<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    group::read_at(scope(call.args[0]), call.args[1], call.args[2])
}

fn fold<'e>(call: &Call<'_, 'e>, op: GroupOp) -> Term<'e> {
    group::fold(scope(call.args[0]), op, GroupMode::ALL[constant(call, 1) as usize], call.args[2])
}

fn count_ballot<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    group::count(
        call.args[2],
        [group::Items::All, group::Items::UpToOwn, group::Items::BelowOwn][constant(call, 1) as usize],
    )
}
