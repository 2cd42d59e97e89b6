//! Finds code that is too early: a result that is used before its wait count, or an instruction that lacks
//! the wait states or other cure that its generation needs.

use amdgpu_isa::{Features, Generation, Processor};

use super::instruction::*;
use crate::InstructionKind as Kind;

/// Operations that complete in the order in which they were issued, but for scalar loads.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stream {
    VectorMemory,
    Sampler,
    Lds,
    ScalarMemory,
    /// Exports, and on gfx6 stores, which read their registers late.
    Export,
}

const STREAMS: [Stream; 5] = [Stream::VectorMemory, Stream::Sampler, Stream::Lds, Stream::ScalarMemory, Stream::Export];

/// What last happened to a register. Times count wait states, from 1.
#[derive(Clone, Copy, Default)]
struct History {
    /// For each stream, the number of the last operation that holds the register.
    held_by: [u32; 5],
    vector_write: u32,
    scalar_write: u32,
    /// A write whose result is forwarded late: by the transcendental unit, or to part of the register.
    late_write: u32,
    is_transcendental: bool,
    wide_store_read: u32,
    /// The counts of vector and of transcendental instructions, just after such an instruction wrote it.
    counts_at_write: (u32, u32),
    vector_memory_read: u32,
    scalar_memory_read: u32,
}

pub(super) struct Scoreboard {
    registers: Vec<History>,
    issued: [u32; 5],
    completed: [u32; 5],
    now: u32,
    vector_count: u32,
    transcendental_count: u32,
    /// The times of the last instructions that cure the hazards of RDNA.
    vector_results_drained: u32,
    memory_sources_read: u32,
    scalar_alu_ran: u32,
}

impl Default for Scoreboard {
    fn default() -> Scoreboard {
        let registers = vec![History::default(); REGISTER_COUNT];
        let (issued, completed) = Default::default();
        Scoreboard {
            registers,
            issued,
            completed,
            now: 16,
            vector_count: 0,
            transcendental_count: 0,
            vector_results_drained: 0,
            memory_sources_read: 0,
            scalar_alu_ran: 0,
        }
    }
}

pub(super) fn register_name(register: Register) -> String {
    match register {
        AGPR.. => format!("a{}", register - AGPR),
        VGPR.. => format!("v{}", register - VGPR),
        ..SGPR_COUNT => format!("s{register}"),
        M0 => "m0".into(),
        _ if register & !1 == VCC => "vcc".into(),
        _ if register & !1 == EXEC => "exec".into(),
        _ => "a special register".into(),
    }
}

fn all(operands: &[Operand]) -> impl Iterator<Item = Register> + Clone {
    operands.iter().flat_map(Operand::registers)
}

fn is_transcendental(inst: &Instruction) -> bool {
    matches!(&inst.action, Action::Vector(alu) if alu.is_transcendental && alu.source.bits() < 64)
}

/// The streams in which an instruction's results arrive.
fn result_streams(inst: &Instruction, generation: Generation, is_flat_to_lds: bool) -> &'static [Stream] {
    match (&inst.action, inst.kind) {
        _ if is_flat_to_lds => &[Stream::VectorMemory, Stream::Lds],
        (Action::Image(ImageOp::Sample(_)), _) if generation >= Generation::Gfx12 => &[Stream::Sampler],
        (_, Kind::VectorMemory) => &[Stream::VectorMemory],
        (_, Kind::Lds) => &[Stream::Lds],
        (_, Kind::ScalarMemory) => &[Stream::ScalarMemory],
        _ => &[],
    }
}

impl Scoreboard {
    pub(super) fn now(&self) -> u32 {
        self.now
    }

    /// Checks an instruction against those before it, and then records it.
    pub(super) fn issue(
        &mut self,
        inst: &Instruction,
        processor: Processor,
        is_flat_to_lds: bool,
        wave_size: usize,
    ) -> Result<(), String> {
        let streams = result_streams(inst, processor.generation(), is_flat_to_lds);
        self.check_counts(inst, processor.generation(), streams)?;
        if processor.generation() < Generation::Gfx10 {
            self.check_wait_states(inst, processor)?
        } else {
            self.check_rdna(inst, processor)?
        }
        if processor.generation() == Generation::Gfx11 && wave_size == 64 && inst.kind == Kind::VectorAlu {
            self.check_partial_forwarding(inst)?;
        }
        self.record(inst, processor.generation(), streams);
        Ok(())
    }

