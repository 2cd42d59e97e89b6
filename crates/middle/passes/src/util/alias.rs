//! Which memory accesses can touch the same bytes.
//!
//! Types play no part: real kernels pun them freely. Operands are resolved on the way, so that a pass
//! can ask while its replacements are pending.

use ir::{
    AddressSpace, BinaryOp, CastOp, Convention, Effects, Flags, Function, Intrinsic, Module, Op, Ordering, Step, Value,
};
use smallvec::SmallVec;

/// How far a pointer or an index is followed back.
const MAX_STEPS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extension {
    Sign,
    Zero,
}

/// A GEP's index as `extension(value) + constant`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Index {
    pub(crate) value: Value,
    pub(crate) extension: Extension,
    pub(crate) constant: i64,
}

impl Index {
    /// Peels extensions and constant addends off an index that is used at `width` bits.
    pub(crate) fn of(func: &Function, index: Value, width: u32) -> Index {
        let mut found = Index { value: func.resolve(index), extension: Extension::Sign, constant: 0 };
        for _ in 0..MAX_STEPS {
            let Some(inner) = func.args(found.value).first().map(|&inner| func.resolve(inner)) else { break };
            match func.op(found.value) {
                Op::Cast(CastOp::ZExt) => found.extension = Extension::Zero,
                Op::Cast(CastOp::SExt) if found.extension == Extension::Sign => {}
                Op::Binary(BinaryOp::Add | BinaryOp::Or) if found.distributes(func, found.value, width) => {
                    let Some(addend) = found.extend(func, func.resolve(func.arg(found.value, 1))) else { break };
                    found.constant = found.constant.wrapping_add(addend);
                }
                _ => break,
            }
            found.value = inner;
        }
        found
    }

    /// Whether an arithmetic instruction gives the same result on operands that were extended first.
    pub(crate) fn distributes(&self, func: &Function, inst: Value, width: u32) -> bool {
        let needed = match (func.op(inst), self.extension) {
            (Op::Binary(BinaryOp::Or), _) => Flags::DISJOINT,
            _ if func.ty(inst).bits() >= width => Flags::empty(),
            (_, Extension::Sign) => Flags::NO_SIGNED_WRAP,
            (_, Extension::Zero) => Flags::NO_UNSIGNED_WRAP,
        };
        func.flags(inst).contains(needed)
    }

    pub(crate) fn extend(&self, func: &Function, constant: Value) -> Option<i64> {
        let signed = func.as_int(constant)?;
        if self.extension == Extension::Sign { Some(signed) } else { func.as_bits(constant).map(|bits| bits as i64) }
    }
}

/// The bytes at `base + the scaled terms + offset`.
#[derive(Clone, Debug)]
pub struct Location {
    base: Value,
    terms: SmallVec<[(Value, Extension, u64); 2]>,
    pub offset: i64,
    /// `None` for anywhere in the object.
    pub size: Option<u64>,
    object: Option<Value>,
    space: AddressSpace,
}

impl Location {
    /// What a load, store or atomic touches.
    pub fn of(func: &Function, module: &Module, inst: Value) -> Option<Location> {
        let pointer = func.accessed_pointer(inst)?;
        Some(Location::at(func, module, pointer, Some(module.types.store_size(func.accessed_type(inst)))))
    }

    pub fn at(func: &Function, module: &Module, pointer: Value, size: Option<u64>) -> Location {
        let space = func.ty(pointer).address_space().unwrap_or(AddressSpace::Generic);
        let width = module.types.index_type(space).bits();
        let (mut base, mut terms, mut offset) = (func.resolve(pointer), SmallVec::new(), 0i64);
        for _ in 0..MAX_STEPS {
            let Op::Gep(_) = func.op(base) else { break };
            for step in func.gep_steps(base, &module.types) {
                offset = offset.wrapping_add(match step {
                    Step::Bytes(bytes) => bytes,
                    Step::Scaled(index, stride) => {
                        let index = Index::of(func, index, width);
                        terms.push((index.value, index.extension, stride));
                        index.constant.wrapping_mul(stride as i64)
                    }
                });
            }
            base = func.resolve(func.arg(base, 0));
        }
        Location {
            base,
            terms,
            offset: ir::sign_extend(offset as u64, width),
            size,
            object: underlying_object(func, base),
            space,
        }
    }

    /// Whether the two differ by a constant, given the same values of their variables.
    pub fn has_same_base(&self, other: &Location) -> bool {
        self.base == other.base && self.terms == other.terms
    }

    pub fn is_same(&self, other: &Location) -> bool {
        self.has_same_base(other) && self.offset == other.offset && self.size == other.size
    }

