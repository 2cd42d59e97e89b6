//! Unique identifiers for text output, as close to the source's names as a target's syntax allows.

use rustc_hash::FxHashMap;

#[derive(Clone, Debug)]
pub struct Namer {
    is_allowed: fn(char) -> bool,
    separator: &'static str,
    /// Each name that was asked for, with the last number that was put after it. Numbered names have no entry,
    /// so that the table stays small however often a variable is assigned.
    last_numbers: FxHashMap<String, u32>,
}

impl Namer {
    /// Letters, digits and `_` are always allowed. `separator` goes between a repeated name and its number.
    pub fn new(is_allowed: fn(char) -> bool, separator: &'static str) -> Namer {
        Namer { is_allowed, separator, last_numbers: FxHashMap::default() }
    }

    /// A unique name after a sigil, for a syntax in which a digit or a dot cannot come first.
    pub fn identifier(&mut self, sigil: &str, wanted: &str) -> String {
        let starts_well = wanted.starts_with(|c: char| c != '.' && !c.is_ascii_digit());
        sigil.to_owned() + &if starts_well { self.unique(wanted) } else { self.unique(&format!("_{wanted}")) }
    }

    /// Returns `wanted`, with `_` for each character that is not allowed, and a number if it is taken.
    pub fn unique(&mut self, wanted: &str) -> String {
        let mut name = String::with_capacity(wanted.len() + 8);
        if wanted.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            name.push_str(wanted);
        } else {
            name.extend(wanted.chars().map(|c| if (self.is_allowed)(c) { c } else { '_' }));
        }
        let stem = name.len();
        loop {
            let Some(number) = self.last_numbers.get_mut(&name[..stem]) else {
                self.last_numbers.insert(name.clone(), 0);
                if self.was_made(&name) { continue } else { return name }
            };
            *number += 1;
            name.truncate(stem);
            name.push_str(self.separator);
            name.push_str(itoa::Buffer::new().format(*number));
            if !self.last_numbers.contains_key(&name) {
                return name;
            }
        }
    }

    /// Whether it is a numbered name that has been given out.
    fn was_made(&self, name: &str) -> bool {
        let head = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let last = head.strip_suffix(self.separator).and_then(|stem| self.last_numbers.get(stem));
        last.is_some_and(|&last| name[head.len()..].parse().is_ok_and(|number| (1..=last).contains(&number)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbered_names_and_wanted_ones_never_clash() {
        let mut namer = Namer::new(|c| c != '?', "_");
        let names = ["x", "x_2", "x", "x", "x_1", "x?3", "x_1", "x_4", "x"].map(|wanted| namer.unique(wanted));
        assert_eq!(names, ["x", "x_2", "x_1", "x_3", "x_1_1", "x_3_1", "x_1_2", "x_4", "x_5"]);
    }
}
