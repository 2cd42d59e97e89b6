//! Statements.

use c_preprocess::token::Kind;

use super::Parser;
use crate::tree::{
    Arm, Asm, AsmOperand, Block, Condition, ForStart, Loop, LoopHead, Prefix, PrefixKind, Recovery, Stmt, StmtKind,
    SyntaxError,
};

impl<'t> Parser<'_, 't> {
    /// block: `{` statement* `}`
    pub(super) fn block(&mut self) -> &'t Block<'t> {
        let scope = self.local_names.enter();
        let block = self.nested(Parser::braced_statements);
        self.local_names.leave(scope);
        block
    }

    /// A block, in the scope that is open.
    pub(super) fn braced_statements(&mut self) -> &'t Block<'t> {
        let open = self.advance();
        let mut statements = self.list();
        while !self.eat(Kind::CloseBrace) {
            if self.peek() == Kind::End {
                let error = self.error_here("expected '}'");
                self.fail_with(SyntaxError { opening_brace: Some(open), recovery: Recovery::Stopped, ..error });
                break;
            }
            let start = self.here();
            statements.push(self.statement());
            self.recover(start);
        }
        let close = self.here().previous();
        self.arena.alloc(Block { open, statements: statements.into_bump_slice(), error: self.failure, close })
    }

    /// A statement or a declaration, with the labels before it.
    fn statement(&mut self) -> Stmt<'t> {
        let prefixes = self.prefixes();
        let at = self.here();
        let kind = self.statement_kind();
        let error = match semicolon_context(&kind) {
            Some(context) => self.expect_semicolon(context),
            None => self.failure,
        };
        Stmt { prefixes, kind, at, error }
    }

    /// Stops before the `;` of the statements that [`semicolon_context`] lists.
    fn statement_kind(&mut self) -> StmtKind<'t> {
        match self.peek() {
            Kind::CloseBrace => StmtKind::Empty,
            Kind::Semicolon => {
                self.advance();
                StmtKind::Empty
            }
            Kind::StaticAssert => StmtKind::StaticAssertion(self.static_assertion()),
            Kind::LocalLabel => self.local_labels(),
            Kind::OpenBrace => StmtKind::Block(self.block()),
            Kind::If => self.if_statement(),
            Kind::Else => {
                self.fail("'else' without an 'if'");
                StmtKind::Empty
            }
            Kind::Switch => {
                self.advance();
                let value = self.parenthesized();
                let body = self.substatement();
                StmtKind::Switch { value, body: self.arena.alloc(body) }
            }
            Kind::For | Kind::While | Kind::Do => StmtKind::Loop(self.loop_statement()),
            Kind::Break | Kind::Continue | Kind::Goto | Kind::Return => self.jump_statement(),
            Kind::Asm => StmtKind::Asm(self.asm_statement()),
            _ if self.starts_declaration() => StmtKind::Declaration(self.declaration()),
            _ => StmtKind::Expr(self.expression()),
        }
    }

    fn starts_declaration(&self) -> bool {
        self.starts_type(usize::from(self.peek() == Kind::Extension))
            || self.peek() == Kind::Identifier && self.is_unknown_type()
    }

    #[inline(never)]
    fn prefixes(&mut self) -> &'t [Prefix<'t>] {
        let mut list = self.list();
        loop {
            let at = self.here();
            let Some(kind) = self.prefix() else { return list.into_bump_slice() };
            list.push(Prefix { kind, at, error: self.failure });
        }
    }

    /// Takes a label, a pragma or a statement's attributes, if one comes next.
    fn prefix(&mut self) -> Option<PrefixKind<'t>> {
        let token = self.token(0);
        if token.kind == Kind::Identifier && self.token(1).kind == Kind::Colon {
            self.position += 2;
            Some(PrefixKind::Label(token.symbol))
        } else if self.eat(Kind::Case) {
            let first = self.conditional();
            let last = self.eat(Kind::Ellipsis).then(|| self.conditional());
            self.expect(Kind::Colon);
            Some(PrefixKind::Case { first, last })
        } else if self.eat(Kind::Default) {
            self.expect(Kind::Colon);
            Some(PrefixKind::Default)
        } else if self.eat(Kind::PragmaContractOn) || self.eat(Kind::PragmaContractOff) {
            Some(PrefixKind::Contract(token.kind == Kind::PragmaContractOn))
        } else if self.eat(Kind::PragmaNoUnroll) {
            Some(PrefixKind::NoUnroll)
        } else if self.eat(Kind::PragmaUnroll) {
            let count = (self.peek() != Kind::EndOfPragma).then(|| self.conditional());
            if !self.eat(Kind::EndOfPragma) {
                self.fail("extra tokens at the end of '#pragma unroll'");
            }
            Some(PrefixKind::Unroll(count))
        } else if token.kind == Kind::Attribute && !self.starts_type(self.length_of_attributes()) {
            Some(PrefixKind::Attributes(self.attributes()))
        } else {
            None
        }
    }

    /// The body of an `if`, a loop or a `switch`.
    fn substatement(&mut self) -> Stmt<'t> {
        let at = self.here();
        match self.peek() {
            Kind::OpenBrace => return Stmt { prefixes: &[], kind: StmtKind::Block(self.block()), at, error: None },
            Kind::CloseBrace => _ = self.fail("expected a statement"),
            kind if kind != Kind::Attribute && self.starts_type(0) && self.token(1).kind != Kind::Colon => {
                self.fail("a declaration here needs braces around it");
            }
            _ => {}
        }
        let scope = self.local_names.enter();
        let statement = self.nested(Parser::statement);
        self.local_names.leave(scope);
        statement
    }

    /// After an error inside the parentheses the parser goes on behind them, so that the body is still checked.
    fn parenthesized_condition(&mut self) -> Condition<'t> {
        let open = self.here();
        self.expect(Kind::OpenParen);
        let is_opened = self.failure.is_none();
        let start = self.here();
        let value = self.expression();
        if !(is_opened && self.recover_after_parentheses(open)) {
            self.expect(Kind::CloseParen);
        }
        Condition { start, value, error: self.failure }
    }

    #[inline(never)]
    fn if_statement(&mut self) -> StmtKind<'t> {
        let mut arms = self.list();
        while self.eat(Kind::If) {
            arms.push(Arm { condition: self.parenthesized_condition(), body: self.substatement() });
            if !self.eat(Kind::Else) {
                return StmtKind::If { arms: arms.into_bump_slice(), otherwise: None };
            }
        }
        let otherwise = self.substatement();
        StmtKind::If { arms: arms.into_bump_slice(), otherwise: Some(self.arena.alloc(otherwise)) }
    }

    #[inline(never)]
    fn loop_statement(&mut self) -> &'t Loop<'t> {
        let scope = self.local_names.enter();
        let keyword = self.peek();
        self.advance();
        let head_before_body = match keyword {
            Kind::For => Some(self.for_clauses()),
            Kind::While => Some(LoopHead::While(self.parenthesized_condition())),
            _ => None,
        };
        let body = self.substatement();
        let head = head_before_body.unwrap_or_else(|| {
            if !self.eat(Kind::While) {
                self.fail("expected 'while' in do/while loop");
            }
            LoopHead::Do(self.parenthesized_condition())
        });
        self.local_names.leave(scope);
        self.arena.alloc(Loop { head, body })
    }

    /// `(` (declaration | expression? `;`) expression? `;` expression? `)`
    fn for_clauses(&mut self) -> LoopHead<'t> {
        self.expect(Kind::OpenParen);
        let start = if self.starts_declaration() {
            Some(ForStart::Declaration(self.declaration()))
        } else if self.eat(Kind::Semicolon) {
            None
        } else {
            let value = self.expression();
            Some(ForStart::Expr(self.followed_by(value, Kind::Semicolon)))
        };
        let has_condition = self.peek() != Kind::Semicolon;
        let condition = has_condition.then(|| Condition { start: self.here(), value: self.expression(), error: None });
        self.expect(Kind::Semicolon);
        let step = (self.peek() != Kind::CloseParen).then(|| self.expression());
        self.expect(Kind::CloseParen);
        LoopHead::For { start, condition, step }
    }

    fn jump_statement(&mut self) -> StmtKind<'t> {
        let keyword = self.peek();
        self.advance();
        match keyword {
            Kind::Break => StmtKind::Break,
            Kind::Continue => StmtKind::Continue,
            Kind::Goto => self.identifier().map_or(StmtKind::Empty, StmtKind::Goto),
            _ => StmtKind::Return((self.peek() != Kind::Semicolon).then(|| self.expression())),
        }
    }

    /// `__label__` name (`,` name)*
    #[inline(never)]
    fn local_labels(&mut self) -> StmtKind<'t> {
        self.advance();
        let mut names = self.list();
        while let Ok(name) = self.identifier() {
            names.push(name);
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        StmtKind::LocalLabels(names.into_bump_slice())
    }

    /// `asm` `volatile`? `(` string (`:` operands (`:` operands (`:` clobbers)?)?)? `)`
    #[inline(never)]
    fn asm_statement(&mut self) -> &'t Asm<'t> {
        self.advance();
        let is_volatile = self.eat(Kind::Volatile);
        self.expect(Kind::OpenParen);
        let template = self.strings();
        let is_extended = self.peek() == Kind::Colon;
        let outputs = self.asm_operands();
        let inputs = self.asm_operands();
        let mut clobbers = self.list();
        if self.eat(Kind::Colon) {
            while self.peek() == Kind::String {
                clobbers.push(self.strings());
                self.eat(Kind::Comma);
            }
        }
        self.expect(Kind::CloseParen);
        let clobbers = clobbers.into_bump_slice();
        self.arena.alloc(Asm { is_volatile, template, is_extended, outputs, inputs, clobbers, error: self.failure })
    }

    fn asm_operands(&mut self) -> &'t [AsmOperand<'t>] {
        let mut operands = self.list();
        let mut has_more = self.eat(Kind::Colon) && matches!(self.peek(), Kind::String | Kind::OpenBracket);
        while has_more {
            let mut name = None;
            if self.eat(Kind::OpenBracket) {
                name = self.identifier().ok().map(|identifier| identifier.name);
                self.expect(Kind::CloseBracket);
            }
            operands.push(AsmOperand { name, constraint: self.strings(), value: self.parenthesized() });
            has_more = self.eat(Kind::Comma);
        }
        operands.into_bump_slice()
    }
}

/// How a diagnostic ends if the `;` after such a statement is missing. The other statements read their own end.
fn semicolon_context(kind: &StmtKind<'_>) -> Option<&'static str> {
    match kind {
        StmtKind::Expr(_) => Some(" after expression"),
        StmtKind::LocalLabels(_) => Some(" after the labels"),
        StmtKind::Loop(Loop { head: LoopHead::Do(_), .. }) => Some(" after do/while statement"),
        StmtKind::Break | StmtKind::Continue | StmtKind::Goto(_) | StmtKind::Return(_) => Some(" after the statement"),
        StmtKind::Asm(_) => Some(" after the asm statement"),
        _ => None,
    }
}
