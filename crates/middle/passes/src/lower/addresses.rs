//! Spells out address arithmetic at a target's pointer widths.
//!
//! Each GEP becomes a chain of byte offsets: one for each variable index, and last, one for all constants,
//! those inside the indices included. So neighbouring accesses share a base, and differ in what an
//! instruction's offset field can hold. Needs vectors of pointers scalarised.

use ir::{
    BinaryOp, Builder, CastOp, Flags, Module, Op, PointerWidths, Result, Rewrite, Step, Type, Types, Value, bail,
};

use crate::util::{Extension, Index};

/// How deep in an index a constant is looked for.
const MAX_DEPTH: u32 = 4;

pub fn lower_addresses(module: &mut Module, widths: PointerWidths) -> Result {
    module.types.addressing = widths;
    module.try_edit_all(|func, module| {
        super::high_words::keep_high_words(func, &module.types);
        func.try_rewrite(|builder, inst| match builder.op(inst) {
            Op::Gep(_) if !builder.ty(inst).is_vector() => {
                Ok(Rewrite::Replace(lower_gep(builder, inst, &module.types)))
            }
            _ => adapt_width(builder, inst, &module.types),
        })?;
        crate::improve::dce(func, module);
        Ok(())
    })
}

fn lower_gep(builder: &mut Builder<'_>, gep: Value, types: &Types) -> Value {
    let ty = builder.ty(gep);
    let offset_type = types.index_type(ty.address_space().expect("a GEP gives a pointer"));
    let (mut pointer, mut constant) = builder.strip_offsets(builder.arg(gep, 0), types);
    let mut flags = builder.flags(gep) & Flags::IN_BOUNDS;
    let steps: smallvec::SmallVec<[Step; 4]> = builder.gep_steps(gep, types).collect();
    let mut offsets = ir::Operands::new();
    for step in steps {
        let (index, stride) = match step {
            Step::Bytes(bytes) => {
                constant = constant.wrapping_add(bytes);
                continue;
            }
            Step::Scaled(index, stride) => (index, stride),
        };
        let index = Index { value: index, extension: Extension::Sign, constant: 0 };
        let (variable, addend) = separate(builder, index, offset_type, 0);
        constant = constant.wrapping_add(addend.wrapping_mul(stride as i64));
        offsets.push(match stride {
            1 => variable,
            _ if stride.is_power_of_two() => builder.binary_imm(BinaryOp::Shl, variable, stride.ilog2().into()),
            _ => builder.binary_imm(BinaryOp::Mul, variable, stride as i64),
        });
    }
    let constant = builder.int(offset_type, constant);
    if builder.as_bits(constant) != Some(0) {
        // Without its constant an address may lie outside the object.
        flags = if offsets.is_empty() { flags } else { Flags::empty() };
        offsets.push(constant);
    }
    for offset in offsets {
        pointer = builder.push_with_flags(Op::Gep(Type::I8), ty, &[pointer, offset], flags);
    }
    pointer
}

/// Whether `separate` would find a constant.
fn hides_constant(builder: &Builder<'_>, index: Index, width: u32, depth: u32) -> bool {
    let part = |slot: usize, extension| Index { value: builder.arg(index.value, slot), extension, ..index };
    let right_constant = || builder.as_int(builder.arg(index.value, 1));
    let inner = |slot, extension| hides_constant(builder, part(slot, extension), width, depth + 1);
    match builder.op(index.value) {
        Op::Const(bits) => bits != 0 && builder.ty(index.value).bits() <= 64,
        _ if depth > MAX_DEPTH => false,
        Op::Cast(CastOp::ZExt) => inner(0, Extension::Zero),
        Op::Cast(CastOp::SExt) => index.extension == Extension::Sign && inner(0, Extension::Sign),
        Op::Binary(_) if !index.distributes(builder, index.value, width) => false,
        Op::Binary(BinaryOp::Add | BinaryOp::Or | BinaryOp::Sub) => {
            inner(0, index.extension) || inner(1, index.extension)
        }
        Op::Binary(BinaryOp::Mul) => right_constant().is_some() && inner(0, index.extension),
        // The shift is redone at the address's width, which may be less than the index's.
        Op::Binary(BinaryOp::Shl) => {
            right_constant().is_some_and(|count| count < width.into()) && inner(0, index.extension)
        }
        _ => false,
    }
}

