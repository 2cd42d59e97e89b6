//! Output text, with what its printer knew about each line: its source, its kind and its operands.
//!
//! The views read these facts, so that none of them has to parse the text again. What a printer leaves undescribed
//! is plain text to them: a diff then compares it letter by letter, which can show too much, but hides nothing.

use std::fmt::{self, Write};
use std::ops::Range;

use crate::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Syntax {
    #[default]
    LlvmIr,
    /// AMDGPU assembly, or its machine IR.
    Assembly,
    Hsail,
    Spirv,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LineKind {
    /// It changes nothing about how the code runs.
    Comment,
    /// A directive, a type or metadata: it has a meaning, but few readers look for it.
    #[default]
    Directive,
    /// Shown with the code, but never executed: a variable, a parameter or a brace.
    Declaration,
    /// The first line of a function that has a body.
    Function {
        is_entry_point: bool,
    },
    /// The start of a block.
    Label,
    Instruction(Control),
}

impl LineKind {
    pub fn starts_function(self) -> bool {
        matches!(self, LineKind::Function { .. })
    }
}

/// What an instruction does to the flow of control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Continues,
    /// Goes to its target, or to the next line.
    MayBranch,
    /// Goes to one of its targets if it has any, and never to the next line.
    Leaves,
    /// Changes which lanes execute the lines that follow.
    ChangesLanes,
    /// Runs other code, which may read any register, and then continues.
    Calls,
    /// Leaves for other code, which may read any register.
    Returns,
}

impl Control {
    pub fn falls_through(self) -> bool {
        !matches!(self, Control::Leaves | Control::Returns)
    }
}

/// What a line does with a piece of its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It writes the register, or introduces the name.
    Defines,
    Uses,
    /// It may jump to the label.
    Targets,
    /// The text is a comment at the end of the line.
    Remark,
    /// The text is the name of the function that starts here.
    Title,
}

/// Consecutive physical registers. Each printer numbers all its register files as one series.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Registers {
    pub first: u32,
    pub count: u8,
}

impl Registers {
    pub fn numbers(self) -> Range<u32> {
        self.first..self.first + u32::from(self.count)
    }
}

/// A piece of a line that is more than text. Symbols, types and constants are not among them, since they spell what
/// they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    start: u32,
    end: u32,
    first_register: u32,
    /// 0 for a name, such as a label or an SSA value.
    register_count: u8,
    pub role: Role,
}

const _: () = assert!(size_of::<Operand>() == 16);

impl Operand {
    pub fn registers(&self) -> Option<Registers> {
        (self.register_count > 0).then_some(Registers { first: self.first_register, count: self.register_count })
    }

    /// Whether it is a register or a name that the compiler was free to choose.
    pub fn is_renamable(&self) -> bool {
        matches!(self.role, Role::Defines | Role::Uses | Role::Targets)
    }

    fn shifted(self, bytes: u32) -> Operand {
        Operand { start: self.start + bytes, end: self.end + bytes, ..self }
    }
}

/// Holds for the lines that end from its offset on, up to the next mark.
#[derive(Clone, Copy, Debug)]
struct Mark {
    offset: u32,
    span: Span,
    kind: LineKind,
}

impl Mark {
    const FIRST: Mark = Mark { offset: 0, span: Span::NONE, kind: LineKind::Directive };

    fn shifted(self, bytes: u32) -> Mark {
        Mark { offset: self.offset + bytes, ..self }
    }
}

/// Write to it with `write!`: each line that ends takes the span and the kind that were set last.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    syntax: Syntax,
    text: String,
    marks: Vec<Mark>,
    /// In the order of the text.
    operands: Vec<Operand>,
}

/// One line of a listing, without its line break.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub text: &'a str,
    pub span: Span,
    pub kind: LineKind,
    pub operands: &'a [Operand],
    /// Where it starts in the listing.
    start: u32,
}

impl<'a> Line<'a> {
    /// Where one of its operands stands in its text. The range is empty for a register that the text leaves out.
    pub fn range_of(&self, operand: &Operand) -> Range<usize> {
        (operand.start - self.start) as usize..(operand.end - self.start) as usize
    }

