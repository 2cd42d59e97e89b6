//! The control flow graph of a function's reachable blocks.

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;

use crate::{Block, Function};

#[derive(Clone, Default)]
struct Node {
    predecessors: SmallVec<[Block; 4]>,
    successors: SmallVec<[Block; 4]>,
    rank: Option<u32>,
}

/// Several edges between two blocks count as one.
pub struct Cfg {
    order: Vec<Block>,
    nodes: SecondaryMap<Block, Node>,
}

impl Cfg {
    pub fn new(func: &Function) -> Cfg {
        Cfg::from_edges(func.entry(), func.blocks.len(), &|block| func.successors(block))
    }

    /// Any graph whose nodes are numbered below `count`, such as a back end's own, or a reversed one.
    pub fn from_edges<'g>(entry: Block, count: usize, successors: &dyn Fn(Block) -> &'g [Block]) -> Cfg {
        let order = search(entry, count, successors);
        let mut nodes: SecondaryMap<Block, Node> = SecondaryMap::new();
        nodes.resize(count);
        for (rank, &block) in order.iter().enumerate() {
            nodes[block].rank = Some(rank as u32);
            for &next in successors(block) {
                if nodes[next].predecessors.last() != Some(&block) {
                    nodes[next].predecessors.push(block);
                    nodes[block].successors.push(next);
                }
            }
        }
        Cfg { order, nodes }
    }

    /// Reverse postorder: a block comes before its successors, except along back edges.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes[block].rank.is_some()
    }

    /// A reachable block's index in [`Cfg::order`].
    pub fn rank(&self, block: Block) -> usize {
        self.nodes[block].rank.expect("the block is reachable") as usize
    }

    /// In reverse postorder.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.nodes[block].predecessors
    }

    pub fn successors(&self, block: Block) -> &[Block] {
        &self.nodes[block].successors
    }
}

/// The reachable blocks. Where the order is free, a branch's first target comes first.
pub fn reverse_postorder(func: &Function) -> Vec<Block> {
    search(func.entry(), func.blocks.len(), &|block| func.successors(block))
}

fn search<'g>(entry: Block, count: usize, successors: &dyn Fn(Block) -> &'g [Block]) -> Vec<Block> {
    let mut seen = vec![false; count];
    seen[entry.index()] = true;
    let mut order = Vec::with_capacity(count);
    let mut stack = vec![(entry, successors(entry).iter())];
    while let Some((block, rest)) = stack.last_mut() {
        match rest.rfind(|next| !seen[next.index()]) {
            Some(&next) => {
                seen[next.index()] = true;
                stack.push((next, successors(next).iter()));
            }
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}
