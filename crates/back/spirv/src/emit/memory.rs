//! Loads, stores and copies.

use ir::{Access, Align, Op, Type, Value};

use super::Body;
use crate::layout::moves_lanes;
use crate::opcodes::Opcode;
use crate::writer::{OperandList, operands};

pub(super) const MAX_ALIGN: u64 = 1 << 31;

impl Body<'_, '_> {
    pub(super) fn access(&mut self, inst: Value, access: Access) {
        let (func, op) = (self.func, self.func.op(inst));
        let address = func.accessed_pointer(inst).expect("an access has a pointer");
        let conversion = self.pairs.partner(inst);
        if conversion.is_some() || moves_lanes(func, inst, &self.emitter.module.types) {
            return self.transfer(inst, address, conversion);
        }
        let pointer = self.operand(address, func.accessed_type(inst));
        if let Some(atomicity) = op.atomicity() {
            return self.atomic(inst, pointer, atomicity);
        }
        let mask = match (access.volatile, access.nontemporal) {
            (false, false) => "Aligned",
            (false, true) => "Aligned|Nontemporal",
            (true, false) => "Volatile|Aligned",
            (true, true) => "Volatile|Aligned|Nontemporal",
        };
        let align = access.align.bytes().min(MAX_ALIGN);
        if let Op::Store(_) = op {
            let value = self.operand(func.arg(inst, 0), Type::I8);
            self.write(Opcode::Store, operands![pointer, value, mask, align]);
        } else {
            self.define(inst, Opcode::Load, operands![pointer, mask, align]);
        }
    }

    /// Writes an access, and its conversion from or to `half` if it has one, as a `vload` or a `vstore`.
    fn transfer(&mut self, inst: Value, address: Value, conversion: Option<Value>) {
        let (func, ty) = (self.func, self.func.accessed_type(inst));
        let [load, store] = match conversion {
            None => ["vloadn", "vstoren"],
            Some(_) if ty.is_vector() => ["vload_halfn", "vstore_halfn"],
            Some(_) => ["vload_half", "vstore_half"],
        };
        let (library, pointer) = (self.emitter.library(), self.operand(address, ty.scalar()));
        let offset = self.emitter.scalar(self.emitter.size_type(), 0);
        if let Op::Store(_) = func.op(inst) {
            let [value] = self.ids(conversion.unwrap_or(inst));
            return self.define(inst, Opcode::ExtInst, operands![library, store, value, offset, pointer]);
        }
        let mut operands = OperandList::from_slice(operands![library, load, offset, pointer]);
        operands.extend(ty.is_vector().then(|| u64::from(ty.lanes()).into()));
        self.define(conversion.unwrap_or(inst), Opcode::ExtInst, &operands);
    }

    pub(super) fn copy_memory(&mut self, inst: Value) {
        let [to, from, bytes] = self.func.operands(inst);
        let ([to, from], bytes) = ([to, from].map(|pointer| self.operand(pointer, Type::I8)), self.id(bytes));
        let align = Align::of(self.func.constant_arg(inst, 3).max(1)).bytes().min(MAX_ALIGN);
        self.write(Opcode::CopyMemorySized, operands![to, from, bytes, "Aligned", align]);
    }
}
