//! What a function takes from a compute unit, and how many of its waves then fit.

use ir::{AddressSpace, Convention, Module, Name, SecondaryMap, Span, Symbol, Type};

use crate::mir::{Function, Program, Reg, reg};
use crate::{Features, Occupancy, frame};

/// The registers that hold values at a line of the listing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Live {
    /// Counted from 0.
    pub line: u32,
    pub vgprs: u16,
    pub sgprs: u16,
}

/// The place at which the most VGPRs hold values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Peak {
    pub vgprs: u32,
    pub span: Span,
    /// The source's names for those values, where it has any, each with its number of VGPRs.
    pub values: Vec<(Name, u32)>,
}

impl Peak {
    pub(crate) fn new(temps: &[u32], span: Span, names: &[(u32, Name)]) -> Peak {
        let mut values: Vec<(Name, u32)> = Vec::new();
        for (_, name) in names.iter().filter(|(temp, _)| temps.contains(temp)) {
            match values.iter_mut().find(|known| known.0 == *name) {
                Some(known) => known.1 += 1,
                None => values.push((name.clone(), 1)),
            }
        }
        Peak { vgprs: temps.len() as u32, span, values }
    }
}

/// The figures include what the function calls.
#[derive(Clone, Debug, Default)]
pub struct Resources {
    pub name: Name,
    pub span: Span,
    pub is_entry_point: bool,
    pub vgprs: u32,
    /// With the special ones, such as `vcc`.
    pub sgprs: u32,
    pub lds_bytes: u32,
    /// A launch adds more, for `local` arguments or arrays of no size.
    pub has_dynamic_lds: bool,
    /// For each work-item.
    pub scratch_bytes: u32,
    /// Recursion, or a call to another module, may need more scratch memory.
    pub has_dynamic_stack: bool,
    pub spilled_vgprs: u32,
    pub spilled_sgprs: u32,
    /// Waves on each SIMD by LLVM's formulas, which let a SIMD hold part of a group.
    pub occupancy: u32,
    /// The waves that a launch can reach, and what limits them.
    pub reachable: Occupancy,
    /// For each line that holds an instruction.
    pub live: Vec<Live>,
    pub peak: Peak,
    pub divergent_branches: Vec<Span>,
    /// Where the values that are spilled are computed.
    pub spills: Vec<Span>,
    pub(crate) numbered_sgprs: u32,
    pub(crate) uses_vcc: bool,
}

impl Resources {
    pub(crate) fn of_all(module: &Module, program: &Program) -> Vec<Resources> {
        let mut all: Vec<Resources> = program.functions.iter().map(|func| Resources::own(module, func)).collect();
        if program.functions.iter().any(|func| func.usage.calls) {
            add_callees(module, program, &mut all);
        }
        for (resources, func) in all.iter_mut().zip(&program.functions) {
            resources.find_occupancy(module, func);
        }
        all
    }

    fn own(module: &Module, func: &Function) -> Resources {
        let usage = &func.usage;
        let (mut numbered_sgprs, mut vgprs, mut uses_vcc) = (usage.sgprs, usage.vgprs, usage.vcc);
        vgprs = vgprs.max(func.target.vgprs_to_claim(&module.functions[func.id]));
        for inst in func.insts() {
            // A packed instruction names a whole pair, even where it reads one float of it.
            let other_half = Reg::from(inst.op.operands().first() == Some(&b'P'));
            for register in inst.words.iter().filter(|word| word.is_register()).map(|word| word.reg | other_half) {
                match register {
                    ..reg::VCC => numbered_sgprs = numbered_sgprs.max(u32::from(register) + 1),
                    reg::V0.. => vgprs = vgprs.max(u32::from(register - reg::V0) + 1),
                    _ => uses_vcc |= register & !1 == reg::VCC,
                }
            }
        }
        Resources {
            name: module.functions[func.id].name.clone(),
            span: func.span,
            is_entry_point: func.convention != Convention::Function,
            vgprs,
            numbered_sgprs,
            uses_vcc,
            lds_bytes: usage.lds_bytes,
            has_dynamic_lds: has_dynamic_lds(module, func),
            scratch_bytes: usage.frame_bytes,
            spilled_sgprs: usage.spilled[0],
            spilled_vgprs: usage.spilled[1],
            peak: usage.peak.clone(),
            divergent_branches: usage.divergent_spans.clone(),
            spills: usage.spill_spans.clone(),
            ..Resources::default()
        }
    }

