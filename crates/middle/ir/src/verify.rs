//! Checks that a module is well formed. It finds our own bugs, and malformed IR input.
//!
//! - Each block is phis, then other instructions, then one terminator. Nothing branches to the entry.
//! - A phi has one operand for each predecessor.
//! - Each instruction stands in one block, and dominates its uses.
//! - Operands and results have the types that [`Op`] and [`Intrinsic::signature`] ask for.

use cranelift_entity::SecondaryMap;

use crate::analysis::{Cfg, Dominators};
use crate::{
    AtomicOp, Block, CastOp, Function, GroupMode, GroupOp, Intrinsic, Module, Op, Result, Scope, Type, Types, Value,
    bail,
};

pub fn verify(module: &Module) -> Result {
    for (_, func) in module.definitions() {
        verify_blocks(func)?;
        verify_dominance(func)?;
        for inst in func.all_insts() {
            if let Err(rule) = check_types(module, func, inst) {
                bail!(func.blame(inst), "invalid instruction: {rule}");
            }
        }
    }
    Ok(())
}

fn verify_blocks(func: &Function) -> Result {
    let mut is_laid_out = SecondaryMap::new();
    for &block in &func.layout {
        if std::mem::replace(&mut is_laid_out[block], true) || !func.is_terminated(block) {
            bail!(func.insts(block).last().map_or(func.span, |&last| func.blame(last)), "this block has no terminator");
        }
    }
    for &block in &func.layout {
        let body = &func.insts(block)[func.phis(block).len()..func.insts(block).len() - 1];
        if let Some(&stray) = body.iter().find(|&&inst| func.is_phi(inst) || func.op(inst).is_terminator()) {
            bail!(func.blame(stray), "phis must come first in their block, and the terminator last");
        }
        if func.successors(block).iter().any(|&next| next == func.entry() || !is_laid_out[next]) {
            bail!(func.blame(func.terminator(block)), "a branch must lead to a block other than the entry");
        }
    }
    Ok(())
}

fn verify_dominance(func: &Function) -> Result {
    let cfg = Cfg::new(func);
    let dominators = Dominators::new(&cfg);
    let mut places: SecondaryMap<Value, Option<(Block, usize)>> = SecondaryMap::new();
    places.resize(func.value_count());
    for &block in &func.layout {
        for (index, &inst) in func.insts(block).iter().enumerate() {
            if places[inst].replace((block, index)).is_some() || !func.op(inst).is_instruction() {
                bail!(func.blame(inst), "{inst} stands twice in '{}', or is not an instruction", func.name);
            }
        }
    }
    let reaches = |value: Value, block: Block, index: usize| match places[value] {
        Some((home, position)) if home == block => position < index,
        Some((home, _)) => dominators.dominates(home, block),
        None => !func.op(value).is_instruction() && !func.is_replaced(value),
    };
    let mut expected_by: SecondaryMap<Block, Option<Value>> = SecondaryMap::new();
    for &block in cfg.order() {
        for (index, &inst) in func.insts(block).iter().enumerate() {
            let is_defined = if func.is_phi(inst) {
                cfg.predecessors(block).iter().for_each(|&from| expected_by[from] = Some(inst));
                let incoming = || func.incoming(inst).filter(|&(from, _)| cfg.is_reachable(from));
                let all_expected = incoming().all(|(from, _)| expected_by[from].take() == Some(inst));
                if !all_expected || incoming().count() != cfg.predecessors(block).len() || block == func.entry() {
                    bail!(func.blame(inst), "a phi needs exactly one value for each predecessor of its block");
                }
                incoming().all(|(from, value)| reaches(value, from, usize::MAX))
            } else {
                func.args(inst).iter().all(|&arg| reaches(arg, block, index))
            };
            if !is_defined {
                bail!(func.blame(inst), "an operand is not defined on every path to this {:?}", func.op(inst));
            }
        }
    }
    Ok(())
}

