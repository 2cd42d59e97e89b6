//! Turns statements into blocks.

use c_preprocess::token::At;
use ir::{Block, Op, Operands, Type};

use super::Lowering;
use crate::program::{Asm, Body, ExprId, Label, Loop, LoopKind, Stmt, Switch};

impl Lowering<'_, '_> {
    /// Gives the block that runs off the function's end.
    pub(super) fn body(&mut self, body: &Body) -> Block {
        if let Some(address) = self.result_address {
            self.builder.set_name(address, Some("result".into()));
        }
        for (index, &variable) in body.params.iter().enumerate() {
            let param = self.builder.params[index + usize::from(self.result_address.is_some())].value;
            self.locate(self.program.variables[variable].at);
            self.receive(variable, param);
        }
        self.statements(&body.statements);
        self.locate(body.end);
        let result = self.builder.result;
        let value = (result != Type::Void).then(|| self.builder.undef(result));
        self.builder.ret(value);
        self.builder.block
    }

    pub(super) fn statements(&mut self, statements: &[Stmt]) {
        for statement in statements {
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match *statement {
            Stmt::Expr(expr) => self.discard(expr),
            Stmt::Declare(variable) => self.declare(variable),
            Stmt::Block(ref statements) => self.statements(statements),
            Stmt::If(ref arms, ref otherwise) => self.if_chain(arms, otherwise.as_deref()),
            Stmt::Loop(ref cycle) => self.cycle(cycle),
            Stmt::Switch(ref switch) => self.switch(switch),
            Stmt::Label(label, name, at) => {
                let block = self.label(label, "sw.case");
                if let Some(name) = name {
                    self.builder.blocks[block].name = Some(self.unit.tokens.symbols.name(name).clone());
                }
                self.locate(at);
                self.fall_into(block);
            }
            Stmt::Goto(label, at) => {
                let target = self.label(label, "label");
                self.locate(at);
                self.builder.jump(target);
                self.enter_dead_code();
            }
            Stmt::Return(value, at) => self.return_statement(value, at),
            Stmt::Asm(ref asm) => self.asm(asm),
        }
    }

    /// The label's block, which gets the name if it is new.
    fn label(&mut self, label: Label, name: &str) -> Block {
        let block = self.labels[label].unwrap_or_else(|| self.new_block(name));
        self.labels[label] = Some(block);
        block
    }

    /// What follows a jump goes into a block that nothing reaches, and is removed with it.
    fn enter_dead_code(&mut self) {
        self.builder.block = self.builder.add_block(None);
    }

    fn if_chain(&mut self, arms: &[(ExprId, Stmt)], otherwise: Option<&Stmt>) {
        let end = self.new_block("if.end");
        for (index, (condition, body)) in arms.iter().enumerate() {
            let is_last = index + 1 == arms.len() && otherwise.is_none();
            let then = self.new_block("if.then");
            let next = if is_last { end } else { self.new_block("if.else") };
            self.branch_on(*condition, then, next);
            self.enter(then);
            self.statement(body);
            self.builder.jump(end);
            self.enter(next);
        }
        if let Some(body) = otherwise {
            self.statement(body);
            self.fall_into(end);
        }
    }

    fn cycle(&mut self, cycle: &Loop) {
        let [head, inside, next, end] = match cycle.kind {
            LoopKind::For => ["for.cond", "for.body", "for.inc", "for.end"],
            LoopKind::While => ["while.cond", "while.body", "while.next", "while.end"],
            LoopKind::Do => ["do.body", "", "do.cond", "do.end"],
        };
        let head = self.new_block(head);
        let next = self.label(cycle.next, next);
        let end = self.label(cycle.end, end);
        self.builder.blocks[head].unroll = cycle.unroll;
        self.locate(cycle.at);
        self.fall_into(head);
        if let Some(condition) = cycle.condition.filter(|_| cycle.kind != LoopKind::Do) {
            let inside = self.new_block(inside);
            self.branch_on(condition, inside, end);
            self.enter(inside);
        }
        self.statement(&cycle.body);
        self.locate(cycle.at);
        self.fall_into(next);
        if let Some(step) = cycle.step {
            self.discard(step);
        }
        match cycle.condition.filter(|_| cycle.kind == LoopKind::Do) {
            Some(condition) => self.branch_on(condition, head, end),
            None => _ = self.builder.jump(head),
        }
        self.enter(end);
    }

    fn switch(&mut self, switch: &Switch) {
        let value = self.value(switch.value);
        let end = self.label(switch.end, "sw.end");
        let default = switch.default.map_or(end, |label| self.label(label, "sw.default"));
        let mut args = vec![value];
        let mut targets = vec![default];
        let ty = self.builder.ty(value);
        for &(bits, label) in &switch.cases {
            args.push(self.builder.constant(ty, bits));
            targets.push(self.label(label, "sw.case"));
        }
        self.locate(self.program.exprs[switch.value].at);
        self.builder.terminate(Op::Switch, &args, &targets);
        self.enter_dead_code();
        self.statement(&switch.body);
        self.fall_into(end);
    }

    fn return_statement(&mut self, value: Option<ExprId>, at: At) {
        self.locate(at);
        let value = match (value, self.result_address) {
            (Some(value), Some(address)) => {
                self.assign(self.in_memory(address, self.type_of(value).into()), value);
                None
            }
            _ => value.map(|value| self.value(value)).filter(|_| self.builder.result != Type::Void),
        };
        self.locate(at);
        self.builder.ret(value);
        self.enter_dead_code();
    }

    fn asm(&mut self, asm: &Asm) {
        let places: Vec<_> = asm.outputs.iter().map(|output| self.place(output.place)).collect();
        let mut args: Operands = asm.inputs.iter().map(|&input| self.value(input)).collect();
        self.locate(asm.at);
        for (&place, output) in places.iter().zip(&asm.outputs) {
            if output.is_read {
                args.push(self.read(place));
            }
        }
        let types: Vec<Type> =
            asm.outputs.iter().map(|output| self.program.types.value_type(self.type_of(output.place))).collect();
        let ty = match types[..] {
            [] => Type::Void,
            [only] => only,
            _ => self.unit.module.types.structure(None, types, false),
        };
        let results = self.builder.push(Op::InlineAsm(self.unit.module.asms.push(asm.text.clone())), ty, &args);
        for (index, &place) in places.iter().enumerate() {
            let value = if places.len() == 1 {
                results
            } else {
                self.builder.member(results, index as u64, &self.unit.module.types)
            };
            self.write(place, value);
        }
    }
}
