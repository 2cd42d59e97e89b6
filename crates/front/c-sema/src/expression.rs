//! Expressions: the walk over the untyped tree. The submodules say what each operator means.

mod assignment;
mod builtin;
mod call;
mod convert;
mod literal;
mod member;
mod node;
mod operator;

use c_preprocess::report::{Checked, Reported};
use c_preprocess::token::{At, Kind};
use c_syntax::tree::{self, Expr, Identifier, TypeName, TypeOrExpr};
use ir::AddressSpace;
use smallvec::SmallVec;

pub use builtin::is_common_builtin;

use crate::program::{ExprId, ExprKind};
use crate::types::{Qualified, Ty};
use crate::{Binding, Checker, reject};

/// An expression as its leftmost operand, and the operators that apply to it one after another. `a.b[1] + c` is `a`,
/// then `.b`, `[1]` and `+ c`. A chain can be far longer than recursion could follow.
struct Chain<'t> {
    first: &'t Expr<'t>,
    /// The one that applies last comes first.
    operators: SmallVec<[&'t Expr<'t>; 4]>,
}

impl<'t> Chain<'t> {
    #[inline]
    fn of(expr: &'t Expr<'t>) -> Chain<'t> {
        let mut chain = Chain { first: expr, operators: SmallVec::new() };
        while let Some(left) = chain.first.left_operand() {
            // The name of a function is no value, so it is checked together with its call.
            if matches!(chain.first.kind, tree::ExprKind::Call { .. }) && left.as_name().is_some() {
                break;
            }
            chain.operators.push(chain.first);
            chain.first = left;
        }
        chain
    }
}

impl Checker<'_, '_> {
    /// The result may be a place. Use [`Checker::value`] where an array should decay.
    pub(crate) fn expression(&mut self, expr: &Expr<'_>) -> Checked<ExprId> {
        let chain = Chain::of(expr);
        let first = self.first_operand(chain.first)?;
        self.apply_operators(first, &chain)
    }

    pub(crate) fn expression_value(&mut self, expr: &Expr<'_>) -> Checked<ExprId> {
        let checked = self.expression(expr)?;
        Ok(self.value(checked))
    }

    pub(crate) fn expression_values(&mut self, exprs: &[&Expr<'_>]) -> Checked<Vec<ExprId>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.expression_value(expr)?);
        }
        Ok(values)
    }

    pub(crate) fn integer_constant(&mut self, expr: &Expr<'_>) -> Checked<i64> {
        let value = self.expression(expr)?;
        self.constant_value(value)
    }

    /// Checks what a [`Chain`] starts with.
    fn first_operand(&mut self, expr: &Expr<'_>) -> Checked<ExprId> {
        use tree::ExprKind::*;
        let at = expr.at;
        match expr.kind {
            Name(name) => self.named(Identifier { name, at }),
            Number => self.number(at),
            Character => self.character(at),
            String(strings) => self.string_literal(strings),
            Parenthesized(inner) => self.expression(inner),
            EmptyParentheses => Err(self.expected_expression(at.next())),
            Statements(block) => self.statement_expression(block),
            Prefix(operator, operand) => {
                let operand = self.expression(operand)?;
                self.prefix_operator(operator, operand, at)
            }
            Call { callee, arguments } => self.call_by_name(callee, arguments, at),
            Cast(ty, operand) => self.cast_or_vector_literal(ty, operand, at),
            CompoundLiteral(ty, list) => self.compound_literal(ty, list, at),
            Measure(operator, operand) => self.measurement(operator, operand, at),
            Special(form) => self.special_form(form, at),
            UnknownType(name) => Err(self.unknown_type(Identifier { name, at })),
            Error { error, .. } => Err(self.syntax_error(error)),
            Postfix(..) | Binary(..) | Assign { .. } | Conditional { .. } | Subscript { .. } | Member { .. } => {
                unreachable!("a chain starts with what has no left operand")
            }
        }
    }

