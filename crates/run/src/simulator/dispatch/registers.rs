//! Finds the registers that code uses and its kernel's descriptor does not declare.

use amdgpu_isa::{Generation, Processor};

use crate::simulator::assembly::Kernel;
use crate::simulator::hazards::register_name;
use crate::simulator::instruction::{AGPR, Instruction, Operand, Register, SGPR_COUNT, VCC, VGPR};

#[derive(Clone, Copy)]
pub(super) struct Undeclared {
    register: Register,
    /// The wave has it all the same: VGPRs come in blocks, and from gfx10 on every wave gets all SGPRs.
    pub(super) is_allocated: bool,
}

impl Undeclared {
    /// The worst that an instruction uses.
    pub(super) fn find(
        inst: &Instruction,
        kernel: &Kernel,
        processor: Processor,
        wave_size: u32,
    ) -> Option<Undeclared> {
        let has_all_sgprs = processor.generation() >= Generation::Gfx10;
        let declared_vgprs = kernel.field("next_free_vgpr", 0).clamp(0, 512) as u32;
        let allocated_vgprs = declared_vgprs.max(1).next_multiple_of(processor.vgpr_granule(wave_size));
        let first_agpr = kernel.field("accum_offset", 0).clamp(0, 512) as u32;
        let judge = |register: Register| {
            let (is_declared, is_allocated) = match register {
                ..SGPR_COUNT => (i64::from(register) < kernel.field("next_free_sgpr", 0), has_all_sgprs),
                VCC => (has_all_sgprs || kernel.field("reserve_vcc", 1) != 0, false),
                VGPR.. => {
                    let index = if register >= AGPR {
                        u32::from(register - AGPR) + first_agpr
                    } else {
                        u32::from(register - VGPR)
                    };
                    // Past the first AGPR, a VGPR's number would name an AGPR's storage.
                    let overlaps = register < AGPR && first_agpr > 0 && index >= first_agpr;
                    (index < declared_vgprs, index < allocated_vgprs && !overlaps)
                }
                _ => (true, true),
            };
            (!is_declared).then_some(Undeclared { register, is_allocated })
        };
        let registers = inst.results.iter().chain(&inst.sources).flat_map(Operand::registers);
        registers.filter_map(judge).min_by_key(|undeclared| undeclared.is_allocated)
    }

    pub(super) fn describe(self) -> String {
        let comfort = if self.is_allocated { ", though the hardware gives it to the wave" } else { "" };
        format!(
            "{} is beyond the registers that the kernel's descriptor declares{comfort}",
            register_name(self.register)
        )
    }
}
