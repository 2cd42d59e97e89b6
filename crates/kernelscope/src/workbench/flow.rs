//! Control-flow graphs, from the labels and branch targets that the listing of any stage carries.

use ir::listing::{Control, Line, LineKind, Role};
use ir::{Listing, Sources};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Code;
use super::message::source_line;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct FlowGraph {
    pub function: String,
    pub is_entry_point: bool,
    pub blocks: Vec<FlowBlock>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct FlowBlock {
    /// Empty for a block that is only fallen into.
    pub label: String,
    pub code: Code,
    pub successors: Vec<u32>,
}

#[derive(Default)]
struct Block<'a> {
    label: &'a str,
    lines: Vec<Line<'a>>,
    /// What its last instruction does, if it has one.
    control: Option<Control>,
}

pub(super) fn flow_graphs(listing: &Listing, sources: &Sources) -> Vec<FlowGraph> {
    let lines: Vec<Line<'_>> = listing.lines().collect();
    let mut graphs = Vec::new();
    for lines in lines.chunk_by(|_, next| !next.kind.starts_function()) {
        let LineKind::Function { is_entry_point } = lines[0].kind else { continue };
        let function = lines[0].spellings(Role::Title).collect();
        let blocks = split_into_blocks(lines);
        let indices: FxHashMap<&str, u32> = blocks.iter().map(|block| block.label).zip(0..).collect();
        let mut graph = FlowGraph { function, is_entry_point, blocks: Vec::new() };
        for (index, block) in blocks.iter().enumerate() {
            let mut code = Code::empty_like(listing);
            let mut successors = Vec::new();
            for line in &block.lines {
                code.push(line.text.trim(), source_line(line.span, sources));
                successors.extend(line.spellings(Role::Targets).filter_map(|label| indices.get(label)));
            }
            if block.control.is_none_or(Control::falls_through) && index + 1 < blocks.len() {
                successors.push(index as u32 + 1);
            }
            successors.sort_unstable();
            successors.dedup();
            graph.blocks.push(FlowBlock { label: block.label.into(), code, successors });
        }
        graphs.push(graph);
    }
    graphs
}

fn split_into_blocks<'a>(lines: &[Line<'a>]) -> Vec<Block<'a>> {
    let mut blocks: Vec<Block<'a>> = Vec::new();
    for line in lines {
        match line.kind {
            LineKind::Label => {
                let label = line.spellings(Role::Defines).next().unwrap_or_default();
                blocks.push(Block { label, ..Block::default() });
            }
            LineKind::Instruction(control) => {
                // The jump after a conditional branch stays with it, as its other way out.
                let is_branch = line.spellings(Role::Targets).next().is_some();
                let block = match blocks.last_mut() {
                    Some(last) if is_branch || last.control != Some(Control::MayBranch) => last,
                    _ => blocks.push_mut(Block::default()),
                };
                block.lines.push(*line);
                block.control = Some(control);
            }
            _ => {}
        }
    }
    blocks
}
