//! Passes that take out of the IR what a target does not have.

mod accesses;
mod addresses;
mod aggregates;
mod flow;
mod integers;
mod memory_intrinsics;
mod merge_accesses;
mod scalarize;
mod switch;

pub use accesses::split_accesses;
pub use addresses::lower_addresses;
pub(crate) use aggregates::lower_aggregates;
pub(crate) use flow::{fix_irreducible, split_critical_edges};
pub use integers::legalize_integers;
pub(crate) use memory_intrinsics::{lower_memory_intrinsics, repeat_byte};
pub use merge_accesses::merge_accesses;
pub use scalarize::scalarize;
pub(crate) use switch::lower_switch;

/// The most bytes that a target moves in one access, given the address space and what is known of the address.
pub(crate) type AccessLimit<'a> = &'a dyn Fn(ir::AddressSpace, ir::Align) -> u64;
