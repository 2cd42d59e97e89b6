//! GNU's `asm` statement, translated to LLVM's templates and constraints.

use c_preprocess::report::Checked;
use c_preprocess::token::At;
use c_syntax::tree::{self, AsmOperand, Strings};
use ir::InlineAsm;

use crate::program::{Asm, AsmOutput, ExprId, Stmt};
use crate::types::Ty;
use crate::{Checker, reject};

struct Operand<'a> {
    name: Option<&'a str>,
    constraint: String,
    value: ExprId,
}

impl<'a> Checker<'a, '_> {
    /// `asm volatile (template : outputs : inputs : clobbers);`
    #[inline(never)]
    pub(super) fn asm_statement(&mut self, source: &tree::Asm<'_>, at: At) -> Checked<Stmt> {
        let template = self.string_text(source.template)?;
        let outputs = self.asm_operands(source.outputs)?;
        let inputs = self.asm_operands(source.inputs)?;
        self.syntax(source.error)?;
        let mut constraints = Vec::new();
        // An output that is read too has a further input, whose constraint is the output's index.
        let mut tied = Vec::new();
        for (index, output) in outputs.iter().enumerate() {
            let Some(constraint) = output.constraint.strip_prefix(['=', '+']) else {
                reject!(self, at, "invalid output constraint '{}' in asm", output.constraint);
            };
            self.require_assignable(output.value, at)?;
            constraints.push(format!("={constraint}"));
            tied.extend(output.constraint.starts_with('+').then(|| index.to_string()));
        }
        constraints.extend(inputs.iter().map(|input| input.constraint.clone()).chain(tied));
        for &clobber in source.clobbers {
            constraints.push(format!("~{{{}}}", self.string_text(clobber)?));
        }
        let template = template.replace('$', "$$");
        let names: Vec<_> = outputs.iter().chain(&inputs).map(|operand| operand.name).collect();
        let template = if source.is_extended { self.number_operands(&template, &names, at)? } else { template };
        Ok(Stmt::Asm(Box::new(Asm {
            text: InlineAsm {
                template,
                constraints: constraints.join(","),
                has_side_effects: source.is_volatile || outputs.is_empty(),
            },
            outputs: outputs
                .iter()
                .map(|output| AsmOutput { place: output.value, is_read: output.constraint.starts_with('+') })
                .collect(),
            inputs: inputs.iter().map(|input| self.value(input.value)).collect(),
            at,
        })))
    }

    fn string_text(&mut self, strings: Strings) -> Checked<String> {
        Ok(String::from_utf8_lossy(&self.string_bytes(strings)?).into_owned())
    }

    fn asm_operands(&mut self, sources: &[AsmOperand<'_>]) -> Checked<Vec<Operand<'a>>> {
        let mut operands = Vec::new();
        for source in sources {
            let constraint = self.string_text(source.constraint)?;
            let value = self.expression(source.value)?;
            let ty = self.type_of(value);
            if matches!(ty, Ty::Void | Ty::Record(_)) {
                reject!(self, source.constraint.start, "an asm operand cannot have type '{}'", self.spell(ty));
            }
            operands.push(Operand { name: source.name.map(|name| self.name(name)), constraint, value });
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
