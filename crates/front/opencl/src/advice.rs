//! What to say of the names that come from features that we lack, or from other languages.

use c_sema::Advice;

/// Each row has the names that belong to a feature. A `*` stands for any start or end.
const UNSUPPORTED: &[(&str, &str)] = &[
    ("pipe reserve_id_t *_pipe get_pipe_* is_valid_reserve_id", "pipes"),
    (
        "queue_t ndrange_* clk_event_t enqueue_kernel enqueue_marker get_default_queue create_user_event retain_event \
        release_event get_kernel_*",
        "device-side enqueue",
    ),
    ("intel_sub_group_*", "cl_intel_subgroups"),
    ("sub_group_clustered_*", "clustered sub-group functions"),
    ("dot_acc_sat* dot_4x8packed_*", "cl_khr_integer_dot_product"),
    ("clock_read_*", "cl_khr_kernel_clock"),
    ("*_msaa_t *_msaa_depth_t get_image_num_samples", "cl_khr_gl_msaa_sharing"),
    ("get_image_num_mip_levels", "cl_khr_mipmap_image"),
];

/// Likewise, the names that come from other languages.
const FOREIGN: &[(&str, &str)] = &[
    (
        "__global__ __device__ __shared__ __syncthreads threadIdx blockIdx blockDim gridDim make_float* make_int*",
        "; this looks like CUDA, not OpenCL C",
    ),
    ("template class namespace using constexpr nullptr new static_cast", "; this looks like C++, not OpenCL C"),
    (
        "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t",
        "; OpenCL's 'char', 'short', 'int' and 'long' have 8, 16, 32 and 64 bits",
    ),
];

fn find_row(rows: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    let fits = |pattern: &str| match pattern.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => name == pattern,
    };
    rows.iter().find(|(patterns, _)| patterns.split(' ').any(fits)).map(|&(_, text)| text)
}

pub(crate) fn advice(name: &str) -> Option<Advice> {
    find_row(UNSUPPORTED, name).map(Advice::Unsupported).or_else(|| find_row(FOREIGN, name).map(Advice::Hint))
}
