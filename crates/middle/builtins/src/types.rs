//! OpenCL's types, as far as builtins tell them apart.

use std::fmt;

use ir::{AddressSpace, CastOp, ImageDimension, ImageType, Type};

/// In rising order of conversion rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    Bool,
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Half,
    Float,
    Double,
}

impl Scalar {
    pub const ALL: [Scalar; 12] = {
        use Scalar::*;
        [Bool, Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double]
    };

    pub fn name(self) -> &'static str {
        ["bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"]
            [self as usize]
    }

    pub fn bits(self) -> u32 {
        [1, 8, 8, 16, 16, 32, 32, 64, 64, 16, 32, 64][self as usize]
    }

    pub fn is_float(self) -> bool {
        self >= Scalar::Half
    }

    /// Whether it is a signed integer.
    pub fn is_signed(self) -> bool {
        matches!(self, Scalar::Char | Scalar::Short | Scalar::Int | Scalar::Long)
    }

    /// The narrowest integer that has this many bits, up to 64.
    pub fn integer(bits: u32, signed: bool) -> Scalar {
        let size = bits.clamp(8, 64).next_power_of_two().ilog2() as usize - 3;
        Scalar::ALL[1 + 2 * size + usize::from(!signed)]
    }

    pub fn ir(self) -> Type {
        match self {
            Scalar::Half => Type::Half,
            Scalar::Float => Type::Float,
            Scalar::Double => Type::Double,
            _ => Type::Int(self.bits() as u16),
        }
    }

    pub const fn by(self, lanes: u8) -> Number {
        Number { scalar: self, lanes }
    }
}

/// The cast that keeps a number's value, unless the types are the same.
pub(crate) fn numeric_cast(from: Type, from_signed: bool, to: Type, to_signed: bool) -> Option<CastOp> {
    let narrows = to.bits() < from.bits();
    (from != to).then(|| match (from.is_float(), to.is_float()) {
        (true, true) if narrows => CastOp::FpTrunc,
        (true, true) => CastOp::FpExt,
        (true, false) if to_signed => CastOp::FpToSi,
        (true, false) => CastOp::FpToUi,
        (false, true) if from_signed => CastOp::SiToFp,
        (false, true) => CastOp::UiToFp,
        (false, false) if narrows => CastOp::Trunc,
        (false, false) if from_signed => CastOp::SExt,
        (false, false) => CastOp::ZExt,
    })
}

/// A scalar, which has one lane, or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    pub scalar: Scalar,
    pub lanes: u8,
}

impl Number {
    /// Reads a name such as `float` or `uchar16`.
    pub fn from_name(name: &str) -> Option<Number> {
        let (stem, lanes) = split_lanes(name)?;
        let scalar = Scalar::ALL.into_iter().find(|scalar| scalar.name() == stem)?;
        (scalar != Scalar::Bool || lanes == 1).then_some(scalar.by(lanes))
    }

    pub fn is_vector(self) -> bool {
        self.lanes > 1
    }

    pub fn ir(self) -> Type {
        if self.is_vector() { self.scalar.ir().by(self.lanes.into()) } else { self.scalar.ir() }
    }

    /// A vector of three takes the room of four.
    pub fn size(self) -> u64 {
        u64::from(self.scalar.bits().div_ceil(8)) * u64::from(self.lanes).next_power_of_two()
    }

    /// The integers of the same shape and width.
    pub fn as_integer(self, signed: bool) -> Number {
        Scalar::integer(self.scalar.bits(), signed).by(self.lanes)
    }

    /// The type of a comparison of two such numbers.
    pub fn truth(self) -> Number {
        if self.is_vector() { self.as_integer(true) } else { Scalar::Int.by(1) }
    }

    /// The cast to another number of as many lanes, if one is needed. A `bool` takes a comparison instead.
    pub fn cast_to(self, to: Number) -> Option<CastOp> {
        numeric_cast(self.ir(), self.scalar.is_signed(), to.ir(), to.scalar.is_signed())
    }
}

/// Splits `vload4` into `vload` and 4. A name with no digits at its end has one lane.
pub(crate) fn split_lanes(name: &str) -> Option<(&str, u8)> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    match &name[stem.len()..] {
        "" => Some((stem, 1)),
        digits @ ("2" | "3" | "4" | "8" | "16") => Some((stem, digits.parse().ok()?)),
        _ => None,
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.scalar.name())?;
        if self.is_vector() { write!(f, "{}", self.lanes) } else { Ok(()) }
    }
}

/// The type of a builtin's argument or result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    Void,
    Number(Number),
    /// It has no pointee if it points to anything but a number.
    Pointer {
        pointee: Option<Number>,
        space: AddressSpace,
    },
    Image(ImageType),
    Sampler,
    Event,
    /// No builtin takes it.
    Other,
}

/// OpenCL's name for an image type, without its access.
pub fn image_name(image: ImageType) -> String {
    let dimension = match image.dimension {
        ImageDimension::One => "1d",
        ImageDimension::Two => "2d",
        ImageDimension::Three => "3d",
        ImageDimension::Buffer => "1d_buffer",
    };
    let (array, depth) = (if image.arrayed { "_array" } else { "" }, if image.depth { "_depth" } else { "" });
    format!("image{dimension}{array}{depth}_t")
}
