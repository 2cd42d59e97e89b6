//! Addresses that are known while compiling.

use super::DEEPEST;
use crate::Checker;
use crate::program::{ExprId, ExprKind, VariableId};
use crate::types::Ty;

/// Some bytes on from a static variable, or from address 0.
pub(crate) struct Address {
    pub base: Option<VariableId>,
    pub offset: i64,
}

impl Checker<'_, '_> {
    /// The value of a pointer.
    pub(crate) fn address(&self, pointer: ExprId, depth: u32) -> Option<Address> {
        match self.program.exprs[pointer].kind {
            _ if depth > DEEPEST => None,
            ExprKind::Constant(_) => Some(Address { base: None, offset: 0 }),
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => self.address_of(place, depth + 1),
            ExprKind::Convert(from) if matches!(self.type_of(from), Ty::Pointer(_)) => self.address(from, depth + 1),
            ExprKind::Conditional([condition, if_true, if_false]) => {
                self.address(if self.constant_of(condition)? != 0 { if_true } else { if_false }, depth + 1)
            }
            ExprKind::Comma([left, right]) if self.constant_of(left).is_some() => self.address(right, depth + 1),
            ExprKind::Offset([base, index]) => {
                let element = self.program.types.pointee(self.type_of(base))?.ty;
                self.step_address(self.address(base, depth + 1)?, element, index)
            }
            ExprKind::Variable(_) | ExprKind::Field(..) | ExprKind::Element(..) => {
                self.stored_address(pointer, depth + 1)
            }
            _ => None,
        }
    }

    /// The difference of two addresses in one object, each converted to a 64-bit integer.
    pub(crate) fn distance(&self, left: ExprId, right: ExprId) -> Option<i64> {
        let converted = |expr: ExprId| match self.program.exprs[expr].kind {
            ExprKind::Convert(pointer)
                if matches!((self.type_of(pointer), self.type_of(expr)), (Ty::Pointer(_), Ty::LONG | Ty::SIZE)) =>
            {
                self.address(pointer, 0)
            }
            _ => None,
        };
        let end = converted(left)?;
        let start = converted(right)?;
        (end.base == start.base).then(|| end.offset.wrapping_sub(start.offset))
    }

    /// Reads from the initial value of an object that never changes.
    fn stored_address(&self, place: ExprId, depth: u32) -> Option<Address> {
        let Address { base: variable, offset } = self.address_of(place, depth)?;
        let image = self.fixed_image(variable?)?;
        if let Some(stored) = image.addresses.iter().find(|stored| stored.offset as i64 == offset) {
            return Some(Address { base: Some(stored.target), offset: stored.addend });
        }
        let bytes = image.bytes.get(usize::try_from(offset).ok()?..)?.get(..8)?;
        Some(Address { base: None, offset: ir::little_endian(bytes) as i64 })
    }

    pub(crate) fn address_of(&self, place: ExprId, depth: u32) -> Option<Address> {
        match self.program.exprs[place].kind {
            _ if depth > DEEPEST => None,
            // Each work-group has its own.
            ExprKind::Variable(id) if self.program.variables[id].ty.space == Some(ir::AddressSpace::Local) => None,
            ExprKind::Variable(id) => self.program.variables[id].linkage.map(|_| Address { base: Some(id), offset: 0 }),
            ExprKind::Dereference(pointer) => self.address(pointer, depth + 1),
            ExprKind::Element(whole, index) => {
                self.step_address(self.address_of(whole, depth + 1)?, self.type_of(place), index)
            }
            ExprKind::Field(whole, index) => {
                let Address { base, offset } = self.address_of(whole, depth + 1)?;
                let (_, within) = self.program.types.member(self.type_of(whole), index.into())?;
                Some(Address { base, offset: offset.wrapping_add(within as i64) })
            }
            _ => None,
        }
    }

    fn step_address(&self, Address { base, offset }: Address, element: Ty, index: ExprId) -> Option<Address> {
        let size = self.program.types.layout(element).size as i64;
        Some(Address { base, offset: offset.wrapping_add(self.known_integer(index)?.wrapping_mul(size)) })
    }
}
