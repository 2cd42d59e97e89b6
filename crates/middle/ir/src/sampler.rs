//! What the `CLK_` bits of a literal sampler mean.

/// What a coordinate outside the image reads, in the order of OpenCL's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addressing {
    Undefined,
    ClampToEdge,
    ClampToBorder,
    Repeat,
    MirroredRepeat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SamplerBits(pub u64);

impl SamplerBits {
    /// Whether coordinates run from 0 to 1, or else count texels.
    pub fn is_normalized(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn normalized(self) -> SamplerBits {
        SamplerBits(self.0 | 1)
    }

    pub fn is_linear(self) -> bool {
        self.0 & 0x20 != 0
    }

    /// Only normalised coordinates can repeat.
    pub fn addressing(self) -> Addressing {
        match self.0 >> 1 & 7 {
            1 => Addressing::ClampToEdge,
            2 => Addressing::ClampToBorder,
            3 if self.is_normalized() => Addressing::Repeat,
            4 if self.is_normalized() => Addressing::MirroredRepeat,
            _ => Addressing::Undefined,
        }
    }
}
