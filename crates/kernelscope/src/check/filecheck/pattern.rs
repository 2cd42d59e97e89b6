//! One directive's pattern: text, `{{regular expressions}}` and `[[variables]]`.

use std::collections::BTreeMap;
use std::ops::Range;

use super::numbers::{self, Format};
use super::posix::{self, Piece, escape, translate};

#[derive(Clone)]
pub(super) enum Binding {
    Text(String),
    Number(i128, Format),
}

pub(super) type Variables = BTreeMap<String, Binding>;

enum Part {
    Text(String),
    Regex(String),
    Define(String, String),
    Use(String),
    /// `[[#%format,name:expression]]`, each part optional.
    Number {
        format: Option<Format>,
        name: Option<String>,
        expression: String,
    },
}

pub(super) struct Pattern {
    parts: Vec<Part>,
    line: u32,
    pub(super) source: String,
}

#[derive(Clone, Copy)]
pub(super) struct Mode {
    pub(super) ignores_case: bool,
    /// What may pad a pattern that must fill its line.
    pub(super) line_padding: Option<&'static str>,
}

impl Pattern {
    pub(super) fn parse(source: &str, is_literal: bool, line: u32) -> Result<Pattern, String> {
        let (mut parts, mut rest) = (Vec::new(), source);
        while !rest.is_empty() {
            // In `[[[X]]` the first bracket is text.
            let opens = |at: &usize| {
                rest[*at..].starts_with("{{") || (rest[*at..].starts_with("[[") && !rest[*at..].starts_with("[[["))
            };
            let length =
                rest.char_indices().map(|(at, _)| at).filter(|_| !is_literal).find(opens).unwrap_or(rest.len());
            let (part, length) = match length {
                0 if rest.starts_with("{{") => {
                    let end = rest.find("}}").ok_or("a '{{' is not closed")?;
                    (Part::Regex(translate(&rest[2..end])?), end + 2)
                }
                0 => {
                    let end = 2 + variable_end(&rest[2..]).ok_or("a '[[' is not closed")?;
                    (variable(&rest[2..end])?, end + 2)
                }
                _ => (Part::Text(rest[..length].into()), length),
            };
            parts.push(part);
            rest = &rest[length..];
        }
        Ok(Pattern { parts, line, source: source.into() })
    }

    pub(super) fn has_variables(&self) -> bool {
        self.parts.iter().any(|part| !matches!(part, Part::Text(_) | Part::Regex(_)))
    }

    /// The first match in `text`. It defines its variables.
    pub(super) fn find(
        &self,
        text: &str,
        variables: &mut Variables,
        mode: Mode,
    ) -> Result<Option<Range<usize>>, String> {
        if let ([Part::Text(plain)], false, None) = (&self.parts[..], mode.ignores_case, mode.line_padding) {
            return Ok(text.find(plain).map(|start| start..start + plain.len()));
        }
        let (mut pieces, definitions) = self.pieces(variables)?;
        if let Some(padding) = mode.line_padding {
            pieces[0].regex = format!("^{padding}");
            pieces.push(Piece { regex: format!("{padding}$"), repeats: None, is_captured: false });
        }
        let Some(found) = posix::find(&pieces, text, mode.ignores_case)? else { return Ok(None) };
        for Definition { name, format, piece } in definitions {
            let captured = &text[found.pieces[piece].clone()];
            let binding = match format {
                None => Binding::Text(captured.into()),
                Some(format) => {
                    Binding::Number(format.read(captured).ok_or(format!("{captured} is too large for {name}"))?, format)
                }
            };
            variables.insert(name.into(), binding);
        }
        Ok(Some(found.whole))
    }

    /// A piece for each part, after an empty one for the start of the line.
    fn pieces(&self, variables: &Variables) -> Result<(Vec<Piece>, Vec<Definition<'_>>), String> {
        let mut pieces = vec![Piece { regex: String::new(), repeats: None, is_captured: false }];
        let mut definitions: Vec<Definition<'_>> = Vec::new();
        for part in &self.parts {
            let piece = pieces.len();
            let mut repeats = None;
            let regex = match part {
                Part::Text(text) => escape(text),
                Part::Regex(regex) => regex.clone(),
                Part::Define(name, regex) => {
                    definitions.push(Definition { name, format: None, piece });
                    regex.clone()
                }
                Part::Use(name) => {
                    let is_original = |earlier: &&Definition<'_>| earlier.name == name && earlier.format.is_none();
                    repeats = definitions.iter().rfind(is_original).map(|original| original.piece);
                    match (repeats, variables.get(name)) {
                        (Some(original), _) => pieces[original].regex.clone(),
                        (_, Some(Binding::Text(text))) => escape(text),
                        _ => return Err(format!("the variable {name} is not defined")),
                    }
                }
                Part::Number { format, name, expression } => {
                    let value = (!expression.is_empty())
                        .then(|| numbers::evaluate(expression, variables, self.line))
                        .transpose()?;
                    let format = format.or(value.and_then(|(_, implied)| implied)).unwrap_or_default();
                    definitions.extend(name.as_deref().map(|name| Definition { name, format: Some(format), piece }));
                    value.map_or(format.wildcard(), |(value, _)| format.write(value))
                }
            };
            let is_captured = definitions.last().is_some_and(|last| last.piece == piece);
            pieces.push(Piece { regex, repeats, is_captured });
        }
        Ok((pieces, definitions))
    }
}

/// A variable that takes the text of a piece.
struct Definition<'p> {
    name: &'p str,
    /// Only a number has one.
    format: Option<Format>,
    piece: usize,
}

/// Where the `]]` is, past any brackets of a regular expression.
fn variable_end(text: &str) -> Option<usize> {
    let (mut depth, mut is_escaped) = (0, false);
    text.char_indices().map(|(at, c)| (at, c, std::mem::replace(&mut is_escaped, c == '\\'))).find_map(
        |(at, c, was_escaped)| {
            if depth == 0 && !was_escaped && text[at..].starts_with("]]") {
                return Some(at);
            }
            depth += if was_escaped { 0 } else { i32::from(c == '[') - i32::from(c == ']') };
            None
        },
    )
}

pub(super) fn is_name(name: &str) -> bool {
    let name = name.strip_prefix('$').unwrap_or(name);
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn variable(text: &str) -> Result<Part, String> {
    let checked = |name: &str| {
        if is_name(name) { Ok(name.to_string()) } else { Err(format!("'{name}' cannot be the name of a variable")) }
    };
    let Some(number) = text.strip_prefix('#').or(text.starts_with('@').then_some(text)).map(str::trim) else {
        return match text.split_once(':') {
            Some((name, regex)) => Ok(Part::Define(checked(name)?, translate(regex)?)),
            None => checked(text).map(Part::Use),
        };
    };
    let (format, rest) = number.strip_prefix('%').map_or((None, number), |rest| {
        rest.split_once(',').map_or((Some(rest), ""), |(format, rest)| (Some(format), rest))
    });
    let (name, expression) =
        rest.split_once(':').map_or((None, rest), |(name, expression)| (Some(name.trim()), expression));
    let expression = expression.trim().trim_start_matches("==").trim().into();
    Ok(Part::Number {
        format: format.map(Format::parse).transpose()?,
        name: name.map(checked).transpose()?,
        expression,
    })
}
