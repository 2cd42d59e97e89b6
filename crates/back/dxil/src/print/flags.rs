//! The optional features that a shader says it needs.

use ir::{AddressSpace, BinaryOp, CastOp, Op, Type, Value};

use crate::operations::Operation;
use crate::resources::{Class, Kind};
use crate::shader::Shader;

const DOUBLES: u64 = 0x4;
const RAW_BUFFERS: u64 = 0x10;
const NATIVE_16_BIT_TYPES: u64 = 0x80_0020;
const DOUBLE_EXTENSIONS: u64 = 0x40;
const WIDE_TYPED_LOADS: u64 = 0x2000;
const MANY_UAVS: u64 = 0x8000;
const WAVE_OPERATIONS: u64 = 0x8_0000;
const INT64: u64 = 0x10_0000;
const GROUPSHARED_INT64_ATOMICS: u64 = 0x1000_0000;
const RESOURCES_DO_NOT_ALIAS: u64 = 1 << 33;

/// The validator works these out too, and wants exactly the same.
pub(super) fn shader_flags(shader: &Shader) -> u64 {
    let resources = &shader.interface.resources;
    let uavs: u64 =
        resources.iter().filter(|resource| resource.class == Class::Uav).map(|uav| u64::from(uav.count)).sum();
    let has_raw = resources.iter().any(|resource| matches!(resource.kind, Kind::RawBuffer | Kind::StructuredBuffer));
    let bound = if has_raw { RAW_BUFFERS } else { 0 } | if uavs > 8 { MANY_UAVS } else { 0 };
    let typed_loads = if shader.interface.loads_wide_texels { WIDE_TYPED_LOADS } else { 0 };
    let flags =
        shader.func().all_insts().fold(bound | typed_loads, |flags, inst| flags | instruction_flags(shader, inst));
    // From 6.7 the validator assumes this flag where there is no other. Then there are only images, which never overlap.
    if flags == 0 && uavs > 0 && shader.interface.minor_version >= 7 { RESOURCES_DO_NOT_ALIAS } else { flags }
}

fn instruction_flags(shader: &Shader, inst: Value) -> u64 {
    let func = shader.func();
    let of_type = |&value: &Value| match func.ty(value) {
        Type::Double => DOUBLES,
        Type::Half | Type::I16 => NATIVE_16_BIT_TYPES,
        Type::I64 => INT64,
        _ => 0,
    };
    let types = func.args(inst).iter().map(of_type).fold(of_type(&inst), |all, one| all | one);
    types
        | match func.op(inst) {
            Op::Binary(BinaryOp::FDiv)
            | Op::Cast(CastOp::UiToFp | CastOp::SiToFp | CastOp::FpToUi | CastOp::FpToSi)
                if types & DOUBLES != 0 =>
            {
                DOUBLE_EXTENSIONS
            }
            Op::AtomicRmw(..) | Op::CmpXchg(_)
                if types & INT64 != 0 && func.ty(func.arg(inst, 0)) == Type::Ptr(AddressSpace::Local) =>
            {
                GROUPSHARED_INT64_ATOMICS
            }
            _ if Operation::Fma.gives(func, inst) => DOUBLE_EXTENSIONS,
            Op::Call(callee) if shader.module.functions[callee].name.starts_with("dx.op.wave") => WAVE_OPERATIONS,
            _ => 0,
        }
}
