//! The grammar of expressions. [`crate::check`] gives them their meaning.

use builtins::Scalar;
use ir::{AddressSpace, Linkage, Type};

use super::{Binding, Parser, reject};
use crate::ast::{ExprId, ExprKind, Image};
use crate::types::{Qualified, Ty};
use c_preprocess::literal;
use c_preprocess::report::{Checked, Reported};
use c_preprocess::token::{At, Kind, Symbol};

impl Parser<'_, '_> {
    pub(super) fn expression(&mut self) -> Checked<ExprId> {
        let mut left = self.assignment()?;
        while self.peek() == Kind::Comma {
            let (at, right) = (self.advance(), self.assignment()?);
            let right = self.value(right);
            left = self.node(ExprKind::Comma([left, right]), self.type_of(right), at);
        }
        Ok(left)
    }

    pub(super) fn parenthesized(&mut self) -> Checked<ExprId> {
        self.expect(Kind::OpenParen)?;
        let inner = if self.peek() == Kind::OpenBrace { self.statement_expression()? } else { self.expression()? };
        self.expect(Kind::CloseParen)?;
        Ok(inner)
    }

    /// Stops before `close`. Only between braces may a comma come last.
    pub(super) fn expression_list(&mut self, close: Kind) -> Checked<Vec<ExprId>> {
        let mut list = Vec::new();
        let mut has_more = self.peek() != close;
        while has_more {
            let item = self.assignment()?;
            list.push(self.value(item));
            has_more = self.eat(Kind::Comma) && (close == Kind::CloseParen || self.peek() != close);
        }
        Ok(list)
    }

    pub(super) fn arguments(&mut self) -> Checked<Vec<ExprId>> {
        self.expect(Kind::OpenParen)?;
        let list = self.expression_list(Kind::CloseParen)?;
        self.expect(Kind::CloseParen)?;
        Ok(list)
    }

    pub(super) fn integer_constant(&mut self) -> Checked<i64> {
        let value = self.conditional()?;
        self.constant_value(value)
    }

    pub(super) fn assignment(&mut self) -> Checked<ExprId> {
        let target = self.conditional()?;
        let operator = match self.peek() {
            Kind::Assign => Kind::Assign,
            Kind::PlusAssign => Kind::Plus,
            Kind::MinusAssign => Kind::Minus,
            Kind::StarAssign => Kind::Star,
            Kind::SlashAssign => Kind::Slash,
            Kind::PercentAssign => Kind::Percent,
            Kind::AmpersandAssign => Kind::Ampersand,
            Kind::PipeAssign => Kind::Pipe,
            Kind::CaretAssign => Kind::Caret,
            Kind::ShiftLeftAssign => Kind::ShiftLeft,
            Kind::ShiftRightAssign => Kind::ShiftRight,
            _ => return Ok(target),
        };
        let (at, value) = (self.advance(), self.nested(Parser::assignment)?);
        if operator == Kind::Assign {
            self.assign(target, value, at)
        } else {
            self.update(operator, target, value, false, at)
        }
    }

    pub(super) fn conditional(&mut self) -> Checked<ExprId> {
        let condition = self.binary(1)?;
        if self.peek() != Kind::Question {
            return Ok(condition);
        }
        let at = self.advance();
        if self.eat(Kind::Colon) {
            return self.value_or_else(condition, at);
        }
        let if_true = self.nested(Parser::expression)?;
        self.expect(Kind::Colon)?;
        let if_false = self.nested(Parser::conditional)?;
        self.choose(condition, if_true, if_false, at)
    }

    /// GNU's `value ?: other`, after the colon.
    fn value_or_else(&mut self, value: ExprId, at: At) -> Checked<ExprId> {
        let (value, other) = (self.value(value), self.nested(Parser::conditional)?);
        if self.constant_of(value).is_some() {
            return self.choose(value, value, other, at);
        }
        let [first, again] = self.evaluated_once(value);
        self.choose(first, again, other, at)
    }

    /// Operators that bind at least as tightly as `precedence`.
    fn binary(&mut self, precedence: u8) -> Checked<ExprId> {
        let mut left = self.unary()?;
        while self.peek().precedence() >= precedence {
            let (operator, at) = (self.peek(), self.advance());
            let right = self.binary(operator.precedence() + 1)?;
            left = self.operate(operator, left, right, at)?;
        }
        Ok(left)
    }

