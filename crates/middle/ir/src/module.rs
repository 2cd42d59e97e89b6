//! A whole program: its globals and functions.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap, entity_impl};

use crate::{AddressSpace, Align, Convention, Function, Name, Op, PointerWidths, Span, Type, Types};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Func(u32);
entity_impl!(Func, "func");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Global(u32);
entity_impl!(Global, "global");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Asm(u32);
entity_impl!(Asm, "asm");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Global(Global),
    Function(Func),
}

/// How LLVM text numbers address spaces and marks kernels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// HSAIL and DXIL number their spaces the same way.
    #[default]
    Spir,
    /// AMDGPU before 2018, with SPIR's numbers.
    OldAmdgpu,
    Amdgpu,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    #[default]
    External,
    /// Exported, but another module's definition may take its place.
    Weak,
    /// Unseen from outside, so it can go when nothing uses it.
    Internal,
}

#[derive(Clone, Debug)]
pub struct GlobalData {
    pub name: Name,
    pub ty: Type,
    pub space: AddressSpace,
    pub align: Align,
    pub linkage: Linkage,
    pub is_constant: bool,
    pub initializer: Initializer,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Initializer {
    /// Defined by another module.
    Imported,
    Undef,
    Zero,
    /// The object's whole little-endian image. Its addresses are zeros there, with a fixup each.
    Bytes {
        bytes: std::rc::Rc<[u8]>,
        addresses: Vec<AddressFixup>,
    },
}

/// At `offset` an initialiser holds the address of `target`, plus `addend`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AddressFixup {
    pub offset: u64,
    pub target: Symbol,
    pub addend: i64,
}

#[derive(Clone, Debug)]
pub struct InlineAsm {
    /// With LLVM's `$0` for operands.
    pub template: String,
    /// As in LLVM: `=v,s,~{vcc}`.
    pub constraints: String,
    pub has_side_effects: bool,
}

#[derive(Clone, Debug)]
pub struct Module {
    pub types: Types,
    pub globals: PrimaryMap<Global, GlobalData>,
    pub functions: PrimaryMap<Func, Function>,
    pub asms: PrimaryMap<Asm, InlineAsm>,
    pub dialect: Dialect,
    /// The triple that IR input stated.
    pub triple: Option<String>,
    /// The formats of `printf` calls that LLVM has already lowered, as `llvm.printf.fmts` lists them for ROCm.
    pub lowered_printf_formats: Vec<String>,
}

impl Module {
    pub fn new(pointers: PointerWidths) -> Module {
        Module {
            types: Types::new(pointers),
            globals: PrimaryMap::new(),
            functions: PrimaryMap::new(),
            asms: PrimaryMap::new(),
            dialect: Dialect::Spir,
            triple: None,
            lowered_printf_formats: Vec::new(),
        }
    }

    pub fn find_function(&self, name: &str) -> Option<Func> {
        self.functions.iter().find(|(_, func)| &*func.name == name).map(|(id, _)| id)
    }

    /// The functions that have a body.
    pub fn definitions(&self) -> impl Iterator<Item = (Func, &Function)> {
        self.functions.iter().filter(|(_, func)| func.has_body())
    }

    pub fn kernels(&self) -> impl Iterator<Item = (Func, &Function)> {
        self.definitions().filter(|(_, func)| func.convention == Convention::Kernel)
    }

    /// Only such images give a fence something to order: a kernel cannot read what it writes to any other.
    pub fn has_read_write_images(&self) -> bool {
        let is_read_write = |ty| matches!(ty, Type::Image(image) if image.access == crate::ImageAccess::ReadWrite);
        self.functions.values().any(|func| func.params.iter().any(|param| is_read_write(func.ty(param.value))))
    }

    pub fn symbol_name(&self, symbol: Symbol) -> &Name {
        match symbol {
            Symbol::Global(global) => &self.globals[global].name,
            Symbol::Function(func) => &self.functions[func].name,
        }
    }

