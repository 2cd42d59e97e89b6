//! The registers with which the hardware starts a wave, as the kernel's descriptor asks.

use amdgpu_isa::Generation;
use ir::{Diagnostic, Result, Span, bit_mask};

use super::Dispatch;
use crate::simulator::instruction::*;
use crate::simulator::memory::SCRATCH_BASE;
use crate::simulator::wave::Wave;

/// The stack of a kernel that recurses, for each work-item.
const DYNAMIC_STACK_BYTES: i64 = 16 << 10;

impl Dispatch<'_> {
    pub(super) fn new_wave(&self) -> Wave {
        let scratch_bytes = self.kernel.field("private_segment_fixed_size", 0)
            + DYNAMIC_STACK_BYTES * self.kernel.field("uses_dynamic_stack", 0).clamp(0, 1);
        Wave::new(self.assembly.processor, self.wave_size, (scratch_bytes as usize).next_multiple_of(4))
    }

    pub(super) fn start(&mut self, wave: &mut Wave, group: [u32; 3], index: u32) -> Result {
        let (kernel, processor) = (self.kernel, self.assembly.processor);
        wave.scramble(kernel.field("next_free_vgpr", 0) as usize, &mut self.memory.noise);
        wave.jump(kernel.entry, &self.assembly.code)
            .map_err(|_| Diagnostic::error(Span::NONE, format!("'{}' has no code", self.launch.kernel)))?;
        wave.mode = (kernel.field("float_denorm_mode_32", 0) << 4
            | kernel.field("float_denorm_mode_16_64", 3) << 6
            | kernel.field("ieee_mode", 1) << 9) as u32;
        wave.scratch_offset = u64::from(index + 1) << 20;
        let halves = |value: u64| vec![value as u32, (value >> 32) as u32];
        let user = [
            ("private_segment_buffer", [halves(SCRATCH_BASE | 1 << 63), vec![u32::MAX, 1 << 23]].concat()),
            ("dispatch_ptr", halves(self.packet_address)),
            ("queue_ptr", halves(self.queue_address)),
            ("kernarg_segment_ptr", halves(self.arguments_address)),
            ("dispatch_id", halves(0)),
            ("flat_scratch_init", halves(SCRATCH_BASE)),
            ("private_segment_size", vec![(wave.scratch.len() / wave.size) as u32]),
        ];
        let mut scalars: Vec<u32> = user
            .into_iter()
            .filter(|(name, _)| kernel.field(&format!("user_sgpr_{name}"), 0) != 0)
            .flat_map(|(_, words)| words)
            .collect();
        scalars.resize(kernel.field("user_sgpr_count", scalars.len() as i64).clamp(0, 32) as usize, 0);
        let system = [
            ("workgroup_id_x", group[0]),
            ("workgroup_id_y", group[1]),
            ("workgroup_id_z", group[2]),
            ("workgroup_info", 0),
            ("private_segment_wavefront_offset", wave.scratch_offset as u32),
        ];
        let is_enabled =
            |name: &str| kernel.field(&format!("system_sgpr_{name}"), (name == "workgroup_id_x").into()) != 0;
        if processor.generation() >= Generation::Gfx12 {
            let [x, y, z] = [0, 1, 2].map(|axis| if is_enabled(system[axis].0) { group[axis] } else { 0 });
            let temporaries = [(9, x), (7, y | z << 16), (8, index << 25)];
            temporaries.into_iter().for_each(|(register, value)| wave.set_word(TTMP + register, 0, value));
        } else {
            scalars.extend(system.into_iter().filter(|(name, _)| is_enabled(name)).map(|(_, value)| value));
        }
        wave.scalars[..scalars.len()].copy_from_slice(&scalars);

        let first = index * self.wave_size as u32;
        let lanes = (self.launch.group_items() - first).min(self.wave_size as u32);
        wave.write(&Operand::plain(Source::Registers(EXEC, 2)), 0, bit_mask(lanes));
        let axes = kernel.field("system_vgpr_workitem_id", 0).clamp(0, 2) as usize + 1;
        for lane in 0..lanes as usize {
            let id = &self.launch.local_id(first + lane as u32)[..axes];
            if processor.has_packed_ids() {
                wave.vectors[0][lane] = id.iter().rev().fold(0, |packed, coordinate| packed << 10 | coordinate);
            } else {
                wave.vectors.iter_mut().zip(id).for_each(|(register, &coordinate)| register[lane] = coordinate);
            }
        }
        Ok(())
    }
}
