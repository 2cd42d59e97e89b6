//! LLVM's generic intrinsics that have no row in the IR, and those of targets that mean the same everywhere.

use std::f64::consts::PI;

use ir::Intrinsic::*;
use ir::{AtomicOp, BinaryOp, CastOp, Flags, GroupMode, GroupOp, Op, Ordering, Scope, Type};

use super::formula::{Formula, constant, formulas};
use super::{Meaning, fixed_point, masked, vectors, volatile};
use crate::Term;
use crate::lower::Lowering::*;
use crate::lower::{Call, atomic, conversion, float, geometric, group, integer, work_item};

/// `name` comes without its `llvm.`.
pub(super) fn meaning(name: &str) -> Option<Meaning> {
    // DirectX and SPIR-V share their shader intrinsics, and several generic ones were once experimental.
    let name = name.replacen("spv.", "dx.", 1).replacen("experimental.vector", "vector", 1).replacen(
        "reduce.v2.",
        "reduce.",
        1,
    );
    let stem = stem(&name);
    FORMULAS.iter().find(|formula| formula.name == stem).map(|formula| Meaning::Formula(formula, String::new()))
}

/// An intrinsic's name without the suffixes for its types.
pub(super) fn stem(name: &str) -> &str {
    let is_type = |suffix: &str| {
        matches!(suffix.as_bytes(), [b'i' | b'f' | b'v' | b'p', b'0'..=b'9', ..]) || suffix.starts_with("sl_")
    };
    let stem = name
        .match_indices('.')
        .map(|(dot, _)| dot)
        .find(|&dot| is_type(&name[dot + 1..]) && &name[..dot] != "amdgcn.mul");
    &name[..stem.unwrap_or(name.len())]
}

