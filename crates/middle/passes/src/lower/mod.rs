//! Passes that take out of the IR what a target does not have.

mod accesses;
mod addresses;
mod aggregates;
mod atomics;
mod called_kernels;
mod correct_rounding;
mod flow;
mod half_functions;
mod high_words;
mod integers;
mod memory_intrinsics;
mod merge_accesses;
mod portability;
mod printf;
mod private_globals;
mod repeated_allocas;
mod scalarize;
mod sub_groups;
mod switch;
mod texels;
mod traps;
mod written_arguments;

pub use accesses::split_accesses;
pub use addresses::lower_addresses;
pub(crate) use aggregates::lower_aggregates;
pub use atomics::{atomic_update, expand_atomics};
pub(crate) use called_kernels::separate_called_kernels;
pub use correct_rounding::{correct_divisions_and_roots, has_exact_division};
pub(crate) use flow::{fix_irreducible, split_critical_edges};
pub use half_functions::APPROXIMATE_HALF_FUNCTIONS;
pub(crate) use high_words::inline_carriers;
pub use integers::legalize_integers;
pub(crate) use memory_intrinsics::{lower_memory_intrinsics, lower_moves_and_sets, repeat_byte};
pub use merge_accesses::merge_accesses;
pub use portability::{check_no_recursion, check_portable};
pub use printf::{PrintfFormat, PrintfHost, lower_printf, string_at};
pub(crate) use private_globals::localize_private_globals;
pub use repeated_allocas::check_repeated_allocas;
pub use scalarize::scalarize;
pub use sub_groups::{expand_sub_groups, fold_identity, fold_step, group_fold};
pub use switch::lower_switch;
pub use texels::{SamplerFacts, snap_to_texels};
pub(crate) use traps::return_at_traps;
pub(crate) use written_arguments::copy_written_arguments;

/// The most bytes that a target moves in one access, given the address space and what is known of the address.
pub(crate) type AccessLimit<'a> = &'a dyn Fn(ir::AddressSpace, ir::Align) -> u64;
