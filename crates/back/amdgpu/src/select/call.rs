//! Calls and returns.
//!
//! Arguments and results go word by word in the first VGPRs, and the rest at the bottom of the
//! callee's frame. A struct that is passed by value goes as a pointer, and the callee copies it.

use ir::{Convention, Extension, Func, Op, Result, Symbol, Type, Value, bail};

use super::Selector;
use super::address::Address;
use crate::Generation;
use crate::mir::{Action, Bank, Input, Inst, Marks, Memory, Opcode, Operand, Reg, Segment, Word, Words, reg};

impl Selector<'_> {
    /// The bytes at the bottom of a function's frame that hold arguments or results.
    pub(super) fn stack_argument_bytes(&self, func: &ir::Function) -> u32 {
        let arguments: usize = func.params.iter().map(|param| self.stored_word_count(func.ty(param.value))).sum();
        4 * arguments.max(self.stored_word_count(func.result)).saturating_sub(self.target.argument_vgprs()) as u32
    }

    /// A word at the bottom of the frame at this private address, or else of this function's own.
    fn stack_slot(&mut self, frame: Option<Operand>, slot: usize) -> Address {
        match frame {
            Some(frame) => self.private_address(frame, 4 * slot as i64),
            None => self.frame_slot(4 * slot as i64),
        }
    }

    pub(super) fn load_stack_word(&mut self, frame: Option<Operand>, slot: usize) -> Word {
        let (address, word) = (self.stack_slot(frame, slot), self.temps(Bank::Vector, 1));
        self.push(self.memory_inst(&address, Memory::new(Segment::Scratch, Action::Load, 4), &word));
        word[0]
    }

    /// Hands words over in VGPRs, as operands of `inst`, and on the stack.
    fn pass(&mut self, inst: &mut Inst, words: &[Word], frame: Option<Operand>) {
        let (in_registers, on_stack) = words.split_at(words.len().min(self.target.argument_vgprs()));
        for (slot, &word) in on_stack.iter().enumerate() {
            let address = self.stack_slot(frame, slot);
            self.push(
                self.memory_inst(&address, Memory::new(Segment::Scratch, Action::Store, 4), &[]).vector_arg(&[word]),
            );
        }
        for (word, register) in in_registers.iter().zip(reg::V0..).filter(|(word, _)| **word != Word::UNDEF) {
            inst.push_arg(&[word.fixed(register)], Marks::VECTOR);
        }
    }

    fn argument_words(&mut self, value: Value, extension: Extension) -> Words {
        match self.func.ty(value) {
            Type::Int(..32) if extension != Extension::None => {
                Words::from_slice(&self.extended(value, extension == Extension::Sign))
            }
            _ => self.stored_words(value),
        }
    }

    pub(super) fn call(&mut self, inst: Value, id: Func) -> Result<Words> {
        let (func, callee) = (self.func, &self.module.functions[id]);
        if callee.name.starts_with("llvm.") && !callee.has_body() {
            return self.builtin(inst, &callee.name);
        }
        if !callee.has_body()
            && (callee.name.starts_with("__spirv") || callee.name.starts_with("_Z") && callee.name.contains("__spirv"))
        {
            bail!(self.span, "AMDGPU has no equal of '{}'", callee.name);
        }
        let is_shader = matches!(func.convention, Convention::Shader(_));
        if callee.is_entry_point() || is_shader && !self.target.processor.has_architected_scratch() {
            bail!(
                self.span,
                "a graphics shader cannot be called, and before gfx11 cannot call a function that is not inlined"
            );
        }
        (self.out.usage.calls, self.out.usage.scratch) = (true, true);
        let mut words = Words::new();
        for (index, &arg) in func.args(inst).iter().enumerate() {
            words.extend(
                self.argument_words(arg, callee.params.get(index).map_or(Extension::None, |param| param.extension)),
            );
        }
        let count = self.stored_word_count(func.ty(inst));
        let in_registers = count.min(self.target.argument_vgprs());
        let frame = (words.len().max(count) > self.target.argument_vgprs()).then(|| {
            let (start, size) = (self.frame_address(), self.op(Opcode::FrameSize, &[]));
            self.add(start, size)
        });

        let (mut result, mut call) = (self.temps(Bank::Vector, in_registers), self.inst(Opcode::Call));
        for (word, register) in result.iter().zip(reg::V0..) {
            call = call.def(&[word.fixed(register)]);
        }
        // The target goes above the inputs, and apart from the return address.
        let target = self.symbol_address(Symbol::Function(id));
        call.push_arg(&fixed(&target, 16), Marks::SCALAR);
        for &input in self.layout.call_inputs.iter().filter(|_| !is_shader) {
            let (value, mark) = match input {
                // gfx12 keeps these in registers of their own, but fills them only if the kernel asks.
                Input::GroupId(_) if self.target.since(Generation::Gfx12) => {
                    self.out.usage.inputs.push(input);
                    continue;
                }
                Input::ItemId(_) => (self.packed_ids(2), Marks::VECTOR),
                Input::Arguments => (self.hidden_pointer(), Marks::SCALAR),
                _ => (self.input(input), Marks::SCALAR),
            };
            call.push_arg(&fixed(&value, self.input_register(input)), mark);
        }
        self.pass(&mut call, &words, frame);
        self.push(call);
        self.inputs.m0 = None;
        result.extend((0..count - in_registers).map(|slot| self.load_stack_word(frame, slot)));
        Ok(self.restore(result, func.ty(inst)))
    }

    pub(super) fn give_result(&mut self, inst: Value) -> Result<Inst> {
        let (func, mut exit) = (self.func, self.inst(Opcode::Return));
        let value = func.args(inst).first().copied().filter(|_| func.op(inst) == Op::Return);
        let words = value.map_or(Words::new(), |value| self.argument_words(value, func.attributes.return_extension));
        if let Some(address) = self.inputs.return_address {
            exit.push_arg(&fixed(&address, self.target.return_address()), Marks::SCALAR);
            self.pass(&mut exit, &words, None);
        } else if value.is_some() {
            // A shader hands integers to its epilogue in SGPRs, and floats in VGPRs.
            let types = &self.module.types;
            let count = if func.result.is_aggregate() { types.member_count(func.result) } else { 1 };
            let (mut words, mut next) = (words.into_iter(), [0, reg::V0]);
            for index in 0..count {
                let ty = if func.result.is_aggregate() { types.member(func.result, index).0 } else { func.result };
                let (next, mark) =
                    if ty.is_float() { (&mut next[1], Marks::VECTOR) } else { (&mut next[0], Marks::SCALAR) };
                for word in words.by_ref().take(self.stored_word_count(ty)) {
                    if *next == 100 || usize::from(*next) == reg::COUNT {
                        bail!(self.span, "the result does not fit in registers");
                    } else if word != Word::UNDEF {
                        exit.push_arg(&[word.fixed(*next)], mark);
                    }
                    *next += 1;
                }
            }
            exit.detail = crate::mir::Detail::Number(1);
        }
        Ok(exit)
    }
}

pub(super) fn fixed(words: &[Word], first: Reg) -> Words {
    words.iter().zip(first..).map(|(word, register)| word.fixed(register)).collect()
}
