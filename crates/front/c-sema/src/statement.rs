//! Statements.

mod asm;
mod jump;

use c_preprocess::report::{Checked, Reported};
use c_preprocess::token::{At, Kind};
use c_syntax::tree::{self, Arm, Block, Condition, ForStart, LoopHead, Prefix, PrefixKind, StmtKind};
use ir::Unroll;

pub(crate) use jump::Flow;

use crate::declaration::Attributes;
use crate::program::{ExprId, ExprKind, Loop, LoopKind, Stmt};
use crate::types::Ty;
use crate::{Checker, reject};

/// What a request for so many copies of a loop's body means.
pub(crate) fn unroll_times(count: u32) -> Unroll {
    if count <= 1 { Unroll::Never } else { Unroll::Times(count) }
}

impl Checker<'_, '_> {
    /// The body shares the scope of the parameters, which is open.
    pub(crate) fn function_body(&mut self, body: &Block<'_>) -> Checked<Vec<Stmt>> {
        let statements = self.braced_statements(body);
        self.finish_flow();
        statements
    }

    fn braced_statements(&mut self, block: &Block<'_>) -> Checked<Vec<Stmt>> {
        let contracts = self.contracts;
        let mut statements = Vec::with_capacity(block.statements.len());
        for source in block.statements {
            self.recovering(|checker| checker.statement(source, &mut statements))?;
        }
        self.syntax(block.error)?;
        self.contracts = contracts;
        Ok(statements)
    }

    fn block(&mut self, block: &Block<'_>) -> Checked<Vec<Stmt>> {
        self.scopes.enter();
        let statements = self.braced_statements(block)?;
        self.scopes.leave();
        Ok(statements)
    }

    /// `({ ... })`, whose value is that of its last statement.
    #[inline(never)]
    pub(crate) fn statement_expression(&mut self, block: &Block<'_>) -> Checked<ExprId> {
        if self.function.is_none() {
            reject!(self, block.open, "statement expression not allowed at file scope");
        }
        let mut statements = self.closed_to_jumps(block)?;
        let value = match statements.pop_if(|last| matches!(last, Stmt::Expr(_))) {
            Some(Stmt::Expr(value)) => Some(self.value(value)),
            _ => None,
        };
        let ty = value.map_or(Ty::Void, |value| self.type_of(value));
        Ok(self.node(ExprKind::Statements(statements.into(), value), ty, block.open))
    }

    /// Appends what a statement or a declaration becomes, after its labels.
    fn statement(&mut self, source: &tree::Stmt<'_>, statements: &mut Vec<Stmt>) -> Checked {
        let at = source.at;
        let mut unroll = None;
        for prefix in source.prefixes {
            self.prefix(prefix, statements, &mut unroll)?;
        }
        match source.kind {
            StmtKind::Loop(cycle) => self.loop_statement(cycle, unroll, at, statements)?,
            _ if unroll.is_some() => return Err(self.nothing_to_unroll(at)),
            StmtKind::Empty => {}
            StmtKind::Expr(expr) => {
                let value = self.expression(expr)?;
                self.warn_if_unused(value);
                statements.push(Stmt::Expr(value));
            }
            StmtKind::Declaration(declaration) => self.declaration(declaration, statements)?,
            StmtKind::StaticAssertion(assertion) => self.static_assertion(assertion)?,
            StmtKind::LocalLabels(names) => self.declare_local_labels(names),
            StmtKind::Block(block) => statements.push(Stmt::Block(self.block(block)?)),
            StmtKind::If { arms, otherwise } => statements.push(self.if_statement(arms, otherwise)?),
            StmtKind::Switch { value, body } => statements.push(self.switch_statement(value, body, at)?),
            StmtKind::Break => statements.push(self.break_statement(at)?),
            StmtKind::Continue => statements.push(self.continue_statement(at)?),
            StmtKind::Goto(label) => statements.push(self.goto_statement(label, at)),
            StmtKind::Return(value) => statements.push(self.return_statement(value, at)?),
            StmtKind::Asm(asm) => statements.push(self.asm_statement(asm, at)?),
        }
        self.syntax(source.error)
    }

    #[cold]
    fn nothing_to_unroll(&mut self, at: At) -> Reported {
        self.error(at, "expected a for, while or do loop after the request to unroll".to_owned())
    }

