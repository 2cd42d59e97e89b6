//! A source after the work that all targets share.

use std::borrow::Cow;

use ir::{Diagnostic, Dialect, Listing, Module, Result, Sources, Span};
use passes::{Driver, Pass, Settings};

use crate::{ForeignLanguage, Language, Options, Output, Processor, Target, Trace, back_end, front_end};

/// Gives the text of an included file, if there is one at this path.
pub type Includes<'a> = &'a dyn Fn(&str) -> Option<String>;

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub includes: Includes<'a>,
}

impl<'a> Input<'a> {
    /// A file that includes no other.
    pub fn new(name: &'a str, text: &'a str) -> Input<'a> {
        Input { name, text, includes: &|_| None }
    }
}

pub struct Program {
    pub sources: Sources,
    pub language: Language,
    pub diagnostics: Vec<Diagnostic>,
    module: Option<Module>,
}

impl Program {
    /// Reads and optimises a source. What went wrong is in `diagnostics`.
    pub fn build(input: Input<'_>, options: &Options) -> Program {
        Program::build_traced(input, options, &mut Trace::default())
    }

    pub fn build_traced(input: Input<'_>, options: &Options, trace: &mut Trace) -> Program {
        trace.start();
        let mut program = Program::read(input, options);
        let language = program.language;
        program.transform(options, trace, |module, driver| {
            front_end::prepare(module, language, options)?;
            driver.report("parse", module);
            match &options.only_passes {
                Some(names) => names.iter().try_for_each(|name| run_named_pass(name, module, driver)),
                None => passes::optimize(module, driver),
            }
        });
        program
    }

    /// Reads a source and runs just the named passes on it, as LLVM's `opt` does.
    pub fn with_passes(input: Input<'_>, options: &Options, names: &[&str]) -> Program {
        let mut program = Program::read(input, options);
        program.transform(&Options { optimize: true, ..options.clone() }, &mut Trace::default(), |module, driver| {
            names.iter().try_for_each(|name| run_named_pass(name, module, driver))
        });
        program
    }

    pub(crate) fn read(input: Input<'_>, options: &Options) -> Program {
        let mut sources = Sources::default();
        sources.add(input.name, input.text);
        let language = Language::of(input, options);
        let (module, mut diagnostics) = front_end::read(&mut sources, language, options, input.includes);
        if module.is_none() {
            name_foreign_language(input, &mut diagnostics);
        }
        Program { sources, language, diagnostics, module }
    }

    fn transform(
        &mut self,
        options: &Options,
        trace: &mut Trace,
        run: impl FnOnce(&mut Module, &mut Driver<'_>) -> Result,
    ) {
        let Some(module) = &mut self.module else { return };
        if let Err(error) = run(module, &mut Driver { settings: &settings(options), observer: trace }) {
            self.diagnostics.push(error);
            self.module = None;
        }
    }

    /// False if the source has an error.
    pub fn is_valid(&self) -> bool {
        self.module.is_some()
    }

    /// How IR input numbers its address spaces.
    pub fn dialect(&self) -> Option<Dialect> {
        self.module.as_ref().filter(|_| self.language == Language::LlvmIr).map(|module| module.dialect)
    }

    /// The processor that the options name, or else a function's `target-cpu`, or the first `RUN` line.
    pub fn processor(&self, options: &Options) -> Processor {
        self.amdgpu_options(options).map_or(options.processor.unwrap_or_default(), |chosen| chosen.processor)
    }

    /// The lanes of a wave on that processor: what the options name, or else what the source asks for.
    pub fn wave_size(&self, options: &Options) -> u32 {
        let chosen = self.amdgpu_options(options).and_then(|chosen| amdgpu::wave_size(self.module()?, &chosen));
        chosen.unwrap_or(options.wave_size.unwrap_or(self.processor(options).default_wave_size()))
    }

    fn amdgpu_options(&self, options: &Options) -> Result<amdgpu::Options> {
        back_end::amdgpu_options(self.module()?, &self.sources, options)
    }

    /// Compiles for one target. Of the options, only those for back ends count here.
    pub fn emit(&self, target: Target, options: &Options) -> Result<Output> {
        self.emit_traced(target, options, &mut Trace::default())
    }

    pub fn emit_traced(&self, target: Target, options: &Options, trace: &mut Trace) -> Result<Output> {
        emit(Cow::Borrowed(self.module()?), &self.sources, target, options, trace)
    }

    /// [`Program::emit_traced`] for the last target that is wanted, which needs no copy of the program.
    pub fn into_output(self, target: Target, options: &Options, trace: &mut Trace) -> (Result<Output>, Sources) {
        let module = self.module.ok_or_else(|| first_error(&self.diagnostics));
        (module.and_then(|module| emit(Cow::Owned(module), &self.sources, target, options, trace)), self.sources)
    }

    /// The module as it stands, in LLVM's syntax.
    pub fn ir(&self) -> Result<Listing> {
        self.module().map(llvm_text::print)
    }

    /// The module, or the source's first error.
    pub(crate) fn module(&self) -> Result<&Module> {
        self.module.as_ref().ok_or_else(|| first_error(&self.diagnostics))
    }
}

/// The first error in HLSL or HIP is one of syntax, which by itself does not tell what to do.
fn name_foreign_language(input: Input<'_>, diagnostics: &mut [Diagnostic]) {
    let extension = input.name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let error = diagnostics.iter_mut().find(|diagnostic| diagnostic.is_error());
    if let (Some(error), Some(foreign)) = (error, ForeignLanguage::detect(extension, input.text)) {
        error.notes.push(ir::Note { span: Span::NONE, message: format!("this looks like {foreign}") });
    }
}

fn first_error(diagnostics: &[Diagnostic]) -> Diagnostic {
    diagnostics
        .iter()
        .find(|diagnostic| diagnostic.is_error())
        .expect("a program without a module has an error")
        .clone()
}

fn emit(
    module: Cow<'_, Module>,
    sources: &Sources,
    target: Target,
    options: &Options,
    trace: &mut Trace,
) -> Result<Output> {
    trace.start();
    let mut driver = Driver { settings: &settings(options), observer: trace };
    let output = back_end::emit(module, sources, target, options, &mut driver)?;
    trace.finish("print", &output.listing);
    Ok(output)
}

pub(crate) fn settings(options: &Options) -> Settings {
    Settings {
        optimize: options.optimize,
        unroll_loops: options.unroll_loops,
        disabled: options.disabled_passes.clone(),
        expand_intrinsics: library::expand_intrinsics,
    }
}

fn run_named_pass(name: &str, module: &mut Module, driver: &mut Driver<'_>) -> Result {
    match named_passes().find(|pass| pass.name == name) {
        Some(pass) => driver.run(module, std::slice::from_ref(pass)),
        None if name == "verify" => Ok(()),
        None if name.starts_with("default<") => passes::optimize(module, driver),
        None => Err(Diagnostic::error(Span::NONE, format!("there is no pass '{name}'"))
            .with_note(Span::NONE, format!("the passes are {}", pass_names().collect::<Vec<_>>().join(", ")))),
    }
}

fn named_passes() -> impl Iterator<Item = &'static Pass> {
    passes::ALL.iter().chain(back_end::NAMED_PASSES)
}

/// What [`Program::with_passes`] takes.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    named_passes().map(|pass| pass.name)
}
