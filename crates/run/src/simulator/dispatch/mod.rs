//! Starts a kernel from its descriptor and metadata, as the runtime and the hardware do, and runs its waves.

mod arguments;
mod output;
mod registers;
mod start;

use ir::{Diagnostic, Result, Span, bail};

use output::{decode_printf, exported};
use registers::Undeclared;

use super::assembly::{Assembly, Kernel};
use super::instruction::*;
use super::memory::Memory;
use super::wave::{State, Wave};
use super::{Executed, Fault};
use crate::printf::MAX_PRINTED_BYTES;
use crate::{Argument, Count, Launch, Outcome, Settings};

const MAX_SCRATCH_BYTES: i64 = 256 << 10;
const MAX_ARGUMENT_BYTES: u32 = 1 << 20;
/// A wave lets the others run after this many instructions, in case it is waiting for one of them.
const TIME_SLICE: u32 = 10_000;
const BUDGET_PER_INSTRUCTION: u64 = 16;

impl Assembly {
    pub fn run(&self, launch: &Launch, settings: &Settings<'_>) -> Outcome {
        let Some(kernel) = self.kernels.iter().find(|kernel| kernel.info.name == launch.kernel) else {
            return Outcome::failure(Diagnostic::error(Span::NONE, format!("there is no kernel '{}'", launch.kernel)));
        };
        match Dispatch::new(self, kernel, launch, settings) {
            Ok(mut dispatch) => {
                let error = dispatch.run().err();
                dispatch.finish(error)
            }
            Err(error) => Outcome::failure(error),
        }
    }

    /// Runs one wave of a graphics shader. Its first SGPRs hold `scalars`, and its first VGPRs `vectors`, with a
    /// value for each lane. What it exports is printed, a line for each target.
    pub fn run_shader(&self, name: &str, scalars: &[u32], vectors: &[Vec<u32>]) -> Outcome {
        let lanes = vectors.first().map_or(1, Vec::len).clamp(1, 64) as u32;
        let fields = [
            ("next_free_vgpr", 256),
            ("next_free_sgpr", SGPR_COUNT.into()),
            ("uses_dynamic_stack", 1),
            ("ieee_mode", 0),
            ("wavefront_size32", 0),
        ];
        let descriptor = fields.into_iter().map(|(name, value)| (name.to_string(), value)).collect();
        let kernel =
            Kernel { info: Default::default(), entry: self.labels.get(name).copied().unwrap_or(0), descriptor };
        let launch = Launch {
            kernel: name.into(),
            dimensions: 1,
            global_size: [lanes, 1, 1],
            local_size: [lanes, 1, 1],
            global_offset: [0; 3],
            args: Vec::new(),
            pointers: Vec::new(),
        };
        let settings = Settings::default();
        Dispatch::new(self, &kernel, &launch, &settings).map_or_else(Outcome::failure, |mut dispatch| {
            let mut wave = dispatch.new_wave();
            let error = dispatch.start(&mut wave, [0; 3], 0).and_then(|()| {
                // The offset of the wave's scratch memory follows the arguments.
                (0..SGPR_COUNT)
                    .zip(scalars.iter().chain(&[wave.scratch_offset as u32]))
                    .for_each(|(register, &value)| wave.set_word(register, 0, value));
                wave.vectors.iter_mut().zip(vectors).for_each(|(register, values)| {
                    register.iter_mut().zip(values).for_each(|(lane, &value)| *lane = value)
                });
                dispatch.run_group(std::slice::from_mut(&mut wave), [0; 3])
            });
            dispatch.finish(error.err())
        })
    }
}

struct Dispatch<'a> {
    assembly: &'a Assembly,
    kernel: &'a Kernel,
    launch: &'a Launch,
    settings: &'a Settings<'a>,
    wave_size: usize,
    memory: Memory,
    /// The address of each argument that has memory.
    addresses: Vec<Option<u64>>,
    arguments_address: u64,
    packet_address: u64,
    queue_address: u64,
    printf_address: Option<u64>,
    /// For each instruction, a register that it uses beyond those declared.
    undeclared: Vec<Option<Undeclared>>,
    /// For each instruction, its executions and the sum of their active lanes.
    counts: Vec<(u64, u64)>,
    outcome: Outcome,
}