    #[inline(never)]
    fn prefix(&mut self, prefix: &Prefix<'_>, statements: &mut Vec<Stmt>, unroll: &mut Option<Unroll>) -> Checked {
        let at = prefix.at;
        match prefix.kind {
            PrefixKind::Label(name) => statements.push(self.named_label(name, at)?),
            PrefixKind::Case { first, last } => {
                let first = self.integer_constant(first)?;
                let last = match last {
                    Some(last) => self.integer_constant(last)?,
                    None => first,
                };
                self.syntax(prefix.error)?;
                statements.push(self.case_label(first, last, at)?);
            }
            PrefixKind::Default => {
                self.syntax(prefix.error)?;
                statements.push(self.default_label(at)?);
            }
            PrefixKind::Contract(is_on) => self.contracts = is_on,
            PrefixKind::NoUnroll => *unroll = Some(Unroll::Never),
            PrefixKind::Unroll(None) => *unroll = Some(Unroll::Full),
            PrefixKind::Unroll(Some(count)) => {
                let count = self.integer_constant(count)?;
                *unroll = Some(unroll_times(count.clamp(0, u32::MAX.into()) as u32));
            }
            PrefixKind::Attributes(list) => {
                let mut attributes = Attributes::default();
                self.attributes(list, &mut attributes)?;
                *unroll = attributes.unroll.or(*unroll);
            }
        }
        self.syntax(prefix.error)
    }

    /// The body of an `if`, a loop or a `switch`, which is a scope with braces or without.
    fn substatement(&mut self, source: &tree::Stmt<'_>) -> Checked<Stmt> {
        if let (StmtKind::Block(block), []) = (&source.kind, source.prefixes) {
            return self.block(block).map(Stmt::Block);
        }
        let mut statements = Vec::with_capacity(1);
        self.scopes.enter();
        self.statement(source, &mut statements)?;
        self.scopes.leave();
        Ok(Stmt::Block(statements))
    }

    /// After an error inside the parentheses, a constant stands in, so that the body is still checked.
    fn parenthesized_condition(&mut self, source: &Condition<'_>) -> Checked<ExprId> {
        match self.condition(source) {
            Ok(condition) => self.syntax(source.error).map(|()| condition),
            Err(reported) if source.error.is_some() => Err(reported),
            Err(_) => Ok(self.constant(Ty::BOOL, 0, source.start)),
        }
    }

    fn condition(&mut self, source: &Condition<'_>) -> Checked<ExprId> {
        let value = self.expression(source.value)?;
        let is_bare = self.tokens.get(source.start).kind != Kind::OpenParen;
        if is_bare && matches!(self.program.exprs[value].kind, ExprKind::Assign(_)) {
            let message = "using the result of an assignment as a condition; did you mean '=='?";
            self.warn("parentheses", self.at(value), message.to_owned());
        }
        self.truth(value)
    }

    #[inline(never)]
    fn if_statement(&mut self, sources: &[Arm<'_>], otherwise: Option<&tree::Stmt<'_>>) -> Checked<Stmt> {
        let mut arms = Vec::with_capacity(sources.len());
        for source in sources {
            let condition = self.parenthesized_condition(&source.condition)?;
            self.warn_if_empty_body(&source.body);
            arms.push((condition, self.substatement(&source.body)?));
        }
        let otherwise = otherwise.map(|body| self.substatement(body)).transpose()?;
        Ok(Stmt::If(arms, otherwise.map(Box::new)))
    }

    /// Warns of `if (x);`. A space before the `;`, or a macro that expands to nothing, shows that it is meant.
    fn warn_if_empty_body(&mut self, body: &tree::Stmt<'_>) {
        let token = self.tokens.get(body.at);
        let touches_condition = !token.starts_line && self.tokens.span(body.at.previous()).end == token.span.start;
        if token.kind == Kind::Semicolon && body.prefixes.is_empty() && touches_condition {
            self.warn("empty-body", body.at, "if statement has empty body".to_owned());
        }
    }

    /// A `for`'s first clause is appended before the loop itself.
    #[inline(never)]
    fn loop_statement(
        &mut self,
        source: &tree::Loop<'_>,
        unroll: Option<Unroll>,
        at: At,
        statements: &mut Vec<Stmt>,
    ) -> Checked {
        self.scopes.enter();
        let mut condition = None;
        let mut step = None;
        let kind = match &source.head {
            LoopHead::For { start, condition: test, step: increment } => {
                match start {
                    Some(ForStart::Declaration(declaration)) => self.declaration(declaration, statements)?,
                    Some(ForStart::Expr(expr)) => statements.push(Stmt::Expr(self.expression(expr)?)),
                    None => {}
                }
                condition = test.as_ref().map(|test| self.condition(test)).transpose()?;
                step = increment.map(|increment| self.expression(increment)).transpose()?;
                LoopKind::For
            }
            LoopHead::While(test) => {
                condition = Some(self.parenthesized_condition(test)?);
                LoopKind::While
            }
            LoopHead::Do(_) => LoopKind::Do,
        };
        let next = self.flow.new_label();
        let end = self.flow.new_label();
        let body = self.loop_body(&source.body, next, end)?;
        if let LoopHead::Do(test) = &source.head {
            condition = Some(self.parenthesized_condition(test)?);
        }
        self.scopes.leave();
        statements.push(Stmt::Loop(Box::new(Loop { kind, condition, step, body, next, end, unroll, at })));
        Ok(())
    }
}
