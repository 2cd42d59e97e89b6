//! Reads a module in three sweeps, since anything may be named before it is defined: find the top-level
//! entities, declare the globals and functions, then read initialisers and bodies.

mod attributes;
mod body;
mod call;
mod constant;
mod cursor;
mod declarations;
mod dialect;
mod dropped;
mod globals;
mod index;
mod instruction;
mod lexer;
mod memory;
mod metadata;
mod types;

use ir::{Diagnostic, Dialect, Module, Result, SourceFile, Symbol, Type, bail};
use rustc_hash::{FxHashMap, FxHashSet};

use cursor::Cursor;
use index::Index;

/// Limits the nesting of types and constants, and with it the depth of every recursion over them.
const MAX_NESTING: u32 = 100;

pub struct Parsed {
    pub module: Module,
    /// About what was ignored or guessed.
    pub warnings: Vec<Diagnostic>,
}

/// Reads and verifies a module. Without a `dialect`, it follows from the text.
pub fn parse(file: &SourceFile, dialect: Option<Dialect>) -> Result<Parsed> {
    let tokens = lexer::tokenize(file)?;
    let index = Index::new(Cursor::new(&tokens))?;
    let target = dialect::detect(&file.text, &tokens, &index, dialect)?;
    let mut module = Module { dialect: target.dialect, triple: target.triple, ..Module::new(target.pointers) };
    module.types.has_tight_triples = target.has_tight_triples;
    let mut reader = Reader {
        at: Cursor::new(&tokens),
        module,
        index,
        symbols: FxHashMap::default(),
        named_types: FxHashMap::default(),
        type_depths: FxHashMap::default(),
        nesting: 0,
        dropped: FxHashSet::default(),
        groups_of_calls: FxHashSet::default(),
        warnings: target.doubt.into_iter().collect(),
    };
    reader.read_entities()?;
    let Reader { mut module, mut warnings, .. } = reader;
    ir::verify(&module)?;
    for func in module.functions.values_mut().filter(|func| func.has_body()) {
        func.remove_unreachable_blocks();
    }
    warnings.sort_by_key(|warning| warning.span);
    Ok(Parsed { module, warnings })
}

struct Reader<'a> {
    at: Cursor<'a>,
    module: Module,
    index: Index<'a>,
    symbols: FxHashMap<&'a str, Symbol>,
    named_types: FxHashMap<&'a str, Type>,
    type_depths: FxHashMap<Type, u32>,
    nesting: u32,
    /// What has been passed over so far, with or without a warning.
    dropped: FxHashSet<(dropped::Place, &'a str)>,
    /// The attribute groups that calls have named so far.
    groups_of_calls: FxHashSet<&'a str>,
    warnings: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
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
