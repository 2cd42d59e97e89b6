//! Data-parallel primitives (DPP): moves whose source is another lane's register.

use ir::{Result, Value, bail};

use super::Selector;
use crate::mir::Opcode::Dpp;
use crate::mir::{Bank, Operand, Options, Words};
use crate::target::Target;
use crate::{Features, Generation};

/// A mask with every row, or every bank of a row.
pub(crate) const ALL: u32 = 0xf;

// The numbers of the patterns. Those that take a distance or a lane hold it in their low four bits.
const ROW_SHIFT_LEFT: u32 = 0x100;
pub(crate) const ROW_SHIFT_RIGHT: u32 = 0x110;
const ROW_ROTATE_RIGHT: u32 = 0x120;
const WAVE_SHIFT_LEFT: u32 = 0x130;
const WAVE_ROTATE_LEFT: u32 = 0x134;
pub(crate) const WAVE_SHIFT_RIGHT: u32 = 0x138;
const WAVE_ROTATE_RIGHT: u32 = 0x13c;
const ROW_MIRROR: u32 = 0x140;
const ROW_HALF_MIRROR: u32 = 0x141;
pub(crate) const ROW_BROADCAST_15: u32 = 0x142;
pub(crate) const ROW_BROADCAST_31: u32 = 0x143;
const ROW_SHARE: u32 = 0x150;
const ROW_XOR: u32 = 0x160;

/// The modifier for a pattern's number, if the processor has it.
fn pattern_text(pattern: u32, target: Target) -> Option<String> {
    let is_rdna = target.since(Generation::Gfx10);
    let number = pattern & 0xf;
    let text = match (pattern, pattern - number) {
        (..ROW_SHIFT_LEFT, _) => {
            let lanes = [0, 2, 4, 6].map(|shift| (pattern >> shift & 3).to_string());
            format!("quad_perm:[{}]", lanes.join(","))
        }
        (_, ROW_SHIFT_LEFT) if number > 0 => format!("row_shl:{number}"),
        (_, ROW_SHIFT_RIGHT) if number > 0 => format!("row_shr:{number}"),
        (_, ROW_ROTATE_RIGHT) if number > 0 => format!("row_ror:{number}"),
        (_, ROW_SHARE) if is_rdna => format!("row_share:{number}"),
        (_, ROW_SHARE) if target.has(Features::CDNA2) => format!("row_newbcast:{number}"),
        (_, ROW_XOR) if is_rdna => format!("row_xmask:{number}"),
        (ROW_MIRROR, _) => "row_mirror".into(),
        (ROW_HALF_MIRROR, _) => "row_half_mirror".into(),
        // The rest cross rows, which RDNA cannot.
        _ if is_rdna => return None,
        (WAVE_SHIFT_LEFT, _) => "wave_shl:1".into(),
        (WAVE_ROTATE_LEFT, _) => "wave_rol:1".into(),
        (WAVE_SHIFT_RIGHT, _) => "wave_shr:1".into(),
        (WAVE_ROTATE_RIGHT, _) => "wave_ror:1".into(),
        (ROW_BROADCAST_15, _) => "row_bcast:15".into(),
        (ROW_BROADCAST_31, _) => "row_bcast:31".into(),
        _ => return None,
    };
    Some(text)
}

impl Selector<'_> {
    /// `llvm.amdgcn.update.dpp` has an operand that a lane keeps if it gets nothing. `mov.dpp` lacks it.
    pub(super) fn dpp_move(&mut self, inst: Value, has_old: bool) -> Result<Words> {
        self.expect(inst, if has_old { "??111b" } else { "?111b" })?;
        let first = usize::from(has_old);
        let pattern = self.immediate(inst, first + 1)?;
        let rows = self.immediate(inst, first + 2)? & ALL;
        let banks = self.immediate(inst, first + 3)? & ALL;
        let Some(modifier) = pattern_text(pattern, self.target) else {
            bail!(self.span, "{} has no DPP pattern {pattern:#x}", self.target.processor.name());
        };
        let zeroes_missing = self.immediate(inst, first + 4)? != 0;
        let bound = if zeroes_missing { " bound_ctrl:1" } else { "" };
        let text =
            self.out.text(format!("v_mov_b32_dpp $0, $1 {modifier} row_mask:{rows:#x} bank_mask:{banks:#x}{bound}"));
        let writes_every_lane = zeroes_missing && rows == ALL && banks == ALL;

        let olds = self.stored_words(self.func.arg(inst, 0));
        let sources = self.stored_words(self.func.arg(inst, first));
        let mut results = Words::new();
        for (&source, &old) in sources.iter().zip(&olds) {
            let result = self.temps(Bank::Vector, 1);
            let mut moved = self.inst(Dpp).def(&result).with(text).vector_arg(&Operand::one(source));
            if !writes_every_lane {
                moved = moved.vector_arg(&Operand::one(old)).with_options(Options::TIED);
            }
            self.push(moved);
            results.extend(result);
        }
        self.out.usage.dpp = true;
        Ok(self.restore(results, self.func.ty(inst)))
    }
}
