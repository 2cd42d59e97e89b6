//! Cuts the text into tokens, and walks over them.

use std::borrow::Cow;

use ir::{Diagnostic, Result, SourceFile, Span, bail};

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
    pub(super) span: Span,
    pub(super) starts_line: bool,
}

impl<'a> Token<'a> {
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

    fn nesting(&self) -> i32 {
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
    let run = |from: usize, test: fn(u8) -> bool| from + bytes[from..].iter().take_while(|&&byte| test(byte)).count();
    let mut tokens = Vec::with_capacity(text.len() / 5);
    let (mut at, mut starts_line) = (0, true);
    while let Some(first) = text[at..].chars().next() {
        let start = at;
        at += first.len_utf8();
        let mut kind = match first {
            '\n' => {
                starts_line = true;
                continue;
            }
            ';' => {
                at = run(at, |byte| !matches!(byte, b'\n' | b'\r'));
                continue;
            }
            '%' => Kind::Local,
            '@' => Kind::Global,
            '#' => Kind::Hash,
            '!' if bytes.get(at).is_some_and(|&next| is_name_character(next)) => Kind::Metadata,
            '"' => Kind::String,
            '0'..='9' | '-' | '+' => Kind::Number,
            'a'..='z' | 'A'..='Z' | '_' | '.' | '$' => Kind::Word,
            _ if first.is_ascii_punctuation() => Kind::Punctuation,
            _ if first.is_whitespace() || first == '\u{feff}' => continue,
            '“' | '”' => bail!(file.span(start..at), "this is a curly quote; LLVM IR needs the straight one, \""),
            _ => bail!(file.span(start..at), "unexpected character {first:?}"),
        };
        let has_sigil = matches!(kind, Kind::Local | Kind::Global | Kind::Hash | Kind::Metadata);
        let mut inner = if has_sigil { at } else { start }..at;
        if kind != Kind::Punctuation && bytes.get(inner.start) == Some(&b'"') {
            inner = inner.start + 1..run(inner.start + 1, |byte| byte != b'"');
            if inner.end == text.len() {
                bail!(file.span(start..at), "this string has no closing quote");
            }
            at = inner.end + 1;
        } else if kind != Kind::Punctuation {
            at = run(at, is_name_character);
            if kind == Kind::Number && bytes.get(at) != Some(&b':') {
                at = start + number_length(&bytes[start..]);
            }
            inner.end = at;
        }
        if matches!(kind, Kind::Word | Kind::Number | Kind::String) && bytes.get(at) == Some(&b':') {
            (kind, at) = (Kind::Label, at + 1);
        }
        let starts_line = std::mem::take(&mut starts_line);
        tokens.push(Token { kind, text: &text[inner], span: file.span(start..at), starts_line });
    }
    tokens.push(Token { kind: Kind::End, text: "", span: file.span(at..at), starts_line: true });
    Ok(tokens)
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

/// A place among the tokens. It stays at the end once it is there.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    rest: &'a [Token<'a>],
    last_span: Span,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(tokens: &'a [Token<'a>]) -> Cursor<'a> {
        Cursor { rest: tokens, last_span: Span::NONE }
    }

    pub(super) fn peek(&self) -> &'a Token<'a> {
        &self.rest[0]
    }

    pub(super) fn second(&self) -> &'a Token<'a> {
        self.rest.get(1).unwrap_or(self.peek())
    }

    pub(super) fn next(&mut self) -> &'a Token<'a> {
        let token = self.peek();
        if token.kind != Kind::End {
            (self.rest, self.last_span) = (&self.rest[1..], token.span);
        }
        token
    }

    pub(super) fn last_span(&self) -> Span {
        self.last_span
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.peek().is(text).then(|| self.next()).is_some()
    }

    pub(super) fn eat_kind(&mut self, kind: Kind) -> Option<&'a Token<'a>> {
        (self.peek().kind == kind).then(|| self.next())
    }

    /// Takes a word that `lookup` knows.
    pub(super) fn eat_keyword<T>(&mut self, lookup: impl Fn(&str) -> Option<T>) -> Option<T> {
        let found = lookup(self.peek().text).filter(|_| self.peek().kind == Kind::Word)?;
        self.next();
        Some(found)
    }

    pub(super) fn expect(&mut self, text: &str) -> Result {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("'{text}'"))) }
    }

    pub(super) fn expect_kind(&mut self, kind: Kind, what: &str) -> Result<&'a Token<'a>> {
        self.eat_kind(kind).ok_or_else(|| self.expected(what))
    }

    pub(super) fn unsigned(&mut self) -> Result<u64> {
        let number = self.peek().text.parse().ok().filter(|_| self.peek().kind == Kind::Number);
        number.inspect(|_| _ = self.next()).ok_or_else(|| self.expected("a whole number"))
    }

    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        let found = self.peek();
        match found.kind {
            Kind::End => {
                Diagnostic::error(self.last_span.or(found.span), format!("expected {what} before the end of the file"))
            }
            _ => Diagnostic::error(found.span, format!("expected {what}, not '{:.40}'", found.text)),
        }
    }

    /// Passes one token, or a whole bracketed group.
    pub(super) fn skip_group(&mut self) {
        let mut depth = self.next().nesting();
        while depth > 0 && self.peek().kind != Kind::End {
            depth += self.next().nesting();
        }
    }

    pub(super) fn skip_parentheses(&mut self) {
        if self.peek().is("(") {
            self.skip_group();
        }
    }

    /// Passes the rest of a line, and any further lines that its brackets span.
    pub(super) fn skip_line(&mut self) {
        while !self.peek().starts_line {
            self.skip_group();
        }
    }

    /// The tokens from here up to where `later` is.
    pub(super) fn until(&self, later: &Cursor<'a>) -> &'a [Token<'a>] {
        &self.rest[..self.rest.len() - later.rest.len()]
    }

    /// Steps through a list up to `close`: true before each item.
    pub(super) fn has_item(&mut self, is_first: bool, close: &str) -> Result<bool> {
        if self.eat(close) {
            return Ok(false);
        }
        if is_first || self.eat(",") { Ok(true) } else { Err(self.expected(&format!("',' or '{close}'"))) }
    }
}
