//! ROCm puts HSA's codes for an image's channels beside its descriptor. This turns them into OpenCL's.

use ir::{Builder, Function, IntPredicate, Intrinsic, Module, Op, Result, Type, Value};

pub(super) fn translate_channel_codes(module: &mut Module) -> Result {
    module.try_edit_all(|func, _| {
        if func.all_insts().any(|inst| table(func, inst).is_some()) {
            func.rewrite(|builder, inst| translate(builder, inst).into());
        }
        Ok(())
    })
}

fn table(func: &Function, inst: Value) -> Option<(u64, &'static [u8])> {
    match func.op(inst) {
        Op::Intrinsic(Intrinsic::ImageFormat) => Some(ir::HSA_CHANNEL_TYPES),
        Op::Intrinsic(Intrinsic::ImageOrder) => Some(ir::HSA_CHANNEL_ORDERS),
        _ => None,
    }
}

fn translate(builder: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (first, offsets) = table(builder, inst)?;
    let (op, ty, image) = (builder.op(inst), builder.ty(inst), builder.arg(inst, 0));
    let (code, unknown) = (builder.push(op, Type::I32, &[image]), builder.zero(ty));
    Some((0..).zip(offsets).fold(unknown, |rest, (index, &offset)| {
        let is_it = builder.icmp_imm(IntPredicate::Eq, code, index);
        let constant = builder.constant(ty, first + u64::from(offset));
        builder.select(is_it, constant, rest)
    }))
}
