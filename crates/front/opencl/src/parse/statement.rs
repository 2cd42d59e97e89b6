//! Statements. Labels, `break` and `continue` are resolved as they are read.

use cranelift_entity::EntityRef;
use ir::Unroll;
use rustc_hash::FxHashMap;

use super::attribute::Attributes;
use super::scope::Namespace;
use super::{Binding, Parser, reject};
use crate::ast::{ExprId, ExprKind, Label, Loop, LoopKind, Stmt, Switch};
use crate::types::Ty;
use c_preprocess::report::Checked;
use c_preprocess::token::{At, Kind, Symbol};

/// Where jumps in the current function go.
#[derive(Default)]
pub(super) struct Flow {
    labels: usize,
    break_to: Option<Label>,
    continue_to: Option<Label>,
    switch: Option<Cases>,
    /// The statement expression that is open, as the range of its tokens once that is known.
    region: Option<usize>,
    regions: Vec<std::ops::Range<u32>>,
    named: FxHashMap<LabelName, NamedLabel>,
    gotos: Vec<(LabelName, At)>,
}

/// A name, and where `__label__` made it local to a block, or 0.
type LabelName = (Symbol, u32);

#[derive(Clone, Copy)]
struct NamedLabel {
    label: Label,
    defined: Option<At>,
    region: Option<usize>,
}

struct Cases {
    ty: Ty,
    list: Vec<(u64, Label)>,
    seen: FxHashMap<u64, At>,
    default: Option<Label>,
}

/// The most values that one of GNU's `case low ... high` may have.
const LONGEST_CASE_RANGE: i64 = 256;

impl Flow {
    fn new_label(&mut self) -> Label {
        self.labels += 1;
        Label::new(self.labels - 1)
    }

    fn named_label(&mut self, name: LabelName) -> &mut NamedLabel {
        let label = self.new_label();
        self.named.entry(name).or_insert(NamedLabel { label, defined: None, region: None })
    }
}

impl Parser<'_, '_> {
    pub(super) fn function_body(&mut self) -> Checked<Vec<Stmt>> {
        let statements = self.braced_statements();
        let flow = std::mem::take(&mut self.flow);
        for (name, at) in flow.gotos {
            let target = flow.named[&name];
            if target.defined.is_none() {
                self.error(at, format!("use of undeclared label '{}'", self.name(name.0)));
            } else if target.region.is_some_and(|region| !flow.regions[region].contains(&at.0)) {
                self.error(at, "cannot jump into a statement expression".to_owned());
            }
        }
        statements
    }

    fn braced_statements(&mut self) -> Checked<Vec<Stmt>> {
        let (open, contracts) = (self.expect(Kind::OpenBrace)?, self.contracts);
        let mut statements = Vec::new();
        while !self.eat(Kind::CloseBrace) {
            if self.peek() == Kind::End {
                self.error_with_notes(
                    self.here(),
                    "expected '}'".into(),
                    vec![(Some(open), "to match this '{'".into())],
                );
                return Err(self.give_up());
            }
            self.recovering(|parser| parser.block_item(&mut statements));
        }
        self.contracts = contracts;
        Ok(statements)
    }

    fn block(&mut self) -> Checked<Vec<Stmt>> {
        self.scopes.enter();
        let statements = self.nested(Parser::braced_statements)?;
        self.scopes.leave();
        Ok(statements)
    }

    /// `({ ... })`, between the parentheses.
    pub(super) fn statement_expression(&mut self) -> Checked<ExprId> {
        let at = self.here();
        if self.function.is_none() {
            reject!(self, at, "statement expression not allowed at file scope");
        }
        let index = self.flow.regions.len();
        self.flow.regions.push(at.0..at.0);
        let outer = (self.flow.region.replace(index), self.flow.switch.take());
        let statements = self.block();
        (self.flow.region, self.flow.switch) = outer;
        self.flow.regions[index].end = self.here().0;
        let mut statements = statements?;
        let value = match statements.pop_if(|last| matches!(last, Stmt::Expr(_))) {
            Some(Stmt::Expr(value)) => Some(self.value(value)),
            _ => None,
        };
        let ty = value.map_or(Ty::Void, |value| self.type_of(value));
        Ok(self.node(ExprKind::Statements(statements.into(), value), ty, at))
    }

