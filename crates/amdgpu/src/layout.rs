//! What all of a module's functions must agree on: symbols, places in LDS, and what calls pass.

use ir::{AddressSpace, Func, Global, Initializer, Intrinsic, Linkage, Module, Name, Namer, Op};
use ir::{Result, SecondaryMap, Symbol, Type, bail};
use rustc_hash::FxHashMap;

use crate::Generation;
use crate::mir::Input;
use crate::target::Target;

pub(crate) struct Layout {
    symbols: FxHashMap<Symbol, Name>,
    /// The place of each variable in LDS, for each entry point, or with `None` for all.
    lds_offsets: FxHashMap<(Option<Func>, Global), u32>,
    lds_bytes: SecondaryMap<Func, u32>,
    /// The bits of a null pointer into local or private memory.
    pub segment_null: u32,
    /// Whether no object may lie at private address 0, since that is null.
    pub guards_private_null: bool,
    /// What every call passes besides its arguments.
    pub call_inputs: Vec<Input>,
}

impl Layout {
    pub(crate) fn new(module: &Module, target: Target) -> Result<Layout> {
        check_globals(module)?;
        let is_own_dialect = module.dialect != ir::Dialect::Spir;
        let mut layout = Layout {
            symbols: name_symbols(module),
            lds_offsets: FxHashMap::default(),
            lds_bytes: SecondaryMap::new(),
            segment_null: if is_own_dialect { u32::MAX } else { 0 },
            guards_private_null: !is_own_dialect && can_see_null(module, AddressSpace::Private),
            call_inputs: call_inputs(module, target),
        };
        let first_byte = u64::from(!is_own_dialect && can_see_null(module, AddressSpace::Local));
        let functions = module.definitions().filter(|(_, func)| !func.is_entry_point());
        let shared_end = layout.place_in_lds(module, None, functions.map(|(id, _)| id), first_byte);
        for (id, func) in module.definitions().filter(|(_, func)| func.is_entry_point()) {
            let mut symbols = Vec::new();
            func.collect_symbols(&mut symbols);
            let shares = symbols.into_iter().any(|symbol| match symbol {
                Symbol::Function(callee) => module.functions[callee].has_body(),
                Symbol::Global(global) => layout.lds_offset(None, global).is_some(),
            });
            let end = layout.place_in_lds(module, Some(id), [id], if shares { shared_end } else { first_byte });
            let most = target.processor.lds_bytes();
            if end > most.into() {
                bail!(
                    func.span,
                    "'{}' needs {end} bytes of local memory, but {} has {most}",
                    func.name,
                    target.processor.name()
                );
            }
            layout.lds_bytes[id] = end as u32;
        }
        Ok(layout)
    }

    /// Places the variables that these functions use, and returns where they end.
    fn place_in_lds(
        &mut self,
        module: &Module,
        owner: Option<Func>,
        users: impl IntoIterator<Item = Func>,
        mut end: u64,
    ) -> u64 {
        let mut symbols = Vec::new();
        users.into_iter().for_each(|id| module.functions[id].collect_symbols(&mut symbols));
        // Arrays of no size go last, since they stand for the memory that a launch adds.
        for is_unsized in [false, true] {
            for &symbol in &symbols {
                let Symbol::Global(global) = symbol else { continue };
                let (data, is_placed) = (&module.globals[global], self.lds_offset(owner, global).is_some());
                let size = module.types.size(data.ty);
                if data.space == AddressSpace::Local && !is_placed && (size == 0) == is_unsized {
                    let offset = data.align.round_up(end);
                    self.lds_offsets.insert((owner, global), offset as u32);
                    end = offset.saturating_add(size);
                }
            }
        }
        end
    }

    pub(crate) fn lds_offset(&self, user: Option<Func>, global: Global) -> Option<u32> {
        self.lds_offsets.get(&(None, global)).or_else(|| self.lds_offsets.get(&(user, global))).copied()
    }

    pub(crate) fn lds_bytes(&self, entry_point: Func) -> u32 {
        self.lds_bytes[entry_point]
    }

    /// As the assembler reads it.
    pub(crate) fn symbol(&self, symbol: Symbol) -> &Name {
        &self.symbols[&symbol]
    }
}

