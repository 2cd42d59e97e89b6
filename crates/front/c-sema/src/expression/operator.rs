//! Unary, binary and conditional operators.

use builtins::{Number, Scalar};
use c_preprocess::report::{Checked, Reported};
use c_preprocess::token::{At, Kind};
use ir::{BinaryOp, Flags, FloatPredicate, IntPredicate, Op};

use super::convert::{common_scalar, is_within};
use crate::program::{ExprId, ExprKind};
use crate::types::{Qualified, Ty};
use crate::{Checker, reject};

/// The instruction for an arithmetic or bitwise operator, if the type has one.
fn arithmetic(operator: Kind, scalar: Scalar) -> Option<BinaryOp> {
    use BinaryOp::*;
    let (unsigned, signed, float) = match operator {
        Kind::Plus => (Add, Add, Some(FAdd)),
        Kind::Minus => (Sub, Sub, Some(FSub)),
        Kind::Star => (Mul, Mul, Some(FMul)),
        Kind::Slash => (UDiv, SDiv, Some(FDiv)),
        Kind::Percent => (URem, SRem, None),
        Kind::Ampersand => (And, And, None),
        Kind::Pipe => (Or, Or, None),
        Kind::Caret => (Xor, Xor, None),
        Kind::ShiftLeft => (Shl, Shl, None),
        Kind::ShiftRight => (LShr, AShr, None),
        _ => return None,
    };
    if scalar.is_float() { float } else { Some(if scalar.is_signed() { signed } else { unsigned }) }
}

fn comparison(operator: Kind, scalar: Scalar) -> Option<Op> {
    let (signed, float) = match operator {
        Kind::Equal => (IntPredicate::Eq, FloatPredicate::Oeq),
        Kind::NotEqual => (IntPredicate::Ne, FloatPredicate::Une),
        Kind::Less => (IntPredicate::Slt, FloatPredicate::Olt),
        Kind::Greater => (IntPredicate::Sgt, FloatPredicate::Ogt),
        Kind::LessEqual => (IntPredicate::Sle, FloatPredicate::Ole),
        Kind::GreaterEqual => (IntPredicate::Sge, FloatPredicate::Oge),
        _ => return None,
    };
    let integer = if scalar.is_signed() { signed } else { signed.unsigned() };
    Some(if scalar.is_float() { Op::FCmp(float) } else { Op::ICmp(integer) })
}

impl Checker<'_, '_> {
    pub(crate) fn prefix_operator(&mut self, operator: Kind, operand: ExprId, at: At) -> Checked<ExprId> {
        match operator {
            Kind::Extension => return Ok(operand),
            Kind::Ampersand => return self.address_operator(operand, at),
            Kind::Star => return self.dereference(operand, at),
            Kind::Increment | Kind::Decrement => return self.count(operator, operand, false, at),
            _ => {}
        }
        let operand = self.promote(operand);
        let ty = self.type_of(operand);
        match (operator, ty) {
            (Kind::Plus, Ty::Number(_)) => Ok(self.node(ExprKind::Convert(operand), ty, at)),
            (Kind::Minus, Ty::Number(_)) => Ok(self.negate(operand, at)),
            (Kind::Tilde, Ty::Number(number)) if !number.scalar.is_float() => {
                let ones = self.constant(ty, ir::bit_mask(number.scalar.bits()), at);
                Ok(self.binary_node(BinaryOp::Xor, operand, ones, at))
            }
            (Kind::Bang, Ty::Number(number)) if number.is_vector() => {
                let zero = self.constant(ty, 0, at);
                self.operate(Kind::Equal, operand, zero, at)
            }
            (Kind::Bang, Ty::Number(_) | Ty::Pointer(_)) => {
                let truth = self.truth(operand)?;
                let one = self.constant(Ty::BOOL, 1, at);
                let inverse = self.binary_node(BinaryOp::Xor, truth, one, at);
                Ok(self.convert(inverse, Ty::INT))
            }
            _ => reject!(self, at, "invalid argument type '{}' to unary '{}'", self.spell(ty), self.spelling(at)),
        }
    }