    /// With casts.
    pub(super) fn unary(&mut self) -> Checked<ExprId> {
        self.nested(|parser| match parser.peek() {
            Kind::OpenParen if parser.starts_type(1) => parser.cast_or_literal(),
            Kind::Sizeof | Kind::Alignof | Kind::VecStep => parser.measurement(),
            operator @ (Kind::Plus
            | Kind::Minus
            | Kind::Tilde
            | Kind::Bang
            | Kind::Star
            | Kind::Ampersand
            | Kind::Increment
            | Kind::Decrement
            | Kind::Extension) => {
                let (at, operand) = (parser.advance(), parser.unary()?);
                parser.prefix_operator(operator, operand, at)
            }
            _ => {
                let operand = parser.primary()?;
                parser.postfix(operand)
            }
        })
    }

    #[inline(never)]
    fn cast_or_literal(&mut self) -> Checked<ExprId> {
        let (at, ty) = (self.here(), self.parenthesized_type()?);
        let opens_list =
            self.peek() == Kind::OpenParen && !self.starts_type(1) && self.token(1).kind != Kind::OpenBrace;
        let literal = match ty.ty.vector() {
            _ if self.peek() == Kind::OpenBrace => self.compound_literal(ty, at)?,
            Some(vector) if opens_list => match self.arguments()? {
                // In `(float4)(p)->v` the parentheses only group.
                parts if parts.len() == 1 && self.type_of(parts[0]).number().is_none() => {
                    let operand = self.postfix(parts[0])?;
                    return self.cast(operand, ty.ty, at);
                }
                parts => self.vector_literal(vector, parts, at)?,
            },
            _ => {
                let operand = self.unary()?;
                return self.cast(operand, ty.ty, at);
            }
        };
        self.postfix(literal)
    }

    #[inline(never)]
    fn measurement(&mut self) -> Checked<ExprId> {
        let (operator, at, ty) = (self.peek(), self.advance(), self.type_or_expression()?);
        if operator == Kind::VecStep {
            let Some(number) = ty.ty.number() else { reject!(self, at, "'vec_step' needs a scalar or vector type") };
            return Ok(self.constant(Ty::INT, number.lanes.next_power_of_two().into(), at));
        }
        if ty.ty != Ty::Void {
            self.require_complete(ty.ty, at)?;
        }
        let types = &self.program.types;
        let bytes = if operator == Kind::Sizeof { types.layout(ty.ty).size } else { types.align(ty).bytes() };
        Ok(self.constant(Ty::SIZE, bytes, at))
    }

    pub(super) fn postfix(&mut self, mut operand: ExprId) -> Checked<ExprId> {
        loop {
            operand = match self.peek() {
                Kind::OpenBracket => {
                    let (at, index) = (self.advance(), self.expression()?);
                    self.expect(Kind::CloseBracket)?;
                    self.subscript(operand, index, at)?
                }
                operator @ (Kind::Dot | Kind::Arrow) => {
                    let (operator_at, (name, at)) = (self.advance(), self.identifier()?);
                    let whole = if operator == Kind::Arrow { self.arrow(operand, operator_at)? } else { operand };
                    self.member(whole, name, at)?
                }
                operator @ (Kind::Increment | Kind::Decrement) => {
                    let at = self.advance();
                    self.count(operator, operand, true, at)?
                }
                Kind::OpenParen => {
                    reject!(
                        self,
                        self.here(),
                        "called object type '{}' is not a function",
                        self.spell(self.type_of(operand))
                    )
                }
                _ => return Ok(operand),
            };
        }
    }

    fn primary(&mut self) -> Checked<ExprId> {
        match self.peek() {
            _ if self.token(1).kind == Kind::OpenParen && self.starts_type(0) => {
                reject!(
                    self,
                    self.here(),
                    "OpenCL C has no constructors; write '({})(...)'",
                    self.spelling(self.here())
                )
            }
            Kind::Identifier => self.identifier().and_then(|(name, at)| self.named(name, at)),
            Kind::Number | Kind::Character => self.numeric_literal(),
            Kind::String => {
                let (at, bytes) = (self.here(), self.string_bytes()?);
                self.string(bytes, at)
            }
            Kind::OpenParen if self.starts_parenthesized_callee() => {
                self.advance();
                let (name, at) = self.identifier()?;
                self.advance();
                self.named(name, at)
            }
            Kind::OpenParen => {
                let is_type = self.token(1).kind == Kind::Identifier
                    && self.token(2).kind == Kind::Star
                    && self.token(3).kind == Kind::CloseParen;
                if is_type && self.lookup(self.token(1).symbol).is_none() {
                    return Err(self.undeclared(self.token(1).symbol, At(self.here().0 + 1), "unknown type name"));
                }
                self.parenthesized()
            }
            Kind::Caret => reject!(self, self.here(), "blocks and device-side enqueue are not supported"),
            _ => reject!(self, self.here(), "expected expression"),
        }
    }

