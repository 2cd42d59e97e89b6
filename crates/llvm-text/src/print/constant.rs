//! Constants, in instructions and in the images of globals.

use std::fmt::{Display, Formatter, from_fn};

use ir::{AddressFixup, Function, Listing, Op, Symbol, Type, Value, sign_extend};

use super::{Printer, identifier, quoted};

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

/// A global's bytes, to be printed by its type.
pub(super) struct Image<'p> {
    printer: &'p Printer<'p>,
    bytes: &'p [u8],
    addresses: rustc_hash::FxHashMap<u64, &'p AddressFixup>,
    scratch: Function,
}

impl<'p> Image<'p> {
    pub(super) fn new(printer: &'p Printer<'p>, bytes: &'p [u8], addresses: &'p [AddressFixup]) -> Image<'p> {
        let addresses = addresses.iter().map(|fixup| (fixup.offset, fixup)).collect();
        Image { printer, bytes, addresses, scratch: Function::new("".into(), Type::Void) }
    }

    pub(super) fn print(&mut self, out: &mut Listing, ty: Type, offset: u64) {
        let (printer, types) = (self.printer, &self.printer.module.types);
        let bytes = &self.bytes[offset as usize..][..types.store_size(ty) as usize];
        let is_zero = bytes.iter().all(|&byte| byte == 0) && (self.addresses.is_empty() || bytes.is_empty());
        match ty {
            Type::Ptr(_) => self.print_address(out, ty, offset),
            Type::Array(array) if !is_zero && types.array_parts(array).0 == Type::I8 => {
                write!(out, "c{}", quoted(bytes))
            }
            _ if !is_zero && (ty.is_aggregate() || ty.address_space().is_some()) => {
                let (mut separator, close) = printer.brackets(ty);
                for (member, distance) in (0..types.member_count(ty)).map(|index| types.member(ty, index)) {
                    write!(out, "{}{} ", std::mem::replace(&mut separator, ", "), printer.ty(member));
                    self.print(out, member, offset + distance);
                }
                out.push_str(close);
            }
            _ => match self.scratch.constant_from_bytes(ty, bytes, types) {
                Some(value) => write!(out, "{}", printer.constant(&self.scratch, value)),
                None => out.push_str("undef"),
            },
        }
    }

    fn print_address(&self, out: &mut Listing, ty: Type, offset: u64) {
        let Some(fixup) = self.addresses.get(&offset) else { return out.push_str("null") };
        let (printer, module) = (self.printer, self.printer.module);
        let own = if let Symbol::Global(global) = fixup.target { Type::Ptr(module.globals[global].space) } else { ty };
        let mut text = format!("@{}", identifier(module.symbol_name(fixup.target)));
        if fixup.addend != 0 {
            text = format!("getelementptr (i8, {} {text}, i64 {})", printer.ty(own), fixup.addend);
        }
        if own != ty {
            text = format!("addrspacecast ({} {text} to {})", printer.ty(own), printer.ty(ty));
        }
        out.push_str(&text);
    }
}
