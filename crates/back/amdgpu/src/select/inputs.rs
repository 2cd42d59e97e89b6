//! What a function starts with: its arguments, and what the hardware or the caller provides.
//!
//! Inputs and the loads of arguments are made on first use, and put at the top of the entry block.

use ir::{Convention, Result, Type, Value, bail};
use rustc_hash::FxHashMap;

use super::Selector;
use super::arithmetic::Shift;
use super::call::fixed;
use crate::arguments::Arguments;
use crate::mir::{
    Action, Bank, Detail, Input, Inst, Memory, Mode, Opcode, Operand, Reg, Segment, Word, Words, imm, imm64, reg,
};

#[derive(Default)]
pub(super) struct Inputs {
    /// The instructions that define what arrives in registers.
    registers: Vec<Inst>,
    pub loads: Vec<Inst>,
    pub descriptors: Vec<(Value, Words)>,
    argument_words: FxHashMap<u32, Operand>,
    hidden_offset: u32,
    pub return_address: Option<Operand>,
    /// The value that `m0` was last given, with the block. It holds in others only if nothing else is ever given.
    pub m0: Option<(Operand, crate::mir::BlockId)>,
    pub keeps_m0: bool,
    pub kills: bool,
}

impl Selector<'_> {
    fn receive(&mut self, bank: Bank, count: usize, first: Reg, detail: Detail) -> Operand {
        let words = self.temps(bank, count);
        self.inputs.registers.push(Inst::new(Opcode::Input, self.func.span).def(&fixed(&words, first)).with(detail));
        Operand::of(&words)
    }

    /// Where a call passes an input. A kernel's scalar inputs are moved once it is known which it needs.
    pub(super) fn input_register(&self, input: Input) -> Reg {
        match input {
            Input::Dispatch => 4,
            Input::Queue => 6,
            Input::Arguments => 8,
            Input::DispatchId => 10,
            Input::GroupId(dimension) => 12 + Reg::from(dimension),
            Input::ItemId(_) => reg::V0 + self.target.argument_vgprs() as Reg,
        }
    }

    pub(super) fn input(&mut self, input: Input) -> Operand {
        if let Some(known) = self.inputs.registers.iter().find(|inst| inst.detail == Detail::Input(input)) {
            return Operand::of(known.defs());
        }
        let (bank, count, register) = match input {
            Input::ItemId(dimension) if self.func.is_entry_point() => (Bank::Vector, 1, reg::V0 + Reg::from(dimension)),
            Input::ItemId(_) => (Bank::Vector, 1, self.input_register(input)),
            Input::GroupId(_) => (Bank::Scalar, 1, self.input_register(input)),
            _ => (Bank::Scalar, 2, self.input_register(input)),
        };
        self.receive(bank, count, register, Detail::Input(input))
    }

    pub(super) fn finish_inputs(&mut self) {
        let Inputs { registers, loads, .. } = std::mem::take(&mut self.inputs);
        let of_bank = |bank| registers.iter().filter(move |inst| inst.defs()[0].is_in(bank)).cloned();
        self.out.blocks[0].insts.splice(..0, of_bank(Bank::Scalar).chain(of_bank(Bank::Vector)).chain(loads));
    }

    fn argument_word(&mut self, offset: u32) -> Operand {
        if let Some(&known) = self.inputs.argument_words.get(&offset) {
            return known;
        }
        let (base, word) = (self.input(Input::Arguments), self.temps(Bank::Scalar, 1));
        let mut memory = Memory { mode: Mode::INVARIANT, ..Memory::new(Segment::Scalar, Action::Load, 4) };
        let far =
            if self.target.fits_offset(Segment::Scalar, offset.into()) { Word::OFF } else { Word::constant(offset) };
        memory.offset = if far == Word::OFF { offset as i32 } else { 0 };
        let load = self.inst(Opcode::Memory).def(&word).arg(&[Word::OFF]).arg(&base).scalar_arg(&[far]);
        self.inputs.loads.push(load.with(Detail::Memory(memory)));
        self.inputs.argument_words.insert(offset, Operand::of(&word));
        Operand::of(&word)
    }

    pub(super) fn hidden_word(&mut self, offset: u32) -> Operand {
        self.out.usage.hidden_arguments = true;
        self.argument_word(self.inputs.hidden_offset + offset)
    }

    pub(super) fn hidden_pair(&mut self, offset: u32) -> Operand {
        Operand::pair(self.hidden_word(offset), self.hidden_word(offset + 4))
    }

    pub(super) fn hidden_pointer(&mut self) -> Operand {
        self.out.usage.hidden_arguments = true;
        let arguments = self.input(Input::Arguments);
        self.add(arguments, imm64(self.inputs.hidden_offset.into()))
    }

    pub(super) fn receive_parameters(&mut self) -> Result {
        let func = self.func;
        if func.attributes.variadic {
            bail!(func.span, "AMDGPU has no functions with a variable number of arguments");
        }
        let arguments = Arguments::of(func, self.module);
        let (mut sgprs, mut vgprs) = (0, 0);
        if func.convention == Convention::Kernel {
            self.inputs.hidden_offset = arguments.hidden_offset();
        } else if !func.is_entry_point() {
            self.inputs.return_address =
                Some(self.receive(Bank::Scalar, 2, self.target.return_address(), Detail::None));
            self.out.usage.frame_bytes = self.stack_argument_bytes(func);
        }
        for (param, &(offset, _)) in func.params.iter().zip(&arguments.places) {
            let (ty, first_new) = (func.ty(param.value), self.out.temp_count);
            let count = self.stored_word_count(ty);
            if count > 1 << 16 {
                bail!(func.span, "an argument of '{}' is too large", func.name);
            }
            let words = match func.convention {
                Convention::Kernel if self.uses[param.value] == 0 => continue,
                Convention::Kernel if param.by_value.is_some() => {
                    let base = self.input(Input::Arguments);
                    self.frame_offsets.insert(param.value, offset);
                    Words::from_slice(&self.add(base, imm64(offset.into())))
                }
                Convention::Kernel => self.kernel_argument(ty, offset),
                Convention::Shader(_) if param.in_register => {
                    sgprs += count;
                    (sgprs - count..sgprs)
                        .map(|at| self.receive(Bank::Scalar, 1, at.min(105) as Reg, Detail::None)[0])
                        .collect()
                }
                _ => {
                    vgprs += count;
                    (vgprs - count..vgprs).map(|at| self.vector_argument(at)).collect()
                }
            };
            let words = self.restore(words, ty);
            self.define(param.value, words, first_new);
        }
        if let Convention::Shader(_) = func.convention {
            if sgprs > 96 || vgprs > 256 {
                bail!(func.span, "the arguments of '{}' do not fit in registers", func.name);
            }
            (self.out.usage.sgprs, self.out.usage.vgprs) = (sgprs as u32, vgprs as u32);
            // The wave's offset in scratch memory follows the arguments.
            self.out.scratch_descriptor = (sgprs as Reg + 1).next_multiple_of(4);
            self.out.scratch_offset = sgprs as Reg;
        }
        Ok(())
    }

    fn vector_argument(&mut self, index: usize) -> Word {
        match index.checked_sub(self.target.argument_vgprs()).filter(|_| !self.func.is_entry_point()) {
            Some(slot) => self.load_stack_word(None, slot),
            None => self.receive(Bank::Vector, 1, reg::V0 + index.min(255) as Reg, Detail::None)[0],
        }
    }

    fn kernel_argument(&mut self, ty: Type, offset: u32) -> Words {
        let types = &self.module.types;
        if ty.is_aggregate() {
            let members = (0..types.member_count(ty)).map(|index| types.member(ty, index));
            return members.flat_map(|(member, at)| self.kernel_argument(member, offset + at as u32)).collect();
        }
        let (skew, bytes) = (offset % 4, (self.scalar_bits(ty) * u32::from(ty.lanes())).div_ceil(8));
        let word = |index: u32| {
            let low = self.argument_word(offset - skew + 4 * index);
            let mut word = self.shift(Shift::Right, low, imm(8 * skew));
            if skew > 0 && skew + bytes > 4 * (index + 1) {
                let high = self.argument_word(offset - skew + 4 * index + 4);
                let high = self.shift(Shift::Left, high, imm(32 - 8 * skew));
                word = self.or(word, high);
            }
            word[0]
        };
        let words: Words = (0..if ty == Type::Sampler { 2 } else { bytes.div_ceil(4) }).map(word).collect();
        if ty == Type::Sampler { self.load_constants(Operand::of(&words), 0, 4) } else { words }
    }
}
