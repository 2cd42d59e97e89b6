//! Bounds on the input, which keep time, memory and the stack small. `docs/limits.md` lists them.

/// Brackets, statements, declarators and macro arguments inside one another.
pub(crate) const NESTING: u32 = 512;
/// The height of an expression's tree, which a chain such as `a + b + c` raises without nesting.
/// A browser gives a worker about 500 KB of stack, whatever the module asks for.
pub(crate) const EXPRESSION_DEPTH: u32 = if cfg!(target_family = "wasm") { 700 } else { 4096 };
/// Arrays and structs inside one another.
pub(crate) const TYPE_DEPTH: u32 = 128;
/// Of a macro or a function.
pub(crate) const PARAMETERS: usize = 1024;
pub(crate) const INCLUDE_DEPTH: usize = 200;
/// All text that is read, counting a file each time that it is included.
pub(crate) const SOURCE_BYTES: usize = 64 << 20;
/// Tokens after preprocessing.
pub(crate) const TOKENS: usize = 4_000_000;
/// Tokens that macros copy, and bytes that `#` and `##` make.
pub(crate) const EXPANSION_WORK: usize = 16_000_000;
pub(crate) const TYPE_BYTES: u64 = i32::MAX as u64;
/// All the initial values of a program's static objects.
pub(crate) const INITIALIZED_BYTES: u64 = 64 << 20;
pub(crate) const ERRORS: usize = 20;
pub(crate) const WARNINGS: usize = 100;
