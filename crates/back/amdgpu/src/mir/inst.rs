//! One machine instruction.

use bitflags::bitflags;
use ir::{FloatPredicate, IntPredicate, Span};
use smallvec::SmallVec;

use super::{BlockId, Format, Marks, Memory, Mode, Opcode, Operand, Traits, Word, reg};

/// What the hardware or the caller hands to a function, besides its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Dispatch,
    Queue,
    /// A kernel's arguments. In a function, the hidden ones.
    Arguments,
    DispatchId,
    GroupId(u8),
    /// Where the ids are packed, the last dimension that is needed.
    ItemId(u8),
}

/// The counters of unfinished memory instructions. Before gfx12 several share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counter {
    Load,
    Store,
    Lds,
    Scalar,
    Export,
    Sample,
}

impl Counter {
    pub(crate) const ALL: [Counter; 6] =
        [Counter::Load, Counter::Store, Counter::Lds, Counter::Scalar, Counter::Export, Counter::Sample];

    pub(crate) const fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// For each counter, how many instructions may still be unfinished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wait(pub [u8; 6]);

impl Wait {
    pub(crate) const ANY: u8 = u8::MAX;
    pub(crate) const NONE: Wait = Wait([Wait::ANY; 6]);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    None,
    Int(IntPredicate),
    Float(FloatPredicate),
    Memory(Memory),
    Input(Input),
    /// An index into the function's texts: a template, or a symbol.
    Text(u32),
    Number(u32),
    Target(BlockId),
    Wait(Wait),
    /// The [bits](Counter::bit) of the kinds of instruction that must all have finished.
    Fence(u8),
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Options: u16 {
        /// The result saturates.
        const CLAMP = 1 << 0;
        /// The result shares its registers with the last operand.
        const TIED = 1 << 1;
        /// No result may share a register with an operand.
        const EARLY_CLOBBER = 1 << 2;
        /// Like [`Traits::PINNED`], for this instruction alone.
        const PINNED = 1 << 3;
        /// A branch's mask has no bit of an inactive lane.
        const EXACT_MASK = 1 << 4;
        /// A symbol's address is in the global offset table.
        const IMPORTED = 1 << 5;
        /// An image instruction that goes through a sampler.
        const SAMPLES = 1 << 6;
        /// Issues together with the next instruction.
        const DUAL = 1 << 7;
        /// A branch whose target is out of its reach.
        const FAR = 1 << 8;
        /// Issues together with the instruction before.
        const PAIRED = 1 << 9;
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Inst {
    pub op: Opcode,
    pub options: Options,
    pub detail: Detail,
    pub span: Span,
    /// How many SGPRs and VGPRs are in use here, once they are allocated.
    pub pressure: [u16; 2],
    pub def_count: u16,
    /// The results, then the operands.
    pub words: SmallVec<[Word; 6]>,
}

/// The operands that a list of words makes.
pub(crate) fn groups(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    words.chunk_by(|_, next| next.has(Marks::JOINED))
}

pub(crate) fn groups_mut(words: &mut [Word]) -> impl Iterator<Item = &mut [Word]> {
    words.chunk_by_mut(|_, next| next.has(Marks::JOINED))
}

impl Inst {
    pub(crate) fn new(op: Opcode, span: Span) -> Inst {
        let (options, detail) = (Options::empty(), Detail::None);
        Inst { op, options, detail, span, pressure: [0; 2], def_count: 0, words: SmallVec::new() }
    }

    /// Adds a result. All come before the first operand.
    pub(crate) fn def(mut self, words: &[Word]) -> Inst {
        debug_assert_eq!(self.words.len(), usize::from(self.def_count));
        self.def_count += words.len() as u16;
        self.arg(words)
    }

    pub(crate) fn arg(mut self, words: &[Word]) -> Inst {
        self.push_arg(words, Marks::empty());
        self
    }

    pub(crate) fn vector_arg(mut self, words: &[Word]) -> Inst {
        self.push_arg(words, Marks::VECTOR);
        self
    }

    pub(crate) fn scalar_arg(mut self, words: &[Word]) -> Inst {
        self.push_arg(words, Marks::SCALAR);
        self
    }

    pub(crate) fn push_arg(&mut self, words: &[Word], marks: Marks) {
        for (index, word) in words.iter().enumerate() {
            let mut word = word.with(marks);
            word.marks.set(Marks::JOINED, index > 0);
            self.words.push(word);
        }
    }

    pub(crate) fn with(mut self, detail: Detail) -> Inst {
        self.detail = detail;
        self
    }

    pub(crate) fn with_options(mut self, options: Options) -> Inst {
        self.options |= options;
        self
    }

    pub(crate) fn defs(&self) -> &[Word] {
        &self.words[..self.def_count.into()]
    }

    pub(crate) fn args(&self) -> &[Word] {
        &self.words[self.def_count.into()..]
    }

    pub(crate) fn defs_mut(&mut self) -> &mut [Word] {
        &mut self.words[..self.def_count.into()]
    }

    pub(crate) fn args_mut(&mut self) -> &mut [Word] {
        &mut self.words[self.def_count.into()..]
    }

    pub(crate) fn group(&self, index: usize) -> &[Word] {
        groups(self.args()).nth(index).unwrap_or_default()
    }

    pub(crate) fn operand(&self, index: usize) -> Operand {
        Operand::of(self.group(index))
    }

    /// Keeps this many words of the results.
    pub(crate) fn truncate_defs(&mut self, count: usize) {
        self.words.drain(count..self.def_count.into());
        self.def_count = count as u16;
    }

    /// Becomes another operation with the same results.
    pub(crate) fn rewrite(&mut self, op: Opcode, operands: &[Operand]) {
        self.op = op;
        self.words.truncate(self.def_count.into());
        operands.iter().for_each(|operand| self.push_arg(operand, Marks::empty()));
    }

    pub(crate) fn memory(&self) -> Option<Memory> {
        if let Detail::Memory(memory) = self.detail { Some(memory) } else { None }
    }

    pub(crate) fn target(&self) -> Option<BlockId> {
        if let Detail::Target(block) = self.detail { Some(block) } else { None }
    }

    pub(crate) fn number(&self) -> u32 {
        if let Detail::Number(number) = self.detail { number } else { 0 }
    }

    pub(crate) fn is_phi(&self) -> bool {
        matches!(self.op, Opcode::Phi | Opcode::MaskPhi)
    }

    /// Whether it does more than give its results.
    pub(crate) fn has_effect(&self) -> bool {
        self.op.is(Traits::PINNED)
            || self.options.contains(Options::PINNED)
            || self.memory().is_some_and(|memory| !memory.is_load() || memory.mode.contains(Mode::ORDERED))
            || self.defs().first().is_some_and(|def| !def.is_temp())
    }

    pub(crate) fn writes_exec(&self) -> bool {
        use Opcode::*;
        matches!(self.op, SAndSaveexecB32 | SAndSaveexecB64 | SOrSaveexecB32 | SOrSaveexecB64)
            || self.defs().first().is_some_and(|def| def.reg == reg::EXEC)
    }

    pub(crate) fn has_modifiers(&self) -> bool {
        self.options.contains(Options::CLAMP) || self.args().iter().any(|word| word.has(Marks::MODIFIERS))
    }

    /// Whether the vector memory unit runs it.
    pub(crate) fn is_vector_memory(&self) -> bool {
        self.op == Opcode::Image
            || self.memory().is_some_and(|memory| !memory.is_scalar() && memory.segment != super::Segment::Lds)
    }

    pub(crate) fn is_lds(&self) -> bool {
        self.op == Opcode::Permute || self.memory().is_some_and(|memory| memory.segment == super::Segment::Lds)
    }

    pub(crate) fn is_scalar_memory(&self) -> bool {
        self.op == Opcode::Clock || self.memory().is_some_and(Memory::is_scalar)
    }

    /// Whether a vector instruction, with its registers allocated, fits the 32-bit encoding.
    pub(crate) fn is_short(&self, generation: crate::Generation) -> bool {
        let format = self.op.format();
        if !matches!(format, Format::Vop1 | Format::Vop2 | Format::Vopc) || self.has_modifiers() {
            return false;
        }
        let has_carry_alone = matches!(self.op, Opcode::VAddCo | Opcode::VSubCo | Opcode::VSubrevCo);
        let letters = self.op.results().iter().chain(self.op.operands());
        // With true 16-bit operands, the short encoding spends a bit of the register's number on the half.
        let fits = |(letter, words): (&u8, &[Word])| match letter {
            b'm' => words[0].reg == reg::VCC,
            b'h' | b'w' => generation < crate::Generation::Gfx11 || !words[0].is_vgpr() || words[0].reg < reg::V0 + 128,
            _ => true,
        };
        letters.zip(groups(&self.words)).all(fits)
            && (format == Format::Vop1 || self.group(1)[0].is_vgpr())
            && !(has_carry_alone && generation >= crate::Generation::Gfx10)
    }
}