fn require(holds: bool, rule: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(rule) }
}

fn check_types(module: &Module, func: &Function, inst: Value) -> Result<(), &'static str> {
    let types = &module.types;
    let result = func.ty(inst);
    let args: smallvec::SmallVec<[Type; 4]> = func.args(inst).iter().map(|&arg| func.ty(arg)).collect();
    require(!args.contains(&Type::Void), "an operand has no value")?;
    let is_index = |ty: Type| matches!(ty, Type::Int(_));
    let has_member = |whole: Type, index: u32, member: Type| {
        whole.is_aggregate()
            && u64::from(index) < types.member_count(whole)
            && types.member(whole, index.into()).0 == member
    };
    let (holds, rule) = match (func.op(inst), &args[..]) {
        (Op::Binary(op), &[left, right]) => {
            let suits = if op.is_float() { result.is_float() } else { result.is_int() };
            (suits && left == result && right == result, "both operands must be of the kind that the operation takes")
        }
        (Op::FNeg, &[operand]) => (operand == result && result.is_float(), "fneg takes a float"),
        (Op::ICmp(_), &[left, right]) => {
            let suits = left.is_int() || left.address_space().is_some();
            (
                suits && left == right && result == left.with_scalar(Type::BOOL),
                "icmp takes equal integer or pointer types",
            )
        }
        (Op::FCmp(_), &[left, right]) => {
            (left.is_float() && left == right && result == left.with_scalar(Type::BOOL), "fcmp takes equal float types")
        }
        (Op::Cast(op), &[from]) => (is_valid_cast(op, from, result), "this cast does not convert between these types"),
        (Op::Select, &[condition, left, right]) => {
            let suits = condition == Type::BOOL || condition == result.with_scalar(Type::BOOL);
            (suits && left == result && right == result, "select takes an i1 and two values of one type")
        }
        (Op::Freeze, &[operand]) => (operand == result, "freeze keeps its operand's type"),
        (Op::Phi, all) => {
            (all.iter().all(|&ty| ty == result) && result != Type::Void, "a phi's values must have its type")
        }
        (Op::Compose, all) => {
            let fits = (0..)
                .zip(all)
                .all(|(index, &ty)| index < types.member_count(result) && types.member(result, index).0 == ty);
            (fits && all.len() as u64 == types.member_count(result), "the members do not match the type")
        }
        (Op::ExtractElement, &[vector, index]) => (
            vector.is_vector() && vector.scalar() == result && is_index(index),
            "extractelement takes a vector and an index",
        ),
        (Op::InsertElement, &[vector, lane, index]) => {
            let fits = vector.is_vector() && vector == result && lane == vector.scalar();
            (fits && is_index(index), "insertelement takes a vector, a lane for it and an index")
        }
        (Op::ShuffleVector, &[first, second, mask]) => {
            let fits = first.is_vector() && first == second && mask == Type::I32.by(result.lanes());
            let is_valid =
                fits && result == first.scalar().by(mask.lanes()) && func.op(func.arg(inst, 2)).is_constant();
            let in_range = || func.shuffle_mask(inst).flatten().all(|lane| lane < 2 * u32::from(first.lanes()));
            (is_valid && in_range(), "shufflevector takes two equal vectors and a constant mask of their lanes")
        }
        (Op::ExtractValue(index), &[whole]) => (has_member(whole, index, result), "the aggregate has no such member"),
        (Op::InsertValue(index), &[whole, member]) => {
            (whole == result && has_member(whole, index, member), "the aggregate has no such member")
        }
        (Op::Alloca(ty, _), []) => (ty != Type::Void && matches!(result, Type::Ptr(_)), "alloca needs a sized type"),
        (Op::Load(access), &[Type::Ptr(_)]) => {
            (result != Type::Void && (access.atomic.is_none() || is_atomic(result)), "this type cannot be loaded so")
        }
        (Op::Store(access), &[ty, Type::Ptr(_)]) => {
            (access.atomic.is_none() || is_atomic(ty), "this type cannot be stored so")
        }
        (Op::Gep(stepped), [pointer, ..]) => {
            let shapes_agree =
                args.iter().all(|ty| !ty.is_vector() || (result.is_vector() && ty.lanes() == result.lanes()));
            let is_pointer = pointer.address_space().is_some() && pointer.scalar() == result.scalar();
            (
                is_pointer && shapes_agree && indices_fit(types, func, stepped, &func.args(inst)[1..]),
                "the indices do not fit the type",
            )
        }
        (Op::AtomicRmw(op, access), &[Type::Ptr(_), ty]) => {
            let suits = match op {
                AtomicOp::Xchg => is_atomic(ty),
                _ if op >= AtomicOp::FAdd => ty.is_float(),
                _ => is_atomic(ty) && ty.is_int(),
            };
            (suits && ty == result && access.atomic.is_some(), "this atomic operation does not take this type")
        }
        (Op::CmpXchg(access), &[Type::Ptr(_), expected, new]) => {
            let suits = is_atomic(result) && !result.is_float() && access.atomic.is_some();
            (suits && expected == result && new == result, "cmpxchg takes two equal integers or pointers")
        }
        (Op::Call(callee), all) => {
            (call_fits(&module.functions[callee], all, result), "the call does not match its callee's type")
        }
        (Op::Intrinsic(intrinsic), _) => {
            (intrinsic_fits(func, inst, intrinsic), "the call does not match the intrinsic's type")
        }
        (Op::InlineAsm(_), _) | (Op::Fence(..), []) | (Op::Unreachable, []) => (true, ""),
        (Op::Jump, []) => (func.targets(inst).len() == 1, "a jump has one target"),
        (Op::Branch, &[Type::BOOL]) => (func.targets(inst).len() == 2, "a branch has two targets"),
        (Op::Switch, &[tested @ Type::Int(_), ..]) => {
            let mut seen = rustc_hash::FxHashSet::default();
            let is_case =
                |&case: &Value| matches!(func.op(case), Op::Const(_) | Op::ConstAggregate) && seen.insert(case);
            let fits = args.iter().all(|&ty| ty == tested) && func.targets(inst).len() == args.len();
            (
                fits && func.args(inst)[1..].iter().all(is_case),
                "the cases must be distinct constants of the tested type",
            )
        }
        (Op::Return, all) => {
            (all.first().unwrap_or(&Type::Void) == &func.result, "this is not the function's result type")
        }
        _ => (false, "the operands are not of the kind that the operation takes"),
    };
    require(holds, rule)
}