    #[inline]
    fn apply_operators(&mut self, mut value: ExprId, chain: &Chain<'_>) -> Checked<ExprId> {
        for operator in chain.operators.iter().rev() {
            value = self.apply_operator(value, operator)?;
        }
        Ok(value)
    }

    /// Checks the rest of an expression whose left operand has been checked.
    fn apply_operator(&mut self, left: ExprId, expr: &Expr<'_>) -> Checked<ExprId> {
        use tree::ExprKind::{Assign, Binary, Call, Conditional, Error, Member, Postfix, Subscript};
        let at = expr.at;
        match expr.kind {
            Binary(Kind::Comma, _, right) => {
                let right = self.expression_value(right)?;
                Ok(self.node(ExprKind::Comma([left, right]), self.type_of(right), at))
            }
            Binary(operator, _, right) => {
                let right = self.expression(right)?;
                self.operate(operator, left, right, at)
            }
            Assign { operator, value, .. } => {
                let value = self.expression(value)?;
                match operator {
                    Some(operator) => self.update(operator, left, value, false, at),
                    None => self.assign(left, value, at),
                }
            }
            Conditional { if_true: Some(if_true), if_false, .. } => {
                let if_true = self.expression(if_true)?;
                let if_false = self.expression(if_false)?;
                self.choose(left, if_true, if_false, at)
            }
            Conditional { if_true: None, if_false, .. } => self.value_or_else(left, if_false, at),
            Postfix(operator, _) => self.count(operator, left, true, at),
            Subscript { index, .. } => {
                let index = self.expression(index)?;
                self.subscript(left, index, at)
            }
            Member { member, is_arrow, .. } => {
                let whole = if is_arrow { self.arrow(left, at)? } else { left };
                self.member(whole, member.name, member.at)
            }
            Call { .. } => Err(self.not_a_function(left, at)),
            Error { error, .. } => Err(self.syntax_error(error)),
            _ => unreachable!("an operator in a chain has a left operand"),
        }
    }

    /// GNU's `value ?: other`.
    #[inline(never)]
    fn value_or_else(&mut self, value: ExprId, other: &Expr<'_>, at: At) -> Checked<ExprId> {
        let value = self.value(value);
        let other = self.expression(other)?;
        if self.constant_of(value).is_some() {
            return self.choose(value, value, other, at);
        }
        let [first, again] = self.evaluated_once(value);
        self.choose(first, again, other, at)
    }

    /// The grammar cannot tell `(float4)(a, b, c, d).x` from a cast. The type does: then the parentheses hold the parts
    /// of a vector, and the postfix operators apply to that vector.
    #[inline(never)]
    fn cast_or_vector_literal(&mut self, ty: &TypeName<'_>, operand: &Expr<'_>, at: At) -> Checked<ExprId> {
        let ty = self.type_name(ty)?.ty;
        let chain = Chain::of(operand);
        let first = match (ty.vector(), &chain.first.kind) {
            (Some(vector), tree::ExprKind::EmptyParentheses) => return self.vector_literal(vector, Vec::new(), at),
            (Some(vector), tree::ExprKind::Parenthesized(inner)) => {
                let parts = self.expression_values(&comma_operands(inner))?;
                match parts[..] {
                    // In `(float4)(p)->v` the parentheses only group.
                    [only] if self.type_of(only).number().is_none() => only,
                    _ => {
                        let literal = self.vector_literal(vector, parts, at)?;
                        return self.apply_operators(literal, &chain);
                    }
                }
            }
            _ => self.first_operand(chain.first)?,
        };
        let operand = self.apply_operators(first, &chain)?;
        self.cast(operand, ty, at)
    }

    #[inline(never)]
    fn measurement(&mut self, operator: Kind, operand: TypeOrExpr<'_>, at: At) -> Checked<ExprId> {
        let ty = self.operand_type(operand)?;
        if operator == Kind::VecStep {
            let Some(number) = ty.ty.number() else { reject!(self, at, "'vec_step' needs a scalar or vector type") };
            return Ok(self.constant(Ty::INT, number.lanes.next_power_of_two().into(), at));
        }
        if ty.ty != Ty::Void {
            self.require_complete(ty.ty, at)?;
        }
        let bytes = if operator == Kind::Sizeof { self.size_of(ty.ty) } else { self.program.types.align(ty).bytes() };
        Ok(self.constant(Ty::SIZE, bytes, at))
    }

