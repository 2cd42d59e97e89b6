//! The machine IR.
//!
//! Blocks stand in their final order from the start. Until exec masks are inserted, their edges are
//! those that one lane takes, and VGPRs are allocated on that graph. Afterwards the edges are those
//! that the wave takes, and SGPRs are allocated on that. On both, a block has at most one successor
//! with several predecessors, so the copies for an edge can go at the end of the block that it leaves.

mod inst;
mod memory;
mod opcode;
mod word;

pub(crate) use inst::{Counter, Detail, Input, Inst, Options, Wait, groups, groups_mut};
use ir::{Convention, Name, Span};
pub(crate) use memory::{Action, Memory, Mode, Segment};
pub(crate) use opcode::{Format, Opcode, Traits};
use smallvec::SmallVec;
pub(crate) use word::{Bank, Encoded, Kind, Marks, Operand, Reg, Word, Words, constant_of, encode, imm, imm64, reg};

use crate::Peak;
use crate::target::{Limits, Target};

/// An index into a function's blocks.
pub(crate) type BlockId = usize;

/// Where a block's mask of active lanes comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Entry {
    /// The wave jumps here with the right lanes active.
    #[default]
    Direct,
    /// Exactly the lanes that ran this earlier block.
    Restore(BlockId),
    /// One side of its only predecessor's branch.
    Edge,
    /// The union of what its edges bring.
    Gather,
}

/// How the wave gets through a block, as [`divergence`](crate::divergence) plans it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flow {
    pub entry: Entry,
    /// Where the wave goes if no lane needs the block.
    pub skip: Option<BlockId>,
    /// Where the wave goes after a jump or a masked branch, or when it leaves the loop.
    pub next: Option<BlockId>,
    /// The header of the innermost loop around the block, which may be the block itself.
    pub header: Option<BlockId>,
    /// For a header, its loop's last block.
    pub latch: BlockId,
    pub depth: u32,
    /// The blocks from this one up to `end` can use its results: it dominates them, within its loop.
    pub end: BlockId,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    pub insts: Vec<Inst>,
    /// In the order of the operands of phis.
    pub preds: SmallVec<[BlockId; 2]>,
    /// A conditional branch takes the first if its condition holds.
    pub succs: SmallVec<[BlockId; 2]>,
    pub flow: Flow,
    pub name: Option<Name>,
}

impl Block {
    pub(crate) fn phi_count(&self) -> usize {
        self.insts.iter().take_while(|inst| inst.is_phi()).count()
    }

    pub(crate) fn phis(&self) -> &[Inst] {
        &self.insts[..self.phi_count()]
    }

    /// Which operand of a phi comes from this predecessor.
    pub(crate) fn edge_from(&self, pred: BlockId) -> usize {
        // Predecessors are sorted, so that a join of very many stays cheap.
        self.preds.binary_search(&pred).expect("the block is a predecessor")
    }

    /// Where to add code that may change SCC: before the terminator, and before what sets its condition.
    pub(crate) fn end_of_body(&self) -> usize {
        let mut end = self.insts.len() - 1;
        // A comparison of 64 bits is a chain of borrows.
        while self.insts[end].op.is(Traits::READS_SCC)
            && let Some(setter) = self.insts[..end].iter().rposition(|inst| inst.op.is(Traits::SETS_SCC))
        {
            end = setter;
        }
        end
    }
}

/// What a function needs besides its code.
#[derive(Clone, Debug, Default)]
pub(crate) struct Usage {
    /// Bytes of private memory for each work-item.
    pub frame_bytes: u32,
    pub lds_bytes: u32,
    /// One more than the highest register that is used.
    pub sgprs: u32,
    pub vgprs: u32,
    pub user_sgprs: u32,
    pub vcc: bool,
    pub scratch: bool,
    /// Generic pointers may lead to private memory.
    pub flat_scratch: bool,
    pub calls: bool,
    pub dpp: bool,
    pub hidden_arguments: bool,
    /// How far a kernel's widened loads read among its arguments.
    pub argument_bytes: u32,
    /// A kernel's inputs that the hardware must provide.
    pub inputs: Vec<Input>,
    /// The lanes that hold spilled SGPRs.
    pub lanes: u32,
    pub spilled: [u32; 2],
    pub spill_spans: Vec<Span>,
    pub divergent_spans: Vec<Span>,
    pub peak: Peak,
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub id: ir::Func,
    pub name: Name,
    pub span: Span,
    pub convention: Convention,
    pub target: Target,
    pub limits: Limits,
    pub blocks: Vec<Block>,
    pub temp_count: u32,
    /// The source's names for temporaries.
    pub names: Vec<(u32, Name)>,
    pub texts: Vec<String>,
    pub usage: Usage,
    /// The first of the four SGPRs that describe scratch memory, where that takes a buffer.
    pub scratch_descriptor: Reg,
    /// The SGPR in which an entry point gets its wave's offset in scratch memory.
    pub scratch_offset: Reg,
    /// In very long code: the first of two SGPRs that are kept for jumps that a branch cannot reach.
    pub far_jump: Option<Reg>,
    /// In whole quad mode: the lanes that are pixels, and not only helpers for derivatives.
    pub live_pixels: Option<Operand>,
    /// The bank whose allocation is done and can still be checked.
    pub checkable: Option<Bank>,
    /// Only real instructions are left.
    pub is_finished: bool,
}

impl Function {
    pub(crate) fn temp(&mut self, bank: Bank) -> Word {
        self.temp_count += 1;
        Word::temp(bank, self.temp_count - 1)
    }

    pub(crate) fn temps(&mut self, bank: Bank, count: usize) -> Words {
        (0..count).map(|_| self.temp(bank)).collect()
    }

    pub(crate) fn operand(&mut self, bank: Bank, count: usize) -> Operand {
        Operand::of(&self.temps(bank, count))
    }

    pub(crate) fn mask(&mut self) -> Operand {
        self.operand(Bank::Scalar, self.target.mask_words())
    }

    pub(crate) fn text(&mut self, text: String) -> Detail {
        self.texts.push(text);
        Detail::Text(self.texts.len() as u32 - 1)
    }

    pub(crate) fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }

    /// A side table with an entry for each temporary.
    pub(crate) fn table<T: Clone>(&self, empty: T) -> Vec<T> {
        vec![empty; self.temp_count as usize]
    }

    /// The most VGPRs that allow as many waves as `used` do.
    pub(crate) fn comfortable_vgprs(&self, used: u32) -> u32 {
        let Target { processor, wave_size, .. } = self.target;
        processor.vgprs_for_waves(processor.waves_with_vgprs(used, wave_size), wave_size).min(self.limits.vgprs)
    }

    /// How often each temporary is an operand.
    pub(crate) fn use_counts(&self) -> Vec<u32> {
        let mut counts = self.table(0);
        for inst in self.insts() {
            inst.args().iter().filter(|word| word.is_temp()).for_each(|word| counts[word.index()] += 1);
        }
        counts
    }

    /// The successor that has several predecessors.
    pub(crate) fn join_after(&self, block: BlockId) -> Option<BlockId> {
        self.blocks[block].succs.iter().copied().find(|&next| self.blocks[next].preds.len() > 1)
    }
}

/// The machine code of a module.
pub(crate) struct Program {
    pub functions: Vec<Function>,
}