fn is_atomic(ty: Type) -> bool {
    matches!(ty, Type::Ptr(_) | Type::Int(8 | 16 | 32 | 64 | 128) | Type::Half | Type::Float | Type::Double)
}

fn is_valid_cast(op: CastOp, from: Type, to: Type) -> bool {
    let (ints, floats) = (from.is_int() && to.is_int(), from.is_float() && to.is_float());
    let total_bits = |ty: Type| ty.bits() * u32::from(ty.lanes());
    let suits = match op {
        CastOp::Bitcast => {
            let same_pointers = from.scalar() == to.scalar() && from.lanes() == to.lanes();
            return total_bits(from) == total_bits(to) && (from.bits() > 0 || same_pointers);
        }
        CastOp::Trunc => ints && from.bits() > to.bits(),
        CastOp::ZExt | CastOp::SExt => ints && from.bits() < to.bits(),
        CastOp::FpTrunc => floats && from.bits() > to.bits(),
        CastOp::FpExt => floats && from.bits() < to.bits(),
        CastOp::FpToUi | CastOp::FpToSi => from.is_float() && to.is_int(),
        CastOp::UiToFp | CastOp::SiToFp => from.is_int() && to.is_float(),
        CastOp::PtrToInt => from.address_space().is_some() && to.is_int(),
        CastOp::IntToPtr => from.is_int() && to.address_space().is_some(),
        CastOp::AddrSpaceCast => from.address_space().is_some() && to.address_space().is_some() && from != to,
    };
    suits && from.lanes() == to.lanes() && from.is_vector() == to.is_vector()
}

