//! From IR to a target's text.

use ir::{Listing, Result};
use passes::Driver;

use crate::{Options, Program};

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

pub(crate) fn emit(program: &Program, target: Target, options: &Options, driver: &mut Driver<'_>) -> Result<Output> {
    let module = program.module()?;
    let listing = match target {
        Target::Hsail => hsail::compile(module.clone(), driver)?,

        Target::Amdgpu => {
            let Options { wave_size, max_sgprs, max_vgprs, .. } = *options;
            let options = amdgpu::Options { processor: program.processor(options), wave_size, max_sgprs, max_vgprs };
            let amdgpu::Output { listing, resources } = amdgpu::compile(module.clone(), &options, driver)?;
            return Ok(Output { listing, resources });
        }

        Target::Spirv => spirv::compile(module.clone(), &spirv::Options { version: options.spirv_version }, driver)?,

        Target::Dxil => {
            let options = dxil::Options { local_size: options.local_size, local_bytes: options.local_bytes };
            dxil::compile(module.clone(), &options, driver)?
        }

        Target::Ir => llvm_text::print(module),
    };
    Ok(Output { listing, resources: Vec::new() })
}

/// The passes of back ends that can be run by name.
pub(crate) const NAMED_PASSES: &[passes::Pass] = &[dxil::FLATTEN_ARRAYS];
