//! Optimisation, the lowering that targets share, and the driver that runs every list of passes.
//!
//! Passes that take parameters are functions, for a target to wrap in its own [`Pass`].

mod driver;
mod improve;
mod loops;
mod lower;
mod pipeline;
mod util;

pub use driver::{Driver, Expander, NativeTest, Observer, Pass, Settings, Snapshot, Unit, optional_names};
pub use improve::{inline_call, inline_where};
pub use lower::{
    APPROXIMATE_HALF_FUNCTIONS, PrintfFormat, PrintfHost, SamplerFacts, atomic_update, check_no_recursion,
    check_portable, check_repeated_allocas, correct_divisions_and_roots, expand_atomics, expand_sub_groups,
    fold_identity, fold_step, group_fold, has_exact_division, legalize_integers, lower_addresses, lower_printf,
    lower_switch, merge_accesses, scalarize, snap_to_texels, split_accesses, string_at,
};
pub use pipeline::*;
pub use util::{Copies, Location, regroup, underlying_object};
