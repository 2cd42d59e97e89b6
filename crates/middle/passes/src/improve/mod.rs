//! Passes that make code better on every target.

mod address_spaces;
mod alignment;
mod cfg;
mod dead_code;
mod diamonds;
mod division;
mod forward_loads;
mod gvn;
mod if_convert;
mod inline;
mod invariant_loads;
mod ranges;
mod reassociate;
mod simplify;
mod sink;
mod sroa;

pub(crate) use address_spaces::infer_address_spaces;
pub(crate) use alignment::raise_alignments;
pub(crate) use cfg::simplify_cfg;
pub(crate) use dead_code::{dce, remove_dead_stores, remove_unused};
pub(crate) use diamonds::reuse_diamonds;
pub(crate) use division::divide_by_constants;
pub(crate) use forward_loads::forward_loads;
pub(crate) use gvn::gvn;
pub(crate) use if_convert::if_convert;
pub use inline::{inline_call, inline_where};
pub(crate) use invariant_loads::mark_invariant_loads;
pub(crate) use ranges::propagate_ranges;
pub(crate) use reassociate::reassociate;
pub(crate) use simplify::{Freedom, simplify};
pub(crate) use sink::sink;
pub(crate) use sroa::sroa;
