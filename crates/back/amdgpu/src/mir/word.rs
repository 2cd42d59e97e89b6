//! Operands. Every value is cut into 32-bit words, each with a life of its own, as in Mesa's NAK.
//! An operand of several words asks the allocator for consecutive registers.

use std::ops::{Deref, DerefMut};

use bitflags::bitflags;
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Bank {
    Scalar,
    Vector,
}

/// A register, by the number that instructions encode it with.
pub(crate) type Reg = u16;

pub(crate) mod reg {
    use super::Reg;

    pub(crate) const FLAT_SCRATCH: Reg = 108;
    pub(crate) const VCC: Reg = 106;
    pub(crate) const TTMP7: Reg = 115;
    pub(crate) const TTMP9: Reg = 117;
    pub(crate) const M0: Reg = 124;
    pub(crate) const NULL: Reg = 125;
    pub(crate) const EXEC: Reg = 126;
    pub(crate) const SHARED_BASE: Reg = 234;
    pub(crate) const PRIVATE_BASE: Reg = 236;
    pub(crate) const V0: Reg = 256;
    pub(crate) const COUNT: usize = 512;
    pub(crate) const NONE: Reg = Reg::MAX;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Sgpr,
    Vgpr,
    Constant,
    Undef,
    /// A register that is not allocated, such as `exec`.
    Physical,
    /// An address that an instruction does without.
    Off,
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub(crate) struct Marks: u8 {
        /// Continues the operand of the word before.
        const JOINED = 1 << 0;
        /// On an operand's last word: the hardware negates the float.
        const NEGATE = 1 << 1;
        /// On an operand's last word: the hardware takes the float's absolute value, before any negation.
        const ABSOLUTE = 1 << 2;
        /// Must be in the register that it names.
        const FIXED = 1 << 3;
        /// The last use of a temporary, or a result that nothing uses.
        const KILL = 1 << 4;
        /// Legalisation must bring it to a VGPR.
        const VECTOR = 1 << 5;
        /// Legalisation must bring it to an SGPR.
        const SCALAR = 1 << 6;

        const MODIFIERS = Self::NEGATE.bits() | Self::ABSOLUTE.bits();
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Word {
    /// A temporary's number, or a constant's bits.
    pub value: u32,
    pub reg: Reg,
    pub kind: Kind,
    pub marks: Marks,
}

pub(crate) type Words = SmallVec<[Word; 2]>;

impl Word {
    pub(crate) const UNDEF: Word = Word::new(Kind::Undef, 0);
    pub(crate) const OFF: Word = Word::new(Kind::Off, 0);

    const fn new(kind: Kind, value: u32) -> Word {
        Word { value, reg: reg::NONE, kind, marks: Marks::empty() }
    }

    pub(crate) const fn constant(bits: u32) -> Word {
        Word::new(Kind::Constant, bits)
    }

    pub(crate) const fn temp(bank: Bank, number: u32) -> Word {
        Word::new(if let Bank::Scalar = bank { Kind::Sgpr } else { Kind::Vgpr }, number)
    }

    pub(crate) const fn physical(reg: Reg) -> Word {
        Word { reg, ..Word::new(Kind::Physical, reg as u32) }
    }

    pub(crate) fn bank(self) -> Option<Bank> {
        match self.kind {
            Kind::Sgpr => Some(Bank::Scalar),
            Kind::Vgpr => Some(Bank::Vector),
            _ => None,
        }
    }

    pub(crate) fn is_temp(self) -> bool {
        self.bank().is_some()
    }

    pub(crate) fn is_in(self, bank: Bank) -> bool {
        self.bank() == Some(bank)
    }

    /// A temporary's index in a side table.
    pub(crate) fn index(self) -> usize {
        self.value as usize
    }

    pub(crate) fn is_vgpr(self) -> bool {
        self.kind == Kind::Vgpr || self.kind == Kind::Physical && self.reg >= reg::V0
    }

    pub(crate) fn is_register(self) -> bool {
        matches!(self.kind, Kind::Sgpr | Kind::Vgpr | Kind::Physical)
    }

    /// An undefined word counts as zero.
    pub(crate) fn as_constant(self) -> Option<u32> {
        matches!(self.kind, Kind::Constant | Kind::Undef).then_some(self.value)
    }

    pub(crate) fn has(self, marks: Marks) -> bool {
        self.marks.intersects(marks)
    }

    pub(crate) fn with(self, marks: Marks) -> Word {
        Word { marks: self.marks | marks, ..self }
    }

    pub(crate) fn at(self, reg: Reg) -> Word {
        Word { reg, ..self }
    }

    pub(crate) fn fixed(self, reg: Reg) -> Word {
        self.at(reg).with(Marks::FIXED)
    }

    /// The value alone, without what one instruction asks of it.
    pub(crate) fn plain(self) -> Word {
        Word { marks: Marks::empty(), reg: if self.kind == Kind::Physical { self.reg } else { reg::NONE }, ..self }
    }

    /// Tells words of different value or modifiers apart.
    pub(crate) fn key(self) -> u64 {
        u64::from(self.value) | (self.kind as u64) << 32 | u64::from((self.marks & Marks::MODIFIERS).bits()) << 40
    }

    pub(crate) fn is_same(self, other: Word) -> bool {
        (self.kind, self.value) == (other.kind, other.value)
    }

    /// Takes another value, and keeps what the instruction asks of it.
    pub(crate) fn set(&mut self, other: Word) {
        let reg = if self.has(Marks::FIXED) { self.reg } else { other.plain().reg };
        *self = Word { reg, marks: self.marks, ..other };
    }
}

/// What an ALU instruction takes or gives: one word or two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Operand {
    words: [Word; 2],
    len: u8,
}

/// A 32-bit constant.
pub(crate) const fn imm(bits: u32) -> Operand {
    Operand::one(Word::constant(bits))
}

pub(crate) const fn imm64(bits: u64) -> Operand {
    Operand { words: [Word::constant(bits as u32), Word::constant((bits >> 32) as u32)], len: 2 }
}

impl Operand {
    pub(crate) const fn one(word: Word) -> Operand {
        Operand { words: [word, Word::OFF], len: 1 }
    }

