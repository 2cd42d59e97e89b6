//! Labels, and the statements that jump: `switch`, `break`, `continue`, `goto` and `return`.

use c_preprocess::report::Checked;
use c_preprocess::token::{At, Symbol};
use c_syntax::tree::{self, Block, Expr, Identifier};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use crate::program::{Label, Stmt, Switch};
use crate::scope::Namespace;
use crate::types::Ty;
use crate::{Binding, Checker, reject};

/// The most values that one of GNU's `case low ... high` may have.
const LONGEST_CASE_RANGE: i64 = 256;

/// Where jumps in the current function go.
#[derive(Default)]
pub(crate) struct Flow {
    label_count: usize,
    break_to: Option<Label>,
    continue_to: Option<Label>,
    switch: Option<Cases>,
    /// The innermost statement expression that is open.
    region: Option<Region>,
    named: FxHashMap<LabelName, NamedLabel>,
    gotos: Vec<Goto>,
}

/// The braces of a statement expression, which no jump may enter.
#[derive(Clone, Copy)]
struct Region {
    open: At,
    close: At,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct LabelName {
    name: Symbol,
    /// Where `__label__` made it local to a block.
    declared: Option<At>,
}

struct NamedLabel {
    label: Label,
    defined: Option<At>,
    region: Option<Region>,
}

struct Goto {
    target: LabelName,
    at: At,
}

/// The labels of a `switch`, as far as they have come.
struct Cases {
    ty: Ty,
    list: Vec<(u64, Label)>,
    seen: FxHashMap<u64, At>,
    default: Option<Label>,
}

impl Flow {
    pub(super) fn new_label(&mut self) -> Label {
        self.label_count += 1;
        Label::new(self.label_count - 1)
    }

    fn named_label(&mut self, name: LabelName) -> &mut NamedLabel {
        let label = self.new_label();
        self.named.entry(name).or_insert(NamedLabel { label, defined: None, region: None })
    }
}

impl Checker<'_, '_> {
    /// Checks the `goto`s of a function, now that all its labels are known.
    pub(super) fn finish_flow(&mut self) {
        let flow = std::mem::take(&mut self.flow);
        for Goto { target, at } in flow.gotos {
            let label = &flow.named[&target];
            if label.defined.is_none() {
                self.error(at, format!("use of undeclared label '{}'", self.name(target.name)));
            } else if label.region.is_some_and(|region| !(region.open.0..=region.close.0).contains(&at.0)) {
                self.error(at, "cannot jump into a statement expression".to_owned());
            }
        }
    }

    /// Checks a block whose labels no `goto` or `switch` outside it can reach.
    pub(super) fn closed_to_jumps(&mut self, block: &Block<'_>) -> Checked<Vec<Stmt>> {
        let outer_region = self.flow.region.replace(Region { open: block.open, close: block.close });
        let outer_switch = self.flow.switch.take();
        let statements = self.block(block);
        self.flow.region = outer_region;
        self.flow.switch = outer_switch;
        statements
    }

    /// Checks a body in which `continue` goes to `next`, and `break` to `end`.
    pub(super) fn loop_body(&mut self, source: &tree::Stmt<'_>, next: Label, end: Label) -> Checked<Stmt> {
        let outer_next = self.flow.continue_to.replace(next);
        let outer_end = self.flow.break_to.replace(end);
        let body = self.substatement(source);
        self.flow.continue_to = outer_next;
        self.flow.break_to = outer_end;
        body
    }

    pub(super) fn declare_local_labels(&mut self, names: &[Identifier]) {
        for &Identifier { name, at } in names {
            self.scopes.bind(Namespace::Label, name, Binding::Invalid, at);
        }
    }

    fn label_name(&self, name: Symbol) -> LabelName {
        LabelName { name, declared: self.scopes.find(Namespace::Label, name).map(|entry| entry.at) }
    }

