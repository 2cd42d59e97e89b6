//! The layouts of instruction words, as far as they tell one instruction from another.

use crate::Generation::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Encoding {
    Sop1,
    Sop2,
    Sopc,
    Sopk,
    Sopp,
    Smem,
    Vop1,
    Vop2,
    Vopc,
    Vop3,
    Vop3p,
    Ds,
    Flat,
    Global,
    Scratch,
    Buffer,
}

/// Where an encoding keeps its opcode in an instruction's first word, and the bits that mark the encoding there.
#[derive(Clone, Copy, Debug)]
pub struct OpcodeField {
    pub marker: u32,
    pub marker_mask: u32,
    pub shift: u32,
    pub bits: u32,
}

impl OpcodeField {
    /// The marker is the highest `marker_bits` bits.
    const fn new(marker: u32, marker_bits: u32, shift: u32, bits: u32) -> OpcodeField {
        OpcodeField { marker: marker << (32 - marker_bits), marker_mask: u32::MAX << (32 - marker_bits), shift, bits }
    }

    /// Adds the two bits that choose flat, scratch or global memory.
    const fn with_segment(self, segment: u32, shift: u32) -> OpcodeField {
        OpcodeField { marker: self.marker | segment << shift, marker_mask: self.marker_mask | 0b11 << shift, ..self }
    }

    pub fn opcode_in(self, word: u32) -> u32 {
        word >> self.shift & ((1 << self.bits) - 1)
    }
}

impl Encoding {
    pub const ALL: [Encoding; 16] = {
        use Encoding::*;
        [Sop1, Sop2, Sopc, Sopk, Sopp, Smem, Vop1, Vop2, Vopc, Vop3, Vop3p, Ds, Flat, Global, Scratch, Buffer]
    };

    pub fn name(self) -> &'static str {
        match self {
            Encoding::Sop1 => "sop1",
            Encoding::Sop2 => "sop2",
            Encoding::Sopc => "sopc",
            Encoding::Sopk => "sopk",
            Encoding::Sopp => "sopp",
            Encoding::Smem => "smem",
            Encoding::Vop1 => "vop1",
            Encoding::Vop2 => "vop2",
            Encoding::Vopc => "vopc",
            Encoding::Vop3 => "vop3",
            Encoding::Vop3p => "vop3p",
            Encoding::Ds => "ds",
            Encoding::Flat => "flat",
            Encoding::Global => "global",
            Encoding::Scratch => "scratch",
            Encoding::Buffer => "buffer",
        }
    }

    pub fn from_name(name: &str) -> Option<Encoding> {
        Encoding::ALL.into_iter().find(|encoding| encoding.name() == name)
    }

    /// The vector encodings of one word, which the suffix `_e32` names.
    pub fn is_short_vector(self) -> bool {
        matches!(self, Encoding::Vop1 | Encoding::Vop2 | Encoding::Vopc)
    }

    pub fn is_vector_alu(self) -> bool {
        self.is_short_vector() || matches!(self, Encoding::Vop3 | Encoding::Vop3p)
    }

    /// `None` if the generation lacks the encoding.
    pub fn opcode_field(self, generation: Generation) -> Option<OpcodeField> {
        let field = OpcodeField::new;
        Some(match (self, generation) {
            (Encoding::Sop1, _) => field(0b1_0111_1101, 9, 8, 8),
            (Encoding::Sop2, _) => field(0b10, 2, 23, 7),
            (Encoding::Sopc, _) => field(0b1_0111_1110, 9, 16, 7),
            (Encoding::Sopk, _) => field(0b1011, 4, 23, 5),
            (Encoding::Sopp, _) => field(0b1_0111_1111, 9, 16, 7),
            (Encoding::Smem, Gfx6 | Gfx7) => field(0b1_1000, 5, 22, 5),
            (Encoding::Smem, Gfx8 | Gfx9) => field(0b11_0000, 6, 18, 8),
            (Encoding::Smem, Gfx10 | Gfx11) => field(0b11_1101, 6, 18, 8),
            (Encoding::Smem, Gfx12) => field(0b11_1101, 6, 13, 6),
            (Encoding::Vop1, _) => field(0b011_1111, 7, 9, 8),
            (Encoding::Vop2, _) => field(0b0, 1, 25, 6),
            (Encoding::Vopc, _) => field(0b011_1110, 7, 17, 8),
            (Encoding::Vop3, Gfx6 | Gfx7) => field(0b11_0100, 6, 17, 9),
            (Encoding::Vop3, Gfx8 | Gfx9) => field(0b11_0100, 6, 16, 10),
            (Encoding::Vop3, _) => field(0b11_0101, 6, 16, 10),
            (Encoding::Vop3p, Gfx6 | Gfx7 | Gfx8) => return None,
            (Encoding::Vop3p, Gfx9) => field(0b1_1010_0111, 9, 16, 7),
            (Encoding::Vop3p, _) => field(0b1100_1100, 8, 16, 7),
            (Encoding::Ds, Gfx8 | Gfx9) => field(0b11_0110, 6, 17, 8),
            (Encoding::Ds, _) => field(0b11_0110, 6, 18, 8),
            (Encoding::Buffer, Gfx11) => field(0b11_1000, 6, 18, 8),
            (Encoding::Buffer, Gfx12) => field(0b11_0001, 6, 14, 8),
            (Encoding::Buffer, _) => field(0b11_1000, 6, 18, 7),
            (Encoding::Flat | Encoding::Scratch | Encoding::Global, _) => return self.flat_field(generation),
        })
    }

    fn flat_field(self, generation: Generation) -> Option<OpcodeField> {
        let segment = match self {
            Encoding::Scratch => 1,
            Encoding::Global => 2,
            _ => 0,
        };
        let before_gfx12 = OpcodeField::new(0b11_0111, 6, 18, 7);
        match generation {
            Gfx6 => None,
            Gfx7 | Gfx8 => (self == Encoding::Flat).then_some(before_gfx12),
            Gfx9 | Gfx10 => Some(before_gfx12.with_segment(segment, 14)),
            Gfx11 => Some(before_gfx12.with_segment(segment, 16)),
            Gfx12 => Some(OpcodeField::new(0b11_1011, 6, 14, 8).with_segment(segment, 24)),
        }
    }

    /// The encoding of the instruction that starts with this word. Some markers begin with others, and the longest wins.
    pub fn of_word(word: u32, generation: Generation) -> Option<(Encoding, OpcodeField)> {
        let fields =
            Encoding::ALL.into_iter().filter_map(|encoding| Some((encoding, encoding.opcode_field(generation)?)));
        fields.filter(|(_, field)| word & field.marker_mask == field.marker).max_by_key(|(_, field)| field.marker_mask)
    }
}
