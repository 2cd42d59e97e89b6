//! What names mean, block by block.

use builtins::Scalar;
use cranelift_entity::SecondaryMap;

use super::Parser;
use super::predeclared::predeclared;
use crate::ast::{FunctionId, VariableId};
use crate::types::Qualified;
use c_preprocess::report::{Checked, Reported};
use c_preprocess::token::{At, Symbol};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Binding {
    Variable(VariableId),
    Function(FunctionId),
    /// A typedef, or a tag.
    Type(Qualified),
    Enumerator(Scalar, u64),
    /// A name that was reported as undeclared, or whose declaration was wrong.
    Invalid,
}

#[derive(Clone, Copy)]
pub(super) enum Namespace {
    Ordinary,
    Tag,
    /// Only the labels that `__label__` declares. Their bindings say nothing.
    Label,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub binding: Binding,
    pub at: At,
    name: Symbol,
    namespace: Namespace,
    shadows: Option<u32>,
}

#[derive(Default)]
pub(super) struct Scopes {
    entries: Vec<Entry>,
    /// Where each open block's entries start.
    starts: Vec<usize>,
    /// For each namespace, the entry that a name has now.
    visible: SecondaryMap<Symbol, [Option<u32>; 3]>,
    /// The function or external variable that a name stands for in the whole program, visible or not.
    pub linked: SecondaryMap<Symbol, Option<Binding>>,
}

impl Scopes {
    pub(super) fn depth(&self) -> usize {
        self.starts.len()
    }

    pub(super) fn enter(&mut self) {
        self.starts.push(self.entries.len());
    }

    pub(super) fn leave(&mut self) {
        let start = self.starts.pop().expect("a scope is open");
        for entry in self.entries.drain(start..).rev() {
            self.visible[entry.name][entry.namespace as usize] = entry.shadows;
        }
    }

    pub(super) fn leave_to(&mut self, depth: usize) {
        (depth..self.depth()).for_each(|_| self.leave());
    }

    pub(super) fn bind(&mut self, namespace: Namespace, name: Symbol, binding: Binding, at: At) {
        let shadows = self.visible[name][namespace as usize].replace(self.entries.len() as u32);
        self.entries.push(Entry { binding, at, name, namespace, shadows });
    }

    pub(super) fn find(&self, namespace: Namespace, name: Symbol) -> Option<Entry> {
        self.visible[name][namespace as usize].map(|index| self.entries[index as usize])
    }

    /// The names in all open blocks that mean something, the latest first.
    pub(super) fn names(&self) -> impl Iterator<Item = Symbol> {
        self.entries.iter().rev().filter(|entry| entry.binding != Binding::Invalid).map(|entry| entry.name)
    }

    pub(super) fn find_in_this_block(&self, namespace: Namespace, name: Symbol) -> Option<Entry> {
        let index = self.visible[name][namespace as usize]? as usize;
        (index >= self.starts.last().copied().unwrap_or(0)).then(|| self.entries[index])
    }
}

impl Parser<'_, '_> {
    pub(super) fn lookup(&self, name: Symbol) -> Option<Binding> {
        self.scopes.find(Namespace::Ordinary, name).map(|entry| entry.binding).or_else(|| predeclared(self.name(name)))
    }

    /// Declares a name that the block must not have yet, except as the same typedef.
    pub(super) fn declare(&mut self, name: Symbol, binding: Binding, at: At) -> Checked {
        match self.scopes.find_in_this_block(Namespace::Ordinary, name) {
            Some(old) if old.binding != binding && old.binding != Binding::Invalid => {
                Err(self.redefinition(at, old.at))
            }
            _ => {
                self.scopes.bind(Namespace::Ordinary, name, binding, at);
                Ok(())
            }
        }
    }

    #[cold]
    pub(super) fn redefinition(&mut self, at: At, previous: At) -> Reported {
        let message = format!("redefinition of '{}'", self.spelling(at));
        self.error_with_notes(at, message, vec![(Some(previous), "previous definition is here".to_owned())])
    }
}
