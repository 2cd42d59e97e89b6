//! The library's OpenCL C text, from which only what one routine needs is compiled.
//!
//! The files are cut at blank lines. Each paragraph defines one function, table or macro, after all
//! the paragraphs whose names it mentions.

use rustc_hash::FxHashMap;

pub(crate) const PRELUDE: &str = include_str!("../cl/prelude.cl");

const FILES: [&str; 8] = [
    include_str!("../cl/derived.cl"),
    include_str!("../cl/pairs.cl"),
    include_str!("../cl/exact.cl"),
    include_str!("../cl/roots.cl"),
    include_str!("../cl/exponential.cl"),
    include_str!("../cl/trigonometric.cl"),
    include_str!("../cl/special.cl"),
    include_str!("../cl/group.cl"),
];

pub(crate) struct Paragraphs {
    texts: Vec<&'static str>,
    by_name: FxHashMap<&'static str, usize>,
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

impl Paragraphs {
    pub(crate) fn new() -> Paragraphs {
        let mut paragraphs = Paragraphs { texts: Vec::new(), by_name: FxHashMap::default() };
        for mut text in FILES.into_iter().flat_map(|file| file.split("\n\n")) {
            while text.starts_with("//") {
                text = text.split_once('\n').map_or("", |(_, rest)| rest);
            }
            let name = match text.strip_prefix("#define") {
                Some(definition) => words(definition).next(),
                None => text.split(['(', '[']).next().and_then(|head| words(head).next_back()),
            };
            paragraphs.by_name.extend(name.map(|name| (name, paragraphs.texts.len())));
            paragraphs.texts.push(text);
        }
        paragraphs
    }

    /// Appends the paragraph that defines a name, after those that it depends on.
    pub(crate) fn append_with_dependencies(&self, name: &str, program: &mut String) {
        let mut is_needed = vec![false; self.texts.len()];
        is_needed[self.by_name[name]] = true;
        for index in (0..self.texts.len()).rev() {
            if is_needed[index] {
                let code = self.texts[index].lines().filter(|line| !line.trim_start().starts_with("//"));
                code.flat_map(words).filter_map(|word| self.by_name.get(word)).for_each(|&used| is_needed[used] = true);
            }
        }
        program.extend(
            self.texts.iter().zip(is_needed).filter(|(_, is_needed)| *is_needed).flat_map(|(text, _)| [*text, "\n"]),
        );
    }
}
