//! Bounds on the input, which keep time, memory and the stack small. `docs/limits.md` lists them.

/// Brackets, statements, declarators and macro arguments inside one another.
pub const NESTING: u32 = 512;
/// Of a macro or a function.
pub const PARAMETERS: usize = 1024;
pub(crate) const INCLUDE_DEPTH: usize = 200;
/// All text that is read, counting a file each time that it is included.
pub(crate) const SOURCE_BYTES: usize = 64 << 20;
/// Tokens after preprocessing.
pub(crate) const TOKENS: usize = 4_000_000;
/// Tokens that macros copy, and bytes that `#` and `##` make.
pub(crate) const EXPANSION_WORK: usize = 16_000_000;
pub const ERRORS: usize = 20;
pub(crate) const WARNINGS: usize = 100;
