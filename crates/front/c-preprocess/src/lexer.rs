//! Splits text into preprocessing tokens.
//!
//! A backslash before a line break joins the lines anywhere, even inside a token. Unicode's spaces,
//! which come with text from a web page, are spaces.

use std::rc::Rc;

use ir::Span;

use crate::token::{Kind, Symbol, Symbols, Token};

const VERTICAL_TAB: u8 = 0x0b;
const FORM_FEED: u8 = 0x0c;
const DOS_END_OF_FILE: u8 = 0x1a;
/// In UTF-8, each byte from this one up is part of a longer character.
const FIRST_BEYOND_ASCII: u8 = 0x80;

pub(crate) struct Lexer {
    text: Rc<str>,
    /// The offset of the first byte.
    base: u32,
    position: usize,
    starts_line: bool,
    /// The line's end then gives an `End`.
    pub in_directive: bool,
    /// The start of a comment that runs to the end of the text.
    pub open_comment: Option<Span>,
}

impl Lexer {
    pub(crate) fn new(text: Rc<str>, base: u32) -> Lexer {
        Lexer { text, base, position: 0, starts_line: true, in_directive: false, open_comment: None }
    }

    pub(crate) fn next(&mut self, symbols: &mut Symbols) -> Token {
        let before = self.position;
        self.skip_space();
        let start = self.position;
        let kind = self.scan();
        let has_text = matches!(kind, Kind::Identifier | Kind::Number | Kind::Character | Kind::String | Kind::Stray);
        let symbol = if has_text { self.intern(start, symbols) } else { Symbol::default() };
        let starts_line = std::mem::take(&mut self.starts_line);
        Token { starts_line, follows_space: start > before, ..Token::new(kind, symbol, self.span_from(start)) }
    }

    /// Passes over the rest of a directive, and gives where its last token ends.
    pub(crate) fn skip_line(&mut self) -> usize {
        loop {
            let end = self.position;
            self.skip_space();
            if self.scan() == Kind::End {
                self.in_directive = false;
                return end;
            }
        }
    }

    /// The rest of a directive as it is written, for `#error`.
    pub(crate) fn rest_of_line(&mut self) -> String {
        self.skip_space();
        let start = self.position;
        let end = self.skip_line();
        self.joined(start, end)
    }

    fn span_from(&self, start: usize) -> Span {
        Span::new(self.base + start as u32, self.base + self.position as u32)
    }

    fn intern(&self, start: usize, symbols: &mut Symbols) -> Symbol {
        let text = &self.text[start..self.position];
        if text.bytes().any(|byte| byte == b'\\') {
            return symbols.intern(&self.joined(start, self.position));
        }
        symbols.intern(text)
    }

