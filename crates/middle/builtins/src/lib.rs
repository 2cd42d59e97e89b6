//! OpenCL's builtin functions: one static table of their signatures, and of their meaning in the IR.
//!
//! The OpenCL C front end finds a [`Builtin`] by name, picks an [`Overload`] by the arguments' types,
//! and lowers it; [`resolve_calls`] does the same for the calls in LLVM IR. Each becomes plain IR
//! and rows of [`ir::Intrinsic`].

mod format;
mod lookup;
mod lower;
mod overload;
mod resolve;
mod signature;
mod table;
mod term;
mod types;

pub use format::Conversion;
pub use lookup::{Builtin, names, signatures};
pub use lower::{Environment, convert, copy_by_pieces};
pub use overload::{Mismatch, Overload, Rank, best_candidate};
pub use resolve::{expand_amdgpu_calls, resolve_calls};
pub use term::{Emitter, Operand, Term};
pub use types::{Number, Scalar, ValueType, image_name};