    pub(super) fn named_label(&mut self, name: Symbol, at: At) -> Checked<Stmt> {
        let region = self.flow.region;
        let named = self.flow.named_label(self.label_name(name));
        named.region = region;
        match named.defined.replace(at) {
            Some(previous) => Err(self.redefinition(at, previous)),
            None => Ok(Stmt::Label(named.label, Some(name), at)),
        }
    }

    #[inline(never)]
    pub(super) fn goto_statement(&mut self, label: Identifier, at: At) -> Stmt {
        let target = self.label_name(label.name);
        self.flow.gotos.push(Goto { target, at: label.at });
        Stmt::Goto(self.flow.named_label(target).label, at)
    }

    pub(super) fn break_statement(&mut self, at: At) -> Checked<Stmt> {
        match self.flow.break_to {
            Some(target) => Ok(Stmt::Goto(target, at)),
            None => reject!(self, at, "'break' statement not in loop or switch statement"),
        }
    }

    pub(super) fn continue_statement(&mut self, at: At) -> Checked<Stmt> {
        match self.flow.continue_to {
            Some(target) => Ok(Stmt::Goto(target, at)),
            None => reject!(self, at, "'continue' statement not in loop statement"),
        }
    }

    #[inline(never)]
    pub(super) fn return_statement(&mut self, value: Option<&Expr<'_>>, at: At) -> Checked<Stmt> {
        let function = &self.program.functions[self.function.expect("a statement is in a function")];
        let name = self.name(function.name);
        let result = function.result;
        let Some(value) = value else {
            if result != Ty::Void {
                reject!(self, at, "non-void function '{name}' should return a value");
            }
            return Ok(Stmt::Return(None, at));
        };
        let value = self.expression(value)?;
        if result == Ty::Void && self.type_of(value) != Ty::Void {
            reject!(self, at, "void function '{name}' should not return a value");
        }
        Ok(Stmt::Return(Some(self.coerce(value, result, "returning")?), at))
    }

    #[inline(never)]
    pub(super) fn switch_statement(&mut self, value: &Expr<'_>, body: &tree::Stmt<'_>, at: At) -> Checked<Stmt> {
        let value = self.expression(value)?;
        let value = self.promote(value);
        let ty = self.type_of(value);
        if !ty.is_integer() {
            reject!(self, at, "statement requires expression of integer type ('{}' invalid)", self.spell(ty));
        }
        let end = self.flow.new_label();
        let cases = Cases { ty, list: Vec::new(), seen: FxHashMap::default(), default: None };
        let outer_cases = self.flow.switch.replace(cases);
        let outer_end = self.flow.break_to.replace(end);
        let body = self.substatement(body);
        self.flow.break_to = outer_end;
        let cases = std::mem::replace(&mut self.flow.switch, outer_cases).expect("the switch is still open");
        Ok(Stmt::Switch(Box::new(Switch { value, cases: cases.list, default: cases.default, body: body?, end })))
    }

    pub(super) fn case_label(&mut self, first: i64, last: i64, at: At) -> Checked<Stmt> {
        if last.saturating_sub(first) >= LONGEST_CASE_RANGE {
            reject!(self, at, "the case range has more than the limit of {LONGEST_CASE_RANGE} values");
        }
        let label = self.flow.new_label();
        let Some(cases) = &mut self.flow.switch else { reject!(self, at, "'case' statement not in switch statement") };
        for value in first..=last {
            let bits = value as u64 & ir::bit_mask(self.program.types.value_type(cases.ty).bits());
            cases.list.push((bits, label));
            if let Some(previous) = cases.seen.insert(bits, at) {
                let message = format!("duplicate case value '{value}'");
                return Err(self.error_with_note(at, message, previous, "previous case is here"));
            }
        }
        Ok(Stmt::Label(label, None, at))
    }

    pub(super) fn default_label(&mut self, at: At) -> Checked<Stmt> {
        let label = self.flow.new_label();
        let Some(cases) = &mut self.flow.switch else {
            reject!(self, at, "'default' statement not in switch statement")
        };
        if cases.default.replace(label).is_some() {
            reject!(self, at, "multiple default labels in one switch");
        }
        Ok(Stmt::Label(label, None, at))
    }
}
