//! Memory as separate objects, each with the bits that have been given a value.
//!
//! A pointer remembers its object, so an access is checked against the right one however far it strays. One
//! that went through memory or an integer is matched by its address.

use std::ops::Range;

use ir::{AddressSpace, Result, Span, bail, bit_mask, little_endian};

use super::code::{Cell, Leaf};
use super::races::{Clock, Event, Shadow};
use crate::launch::{MAX_MEMORY_BYTES, write_bits};

const ALIGNMENT: u64 = 256;
const BYTES_PER_INSTRUCTION: u64 = 256;
/// When the race detector remembers this many words or bytes, which take 320 MiB, it starts afresh.
const MAX_SHADOW_SIZE: usize = 8 << 20;

pub(super) struct Object {
    pub(super) name: String,
    pub(super) space: AddressSpace,
    base: u64,
    bytes: Vec<u8>,
    undefined: Vec<u8>,
    /// Local memory that starts with a value keeps it for each group.
    initial: Option<Vec<u8>>,
    shadow: Shadow,
}

#[derive(Default)]
pub(super) struct Memory {
    /// In order of address.
    objects: Vec<Object>,
    total_bytes: u64,
    shadow_size: usize,
    /// What has been cleared for a new group or call.
    cleared_bytes: u64,
    pub(super) clock: Clock,
}

impl Memory {
    /// Gives a pointer to a new object. What `contents` leaves out is zero, and without it all is undefined.
    pub(super) fn allocate(
        &mut self,
        name: String,
        space: AddressSpace,
        size: u64,
        contents: Option<&[u8]>,
    ) -> Result<Cell> {
        self.total_bytes = self.total_bytes.saturating_add(size).saturating_add(ALIGNMENT);
        if self.total_bytes > 2 * MAX_MEMORY_BYTES {
            bail!(Span::NONE, "with {name} the run needs over 512 MiB of memory");
        }
        let base = self
            .objects
            .last()
            .map_or(1 << 16, |last| (last.base + last.bytes.len() as u64 + ALIGNMENT).next_multiple_of(ALIGNMENT));
        let mut bytes = contents.unwrap_or_default().to_vec();
        bytes.resize(size as usize, 0);
        let undefined = vec![if contents.is_some() { 0 } else { 0xff }; bytes.len()];
        let initial = (space == AddressSpace::Local && contents.is_some()).then(|| bytes.clone());
        self.objects.push(Object { name, space, base, bytes, undefined, initial, shadow: Shadow::default() });
        Ok(Cell { bits: base, undefined: 0, object: self.objects.len() as u32 })
    }

    pub(super) fn object(&self, id: u32) -> &Object {
        &self.objects[id as usize - 1]
    }

    pub(super) fn bytes_mut(&mut self, id: u32) -> &mut [u8] {
        &mut self.objects[id as usize - 1].bytes
    }

    pub(super) fn take(&mut self, id: u32) -> Vec<u8> {
        std::mem::take(&mut self.objects[id as usize - 1].bytes)
    }

    pub(super) fn forget(&mut self, id: u32) {
        let undefined = &mut self.objects[id as usize - 1].undefined;
        undefined.fill(0xff);
        self.cleared_bytes += undefined.len() as u64;
    }

    /// How many instructions take as long as clearing memory has.
    pub(super) fn clearing_cost(&self) -> u64 {
        self.cleared_bytes / BYTES_PER_INSTRUCTION
    }

    pub(super) fn start_group(&mut self, items: u32) {
        self.clock.start_group(items);
        for object in self.objects.iter_mut().filter(|object| object.space == AddressSpace::Local) {
            self.cleared_bytes += object.bytes.len() as u64;
            self.shadow_size -= std::mem::take(&mut object.shadow).size;
            object.undefined.fill(if object.initial.is_some() { 0 } else { 0xff });
            object.bytes.iter_mut().zip(object.initial.iter().flatten()).for_each(|(byte, &initial)| *byte = initial);
        }
    }

