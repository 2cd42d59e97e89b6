//! One launch of a kernel: the grid and the arguments.

use ir::{Result, Span, bail};

use crate::{Image, Pointer};

pub(crate) const MAX_GROUP_ITEMS: u64 = 1024;
pub(crate) const MAX_MEMORY_BYTES: u64 = 256 << 20;

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Buffer(Vec<u8>),
    /// A scalar, vector or struct, in OpenCL's layout.
    Value(Vec<u8>),
    /// The bytes of local memory behind a pointer.
    Local(u32),
    Image(Image),
    /// The `CLK_` bits.
    Sampler(u32),
}

impl Argument {
    /// The memory that a kernel can change.
    pub fn contents(&self) -> Option<&[u8]> {
        match self {
            Argument::Buffer(bytes) | Argument::Image(Image { bytes, .. }) => Some(bytes),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Launch {
    pub kernel: String,
    pub dimensions: u32,
    pub global_size: [u32; 3],
    pub local_size: [u32; 3],
    pub global_offset: [u64; 3],
    /// One for each of the kernel's parameters, and then a buffer for each of `pointers`.
    pub args: Vec<Argument>,
    pub pointers: Vec<Pointer>,
}

impl Launch {
    pub(crate) fn check(&self, parameter_count: usize, required_size: Option<[u32; 3]>) -> Result {
        if self.direct_count() != parameter_count {
            bail!(
                Span::NONE,
                "'{}' takes {parameter_count} arguments, but the launch has {}",
                self.kernel,
                self.direct_count()
            );
        }
        let divides =
            |axis: usize| self.global_size[axis] > 0 && self.global_size[axis].is_multiple_of(self.local_size[axis]);
        if !(0..3).all(divides) || !(1..=3).contains(&self.dimensions) {
            bail!(
                Span::NONE,
                "the local size {:?} must divide the global size {:?}, in 1 to 3 dimensions",
                self.local_size,
                self.global_size
            );
        }
        if product(self.local_size) > MAX_GROUP_ITEMS {
            bail!(Span::NONE, "a work-group can have at most {MAX_GROUP_ITEMS} items");
        }
        if let Some(required) = required_size.filter(|&required| required != self.local_size) {
            bail!(Span::NONE, "'{}' requires the local size {required:?}", self.kernel);
        }
        Ok(())
    }

    pub(crate) fn group_items(&self) -> u32 {
        product(self.local_size) as u32
    }

    pub(crate) fn group_counts(&self) -> [u32; 3] {
        [0, 1, 2].map(|axis| self.global_size[axis] / self.local_size[axis])
    }

    /// Each group's id, with the fraction of groups that come before it.
    pub(crate) fn groups(&self) -> impl Iterator<Item = ([u32; 3], f64)> + use<> {
        let (counts, total) = (self.group_counts(), product(self.group_counts()));
        (0..total).map(move |index| (coordinates(index, counts), index as f64 / total as f64))
    }

    pub(crate) fn local_id(&self, item: u32) -> [u32; 3] {
        coordinates(item.into(), self.local_size)
    }

    pub(crate) fn global_id(&self, group: [u32; 3], item: u32) -> [u64; 3] {
        let local = self.local_id(item);
        [0, 1, 2].map(|axis| {
            u64::from(group[axis] * self.local_size[axis] + local[axis]).wrapping_add(self.global_offset[axis])
        })
    }

    /// Such as `work-item (3, 1)`.
    pub(crate) fn describe_item(&self, group: [u32; 3], item: u32) -> String {
        let id = self.global_id(group, item).map(|coordinate| coordinate.to_string());
        if self.dimensions == 1 {
            format!("work-item {}", id[0])
        } else {
            format!("work-item ({})", id[..self.dimensions as usize].join(", "))
        }
    }
}

pub(crate) fn product(sizes: [u32; 3]) -> u64 {
    sizes.iter().fold(1u64, |product, &size| product.saturating_mul(size.into()))
}

pub(crate) fn coordinates(index: u64, sizes: [u32; 3]) -> [u32; 3] {
    let [x, y, _] = sizes.map(u64::from);
    [index % x, index / x % y, index / x / y].map(|coordinate| coordinate as u32)
}

/// Up to eight little-endian bytes.
pub(crate) fn write_bits(bytes: &mut [u8], bits: u64) {
    bytes.iter_mut().zip(bits.to_le_bytes()).for_each(|(byte, new)| *byte = new);
}

/// The same numbers on every host: SplitMix64.
pub(crate) struct Noise(pub(crate) u64);

impl Noise {
    pub(crate) fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub(crate) fn fill(&mut self, bytes: &mut [u8]) {
        bytes.chunks_mut(8).for_each(|chunk| write_bits(chunk, self.next()));
    }
}
