//! What to say of a name that means nothing.

use builtins::Scalar;

use super::scope::Namespace;
use super::{Binding, Parser};
use c_preprocess::report::Reported;
use c_preprocess::token::{At, Symbol};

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

impl Parser<'_, '_> {
    /// Reports a name that means nothing, with a near one if there is any, and keeps quiet about it from then on.
    #[cold]
    pub(super) fn undeclared(&mut self, name: Symbol, at: At, complaint: &str) -> Reported {
        let text = self.name(name);
        let message = match (find_row(UNSUPPORTED, text), find_row(FOREIGN, text)) {
            (Some(feature), _) => format!("'{text}' belongs to {feature}, which Kernelscope does not support"),
            (_, Some(advice)) => format!("{complaint} '{text}'{advice}"),
            _ => {
                let declared = self.scopes.names().take(2000).map(|name| self.name(name));
                let given = Scalar::ALL.into_iter().map(Scalar::name).chain(builtins::names());
                let advice = suggestion(text, &mut declared.chain(given.map(|name| -> &str { name })));
                format!("{complaint} '{text}'{advice}")
            }
        };
        self.scopes.bind(Namespace::Ordinary, name, Binding::Invalid, at);
        self.error(at, message)
    }
}

/// The end of a message that offers the nearest candidate, or nothing.
pub(crate) fn suggestion(name: &str, candidates: &mut dyn Iterator<Item = &str>) -> String {
    let most = (name.len() / 3).min(4);
    let near = candidates.filter(|other| *other != name && other.len().abs_diff(name.len()) <= most && name.len() < 64);
    let nearest = near.map(|other| (edit_distance(name, other), other)).min_by_key(|&(distance, _)| distance);
    nearest
        .filter(|&(distance, _)| distance <= most)
        .map_or(String::new(), |(_, other)| format!("; did you mean '{other}'?"))
}

fn edit_distance(first: &str, second: &str) -> usize {
    let mut row: Vec<usize> = (0..=second.len()).collect();
    for (index, a) in first.bytes().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], index + 1);
        for (column, b) in second.bytes().enumerate() {
            let distance = (diagonal + usize::from(a != b)).min(row[column].min(row[column + 1]) + 1);
            diagonal = std::mem::replace(&mut row[column + 1], distance);
        }
    }
    row[second.len()]
}
