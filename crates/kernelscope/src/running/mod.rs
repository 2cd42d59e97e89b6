//! Runs a kernel without a GPU, on the interpreter or the AMDGPU simulator.
//!
//! ```
//! use kernelscope::running::{Engine, LaunchSpec, Runner, Settings};
//! use kernelscope::{Input, Options};
//!
//! let source = "kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }";
//! let runner = Runner::new(Input::new("twice.cl", source), &Options::default(), Engine::Interpreter);
//! let launch: LaunchSpec = "--global 3 --arg x=1,2,3".parse()?;
//! assert_eq!(runner.run(&launch, &Settings::default()).to_string(), "x = 2, 4, 6\n");
//! # Ok::<(), kernelscope::OptionError>(())
//! ```

mod compare;
mod difference;
mod growth;
mod launch;
mod report;

pub(crate) use compare::disagreement;
pub use compare::{Comparison, compare};
use ir::{Diagnostic, Listing, Module, Result, Sources, Span};
pub use launch::LaunchSpec;
pub use report::Report;
pub use run::{
    Argument, Channels, Count, Image, InstructionKind, Launch, Outcome, Parameter, ParameterKind, Pointer, Races,
    Settings, Signature, Values,
};

use crate::{Input, Language, Options, Program, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Runs the IR after the passes of the chosen level. Assembly goes to the simulator all the same.
    Interpreter,
    /// Compiles for AMDGPU, and runs the assembly.
    Simulator,
}

enum Machine {
    Interpreter(Module),
    Simulator(run::Assembly),
}

/// A source that is ready for launches.
pub struct Runner {
    /// Where the simulator runs our own assembly, that is the last of the files.
    pub sources: Sources,
    /// From compiling. With an error among them nothing can run.
    pub diagnostics: Vec<Diagnostic>,
    pub signatures: Vec<Signature>,
    machine: Option<Machine>,
    /// The source's span for each line of our own assembly.
    origins: Vec<Span>,
    sub_group_size: u32,
    kernel: Option<String>,
}

impl Runner {
    pub fn new(input: Input<'_>, options: &Options, engine: Engine) -> Runner {
        if Language::of(input, options) != Language::Assembly {
            return Runner::for_program(&Program::build(input, options), options, engine);
        }
        let mut runner = Runner::empty(Sources::default(), Vec::new(), options, options.processor.unwrap_or_default());
        runner.load_assembly(input.name, input.text, options.processor.unwrap_or_default());
        if let Some(Machine::Simulator(assembly)) = &runner.machine {
            runner.signatures = assembly.signatures().collect();
        }
        runner
    }

    fn empty(sources: Sources, diagnostics: Vec<Diagnostic>, options: &Options, processor: crate::Processor) -> Runner {
        let sub_group_size = options.wave_size.unwrap_or(processor.default_wave_size());
        Runner {
            sources,
            diagnostics,
            signatures: Vec::new(),
            machine: None,
            origins: Vec::new(),
            sub_group_size,
            kernel: options.kernel.clone(),
        }
    }

    /// For a source that is built already, which several runners can share.
    pub fn for_program(program: &Program, options: &Options, engine: Engine) -> Runner {
        let mut runner =
            Runner::empty(program.sources.clone(), program.diagnostics.clone(), options, program.processor(options));
        let Ok(module) = program.module() else { return runner };
        runner.sub_group_size = program.wave_size(options);
        runner.signatures = signatures(module);
        match engine {
            Engine::Interpreter => runner.machine = Some(Machine::Interpreter(module.clone())),
            Engine::Simulator => match program.emit(Target::Amdgpu, options) {
                Ok(output) => {
                    runner.diagnostics.extend(output.warnings);
                    runner.load_listing(&output.listing, program.processor(options));
                }
                Err(error) => runner.diagnostics.push(error),
            },
        }
        runner
    }

    fn load_listing(&mut self, listing: &Listing, processor: crate::Processor) {
        self.origins = listing.line_spans().collect();
        self.load_assembly(&format!("<{}>", processor.name()), listing.text(), processor);
    }

    fn load_assembly(&mut self, name: &str, text: &str, processor: crate::Processor) {
        match run::Assembly::parse(self.sources.add(name, text), processor) {
            Ok(assembly) => self.machine = Some(Machine::Simulator(assembly)),
            Err(error) => self.diagnostics.push(error),
        }
    }

    pub fn is_ready(&self) -> bool {
        self.machine.is_some()
    }

    /// The text that the simulator runs.
    pub fn assembly(&self) -> Option<&str> {
        let file = self.sources.files().last().filter(|_| matches!(self.machine, Some(Machine::Simulator(_))))?;
        Some(&file.text)
    }

    /// The kernel with this name, or else the one that the options name, or else the first.
    pub fn signature(&self, name: Option<&str>) -> Result<&Signature> {
        let wanted = name.or(self.kernel.as_deref());
        let is_meant = |signature: &&Signature| {
            wanted.is_none_or(|name| signature.name == name || signature.name == format!("__OpenCL_{name}_kernel"))
        };
        let missing =
            || wanted.map_or("there is no kernel to run".into(), |name| format!("there is no kernel '{name}'"));
        self.signatures.iter().find(is_meant).ok_or_else(|| Diagnostic::error(Span::NONE, missing()))
    }

    /// Runs a launch in which anything may be left open. A buffer with no stated size grows until it is enough, and
    /// gets a warning.
    pub fn run(&self, spec: &LaunchSpec, settings: &Settings<'_>) -> Report {
        let signature = self.signature(spec.kernel.as_deref());
        signature.and_then(|signature| growth::run(self, signature, spec, settings)).unwrap_or_else(Report::failure)
    }

    /// Runs a launch that states every byte.
    pub fn run_exact(&self, launch: Launch, settings: &Settings<'_>) -> Report {
        let parameters =
            self.signature(Some(&launch.kernel)).map(|signature| launch.parameters(signature)).unwrap_or_default();
        let shapes = parameters.iter().map(|parameter| parameter.shape.clone()).collect();
        Report { outcome: self.launch(&launch, settings), parameters, shapes, launch: Some(launch) }
    }

    fn launch(&self, launch: &Launch, settings: &Settings<'_>) -> Outcome {
        let mut outcome = match &self.machine {
            Some(Machine::Interpreter(module)) => {
                run::interpret(module, launch, &Settings { sub_group_size: self.sub_group_size, ..*settings })
            }
            Some(Machine::Simulator(assembly)) => assembly.run(launch, settings),
            None => Outcome { diagnostics: self.diagnostics.clone(), ..Outcome::default() },
        };
        for diagnostic in &mut outcome.diagnostics {
            if let Some(origin) = self.origin(diagnostic.span) {
                let in_assembly = std::mem::replace(&mut diagnostic.span, origin);
                diagnostic.notes.push(ir::Note { span: in_assembly, message: "at this instruction".into() });
            }
        }
        outcome
    }

    /// The place in the source that a line of our own assembly comes from.
    pub fn origin(&self, span: Span) -> Option<Span> {
        let location = self
            .sources
            .locate(span)
            .filter(|location| Some(location.file.base) == self.sources.files().last().map(|last| last.base))?;
        self.origins.get(location.line() as usize - 1).copied().filter(|origin| !origin.is_none())
    }
}

/// IR that was cut down often has no kernel left, only functions.
fn signatures(module: &Module) -> Vec<Signature> {
    let has_kernels = module.kernels().next().is_some();
    let runnable = module.definitions().filter(|(_, func)| func.convention == ir::Convention::Kernel || !has_kernels);
    runnable.map(|(_, func)| Signature::of(func, module)).collect()
}