fn indices_fit(types: &Types, func: &Function, stepped: Type, indices: &[Value]) -> bool {
    let step = |ty: Type, &index: &Value| match ty {
        Type::Struct(_) => {
            func.as_bits(index).filter(|&field| field < types.member_count(ty)).map(|field| types.member(ty, field).0)
        }
        Type::Array(_) | Type::Vector(..) => Some(types.member(ty, 0).0),
        _ => None,
    };
    let all_integers = indices.iter().all(|&index| func.ty(index).is_int());
    all_integers && stepped != Type::Void && indices.iter().skip(1).try_fold(stepped, step).is_some()
}

fn call_fits(callee: &Function, args: &[Type], result: Type) -> bool {
    // Old IR declares images with no access, which only a kernel's metadata gives.
    let agree =
        |given: Type, wanted: Type| given == wanted || matches!((given, wanted), (Type::Image(_), Type::Image(_)));
    let count_fits =
        args.len() == callee.params.len() || (callee.attributes.variadic && args.len() > callee.params.len());
    count_fits
        && result == callee.result
        && args.iter().zip(&callee.params).all(|(&ty, param)| agree(ty, callee.ty(param.value)))
}

fn intrinsic_fits(func: &Function, inst: Value, intrinsic: Intrinsic) -> bool {
    let is_variadic = intrinsic.signature().ends_with('*');
    let letters = || intrinsic.signature().bytes().filter(|letter| !matches!(letter, b':' | b'*'));
    let values = || std::iter::once(inst).chain(func.args(inst).iter().copied());
    let mut shared = None;
    let types_fit = letters().zip(values()).all(|(letter, value)| {
        let ty = func.ty(value);
        match letter {
            b'F' => ty.is_float() && *shared.get_or_insert(ty) == ty,
            b'I' => ty.is_int() && *shared.get_or_insert(ty) == ty,
            b'T' => ty.as_lane().is_some() | ty.is_vector() && *shared.get_or_insert(ty) == ty,
            b'n' => values().all(|other| func.ty(other).with_scalar(Type::I32) == ty),
            b'c' => ty == Type::I32 && func.as_bits(value).is_some(),
            b'i' => matches!(ty, Type::Int(_)),
            b'b' => ty == Type::BOOL,
            b'p' => matches!(ty, Type::Ptr(_)),
            b'm' => matches!(ty, Type::Image(_)),
            b's' => ty == Type::Sampler,
            b'v' => ty == Type::Void,
            _ => true,
        }
    });
    let count_fits = values().count() == letters().count() || (is_variadic && values().count() > letters().count());
    types_fit && count_fits && constants_fit(func, inst, intrinsic)
}

fn constants_fit(func: &Function, inst: Value, intrinsic: Intrinsic) -> bool {
    let below = |index: usize, limit: usize| func.constant_arg(inst, index) < limit as u64;
    match intrinsic {
        _ if intrinsic.signature() == "i:c" => below(0, 3),
        Intrinsic::Barrier | Intrinsic::GroupRead => below(0, Scope::ALL.len()),
        Intrinsic::GroupFold => {
            below(0, Scope::ALL.len()) && below(1, GroupOp::ALL.len()) && below(2, GroupMode::ALL.len())
        }
        Intrinsic::ImageSize => below(1, 4),
        Intrinsic::ByteSwap => func.ty(inst).bits().is_multiple_of(16),
        Intrinsic::SMul24 | Intrinsic::UMul24 => func.ty(inst).bits() == 32,
        _ => true,
    }
}
