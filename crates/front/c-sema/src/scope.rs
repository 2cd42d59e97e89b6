//! What names mean, block by block.

use builtins::Scalar;
use c_preprocess::report::{Checked, Reported};
use c_preprocess::token::{At, Symbol};
use c_syntax::{NameKind, Names};
use cranelift_entity::{EntityRef, SecondaryMap};

use crate::Checker;
use crate::program::{FunctionId, VariableId};
use crate::types::Qualified;

/// What a name stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    Variable(VariableId),
    Function(FunctionId),
    /// A typedef, or a tag.
    Type(Qualified),
    /// A constant, with its type and its bits.
    Enumerator(Scalar, u64),
    /// A name that was reported as undeclared, or whose declaration was wrong.
    Invalid,
}

#[derive(Clone, Copy)]
pub(crate) enum Namespace {
    Ordinary,
    Tag,
    /// Only the labels that `__label__` declares. Their bindings say nothing.
    Label,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub binding: Binding,
    pub at: At,
    name: Symbol,
    namespace: Namespace,
    /// The index of the entry that this one hides.
    shadows: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Scopes {
    entries: Vec<Entry>,
    /// Where each open block's entries start.
    starts: Vec<usize>,
    /// For each namespace, the entry that a name has now.
    visible: SecondaryMap<Symbol, [Option<u32>; 3]>,
    /// The function or external variable that a name stands for in the whole program, visible or not.
    pub linked: SecondaryMap<Symbol, Option<Binding>>,
}

impl Scopes {
    pub(crate) fn depth(&self) -> usize {
        self.starts.len()
    }

    pub(crate) fn enter(&mut self) {
        self.starts.push(self.entries.len());
    }

    pub(crate) fn leave(&mut self) {
        let start = self.starts.pop().expect("a scope is open");
        for entry in self.entries.drain(start..).rev() {
            self.visible[entry.name][entry.namespace as usize] = entry.shadows;
        }
    }

    pub(crate) fn leave_to(&mut self, depth: usize) {
        while self.depth() > depth {
            self.leave();
        }
    }

    pub(crate) fn bind(&mut self, namespace: Namespace, name: Symbol, binding: Binding, at: At) {
        let shadows = self.visible[name][namespace as usize].replace(self.entries.len() as u32);
        self.entries.push(Entry { binding, at, name, namespace, shadows });
    }

    pub(crate) fn find(&self, namespace: Namespace, name: Symbol) -> Option<Entry> {
        self.visible[name][namespace as usize].map(|index| self.entries[index as usize])
    }

    /// The names in all open blocks that mean something, the latest first.
    pub(crate) fn names(&self) -> impl Iterator<Item = Symbol> {
        self.entries.iter().rev().filter(|entry| entry.binding != Binding::Invalid).map(|entry| entry.name)
    }

    pub(crate) fn find_in_this_block(&self, namespace: Namespace, name: Symbol) -> Option<Entry> {
        let index = self.visible[name][namespace as usize]? as usize;
        (index >= self.starts.last().copied().unwrap_or(0)).then(|| self.entries[index])
    }
}

impl Names for Checker<'_, '_> {
    fn kind_of(&self, name: Symbol) -> NameKind {
        match self.lookup(name) {
            Some(Binding::Type(_)) => NameKind::Type,
            Some(Binding::Variable(_) | Binding::Function(_) | Binding::Enumerator(..)) => NameKind::Value,
            Some(Binding::Invalid) | None => NameKind::Undeclared,
        }
    }
}

impl Checker<'_, '_> {
    pub(crate) fn lookup(&self, name: Symbol) -> Option<Binding> {
        match self.scopes.find(Namespace::Ordinary, name) {
            Some(entry) => Some(entry.binding),
            None => *self.predeclared[name.index()].get_or_init(|| self.dialect.predeclared(self.name(name))),
        }
    }

    /// Declares a name that the block must not have yet, except as the same typedef.
    pub(crate) fn declare(&mut self, name: Symbol, binding: Binding, at: At) -> Checked {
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
    pub(crate) fn redefinition(&mut self, at: At, previous: At) -> Reported {
        let message = format!("redefinition of '{}'", self.spelling(at));
        self.error_with_note(at, message, previous, "previous definition is here")
    }
}
