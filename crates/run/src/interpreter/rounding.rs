//! Disturbs the operations that targets may round in different ways, for [`Settings::rounding_noise`].
//!
//! No fixed tolerance can tell rounding from wrong code: where terms cancel, one ULP in a product can be all of the
//! sum. Running the kernel again with such errors put in shows which results they reach, and how far.
//!
//! [`Settings::rounding_noise`]: crate::Settings::rounding_noise

use std::ops::Range;

use ir::{BinaryOp, Flags, Intrinsic, Op, Type, eval};

use super::Run;
use super::code::{Cell, Step};
use super::item::Item;
use crate::launch::Noise;

/// About what OpenCL allows its functions.
const USUAL_ULPS: f64 = 4.0;
/// For the `native_` and `half_` functions.
const APPROXIMATE_ULPS: f64 = 1024.0;

impl Run<'_> {
    /// Flushes the operands of an arithmetic step that is about to run.
    #[cold]
    pub(super) fn flush_operands(&self, item: &mut Item, step: &Step) {
        let func = &self.module.functions[item.frame().func];
        for (&operand, cells) in func.args(step.value).iter().zip(&step.args) {
            self.flush(item, step, func.ty(operand).scalar(), cells);
        }
    }

    /// Makes subnormal numbers zero where a target may: in a function that allows it, and in any approximation.
    #[cold]
    pub(super) fn flush(&self, item: &mut Item, step: &Step, ty: Type, cells: &Range<u32>) {
        let func = &self.module.functions[item.frame().func];
        let is_approximate = func.flags(step.value).intersects(Flags::APPROXIMATE | Flags::HALF_ACCURACY);
        if !ty.is_float() || !(is_approximate || func.attributes.subnormals.flushes(ty)) {
            return;
        }
        for cell in item.cells_mut(cells) {
            let number = ty.decode_float(cell.bits);
            if number.abs() < ty.least_normal() {
                cell.bits = ty.encode_float(0.0f64.copysign(number));
            }
        }
    }

    /// Changes the result of an arithmetic step that has just run.
    #[cold]
    pub(super) fn disturb(&self, item: &mut Item, step: &Step) {
        let flags = self.module.functions[item.frame().func].flags(step.value);
        if !step.to.is_float() || is_exact(step.op, flags) {
            return;
        }
        let is_approximate =
            matches!(step.op, Op::Intrinsic(_)) && flags.intersects(Flags::APPROXIMATE | Flags::HALF_ACCURACY);
        let ty = step.to;
        item.set_each(step, |item, lane| {
            let result = item.cells(&step.result)[lane];
            let operand = |slot| item.arg(step, slot, lane).bits;
            let magnitude = |bits| ty.decode_float(bits).abs();
            let (ulps, scale) = match step.op {
                // The product may be rounded before it is added.
                Op::Intrinsic(Intrinsic::FMulAdd) => {
                    (1.0, eval::binary(BinaryOp::FMul, ty, operand(0), operand(1)).map_or(0.0, magnitude))
                }
                // The hardware's error is absolute.
                Op::Intrinsic(Intrinsic::Sin | Intrinsic::Cos) if is_approximate => (APPROXIMATE_ULPS, 1.0),
                _ => (if is_approximate { APPROXIMATE_ULPS } else { USUAL_ULPS }, magnitude(result.bits)),
            };
            if !scale.is_finite() {
                return result;
            }
            // Equal operands get equal errors, as they do on a real target.
            let mut noise =
                Noise(Noise(self.settings.rounding_noise).next() ^ result.bits ^ operand(0).rotate_left(32));
            let share = [-1.0, -0.75, 0.75, 1.0][(noise.next() % 4) as usize];
            let error = share * ulps * epsilon(ty) * scale;
            Cell { bits: ty.encode_float(ty.decode_float(result.bits) + error), ..result }
        });
    }
}

/// Whether every target must give the correctly rounded result.
fn is_exact(op: Op, flags: Flags) -> bool {
    use Intrinsic::*;
    let freedoms = Flags::CONTRACT
        | Flags::REASSOCIATE
        | Flags::ALLOW_RECIPROCAL
        | Flags::APPROXIMATE
        | Flags::OPENCL_ACCURACY
        | Flags::HALF_ACCURACY;
    match op {
        Op::Binary(_) | Op::Intrinsic(Sqrt) => !flags.intersects(freedoms),
        Op::Intrinsic(which) => matches!(
            which,
            FAbs | CopySign
                | FMin
                | FMax
                | Floor
                | Ceil
                | Trunc
                | Rint
                | Round
                | Fma
                | Ldexp
                | Mantissa
                | Remainder
                | NextAfter
        ),
        _ => true,
    }
}

/// The distance from 1 to the next float.
fn epsilon(ty: Type) -> f64 {
    ty.decode_float(ty.encode_float(1.0) + 1) - 1.0
}
