//! Reads a module in three sweeps, since anything may be named before it is defined: find the top-level
//! entities, declare the globals and functions, then read initialisers and bodies.

mod attributes;
mod body;
mod call;
mod constant;
mod declarations;
mod dialect;
mod instruction;
mod lexer;
mod metadata;
mod types;

use ir::{Dialect, Module, Result, SourceFile, Symbol, Type, bail};
use rustc_hash::FxHashMap;

use lexer::{Cursor, Kind};

/// Limits the nesting of types and constants, and with it the depth of every recursion over them.
const MAX_NESTING: u32 = 100;

/// Reads and verifies a module. Without a `dialect`, it follows from the text.
pub fn parse(file: &SourceFile, dialect: Option<Dialect>) -> Result<Module> {
    let tokens = lexer::tokenize(file)?;
    let target = dialect::detect(&file.text, &tokens, dialect);
    let mut module = Module { dialect: target.dialect, triple: target.triple, ..Module::new(target.pointers) };
    module.types.has_tight_triples = target.has_tight_triples;
    let mut reader = Reader {
        at: Cursor::new(&tokens),
        module,
        index: Index::default(),
        symbols: FxHashMap::default(),
        named_types: FxHashMap::default(),
        type_depths: FxHashMap::default(),
        nesting: 0,
    };
    reader.find_entities()?;
    reader.read_entities()?;
    let mut module = reader.module;
    ir::verify(&module)?;
    module.functions.values_mut().filter(|func| func.has_body()).for_each(|func| func.remove_unreachable_blocks());
    Ok(module)
}

/// Where each top-level entity starts.
#[derive(Default)]
struct Index<'a> {
    types: FxHashMap<&'a str, Cursor<'a>>,
    attribute_groups: FxHashMap<&'a str, Cursor<'a>>,
    metadata: FxHashMap<&'a str, Cursor<'a>>,
    globals: Vec<Cursor<'a>>,
    functions: Vec<Cursor<'a>>,
}

struct Reader<'a> {
    at: Cursor<'a>,
    module: Module,
    index: Index<'a>,
    symbols: FxHashMap<&'a str, Symbol>,
    named_types: FxHashMap<&'a str, Type>,
    type_depths: FxHashMap<Type, u32>,
    nesting: u32,
}

impl<'a> Reader<'a> {
    fn find_entities(&mut self) -> Result {
        loop {
            let start = self.at;
            let first = self.at.next();
            match (first.kind, first.text) {
                (Kind::End, _) => return Ok(()),
                (Kind::Local, name) => {
                    self.at.expect("=")?;
                    self.at.expect("type")?;
                    self.index.types.insert(name, self.at);
                }
                (Kind::Metadata, name) => {
                    self.at.expect("=")?;
                    self.index.metadata.insert(name, self.at);
                }
                (Kind::Word, "attributes") => {
                    let name = self.at.expect_kind(Kind::Hash, "a group's number")?.text;
                    self.at.expect("=")?;
                    self.at.expect("{")?;
                    self.index.attribute_groups.insert(name, self.at);
                    while !self.at.eat("}") && self.at.next().kind != Kind::End {}
                }
                (Kind::Global, _) => self.index.globals.push(start),
                (Kind::Word, "declare" | "define") => self.index.functions.push(start),
                (Kind::Word, "target" | "source_filename" | "uselistorder" | "uselistorder_bb") => {}
                (Kind::Word, comdat) if comdat.starts_with('$') => {}
                (Kind::Punctuation, "^") => {}
                (Kind::Word, "module") => bail!(first.span(), "assembly at module level is not supported"),
                _ => return Err(start.expected("a definition or declaration")),
            }
            self.skip_to_entity();
        }
    }

    /// An entity can go on over several lines, so only a line that looks like the next one ends it.
    fn skip_to_entity(&mut self) {
        loop {
            self.at.skip_line();
            let (first, second) = (self.at.peek(), self.at.second());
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
            self.at.skip_group();
        }
    }

    /// Reads something elsewhere in the file, and comes back.
    fn detour<T>(&mut self, place: Cursor<'a>, read: impl FnOnce(&mut Self) -> T) -> T {
        let resume = std::mem::replace(&mut self.at, place);
        let result = read(self);
        self.at = resume;
        result
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            bail!(self.at.peek().span(), "this is nested over {MAX_NESTING} levels deep, or contains itself");
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }
}
