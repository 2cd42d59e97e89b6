//! Pragmas. Those that concern the parser become tokens. One that is ignored gets a warning, unless it can
//! change nothing.

use ir::Span;

use super::{Meaning, Preprocessor};
use crate::token::{Kind, Symbol, Token};
use crate::{Pragma, limits};

/// No pragma is recognised by more of its tokens than this.
const LONGEST_PATTERN: usize = 8;

const PACK_USAGE: &str = "'#pragma pack' takes 'push', 'pop', 1, 2, 4, 8 or 16; ignoring it";

/// What pragmas have set, and put aside for later.
#[derive(Default)]
pub(super) struct State {
    /// In bytes, or 0 while `#pragma pack` is off.
    packing: u32,
    /// Each with its label, if it has one.
    pushed_packings: Vec<(Option<Symbol>, u32)>,
    pushed_macros: Vec<(Symbol, Meaning)>,
}

impl Preprocessor<'_, '_> {
    /// Carries out the pragma whose tokens are `line`.
    pub(super) fn pragma(&mut self, line: &[Token], span: Span) {
        let mut words: Vec<&str> = line.iter().take(LONGEST_PATTERN).map(|token| self.text(token)).collect();
        match self.dialect.pragma(&words) {
            Some(Pragma::Accepted) => return,
            Some(Pragma::Ignored { culprit, message }) => {
                return self.warn("ignored-pragmas", culprit.map_or(span, |index| line[index].span), message);
            }
            Some(Pragma::Standard) => words[0] = "STDC",
            None => {}
        }
        match words[..] {
            ["once"] => self.included_once.extend(self.files.last().map(|file| file.index)),
            ["pack", "(", ..] => self.pack(line[2..].to_vec(), span),
            [verb @ ("push_macro" | "pop_macro"), "(", quoted, ")"] => {
                let name = quoted.trim_matches('"').to_owned();
                self.push_or_pop_macro(verb == "push_macro", &name, span);
            }
            ["STDC", "FP_CONTRACT", "OFF"] | ["clang", "fp", "contract", "(", "off", ")"] => {
                self.pass_on(Kind::PragmaContractOff, span);
            }
            ["STDC", "FP_CONTRACT", "ON" | "DEFAULT"] | ["clang", "fp", "contract", ..] => {
                self.pass_on(Kind::PragmaContractOn, span);
            }
            ["STDC", "FP_CONTRACT", ..] => {
                let message = "expected 'ON', 'OFF' or 'DEFAULT' after 'FP_CONTRACT'; ignoring it";
                self.warn("unknown-pragmas", span, message.to_owned());
            }
            ["nounroll"] | ["clang", "loop", "unroll", "(", "disable", ..] => self.pass_on(Kind::PragmaNoUnroll, span),
            ["unroll", ..] => self.pass_on_unroll(&line[1..], span),
            ["clang", "loop", "unroll", ..] => self.pass_on_unroll(&[], span),
            ["clang", "loop", "unroll_count", "(", _, ")", ..] => self.pass_on_unroll(&line[4..5], span),
            [] | ["region" | "endregion" | "mark" | "warning" | "message", ..] => {}
            ["clang" | "GCC", "diagnostic" | "system_header" | "visibility", ..] => {}
            _ => {
                let name: Vec<&str> = words.into_iter().take(3).take_while(|&word| word != "(").collect();
                let message = format!("'#pragma {}' is ignored", name.join(" "));
                self.warn("unknown-pragmas", span, message);
            }
        }
    }

    /// Makes a token for the parser, which comes before those that are pending.
    fn pass_on(&mut self, kind: Kind, span: Span) {
        self.pending.push(Token::new(kind, Symbol::default(), span));
    }

    fn pass_on_unroll(&mut self, count: &[Token], span: Span) {
        self.pass_on(Kind::EndOfPragma, span);
        self.pending.extend(count.iter().rev());
        self.pass_on(Kind::PragmaUnroll, span);
    }

    /// `(bytes)`, `()`, `(push, label, bytes)` or `(pop, label, bytes)`, after the `(`. Label and bytes are optional.
    fn pack(&mut self, operands: Vec<Token>, span: Span) {
        let operands = self.expand_line(operands, span);
        let mut words = operands.iter().filter(|token| token.kind == Kind::Identifier);
        let verb = words.next().map(|verb| self.text(verb));
        let label = words.next().map(|label| label.symbol);
        let bytes = operands.iter().find(|token| token.kind == Kind::Number).map(|bytes| self.text(bytes).parse());
        let bytes = match (verb, bytes) {
            (None | Some("push" | "pop"), Some(Ok(bytes @ (0 | 1 | 2 | 4 | 8 | 16)))) => Some(bytes),
            (None, None) => Some(0),
            (Some("push" | "pop" | "show"), None) => None,
            _ => return self.warn("ignored-pragmas", span, PACK_USAGE.to_owned()),
        };
        let is_push = verb == Some("push");
        let is_pop = verb == Some("pop");
        let state = &mut self.pragmas;
        if is_push {
            state.pushed_packings.push((label, state.packing));
        }
        let popped = state.pushed_packings.iter().rposition(|&(pushed, _)| label.is_none() || pushed == label);
        if let Some(index) = popped.filter(|_| is_pop) {
            state.packing = state.pushed_packings[index].1;
            state.pushed_packings.truncate(index);
        }
        state.packing = bytes.unwrap_or(state.packing);
        let bytes = self.symbols.intern(&state.packing.to_string());
        self.pending.push(Token::new(Kind::PragmaPack, bytes, span));
        self.limit_pushes(span);
    }

    fn push_or_pop_macro(&mut self, is_push: bool, name: &str, span: Span) {
        let name = self.symbols.intern(name);
        let meaning = self.meaning(name);
        let pushed = &mut self.pragmas.pushed_macros;
        if is_push {
            pushed.push((name, meaning));
        } else if let Some(index) = pushed.iter().rposition(|&(other, _)| other == name) {
            self.meanings[name] = pushed.remove(index).1;
        }
        self.limit_pushes(span);
    }

    fn limit_pushes(&mut self, span: Span) {
        if self.pragmas.pushed_macros.len() + self.pragmas.pushed_packings.len() > limits::NESTING as usize {
            self.fail(span, format!("pragmas push more than the limit of {} values", limits::NESTING));
        }
    }

    /// `_Pragma("...")`, after its name.
    pub(super) fn pragma_operator(&mut self, span: Span) {
        match self.operands(span)[..] {
            [string] if string.kind == Kind::String => {
                let quoted = self.text(&string);
                let text = quoted[1..quoted.len() - 1].replace("\\\"", "\"").replace("\\\\", "\\");
                let line = self.tokenize(&text, span);
                self.pragma(&line, span);
            }
            _ => self.error(span, "_Pragma takes a string literal in parentheses".to_owned()),
        }
    }

    /// The tokens between the parentheses after an operator's name, expanded.
    pub(super) fn operands(&mut self, span: Span) -> Vec<Token> {
        let mut tokens = Vec::new();
        let mut depth = u32::from(self.eat_open_paren());
        while depth > 0 {
            let token = self.next_unexpanded();
            match token.kind {
                Kind::End => {
                    self.pending.push(token);
                    return Vec::new();
                }
                Kind::OpenParen => depth += 1,
                Kind::CloseParen => depth -= 1,
                _ => {}
            }
            tokens.push(token);
        }
        tokens.pop();
        self.expand_line(tokens, span)
    }
}
