//! Arithmetic, lane by lane: source modifiers, the operation, and what is done to its result.

use ir::{bit_mask, sign_extend};

use super::alu::{Alu, Form, Input, Number, Output};
use super::instruction::{Field, Instruction, M0, Operand, Source};
use super::lanes::Dpp;
use super::wave::{Lanes, MAX_LANES, Wave};

/// What an instruction gives, before any of it is written.
pub(super) struct Results {
    bits: Lanes<u64>,
    /// Carries, or the outcomes of a comparison.
    flags: u64,
    written: u64,
}

/// How an exact result becomes bits.
#[derive(Clone, Copy)]
pub(super) struct Finish {
    ty: Number,
    scale: f64,
    clamps: bool,
    flushes: bool,
}

impl Finish {
    pub(super) fn new(wave: &Wave, inst: &Instruction, alu: &Alu) -> Finish {
        let scale = inst.modifiers.get("mul").unwrap_or(1) as f64 / inst.modifiers.get("div").unwrap_or(1) as f64;
        let flushes = wave.flushes(alu.result).1 || alu.always_flushes;
        // The hardware ignores an output modifier in IEEE mode, and while subnormal results are allowed.
        let is_ignored = wave.generation() < amdgpu_isa::Generation::Gfx12 && (wave.mode >> 9 & 1 == 1 || !flushes);
        Finish {
            ty: alu.result,
            scale: if is_ignored { 1.0 } else { scale },
            clamps: inst.modifiers.has("clamp"),
            flushes,
        }
    }

    /// The bits, and the flag: whether an integer did not fit.
    #[inline]
    pub(super) fn apply(&self, output: Output) -> (u64, bool) {
        let (value, flag) = match output {
            Output::Float(value) => (value, false),
            Output::Flagged(value, flag) => (value, flag),
            Output::Int(exact) => {
                let (least, greatest) = self.ty.range();
                let fitting = exact.clamp(least, greatest);
                return (
                    (if self.clamps { fitting } else { exact }) as u64 & bit_mask(self.ty.bits()),
                    fitting != exact,
                );
            }
        };
        let value = match value * self.scale {
            scaled if self.clamps => {
                if scaled > 0.0 {
                    scaled.min(1.0)
                } else {
                    0.0
                }
            }
            scaled if scaled.is_nan() => f64::from_bits(0x7ff8 << 48),
            scaled => scaled,
        };
        (self.ty.ir_type().encode_float(if self.flushes { self.ty.flush(self.ty.round(value)) } else { value }), flag)
    }
}

impl Wave {
    #[inline]
    pub(super) fn input(&self, operand: &Operand, ty: Number, lane: usize, alu: &Alu) -> Input {
        self.modified(self.source_bits(operand, ty, lane), operand, ty, alu)
    }

    #[inline]
    fn modified(&self, mut bits: u64, operand: &Operand, ty: Number, alu: &Alu) -> Input {
        let sign = 1 << (ty.bits() - 1);
        bits &= !(sign * u64::from(operand.takes_magnitude));
        bits ^= sign * u64::from(operand.negates);
        ty.decode(bits, self.flushes(ty).0 || alu.always_flushes)
    }

    /// An operand, moved on by M0 if indexing is on for its slot. The result's slot is 3.
    fn relocated(&self, operand: &Operand, slot: usize) -> Operand {
        match operand.source {
            Source::Registers(first, count) if self.indexed >> slot & 1 == 1 && operand.is_vector() => {
                Operand { source: Source::Registers(first + (self.word(M0, 0) & 0xff) as u16, count), ..*operand }
            }
            _ => *operand,
        }
    }

