//! Cuts the text into tokens.

use std::borrow::Cow;
use std::ops::Range;

use ir::{Result, SourceFile, Span, bail};

use crate::spelling::is_name_character;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    String,
    /// A word, number or string before a colon.
    Label,
    /// `%name`
    Local,
    /// `@name`
    Global,
    /// `!name`
    Metadata,
    /// `#0`, or a debug record's `#dbg_value`
    Hash,
    Punctuation,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    /// Without its sigil, quotes or colon.
    pub(super) text: &'a str,
    pub(super) starts_line: bool,
    start: u32,
    /// How many bytes `text` leaves out.
    trimmed: u8,
}

const _: () = assert!(size_of::<Token<'_>>() <= 24);

impl<'a> Token<'a> {
    pub(super) fn span(&self) -> Span {
        Span::new(self.start, self.start + self.text.len() as u32 + u32::from(self.trimmed))
    }

    /// Whether it is this word or punctuation.
    pub(super) fn is(&self, text: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Punctuation) && self.text == text
    }

    /// The text with `\\` and `\XX` escapes resolved.
    pub(super) fn bytes(&self) -> Vec<u8> {
        let (mut bytes, mut rest) = (Vec::new(), self.text);
        while let Some((plain, escaped)) = rest.split_once('\\') {
            let coded = escaped.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
            bytes.extend(plain.bytes().chain([coded.unwrap_or(b'\\')]));
            rest = if coded.is_some() { &escaped[2..] } else { escaped.strip_prefix('\\').unwrap_or(escaped) };
        }
        bytes.extend(rest.bytes());
        bytes
    }

    pub(super) fn unescaped(&self) -> Cow<'a, str> {
        if self.text.contains('\\') {
            String::from_utf8_lossy(&self.bytes()).into_owned().into()
        } else {
            self.text.into()
        }
    }

    /// The number of a value that has no name.
    pub(super) fn slot(&self) -> Option<u32> {
        self.text.parse().ok().filter(|_| self.text.starts_with(|first: char| first.is_ascii_digit()))
    }

    pub(super) fn nesting(&self) -> i32 {
        match (self.kind, self.text) {
            (Kind::Punctuation, "(" | "[" | "{" | "<") => 1,
            (Kind::Punctuation, ")" | "]" | "}" | ">") => -1,
            _ => 0,
        }
    }
}

pub(super) fn tokenize(file: &SourceFile) -> Result<Vec<Token<'_>>> {
    let text: &str = &file.text;
    let bytes = text.as_bytes();
    let mut tokens = Vec::with_capacity(text.len() / 3);
    let (mut at, mut starts_line) = (0, true);
    while let Some(&first) = bytes.get(at) {
        let start = at;
        at += 1;
        let (mut kind, inner) = match first {
            b' ' => continue,
            b'\n' => {
                starts_line = true;
                continue;
            }
            b';' => {
                at = end_of_run(bytes, at, |byte| !matches!(byte, b'\n' | b'\r'));
                continue;
            }
            b'/' if bytes.get(at) == Some(&b'*') => {
                let Some(length) = text[at + 1..].find("*/") else {
                    bail!(file.span(start..at + 1), "this comment has no end")
                };
                at += length + 3;
                starts_line |= text[start..at].contains('\n');
                continue;
            }
            b'%' => (Kind::Local, name(file, &mut at)?),
            b'@' => (Kind::Global, name(file, &mut at)?),
            b'#' => (Kind::Hash, name(file, &mut at)?),
            b'!' if bytes.get(at).is_some_and(|&next| is_name_character(next)) => {
                (Kind::Metadata, name(file, &mut at)?)
            }
            // As in `i32addrspace(1)`, an integer type ends with its digits.
            b'i' if let digits = end_of_run(bytes, at, |byte| byte.is_ascii_digit())
                && digits > at
                && bytes[digits..].starts_with(b"addrspace(") =>
            {
                at = digits;
                (Kind::Word, start..at)
            }
            b'"' | b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'.' | b'$' => {
                at = start;
                (if first == b'"' { Kind::String } else { Kind::Word }, name(file, &mut at)?)
            }
            b'0'..=b'9' | b'-' | b'+' => {
                at = end_of_run(bytes, at, is_name_character);
                if bytes.get(at) != Some(&b':') {
                    at = start + number_length(&bytes[start..]);
                }
                (Kind::Number, start..at)
            }
            _ if first.is_ascii_punctuation() => (Kind::Punctuation, start..at),
            _ => {
                at = end_of_space(file, start)?;
                continue;
            }
        };
        if bytes.get(at) == Some(&b':') && matches!(kind, Kind::Word | Kind::Number | Kind::String) {
            (kind, at) = (Kind::Label, at + 1);
        }
        let (trimmed, starts_line) = ((at - start - inner.len()) as u8, std::mem::take(&mut starts_line));
        tokens.push(Token { kind, text: &text[inner], starts_line, start: file.base + start as u32, trimmed });
        // Half of all tokens have one space after them, which this passes with no branch to mispredict.
        at += usize::from(bytes.get(at) == Some(&b' '));
    }
    tokens.push(Token { kind: Kind::End, text: "", starts_line: true, start: file.base + at as u32, trimmed: 0 });
    Ok(tokens)
}

fn end_of_run(bytes: &[u8], from: usize, test: impl Fn(u8) -> bool) -> usize {
    bytes[from..].iter().position(|&byte| !test(byte)).map_or(bytes.len(), |length| from + length)
}

/// Passes a bare or quoted name, and gives what is inside any quotes.
#[inline]
fn name(file: &SourceFile, at: &mut usize) -> Result<Range<usize>> {
    let (bytes, start) = (file.text.as_bytes(), *at);
    if bytes.get(start) != Some(&b'"') {
        *at = end_of_run(bytes, start, is_name_character);
        return Ok(start..*at);
    }
    let end = end_of_run(bytes, start + 1, |byte| byte != b'"');
    if end == bytes.len() {
        bail!(file.span(start..start + 1), "this string has no closing quote");
    }
    *at = end + 1;
    Ok(start + 1..end)
}

/// Passes a character that starts no token, which only some kind of space may be.
fn end_of_space(file: &SourceFile, start: usize) -> Result<usize> {
    let character = file.text[start..].chars().next().unwrap_or_default();
    let end = start + character.len_utf8();
    match character {
        _ if character.is_whitespace() || character == '\u{feff}' => Ok(end),
        '“' | '”' => bail!(file.span(start..end), "this is a curly quote; LLVM IR needs the straight one, \""),
        '\u{1b}' => bail!(file.span(start..end), "this is a terminal's colour code; save the text without colours"),
        _ => bail!(file.span(start..end), "unexpected character {character:?}"),
    }
}

/// Stops before the `x` of `[2x[...`.
fn number_length(bytes: &[u8]) -> usize {
    if let [b'0', b'x', next, ..] = bytes
        && next.is_ascii_alphanumeric()
    {
        return bytes.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    }
    let continues = |pair: &&[u8]| matches!(pair, [_, b'0'..=b'9' | b'.' | b'e' | b'E'] | [b'e' | b'E', b'+' | b'-']);
    1 + bytes.windows(2).take_while(continues).count()
}