    fn check_counts(&self, inst: &Instruction, generation: Generation, own: &[Stream]) -> Result<(), String> {
        let reads = all(&inst.sources).map(|register| (register, false));
        for (register, is_write) in reads.chain(all(&inst.results).map(|register| (register, true))) {
            let held_by = &self.registers[usize::from(register)].held_by;
            let is_early = |&stream: &Stream| match stream {
                _ if held_by[stream as usize] <= self.completed[stream as usize] => false,
                Stream::Export => is_write && !(generation == Generation::Gfx6 && own.contains(&Stream::VectorMemory)),
                Stream::ScalarMemory => true,
                // A later result of the same stream arrives later.
                _ => !is_write || !own.contains(&stream),
            };
            if let Some(stream) = STREAMS.into_iter().find(is_early) {
                let names = [
                    ["vmcnt", "vmcnt", "lgkmcnt", "lgkmcnt", "expcnt"],
                    ["loadcnt", "samplecnt", "dscnt", "kmcnt", "expcnt"],
                ];
                let (counter, verb) = (
                    names[usize::from(generation >= Generation::Gfx12)][stream as usize],
                    if is_write { "overwritten" } else { "read" },
                );
                return Err(format!(
                    "missing wait: {} is {verb} while an instruction that {counter} counts may still be using it",
                    register_name(register)
                ));
            }
        }
        Ok(())
    }

    /// Before RDNA the hardware leaves these distances to the compiler.
    fn check_wait_states(&self, inst: &Instruction, processor: Processor) -> Result<(), String> {
        let (generation, is_cdna3) = (processor.generation(), processor.has(Features::CDNA3));
        let require =
            |states: u32, registers: &mut dyn Iterator<Item = Register>, event: fn(&History) -> u32, what: &str| {
                match registers
                    .map(|register| (register, self.now - event(&self.registers[usize::from(register)])))
                    .find(|&(_, since)| since < states)
                {
                    Some((register, since)) => Err(format!(
                        "hazard: this needs {states} wait states after {what} {}, but has {since}",
                        register_name(register)
                    )),
                    None => Ok(()),
                }
            };
        let after_vector_write = |states, registers: &mut dyn Iterator<Item = Register>| {
            require(states, registers, |history| history.vector_write, "a vector instruction writes")
        };
        let scalars = || all(&inst.sources).filter(|&register| register < VGPR);
        let vectors = || all(&inst.sources).filter(|&register| register >= VGPR);
        match (inst.kind, &inst.action) {
            (Kind::ScalarMemory, _) if generation == Generation::Gfx6 => after_vector_write(4, &mut scalars()),
            (Kind::VectorMemory, _) if generation >= Generation::Gfx8 => after_vector_write(5, &mut scalars()),
            (Kind::ScalarAlu, Action::Lane(LaneOp::MoveRelative { .. })) if generation == Generation::Gfx9 => {
                require(1, &mut [M0].into_iter(), |history| history.scalar_write, "a scalar instruction writes")
            }
            (Kind::VectorAlu, action) => {
                if let Action::Lane(LaneOp::Read | LaneOp::Write) = action {
                    after_vector_write(4, &mut inst.source(1).registers())?;
                } else if inst.mnemonic.starts_with("v_div_fmas") {
                    after_vector_write(4, &mut [VCC].into_iter())?;
                } else if inst.mnemonic.ends_with("_dpp") {
                    after_vector_write(2, &mut vectors())?;
                    after_vector_write(5, &mut [EXEC].into_iter())?;
                }
                if generation > Generation::Gfx6 {
                    require(
                        1 + u32::from(is_cdna3),
                        &mut all(&inst.results),
                        |history| history.wide_store_read,
                        "a store of over 64 bits reads",
                    )?;
                }
                if !is_cdna3 {
                    return Ok(());
                }
                after_vector_write(2, &mut scalars())?;
                if let Action::Lane(LaneOp::Read | LaneOp::ReadFirst) = action {
                    after_vector_write(1, &mut vectors())?;
                }
                let mut forwarded = vectors().filter(|&register| {
                    !(is_transcendental(inst) && self.registers[usize::from(register)].is_transcendental)
                });
                require(1, &mut forwarded, |history| history.late_write, "a transcendental or partial result goes to")
            }
            _ => Ok(()),
        }
    }

