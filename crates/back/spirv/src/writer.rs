//! Ids, sections and the text of instructions. It also notes the capabilities and the version that they need.

use std::ops::Range;

use cranelift_entity::{PrimaryMap, entity_impl};
use ir::{Diagnostic, Listing, Namer, Result, Span, bail};

use crate::limits;
use crate::opcodes::Opcode;

/// `spirv-dis` ends every result id at this column.
const ID_COLUMN: usize = 12;
const DEFAULT_MINOR_VERSION: u8 = 2;
const LATEST_MINOR_VERSION: u8 = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Id(u32);
entity_impl!(Id, "%");

#[derive(Clone, Copy)]
pub(crate) enum Operand<'a> {
    Id(Id),
    Word(&'a str),
    Number(u64),
    Quoted(&'a str),
}

impl From<Id> for Operand<'_> {
    fn from(id: Id) -> Self {
        Operand::Id(id)
    }
}

impl<'a> From<&'a str> for Operand<'a> {
    fn from(word: &'a str) -> Self {
        Operand::Word(word)
    }
}

impl From<u64> for Operand<'_> {
    fn from(number: u64) -> Self {
        Operand::Number(number)
    }
}

pub(crate) type OperandList<'a> = smallvec::SmallVec<[Operand<'a>; 8]>;

/// A slice of operands, from ids, words and numbers.
macro_rules! operands {
    ($($operand:expr),*) => { &[$($crate::writer::Operand::from($operand)),*] };
}
pub(crate) use operands;

/// The parts of a module, in the order that the specification gives them.
#[derive(Clone, Copy)]
pub(crate) enum Section {
    Capabilities,
    Imports,
    EntryPoints,
    Modes,
    Names,
    Decorations,
    Globals,
    Code,
}

pub(crate) struct Writer {
    /// The span of the code that is being written.
    pub(crate) span: Span,
    sections: [Listing; Section::Code as usize + 1],
    /// Where each id's name stands in `name_text`.
    names: PrimaryMap<Id, Range<u32>>,
    name_text: String,
    namer: Namer,
    unnamed_count: u32,
    capabilities: Vec<&'static str>,
    /// The first use of the latest instruction.
    latest: (Opcode, Span),
    variable_count: usize,
    /// The first thing that could not be written. Writing goes on, so that types need no `?`.
    error: Option<Diagnostic>,
}

impl Writer {
    pub(crate) fn new() -> Writer {
        Writer {
            span: Span::NONE,
            sections: Default::default(),
            names: PrimaryMap::new(),
            name_text: String::new(),
            namer: Namer::new(|c| c.is_ascii_alphanumeric() || c == '_', "_"),
            unnamed_count: 0,
            capabilities: Vec::new(),
            latest: (Opcode::Capability, Span::NONE),
            variable_count: 0,
            error: None,
        }
    }

    pub(crate) fn refuse(&mut self, message: String) {
        self.error.get_or_insert_with(|| Diagnostic::error(self.span, message));
    }

    pub(crate) fn new_id(&mut self, name: Option<&str>) -> Id {
        let start = self.name_text.len() as u32;
        match name.filter(|name| name.starts_with(|c: char| !c.is_ascii_digit())) {
            Some(name) => self.name_text.push_str(&self.namer.unique(name)),
            None => {
                self.unnamed_count += 1;
                self.name_text.push_str(itoa::Buffer::new().format(self.unnamed_count));
            }
        }
        self.names.push(start..self.name_text.len() as u32)
    }

    pub(crate) fn name(&self, id: Id) -> &str {
        part(&self.name_text, &self.names[id])
    }

    pub(crate) fn require(&mut self, capability: &'static str) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
            self.write(Section::Capabilities, None, Opcode::Capability, operands![capability]);
        }
    }

    pub(crate) fn write(&mut self, section: Section, result: Option<Id>, opcode: Opcode, operands: &[Operand<'_>]) {
        const PADDING: &str = "               ";
        if let Some(capability) = opcode.capability() {
            self.require(capability);
        }
        if opcode.since() > self.latest.0.since() {
            self.latest = (opcode, self.span);
        }
        self.variable_count += usize::from(matches!((section, opcode), (Section::Globals, Opcode::Variable)));
        if let Err(message) = limits::check_module(self.names.len(), self.variable_count)
            .and_then(|()| limits::check_instruction(opcode, operands))
        {
            self.refuse(message);
        }
        let out = &mut self.sections[section as usize];
        if matches!(section, Section::Code) || opcode == Opcode::Variable {
            out.set_span(self.span);
        } else {
            out.set_span(Span::NONE);
        }
        if let Some(name) = result.map(|id| part(&self.name_text, &self.names[id])) {
            [&PADDING[..ID_COLUMN.saturating_sub(name.len() + 1)], "%", name, " = "]
                .iter()
                .for_each(|piece| out.push_str(piece));
        } else {
            out.push_str(PADDING);
        }
        out.push_str(opcode.name());
        for &operand in operands {
            out.push(' ');
            match operand {
                Operand::Id(id) => {
                    out.push('%');
                    out.push_str(part(&self.name_text, &self.names[id]));
                }
                Operand::Word(word) => out.push_str(word),
                Operand::Number(number) => out.push_str(itoa::Buffer::new().format(number)),
                Operand::Quoted(text) => {
                    write!(
                        out,
                        "\"{}\"",
                        text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, "_")
                    );
                }
            }
        }
        out.push('\n');
    }

    pub(crate) fn blank_line(&mut self) {
        let out = &mut self.sections[Section::Code as usize];
        out.set_span(Span::NONE);
        out.push('\n');
    }

    /// The minor version to declare, once all code is written.
    fn version(&self, wanted: Option<(u8, u8)>) -> Result<u8> {
        let (opcode, span) = self.latest;
        match wanted {
            None => Ok(opcode.since().max(DEFAULT_MINOR_VERSION)),
            Some((1, minor)) if minor < opcode.since() => {
                bail!(span, "{} needs SPIR-V 1.{}, but the version is set to 1.{minor}", opcode.name(), opcode.since())
            }
            Some((1, minor @ ..=LATEST_MINOR_VERSION)) => Ok(minor),
            Some((major, minor)) => {
                bail!(Span::NONE, "there is no SPIR-V {major}.{minor}: versions go from 1.0 to 1.6")
            }
        }
    }

    pub(crate) fn finish(self, wanted_version: Option<(u8, u8)>) -> Result<Listing> {
        if let Some(error) = self.error {
            return Err(error);
        }
        let minor_version = self.version(wanted_version)?;
        let mut out = Listing::default();
        let bound = self.names.len() + 1;
        writeln!(
            out,
            "; SPIR-V\n; Version: 1.{minor_version}\n; Generator: Kernelscope\n; Bound: {bound}\n; Schema: 0"
        );
        let [declarations @ .., mut code] = self.sections;
        declarations.iter().for_each(|section| out.append(section));
        code.prepend(out);
        Ok(code)
    }
}

fn part<'t>(text: &'t str, range: &Range<u32>) -> &'t str {
    &text[range.start as usize..range.end as usize]
}
