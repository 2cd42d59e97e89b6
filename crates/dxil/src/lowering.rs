//! The builder that a shader's lowering passes share.

use std::ops::{Deref, DerefMut};

use ir::{AddressSpace, Builder, Func, Function, Module, Op, Operands, Span, Type, Types, Value};
use rustc_hash::FxHashMap;

use crate::operations::{Gives, Operation};
use crate::resources::{Class, Contents, Kind, Resource};
use crate::shader::Interface;

/// What lowering builds once for a shader.
#[derive(Default)]
pub(crate) struct Built {
    functions: FxHashMap<(&'static str, Type), Func>,
    handles: FxHashMap<(usize, Value), Value>,
    rows: FxHashMap<(Value, Value, Type), Value>,
    placeholders: Vec<Value>,
}

/// A builder that also calls `dx.op` functions and binds resources.
pub(crate) struct Lowering<'a, 'f> {
    pub(crate) builder: &'a mut Builder<'f>,
    pub(crate) module: &'a mut Module,
    pub(crate) interface: &'a mut Interface,
}

impl<'f> Deref for Lowering<'_, 'f> {
    type Target = Builder<'f>;

    fn deref(&self) -> &Builder<'f> {
        self.builder
    }
}

impl<'f> DerefMut for Lowering<'_, 'f> {
    fn deref_mut(&mut self) -> &mut Builder<'f> {
        self.builder
    }
}

impl Lowering<'_, '_> {
    pub(crate) fn place_of_error(&self) -> Span {
        self.builder.span.or(self.builder.func.span)
    }

    /// `overload` is void for a function that has only one form.
    pub(crate) fn call(&mut self, operation: Operation, overload: Type, operands: &[Value]) -> Value {
        let row = operation.row();
        let args: Operands = std::iter::once(self.i32(row.number.into())).chain(operands.iter().copied()).collect();
        let callee = *self.interface.built.functions.entry((row.class, overload)).or_insert_with(|| {
            let name = format!("dx.op.{}{}", row.class, overload_suffix(overload));
            let mut declaration = Function::new(name.into(), result_type(row.gives, overload, &mut self.module.types));
            declaration.attributes.effects = row.effects;
            args.iter().for_each(|&arg| _ = declaration.add_param(self.builder.ty(arg)));
            self.module.find_function(&declaration.name).unwrap_or_else(|| self.module.functions.push(declaration))
        });
        self.builder.push(Op::Call(callee), self.module.functions[callee].result, &args)
    }

    pub(crate) fn field(&mut self, result: Value, index: usize) -> Value {
        self.builder.member(result, index as u64, &self.module.types)
    }

    pub(crate) fn byte(&mut self, value: u64) -> Value {
        self.constant(Type::I8, value)
    }

    /// An operand that an operation ignores, and that the validator wants undefined. It is a parameter, so that
    /// it stays apart from the program's own undefined values, which the validator refuses.
    pub(crate) fn unused(&mut self, ty: Type) -> Value {
        let known = self.interface.built.placeholders.iter().copied().find(|&value| self.ty(value) == ty);
        known.unwrap_or_else(|| {
            let value = self.add_param(ty).value;
            self.set_name(value, Some("unused".into()));
            self.interface.built.placeholders.push(value);
            value
        })
    }

    /// The values, then unused operands of their type up to `count`.
    pub(crate) fn padded(&mut self, values: &[Value], count: usize) -> Operands {
        let mut operands = Operands::from_slice(values);
        while operands.len() < count {
            operands.push(self.unused(self.ty(values[0])));
        }
        operands
    }

    pub(crate) fn in_prologue(&mut self, build: &mut dyn FnMut(&mut Self) -> Value) -> Value {
        let prologue = self.interface.prologue;
        let resumed = std::mem::replace(&mut self.builder.block, prologue);
        let jump = if resumed == prologue { None } else { self.blocks[prologue].insts.pop() };
        let value = build(self);
        self.blocks[prologue].insts.extend(jump);
        self.builder.block = resumed;
        value
    }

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

fn overload_suffix(overload: Type) -> String {
    match overload {
        Type::Void => String::new(),
        _ => format!(".{}{}", if overload.is_float() { 'f' } else { 'i' }, overload.bits()),
    }
}

fn result_type(gives: Gives, overload: Type, types: &mut Types) -> Type {
    let (name, fields) = match gives {
        Gives::Nothing => return Type::Void,
        Gives::Overload => return overload,
        Gives::Word => return Type::I32,
        Gives::Bool => return Type::BOOL,
        Gives::Handle => ("Handle".into(), vec![Type::Ptr(AddressSpace::Private)]),
        Gives::Texel => {
            (format!("ResRet{}", overload_suffix(overload)), vec![overload, overload, overload, overload, Type::I32])
        }
        Gives::Row => (format!("CBufRet{}", overload_suffix(overload)), vec![overload; 4]),
        Gives::Dimensions => ("Dimensions".into(), vec![Type::I32; 4]),
        Gives::FourWords => ("fouri32".into(), vec![Type::I32; 4]),
        Gives::TwoWords => ("splitdouble".into(), vec![Type::I32; 2]),
    };
    named_struct(&name, fields, types)
}

fn named_struct(name: &str, fields: Vec<Type>, types: &mut Types) -> Type {
    let name = format!("dx.types.{name}");
    let known = types.structs().find(|(_, data)| data.name.as_deref() == Some(&name));
    known.map(|(id, _)| Type::Struct(id)).unwrap_or_else(|| types.structure(Some(name.into()), fields, false))
}
