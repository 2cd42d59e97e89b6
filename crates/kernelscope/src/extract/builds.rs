//! Works out the ways in which a report compiles a source, from its commands, its loose flags and its prose.

use rustc_hash::FxHashSet;

use super::Source;
use super::code::words;
use super::command::{self, Command};
use crate::invocation::is_our_pass;
use crate::{Invocation, Language, Options, Processor, Target, Tool};

const MAX_LOOSE_FLAGS: usize = 256;

/// What a report says about compiling, outside its sources.
pub(super) struct Context {
    commands: Vec<Command>,
    /// Flags in sentences, in a host program's build options, and in the commands of programs that we do not know.
    loose_flags: Vec<String>,
    /// The first AMD processor that is mentioned.
    processor: Option<String>,
    has_module: bool,
    is_plain_source: bool,
}

impl Context {
    pub(super) fn new<'t>(texts: impl Iterator<Item = &'t str>, sources: &[Source], is_plain_source: bool) -> Context {
        let mut found = if is_plain_source { command::Found::default() } else { command::find(texts) };
        let in_sources = command::find(sources.iter().map(|source| source.text.as_str()));
        found.commands.retain(|command| !in_sources.commands.contains(command));
        let used_words: FxHashSet<&str> = sources.iter().flat_map(|source| words(&source.text)).collect();
        let mut loose_flags: Vec<String> = Vec::new();
        for word in found.other_words.iter().filter(|word| word.starts_with("-cl-") || word.starts_with("-D")) {
            let is_ours = Options::default().accept(word, &mut std::iter::empty()) == Ok(true);
            // A definition that no source uses is for something else, such as CMake.
            let defined = word.strip_prefix("-D").and_then(|definition| definition.split('=').next());
            let is_relevant = defined.is_none_or(|name| used_words.contains(name));
            if is_ours && is_relevant && loose_flags.len() < MAX_LOOSE_FLAGS && !loose_flags.contains(word) {
                loose_flags.push(word.clone());
            }
        }
        let mut parts = found.other_words.iter().flat_map(|word| word.split(|c: char| !c.is_ascii_alphanumeric()));
        Context {
            processor: parts.find(|part| model_number(part).is_some()).map(str::to_ascii_lowercase),
            commands: found.commands,
            loose_flags,
            has_module: sources.iter().any(|source| source.language == Language::LlvmIr),
            is_plain_source,
        }
    }

    /// The different ways to compile a source, those that reach a back end first.
    pub(super) fn invocations(&self, language: Language, text: &str, warnings: &mut Vec<String>) -> Vec<Invocation> {
        // Our own command says all that there is to say, whatever `RUN:` lines the source has.
        let has_own_command = self.commands.iter().any(|command| command.tool.is_none());
        let own = if has_own_command { Vec::new() } else { command::find([text]).commands };
        let commands: Vec<&Command> = self.commands.iter().chain(&own).collect();
        let mut all = self.follow_pipelines(&commands, language);
        if all.is_empty() && !self.is_plain_source {
            all.push(Invocation::default());
        }
        let mut distinct: Vec<Invocation> = Vec::new();
        for mut invocation in all {
            if language == Language::LlvmIr {
                invocation.complete_from(text);
            } else {
                self.add_loose_flags(&mut invocation, commands.is_empty());
            }
            self.choose_processor(&mut invocation, commands.is_empty(), warnings);
            apply_passes(&mut invocation);
            if let Some(triple) = &invocation.foreign_target {
                warnings.push(format!("Kernelscope has no back end for '{triple}'"));
            }
            match distinct.iter_mut().find(|known| known.target == invocation.target && known.flags == invocation.flags)
            {
                Some(known) => known.ignored.extend(invocation.ignored),
                None => distinct.push(invocation),
            }
        }
        distinct.retain(|invocation| *invocation != Invocation::default());
        if distinct.iter().any(|invocation| invocation.target.is_some()) {
            // A command with no target is the host's compiler, or a mention in passing.
            distinct.retain(|invocation| invocation.target.is_some());
        }
        distinct.sort_by_key(|invocation| invocation.target == Some(Target::Ir));
        distinct
    }

    /// Joins each `llc` to the clang command that made its input, and leaves out the steps before the source.
    fn follow_pipelines(&self, commands: &[&Command], language: Language) -> Vec<Invocation> {
        let uses = |tool: Tool| commands.iter().any(|command| command.tool == Some(tool));
        let mut all = Vec::new();
        let mut front_end: Option<&Invocation> = None;
        for Command { tool, invocation } in commands {
            let stops_at_ir = invocation.target == Some(Target::Ir);
            match tool {
                Some(Tool::Clang) if stops_at_ir && (uses(Tool::Llc) || language == Language::LlvmIr) => {
                    front_end = Some(invocation)
                }
                Some(Tool::Clang) if is_for_host(invocation) => {}
                Some(Tool::Opt) if language != Language::LlvmIr && self.has_module => {}
                Some(Tool::Llc) => all.push(after_front_end(front_end, invocation.clone(), language)),
                _ => all.push(invocation.clone()),
            }
        }
        if all.is_empty() && front_end.is_some() {
            all.push(after_front_end(front_end, Invocation::default(), language));
        }
        all
    }

    /// A definition that the source uses and a language version are needed to compile it at all. Any other flag
    /// beside a command may be a workaround that is being discussed, so that is only listed.
    fn add_loose_flags(&self, invocation: &mut Invocation, lacks_command: bool) {
        for flag in &self.loose_flags {
            let name = flag.split('=').next().unwrap_or(flag);
            let is_stated = invocation.flags.iter().any(|stated| stated.split('=').next() == Some(name));
            if is_stated {
                continue;
            }
            let is_needed = name.starts_with("-D") || name == "-cl-std";
            let is_applied = is_needed || (lacks_command && name != "-cl-opt-disable");
            if is_applied { &mut invocation.flags } else { &mut invocation.ignored }.push(flag.clone());
        }
    }

    fn choose_processor(&self, invocation: &mut Invocation, lacks_command: bool, warnings: &mut Vec<String>) {
        let is_named = |invocation: &Invocation| {
            invocation.flags.iter().any(|flag| flag.starts_with("--cpu") || flag.starts_with("-mcpu"))
                || invocation.foreign_processor.as_deref().is_some_and(|name| name.starts_with("gfx"))
        };
        let may_be_amdgpu =
            invocation.target.map_or(invocation.foreign_target.is_none(), |target| target == Target::Amdgpu);
        if !may_be_amdgpu {
            return;
        }
        // A bare `llc -mtriple=amdgcn` does compile for the oldest processor, whatever card its author has.
        if !is_named(invocation) && self.processor.is_some() && (lacks_command || invocation.processor().is_none()) {
            invocation.set_processor(self.processor.clone(), None);
        }
        if is_named(invocation) {
            invocation.target = Some(Target::Amdgpu);
        }
        if let Some(name) = invocation.foreign_processor.clone() {
            let relative = nearest_processor(&name);
            let stand_in =
                relative.map_or("the default".into(), |known| format!("its nearest relative, {},", known.name()));
            warnings.push(format!("Kernelscope lacks the processor {name}, so {stand_in} takes its place"));
            invocation.flags.extend(relative.map(|known| format!("--cpu={}", known.name())));
        }
    }
}

