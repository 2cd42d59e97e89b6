//! Pragmas. Those that concern the parser become tokens, and unknown ones are ignored.

use ir::Span;

use super::{Preprocessor, predefined};
use crate::token::{Kind, Symbol, Token};

impl Preprocessor<'_, '_> {
    pub(super) fn pragma(&mut self, line: &[Token], span: Span) {
        let words: Vec<&str> = line.iter().take(8).map(|token| self.text(token)).collect();
        let (kind, count) = match words[..] {
            ["once"] => return self.included_once.extend(self.files.last().map(|file| file.index)),
            ["OPENCL", "EXTENSION", name, ":", "enable" | "disable" | "begin" | "end", ..] => {
                if !predefined::is_known_extension(name) {
                    let message = format!("OpenCL extension '{name}' is unknown or not supported; ignoring it");
                    self.warn("ignored-pragmas", line[2].span, message);
                }
                return;
            }
            ["OPENCL", "EXTENSION", ..] => {
                let message = "expected '#pragma OPENCL EXTENSION name : enable' or 'disable'; ignoring it";
                return self.warn("ignored-pragmas", span, message.to_owned());
            }
            ["OPENCL" | "STDC", "FP_CONTRACT", "OFF"] | ["clang", "fp", "contract", "(", "off", ")"] => {
                (Kind::PragmaContractOff, None)
            }
            ["OPENCL" | "STDC", "FP_CONTRACT", _] | ["clang", "fp", "contract", ..] => (Kind::PragmaContractOn, None),
            ["nounroll"] | ["clang", "loop", "unroll", "(", "disable", ..] => (Kind::PragmaNoUnroll, None),
            ["unroll", ..] => (Kind::PragmaUnroll, Some(&line[1..])),
            ["clang", "loop", "unroll", ..] => (Kind::PragmaUnroll, Some(&line[..0])),
            ["clang", "loop", "unroll_count", "(", _, ")", ..] => (Kind::PragmaUnroll, Some(&line[4..5])),
            _ => return,
        };
        if let Some(count) = count {
            self.pending.push(Token::new(Kind::EndOfPragma, Symbol::default(), span));
            self.pending.extend(count.iter().rev());
        }
        self.pending.push(Token::new(kind, Symbol::default(), span));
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
