//! DXIL compute shaders, as text that DXC assembles and validates.
//!
//! DXIL is a subset of LLVM 3.7, so the IR is lowered until it lies within that subset, with a call
//! to a `dx.op` function for all that LLVM lacks. [`MODULE_PIPELINE`] does what needs no bindings.
//! Each kernel then becomes a shader of its own, through [`SHADER_PIPELINE`].

mod arguments;
mod arithmetic;
mod finish;
mod flatten;
mod halves;
mod handles;
mod hlsl;
mod images;
mod intrinsics;
mod lowering;
mod memory;
mod operations;
mod plain_functions;
mod print;
mod resources;
mod shader;

use ir::{AddressSpace, Align, AtomicOp, Diagnostic, Function, Listing, Module, Op, Result, SecondaryMap};
use passes::{Driver, Pass, Settings};

pub use crate::flatten::FLATTEN_ARRAYS;
pub use crate::operations::help;
use crate::shader::Shader;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `numthreads`, for a kernel that does not state its group's size. The default is 64, 1, 1.
    pub local_size: Option<[u32; 3]>,
    /// The size of each `__local` argument. The default is 4 KiB, or less where that would not fit.
    pub local_bytes: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Output {
    pub listing: Listing,
    /// About sizes that had to be guessed.
    pub warnings: Vec<Diagnostic>,
}

/// Whether a shader can require waves of this size.
pub fn has_wave_size(lanes: u32) -> bool {
    lanes.is_power_of_two() && (4..=128).contains(&lanes)
}

const LEGALIZE_INTEGERS: fn(&mut Module, &Settings) -> Result =
    |module, _| passes::legalize_integers(module, &[32, 64]);

// These are required here, since what they remove could be something that DXIL refuses.
const DCE: Pass = Pass::required(passes::DCE.name, passes::DCE.run);

const SROA: Pass = Pass::required(passes::SROA.name, passes::SROA.run);

const INLINING: &[Pass] = &[
    Pass::required("check-portable", |module, _| passes::check_portable(module, "DXIL", &[hlsl::PREFIX])),
    passes::INLINE_ALL,
    Pass::required("dxil-check-calls", |module, _| arguments::check_calls(module)),
    // A pointer or a handle that stays in a variable is hard or impossible to trace to its resource.
    SROA,
    Pass::required("dxil-expand-hlsl", |module, _| hlsl::expand(module)),
    passes::LOCALIZE_PRIVATE_GLOBALS,
    SROA,
    passes::COPY_WRITTEN_ARGUMENTS,
    passes::RETURN_AT_TRAPS,
];

const MODULE_PIPELINE: &[Pass] = &[
    Pass::required("snap-to-texels", |module, _| images::snap_to_texels(module)),
    Pass::required("dxil-bind-arguments", |module, _| arguments::load_value_arguments(module)),
    Pass::required("expand-atomics", |module, _| passes::expand_atomics(module, |op, _| has_atomic(op))),
    Pass::required("expand-sub-groups", |module, _| passes::expand_sub_groups(module, intrinsics::has_wave_fold)),
    passes::APPROXIMATE_HALF_FUNCTIONS,
    Pass::required("expand-intrinsics", |module, settings| {
        (settings.expand_intrinsics)(module, &intrinsics::is_native)
    }),
    Pass::required("dxil-round-halves", |module, _| halves::round_to_nearest_halves(module)),
    FLATTEN_ARRAYS,
    passes::LOWER_MEMORY_INTRINSICS,
    passes::LOWER_AGGREGATES,
    Pass::required("dxil-store-addresses", |module, _| arguments::store_pointers_as_integers(module)),
    Pass::required("scalarize", |module, _| passes::scalarize(module, |_, _| false)),
    Pass::optional("merge-accesses", |module, _| passes::merge_accesses(module, &widest_merged_access)),
    Pass::required("legalize-integers", LEGALIZE_INTEGERS),
    DCE,
];

const SHADER_PIPELINE: &[Pass<Shader>] = &[
    Pass::required("dxil-lower-intrinsics", |shader, _| intrinsics::lower_intrinsics(shader)),
    Pass::required("dxil-lower-pointers", |shader, _| memory::lower_pointers(shader)),
];

const CLEAN_UP: &[Pass] = &[
    Pass::required("legalize-integers", LEGALIZE_INTEGERS),
    passes::SIMPLIFY,
    passes::GVN,
    passes::REUSE_DIAMONDS,
    passes::LICM,
    passes::SIMPLIFY_CFG,
    DCE,
    passes::FIX_IRREDUCIBLE,
];

const FINISH: &[Pass<Shader>] = &[Pass::required("dxil-finish", |shader, _| finish::finish(shader))];

/// The names of its passes that can be left out, with repeats.
pub fn optional_passes() -> impl Iterator<Item = &'static str> {
    passes::optional_names(MODULE_PIPELINE)
}

pub fn compile(module: Module, options: &Options, driver: &mut Driver<'_>) -> Result<Output> {
    if module.kernels().next().is_none() {
        return Ok(plain_functions::compile_each(&module, options, driver));
    }
    let mut output = Output::default();
    append_shaders(module, options, driver, &mut output)?;
    Ok(output)
}

/// Adds a shader for each of the module's kernels, of which there is at least one.
fn append_shaders(mut module: Module, options: &Options, driver: &mut Driver<'_>, output: &mut Output) -> Result {
    let Output { listing: out, warnings } = output;
    arguments::retain_kernels(&mut module);
    driver.run(&mut module, INLINING)?;
    let formats = passes::lower_printf(&mut module, passes::PrintfHost::Plain, &mut arguments::printf_buffer)?;
    driver.run(&mut module, MODULE_PIPELINE)?;

    // The module holds one kernel at a time, so that passes see only the shader at hand.
    let kernels = take_kernels(&mut module);
    let entry = module.functions.push(kernels[0].declaration());
    let mut formats_before = 0;
    for kernel in kernels {
        let own_formats = formats[formats_before..].iter().take_while(|format| format.function == kernel.name).count();
        module.functions[entry] = kernel;
        let mut shader = Shader::new(module, entry, options)?;
        driver.run_with(&mut shader, driver.settings, SHADER_PIPELINE)?;
        driver.run(&mut shader.module, CLEAN_UP)?;
        driver.run_with(&mut shader, driver.settings, FINISH)?;
        if !out.text().is_empty() {
            out.push('\n');
        }
        print::print(&shader, (formats_before, &formats[formats_before..][..own_formats]), out);
        formats_before += own_formats;
        warnings.extend(shader.interface.warnings);
        module = shader.module;
    }
    Ok(())
}

/// Leaves only the declarations that the kernels call.
fn take_kernels(module: &mut Module) -> Vec<Function> {
    let (mut kernels, mut moved) = (Vec::new(), SecondaryMap::new());
    for (id, func) in std::mem::take(&mut module.functions) {
        if func.has_body() && func.is_entry_point() {
            kernels.push(func)
        } else {
            moved[id] = Some(module.functions.push(func.declaration()))
        }
    }
    for kernel in &mut kernels {
        kernel.map_ops(|op| if let Op::Call(id) = op { moved[id].map_or(Op::Undef, Op::Call) } else { op });
    }
    kernels
}

/// Only a buffer moves several words, or several 16-bit values, at once.
fn widest_merged_access(space: AddressSpace, align: Align) -> u64 {
    if space == AddressSpace::Global && align.bytes() >= 2 { (4 * align.bytes()).min(16) } else { 0 }
}

fn has_atomic(operation: AtomicOp) -> bool {
    operation == AtomicOp::Sub || memory::atomic_code(operation).is_some()
}
