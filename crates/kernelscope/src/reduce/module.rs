//! Cuts in IR. Each keeps the module valid.

use std::ops::Range;

use ir::analysis::{Cfg, Dominators, Loops};
use ir::{Function, Initializer, Linkage, Module, Op, Rewrite, Symbol, Type, Value};
use passes::Driver;

/// Counts the sites of a cut, and says which of them to make.
struct Sites {
    chosen: Range<usize>,
    seen: usize,
}

impl Sites {
    fn take(&mut self) -> bool {
        self.seen += 1;
        self.chosen.contains(&(self.seen - 1))
    }
}

pub(super) struct Cut(fn(&mut Module, &mut Sites));

/// The largest first.
pub(super) const CUTS: [Cut; 10] = [
    Cut(remove_bodies),
    Cut(|module, sites| each(module, sites, |func, sites| fix_branches(func, sites, 0))),
    Cut(|module, sites| each(module, sites, |func, sites| fix_branches(func, sites, 1))),
    Cut(|module, sites| each(module, sites, remove_instructions)),
    Cut(|module, sites| each(module, sites, forward_operands)),
    Cut(|module, sites| each(module, sites, zero_operands)),
    Cut(merge_blocks),
    Cut(remove_globals),
    Cut(simplify_signatures),
    Cut(|module, sites| each(module, sites, remove_names)),
];

/// The module with some sites cut, if there are any such, and the number of sites.
pub(super) fn cut(module: &Module, kind: usize, chosen: Range<usize>) -> (Option<Module>, usize) {
    let (mut module, mut sites) = (module.clone(), Sites { chosen, seen: 0 });
    CUTS[kind].0(&mut module, &mut sites);
    let defined = module
        .globals
        .iter()
        .filter(|(_, global)| global.initializer != Initializer::Imported)
        .map(|(id, _)| Symbol::Global(id));
    let roots: Vec<Symbol> = module.definitions().map(|(id, _)| Symbol::Function(id)).chain(defined).collect();
    module.retain_reachable(roots);
    ((sites.chosen.start < sites.seen && ir::verify(&module).is_ok()).then_some(module), sites.seen)
}

fn each(module: &mut Module, sites: &mut Sites, cut: fn(&mut Function, &mut Sites)) {
    module.functions.values_mut().filter(|func| func.has_body()).for_each(|func| cut(func, sites));
}

fn remove_bodies(module: &mut Module, sites: &mut Sites) {
    for func in module.functions.values_mut().filter(|func| func.has_body() && sites.take()) {
        *func = func.declaration();
        func.linkage = Linkage::External;
    }
    // A function whose callers have gone must not vanish from the output with them.
    module
        .functions
        .values_mut()
        .for_each(|func| func.linkage = if sites.chosen.start < sites.seen { Linkage::External } else { func.linkage });
}

fn fix_branches(func: &mut Function, sites: &mut Sites, side: usize) {
    let cfg = Cfg::new(func);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    for &block in cfg.order() {
        let targets = func.successors(block).to_vec();
        // Taking a loop's exit away would leave one that never ends, and that no later cut removes.
        let traps = || {
            loops.innermost(block).is_some_and(|id| {
                loops.contains(id, targets[side]) && targets.iter().any(|&next| !loops.contains(id, next))
            })
        };
        if targets.len() > 1 && !traps() && sites.take() {
            targets
                .iter()
                .filter(|&&other| other != targets[side])
                .for_each(|&other| func.forget_predecessor(other, block));
            func.set_jump(block, targets[side]);
        }
    }
    func.remove_unreachable_blocks();
}

/// A parameter of the same type makes a better stand-in than a constant, which would fold away.
fn stand_in(func: &mut Function, ty: Type) -> Value {
    func.params.iter().map(|param| param.value).find(|&param| func.ty(param) == ty).unwrap_or_else(|| func.zero(ty))
}

fn remove_instructions(func: &mut Function, sites: &mut Sites) {
    func.rewrite(|builder, inst| match builder.ty(inst) {
        _ if builder.op(inst).is_terminator() || !sites.take() => Rewrite::Keep,
        Type::Void => Rewrite::Remove,
        ty => Rewrite::Replace(stand_in(builder, ty)),
    });
}

fn forward_operands(func: &mut Function, sites: &mut Sites) {
    func.rewrite(|builder, inst| {
        let same = builder
            .args(inst)
            .iter()
            .copied()
            .find(|&arg| builder.ty(arg) == builder.ty(inst) && builder.op(inst) != Op::Phi);
        same.filter(|_| sites.take()).into()
    });
}

fn zero_operands(func: &mut Function, sites: &mut Sites) {
    for inst in func.all_insts().collect::<Vec<_>>() {
        for slot in 0..func.args(inst).len() {
            let arg = func.arg(inst, slot);
            if !matches!(func.op(arg), Op::Const(_) | Op::ConstAggregate) && sites.take() {
                func.args_mut(inst)[slot] = func.zero(func.ty(arg));
            }
        }
    }
}

fn merge_blocks(module: &mut Module, sites: &mut Sites) {
    let settings = crate::program::settings(&crate::Options::default());
    if sites.take() {
        _ = Driver { settings: &settings, observer: &mut () }.run(module, &[passes::SIMPLIFY_CFG]);
    }
}

fn remove_globals(module: &mut Module, sites: &mut Sites) {
    for global in
        module.globals.values_mut().filter(|global| global.initializer != Initializer::Imported && sites.take())
    {
        (global.initializer, global.linkage) = (Initializer::Imported, Linkage::External);
    }
}

/// Drops attributes, and the unused parameters of functions that nothing calls.
fn simplify_signatures(module: &mut Module, sites: &mut Sites) {
    let mut called = Vec::new();
    module.functions.values().for_each(|func| func.collect_symbols(&mut called));
    for (id, func) in module.functions.iter_mut() {
        if (!func.attributes.strings.is_empty() || func.params.iter().any(|param| param.declared.is_some()))
            && sites.take()
        {
            func.attributes = ir::Attributes { variadic: func.attributes.variadic, ..Default::default() };
            func.params.iter_mut().for_each(|param| param.declared = None);
        }
        let uses = func.use_counts();
        func.params.retain(|param| uses[param.value] > 0 || called.contains(&Symbol::Function(id)) || !sites.take());
        for index in 0..func.params.len() {
            func.set_op(func.params[index].value, Op::Param(index as u32));
        }
    }
}

fn remove_names(func: &mut Function, sites: &mut Sites) {
    let values: Vec<Value> = func.all_insts().chain(func.params.iter().map(|param| param.value)).collect();
    let has_names = values.iter().any(|&value| func.name_of(value).is_some())
        || func.layout.iter().any(|&block| func.blocks[block].name.is_some());
    if has_names && sites.take() {
        values.into_iter().for_each(|value| func.set_name(value, None));
        func.blocks.values_mut().for_each(|block| block.name = None);
    }
}
