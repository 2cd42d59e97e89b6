//! Binds resources, makes their handles, and reads constant buffers.

use ir::{Type, Value};

use crate::lowering::{Lowering, named_struct};
use crate::operations::Operation;
use crate::resources::{Class, Contents, Kind, Resource};

impl Lowering<'_, '_> {
    /// The index of the resource at this one's register, which is added if there is none.
    pub(crate) fn bind(&mut self, resource: Resource) -> usize {
        let resources = &mut self.interface.resources;
        let place = |resource: &Resource| (resource.class, resource.space, resource.register);
        resources.iter().position(|known| place(known) == place(&resource)).unwrap_or_else(|| {
            resources.push(resource);
            resources.len() - 1
        })
    }

    pub(crate) fn handle(&mut self, resource: usize) -> Value {
        let first = self.i32(0);
        self.indexed_handle(resource, first)
    }

    /// The handle of one of an array of resources.
    pub(crate) fn indexed_handle(&mut self, resource: usize, index: Value) -> Value {
        if self.as_bits(index).is_none() {
            return self.create_handle(resource, index);
        }
        if let Some(&known) = self.interface.built.handles.get(&(resource, index)) {
            return known;
        }
        let handle = self.in_prologue(&mut |this| this.create_handle(resource, index));
        self.interface.built.handles.insert((resource, index), handle);
        handle
    }

    fn create_handle(&mut self, id: usize, index: Value) -> Value {
        let resource = self.interface.resources[id].clone();
        let (class, may_differ) = (self.byte(resource.class as u64), self.as_bits(index).is_none());
        let register = match self.as_bits(index) {
            Some(index) => self.constant(Type::I32, index + u64::from(resource.register)),
            None => self.binary_imm(ir::BinaryOp::Add, index, resource.register.into()),
        };
        let may_differ = self.bool(may_differ);
        let handle = if self.interface.minor_version < 6 {
            let range = self.interface.resources[..id].iter().filter(|other| other.class == resource.class).count();
            let range = self.i32(range as i32);
            self.call(Operation::CreateHandle, Type::Void, &[class, range, register, may_differ])
        } else {
            let [first, last, space] =
                [resource.register, resource.last_register(), resource.space].map(|word| self.i32(word as i32));
            let binding = self.record("ResBind", &[first, last, space, class]);
            let bare = self.call(Operation::CreateHandleFromBinding, Type::Void, &[binding, register, may_differ]);
            let properties = resource.properties().map(|word| self.i32(word as i32));
            let properties = self.record("ResourceProperties", &properties);
            self.call(Operation::AnnotateHandle, Type::Void, &[bare, properties])
        };
        self.set_name(handle, Some(resource.name));
        handle
    }

    fn record(&mut self, name: &str, fields: &[Value]) -> Value {
        let types = fields.iter().map(|&field| self.ty(field)).collect();
        let ty = named_struct(name, types, &mut self.module.types);
        self.aggregate(ty, fields)
    }

    /// The constant buffer at `b0`, with the launch's geometry and the arguments that are passed by value.
    pub(crate) fn launch_buffer(&mut self) -> Value {
        let resource = Resource::new("launch".into(), Class::Constants, Kind::Constants, 0);
        let resource = self.bind(Resource { contents: Contents::Bytes(self.interface.launch_bytes), ..resource });
        self.handle(resource)
    }

    /// A word of a constant buffer, as an `i32` or a `float`.
    pub(crate) fn constant_word(&mut self, handle: Value, index: u64, ty: Type) -> Value {
        let row = self.constant(Type::I32, index / 4);
        let known = self.interface.built.rows.get(&(handle, row, ty)).copied();
        let load = &mut |this: &mut Self| this.call(Operation::CBufferLoadLegacy, ty, &[handle, row]);
        let loaded = match known {
            Some(loaded) => loaded,
            // One of an array of buffers may have its handle outside the prologue.
            None if !self.interface.built.handles.values().any(|&known| known == handle) => load(self),
            None => {
                let loaded = self.in_prologue(load);
                self.interface.built.rows.insert((handle, row, ty), loaded);
                loaded
            }
        };
        self.field(loaded, index as usize % 4)
    }
}
