//! What graphics shaders use: whole quad mode, kill, interpolation and exports.

use ir::{AddressSpace, Convention, Op, Result, ShaderStage, Value, bail};

use super::Selector;
use super::address::OFF;
use super::builtin::called;
use crate::mir::Opcode::{Export, Interpolate, SMovB32};
use crate::mir::{Bank, Marks, Operand, Options, Word, Words, reg};
use crate::target::MaskOp;
use crate::{Features, Generation};

impl Selector<'_> {
    /// Enters whole quad mode if derivatives need it, and gives `m0` its first value.
    pub(super) fn set_up_modes(&mut self) {
        let (func, mut needs_quads) = (self.func, false);
        let (mut m0, mut is_shared) = (None, false);
        for inst in func.all_insts() {
            let stem = called(func, self.module, inst);
            let space = func.accessed_pointer(inst).and_then(|pointer| func.ty(pointer).address_space());
            let is_local = matches!(space, Some(AddressSpace::Local | AddressSpace::Generic));
            let wanted = match stem {
                Some(stem) if stem.starts_with("interp.") => {
                    func.args(inst).last().map(|&arg| self.values[arg].first().copied())
                }
                Some(stem) if stem.starts_with("s.sendmsg") || stem.starts_with("atomic.") => Some(None),
                None if matches!(func.op(inst), Op::Call(_) | Op::InlineAsm(_)) => Some(None),
                _ => (is_local && !self.target.since(Generation::Gfx9)).then_some(Some(Word::constant(u32::MAX))),
            };
            if let Some(wanted) = wanted {
                is_shared |= wanted.is_none_or(Word::is_vgpr) || m0.is_some() && m0 != wanted;
                m0 = m0.or(wanted.filter(|word| !word.is_vgpr()));
            }
            let Some(stem) = stem else { continue };
            let has_derivatives =
                ["image.sample", "image.gather4", "image.getlod"].iter().any(|kind| stem.starts_with(kind))
                    && !stem.split('.').any(|part| matches!(part, "l" | "lz" | "d" | "cd"));
            needs_quads |= has_derivatives || stem == "wqm";
            self.inputs.kills |= stem == "kill";
        }
        if needs_quads && func.convention == Convention::Shader(ShaderStage::Pixel) {
            let (exec, detail) = (self.target.exec(), crate::mir::Detail::None);
            self.out.live_pixels =
                Some(self.fresh_op(self.target.mask_op(MaskOp::Move), &[exec], detail, Options::PINNED)[0]);
            self.push(self.inst(self.target.mask_op(MaskOp::WholeQuads)).def(&exec).arg(&exec));
        }
        m0.into_iter().for_each(|word| self.need_m0(Operand::one(word)));
        self.inputs.keeps_m0 = !is_shared;
    }

    pub(super) fn need_m0(&mut self, value: Operand) {
        if !self.inputs.m0.is_some_and(|(held, block)| held == value && (block == self.block || self.inputs.keeps_m0)) {
            self.inputs.m0 = Some((value, self.block));
            let value = self.scalar(value);
            self.push(self.inst(SMovB32).def(&[Word::physical(reg::M0)]).arg(&value));
        }
    }

    pub(super) fn graphics_builtin(&mut self, inst: Value, stem: &str) -> Result<Option<Words>> {
        let (func, target) = (self.func, self.target);
        let has_graphics = !target.has(Features::CDNA2);
        Ok(Some(match stem {
            "wqm" | "softwqm" => {
                self.expect(inst, "?")?;
                self.words(func.arg(inst, 0))
            }
            "wqm.vote" => {
                self.expect(inst, "b")?;
                let mask = self.exact_mask(func.arg(inst, 0));
                Words::from_slice(&self.op(target.mask_op(MaskOp::WholeQuads), &[mask]))
            }
            "ps.live" | "live.mask" => Words::from_slice(&self.out.live_pixels.unwrap_or(target.mask(true))),
            "kill" => {
                self.expect(inst, "b")?;
                let survivors = self.operand(inst, 0);
                self.push(
                    self.inst(target.mask_op(MaskOp::And)).def(&target.exec()).arg(&target.exec()).arg(&survivors),
                );
                Words::new()
            }
            "interp.p1" | "interp.p2" | "interp.mov" if has_graphics && !target.since(Generation::Gfx11) => {
                self.interpolate(inst, stem)?
            }
            "exp" | "exp.compr" if has_graphics => return self.export(inst, stem == "exp.compr"),
            "load.const" | "s.buffer.load" => self.scalar_buffer_load(inst, stem == "load.const")?,
            _ if stem.starts_with("image.") && has_graphics => return self.image_builtin(inst, &stem[6..]),
            _ => return self.buffer_builtin(inst, stem),
        }))
    }

    fn interpolate(&mut self, inst: Value, stem: &str) -> Result<Words> {
        let first = if stem == "interp.p2" { 2 } else { 1 };
        self.expect(inst, &"11111"[..first + 3])?;
        let channel = ['x', 'y', 'z', 'w'][self.immediate(inst, first)? as usize & 3];
        let attribute = format!("attr{}.{channel}", self.immediate(inst, first + 1)? & 31);
        let (m0, result) = (self.operand(inst, first + 2), self.temps(Bank::Vector, 1));
        self.need_m0(m0);
        let mut interpolate = self.inst(Interpolate).def(&result);
        let source =
            if stem == "interp.mov" { ["p10", "p20", "p0"][self.immediate(inst, 0)?.min(2) as usize] } else { "$1" };
        for index in (0..first).rev().filter(|_| stem != "interp.mov") {
            interpolate.push_arg(&self.operand(inst, index), Marks::VECTOR);
        }
        // With 16 banks of LDS, the first step reads its operand after it has written a result.
        interpolate.options = if first == 2 { Options::TIED } else { Options::EARLY_CLOBBER };
        let text = self.out.text(format!("v_interp_{}_f32 $0, {source}, {attribute}", &stem[7..]));
        self.push(interpolate.with(text));
        Ok(result)
    }

    fn export(&mut self, inst: Value, is_compressed: bool) -> Result<Option<Words>> {
        self.expect(inst, if is_compressed { "1111bb" } else { "111111bb" })?;
        let (count, is_new) = (if is_compressed { 2 } else { 4 }, self.target.since(Generation::Gfx11));
        let place = match self.immediate(inst, 0)? {
            number @ 0..=7 => format!("mrt{number}"),
            8 => "mrtz".into(),
            9 if !is_new => "null".into(),
            number @ 12..=15 => format!("pos{}", number - 12),
            number @ 32..=63 if !is_new => format!("param{}", number - 32),
            number => bail!(self.span, "{} has no export target {number}", self.target.processor.name()),
        };
        let (enabled, mut export) = (self.immediate(inst, 1)?, self.inst(Export));
        for index in 0..count {
            let is_enabled = if is_compressed { enabled >> (2 * index) & 3 } else { enabled >> index & 1 } != 0;
            export.push_arg(&if is_enabled { self.operand(inst, 2 + index) } else { OFF }, Marks::VECTOR);
        }
        let sources = match is_compressed {
            true if is_new => "$0, $1, off, off",
            true => "$0, $0, $1, $1",
            false => "$0, $1, $2, $3",
        };
        let mut text =
            format!("{} {place} {sources}", if self.target.since(Generation::Gfx12) { "export" } else { "exp" });
        let is_set = |index| self.immediate(inst, index).map(|flag| flag != 0);
        for (is_set, flag) in [
            (is_set(count + 2)?, " done"),
            (is_compressed && !is_new, " compr"),
            (is_set(count + 3)? && !is_new, " vm"),
        ] {
            text += if is_set { flag } else { "" };
        }
        let text = self.out.text(text);
        self.push(export.with(text));
        Ok(Some(Words::new()))
    }
}
