//! Passes over loops. Each starts from the form that [`canonicalize`] gives.

mod canonical;
mod dead;
mod lcssa;
mod licm;
mod rotate;
mod strength;
mod termination;
mod trip_count;
mod unroll;

pub(crate) use canonical::canonicalize;
pub(crate) use dead::remove_dead;
pub(crate) use lcssa::form_lcssa;
pub(crate) use licm::hoist_invariants;
pub(crate) use rotate::rotate;
pub(crate) use strength::reduce_strength;
pub(crate) use unroll::unroll;
