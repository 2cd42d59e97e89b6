//! Expressions.

use c_preprocess::token::{At, Kind};

use super::Parser;
use crate::names::NameKind;
use crate::tree::{Expr, ExprKind, SyntaxError, TypeName, TypeOrExpr};

/// The precedence of `||`, which binds least tightly.
const LOWEST_PRECEDENCE: u8 = 1;

impl<'t> Parser<'_, 't> {
    pub(super) fn node(&self, kind: ExprKind<'t>, at: At) -> &'t Expr<'t> {
        self.arena.alloc(Expr { kind, at })
    }

    #[cold]
    pub(super) fn error_node(&self, after: Option<&'t Expr<'t>>, error: &'t SyntaxError<'t>) -> &'t Expr<'t> {
        self.node(ExprKind::Error { after, error }, error.at)
    }

    /// Takes the token that must follow an expression. If it is missing, the expression ends with that error.
    pub(super) fn followed_by(&mut self, expr: &'t Expr<'t>, follower: Kind) -> &'t Expr<'t> {
        self.expect(follower);
        self.failure.map_or(expr, |error| self.error_node(Some(expr), error))
    }

    /// expression: assignment (`,` assignment)*
    pub(super) fn expression(&mut self) -> &'t Expr<'t> {
        let mut left = self.assignment();
        while self.peek() == Kind::Comma {
            let at = self.advance();
            let right = self.assignment();
            left = self.node(ExprKind::Binary(Kind::Comma, left, right), at);
        }
        left
    }

    /// parenthesized: `(` (expression | block) `)`
    pub(super) fn parenthesized(&mut self) -> &'t Expr<'t> {
        let open = self.here();
        self.expect(Kind::OpenParen);
        if self.peek() == Kind::OpenBrace {
            let block = self.block();
            let statements = self.node(ExprKind::Statements(block), block.open);
            return self.followed_by(statements, Kind::CloseParen);
        }
        let inner = self.expression();
        let inner = self.followed_by(inner, Kind::CloseParen);
        self.node(ExprKind::Parenthesized(inner), open)
    }

    /// assignment: conditional (assignment-operator assignment)?
    pub(super) fn assignment(&mut self) -> &'t Expr<'t> {
        let target = self.conditional();
        let operator = match self.peek() {
            Kind::Assign => None,
            Kind::PlusAssign => Some(Kind::Plus),
            Kind::MinusAssign => Some(Kind::Minus),
            Kind::StarAssign => Some(Kind::Star),
            Kind::SlashAssign => Some(Kind::Slash),
            Kind::PercentAssign => Some(Kind::Percent),
            Kind::AmpersandAssign => Some(Kind::Ampersand),
            Kind::PipeAssign => Some(Kind::Pipe),
            Kind::CaretAssign => Some(Kind::Caret),
            Kind::ShiftLeftAssign => Some(Kind::ShiftLeft),
            Kind::ShiftRightAssign => Some(Kind::ShiftRight),
            _ => return target,
        };
        let at = self.advance();
        let value = self.nested(Parser::assignment);
        self.node(ExprKind::Assign { operator, target, value }, at)
    }

    /// conditional: binary (`?` expression? `:` conditional)?
    pub(super) fn conditional(&mut self) -> &'t Expr<'t> {
        let condition = self.binary(LOWEST_PRECEDENCE);
        if self.peek() != Kind::Question {
            return condition;
        }
        let at = self.advance();
        let if_true = (self.peek() != Kind::Colon).then(|| self.nested(Parser::expression));
        self.expect(Kind::Colon);
        let if_false = self.nested(Parser::conditional);
        self.node(ExprKind::Conditional { condition, if_true, if_false }, at)
    }

    /// Operators that bind at least as tightly as `precedence`.
    fn binary(&mut self, precedence: u8) -> &'t Expr<'t> {
        let mut left = self.unary();
        while self.peek().precedence() >= precedence {
            let operator = self.peek();
            let at = self.advance();
            let right = self.binary(operator.precedence() + 1);
            left = self.node(ExprKind::Binary(operator, left, right), at);
        }
        left
    }

    /// unary: `(` type-name `)` unary | `sizeof` operand | prefix-operator unary | primary postfix*
    fn unary(&mut self) -> &'t Expr<'t> {
        self.nested(|parser| match parser.peek() {
            Kind::OpenParen if parser.starts_type(1) => parser.cast_or_literal(),
            operator @ (Kind::Sizeof | Kind::Alignof | Kind::VecStep) => {
                let at = parser.here();
                let operand = parser.type_or_expression();
                parser.node(ExprKind::Measure(operator, operand), at)
            }
            operator @ (Kind::Plus
            | Kind::Minus
            | Kind::Tilde
            | Kind::Bang
            | Kind::Star
            | Kind::Ampersand
            | Kind::Increment
            | Kind::Decrement
            | Kind::Extension) => {
                let at = parser.advance();
                let operand = parser.unary();
                parser.node(ExprKind::Prefix(operator, operand), at)
            }
            _ => {
                let operand = parser.primary();
                parser.postfix(operand)
            }
        })
    }

    #[inline(never)]
    fn cast_or_literal(&mut self) -> &'t Expr<'t> {
        let at = self.here();
        let ty = self.parenthesized_type();
        if self.peek() == Kind::OpenBrace {
            return self.compound_literal(ty, at);
        }
        let operand = self.unary();
        self.node(ExprKind::Cast(ty, operand), at)
    }

    /// The braces after `(type)`, with any postfix operators.
    fn compound_literal(&mut self, ty: &'t TypeName<'t>, at: At) -> &'t Expr<'t> {
        let list = self.initializer_list();
        let literal = self.node(ExprKind::CompoundLiteral(ty, list), at);
        self.postfix(literal)
    }

    /// Takes `typeof`, `sizeof` or one of their kin, and gives its operand.
    #[inline(never)]
    pub(super) fn type_or_expression(&mut self) -> TypeOrExpr<'t> {
        let needs_parentheses = self.peek() == Kind::Typeof;
        self.advance();
        if self.peek() != Kind::OpenParen || !self.starts_type(1) {
            return TypeOrExpr::Expr(if needs_parentheses { self.parenthesized() } else { self.unary() });
        }
        let at = self.here();
        let ty = self.parenthesized_type();
        if self.peek() == Kind::OpenBrace {
            TypeOrExpr::Expr(self.compound_literal(ty, at))
        } else {
            TypeOrExpr::Type(ty)
        }
    }

    /// postfix: `[` expression `]` | (`.` | `->`) name | `++` | `--` | arguments
    pub(super) fn postfix(&mut self, mut operand: &'t Expr<'t>) -> &'t Expr<'t> {
        loop {
            let at = self.here();
            operand = match self.peek() {
                Kind::OpenBracket => {
                    self.advance();
                    let index = self.expression();
                    let index = self.followed_by(index, Kind::CloseBracket);
                    self.node(ExprKind::Subscript { whole: operand, index }, at)
                }
                operator @ (Kind::Dot | Kind::Arrow) => {
                    self.advance();
                    self.member(operand, operator == Kind::Arrow, at)
                }
                operator @ (Kind::Increment | Kind::Decrement) => {
                    self.advance();
                    self.node(ExprKind::Postfix(operator, operand), at)
                }
                Kind::OpenParen => {
                    let arguments = self.arguments();
                    self.node(ExprKind::Call { callee: operand, arguments }, at)
                }
                _ => return operand,
            };
        }
    }

    /// The name of a member of `whole`.
    pub(super) fn member(&mut self, whole: &'t Expr<'t>, is_arrow: bool, at: At) -> &'t Expr<'t> {
        match self.identifier() {
            Ok(member) => self.node(ExprKind::Member { whole, member, is_arrow }, at),
            Err(error) => self.error_node(Some(whole), error),
        }
    }

    /// arguments: `(` (assignment (`,` assignment)*)? `)`
    #[inline(never)]
    fn arguments(&mut self) -> &'t [&'t Expr<'t>] {
        self.advance();
        let mut list = self.list();
        let mut has_more = self.peek() != Kind::CloseParen;
        while has_more {
            list.push(self.assignment());
            has_more = self.eat(Kind::Comma);
        }
        self.expect(Kind::CloseParen);
        if let Some(error) = self.failure {
            list.push(self.error_node(None, error));
        }
        list.into_bump_slice()
    }

    /// primary: name | literal | parenthesized | special-form
    fn primary(&mut self) -> &'t Expr<'t> {
        let at = self.here();
        let is_called = self.token(1).kind == Kind::OpenParen;
        let kind = match self.peek() {
            _ if is_called && self.starts_type(0) => return self.refuse_constructor(),
            Kind::Identifier if is_called && let Some(form) = self.special_form() => return form,
            Kind::Identifier => ExprKind::Name(self.token(0).symbol),
            Kind::Number => ExprKind::Number,
            Kind::Character => ExprKind::Character,
            Kind::String => {
                let strings = self.strings();
                return self.node(ExprKind::String(strings), at);
            }
            Kind::OpenParen => return self.opening_parenthesis(),
            Kind::Caret => ExprKind::Error { after: None, error: self.fail_at_block() },
            _ => ExprKind::Error { after: None, error: self.fail("expected expression") },
        };
        self.advance();
        self.node(kind, at)
    }

    /// A primary expression that starts with `(`. Two mistakes get nodes of their own, for a better diagnostic.
    fn opening_parenthesis(&mut self) -> &'t Expr<'t> {
        let open = self.here();
        match [1, 2, 3].map(|ahead| self.token(ahead).kind) {
            [Kind::CloseParen, ..] => {
                self.position += 2;
                self.node(ExprKind::EmptyParentheses, open)
            }
            [Kind::Identifier, Kind::Star, Kind::CloseParen] if self.name_kind(1) == NameKind::Undeclared => {
                let name = self.token(1).symbol;
                self.position += 4;
                self.node(ExprKind::UnknownType(name), open.next())
            }
            _ => self.parenthesized(),
        }
    }

    #[cold]
    fn refuse_constructor(&mut self) -> &'t Expr<'t> {
        let ty = self.tokens.spelling(self.here());
        let error = self.fail(&format!("{} has no constructors; write '({ty})(...)'", self.language));
        self.error_node(None, error)
    }

    /// At the `^` of one of clang's blocks.
    #[cold]
    pub(super) fn fail_at_block(&mut self) -> &'t SyntaxError<'t> {
        self.fail("blocks and device-side enqueue are not supported")
    }
}
