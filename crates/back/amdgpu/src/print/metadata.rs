//! What a runtime reads to launch kernels: the metadata of code object version 5.

use ir::{AddressSpace, Convention, ImageAccess, Listing, Module, Type};

use super::descriptor::segment_bytes;
use crate::arguments::{Arguments, hidden};
use crate::mir::{Function, Program};
use crate::{Features, Generation, Resources};

/// `id:count:size:...:text`, with the escapes that the runtime undoes.
fn describe_format(id: u32, format: &passes::PrintfFormat) -> String {
    let escape = |byte: u8| match byte {
        b'\n' => "\\n".into(),
        b' '..=b'~' if !b"\\':;".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    let sizes: String = format.sizes.iter().map(|size| format!("{size}:")).collect();
    format!("{id}:{}:{sizes}{}", format.sizes.len(), format.text.bytes().map(escape).collect::<String>())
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
            describe_hidden(listing, func, arguments.hidden_offset(), !formats.is_empty());
        }
    }
    listing.push_str(if formats.is_empty() { "" } else { "amdhsa.printf:\n" });
    (1..).zip(formats).for_each(|(id, format)| writeln!(listing, "  - '{}'", describe_format(id, format)));
    writeln!(listing, "amdhsa.target: '{target_id}'\namdhsa.version:\n  - 1\n  - 2\n...\n\t.end_amdgpu_metadata");
}

fn describe_hidden(listing: &mut Listing, func: &Function, start: u32, has_printf: bool) {
    const AXES: &[&str] = &["_x", "_y", "_z"];
    let once_if = |is_there: bool| &[""][..is_there.into()];
    let before_gfx9 = once_if(!func.target.since(Generation::Gfx9));
    let rows = [
        ("block_count", hidden::GROUP_COUNTS, 4, AXES),
        ("group_size", hidden::GROUP_SIZES, 2, AXES),
        ("remainder", hidden::REMAINDERS, 2, AXES),
        ("global_offset", hidden::GLOBAL_OFFSETS, 8, AXES),
        ("grid_dims", hidden::DIMENSIONS, 2, once_if(true)),
        ("printf_buffer", hidden::PRINTF_BUFFER, 8, once_if(has_printf)),
        ("private_base", hidden::PRIVATE_BASE, 4, before_gfx9),
        ("shared_base", hidden::SHARED_BASE, 4, before_gfx9),
        ("queue_ptr", hidden::QUEUE, 8, before_gfx9),
    ];
    for (name, first, size, suffixes) in rows {
        for (index, suffix) in (0..).zip(suffixes) {
            writeln!(listing, "      - .offset: {}\n        .size: {size}", start + first + index * size);
            writeln!(listing, "        .value_kind: hidden_{name}{suffix}");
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
