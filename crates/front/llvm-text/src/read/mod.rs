//! Reads a module in three sweeps, since anything may be named before it is defined: find the top-level
//! entities, declare the globals and functions, then read initialisers and bodies.

mod attributes;
mod body;
mod call;
mod constant;
mod cursor;
mod declarations;
mod dialect;
mod globals;
mod index;
mod instruction;
mod lexer;
mod memory;
mod metadata;
mod types;

use ir::{Dialect, Module, Result, SourceFile, Symbol, Type, bail};
use rustc_hash::FxHashMap;

use cursor::Cursor;
use index::Index;

/// Limits the nesting of types and constants, and with it the depth of every recursion over them.
const MAX_NESTING: u32 = 100;

/// Reads and verifies a module. Without a `dialect`, it follows from the text.
pub fn parse(file: &SourceFile, dialect: Option<Dialect>) -> Result<Module> {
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
    };
    reader.read_entities()?;
    let mut module = reader.module;
    ir::verify(&module)?;
    module.functions.values_mut().filter(|func| func.has_body()).for_each(|func| func.remove_unreachable_blocks());
    Ok(module)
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
