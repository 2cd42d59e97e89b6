//! Numbers that are known while compiling.

mod address;

use builtins::Scalar;
use ir::{BinaryOp, Op, eval};

use crate::program::{BuiltinCall, ExprId, ExprKind, StoredAddress};
use crate::types::Ty;
use crate::{Checker, reject};
pub(crate) use address::Address;
use c_preprocess::report::Checked;

/// How deep the operations in a static initialiser may be, once its scalars are folded.
pub(crate) const DEEPEST: u32 = 32;

impl Checker<'_, '_> {
    /// The bits of a scalar, or of every lane of a vector.
    pub(crate) fn constant_of(&self, expr: ExprId) -> Option<u64> {
        match self.program.exprs[expr].kind {
            ExprKind::Constant(bits) => Some(bits),
            ExprKind::Variable(variable) => self.program.variables[variable].constant,
            _ => None,
        }
    }

    /// The value of an integer, if it is a constant.
    pub fn known_integer(&self, expr: ExprId) -> Option<i64> {
        self.as_integer(expr, self.constant_of(expr)?)
    }

    fn as_integer(&self, expr: ExprId, bits: u64) -> Option<i64> {
        let scalar = self.type_of(expr).number().filter(|_| self.type_of(expr).is_integer())?.scalar;
        Some(if scalar.is_signed() { ir::sign_extend(bits, scalar.bits()) } else { bits as i64 })
    }

    /// Like clang, this also reads from constant tables.
    pub(crate) fn constant_value(&mut self, expr: ExprId) -> Checked<i64> {
        match self.type_of(expr).is_integer().then(|| self.as_integer(expr, self.lane(expr, 0, 0)?)).flatten() {
            Some(value) => Ok(value),
            None => reject!(self, self.at(expr), "expression is not an integer constant expression"),
        }
    }

    /// One lane of an operation that works lane by lane, from that lane of its operands.
    pub(crate) fn fold(&self, kind: &ExprKind, ty: Ty, operand: &dyn Fn(ExprId) -> Option<u64>) -> Option<u64> {
        let lane_type = |ty: Ty| self.program.types.value_type(ty).scalar();
        match *kind {
            ExprKind::Convert(from) => self.fold_conversion(from, ty, operand),
            ExprKind::Negate(value) => {
                let sign_bit = 1 << (lane_type(ty).bits() - 1);
                operand(value).map(|bits| bits ^ sign_bit)
            }
            ExprKind::Binary(op, _, [left, right]) => {
                let left = operand(left)?;
                let right = operand(right)?;
                eval::binary(op, lane_type(ty), left, right)
            }
            ExprKind::MulAdd([a, b, c]) => {
                let product = eval::binary(BinaryOp::FMul, lane_type(ty), operand(a)?, operand(b)?)?;
                eval::binary(BinaryOp::FAdd, lane_type(ty), product, operand(c)?)
            }
            ExprKind::Compare(op, [left, right]) => {
                let a = operand(left)?;
                let b = operand(right)?;
                let ty = lane_type(self.type_of(left));
                Some(u64::from(match op {
                    Op::FCmp(predicate) => eval::compare_floats(predicate, ty, a, b),
                    Op::ICmp(predicate) => eval::compare_ints(predicate, self.program.types.ir.scalar_bits(ty), a, b),
                    _ => return None,
                }))
            }
            ExprKind::And([left, right]) => {
                if operand(left)? == 0 {
                    Some(0)
                } else {
                    operand(right)
                }
            }
            ExprKind::Or([left, right]) => {
                if operand(left)? == 0 {
                    operand(right)
                } else {
                    Some(1)
                }
            }
            ExprKind::Conditional([condition, if_true, if_false]) => {
                let (taken, skipped) = if operand(condition)? == 0 { (if_false, if_true) } else { (if_true, if_false) };
                operand(taken).filter(|_| self.type_of(condition) == Ty::BOOL || operand(skipped).is_some())
            }
            _ => None,
        }
    }

