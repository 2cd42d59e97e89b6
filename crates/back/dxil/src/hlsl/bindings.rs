//! The resources that an HLSL shader binds, and the calls that take their handles.

use cranelift_entity::SecondaryMap;
use ir::{Result, Rewrite, Span, Type, Types, Value, bail};

use super::{BINDING, DIMENSIONS, IMPLICIT_BINDING, UPDATE_COUNTER, calls, element_of};
use crate::lowering::Lowering;
use crate::memory::Memory;
use crate::operations::Operation;
use crate::resources::{Class, Contents, Kind, Resource};
use crate::shader::Shader;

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
