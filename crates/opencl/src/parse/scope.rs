//! What names mean, block by block.

use builtins::{Number, Scalar};
use cranelift_entity::SecondaryMap;
use ir::{ImageAccess, ImageDimension, ImageType};

use super::Parser;
use crate::ast::{FunctionId, VariableId};
use crate::report::{Checked, Reported};
use crate::token::{At, Symbol};
use crate::types::{Qualified, Ty};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Binding {
    Variable(VariableId),
    Function(FunctionId),
    /// A typedef, or a tag.
    Type(Qualified),
    Enumerator(Scalar, u64),
    /// A name that was reported as undeclared, or whose declaration was wrong.
    Invalid,
}

#[derive(Clone, Copy)]
pub(super) enum Namespace {
    Ordinary,
    Tag,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub binding: Binding,
    pub at: At,
    name: Symbol,
    namespace: Namespace,
    shadows: Option<u32>,
}

#[derive(Default)]
pub(super) struct Scopes {
    entries: Vec<Entry>,
    /// Where each open block's entries start.
    starts: Vec<usize>,
    /// For each namespace, the entry that a name has now.
    visible: SecondaryMap<Symbol, [Option<u32>; 2]>,
}

impl Scopes {
    pub(super) fn depth(&self) -> usize {
        self.starts.len()
    }

    pub(super) fn enter(&mut self) {
        self.starts.push(self.entries.len());
    }

    pub(super) fn leave(&mut self) {
        let start = self.starts.pop().expect("a scope is open");
        for entry in self.entries.drain(start..).rev() {
            self.visible[entry.name][entry.namespace as usize] = entry.shadows;
        }
    }

    pub(super) fn leave_to(&mut self, depth: usize) {
        (depth..self.depth()).for_each(|_| self.leave());
    }

    pub(super) fn bind(&mut self, namespace: Namespace, name: Symbol, binding: Binding, at: At) {
        let shadows = self.visible[name][namespace as usize].replace(self.entries.len() as u32);
        self.entries.push(Entry { binding, at, name, namespace, shadows });
    }

    pub(super) fn find(&self, namespace: Namespace, name: Symbol) -> Option<Entry> {
        self.visible[name][namespace as usize].map(|index| self.entries[index as usize])
    }

    pub(super) fn find_in_this_block(&self, namespace: Namespace, name: Symbol) -> Option<Entry> {
        let index = self.visible[name][namespace as usize]? as usize;
        (index >= self.starts.last().copied().unwrap_or(0)).then(|| self.entries[index])
    }
}

impl Parser<'_, '_> {
    pub(super) fn lookup(&self, name: Symbol) -> Option<Binding> {
        self.scopes.find(Namespace::Ordinary, name).map(|entry| entry.binding).or_else(|| predeclared(self.name(name)))
    }

    /// Declares a name that the block must not have yet, except as the same typedef.
    pub(super) fn declare(&mut self, name: Symbol, binding: Binding, at: At) -> Checked {
        match self.scopes.find_in_this_block(Namespace::Ordinary, name) {
            Some(old) if old.binding != binding && old.binding != Binding::Invalid => {
                Err(self.redefinition(at, old.at))
            }
            _ => {
                self.scopes.bind(Namespace::Ordinary, name, binding, at);
                Ok(())
            }
        }
    }

    #[cold]
    pub(super) fn redefinition(&mut self, at: At, previous: At) -> Reported {
        let message = format!("redefinition of '{}'", self.spelling(at));
        self.error_with_notes(at, message, vec![(Some(previous), "previous definition is here".to_owned())])
    }

    /// Reports a name that means nothing, with a near one if there is any, and keeps quiet about it from then on.
    #[cold]
    pub(super) fn undeclared(&mut self, name: Symbol, at: At, complaint: &str) -> Reported {
        let text = self.name(name);
        let message = if let Some(feature) = unsupported_feature(text) {
            format!("'{text}' belongs to {feature}, which Kernelscope does not support")
        } else {
            let entries = self.scopes.entries.iter().rev().filter(|entry| entry.binding != Binding::Invalid);
            let declared = entries.take(2000).map(|entry| self.name(entry.name));
            let types = Scalar::ALL.into_iter().map(Scalar::name);
            let advice = match text {
                "__global__" | "__device__" | "threadIdx" | "blockIdx" => "; this looks like CUDA, not OpenCL C".into(),
                _ => suggestion(text, &mut declared.chain(types.chain(builtins::names()).map(|name| -> &str { name }))),
            };
            format!("{complaint} '{text}'{advice}")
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

fn unsupported_feature(name: &str) -> Option<&'static str> {
    const ENQUEUE: &str = "queue_t ndrange_t clk_event_t enqueue_kernel enqueue_marker get_default_queue ndrange_1D \
        ndrange_2D ndrange_3D create_user_event retain_event release_event get_kernel_work_group_size";
    if matches!(name, "pipe" | "reserve_id_t") || name.ends_with("_pipe") || name.starts_with("get_pipe_") {
        return Some("pipes");
    }
    ENQUEUE.split(' ').any(|listed| listed == name).then_some("device-side enqueue")
}

/// The typedefs and enumerators that every program has, unless it declares the name itself.
fn predeclared(name: &str) -> Option<Binding> {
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
        _ => Ty::Number(Number::from_name(name.strip_prefix("atomic_").unwrap_or(name))?),
    };
    Some(Binding::Type(ty.into()))
}
