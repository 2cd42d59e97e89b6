//! What a runtime reads to launch kernels: the metadata of code object version 5.

use ir::{AddressSpace, Convention, ImageAccess, Listing, Module, Symbol, Type};

use super::descriptor::segment_bytes;
use crate::arguments::{Arguments, hidden};
use crate::mir::{Function, Program};
use crate::{Features, Generation, Resources};

/// `id:count:size:...:text`. The runtime undoes these escapes and no others.
fn describe_format(format: &passes::PrintfFormat) -> String {
    let mut described = format!("{}:{}:", format.id, format.sizes.len());
    described.extend(format.sizes.iter().map(|size| format!("{size}:")));
    for character in format.text.chars() {
        match character {
            '\x07' => described += "\\a",
            '\x08' => described += "\\b",
            '\x0c' => described += "\\f",
            '\n' => described += "\\n",
            '\r' => described += "\\r",
            '\x0b' => described += "\\v",
            ':' => described += "\\72",
            other => described.push(other),
        }
    }
    described
}

/// A YAML string.
fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' if c != ';' => c.to_string(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// A string that YAML would not take for anything else.
fn word(text: &str) -> String {
    let is_keyword = ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "nan", "inf", "infinity"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(text));
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_.*".contains(c));
    if is_plain && !is_keyword { text.into() } else { format!("!str {}", quoted(text)) }
}

pub(super) fn metadata(
    listing: &mut Listing,
    module: &Module,
    program: &Program,
    resources: &[Resources],
    target_id: &str,
    formats: &[passes::PrintfFormat],
) {
    let formats: Vec<String> =
        module.lowered_printf_formats.iter().cloned().chain(formats.iter().map(describe_format)).collect();
    let mut kernels =
        program.functions.iter().zip(resources).filter(|(func, _)| func.convention == Convention::Kernel).peekable();
    writeln!(listing, "\t.amdgpu_metadata\n---\namdhsa.kernels:{}", if kernels.peek().is_none() { " []" } else { "" });
    for (func, resources) in kernels {
        let source = &module.functions[func.id];
        let arguments = Arguments::of(source, module);
        writeln!(listing, "  - .name: {}\n    .symbol: {}.kd", word(&source.name), func.name);
        let figures = [
            ("group_segment_fixed_size", resources.lds_bytes),
            ("kernarg_segment_align", arguments.align.max(if func.usage.hidden_arguments { 8 } else { 4 })),
            ("kernarg_segment_size", segment_bytes(func, &arguments)),
            ("max_flat_workgroup_size", crate::target::group_size(source)),
            ("private_segment_fixed_size", resources.scratch_bytes),
            ("sgpr_count", resources.sgprs),
            ("sgpr_spill_count", resources.spilled_sgprs),
            ("uniform_work_group_size", 1),
            ("vgpr_count", resources.vgprs),
            ("vgpr_spill_count", resources.spilled_vgprs),
            ("wavefront_size", func.target.wave_size),
        ];
        figures.iter().for_each(|(name, value)| writeln!(listing, "    .{name}: {value}"));
        if func.target.has(Features::AGPRS) {
            listing.push_str("    .agpr_count: 0\n");
        }
        if func.target.since(Generation::Gfx10) {
            listing.push_str("    .workgroup_processor_mode: 1\n");
        }
        writeln!(listing, "    .uses_dynamic_stack: {}", resources.has_dynamic_stack);
        if let Some([x, y, z]) = source.attributes.required_group_size {
            writeln!(listing, "    .reqd_workgroup_size:\n      - {x}\n      - {y}\n      - {z}");
        }
        writeln!(
            listing,
            "    .args:{}",
            if source.params.is_empty() && !func.usage.hidden_arguments { " []" } else { "" }
        );
        for (param, (offset, size)) in source.params.iter().zip(&arguments.places) {
            writeln!(listing, "      - .offset: {offset}\n        .size: {size}");
            describe_argument(listing, source, param);
        }
        if func.usage.hidden_arguments {
            describe_hidden(listing, func, module, arguments.hidden_offset(), !formats.is_empty());
        }
    }
    listing.push_str(if formats.is_empty() { "" } else { "amdhsa.printf:\n" });
    for format in &formats {
        writeln!(listing, "  - {}", quoted(format));
    }
    writeln!(listing, "amdhsa.target: '{target_id}'\namdhsa.version:\n  - 1\n  - 2\n...\n\t.end_amdgpu_metadata");
}