    /// `(min)(a, b)`, which keeps a macro of that name from expanding.
    fn starts_parenthesized_callee(&self) -> bool {
        [1, 2, 3].map(|ahead| self.token(ahead).kind) == [Kind::Identifier, Kind::CloseParen, Kind::OpenParen]
            && (self.lookup(self.token(1).symbol).is_some() || super::is_builtin(self.name(self.token(1).symbol)))
    }

    #[inline(never)]
    fn numeric_literal(&mut self) -> Checked<ExprId> {
        let (kind, at) = (self.peek(), self.advance());
        let value = match kind {
            Kind::Number => {
                let plain_float = if self.options.single_precision_constants { Type::Float } else { Type::Double };
                literal::number(self.spelling(at), plain_float).map(typed_number)
            }
            _ => literal::character(self.spelling(at)).map(|value| (Scalar::Int, u64::from(value as u32))),
        };
        let (scalar, bits) = value.map_err(|message| self.error(at, message))?;
        if scalar.is_float() && scalar.ir().decode_float(bits).is_infinite() {
            self.warn("literal-range", at, format!("the constant is too large for '{}'", scalar.name()));
        }
        Ok(self.constant(Ty::scalar(scalar), bits, at))
    }

    /// Joins the strings that stand side by side.
    pub(super) fn string_bytes(&mut self) -> Checked<Vec<u8>> {
        if self.peek() != Kind::String {
            reject!(self, self.here(), "expected a string literal");
        }
        let mut bytes = Vec::new();
        while self.peek() == Kind::String {
            let at = self.advance();
            self.reserve_initialized(self.spelling(at).len() as u64, at)?;
            literal::unescape(self.spelling(at), &mut bytes).map_err(|message| self.error(at, message))?;
        }
        Ok(bytes)
    }

    fn string(&mut self, mut bytes: Vec<u8>, at: At) -> Checked<ExprId> {
        bytes.push(0);
        let ty = Qualified {
            space: Some(AddressSpace::Constant),
            ..self.array_of(Ty::CHAR, Some(bytes.len() as u64), at)?.into()
        };
        let id = self.new_variable(None, ty, at, Some(Linkage::Internal));
        self.program.variables[id].image = Some(Image { bytes, addresses: Vec::new() });
        Ok(self.place(ExprKind::Variable(id), ty, true, at))
    }

    #[inline(never)]
    fn named(&mut self, name: Symbol, at: At) -> Checked<ExprId> {
        match self.lookup(name) {
            Some(Binding::Variable(id)) => match self.program.variables[id].ty {
                Qualified { ty: Ty::Invalid, .. } => Err(Reported),
                ty => Ok(self.place(ExprKind::Variable(id), ty, true, at)),
            },
            Some(Binding::Enumerator(scalar, bits)) => Ok(self.constant(Ty::scalar(scalar), bits, at)),
            Some(Binding::Function(id)) if self.peek() == Kind::OpenParen => {
                let arguments = self.arguments()?;
                self.call(id, arguments, at)
            }
            Some(Binding::Function(_)) => reject!(self, at, "taking the address of a function is not allowed"),
            Some(Binding::Type(_)) => {
                reject!(self, at, "unexpected type name '{}': expected expression", self.name(name))
            }
            Some(Binding::Invalid) => Err(Reported),
            None if self.peek() == Kind::OpenParen => self.builtin(name, at),
            None => match (self.name(name), self.function) {
                ("__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__", Some(id)) => {
                    self.string(self.name(self.program.functions[id].name).into(), at)
                }
                _ => Err(self.undeclared(name, at, "use of undeclared identifier")),
            },
        }
    }
}

/// A literal's type and bits.
fn typed_number(number: literal::Number) -> (Scalar, u64) {
    match number {
        literal::Number::Float { ty: Type::Half, bits } => (Scalar::Half, bits),
        literal::Number::Float { ty: Type::Float, bits } => (Scalar::Float, bits),
        literal::Number::Float { bits, .. } => (Scalar::Double, bits),
        literal::Number::Integer(integer) => (integer_type(&integer), integer.value),
    }
}

/// The first type that holds the value, among those that the suffix and the radix allow.
fn integer_type(integer: &literal::Integer) -> Scalar {
    let fits = |scalar: &Scalar| {
        let may_be_unsigned = integer.is_unsigned || !integer.is_decimal;
        let has_allowed_sign = if scalar.is_signed() { !integer.is_unsigned } else { may_be_unsigned };
        let is_long_enough = !integer.is_long || scalar.bits() == 64;
        let largest = ir::bit_mask(scalar.bits() - u32::from(scalar.is_signed()));
        has_allowed_sign && is_long_enough && integer.value <= largest
    };
    [Scalar::Int, Scalar::UInt, Scalar::Long].into_iter().find(fits).unwrap_or(Scalar::ULong)
}
