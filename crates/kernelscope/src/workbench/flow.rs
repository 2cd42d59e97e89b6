//! Control-flow graphs, read from the text of any stage, so that they show exactly what the listing says.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Code;
use super::syntax::{is_block_name, label, mnemonic, statement, tokens};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct FlowGraph {
    pub function: String,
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

/// The code must be without its directives.
pub fn flow_graphs(code: &Code) -> Vec<FlowGraph> {
    let is_assembly = !code.text.lines().any(|line| declared_function(line).is_some());
    let (mut graphs, mut is_inside) = (Vec::new(), false);
    for (line, origin) in code.lines().filter(|(line, _)| !statement(line).is_empty()) {
        let assembly_function = label(line).filter(|name| is_assembly && !is_block_name(name));
        if let Some(name) = assembly_function.or_else(|| declared_function(line)) {
            graphs.push(FlowGraph { function: name.into(), blocks: Vec::new() });
            is_inside = true;
        } else if line.starts_with('}') || mnemonic(line) == "OpFunctionEnd" {
            is_inside = false;
        } else if line == "{" {
            graphs.last_mut().into_iter().for_each(|graph| graph.blocks.clear());
        } else if let Some(graph) = graphs.last_mut().filter(|_| is_inside && mnemonic(line) != "OpFunctionParameter") {
            graph.add(line, origin);
        }
    }
    graphs.retain(|graph| graph.blocks.iter().any(|block| !block.code.origins.is_empty()));
    graphs.iter_mut().for_each(FlowGraph::connect);
    graphs
}

fn declared_function(line: &str) -> Option<&str> {
    let words = || line.split([' ', '(']).filter(|word| !word.is_empty());
    let name = match words().next()? {
        _ if mnemonic(line) == "OpFunction" => words().next(),
        "define" => words().find(|word| word.starts_with('@')),
        "prog" | "kernel" | "function" => words().find(|word| word.starts_with('&')).or(words().nth(1)),
        _ => None,
    };
    name.map(|name| name.trim_start_matches(['%', '@', '&']).trim_end_matches(':'))
}

fn is_branch(line: &str) -> bool {
    let operation = mnemonic(line);
    line.contains("label %")
        || ["branch", "Branch", "OpSwitch"].iter().any(|part| operation.contains(part))
        || ["br", "cbr", "sbr", "jump"].contains(&operation.split('_').next().unwrap_or(""))
}

fn can_fall_through(line: &str) -> bool {
    let operation = mnemonic(line);
    let ends = ["ret", "unreachable", "]", "s_endpgm", "s_setpc", "OpReturn", "OpUnreachable"];
    if is_branch(line) { operation.contains("cbr") } else { !ends.iter().any(|end| operation.starts_with(end)) }
}

impl FlowGraph {
    fn add(&mut self, line: &str, origin: u32) {
        if let Some(name) = label(line) {
            return self.blocks.push(FlowBlock { label: name.into(), ..FlowBlock::default() });
        }
        let last_line = self.blocks.last().map(|block| block.code.text.lines().next_back().unwrap_or(""));
        if last_line.is_none_or(|last| mnemonic(last).contains("cbr") && !is_branch(line)) {
            self.blocks.push(FlowBlock::default());
        }
        self.blocks.last_mut().into_iter().for_each(|block| block.code.push(line.trim(), origin));
    }

    fn connect(&mut self) {
        let bare = |name: &str| name.trim_start_matches('%').to_string();
        let indices: FxHashMap<String, u32> =
            self.blocks.iter().zip(0..).map(|(block, index)| (bare(&block.label), index)).collect();
        let count = self.blocks.len() as u32;
        for (block, next) in self.blocks.iter_mut().zip(1..) {
            let lines = || block.code.text.lines();
            let operands = lines().filter(|line| is_branch(line)).flat_map(tokens);
            // Without its sigil, a case's value could be taken for a block's number.
            let names = operands.filter(|token| token.starts_with(['%', '@']) || is_block_name(token));
            let falls = (next < count && lines().next_back().is_none_or(can_fall_through)).then_some(next);
            block.successors = names.filter_map(|name| indices.get(&bare(name)).copied()).chain(falls).collect();
            block.successors.sort_unstable();
            block.successors.dedup();
        }
    }
}