/// The runtime fills only the hidden arguments that are listed.
fn describe_hidden(listing: &mut Listing, func: &Function, module: &Module, start: u32, has_printf: bool) {
    let mut describe = |name: &str, offset: u32, size: u32| {
        writeln!(listing, "      - .offset: {}\n        .size: {size}", start + offset);
        writeln!(listing, "        .value_kind: hidden_{name}");
    };
    let triples = [
        ("block_count", hidden::GROUP_COUNTS, 4),
        ("group_size", hidden::GROUP_SIZES, 2),
        ("remainder", hidden::REMAINDERS, 2),
        ("global_offset", hidden::GLOBAL_OFFSETS, 8),
    ];
    for (name, first, size) in triples {
        for (index, axis) in (0..).zip(["x", "y", "z"]) {
            describe(&format!("{name}_{axis}"), first + index * size, size);
        }
    }
    // Code that has the address of the hidden arguments may read any of them, unless the kernel promises not to.
    let (reached, _) = module.reachable_from([Symbol::Function(func.id)]);
    let has_address = reached.iter().any(|id| {
        let callee = &module.functions[id];
        &*callee.name == "llvm.amdgcn.implicitarg.ptr" || !callee.has_body() && !callee.name.starts_with("llvm.")
    });
    let may_read = |promise: &str| has_address && module.functions[func.id].attributes.string(promise).is_none();
    let is_before_gfx9 = !func.target.since(Generation::Gfx9);
    let singles = [
        ("grid_dims", hidden::DIMENSIONS, 2, true),
        ("printf_buffer", hidden::PRINTF_BUFFER, 8, has_printf),
        ("hostcall_buffer", hidden::HOSTCALL_BUFFER, 8, may_read("amdgpu-no-hostcall-ptr")),
        ("multigrid_sync_arg", hidden::MULTIGRID_SYNC, 8, may_read("amdgpu-no-multigrid-sync-arg")),
        ("heap_v1", hidden::HEAP, 8, may_read("amdgpu-no-heap-ptr")),
        ("default_queue", hidden::DEFAULT_QUEUE, 8, may_read("amdgpu-no-default-queue")),
        ("completion_action", hidden::COMPLETION_ACTION, 8, may_read("amdgpu-no-completion-action")),
        ("dynamic_lds_size", hidden::DYNAMIC_LDS_SIZE, 4, has_address),
        ("private_base", hidden::PRIVATE_BASE, 4, is_before_gfx9),
        ("shared_base", hidden::SHARED_BASE, 4, is_before_gfx9),
        ("queue_ptr", hidden::QUEUE, 8, is_before_gfx9 || may_read("amdgpu-no-queue-ptr")),
    ];
    for (name, offset, size, is_needed) in singles {
        if is_needed {
            describe(name, offset, size);
        }
    }
}

fn describe_argument(listing: &mut Listing, func: &ir::Function, param: &ir::Param) {
    let kind = match func.ty(param.value) {
        _ if param.by_value.is_some() => "by_value",
        Type::Ptr(AddressSpace::Local) => {
            writeln!(listing, "        .pointee_align: {}", param.align.map_or(16, |align| align.bytes().max(16)));
            "dynamic_shared_pointer\n        .address_space: local"
        }
        Type::Ptr(AddressSpace::Global) => "global_buffer\n        .address_space: global",
        Type::Ptr(AddressSpace::Constant) => "global_buffer\n        .address_space: constant",
        Type::Ptr(AddressSpace::Generic) => "global_buffer\n        .address_space: generic",
        Type::Image(image) if image.access == ImageAccess::Read => "image\n        .access: read_only",
        Type::Image(image) if image.access == ImageAccess::Write => "image\n        .access: write_only",
        Type::Image(_) => "image\n        .access: read_write",
        Type::Sampler => "sampler",
        _ => "by_value",
    };
    writeln!(listing, "        .value_kind: {kind}");
    func.name_of(param.value).into_iter().for_each(|name| writeln!(listing, "        .name: {}", word(name)));
    param.declared.iter().for_each(|declared| writeln!(listing, "        .type_name: {}", word(&declared.spelling)));
}
