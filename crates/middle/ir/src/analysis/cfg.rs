//! The control flow graph of a function's reachable blocks.

use cranelift_entity::{EntityRef, SecondaryMap};

use crate::{Block, Function};

#[derive(Clone, Copy, Default)]
struct Node {
    /// One more than the rank, or 0 for an unreachable block.
    place: u32,
    /// Where each list starts and ends among the edges.
    predecessors: (u32, u32),
    successors: (u32, u32),
}

/// Several edges between two blocks count as one.
pub struct Cfg {
    order: Vec<Block>,
    nodes: SecondaryMap<Block, Node>,
    /// All lists of successors, then all lists of predecessors.
    edges: Vec<Block>,
}

impl Cfg {
    pub fn new(func: &Function) -> Cfg {
        let successors = successor_lists(func);
        Cfg::from_edges(func.entry(), func.blocks.len(), &|block| successors[block.index()])
    }

    /// Any graph whose nodes are numbered below `count`, such as a back end's own, or a reversed one.
    pub fn from_edges<'g>(entry: Block, count: usize, successors: &dyn Fn(Block) -> &'g [Block]) -> Cfg {
        let order = search(entry, count, successors);
        let mut nodes: SecondaryMap<Block, Node> = SecondaryMap::new();
        nodes.resize(count);
        let mut edges = Vec::with_capacity(4 * order.len());
        for (place, &block) in (1..).zip(&order) {
            let start = edges.len() as u32;
            for &next in successors(block) {
                // Until the lists have their places, these hold the last predecessor's place and the count.
                let (last, count) = &mut nodes[next].predecessors;
                if std::mem::replace(last, place) != place {
                    *count += 1;
                    edges.push(next);
                }
            }
            (nodes[block].place, nodes[block].successors) = (place, (start, edges.len() as u32));
        }
        let mut free = edges.len() as u32;
        for &block in &order {
            free += std::mem::replace(&mut nodes[block].predecessors, (free, free)).1;
        }
        edges.resize(free as usize, entry);
        for &block in &order {
            for edge in nodes[block].successors.0..nodes[block].successors.1 {
                let end = &mut nodes[edges[edge as usize]].predecessors.1;
                edges[*end as usize] = block;
                *end += 1;
            }
        }
        Cfg { order, nodes, edges }
    }

    /// Reverse postorder: a block comes before its successors, except along back edges.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// One more than the highest number of a block: the size of a dense side table.
    pub fn block_count(&self) -> usize {
        self.nodes.values().len()
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes[block].place > 0
    }

    /// A reachable block's index in [`Cfg::order`].
    pub fn rank(&self, block: Block) -> usize {
        self.nodes[block].place.checked_sub(1).expect("the block is reachable") as usize
    }

    /// In reverse postorder.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        self.list(self.nodes[block].predecessors)
    }

    pub fn successors(&self, block: Block) -> &[Block] {
        self.list(self.nodes[block].successors)
    }

    fn list(&self, (start, end): (u32, u32)) -> &[Block] {
        &self.edges[start as usize..end as usize]
    }
}

/// The reachable blocks. Where the order is free, a branch's first target comes first.
pub fn reverse_postorder(func: &Function) -> Vec<Block> {
    let successors = successor_lists(func);
    search(func.entry(), func.blocks.len(), &|block| successors[block.index()])
}

/// Each list is three loads away. In a sweep their cache misses overlap, which in a search they cannot.
fn successor_lists(func: &Function) -> Vec<&[Block]> {
    let mut lists = vec![&[][..]; func.blocks.len()];
    for &block in &func.layout {
        lists[block.index()] = func.insts(block).last().map_or(&[], |&last| func.targets(last));
    }
    lists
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
