//! Gives a generic pointer the address space that it always points into, so that its accesses need no
//! dispatch at run time.

use ir::analysis::reverse_postorder;
use ir::{AddressSpace, Builder, CastOp, Function, Intrinsic, Module, Op, Rewrite, SecondaryMap, Type, Value};

const GENERIC: Type = Type::Ptr(AddressSpace::Generic);

/// `None` stands for "any so far", and `Generic` for "several".
type Spaces = SecondaryMap<Value, Option<AddressSpace>>;

pub(crate) fn infer_address_spaces(func: &mut Function, _: &Module) {
    if func.all_insts().all(|inst| func.ty(inst) != GENERIC) {
        return;
    }
    let order = reverse_postorder(func);
    let insts = order.iter().flat_map(|&block| func.insts(block)).copied();
    let derived: Vec<Value> =
        insts.filter(|&inst| func.ty(inst) == GENERIC && !sources(func, inst).is_empty()).collect();
    let spaces = solve(func, &derived);
    let specific = |value: Value| spaces[value].filter(|&space| space != AddressSpace::Generic).map(Type::Ptr);
    let retyped: Vec<(Value, Type)> = derived.iter().filter_map(|&inst| Some((inst, specific(inst)?))).collect();
    if retyped.is_empty() {
        return;
    }
    // The users are fixed while the old casts still tell which operands were generic.
    retyped.iter().for_each(|&(inst, ty)| func.set_ty(inst, ty));
    for &phi in order.iter().flat_map(|&block| func.phis(block)).copied().collect::<Vec<_>>().iter() {
        for slot in (0..func.args(phi).len()).filter(|_| func.ty(phi).address_space().is_some()).collect::<Vec<_>>() {
            let (from, value, ty) = (func.targets(phi)[slot], func.arg(phi, slot), func.ty(phi));
            func.args_mut(phi)[slot] = func.before_terminator(from, |builder| convert(builder, value, ty));
        }
    }
    func.rewrite(|builder, inst| {
        if builder.op(inst) == Op::Intrinsic(Intrinsic::NarrowPointer) && specific(builder.arg(inst, 0)).is_some() {
            let (pointer, ty) = (builder.arg(inst, 0), builder.ty(inst));
            if builder.ty(pointer) != ty {
                return Rewrite::Replace(builder.zero(ty));
            }
            // Its users never wanted a generic pointer, so a cast that does nothing hides the retyped one from them.
            return Rewrite::Replace(builder.push(Op::Cast(CastOp::AddrSpaceCast), ty, &[pointer]));
        }
        for slot in
            (0..builder.args(inst).len()).filter(|_| !builder.is_phi(inst)).collect::<smallvec::SmallVec<[_; 4]>>()
        {
            let arg = builder.arg(inst, slot);
            let wanted = match specific(inst) {
                Some(own) if builder.op(inst) == Op::Select && slot > 0 => own,
                None if specific(arg).is_some() && !takes_any_space(builder, inst, slot) => GENERIC,
                _ => continue,
            };
            builder.args_mut(inst)[slot] = convert(builder, arg, wanted);
        }
        Rewrite::Keep
    });
    for inst in func.all_insts().filter(|&inst| func.op(inst) == Op::Cast(CastOp::AddrSpaceCast)).collect::<Vec<_>>() {
        if func.ty(inst) == func.ty(func.arg(inst, 0)) {
            func.replace(inst, func.arg(inst, 0));
        }
    }
    func.commit();
}

fn convert(builder: &mut Builder<'_>, pointer: Value, to: Type) -> Value {
    match builder.op(pointer) {
        op @ (Op::Undef | Op::Const(_)) => builder.intern(op, to),
        _ => builder.cast(CastOp::AddrSpaceCast, pointer, to),
    }
}

/// The pointers that an instruction's result is derived from.
fn sources(func: &Function, inst: Value) -> &[Value] {
    match func.op(inst) {
        Op::Gep(_) | Op::Cast(CastOp::AddrSpaceCast) | Op::Freeze => &func.args(inst)[..1],
        Op::Select => &func.args(inst)[1..],
        Op::Phi => func.args(inst),
        _ => &[],
    }
}

fn takes_any_space(func: &Function, inst: Value, slot: usize) -> bool {
    match func.op(inst) {
        Op::Load(_) | Op::AtomicRmw(..) | Op::CmpXchg(_) => slot == 0,
        Op::Store(_) => slot == 1,
        Op::Intrinsic(Intrinsic::MemCopy | Intrinsic::MemMove | Intrinsic::MemSet) => true,
        Op::Cast(CastOp::AddrSpaceCast) => func.ty(inst) == func.ty(func.arg(inst, 0)) || func.ty(inst) == GENERIC,
        Op::ICmp(_) => func.ty(func.arg(inst, 0)) == func.ty(func.arg(inst, 1)),
        _ => false,
    }
}

fn solve(func: &Function, derived: &[Value]) -> Spaces {
    let mut spaces = Spaces::new();
    let space_of = |spaces: &Spaces, user: Value, value: Value| match func.op(value) {
        _ if func.ty(value) != GENERIC => func.ty(value).address_space(),
        Op::Undef | Op::Const(_) if !matches!(func.op(user), Op::Phi | Op::Select) => Some(AddressSpace::Generic),
        Op::Undef => None,
        // Only global memory is sure to share the generic null.
        Op::Const(_) => Some(AddressSpace::Global),
        _ if sources(func, value).is_empty() => Some(AddressSpace::Generic),
        _ => spaces[value],
    };
    let meet = |left, right| if left == right { left } else { AddressSpace::Generic };
    loop {
        let mut changed = false;
        for &inst in derived {
            let space = sources(func, inst)
                .iter()
                .filter_map(|&source| space_of(&spaces, inst, source))
                .chain(spaces[inst])
                .reduce(meet);
            // What is still unknown on its first visit has only undefined sources.
            let space = space.or(Some(AddressSpace::Generic));
            changed |= std::mem::replace(&mut spaces[inst], space) != space;
        }
        if !changed {
            return spaces;
        }
    }
}
