//! The operators that change an object.

use c_preprocess::report::Checked;
use c_preprocess::token::{At, Kind};
use ir::AddressSpace;

use crate::program::{Expr, ExprId, ExprKind};
use crate::types::Ty;
use crate::{Checker, reject};

impl Checker<'_, '_> {
    pub(crate) fn require_assignable(&mut self, target: ExprId, at: At) -> Checked {
        let Expr { ty, is_lvalue, .. } = self.program.exprs[target];
        match ty.ty {
            _ if !is_lvalue && matches!(self.program.exprs[target].kind, ExprKind::Swizzle(..)) => {
                reject!(self, at, "vector is not assignable (it is no lvalue, or has duplicate components)")
            }
            _ if !is_lvalue => reject!(self, at, "expression is not assignable"),
            Ty::Array(_) | Ty::Image(_) | Ty::Sampler | Ty::Void => {
                reject!(self, at, "type '{}' is not assignable", self.spell(ty.ty))
            }
            _ if ty.is_const || ty.space == Some(AddressSpace::Constant) => {
                reject!(self, at, "cannot assign to a read-only object of type '{}'", self.spell(ty))
            }
            _ if self.program.types.layout(ty.ty).has_const => {
                reject!(self, at, "cannot assign to '{}', which has a 'const' member", self.spell(ty.ty))
            }
            _ if ty.is_atomic => {
                let advice = "use 'atomic_store', 'atomic_fetch_add' or their kin";
                reject!(self, at, "an operator cannot change an object of type '{}'; {advice}", self.spell(ty))
            }
            _ => self.require_complete(ty.ty, at)?,
        }
        if let Some(variable) = self.variable_around(target) {
            self.program.variables[variable].is_assigned = true;
        }
        Ok(())
    }

    pub(crate) fn assign(&mut self, target: ExprId, value: ExprId, at: At) -> Checked<ExprId> {
        self.require_assignable(target, at)?;
        let ty = self.type_of(target);
        let value = self.coerce(value, ty, "assigning to")?;
        Ok(self.node(ExprKind::Assign([target, value]), ty, at))
    }

    /// A compound assignment.
    pub(crate) fn update(
        &mut self,
        operator: Kind,
        target: ExprId,
        operand: ExprId,
        gives_old: bool,
        at: At,
    ) -> Checked<ExprId> {
        self.require_assignable(target, at)?;
        let ty = self.type_of(target);
        let current = self.node(ExprKind::Current(target), ty, self.at(target));
        let result = self.operate(operator, current, operand, at)?;
        let value = self.coerce(result, ty, "assigning to")?;
        Ok(self.node(ExprKind::Update { value, gives_old }, ty, at))
    }

    /// `++` or `--`.
    pub(crate) fn count(&mut self, operator: Kind, target: ExprId, is_postfix: bool, at: At) -> Checked<ExprId> {
        let one = self.constant(Ty::INT, 1, at);
        self.update(if operator == Kind::Increment { Kind::Plus } else { Kind::Minus }, target, one, is_postfix, at)
    }
}
