//! What is being compiled for: a processor, a wave size, and the registers that code may use.

use ir::{Convention, Result, Span, Subnormals, bail};

use crate::mir::{Bank, Opcode, Operand, Reg, Segment, imm, imm64, reg};
use crate::requests::{self, Budget};
use crate::{Features, Generation, Options, Processor};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub processor: Processor,
    pub generation: Generation,
    pub wave_size: u32,
    /// The mode of the function that is being compiled.
    pub subnormals: Subnormals,
    /// The registers within which functions that can be called stay. They shape the calling convention.
    pub call_limits: Limits,
    pub stack_align: u32,
}

/// How many numbered registers code may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub sgprs: u32,
    pub vgprs: u32,
}

impl Limits {
    fn min(self, other: Limits) -> Limits {
        Limits { sgprs: self.sgprs.min(other.sgprs), vgprs: self.vgprs.min(other.vgprs) }
    }

    /// In words. A wider one might find no aligned registers.
    pub(crate) fn widest_scalar_load(self) -> usize {
        (self.sgprs as usize / 4).min(16)
    }
}

/// An operation on lane masks, whose width is the wave's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MaskOp {
    Move,
    And,
    Or,
    Xor,
    AndNot,
    OrNot,
    Select,
    WholeQuads,
    AndSaveExec,
    OrSaveExec,
}

const FEWEST_SGPRS: u32 = 24;
const FEWEST_VGPRS: u32 = 8;

impl Target {
    pub(crate) fn new(module: &ir::Module, options: &Options) -> Result<Target> {
        let processor = options.processor;
        let wave_size = requests::wave_size(module, options)?;
        if !processor.supports_wave_size(wave_size) {
            bail!(Span::NONE, "{} has no waves of {wave_size} lanes", processor.name());
        }
        for (asked, fewest, bank) in
            [(options.max_sgprs, FEWEST_SGPRS, "SGPRs"), (options.max_vgprs, FEWEST_VGPRS, "VGPRs")]
        {
            if asked.is_some_and(|asked| asked < fewest) {
                bail!(Span::NONE, "code needs at least {fewest} {bank}");
            }
        }
        let mut target = Target {
            processor,
            generation: processor.generation(),
            wave_size,
            subnormals: Subnormals::default(),
            call_limits: Limits { sgprs: 0, vgprs: 0 },
            stack_align: 16,
        };
        // A function's registers count as those of each kernel that calls it.
        let of_kernels = module.kernels().map(|(_, kernel)| target.kernel_limits(options, kernel));
        target.call_limits = of_kernels.reduce(Limits::min).unwrap_or(target.limits(options, 1024, Budget::default()));
        for (_, func) in module.definitions().filter(|(_, func)| !func.is_entry_point()) {
            for inst in func.all_insts() {
                if let ir::Op::Alloca(_, align) = func.op(inst) {
                    target.stack_align = target.stack_align.max(align.bytes().min(1 << 16) as u32);
                }
            }
        }
        Ok(target)
    }

    pub(crate) fn kernel_limits(self, options: &Options, kernel: &ir::Function) -> Limits {
        self.limits(options, group_size(kernel), Budget::of(kernel))
    }

    /// The limits under which a whole group of this size fits on a compute unit, and the budget is kept.
    fn limits(self, options: &Options, group_size: u32, budget: Budget) -> Limits {
        let processor = self.processor;
        let waves = processor.waves_per_group(group_size, self.wave_size).max(budget.fewest_waves.unwrap_or(1));
        let sgprs_for_budget = budget.fewest_waves.and_then(|waves| processor.sgprs_for_waves(waves));
        let sgprs = [options.max_sgprs, budget.sgprs, sgprs_for_budget].into_iter().flatten().min();
        let numbered_sgprs = sgprs.map_or(u32::MAX, |most| most.max(FEWEST_SGPRS) - self.special_sgprs(true, false));
        let vgprs = [options.max_vgprs, budget.vgprs].into_iter().flatten().min().unwrap_or(u32::MAX);
        Limits {
            sgprs: numbered_sgprs.min(processor.addressable_sgprs()),
            vgprs: vgprs.max(FEWEST_VGPRS).min(processor.vgprs_for_waves(waves, self.wave_size)),
        }
    }

    /// The fewest VGPRs that a kernel must declare so that no more waves run than its budget allows. A whole group
    /// must still fit, or the kernel could not be launched.
    pub(crate) fn vgprs_to_claim(self, kernel: &ir::Function) -> u32 {
        let processor = self.processor;
        let Some(most_waves) = Budget::of(kernel).most_waves else { return 0 };
        let group_waves = processor.waves_per_group(group_size(kernel), self.wave_size);
        let waves = most_waves.max(group_waves);
        if waves >= processor.max_waves() {
            return 0;
        }
        let claimed = processor.vgprs_for_waves(waves + 1, self.wave_size) + 1;
        claimed.min(processor.vgprs_for_waves(group_waves, self.wave_size))
    }

    /// The SGPRs that the hardware takes after the numbered ones.
    pub(crate) fn special_sgprs(self, vcc: bool, flat_scratch: bool) -> u32 {
        match self.generation {
            Generation::Gfx7 if flat_scratch => 4,
            Generation::Gfx8 | Generation::Gfx9 if flat_scratch || self.has(Features::CDNA3) => 6,
            _ => 2 * u32::from(vcc),
        }
    }

    pub(crate) fn has(self, features: Features) -> bool {
        self.processor.has(features)
    }

