//! Making the nodes of the typed tree, and asking about them.

use c_preprocess::report::{Checked, Reported};
use c_preprocess::token::At;

use crate::program::{Expr, ExprId, ExprKind, InitialValue, VariableId};
use crate::types::{Qualified, Ty};
use crate::{Checker, reject};

impl Checker<'_, '_> {
    /// An expression that is no place. It becomes a constant if its operands are.
    pub(crate) fn node(&mut self, kind: ExprKind, ty: Ty, at: At) -> ExprId {
        let folded = self.fold(&kind, ty, &|operand| self.constant_of(operand));
        self.place(folded.map_or(kind, ExprKind::Constant), ty.into(), false, at)
    }

    pub(crate) fn place(&mut self, kind: ExprKind, ty: Qualified, is_lvalue: bool, at: At) -> ExprId {
        self.program.exprs.push(Expr { kind, ty, is_lvalue, at })
    }

    pub(crate) fn constant(&mut self, ty: Ty, bits: u64, at: At) -> ExprId {
        self.place(ExprKind::Constant(bits), ty.into(), false, at)
    }

    pub fn type_of(&self, expr: ExprId) -> Ty {
        self.program.exprs[expr].ty.ty
    }

    /// The token that a diagnostic about the expression points to.
    pub fn at(&self, expr: ExprId) -> At {
        self.program.exprs[expr].at
    }

    /// What a pointer of this type points to.
    pub fn pointee(&self, ty: Ty) -> Option<Qualified> {
        self.program.types.pointee(ty)
    }

    pub fn size_of(&self, ty: Ty) -> u64 {
        self.program.types.layout(ty).size
    }

    /// The initial bytes of the array that a pointer has decayed from, if they are known.
    pub fn bytes_behind(&self, pointer: ExprId) -> Option<&[u8]> {
        let ExprKind::Decay(array) = self.program.exprs[pointer].kind else { return None };
        Some(&self.program.variables[self.variable_around(array)?].image.as_ref()?.bytes)
    }

    /// The expression where a value is wanted: an array gives the address of its first element.
    pub(crate) fn value(&mut self, expr: ExprId) -> ExprId {
        let Expr { ty, at, .. } = self.program.exprs[expr];
        let Some(array) = self.program.types.as_array(ty.ty) else {
            return if ty.is_atomic { self.atomic_read(expr).unwrap_or(expr) } else { expr };
        };
        self.take_address(expr);
        let align = self.reduced_align(ty);
        let pointer = self.program.types.pointer(Qualified { ty: array.element, align, ..ty });
        self.place(ExprKind::Decay(expr), pointer.into(), false, at)
    }

    /// An expression that evaluates `value` into a variable, and one that reads it again.
    pub(crate) fn evaluated_once(&mut self, value: ExprId) -> [ExprId; 2] {
        let ty = Qualified { space: Some(ir::AddressSpace::Private), ..self.type_of(value).into() };
        let at = self.at(value);
        let variable = self.new_variable(None, ty, at, None);
        self.program.variables[variable].initializer = Some(vec![InitialValue { offset: 0, value }]);
        [ExprKind::Literal(variable), ExprKind::Variable(variable)].map(|kind| self.place(kind, ty, false, at))
    }

    /// The alignment that the parts of an object must keep to, if it is less than their own.
    pub(super) fn reduced_align(&self, ty: Qualified) -> Option<ir::Align> {
        ty.align.filter(|&align| align < self.program.types.layout(ty.ty).align)
    }

    pub(super) fn take_address(&mut self, place: ExprId) {
        if let Some(variable) = self.variable_around(place) {
            self.program.variables[variable].is_address_taken = true;
        }
    }

    /// The variable that a place is part of, unless it is reached through a pointer.
    pub(super) fn variable_around(&self, mut place: ExprId) -> Option<VariableId> {
        loop {
            match self.program.exprs[place].kind {
                ExprKind::Variable(variable) | ExprKind::Literal(variable) => return Some(variable),
                ExprKind::Field(whole, _) | ExprKind::Element(whole, _) | ExprKind::Swizzle(whole, _) => place = whole,
                _ => return None,
            }
        }
    }

    pub(crate) fn require_complete(&mut self, ty: Ty, at: At) -> Checked {
        match ty {
            Ty::Invalid => Err(Reported),
            _ if self.program.types.is_complete(ty) => Ok(()),
            _ => reject!(self, at, "the type '{}' is incomplete here", self.spell(ty)),
        }
    }

    /// Warns of a statement that can only be a slip, such as `x == 1;`.
    pub(crate) fn warn_if_unused(&mut self, expr: ExprId) {
        let at = self.at(expr);
        if self.spelling(at) == "==" && self.tokens.get(at).origin == 0 {
            self.warn("unused-comparison", at, "equality comparison result unused; did you mean '='?".to_owned());
        }
    }
}
