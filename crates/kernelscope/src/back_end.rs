//! From IR to a target's text.

use std::borrow::Cow;

use ir::{Diagnostic, Listing, Module, Result, Sources};
use passes::{Driver, Pass};

use crate::{Options, run_line, unmet};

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
    let Options { mut wave_size, max_sgprs, max_vgprs, .. } = *options;
    let mut processor = options.processor;
    if processor.is_none() {
        processor = amdgpu::requested_processor(module)?;
    }
    if processor.is_none()
        && let Some(machine) = run_line::machine(&sources.files()[0])?
    {
        processor = Some(machine.processor);
        wave_size = wave_size.or(machine.wave_size);
    }
    Ok(amdgpu::Options {
        processor: processor.unwrap_or_default(),
        overrides_processor: options.processor.is_some(),
        wave_size,
        max_sgprs,
        max_vgprs,
    })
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
