//! A global's initial bytes and addresses, as a constant.

use ir::{AddressFixup, AddressSpace, Function, Listing, Symbol, Type};

use super::{Printer, identifier, quoted};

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

    /// Prints a type and a value. The type is the global's own unless that would lose something, as that of a union's
    /// one member may of another's value.
    pub(super) fn print_typed(&mut self, out: &mut Listing, ty: Type) {
        if self.held_by(ty, 0) == count_nonzero(self.bytes) + self.addresses.len() {
            write!(out, "{} ", self.printer.ty(ty));
            self.print(out, ty, 0);
        } else {
            self.print_packed(out);
        }
    }

    /// How many of the addresses, and of the bytes that are not zero, an object at `offset` has a place for.
    fn held_by(&self, ty: Type, offset: u64) -> usize {
        let types = &self.printer.module.types;
        let bytes = self.bytes_of(ty, offset);
        match ty {
            Type::Ptr(_) => self.addresses.contains_key(&offset).into(),
            _ if self.has_members_to_print(ty, bytes) => {
                let members = (0..types.member_count(ty)).map(|index| types.member(ty, index));
                members.map(|(member, distance)| self.held_by(member, offset + distance)).sum()
            }
            _ => count_nonzero(bytes),
        }
    }

    fn bytes_of(&self, ty: Type, offset: u64) -> &'p [u8] {
        &self.bytes[offset as usize..][..self.printer.module.types.store_size(ty) as usize]
    }

    fn has_members_to_print(&self, ty: Type, bytes: &[u8]) -> bool {
        let is_zero = bytes.iter().all(|&byte| byte == 0) && (self.addresses.is_empty() || bytes.is_empty());
        !is_zero && (ty.is_aggregate() || ty.address_space().is_some())
    }

    /// As a packed struct of the addresses, and the bytes between them.
    fn print_packed(&mut self, out: &mut Listing) {
        let (printer, module) = (self.printer, self.printer.module);
        let (mut types, mut values, mut offset) = (Vec::new(), Listing::default(), 0);
        while offset < self.bytes.len() as u64 {
            values.push_str(if offset == 0 { "" } else { ", " });
            if let Some(fixup) = self.addresses.get(&offset) {
                let ty = self.own_type(fixup).unwrap_or(Type::Ptr(AddressSpace::Global));
                types.push(printer.ty(ty).to_string());
                write!(values, "{} ", printer.ty(ty));
                self.print_address(&mut values, ty, offset);
                offset += module.types.size(ty);
            } else {
                let length =
                    (offset..self.bytes.len() as u64).take_while(|at| !self.addresses.contains_key(at)).count();
                types.push(format!("[{length} x i8]"));
                write!(values, "[{length} x i8] c{}", quoted(&self.bytes[offset as usize..][..length]));
                offset += length as u64;
            }
        }
        write!(out, "<{{ {} }}> <{{ {} }}>", types.join(", "), values.into_text());
    }

    /// A function's address takes any type.
    fn own_type(&self, fixup: &AddressFixup) -> Option<Type> {
        let Symbol::Global(global) = fixup.target else { return None };
        Some(Type::Ptr(self.printer.module.globals[global].space))
    }

    fn print(&mut self, out: &mut Listing, ty: Type, offset: u64) {
        let (printer, types) = (self.printer, &self.printer.module.types);
        let bytes = self.bytes_of(ty, offset);
        let has_members = self.has_members_to_print(ty, bytes);
        match ty {
            Type::Ptr(_) => self.print_address(out, ty, offset),
            Type::Array(array) if has_members && types.array_parts(array).0 == Type::I8 => {
                write!(out, "c{}", quoted(bytes))
            }
            _ if has_members => {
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
        let own = self.own_type(fixup).unwrap_or(ty);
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

fn count_nonzero(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte != 0).count()
}