/// Whether a clang command builds the program that launches the kernel.
fn is_for_host(clang: &Invocation) -> bool {
    let names_device = clang.target.is_some() || clang.foreign_target.is_some() || clang.processor().is_some();
    let extension = clang.input.as_deref().and_then(|input| input.rsplit_once('.')).map(|(_, extension)| extension);
    !names_device && clang.foreign_processor.is_none() && matches!(extension, Some("c" | "cc" | "cpp" | "cxx"))
}

/// What `llc` does with the output of a clang command, whose triple and processor the IR carries.
fn after_front_end(front_end: Option<&Invocation>, mut llc: Invocation, language: Language) -> Invocation {
    let Some(front_end) = front_end else { return llc };
    if llc.foreign_target.is_none() {
        llc.target = llc.target.or(front_end.architecture);
    }
    if !front_end.implies_processor && (llc.implies_processor || llc.processor().is_none()) {
        let named = front_end.processor().map(String::from).or(front_end.foreign_processor.clone());
        if named.is_some() && llc.foreign_processor.is_none() {
            llc.set_processor(named, None);
        }
    }
    if language != Language::LlvmIr {
        let inherited = front_end.flags.iter().filter(|flag| !flag.starts_with("--cpu="));
        llc.flags.splice(..0, inherited.cloned());
        llc.ignored.extend(front_end.ignored.iter().cloned());
    }
    llc
}

/// Turns the passes of `opt` into a flag, and lists those that we lack.
fn apply_passes(invocation: &mut Invocation) {
    if invocation.passes.is_empty() {
        return;
    }
    let (known, missing): (Vec<String>, Vec<String>) =
        invocation.passes.iter().cloned().partition(|pass| is_our_pass(pass));
    invocation
        .flags
        .push(format!("--only-passes={}", if known.is_empty() { "verify".into() } else { known.join(",") }));
    if !missing.is_empty() {
        invocation.ignored.push(format!("-passes={}", missing.join(",")));
    }
}

/// The number in `gfx90a` or `gfx1151`, read as hexadecimal, so that each digit has its four bits.
fn model_number(name: &str) -> Option<u32> {
    let digits =
        name.strip_prefix("gfx").or(name.strip_prefix("GFX")).filter(|digits| matches!(digits.len(), 3 | 4))?;
    u32::from_str_radix(digits, 16).ok().filter(|number| (0x600..0x2000).contains(number))
}

/// The nearest in number among the processors of the same generation, or else among all.
fn nearest_processor(name: &str) -> Option<Processor> {
    let wanted = model_number(name).or_else(|| {
        // `gfx10-3-generic` stands for gfx1030 and its successors.
        let mut parts = name.strip_suffix("-generic")?.split('-');
        model_number(&format!("{}{}0", parts.next()?, parts.next().unwrap_or("0")))
    })?;
    let distance = |processor: &Processor| {
        let number = model_number(processor.name()).unwrap_or(0);
        (number >> 8 != wanted >> 8, number.abs_diff(wanted))
    };
    Processor::all().iter().copied().min_by_key(distance)
}
