//! The typedefs and enumerators that every program has, unless it declares the name itself.

use builtins::{Number, Scalar};
use c_sema::{Binding, Qualified, Ty};
use ir::{ImageAccess, ImageDimension, ImageType};

pub(crate) fn predeclared(name: &str) -> Option<Binding> {
    let image = |dimension, arrayed, depth| {
        Ty::Image(ImageType { dimension, arrayed, depth, multisampled: false, access: ImageAccess::Read })
    };
    let enumerator = |value| Some(Binding::Enumerator(Scalar::Int, value));
    let ty = match name {
        "false" => return Some(Binding::Enumerator(Scalar::Bool, 0)),
        "true" => return Some(Binding::Enumerator(Scalar::Bool, 1)),
        "memory_order_relaxed" | "memory_scope_work_item" => return enumerator(0),
        "memory_scope_work_group" => return enumerator(1),
        "memory_order_acquire" | "memory_scope_device" => return enumerator(2),
        "memory_order_release" | "memory_scope_all_svm_devices" | "memory_scope_all_devices" => return enumerator(3),
        "memory_order_acq_rel" | "memory_scope_sub_group" => return enumerator(4),
        "memory_order_seq_cst" => return enumerator(5),
        "size_t" | "uintptr_t" | "atomic_size_t" | "atomic_uintptr_t" => Ty::SIZE,
        "ptrdiff_t" | "intptr_t" | "atomic_ptrdiff_t" | "atomic_intptr_t" => Ty::LONG,
        "atomic_flag" | "memory_order" | "memory_scope" => Ty::INT,
        "cl_mem_fence_flags" => Ty::scalar(Scalar::UInt),
        "counter32_t" => Ty::COUNTER,
        "sampler_t" => Ty::Sampler,
        "event_t" => Ty::Event,
        "image1d_t" => image(ImageDimension::One, false, false),
        "image1d_array_t" => image(ImageDimension::One, true, false),
        "image1d_buffer_t" => image(ImageDimension::Buffer, false, false),
        "image2d_t" => image(ImageDimension::Two, false, false),
        "image2d_array_t" => image(ImageDimension::Two, true, false),
        "image2d_depth_t" => image(ImageDimension::Two, false, true),
        "image2d_array_depth_t" => image(ImageDimension::Two, true, true),
        "image3d_t" => image(ImageDimension::Three, false, false),
        "atomic_int" | "atomic_uint" | "atomic_long" | "atomic_ulong" | "atomic_float" | "atomic_double" => {
            Ty::Number(Number::from_name(&name["atomic_".len()..])?)
        }
        _ => Ty::Number(Number::from_name(name)?),
    };
    Some(Binding::Type(Qualified { is_atomic: name.starts_with("atomic_"), ..ty.into() }))
}
