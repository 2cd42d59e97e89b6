//! Which pointers GEPs derive from some objects, and which of the objects are only ever read.

use ir::{Function, Intrinsic, Op, SecondaryMap, Value};

pub(crate) struct Derived {
    /// For each object and each GEP that leads from it, the object's index.
    pub(crate) objects: SecondaryMap<Value, Option<u32>>,
    /// Its pointers reach nothing but GEPs, plain loads and the source of a copy.
    pub(crate) is_only_read: Vec<bool>,
}

impl Derived {
    pub(crate) fn new(func: &mut Function, roots: &[Value]) -> Derived {
        let mut objects = SecondaryMap::new();
        (0..).zip(roots).for_each(|(index, &root)| objects[root] = Some(index));
        func.sort_blocks();
        for inst in func.all_insts().filter(|&inst| matches!(func.op(inst), Op::Gep(_))) {
            objects[inst] = objects[func.arg(inst, 0)];
        }
        let mut is_only_read = vec![true; roots.len()];
        for inst in func.all_insts() {
            for (position, &arg) in func.args(inst).iter().enumerate() {
                let Some(object) = objects[arg] else { continue };
                is_only_read[object as usize] &= match func.op(inst) {
                    Op::Gep(_) => !func.ty(inst).is_vector(),
                    Op::Load(access) => access.atomic.is_none(),
                    Op::Intrinsic(Intrinsic::MemCopy) => position == 1,
                    _ => false,
                };
            }
        }
        Derived { objects, is_only_read }
    }
}