    fn check_rdna(&self, inst: &Instruction, processor: Processor) -> Result<(), String> {
        let find = |operands: &[Operand], test: &dyn Fn(&History) -> bool| {
            all(operands).find(|&register| test(&self.registers[usize::from(register)]))
        };
        let is_first_rdna = !processor.has(Features::RDNA2);
        let (register, problem) = match inst.kind {
            Kind::ScalarAlu | Kind::ScalarMemory if is_first_rdna => (
                find(&inst.results, &|history| history.vector_memory_read > self.memory_sources_read),
                "is overwritten while a memory instruction may still read it; a vector instruction or s_waitcnt_depctr must come between",
            ),
            Kind::VectorAlu if is_first_rdna => (
                find(&inst.results, &|history| history.scalar_memory_read > self.scalar_alu_ran),
                "is overwritten while a scalar load may still read it; a scalar instruction must come between",
            ),
            Kind::VectorAlu if processor.generation() == Generation::Gfx11 => (
                find(&inst.sources, &|history| {
                    let (vector_count, transcendental_count) = history.counts_at_write;
                    let is_close =
                        self.vector_count - vector_count <= 5 && self.transcendental_count - transcendental_count <= 1;
                    history.is_transcendental && history.late_write > self.vector_results_drained && is_close
                }),
                "is read too soon after a transcendental instruction wrote it; s_waitcnt_depctr with va_vdst(0) must come between",
            ),
            _ => return Ok(()),
        };
        register.map_or(Ok(()), |register| Err(format!("hazard: {} {problem}", register_name(register))))
    }

    /// In wave64 on gfx11, two VGPRs that were written just before and just after a change of `exec` cannot both be read
    /// at once. The distances, in vector instructions, are those of LLVM's `fixVALUPartialForwardingHazard`.
    fn check_partial_forwarding(&self, inst: &Instruction) -> Result<(), String> {
        const MOST_BETWEEN_WRITES: u32 = 2;
        const MOST_BEFORE_READ: u32 = 4;
        let exec_changed = self.registers[usize::from(EXEC)].scalar_write;
        let vectors = all(&inst.sources).filter(|&register| register >= VGPR);
        let fresh = vectors.map(|register| (register, &self.registers[usize::from(register)]));
        let fresh = fresh.filter(|(_, history)| history.vector_write > self.vector_results_drained);
        let position = |(_, history): &(Register, &History)| history.counts_at_write.0;
        let before = fresh.clone().filter(|(_, history)| history.vector_write < exec_changed).max_by_key(position);
        let after = fresh.filter(|(_, history)| history.vector_write > exec_changed).min_by_key(position);
        let Some((before, after)) = before.zip(after) else { return Ok(()) };
        let between_writes = position(&after) - position(&before) - 1;
        if between_writes > MOST_BETWEEN_WRITES || self.vector_count - position(&after) > MOST_BEFORE_READ {
            return Ok(());
        }
        Err(format!(
            "hazard: {} and {} were written on both sides of a change of exec; s_waitcnt_depctr with va_vdst(0) must come before this",
            register_name(before.0),
            register_name(after.0)
        ))
    }