pub(super) static FORMULAS: &[Formula] = formulas! {
    "sadd.with.overflow" "o:SS" General(|call| with_overflow(call, BinaryOp::Add));
    "uadd.with.overflow" "o:UU" General(|call| with_overflow(call, BinaryOp::Add));
    "ssub.with.overflow" "o:SS" General(|call| with_overflow(call, BinaryOp::Sub));
    "usub.with.overflow" "o:UU" General(|call| with_overflow(call, BinaryOp::Sub));
    "smul.with.overflow" "o:SS" General(|call| with_overflow(call, BinaryOp::Mul));
    "umul.with.overflow" "o:UU" General(|call| with_overflow(call, BinaryOp::Mul));
    "sshl.sat"           "S:SS" Binary(|x, count| (x << count).unless((x << count >> count).ne(x), x >> (x.width() - 1) ^ x.largest()));
    "ushl.sat"           "U:UU" Binary(|x, count| (x << count).unless((x << count >> count).ne(x), -1));
    "scmp"               "n:SS" General(three_way);
    "ucmp"               "n:UU" General(three_way);
    "fptosi.sat"         "n:F"  General(|call| conversion::round_and_convert(call.args[0], call.result, true, true, None));
    "fptoui.sat"         "n:F"  General(|call| conversion::round_and_convert(call.args[0], call.result, false, true, None));

    "nearbyint" | "roundeven" "F:F"  Direct(Rint);
    "lrint" | "llrint"        "n:F"  General(|call| call.args[0].apply(Rint).signed().to(call.result));
    "lround" | "llround"      "n:F"  General(|call| call.args[0].apply(Round).signed().to(call.result));
    "minimumnum"              "F:FF" Binary(|x, y| quiet(x).min(quiet(y)));
    "maximumnum"              "F:FF" Binary(|x, y| quiet(x).max(quiet(y)));
    "minimum"                 "F:FF" Binary(minimum);
    "maximum"                 "F:FF" Binary(maximum);
    "canonicalize"            "F:F"  Unary(canonicalize);
    "powi"                    "F:Fi" Binary(|x, n| x.call(Pown, &[n.signed().to(Type::I32).spread(x)]));
    "frexp"                   "x:F"  General(|call| pair(call, call.args[0].apply(Mantissa), float::exponent(call.args[0])));
    "sincos"                  "t:F"  General(|call| pair(call, call.args[0].apply(Sin), call.args[0].apply(Cos)));
    "sincospi"                "t:F"  General(|call| pair(call, call.args[0].apply(Sinpi), call.args[0].apply(Cospi)));
    "modf"                    "t:F"  General(|call| pair(call, float::fraction(call.args[0]), call.args[0].apply(Trunc)));
    "is.fpclass"              "n:Fc" General(|call| is_of_class(call.args[0], constant(call, 1)));
    "convert.from.fp16"       "F:n"  General(|call| call.args[0].to(Type::I16).bitcast(call.result.with_scalar(Type::Half)).to(call.result));
    "convert.to.fp16"         "n:F"  Unary(|x| x.to(Type::Half).bits());

    "smul.fix"     "S:SSc" General(|call| fixed_point::multiply(call, false));
    "umul.fix"     "U:UUc" General(|call| fixed_point::multiply(call, false));
    "smul.fix.sat" "S:SSc" General(|call| fixed_point::multiply(call, true));
    "umul.fix.sat" "U:UUc" General(|call| fixed_point::multiply(call, true));
    "sdiv.fix"     "S:SSc" General(|call| fixed_point::divide(call, false));
    "udiv.fix"     "U:UUc" General(|call| fixed_point::divide(call, false));
    "sdiv.fix.sat" "S:SSc" General(|call| fixed_point::divide(call, true));
    "udiv.fix.sat" "U:UUc" General(|call| fixed_point::divide(call, true));
    "clmul"        "U:UU"  Binary(|x, y| (0..x.width()).fold(x.zero(), |sum, bit| sum ^ (x << bit & -(y >> bit & 1))));

    "stepvector" | "experimental.stepvector" "U:" General(vectors::steps);
    "experimental.cttz.elts"     "i:Ub"  General(vectors::count_leading_zero_lanes);
    "get.active.lane.mask"       "U:ii"  General(vectors::active_lanes);
    "vector.splice"              "N:NNc" General(vectors::splice);
    "vector.splice.left"         "N:NNc" General(vectors::splice_left);
    "vector.splice.right"        "N:NNc" General(vectors::splice_right);
    "vector.extract"             "V:NI"  General(vectors::extract);
    "vector.insert"              "N:NVI" General(vectors::insert);
    "vector.interleave2"         "W:NN"  General(vectors::interleave);
    "vector.deinterleave2"       "h:N"   General(vectors::deinterleave);
    "vector.compress"            "N:NMN" General(vectors::compress);
    "vector.extract.last.active" "e:NMe" General(vectors::last_active);
    "vector.reverse"         "N:N"  Unary(|x| x.emitter.vector(x.ty().lanes(), &|index| x.lane(x.ty().lanes() - 1 - index)));
    "vector.reduce.add"      "e:U"  Unary(|x| x.fold(&|a, b| a + b));
    "vector.reduce.mul"      "e:U"  Unary(|x| x.fold(&|a, b| a * b));
    "vector.reduce.and"      "e:U"  Unary(|x| x.fold(&|a, b| a & b));
    "vector.reduce.or"       "e:U"  Unary(|x| x.fold(&|a, b| a | b));
    "vector.reduce.xor"      "e:U"  Unary(|x| x.fold(&|a, b| a ^ b));
    "vector.reduce.umin"     "e:U"  Unary(|x| x.fold(&|a, b| a.min(b)));
    "vector.reduce.umax"     "e:U"  Unary(|x| x.fold(&|a, b| a.max(b)));
    "vector.reduce.smin" | "vector.reduce.fmin" "e:N" Unary(|x| x.fold(&|a, b| a.min(b)));
    "vector.reduce.smax" | "vector.reduce.fmax" "e:N" Unary(|x| x.fold(&|a, b| a.max(b)));
    "vector.reduce.fminimum" "e:F"  Unary(|x| x.fold(&minimum));
    "vector.reduce.fmaximum" "e:F"  Unary(|x| x.fold(&maximum));
    "vector.reduce.fadd"     "e:eF" Binary(|start, x| (0..x.ty().lanes()).fold(start, |sum, lane| sum + x.lane(lane)));
    "vector.reduce.fmul"     "e:eF" Binary(|start, x| (0..x.ty().lanes()).fold(start, |product, lane| product * x.lane(lane)));

    "is.constant" "b:T"   General(|call| call.emitter.int(Type::BOOL, call.args[0].as_constant().is_some().into()));
    "objectsize"  "i:pb." General(|call| call.args[1].select(call.emitter.int(call.result, 0), -1));
    "memcpy" | "memcpy.inline" "v:ppicb" General(volatile::copy);
    "memmove"     "v:ppicb" General(volatile::shift);
    "memset" | "memset.inline" "v:piicb" General(volatile::fill);
    "masked.load" | "masked.gather"   "N:PcMN" General(masked::load);
    "masked.store" | "masked.scatter" "v:NPcM" General(masked::store);
    "masked.expandload"    "N:PMN" General(masked::expanding_load);
    "masked.compressstore" "v:NPM" General(masked::compressing_store);
    "ptrmask"     "p:pi"  General(mask_pointer);
    "expect" | "expect.with.probability" | "annotation" | "ptr.annotation" | "ssa.copy" | "arithmetic.fence"
        | "launder.invariant.group" | "strip.invariant.group" | "threadlocal.address"
        "T:T." Unary(|value| value);
    "invariant.start" | "stacksave" "p:." General(|call| call.emitter.term(call.emitter.builder().zero(call.result)));
    "assume" | "lifetime.start" | "lifetime.end" | "invariant.end" | "stackrestore" | "var.annotation" | "prefetch"
        | "donothing" | "sideeffect" | "fake.use" | "pseudoprobe" | "instrprof.increment" | "instrprof.increment.step"
        | "instrprof.value.profile" | "codeview.annotation" | "clear_cache"
        "v:." Nothing;
    "allow.ubsan.check" | "allow.runtime.check" | "experimental.widenable.condition"
        "b:." General(|call| call.emitter.int(Type::BOOL, 1));
    // 1 stands for rounding to nearest.
    "get.rounding" | "flt.rounds" "i:" General(|call| call.emitter.i32(1));
    "ubsantrap" "v:." General(|call| call.emitter.intrinsic(Trap, Type::Void, &[]));

    "amdgcn.workitem.id.x" | "r600.read.tidig.x"  "i:" Axis(LocalId, 0);
    "amdgcn.workitem.id.y" | "r600.read.tidig.y"  "i:" Axis(LocalId, 1);
    "amdgcn.workitem.id.z" | "r600.read.tidig.z"  "i:" Axis(LocalId, 2);
    "amdgcn.workgroup.id.x" | "r600.read.tgid.x"  "i:" Axis(GroupId, 0);
    "amdgcn.workgroup.id.y" | "r600.read.tgid.y"  "i:" Axis(GroupId, 1);
    "amdgcn.workgroup.id.z" | "r600.read.tgid.z"  "i:" Axis(GroupId, 2);
    "r600.read.local.size.x"  "i:" Axis(LocalSize, 0);
    "r600.read.local.size.y"  "i:" Axis(LocalSize, 1);
    "r600.read.local.size.z"  "i:" Axis(LocalSize, 2);
    "r600.read.global.size.x" "i:" Axis(GlobalSize, 0);
    "r600.read.global.size.y" "i:" Axis(GlobalSize, 1);
    "r600.read.global.size.z" "i:" Axis(GlobalSize, 2);
    "r600.read.ngroups.x"     "i:" Axis(GroupCount, 0);
    "r600.read.ngroups.y"     "i:" Axis(GroupCount, 1);
    "r600.read.ngroups.z"     "i:" Axis(GroupCount, 2);
    "amdgcn.s.barrier" | "AMDGPU.barrier.local" | "AMDGPU.barrier.global" | "r600.group.barrier" | "hsail.barrier"
        | "dx.group.memory.barrier.with.group.sync" | "dx.device.memory.barrier.with.group.sync"
        | "dx.all.memory.barrier.with.group.sync"
        "v:." General(|call| group::barrier_at(call.emitter, Scope::WorkGroup, None));
    "amdgcn.wavefrontsize" | "hsail.wavesize" | "dx.wave.get.lane.count" "i:" Direct(SubGroupMaxSize);
    "amdgcn.readfirstlane"               "N:N"   Direct(ReadFirst);
    "amdgcn.readlane" | "dx.wave.readlane" "N:Ni" Binary(group::read);
    "amdgcn.ballot"                      "i:b"   Unary(group::wide_ballot);
    "amdgcn.mul.i24" | "hsail.smul24"    "S:SS"  Binary(|x, y| on_words(x, y, integer::mul24));
    "amdgcn.mul.u24" | "hsail.umul24"    "U:UU"  Binary(|x, y| on_words(x, y, integer::mul24));
    "amdgcn.sbfe" | "hsail.sbitextract" "S:Snn" Ternary(integer::hardware_bitfield);
    "amdgcn.ubfe" | "hsail.ubitextract"  "U:Unn" Ternary(integer::hardware_bitfield);
    "amdgcn.alignbit"                    "U:UUU" Direct(FunnelRight);
    "amdgcn.alignbyte"                   "U:UUU" Ternary(integer::align_bytes);
    "amdgcn.lerp" | "hsail.lerp"         "U:UUU" Ternary(integer::average_bytes);
    "amdgcn.ldexp" | "AMDGPU.ldexp"      "F:Fn"  Binary(|x, n| x.call(Ldexp, &[n.to(Type::I32)]));
    "amdgcn.frexp.mant"                  "F:F"   Direct(Mantissa);
    "amdgcn.frexp.exp"                   "n:F"   Unary(float::exponent);
    "amdgcn.rcp" | "hsail.nrcp"          "F:F"   Unary(float::approximate_reciprocal);
    "amdgcn.rsq" | "AMDGPU.rsq" | "hsail.nrsqrt" | "dx.rsqrt" "F:F" Approximate(Rsqrt);
    "amdgcn.sqrt" | "hsail.nsqrt"        "F:F"   Approximate(Sqrt);
    "amdgcn.exp2" | "hsail.nexp2"        "F:F"   Approximate(Exp2);
    "amdgcn.log" | "hsail.nlog2"         "F:F"   Approximate(Log2);
    "amdgcn.fdiv.fast"                   "F:FF"  Binary(|x, y| (x / y).flagged(Flags::OPENCL_ACCURACY));
    "amdgcn.atomic.inc"                  "U:pU." General(|call| device_atomic(call, AtomicOp::IncWrap));
    "amdgcn.atomic.dec"                  "U:pU." General(|call| device_atomic(call, AtomicOp::DecWrap));
    "amdgcn.ds.fadd" | "amdgcn.global.atomic.fadd" "F:pF." General(|call| device_atomic(call, AtomicOp::FAdd));
    "amdgcn.ds.fmin"                     "F:pF." General(|call| device_atomic(call, AtomicOp::FMin));
    "amdgcn.ds.fmax"                     "F:pF." General(|call| device_atomic(call, AtomicOp::FMax));
    "AMDGPU.clamp"                       "F:FFF" Ternary(|x, low, high| x.max(low).min(high));

    "hsail.workitemabsid" | "dx.thread.id"        "i:i" Position(GlobalId);
    "hsail.workitemid" | "dx.thread.id.in.group"  "i:i" Position(LocalId);
    "hsail.workgroupid" | "dx.group.id"           "i:i" Position(GroupId);
    "hsail.workgroupsize"                         "i:i" Position(EnqueuedLocalSize);
    "hsail.currentworkgroupsize" | "dx.workgroup.size" "i:i" Position(LocalSize);
    "hsail.gridsize" | "dx.global.size"           "i:i" Position(GlobalSize);
    "hsail.gridgroups" | "dx.num.workgroups"      "i:i" Position(GroupCount);
    "dx.global.offset"                            "i:i" Position(GlobalOffset);
    "hsail.dim"                                   "i:"  Direct(Dimensions);
    "hsail.laneid" | "dx.wave.getlaneindex" | "dx.subgroup.local.invocation.id" "i:" Direct(SubGroupLocalId);
    "hsail.workitemflatid" | "dx.flattened.thread.id.in.group"
        "i:" General(|call| work_item::local_linear_id(call.emitter, call.result));
    "hsail.workitemflatabsid" "i:"    General(work_item::global_linear_id);
    "hsail.smulhi"            "S:SS"  Direct(SMulHi);
    "hsail.umulhi"            "U:UU"  Direct(UMulHi);
    "hsail.smad24"            "S:SSS" Ternary(|x, y, z| on_words(x, y, integer::mul24) + z);
    "hsail.umad24"            "U:UUU" Ternary(|x, y, z| on_words(x, y, integer::mul24) + z);
    "hsail.bitselect"         "U:UUU" Ternary(|mask, ones, zeros| integer::bitselect(zeros, ones, mask));
    "hsail.bitalign"          "U:UUU" Ternary(|low, high, bits| high.call(FunnelRight, &[low, bits]));
    "hsail.bytealign"         "U:UUU" Ternary(|low, high, bytes| integer::align_bytes(high, low, bytes));
    "hsail.nfma"              "F:FFF" Direct(FMulAdd);
    "hsail.nsin"              "F:F"   Approximate(Sin);
    "hsail.ncos"              "F:F"   Approximate(Cos);

    "dx.saturate"           "F:F"   Unary(|x| x.max(0.0).min(1.0));
    "dx.nclamp" | "dx.sclamp" "N:NNN" Ternary(|x, low, high| x.max(low).min(high));
    "dx.uclamp"             "U:UUU" Ternary(|x, low, high| x.max(low).min(high));
    "dx.imad" | "dx.umad"   "U:UUU" Ternary(|x, y, z| x * y + z);
    "dx.lerp"               "F:FFF" Ternary(|x, y, share| (y - x).mul_add(share, x));
    "dx.step"               "F:FF"  Binary(|edge, x| x.lt(edge).select(x.constant(0.0), 1.0));
    "dx.degrees"            "F:F"   Unary(|x| x * (180.0 / PI));
    "dx.radians"            "F:F"   Unary(|x| x * (PI / 180.0));
    "dx.fdot"               "e:FF"  Binary(geometric::dot);
    "dx.sdot" | "dx.udot"   "e:UU"  Binary(|x, y| (x * y).fold(&|a, b| a + b));
    "dx.length"             "e:F"   Unary(geometric::fast_length);
    "dx.normalize"          "F:F"   Unary(geometric::fast_normalize);
    "dx.cross"              "F:FF"  Binary(geometric::cross);
    "dx.sign"               "n:N"   General(|call| compare(call.args[0], call.args[0].zero(), call.result));
    "dx.any"                "b:N"   Unary(|x| x.ne(x.zero()).fold(&|a, b| a | b));
    "dx.all"                "b:N"   Unary(|x| x.ne(x.zero()).fold(&|a, b| a & b));
    "dx.wave.any"           "b:b"   Unary(|holds| group::vote_of_active(GroupOp::Or, holds));
    "dx.wave.all"           "b:b"   Unary(|holds| group::vote_of_active(GroupOp::And, holds));
    "dx.wave.is.first.lane" "b:"    General(|call| group::elect(call.emitter));
    "dx.wave.active.countbits" "i:b" Unary(|holds| group::wide_ballot(holds).apply(Ctpop));
    "dx.wave.reduce.sum" | "dx.wave.reduce.usum" "N:N" Unary(|x| across_wave(GroupOp::Add, x));
    "dx.wave.reduce.max"    "N:N"   Unary(|x| across_wave(GroupOp::Max, x));
    "dx.wave.reduce.min"    "N:N"   Unary(|x| across_wave(GroupOp::Min, x));
    "dx.wave.reduce.umax"   "U:U"   Unary(|x| across_wave(GroupOp::Max, x));
    "dx.wave.reduce.umin"   "U:U"   Unary(|x| across_wave(GroupOp::Min, x));
};

