//! The lines that start with `#`.

use cranelift_entity::EntityRef;
use ir::{Diagnostic, Span};

use super::{Macro, Meaning, Preprocessor};
use crate::lexer::describe_stray;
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

    fn macro_name(&mut self, line: &[Token], span: Span) -> Option<Symbol> {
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
        (condition.was_taken, condition.has_else) = (condition.was_taken | is_taken, word == "else");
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

    fn define(&mut self, line: &[Token], span: Span) {
        let Some(name) = self.macro_name(line, span) else { return };
        let definition = match self.parse_definition(line) {
            Ok(definition) => definition,
            Err((span, message)) => return self.error(span, message.to_owned()),
        };
        if let Meaning::Macro(old) = self.meaning(name) {
            let old = &self.macros[old];
            let same = |(a, b): (&Token, &Token)| a.kind == b.kind && a.symbol == b.symbol;
            let is_same_body =
                old.body.len() == definition.body.len() && old.body.iter().zip(&*definition.body).all(same);
            if old.params != definition.params || !is_same_body {
                let warning = Diagnostic::warning(line[0].span, format!("'{}' macro redefined", self.text(&line[0])));
                let note = if old.place.is_none() { "OpenCL C predefines it" } else { "previous definition is here" };
                self.report.warn("macro-redefined", warning.with_note(old.place, note));
            }
        }
        self.meanings[name] = Meaning::Macro(self.macros.push(definition));
    }

    /// Reads what follows `#define`.
    pub(super) fn parse_definition(&mut self, line: &[Token]) -> Result<Macro, (Span, &'static str)> {
        let (name, mut rest) = (line[0], &line[1..]);
        let is_function = rest.first().is_some_and(|next| next.kind == Kind::OpenParen && !next.follows_space);
        let (mut params, mut is_variadic) = (Vec::new(), false);
        if is_function {
            let close = rest.iter().position(|token| token.kind == Kind::CloseParen);
            let close = close.ok_or((rest[0].span, "missing ')' in macro parameter list"))?;
            for param in rest[1..close].split(|token| token.kind == Kind::Comma).filter(|_| close > 1) {
                let is = |index: usize, kind| param[index].kind == kind;
                let symbol = match param.len() {
                    1 if is(0, Kind::Identifier) && !is_variadic => param[0].symbol,
                    1 if is(0, Kind::Ellipsis) && !is_variadic => self.symbols.intern("__VA_ARGS__"),
                    2 if is(0, Kind::Identifier) && is(1, Kind::Ellipsis) && !is_variadic => param[0].symbol,
                    _ => return Err((param.first().unwrap_or(&rest[close]).span, "invalid macro parameter list")),
                };
                if params.contains(&symbol) || params.len() == limits::PARAMETERS {
                    return Err((param[0].span, "duplicate macro parameter name, or too many parameters"));
                }
                is_variadic = is(param.len() - 1, Kind::Ellipsis);
                params.push(symbol);
            }
            rest = &rest[close + 1..];
        }
        let in_body = |token: &Token| {
            let token = Token { origin: token.span.start, ..*token };
            match params.iter().position(|&param| token.kind == Kind::Identifier && param == token.symbol) {
                Some(index) => Token { kind: Kind::Parameter, symbol: Symbol::new(index), ..token },
                None => token,
            }
        };
        let body: std::rc::Rc<[Token]> = rest.iter().map(in_body).collect();
        for (index, token) in body.iter().enumerate() {
            let next = body.get(index + 1).map(|next| next.kind);
            if token.kind == Kind::Paste && (index == 0 || matches!(next, None | Some(Kind::Paste))) {
                return Err((token.span, "'##' needs a token on each side"));
            }
            if token.kind == Kind::Hash && is_function && next != Some(Kind::Parameter) {
                return Err((token.span, "'#' is not followed by a macro parameter"));
            }
        }
        let (params, place) = (is_function.then_some(params.len()), name.span.to(line[line.len() - 1].span));
        Ok(Macro { name: name.symbol, params, is_variadic, body, place, is_expanding: false })
    }

    fn include(&mut self, line: Vec<Token>, span: Span) {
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
