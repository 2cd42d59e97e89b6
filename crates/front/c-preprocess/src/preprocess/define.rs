//! `#define`

use std::rc::Rc;

use cranelift_entity::EntityRef;
use ir::{Diagnostic, Span};

use super::{Macro, Meaning, Preprocessor};
use crate::limits;
use crate::token::{Kind, Symbol, Token};

/// What is wrong with a definition, and where.
type Fault = (Span, &'static str);

impl Preprocessor<'_, '_> {
    pub(super) fn define(&mut self, line: &[Token], span: Span) {
        let Some(name) = self.macro_name(line, span) else { return };
        let definition = match self.parse_definition(line) {
            Ok(definition) => definition,
            Err((span, message)) => return self.error(span, message.to_owned()),
        };
        if let Meaning::Macro(old) = self.meaning(name) {
            let old = &self.macros[old];
            if old.params != definition.params || !old.spelling().eq(definition.spelling()) {
                let warning = Diagnostic::warning(line[0].span, format!("'{}' macro redefined", self.text(&line[0])));
                let note = if old.place.is_none() {
                    format!("{} predefines it", self.dialect.name())
                } else {
                    "previous definition is here".to_owned()
                };
                self.report.warn("macro-redefined", warning.with_note(old.place, note));
            }
        }
        self.meanings[name] = Meaning::Macro(self.macros.push(definition));
    }

    /// Reads what follows `#define`.
    pub(super) fn parse_definition(&mut self, line: &[Token]) -> Result<Macro, Fault> {
        let name = line[0];
        let mut rest = &line[1..];
        let is_function = rest.first().is_some_and(|next| next.kind == Kind::OpenParen && !next.follows_space);
        let mut params = Vec::new();
        let mut is_variadic = false;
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
                if params.contains(&symbol) {
                    return Err((param[0].span, "duplicate macro parameter name"));
                }
                if params.len() == limits::PARAMETERS {
                    return Err((param[0].span, "the macro has more parameters than the limit allows"));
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
        let mut body: Vec<Token> = rest.iter().map(in_body).collect();
        let optionals = if is_variadic { self.take_optionals(&mut body, params.len())? } else { Vec::new() };
        for optional in &optionals {
            check_operators(optional, is_function)?;
        }
        check_operators(&body, is_function)?;
        let params = is_function.then_some(params.len());
        let place = name.span.to(line[line.len() - 1].span);
        Ok(Macro { name: name.symbol, params, is_variadic, body: body.into(), optionals, place, is_expanding: false })
    }

    /// Makes each `__VA_OPT__(...)` a parameter after the `count` that the macro has, and gives what they hold.
    fn take_optionals(&self, body: &mut Vec<Token>, count: usize) -> Result<Vec<Rc<[Token]>>, Fault> {
        let is_optional = |token: &Token| token.kind == Kind::Identifier && self.text(token) == "__VA_OPT__";
        let mut optionals = Vec::new();
        let mut tokens = std::mem::take(body).into_iter();
        while let Some(token) = tokens.next() {
            if !is_optional(&token) {
                body.push(token);
                continue;
            }
            let mut depth = u32::from(tokens.next().is_some_and(|next| next.kind == Kind::OpenParen));
            let is_opened = depth == 1;
            let is_inside = |inner: &Token| {
                depth += u32::from(inner.kind == Kind::OpenParen);
                depth = depth.saturating_sub(u32::from(inner.kind == Kind::CloseParen));
                depth > 0
            };
            let held: Rc<[Token]> = tokens.by_ref().take_while(is_inside).collect();
            if !is_opened || depth > 0 || held.iter().any(is_optional) {
                return Err((token.span, "'__VA_OPT__' takes tokens in parentheses, without another '__VA_OPT__'"));
            }
            body.push(Token { kind: Kind::Parameter, symbol: Symbol::new(count + optionals.len()), ..token });
            optionals.push(held);
        }
        Ok(optionals)
    }
}

impl Macro {
    /// What must be the same where a macro is defined again.
    fn spelling(&self) -> impl Iterator<Item = (Kind, Symbol)> {
        self.body.iter().chain(self.optionals.iter().flat_map(|held| &**held)).map(|token| (token.kind, token.symbol))
    }
}

fn check_operators(body: &[Token], is_function: bool) -> Result<(), Fault> {
    for (index, token) in body.iter().enumerate() {
        let next = body.get(index + 1).map(|next| next.kind);
        if token.kind == Kind::Paste && (index == 0 || matches!(next, None | Some(Kind::Paste))) {
            return Err((token.span, "'##' needs a token on each side"));
        }
        if token.kind == Kind::Hash && is_function && next != Some(Kind::Parameter) {
            return Err((token.span, "'#' is not followed by a macro parameter"));
        }
    }
    Ok(())
}
