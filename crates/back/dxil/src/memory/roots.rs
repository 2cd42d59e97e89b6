//! Finds the objects that pointers start from, and which pointers flow into each other.
//!
//! Those that do form a class, as in Steensgaard's analysis (1996), and all that pass through an integer form one.

use ir::{
    AddressSpace, CastOp, Function, GlobalData, Initializer, Intrinsic, Module, Op, Partition, Result, Symbol, Type,
    Value, bail,
};

pub(super) struct Root {
    pub(super) pointer: Value,
    /// An initialiser holds its address.
    is_stored: bool,
}

/// The pointer parameters, allocas, globals and `getpointer` calls that the function uses.
pub(super) fn list_roots(func: &mut Function, module: &Module) -> Result<Vec<Root>> {
    let use_counts = func.use_counts();
    let params = func.params.iter().map(|param| param.value).filter(|&param| use_counts[param] > 0);
    let made = func.all_insts().filter(|&inst| matches!(func.op(inst), Op::Alloca(..) | Op::Call(_)));
    let pointers = params.chain(made).filter(|&value| matches!(func.ty(value), Type::Ptr(_)));
    let mut roots: Vec<Root> = pointers.map(|pointer| Root { pointer, is_stored: false }).collect();

    let mut symbols = Vec::new();
    func.collect_symbols(&mut symbols);
    let (_, globals) = module.reachable_from(symbols);
    let mut stored = ir::EntitySet::new();
    for global in globals.iter() {
        if let Initializer::Bytes { addresses, .. } = &module.globals[global].initializer {
            stored.extend(
                addresses
                    .iter()
                    .filter_map(|fixup| if let Symbol::Global(target) = fixup.target { Some(target) } else { None }),
            );
        }
    }
    for global in globals.iter() {
        let GlobalData { name, space, span, is_constant, initializer, .. } = &module.globals[global];
        if *space != AddressSpace::Local && *initializer == Initializer::Imported {
            bail!(span.or(func.span), "'{name}' has no definition, and a DXIL shader cannot be linked to one");
        }
        if *space == AddressSpace::Global && !is_constant {
            bail!(
                span.or(func.span),
                "DXIL has no variables in global memory: pass '{name}' to the kernel as a buffer"
            );
        }
        roots.push(Root { pointer: func.global_address(global, *space), is_stored: stored.contains(global) });
    }
    Ok(roots)
}

/// The class of each pointer, by its index.
pub(super) fn classify(func: &Function, roots: &[Root]) -> Vec<u32> {
    let (escaped, mut classes) = (func.value_count() as u32, Partition::new(func.value_count() + 1));
    let is_pointer =
        |&value: &Value| matches!(func.ty(value), Type::Ptr(_)) && !matches!(func.op(value), Op::Const(_) | Op::Undef);
    for inst in func.all_insts() {
        let class = match func.op(inst) {
            Op::Cast(CastOp::PtrToInt) => escaped,
            Op::Cast(CastOp::IntToPtr) => classes.join(inst.as_u32(), escaped),
            Op::Gep(_) | Op::Phi | Op::Select | Op::Cast(_) | Op::Freeze | Op::Intrinsic(Intrinsic::NarrowPointer) => {
                inst.as_u32()
            }
            _ => continue,
        };
        for arg in func.args(inst).iter().copied().filter(is_pointer) {
            classes.join(arg.as_u32(), class);
        }
    }
    for root in roots.iter().filter(|root| root.is_stored) {
        classes.join(root.pointer.as_u32(), escaped);
    }
    classes.into_classes()
}
