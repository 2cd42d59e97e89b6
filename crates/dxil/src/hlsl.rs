//! Modules from clang's HLSL front end: their resources, and the intrinsics that only DirectX has.
//!
//! [`expand`] brings every access to a resource into one form, a load or store through `getpointer`,
//! which pointer lowering then treats as one more kind of memory.

use cranelift_entity::SecondaryMap;
use ir::{
    Access, AddressSpace, Align, BinaryOp, Builder, CastOp, Effects, Func, Function, Module, Op, Operands, Result,
    Rewrite, Span, Type, Types, Value, bail,
};

use crate::memory::Memory;
use crate::operations::Operation;
use crate::resources::{Class, Contents, Kind, Resource};
use crate::shader::{Lowering, Shader};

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

/// Whether an instruction calls the intrinsic that has this name between its prefix and its types.
fn calls(func: &Function, inst: Value, name: &str, module: &Module) -> bool {
    let Op::Call(callee) = func.op(inst) else { return false };
    let rest = module.functions[callee].name.strip_prefix(PREFIX).and_then(|rest| rest.strip_prefix(name));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

pub(crate) fn expand(module: &mut Module) -> Result {
    if !module.functions.values().any(|func| func.name.starts_with(PREFIX)) {
        return Ok(());
    }
    module.try_edit_all(|func, module| {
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
    let is_binding = |&inst: &Value| calls(func, inst, BINDING, module) || calls(func, inst, IMPLICIT_BINDING, module);
    for binding in func.all_insts().filter(is_binding).collect::<Vec<_>>() {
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
        let (Some(Type::Struct(layout)), true) =
            (element_of(ty, &module.types), args.iter().all(|&arg| func.op(arg).is_constant()))
        else {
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
        [value] if is("splitdouble") && ty.is_aggregate() => {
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
    if !(is_load && ty.is_aggregate() && args.len() >= 2
        || is_any(["resource.store.rawbuffer", "resource.store.typedbuffer"]) && args.len() >= 3)
    {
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

/// The resource that each call for a handle names.
pub(crate) struct Bindings(SecondaryMap<Value, Option<usize>>);

pub(crate) fn bind_resources(shader: &mut Shader) -> Result<Bindings> {
    let (module, func) = (&shader.module, &shader.module.functions[shader.entry]);
    let (resources, mut bindings) = (&mut shader.interface.resources, SecondaryMap::new());
    let mut implicit: Vec<(u32, usize)> = Vec::new();
    for kind in [BINDING, IMPLICIT_BINDING] {
        for inst in func.all_insts().filter(|&inst| calls(func, inst, kind, module)) {
            let number =
                |index: usize| func.args(inst).get(index).and_then(|&arg| func.as_bits(arg)).map(|bits| bits as u32);
            let (Some(first), Some(second), Some(count), true) =
                (number(0), number(1), number(2), func.args(inst).len() > 3)
            else {
                bail!(func.blame(inst), "a resource's register and space must be constants");
            };
            let mut resource = Resource {
                count: if count == 0 { u32::MAX } else { count },
                ..describe(func.ty(inst), func.blame(inst), &module.types)?
            };
            resource.name = func.name_of(inst).cloned().unwrap_or(resource.name);
            let known = if kind == BINDING {
                (resource.space, resource.register) = (first, second);
                resources
                    .iter()
                    .position(|known| (known.class, known.space, known.register) == (resource.class, first, second))
            } else {
                resource.space = second;
                resource.register = first_free_register(&resource, resources);
                implicit.iter().find(|&&(order, _)| order == first).map(|&(_, id)| id)
            };
            let id = known.unwrap_or(resources.len());
            if known.is_none() {
                resources.push(resource);
                implicit.extend((kind == IMPLICIT_BINDING).then_some((first, id)));
            }
            bindings[inst] = Some(id);
        }
    }
    for inst in func.all_insts().filter(|&inst| calls(func, inst, UPDATE_COUNTER, module)) {
        func.args(inst)
            .first()
            .and_then(|&handle| bindings[handle])
            .into_iter()
            .for_each(|id: usize| resources[id].has_counter = true);
    }
    Ok(Bindings(bindings))
}

fn first_free_register(wanted: &Resource, taken: &[Resource]) -> u32 {
    let rivals = || taken.iter().filter(|other| (other.class, other.space) == (wanted.class, wanted.space));
    let is_free = |&first: &u32| {
        rivals().all(|other| other.last_register() < first || first.saturating_add(wanted.count) <= other.register)
    };
    rivals().map(|other| other.last_register().saturating_add(1)).chain([0]).filter(is_free).min().unwrap_or(0)
}

/// Reads `target("dx.RawBuffer", T, writable, ...)` and its kin.
fn describe(handle: Type, span: Span, types: &Types) -> Result<Resource> {
    let (Type::Foreign(foreign), Some(element)) = (handle, element_of(handle, types)) else {
        bail!(span, "this kind of resource is not supported");
    };
    let spelling = types.foreign_spelling(foreign);
    let is_set = |from_end: usize| spelling.trim_end_matches(')').rsplit(", ").nth(from_end) == Some("1");
    let class = |is_writable| if is_writable { Class::Uav } else { Class::Srv };
    let size = types.size(element).min(u32::MAX.into()) as u32;
    let (class, kind, contents) = match spelling.split('"').nth(1) {
        Some("dx.RawBuffer") if element == Type::I8 => (class(is_set(1)), Kind::RawBuffer, Contents::Unstated),
        Some("dx.RawBuffer") => (class(is_set(1)), Kind::StructuredBuffer, Contents::Bytes(size)),
        Some("dx.TypedBuffer") if matches!(element.bits(), 16 | 32) && element.lanes() <= 4 => {
            (class(is_set(2)), Kind::TypedBuffer, Contents::Texels { ty: element, signed: is_set(0) })
        }
        Some("dx.CBuffer") => (Class::Constants, Kind::Constants, Contents::Bytes(size)),
        _ => bail!(span, "the resource type '{spelling}' is not supported"),
    };
    Ok(Resource { contents, ..Resource::new("resource".into(), class, kind, 0) })
}

impl Bindings {
    fn resource(&self, lowering: &mut Lowering<'_, '_>, handle: Value) -> Result<(usize, Value)> {
        let Some(id) = self.0[handle] else {
            bail!(lowering.place_of_error(), "DXIL cannot choose between resources while it runs");
        };
        let index = lowering.arg(handle, 3);
        Ok((id, lowering.indexed_handle(id, index)))
    }

    /// The memory that a `getpointer` call points into, and for a raw buffer, the byte offset there.
    pub(crate) fn element(&self, lowering: &mut Lowering<'_, '_>, call: Value) -> Result<(Memory, Option<Value>)> {
        let [handle, index] = lowering.operands(call);
        let (id, handle) = self.resource(lowering, handle)?;
        let Resource { kind, contents, class, .. } = lowering.interface.resources[id];
        Ok(match (kind, contents) {
            (Kind::RawBuffer, _) => (Memory::Buffer { resource: id, handle, element: None }, Some(index)),
            (Kind::Constants, _) => (Memory::Constants { handle }, None),
            (_, Contents::Texels { ty, .. }) => {
                (Memory::Texel { handle, element: index, ty, is_writable: class == Class::Uav }, None)
            }
            _ => (Memory::Buffer { resource: id, handle, element: Some(index) }, None),
        })
    }

    /// Lowers a call that gives no pointer.
    pub(crate) fn lower_call(&self, lowering: &mut Lowering<'_, '_>, inst: Value) -> Result<Rewrite> {
        if self.0[inst].is_some() {
            return Ok(Rewrite::Remove);
        }
        if calls(lowering, inst, DIMENSIONS, lowering.module) {
            let ((_, handle), level) = (self.resource(lowering, lowering.arg(inst, 0))?, lowering.unused(Type::I32));
            let sizes = lowering.call(Operation::GetDimensions, Type::Void, &[handle, level]);
            return Ok(Rewrite::Replace(lowering.field(sizes, 0)));
        }
        if !calls(lowering, inst, UPDATE_COUNTER, lowering.module) {
            return Ok(Rewrite::Keep);
        }
        let [handle, step] = lowering.operands(inst);
        let (_, handle) = self.resource(lowering, handle)?;
        Ok(Rewrite::Replace(lowering.call(Operation::BufferUpdateCounter, Type::Void, &[handle, step])))
    }
}

impl Lowering<'_, '_> {
    /// Lowers a call that concerns no resource, and refuses one that we do not know.
    pub(crate) fn hlsl_intrinsic(&mut self, inst: Value, callee: Func) -> Result<Rewrite> {
        let (ty, args) = (self.ty(inst), self.copy_args(inst));
        let is = |name| calls(self, inst, name, self.module);
        let takes_handle = match args.len() {
            1 => is(DIMENSIONS),
            2 => is(GET_POINTER) || is(UPDATE_COUNTER),
            _ => false,
        };
        if takes_handle || is(BINDING) || is(IMPLICIT_BINDING) {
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