    /// The object and offset of `size` bytes, or what is wrong with them.
    #[inline]
    pub(super) fn locate(&self, pointer: Cell, size: u64, verb: &str) -> Result<(u32, usize), String> {
        let id = if pointer.object != 0 {
            pointer.object
        } else {
            self.objects.partition_point(|object| object.base <= pointer.bits) as u32
        };
        if id == 0 {
            return Err(format!("this {verb} through a null pointer"));
        }
        let object = self.object(id);
        match pointer
            .bits
            .checked_sub(object.base)
            .filter(|offset| offset.saturating_add(size) <= object.bytes.len() as u64)
        {
            Some(offset) => Ok((id, offset as usize)),
            None => {
                let offset = pointer.bits.wrapping_sub(object.base) as i64;
                Err(format!(
                    "out of bounds: this {verb} {size} bytes at offset {offset} of {}, which has {} bytes",
                    object.name,
                    object.bytes.len()
                ))
            }
        }
    }

    /// Forgets every access if too many are remembered, and says whether it did.
    pub(super) fn forget_accesses_if_full(&mut self) -> bool {
        if self.shadow_size <= MAX_SHADOW_SIZE {
            return false;
        }
        for object in &mut self.objects {
            object.shadow = Shadow::default();
        }
        self.shadow_size = 0;
        true
    }

    /// Records an access, and gives an earlier one that it races with.
    pub(super) fn note_access(&mut self, id: u32, bytes: Range<usize>, event: Event, repeats: bool) -> Option<Event> {
        let Object { shadow, space, .. } = &mut self.objects[id as usize - 1];
        self.shadow_size -= shadow.size;
        let race = shadow.access(bytes, event, (*space != AddressSpace::Local, repeats), &self.clock);
        self.shadow_size += shadow.size;
        race
    }

    #[inline]
    pub(super) fn read(&self, id: u32, offset: usize, leaf: Leaf) -> Cell {
        let object = self.object(id);
        Cell { bits: get(&object.bytes[offset..], leaf), undefined: get(&object.undefined[offset..], leaf), object: 0 }
    }

    #[inline]
    pub(super) fn write(&mut self, id: u32, offset: usize, leaf: Leaf, cell: Cell) {
        let object = &mut self.objects[id as usize - 1];
        put(&mut object.bytes[offset..], leaf, cell.bits);
        put(&mut object.undefined[offset..], leaf, cell.undefined);
    }

    pub(super) fn copy(&mut self, (to, to_offset): (u32, usize), (from, from_offset): (u32, usize), size: usize) {
        let source = self.object(from);
        let [bytes, undefined] = [&source.bytes, &source.undefined].map(|all| all[from_offset..][..size].to_vec());
        let target = &mut self.objects[to as usize - 1];
        target.bytes[to_offset..][..size].copy_from_slice(&bytes);
        target.undefined[to_offset..][..size].copy_from_slice(&undefined);
    }

    /// The text up to the first zero.
    pub(super) fn string(&self, pointer: Cell) -> Option<String> {
        let (id, offset) = self.locate(pointer, 0, "reads").ok()?;
        Some(String::from_utf8_lossy(self.object(id).bytes[offset..].split(|&byte| byte == 0).next()?).into())
    }
}

#[inline]
pub(super) fn get(bytes: &[u8], Leaf { first_bit, bits }: Leaf) -> u64 {
    if first_bit % 8 == 0 {
        return little_endian(&bytes[first_bit as usize / 8..][..bits.div_ceil(8) as usize]) & bit_mask(bits);
    }
    (first_bit..first_bit + u64::from(bits))
        .rev()
        .fold(0, |value, bit| value << 1 | u64::from(bytes[bit as usize / 8] >> (bit % 8) & 1))
}

/// A leaf that starts a byte clears the rest of its last one, so leaves must be written in order.
#[inline]
pub(super) fn put(bytes: &mut [u8], Leaf { first_bit, bits }: Leaf, value: u64) {
    if first_bit % 8 == 0 {
        return write_bits(&mut bytes[first_bit as usize / 8..][..bits.div_ceil(8) as usize], value & bit_mask(bits));
    }
    for (index, bit) in (first_bit..first_bit + u64::from(bits)).enumerate() {
        let byte = &mut bytes[bit as usize / 8];
        *byte = *byte & bit_mask((bit % 8) as u32) as u8 | ((value >> index & 1) as u8) << (bit % 8);
    }
}
