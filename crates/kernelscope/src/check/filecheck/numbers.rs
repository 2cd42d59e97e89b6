//! Numeric variables: their formats and expressions.

use super::pattern::{Binding, Variables};

const MAX_NESTING: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Format {
    /// `u`, `d`, `x` or `X`.
    kind: char,
    digits: usize,
    has_prefix: bool,
}

impl Default for Format {
    fn default() -> Format {
        Format { kind: 'u', digits: 0, has_prefix: false }
    }
}

impl Format {
    /// What follows the `%`.
    pub(super) fn parse(text: &str) -> Result<Format, String> {
        let text = text.trim();
        let kind = text
            .chars()
            .last()
            .filter(|kind| "udxX".contains(*kind))
            .ok_or(format!("'%{text}' is not a number's format"))?;
        let digits = text[..text.len() - 1].trim_start_matches(['#', '.']).parse::<u8>().map_or(0, usize::from);
        Ok(Format { kind, digits, has_prefix: text.starts_with('#') })
    }

    fn prefix(self) -> &'static str {
        if self.has_prefix { "0x" } else { "" }
    }

    pub(super) fn wildcard(self) -> String {
        let (sign, digit) = [('d', "-?", "0-9"), ('x', "", "0-9a-f"), ('X', "", "0-9A-F")]
            .into_iter()
            .find(|row| row.0 == self.kind)
            .map_or(("", "0-9"), |row| (row.1, row.2));
        format!("{sign}{}[{digit}]{{{},}}", self.prefix(), self.digits.max(1))
    }

    pub(super) fn write(self, value: i128) -> String {
        let (sign, magnitude, digits) = (if value < 0 { "-" } else { "" }, value.unsigned_abs(), self.digits);
        match self.kind {
            'x' => format!("{sign}{}{magnitude:0digits$x}", self.prefix()),
            'X' => format!("{sign}{}{magnitude:0digits$X}", self.prefix()),
            _ => format!("{sign}{magnitude:0digits$}"),
        }
    }

    pub(super) fn read(self, text: &str) -> Option<i128> {
        i128::from_str_radix(
            text.strip_prefix(self.prefix())?,
            if self.kind.eq_ignore_ascii_case(&'x') { 16 } else { 10 },
        )
        .ok()
    }
}

/// The value, and the format of the first variable in it.
pub(super) fn evaluate(text: &str, variables: &Variables, line: u32) -> Result<(i128, Option<Format>), String> {
    let mut expression = Expression { rest: text, variables, line, format: None };
    let value = (text.matches('(').count() <= MAX_NESTING)
        .then(|| expression.sum())
        .flatten()
        .filter(|_| expression.rest.trim().is_empty());
    value
        .map(|value| (value, expression.format))
        .ok_or(format!("'{text}' is malformed, overflows, or uses a variable that is not defined"))
}

struct Expression<'a> {
    rest: &'a str,
    variables: &'a Variables,
    line: u32,
    format: Option<Format>,
}

impl Expression<'_> {
    fn eat(&mut self, mark: char) -> bool {
        self.rest.trim_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn sum(&mut self) -> Option<i128> {
        let mut value = if self.eat('-') { self.operand()?.checked_neg()? } else { self.operand()? };
        while let Some(sign) = ['+', '-'].into_iter().find(|&sign| self.eat(sign)) {
            value = if sign == '+' { value.checked_add(self.operand()?) } else { value.checked_sub(self.operand()?) }?;
        }
        Some(value)
    }

    fn operand(&mut self) -> Option<i128> {
        let text = self.rest.trim_start();
        let word;
        (word, self.rest) =
            text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && !"_$@".contains(c)).unwrap_or(text.len()));
        if self.eat('(') {
            let first = self.sum()?;
            let second = if self.eat(',') { self.sum() } else { None };
            return self.eat(')').then_some(()).and(match (word, second) {
                ("", None) => Some(first),
                ("add", Some(second)) => first.checked_add(second),
                ("sub", Some(second)) => first.checked_sub(second),
                ("mul", Some(second)) => first.checked_mul(second),
                ("div", Some(second)) => first.checked_div(second),
                ("min", Some(second)) => Some(first.min(second)),
                ("max", Some(second)) => Some(first.max(second)),
                _ => None,
            });
        }
        match (word, self.variables.get(word)) {
            ("@LINE", _) => Some(self.line.into()),
            (_, Some(&Binding::Number(value, format))) => {
                self.format.get_or_insert(format);
                Some(value)
            }
            _ => word.strip_prefix("0x").map_or_else(|| word.parse(), |digits| i128::from_str_radix(digits, 16)).ok(),
        }
    }
}
