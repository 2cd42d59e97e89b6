//! The rules of the vector ALU: which encoding a mnemonic names, and how many scalars an instruction can read.

use super::{Checker, Instruction, Operand, Verdict};
use crate::{Accepts, Form, Generation, Slot};

/// What the text says about an instruction's encoding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Suffix {
    None,
    Short,
    Long,
    /// A second word chooses bytes of the operands.
    Sdwa,
    /// A second word chooses other lanes' operands.
    Dpp,
}

/// The modifiers alone make an instruction SDWA or DPP, with or without its suffix.
pub(super) fn split_suffix<'a>(inst: &Instruction<'a>) -> (&'a str, Suffix) {
    const SUFFIXES: [(&str, Suffix); 5] = [
        ("_e64_dpp", Suffix::Dpp),
        ("_dpp", Suffix::Dpp),
        ("_sdwa", Suffix::Sdwa),
        ("_e32", Suffix::Short),
        ("_e64", Suffix::Long),
    ];
    let stated = SUFFIXES.into_iter().find_map(|(text, suffix)| Some((inst.mnemonic.strip_suffix(text)?, suffix)));
    let has = |test: &dyn Fn(&str) -> bool| inst.modifiers.iter().any(|&(name, _)| test(name));
    stated.unwrap_or_else(|| {
        let suffix = if has(&|name| matches!(name, "dst_sel" | "src0_sel" | "src1_sel")) {
            Suffix::Sdwa
        } else if has(&|name| {
            name.starts_with("row_") || name.starts_with("wave_") || matches!(name, "quad_perm" | "dpp8")
        }) {
            Suffix::Dpp
        } else {
            Suffix::None
        };
        (inst.mnemonic, suffix)
    })
}

impl Checker<'_> {
    /// `None` if the suffix names another encoding than this form's.
    pub(super) fn vector_alu(&self, mut form: Form, suffix: Suffix) -> Option<Verdict> {
        let is_short = form.encoding.is_short_vector();
        let generation = self.processor.generation();
        let is_named = match suffix {
            Suffix::None => true,
            Suffix::Short => is_short,
            Suffix::Long => !is_short,
            Suffix::Sdwa => is_short && (Generation::Gfx8..=Generation::Gfx10).contains(&generation),
            Suffix::Dpp => generation >= if is_short { Generation::Gfx8 } else { Generation::Gfx11 },
        };
        if !is_named {
            return None;
        }
        if matches!(suffix, Suffix::Sdwa | Suffix::Dpp) {
            self.extend(&mut form, suffix);
        } else if is_short && !self.inst.modifiers.is_empty() {
            return Some(Err("its short encoding has no room for modifiers".into()));
        }
        Some(self.vector_operands(&form))
    }

    /// The table has no lines for SDWA and DPP. Their extra word takes the place of a literal, and has the modifiers.
    fn extend(&self, form: &mut Form, suffix: Suffix) {
        let takes_scalars = suffix == Suffix::Sdwa && self.since(Generation::Gfx9);
        let is_comparison = self.name.starts_with("v_cmp");
        let is_short = form.encoding.is_short_vector();
        if let (true, true, [result @ Slot::Vcc, ..]) = (takes_scalars, is_comparison, &mut form.slots[..]) {
            *result = Slot::Mask;
        }
        let values = form
            .slots
            .iter_mut()
            .filter_map(|slot| if let Slot::Value { accepts, .. } = slot { Some(accepts) } else { None });
        for (position, accepts) in values.skip(usize::from(!is_comparison)).enumerate() {
            let scalars = Accepts::SGPR | Accepts::INLINE_CONSTANT;
            *accepts = Accepts::VGPR | Accepts::MODIFIERS;
            accepts.set(scalars, takes_scalars || !is_short && position > 0);
        }
    }

    pub(super) fn vector_operands(&self, form: &Form) -> Verdict {
        let operands = self.inst.operands;
        let mut slots = form.slots.clone();
        if operands.len() < slots.len() {
            slots.retain(|&slot| slot != Slot::Vcc);
        }
        self.fit_all(&slots)?;
        let literal = self.literal(&slots)?;
        let read = self.scalars_read(form, &slots).len() + usize::from(literal.is_some());
        let is_long_shift = matches!(self.name, "v_lshlrev_b64" | "v_lshrrev_b64" | "v_ashrrev_i64");
        let room = if self.since(Generation::Gfx10) && !is_long_shift { 2 } else { 1 };
        if read > room {
            return Err(format!("it reads {read} scalar registers or literals, and the constant bus carries {room}"));
        }
        Ok(())
    }

    /// The distinct scalar registers among the sources, with those that the instruction reads without naming them.
    pub(super) fn scalars_read(&self, form: &Form, slots: &[Slot]) -> Vec<Operand> {
        let is_mask = |slot: Option<&Slot>| matches!(slot, Some(Slot::Mask | Slot::Vcc));
        let is_comparison = self.name.starts_with("v_cmp");
        // A comparison's result may be left out, and a second result is a carry.
        let results =
            if is_comparison { usize::from(is_mask(slots.first())) } else { 1 + usize::from(is_mask(slots.get(1))) };
        let omits_vcc = slots.len() < form.slots.len() && form.slots.last() == Some(&Slot::Vcc);
        let implied = (omits_vcc || self.name.starts_with("v_div_fmas"))
            .then_some(Operand::Vcc { count: self.wave_size as u16 / 32 });
        let sources = self.inst.operands.iter().skip(results).copied().chain(implied);
        let mut read = Vec::new();
        for source in sources.filter(|source| source.is_scalar_register()) {
            // The lane of a `v_writelane_b32` has a path of its own when it is in `m0`.
            let is_free = self.name == "v_writelane_b32" && matches!(source, Operand::Special { .. });
            if !is_free && !read.contains(&source) {
                read.push(source);
            }
        }
        read
    }
}