    fn fold_conversion(&self, value: ExprId, to: Ty, operand: &dyn Fn(ExprId) -> Option<u64>) -> Option<u64> {
        let (from, to) = match (self.type_of(value), to) {
            (Ty::Number(from), Ty::Number(to)) => (from, to),
            (Ty::Pointer(_), Ty::Number(to)) => {
                let Address { base: None, offset } = self.address(value, 0)? else { return None };
                return Some(if to.scalar == Scalar::Bool {
                    (offset != 0).into()
                } else {
                    offset as u64 & ir::bit_mask(to.scalar.bits())
                });
            }
            (_, Ty::Sampler) => return operand(value),
            (_, Ty::Pointer(_) | Ty::Event) => return operand(value).filter(|&bits| bits == 0),
            _ => return None,
        };
        let bits = operand(value)?;
        let source = from.scalar.ir();
        let target = to.scalar.ir();
        Some(match from.scalar.by(1).cast_to(to.scalar.by(1)) {
            None => bits,
            Some(_) if to.scalar == Scalar::Bool && source.is_float() => (source.decode_float(bits) != 0.0).into(),
            Some(_) if to.scalar == Scalar::Bool => (bits != 0).into(),
            Some(_) if from.scalar == Scalar::Bool && from.is_vector() => {
                eval::cast(ir::CastOp::SExt, source, target, bits)
            }
            Some(op) => eval::cast(op, source, target, bits),
        })
    }

    /// A lane of a number, in a static initialiser.
    pub(crate) fn lane(&self, expr: ExprId, mut index: u8, depth: u32) -> Option<u64> {
        let lane = |expr, index| self.lane(expr, index, depth + 1);
        let lanes = |expr| self.type_of(expr).number().map_or(1, |number| number.lanes);
        match &self.program.exprs[expr].kind {
            ExprKind::Constant(bits) => Some(*bits),
            _ if depth >= DEEPEST => None,
            ExprKind::Compose(parts) => {
                for &part in parts {
                    if index < lanes(part) {
                        return lane(part, index);
                    }
                    index -= lanes(part);
                }
                None
            }
            ExprKind::Swizzle(whole, choices) => lane(*whole, choices.get(index.into()) as u8),
            ExprKind::Variable(_) | ExprKind::Field(..) | ExprKind::Element(..) => self.stored_lane(expr, index, depth),
            ExprKind::Literal(id) => lane(self.program.variables[*id].initializer.as_ref()?.first()?.value, index),
            ExprKind::Builtin(call)
                if let BuiltinCall { overload, arguments } = &**call
                    && overload.reinterprets()
                    && lanes(arguments[0]) == lanes(expr) =>
            {
                lane(arguments[0], index)
            }
            &ExprKind::Binary(BinaryOp::Sub, _, [left, right]) if let Some(bytes) = self.distance(left, right) => {
                Some(bytes as u64)
            }
            &ExprKind::Comma([left, right]) if self.constant_of(left).is_some() => lane(right, index),
            kind => self.fold(kind, self.type_of(expr), &|operand| lane(operand, index.min(lanes(operand) - 1))),
        }
    }

    /// Reads from the initial value of an object that never changes.
    fn stored_lane(&self, place: ExprId, index: u8, depth: u32) -> Option<u64> {
        self.constant_of(place).or_else(|| {
            let Address { base: variable, offset } = self.address_of(place, depth)?;
            let size = self.type_of(place).number()?.scalar.by(1).size() as usize;
            let start = usize::try_from(offset).ok()?.checked_add(size * usize::from(index))?;
            let image = self.fixed_image(variable?)?;
            let bytes = image.bytes.get(start..)?.get(..size)?;
            let overlaps = |stored: &StoredAddress| {
                let at = stored.offset as usize;
                at < start + size && start < at + size_of::<u64>()
            };
            (!image.addresses.iter().any(overlaps)).then(|| ir::little_endian(bytes))
        })
    }
}
