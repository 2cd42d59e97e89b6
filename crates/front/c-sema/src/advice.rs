//! What to say of a name that means nothing.

use c_preprocess::report::Reported;
use c_preprocess::token::{At, Symbol};

use crate::scope::Namespace;
use crate::{Advice, Binding, Checker};

/// How many of the latest declarations are searched for a near name.
const MOST_CANDIDATES: usize = 2000;

impl Checker<'_, '_> {
    /// Reports a name that means nothing, with a near one if there is any, and keeps quiet about it from then on.
    #[cold]
    pub(crate) fn undeclared(&mut self, name: Symbol, at: At, complaint: &str) -> Reported {
        let text = self.name(name);
        let message = match self.dialect.advice(text) {
            Some(Advice::Unsupported(feature)) => {
                format!("'{text}' belongs to {feature}, which Kernelscope does not support")
            }
            Some(Advice::Hint(hint)) => format!("{complaint} '{text}'{hint}"),
            None => {
                let declared = self.scopes.names().take(MOST_CANDIDATES).map(|name| self.name(name));
                let given: Vec<&str> = self.dialect.known_names();
                format!("{complaint} '{text}'{}", suggestion(text, &mut declared.chain(given)))
            }
        };
        self.scopes.bind(Namespace::Ordinary, name, Binding::Invalid, at);
        self.error(at, message)
    }
}

/// The end of a message that offers the nearest candidate, or nothing.
pub(crate) fn suggestion(name: &str, candidates: &mut dyn Iterator<Item = &str>) -> String {
    let most = (name.len() / 3).min(4);
    let near = candidates.filter(|other| *other != name && other.len().abs_diff(name.len()) <= most && name.len() < 64);
    let nearest = near.map(|other| (edit_distance(name, other), other)).min_by_key(|&(distance, _)| distance);
    nearest
        .filter(|&(distance, _)| distance <= most)
        .map_or(String::new(), |(_, other)| format!("; did you mean '{other}'?"))
}

/// Levenshtein's distance, computed one row of its table at a time.
fn edit_distance(first: &str, second: &str) -> usize {
    let mut row: Vec<usize> = (0..=second.len()).collect();
    for (index, a) in first.bytes().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], index + 1);
        for (column, b) in second.bytes().enumerate() {
            let distance = (diagonal + usize::from(a != b)).min(row[column].min(row[column + 1]) + 1);
            diagonal = std::mem::replace(&mut row[column + 1], distance);
        }
    }
    row[second.len()]
}
