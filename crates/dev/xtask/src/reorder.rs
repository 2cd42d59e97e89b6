//! Sorts a wasm module's functions by name, and drops the names.
//!
//! wasm-bindgen sorts them by size. By name, those of one Rust module come within gzip's window of each other.

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser, Payload, TypeRef,
};

pub(crate) fn sort_functions(wasm: &[u8]) -> Result<Vec<u8>> {
    let (mut imported, mut names) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(imports) => {
                imported = imports.into_imports().flatten().filter(|it| matches!(it.ty, TypeRef::Func(_))).count();
            }
            Payload::FunctionSection(functions) => names = vec![""; imported + functions.count() as usize],
            Payload::CustomSection(section) => {
                let KnownCustom::Name(subsections) = section.as_known() else { continue };
                for subsection in subsections {
                    let Name::Function(map) = subsection? else { continue };
                    map.into_iter().flatten().for_each(|naming| names[naming.index as usize] = naming.name);
                }
            }
            _ => {}
        }
    }
    let mut order: Vec<usize> = (0..names.len() - imported).collect();
    order.sort_by_key(|&defined| names[imported + defined]);
    let mut new_indices: Vec<u32> = (0..names.len() as u32).collect();
    (imported as u32..).zip(&order).for_each(|(new, &defined)| new_indices[imported + defined] = new);

    let mut module = Module::new();
    Sorter { order, new_indices }.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

struct Sorter {
    /// The old place of each function that the module defines.
    order: Vec<usize>,
    new_indices: Vec<u32>,
}

impl Reencode for Sorter {
    type Error = std::convert::Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.new_indices[old as usize])
    }

    fn parse_function_section(&mut self, new: &mut FunctionSection, old: FunctionSectionReader) -> Result<(), Error> {
        let types = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.iter().for_each(|&defined| _ = new.function(types[defined]));
        Ok(())
    }

    fn parse_code_section(&mut self, new: &mut CodeSection, old: CodeSectionReader) -> Result<(), Error> {
        let bodies = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.clone().into_iter().try_for_each(|defined| self.parse_function_body(new, bodies[defined].clone()))
    }

    fn parse_custom_section(&mut self, _: &mut Module, _: CustomSectionReader) -> Result<(), Error> {
        Ok(())
    }
}
