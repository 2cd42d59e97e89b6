//! Gives arrays of arrays one dimension, since DXIL has no others.
//!
//! It covers allocas and globals. A chain of GEPs into one becomes a single GEP, whose index is
//! built as LLVM's pass of the same name builds it, so that tests carry over.

use cranelift_entity::SecondaryMap;
use ir::{BinaryOp, Builder, Function, Global, Module, Op, Result, Rewrite, Step, Type, Types, Value};
use passes::Pass;
use smallvec::SmallVec;

pub const FLATTEN_ARRAYS: Pass = Pass::required("dxil-flatten-arrays", |module, _| flatten_arrays(module));

/// Past this a chain starts afresh, which keeps the pass linear.
const MAX_TERMS: usize = 16;

/// A pointer into a flattened array, counted in elements.
#[derive(Clone)]
struct Element {
    root: Value,
    array: Type,
    constant: i64,
    /// Indices with their strides, the outermost first.
    terms: SmallVec<[(Value, i64); 3]>,
}

fn flatten_arrays(module: &mut Module) -> Result {
    let mut flattened: SecondaryMap<Global, Option<Type>> = SecondaryMap::new();
    for (global, data) in &mut module.globals {
        if let Some(flat) = flat_type(data.ty, &mut module.types) {
            (data.ty, data.name, flattened[global]) = (flat, format!("{}.1dim", data.name).into(), Some(flat));
        }
    }
    module.try_edit_all(|func, module| {
        flatten_function(func, &flattened, &mut module.types);
        Ok(())
    })
}

/// `None` unless the type is an array of arrays.
fn flat_type(ty: Type, types: &mut Types) -> Option<Type> {
    let (mut element, mut length, mut dimensions) = (ty, 1u64, 0);
    while let Type::Array(array) = element {
        let (inner, count) = types.array_parts(array);
        (element, length, dimensions) = (inner, length.saturating_mul(count), dimensions + 1);
    }
    (dimensions > 1).then(|| types.array(element, length))
}

fn flatten_function(func: &mut Function, globals: &SecondaryMap<Global, Option<Type>>, types: &mut Types) {
    let mut elements: SecondaryMap<Value, Option<Box<Element>>> = SecondaryMap::new();
    let start = |root, array| Some(Box::new(Element { root, array, constant: 0, terms: SmallVec::new() }));
    // How many of each GEP's uses are GEPs that will start from the root.
    let mut absorbed: SecondaryMap<Value, u32> = SecondaryMap::new();
    for block in ir::analysis::reverse_postorder(func) {
        for index in 0..func.insts(block).len() {
            let inst = func.insts(block)[index];
            match func.op(inst) {
                Op::Alloca(ty, align) => {
                    let Some(flat) = flat_type(ty, types) else { continue };
                    func.set_op(inst, Op::Alloca(flat, align));
                    func.set_name(inst, Some(format!("{}.1dim", func.name_of(inst).map_or("", |name| name)).into()));
                    elements[inst] = start(inst, flat);
                }
                Op::Gep(_) if !func.ty(inst).is_vector() => {
                    let base = func.arg(inst, 0);
                    if let (Op::Global(global), None) = (func.op(base), &elements[base]) {
                        elements[base] = globals[global].and_then(|flat| start(base, flat));
                    }
                    if let Some(element) = elements[base].as_deref().and_then(|from| step(func, inst, from, types)) {
                        elements[inst] = Some(Box::new(element));
                        absorbed[base] += 1;
                    }
                }
                _ => {}
            }
        }
    }
    if absorbed.is_empty() {
        return;
    }
    let use_counts = func.use_counts();
    func.rewrite(|builder, inst| match &elements[inst] {
        Some(element) if element.root != inst => {
            let is_only_a_link = absorbed[inst] > 0 && absorbed[inst] == use_counts[inst];
            if is_only_a_link { Rewrite::Remove } else { Rewrite::Replace(build(builder, inst, element)) }
        }
        _ => Rewrite::Keep,
    });
}

/// `None` if the GEP may land between elements.
fn step(func: &Function, gep: Value, from: &Element, types: &Types) -> Option<Element> {
    let size = i64::try_from(types.size(types.member(from.array, 0).0)).ok()?;
    let whole = |bytes: i64| (bytes.checked_rem(size)? == 0).then(|| bytes / size);
    let mut element = from.clone();
    for step in func.gep_steps(gep, types) {
        match step {
            Step::Bytes(bytes) => element.constant = element.constant.wrapping_add(whole(bytes)?),
            Step::Scaled(index, stride) => element.terms.push((index, whole(stride as i64)?)),
        }
    }
    (element.terms.len() <= MAX_TERMS).then_some(element)
}

fn build(builder: &mut Builder<'_>, gep: Value, element: &Element) -> Value {
    let mut index = builder.int(Type::I32, element.constant);
    for &(term, stride) in element.terms.iter().rev() {
        let term = builder.resize(builder.resolve(term), Type::I32, true);
        let scaled = builder.binary_imm(BinaryOp::Mul, term, stride);
        index = builder.binary(BinaryOp::Add, index, scaled);
    }
    let args = [element.root, builder.i32(0), index];
    builder.push_with_flags(Op::Gep(element.array), builder.ty(gep), &args, builder.flags(gep))
}