    /// A statement or a declaration, with the labels before it.
    fn block_item(&mut self, statements: &mut Vec<Stmt>) -> Checked {
        let mut unroll = None;
        while self.prefix(statements, &mut unroll)? {}
        let at = self.here();
        let statement = match self.peek() {
            Kind::For | Kind::While | Kind::Do => self.loop_statement(unroll, statements)?,
            _ if unroll.is_some() => reject!(self, at, "expected a for, while or do loop after the request to unroll"),
            Kind::CloseBrace => return Ok(()),
            Kind::Semicolon => return self.expect(Kind::Semicolon).map(drop),
            Kind::StaticAssert => return self.static_assertion(),
            Kind::LocalLabel => return self.local_labels(),
            Kind::OpenBrace => Stmt::Block(self.block()?),
            Kind::If => self.if_statement()?,
            Kind::Switch => self.switch_statement()?,
            Kind::Asm => self.asm_statement()?,
            Kind::Break | Kind::Continue | Kind::Goto | Kind::Return => self.jump_statement()?,
            Kind::Else => reject!(self, at, "'else' without an 'if'"),
            _ if self.starts_declaration() => return self.declaration(statements),
            _ => {
                let value = self.expression()?;
                self.warn_if_unused(value);
                self.expect_semicolon(" after expression")?;
                Stmt::Expr(value)
            }
        };
        statements.push(statement);
        Ok(())
    }

    /// GNU's `__label__ name, name;`, with which each use of a macro has labels of its own.
    fn local_labels(&mut self) -> Checked {
        loop {
            let (_, (name, at)) = (self.advance(), self.identifier()?);
            self.scopes.bind(Namespace::Label, name, Binding::Invalid, at);
            if self.peek() != Kind::Comma {
                return self.expect_semicolon(" after the labels");
            }
        }
    }

    fn label_name(&self, name: Symbol) -> LabelName {
        (name, self.scopes.find(Namespace::Label, name).map_or(0, |entry| entry.at.0))
    }

    fn starts_declaration(&self) -> bool {
        self.starts_type(usize::from(self.peek() == Kind::Extension))
            || self.peek() == Kind::Identifier && self.is_unknown_type()
    }

