//! Random OpenCL C with no undefined behaviour, and no result that an implementation may choose.

mod expression;
mod float;
mod statement;

pub(crate) use statement::program;
