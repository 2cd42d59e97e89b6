//! Images and how they are sampled, after section 8.2 of the OpenCL 1.2 specification.

use ir::{ImageType, Type, little_endian};

use crate::launch::write_bits;

/// What each of a texel's four channels holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channels {
    Float,
    Signed,
    Unsigned,
    /// A byte that stands for a float from 0 to 1.
    Normalized8,
}

impl Channels {
    pub(crate) fn scalar(self) -> Type {
        [Type::Float, Type::I32, Type::I32, Type::I8][self as usize]
    }

    /// The `CLK_` constant.
    pub(crate) fn data_type(self) -> u32 {
        [0x10de, 0x10d9, 0x10dc, 0x10d2][self as usize]
    }
}

/// `CLK_RGBA`, the order of every image.
pub(crate) const CHANNEL_ORDER: u32 = 0x10b5;

#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub ty: ImageType,
    pub channels: Channels,
    /// An array's layers lie along the first axis that its images do not use.
    pub size: [u32; 3],
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Addressing {
    ClampToEdge,
    /// Outside is transparent black.
    Border,
    Repeat,
    Mirror,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sampler {
    pub(crate) is_normalized: bool,
    pub(crate) is_linear: bool,
    pub(crate) addressing: Addressing,
    /// A texture unit works with 1/256 of a texel, and takes no care over ties where the image is mirrored.
    pub(crate) rounds_coordinates: bool,
}

impl Sampler {
    /// From the `CLK_` bits.
    pub(crate) fn from_bits(bits: u32) -> Sampler {
        let addressing = match bits & 0xe {
            4 => Addressing::Border,
            6 => Addressing::Repeat,
            8 => Addressing::Mirror,
            _ => Addressing::ClampToEdge,
        };
        Sampler { is_normalized: bits & 1 != 0, is_linear: bits & 0x20 != 0, addressing, rounds_coordinates: false }
    }

    /// A coordinate in texels. One that repeats is first folded into the image, which settles a tie between two texels.
    fn position(self, coordinate: f32, size: u32) -> f32 {
        const STEPS_IN_TEXEL: f32 = 256.0;
        // Blending is left exact, since the weights are not OpenCL's to name and the two engines should agree.
        if self.rounds_coordinates && !self.is_linear {
            let position = if self.is_normalized { coordinate * size as f32 } else { coordinate };
            return libm::rintf(position * STEPS_IN_TEXEL) / STEPS_IN_TEXEL;
        }
        let folded = match self.addressing {
            _ if !self.is_normalized => return coordinate,
            Addressing::Repeat => coordinate - libm::floorf(coordinate),
            Addressing::Mirror => (coordinate - 2.0 * libm::rintf(0.5 * coordinate)).abs(),
            Addressing::ClampToEdge | Addressing::Border => coordinate,
        };
        folded * size as f32
    }

    fn wrap(self, index: i64, size: u32) -> i64 {
        let size = i64::from(size);
        match self.addressing {
            Addressing::ClampToEdge => index.clamp(0, size - 1),
            Addressing::Border => index,
            Addressing::Repeat => index.rem_euclid(size),
            Addressing::Mirror => index.rem_euclid(2 * size).min((-1 - index).rem_euclid(2 * size)),
        }
    }
}

/// The bits of four floats or integers.
pub(crate) type Texel = [u32; 4];

/// Two neighbouring texels along one axis.
struct Tap {
    indices: [i64; 2],
    second_weight: f32,
}

impl Image {
    /// Not counting the layers.
    pub(crate) fn axes(&self) -> usize {
        usize::from(self.ty.coordinates()) - usize::from(self.ty.arrayed)
    }

    pub(crate) fn coordinate_count(&self) -> usize {
        usize::from(self.ty.coordinates()).min(3)
    }

    fn texel_range(&self, at: [i64; 3]) -> Option<std::ops::Range<usize>> {
        let step = |index: usize, axis: usize| {
            Some(
                index * self.size[axis] as usize
                    + u32::try_from(at[axis]).ok().filter(|&at| at < self.size[axis])? as usize,
            )
        };
        let bytes = self.channels.scalar().bits() as usize / 2;
        (0..3)
            .rev()
            .try_fold(0, step)
            .map(|index| index * bytes..(index + 1) * bytes)
            .filter(|range| range.end <= self.bytes.len())
    }

    /// `None` outside the image.
    pub(crate) fn read(&self, at: [i64; 3]) -> Option<Texel> {
        let bytes = &self.bytes[self.texel_range(at)?];
        Some(std::array::from_fn(|channel| match self.channels {
            Channels::Normalized8 => (f32::from(bytes[channel]) / 255.0).to_bits(),
            _ => little_endian(&bytes[4 * channel..][..4]) as u32,
        }))
    }

    pub(crate) fn write(&mut self, at: [i64; 3], texel: Texel) -> Option<()> {
        let range = self.texel_range(at)?;
        for (bytes, bits) in self.bytes[range.clone()].chunks_mut(range.len() / 4).zip(texel) {
            let stored = if self.channels == Channels::Normalized8 {
                (libm::rintf(f32::from_bits(bits) * 255.0) as u8).into()
            } else {
                bits
            };
            write_bits(bytes, stored.into());
        }
        Some(())
    }

    pub(crate) fn sample(&self, sampler: Sampler, coordinates: [f32; 3]) -> Texel {
        self.filter(sampler, coordinates, [0; 3], |texel| texel)
    }

    /// For each axis, the two texels around a position. `offsets` move it by whole texels.
    fn taps(&self, sampler: Sampler, coordinates: [f32; 3], offsets: [i64; 3], is_blended: bool) -> [Tap; 3] {
        std::array::from_fn(|axis| {
            let size = self.size[axis];
            if axis >= self.axes() {
                let layer = (libm::rintf(coordinates[axis]) as i64).clamp(0, i64::from(size) - 1);
                return Tap { indices: [layer; 2], second_weight: 0.0 };
            }
            let position = sampler.position(coordinates[axis], size) - if is_blended { 0.5 } else { 0.0 };
            let first = i64::from(libm::floorf(position) as i32) + offsets[axis];
            let indices = [first, first + 1].map(|index| sampler.wrap(index, size));
            Tap { indices, second_weight: position - libm::floorf(position) }
        })
    }

    /// Bit `n` of `corner` chooses between the two texels of axis `n`.
    fn corner(&self, taps: &[Tap; 3], corner: usize) -> Texel {
        self.read(std::array::from_fn(|axis| taps[axis].indices[corner >> axis & 1])).unwrap_or_default()
    }

    /// The four texels that a linear filter would blend, anticlockwise from the lower left.
    pub(crate) fn gather(&self, sampler: Sampler, coordinates: [f32; 3], offsets: [i64; 3]) -> [Texel; 4] {
        let taps = self.taps(Sampler { is_linear: true, ..sampler }, coordinates, offsets, true);
        [0b10, 0b11, 0b01, 0b00].map(|corner| self.corner(&taps, corner))
    }

    /// Samples the image as if `convert` had been applied to each texel.
    pub(crate) fn filter(
        &self,
        sampler: Sampler,
        coordinates: [f32; 3],
        offsets: [i64; 3],
        convert: impl Fn(Texel) -> Texel,
    ) -> Texel {
        let is_blended = sampler.is_linear && !matches!(self.channels, Channels::Signed | Channels::Unsigned);
        let taps = self.taps(sampler, coordinates, offsets, is_blended);
        let corner = |corner: usize| convert(self.corner(&taps, corner));
        if !is_blended {
            return corner(0);
        }
        let weight = |corner: usize| {
            let along = |axis: usize| match taps[axis].second_weight {
                weight if corner >> axis & 1 == 1 => weight,
                weight => 1.0 - weight,
            };
            (0..3).map(along).product::<f32>()
        };
        std::array::from_fn(|channel| {
            (0..1 << self.axes())
                .map(|index| weight(index) * f32::from_bits(corner(index)[channel]))
                .sum::<f32>()
                .to_bits()
        })
    }
}
