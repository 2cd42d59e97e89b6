//! Copies of instructions, within a function or into another.

use smallvec::SmallVec;

use crate::{Block, Flags, Function, Name, Op, Operands, Span, Type, Value};

/// An instruction that belongs to no function. Its operands and targets are still the original's.
pub struct InstCopy {
    op: Op,
    ty: Type,
    flags: Flags,
    name: Option<Name>,
    pub span: Span,
    pub args: Operands,
    pub targets: SmallVec<[Block; 2]>,
}

impl Function {
    pub fn copy_inst(&self, inst: Value) -> InstCopy {
        InstCopy {
            op: self.op(inst),
            ty: self.ty(inst),
            flags: self.flags(inst),
            name: self.name_of(inst).cloned(),
            span: self.span_of(inst),
            args: self.copy_args(inst),
            targets: SmallVec::from_slice(self.targets(inst)),
        }
    }

    /// Makes an instruction that stands in no block yet.
    pub fn create_copy(&mut self, copy: InstCopy) -> Value {
        let inst = self.create(copy.op, copy.ty, &copy.args);
        self.set_flags(inst, copy.flags);
        self.set_name(inst, copy.name);
        self.set_span(inst, copy.span);
        self.set_targets(inst, &copy.targets);
        inst
    }
}
