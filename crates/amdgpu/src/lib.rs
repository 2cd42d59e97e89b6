//! The AMDGPU back end.

mod processor;

pub use processor::{Features, Generation, Processor};
