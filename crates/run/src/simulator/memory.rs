//! The device's address space.

use crate::Argument;
use crate::launch::Noise;

/// Allocations lie this far apart.
const SPACING: u64 = 1 << 34;

/// Each starts just below a multiple of 2^32, so that code that drops a carry goes astray.
const fn base_of(index: usize) -> u64 {
    (index as u64 + 1) * SPACING - 256
}

pub(super) const DATA_BASE: u64 = base_of(0);
pub(super) const CODE_BASE: u64 = 0x1000;
pub(super) const SCRATCH_BASE: u64 = 0x7000_0000_0000;
pub(super) const LDS_APERTURE: u64 = 1 << 48;
pub(super) const SCRATCH_APERTURE: u64 = 2 << 48;

pub(super) struct Memory {
    /// The program's data first. Each is a buffer or an image, with a name for faults.
    pub(super) allocations: Vec<(Argument, String)>,
    pub(super) lds: Vec<u8>,
    pub(super) noise: Noise,
}

/// Some memory, and an offset that may or may not lie in it.
pub(super) struct Place<'m> {
    pub(super) bytes: &'m mut [u8],
    pub(super) offset: i64,
    pub(super) name: &'m str,
}

impl Memory {
    pub(super) fn new(data: &[u8]) -> Memory {
        Memory {
            allocations: vec![(Argument::Buffer(data.to_vec()), "the program's data".into())],
            lds: Vec::new(),
            noise: Noise(1),
        }
    }

    pub(super) fn next_address(&self) -> u64 {
        base_of(self.allocations.len())
    }

    pub(super) fn allocate(&mut self, contents: Argument, name: String) -> u64 {
        let address = self.next_address();
        self.allocations.push((contents, name));
        address
    }

    /// The allocation that is nearest to an address.
    pub(super) fn find(&mut self, address: u64) -> Option<(&mut Argument, i64, &str)> {
        let index = usize::try_from((address.wrapping_add(SPACING / 2) / SPACING).checked_sub(1)?).ok()?;
        let (contents, name) = self.allocations.get_mut(index)?;
        Some((contents, address.wrapping_sub(base_of(index)) as i64, name))
    }

    pub(super) fn global(&mut self, address: u64) -> Result<Place<'_>, String> {
        match self.find(address) {
            Some((Argument::Buffer(bytes), offset, name)) => Ok(Place { bytes, offset, name }),
            _ => Err(format!("the address {address:#x} is outside every buffer")),
        }
    }
}

impl Place<'_> {
    /// Compilers widen loads, so one may run past the end within its aligned block, of 16 bytes or its own size, and finds garbage there.
    pub(super) fn read(&self, into: &mut [u8]) -> Result<(), String> {
        let end = self.bytes.len().next_multiple_of(into.len().next_power_of_two().max(16));
        let start = usize::try_from(self.offset).ok().filter(|start| start.saturating_add(into.len()) <= end);
        let start = start.ok_or_else(|| self.overrun("reads", into.len()))?.min(self.bytes.len());
        let count = into.len().min(self.bytes.len() - start);
        into[..count].copy_from_slice(&self.bytes[start..start + count]);
        into[count..].fill(0xcd);
        Ok(())
    }

    pub(super) fn write(&mut self, from: &[u8]) -> Result<(), String> {
        let start =
            usize::try_from(self.offset).ok().filter(|start| start.saturating_add(from.len()) <= self.bytes.len());
        let start = start.ok_or_else(|| self.overrun("writes", from.len()))?;
        self.bytes[start..start + from.len()].copy_from_slice(from);
        Ok(())
    }

    fn overrun(&self, verb: &str, count: usize) -> String {
        format!(
            "out of bounds: this {verb} {count} bytes at offset {} of {}, which has {} bytes",
            self.offset,
            self.name,
            self.bytes.len()
        )
    }
}