fn pair<'e>(call: &Call<'_, 'e>, first: Term<'e>, second: Term<'e>) -> Term<'e> {
    call.emitter.push(Op::Compose, call.result, &[first, second])
}

fn with_overflow<'e>(call: &Call<'_, 'e>, op: BinaryOp) -> Term<'e> {
    let [result, overflowed] = integer::overflowing(op, call.args[0], call.args[1]);
    pair(call, result, overflowed)
}

/// -1, 0 or 1.
fn compare<'e>(x: Term<'e>, y: Term<'e>, result: Type) -> Term<'e> {
    x.gt(y).to(result) - x.lt(y).to(result)
}

fn three_way<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    compare(call.args[0], call.args[1], call.result)
}

/// Turns a signalling NaN, for which IEEE's minimum and maximum give NaN, into one that they ignore.
fn quiet(x: Term<'_>) -> Term<'_> {
    x.max(x)
}

/// Where the function flushes subnormals, this must. Not every target's maximum does.
fn canonicalize(x: Term<'_>) -> Term<'_> {
    let ty = x.ty();
    let flushes = x.emitter.builder().attributes.subnormals.flushes(ty);
    if !flushes {
        return quiet(x);
    }
    let is_subnormal = x.abs().lt(ty.scalar().least_normal());
    quiet(x).unless(is_subnormal, x.constant(0.0).copy_sign(x))
}

/// NaN wins, and -0 is below 0.
fn minimum<'e>(x: Term<'e>, y: Term<'e>) -> Term<'e> {
    x.unless(y.lt(x) | y.is_nan() | y.eq(x) & y.sign_bit(), y)
}

fn maximum<'e>(x: Term<'e>, y: Term<'e>) -> Term<'e> {
    x.unless(y.gt(x) | y.is_nan() | y.eq(x) & x.sign_bit(), y)
}

/// The mask's bits are the two kinds of NaN, and then the classes from -infinity to +infinity.
pub(super) fn is_of_class(x: Term<'_>, mask: u64) -> Term<'_> {
    let (bits, ty) = (x.bits(), x.ty());
    let (sign, normal, infinity) =
        (1 << (ty.bits() - 1), 1 << (float::precision(ty) - 1), ty.encode_float(f64::INFINITY) as i64);
    let within = |bits: Term<'_>, first: i64, end: i64| (bits - first).lt(end.wrapping_sub(first)).value;
    let bounds = [0, 1, normal, infinity, infinity + 1, infinity + normal / 2, sign];
    let test = |class: usize| match class {
        0 | 1 => within(bits & !sign, bounds[4 + class], bounds[5 + class]),
        2..6 => within(bits ^ sign, bounds[5 - class], bounds[6 - class]),
        _ => within(bits, bounds[class - 6], bounds[class - 5]),
    };
    let tests = (0..10).filter(|class| mask >> class & 1 == 1).map(|class| x.emitter.term(test(class)));
    tests.reduce(|any, next| any | next).unwrap_or_else(|| x.emitter.int(ty.with_scalar(Type::BOOL), 0))
}

/// Steps back by the bits that the mask clears, so that the pointer keeps its object.
fn mask_pointer<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let (pointer, mask) = (call.args[0], call.args[1]);
    let cleared = pointer.cast(CastOp::PtrToInt, mask.ty()) & !mask;
    call.emitter.push(Op::Gep(Type::I8), pointer.ty(), &[pointer, -cleared])
}

/// An operation that only `i32` has.
pub(super) fn on_words<'e>(x: Term<'e>, y: Term<'e>, operation: fn(Term<'e>, Term<'e>) -> Term<'e>) -> Term<'e> {
    operation(x.to(Type::I32), y.to(Type::I32)).to(x.ty())
}

fn device_atomic<'e>(call: &Call<'_, 'e>, op: AtomicOp) -> Term<'e> {
    atomic::modify(
        op,
        call.args[0],
        call.args[1],
        atomic::access(call.args[0], call.result, Ordering::SeqCst, Scope::Device),
    )
}

fn across_wave(op: GroupOp, value: Term<'_>) -> Term<'_> {
    group::fold(Scope::SubGroup, op, GroupMode::Reduce, value)
}
