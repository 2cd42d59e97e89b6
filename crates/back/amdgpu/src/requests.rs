//! What the source asks of an AMD processor, through LLVM's attributes and features.
//!
//! A request is followed, or it is a promise that code is right to ignore, or it gets a warning.

use ir::{Diagnostic, Function, Module, Result, bail};

use crate::target::group_size;
use crate::{Options, Processor};

const PROCESSOR: &str = "target-cpu";
const FEATURES: &str = "target-features";
const WAVES: &str = "amdgpu-waves-per-eu";
const VGPRS: &str = "amdgpu-num-vgpr";
const SGPRS: &str = "amdgpu-num-sgpr";

/// Besides the `amdgpu-no-*` promises.
const FOLLOWED_OR_SAFE: &[&str] = &[
    WAVES,
    VGPRS,
    SGPRS,
    "amdgpu-32bit-address-high-bits",
    "amdgpu-flat-work-group-size",
    "amdgpu-max-work-group-size",
    "amdgpu-agpr-alloc",
    "amdgpu-max-num-workgroups",
    "amdgpu-memory-bound",
    "amdgpu-unsafe-fp-atomics",
    "amdgpu-wave-limiter",
];

/// Limits on a kernel's registers and waves. A limit that is missing, or was 0, is `None`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget {
    pub fewest_waves: Option<u32>,
    pub most_waves: Option<u32>,
    pub vgprs: Option<u32>,
    pub sgprs: Option<u32>,
}

impl Budget {
    pub(crate) fn of(func: &Function) -> Budget {
        let number = |key: &str, position: usize| {
            let text = func.attributes.string(key)?.split(',').nth(position)?;
            text.trim().parse().ok().filter(|&number| number > 0)
        };
        Budget {
            fewest_waves: number(WAVES, 0),
            most_waves: number(WAVES, 1),
            vgprs: number(VGPRS, 0),
            sgprs: number(SGPRS, 0),
        }
    }
}

fn features(func: &Function) -> impl Iterator<Item = &str> {
    func.attributes.string(FEATURES).unwrap_or("").split(',').map(str::trim).filter(|feature| !feature.is_empty())
}

/// The processor that a function's `target-cpu` names. One of AMD's that has no row here is an error.
pub fn requested_processor(module: &Module) -> Result<Option<Processor>> {
    for (_, func) in module.definitions() {
        let Some(name) = func.attributes.string(PROCESSOR) else { continue };
        if let Some(processor) = Processor::from_name(name) {
            return Ok(Some(processor));
        }
        if name.starts_with("gfx") {
            bail!(func.span, "Kernelscope does not support the processor '{name}' yet; choose another with --cpu");
        }
    }
    Ok(None)
}

/// The size of wave that a function asks for, whether or not the processor has it.
fn requested_wave_size(func: &Function) -> Option<u32> {
    let by_feature = features(func).filter_map(|feature| feature.strip_prefix("+wavefrontsize")?.parse().ok());
    func.attributes.required_sub_group_size.or(by_feature.last())
}

/// The size that the options name, or else the one that the code asks for, or else the processor's.
pub fn wave_size(module: &Module, options: &Options) -> Result<u32> {
    if let Some(size) = options.wave_size {
        return Ok(size);
    }
    let mut chosen: Option<(u32, &Function)> = None;
    for (_, func) in module.definitions() {
        let Some(size) = requested_wave_size(func).filter(|&size| options.processor.supports_wave_size(size)) else {
            continue;
        };
        let (earlier_size, earlier) = *chosen.get_or_insert((size, func));
        if earlier_size != size {
            bail!(
                func.span,
                "'{}' asks for waves of {size} and '{}' for waves of {earlier_size}; compile one at a time with --kernel",
                func.name,
                earlier.name
            );
        }
    }
    Ok(chosen.map_or(options.processor.default_wave_size(), |(size, _)| size))
}

/// Whether code that ignores a feature is what the feature asks for.
fn is_feature_safe(feature: &str) -> bool {
    // These only allow instructions.
    let is_permission = feature.starts_with('+') && (feature.ends_with("-insts") || feature.ends_with("-inst"));
    is_permission
        || feature.starts_with("+atomic-")
        || feature.starts_with("-wavefrontsize")
        || matches!(feature, "+dpp" | "+s-memrealtime" | "+gws" | "+image-insts" | "+flat-address-space")
        || matches!(feature, "-xnack" | "+sramecc" | "-sramecc" | "-cumode" | "-tgsplit")
        || matches!(feature, "+fp32-denormals" | "+fp64-denormals" | "+fp64-fp16-denormals")
}

/// One warning for each request that is not followed, at the first function that makes it.
pub(crate) fn ignored(module: &Module, options: &Options, wave_size: u32) -> Vec<Diagnostic> {
    let mut warnings: Vec<Diagnostic> = Vec::new();
    for (_, func) in module.definitions() {
        let mut warn = |message: String| {
            if warnings.iter().all(|earlier| earlier.message != message) {
                warnings.push(Diagnostic::warning(func.span, message));
            }
        };
        for (key, value) in &func.attributes.strings {
            let is_default = matches!(
                (&**key, &**value),
                ("amdgpu-ieee" | "amdgpu-dx10-clamp", "true") | ("amdgpu-cluster-dims", "1,1,1" | "0,0,0")
            );
            let is_safe = is_default || key.starts_with("amdgpu-no-") || FOLLOWED_OR_SAFE.contains(&&**key);
            if key.starts_with("amdgpu-") && !is_safe {
                warn(format!("the attribute '{key}' is ignored"));
            }
        }
        for feature in features(func).filter(|feature| !is_feature_safe(feature)) {
            if feature != format!("+wavefrontsize{wave_size}") {
                warn(format!("the target feature '{feature}' is ignored"));
            }
        }
        let other_processor = func.attributes.string(PROCESSOR).filter(|&name| {
            !options.overrides_processor
                && !name.starts_with("generic")
                && Processor::from_name(name) != Some(options.processor)
        });
        if let Some(name) = other_processor {
            warn(format!("the target-cpu '{name}' is ignored, and this code is for {}", options.processor.name()));
        }
        if let Some(waves) = Budget::of(func).fewest_waves.filter(|&waves| waves > options.processor.max_waves()) {
            let (name, most) = (options.processor.name(), options.processor.max_waves());
            warn(format!("'{WAVES}' asks for {waves} waves, but a SIMD of {name} holds {most}"));
        }
        let group_waves = options.processor.waves_per_group(group_size(func), wave_size);
        if let Some(waves) = Budget::of(func).most_waves.filter(|&waves| func.is_entry_point() && waves < group_waves) {
            warn(format!("'{WAVES}' allows a SIMD no more waves than {waves}, but one work-group needs {group_waves}"));
        }
    }
    warnings
}
