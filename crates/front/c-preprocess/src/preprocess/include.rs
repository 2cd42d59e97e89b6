//! `#include`, and where it finds its file.

use ir::Span;

use super::Preprocessor;
use crate::lexer::describe_stray;
use crate::limits;
use crate::token::{Kind, Token};

impl Preprocessor<'_, '_> {
    pub(super) fn include(&mut self, line: Vec<Token>, span: Span) {
        let is_literal = line.first().is_some_and(|first| first.kind != Kind::Identifier);
        let line = if is_literal { line } else { self.expand_line(line, span) };
        let span = line.first().zip(line.last()).map_or(span, |(first, last)| first.span.to(last.span));
        let Some(name) = self.header_name(&line) else {
            let stray =
                line.first().filter(|first| first.kind == Kind::Stray).map(|first| describe_stray(self.text(first)));
            return self.fail(span, stray.unwrap_or_else(|| "expected \"FILENAME\" or <FILENAME>".to_owned()));
        };
        match self.find_include(&name) {
            _ if self.files.len() > limits::INCLUDE_DEPTH => {
                self.fail(span, format!("#include is nested deeper than the limit of {}", limits::INCLUDE_DEPTH));
            }
            Some(index) if self.included_once.contains(&index) => {}
            Some(index) if !self.has_failed => self.open(index, span),
            _ => self.fail(span, format!("'{name}' file not found")),
        }
    }

    pub(super) fn header_name(&self, tokens: &[Token]) -> Option<String> {
        match tokens {
            [quoted, ..] if quoted.kind == Kind::String => Some(self.text(quoted).trim_matches('"').to_owned()),
            [open, inner @ .., close] if open.kind == Kind::Less && close.kind == Kind::Greater => Some(
                inner.iter().flat_map(|token| [if token.follows_space { " " } else { "" }, self.text(token)]).collect(),
            ),
            _ => None,
        }
    }

    /// The file's index in the sources, to which it is added when first read.
    pub(super) fn find_include(&mut self, name: &str) -> Option<usize> {
        let includer = &self.sources.files()[self.files.last()?.index].name;
        let own_folder = includer.rfind(['/', '\\']).map_or("", |end| &includer[..=end]).to_owned();
        std::iter::once(&own_folder).chain(&self.options.include_folders).find_map(|folder| {
            let path = join_path(folder, name);
            self.sources.files().iter().position(|file| file.name == path).or_else(|| {
                let text = (self.includes)(&path)?;
                self.sources.add(path, text);
                Some(self.sources.files().len() - 1)
            })
        })
    }
}

/// Resolves `.` and `..`, so that one file has one name.
fn join_path(folder: &str, name: &str) -> String {
    let is_absolute = name.starts_with('/') || name.get(1..2) == Some(":");
    let joined = if is_absolute || folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") };
    let mut parts: Vec<&str> = Vec::new();
    for (index, part) in joined.split(['/', '\\']).enumerate() {
        match part {
            "." => {}
            "" if index > 0 => {}
            ".." if parts.last().is_some_and(|last| !matches!(*last, "" | "..")) => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