    /// Right for two accesses with no new value of their common variables in between.
    pub fn may_overlap(&self, other: &Location, func: &Function) -> bool {
        if let (true, Some(size), Some(other_size)) = (self.has_same_base(other), self.size, other.size) {
            let distance = other.offset.wrapping_sub(self.offset);
            return distance.unsigned_abs() < if distance >= 0 { size } else { other_size };
        }
        let is_distinct_space = self.space != other.space && is_exclusive(self.space, other.space);
        !is_distinct_space
            && !self.object.zip(other.object).is_some_and(|(left, right)| are_distinct(func, left, right))
    }

    /// Whether nothing can write here while the function runs.
    pub fn is_read_only(&self, func: &Function, module: &Module) -> bool {
        matches!(self.space, AddressSpace::Constant | AddressSpace::Constant32)
            || self.object.is_some_and(|object| match func.op(object) {
                Op::Global(global) => module.globals[global].is_constant,
                Op::Param(index) => {
                    let param = &func.params[index as usize];
                    param.no_alias && param.read_only && func.convention == Convention::Kernel
                }
                _ => false,
            })
    }

    /// Whether what is here can differ after an instruction, through its own writes or by synchronising.
    pub fn is_changed_by(&self, inst: Value, func: &Function, module: &Module) -> bool {
        if func.effects(inst, module) != Effects::Writes
            || func.op(inst).is_terminator()
            || self.is_read_only(func, module)
        {
            return false;
        }
        let is_shared = self.space != AddressSpace::Private;
        match func.op(inst) {
            Op::Intrinsic(Intrinsic::Barrier) | Op::Fence(..) => is_shared,
            Op::Intrinsic(Intrinsic::MemCopy | Intrinsic::MemMove | Intrinsic::MemSet) => {
                self.may_overlap(&Location::at(func, module, func.arg(inst, 0), func.as_bits(func.arg(inst, 2))), func)
            }
            Op::Intrinsic(Intrinsic::Printf | Intrinsic::Trap) => false,
            Op::Intrinsic(Intrinsic::ImageWrite) => matches!(self.space, AddressSpace::Global | AddressSpace::Generic),
            Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) | Op::CmpXchg(access) => {
                let synchronizes = access.atomic.is_some_and(|(ordering, _)| ordering != Ordering::Relaxed);
                (synchronizes && is_shared) || self.is_touched_by(inst, func, module)
            }
            _ => true,
        }
    }

    /// Whether an instruction can see or change what is here.
    pub fn is_used_by(&self, inst: Value, func: &Function, module: &Module) -> bool {
        match func.op(inst) {
            Op::Load(access) | Op::Store(access) if access.is_plain() => self.is_touched_by(inst, func, module),
            _ => func.effects(inst, module) != Effects::None,
        }
    }

    fn is_touched_by(&self, inst: Value, func: &Function, module: &Module) -> bool {
        Location::of(func, module, inst).is_none_or(|other| self.may_overlap(&other, func))
    }
}

/// Constant memory is global memory under another name, and a generic pointer can be anything.
fn is_exclusive(left: AddressSpace, right: AddressSpace) -> bool {
    let on_chip = |space| matches!(space, AddressSpace::Private | AddressSpace::Local);
    (on_chip(left) || on_chip(right)) && left != AddressSpace::Generic && right != AddressSpace::Generic
}

fn are_distinct(func: &Function, left: Value, right: Value) -> bool {
    let is_unshared = |object: Value| match func.op(object) {
        Op::Param(index) => func.params[index as usize].no_alias || func.params[index as usize].by_value.is_some(),
        // The host cannot point a kernel's argument at a local variable.
        Op::Global(_) => func.is_entry_point() && func.ty(object) == ir::Type::Ptr(AddressSpace::Local),
        _ => true,
    };
    let both_globals = matches!((func.op(left), func.op(right)), (Op::Global(_), Op::Global(_)));
    left != right && (both_globals || is_unshared(left) || is_unshared(right))
}

/// The one alloca, global or parameter that a pointer is derived from, if that is plain to see.
pub fn underlying_object(func: &Function, pointer: Value) -> Option<Value> {
    let mut seen: SmallVec<[Value; 8]> = smallvec::smallvec![func.resolve(pointer)];
    let (mut next, mut object) = (0, None);
    while let Some(&value) = seen.get(next) {
        next += 1;
        let sources = match func.op(value) {
            Op::Alloca(..) | Op::Global(_) | Op::Param(_) if object.replace(value).is_none() => continue,
            _ if next > MAX_STEPS || func.args(value).len() > MAX_STEPS => return None,
            Op::Gep(_) | Op::Cast(CastOp::AddrSpaceCast) => &func.args(value)[..1],
            Op::Select => &func.args(value)[1..],
            Op::Phi => func.args(value),
            _ => return None,
        };
        for source in sources.iter().map(|&source| func.resolve(source)) {
            if !seen.contains(&source) {
                seen.push(source);
            }
        }
    }
    object
}