    pub(crate) fn pair(low: Operand, high: Operand) -> Operand {
        Operand { words: [low[0], high[0]], len: 2 }
    }

    /// Keeps the modifiers, and drops the other marks.
    pub(crate) fn of(words: &[Word]) -> Operand {
        let value = |word: &Word| word.plain().with(word.marks & Marks::MODIFIERS);
        Operand { words: [value(&words[0]), words.get(1).map_or(Word::OFF, value)], len: words.len().min(2) as u8 }
    }

    pub(crate) fn physical(first: Reg, len: usize) -> Operand {
        Operand::of(&[Word::physical(first), Word::physical(first + 1)][..len])
    }

    pub(crate) fn low(self) -> Operand {
        Operand::one(self.words[0])
    }

    /// The last word, which holds the sign.
    pub(crate) fn high(self) -> Operand {
        Operand::one(self[self.len() - 1])
    }

    pub(crate) fn with_high(mut self, high: Operand) -> Operand {
        self.words[usize::from(self.len) - 1] = high[0];
        self
    }

    pub(crate) fn is_wide(self) -> bool {
        self.len == 2
    }

    /// Whether the scalar unit can read it.
    pub(crate) fn is_scalar(self) -> bool {
        !self.iter().any(|word| word.is_vgpr())
    }

    pub(crate) fn as_constant(self) -> Option<u64> {
        constant_of(&self)
    }

    pub(crate) fn is(self, bits: u64) -> bool {
        self.as_constant() == Some(bits)
    }

    pub(crate) fn modifiers(self) -> Marks {
        self.high()[0].marks & Marks::MODIFIERS
    }

    pub(crate) fn with_modifiers(self, modifiers: Marks) -> Operand {
        self.with_high(Operand::one(self.high()[0].plain().with(modifiers)))
    }

    pub(crate) fn negated(self) -> Operand {
        self.with_modifiers(self.modifiers() ^ Marks::NEGATE)
    }

    pub(crate) fn absolute(self) -> Operand {
        self.with_modifiers(Marks::ABSOLUTE)
    }
}

/// The bits of an operand of up to two words, if all are constant.
pub(crate) fn constant_of(words: &[Word]) -> Option<u64> {
    words.iter().rev().try_fold(0, |bits: u64, word| Some(bits << 32 | u64::from(word.as_constant()?)))
}

impl Deref for Operand {
    type Target = [Word];

    fn deref(&self) -> &[Word] {
        &self.words[..self.len.into()]
    }
}

impl DerefMut for Operand {
    fn deref_mut(&mut self) -> &mut [Word] {
        &mut self.words[..self.len.into()]
    }
}

/// The floats that an instruction can name without a literal: text, and bits as a half, float and double.
const INLINE_FLOATS: [(&str, [u64; 3]); 9] = [
    ("0.5", [0x3800, 0x3f00_0000, 0x3fe0 << 48]),
    ("-0.5", [0xb800, 0xbf00_0000, 0xbfe0 << 48]),
    ("1.0", [0x3c00, 0x3f80_0000, 0x3ff0 << 48]),
    ("-1.0", [0xbc00, 0xbf80_0000, 0xbff0 << 48]),
    ("2.0", [0x4000, 0x4000_0000, 0x4000 << 48]),
    ("-2.0", [0xc000, 0xc000_0000, 0xc000 << 48]),
    ("4.0", [0x4400, 0x4080_0000, 0x4010 << 48]),
    ("-4.0", [0xc400, 0xc080_0000, 0xc010 << 48]),
    ("0.15915494", [0x3118, 0x3e22_f983, 0]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoded {
    Integer(i8),
    Float(&'static str),
    /// A word after the instruction.
    Literal(u32),
    /// It must come from registers.
    Impossible,
}

/// How an instruction holds a constant operand of the type with this letter.
pub(crate) fn encode(bits: u64, letter: u8, generation: crate::Generation) -> Encoded {
    let (column, number) = match letter {
        // A constant would fill only one of the lanes.
        b'p' if bits != 0 => return Encoded::Impossible,
        b'w' if !(-16..=64).contains(&(bits as i16)) => return Encoded::Literal(bits as u32 & 0xffff),
        b'h' | b'w' => (0, i64::from(bits as i16)),
        b'q' | b'd' => (2, bits as i64),
        _ => (1, i64::from(bits as i32)),
    };
    if (-16..=64).contains(&number) {
        return Encoded::Integer(number as i8);
    }
    let floats = &INLINE_FLOATS[..8 + usize::from(generation >= crate::Generation::Gfx8)];
    match floats.iter().find(|(_, known)| known[column] == bits) {
        Some((text, _)) => Encoded::Float(text),
        None if letter == b'd' && bits as u32 == 0 && bits >> 32 > 64 => Encoded::Literal((bits >> 32) as u32),
        None if letter == b'd' || letter == b'q' && bits > i32::MAX as u64 => Encoded::Impossible,
        None if letter == b'h' => Encoded::Literal(bits as u32 & 0xffff),
        None => Encoded::Literal(bits as u32),
    }
}
