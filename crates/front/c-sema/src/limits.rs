//! Bounds on the input, which keep time, memory and the stack small. `docs/limits.md` lists them.

pub(crate) use c_preprocess::limits::PARAMETERS;

/// The height of an expression's tree, which a chain such as `a + b + c` raises without nesting.
/// A browser gives a worker about 500 KB of stack, whatever the module asks for.
pub(crate) const EXPRESSION_DEPTH: u32 = if cfg!(target_family = "wasm") { 700 } else { 4096 };
/// Arrays and structs inside one another.
pub(crate) const TYPE_DEPTH: u32 = 128;
pub(crate) const TYPE_BYTES: u64 = i32::MAX as u64;
/// All the initial values of a program's static objects.
pub(crate) const INITIALIZED_BYTES: u64 = 64 << 20;
