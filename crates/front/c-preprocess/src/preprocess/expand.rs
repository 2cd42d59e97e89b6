//! Replaces macros by their bodies.

use std::ops::Range;

use cranelift_entity::EntityRef;
use ir::Span;
use smallvec::SmallVec;

use super::{MacroId, Meaning, Preprocessor};
use crate::limits;
use crate::token::{Kind, Symbol, Token};

/// The arguments of one use of a macro, as ranges of one list.
#[derive(Default)]
struct Arguments {
    tokens: Vec<Token>,
    written: SmallVec<[Range<usize>; 8]>,
    /// Each is expanded when it is first needed.
    expanded: SmallVec<[Option<Range<usize>>; 8]>,
}

impl Preprocessor<'_, '_> {
    pub(super) fn next_unexpanded(&mut self) -> Token {
        loop {
            let Some(mut token) = self.pending.pop() else { return self.next_from_files() };
            match (token.kind, token.symbol) {
                (Kind::EndOfMacro, id) => self.macros[MacroId::new(id.index())].is_expanding = false,
                (Kind::Identifier, name) => {
                    token.is_painted |=
                        matches!(self.meanings[name], Meaning::Macro(id) if self.macros[id].is_expanding);
                    return token;
                }
                _ => return token,
            }
        }
    }

    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            let token = self.next_unexpanded();
            if token.kind != Kind::Identifier || token.is_painted {
                return token;
            }
            let is_replaced = match self.meaning(token.symbol) {
                Meaning::Macro(id) => self.expand(id, token),
                Meaning::Special(special) => self.expand_special(special, token),
                Meaning::Plain | Meaning::Unseen => false,
            };
            if !is_replaced {
                return token;
            }
        }
    }

    /// Expands a range of `tokens` apart from what follows it, and appends the result to them.
    pub(super) fn expand_range(&mut self, tokens: &mut Vec<Token>, range: Range<usize>, blame: Span) -> Range<usize> {
        let is_plain = |token: &Token| token.kind != Kind::Identifier || self.meanings[token.symbol] == Meaning::Plain;
        if tokens[range.clone()].iter().all(is_plain) {
            return range;
        }
        self.nesting += 1;
        if self.nesting > limits::NESTING {
            self.fail(blame, format!("macro arguments are nested deeper than the limit of {}", limits::NESTING));
        }
        let start = tokens.len();
        if self.spend(range.len(), blame) {
            self.pending.push(Token::new(Kind::End, Symbol::default(), blame));
            self.pending.extend(tokens[range].iter().rev());
            tokens.extend(std::iter::from_fn(|| Some(self.next_expanded()).filter(|token| token.kind != Kind::End)));
        }
        self.nesting -= 1;
        start..tokens.len()
    }

    /// Counts work against the limit, and says whether to go on.
    fn spend(&mut self, work: usize, blame: Span) -> bool {
        self.work += work;
        if self.work > limits::EXPANSION_WORK || self.pending.len() > limits::TOKENS {
            self.fail(blame, "macro expansion produces more tokens than the limit allows".to_owned());
        }
        !self.has_failed
    }

    /// Takes a `(` if that comes next.
    pub(super) fn eat_open_paren(&mut self) -> bool {
        let next = self.next_unexpanded();
        if next.kind != Kind::OpenParen {
            self.pending.push(next);
        }
        next.kind == Kind::OpenParen
    }

    /// Gives false for a function-like macro that has no arguments.
    fn expand(&mut self, id: MacroId, name: Token) -> bool {
        let mut arguments = Arguments::default();
        if self.macros[id].params.is_some() {
            if !self.eat_open_paren() {
                return false;
            }
            if !self.collect_arguments(id, name, &mut arguments) {
                return true;
            }
        }
        let body = self.macros[id].body.clone();
        self.add_optionals(id, &mut arguments, name.span);
        self.expand_arguments(&body, &mut arguments, name.span);
        self.pending.push(Token::new(Kind::EndOfMacro, Symbol::new(id.index()), name.span));
        let start = self.pending.len();
        self.substitute(id, &body, &arguments, name.span);
        if self.has_failed {
            self.pending.clear();
            return true;
        }
        if let Some(first) = self.pending.get_mut(start) {
            first.follows_space = name.follows_space;
        }
        self.pending[start..].reverse();
        self.macros[id].is_expanding = true;
        true
    }

    /// Arguments are expanded while their macro is still on, and before `pending` holds its replacement.
    fn expand_arguments(&mut self, body: &[Token], arguments: &mut Arguments, span: Span) {
        for (index, token) in body.iter().enumerate() {
            if token.kind == Kind::Parameter && !is_taken_as_written(body, index) {
                self.expand_argument(token.symbol.index(), arguments, span);
            }
        }
    }

    /// Gives how many tokens it has then.
    fn expand_argument(&mut self, param: usize, arguments: &mut Arguments, span: Span) -> usize {
        let Arguments { tokens, written, expanded } = arguments;
        expanded[param].get_or_insert_with(|| self.expand_range(tokens, written[param].clone(), span)).len()
    }

    /// Adds an argument for each `__VA_OPT__`: what it holds, or nothing if the variable arguments expand to nothing.
    fn add_optionals(&mut self, id: MacroId, arguments: &mut Arguments, span: Span) {
        let count = arguments.written.len();
        for held in self.macros[id].optionals.clone() {
            let held = if self.expand_argument(count - 1, arguments, span) > 0 { &*held } else { &[] };
            self.expand_arguments(held, arguments, span);
            let first = arguments.tokens.len();
            let start = self.pending.len();
            self.substitute(id, held, arguments, span);
            // A failure empties `pending`.
            arguments.tokens.extend(self.pending.drain(start.min(self.pending.len())..));
            arguments.written.push(first..arguments.tokens.len());
            arguments.expanded.push(Some(first..arguments.tokens.len()));
        }
    }

    fn collect_arguments(&mut self, id: MacroId, name: Token, arguments: &mut Arguments) -> bool {
        let wanted = self.macros[id].params.unwrap_or(0);
        let is_variadic = self.macros[id].is_variadic;
        let mut depth = 0;
        let mut start = 0;
        loop {
            let token = self.next_unexpanded();
            let takes_commas = is_variadic && arguments.written.len() + 1 == wanted;
            match token.kind {
                Kind::End => {
                    self.pending.push(token);
                    self.fail(name.span, format!("the arguments of macro '{}' have no closing ')'", self.text(&name)));
                    return false;
                }
                Kind::CloseParen if depth == 0 => break,
                Kind::Comma if depth == 0 && !takes_commas => {
                    arguments.written.push(start..arguments.tokens.len());
                    start = arguments.tokens.len();
                    continue;
                }
                Kind::OpenParen => depth += 1,
                Kind::CloseParen => depth -= 1,
                _ => {}
            }
            arguments.tokens.push(token);
            if arguments.tokens.len() > limits::TOKENS {
                self.fail(name.span, format!("the arguments have more than the limit of {} tokens", limits::TOKENS));
            }
        }
        if wanted > 0 || start < arguments.tokens.len() || !arguments.written.is_empty() {
            arguments.written.push(start..arguments.tokens.len());
        }
        if is_variadic && arguments.written.len() + 1 == wanted {
            arguments.written.push(0..0);
        }
        let given = arguments.written.len();
        if given != wanted {
            let amount = if given < wanted { "few" } else { "many" };
            let name_text = self.text(&name);
            self.fail(
                name.span,
                format!("too {amount} arguments to macro '{name_text}': expected {wanted}, have {given}"),
            );
        }
        arguments.expanded.resize(given, None);
        given == wanted
    }

    /// Appends the body to `pending`, first token first, with the arguments in place.
    fn substitute(&mut self, id: MacroId, body: &[Token], arguments: &Arguments, span: Span) {
        let variadic = self.macros[id].params.filter(|_| self.macros[id].is_variadic).map(|count| count - 1);
        // Whether the operand before a `##` gave any token.
        let mut has_left_operand = false;
        let mut index = 0;
        while index < body.len() {
            let is_pasted = body[index].kind == Kind::Paste;
            if is_pasted {
                index += 1;
            }
            let mut token = Token { span, ..body[index] };
            let operand = match token.kind {
                Kind::Parameter if is_taken_as_written(body, index) => {
                    &arguments.tokens[arguments.written[token.symbol.index()].clone()]
                }
                Kind::Parameter => &arguments.tokens[arguments.expanded[token.symbol.index()].clone().unwrap_or(0..0)],
                Kind::Hash if self.macros[id].params.is_some() => {
                    index += 1;
                    let written = arguments.written[body[index].symbol.index()].clone();
                    token.kind = Kind::String;
                    token.symbol = self.stringify(&arguments.tokens[written], span);
                    std::slice::from_ref(&token)
                }
                _ => std::slice::from_ref(&token),
            };
            if !self.spend(operand.len() + 1, span) {
                return;
            }
            // GNU's `, ## __VA_ARGS__` drops the comma if there are no such arguments.
            let guards_comma = is_pasted
                && body[index - 2].kind == Kind::Comma
                && token.kind == Kind::Parameter
                && Some(token.symbol.index()) == variadic;
            match operand {
                [] if guards_comma => _ = self.pending.pop(),
                [] => {}
                [first, rest @ ..] => {
                    if is_pasted && has_left_operand && !guards_comma {
                        self.paste(*first, span);
                    } else {
                        self.pending.push(Token { follows_space: token.follows_space, ..*first });
                    }
                    self.pending.extend_from_slice(rest);
                }
            }
            has_left_operand = !operand.is_empty() || is_pasted && has_left_operand && !guards_comma;
            index += 1;
        }
    }

    /// Joins a token to the last one in `pending`.
    fn paste(&mut self, right: Token, span: Span) {
        let Some(left) = self.pending.pop() else { return };
        let text = [self.text(&left), self.text(&right)].concat();
        self.spend(text.len() / 4, span);
        let is_name = left.kind == Kind::Identifier && right.kind == Kind::Identifier;
        let pasted = match is_name {
            true => Token::new(Kind::Identifier, self.symbols.intern(&text), span),
            false => match self.tokenize(&text, span)[..] {
                [only] => only,
                _ => return self.fail(span, format!("pasting formed '{text}', an invalid preprocessing token")),
            },
        };
        self.pending.push(Token { follows_space: left.follows_space, ..pasted });
    }

    fn stringify(&mut self, tokens: &[Token], blame: Span) -> Symbol {
        let mut text = String::from('"');
        for (index, token) in tokens.iter().enumerate() {
            if !self.spend(self.text(token).len(), blame) {
                break;
            }
            if index > 0 && token.follows_space {
                text.push(' ');
            }
            for character in self.text(token).chars() {
                if matches!(character, '"' | '\\') && matches!(token.kind, Kind::String | Kind::Character) {
                    text.push('\\');
                }
                text.push(character);
            }
        }
        text.push('"');
        self.symbols.intern(&text)
    }
}

/// The operands of `#` and `##` are not expanded first.
fn is_taken_as_written(body: &[Token], index: usize) -> bool {
    let before = index.checked_sub(1).map(|before| body[before].kind);
    matches!(before, Some(Kind::Hash | Kind::Paste)) || body.get(index + 1).is_some_and(|next| next.kind == Kind::Paste)
}
