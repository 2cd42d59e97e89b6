//! The rules of images and exports, which have no lines in the table.

use super::{Checker, Operand, Verdict};
use crate::{Features, Generation};

impl Checker<'_> {
    pub(super) fn export(&self) -> Verdict {
        if self.processor.has(Features::CDNA2) {
            return Err(self.lacks_instruction());
        }
        let is_channel = |operand: &Operand| matches!(operand, Operand::Vgprs { count: 1, .. } | Operand::Nothing);
        if !self.inst.operands.iter().rev().take(4).all(is_channel) || !self.inst.modified.is_empty() {
            return Err("each channel must be one VGPR or 'off'".into());
        }
        Ok(())
    }

    pub(super) fn image(&self) -> Verdict {
        if self.processor.has(Features::CDNA3) {
            return Err(self.lacks_instruction());
        }
        if self.inst.modifier("dim").is_some() != self.since(Generation::Gfx10) {
            return Err("it names its 'dim' on gfx10 and later, and only there".into());
        }
        let is_vector = |operand: &&Operand| matches!(operand, Operand::Vgprs { .. });
        let (vectors, descriptors) =
            self.inst.operands.split_at(self.inst.operands.iter().take_while(is_vector).count());
        let has_descriptors = matches!(
            descriptors,
            [Operand::Sgprs { count: 4 | 8, .. }]
                | [Operand::Sgprs { count: 4 | 8, .. }, Operand::Sgprs { count: 4, .. }]
        );
        let (&[Operand::Vgprs { count, .. }, _, ..], true) =
            (vectors, has_descriptors && self.inst.modified.is_empty())
        else {
            return Err("it takes data and an address in VGPRs, and then descriptors in SGPRs".into());
        };
        let changes_size =
            self.name.contains("gather4") || ["d16", "tfe"].iter().any(|name| self.inst.modifier(name).is_some());
        let channels = self.inst.modifier("dmask").unwrap_or(1).count_ones().max(1);
        if !changes_size && u32::from(count) != channels {
            return Err(format!("its 'dmask' needs {channels} VGPRs of data"));
        }
        Ok(())
    }
}
