//! One directive's pattern: text, `{{regular expressions}}` and `[[variables]]`.

use std::collections::BTreeMap;
use std::ops::Range;

use regex_lite::{RegexBuilder, escape};

use super::numbers::{self, Format};

/// The most memory for one compiled pattern. Matching is linear in it and in the input.
const MAX_REGEX_BYTES: usize = 1 << 20;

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
        let (source, groups) = self.regex(variables)?;
        let source = mode.line_padding.map_or(source.clone(), |padding| format!("^{padding}{source}{padding}$"));
        let mut builder = RegexBuilder::new(&source);
        let regex = builder
            .multi_line(true)
            .case_insensitive(mode.ignores_case)
            .size_limit(MAX_REGEX_BYTES)
            .build()
            .map_err(|error| error.to_string())?;
        let mut from = 0;
        while let Some(captures) = regex.captures_at(text, from) {
            let (whole, captured) = (captures.get(0).map_or(0..0, |whole| whole.range()), |group: usize| {
                captures.get(group + 1).map_or("", |part| part.as_str())
            });
            // The library has no back references, so a repeat is matched by its definition and compared here.
            let mut defined = Variables::new();
            let agrees = groups.iter().enumerate().all(|(index, group)| match group {
                Group::Repeat(name) => {
                    matches!(defined.get(*name), Some(Binding::Text(first)) if first == captured(index))
                }
                Group::Define(name, format) => {
                    let binding = format.map_or(Some(Binding::Text(captured(index).into())), |format| {
                        Some(Binding::Number(format.read(captured(index))?, format))
                    });
                    binding.map(|binding| defined.insert(name.to_string(), binding)).is_some()
                }
            });
            if agrees {
                variables.extend(defined);
                return Ok(Some(whole));
            }
            let Some(first) = text[whole.start..].chars().next() else { break };
            from = whole.start + first.len_utf8();
        }
        Ok(None)
    }

    fn regex(&self, variables: &Variables) -> Result<(String, Vec<Group<'_>>), String> {
        let (mut source, mut groups) = (String::new(), Vec::new());
        for (position, part) in self.parts.iter().enumerate() {
            let definition = |wanted: &str| {
                self.parts[..position].iter().rev().find_map(|part| match part {
                    Part::Define(name, regex) if name == wanted => Some(regex.clone()),
                    _ => None,
                })
            };
            let (regex, group) = match part {
                Part::Text(text) => (escape(text), None),
                Part::Regex(regex) => (regex.clone(), None),
                Part::Define(name, regex) => (regex.clone(), Some(Group::Define(name, None))),
                Part::Use(name) => match (definition(name), variables.get(name)) {
                    (Some(regex), _) => (regex, Some(Group::Repeat(name))),
                    (_, Some(Binding::Text(text))) => (escape(text), None),
                    _ => return Err(format!("the variable {name} is not defined")),
                },
                Part::Number { format, name, expression } => {
                    let value = (!expression.is_empty())
                        .then(|| numbers::evaluate(expression, variables, self.line))
                        .transpose()?;
                    let format = format.or(value.and_then(|(_, implied)| implied)).unwrap_or_default();
                    (
                        value.map_or(format.wildcard(), |(value, _)| format.write(value)),
                        name.as_deref().map(|name| Group::Define(name, Some(format))),
                    )
                }
            };
            source.extend([if group.is_some() { "(" } else { "(?:" }, &regex, ")"]);
            groups.extend(group);
        }
        Ok((source, groups))
    }
}

enum Group<'p> {
    Define(&'p str, Option<Format>),
    Repeat(&'p str),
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

/// From POSIX's extended syntax, in which nothing but a literal newline or `[[:space:]]` crosses a line.
fn translate(posix: &str) -> Result<String, String> {
    let (mut regex, mut rest) = (String::new(), posix);
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match c {
            '\\' => {
                let escaped = rest.chars().next().ok_or("a regular expression ends in a backslash")?;
                rest = &rest[escaped.len_utf8()..];
                regex += &escape(&escaped.to_string());
            }
            '(' => regex += "(?:",
            '{' => match rest
                .split_once('}')
                .filter(|(bounds, _)| bounds.starts_with(|first: char| first.is_ascii_digit()))
            {
                Some((bounds, after)) => (regex, rest) = (format!("{regex}{{{bounds}}}"), after),
                None => regex += "\\{",
            },
            '}' | ']' => regex.extend(['\\', c]),
            '[' => regex += &bracket(&mut rest).ok_or("a '[' in a regular expression is not closed")?,
            _ => regex.push(c),
        }
    }
    Ok(regex)
}

fn bracket(rest: &mut &str) -> Option<String> {
    let negated = rest.strip_prefix('^').map(|after| *rest = after).is_some();
    let mut members = String::new();
    while members.is_empty() || !rest.starts_with(']') {
        let length = if rest.starts_with("[:") { rest.find(":]")? + 2 } else { rest.chars().next()?.len_utf8() };
        let member;
        (member, *rest) = rest.split_at(length);
        let is_range = member == "-" && !members.is_empty() && !rest.starts_with(']');
        members += &if is_range || member.len() > 1 { member.into() } else { escape(member) };
    }
    *rest = &rest[1..];
    Some(format!("[{}{members}]", if negated { "^\\n" } else { "" }))
}