    pub(crate) fn negate(&mut self, value: ExprId, at: At) -> ExprId {
        let ty = self.type_of(value);
        if ty.number().is_some_and(|number| number.scalar.is_float()) {
            return self.node(ExprKind::Negate(value), ty, at);
        }
        let zero = self.constant(ty, 0, at);
        self.binary_node(BinaryOp::Sub, zero, value, at)
    }

    /// An operation on two numbers of one type, with the flags that C allows it.
    fn binary_node(&mut self, op: BinaryOp, left: ExprId, right: ExprId, at: At) -> ExprId {
        let ty = self.type_of(left);
        let flags = match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul if matches!(ty, Ty::INT | Ty::LONG) => Flags::NO_SIGNED_WRAP,
            BinaryOp::FDiv if ty.number().is_some_and(|number| number.scalar == Scalar::Float) => {
                self.settings.accuracy
            }
            _ => Flags::empty(),
        };
        self.node(ExprKind::Binary(op, flags, [left, right]), ty, at)
    }

    pub(crate) fn operate(&mut self, operator: Kind, left: ExprId, right: ExprId, at: At) -> Checked<ExprId> {
        let left = self.value(left);
        let right = self.value(right);
        let left_type = self.type_of(left);
        let right_type = self.type_of(right);
        let is_logical = matches!(operator, Kind::AndAnd | Kind::OrOr);
        let result = match (left_type, right_type) {
            _ if is_logical && left_type.vector().is_none() && right_type.vector().is_none() => {
                let operands = [self.truth(left)?, self.truth(right)?];
                let kind = if operator == Kind::AndAnd { ExprKind::And(operands) } else { ExprKind::Or(operands) };
                let truth = self.node(kind, Ty::BOOL, at);
                Some(self.convert(truth, Ty::INT))
            }
            (Ty::Number(_), Ty::Number(_)) if matches!(operator, Kind::ShiftLeft | Kind::ShiftRight) => {
                self.shift(operator, left, right, at)
            }
            (Ty::Number(_), Ty::Number(_)) => {
                let (number, [left, right]) = self.balance(left, right, at)?;
                self.operate_on_numbers(operator, number, left, right, at)
            }
            _ => self.operate_on_pointers(operator, left, right, at)?,
        };
        result.ok_or_else(|| self.invalid_operands(left_type, right_type, at))
    }

    #[cold]
    fn invalid_operands(&mut self, left: Ty, right: Ty, at: At) -> Reported {
        let operator = self.spelling(at);
        let left = self.spell(left);
        let right = self.spell(right);
        self.error(at, format!("invalid operands to '{operator}' ('{left}' and '{right}')"))
    }

    /// The usual arithmetic conversions. A scalar takes a vector's type, if the dialect lets it.
    fn balance(&mut self, left: ExprId, right: ExprId, at: At) -> Checked<(Number, [ExprId; 2])> {
        let left_type = self.type_of(left);
        let right_type = self.type_of(right);
        let common = match (left_type, right_type) {
            (Ty::Number(a), Ty::Number(b)) if !a.is_vector() && !b.is_vector() => {
                common_scalar(a.scalar, b.scalar).by(1)
            }
            (Ty::Number(a), Ty::Number(b)) if a == b => a,
            (Ty::Number(a), Ty::Number(b)) if !a.is_vector() || !b.is_vector() => {
                let (vector, scalar, operand) = if a.is_vector() { (a, b, right) } else { (b, a, left) };
                let is_constant = self.constant_of(operand).is_some();
                self.dialect
                    .check_scalar_operand(scalar, is_constant, vector)
                    .map_err(|message| self.error(at, message))?;
                vector
            }
            _ => return Err(self.invalid_operands(left_type, right_type, at)),
        };
        Ok((common, [left, right].map(|operand| self.convert(operand, Ty::Number(common)))))
    }

    fn operate_on_numbers(
        &mut self,
        operator: Kind,
        number: Number,
        left: ExprId,
        right: ExprId,
        at: At,
    ) -> Option<ExprId> {
        let truths = Ty::Number(Scalar::Bool.by(number.lanes));
        let truth = match (arithmetic(operator, number.scalar), comparison(operator, number.scalar)) {
            (Some(op), _) => {
                if op.is_integer_division() && self.constant_of(right) == Some(0) {
                    self.warn("division-by-zero", at, "division by zero is undefined".to_owned());
                }
                return Some(
                    self.contract(op, left, right, at).unwrap_or_else(|| self.binary_node(op, left, right, at)),
                );
            }
            (_, Some(op)) => self.node(ExprKind::Compare(op, [left, right]), truths, at),
            _ if matches!(operator, Kind::AndAnd | Kind::OrOr) => {
                let [left, right] = [left, right].map(|operand| self.convert(operand, truths));
                self.binary_node(if operator == Kind::AndAnd { BinaryOp::And } else { BinaryOp::Or }, left, right, at)
            }
            _ => return None,
        };
        Some(self.convert(truth, Ty::Number(number.truth())))
    }

    /// Makes one operation of a product and the sum that it is an operand of.
    fn contract(&mut self, op: BinaryOp, left: ExprId, right: ExprId, at: At) -> Option<ExprId> {
        if !self.contracts || !matches!(op, BinaryOp::FAdd | BinaryOp::FSub) {
            return None;
        }
        let factors = |expr: ExprId| match self.program.exprs[expr].kind {
            ExprKind::Binary(BinaryOp::FMul, _, factors) => Some(factors),
            _ => None,
        };
        let operands = match (factors(left), factors(right), op) {
            (Some([a, b]), _, BinaryOp::FAdd) => [a, b, right],
            (Some([a, b]), ..) => [a, b, self.negate(right, at)],
            (_, Some([a, b]), BinaryOp::FAdd) => [a, b, left],
            (_, Some([a, b]), _) => [self.negate(a, at), b, left],
            _ => return None,
        };
        Some(self.node(ExprKind::MulAdd(operands), self.type_of(left), at))
    }

    /// The count is taken modulo the width, as OpenCL C requires and C allows.
    fn shift(&mut self, operator: Kind, left: ExprId, right: ExprId, at: At) -> Option<ExprId> {
        let left = self.promote(left);
        let ty = self.type_of(left);
        let number = self.type_of(left).number()?;
        let count = self.type_of(right).number()?;
        if count.scalar.is_float() || count.is_vector() && count.lanes != number.lanes {
            return None;
        }
        let op = arithmetic(operator, number.scalar)?;
        let count = self.convert(right, ty);
        let mask = self.constant(ty, u64::from(number.scalar.bits() - 1), at);
        let count = self.binary_node(BinaryOp::And, count, mask, at);
        Some(self.binary_node(op, left, count, at))
    }

    fn operate_on_pointers(&mut self, operator: Kind, left: ExprId, right: ExprId, at: At) -> Checked<Option<ExprId>> {
        let left_type = self.type_of(left);
        let right_type = self.type_of(right);
        Ok(Some(match (operator, left_type, right_type) {
            (Kind::Plus, Ty::Pointer(_), _) if right_type.is_integer() => self.offset(left, right, at)?,
            (Kind::Plus, _, Ty::Pointer(_)) if left_type.is_integer() => self.offset(right, left, at)?,
            (Kind::Minus, Ty::Pointer(_), _) if right_type.is_integer() => {
                let count = self.convert(right, Ty::LONG);
                let backward = self.negate(count, at);
                self.offset(left, backward, at)?
            }
            (Kind::Minus, Ty::Pointer(_), Ty::Pointer(_)) => {
                self.require_sized_pointee(left_type, at)?;
                return Ok(self.pointer_difference(left, right, at));
            }
            _ => {
                let Some(op) = comparison(operator, Scalar::ULong) else { return Ok(None) };
                let operands =
                    self.balance_pointers(left, right).or_else(|| self.pointer_and_integer([left, right], at));
                let Some(operands) = operands else { return Ok(None) };
                let truth = self.node(ExprKind::Compare(op, operands), Ty::BOOL, at);
                self.convert(truth, Ty::INT)
            }
        }))
    }

    /// The operands of a comparison, with the integer made a pointer.
    fn pointer_and_integer(&mut self, operands: [ExprId; 2], at: At) -> Option<[ExprId; 2]> {
        let pointer = match operands.map(|operand| self.type_of(operand)) {
            [pointer @ Ty::Pointer(_), other] | [other, pointer @ Ty::Pointer(_)] if other.is_integer() => pointer,
            _ => return None,
        };
        self.warn("pointer-integer-compare", at, "comparison between pointer and integer".to_owned());
        Some(operands.map(|operand| self.convert(operand, pointer)))
    }

    fn pointer_difference(&mut self, left: ExprId, right: ExprId, at: At) -> Option<ExprId> {
        let [first, second] = [left, right].map(|pointer| self.program.types.pointee(self.type_of(pointer)));
        let element = first.filter(|first| second.is_some_and(|second| first.ty == second.ty))?.ty;
        let [left, right] = self.balance_pointers(left, right)?.map(|pointer| self.convert(pointer, Ty::LONG));
        let bytes = self.node(ExprKind::Binary(BinaryOp::Sub, Flags::empty(), [left, right]), Ty::LONG, at);
        let size = self.constant(Ty::LONG, self.program.types.layout(element).size.max(1), at);
        Some(self.node(ExprKind::Binary(BinaryOp::SDiv, Flags::EXACT, [bytes, size]), Ty::LONG, at))
    }

    /// Gives two pointers, or a pointer and null, the type that covers both.
    fn balance_pointers(&mut self, left: ExprId, right: ExprId) -> Option<[ExprId; 2]> {
        let [first, second] = [left, right].map(|pointer| self.program.types.pointee(self.type_of(pointer)));
        let pointee = match (first, second) {
            (Some(only), _) if self.is_null(right) => only,
            (_, Some(only)) if self.is_null(left) => only,
            (Some(a), Some(b)) if is_within(a, b) || is_within(b, a) => Qualified {
                ty: if a.ty == b.ty { a.ty } else { Ty::Void },
                space: if is_within(a, b) { b.space } else { a.space },
                is_const: a.is_const || b.is_const,
                is_volatile: a.is_volatile || b.is_volatile,
                ..a
            },
            _ => return None,
        };
        let ty = self.program.types.pointer(pointee);
        Some([left, right].map(|pointer| self.convert(pointer, ty)))
    }

    /// `condition ? if_true : if_false`
    pub(crate) fn choose(&mut self, condition: ExprId, if_true: ExprId, if_false: ExprId, at: At) -> Checked<ExprId> {
        let if_true = self.value(if_true);
        let if_false = self.value(if_false);
        if let Some(mask) = self.type_of(condition).vector() {
            return self.choose_lanes(condition, mask, [if_true, if_false], at);
        }
        let condition = self.truth(condition)?;
        let [if_true, if_false] = match (self.type_of(if_true), self.type_of(if_false)) {
            (Ty::Number(_), Ty::Number(_)) => self.balance(if_true, if_false, at)?.1,
            (Ty::Void, _) | (_, Ty::Void) => [if_true, if_false].map(|side| self.convert(side, Ty::Void)),
            (first, second) if first == second => [if_true, if_false],
            (first, second) => {
                self.balance_pointers(if_true, if_false).ok_or_else(|| self.invalid_operands(first, second, at))?
            }
        };
        Ok(self.node(ExprKind::Conditional([condition, if_true, if_false]), self.type_of(if_true), at))
    }

    /// The highest bit of each lane of the condition chooses.
    fn choose_lanes(&mut self, condition: ExprId, mask: Number, sides: [ExprId; 2], at: At) -> Checked<ExprId> {
        let (common, sides) = match sides.map(|side| self.type_of(side).number()) {
            [Some(a), Some(b)] if !a.is_vector() && !b.is_vector() => (a.scalar.max(b.scalar).by(mask.lanes), sides),
            _ => self.balance(sides[0], sides[1], at)?,
        };
        if mask.scalar.is_float() || common.as_integer(true) != mask.as_integer(true) {
            reject!(self, at, "a condition of type '{mask}' cannot choose between values of type '{common}'");
        }
        let [if_true, if_false] = sides.map(|side| self.convert(side, Ty::Number(common)));
        let is_negative =
            ExprKind::Compare(Op::ICmp(IntPredicate::Slt), [condition, self.constant(Ty::Number(mask), 0, at)]);
        let condition = self.node(is_negative, Ty::Number(Scalar::Bool.by(mask.lanes)), at);
        Ok(self.node(ExprKind::Conditional([condition, if_true, if_false]), Ty::Number(common), at))
    }
}
