//! LLVM's model of a program, in Cranelift's storage.
//!
//! A [`Module`] holds globals and [`Function`]s. A function is a list of [`Block`]s, each a list of
//! instructions: phis first, one terminator last. Parameters, constants and instructions are all
//! [`Value`]s, 32-bit handles into one dense table; only instructions stand in blocks.
//!
//! Operations mean what they mean in LLVM, except where [`Op`] says otherwise. Pointers are opaque,
//! and an address space is an enum: its number belongs to the text form.
//!
//! There are no use lists. A pass calls [`Function::replace`], which notes an alias, and
//! [`Function::commit`] applies all aliases in one sweep. [`Function::rewrite`] wraps both.

mod address;
pub mod analysis;
mod builder;
mod channels;
mod compact;
mod constant;
mod copy;
mod diagnostic;
mod edit;
pub mod eval;
mod function;
mod image;
mod intrinsic;
pub mod listing;
mod module;
mod namer;
mod op;
mod partition;
mod sampler;
mod signature;
mod source;
mod ssa;
mod types;
mod verify;

pub use address::Step;
pub use builder::Builder;
pub use channels::{HSA_CHANNEL_ORDERS, HSA_CHANNEL_TYPES};
pub use constant::{bit_mask, sign_extend};
pub use copy::InstCopy;
pub use cranelift_entity::{EntityRef, EntitySet, PrimaryMap, SecondaryMap};
pub use diagnostic::{Diagnostic, Note, Result, Severity};
pub use edit::Rewrite;
pub use function::{Block, BlockData, Function, Operands, Unroll, Value};
pub use image::little_endian;
pub use intrinsic::{Fences, GroupMode, GroupOp, Intrinsic, Traits};
pub use listing::Listing;
pub use module::{
    AddressFixup, Asm, Dialect, Func, Global, GlobalData, Initializer, InlineAsm, Linkage, Module, Symbol,
};
pub use namer::Namer;
pub use op::{Access, Align, AtomicOp, BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Op, Ordering, Scope};
pub use partition::Partition;
pub use sampler::{Addressing, SamplerBits};
pub use signature::{
    Attributes, Convention, Declared, Effects, Extension, Field, Inlining, Param, ShaderStage, Shape, Subnormals,
};
pub use source::{Location, SourceFile, Sources, Span};
pub use ssa::{SsaBuilder, Variable};
pub use types::{
    AddressSpace, ArrayType, ForeignType, ImageAccess, ImageDimension, ImageType, Lane, PointerWidths, StructData,
    StructType, Type, Types,
};
pub use verify::verify;

/// A name from the source. Sharing it keeps copies of a module cheap.
pub type Name = std::rc::Rc<str>;
