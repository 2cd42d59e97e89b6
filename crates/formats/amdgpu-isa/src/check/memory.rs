//! The rules of memory instructions: the shapes of addresses, the ranges of offsets and the cache bits.

use std::ops::Range;

use super::{Checker, Operand, Verdict};
use crate::{Accepts, Encoding, Features, Form, Generation, Slot};

const fn vgprs(words: u16) -> Slot {
    Slot::Value { words, accepts: Accepts::VGPR }
}

const fn sgprs(words: u16) -> Slot {
    Slot::Value { words, accepts: Accepts::SGPR }
}

impl Checker<'_> {
    /// The table has the form with a vector address alone, and for an atomic, the form that returns nothing.
    pub(super) fn memory(&self, form: &Form) -> Verdict {
        self.check_modifiers(form.encoding)?;
        let operands = self.inst.operands;
        let mut slots = form.slots.clone();
        let is_flat = matches!(form.encoding, Encoding::Flat | Encoding::Global | Encoding::Scratch);
        if is_flat && self.name.contains("_atomic_") {
            let has_result = operands.len() > slots.len();
            let asks_for_result = ["glc", "sc0"].iter().any(|&bit| self.inst.modifier(bit).is_some())
                || self.inst.modifier("th") == Some(1);
            let always_returns = self.name.contains("csub") || self.name.contains("sub_clamp");
            if asks_for_result != has_result && !always_returns {
                return Err("an atomic has a result exactly when its cache bits ask for one".into());
            }
            if let (true, Some(&Slot::Value { words, .. })) = (has_result, slots.get(1)) {
                // The data of a compare-and-swap is two values.
                slots.insert(0, vgprs(if self.name.contains("cmpswap") { words / 2 } else { words }));
            }
        }
        let has_scalar_address = operands.last().is_some_and(|&last| last != Operand::Nothing);
        let address = usize::from(self.name.contains("_load_") && !self.name.contains("_lds_") || slots.len() == 4);
        match (form.encoding, slots.len()) {
            _ if self.name.contains("addtid") => {}
            (Encoding::Global, count @ 3..) if has_scalar_address => {
                (slots[address], slots[count - 1]) = (vgprs(1), sgprs(2))
            }
            (Encoding::Scratch, count @ 3..) => {
                let has_vector_address = operands.get(address).is_some_and(|&operand| operand != Operand::Nothing);
                if has_vector_address && has_scalar_address && !self.processor.has_architected_scratch() {
                    return Err("it takes a vector address or a scalar one, but not both".into());
                }
                slots[address] = if has_vector_address { vgprs(1) } else { Slot::Other };
                slots[count - 1] = if has_scalar_address { sgprs(1) } else { Slot::Other };
            }
            (Encoding::Buffer, 4) => {
                let count = |name: &str| u16::from(self.inst.modifier(name).is_some());
                let words = count("offen") + count("idxen") + 2 * count("addr64");
                if words == 0 && operands.get(1) != Some(&Operand::Nothing) {
                    return Err("without offen, idxen or addr64 its address must be 'off'".into());
                }
                slots[1] = if words == 0 { Slot::Other } else { vgprs(words) };
            }
            (Encoding::Smem, 3) => {
                // The offset may be a register, a number or left out.
                slots[2] = if matches!(operands.get(2), Some(Operand::Integer(_))) { Slot::Other } else { sgprs(1) };
                slots.truncate(operands.len().max(2));
            }
            _ => {}
        }
        self.fit_all(&slots)?;
        self.check_offsets(form.encoding)
    }

    fn check_modifiers(&self, encoding: Encoding) -> Verdict {
        let is_cdna3 = self.processor.has(Features::CDNA3);
        let is_gfx12 = self.since(Generation::Gfx12);
        for &(name, _) in self.inst.modifiers {
            let exists = match name {
                "glc" => !is_gfx12 && (!is_cdna3 || encoding == Encoding::Smem) && encoding != Encoding::Ds,
                "slc" => !is_gfx12 && !is_cdna3 && !matches!(encoding, Encoding::Ds | Encoding::Smem),
                "dlc" => self.since(Generation::Gfx10) && !is_gfx12 && encoding != Encoding::Ds,
                "sc0" | "sc1" | "nt" => is_cdna3 && !matches!(encoding, Encoding::Ds | Encoding::Smem),
                "th" | "scope" => is_gfx12 && encoding != Encoding::Ds,
                "addr64" => encoding == Encoding::Buffer && !self.since(Generation::Gfx8),
                "offen" | "idxen" => encoding == Encoding::Buffer,
                "offset0" | "offset1" => encoding == Encoding::Ds,
                _ => true,
            };
            if !exists {
                return Err(format!("on {} it has no '{name}'", self.processor.name()));
            }
        }
        Ok(())
    }

    fn check_offsets(&self, encoding: Encoding) -> Verdict {
        let last_number = self
            .inst
            .operands
            .last()
            .and_then(|&last| if let Operand::Integer(number) = last { Some(number) } else { None });
        let whole = self.inst.modifier("offset").or(last_number.filter(|_| encoding == Encoding::Smem));
        let offsets = [
            (whole, self.offset_range(encoding)),
            (self.inst.modifier("offset0"), 0..256),
            (self.inst.modifier("offset1"), 0..256),
        ];
        for (offset, range) in offsets {
            if let Some(offset) = offset.filter(|offset| !range.contains(offset)) {
                return Err(format!("its offset must be from {} to {}, not {offset}", range.start, range.end - 1));
            }
        }
        Ok(())
    }

    /// What the field can hold. The back end keeps to less where the hardware has bugs.
    fn offset_range(&self, encoding: Encoding) -> Range<i64> {
        use Generation::*;
        let unsigned = |bits: u32| 0..1 << bits;
        let signed = |bits: u32| -(1 << (bits - 1))..1 << (bits - 1);
        let is_buffer = self.name.contains("buffer_");
        match (encoding, self.processor.generation()) {
            (Encoding::Ds, _) => unsigned(16),
            (_, Gfx12) if is_buffer => unsigned(23),
            (_, Gfx12) => signed(24),
            (Encoding::Buffer, _) => unsigned(12),
            (Encoding::Smem, Gfx6) => unsigned(8),
            (Encoding::Smem, Gfx7) => unsigned(32),
            (Encoding::Smem, generation) if is_buffer || generation == Gfx8 => unsigned(20),
            (Encoding::Smem, _) => signed(21),
            (_, Gfx6 | Gfx7 | Gfx8) => unsigned(0),
            (Encoding::Flat, Gfx10) => unsigned(11),
            (Encoding::Flat, _) => unsigned(12),
            (_, Gfx10) => signed(12),
            _ => signed(13),
        }
    }
}
