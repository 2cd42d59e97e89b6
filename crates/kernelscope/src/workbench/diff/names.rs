//! Checks that paired lines use corresponding names: SSA values, ids, parameters and labels.
//!
//! Two names correspond if paired lines define them. A name can be used above its definition, so all definitions are
//! read first.

use ir::listing::{Line, Operand, Role, Syntax};
use rustc_hash::FxHashMap;

use super::{Row, operand_pairs};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Name<'a> {
    /// The number of its function, where functions have names of their own.
    scope: u32,
    spelling: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
enum Definition<'a> {
    /// Together with this name of the other side.
    PairedWith(Name<'a>),
    /// By a line that the diff shows as added or removed.
    Changed,
}

/// The names of one listing.
struct Names<'a> {
    has_scopes: bool,
    scope: u32,
    definitions: FxHashMap<Name<'a>, Definition<'a>>,
}

impl<'a> Names<'a> {
    fn new(syntax: Syntax) -> Self {
        // SPIR-V's ids belong to the module, whose decorations name those of any function.
        Names { has_scopes: syntax != Syntax::Spirv, scope: 0, definitions: FxHashMap::default() }
    }

    fn enter(&mut self, line: Option<Line<'_>>) {
        if self.has_scopes && line.is_some_and(|line| line.kind.starts_function()) {
            self.scope += 1;
        }
    }

    fn name(&self, line: &Line<'a>, operand: &Operand) -> Name<'a> {
        Name { scope: self.scope, spelling: line.spelling_of(operand) }
    }

    /// Machine code can define a name several times. The first time counts, and the others are checked like uses.
    fn define(&mut self, name: Name<'a>, definition: Definition<'a>) {
        self.definitions.entry(name).or_insert(definition);
    }

    fn define_changed(&mut self, line: Option<Line<'a>>) {
        let Some(line) = line else { return };
        for operand in line.operands.iter().filter(|operand| defines_name(operand)) {
            self.define(self.name(&line, operand), Definition::Changed);
        }
    }
}

fn defines_name(operand: &Operand) -> bool {
    operand.role == Role::Defines && operand.registers().is_none()
}

pub(super) fn check(rows: &mut [Row<'_>], syntaxes: [Syntax; 2]) {
    let [mut olds, mut news] = syntaxes.map(Names::new);
    for row in rows.iter() {
        olds.enter(row.old);
        news.enter(row.new);
        let Some((old, new)) = row.pair() else {
            olds.define_changed(row.old);
            news.define_changed(row.new);
            continue;
        };
        for (left, right) in operand_pairs(&old, &new).filter(|(left, _)| defines_name(left)) {
            let left = olds.name(&old, left);
            let right = news.name(&new, right);
            olds.define(left, Definition::PairedWith(right));
            news.define(right, Definition::PairedWith(left));
        }
    }

    olds.scope = 0;
    news.scope = 0;
    for row in rows {
        olds.enter(row.old);
        news.enter(row.new);
        let Some((old, new)) = row.pair() else { continue };
        for (left, right) in operand_pairs(&old, &new).filter(|(left, _)| left.registers().is_none()) {
            let left = olds.name(&old, left);
            let right = news.name(&new, right);
            let corresponds = match (olds.definitions.get(&left), news.definitions.get(&right)) {
                (Some(Definition::PairedWith(of_left)), Some(Definition::PairedWith(of_right))) => {
                    *of_left == right && *of_right == left
                }
                // The change is shown at the definition, and this line reads the same on both sides.
                (Some(Definition::Changed), _) | (_, Some(Definition::Changed)) | (None, None) => {
                    left.spelling == right.spelling
                }
                _ => false,
            };
            row.is_in_doubt |= !corresponds;
        }
    }
}
