//! The first sweep: where each top-level entity starts.

use ir::{Result, bail};
use rustc_hash::FxHashMap;

use super::cursor::Cursor;
use super::lexer::Kind;
use super::{attributes, types};

#[derive(Default)]
pub(super) struct Index<'a> {
    /// The `datalayout` and the `triple`.
    pub(super) target: FxHashMap<&'a str, &'a str>,
    pub(super) types: FxHashMap<&'a str, Cursor<'a>>,
    pub(super) attribute_groups: FxHashMap<&'a str, Cursor<'a>>,
    pub(super) metadata: FxHashMap<&'a str, Cursor<'a>>,
    pub(super) globals: Vec<Cursor<'a>>,
    /// Each with how many tokens it has.
    pub(super) functions: Vec<(Cursor<'a>, usize)>,
}

impl<'a> Index<'a> {
    pub(super) fn new(mut at: Cursor<'a>) -> Result<Index<'a>> {
        let mut index = Index::default();
        loop {
            let start = at;
            let first = at.next();
            match (first.kind, first.text) {
                (Kind::End, _) => return Ok(index),
                (Kind::Local, name) => {
                    at.expect("=")?;
                    at.expect("type")?;
                    index.types.insert(name, at);
                }
                (Kind::Metadata, name) => {
                    at.expect("=")?;
                    index.metadata.insert(name, at);
                }
                (Kind::Word, "attributes") => {
                    let name = at.expect_kind(Kind::Hash, "a group's number")?.text;
                    at.expect("=")?;
                    at.expect("{")?;
                    index.attribute_groups.insert(name, at);
                    while !at.eat("}") && at.next().kind != Kind::End {}
                }
                (Kind::Global, _) => index.globals.push(start),
                (Kind::Word, "target") => {
                    let mut rest = at;
                    let [key, _, value] = [(); 3].map(|()| rest.next().text);
                    index.target.entry(key).or_insert(value);
                }
                (Kind::Word, "declare" | "define" | "source_filename" | "uselistorder" | "uselistorder_bb") => {}
                (Kind::Word, comdat) if comdat.starts_with('$') => {}
                (Kind::Punctuation, "^") => {}
                (Kind::Word, "module") => bail!(first.span(), "assembly at module level is not supported"),
                _ => return Err(start.expected("a definition or declaration")),
            }
            skip_to_entity(&mut at);
            if first.is("declare") || first.is("define") {
                index.functions.push((start, start.until(&at).len()));
            }
        }
    }
}

/// An entity can go on over several lines, so only a line that looks like the next one ends it.
pub(super) fn skip_to_entity(at: &mut Cursor<'_>) {
    loop {
        at.skip_line();
        let (first, second) = (at.peek(), at.second());
        let continues = match first.kind {
            Kind::Punctuation => !first.is("^") && !first.is("}"),
            Kind::Local | Kind::Global | Kind::Metadata => !second.is("="),
            Kind::Hash | Kind::String => true,
            Kind::Word => types::is_type_word(first.text) || attributes::may_open_line(first.text),
            _ => false,
        };
        if !continues {
            return;
        }
        at.skip_group();
    }
}