    fn find_occupancy(&mut self, module: &Module, func: &Function) {
        let target = func.target;
        self.sgprs = match target.has(Features::SGPR_INIT_BUG) && func.convention == Convention::Kernel {
            true => 96,
            false => self.numbered_sgprs + target.special_sgprs(self.uses_vcc, frame::sets_flat_scratch(func)),
        };
        let demand = crate::occupancy::Demand::new(self, &module.functions[func.id], target);
        self.occupancy = demand.by_llvm();
        self.reachable = demand.reachable();
    }
}

fn has_dynamic_lds(module: &Module, func: &Function) -> bool {
    if func.convention != Convention::Kernel {
        return false;
    }
    let kernel = &module.functions[func.id];
    let is_unsized = |global: &ir::GlobalData| global.space == AddressSpace::Local && module.types.size(global.ty) == 0;
    let mut unsized_arrays = module.globals.iter().filter(|(_, global)| is_unsized(global));
    kernel.params.iter().any(|param| kernel.ty(param.value) == Type::Ptr(AddressSpace::Local))
        || unsized_arrays.any(|(id, _)| module.reachable_from([Symbol::Function(func.id)]).1.contains(id))
}

/// Adds to each function what its callees need, with callees first.
fn add_callees(module: &Module, program: &Program, all: &mut [Resources]) {
    let mut indices: SecondaryMap<ir::Func, Option<usize>> = SecondaryMap::new();
    program.functions.iter().enumerate().for_each(|(index, func)| indices[func.id] = Some(index));
    let callees_of = |func: &Function| {
        let mut symbols = Vec::new();
        module.functions[func.id].collect_symbols(&mut symbols);
        let ids =
            symbols.into_iter().filter_map(|symbol| if let Symbol::Function(id) = symbol { Some(id) } else { None });
        ids.filter(|&id| !module.functions[id].name.starts_with("llvm.")).map(|id| indices[id]).collect::<Vec<_>>()
    };
    let callees: Vec<_> = program.functions.iter().map(callees_of).collect();
    // A function that is unknown or still open may need as many registers as any.
    let functions = || all.iter().filter(|resources| !resources.is_entry_point);
    let limits = program.functions[0].target.call_limits;
    let any = Resources {
        vgprs: functions().map(|resources| resources.vgprs).max().unwrap_or(0),
        numbered_sgprs: functions().map(|resources| resources.numbered_sgprs).max().unwrap_or(0),
        uses_vcc: true,
        has_dynamic_stack: true,
        ..Resources::default()
    };
    let unknown = Resources {
        vgprs: any.vgprs.max(limits.vgprs.min(64)),
        numbered_sgprs: any.numbered_sgprs.max(limits.sgprs.min(48)),
        ..any.clone()
    };
    let (mut is_seen, mut is_done) = (vec![false; all.len()], vec![false; all.len()]);
    let mut stack: Vec<(usize, bool)> = (0..all.len()).map(|index| (index, false)).collect();
    while let Some((index, is_leaving)) = stack.pop() {
        if !is_leaving {
            if !std::mem::replace(&mut is_seen[index], true) {
                stack.push((index, true));
                stack.extend(callees[index].iter().flatten().map(|&callee| (callee, false)));
            }
            continue;
        }
        for callee in &callees[index] {
            let callee = callee.map_or(&unknown, |callee| if is_done[callee] { &all[callee] } else { &any });
            let Resources { vgprs, numbered_sgprs, uses_vcc, has_dynamic_stack, scratch_bytes, .. } = *callee;
            let own = &mut all[index];
            (own.vgprs, own.numbered_sgprs) = (own.vgprs.max(vgprs), own.numbered_sgprs.max(numbered_sgprs));
            (own.uses_vcc, own.has_dynamic_stack) =
                (own.uses_vcc | uses_vcc, own.has_dynamic_stack | has_dynamic_stack);
            own.scratch_bytes =
                own.scratch_bytes.max(program.functions[index].usage.frame_bytes.saturating_add(scratch_bytes));
        }
        is_done[index] = true;
    }
}
