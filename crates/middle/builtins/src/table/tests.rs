//! Every overload of every row is found by its own types, and lowers to valid IR.

use ir::{
    AddressSpace, Builder, Flags, Function, ImageAccess, ImageDimension, ImageType, Module, PointerWidths, Span, Type,
};

use crate::signature::{Bindings, Signature, Slot};
use crate::{Builtin, Environment, Scalar, ValueType};

fn ir_type(ty: ValueType) -> Type {
    match ty {
        ValueType::Number(number) => number.ir(),
        ValueType::Pointer { space, .. } => Type::Ptr(space),
        ValueType::Image(image) => Type::Image(image),
        ValueType::Sampler => Type::Sampler,
        ValueType::Event => Type::Event,
        ValueType::Void | ValueType::Other => Type::Void,
    }
}

fn names(row_name: &str) -> Vec<String> {
    let fill = |parts: &[&str]| parts.iter().map(|part| row_name.replace('#', part)).collect();
    let each_type = |modes: &[&str]| {
        let with_modes =
            |scalar: Scalar| modes.iter().map(move |mode| row_name.replace('#', &[scalar.name(), mode].concat()));
        Scalar::ALL.into_iter().flat_map(with_modes).filter(|name| Builtin::find(name).is_some()).collect()
    };
    match row_name {
        "convert_#" => each_type(&["", "_sat", "_rtp", "4_rtz", "4_sat_rtn"]),
        "as_#" => each_type(&["", "2", "3", "4"]),
        "work_group_#" | "sub_group_#" => fill(&["reduce_min", "scan_exclusive_add", "scan_inclusive_logical_and"]),
        "vstore_half#" | "vstorea_half#" => fill(&["", "3_rtz", "16_rtp"]),
        _ if row_name.ends_with('#') => fill(&["2", "3", "16"]),
        _ => vec![row_name.to_owned()],
    }
}

/// Gives false for an overload that OpenCL leaves out.
fn check(name: &str, builtin: Builtin, signature: Signature, bindings: Bindings) -> bool {
    let argument = |slot| match slot {
        Slot::Value(letter) => bindings.value_type(letter),
        Slot::Pointer { pointee, .. } => {
            ValueType::Pointer { pointee: bindings.number(pointee), space: AddressSpace::Global }
        }
    };
    let mut types: Vec<ValueType> = signature.params().map(argument).collect();
    if let [ValueType::Pointer { space, .. }, _, _, .., ValueType::Event] = &mut types[..] {
        *space = AddressSpace::Local;
    }
    if !builtin.is_declared(bindings, &types) {
        return false;
    }
    let overload = builtin.resolve(&types).unwrap_or_else(|mismatch| panic!("{name}{types:?}: {mismatch:?}"));
    assert_eq!(overload.params[..], types[..], "{name}");

    let (mut module, result) = (Module::new(PointerWidths::ALL_64), ir_type(overload.result));
    let mut func = Function::new("caller".into(), result);
    let args: Vec<_> = types.iter().map(|&ty| func.add_param(ir_type(ty)).value).collect();
    let entry = func.add_block(None);
    let mut builder = Builder::new(&mut func, entry, Span::NONE);
    let value =
        overload.lower(&mut builder, &args, result, Environment { module: &mut module, float_flags: Flags::empty() });
    builder.ret(value);
    module.functions.push(func);
    ir::verify(&module).unwrap_or_else(|error| panic!("{name}{types:?}: {error:?}"));
    true
}

#[test]
fn every_overload_lowers() {
    let image = ImageType {
        dimension: ImageDimension::Three,
        arrayed: true,
        depth: false,
        multisampled: false,
        access: ImageAccess::ReadWrite,
    };
    for (row, name) in super::rows().flat_map(|row| names(row.name).into_iter().map(move |name| (row, name))) {
        let builtin = Builtin::find(&name).unwrap();
        let lanes = (1..=16)
            .filter(|&lanes| row.types.has_lanes(lanes) && builtin.modifiers.lanes.is_none_or(|named| named == lanes));
        let mut checked = 0;
        let scalars =
            || row.types.scalars().filter(|&scalar| builtin.modifiers.scalar.is_none_or(|only| only == scalar));
        for varying in lanes.flat_map(|lanes| scalars().map(move |scalar| scalar.by(lanes))) {
            let bindings = Bindings { named: builtin.modifiers.named, image: Some(image), ..Bindings::new(varying) };
            checked += builtin.signatures().filter(|&signature| check(&name, builtin, signature, bindings)).count();
        }
        assert!(checked > 0, "{name}");
    }
}
