//! `#define`

use cranelift_entity::EntityRef;
use ir::{Diagnostic, Span};

use super::{Macro, Meaning, Preprocessor};
use crate::limits;
use crate::token::{Kind, Symbol, Token};

impl Preprocessor<'_, '_> {
    pub(super) fn define(&mut self, line: &[Token], span: Span) {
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
        let body: std::rc::Rc<[Token]> = rest.iter().map(in_body).collect();
        for (index, token) in body.iter().enumerate() {
            let next = body.get(index + 1).map(|next| next.kind);
            if token.kind == Kind::Paste && (index == 0 || matches!(next, None | Some(Kind::Paste))) {
                return Err((token.span, "'##' needs a token on each side"));
            }
            if is_variadic && token.kind == Kind::Identifier && self.text(token) == "__VA_OPT__" {
                return Err((token.span, "'__VA_OPT__' is not supported; ', ## __VA_ARGS__' drops a comma"));
            }
            if token.kind == Kind::Hash && is_function && next != Some(Kind::Parameter) {
                return Err((token.span, "'#' is not followed by a macro parameter"));
            }
        }
        let (params, place) = (is_function.then_some(params.len()), name.span.to(line[line.len() - 1].span));
        Ok(Macro { name: name.symbol, params, is_variadic, body, place, is_expanding: false })
    }
}
