//! Starts a kernel from its descriptor and metadata, as the runtime and the hardware do, and runs its waves.

use amdgpu::Generation;
use ir::{Diagnostic, Result, Span, Type, bail, bit_mask};

use super::assembly::{ArgumentInfo, Assembly, Kernel};
use super::hazards::register_name;
use super::images::{image_descriptor, sampler_descriptor};
use super::instruction::*;
use super::memory::{LDS_APERTURE, Memory, SCRATCH_APERTURE, SCRATCH_BASE};
use super::wave::{State, Wave};
use super::{Executed, Fault};
use crate::launch::{read_bits, write_bits};
use crate::printf::{self, MAX_PRINTED_BYTES, Printed, Wanted};
use crate::{Argument, Count, Launch, Outcome, Settings};

/// The stack of a kernel that recurses, for each work-item.
const DYNAMIC_STACK_BYTES: i64 = 16 << 10;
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
    undeclared: Vec<Option<Register>>,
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
        let mut dispatch = Dispatch {
            assembly,
            kernel,
            launch,
            settings,
            wave_size: if is_wave32 { 32 } else { 64 },
            memory: Memory::new(&assembly.data),
            addresses: Vec::new(),
            arguments_address: 0,
            packet_address: 0,
            queue_address: 0,
            printf_address: None,
            undeclared: assembly.code.iter().map(|inst| undeclared_register(inst, kernel)).collect(),
            counts: vec![(0, 0); assembly.code.len()],
            outcome: Outcome::default(),
        };
        dispatch.pass_arguments()?;
        Ok(dispatch)
    }

    fn add_buffer(&mut self, bytes: Vec<u8>, name: &str) -> u64 {
        self.memory.allocate(Argument::Buffer(bytes), name.into())
    }

    fn pass_arguments(&mut self) -> Result {
        let (launch, info) = (self.launch, &self.kernel.info);
        let mut queue = vec![0; 256];
        write_bits(&mut queue[0x40..0x48], LDS_APERTURE >> 32 | SCRATCH_APERTURE);
        self.queue_address = self.add_buffer(queue, "the queue");
        // Scalar loads of arguments are widened freely, and the runtime leaves room for that.
        let mut segment = vec![0; info.argument_bytes as usize + 64];
        self.memory.noise.fill(&mut segment);
        let mut lds_bytes = self.kernel.field("group_segment_fixed_size", 0) as u64;
        let mut given = launch.args.iter().enumerate();
        for arg in &info.args {
            let bytes = match (!arg.kind.starts_with("hidden_")).then(|| given.next()).flatten() {
                Some((index, argument)) => self.explicit_argument(index, argument, arg, &mut lds_bytes)?,
                None => self.hidden_argument(&arg.kind, lds_bytes).to_le_bytes().to_vec(),
            };
            let place = segment.iter_mut().skip(arg.offset as usize).take(arg.size as usize);
            place.zip(bytes).for_each(|(byte, new)| *byte = new);
        }
        if lds_bytes > self.assembly.processor.lds_bytes().into() {
            bail!(
                Span::NONE,
                "a group needs {lds_bytes} bytes of LDS, but {} has {}",
                self.assembly.processor.name(),
                self.assembly.processor.lds_bytes()
            );
        }
        self.memory.lds = vec![0; (lds_bytes as usize).next_multiple_of(4)];
        self.arguments_address = self.add_buffer(segment, "the kernel's arguments");

        let mut packet = vec![0; 64];
        write_bits(&mut packet[2..4], launch.dimensions.into());
        for axis in 0..3 {
            write_bits(&mut packet[4 + 2 * axis..][..2], launch.local_size[axis].into());
            write_bits(&mut packet[12 + 4 * axis..][..4], launch.global_size[axis].into());
        }
        write_bits(&mut packet[24..32], self.kernel.field("private_segment_fixed_size", 0) as u64 | lds_bytes << 32);
        write_bits(&mut packet[40..48], self.arguments_address);
        self.packet_address = self.add_buffer(packet, "the dispatch packet");
        Ok(())
    }

    fn explicit_argument(
        &mut self,
        index: usize,
        argument: &Argument,
        info: &ArgumentInfo,
        lds_bytes: &mut u64,
    ) -> Result<Vec<u8>> {
        let name = format!("argument {index}");
        let contents = argument.contents().map(|_| self.memory.allocate(argument.clone(), name.clone()));
        self.addresses.push(contents);
        let bits = match (argument, contents, &*info.kind) {
            (Argument::Value(bytes), _, "by_value") => return Ok(bytes.clone()),
            (Argument::Buffer(_), Some(address), "global_buffer") => address,
            (Argument::Value(bytes), _, "global_buffer") if bytes.iter().all(|&byte| byte == 0) => 0,
            (Argument::Local(size), _, "dynamic_shared_pointer") => {
                let start = lds_bytes.next_multiple_of(info.pointee_align.max(1).into());
                *lds_bytes = start + u64::from(*size);
                start
            }
            (Argument::Image(image), Some(address), "image") => {
                self.add_buffer(image_descriptor(image, address, self.assembly.processor.generation()), &name)
            }
            (Argument::Sampler(bits), _, "sampler") => self.add_buffer(sampler_descriptor(*bits), &name),
            (.., kind) => bail!(Span::NONE, "{name} of the launch is not of the kind that the kernel takes, {kind}"),
        };
        Ok(bits.to_le_bytes().to_vec())
    }

    fn hidden_argument(&mut self, kind: &str, lds_bytes: u64) -> u64 {
        let launch = self.launch;
        let axis = ["_x", "_y", "_z"].iter().position(|suffix| kind.ends_with(suffix));
        match (kind.get("hidden_".len()..kind.len() - 2 * usize::from(axis.is_some())).unwrap_or(""), axis) {
            ("block_count", Some(axis)) => launch.group_counts()[axis].into(),
            ("group_size", Some(axis)) => launch.local_size[axis].into(),
            ("global_offset", Some(axis)) => launch.global_offset[axis],
            ("grid_dims", _) => launch.dimensions.into(),
            ("shared_base", _) => LDS_APERTURE >> 32,
            ("private_base", _) => SCRATCH_APERTURE >> 32,
            ("queue_ptr", _) => self.queue_address,
            ("dynamic_lds_size", _) => lds_bytes - self.kernel.field("group_segment_fixed_size", 0) as u64,
            ("printf_buffer", _) => {
                // It starts with the bytes that are used, and the bytes that there is room for.
                let mut buffer = vec![0; MAX_PRINTED_BYTES + 8];
                write_bits(&mut buffer[4..8], MAX_PRINTED_BYTES as u64);
                let address = self.add_buffer(buffer, "the printf buffer");
                *self.printf_address.insert(address)
            }
            _ => 0,
        }
    }

    fn new_wave(&self) -> Wave {
        let scratch_bytes = self.kernel.field("private_segment_fixed_size", 0)
            + DYNAMIC_STACK_BYTES * self.kernel.field("uses_dynamic_stack", 0).clamp(0, 1);
        Wave::new(self.assembly.processor, self.wave_size, (scratch_bytes as usize).next_multiple_of(4))
    }

    fn start(&mut self, wave: &mut Wave, group: [u32; 3], index: u32) -> Result {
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
        if processor.generation() >= Generation::Gfx12 {
            let temporaries = [(9, group[0]), (7, group[1] | group[2] << 16), (8, index << 25)];
            temporaries.into_iter().for_each(|(register, value)| wave.set_word(TTMP + register, 0, value));
        } else {
            let is_enabled =
                |name: &str| kernel.field(&format!("system_sgpr_{name}"), (name == "workgroup_id_x").into()) != 0;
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
        if let Some(register) = self.undeclared[wave.next] {
            return Err(format!(
                "{} is beyond the registers that the kernel's descriptor declares",
                register_name(register)
            )
            .into());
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
        wave.scoreboard.issue(inst, wave.processor, is_flat_to_lds)?;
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
        if let Some(Argument::Buffer(buffer)) = contents(self.printf_address) {
            self.outcome.printed += &decode_printf(&buffer, &self.assembly.printf_formats);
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

fn undeclared_register(inst: &Instruction, kernel: &Kernel) -> Option<Register> {
    let vgprs = kernel.field("next_free_vgpr", 0);
    inst.results.iter().chain(&inst.sources).flat_map(Operand::registers).find(|&register| match register {
        ..SGPR_COUNT => i64::from(register) >= kernel.field("next_free_sgpr", 0),
        AGPR.. => i64::from(register - AGPR) + kernel.field("accum_offset", 0) >= vgprs,
        VGPR.. => i64::from(register - VGPR) >= vgprs,
        _ => {
            register == VCC
                && kernel.field("reserve_vcc", 1) == 0
                && !kernel.descriptor.contains_key("wavefront_size32")
        }
    })
}

/// Such as `export 0: (1, 0.5, 0, 1) (0, 0, 0, 1)`, with the target's number and each active lane's channels.
fn exported(wave: &Wave, inst: &Instruction) -> String {
    let channel = |lane: usize, slot: usize| match wave.raw(inst.source(slot), lane) {
        bits if inst.modifiers.has("compr") => {
            (Type::Half.decode_float(bits >> (16 * (slot % 2)) & 0xffff) as f32).to_string()
        }
        bits => f32::from_bits(bits as u32).to_string(),
    };
    let lanes: String = wave
        .active_lanes()
        .map(|lane| format!(" ({})", [0, 1, 2, 3].map(|slot| channel(lane, slot)).join(", ")))
        .collect();
    format!("export {}:{lanes}\n", inst.modifiers.number("target"))
}

/// Each record is a format's id and its arguments, whose sizes the format's metadata lists.
fn decode_printf(buffer: &[u8], formats: &[String]) -> String {
    let mut records = buffer.get(8..8 + read_bits(&buffer[..4]) as usize).unwrap_or(&buffer[8..]);
    let mut text = String::new();
    while let Some(id) = records.split_off(..4).map(read_bits) {
        let Some((count, rest)) =
            formats.iter().find_map(|format| format.strip_prefix(&format!("{id}:"))?.split_once(':'))
        else {
            break;
        };
        let mut fields: Vec<&str> =
            rest.splitn(count.parse::<u8>().map_or(1, |count| usize::from(count) + 1), ':').collect();
        let template = fields.pop().unwrap_or("");
        let mut args =
            fields.iter().map_while(|size| records.split_off(..size.parse().ok()?)).collect::<Vec<_>>().into_iter();
        text += &printf::format(template, &mut |wanted| printf_argument(args.next()?, &wanted));
    }
    text
}

fn printf_argument(bytes: &[u8], wanted: &Wanted) -> Option<Printed> {
    if wanted.is_string {
        return Some(Printed::String(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next()?).into()));
    }
    // Three lanes may take the room of four.
    let size = Some(bytes.len() / if wanted.lanes == 3 && !bytes.len().is_multiple_of(3) { 4 } else { wanted.lanes })
        .filter(|size| (1..=8).contains(size))?;
    let ty =
        if wanted.is_float { [Type::Half, Type::Float, Type::Double][size / 4] } else { Type::Int(8 * size as u16) };
    Some(Printed::Numbers(ty, bytes.chunks(size).take(wanted.lanes).map(read_bits).collect()))
}
