//! Hunts our own bugs: wrong code with random, well-defined kernels, and crashes with damaged input.

pub mod damage;
mod expression;
mod statement;

use kernelscope::running::{Engine, LaunchSpec, Report, Runner, Settings};
use kernelscope::{Input, Options, Style};

/// Two groups, each of one and a half waves of 32, so that waves are both full and partial.
const GROUP_SIZE: usize = 48;
const ITEMS: usize = 2 * GROUP_SIZE;
/// Four digests, eight words of memory, and a share of the cells that all items add to.
const RESULTS_PER_ITEM: usize = 13;
const INPUTS: usize = 256;

const PROCESSORS: [&str; 12] = [
    "gfx900", "gfx1100", "gfx803", "gfx600", "gfx1030", "gfx942", "gfx1200", "gfx700", "gfx1010", "gfx90a", "gfx906",
    "gfx908",
];

pub struct Case {
    pub seed: u64,
    pub source: String,
    inputs: Vec<u32>,
}

impl Case {
    pub fn new(seed: u64) -> Case {
        let mut random = fastrand::Rng::with_seed(seed);
        let edges = [0, 1, 2, 0x7f, 0x80, 0xff, 0x7fff, 0x8000, 0xffff, 0x7fff_ffff, 0x8000_0000, u32::MAX];
        let inputs = (0..INPUTS)
            .map(|_| if random.u8(..4) == 0 { edges[random.usize(..edges.len())] } else { random.u32(..) })
            .collect();
        Case { seed, source: statement::program(random), inputs }
    }

    fn input_list(&self, separator: &str) -> String {
        self.inputs.iter().map(u32::to_string).collect::<Vec<_>>().join(separator)
    }

    /// The flags for `kernelscope run`.
    pub fn launch(&self) -> String {
        let (results, inputs) = (ITEMS * RESULTS_PER_ITEM, self.input_list(","));
        format!(
            "--global {ITEMS} --local {GROUP_SIZE} --arg 'out=zeros({results})' --arg n={} --arg in={inputs}",
            self.inputs[0]
        )
    }

    /// The results, or the diagnostics if there are any.
    fn run(&self, flags: &str, engine: Engine) -> Result<Report, String> {
        let options: Options = format!("-w {flags}").parse().map_err(|error| format!("{error}"))?;
        let launch: LaunchSpec = self.launch().parse().map_err(|error| format!("{error}"))?;
        let runner = Runner::new(Input::new("generated.cl", &self.source), &options, engine);
        let report = runner.run(&launch, &Settings { budget: 500_000_000, ..Settings::default() });
        match runner.diagnostics.first().or(report.outcome.diagnostics.first()) {
            Some(diagnostic) => {
                Err(format!("with '{flags}': {}", kernelscope::render(diagnostic, &runner.sources, Style::Plain)))
            }
            None => Ok(report),
        }
    }

    /// Compares the unoptimised interpreter with the optimised one, and with the simulator on `processors` of them.
    /// The seed chooses which, and their wave sizes, levels and register limits.
    pub fn check(&self, processors: usize) -> Result<(), String> {
        let expected = self.run("-O0", Engine::Interpreter)?.outcome.args;
        let variants = ["", "", "--max-vgprs 24 --max-sgprs 32", "--wave-size 64", "-O0", "-fno-unroll-loops", ""];
        let simulated = (self.seed as usize..).take(processors).map(|turn| {
            (
                format!("--cpu {} {}", PROCESSORS[turn % PROCESSORS.len()], variants[turn % variants.len()]),
                Engine::Simulator,
            )
        });
        for (flags, engine) in std::iter::once(("-O2".into(), Engine::Interpreter)).chain(simulated) {
            if self.run(&flags, engine)?.outcome.args != expected {
                return Err(format!("with '{flags}' the results differ"));
            }
        }
        Ok(())
    }

    /// The case as a piglit test, with the unoptimised interpreter's results as the expected ones.
    pub fn to_piglit(&self) -> Result<String, String> {
        let report = self.run("-O0", Engine::Interpreter)?;
        let results = report
            .buffers()
            .take(1)
            .flat_map(|(.., values)| (0..values.rows()).map(|row| values.text(row, 0)).collect::<Vec<_>>());
        let lines = [
            "/*!\n[config]\nname: generated\nclc_version_min: 12\n\n[test]\nname: generated\nkernel_name: generated"
                .into(),
            format!("dimensions: 1\nglobal_size: {ITEMS} 0 0\nlocal_size: {GROUP_SIZE} 0 0"),
            format!("arg_in: 0 buffer uint[{}] repeat 0", ITEMS * RESULTS_PER_ITEM),
            format!("arg_out: 0 buffer uint[{}] {}", ITEMS * RESULTS_PER_ITEM, results.collect::<Vec<_>>().join(" ")),
            format!("arg_in: 1 buffer uint[{INPUTS}] {}", self.input_list(" ")),
            format!("arg_in: 2 uint {}\n!*/\n\n{}", self.inputs[0], self.source),
        ];
        Ok(lines.join("\n"))
    }
}
