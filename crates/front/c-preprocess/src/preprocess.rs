//! C99's preprocessor, with GNU's variadic macros.
//!
//! Tokens that macros produce wait on a stack, ahead of the open files. An `EndOfMacro` there marks how
//! far a macro is switched off, which does the work of hide sets without a set for each token.

mod condition;
mod define;
mod directive;
mod expand;
mod include;
mod pragma;
mod predefined;

use std::rc::Rc;

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use ir::{Align, Diagnostic, Sources, Span};

use crate::lexer::{Lexer, describe_stray};
use crate::report::{Checked, Report, Reported};
use crate::token::{At, Kind, MacroPlace, Packing, Symbol, Symbols, Token, Tokens};
use crate::{Dialect, Keyword, Options, limits};

/// Preprocesses the first file of `sources`, and adds the files that it includes. `includes` is asked for each
/// candidate path in turn.
///
/// Fails only where going on makes no sense. Other errors are just reported.
pub fn preprocess(
    sources: &mut Sources,
    options: &Options,
    dialect: &dyn Dialect,
    includes: &dyn Fn(&str) -> Option<String>,
    report: &mut Report<'_>,
) -> Checked<Tokens> {
    let length = sources.files().first().map_or(0, |file| file.text.len());
    let mut symbols = Symbols::with_capacity((64 + length / 64).min(4096));
    // Tokens without text have the first symbol.
    symbols.intern("");
    let mut preprocessor = Preprocessor {
        sources,
        options,
        dialect,
        includes,
        report,
        symbols,
        files: Vec::new(),
        included_once: Vec::new(),
        macros: PrimaryMap::new(),
        meanings: SecondaryMap::new(),
        word_kinds: SecondaryMap::new(),
        contextual_keywords: Vec::new(),
        pragmas: pragma::State::default(),
        pending: Vec::new(),
        nesting: 0,
        work: 0,
        bytes_read: 0,
        counter: 0,
        in_condition: false,
        has_failed: false,
    };
    preprocessor.open_first_files();
    preprocessor.run(length / 4)
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct MacroId(u32);
entity_impl!(MacroId);

struct Macro {
    name: Symbol,
    /// How many parameters a function-like macro has.
    params: Option<usize>,
    is_variadic: bool,
    body: Rc<[Token]>,
    /// What each `__VA_OPT__` holds. In the body it stands as a further parameter.
    optionals: Vec<Rc<[Token]>>,
    /// From the name to the body's end.
    place: Span,
    is_expanding: bool,
}

/// What an identifier is to the preprocessor.
#[derive(Clone, Copy, Default, PartialEq)]
enum Meaning {
    /// Predefined macros are looked up when their name first appears.
    #[default]
    Unseen,
    Plain,
    Macro(MacroId),
    Special(predefined::Special),
}

struct OpenFile {
    lexer: Lexer,
    /// Its index in the sources.
    index: usize,
    conditions: Vec<directive::Condition>,
    /// What `#line` adds to `__LINE__`, and makes of `__FILE__`.
    line_shift: i64,
    presumed_name: Option<Symbol>,
}

struct Preprocessor<'a, 'r> {
    sources: &'a mut Sources,
    options: &'a Options,
    dialect: &'a dyn Dialect,
    includes: &'a dyn Fn(&str) -> Option<String>,
    report: &'a mut Report<'r>,
    symbols: Symbols,
    files: Vec<OpenFile>,
    /// The files that said `#pragma once`.
    included_once: Vec<usize>,
    macros: PrimaryMap<MacroId, Macro>,
    meanings: SecondaryMap<Symbol, Meaning>,
    /// The kind of token that each word becomes, once that has been looked up.
    word_kinds: SecondaryMap<Symbol, Option<Kind>>,
    contextual_keywords: Vec<(Symbol, Kind)>,
    pragmas: pragma::State,
    /// The next tokens, with the first on top.
    pending: Vec<Token>,
    nesting: u32,
    /// Counts against [`limits::EXPANSION_WORK`].
    work: usize,
    bytes_read: usize,
    /// The next value of `__COUNTER__`.
    counter: i64,
    /// `defined` is an operator.
    in_condition: bool,
    has_failed: bool,
}

impl Preprocessor<'_, '_> {
    /// The options' definitions and includes make a file of their own, which is read first.
    fn open_first_files(&mut self) {
        if !self.sources.files().is_empty() {
            self.open(0, Span::NONE);
        }
        let mut text = self.options.definitions.clone();
        for path in &self.options.forced_includes {
            text += &format!("#include \"{path}\"\n");
        }
        if !text.is_empty() {
            self.sources.add("<command line>", text);
            self.open(self.sources.files().len() - 1, Span::NONE);
        }
    }

    fn open(&mut self, index: usize, blame: Span) {
        let file = &self.sources.files()[index];
        let lexer = Lexer::new(file.text.clone(), file.base);
        // The constant stands for the cost of opening, so that empty files are bounded too.
        self.bytes_read += file.text.len() + 256;
        self.files.push(OpenFile { lexer, index, conditions: Vec::new(), line_shift: 0, presumed_name: None });
        if self.bytes_read > limits::SOURCE_BYTES {
            self.fail(blame, format!("the source is larger than the limit of {} MB", limits::SOURCE_BYTES >> 20));
        }
    }

    fn run(mut self, expected_tokens: usize) -> Checked<Tokens> {
        let mut list: Vec<Token> = Vec::with_capacity(expected_tokens.min(1 << 16));
        let mut packings = Vec::new();
        loop {
            let mut token = self.next_expanded();
            match token.kind {
                Kind::End => break,
                Kind::Identifier => token.kind = self.word_kind(token.symbol),
                Kind::Stray => self.error(token.span, describe_stray(self.symbols.name(token.symbol))),
                Kind::PragmaPack => {
                    let limit = self.text(&token).parse().ok().filter(|&bytes| bytes > 0).map(Align::of);
                    packings.push(Packing { start: At(list.len() as u32), limit });
                    continue;
                }
                _ => {}
            }
            list.push(token);
            if list.len() > limits::TOKENS {
                self.fail(token.span, format!("the program has more than the limit of {} tokens", limits::TOKENS));
            }
        }
        let end = list.last().map_or(Span::NONE, |last| last.span);
        list.push(Token::new(Kind::End, Symbol::default(), end));
        if self.has_failed {
            return Err(Reported);
        }
        let place = |definition: &Macro| MacroPlace { name: definition.name, span: definition.place };
        let macros = self.macros.values().map(place).collect();
        Ok(Tokens { list, symbols: self.symbols, macros, packings, contextual_keywords: self.contextual_keywords })
    }

    /// The keyword that a word spells, or [`Kind::Identifier`].
    fn word_kind(&mut self, word: Symbol) -> Kind {
        if let Some(kind) = self.word_kinds[word] {
            return kind;
        }
        let text = self.symbols.name(word);
        let kind = match Kind::common_keyword(text).map(Keyword::Reserved).or_else(|| self.dialect.keyword(text)) {
            Some(Keyword::Reserved(kind)) => kind,
            Some(Keyword::Contextual(kind)) => {
                self.contextual_keywords.push((word, kind));
                Kind::Identifier
            }
            None => Kind::Identifier,
        };
        self.word_kinds[word] = Some(kind);
        kind
    }

    /// The next token of the open files, once the directives before it are carried out.
    fn next_from_files(&mut self) -> Token {
        while let Some(file) = self.files.last_mut() {
            let token = file.lexer.next(&mut self.symbols);
            match token.kind {
                Kind::Hash if token.starts_line => self.directive(token),
                Kind::End => self.close_file(),
                _ => return token,
            }
            if let Some(from_pragma) = self.pending.pop() {
                return from_pragma;
            }
        }
        Token::new(Kind::End, Symbol::default(), Span::NONE)
    }

    fn close_file(&mut self) {
        let Some(file) = self.files.pop() else { return };
        if let Some(span) = file.lexer.open_comment {
            self.fail(span, "unterminated /* comment".to_owned());
        } else if let Some(condition) = file.conditions.last() {
            self.fail(condition.span, "unterminated conditional directive: '#endif' is missing".to_owned());
        }
    }

    fn meaning(&mut self, name: Symbol) -> Meaning {
        if self.meanings[name] == Meaning::Unseen {
            self.meanings[name] = self.predefine(name);
        }
        self.meanings[name]
    }

    /// The tokens of a text that is in no file.
    fn tokenize(&mut self, text: &str, span: Span) -> Vec<Token> {
        let mut lexer = Lexer::new(text.into(), 0);
        let next = || Some(Token { span, ..lexer.next(&mut self.symbols) }).filter(|token| token.kind != Kind::End);
        std::iter::from_fn(next).collect()
    }

    fn text(&self, token: &Token) -> &str {
        self.symbols.spelling(token)
    }

    #[cold]
    fn error(&mut self, span: Span, message: String) {
        if !self.has_failed {
            self.report.error(Diagnostic::error(span, message));
        }
        if self.report.is_full() {
            self.stop();
        }
    }

    #[cold]
    fn warn(&mut self, name: &str, span: Span, message: String) {
        self.report.warn(name, Diagnostic::warning(span, message));
    }

    /// Reports an error, and ends the input.
    #[cold]
    fn fail(&mut self, span: Span, message: String) {
        self.error(span, message);
        self.stop();
    }

    fn stop(&mut self) {
        self.has_failed = true;
        self.files.clear();
        self.pending.clear();
    }
}
