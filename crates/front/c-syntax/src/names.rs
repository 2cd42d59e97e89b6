//! The one thing that the grammar must know about a name: whether it is a type.

use c_preprocess::token::Symbol;
use cranelift_entity::SecondaryMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameKind {
    Type,
    /// A variable, a function or an enumerator.
    Value,
    /// Where only a type could stand, the parser takes such a name for a misspelt one.
    Undeclared,
}

/// The names at file scope, as the checker knows them.
pub trait Names {
    fn kind_of(&self, name: Symbol) -> NameKind;
}

/// The names that the item being parsed has declared so far, which the checker has yet to see.
#[derive(Default)]
pub(crate) struct LocalNames {
    visible: SecondaryMap<Symbol, Option<NameKind>>,
    declarations: Vec<Declared>,
}

struct Declared {
    name: Symbol,
    shadows: Option<NameKind>,
}

/// Marks where a block began.
pub(crate) struct ScopeStart(usize);

impl LocalNames {
    pub(crate) fn kind_of(&self, name: Symbol) -> Option<NameKind> {
        self.visible[name]
    }

    pub(crate) fn declare(&mut self, name: Symbol, kind: NameKind) {
        let shadows = self.visible[name].replace(kind);
        self.declarations.push(Declared { name, shadows });
    }

    pub(crate) fn enter(&self) -> ScopeStart {
        ScopeStart(self.declarations.len())
    }

    pub(crate) fn leave(&mut self, start: ScopeStart) {
        for Declared { name, shadows } in self.declarations.drain(start.0..).rev() {
            self.visible[name] = shadows;
        }
    }
}
