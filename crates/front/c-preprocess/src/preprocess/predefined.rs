//! Predefined macros: the dialect's, and those whose replacement is computed. None costs anything until a program
//! names it.

use ir::Span;

use super::{Meaning, Preprocessor};
use crate::token::{Kind, Symbol, Token};

/// A name whose replacement is computed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Special {
    Defined,
    Pragma,
    Line,
    File,
    Counter,
    HasInclude,
    HasBuiltin,
    HasAttribute,
    HasFeature,
}

impl Preprocessor<'_, '_> {
    pub(super) fn is_defined(&mut self, name: Symbol) -> bool {
        !matches!(self.meaning(name), Meaning::Plain | Meaning::Special(Special::Defined))
    }

    pub(super) fn predefine(&mut self, symbol: Symbol) -> Meaning {
        let name = self.symbols.name(symbol).clone();
        let special = match &*name {
            "defined" => Special::Defined,
            "_Pragma" => Special::Pragma,
            "__LINE__" => Special::Line,
            "__FILE__" => Special::File,
            "__COUNTER__" => Special::Counter,
            "__has_include" => Special::HasInclude,
            "__has_builtin" => Special::HasBuiltin,
            "__has_attribute" => Special::HasAttribute,
            "__has_feature" | "__has_extension" => Special::HasFeature,
            _ => {
                let Some(line) = self.dialect.predefined_macro(&name) else { return Meaning::Plain };
                let line = self.tokenize(&line, Span::NONE);
                let definition = self.parse_definition(&line).expect("a predefined macro is well formed");
                return Meaning::Macro(self.macros.push(definition));
            }
        };
        Meaning::Special(special)
    }

    /// Gives false where the name stays as it is.
    pub(super) fn expand_special(&mut self, special: Special, name: Token) -> bool {
        let span = name.span;
        let number = match special {
            Special::Defined if !self.in_condition => return false,
            Special::Defined => {
                let has_parens = self.eat_open_paren();
                let operand = self.next_unexpanded();
                if operand.kind != Kind::Identifier || has_parens && self.next_unexpanded().kind != Kind::CloseParen {
                    self.fail(span, "'defined' takes the name of a macro".to_owned());
                    return true;
                }
                self.is_defined(operand.symbol).into()
            }
            Special::Pragma => {
                self.pragma_operator(span);
                return true;
            }
            Special::File => {
                let path = self.sources.locate(span).map_or("", |location| &location.file.name);
                let quoted = format!("\"{}\"", path.replace('\\', "\\\\").replace('"', "\\\""));
                let presumed = self.files.last().and_then(|file| file.presumed_name);
                let symbol = presumed.unwrap_or_else(|| self.symbols.intern(&quoted));
                self.pending.push(Token { kind: Kind::String, symbol, ..name });
                return true;
            }
            Special::Line => {
                let line = self.sources.locate(span).map_or(0, |location| location.line());
                i64::from(line) + self.files.last().map_or(0, |file| file.line_shift)
            }
            Special::Counter => {
                self.counter += 1;
                self.counter - 1
            }
            _ => {
                let operands = self.operands(span);
                self.has(special, &operands).into()
            }
        };
        let symbol = self.symbols.intern(&number.max(0).to_string());
        self.pending.push(Token { kind: Kind::Number, symbol, ..name });
        true
    }

    fn has(&mut self, query: Special, operands: &[Token]) -> bool {
        let word = operands.first().map_or("", |token| self.text(token));
        match query {
            Special::HasBuiltin => self.dialect.has_builtin(word),
            Special::HasAttribute => self.dialect.has_attribute(word),
            Special::HasInclude => self.header_name(operands).and_then(|name| self.find_include(&name)).is_some(),
            _ => matches!(word, "attribute_overloadable" | "attribute_ext_vector_type" | "c_static_assert"),
        }
    }
}
