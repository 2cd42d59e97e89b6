//! Finds comparisons whose result depends on whether two arguments are one buffer, which a shader cannot find out.

use ir::{AddressSpace, BinaryOp, CastOp, Diagnostic, Function, Op, Result, Span, Type, Value};

/// The most values that are followed from one pointer.
const MAX_STEPS: usize = 64;

/// Refuses a comparison or a difference of pointers that are surely into different arguments, and warns where they may be.
pub(super) fn check_comparisons(func: &Function) -> Result<Vec<Diagnostic>> {
    let mut warnings = Vec::new();
    for inst in func.all_insts().filter(|&inst| matches!(func.op(inst), Op::ICmp(_) | Op::Binary(BinaryOp::Sub))) {
        let is_address =
            |&value: &Value| matches!(func.ty(value), Type::Ptr(_)) || func.op(value) == Op::Cast(CastOp::PtrToInt);
        if !func.args(inst).iter().all(is_address) {
            continue;
        }
        let [left, right] = func.operands(inst).map(|pointer| shareable_buffers(func, pointer));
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

/// The arguments that a pointer may lead into, and that the host may bind to another argument's buffer. They are sorted.
fn shareable_buffers(func: &Function, pointer: Value) -> Vec<u32> {
    let mut buffers = Vec::new();
    let mut values = vec![pointer];
    let mut next = 0;
    while let Some(&value) = values.get(next).filter(|_| next < MAX_STEPS) {
        next += 1;
        let sources = match func.op(value) {
            Op::Param(index) => {
                let param = &func.params[index as usize];
                let is_buffer = matches!(func.ty(value), Type::Ptr(space) if space != AddressSpace::Local);
                buffers.extend((is_buffer && param.by_value.is_none() && !param.no_alias).then_some(index));
                continue;
            }
            Op::Gep(_) | Op::Cast(_) | Op::Freeze => &func.args(value)[..1],
            Op::Select => &func.args(value)[1..],
            Op::Phi => func.args(value),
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
