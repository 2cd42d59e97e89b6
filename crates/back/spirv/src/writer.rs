//! Ids, sections and the text of instructions. It also notes the capabilities and the version that they need.

use std::ops::Range;

use cranelift_entity::{EntitySet, PrimaryMap, entity_impl};
use ir::listing::{Control, LineKind, Role, Syntax};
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
    /// The kind of the next `OpFunction`'s line.
    pub(crate) function_kind: LineKind,
    sections: [Listing; Section::Code as usize + 1],
    /// Where each id's name stands in `name_text`.
    names: PrimaryMap<Id, Range<u32>>,
    name_text: String,
    /// The ids whose names spell what they are: those of types, constants, variables and functions.
    symbols: EntitySet<Id>,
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
            function_kind: LineKind::Declaration,
            sections: Default::default(),
            names: PrimaryMap::new(),
            name_text: String::new(),
            symbols: EntitySet::new(),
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

    /// Says that an id belongs to the module. Unless it has only a number, readers know it by its name.
    pub(crate) fn make_symbol(&mut self, id: Id) {
        if !self.name(id).starts_with(|c: char| c.is_ascii_digit()) {
            self.symbols.insert(id);
        }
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
        let has_source = matches!(section, Section::Code) || opcode == Opcode::Variable;
        let kind = if opcode == Opcode::Function { self.function_kind } else { line_kind(section, opcode) };
        out.describe(kind, if has_source { self.span } else { Span::NONE });
        let push_id = |out: &mut Listing, id: Id, role: Role| {
            let name = part(&self.name_text, &self.names[id]);
            out.push('%');
            if role != Role::Title && self.symbols.contains(id) {
                out.push_str(name);
            } else {
                out.push_as(role, name);
            }
        };
        if let Some(id) = result {
            out.push_str(&PADDING[..ID_COLUMN.saturating_sub(self.names[id].len() + 1)]);
            push_id(out, id, if opcode == Opcode::Function { Role::Title } else { Role::Defines });
            out.push_str(" = ");
        } else {
            out.push_str(PADDING);
        }
        out.push_str(opcode.name());
        for (position, &operand) in operands.iter().enumerate() {
            out.push(' ');
            match operand {
                Operand::Id(id) => push_id(out, id, operand_role(opcode, position)),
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
        let mut out = Listing::new(Syntax::Spirv);
        let bound = self.names.len() + 1;
        out.set_kind(LineKind::Comment);
        out.push_str("; SPIR-V\n");
        // An assembler takes the version from this line.
        out.set_kind(LineKind::Directive);
        writeln!(out, "; Version: 1.{minor_version}");
        out.set_kind(LineKind::Comment);
        writeln!(out, "; Generator: Kernelscope\n; Bound: {bound}\n; Schema: 0");
        let [declarations @ .., mut code] = self.sections;
        for section in &declarations {
            out.append(section);
        }
        code.prepend(out);
        Ok(code)
    }
}

fn line_kind(section: Section, opcode: Opcode) -> LineKind {
    use Opcode::*;
    match (section, opcode) {
        (Section::Names, _) => LineKind::Comment,
        // A number's id spells its value, but a composite's does not.
        (Section::Globals, Variable | ConstantComposite) => LineKind::Declaration,
        (Section::Code, FunctionParameter | FunctionEnd) => LineKind::Declaration,
        (Section::Code, Label) => LineKind::Label,
        (Section::Code, Branch | BranchConditional | Switch | Return | ReturnValue | Unreachable) => {
            LineKind::Instruction(Control::Leaves)
        }
        (Section::Code, _) => LineKind::Instruction(Control::Continues),
        _ => LineKind::Directive,
    }
}

fn operand_role(opcode: Opcode, position: usize) -> Role {
    match (opcode, position) {
        (Opcode::Branch, _) | (Opcode::BranchConditional | Opcode::Switch, 1..) => Role::Targets,
        _ => Role::Uses,
    }
}

fn part<'t>(text: &'t str, range: &Range<u32>) -> &'t str {
    &text[range.start as usize..range.end as usize]
}
