//! Gives images and samplers their types in IR that holds them as pointers or integers.
//!
//! Only the names of the builtins that use them tell what they are. All the values that flow into one
//! another, through calls, phis and private variables, take the type together.

use ir::{EntityRef, Func, Function, ImageAccess, ImageType, Module, Op, SecondaryMap, Type, Value};

use super::Meaning;
use crate::ValueType;

/// Disjoint sets of the module's values. An alloca stands for what it holds.
struct Classes {
    /// Where each function's values start.
    bases: SecondaryMap<Func, usize>,
    parents: Vec<usize>,
}

impl Classes {
    fn find(&mut self, func: Func, value: Value) -> usize {
        let mut node = self.bases[func] + value.index();
        while self.parents[node] != node {
            self.parents[node] = self.parents[self.parents[node]];
            node = self.parents[node];
        }
        node
    }

    fn join(&mut self, first: (Func, Value), second: (Func, Value)) {
        let (first, second) = (self.find(first.0, first.1), self.find(second.0, second.1));
        self.parents[first] = second;
    }
}

pub(super) fn retype(module: &mut Module, meanings: &SecondaryMap<Func, Option<Meaning>>) {
    let uses = untyped_uses(module, meanings);
    if uses.is_empty() {
        return;
    }
    let mut classes = Classes { bases: SecondaryMap::new(), parents: Vec::new() };
    for (id, func) in &module.functions {
        classes.bases[id] = classes.parents.len();
        classes.parents.extend(classes.bases[id]..classes.bases[id] + func.value_count());
    }
    // The values that an operation makes or uses in a way that a handle cannot be.
    let mut fixed = Vec::new();
    for (id, func) in module.definitions() {
        func.all_insts().for_each(|inst| connect(module, meanings, (id, inst), &mut classes, &mut fixed));
    }
    let mut types: Vec<Option<Type>> = vec![None; classes.parents.len()];
    for (id, value, ty) in uses {
        let class = classes.find(id, value);
        types[class] = Some(types[class].map_or(ty, |known| merge(known, ty)));
    }
    fixed.into_iter().for_each(|(id, value)| types[classes.find(id, value)] = None);
    for (id, func) in &mut module.functions {
        for value in func.params.iter().map(|param| param.value).chain(func.all_insts()).collect::<Vec<_>>() {
            match (types[classes.find(id, value)], func.op(value)) {
                (Some(ty), Op::Alloca(..)) => func.set_op(value, Op::Alloca(ty, module.types.align(ty))),
                (Some(ty), _) => func.set_ty(value, ty),
                (None, _) => {}
            }
        }
    }
}

/// An old name does not say how an image is accessed, but a use that reads or writes it does.
fn merge(known: Type, new: Type) -> Type {
    match (known, new) {
        (Type::Image(known), Type::Image(new)) if known.access == ImageAccess::ReadWrite => Type::Image(new),
        (Type::Image(known), Type::Image(new)) if new.access != ImageAccess::ReadWrite && new != known => {
            Type::Image(ImageType { access: ImageAccess::ReadWrite, ..known })
        }
        _ => known,
    }
}

/// Each value that a builtin takes or gives as a handle, though its type says otherwise.
fn untyped_uses(module: &Module, meanings: &SecondaryMap<Func, Option<Meaning>>) -> Vec<(Func, Value, Type)> {
    let mut uses = Vec::new();
    for (id, func) in module.definitions() {
        for inst in func.all_insts() {
            let Op::Call(callee) = func.op(inst) else { continue };
            let mut add = |value: Value, ty| {
                let is_untyped =
                    matches!(func.ty(value), Type::Ptr(_) | Type::I32 | Type::I64) && !func.op(value).is_constant();
                uses.extend(is_untyped.then_some((id, value, ty)));
            };
            match &meanings[callee] {
                Some(Meaning::Formula(formula, _)) if formula.pattern.starts_with('s') => add(inst, Type::Sampler),
                Some(Meaning::OpenCl(call)) => {
                    for (&arg, &mangled) in func.args(inst).iter().zip(&call.mangled) {
                        match mangled {
                            ValueType::Image(image) => {
                                add(arg, Type::Image(with_access(image, &module.functions[callee])))
                            }
                            ValueType::Sampler => add(arg, Type::Sampler),
                            _ => {}
                        }
                    }
                }
                _ => {}
            }
        }
    }
    uses
}

fn with_access(image: ImageType, builtin: &Function) -> ImageType {
    let says =
        |word| image.access == ImageAccess::ReadWrite && !builtin.name.contains("_rw") && builtin.name.contains(word);
    let access = if says("read_image") {
        ImageAccess::Read
    } else if says("write_image") {
        ImageAccess::Write
    } else {
        image.access
    };
    ImageType { access, ..image }
}

fn connect(
    module: &Module,
    meanings: &SecondaryMap<Func, Option<Meaning>>,
    (id, inst): (Func, Value),
    classes: &mut Classes,
    fixed: &mut Vec<(Func, Value)>,
) {
    let func = &module.functions[id];
    let is_variable = |pointer| matches!(func.op(pointer), Op::Alloca(..));
    let mut join = |value: Value, other: (Func, Value)| match func.op(value).is_constant() || is_variable(value) {
        true => fixed.extend([other, (id, value)]),
        false => classes.join((id, value), other),
    };
    match (func.op(inst), func.args(inst)) {
        (Op::Alloca(..), _) => {}
        (Op::Load(_), &[variable]) if is_variable(variable) => join(inst, (id, variable)),
        (Op::Store(_), &[value, variable]) if is_variable(variable) => join(value, (id, variable)),
        (Op::Phi, values) | (Op::Select, [_, values @ ..]) => values.iter().for_each(|&value| join(value, (id, inst))),
        (Op::Call(callee), _) if !matches!(meanings[callee], None | Some(Meaning::Image(_))) => {}
        (Op::Call(callee), args) => {
            args.iter()
                .zip(&module.functions[callee].params)
                .for_each(|(&arg, param)| join(arg, (callee, param.value)));
            fixed.push((id, inst));
        }
        (_, args) => fixed.extend(args.iter().chain([&inst]).map(|&value| (id, value))),
    }
}
