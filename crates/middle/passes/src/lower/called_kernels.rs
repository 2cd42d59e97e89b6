//! Gives each kernel that is called a twin that is an ordinary function, and calls that instead:
//! no target can call an entry point.

use ir::{Convention, Func, Linkage, Module, Op, SecondaryMap};

pub(crate) fn separate_called_kernels(module: &mut Module) -> ir::Result {
    let mut twins: SecondaryMap<Func, Option<Func>> = SecondaryMap::new();
    for caller in module.functions.keys() {
        let func = &module.functions[caller];
        let callees =
            func.all_insts().filter_map(|inst| if let Op::Call(id) = func.op(inst) { Some(id) } else { None });
        let kernels: Vec<Func> = callees.filter(|&id| module.functions[id].convention == Convention::Kernel).collect();
        for kernel in kernels {
            twins[kernel].get_or_insert_with(|| {
                let mut twin = module.functions[kernel].clone();
                twin.demote();
                if twin.has_body() {
                    (twin.name, twin.linkage) = (format!("{}.body", twin.name).into(), Linkage::Internal);
                }
                module.functions.push(twin)
            });
        }
    }
    if !twins.is_empty() {
        for func in module.functions.values_mut() {
            func.map_ops(|op| if let Op::Call(id) = op { Op::Call(twins[id].unwrap_or(id)) } else { op });
        }
    }
    Ok(())
}
