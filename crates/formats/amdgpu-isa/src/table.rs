//! Reads `instructions.txt`, which `cargo xtask isa` writes from what `llvm-mc` accepts for each instruction set.
//!
//! A line is one form of an instruction, and the lines are sorted:
//!
//! ```text
//! v_add_f32 vop2 v32,vsiL32,v32 gfx600-gfx700:3 gfx801-gfx942:1 gfx1010-gfx1200:3
//! ```
//!
//! After the mnemonic and the encoding come the operands, and then each range of instruction sets with its opcode. An
//! operand is `vcc`, `mask`, `other`, or its bits after a letter for each thing that it accepts: `v` a VGPR, `s` an
//! SGPR, `i` an inline constant, `l` a 16-bit literal, `L` any literal and `m` the modifiers that negate or take the
//! magnitude. Images, exports and interpolation have no lines.

use std::fmt;
use std::sync::LazyLock;

use bitflags::bitflags;

use crate::{Encoding, InstructionSet};

static LINES: LazyLock<Vec<&str>> = LazyLock::new(|| include_str!("instructions.txt").lines().collect());

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Accepts: u8 {
        const VGPR = 1 << 0;
        const SGPR = 1 << 1;
        const INLINE_CONSTANT = 1 << 2;
        const SHORT_LITERAL = 1 << 3;
        const LITERAL = 1 << 4;
        const MODIFIERS = 1 << 5;
    }
}

const LETTERS: [(char, Accepts); 6] = [
    ('v', Accepts::VGPR),
    ('s', Accepts::SGPR),
    ('i', Accepts::INLINE_CONSTANT),
    ('l', Accepts::SHORT_LITERAL),
    ('L', Accepts::LITERAL),
    ('m', Accepts::MODIFIERS),
];

/// What one operand of a form may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Value {
        words: u16,
        accepts: Accepts,
    },
    /// Scalar registers with a bit for each lane.
    Mask,
    /// The mask that a short encoding implies, which the text may leave out.
    Vcc,
    /// A field of the instruction itself, or an operand that other operands decide.
    Other,
}

impl Slot {
    fn parse(text: &str) -> Slot {
        match text {
            "mask" => Slot::Mask,
            "vcc" => Slot::Vcc,
            "other" => Slot::Other,
            _ => {
                let bits: u16 = text.trim_start_matches(char::is_alphabetic).parse().expect("an operand has a width");
                let accepted = LETTERS.into_iter().filter(|&(letter, _)| text.contains(letter));
                Slot::Value { words: bits / 32, accepts: accepted.map(|(_, accepts)| accepts).collect() }
            }
        }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Slot::Mask => f.write_str("mask"),
            Slot::Vcc => f.write_str("vcc"),
            Slot::Other => f.write_str("other"),
            Slot::Value { words, accepts } => {
                let letters: String =
                    LETTERS.iter().filter(|(_, one)| accepts.contains(*one)).map(|(letter, _)| letter).collect();
                write!(f, "{letters}{}", 32 * words)
            }
        }
    }
}

/// One way to encode an instruction in one instruction set.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Form {
    pub encoding: Encoding,
    pub slots: Vec<Slot>,
    pub opcode: u32,
}

/// The forms of a mnemonic, which comes without `_e32` or `_e64`. There are none if the set lacks it.
pub fn forms(mnemonic: &str, set: InstructionSet) -> impl Iterator<Item = Form> {
    let mnemonic_of = |line: &'static str| line.split_once(' ').map_or(line, |(first, _)| first);
    let first = LINES.partition_point(|&line| mnemonic_of(line) < mnemonic);
    let lines = LINES[first..].iter().take_while(move |&&line| mnemonic_of(line) == mnemonic);
    lines.filter_map(move |line| read_form(line, set))
}

fn read_form(line: &str, set: InstructionSet) -> Option<Form> {
    let mut fields = line.split(' ').skip(1);
    let encoding = Encoding::from_name(fields.next()?)?;
    let slots = fields.next()?;
    let opcode = fields.find_map(|range| {
        let (sets, opcode) = range.split_once(':')?;
        let (first, last) = sets.split_once('-').unwrap_or((sets, sets));
        (InstructionSet::from_name(first)?..=InstructionSet::from_name(last)?)
            .contains(&set)
            .then(|| opcode.parse().ok())?
    })?;
    Some(Form { encoding, slots: slots.split(',').filter(|&slot| slot != "none").map(Slot::parse).collect(), opcode })
}
