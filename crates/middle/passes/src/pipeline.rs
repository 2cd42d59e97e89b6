//! Every shared pass by name, and the list that runs once for all targets.

use ir::{Function, Inlining, Module, Result};

use crate::improve::Freedom;
use crate::{Driver, Pass, improve, loops, lower};

/// Runs the passes that all targets have in common.
pub fn optimize(module: &mut Module, driver: &mut Driver<'_>) -> Result {
    driver.run(module, COMMON)
}

/// The names of the shared passes that can be left out, with repeats.
pub fn optional_passes() -> impl Iterator<Item = &'static str> {
    crate::optional_names(COMMON).chain(crate::optional_names(ALL))
}

const COMMON: &[Pass] = &[
    INLINE,
    REMOVE_UNUSED,
    SROA,
    Pass::optional(INFER_ADDRESS_SPACES.name, INFER_ADDRESS_SPACES.run),
    // Macros repeat their operands, and the peephole rules need to see that they are shared.
    GVN,
    COMBINE,
    SIMPLIFY_CFG,
    RANGES,
    IF_CONVERT,
    COMBINE,
    GVN,
    IF_CONVERT,
    COMBINE,
    ROTATE_LOOPS,
    UNROLL_LOOPS,
    REASSOCIATE,
    NARROW,
    COMBINE,
    SIMPLIFY_CFG,
    LICM,
    GVN,
    FORWARD_LOADS,
    IF_CONVERT,
    COMBINE,
    DEAD_STORES,
    DEAD_LOOPS,
    SIMPLIFY_CFG,
    REMOVE_UNUSED,
];

/// Applies a pass that works on one function at a time.
fn each(module: &mut Module, pass: fn(&mut Function, &Module)) -> Result {
    module.try_edit_all(|func, module| {
        pass(func, module);
        Ok(())
    })
}

macro_rules! passes {
    ($($(#[$doc:meta])* $constant:ident $kind:ident $name:literal $run:expr;)*) => {
        $($(#[$doc])* pub const $constant: Pass = Pass::$kind($name, $run);)*

        /// The passes that can be run by name.
        pub const ALL: &[Pass] = &[$($constant),*];
    };
}

passes! {
    /// Inlines all but `noinline` and recursive functions, while the caller stays of a sane size.
    INLINE optional "inline" |module, _| inline_allowed(module);
    /// Inlines all but recursive functions.
    INLINE_ALL required "inline-all" |module, _| improve::inline_where(module, &|_| true);
    REMOVE_UNUSED optional "globaldce" |module, _| improve::remove_unused(module);
    SROA optional "sroa" |module, _| each(module, improve::sroa);
    /// Keeps types as legal as it found them, and makes no new intrinsics.
    SIMPLIFY optional "instsimplify" |module, _| each(module, |func, module| improve::simplify(func, module, Freedom::Lowered));
    /// [`SIMPLIFY`] for code that no target has lowered yet.
    COMBINE optional "instcombine" |module, _| each(module, |func, module| improve::simplify(func, module, Freedom::Any));
    SIMPLIFY_CFG optional "simplifycfg" |module, _| each(module, |func, _| improve::simplify_cfg(func));
    IF_CONVERT optional "if-convert" |module, _| each(module, improve::if_convert);
    GVN optional "gvn" |module, _| each(module, improve::gvn);
    /// Needs [`GVN`] just before it.
    REUSE_DIAMONDS optional "reuse-diamonds" |module, _| each(module, improve::reuse_diamonds);
    RANGES optional "correlated-propagation" |module, _| each(module, |func, _| improve::propagate_ranges(func, false));
    NARROW optional "narrow-integers" |module, _| each(module, |func, _| improve::propagate_ranges(func, true));
    REASSOCIATE optional "reassociate" |module, _| each(module, improve::reassociate);
    FORWARD_LOADS optional "forward-loads" |module, _| each(module, improve::forward_loads);
    DEAD_STORES optional "dse" |module, _| each(module, improve::remove_dead_stores);
    DCE optional "dce" |module, _| each(module, improve::dce);
    SINK optional "sink" |module, _| each(module, improve::sink);
    DIVIDE_BY_CONSTANTS optional "divide-by-constants" |module, _| each(module, |func, _| improve::divide_by_constants(func));
    MARK_INVARIANT_LOADS optional "mark-invariant-loads" |module, _| each(module, improve::mark_invariant_loads);
    /// Needs addresses lowered.
    RAISE_ALIGNMENTS optional "raise-alignments" |module, _| improve::raise_alignments(module);
    INFER_ADDRESS_SPACES required "infer-address-spaces" |module, _| each(module, improve::infer_address_spaces);

    CANONICALIZE_LOOPS required "loop-simplify" |module, _| each(module, |func, _| _ = loops::canonicalize(func));
    FORM_LCSSA required "lcssa" |module, _| each(module, |func, _| loops::form_lcssa(func));
    ROTATE_LOOPS optional "loop-rotate" |module, _| each(module, |func, _| loops::rotate(func));
    LICM optional "licm" |module, _| each(module, loops::hoist_invariants);
    /// Needs addresses lowered.
    REDUCE_STRENGTH optional "loop-reduce" |module, _| each(module, |func, _| loops::reduce_strength(func));
    DEAD_LOOPS optional "loop-deletion" |module, _| each(module, loops::remove_dead);
    UNROLL_LOOPS optional "loop-unroll" |module, settings| module.try_edit_all(|func, module| {
        loops::unroll(func, module, settings.unroll_loops);
        Ok(())
    });

    SEPARATE_CALLED_KERNELS required "separate-called-kernels" |module, _| lower::separate_called_kernels(module);
    LOCALIZE_PRIVATE_GLOBALS required "localize-private-globals" |module, _| lower::localize_private_globals(module);
    COPY_WRITTEN_ARGUMENTS required "copy-written-arguments" |module, _| each(module, lower::copy_written_arguments);
    LOWER_MEMORY_INTRINSICS required "lower-mem-intrinsics" |module, _| each(module, lower::lower_memory_intrinsics);
    LOWER_MOVES_AND_SETS required "lower-memmove-memset" |module, _| each(module, lower::lower_moves_and_sets);
    LOWER_AGGREGATES required "lower-aggregates" |module, _| module.try_edit_all(|func, module| lower::lower_aggregates(func, module));
    INLINE_POINTER_CARRIERS required "inline-pointer-carriers" |module, _| lower::inline_carriers(module);
    RETURN_AT_TRAPS required "return-at-traps" |module, _| lower::return_at_traps(module);
    LOWER_SWITCH required "lower-switch" |module, _| each(module, |func, _| lower::lower_switch(func, 0));
    FIX_IRREDUCIBLE required "fix-irreducible" |module, _| each(module, |func, _| lower::fix_irreducible(func));
    SPLIT_CRITICAL_EDGES required "break-crit-edges" |module, _| each(module, |func, _| lower::split_critical_edges(func));
}

fn inline_allowed(module: &mut Module) -> Result {
    // A kernel's own code will take its required size for granted, which its callers need not have.
    let is_wanted = |callee: &Function| {
        callee.attributes.inlining != Inlining::Never || callee.attributes.required_group_size.is_some()
    };
    // Past the growth limit the remaining calls just stay.
    _ = improve::inline_where(module, &is_wanted);
    Ok(())
}
