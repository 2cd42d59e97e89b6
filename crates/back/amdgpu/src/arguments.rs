//! Where a kernel's arguments lie, and the hidden ones that follow them in code object version 5.

use ir::{Align, Function, Module, Type};

/// Offsets among the hidden arguments.
pub(crate) mod hidden {
    pub(crate) const GROUP_COUNTS: u32 = 0;
    pub(crate) const GROUP_SIZES: u32 = 12;
    pub(crate) const REMAINDERS: u32 = 18;
    pub(crate) const GLOBAL_OFFSETS: u32 = 40;
    pub(crate) const DIMENSIONS: u32 = 64;
    pub(crate) const PRINTF_BUFFER: u32 = 72;
    pub(crate) const HOSTCALL_BUFFER: u32 = 80;
    pub(crate) const MULTIGRID_SYNC: u32 = 88;
    pub(crate) const HEAP: u32 = 96;
    pub(crate) const DEFAULT_QUEUE: u32 = 104;
    pub(crate) const COMPLETION_ACTION: u32 = 112;
    pub(crate) const DYNAMIC_LDS_SIZE: u32 = 120;
    pub(crate) const PRIVATE_BASE: u32 = 192;
    pub(crate) const SHARED_BASE: u32 = 196;
    pub(crate) const QUEUE: u32 = 200;
    pub(crate) const END: u32 = 256;
}

/// The segment that the runtime fills.
pub(crate) struct Arguments {
    /// The offset and size of each.
    pub places: Vec<(u32, u32)>,
    pub end: u32,
    pub align: u32,
}

impl Arguments {
    pub(crate) fn of(func: &Function, module: &Module) -> Arguments {
        let mut arguments = Arguments { places: Vec::new(), end: 0, align: 4 };
        for param in &func.params {
            let ty = param.by_value.unwrap_or(func.ty(param.value));
            let size = match ty.scalar() {
                Type::Ptr(space) => {
                    u64::from(ir::PointerWidths::SEGMENTED.of(space) / 8) * u64::from(ty.lanes().next_power_of_two())
                }
                Type::Image(_) | Type::Sampler | Type::Event | Type::Foreign(_) => 8,
                _ => module.types.size(ty),
            };
            let stated = param.align.filter(|_| param.by_value.is_some());
            let align = stated.unwrap_or(if ty.is_aggregate() {
                module.types.align(ty)
            } else {
                Align::of(size.next_power_of_two())
            });
            let offset = align.round_up(arguments.end.into()).min(1 << 30) as u32;
            arguments.places.push((offset, size.min(1 << 30) as u32));
            arguments.end = offset + size.min(1 << 30) as u32;
            arguments.align = arguments.align.max(align.bytes().min(1 << 30) as u32);
        }
        arguments
    }

    pub(crate) fn hidden_offset(&self) -> u32 {
        self.end.next_multiple_of(8)
    }
}
