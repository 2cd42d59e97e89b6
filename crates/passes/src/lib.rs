//! Optimisation, the lowering that targets share, and the driver that runs every list of passes.

mod driver;

pub use driver::{Driver, Expander, NativeTest, Observer, Pass, Settings, Snapshot, Unit};