    /// Takes a label, a pragma or a statement's attribute, if one comes next.
    fn prefix(&mut self, statements: &mut Vec<Stmt>, unroll: &mut Option<Unroll>) -> Checked<bool> {
        let times = |count| match count {
            0 | 1 => Unroll::Never,
            _ => Unroll::Times(count),
        };
        match self.peek() {
            Kind::Case | Kind::Default => statements.push(self.case_label()?),
            Kind::Identifier if self.token(1).kind == Kind::Colon => {
                let (name, at) = self.identifier()?;
                self.advance();
                let region = self.flow.region;
                let named = self.flow.named_label(self.label_name(name));
                named.region = region;
                statements.push(Stmt::Label(named.label, Some(name), at));
                if let Some(previous) = named.defined.replace(at) {
                    return Err(self.redefinition(at, previous));
                }
            }
            kind @ (Kind::PragmaContractOn | Kind::PragmaContractOff) => {
                self.contracts = self.eat(kind) && kind == Kind::PragmaContractOn;
            }
            Kind::PragmaNoUnroll => *unroll = self.eat(Kind::PragmaNoUnroll).then_some(Unroll::Never),
            Kind::PragmaUnroll => {
                self.advance();
                let count = if self.peek() == Kind::EndOfPragma { None } else { Some(self.integer_constant()?) };
                *unroll = Some(count.map_or(Unroll::Full, |count| times(count.clamp(0, u32::MAX.into()) as u32)));
                if !self.eat(Kind::EndOfPragma) {
                    reject!(self, self.here(), "extra tokens at the end of '#pragma unroll'");
                }
            }
            Kind::Attribute => {
                let (start, mut attributes) = (self.position, Attributes::default());
                self.attributes(&mut attributes)?;
                if self.starts_type(0) {
                    self.position = start;
                    return Ok(false);
                }
                *unroll =
                    attributes.unroll.map(|count| if count == 0 { Unroll::Full } else { times(count) }).or(*unroll);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The body of an `if`, a loop or a `switch`.
    fn substatement(&mut self) -> Checked<Stmt> {
        match self.peek() {
            Kind::OpenBrace => return self.block().map(Stmt::Block),
            Kind::CloseBrace => reject!(self, self.here(), "expected a statement"),
            kind if kind != Kind::Attribute && self.starts_type(0) && self.token(1).kind != Kind::Colon => {
                reject!(self, self.here(), "a declaration here needs braces around it")
            }
            _ => {}
        }
        let mut statements = Vec::new();
        self.scopes.enter();
        self.nested(|parser| parser.block_item(&mut statements))?;
        self.scopes.leave();
        Ok(Stmt::Block(statements))
    }

    /// After an error inside the parentheses, a constant stands in, so that the body is still checked.
    fn parenthesized_condition(&mut self) -> Checked<ExprId> {
        let open = self.expect(Kind::OpenParen)?;
        match self.condition() {
            Ok(condition) => self.expect(Kind::CloseParen).map(|_| condition),
            Err(_) => {
                self.position = open.0 as usize;
                self.skip_parentheses();
                Ok(self.constant(Ty::BOOL, 0, open))
            }
        }
    }

    fn condition(&mut self) -> Checked<ExprId> {
        let is_bare = self.peek() != Kind::OpenParen;
        let value = self.expression()?;
        if is_bare && matches!(self.program.exprs[value].kind, ExprKind::Assign(_)) {
            let message = "using the result of an assignment as a condition; did you mean '=='?";
            self.warn("parentheses", self.program.exprs[value].at, message.to_owned());
        }
        self.truth(value)
    }

    fn if_statement(&mut self) -> Checked<Stmt> {
        let mut arms = Vec::new();
        while self.eat(Kind::If) {
            let condition = self.parenthesized_condition()?;
            if self.peek() == Kind::Semicolon
                && !self.token(0).starts_line
                && self.tokens.list[self.position - 1].span.end == self.token(0).span.start
            {
                self.warn("empty-body", self.here(), "if statement has empty body".to_owned());
            }
            arms.push((condition, self.substatement()?));
            if !self.eat(Kind::Else) {
                return Ok(Stmt::If(arms, None));
            }
        }
        Ok(Stmt::If(arms, Some(Box::new(self.substatement()?))))
    }

    /// A `for`'s first clause goes to `before`.
    fn loop_statement(&mut self, unroll: Option<Unroll>, before: &mut Vec<Stmt>) -> Checked<Stmt> {
        let kind = match self.peek() {
            Kind::For => LoopKind::For,
            Kind::While => LoopKind::While,
            _ => LoopKind::Do,
        };
        let (at, next, end) = (self.advance(), self.flow.new_label(), self.flow.new_label());
        self.scopes.enter();
        let (mut condition, step) = match kind {
            LoopKind::For => self.for_clauses(before)?,
            LoopKind::While => (Some(self.parenthesized_condition()?), None),
            LoopKind::Do => (None, None),
        };
        let outer = (self.flow.continue_to.replace(next), self.flow.break_to.replace(end));
        let body = self.substatement();
        (self.flow.continue_to, self.flow.break_to) = outer;
        let body = body?;
        if kind == LoopKind::Do {
            if !self.eat(Kind::While) {
                reject!(self, self.here(), "expected 'while' in do/while loop");
            }
            condition = Some(self.parenthesized_condition()?);
            self.expect_semicolon(" after do/while statement")?;
        }
        self.scopes.leave();
        Ok(Stmt::Loop(Box::new(Loop { kind, condition, step, body, next, end, unroll, at })))
    }

    /// Gives the condition and the step.
    fn for_clauses(&mut self, before: &mut Vec<Stmt>) -> Checked<(Option<ExprId>, Option<ExprId>)> {
        self.expect(Kind::OpenParen)?;
        if self.starts_declaration() {
            self.declaration(before)?;
        } else if !self.eat(Kind::Semicolon) {
            before.push(Stmt::Expr(self.expression()?));
            self.expect(Kind::Semicolon)?;
        }
        let condition = if self.peek() == Kind::Semicolon { None } else { Some(self.condition()?) };
        self.expect(Kind::Semicolon)?;
        let step = if self.peek() == Kind::CloseParen { None } else { Some(self.expression()?) };
        self.expect(Kind::CloseParen)?;
        Ok((condition, step))
    }

    fn switch_statement(&mut self) -> Checked<Stmt> {
        let at = self.advance();
        let value = self.parenthesized()?;
        let value = self.promote(value);
        let ty = self.type_of(value);
        if !ty.is_integer() {
            reject!(self, at, "statement requires expression of integer type ('{}' invalid)", self.spell(ty));
        }
        let (end, cases) =
            (self.flow.new_label(), Cases { ty, list: Vec::new(), seen: FxHashMap::default(), default: None });
        let (outer_cases, outer_end) = (self.flow.switch.replace(cases), self.flow.break_to.replace(end));
        let body = self.substatement();
        self.flow.break_to = outer_end;
        let cases = std::mem::replace(&mut self.flow.switch, outer_cases).expect("the switch is still open");
        Ok(Stmt::Switch(Box::new(Switch { value, cases: cases.list, default: cases.default, body: body?, end })))
    }

    fn case_label(&mut self) -> Checked<Stmt> {
        let (is_default, at, label) = (self.peek() == Kind::Default, self.advance(), self.flow.new_label());
        let first = if is_default { 0 } else { self.integer_constant()? };
        let last = if !is_default && self.eat(Kind::Ellipsis) { self.integer_constant()? } else { first };
        self.expect(Kind::Colon)?;
        if last.saturating_sub(first) >= LONGEST_CASE_RANGE {
            reject!(self, at, "the case range has more than the limit of {LONGEST_CASE_RANGE} values");
        }
        let Some(cases) = &mut self.flow.switch else {
            reject!(self, at, "'{}' statement not in switch statement", self.spelling(at));
        };
        if is_default && cases.default.replace(label).is_some() {
            reject!(self, at, "multiple default labels in one switch");
        }
        for value in (first..=last).filter(|_| !is_default) {
            let bits = value as u64 & ir::bit_mask(self.program.types.value_type(cases.ty).bits());
            cases.list.push((bits, label));
            if let Some(previous) = cases.seen.insert(bits, at) {
                let notes = vec![(Some(previous), "previous case is here".to_owned())];
                return Err(self.error_with_notes(at, format!("duplicate case value '{value}'"), notes));
            }
        }
        Ok(Stmt::Label(label, None, at))
    }

    fn jump_statement(&mut self) -> Checked<Stmt> {
        let (kind, at) = (self.peek(), self.advance());
        let statement = match (kind, self.flow.break_to, self.flow.continue_to) {
            (Kind::Break, Some(target), _) | (Kind::Continue, _, Some(target)) => Stmt::Goto(target, at),
            (Kind::Break, ..) => reject!(self, at, "'break' statement not in loop or switch statement"),
            (Kind::Continue, ..) => reject!(self, at, "'continue' statement not in loop statement"),
            (Kind::Goto, ..) => {
                let (name, name_at) = self.identifier()?;
                let name = self.label_name(name);
                self.flow.gotos.push((name, name_at));
                Stmt::Goto(self.flow.named_label(name).label, at)
            }
            _ => Stmt::Return(self.returned_value(at)?, at),
        };
        self.expect_semicolon(" after the statement")?;
        Ok(statement)
    }

    fn returned_value(&mut self, at: At) -> Checked<Option<ExprId>> {
        let function = &self.program.functions[self.function.expect("a statement is in a function")];
        let (name, result) = (self.name(function.name), function.result);
        let value = if self.peek() == Kind::Semicolon { None } else { Some(self.expression()?) };
        match (value, result) {
            (None, Ty::Void) => Ok(None),
            (None, _) => reject!(self, at, "non-void function '{name}' should return a value"),
            (Some(value), Ty::Void) if self.type_of(value) != Ty::Void => {
                reject!(self, at, "void function '{name}' should not return a value")
            }
            (Some(value), _) => self.coerce(value, result, "returning").map(Some),
        }
    }
}
