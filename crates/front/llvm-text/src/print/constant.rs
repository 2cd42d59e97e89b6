//! Numbers, addresses and aggregates that are constant.

use std::fmt::{Display, Formatter, from_fn};

use ir::{Function, Op, Type, Value, sign_extend};

use super::{Printer, identifier};

impl Printer<'_> {
    pub(super) fn constant<'a>(&'a self, func: &'a Function, value: Value) -> impl Display {
        from_fn(move |f| self.write_constant(f, func, value))
    }

    fn write_constant(&self, f: &mut Formatter<'_>, func: &Function, value: Value) -> std::fmt::Result {
        let ty = func.ty(value);
        match func.op(value) {
            Op::Const(bits) => self.scalar(ty, bits).fmt(f),
            Op::Global(global) => write!(f, "@{}", identifier(&self.module.globals[global].name)),
            Op::FunctionAddress(id) => write!(f, "@{}", identifier(&self.module.functions[id].name)),
            Op::ConstAggregate if matches!(ty, Type::Int(_)) => {
                f.write_str(&wide_decimal(func.args(value).iter().filter_map(|&word| func.as_bits(word)).collect()))
            }
            Op::ConstAggregate => {
                let (mut separator, close) = self.brackets(ty);
                for &member in func.args(value) {
                    write!(f, "{separator}{} ", self.ty(func.ty(member)))?;
                    self.write_constant(f, func, member)?;
                    separator = ", ";
                }
                f.write_str(close)
            }
            _ => f.write_str("undef"),
        }
    }

    /// What `Op::Const` stands for.
    pub(super) fn scalar(&self, ty: Type, bits: u64) -> impl Display {
        from_fn(move |f| match ty {
            Type::Vector(..) if bits != 0 => {
                write!(f, "splat ({} {})", self.ty(ty.scalar()), number(ty.scalar(), bits))
            }
            Type::Int(_) | Type::Half | Type::Float | Type::Double => f.write_str(&number(ty, bits)),
            Type::Ptr(_) => f.write_str("null"),
            _ => f.write_str("zeroinitializer"),
        })
    }
}

fn number(ty: Type, bits: u64) -> String {
    match ty {
        Type::BOOL => (bits != 0).to_string(),
        Type::Int(width @ ..=64) => sign_extend(bits, width.into()).to_string(),
        Type::Int(_) => bits.to_string(),
        Type::Half => format!("0xH{bits:04X}"),
        // A conversion would make a signalling NaN quiet.
        Type::Float if ty.decode_float(bits).is_nan() => {
            format!("0x{:X}", bits >> 31 << 63 | 0x7ff << 52 | (bits & 0x7f_ffff) << 29)
        }
        _ => {
            let value = ty.decode_float(bits);
            let short = format!("{value:.6e}");
            match short.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
                Some((digits, Ok(exponent))) if short.parse() == Ok(value) => format!("{digits}e{exponent:+03}"),
                _ => format!("0x{:X}", if ty == Type::Double { bits } else { value.to_bits() }),
            }
        }
    }
}

/// The unsigned number with these 64-bit words, lowest first.
fn wide_decimal(mut words: Vec<u64>) -> String {
    let mut digits = Vec::new();
    while words.iter().any(|&word| word != 0) {
        let mut remainder = 0u128;
        for word in words.iter_mut().rev() {
            let dividend = remainder << 64 | u128::from(*word);
            (*word, remainder) = ((dividend / 10) as u64, dividend % 10);
        }
        digits.push(char::from(b'0' + remainder as u8));
    }
    digits.into_iter().rev().collect()
}
