//! From IR to a target's text.

use std::borrow::Cow;

use ir::{Listing, Module, Result, Sources};
use passes::{Driver, Pass};

use crate::{Options, Processor};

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
}

pub(crate) fn emit(
    module: Cow<'_, Module>,
    sources: &Sources,
    target: Target,
    options: &Options,
    driver: &mut Driver<'_>,
) -> Result<Output> {
    let listing = match target {
        Target::Hsail => hsail::compile(portable(module, driver)?, driver)?,

        Target::Amdgpu => {
            let Options { wave_size, max_sgprs, max_vgprs, .. } = *options;
            let options = amdgpu::Options {
                processor: choose_processor(Some(&module), sources, options),
                wave_size,
                max_sgprs,
                max_vgprs,
            };
            let amdgpu::Output { listing, resources } = amdgpu::compile(module.into_owned(), &options, driver)?;
            return Ok(Output { listing, resources });
        }

        Target::Spirv => {
            spirv::compile(portable(module, driver)?, &spirv::Options { version: options.spirv_version }, driver)?
        }

        Target::Dxil => {
            let options = dxil::Options { local_size: options.local_size, local_bytes: options.local_bytes };
            dxil::compile(portable(module, driver)?, &options, driver)?
        }

        Target::Ir => llvm_text::print(&module),
    };
    Ok(Output { listing, resources: Vec::new() })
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

pub(crate) fn choose_processor(module: Option<&Module>, sources: &Sources, options: &Options) -> Processor {
    let from_run_line = || {
        let command = sources.files()[0].text.lines().find(|line| line.contains("RUN:") && line.contains("amdgcn"))?;
        let name = command.split_whitespace().find_map(|word| word.trim_start_matches('-').strip_prefix("mcpu="));
        Processor::from_name(name.unwrap_or(if command.contains("amdhsa") { "gfx700" } else { "gfx600" }))
    };
    let from_attribute = || {
        let attributes = module?.definitions().flat_map(|(_, func)| &func.attributes.strings);
        attributes.filter(|(key, _)| &**key == "target-cpu").find_map(|(_, name)| Processor::from_name(name))
    };
    options.processor.or_else(from_attribute).or_else(from_run_line).unwrap_or_default()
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
