//! From IR to a target's text.

use std::borrow::Cow;

use ir::{Diagnostic, Listing, Module, Result, Sources, bail};
use passes::{Driver, Pass};

use crate::{Options, Processor, unmet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Target {
    Hsail,
    Amdgpu,
    Spirv,
    Dxil,
    /// LLVM IR, after the passes that all targets share.
    Ir,
}

impl Target {
    pub const ALL: [Target; 5] = [Target::Hsail, Target::Amdgpu, Target::Spirv, Target::Dxil, Target::Ir];

    pub fn name(self) -> &'static str {
        ["hsail", "amdgpu", "spirv", "dxil", "ir"][self as usize]
    }

    pub fn from_name(name: &str) -> Option<Target> {
        Target::ALL.into_iter().find(|target| target.name() == name)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Output {
    pub listing: Listing,
    /// For AMDGPU, what each function takes from a compute unit.
    pub resources: Vec<amdgpu::Resources>,
    /// About what the source asks for and this target does not give.
    pub warnings: Vec<Diagnostic>,
}

pub(crate) fn emit(
    module: Cow<'_, Module>,
    sources: &Sources,
    target: Target,
    options: &Options,
    driver: &mut Driver<'_>,
) -> Result<Output> {
    let mut output = Output::default();
    output.listing = match target {
        Target::Hsail => {
            output.warnings = unmet::sub_group_sizes(&module, "HSAIL", &|_| false)?;
            hsail::compile(portable(module, driver)?, driver)?
        }

        Target::Amdgpu => {
            let options = amdgpu_options(&module, sources, options)?;
            let wave_size = amdgpu::wave_size(&module, &options)?;
            let machine = format!("{} in wave{wave_size}", options.processor.name());
            output.warnings = unmet::sub_group_sizes(&module, &machine, &|size| size == wave_size)?;
            let compiled = amdgpu::compile(module.into_owned(), &options, driver)?;
            output.warnings.extend(compiled.warnings);
            output.resources = compiled.resources;
            compiled.listing
        }

        Target::Spirv => {
            spirv::compile(portable(module, driver)?, &spirv::Options { version: options.spirv_version }, driver)?
        }

        Target::Dxil => {
            output.warnings = unmet::sub_group_sizes(&module, "DXIL", &dxil::has_wave_size)?;
            let options = dxil::Options { local_size: options.local_size, local_bytes: options.local_bytes };
            let compiled = dxil::compile(portable(module, driver)?, &options, driver)?;
            output.warnings.extend(compiled.warnings);
            compiled.listing
        }

        Target::Ir => llvm_text::print(&module),
    };
    output.warnings = unmet::graded_or_error(output.warnings, options)?;
    Ok(output)
}

/// The module without those of AMDGPU's intrinsics that any target can compute.
fn portable(module: Cow<'_, Module>, driver: &mut Driver<'_>) -> Result<Module> {
    let mut module = module.into_owned();
    driver.run(
        &mut module,
        &[Pass::required("expand-amdgpu-calls", |module, _| builtins::expand_amdgpu_calls(module))],
    )?;
    Ok(module)
}

pub(crate) fn amdgpu_options(module: &Module, sources: &Sources, options: &Options) -> Result<amdgpu::Options> {
    let processor = match options.processor {
        Some(chosen) => chosen,
        None => match amdgpu::requested_processor(module)? {
            Some(requested) => requested,
            None => processor_in_run_line(sources)?.unwrap_or_default(),
        },
    };
    let Options { wave_size, max_sgprs, max_vgprs, .. } = *options;
    Ok(amdgpu::Options { processor, overrides_processor: options.processor.is_some(), wave_size, max_sgprs, max_vgprs })
}

/// The processor of the first `RUN:` line for AMDGPU. Where that names none, it is the one that `llc` would take.
fn processor_in_run_line(sources: &Sources) -> Result<Option<Processor>> {
    let file = &sources.files()[0];
    let Some(command) = file.text.lines().find(|line| line.contains("RUN:") && line.contains("amdgcn")) else {
        return Ok(None);
    };
    let named = command.split_whitespace().find_map(|word| word.trim_start_matches('-').strip_prefix("mcpu="));
    let name = named.unwrap_or(if command.contains("amdhsa") { "gfx700" } else { "gfx600" });
    let processor = Processor::from_name(name);
    if processor.is_none() && name.starts_with("gfx") {
        let start = file.text.find(command).unwrap_or(0);
        let span = file.span(start..start + command.len());
        bail!(span, "Kernelscope does not support the processor '{name}' yet; choose another with --cpu");
    }
    Ok(processor)
}

/// The passes of back ends that can be run by name.
pub(crate) const NAMED_PASSES: &[Pass] = &[dxil::FLATTEN_ARRAYS];

/// What `--disable-pass` takes, in alphabetical order.
pub(crate) fn optional_passes() -> Vec<&'static str> {
    let own = hsail::optional_passes().chain(amdgpu::optional_passes()).chain(dxil::optional_passes());
    let mut names: Vec<_> = passes::optional_passes().chain(own).collect();
    names.sort_unstable();
    names.dedup();
    names
}