    fn record(&mut self, inst: &Instruction, generation: Generation, streams: &[Stream]) {
        self.now += match (&inst.action, inst.source(0).source) {
            (Action::Control(Control::Nop), Source::Int(count)) => (count & 15) as u32 + 1,
            _ => 1,
        };
        let now = self.now;
        let mut mark = |operands: &[Operand], change: &dyn Fn(&mut History)| {
            all(operands).for_each(|register| change(&mut self.registers[usize::from(register)]))
        };
        let is_store = inst.kind == Kind::VectorMemory
            && !matches!(
                inst.action,
                Action::Memory(Transfer { operation: Operation::Load { .. }, .. })
                    | Action::Image(ImageOp::Load | ImageOp::Sample(_) | ImageOp::Size)
            );
        let data = if let Action::Image(_) = inst.action {
            inst.sources.get(..1)
        } else {
            inst.sources.last().map(std::slice::from_ref)
        }
        .unwrap_or_default();
        for &stream in streams {
            // From gfx10 on, what returns nothing has a counter of its own.
            self.issued[stream as usize] +=
                u32::from(stream != Stream::VectorMemory || generation < Generation::Gfx10 || !inst.results.is_empty());
            mark(&inst.results, &|history| history.held_by[stream as usize] = self.issued[stream as usize]);
        }
        if inst.kind == Kind::Export || (is_store && generation == Generation::Gfx6) {
            self.issued[Stream::Export as usize] += 1;
            mark(if is_store { data } else { &inst.sources }, &|history| {
                history.held_by[Stream::Export as usize] = self.issued[Stream::Export as usize]
            });
        }
        match inst.kind {
            Kind::VectorAlu => {
                let is_transcendental = is_transcendental(inst);
                let is_partial = inst
                    .results
                    .first()
                    .and_then(|result| result.field)
                    .is_some_and(|field| field.shift > 0 || inst.modifiers.has("dst_sel"));
                self.vector_count += 1;
                self.transcendental_count += u32::from(is_transcendental);
                self.memory_sources_read = now;
                mark(&inst.results, &|history| {
                    (history.vector_write, history.is_transcendental) = (now, is_transcendental);
                    history.late_write = if is_transcendental || is_partial { now } else { 0 };
                    history.counts_at_write = (self.vector_count, self.transcendental_count);
                });
            }
            Kind::ScalarAlu => {
                self.scalar_alu_ran = now;
                mark(&inst.results, &|history| history.scalar_write = now);
            }
            Kind::ScalarMemory => mark(&inst.sources, &|history| history.scalar_memory_read = now),
            Kind::VectorMemory | Kind::Lds | Kind::Export => {
                self.vector_results_drained = now;
                mark(&inst.sources, &|history| history.vector_memory_read = now);
                let has_scalar_offset = matches!(inst.action, Action::Memory(Transfer { path: Path::Buffer, .. }))
                    && !inst.source(2).registers().is_empty();
                if is_store && all(data).count() > 2 && !has_scalar_offset && matches!(inst.action, Action::Memory(_)) {
                    mark(data, &|history| history.wide_store_read = now);
                }
            }
            Kind::Wait if matches!(inst.action, Action::Control(Control::Wait)) => self.wait(inst, generation),
            Kind::Wait | Kind::Branch => {}
        }
    }

    fn wait(&mut self, inst: &Instruction, generation: Generation) {
        let number = inst
            .sources
            .iter()
            .find_map(|operand| if let Source::Int(number) = operand.source { Some(number) } else { None });
        let mut counts: smallvec::SmallVec<[(&str, i64); 4]> =
            inst.modifiers.0.iter().map(|(name, count)| (&**name, *count)).collect();
        match (
            inst.mnemonic.trim_start_matches("s_waitcnt").trim_start_matches("s_wait").trim_start_matches('_'),
            number,
        ) {
            ("depctr" | "alu", Some(fields)) => {
                counts.extend([("depctr_va_vdst", fields >> 12 & 15), ("depctr_vm_vsrc", fields >> 2 & 7)])
            }
            ("", Some(all)) if generation >= Generation::Gfx11 => {
                counts.extend([("vmcnt", all >> 10 & 63), ("lgkmcnt", all >> 4 & 63), ("expcnt", all & 7)])
            }
            ("", Some(all)) => counts.extend([
                ("vmcnt", all & 15 | all >> 10 & 48),
                ("lgkmcnt", all >> 8 & 63),
                ("expcnt", all >> 4 & 7),
            ]),
            (name, Some(count)) => match name.split_once('_') {
                Some((first, second)) => counts.extend([(first, count >> 8 & 63), (second, count & 63)]),
                None => counts.push((name, count)),
            },
            _ => {}
        }
        if counts.len() == 3 && counts.iter().all(|&(_, count)| count == 0) {
            self.memory_sources_read = self.now;
        }
        for (counter, count) in counts {
            let streams: &[Stream] = match (counter, count) {
                ("vmcnt" | "loadcnt", _) => &[Stream::VectorMemory],
                ("samplecnt", _) => &[Stream::Sampler],
                ("lgkmcnt", 0) => &[Stream::Lds, Stream::ScalarMemory],
                ("lgkmcnt" | "dscnt", _) => &[Stream::Lds],
                ("kmcnt", 0) => &[Stream::ScalarMemory],
                ("expcnt", _) => &[Stream::Export],
                _ => &[],
            };
            for &stream in streams {
                let done = self.issued[stream as usize].saturating_sub(count as u32);
                self.completed[stream as usize] = self.completed[stream as usize].max(done);
            }
            match (counter, count) {
                ("depctr_va_vdst", 0) => self.vector_results_drained = self.now,
                ("depctr_vm_vsrc", 0) => self.memory_sources_read = self.now,
                ("lgkmcnt", 0) | ("vscnt", _) => self.scalar_alu_ran = self.now,
                _ => {}
            }
        }
    }
}