    pub(crate) fn since(self, generation: Generation) -> bool {
        self.generation >= generation
    }

    /// Whether `ds_bpermute_b32` reaches every lane.
    pub(crate) fn has_full_permute(self) -> bool {
        self.since(Generation::Gfx8) && self.wave_size == self.processor.default_wave_size()
    }

    pub(crate) fn mask_words(self) -> usize {
        self.wave_size as usize / 32
    }

    pub(crate) fn exec(self) -> Operand {
        Operand::physical(reg::EXEC, self.mask_words())
    }

    /// The mask with every lane, or with none.
    pub(crate) fn mask(self, is_set: bool) -> Operand {
        let bits = u64::from(is_set).wrapping_neg();
        if self.wave_size == 64 { imm64(bits) } else { imm(bits as u32) }
    }

    pub(crate) fn mask_op(self, op: MaskOp) -> Opcode {
        use Opcode::*;
        let widths = match op {
            MaskOp::Move => [SMovB32, SMovB64],
            MaskOp::And => [SAndB32, SAndB64],
            MaskOp::Or => [SOrB32, SOrB64],
            MaskOp::Xor => [SXorB32, SXorB64],
            MaskOp::AndNot => [SAndn2B32, SAndn2B64],
            MaskOp::OrNot => [SOrn2B32, SOrn2B64],
            MaskOp::Select => [SCselectB32, SCselectB64],
            MaskOp::WholeQuads => [SWqmB32, SWqmB64],
            MaskOp::AndSaveExec => [SAndSaveexecB32, SAndSaveexecB64],
            MaskOp::OrSaveExec => [SOrSaveexecB32, SOrSaveexecB64],
        };
        widths[self.mask_words() - 1]
    }

    /// At which multiples an operand of this many registers may start.
    pub(crate) fn alignment(self, bank: Bank, width: usize) -> usize {
        match bank {
            Bank::Scalar => width.next_power_of_two().min(4),
            Bank::Vector if self.has(Features::CDNA2) => width.min(2),
            Bank::Vector => 1,
        }
    }

    /// Whether an instruction can hold this offset in bytes.
    pub(crate) fn fits_offset(self, segment: Segment, offset: i64) -> bool {
        use Generation::*;
        let signed = |bits: u32| -(1 << (bits - 1))..1 << (bits - 1);
        let range = match (segment, self.generation) {
            (Segment::Lds, _) => 0..1 << 16,
            (Segment::Scalar | Segment::ScalarBuffer, _) if offset % 4 != 0 => 0..0,
            (Segment::Scalar | Segment::ScalarBuffer, Gfx6) => 0..1 << 10,
            (Segment::Scalar | Segment::ScalarBuffer, _) => 0..1 << 20,
            (Segment::Buffer | Segment::Flat | Segment::Scratch, Gfx12) => 0..1 << 23,
            (Segment::Buffer, _) => 0..1 << 12,
            (Segment::Global, Gfx12) => signed(24),
            (Segment::Global, Gfx10) => signed(12),
            (Segment::Global, _) => signed(13),
            (Segment::Flat | Segment::Scratch, Gfx9 | Gfx11) => 0..1 << 12,
            // The first RDNA ignores the offset when the address is in global memory.
            (Segment::Flat | Segment::Scratch, _) if self.has(Features::RDNA2) => 0..1 << 11,
            (Segment::Flat | Segment::Scratch, _) => 0..1,
        };
        range.contains(&offset)
    }

    /// What one byte of each work-item's stack adds to the stack pointer.
    pub(crate) fn stack_scale(self) -> u32 {
        if self.processor.has_architected_scratch() { 1 } else { self.wave_size }
    }

    /// Calls follow LLVM's convention, unless the register limits leave no room for it.
    fn has_room_for_convention(self, bank: Bank) -> bool {
        match bank {
            Bank::Scalar => self.call_limits.sgprs >= 40,
            Bank::Vector => self.call_limits.vgprs >= 48,
        }
    }

    pub(crate) fn return_address(self) -> Reg {
        if self.has_room_for_convention(Bank::Scalar) { 30 } else { 18 }
    }

    pub(crate) fn stack_pointer(self) -> Reg {
        self.return_address() + 2
    }

    /// How many VGPRs carry arguments and results. The one after them holds the work-item's ids.
    pub(crate) fn argument_vgprs(self) -> usize {
        if self.has_room_for_convention(Bank::Vector) { 31 } else { self.call_limits.vgprs as usize / 3 }
    }

    pub(crate) fn is_callee_saved(self, register: Reg) -> bool {
        match register.checked_sub(reg::V0) {
            Some(vgpr) if self.has_room_for_convention(Bank::Vector) => vgpr >= 40 && vgpr & 8 != 0,
            Some(vgpr) => u32::from(vgpr) >= self.call_limits.vgprs * 2 / 3,
            // The first is LLVM's frame pointer.
            None => matches!(register, 33..40 | 48..56 | 64..72 | 80..88 | 96..106),
        }
    }
}

/// The most work-items in one of a function's groups.
pub(crate) fn group_size(func: &ir::Function) -> u32 {
    let attributes = &func.attributes;
    let required =
        attributes.required_group_size.map(|sizes| sizes.iter().fold(1u32, |all, &size| all.saturating_mul(size)));
    let default = if let Convention::Shader(_) = func.convention { 64 } else { 256 };
    required.or(attributes.max_group_size).unwrap_or(default).clamp(1, 1024)
}
