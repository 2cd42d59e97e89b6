//! Finds comparisons whose result depends on whether two arguments are one buffer, which a shader cannot find out.

use ir::{AddressSpace, BinaryOp, CastOp, Diagnostic, Function, Op, Result, Span, Type, Value};

/// The most values that are followed from one pointer.
const MAX_STEPS: usize = 64;

/// Refuses a comparison or a difference of pointers that are surely into different arguments, and warns where they may be.
pub(super) fn check_comparisons(func: &Function) -> Result<Vec<Diagnostic>> {
    let mut warnings = Vec::new();
    let is_numeric_address = |value: &Value| func.op(*value) == Op::Cast(CastOp::PtrToInt);
    let has_numeric_addresses = func.all_insts().any(|inst| is_numeric_address(&inst));
    // By now a pointer goes to memory as a number.
    let stores = func.all_insts().filter(|&inst| matches!(func.op(inst), Op::Store(_)));
    let stored: Vec<Value> = stores.map(|store| func.arg(store, 0)).filter(is_numeric_address).collect();
    for inst in func.all_insts().filter(|&inst| matches!(func.op(inst), Op::ICmp(_) | Op::Binary(BinaryOp::Sub))) {
        if !has_numeric_addresses && !is_buffer(func, func.arg(inst, 0)) {
            continue;
        }
        let [left, right] = func.operands(inst).map(|address| shareable_buffers(func, address, &stored));
        if left.is_empty() || right.is_empty() || left == right {
            continue;
        }
        let message = "DXIL cannot tell whether two arguments are the same buffer, which this comparison depends on";
        let advice = "if they never are, declare one of them 'restrict'";
        if left.iter().all(|buffer| !right.contains(buffer)) {
            return Err(Diagnostic::error(func.blame(inst), message).with_note(Span::NONE, advice));
        }
        warnings.push(Diagnostic::warning(func.blame(inst), message).with_note(Span::NONE, advice));
    }
    Ok(warnings)
}

fn is_buffer(func: &Function, value: Value) -> bool {
    matches!(func.ty(value), Type::Ptr(space) if !matches!(space, AddressSpace::Local | AddressSpace::Private))
}

/// The arguments that an address may lead into, and that the host may bind to another argument's buffer. They are
/// sorted. The address is a pointer or a number, and one that is loaded may be any of those that are `stored`.
fn shareable_buffers(func: &Function, address: Value, stored: &[Value]) -> Vec<u32> {
    let mut buffers = Vec::new();
    let mut values = vec![address];
    let mut next = 0;
    while let Some(&value) = values.get(next).filter(|_| next < MAX_STEPS) {
        next += 1;
        let sources = match func.op(value) {
            Op::Param(index) => {
                let param = &func.params[index as usize];
                buffers
                    .extend((is_buffer(func, value) && param.by_value.is_none() && !param.no_alias).then_some(index));
                continue;
            }
            Op::Cast(CastOp::IntToPtr) if matches!(func.op(func.arg(value, 0)), Op::Load(_)) => stored,
            Op::Gep(_) | Op::Cast(_) | Op::Freeze => &func.args(value)[..1],
            Op::Select => &func.args(value)[1..],
            Op::Phi | Op::Binary(BinaryOp::Add) => func.args(value),
            _ => continue,
        };
        for &source in sources {
            if !values.contains(&source) {
                values.push(source);
            }
        }
    }
    buffers.sort_unstable();
    buffers
}
