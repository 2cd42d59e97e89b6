//! The AMDGPU back end, for GCN, CDNA and RDNA processors from gfx600 to gfx1201.
//!
//! The IR is lowered to scalars and canonical loops, selected into a machine IR in SSA form, and taken
//! through [`MACHINE_PIPELINE`]. The order follows Mesa's ACO, but that VGPRs are allocated before
//! exec masks are inserted, and SGPRs after.

mod allocate;
mod arguments;
mod divergence;
mod exec_masks;
mod finish;
mod frame;
mod help;
mod improve;
mod layout;
mod legalize;
mod mir;
mod occupancy;
mod prepare;
mod print;
mod requests;
mod resources;
mod select;
mod target;

pub use amdgpu_isa::{Features, Generation, Processor};
pub use help::help;
use ir::{Diagnostic, Listing, Module, Result};
use mir::Program;
pub use occupancy::{Limiter, Occupancy};
use passes::{Driver, Pass, Unit};
pub use requests::{requested_processor, wave_size};
pub use resources::{Live, Peak, Resources};
use target::Target;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub processor: Processor,
    /// The user chose the processor, so it is no surprise that a `target-cpu` in the source is not followed.
    pub overrides_processor: bool,
    /// 32 or 64. The default is what the source asks for, or else the processor's.
    pub wave_size: Option<u32>,
    /// Values are spilled to stay within these. The SGPRs include `vcc`.
    pub max_sgprs: Option<u32>,
    pub max_vgprs: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Output {
    pub listing: Listing,
    /// For each function, in the order of the listing.
    pub resources: Vec<Resources>,
    /// About what the source asks for and does not get.
    pub warnings: Vec<Diagnostic>,
}

const MACHINE_PIPELINE: &[Pass<Program, ()>] = &[
    Pass::required("remove-dead-code", |program, ()| program.each(improve::remove_dead_code)),
    Pass::optional("combine-instructions", |program, ()| program.each(improve::combine)),
    Pass::optional("merge-machine-accesses", |program, ()| program.each(improve::merge_accesses)),
    Pass::optional("pack-floats", |program, ()| program.each(improve::pack_floats)),
    Pass::required("legalize-operands", |program, ()| program.each(legalize::legalize)),
    Pass::optional("schedule-loads", |program, ()| program.each(improve::schedule)),
    Pass::required("allocate-vgprs", |program, ()| program.try_each(allocate::allocate_vgprs)),
    Pass::required("insert-exec-masks", |program, ()| program.each(exec_masks::insert_exec_masks)),
    Pass::required("allocate-sgprs", |program, ()| program.try_each(allocate::allocate_sgprs)),
    Pass::required("build-frame", |program, ()| program.try_each(frame::build_frame)),
    Pass::required("lower-copies", |program, ()| program.each(finish::lower_copies)),
    Pass::required("place-branches", |program, ()| program.each(finish::place_branches)),
    Pass::required("insert-waits", |program, ()| program.each(finish::insert_waits)),
    Pass::optional("dual-issue", |program, ()| program.each(finish::pair_for_dual_issue)),
    Pass::required("avoid-hazards", |program, ()| program.each(finish::avoid_hazards)),
    Pass::optional("insert-hints", |program, ()| program.each(finish::insert_hints)),
    Pass::required("reach-far-targets", |program, ()| program.try_each(finish::reach_far_targets)),
];

/// The names of its passes that can be left out, with repeats.
pub fn optional_passes() -> impl Iterator<Item = &'static str> {
    prepare::optional_passes().chain(passes::optional_names(MACHINE_PIPELINE))
}

pub fn compile(mut module: Module, options: &Options, driver: &mut Driver<'_>) -> Result<Output> {
    let target = Target::new(&module, options)?;
    let warnings = requests::ignored(&module, options, target.wave_size);
    let formats = prepare::prepare(&mut module, target, driver)?;
    let layout = layout::Layout::new(&module, target)?;
    let functions = module.definitions().map(|(id, func)| {
        let limits = if func.is_entry_point() { target.kernel_limits(options, func) } else { target.call_limits };
        select::select(&module, id, &layout, Target { subnormals: func.attributes.subnormals, ..target }, limits)
    });
    let mut program = Program { functions: functions.collect::<Result<_>>()? };
    driver.report("select-instructions", &program);
    driver.run_with(&mut program, &(), MACHINE_PIPELINE)?;
    Ok(Output { warnings, ..print::assembly(&module, &program, &layout, target, &formats) })
}

impl Program {
    fn each(&mut self, pass: fn(&mut mir::Function)) -> Result {
        self.functions.iter_mut().for_each(pass);
        Ok(())
    }

    fn try_each(&mut self, pass: fn(&mut mir::Function) -> Result) -> Result {
        self.functions.iter_mut().try_for_each(pass)
    }
}

impl Unit for Program {
    fn listing(&self) -> Listing {
        print::machine_listing(self)
    }

    fn verify(&self) -> Result<(), String> {
        self.functions.iter().try_for_each(|func| func.checkable.map_or(Ok(()), |bank| allocate::check(func, bank)))
    }
}
