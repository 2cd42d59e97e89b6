//! Types, constants and strings, as LLVM 3.7 spells them.

use std::fmt;

use ir::{Type, Types};

pub(super) struct Spelled<'a>(pub(super) Type, pub(super) &'a Types);

impl fmt::Display for Spelled<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Spelled(ty, types) = *self;
        formatter.write_str(match ty {
            Type::Void => "void",
            Type::I32 => "i32",
            Type::Half => "half",
            Type::Float => "float",
            Type::Double => "double",
            Type::Int(bits) => return write!(formatter, "i{bits}"),
            Type::Vector(_, lanes) => return write!(formatter, "<{lanes} x {}>", Spelled(ty.scalar(), types)),
            Type::Array(_) => {
                return write!(formatter, "[{} x {}]", types.member_count(ty), Spelled(types.member(ty, 0).0, types));
            }
            Type::Struct(id) => {
                return write!(formatter, "%{}", types.struct_data(id).name.as_deref().unwrap_or_default());
            }
            _ => "i8*",
        })
    }
}

pub(super) struct Literal(pub(super) u64, pub(super) Type);

impl fmt::Display for Literal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Literal(bits, ty) = *self;
        match ty {
            Type::BOOL => write!(formatter, "{}", bits != 0),
            Type::Int(width) => write!(formatter, "{}", ir::sign_extend(bits, width.into())),
            Type::Half => write!(formatter, "0xH{bits:04X}"),
            Type::Float | Type::Double => {
                let value = ty.decode_float(bits);
                let short = format!("{value:.6e}");
                match short.split_once('e').filter(|_| short.parse() == Ok(value)) {
                    Some((digits, power)) => {
                        write!(formatter, "{digits}e{:+03}", power.parse::<i32>().unwrap_or_default())
                    }
                    // A cast could change a NaN's bits.
                    None if ty == Type::Float && value.is_nan() => {
                        write!(formatter, "0x{:016X}", bits >> 31 << 63 | 0x7ff << 52 | bits << 41 >> 12)
                    }
                    None => write!(formatter, "0x{:016X}", value.to_bits()),
                }
            }
            _ => formatter.write_str("zeroinitializer"),
        }
    }
}

pub(super) struct Quoted<'a>(pub(super) &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("\"")?;
        for byte in self.0.bytes() {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => write!(formatter, "{}", char::from(byte))?,
                _ => write!(formatter, "\\{byte:02X}")?,
            }
        }
        formatter.write_str("\"")
    }
}
