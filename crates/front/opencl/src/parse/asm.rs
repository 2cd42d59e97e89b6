//! GNU's `asm` statement, translated to LLVM's templates and constraints.

use ir::InlineAsm;

use super::{Parser, reject};
use crate::ast::{Asm, ExprId, Stmt};
use c_preprocess::report::Checked;
use c_preprocess::token::{At, Kind};

struct Operand<'a> {
    name: Option<&'a str>,
    constraint: String,
    value: ExprId,
}

impl<'a> Parser<'a, '_> {
    /// `asm volatile (template : outputs : inputs : clobbers);`
    pub(super) fn asm_statement(&mut self) -> Checked<Stmt> {
        let at = self.advance();
        let is_volatile = self.eat(Kind::Volatile);
        self.expect(Kind::OpenParen)?;
        let template = self.string_text()?;
        let is_extended = self.peek() == Kind::Colon;
        let (outputs, inputs) = (self.asm_operands()?, self.asm_operands()?);
        let (mut constraints, mut tied) = (Vec::new(), Vec::new());
        for (index, output) in outputs.iter().enumerate() {
            let Some(constraint) = output.constraint.strip_prefix(['=', '+']) else {
                reject!(self, at, "invalid output constraint '{}' in asm", output.constraint);
            };
            self.require_assignable(output.value, at)?;
            constraints.push(format!("={constraint}"));
            tied.extend(output.constraint.starts_with('+').then(|| index.to_string()));
        }
        constraints.extend(inputs.iter().map(|input| input.constraint.clone()).chain(tied));
        if self.eat(Kind::Colon) {
            while self.peek() == Kind::String {
                constraints.push(format!("~{{{}}}", self.string_text()?));
                self.eat(Kind::Comma);
            }
        }
        self.expect(Kind::CloseParen)?;
        self.expect_semicolon(" after the asm statement")?;
        let template = template.replace('$', "$$");
        let names: Vec<_> = outputs.iter().chain(&inputs).map(|operand| operand.name).collect();
        let template = if is_extended { self.number_operands(&template, &names, at)? } else { template };
        Ok(Stmt::Asm(Box::new(Asm {
            text: InlineAsm {
                template,
                constraints: constraints.join(","),
                has_side_effects: is_volatile || outputs.is_empty(),
            },
            outputs: outputs.iter().map(|output| (output.value, output.constraint.starts_with('+'))).collect(),
            inputs: inputs.iter().map(|input| self.value(input.value)).collect(),
            at,
        })))
    }

    fn string_text(&mut self) -> Checked<String> {
        Ok(String::from_utf8_lossy(&self.string_bytes()?).into_owned())
    }

    fn asm_operands(&mut self) -> Checked<Vec<Operand<'a>>> {
        let mut operands = Vec::new();
        let mut has_more = self.eat(Kind::Colon) && matches!(self.peek(), Kind::String | Kind::OpenBracket);
        while has_more {
            let mut name = None;
            if self.eat(Kind::OpenBracket) {
                let (symbol, _) = self.identifier()?;
                name = Some(self.name(symbol));
                self.expect(Kind::CloseBracket)?;
            }
            let (at, constraint, value) = (self.here(), self.string_text()?, self.parenthesized()?);
            if matches!(self.type_of(value), crate::types::Ty::Void | crate::types::Ty::Record(_)) {
                reject!(self, at, "an asm operand cannot have type '{}'", self.spell(self.type_of(value)));
            }
            operands.push(Operand { name, constraint, value });
            has_more = self.eat(Kind::Comma);
        }
        Ok(operands)
    }

    /// Turns `%0` and `%[name]` into `$0`.
    fn number_operands(&mut self, mut template: &str, names: &[Option<&str>], at: At) -> Checked<String> {
        let mut text = String::new();
        while let Some((plain, rest)) = template.split_once('%') {
            text += plain;
            if let Some(after) = rest.strip_prefix('%') {
                text.push('%');
                template = after;
                continue;
            }
            let (index, after) = match rest.strip_prefix('[').and_then(|named| named.split_once(']')) {
                Some((name, after)) => (names.iter().position(|&other| other == Some(name)), after),
                None => {
                    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
                    (rest[..rest.len() - after.len()].parse().ok(), after)
                }
            };
            let Some(index) = index.filter(|&index| index < names.len()) else {
                reject!(self, at, "a '%' in the asm template names no operand");
            };
            text += &format!("${index}");
            template = after;
        }
        Ok(text + template)
    }
}
