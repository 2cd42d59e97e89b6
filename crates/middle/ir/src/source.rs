//! Source files, and places in them.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

/// A range of bytes. Files lie end to end in one space of offsets, so a span also tells its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The place of what the compiler made up. No file holds offset 0.
    pub const NONE: Span = Span { start: 0, end: 0 };

    pub const fn new(start: u32, end: u32) -> Span {
        Span { start, end }
    }

    pub fn is_none(self) -> bool {
        self.start == 0
    }

    pub fn or(self, fallback: Span) -> Span {
        if self.is_none() { fallback } else { self }
    }

    /// From the start of this span to the end of `last`, if that comes later.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: self.end.max(last.end) }
    }
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub name: String,
    pub text: Rc<str>,
    /// The offset of the first byte.
    pub base: u32,
    line_starts: OnceCell<Vec<u32>>,
}

impl SourceFile {
    /// The span of a range of this file's bytes.
    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.base + range.start as u32, self.base + range.end as u32)
    }

    /// The bytes of a line, counted from 1, with its line break.
    pub fn line_range(&self, line: u32) -> Option<Range<usize>> {
        let starts = self.line_starts();
        let start = *starts.get(line.checked_sub(1)? as usize)? as usize;
        Some(start..starts.get(line as usize).map_or(self.text.len(), |&next| next as usize))
    }

    /// The line, counted from 1, that holds a byte of this file.
    pub fn line_of(&self, offset: usize) -> u32 {
        self.line_starts().partition_point(|&start| start as usize <= offset) as u32
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_breaks = self.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
            std::iter::once(0).chain(after_breaks).collect()
        })
    }
}

/// A span, resolved.
#[derive(Clone, Debug)]
pub struct Location<'a> {
    pub file: &'a SourceFile,
    /// Bytes of the file's text, on character boundaries.
    pub range: Range<usize>,
}

impl Location<'_> {
    /// Counted from 1.
    pub fn line(&self) -> u32 {
        self.file.line_of(self.range.start)
    }

    /// Counted in characters, from 1.
    pub fn column(&self) -> u32 {
        let line_start = self.file.line_starts()[self.line() as usize - 1] as usize;
        self.file.text[line_start..self.range.start].chars().count() as u32 + 1
    }
}

/// Every file that one compilation has read.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<SourceFile>,
}

impl Sources {
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Rc<str>>) -> &SourceFile {
        // The gap of one byte gives the end of each file an offset of its own.
        let base = self.files.last().map_or(1, |last| last.base + last.text.len() as u32 + 1);
        self.files.push(SourceFile { name: name.into(), text: text.into(), base, line_starts: OnceCell::new() });
        &self.files[self.files.len() - 1]
    }

    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    pub fn locate(&self, span: Span) -> Option<Location<'_>> {
        let index = self.files.partition_point(|file| file.base <= span.start).checked_sub(1)?;
        let file = &self.files[index];
        let start = file.text.floor_char_boundary((span.start - file.base) as usize);
        let end = file.text.ceil_char_boundary((span.end.max(span.start) - file.base) as usize);
        Some(Location { file, range: start..end })
    }
}