    /// The type of the operand of `typeof`, `sizeof` and their kin.
    pub(crate) fn operand_type(&mut self, operand: TypeOrExpr<'_>) -> Checked<Qualified> {
        let value = match operand {
            TypeOrExpr::Type(ty) => return self.type_name(ty),
            TypeOrExpr::Expr(expr) => self.expression(expr)?,
        };
        let ty = self.program.exprs[value].ty;
        Ok(Qualified { space: ty.space.filter(|&space| space != AddressSpace::Private), ..ty })
    }

    /// A name that is not called.
    #[inline(never)]
    fn named(&mut self, Identifier { name, at }: Identifier) -> Checked<ExprId> {
        match self.lookup(name) {
            Some(Binding::Variable(id)) => match self.program.variables[id].ty {
                Qualified { ty: Ty::Invalid, .. } => Err(Reported),
                ty => Ok(self.place(ExprKind::Variable(id), ty, true, at)),
            },
            Some(Binding::Enumerator(scalar, bits)) => Ok(self.constant(Ty::scalar(scalar), bits, at)),
            Some(Binding::Function(_)) => reject!(self, at, "taking the address of a function is not allowed"),
            Some(Binding::Type(_)) => {
                reject!(self, at, "unexpected type name '{}': expected expression", self.name(name))
            }
            Some(Binding::Invalid) => Err(Reported),
            None => match (self.name(name), self.function) {
                ("__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__", Some(id)) => {
                    self.string(self.name(self.program.functions[id].name).into(), at)
                }
                _ => Err(self.undeclared(name, at, "use of undeclared identifier")),
            },
        }
    }

    /// The callee is `name`, or `(name)`, which keeps a macro of that name from expanding.
    #[inline(never)]
    fn call_by_name(&mut self, callee: &Expr<'_>, arguments: &[&Expr<'_>], open: At) -> Checked<ExprId> {
        let identifier = callee.as_name().expect("any other call is an operator in a chain");
        let Identifier { name, at } = identifier;
        let is_parenthesized = callee.at != at;
        match self.lookup(name) {
            Some(Binding::Function(id)) => {
                let arguments = self.expression_values(arguments)?;
                self.call(id, arguments, at)
            }
            None if let Some(outcome) = self.builtin_call(arguments, at) => outcome,
            None if !is_parenthesized => Err(self.undeclared(name, at, "call to undeclared function")),
            _ => {
                let value = self.named(identifier)?;
                Err(self.not_a_function(value, open))
            }
        }
    }

    #[cold]
    fn not_a_function(&mut self, callee: ExprId, at: At) -> Reported {
        self.error(at, format!("called object type '{}' is not a function", self.spell(self.type_of(callee))))
    }

    #[cold]
    pub(crate) fn expected_expression(&mut self, at: At) -> Reported {
        self.error(at, "expected expression".to_owned())
    }

    /// Reports a name that stands where only a type could, unless it has been reported.
    #[cold]
    pub(crate) fn unknown_type(&mut self, Identifier { name, at }: Identifier) -> Reported {
        match self.lookup(name) {
            Some(Binding::Invalid) => Reported,
            _ => self.undeclared(name, at, "unknown type name"),
        }
    }
}

/// `a, b, c` as the list of those three.
fn comma_operands<'t>(mut expr: &'t Expr<'t>) -> Vec<&'t Expr<'t>> {
    let mut operands = Vec::new();
    while let tree::ExprKind::Binary(Kind::Comma, left, right) = expr.kind {
        operands.push(right);
        expr = left;
    }
    operands.push(expr);
    operands.reverse();
    operands
}