/// An index as a value of type `to`, plus a constant.
///
/// Below an extension, what is left when a constant is taken out could wrap, so it is computed wide.
fn separate(builder: &mut Builder<'_>, index: Index, to: Type, depth: u32) -> (Value, i64) {
    if !hides_constant(builder, index, to.bits(), depth) {
        return (builder.resize(index.value, to, index.extension == Extension::Sign), 0);
    }
    let args = builder.copy_args(index.value);
    let op = builder.op(index.value);
    let part = |builder: &mut Builder<'_>, slot: usize, extension| {
        separate(builder, Index { value: args[slot], extension, ..index }, to, depth + 1)
    };
    match op {
        Op::Cast(cast) => part(builder, 0, if cast == CastOp::ZExt { Extension::Zero } else { Extension::Sign }),
        Op::Binary(op @ (BinaryOp::Mul | BinaryOp::Shl)) => {
            let ((variable, constant), operand) =
                (part(builder, 0, index.extension), index.extend(builder, args[1]).unwrap_or(0));
            let factor = if op == BinaryOp::Shl { 1i64.wrapping_shl(operand as u32) } else { operand };
            (builder.binary_imm(op, variable, operand), constant.wrapping_mul(factor))
        }
        Op::Binary(op) => {
            let ((left, left_constant), (right, right_constant)) =
                (part(builder, 0, index.extension), part(builder, 1, index.extension));
            let (op, right_constant) =
                if op == BinaryOp::Sub { (op, right_constant.wrapping_neg()) } else { (BinaryOp::Add, right_constant) };
            let variable = if builder.as_bits(right) == Some(0) { left } else { builder.binary(op, left, right) };
            (variable, left_constant.wrapping_add(right_constant))
        }
        _ => (builder.zero(to), index.extend(builder, index.value).unwrap_or(0)),
    }
}

/// Converts where a pointer meets an integer or memory.
fn adapt_width(builder: &mut Builder<'_>, inst: Value, types: &Types) -> Result<Rewrite> {
    let op = builder.op(inst);
    let pointer_type = match op {
        Op::Cast(CastOp::PtrToInt) | Op::Store(_) => builder.ty(builder.arg(inst, 0)),
        Op::Cast(CastOp::IntToPtr) | Op::Load(_) | Op::AtomicRmw(..) | Op::CmpXchg(_) => builder.ty(inst),
        _ => return Ok(Rewrite::Keep),
    };
    let Type::Ptr(space) = pointer_type else { return Ok(Rewrite::Keep) };
    let (exact, in_memory) = (types.index_type(space), Type::Int(types.pointers().of(space)));
    if in_memory.bits() < exact.bits() {
        bail!(
            builder.blame(inst),
            "this depends on pointers having {} bits, but the target's have {}",
            in_memory.bits(),
            exact.bits()
        );
    }
    let to_int = |builder: &mut Builder<'_>, pointer: Value, ty: Type| {
        let address = builder.cast(CastOp::PtrToInt, pointer, exact);
        builder.resize(address, ty, false)
    };
    let to_pointer = |builder: &mut Builder<'_>, address: Value| {
        let address = builder.resize(address, exact, false);
        builder.cast(CastOp::IntToPtr, address, pointer_type)
    };
    let mut args = builder.copy_args(inst);
    Ok(match op {
        Op::Cast(CastOp::PtrToInt) => Rewrite::Replace(to_int(builder, args[0], builder.ty(inst))),
        Op::Cast(_) => Rewrite::Replace(to_pointer(builder, args[0])),
        _ if exact == in_memory => Rewrite::Keep,
        Op::Store(_) => {
            builder.args_mut(inst)[0] = to_int(builder, args[0], in_memory);
            Rewrite::Keep
        }
        _ => {
            args[1..].iter_mut().for_each(|pointer| *pointer = to_int(builder, *pointer, in_memory));
            let address = builder.push_with_flags(op, in_memory, &args, builder.flags(inst));
            Rewrite::Replace(to_pointer(builder, address))
        }
    })
}