impl<'a> Dispatch<'a> {
    fn new(
        assembly: &'a Assembly,
        kernel: &'a Kernel,
        launch: &'a Launch,
        settings: &'a Settings<'a>,
    ) -> Result<Dispatch<'a>> {
        launch.check(kernel.info.explicit_args().count(), kernel.info.required_group_size())?;
        if let Some(max) = kernel.info.max_group_size.filter(|&max| launch.group_items() > max) {
            bail!(
                Span::NONE,
                "'{}' was compiled for groups of up to {max} items; reqd_work_group_size can raise that",
                launch.kernel
            );
        }
        if !(0..=MAX_SCRATCH_BYTES).contains(&kernel.field("private_segment_fixed_size", 0))
            || kernel.info.argument_bytes > MAX_ARGUMENT_BYTES
        {
            bail!(
                Span::NONE,
                "'{}' needs over 256 KiB of scratch memory for each work-item, or over 1 MiB of arguments",
                launch.kernel
            );
        }
        let is_wave32 = kernel.field("wavefront_size32", (assembly.processor.default_wave_size() == 32).into()) != 0;
        let wave_size = if is_wave32 { 32 } else { 64 };
        let mut dispatch = Dispatch {
            assembly,
            kernel,
            launch,
            settings,
            wave_size: wave_size as usize,
            memory: Memory::new(&assembly.data),
            addresses: Vec::new(),
            arguments_address: 0,
            packet_address: 0,
            queue_address: 0,
            printf_address: None,
            undeclared: assembly
                .code
                .iter()
                .map(|inst| Undeclared::find(inst, kernel, assembly.processor, wave_size))
                .collect(),
            counts: vec![(0, 0); assembly.code.len()],
            outcome: Outcome::default(),
        };
        dispatch.pass_arguments()?;
        Ok(dispatch)
    }

    fn run(&mut self) -> Result {
        let mut waves: Vec<Wave> =
            (0..self.launch.group_items().div_ceil(self.wave_size as u32)).map(|_| self.new_wave()).collect();
        for (group, done) in self.launch.groups() {
            (self.settings.progress)(done);
            self.memory.noise.fill(&mut self.memory.lds);
            (0..).zip(&mut waves).try_for_each(|(index, wave)| self.start(wave, group, index))?;
            self.run_group(&mut waves, group)?;
        }
        Ok(())
    }

    fn run_group(&mut self, waves: &mut [Wave], group: [u32; 3]) -> Result {
        while waves.iter().any(|wave| wave.state != State::Done) {
            if waves.iter().all(|wave| wave.state != State::Running) {
                waves
                    .iter_mut()
                    .filter(|wave| wave.state == State::AtBarrier)
                    .for_each(|wave| wave.state = State::Running);
            }
            for (index, wave) in waves.iter_mut().enumerate() {
                for _ in 0..TIME_SLICE {
                    if wave.state != State::Running {
                        break;
                    }
                    let span = self
                        .assembly
                        .code
                        .get(wave.next)
                        .or(self.assembly.code.last())
                        .map_or(Span::NONE, |inst| inst.span);
                    self.step(wave).map_err(|fault| self.report(fault, span, group, index * wave.size))?;
                }
            }
        }
        Ok(())
    }

    fn report(&mut self, fault: Fault, span: Span, group: [u32; 3], first_item: usize) -> Diagnostic {
        self.outcome.overran = matches!(fault, Fault::Overrun(..));
        let (message, who) = match fault {
            Fault::Overrun(lane, message) => (message, self.launch.describe_item(group, (first_item + lane) as u32)),
            Fault::Other(message) => {
                (message, format!("the wave of {}", self.launch.describe_item(group, first_item as u32)))
            }
        };
        Diagnostic::error(span, message).with_note(Span::NONE, format!("in {who}"))
    }

    fn step(&mut self, wave: &mut Wave) -> Executed {
        let code = &self.assembly.code;
        let inst = code.get(wave.next).ok_or_else(|| "the wave runs past the end of the code".to_string())?;
        if let Some(undeclared) = self.undeclared[wave.next].take() {
            let message = undeclared.describe();
            if !undeclared.is_allocated {
                return Err(message.into());
            }
            if self.outcome.diagnostics.iter().all(|earlier| earlier.message != message) {
                self.outcome.diagnostics.push(Diagnostic::warning(inst.span, message));
            }
        }
        self.outcome.instructions += 1;
        if self.outcome.instructions * BUDGET_PER_INSTRUCTION > self.settings.budget {
            return Err(format!(
                "the run is over its budget of {} instructions; does this loop end?",
                self.settings.budget / BUDGET_PER_INSTRUCTION
            )
            .into());
        }
        let (executions, lanes) = &mut self.counts[wave.next];
        (*executions, *lanes) = (*executions + 1, *lanes + u64::from(wave.exec().count_ones()));
        let is_flat_to_lds = wave.is_flat_to_lds(inst);
        wave.scoreboard.issue(inst, wave.processor, is_flat_to_lds, wave.size)?;
        wave.next += 1;
        match &inst.action {
            Action::Vector(alu) => wave.commit(inst, alu, &wave.compute(inst, alu)),
            Action::Dual(pair) => {
                let computed = pair.each_ref().map(|half| {
                    if let Action::Vector(alu) = &half.action {
                        Some((half, alu, wave.compute(half, alu)))
                    } else {
                        None
                    }
                });
                computed.into_iter().flatten().for_each(|(half, alu, results)| wave.commit(half, alu, &results));
            }
            Action::Scalar(alu, rule) => wave.scalar(inst, alu, *rule),
            Action::SaveExec(alu) => wave.save_exec(inst, alu),
            Action::Lane(op) => wave.cross_lanes(inst, *op),
            Action::Memory(transfer) => wave.transfer(inst, *transfer, &mut self.memory)?,
            Action::Image(op) => wave.image(inst, *op, &mut self.memory)?,
            Action::Control(control) => wave.control(inst, *control, code)?,
            Action::Export if self.outcome.printed.len() < MAX_PRINTED_BYTES => {
                self.outcome.printed += &exported(wave, inst)
            }
            Action::Export => {}
            Action::Invalid(message) => return Err(message.to_string().into()),
        }
        Ok(())
    }

    fn finish(mut self, error: Option<Diagnostic>) -> Outcome {
        let mut contents =
            |address: Option<u64>| Some(std::mem::replace(self.memory.find(address?)?.0, Argument::Local(0)));
        self.outcome.args = self
            .addresses
            .iter()
            .zip(&self.launch.args)
            .map(|(&address, given)| contents(address).unwrap_or_else(|| given.clone()))
            .collect();
        let indirect: Vec<u64> = self.addresses.iter().skip(self.launch.direct_count()).flatten().copied().collect();
        self.launch.neutralize_pointers(&mut self.outcome.args, &indirect);
        if let Some(Argument::Buffer(buffer)) = contents(self.printf_address) {
            match decode_printf(&buffer, &self.assembly.printf_formats) {
                Ok(text) => self.outcome.printed += &text,
                // A run that stopped early may have left a record half written.
                Err(_) if error.is_some() => {}
                Err(message) => self.outcome.diagnostics.push(Diagnostic::error(Span::NONE, message)),
            }
        }
        let counts = self.assembly.code.iter().zip(self.counts).filter(|(_, (executions, _))| *executions > 0);
        let lane_use = |executions: u64, lanes: u64| lanes as f64 / (executions * self.wave_size as u64) as f64;
        self.outcome.counts = counts
            .map(|(inst, (executions, lanes))| Count {
                span: inst.span,
                kind: inst.kind,
                executions,
                lane_use: lane_use(executions, lanes),
            })
            .collect();
        self.outcome.diagnostics.extend(error);
        self.outcome
    }
}
