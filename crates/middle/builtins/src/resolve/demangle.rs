//! Reads as much of the Itanium C++ ABI's names as OpenCL's builtins need.

use ir::{AddressSpace, ImageAccess, ImageDimension, ImageType};

use crate::{Scalar, ValueType};

/// Builtins' types are no deeper than a pointer to an atomic vector.
const DEEPEST: u32 = 8;

/// A free function's name, and its parameters as far as they can be read. Pointers all count as private.
pub(super) fn demangle(mangled: &str) -> Option<(&str, Vec<ValueType>)> {
    let mut reader = Reader { rest: mangled.strip_prefix("_Z")?, substitutions: Vec::new() };
    let name = reader.name()?;
    Some((name, std::iter::from_fn(|| reader.ty(0)).collect()))
}

struct Reader<'a> {
    rest: &'a str,
    /// The types that `S_`, `S0_` and so on stand for.
    substitutions: Vec<ValueType>,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn number(&mut self) -> Option<usize> {
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = self.rest[..self.rest.len() - rest.len()].parse().ok()?;
        self.rest = rest;
        Some(number)
    }

    fn name(&mut self) -> Option<&'a str> {
        let length = self.number()?;
        let (name, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        Some(name)
    }

    fn scalar(&mut self) -> Option<Scalar> {
        use Scalar::*;
        let codes = ["b", "c", "a", "h", "s", "t", "i", "j", "l", "m", "x", "y", "Dh", "DF16_", "f", "d"];
        let scalars =
            [Bool, Char, Char, UChar, Short, UShort, Int, UInt, Long, ULong, Long, ULong, Half, Half, Float, Double];
        codes.into_iter().position(|code| self.eat(code)).map(|index| scalars[index])
    }

    /// Takes address spaces, `const`, `volatile` and `restrict`, and says whether there were any.
    fn qualifiers(&mut self) -> bool {
        let before = self.rest.len();
        while self.eat("K")
            || self.eat("V")
            || self.eat("r")
            || !self.rest.starts_with("U7_Atomic") && self.eat("U") && self.name().is_some()
        {}
        self.rest.len() < before
    }

    fn ty(&mut self, depth: u32) -> Option<ValueType> {
        if let Some(scalar) = self.scalar() {
            return Some(ValueType::Number(scalar.by(1)));
        }
        if self.eat("v") {
            return Some(ValueType::Void);
        }
        if self.eat("S") {
            let (digits, rest) = self.rest.split_once('_')?;
            self.rest = rest;
            let index = if digits.is_empty() { 0 } else { usize::from(u16::from_str_radix(digits, 36).ok()?) + 1 };
            return self.substitutions.get(index).copied();
        }
        let ty = if depth == DEEPEST {
            return None;
        } else if self.eat("Dv") {
            let lanes = self.number().filter(|_| self.eat("_"))?;
            ValueType::Number(self.scalar()?.by(lanes.try_into().ok()?))
        } else if self.eat("P") {
            match self.ty(depth + 1)? {
                ValueType::Number(number) => ValueType::Pointer { pointee: Some(number), space: AddressSpace::Private },
                _ => ValueType::Pointer { pointee: None, space: AddressSpace::Private },
            }
        } else if self.qualifiers() || self.eat("U7_Atomic") {
            self.ty(depth + 1)?
        } else {
            named_type(self.name()?)
        };
        self.substitutions.push(ty);
        Some(ty)
    }
}

/// Such as `ocl_image2d_array_ro`. Older names have no access.
fn named_type(name: &str) -> ValueType {
    let Some(shape) = name.strip_prefix("ocl_image") else {
        return match name {
            "ocl_sampler" => ValueType::Sampler,
            "ocl_event" => ValueType::Event,
            _ => ValueType::Other,
        };
    };
    let dimension = match shape.as_bytes().first() {
        _ if shape.contains("buffer") => ImageDimension::Buffer,
        Some(b'1') => ImageDimension::One,
        Some(b'2') => ImageDimension::Two,
        _ => ImageDimension::Three,
    };
    let access = match shape.rsplit('_').next() {
        Some("ro") => ImageAccess::Read,
        Some("wo") => ImageAccess::Write,
        _ => ImageAccess::ReadWrite,
    };
    let [arrayed, depth, multisampled] = ["array", "depth", "msaa"].map(|word| shape.contains(word));
    ValueType::Image(ImageType { dimension, arrayed, depth, multisampled, access })
}