    /// Some of the text, with its lines joined.
    fn joined(&self, start: usize, end: usize) -> String {
        let mut bytes = Vec::new();
        let mut at = self.after_splices(start);
        while at < end {
            bytes.push(self.byte(at));
            at = self.after_splices(at + 1);
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    #[inline]
    fn after_splices(&self, at: usize) -> usize {
        if self.byte(at) == b'\\' { self.skip_splices(at) } else { at }
    }

    /// Like clang, this allows spaces between the backslash and the line break.
    fn skip_splices(&self, mut at: usize) -> usize {
        while self.byte(at) == b'\\' {
            let rest = self.text[at + 1..].trim_start_matches(|c| c != '\n' && c != '\r' && is_space(c));
            let Some(line_break) = ["\r\n", "\n", "\r"].into_iter().find(|end| rest.starts_with(end)) else { break };
            at = self.text.len() - rest.len() + line_break.len();
        }
        at
    }

    fn peek(&self) -> u8 {
        self.byte(self.after_splices(self.position))
    }

    fn peek_second(&self) -> u8 {
        self.byte(self.after_splices(self.after_splices(self.position) + 1))
    }

    fn peek_char(&self) -> Option<char> {
        self.text.get(self.after_splices(self.position)..)?.chars().next()
    }

    fn advance(&mut self, bytes: usize) {
        self.position = self.after_splices(self.position) + bytes;
    }

    fn eat(&mut self, wanted: u8) -> bool {
        let is_there = self.peek() == wanted;
        if is_there {
            self.advance(1);
        }
        is_there
    }

    fn is_at_line_end(&self) -> bool {
        matches!(self.peek(), b'\n' | b'\r') || self.after_splices(self.position) >= self.text.len()
    }

    fn skip_space(&mut self) {
        loop {
            match self.byte(self.position) {
                b' ' | b'\t' | VERTICAL_TAB | FORM_FEED | DOS_END_OF_FILE => self.position += 1,
                b'\n' | b'\r' if !self.in_directive => {
                    self.starts_line = true;
                    self.position += 1;
                }
                b'\\' if self.after_splices(self.position) > self.position => self.advance(0),
                b'/' if self.peek_second() == b'/' => self.skip_line_comment(),
                b'/' if self.peek_second() == b'*' => self.skip_block_comment(),
                FIRST_BEYOND_ASCII.. => match self.peek_char().filter(|&c| is_space(c)) {
                    Some(space) => self.position += space.len_utf8(),
                    None => return,
                },
                _ => return,
            }
        }
    }

    fn skip_line_comment(&mut self) {
        while !self.is_at_line_end() {
            self.advance(1);
            let rest = &self.text.as_bytes()[self.position..];
            self.position += rest.iter().position(|byte| matches!(byte, b'\n' | b'\r' | b'\\')).unwrap_or(rest.len());
        }
    }

    fn skip_block_comment(&mut self) {
        let start = self.position;
        self.advance(1);
        self.advance(1);
        let opening = self.span_from(start);
        while let Some(distance) = self.text[self.position..].find('*') {
            self.position += distance + 1;
            if self.eat(b'/') {
                return;
            }
        }
        self.position = self.text.len();
        self.open_comment = Some(opening);
    }

    fn scan(&mut self) -> Kind {
        let first = self.byte(self.position);
        if matches!(first, b'\n' | b'\r') || self.position >= self.text.len() {
            return Kind::End;
        }
        self.position += 1;
        match first {
            b'L' if self.eat(b'\'') => self.scan_quoted(b'\'', Kind::Character),
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => self.scan_identifier(),
            b'0'..=b'9' => self.scan_number(),
            b'.' if self.peek().is_ascii_digit() => self.scan_number(),
            b'"' => self.scan_quoted(first, Kind::String),
            b'\'' => self.scan_quoted(first, Kind::Character),
            FIRST_BEYOND_ASCII.. => {
                let character = self.text[self.position - 1..].chars().next().unwrap_or_default();
                self.position += character.len_utf8() - 1;
                if is_letter(character) { self.scan_identifier() } else { Kind::Stray }
            }
            _ => self.scan_punctuation(first),
        }
    }

    fn scan_identifier(&mut self) -> Kind {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
        loop {
            self.position += self.text.as_bytes()[self.position..].iter().take_while(|byte| is_plain(byte)).count();
            match self.peek() {
                byte if is_plain(&byte) => self.advance(1),
                FIRST_BEYOND_ASCII.. => match self.peek_char().filter(|&c| is_letter(c)) {
                    Some(letter) => self.advance(letter.len_utf8()),
                    None => return Kind::Identifier,
                },
                _ => return Kind::Identifier,
            }
        }
    }

    fn scan_number(&mut self) -> Kind {
        loop {
            let byte = self.peek();
            if !byte.is_ascii_alphanumeric() && byte != b'.' && byte != b'_' {
                return Kind::Number;
            }
            self.advance(1);
            if matches!(byte.to_ascii_lowercase(), b'e' | b'p') && matches!(self.peek(), b'+' | b'-') {
                self.advance(1);
            }
        }
    }

    /// A quote that is not closed takes the rest of its line.
    fn scan_quoted(&mut self, quote: u8, kind: Kind) -> Kind {
        while !self.is_at_line_end() {
            let byte = self.peek();
            self.advance(1);
            if byte == quote {
                return kind;
            }
            if byte == b'\\' && !self.is_at_line_end() {
                self.advance(1);
            }
        }
        Kind::Stray
    }

    fn scan_punctuation(&mut self, first: u8) -> Kind {
        use Kind::*;
        let (plain, with_equals) = match first {
            b'(' => return OpenParen,
            b')' => return CloseParen,
            b'[' => return OpenBracket,
            b']' => return CloseBracket,
            b'{' => return OpenBrace,
            b'}' => return CloseBrace,
            b',' => return Comma,
            b';' => return Semicolon,
            b'?' => return Question,
            b'~' => return Tilde,
            b':' => return if self.eat(b'>') { CloseBracket } else { Colon },
            b'#' => return if self.eat(b'#') { Paste } else { Hash },
            b'.' => return if self.peek_second() == b'.' && self.eat(b'.') && self.eat(b'.') { Ellipsis } else { Dot },
            b'+' if self.eat(b'+') => return Increment,
            b'-' if self.eat(b'-') => return Decrement,
            b'-' if self.eat(b'>') => return Arrow,
            b'&' if self.eat(b'&') => return AndAnd,
            b'|' if self.eat(b'|') => return OrOr,
            b'<' if self.eat(b':') => return OpenBracket,
            b'<' if self.eat(b'%') => return OpenBrace,
            b'%' if self.eat(b'>') => return CloseBrace,
            b'%' if self.eat(b':') => return Hash,
            b'<' if self.eat(b'<') => (ShiftLeft, ShiftLeftAssign),
            b'>' if self.eat(b'>') => (ShiftRight, ShiftRightAssign),
            b'+' => (Plus, PlusAssign),
            b'-' => (Minus, MinusAssign),
            b'*' => (Star, StarAssign),
            b'/' => (Slash, SlashAssign),
            b'%' => (Percent, PercentAssign),
            b'&' => (Ampersand, AmpersandAssign),
            b'|' => (Pipe, PipeAssign),
            b'^' => (Caret, CaretAssign),
            b'<' => (Less, LessEqual),
            b'>' => (Greater, GreaterEqual),
            b'=' => (Assign, Equal),
            b'!' => (Bang, NotEqual),
            _ => return Stray,
        };
        if self.eat(b'=') { with_equals } else { plain }
    }
}

/// With the spaces of no width, and the byte-order mark of a file that was pasted in.
fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// The letters beyond ASCII that names may have: those of the main scripts.
fn is_letter(character: char) -> bool {
    matches!(character, 'µ' | 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ͽ' | 'Ά'..='\u{167f}' | '\u{3040}'..='\u{d7ff}')
}

/// Why a stray token cannot be part of a program.
pub(crate) fn describe_stray(text: &str) -> String {
    match text.trim_start_matches('L').chars().next().unwrap_or_default() {
        quote @ ('"' | '\'') => format!("missing terminating {quote} character"),
        quote @ ('“' | '”' | '„') => format!("curly quote {quote} in the program; use a straight quote (\")"),
        quote @ ('‘' | '’' | '‚') => format!("curly quote {quote} in the program; use a straight quote (')"),
        dash @ ('‐'..='―' | '−') => format!("typographic dash {dash} in the program; use a minus sign (-)"),
        wide @ '！'..='～' => {
            let plain = char::from((u32::from(wide) - u32::from('！') + u32::from('!')) as u8);
            format!("full-width character {wide} in the program; use '{plain}'")
        }
        '\u{1b}' => "a terminal's colour code in the program; save the text without colours".to_owned(),
        control if control.is_control() => format!("unexpected character U+{:04X}", u32::from(control)),
        other => format!("unexpected character '{other}' (U+{:04X})", u32::from(other)),
    }
}
