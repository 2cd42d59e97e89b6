//! The text of a program, at any stage.

use std::fmt;

use ir::listing::{Control, LineKind, Registers, Role};
use ir::{Listing, Span, Type, sign_extend};
use passes::Unit;

use crate::machine::{Address, Class, Code, Exit, Inst, Operand, Program, Register, Segment};
use crate::opcodes::Opcode;

impl Unit for Program {
    fn listing(&self) -> Listing {
        let mut out = self.head.clone();
        self.functions.iter().for_each(|code| Printer { program: self, code, out: &mut out }.function());
        out
    }
}

struct Printer<'a> {
    program: &'a Program,
    code: &'a Code,
    out: &'a mut Listing,
}

impl Printer<'_> {
    fn function(&mut self) {
        self.out.append(&self.code.head);
        for block in self.code.layout.iter().map(|&block| &self.code.blocks[block]) {
            if !block.label.is_empty() {
                self.out.describe(LineKind::Label, Span::NONE);
                self.label(Role::Defines, &block.label);
                self.out.push_str(":\n");
            }
            block.insts.iter().for_each(|inst| self.instruction(inst));
            block.copies.iter().for_each(|&(to, from)| self.instruction(&Inst::copy(to, from, block.exit_span)));
            match block.exit {
                Exit::Written => {}
                Exit::Jump(target) => self.instruction(&Inst::jump(target, block.exit_span)),
                Exit::Branch { condition, targets: [if_true, if_false] } => {
                    self.instruction(&Inst::branch(condition, if_true, block.exit_span));
                    self.instruction(&Inst::jump(if_false, block.exit_span));
                }
            }
        }
        self.out.describe(LineKind::Declaration, Span::NONE);
        self.out.push_str("};\n");
    }

    fn instruction(&mut self, inst: &Inst) {
        let control = match inst.opcode {
            Opcode::Br | Opcode::Ret => Control::Leaves,
            Opcode::Cbr => Control::MayBranch,
            _ => Control::Continues,
        };
        self.out.describe(LineKind::Instruction(control), inst.span);
        self.out.extend(["\t", inst.opcode.name(), &inst.suffix]);
        let mut separator = "\t";
        for (position, &operand) in inst.operands.iter().enumerate() {
            if operand != Operand::Close {
                self.out.push_str(separator);
            }
            separator = if operand == Operand::Open { "" } else { ", " };
            match operand {
                Operand::Register(register) if position < inst.results.into() => self.register(Role::Defines, register),
                Operand::Register(register) => self.register(Role::Uses, register),
                Operand::Immediate(bits, ty) => write!(self.out, "{}", Literal(bits, ty)),
                Operand::WaveSize => self.out.push_str("WAVESIZE"),
                Operand::Address(address) => self.address(address),
                Operand::Label(block) => self.label(Role::Targets, &self.code.blocks[block].label),
                Operand::Open => self.out.push('('),
                Operand::Close => self.out.push(')'),
            }
        }
        self.out.push_str(if inst.opcode == Opcode::Text { "\n" } else { ";\n" });
    }

    fn label(&mut self, role: Role, name: &str) {
        let start = self.out.position();
        self.out.extend(["@", name]);
        self.out.record(role, start, None);
    }

    fn register(&mut self, role: Role, register: Register) {
        let start = self.out.position();
        write!(self.out, "{register}");
        // Before allocation a register is a name, like an SSA value's.
        let is_allocated = self.code.register_counts != [0; 3];
        let first = register.number * Class::ALL.len() as u32 + register.class as u32;
        self.out.record(role, start, is_allocated.then_some(Registers { first, count: 1 }));
    }

    fn address(&mut self, Address { variable, register, offset }: Address) {
        if let Some(variable) = variable {
            let variable = &self.program.variables[variable];
            self.out.push('[');
            if variable.is_renamable() {
                self.out.push_as(Role::Uses, &variable.name);
            } else {
                self.out.push_str(&variable.name);
            }
            self.out.push(']');
        }
        match (register, offset) {
            (Some(register), _) => {
                self.out.push('[');
                self.register(Role::Uses, register);
                if offset != 0 {
                    write!(self.out, "{offset:+}");
                }
                self.out.push(']');
            }
            (None, 0) if variable.is_some() => {}
            (None, _) => write!(self.out, "[{offset}]"),
        }
    }
}

impl fmt::Display for Register {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", ["$c", "$s", "$d"][self.class as usize], self.number)
    }
}

/// As a modifier, with its `_`. The flat segment has none.
impl fmt::Display for Segment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.modifier())
    }
}

impl Segment {
    pub(crate) fn modifier(self) -> &'static str {
        ["", "_global", "_readonly", "_group", "_private", "_kernarg", "_arg", "_spill"][self as usize]
    }
}

pub(crate) struct Literal(pub(crate) u64, pub(crate) Type);

impl fmt::Display for Literal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Literal(bits, ty) = *self;
        match ty {
            Type::Half => write!(formatter, "0H{bits:04x}"),
            Type::Float => write!(formatter, "0F{bits:08x}"),
            Type::Double => write!(formatter, "0D{bits:016x}"),
            Type::I32 | Type::I64 => match sign_extend(bits, ty.bits()) {
                small @ -0xffff..=0xffff => write!(formatter, "{small}"),
                _ => write!(formatter, "{bits:#x}"),
            },
            _ => write!(formatter, "{bits}"),
        }
    }
}
