//! Natural loops and their nesting. A cycle with several entries is not a loop here.

use std::ops::Range;

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use smallvec::SmallVec;

use super::{Cfg, Dominators};
use crate::Block;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

pub struct LoopData {
    pub header: Block,
    /// The blocks that branch back to the header.
    pub latches: SmallVec<[Block; 2]>,
    pub parent: Option<Loop>,
    /// 1 for an outermost loop.
    pub depth: u32,
    pub is_innermost: bool,
    /// Where its blocks stand in the nested order.
    range: Range<usize>,
}

pub struct Loops {
    loops: PrimaryMap<Loop, LoopData>,
    innermost: SecondaryMap<Block, Option<Loop>>,
    order: Vec<Block>,
    positions: SecondaryMap<Block, Option<u32>>,
}

impl std::ops::Index<Loop> for Loops {
    type Output = LoopData;

    fn index(&self, id: Loop) -> &LoopData {
        &self.loops[id]
    }
}

impl Loops {
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Loops {
        let (mut innermost, mut positions) = (SecondaryMap::new(), SecondaryMap::new());
        innermost.resize(cfg.block_count());
        positions.resize(cfg.block_count());
        let mut loops = Loops { loops: PrimaryMap::new(), innermost, order: cfg.order().to_vec(), positions };
        let mut outermost = SecondaryMap::new();
        for &header in cfg.order().iter().rev() {
            let from_inside = cfg.predecessors(header).iter().filter(|&&from| dominators.dominates(header, from));
            let latches: SmallVec<[Block; 2]> = from_inside.copied().collect();
            if !latches.is_empty() {
                loops.discover(cfg, header, latches, &mut outermost);
            }
        }
        loops.arrange(cfg);
        loops
    }

    /// Claims the blocks from which the latches are reached. The inner loops are known already.
    fn discover(
        &mut self,
        cfg: &Cfg,
        header: Block,
        latches: SmallVec<[Block; 2]>,
        outermost: &mut SecondaryMap<Loop, Option<Loop>>,
    ) {
        let mut pending = latches.to_vec();
        let id = self.loops.push(LoopData { header, latches, parent: None, depth: 1, is_innermost: true, range: 0..1 });
        self.innermost[header] = Some(id);
        while let Some(block) = pending.pop() {
            let Some(known) = self.innermost[block] else {
                self.innermost[block] = Some(id);
                self.loops[id].range.end += 1;
                pending.extend(cfg.predecessors(block));
                continue;
            };
            let inner = std::iter::successors(Some(known), |&inner| outermost[inner]).last().unwrap_or(known);
            if inner != id {
                (outermost[known], outermost[inner]) = (Some(id), Some(id));
                self.loops[inner].parent = Some(id);
                self.loops[id].is_innermost = false;
                self.loops[id].range.end += self.loops[inner].range.len();
                pending.extend(cfg.predecessors(self.loops[inner].header));
            }
        }
    }

    /// Gives each loop, whose range so far holds only its size, a stretch of the order.
    fn arrange(&mut self, cfg: &Cfg) {
        let mut next_free: SecondaryMap<Loop, usize> = SecondaryMap::new();
        let mut next_outside = 0;
        for &block in cfg.order() {
            let headed = self.headed_by(block);
            let around = headed.map_or(self.innermost[block], |id| self.loops[id].parent);
            let cursor = around.map_or(&mut next_outside, |id| &mut next_free[id]);
            let position = *cursor;
            *cursor += headed.map_or(1, |id| self.loops[id].range.len());
            if let Some(id) = headed {
                self.loops[id].range = position..*cursor;
                self.loops[id].depth = around.map_or(1, |parent| self.loops[parent].depth + 1);
                next_free[id] = position + 1;
            }
            self.order[position] = block;
            self.positions[block] = Some(position as u32);
        }
    }

    /// Every loop, each before the loops around it.
    pub fn inner_first(&self) -> impl DoubleEndedIterator<Item = Loop> + use<> {
        self.loops.keys()
    }

    pub fn is_empty(&self) -> bool {
        self.loops.is_empty()
    }

    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block]
    }

    pub fn headed_by(&self, block: Block) -> Option<Loop> {
        self.innermost[block].filter(|&id| self.loops[id].header == block)
    }

    /// How many loops are around a block.
    pub fn depth(&self, block: Block) -> u32 {
        self.innermost[block].map_or(0, |id| self.loops[id].depth)
    }

    pub fn contains(&self, id: Loop, block: Block) -> bool {
        self.positions[block].is_some_and(|position| self.loops[id].range.contains(&(position as usize)))
    }

    /// The header, then the rest with the inner loops, as in [`Loops::nested_order`].
    pub fn blocks(&self, id: Loop) -> &[Block] {
        &self.order[self.loops[id].range.clone()]
    }

    /// The edges that leave a loop.
    pub fn exits(&self, id: Loop, cfg: &Cfg) -> impl Iterator<Item = (Block, Block)> {
        let edges = self.blocks(id).iter().flat_map(|&from| cfg.successors(from).iter().map(move |&to| (from, to)));
        edges.filter(move |&(_, to)| !self.contains(id, to))
    }

    /// The one block from which a loop is entered, if it leads nowhere else.
    pub fn preheader(&self, id: Loop, cfg: &Cfg) -> Option<Block> {
        let mut outside = cfg.predecessors(self.loops[id].header).iter().filter(|&&from| !self.contains(id, from));
        outside.next().copied().filter(|&from| outside.next().is_none() && cfg.successors(from).len() == 1)
    }

    /// A reverse postorder in which each loop's blocks stand together.
    pub fn nested_order(&self) -> &[Block] {
        &self.order
    }
}
