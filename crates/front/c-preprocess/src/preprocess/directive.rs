//! Reads the lines that start with `#`, and leaves out those under a false condition.

use ir::Span;

use super::{Meaning, Preprocessor};
use crate::limits;
use crate::token::{Kind, Symbol, Token};

/// An `#if` whose `#endif` has not come.
pub(super) struct Condition {
    pub span: Span,
    was_taken: bool,
    has_else: bool,
}

impl Preprocessor<'_, '_> {
    /// Reads the line after its `#`, and any lines that a false condition leaves out.
    pub(super) fn directive(&mut self, hash: Token) {
        let name = self.directive_name();
        let word = self.symbols.name(name.symbol).clone();
        let span = hash.span.to(name.span);
        match &*word {
            "error" | "warning" => {
                let message = self.line_text();
                let message = if message.is_empty() { format!("#{word}") } else { message };
                if &*word == "error" { self.error(span, message) } else { self.warn("#warnings", span, message) }
            }
            "if" | "ifdef" | "ifndef" => {
                let was_taken = self.holds(&word, span);
                if let Some(file) = self.files.last_mut() {
                    file.conditions.push(Condition { span, was_taken, has_else: false });
                }
                if !was_taken {
                    self.skip_group();
                }
            }
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {
                if !self.continue_condition(&word, span) {
                    self.skip_group();
                }
            }
            _ => {
                let line = self.line_tokens();
                match (&*word, name.kind) {
                    ("define", _) => self.define(&line, span),
                    ("undef", _) => {
                        if let Some(name) = self.macro_name(&line, span) {
                            self.meanings[name] = Meaning::Plain;
                        }
                    }
                    ("include", _) => self.include(line, span),
                    ("pragma", _) => self.pragma(&line, span),
                    ("line", _) => self.renumber(line, span),
                    // A line marker, as in preprocessed text, or a `#` alone.
                    (_, Kind::Number | Kind::End) | ("ident", _) => {}
                    _ => self.error(span, format!("invalid preprocessing directive '#{}'", self.text(&name))),
                }
            }
        }
    }

    fn directive_name(&mut self) -> Token {
        let Some(file) = self.files.last_mut() else { return Token::new(Kind::End, Symbol::default(), Span::NONE) };
        file.lexer.in_directive = true;
        file.lexer.next(&mut self.symbols)
    }

    /// Takes the rest of the directive as tokens.
    fn line_tokens(&mut self) -> Vec<Token> {
        let Some(file) = self.files.last_mut() else { return Vec::new() };
        let next = || Some(file.lexer.next(&mut self.symbols)).filter(|token| token.kind != Kind::End);
        let tokens = std::iter::from_fn(next).take(limits::TOKENS).collect();
        file.lexer.in_directive = false;
        tokens
    }

    /// Takes the rest of the directive as text.
    fn line_text(&mut self) -> String {
        self.files.last_mut().map(|file| file.lexer.rest_of_line()).unwrap_or_default()
    }

    pub(super) fn expand_line(&mut self, mut line: Vec<Token>, span: Span) -> Vec<Token> {
        let whole = 0..line.len();
        let expanded = self.expand_range(&mut line, whole, span);
        line.split_off(expanded.start)
    }

    pub(super) fn macro_name(&mut self, line: &[Token], span: Span) -> Option<Symbol> {
        match line.first() {
            Some(name) if name.kind == Kind::Identifier && self.text(name) != "defined" => return Some(name.symbol),
            Some(other) => self.error(other.span, "macro name must be an identifier".to_owned()),
            None => self.error(span, "macro name missing".to_owned()),
        }
        None
    }

    /// Reads and evaluates the condition of the directive `word`.
    fn holds(&mut self, word: &str, span: Span) -> bool {
        let line = self.line_tokens();
        if !word.ends_with("def") {
            return self.evaluate_condition(line, span);
        }
        self.macro_name(&line, span).is_some_and(|name| self.is_defined(name) != word.ends_with("ndef"))
    }

    /// Carries out `#elif`, `#else` or `#endif`, and says whether the lines after it count.
    fn continue_condition(&mut self, word: &str, span: Span) -> bool {
        let Some(mut condition) = self.files.last_mut().and_then(|file| file.conditions.pop()) else {
            self.fail(span, format!("#{word} without #if"));
            return true;
        };
        if word != "endif" && condition.has_else {
            self.fail(span, format!("#{word} after #else"));
        }
        let is_taken = if word.starts_with("elif") && !condition.was_taken {
            self.holds(word, span)
        } else {
            self.line_text();
            word == "endif" || !condition.was_taken
        };
        condition.was_taken |= is_taken;
        condition.has_else = word == "else";
        if let Some(file) = self.files.last_mut().filter(|_| word != "endif") {
            file.conditions.push(condition);
        }
        is_taken
    }

    /// Passes over lines, up to the branch that is taken or the `#endif`.
    fn skip_group(&mut self) {
        let mut depth = 0;
        while let Some(file) = self.files.last_mut() {
            let first = file.lexer.next(&mut self.symbols);
            file.lexer.in_directive = first.kind != Kind::End;
            match first.kind {
                Kind::End => return,
                Kind::Hash => {}
                _ => {
                    file.lexer.skip_line();
                    continue;
                }
            }
            let name = file.lexer.next(&mut self.symbols);
            let word = self.symbols.name(name.symbol).clone();
            match &*word {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "endif" if depth > 0 => depth -= 1,
                "elif" | "elifdef" | "elifndef" | "else" | "endif" if depth == 0 => {
                    if self.continue_condition(&word, first.span.to(name.span)) {
                        return;
                    }
                    continue;
                }
                _ => {}
            }
            file.lexer.skip_line();
        }
    }

    /// `#line` changes `__LINE__` and `__FILE__`. Diagnostics keep to the real text, which the editor shows.
    fn renumber(&mut self, line: Vec<Token>, span: Span) {
        let line = self.expand_line(line, span);
        let Some(number) = line.first().and_then(|number| self.text(number).parse::<u32>().ok()) else {
            return self.error(span, "#line requires a positive integer".to_owned());
        };
        let next_line = self.sources.locate(span).map_or(0, |location| location.line()) + 1;
        if let Some(file) = self.files.last_mut() {
            file.line_shift = i64::from(number) - i64::from(next_line);
            let name = line.get(1).filter(|name| name.kind == Kind::String);
            file.presumed_name = name.map(|name| name.symbol).or(file.presumed_name);
        }
    }
}
