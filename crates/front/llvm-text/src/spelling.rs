//! Facts about the text form that reading and printing share.

use ir::{AddressSpace, Dialect, Flags, ImageAccess, ImageDimension, Op};

/// In the order in which LLVM prints them.
pub(crate) const FLAGS: [(&str, Flags); 13] = [
    ("inbounds", Flags::IN_BOUNDS),
    ("nuw", Flags::NO_UNSIGNED_WRAP),
    ("nsw", Flags::NO_SIGNED_WRAP),
    ("exact", Flags::EXACT),
    ("disjoint", Flags::DISJOINT),
    ("fast", Flags::FAST),
    ("reassoc", Flags::REASSOCIATE),
    ("nnan", Flags::NO_NANS),
    ("ninf", Flags::NO_INFINITIES),
    ("nsz", Flags::NO_SIGNED_ZEROS),
    ("arcp", Flags::ALLOW_RECIPROCAL),
    ("contract", Flags::CONTRACT),
    ("afn", Flags::APPROXIMATE),
];

/// With SPIR-V's numbers, as `target("spirv.Image", ...)` has them.
pub(crate) const IMAGE_DIMENSIONS: [(u64, ImageDimension); 4] =
    [(0, ImageDimension::One), (1, ImageDimension::Two), (2, ImageDimension::Three), (5, ImageDimension::Buffer)];
pub(crate) const IMAGE_ACCESSES: [ImageAccess; 3] = [ImageAccess::Read, ImageAccess::Write, ImageAccess::ReadWrite];

pub(crate) const MAX_GROUP_SIZE_KEY: &str = "amdgpu-flat-work-group-size";

/// The error that [`Flags::OPENCL_ACCURACY`] allows a division or a square root, as `!fpmath` states it.
pub(crate) fn opencl_ulps(op: Op) -> f64 {
    if let Op::Binary(_) = op { 2.5 } else { 3.0 }
}

/// The space that each number from 0 stands for.
pub(crate) fn address_spaces(dialect: Dialect) -> [AddressSpace; 7] {
    use AddressSpace::*;
    // AMDGPU's global data share, under its present number.
    let region = Other(2);
    match dialect {
        Dialect::Spir => [Private, Global, Constant, Local, Generic, Other(5), Other(6)],
        Dialect::OldAmdgpu => [Private, Global, Constant, Local, Generic, region, Constant32],
        Dialect::Amdgpu => [Generic, Global, region, Local, Constant, Private, Constant32],
    }
}

pub(crate) fn is_name_character(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// The attributes for what becomes of subnormal numbers: of any type, and of `float` where that differs.
pub(crate) const SUBNORMALS_KEY: &str = "denormal-fp-math";
pub(crate) const FLOAT_SUBNORMALS_KEY: &str = "denormal-fp-math-f32";

pub(crate) const UNIFORM_GROUPS_KEY: &str = "uniform-work-group-size";
