//! What a kernel takes, in the terms that a person gives arguments in.

use ir::{
    AddressSpace, Effects, Extension, Field, Function, ImageType, Intrinsic, Module, Op, Param, Shape, Type, Types,
    Value,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub required_group_size: Option<[u32; 3]>,
    /// The highest dimension whose id the kernel asks for, from 1.
    pub dimensions: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    /// Such as `float4*`.
    pub spelling: String,
    pub kind: ParameterKind,
    /// Of the value, or of an element.
    pub shape: Shape,
    /// False where the kernel is known to do no such thing.
    pub is_read: bool,
    pub is_written: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ParameterKind {
    Buffer,
    Value,
    Local,
    Image(ImageType),
    Sampler,
}

impl Signature {
    pub fn of(kernel: &Function, module: &Module) -> Signature {
        let asked = kernel.all_insts().filter_map(|inst| match kernel.op(inst) {
            Op::Intrinsic(Intrinsic::GlobalId | Intrinsic::LocalId | Intrinsic::GroupId) => {
                Some(kernel.constant_arg(inst, 0) as u32 + 1)
            }
            _ => None,
        });
        Signature {
            name: kernel.name.to_string(),
            parameters: kernel
                .params
                .iter()
                .enumerate()
                .map(|(index, param)| parameter(kernel, module, index, param))
                .collect(),
            required_group_size: kernel.attributes.required_group_size,
            dimensions: asked.max().unwrap_or(1),
        }
    }
}

fn parameter(kernel: &Function, module: &Module, index: usize, param: &Param) -> Parameter {
    let ty = kernel.ty(param.value);
    let kind = match ty {
        _ if param.by_value.is_some() => ParameterKind::Value,
        Type::Ptr(AddressSpace::Local) => ParameterKind::Local,
        Type::Ptr(_) => ParameterKind::Buffer,
        Type::Image(image) => ParameterKind::Image(image),
        Type::Sampler => ParameterKind::Sampler,
        _ => ParameterKind::Value,
    };
    let is_own = |pointer: Value| passes::underlying_object(kernel, pointer).is_none_or(|object| object == param.value);
    let reaches = |inst: &Value| {
        kernel
            .args(*inst)
            .iter()
            .any(|&arg| arg == param.value || (kernel.ty(arg).address_space().is_some() && is_own(arg)))
    };
    let users: Vec<Value> =
        kernel.all_insts().filter(|&inst| kernel.effects(inst, module) != Effects::None).filter(reaches).collect();
    let accessed =
        users.iter().find(|&&inst| kernel.accessed_pointer(inst).is_some()).map(|&inst| kernel.accessed_type(inst));
    let texel = users.iter().find_map(|&inst| match kernel.op(inst) {
        Op::Intrinsic(Intrinsic::ImageRead | Intrinsic::ImageSample) => Some(kernel.ty(inst)),
        Op::Intrinsic(Intrinsic::ImageWrite) => Some(kernel.ty(kernel.arg(inst, 2))),
        _ => None,
    });
    let guessed = match kind {
        ParameterKind::Buffer | ParameterKind::Local => accessed.unwrap_or(Type::I32),
        ParameterKind::Image(_) => texel.unwrap_or(Type::Float.by(4)),
        _ => param.by_value.unwrap_or(ty),
    };
    let declared = param.declared.as_ref().filter(|declared| !matches!(declared.shape, Shape::Opaque { .. }));
    let is_only_write = |&inst: &Value| matches!(kernel.op(inst), Op::Store(_) | Op::Intrinsic(Intrinsic::ImageWrite));
    Parameter {
        name: kernel.name_of(param.value).map_or_else(|| format!("arg{index}"), |name| name.to_string()),
        spelling: param.declared.as_ref().map_or_else(String::new, |declared| declared.spelling.clone()),
        kind,
        shape: declared.map_or_else(
            || shape_of(guessed, param.extension != Extension::Zero, indirect_type(kernel), &module.types),
            |declared| declared.shape.clone(),
        ),
        is_read: !users.iter().all(is_only_write),
        is_written: !param.read_only && users.iter().any(|&inst| kernel.effects(inst, module) == Effects::Writes),
    }
}

/// IR's pointers have no element type, so this guesses one for those that a kernel finds in its arguments.
fn indirect_type(kernel: &Function) -> Type {
    let is_indirect = |pointer: Value| passes::underlying_object(kernel, pointer).is_none();
    let accesses = kernel.all_insts().filter(|&inst| kernel.accessed_pointer(inst).is_some_and(is_indirect));
    accesses.map(|inst| kernel.accessed_type(inst)).find(|ty| ty.is_int() || ty.is_float()).unwrap_or(Type::I32)
}

/// `pointee` is what the pointers within the type lead to.
fn shape_of(ty: Type, signed: bool, pointee: Type, types: &Types) -> Shape {
    match ty {
        Type::Ptr(AddressSpace::Global | AddressSpace::Constant | AddressSpace::Generic) if types.size(ty) == 8 => {
            Shape::Pointer { element: Box::new(shape_of(pointee, true, Type::I32, types)) }
        }
        Type::Array(array) => {
            let (element, length) = types.array_parts(array);
            Shape::Array { element: Box::new(shape_of(element, signed, pointee, types)), length }
        }
        Type::Struct(_) if types.size(ty) <= 1 << 16 => {
            let field = |index: u64| {
                let (member, offset) = types.member(ty, index);
                Field { name: index.to_string().into(), offset, shape: shape_of(member, signed, pointee, types) }
            };
            Shape::Record { fields: (0..types.member_count(ty)).map(field).collect(), size: types.size(ty) }
        }
        _ if matches!(ty.bits(), 8 | 16 | 32 | 64) => Shape::Number { ty, signed },
        Type::Int(bits @ ..=64) => Shape::Number { ty: Type::Int(bits.next_power_of_two().max(8)), signed: false },
        _ => Shape::Opaque { size: types.size(ty) },
    }
}
