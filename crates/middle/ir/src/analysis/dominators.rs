//! The dominator tree, after Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm" (2001).

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::Cfg;
use crate::Block;

#[derive(Clone, Copy, Default)]
struct Node {
    parent: Option<Block>,
    /// The subtree's range in the preorder.
    first: u32,
    end: u32,
}

pub struct Dominators {
    nodes: SecondaryMap<Block, Node>,
    preorder: Vec<Block>,
}

/// A step of a depth-first walk.
#[derive(Clone, Copy, Debug)]
pub enum Visit {
    Enter(Block),
    Leave(Block),
}

impl Dominators {
    pub fn new(cfg: &Cfg) -> Dominators {
        let (order, parents) = (cfg.order(), parents_by_rank(cfg));
        let mut sizes = vec![1; order.len()];
        for rank in (1..order.len()).rev() {
            sizes[parents[rank]] += sizes[rank];
        }
        let mut nodes: SecondaryMap<Block, Node> = SecondaryMap::new();
        nodes.resize(cfg.block_count());
        let mut preorder = order.to_vec();
        let mut next_free = vec![0; order.len()];
        for (rank, &block) in order.iter().enumerate() {
            let first = next_free[parents[rank]];
            next_free[parents[rank]] += sizes[rank];
            next_free[rank] = first + 1;
            nodes[block] = Node { parent: (rank > 0).then(|| order[parents[rank]]), first, end: first + sizes[rank] };
            preorder[first as usize] = block;
        }
        Dominators { nodes, preorder }
    }

    /// The immediate dominator. The entry has none.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent
    }

    /// A reachable block dominates itself.
    pub fn dominates(&self, upper: Block, lower: Block) -> bool {
        let (upper, lower) = (self.nodes[upper], self.nodes[lower]);
        upper.first <= lower.first && lower.first < upper.end && lower.end > 0
    }

    /// The lowest block that dominates both.
    pub fn common(&self, mut first: Block, second: Block) -> Block {
        while !self.dominates(first, second) {
            first = self.parent(first).expect("the entry dominates every reachable block");
        }
        first
    }

    /// Parents come before their children, and siblings in reverse postorder.
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }

    /// The preorder, with a step for leaving each subtree.
    pub fn walk(&self) -> impl Iterator<Item = Visit> {
        let mut open: Vec<Block> = Vec::new();
        let mut next = 0;
        std::iter::from_fn(move || {
            if let Some(block) = open.pop_if(|block| self.nodes[*block].end as usize <= next) {
                return Some(Visit::Leave(block));
            }
            let block = *self.preorder.get(next)?;
            next += 1;
            open.push(block);
            Some(Visit::Enter(block))
        })
    }

    /// For each block, the joins at which its dominance ends.
    pub fn frontiers(&self, cfg: &Cfg) -> SecondaryMap<Block, SmallVec<[Block; 4]>> {
        let mut frontiers: SecondaryMap<Block, SmallVec<[Block; 4]>> = SecondaryMap::new();
        for &join in cfg.order() {
            for &predecessor in cfg.predecessors(join) {
                let mut runner = Some(predecessor);
                while let Some(block) = runner.filter(|_| runner != self.parent(join)) {
                    if frontiers[block].last() == Some(&join) {
                        break;
                    }
                    frontiers[block].push(join);
                    runner = self.parent(block);
                }
            }
        }
        frontiers
    }
}

fn parents_by_rank(cfg: &Cfg) -> Vec<usize> {
    const UNKNOWN: usize = usize::MAX;
    let mut parents = vec![UNKNOWN; cfg.order().len()];
    parents[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (rank, &block) in cfg.order().iter().enumerate().skip(1) {
            // Latest first, so that a join of a long chain's links climbs that chain only once.
            let known = cfg.predecessors(block).iter().rev().map(|&from| cfg.rank(from));
            let common = known.filter(|&from| parents[from] != UNKNOWN).reduce(|mut left, mut right| {
                while left != right {
                    if left > right { left = parents[left] } else { right = parents[right] }
                }
                left
            });
            let common = common.expect("a predecessor comes earlier in reverse postorder");
            changed |= std::mem::replace(&mut parents[rank], common) != common;
        }
    }
    parents
}