    /// Lends one function out beside the rest of the module, where a declaration of it stands meanwhile.
    pub fn edit<T>(&mut self, id: Func, edit: impl FnOnce(&mut Function, &mut Module) -> T) -> T {
        self.edit_with(id, &mut None, edit)
    }

    /// `spare` lends its memory to the declaration, and gets it back.
    fn edit_with<T>(
        &mut self,
        id: Func,
        spare: &mut Option<Function>,
        edit: impl FnOnce(&mut Function, &mut Module) -> T,
    ) -> T {
        let original = &mut self.functions[id];
        let func = spare.get_or_insert_with(|| Function::new(original.name.clone(), original.result));
        func.copy_signature(original);
        std::mem::swap(func, original);
        let result = edit(func, self);
        std::mem::swap(func, &mut self.functions[id]);
        result
    }

    /// Edits every function that has a body, and stops at the first error.
    pub fn try_edit_all(&mut self, mut edit: impl FnMut(&mut Function, &mut Module) -> crate::Result) -> crate::Result {
        let mut spare = None;
        for id in self.functions.keys() {
            if self.functions[id].has_body() {
                self.edit_with(id, &mut spare, &mut edit)?;
            }
        }
        Ok(())
    }

    /// The functions and globals that `roots` use, directly or not, with the roots themselves.
    pub fn reachable_from(&self, roots: impl IntoIterator<Item = Symbol>) -> (EntitySet<Func>, EntitySet<Global>) {
        let (mut functions, mut globals) = (EntitySet::new(), EntitySet::new());
        let mut pending: Vec<Symbol> = roots.into_iter().collect();
        while let Some(symbol) = pending.pop() {
            match symbol {
                Symbol::Function(id) if functions.insert(id) => self.functions[id].collect_symbols(&mut pending),
                Symbol::Global(id) if globals.insert(id) => {
                    if let Initializer::Bytes { addresses, .. } = &self.globals[id].initializer {
                        pending.extend(addresses.iter().map(|fixup| fixup.target));
                    }
                }
                _ => {}
            }
        }
        (functions, globals)
    }

    /// Removes all that `roots` do not reach. Handles to functions and globals change.
    pub fn retain_reachable(&mut self, roots: impl IntoIterator<Item = Symbol>) {
        let (functions, globals) = self.reachable_from(roots);
        if self.functions.keys().all(|id| functions.contains(id)) && self.globals.keys().all(|id| globals.contains(id))
        {
            return;
        }
        let new_functions = compact(&mut self.functions, &functions);
        let new_globals = compact(&mut self.globals, &globals);
        for func in self.functions.values_mut() {
            // Values that are no longer used may still name what was removed.
            func.map_ops(|op| match op {
                Op::Call(id) => new_functions[id].map_or(Op::Undef, Op::Call),
                Op::FunctionAddress(id) => new_functions[id].map_or(Op::Undef, Op::FunctionAddress),
                Op::Global(id) => new_globals[id].map_or(Op::Undef, Op::Global),
                other => other,
            });
        }
        for global in self.globals.values_mut() {
            let Initializer::Bytes { addresses, .. } = &mut global.initializer else { continue };
            for fixup in addresses {
                fixup.target = match fixup.target {
                    Symbol::Function(id) => new_functions[id].map(Symbol::Function),
                    Symbol::Global(id) => new_globals[id].map(Symbol::Global),
                }
                .expect("what a kept initialiser names is kept");
            }
        }
    }
}

/// Keeps the listed entries, and returns the new handle of each.
fn compact<K: crate::EntityRef, V>(table: &mut PrimaryMap<K, V>, kept: &EntitySet<K>) -> SecondaryMap<K, Option<K>> {
    let mut moved = SecondaryMap::new();
    for (id, entry) in std::mem::take(table) {
        if kept.contains(id) {
            moved[id] = Some(table.push(entry));
        }
    }
    moved
}
