//! Taking values apart and putting them together as little-endian bits.

use ir::{BinaryOp, Builder, CastOp, Flags, Op, Operands, Type, Types, Value};

fn total_bits(ty: Type, types: &Types) -> u32 {
    types.scalar_bits(ty) * u32::from(ty.lanes())
}

/// A scalar or vector as one integer of its width.
pub(crate) fn to_bits(builder: &mut Builder<'_>, mut value: Value, types: &Types) -> Value {
    let ty = builder.ty(value);
    if ty.address_space().is_some() {
        value = builder.cast(CastOp::PtrToInt, value, ty.with_scalar(Type::Int(types.scalar_bits(ty) as u16)));
    }
    builder.bitcast(value, Type::Int(total_bits(ty, types) as u16))
}

/// The scalar or vector in the low bits of an integer.
pub(crate) fn from_bits(builder: &mut Builder<'_>, bits: Value, ty: Type, types: &Types) -> Value {
    let bits = builder.resize(bits, Type::Int(total_bits(ty, types) as u16), false);
    if ty.address_space().is_none() {
        return builder.bitcast(bits, ty);
    }
    let addresses = builder.bitcast(bits, ty.with_scalar(Type::Int(types.scalar_bits(ty) as u16)));
    builder.cast(CastOp::IntToPtr, addresses, ty)
}

/// The `ty` that starts at bit `first` of an integer.
pub(crate) fn extract_bits(builder: &mut Builder<'_>, bits: Value, first: u32, ty: Type, types: &Types) -> Value {
    let shifted = if first == 0 { bits } else { builder.binary_imm(BinaryOp::LShr, bits, first.into()) };
    from_bits(builder, shifted, ty, types)
}

/// The integer of type `ty` that holds the parts, the first lowest.
pub(crate) fn join_bits(builder: &mut Builder<'_>, parts: &[Value], ty: Type, types: &Types) -> Value {
    let (mut joined, mut position) = (None, 0);
    for &part in parts {
        let bits = to_bits(builder, part, types);
        let wide = builder.resize(bits, ty, false);
        joined = Some(joined.map_or(wide, |low| {
            let high = builder.binary_imm(BinaryOp::Shl, wide, position);
            builder.push_with_flags(Op::Binary(BinaryOp::Or), ty, &[low, high], Flags::DISJOINT)
        }));
        position += i64::from(builder.ty(bits).bits());
    }
    joined.unwrap_or_else(|| builder.zero(ty))
}

/// The bits of some equal scalars, as scalars of another type.
pub fn regroup(builder: &mut Builder<'_>, parts: &[Value], to: Type, types: &Types) -> Operands {
    let (from_width, to_width) = (types.scalar_bits(builder.ty(parts[0])), types.scalar_bits(to));
    // The fewest parts that fill a whole number of results.
    let group = (1..).find(|count| (count * from_width).is_multiple_of(to_width)).unwrap_or(1);
    let mut results = Operands::new();
    for chunk in parts.chunks(group as usize) {
        if from_width == to_width && to.bits() > 0 && builder.ty(chunk[0]).bits() > 0 {
            results.push(builder.bitcast(chunk[0], to));
            continue;
        }
        let bits = join_bits(builder, chunk, Type::Int((group * from_width) as u16), types);
        let starts = (0..group * from_width).step_by(to_width as usize);
        results.extend(starts.map(|first| extract_bits(builder, bits, first, to, types)));
    }
    results
}
