//! Diagnostics, with places as an editor counts them.

use ir::{Diagnostic, SourceFile, Sources, Span};
use serde::Serialize;

use crate::{Style, render};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Message {
    pub is_error: bool,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    pub notes: Vec<Message>,
    /// As the command line prints it, with its notes.
    pub rendered: String,
}

/// Lines count from 1, and columns in UTF-16 units from 0.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

impl Message {
    pub(super) fn new(diagnostic: &Diagnostic, sources: &Sources) -> Message {
        let bare = |text: &str, span: Span| Message {
            is_error: false,
            text: text.into(),
            place: Place::new(span, sources),
            notes: Vec::new(),
            rendered: String::new(),
        };
        Message {
            is_error: diagnostic.is_error(),
            notes: diagnostic.notes.iter().map(|note| bare(&note.message, note.span)).collect(),
            rendered: render(diagnostic, sources, Style::Plain),
            ..bare(&diagnostic.message, diagnostic.span)
        }
    }

    pub(super) fn all(diagnostics: &[Diagnostic], sources: &Sources) -> Vec<Message> {
        diagnostics.iter().map(|diagnostic| Message::new(diagnostic, sources)).collect()
    }

    pub(super) fn error(text: String) -> Message {
        Message::new(&Diagnostic::error(Span::NONE, text), &Sources::default())
    }
}

impl Place {
    pub(super) fn new(span: Span, sources: &Sources) -> Option<Place> {
        let location = sources.locate(span)?;
        let [(line, column), (end_line, end_column)] =
            [location.range.start, location.range.end].map(|offset| position(location.file, offset));
        Some(Place { file: location.file.name.clone(), line, column, end_line, end_column })
    }
}

fn position(file: &SourceFile, offset: usize) -> (u32, u32) {
    let line = file.line_of(offset);
    let start = file.line_range(line).map_or(offset, |range| range.start);
    (line, file.text[start..offset].encode_utf16().count() as u32)
}

/// A span's line in the source itself. It is 0 in an included file, and for what the compiler made up.
pub(super) fn source_line(span: Span, sources: &Sources) -> u32 {
    let is_in_source = |location: &ir::Location<'_>| location.file.base == sources.files()[0].base;
    sources.locate(span).filter(is_in_source).map_or(0, |location| location.line())
}
