//! Modules from clang's HLSL front end: their resources, and the intrinsics that only DirectX has.
//!
//! [`expand`] brings every access to a resource into one form, a load or store through `getpointer`,
//! which pointer lowering then treats as one more kind of memory.

mod bindings;
mod signatures;

use ir::{
    Access, AddressSpace, Align, BinaryOp, Builder, CastOp, Effects, Func, Function, Module, Op, Operands, Result,
    Rewrite, Type, Types, Value, bail,
};

pub(crate) use self::bindings::{Bindings, bind_resources};
use crate::lowering::Lowering;
use crate::operations::Operation;

pub(crate) const PREFIX: &str = "llvm.dx.";
const GET_POINTER: &str = "resource.getpointer";
const UPDATE_COUNTER: &str = "resource.updatecounter";
const DIMENSIONS: &str = "resource.getdimensions.x";
const BINDING: &str = "resource.handlefrombinding";
const IMPLICIT_BINDING: &str = "resource.handlefromimplicitbinding";

/// The intrinsics that are one operation on each lane.
const LANEWISE: &[(&str, Operation)] = &[
    ("frac", Operation::Frc),
    ("isnan", Operation::IsNaN),
    ("isinf", Operation::IsInf),
    ("firstbitlow", Operation::FirstbitLo),
    ("firstbituhigh", Operation::FirstbitHi),
    ("firstbitshigh", Operation::FirstbitSHi),
];

/// The kind of shader that a function from HLSL is.
pub(crate) fn stage(func: &Function) -> Option<&str> {
    func.attributes.string("hlsl.shader")
}

