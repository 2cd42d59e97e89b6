//! Hunts our own bugs: wrong code with random, well-defined programs, and crashes with damaged input.

pub mod damage;
mod ir;
mod opencl;

use kernelscope::running::{Argument, Engine, LaunchSpec, Report, Runner, Settings};
use kernelscope::{Input, Options, Processor, Program, Style};

/// Two groups, each of one and a half waves of 32, so that waves are both full and partial.
const GROUP_SIZE: usize = 48;
const ITEMS: usize = 2 * GROUP_SIZE;
/// Four digests, eight words of memory, and a share of the cells that all items add to.
const RESULTS_PER_ITEM: usize = 13;
/// Among the results, the items' own memory follows the digests.
const OWN_MEMORY_ROW: usize = 4;
const INPUTS: usize = 256;
const BUDGET: u64 = 500_000_000;

/// Both languages write a kernel `generated(out, in, n)`.
pub struct Case {
    pub seed: u64,
    pub source: String,
    inputs: Vec<u32>,
}

/// Code that gave the right results in the simulator.
pub struct Simulated {
    pub processor: Processor,
    pub flags: String,
    pub assembly: String,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Failure {
    /// Those with which it happens.
    pub flags: String,
    pub message: String,
}

impl Case {
    /// An even seed gives OpenCL C, and an odd one LLVM IR.
    pub fn new(seed: u64) -> Case {
        let mut random = fastrand::Rng::with_seed(seed);
        let edges = [0, 1, 2, 0x7f, 0x80, 0xff, 0x7fff, 0x8000, 0xffff, 0x7fff_ffff, 0x8000_0000, u32::MAX];
        let inputs = (0..INPUTS)
            .map(|_| if random.u8(..4) == 0 { edges[random.usize(..edges.len())] } else { random.u32(..) })
            .collect();
        let source = if seed.is_multiple_of(2) { opencl::program(random) } else { ir::program(random) };
        Case { seed, source, inputs }
    }

    pub fn is_opencl(&self) -> bool {
        self.seed.is_multiple_of(2)
    }

    pub fn file_name(&self) -> String {
        format!("{}.{}", self.seed, if self.is_opencl() { "cl" } else { "ll" })
    }

    fn input_list(&self, separator: &str) -> String {
        self.inputs.iter().map(u32::to_string).collect::<Vec<_>>().join(separator)
    }

    /// The flags for `kernelscope run`.
    pub fn launch(&self) -> String {
        let results = ITEMS * RESULTS_PER_ITEM;
        format!(
            "--global {ITEMS} --local {GROUP_SIZE} --arg 'out=uint:zeros({results})' --arg n={} --arg in=uint:{}",
            self.inputs[0],
            self.input_list(",")
        )
    }

    /// The compiler's flags that the program is written for.
    pub fn flags(&self) -> String {
        let unrolling = if self.seed.is_multiple_of(7) { " -fno-unroll-loops" } else { "" };
        format!("-w -cl-fp32-correctly-rounded-divide-sqrt{unrolling}")
    }

    /// Holds the optimised IR, and the simulator on each processor, to the results of the unoptimised IR. The seed
    /// chooses each processor's wave size, level and register limits.
    pub fn check(&self, processors: &[Processor]) -> Result<Vec<Simulated>, Failure> {
        let unoptimized = self.build("-O0");
        let optimized = self.build("-O2");
        let expected = self.run(&unoptimized, "-O0", Engine::Interpreter)?.1.outcome.args;
        self.run_expecting(&optimized, "-O2", Engine::Interpreter, &expected)?;

        let mut random = fastrand::Rng::with_seed(!self.seed);
        let mut simulated = Vec::new();
        for &processor in processors {
            // The first generation has no instructions for generic pointers.
            if processor.name().starts_with("gfx6") && self.source.contains("addrspacecast") {
                continue;
            }
            let (program, variant) = match random.u8(..8) {
                0 => (&unoptimized, "-O0"),
                1 => (&optimized, "--max-vgprs 32 --max-sgprs 32"),
                2 | 3 => (&optimized, "--wave-size 64"),
                _ => (&optimized, "-O2"),
            };
            let flags = format!("--cpu {} {variant}", processor.name());
            let runner = self.run_expecting(program, &flags, Engine::Simulator, &expected)?;
            let assembly = runner.assembly().expect("the simulator has run").into();
            simulated.push(Simulated { processor, flags: self.flags_with(&flags), assembly });
        }
        Ok(simulated)
    }

    fn flags_with(&self, more: &str) -> String {
        format!("{} {more}", self.flags())
    }

    fn options(&self, flags: &str) -> Options {
        self.flags_with(flags).parse().expect("the flags are our own")
    }

    fn build(&self, flags: &str) -> Program {
        Program::build(Input::new(&self.file_name(), &self.source), &self.options(flags))
    }

    /// Any diagnostic is a failure.
    fn run(&self, program: &Program, flags: &str, engine: Engine) -> Result<(Runner, Report), Failure> {
        let launch: LaunchSpec = self.launch().parse().expect("the launch is our own");
        let runner = Runner::for_program(program, &self.options(flags), engine);
        let report = runner.run(&launch, &Settings { budget: BUDGET, ..Settings::default() });
        match runner.diagnostics.first().or(report.outcome.diagnostics.first()) {
            Some(diagnostic) => Err(Failure {
                flags: self.flags_with(flags),
                message: kernelscope::render(diagnostic, &runner.sources, Style::Plain),
            }),
            None => Ok((runner, report)),
        }
    }

    fn run_expecting(
        &self,
        program: &Program,
        flags: &str,
        engine: Engine,
        expected: &[Argument],
    ) -> Result<Runner, Failure> {
        let (runner, report) = self.run(program, flags, engine)?;
        if report.outcome.args != expected {
            return Err(Failure { flags: self.flags_with(flags), message: "the results differ".into() });
        }
        Ok(runner)
    }

    /// The source with a `RUN:` line. That comes last, so that the other lines keep their numbers.
    pub fn to_test(&self, flags: &str) -> String {
        let comment = if self.is_opencl() { "//" } else { ";" };
        format!("{}{comment} RUN: kernelscope run %s --compare {flags} {}\n", self.source, self.launch())
    }

    /// An OpenCL C case as a piglit test, with the unoptimised interpreter's results as the expected ones.
    pub fn to_piglit(&self) -> Result<String, Failure> {
        let report = self.run(&self.build("-O0"), "-O0", Engine::Interpreter)?.1;
        let results = report
            .buffers()
            .take(1)
            .flat_map(|(.., values)| (0..values.rows()).map(|row| values.text(row, 0)).collect::<Vec<_>>());
        let lines = [
            "/*!\n[config]\nname: generated\nclc_version_min: 12".into(),
            "build_options: -cl-fp32-correctly-rounded-divide-sqrt\n".into(),
            "[test]\nname: generated\nkernel_name: generated".into(),
            format!("dimensions: 1\nglobal_size: {ITEMS} 0 0\nlocal_size: {GROUP_SIZE} 0 0"),
            format!("arg_in: 0 buffer uint[{}] repeat 0", ITEMS * RESULTS_PER_ITEM),
            format!("arg_out: 0 buffer uint[{}] {}", ITEMS * RESULTS_PER_ITEM, results.collect::<Vec<_>>().join(" ")),
            format!("arg_in: 1 buffer uint[{INPUTS}] {}", self.input_list(" ")),
            format!("arg_in: 2 uint {}\n!*/\n\n{}", self.inputs[0], self.source),
        ];
        Ok(lines.join("\n"))
    }
}
