//! Makes a function of IR instructions that a report quotes without one.

use crate::{Input, Options, Program};

/// Each guess at the result's type costs a reading.
const MAX_INSTRUCTIONS: usize = 256;
/// Each operand costs a reading of its line.
const MAX_LINE_BYTES: usize = 1000;

fn is_instruction(line: &str) -> bool {
    let is_assignment =
        line.starts_with('%') && line.contains(" = ") && !line.contains("= type") && !line.contains("= Op");
    is_assignment
        || ["store ", "call ", "tail call ", "fence "]
            .iter()
            .any(|start| line.starts_with(start) && line.contains(['%', '@']))
}

pub(super) fn has_instructions(text: &str) -> bool {
    text.lines().map(str::trim).any(|line| is_instruction(line) && !types_in(line).is_empty())
}

/// The first run of instructions, with a parameter for each value that it lacks, returning its last result.
pub(super) fn as_function(text: &str) -> Option<String> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).skip_while(|line| !is_instruction(line));
    let lines: Vec<&str> = lines.take_while(|line| is_instruction(line)).collect();
    if lines.len() > MAX_INSTRUCTIONS || lines.iter().any(|line| line.len() > MAX_LINE_BYTES) {
        return None;
    }
    let last = lines.last()?;
    let mut known: Vec<&str> = lines.iter().filter_map(|line| Some(line.split_once(" = ")?.0.trim())).collect();
    let mut parameters = Vec::new();
    for line in &lines {
        for (at, _) in line.match_indices('%') {
            let name = line[at..].split([',', ')', ']', ' ']).next()?;
            // A value has the last type before it, as both operands have in `add i32 %a, %b`.
            if let Some(ty) = types_in(&line[..at]).last().filter(|_| !known.contains(&name)) {
                parameters.push(format!("{ty} {name}"));
                known.push(name);
            }
        }
    }
    let body: String = lines.iter().map(|line| format!("  {line}\n")).collect();
    let function = |ty: &str, value: &str| {
        format!(
            "define {ty} @fragment({}) {{\n{body}  ret {}\n}}\n",
            parameters.join(", "),
            format!("{ty} {value}").trim()
        )
    };
    let result = last.split_once(" = ").map(|(name, _)| name);
    let guesses = types_in(last).into_iter().take(8).chain(["i1"]).filter_map(|ty| Some(function(ty, result?)));
    let is_valid = |text: &String| Program::read(Input::new("fragment.ll", text), &Options::default()).is_valid();
    guesses.chain([function("void", "")]).find(is_valid)
}

/// The numbers, vectors and pointers among the types in a line, in order.
fn types_in(line: &str) -> Vec<&str> {
    let mut types = Vec::new();
    let mut rest = line;
    while !rest.is_empty() {
        let length = if rest.starts_with('<') {
            rest.find('>').map_or(rest.len(), |end| end + 1)
        } else if rest.starts_with("ptr addrspace(") {
            rest.find(')').map_or(rest.len(), |end| end + 1)
        } else {
            rest.find([' ', ',', '(', ')', '[', ']']).unwrap_or(rest.len())
        };
        let word = &rest[..length];
        let is_integer = word.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok());
        let is_vector = word.starts_with('<') && word.contains(" x ");
        if is_integer
            || is_vector
            || word.starts_with("ptr addrspace")
            || matches!(word, "ptr" | "half" | "float" | "double")
        {
            types.push(word);
        }
        rest = rest[length..].trim_start_matches([' ', ',', '(', ')', '[', ']']);
    }
    types
}
