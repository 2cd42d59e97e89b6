//! Output text that remembers where each of its lines came from.

use std::fmt::{self, Write};

use crate::Span;

/// Write to it with `write!`: each line that ends takes the span that was set last.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    text: String,
    /// Each entry is a byte offset, and the span of the lines that end from there on.
    marks: Vec<(u32, Span)>,
}

impl Listing {
    pub fn set_span(&mut self, span: Span) {
        if self.marks.last().map_or(Span::NONE, |mark| mark.1) != span {
            self.marks.push((self.text.len() as u32, span));
        }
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

    /// Adds another listing's lines with their spans, and leaves no span set.
    pub fn append(&mut self, other: &Listing) {
        self.set_span(Span::NONE);
        let shift = self.text.len() as u32;
        self.marks.extend(other.marks.iter().map(|&(offset, span)| (offset + shift, span)));
        self.text.push_str(&other.text);
        self.set_span(Span::NONE);
    }

    /// Puts another listing's lines first, in the memory that this one has.
    pub fn prepend(&mut self, mut other: Listing) {
        other.set_span(Span::NONE);
        self.marks.iter_mut().for_each(|(offset, _)| *offset += other.text.len() as u32);
        self.marks.splice(..0, other.marks);
        self.text.insert_str(0, &other.text);
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn into_text(self) -> String {
        self.text
    }

    /// The span of each line, in order.
    pub fn line_spans(&self) -> impl Iterator<Item = Span> {
        let mut marks = self.marks.iter().peekable();
        let mut current = Span::NONE;
        self.text.match_indices('\n').map(move |(line_end, _)| {
            while let Some(mark) = marks.next_if(|mark| mark.0 as usize <= line_end) {
                current = mark.1;
            }
            current
        })
    }
}
