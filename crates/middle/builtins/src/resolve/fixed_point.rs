//! LLVM's fixed-point products and quotients, computed at twice the width.

use ir::Type;

use super::formula::constant;
use crate::Term;
use crate::lower::Call;

/// The operands with twice their bits, and the number of bits after the point.
fn widened<'e>(call: &Call<'_, 'e>) -> (Term<'e>, Term<'e>, i64) {
    let width = call.args[0].width();
    let wide = Type::Int(2 * width as u16);
    (call.args[0].to(wide), call.args[1].to(wide), (constant(call, 2) as i64).min(width))
}

fn narrowed<'e>(exact: Term<'e>, model: Term<'e>, saturates: bool) -> Term<'e> {
    if !saturates {
        return exact.to(model.ty());
    }
    let largest = model.largest().to(exact.ty());
    let capped = exact.min(largest);
    if model.is_signed { capped.max(!largest) } else { capped }.to(model.ty())
}

pub(super) fn multiply<'e>(call: &Call<'_, 'e>, saturates: bool) -> Term<'e> {
    let (x, y, scale) = widened(call);
    narrowed((x * y) >> scale, call.args[0], saturates)
}

/// Rounds down, as LLVM's own expansion does.
pub(super) fn divide<'e>(call: &Call<'_, 'e>, saturates: bool) -> Term<'e> {
    let (x, y, scale) = widened(call);
    let dividend = x << scale;
    let mut quotient = dividend / y;
    if x.is_signed {
        quotient = quotient.unless((quotient * y).ne(dividend) & (x ^ y).lt(0), quotient - 1);
    }
    narrowed(quotient, call.args[0], saturates)
}
