//! The scalar unit's arithmetic and control flow.

use ir::bit_mask;

use super::Executed;
use super::alu::{Alu, Number};
use super::instruction::*;
use super::memory::{LDS_APERTURE, SCRATCH_APERTURE};
use super::vector::Finish;
use super::wave::{State, Wave};

/// The numbers of hardware registers.
const MODE: u64 = 1;
const MEMORY_BASES: u64 = 15;

impl Wave {
    pub(super) fn scalar(&mut self, inst: &Instruction, alu: &Alu, rule: SccRule) {
        let values = [0, 1, 2, 3].map(|slot| self.input(inst.source(slot), alu.sources[slot], 0, alu));
        let (bits, overflows) = Finish::new(self, inst, alu).apply(alu.compute(values, 0));
        self.write(&inst.results[0], 0, bits);
        self.scalars[SCC as usize] = match rule {
            SccRule::Keep => return,
            SccRule::NonZero => bits != 0,
            SccRule::Overflow => overflows,
            SccRule::First => values[0].int != values[1].int && alu.result.decode(bits, false).int == values[0].int,
        }
        .into();
    }

    pub(super) fn save_exec(&mut self, inst: &Instruction, alu: &Alu) {
        let values = [0, 1, 1, 1].map(|slot| self.input(inst.source(slot), alu.source, 0, alu));
        let (mask, _) = Finish::new(self, inst, alu).apply(alu.compute(values, 0));
        self.write(&inst.results[0], 0, values[1].int as u64);
        self.write(&Operand::plain(Source::Registers(EXEC, alu.source.bits() as u16 / 32)), 0, mask);
        self.scalars[SCC as usize] = (mask != 0).into();
    }

    pub(super) fn control(&mut self, inst: &Instruction, control: Control, code: &[Instruction]) -> Executed {
        let first = self.raw(inst.source(0), 0);
        let after = code.get(self.next).map_or(inst.address + 4, |next| next.address);
        match control {
            Control::Branch { if_zero } if (self.mask(inst.source(1)) == 0) == if_zero => self.jump(first, code)?,
            Control::GetPc | Control::SetPc => {
                inst.results.iter().for_each(|link| self.write(link, 0, after));
                if control == Control::SetPc {
                    self.jump(first, code)?;
                }
            }
            // Time is not modelled, so the clock counts the wave's own instructions and idle states.
            Control::ReadClock => self.write(&inst.results[0], 0, self.scoreboard.now().into()),
            Control::GetRegister => {
                let whole = match first & 63 {
                    MODE => self.mode.into(),
                    MEMORY_BASES => SCRATCH_APERTURE >> 48 | LDS_APERTURE >> 32,
                    number => return Err(format!("the hardware register {number} is not simulated").into()),
                };
                self.write(&inst.results[0], 0, whole >> (first >> 6 & 31) & bit_mask((first >> 11 & 31) as u32 + 1));
            }
            Control::SetRegister if first & 63 == MODE => {
                let value = self.source_bits(inst.source(1), Number::Unsigned(32), 0);
                self.set_mode(Field { shift: (first >> 6 & 31) as u32, bits: (first >> 11 & 31) as u32 + 1 }, value)?;
            }
            Control::SetDenormals => self.set_mode(Field { shift: 4, bits: 4 }, first)?,
            Control::IndexOn => {
                self.indexed = inst.sources.get(1).map_or(self.indexed, |modes| self.raw(modes, 0) as u32);
                self.scalars[M0 as usize] = first as u32 & 0xff | self.indexed << 12;
            }
            Control::IndexOff => self.indexed = 0,
            Control::Barrier => self.state = State::AtBarrier,
            Control::End => self.state = State::Done,
            Control::Trap => return Err("the kernel traps".to_string().into()),
            Control::Branch { .. } | Control::SetRegister | Control::Wait | Control::Nop | Control::Hint => {}
        }
        Ok(())
    }

    pub(super) fn jump(&mut self, address: u64, code: &[Instruction]) -> Executed {
        let found = code.binary_search_by_key(&address, |inst| inst.address);
        self.next = found.map_err(|_| format!("this goes to {address:#x}, where there is no instruction"))?;
        Ok(())
    }

    fn set_mode(&mut self, field: Field, value: u64) -> Executed {
        let mask = (bit_mask(field.bits) << field.shift) as u32;
        self.mode = self.mode & !mask | (value << field.shift) as u32 & mask;
        if self.mode & 15 != 0 { Err("only rounding to nearest is simulated".to_string().into()) } else { Ok(()) }
    }
}
