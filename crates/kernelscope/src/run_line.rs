//! The AMD processor that a test's `RUN:` lines compile for, which is the default for that file.

use ir::{Result, SourceFile, Span, bail};

use crate::Processor;

pub(crate) struct Machine {
    pub processor: Processor,
    pub wave_size: Option<u32>,
}

/// That of the first command for AMDGPU. Where it names no processor, it is the one that `llc` would take.
pub(crate) fn machine(file: &SourceFile) -> Result<Option<Machine>> {
    let Some(command) = commands(file).into_iter().find(Command::is_for_amdgpu) else { return Ok(None) };
    let oldest = if command.mentions("amdhsa") { "gfx700" } else { "gfx600" };
    let name = command.processor().unwrap_or(oldest);
    let Some(processor) = Processor::from_name(name) else {
        bail!(command.span, "Kernelscope does not support the processor '{name}' yet; choose another with --cpu");
    };
    let asks_for_wave64 = command.mentions("+wavefrontsize64") || command.mentions("-mwavefrontsize64");
    Ok(Some(Machine { processor, wave_size: asks_for_wave64.then_some(64) }))
}

struct Command<'t> {
    /// A flag and its value are two words, with or without a `=` between them.
    words: Vec<&'t str>,
    /// Its first line.
    span: Span,
}

impl<'t> Command<'t> {
    fn mentions(&self, text: &str) -> bool {
        self.words.iter().any(|word| word.contains(text))
    }

    /// The value of `-mcpu`, unless that stands for no processor in particular.
    fn processor(&self) -> Option<&'t str> {
        let flag = self.words.iter().position(|word| matches!(*word, "-mcpu" | "--mcpu" | "-target-cpu"))?;
        // Features such as `:xnack-` follow the name.
        let name = self.words.get(flag + 1)?.split(':').next()?;
        (!name.starts_with("generic") && !name.starts_with(['%', '-'])).then_some(name)
    }

    /// The triple may be left to the module.
    fn is_for_amdgpu(&self) -> bool {
        let is_ours = self.words.contains(&"kernelscope");
        let is_amd = |name: &str| name.starts_with("gfx") || Processor::from_name(name).is_some();
        self.mentions("amdgcn") || !is_ours && self.processor().is_some_and(is_amd)
    }
}

/// A command goes on in the next `RUN:` line after a backslash.
fn commands(file: &SourceFile) -> Vec<Command<'_>> {
    let mut commands: Vec<Command<'_>> = Vec::new();
    let mut is_continued = false;
    for (start, marker) in file.text.match_indices("RUN:") {
        let line = file.text[start..].lines().next().unwrap_or(marker).trim_end();
        let words = line[marker.len()..].split([' ', '\t', '=', '"', '\'', '\\']).filter(|word| !word.is_empty());
        match commands.last_mut() {
            Some(command) if is_continued => command.words.extend(words),
            _ => commands.push(Command { words: words.collect(), span: file.span(start..start + line.len()) }),
        }
        is_continued = line.ends_with('\\');
    }
    commands
}
