//! The `clang`, `llc` and `opt` commands in a report.

use crate::check::script;
use crate::{Invocation, Processor, Target, Tool};

/// Each stretch of text from the name of a tool to the end of its line or code span.
pub(super) fn find(chunk: &str) -> Vec<String> {
    let joined = chunk.replace("\\\n", " ");
    let from_tool = |span: &str| {
        let words: Vec<&str> = span.split_whitespace().collect();
        let is_argument =
            |word: &&str| (word.starts_with('-') && word.len() > 1) || word.ends_with(".ll") || word.ends_with(".bc");
        let has_argument = |at: usize| words[at + 1..].iter().take(3).any(is_argument);
        let start = (0..words.len())
            .find(|&at| Tool::from_program(words[at].trim_matches('"')).is_some() && has_argument(at))?;
        Some(words[start..].join(" "))
    };
    joined.split(['\n', '`']).filter_map(from_tool).collect()
}

/// The command that says most about how the report's code was compiled.
pub(super) fn choose(commands: &[String], module: Option<&str>) -> Option<Invocation> {
    let all: Vec<(Tool, Invocation)> = commands.iter().filter_map(|command| parse(command)).collect();
    let invocations = || all.iter().map(|(_, invocation)| invocation);
    let is_back_end = |target: &Target| *target != Target::Ir;
    if let Some(complete) = invocations().find(|found| found.target.as_ref().is_some_and(is_back_end)) {
        return Some(complete.clone());
    }
    let mut chosen = invocations().find(|found| !found.flags.is_empty()).or(invocations().next()).cloned();
    // A bare `llc` compiles for the triple in its input, which an earlier command may have put there.
    let reaches_back_end = all.iter().any(|(tool, _)| *tool == Tool::Llc)
        || chosen.as_ref().is_none_or(|chosen| chosen.target.is_none() && chosen.foreign_target.is_none());
    let stated = |key: &str| module?.split_once(key)?.1.split('"').nth(1);
    let named = invocations().find_map(|found| found.architecture);
    let target = named.or_else(|| Target::from_triple(stated("target triple")?)).filter(is_back_end);
    if reaches_back_end && target.is_some() {
        let chosen = chosen.get_or_insert_default();
        chosen.target = target;
        let lacks_processor = !chosen.flags.iter().any(|flag| flag.starts_with("--cpu"));
        let processor = stated("\"target-cpu\"").and_then(Processor::from_name).filter(|_| lacks_processor);
        chosen.flags.extend(processor.map(|processor| format!("--cpu={}", processor.name())));
    }
    chosen
}

fn parse(line: &str) -> Option<(Tool, Invocation)> {
    let words = script::first_command(line)?.words;
    let (program, args) = words.split_first()?;
    let tool = Tool::from_program(program)?;
    let mut invocation = Invocation::parse(tool, args);
    // Files that the report's author had are not here, and the language follows from each source.
    let mut flags = std::mem::take(&mut invocation.flags).into_iter();
    while let Some(flag) = flags.next() {
        match flag.as_str() {
            "-include" | "-I" | "-x" => {
                invocation.ignored.extend(flags.next().filter(|_| flag != "-x").map(|value| format!("{flag} {value}")))
            }
            _ => invocation.flags.push(flag),
        }
    }
    Some((tool, invocation))
}
