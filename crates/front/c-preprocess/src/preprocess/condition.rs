//! Evaluates the expressions of `#if`, in 64-bit integers.

use ir::{Span, Type};

use super::Preprocessor;
use crate::lexer::describe_stray;
use crate::limits;
use crate::literal::{self, Number};
use crate::token::{Kind, Symbols, Token};

impl Preprocessor<'_, '_> {
    pub(super) fn evaluate_condition(&mut self, line: Vec<Token>, span: Span) -> bool {
        self.in_condition = true;
        let tokens = self.expand_line(line, span);
        self.in_condition = false;
        let mut evaluator = Evaluator { rest: &tokens, symbols: &self.symbols, span, depth: 0 };
        let outcome = evaluator.conditional(true).and_then(|value| match evaluator.rest.first() {
            Some(extra) => Err((extra.span, "token is not a valid binary operator in a condition".to_owned())),
            None => Ok(value.bits != 0),
        });
        outcome.unwrap_or_else(|(span, message)| {
            self.error(span, message);
            false
        })
    }
}

#[derive(Clone, Copy)]
struct Integer {
    bits: i64,
    is_unsigned: bool,
}

impl Integer {
    fn signed(value: impl Into<i64>) -> Integer {
        Integer { bits: value.into(), is_unsigned: false }
    }
}

type Evaluated = Result<Integer, (Span, String)>;

/// Its methods take `is_live`, which is false in an operand whose value does not count.
struct Evaluator<'a> {
    rest: &'a [Token],
    symbols: &'a Symbols,
    /// The token that was read last.
    span: Span,
    depth: u32,
}

impl Evaluator<'_> {
    fn next_if(&mut self, test: impl Fn(Kind) -> bool) -> Option<Token> {
        let (&token, rest) = self.rest.split_first().filter(|(token, _)| test(token.kind))?;
        self.rest = rest;
        self.span = token.span;
        Some(token)
    }

    fn nested(&mut self, is_live: bool, evaluate: fn(&mut Self, bool) -> Evaluated) -> Evaluated {
        if self.depth == limits::NESTING {
            return Err((self.span, format!("the condition is nested deeper than the limit of {}", limits::NESTING)));
        }
        self.depth += 1;
        let value = evaluate(self, is_live);
        self.depth -= 1;
        value
    }

    fn conditional(&mut self, is_live: bool) -> Evaluated {
        let condition = self.binary(1, is_live)?;
        if self.next_if(|kind| kind == Kind::Question).is_none() {
            return Ok(condition);
        }
        let holds = condition.bits != 0;
        let if_true = self.nested(is_live && holds, Self::conditional)?;
        self.next_if(|kind| kind == Kind::Colon).ok_or((self.span, "expected ':' in the condition".to_owned()))?;
        let if_false = self.nested(is_live && !holds, Self::conditional)?;
        let bits = if holds { if_true.bits } else { if_false.bits };
        Ok(Integer { bits, is_unsigned: if_true.is_unsigned || if_false.is_unsigned })
    }

    fn binary(&mut self, precedence: u8, is_live: bool) -> Evaluated {
        let mut left = self.unary(is_live)?;
        while let Some(operator) = self.next_if(|kind| kind.precedence() >= precedence) {
            let is_decided = operator.kind == if left.bits == 0 { Kind::AndAnd } else { Kind::OrOr };
            let right = self.binary(operator.kind.precedence() + 1, is_live && !is_decided)?;
            if matches!(operator.kind, Kind::Slash | Kind::Percent) && right.bits == 0 && is_live {
                return Err((operator.span, "division by zero in the condition".to_owned()));
            }
            left = apply(operator.kind, left, right);
        }
        Ok(left)
    }

    fn unary(&mut self, is_live: bool) -> Evaluated {
        let token = self.next_if(|_| true).ok_or((self.span, "expected a value in the condition".to_owned()))?;
        let text = self.symbols.spelling(&token);
        let failure = |message| (token.span, message);
        match token.kind {
            Kind::Identifier => Ok(Integer::signed(text == "true")),
            Kind::Character => literal::character(text).map(Integer::signed).map_err(failure),
            Kind::Number => match literal::number(text, Type::Double).map_err(failure)? {
                Number::Float { .. } => Err(failure("floating point literal in a condition".to_owned())),
                Number::Integer(literal::Integer { value, is_unsigned, .. }) => {
                    Ok(Integer { bits: value as i64, is_unsigned: is_unsigned || i64::try_from(value).is_err() })
                }
            },
            Kind::OpenParen => {
                let value = self.nested(is_live, Self::conditional)?;
                let close = self.next_if(|kind| kind == Kind::CloseParen);
                close.map(|_| value).ok_or((self.span, "expected ')' in the condition".to_owned()))
            }
            Kind::Plus => self.nested(is_live, Self::unary),
            Kind::Minus => self.nested(is_live, Self::unary).map(|x| Integer { bits: x.bits.wrapping_neg(), ..x }),
            Kind::Tilde => self.nested(is_live, Self::unary).map(|x| Integer { bits: !x.bits, ..x }),
            Kind::Bang => self.nested(is_live, Self::unary).map(|x| Integer::signed(x.bits == 0)),
            Kind::Stray => Err(failure(describe_stray(text))),
            _ => Err(failure(format!("expected a value in the condition, not '{text}'"))),
        }
    }
}

fn apply(operator: Kind, left: Integer, right: Integer) -> Integer {
    let is_shift = matches!(operator, Kind::ShiftLeft | Kind::ShiftRight);
    let is_unsigned = left.is_unsigned || right.is_unsigned && !is_shift;
    let [a, b] = [left.bits, right.bits].map(|bits| if is_unsigned { i128::from(bits as u64) } else { bits.into() });
    let value = match operator {
        Kind::OrOr => return Integer::signed(a != 0 || b != 0),
        Kind::AndAnd => return Integer::signed(a != 0 && b != 0),
        Kind::Equal => return Integer::signed(a == b),
        Kind::NotEqual => return Integer::signed(a != b),
        Kind::Less => return Integer::signed(a < b),
        Kind::Greater => return Integer::signed(a > b),
        Kind::LessEqual => return Integer::signed(a <= b),
        Kind::GreaterEqual => return Integer::signed(a >= b),
        Kind::Pipe => a | b,
        Kind::Caret => a ^ b,
        Kind::Ampersand => a & b,
        Kind::ShiftLeft => a << b.clamp(0, 64),
        Kind::ShiftRight => a >> b.clamp(0, 64),
        Kind::Plus => a + b,
        Kind::Minus => a - b,
        Kind::Star => a.wrapping_mul(b),
        Kind::Slash => a.checked_div(b).unwrap_or(0),
        _ => a.checked_rem(b).unwrap_or(0),
    };
    Integer { bits: value as i64, is_unsigned }
}
