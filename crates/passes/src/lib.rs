//! Optimisation, the lowering that targets share, and the driver that runs every list of passes.
//!
//! Passes that take parameters are functions, for a target to wrap in its own [`Pass`].

mod driver;
mod improve;
mod loops;
mod lower;
mod pipeline;
mod util;

pub use driver::{Driver, Expander, NativeTest, Observer, Pass, Settings, Snapshot, Unit};
pub use improve::{inline_call, inline_where};
pub use lower::{legalize_integers, lower_addresses, merge_accesses, scalarize, split_accesses};
pub use pipeline::*;
pub use util::{Copies, Location, underlying_object};
