//! One file, compiled for every target with each set of flags that its `RUN:` lines have.

use std::io;

use kernelscope::running::LaunchSpec;
use kernelscope::{Input, Options, Processor, Program, Target};
use validate::llvm_mc::Module;

use crate::{Finding, Outcome};

/// One of each generation, and the accelerators' branch of gfx9.
const PROCESSORS: [&str; 7] = ["gfx600", "gfx803", "gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201"];

pub(crate) struct Source {
    name: String,
    text: String,
    pub(crate) uses: Vec<Use>,
}

/// A call of `kernelscope` that is expected to succeed.
pub(crate) struct Use {
    pub(crate) line: u32,
    pub(crate) options: Options,
    /// Only `kernelscope run` has one.
    pub(crate) launch: Option<LaunchSpec>,
}

fn include(path: &str) -> Option<String> {
    std::fs::read(path).ok().map(|bytes| kernelscope::decode(&bytes))
}

impl Source {
    pub(crate) fn read(path: &str) -> io::Result<Source> {
        let text = kernelscope::decode(&std::fs::read(path)?);
        let folder = path.rsplit_once('/').map_or(".", |(folder, _)| folder);
        let mut uses = Vec::new();
        for (line, words) in kernelscope::check::commands(&text) {
            if words.len() < 2 || words[0] != "kernelscope" || !words.iter().any(|word| word == "%s") {
                continue;
            }
            let (options, words) = Options::extract(words.iter().map(|word| word.replace("%S", folder)))
                .map_err(|error| io::Error::other(format!("{path}:{line}: {error}")))?;
            let (launch, words) = LaunchSpec::extract(words).map_err(io::Error::other)?;
            uses.push(Use { line, options, launch: (words[1] == "run").then_some(launch) });
        }
        Ok(Source { name: path.into(), text, uses })
    }

    pub(crate) fn build(&self, options: &Options) -> Program {
        Program::build(Input { name: &self.name, text: &self.text, includes: &include }, options)
    }

    /// The flags of each use, less those that only choose a kernel or a processor.
    fn variants(&self) -> Vec<Options> {
        let mut variants = Vec::new();
        for Use { options, .. } in &self.uses {
            let variant = Options { kernel: None, processor: None, ..options.clone() };
            if !variants.contains(&variant) {
                variants.push(variant);
            }
        }
        if variants.is_empty() { vec![Options::default()] } else { variants }
    }

    fn processors(&self) -> Vec<Processor> {
        let mut processors = PROCESSORS.map(|name| Processor::from_name(name).expect("it has a row")).to_vec();
        for named in self.uses.iter().filter_map(|found| found.options.processor) {
            if !processors.contains(&named) {
                processors.push(named);
            }
        }
        processors
    }

    pub(crate) fn validate(&self) -> io::Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for options in self.variants() {
            let program = self.build(&options);
            if let Some(error) = program.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
                findings.push(Finding { target: "source".into(), outcome: Outcome::Refused(error.message.clone()) });
                continue;
            }
            let mut check =
                |name: &str, target, options: &Options, tool: &dyn Fn(&str) -> io::Result<validate::Verdict>| {
                    let outcome = match program.emit(target, options) {
                        Ok(output) => tool(output.listing.text())?.map_or_else(Outcome::Wrong, |()| Outcome::Passed),
                        Err(error) => Outcome::Refused(error.message),
                    };
                    findings.push(Finding { target: name.into(), outcome });
                    io::Result::Ok(())
                };
            check("hsail", Target::Hsail, &options, &validate::hsail_asm)?;
            check("spirv", Target::Spirv, &options, &|text| Ok(validate::spirv_tools(text)?.map(drop)))?;
            for processor in self.processors() {
                if options.wave_size.is_some_and(|lanes| !processor.supports_wave_size(lanes)) {
                    continue;
                }
                let options = Options { processor: Some(processor), ..options.clone() };
                let is_wave64 = options.wave_size == Some(64);
                let assemble = |text: &str| Module { processor: processor.name(), is_wave64, text }.assemble();
                check(processor.name(), Target::Amdgpu, &options, &assemble)?;
            }
        }
        Ok(findings)
    }
}
