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
    lds_bytes: SecondaryMap<Func, u64>,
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
        layout.arrange_lds(module, u64::from(!is_own_dialect && can_see_null(module, AddressSpace::Local)));
        let most = target.processor.lds_bytes();
        if let Some((id, func)) = module.definitions().find(|&(id, _)| layout.lds_bytes[id] > most.into()) {
            bail!(
                func.span,
                "'{}' needs {} bytes of local memory, but {} has {most}",
                func.name,
                layout.lds_bytes[id],
                target.processor.name()
            );
        }
        Ok(layout)
    }

    /// What functions use comes first, then each entry point's own, then the memory that a launch adds.
    fn arrange_lds(&mut self, module: &Module, first_byte: u64) {
        let mut shared = Vec::new();
        module
            .definitions()
            .filter(|(_, func)| !func.is_entry_point())
            .for_each(|(_, func)| func.collect_symbols(&mut shared));
        let (shared_end, mut sharers) = (self.place_static(module, None, &shared, first_byte), Vec::new());
        let shares_dynamic = lds_variables(module, &shared, true).next().is_some();
        for (id, func) in module.definitions().filter(|(_, func)| func.is_entry_point()) {
            let mut symbols = Vec::new();
            func.collect_symbols(&mut symbols);
            let shares = symbols.iter().any(|&symbol| match symbol {
                Symbol::Function(callee) => module.functions[callee].has_body(),
                Symbol::Global(global) => self.lds_offset(None, global).is_some(),
            });
            self.lds_bytes[id] =
                self.place_static(module, Some(id), &symbols, if shares { shared_end } else { first_byte });
            if shares && shares_dynamic {
                sharers.push(id);
                shared.extend(symbols);
            } else {
                self.lds_bytes[id] = self.place_dynamic(module, Some(id), &symbols, self.lds_bytes[id]);
            }
        }
        // A function knows one address for the launch's memory, so all that may call it must agree.
        let end = sharers.iter().map(|&id| self.lds_bytes[id]).fold(shared_end, u64::max);
        let start = self.place_dynamic(module, None, &shared, end);
        sharers.into_iter().for_each(|id| self.lds_bytes[id] = start);
    }

    /// Places the variables that have a size, and returns where they end.
    fn place_static(&mut self, module: &Module, owner: Option<Func>, symbols: &[Symbol], mut end: u64) -> u64 {
        for global in lds_variables(module, symbols, false) {
            if self.lds_offset(owner, global).is_none() {
                let offset = module.globals[global].align.round_up(end);
                self.lds_offsets.insert((owner, global), offset as u32);
                end = offset.saturating_add(module.types.size(module.globals[global].ty));
            }
        }
        end
    }

    /// Arrays of no size all stand for the memory that a launch adds. Returns where that starts.
    fn place_dynamic(&mut self, module: &Module, owner: Option<Func>, symbols: &[Symbol], end: u64) -> u64 {
        let arrays = || lds_variables(module, symbols, true);
        let start = arrays().fold(end, |start, global| module.globals[global].align.round_up(start));
        arrays().for_each(|global| _ = self.lds_offsets.insert((owner, global), start as u32));
        start
    }

    pub(crate) fn lds_offset(&self, user: Option<Func>, global: Global) -> Option<u32> {
        self.lds_offsets.get(&(user, global)).or_else(|| self.lds_offsets.get(&(None, global))).copied()
    }

    pub(crate) fn lds_bytes(&self, entry_point: Func) -> u32 {
        self.lds_bytes[entry_point] as u32
    }

    /// As the assembler reads it.
    pub(crate) fn symbol(&self, symbol: Symbol) -> &Name {
        &self.symbols[&symbol]
    }
}

fn lds_variables(module: &Module, symbols: &[Symbol], is_unsized: bool) -> impl Iterator<Item = Global> {
    let globals = symbols.iter().filter_map(|&symbol| if let Symbol::Global(id) = symbol { Some(id) } else { None });
    globals.filter(move |&id| {
        let global = &module.globals[id];
        global.space == AddressSpace::Local && (module.types.size(global.ty) == 0) == is_unsized
    })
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