/// Whether an instruction calls the intrinsic that has this name between its prefix and its types.
fn calls(func: &Function, inst: Value, name: &str, module: &Module) -> bool {
    let Op::Call(callee) = func.op(inst) else { return false };
    let rest = module.functions[callee].name.strip_prefix(PREFIX).and_then(|rest| rest.strip_prefix(name));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn is_binding(func: &Function, inst: Value, module: &Module) -> bool {
    calls(func, inst, BINDING, module) || calls(func, inst, IMPLICIT_BINDING, module)
}

pub(crate) fn expand(module: &mut Module) -> Result {
    if !module.functions.values().any(|func| func.name.starts_with(PREFIX)) {
        return Ok(());
    }
    module.try_edit_all(|func, module| {
        signatures::check_signatures(func, module)?;
        name_handles(func, module);
        point_into_constant_buffers(func, module)?;
        func.rewrite(|builder, inst| match in_plain_ir(builder, inst, module) {
            Some(value) => Rewrite::Replace(value),
            None => through_pointer(builder, inst, module),
        });
        Ok(())
    })
}

/// A handle takes its resource's name, and lets go of the string that held it.
fn name_handles(func: &mut Function, module: &Module) {
    for binding in func.all_insts().filter(|&inst| is_binding(func, inst, module)).collect::<Vec<_>>() {
        let Some(&string) = func.args(binding).last().filter(|&&last| matches!(func.ty(last), Type::Ptr(_))) else {
            continue;
        };
        let (name, null) = (passes::string_at(func, string, module), func.zero(func.ty(string)));
        func.set_name(binding, name.map(Into::into));
        func.args_mut(binding).last_mut().into_iter().for_each(|last| *last = null);
    }
}

fn get_pointer(
    builder: &mut Builder<'_>,
    handle: Value,
    index: Value,
    space: AddressSpace,
    module: &mut Module,
) -> Value {
    let mut declaration =
        Function::new(format!("{PREFIX}{GET_POINTER}.{}", module.functions.len()).into(), Type::Ptr(space));
    declaration.attributes.effects = Effects::None;
    declaration.add_param(builder.ty(handle));
    declaration.add_param(Type::I32);
    let callee: Func = module.functions.push(declaration);
    builder.push(Op::Call(callee), Type::Ptr(space), &[handle, index])
}

/// A `cbuffer`'s members are variables of their own, which the reader lists in a `hlsl.cbuffer` attribute after
/// the variable that holds the handle.
fn point_into_constant_buffers(func: &mut Function, module: &mut Module) -> Result {
    let lists = func.attributes.strings.iter().filter(|(key, _)| key.starts_with("hlsl.cbuffer"));
    for list in lists.map(|(_, list)| list.clone()).collect::<Vec<_>>() {
        let find = |name: &str| module.globals.iter().find(|(_, data)| &*data.name == name).map(|(global, _)| global);
        let globals: Vec<_> = list.split(',').map(find).collect();
        let is_stored_handle = |&inst: &Value| {
            matches!(func.op(inst), Op::Store(_)) && Some(func.op(func.arg(inst, 1))) == globals[0].map(Op::Global)
        };
        let Some(binding) = func.all_insts().find(is_stored_handle).map(|store| func.arg(store, 0)) else { continue };
        let (op, ty, args) = (func.op(binding), func.ty(binding), func.copy_args(binding));
        let is_fixed = is_binding(func, binding, module) && args.iter().all(|&arg| func.op(arg).is_constant());
        let Some(Type::Struct(layout)) = element_of(ty, &module.types).filter(|_| is_fixed) else {
            bail!(
                func.blame(binding),
                "this form of constant buffer is not supported: clang 22 and later write one that is"
            );
        };
        let layout = module.types.struct_data(layout).clone();
        let is_padding = |ty: Type| matches!(ty, Type::Array(_)) && module.types.member(ty, 0).0 == Type::I8;
        let offsets: Vec<u64> =
            layout.fields.iter().zip(layout.offsets).filter(|(ty, _)| !is_padding(**ty)).map(|field| field.1).collect();
        func.at_entry(|builder| {
            let (handle, first) = (builder.push(op, ty, &args), builder.i32(0));
            let name = builder.name_of(binding).cloned();
            builder.set_name(handle, name);
            let start = get_pointer(builder, handle, first, AddressSpace::Constant, module);
            for (global, offset) in
                globals[1..].iter().zip(offsets).filter_map(|(global, offset)| Some(((*global)?, offset)))
            {
                let (old, new) = (
                    builder.global_address(global, AddressSpace::Constant),
                    builder.offset(start, offset as i64, &module.types),
                );
                builder.replace(old, new);
            }
        });
        func.commit();
    }
    Ok(())
}

fn in_plain_ir(builder: &mut Builder<'_>, inst: Value, module: &Module) -> Option<Value> {
    let (ty, is) = (builder.ty(inst), |name| calls(builder, inst, name, module));
    Some(match *builder.args(inst) {
        // Every handle with a computed index is marked so.
        [index] if is("resource.nonuniformindex") => index,
        [bits] if is("legacyf16tof32") => {
            let low = builder.resize(bits, ty.with_scalar(Type::I16), false);
            let half = builder.bitcast(low, ty.with_scalar(Type::Half));
            builder.cast(CastOp::FpExt, half, ty)
        }
        [low, high] if is("asdouble") => {
            let [low, high] = [low, high].map(|word| builder.resize(word, ty.as_int(), false));
            let high = builder.binary_imm(BinaryOp::Shl, high, 32);
            let bits = builder.binary(BinaryOp::Or, low, high);
            builder.bitcast(bits, ty)
        }
        [value] if is("splitdouble") => {
            let bits = builder.bitcast(value, builder.ty(value).as_int());
            let halves = [bits, builder.binary_imm(BinaryOp::LShr, bits, 32)];
            let words = halves.map(|half| builder.resize(half, module.types.member(ty, 0).0, false));
            builder.compose(ty, &words)
        }
        _ => return None,
    })
}

fn through_pointer(builder: &mut Builder<'_>, inst: Value, module: &mut Module) -> Rewrite {
    let is_any = |names: [&str; 2]| names.iter().any(|name| calls(builder, inst, name, module));
    let is_load = is_any(["resource.load.rawbuffer", "resource.load.typedbuffer"]);
    let (ty, args) = (builder.ty(inst), builder.copy_args(inst));
    if !is_load && !is_any(["resource.store.rawbuffer", "resource.store.typedbuffer"]) {
        return Rewrite::Keep;
    }
    let mut pointer = get_pointer(builder, args[0], args[1], AddressSpace::Private, module);
    let has_offset = args.len() > if is_load { 2 } else { 3 };
    if has_offset && element_of(builder.ty(args[0]), &module.types) != Some(Type::I8) {
        pointer = builder.gep(Type::I8, pointer, &args[2..3]);
    }
    let access = |ty: Type| Access::plain(Align::of((ty.bits() / 8).clamp(1, 4).into()));
    if !is_load {
        let value = args[args.len() - 1];
        builder.store(value, pointer, access(builder.ty(value)));
        return Rewrite::Remove;
    }
    // The second result says that the memory is mapped, as it is outside tiled resources.
    let value_type = module.types.member(ty, 0).0;
    let members = [builder.load(value_type, pointer, access(value_type)), builder.bool(true)];
    Rewrite::Replace(builder.compose(ty, &members))
}

fn element_of(handle: Type, types: &Types) -> Option<Type> {
    if let Type::Foreign(foreign) = handle { types.foreign_element(foreign) } else { None }
}

impl Lowering<'_, '_> {
    /// Lowers a call that concerns no resource, and refuses one that we do not know.
    pub(crate) fn hlsl_intrinsic(&mut self, inst: Value, callee: Func) -> Result<Rewrite> {
        let (ty, args) = (self.ty(inst), self.copy_args(inst));
        let is = |name| calls(self, inst, name, self.module);
        if [BINDING, IMPLICIT_BINDING, GET_POINTER, UPDATE_COUNTER, DIMENSIONS].into_iter().any(is) {
            return Ok(Rewrite::Keep);
        }
        let (Some(&(_, operation)), &[operand]) = (LANEWISE.iter().find(|(name, _)| is(name)), &args[..]) else {
            bail!(self.place_of_error(), "'{}' is not supported", self.module.functions[callee].name);
        };
        let call = |lane| {
            let value = self.lane(operand, lane);
            self.call(operation, self.ty(value), &[value])
        };
        let lanes: Operands = (0..ty.lanes()).map(call).collect();
        Ok(Rewrite::Replace(if ty.is_vector() { self.compose(ty, &lanes) } else { lanes[0] }))
    }
}
