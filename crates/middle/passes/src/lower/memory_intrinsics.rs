//! Turns `memcpy`, `memmove` and `memset` into loads and stores of up to 32 bits: in a row if they are few,
//! else in a loop.

use ir::{
    Access, Align, BinaryOp, Builder, CastOp, Function, IntPredicate, Intrinsic, Module, Op, Rewrite, Type, Types,
    Value,
};

use crate::util::from_bits;

const MAX_STRAIGHT_ACCESSES: u64 = 64;

pub(crate) fn lower_memory_intrinsics(func: &mut Function, module: &Module) {
    lower(func, module, |op| matches!(op, Op::Intrinsic(Intrinsic::MemCopy | Intrinsic::MemMove | Intrinsic::MemSet)));
}

/// For a target that has `memcpy`.
pub(crate) fn lower_moves_and_sets(func: &mut Function, module: &Module) {
    lower(func, module, |op| matches!(op, Op::Intrinsic(Intrinsic::MemMove | Intrinsic::MemSet)));
}

fn lower(func: &mut Function, module: &Module, is_memory: fn(Op) -> bool) {
    if !func.all_insts().any(|inst| is_memory(func.op(inst))) {
        return;
    }
    func.rewrite(|builder, inst| {
        let (op @ Op::Intrinsic(intrinsic), &[to, from, length, _]) = (builder.op(inst), builder.args(inst)) else {
            return Rewrite::Keep;
        };
        if !is_memory(op) {
            return Rewrite::Keep;
        }
        let align = Align::of(builder.constant_arg(inst, 3).max(1));
        let transfer = Transfer { intrinsic, to, from, align, types: &module.types };
        let unit = align.bytes().min(4);
        match builder.as_bits(length) {
            Some(bytes) if bytes <= unit * MAX_STRAIGHT_ACCESSES => transfer.straight(builder, bytes),
            Some(bytes) => {
                let unit = Align::of(bytes).bytes().min(unit);
                let count = builder.int_like(length, (bytes / unit) as i64);
                transfer.looped(builder, count, Type::Int(8 * unit as u16));
            }
            None => transfer.looped(builder, length, Type::I8),
        }
        Rewrite::Remove
    });
}

/// A value whose bytes are all `byte`.
pub(crate) fn repeat_byte(builder: &mut Builder<'_>, byte: Value, ty: Type, types: &Types) -> Value {
    if builder.as_bits(byte) == Some(0) || ty.scalar().as_lane().is_none() {
        return builder.zero(ty);
    }
    let lane = Type::Int(types.scalar_bits(ty) as u16);
    let ones = builder.wide_int(lane, &vec![u64::MAX / 255; lane.bits().div_ceil(64) as usize]);
    let bits = match (builder.as_bits(byte), builder.as_bits(ones)) {
        (Some(byte), Some(ones)) => builder.constant(lane, byte.wrapping_mul(ones)),
        _ => {
            let wide = builder.resize(byte, lane, false);
            builder.binary(BinaryOp::Mul, wide, ones)
        }
    };
    let scalar = from_bits(builder, bits, ty.scalar(), types);
    if ty.is_vector() { builder.splat(scalar, ty.lanes()) } else { scalar }
}

struct Transfer<'a> {
    intrinsic: Intrinsic,
    to: Value,
    /// The byte, for `memset`.
    from: Value,
    align: Align,
    types: &'a Types,
}

impl Transfer<'_> {
    /// All loads come first, which is right for overlapping ranges too.
    fn straight(&self, builder: &mut Builder<'_>, bytes: u64) {
        let (mut pieces, mut offset) = (Vec::new(), 0);
        while offset < bytes {
            let size = self.align.bytes().min(4).min(1 << (bytes - offset).ilog2());
            let (ty, access) = (Type::Int(8 * size as u16), Access::plain(self.align.at_offset(offset)));
            pieces.push((
                offset,
                access,
                self.read(builder, ty, access, |builder| builder.offset(self.from, offset as i64, self.types)),
            ));
            offset += size;
        }
        for (offset, access, value) in pieces {
            let pointer = builder.offset(self.to, offset as i64, self.types);
            builder.store(value, pointer, access);
        }
    }

    fn read(
        &self,
        builder: &mut Builder<'_>,
        ty: Type,
        access: Access,
        address: impl FnOnce(&mut Builder<'_>) -> Value,
    ) -> Value {
        if self.intrinsic == Intrinsic::MemSet {
            return repeat_byte(builder, self.from, ty, self.types);
        }
        let pointer = address(builder);
        builder.load(ty, pointer, access)
    }

    fn looped(&self, builder: &mut Builder<'_>, count: Value, unit: Type) {
        let counter_type = Type::Int(builder.ty(count).bits().clamp(32, 64).next_power_of_two() as u16);
        let count = builder.resize(count, counter_type, false);
        let runs_backwards = (self.intrinsic == Intrinsic::MemMove).then(|| self.lands_ahead(builder)).flatten();
        let (before, body, after) = (builder.block, builder.add_block(Some("copy".into())), builder.add_block(None));
        let is_empty = builder.icmp_imm(IntPredicate::Eq, count, 0);
        builder.branch(is_empty, after, body);

        builder.block = body;
        let zero = builder.zero(counter_type);
        let done = builder.phi(counter_type, &[(before, zero)]);
        let next = builder.binary_imm(BinaryOp::Add, done, 1);
        let index = runs_backwards.map_or(done, |backwards| {
            let from_end = builder.binary(BinaryOp::Sub, count, next);
            builder.select(backwards, from_end, done)
        });
        let access = Access::plain(self.types.align(unit));
        let value = self.read(builder, unit, access, |builder| builder.gep(unit, self.from, &[index]));
        let pointer = builder.gep(unit, self.to, &[index]);
        builder.store(value, pointer, access);
        builder.add_incoming(done, body, next);
        let goes_on = builder.icmp(IntPredicate::Ult, next, count);
        builder.branch(goes_on, body, after);
        builder.block = after;
    }

    /// Whether the destination lies after the source, where the two can overlap at all.
    fn lands_ahead(&self, builder: &mut Builder<'_>) -> Option<Value> {
        let generic = Type::Ptr(ir::AddressSpace::Generic);
        let (to_type, from_type) = (builder.ty(self.to), builder.ty(self.from));
        let common =
            if to_type == from_type { to_type } else { [to_type, from_type].contains(&generic).then_some(generic)? };
        let [to, from] = [self.to, self.from].map(|pointer| builder.cast(CastOp::AddrSpaceCast, pointer, common));
        Some(builder.icmp(IntPredicate::Ugt, to, from))
    }
}
