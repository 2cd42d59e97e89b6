//! From IR to a target's text.

use ir::{Listing, Module, Result, Span, bail};
use passes::Driver;

use crate::{Options, Processor};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

pub(crate) fn emit(
    module: &Module,
    target: Target,
    _options: &Options,
    _processor: Processor,
    _driver: &mut Driver<'_>,
) -> Result<Output> {
    let listing = match target {
        Target::Hsail => bail!(Span::NONE, "HSAIL is not supported yet"),

        Target::Amdgpu => bail!(Span::NONE, "AMDGPU is not supported yet"),

        Target::Spirv => bail!(Span::NONE, "SPIR-V is not supported yet"),

        Target::Dxil => bail!(Span::NONE, "DXIL is not supported yet"),

        Target::Ir => llvm_text::print(module),
    };
    Ok(Output { listing })
}

/// The passes of back ends that can be run by name.
pub(crate) const NAMED_PASSES: &[passes::Pass] = &[];