fn check_globals(module: &Module) -> Result {
    for global in module.globals.values() {
        let Initializer::Bytes { addresses, .. } = &global.initializer else { continue };
        let is_local = |fixup: &ir::AddressFixup| matches!(fixup.target, Symbol::Global(id) if module.globals[id].space == AddressSpace::Local);
        if global.space == AddressSpace::Local {
            bail!(global.span, "local memory cannot have an initial value");
        } else if addresses.iter().any(|fixup| is_local(fixup) || module.types.pointers().global != 64) {
            bail!(
                global.span,
                "on AMDGPU an initial value can only hold 64-bit addresses of global or constant memory"
            );
        }
    }
    Ok(())
}

pub(crate) fn is_imported(module: &Module, symbol: Symbol) -> bool {
    match symbol {
        Symbol::Function(id) => !module.functions[id].has_body(),
        Symbol::Global(id) => module.globals[id].initializer == Initializer::Imported,
    }
}

pub(crate) fn linkage(module: &Module, symbol: Symbol) -> Linkage {
    match symbol {
        Symbol::Function(id) if module.functions[id].is_entry_point() => Linkage::External,
        Symbol::Function(id) => module.functions[id].linkage,
        Symbol::Global(id) => module.globals[id].linkage,
    }
}

fn name_symbols(module: &Module) -> FxHashMap<Symbol, Name> {
    let mut namer = Namer::new(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '$'), ".");
    let all = || module.functions.keys().map(Symbol::Function).chain(module.globals.keys().map(Symbol::Global));
    // Names that other modules see come first, so that they stay as they are.
    let is_internal = |&symbol: &Symbol| linkage(module, symbol) == Linkage::Internal;
    let named = all().filter(|symbol| !is_internal(symbol)).chain(all().filter(is_internal)).map(|symbol| {
        let name = module.symbol_name(symbol);
        let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        // As an operand, a name such as `v1` or `exec` would be a register.
        let is_operand = is_internal(&symbol) && (name.len() < 5 || !name.contains('.'));
        let looks_like_register = name.trim_end_matches(|c: char| c.is_ascii_digit()).len() == 1 && name.len() > 1;
        let prefix = if !starts_well || is_operand && looks_like_register { "_" } else { "" };
        (symbol, namer.unique(&format!("{prefix}{name}")).into())
    });
    named.collect()
}

/// Whether code could tell a pointer to address 0 of a space from null.
fn can_see_null(module: &Module, space: AddressSpace) -> bool {
    module.definitions().any(|(_, func)| {
        func.all_insts().any(|inst| {
            let args = || func.args(inst).iter().filter(|&&arg| func.ty(arg) == Type::Ptr(space));
            matches!(func.op(inst), Op::Cast(_)) && args().next().is_some()
                || args().any(|&arg| func.op(arg) == Op::Const(0))
        })
    })
}

fn call_inputs(module: &Module, target: Target) -> Vec<Input> {
    use Input::*;
    let all = [Dispatch, Queue, Arguments, DispatchId, GroupId(0), GroupId(1), GroupId(2), ItemId(2)];
    let mut needed = [false; 8];
    for (_, func) in module.definitions() {
        for inst in func.all_insts() {
            let wanted = match func.op(inst) {
                Op::Call(callee) if module.functions[callee].has_body() => 0..0,
                Op::Call(callee) if !module.functions[callee].name.starts_with("llvm.") => 0..8,
                _ if func.is_entry_point() => 0..0,
                Op::Call(callee) if module.functions[callee].name.ends_with(".ptr") => 0..3,
                Op::Call(callee) if module.functions[callee].name.ends_with(".id") => 3..4,
                Op::Call(callee) if module.functions[callee].name.ends_with(".printf.buffer") => 2..3,
                Op::Call(_)
                | Op::Cast(ir::CastOp::AddrSpaceCast)
                | Op::Intrinsic(Intrinsic::NarrowPointer | Intrinsic::Trap)
                    if !target.since(Generation::Gfx9) =>
                {
                    2..3
                }
                Op::Intrinsic(Intrinsic::LocalId) => 7..8,
                Op::Intrinsic(intrinsic) if (Intrinsic::GlobalId..=Intrinsic::SubGroupCount).contains(&intrinsic) => {
                    needed[2] = true;
                    4..8
                }
                _ => 0..0,
            };
            needed[wanted].fill(true);
        }
    }
    all.into_iter().zip(needed).filter_map(|(input, is_needed)| is_needed.then_some(input)).collect()
}