    pub fn spelling_of(&self, operand: &Operand) -> &'a str {
        &self.text[self.range_of(operand)]
    }

    pub fn spellings(&self, role: Role) -> impl Iterator<Item = &'a str> + use<'a> {
        let line = *self;
        self.operands.iter().filter(move |operand| operand.role == role).map(move |operand| line.spelling_of(operand))
    }
}

impl Listing {
    pub fn new(syntax: Syntax) -> Listing {
        Listing { syntax, ..Listing::default() }
    }

    pub fn set_span(&mut self, span: Span) {
        self.describe(self.last_mark().kind, span);
    }

    pub fn set_kind(&mut self, kind: LineKind) {
        self.describe(kind, self.last_mark().span);
    }

    /// Sets the kind and the span together.
    pub fn describe(&mut self, kind: LineKind, span: Span) {
        let last = self.last_mark();
        if last.kind != kind || last.span != span {
            self.marks.push(Mark { offset: self.text.len() as u32, span, kind });
        }
    }

    fn last_mark(&self) -> Mark {
        self.marks.last().copied().unwrap_or(Mark::FIRST)
    }

    pub fn push_str(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn push(&mut self, character: char) {
        self.text.push(character);
    }

    /// Lets `write!` and `writeln!` be used with no result to unwrap.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        self.text.write_fmt(arguments).expect("writing to a string cannot fail");
    }

    /// Writes a name or a remark, and records its role. A name is spelled the same wherever it is recorded.
    pub fn push_as(&mut self, role: Role, text: &str) {
        let start = self.position();
        self.text.push_str(text);
        self.record(role, start, None);
    }

    /// Where the next text goes, for [`Listing::record`].
    pub fn position(&self) -> u32 {
        self.text.len() as u32
    }

    /// Records the role of what was written since `start`. That may be nothing, for registers that an instruction
    /// reads or writes without naming them.
    pub fn record(&mut self, role: Role, start: u32, registers: Option<Registers>) {
        let Registers { first, count } = registers.unwrap_or(Registers { first: 0, count: 0 });
        self.operands.push(Operand { start, end: self.position(), first_register: first, register_count: count, role });
    }

    /// Adds another listing's lines, and leaves no span or kind set.
    pub fn append(&mut self, other: &Listing) {
        self.describe(Mark::FIRST.kind, Span::NONE);
        let shift = self.position();
        self.marks.extend(other.marks.iter().map(|mark| mark.shifted(shift)));
        self.operands.extend(other.operands.iter().map(|operand| operand.shifted(shift)));
        self.text.push_str(&other.text);
        self.describe(Mark::FIRST.kind, Span::NONE);
    }

    /// Puts another listing's lines first, in the memory that this one has, and takes its syntax.
    pub fn prepend(&mut self, mut other: Listing) {
        other.describe(Mark::FIRST.kind, Span::NONE);
        let shift = other.position();
        for mark in &mut self.marks {
            *mark = mark.shifted(shift);
        }
        for operand in &mut self.operands {
            *operand = operand.shifted(shift);
        }
        self.marks.splice(..0, other.marks);
        self.operands.splice(..0, other.operands);
        self.text.insert_str(0, &other.text);
        self.syntax = other.syntax;
    }

    pub fn syntax(&self) -> Syntax {
        self.syntax
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn into_text(self) -> String {
        self.text
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let mut marks = self.marks.iter().peekable();
        let mut mark = Mark::FIRST;
        let mut later_operands = &self.operands[..];
        let mut next_start = 0;
        self.text.split_terminator('\n').map(move |text| {
            let start = next_start;
            let end = start + text.len() as u32;
            next_start = end + 1;
            while let Some(next) = marks.next_if(|next| next.offset <= end) {
                mark = *next;
            }
            let count = later_operands.iter().take_while(|operand| operand.start <= end).count();
            let operands;
            (operands, later_operands) = later_operands.split_at(count);
            let kind = if text.is_empty() { LineKind::Comment } else { mark.kind };
            Line { text, span: mark.span, kind, operands, start }
        })
    }

    /// The span of each line, in order.
    pub fn line_spans(&self) -> impl Iterator<Item = Span> {
        self.lines().map(|line| line.span)
    }
}

impl<'a> Extend<&'a str> for Listing {
    fn extend<Parts: IntoIterator<Item = &'a str>>(&mut self, parts: Parts) {
        self.text.extend(parts);
    }
}
