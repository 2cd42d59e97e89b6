//! Variables in global and constant memory.

use ir::listing::LineKind;
use ir::{AddressSpace, Initializer, Listing, Module, Span, Symbol};

use crate::layout::Layout;

pub(super) fn globals(listing: &mut Listing, module: &Module, layout: &Layout) {
    for (id, global) in module.globals.iter() {
        let (bytes, addresses) = match &global.initializer {
            _ if global.space == AddressSpace::Local => continue,
            Initializer::Imported => continue,
            Initializer::Bytes { bytes, addresses } => (&bytes[..], &addresses[..]),
            Initializer::Undef | Initializer::Zero => (&[][..], &[][..]),
        };
        let (name, size) = (layout.symbol(Symbol::Global(id)), module.types.size(global.ty));
        let section = match global.is_constant {
            true if addresses.is_empty() => ".section .rodata,\"a\",@progbits",
            false if bytes.is_empty() => ".section .bss,\"aw\",@nobits",
            _ => ".data",
        };
        writeln!(listing, "\t{section}");
        super::visibility(listing, name, global.linkage);
        writeln!(listing, "\t.p2align {}\n\t.type {name},@object", global.align.bytes().ilog2().clamp(2, 16));
        listing.describe(LineKind::Declaration, global.span);
        writeln!(listing, "{name}:");
        let mut done = 0;
        for fixup in addresses {
            let offset = (fixup.offset as usize).clamp(done, bytes.len());
            raw(listing, &bytes[done..offset]);
            writeln!(listing, "\t.quad {}{:+}", layout.symbol(fixup.target), fixup.addend);
            done = bytes.len().min(offset + 8);
        }
        raw(listing, &bytes[done..]);
        if size > bytes.len() as u64 {
            writeln!(listing, "\t.zero {}", size - bytes.len() as u64);
        }
        listing.describe(LineKind::Directive, Span::NONE);
        writeln!(listing, "\t.size {name}, {size}");
    }
}

fn raw(listing: &mut Listing, bytes: &[u8]) {
    let (words, rest) = bytes.as_chunks::<4>();
    for row in words.chunks(8) {
        for (index, word) in row.iter().enumerate() {
            write!(listing, "{}{:#x}", if index == 0 { "\t.long " } else { ", " }, u32::from_le_bytes(*word));
        }
        listing.push('\n');
    }
    rest.iter().for_each(|byte| writeln!(listing, "\t.byte {byte}"));
}
