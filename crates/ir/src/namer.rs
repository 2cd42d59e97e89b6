//! Unique identifiers for text output, as close to the source's names as a target's syntax allows.

use rustc_hash::FxHashMap;

#[derive(Clone, Debug)]
pub struct Namer {
    is_allowed: fn(char) -> bool,
    separator: &'static str,
    /// Each name that is taken, with the last suffix that was tried after it.
    taken: FxHashMap<String, u32>,
}

impl Namer {
    /// `separator` goes between a repeated name and its number.
    pub fn new(is_allowed: fn(char) -> bool, separator: &'static str) -> Namer {
        Namer { is_allowed, separator, taken: FxHashMap::default() }
    }

    /// A unique name after a sigil, for a syntax in which a digit or a dot cannot come first.
    pub fn identifier(&mut self, sigil: &str, wanted: &str) -> String {
        let starts_well = wanted.starts_with(|c: char| c != '.' && !c.is_ascii_digit());
        sigil.to_owned() + &if starts_well { self.unique(wanted) } else { self.unique(&format!("_{wanted}")) }
    }

    /// Returns `wanted`, with `_` for each character that is not allowed, and a number if it is taken.
    pub fn unique(&mut self, wanted: &str) -> String {
        let base: String = wanted.chars().map(|c| if (self.is_allowed)(c) { c } else { '_' }).collect();
        let Some(mut suffix) = self.taken.get(&base).copied() else {
            self.taken.insert(base.clone(), 0);
            return base;
        };
        loop {
            suffix += 1;
            let name = format!("{base}{}{suffix}", self.separator);
            if !self.taken.contains_key(&name) {
                self.taken.insert(base, suffix);
                self.taken.insert(name.clone(), 0);
                return name;
            }
        }
    }
}