    pub(super) fn compute(&self, inst: &Instruction, alu: &Alu) -> Results {
        let finish = Finish::new(self, inst, alu);
        let sources = [0, 1, 2, 3].map(|slot| self.relocated(inst.source(slot), slot));
        let dpp = Dpp::of(&inst.modifiers);
        // The few that write an SGPR run once, whatever lanes are active.
        let is_scalar = alu.result != Number::Mask && !inst.results[0].is_vector();
        let mut results = Results { bits: [0; MAX_LANES], flags: 0, written: if is_scalar { 1 } else { self.exec() } };
        for lane in (0..self.size)
            .filter(|lane| results.written >> lane & 1 == 1)
            .collect::<smallvec::SmallVec<[usize; MAX_LANES]>>()
        {
            let (bits, flag) = match alu.form {
                Form::Plain => {
                    let mut values = [Input::default(); 4];
                    for (slot, value) in values.iter_mut().enumerate().take(inst.sources.len()) {
                        *value = self.input(&sources[slot], alu.sources[slot], lane, alu);
                    }
                    match dpp.map(|dpp| dpp.source_lane(lane, self.exec())) {
                        None => {}
                        Some(Some(Some(other))) => values[0] = self.input(&sources[0], alu.sources[0], other, alu),
                        Some(Some(None)) => values[0] = Input::default(),
                        Some(None) => results.written &= !(1 << lane),
                    }
                    finish.apply(alu.compute(values, lane as u32))
                }
                Form::Packed => {
                    let [low, high] = [false, true]
                        .map(|is_high| finish.apply(alu.compute(self.packed_inputs(inst, alu, lane, is_high), 0)).0);
                    (low | high << alu.result.bits(), false)
                }
                Form::Mixed => finish.apply(alu.compute(self.mixed_inputs(inst, alu, lane), 0)),
            };
            results.bits[lane] = bits;
            results.flags |= u64::from(if alu.result == Number::Mask { bits == 1 } else { flag }) << lane;
        }
        results
    }

    fn packed_inputs(&self, inst: &Instruction, alu: &Alu, lane: usize, is_high: bool) -> [Input; 4] {
        let is_move = inst.mnemonic.contains("_mov_");
        let selects = if is_high && !is_move {
            inst.modifiers.get("op_sel_hi").unwrap_or(-1)
        } else {
            inst.modifiers.number("op_sel")
        };
        let negations = inst.modifiers.number(if is_high { "neg_hi" } else { "neg_lo" });
        std::array::from_fn(|slot| {
            // A packed move takes its high half from its second source.
            let slot = slot + usize::from(is_move && is_high);
            let ty = alu.sources[slot.min(3)];
            let is_lone = ty.bits() == 32 && matches!(inst.source(slot).source, Source::Registers(_, 1));
            let field =
                Field { shift: if is_lone { 0 } else { ty.bits() * (selects >> slot & 1) as u32 }, bits: ty.bits() };
            let operand = Operand { field: Some(field), negates: negations >> slot & 1 == 1, ..*inst.source(slot) };
            if ty == Number::Mask || ty.bits() > 32 { Input::default() } else { self.input(&operand, ty, lane, alu) }
        })
    }

    fn mixed_inputs(&self, inst: &Instruction, alu: &Alu, lane: usize) -> [Input; 4] {
        let (halves, selects) = (inst.modifiers.number("op_sel_hi"), inst.modifiers.number("op_sel"));
        std::array::from_fn(|slot| match inst.source(slot) {
            operand if halves >> slot & 1 == 0 => self.input(operand, Number::Float(32), lane, alu),
            operand => {
                let field = Field { shift: 16 * (selects >> slot & 1) as u32, bits: 16 };
                self.input(
                    &Operand { field: Some(field), ..*operand },
                    Number::Float(16),
                    lane,
                    &Alu { always_flushes: false, ..*alu },
                )
            }
        })
    }

    pub(super) fn commit(&mut self, inst: &Instruction, alu: &Alu, results: &Results) {
        let has_value = alu.result != Number::Mask;
        if has_value {
            let result = self.relocated(&inst.results[0], 3);
            // SDWA pads with zeros unless it is told to extend the sign or to preserve.
            let unused = inst.modifiers.get("dst_sel").map(|_| inst.modifiers.get("dst_unused").unwrap_or(2));
            for lane in (0..self.size).filter(|lane| results.written >> lane & 1 == 1) {
                let bits = results.bits[lane];
                match (result.field, unused) {
                    (Some(field), Some(policy @ (0 | 1))) => {
                        let part = if policy == 1 {
                            sign_extend(bits, field.bits) as u64
                        } else {
                            bits & bit_mask(field.bits)
                        };
                        self.write(&Operand::plain(result.source), lane, part << field.shift);
                    }
                    _ => self.write(&result, lane, bits),
                }
            }
        }
        inst.results[has_value.into()..].iter().for_each(|mask| self.set_mask(mask, results.flags & results.written));
    }
}
