//! What a runtime reads to launch a kernel: its descriptor, and the metadata of code object version 5.

use ir::{AddressSpace, Convention, ImageAccess, Listing, Module, Type};

use crate::layout::{Arguments, HIDDEN_BYTES};
use crate::mir::{Function, Input, Program};
use crate::{Features, Generation, Resources, frame};

/// The offset, size and name of each hidden argument that is always there.
const HIDDEN: [(u32, u32, &str); 13] = [
    (0, 4, "block_count_x"),
    (4, 4, "block_count_y"),
    (8, 4, "block_count_z"),
    (12, 2, "group_size_x"),
    (14, 2, "group_size_y"),
    (16, 2, "group_size_z"),
    (18, 2, "remainder_x"),
    (20, 2, "remainder_y"),
    (22, 2, "remainder_z"),
    (40, 8, "global_offset_x"),
    (48, 8, "global_offset_y"),
    (56, 8, "global_offset_z"),
    (64, 2, "grid_dims"),
];

fn segment_bytes(func: &Function, arguments: &Arguments) -> u32 {
    let end = if func.usage.hidden_arguments { arguments.hidden_offset() + HIDDEN_BYTES } else { arguments.end };
    end.next_multiple_of(4).max(func.usage.argument_bytes)
}

pub(super) fn descriptor(listing: &mut Listing, module: &Module, func: &Function, resources: &Resources) {
    let (target, usage) = (func.target, &func.usage);
    let has = |input: Input| u32::from(usage.inputs.contains(&input));
    let (is_architected, is_rdna) = (target.processor.has_architected_scratch(), target.since(Generation::Gfx10));
    let (has_buffer, flat_scratch) =
        (frame::has_scratch_descriptor(func).into(), frame::sets_flat_scratch(func).into());
    let fields = [
        (true, "group_segment_fixed_size", resources.lds_bytes),
        (true, "private_segment_fixed_size", resources.scratch_bytes),
        (true, "kernarg_size", segment_bytes(func, &Arguments::of(&module.functions[func.id], module))),
        (true, "user_sgpr_count", usage.user_sgprs),
        (has_buffer > 0, "user_sgpr_private_segment_buffer", has_buffer),
        (has(Input::Dispatch) > 0, "user_sgpr_dispatch_ptr", 1),
        (has(Input::Queue) > 0, "user_sgpr_queue_ptr", 1),
        (true, "user_sgpr_kernarg_segment_ptr", has(Input::Arguments)),
        (has(Input::DispatchId) > 0, "user_sgpr_dispatch_id", 1),
        (flat_scratch > 0, "user_sgpr_flat_scratch_init", 1),
        (is_rdna, "wavefront_size32", (target.wave_size == 32).into()),
        (resources.has_dynamic_stack, "uses_dynamic_stack", 1),
        (is_architected, "enable_private_segment", usage.scratch.into()),
        (!is_architected, "system_sgpr_private_segment_wavefront_offset", has_buffer),
        (true, "system_sgpr_workgroup_id_x", has(Input::GroupId(0))),
        (true, "system_sgpr_workgroup_id_y", has(Input::GroupId(1))),
        (true, "system_sgpr_workgroup_id_z", has(Input::GroupId(2))),
        (true, "system_vgpr_workitem_id", frame::last_item_dimension(func).into()),
        (true, "next_free_vgpr", resources.vgprs.max(1)),
        (true, "next_free_sgpr", resources.numbered_sgprs),
        (target.has(Features::CDNA2), "accum_offset", resources.vgprs.max(1).next_multiple_of(4)),
        (true, "reserve_vcc", resources.uses_vcc.into()),
        (target.since(Generation::Gfx7) && !is_architected, "reserve_flat_scratch", flat_scratch),
        (true, "float_denorm_mode_32", if target.flush_denormals { 0 } else { 3 }),
        (true, "float_denorm_mode_16_64", 3),
    ];
    writeln!(listing, "\t.section .rodata,\"a\",@progbits\n\t.p2align 6\n\t.amdhsa_kernel {}", func.name);
    for (_, name, value) in fields.into_iter().filter(|field| field.0) {
        writeln!(listing, "\t\t.amdhsa_{name} {value}");
    }
    listing.push_str("\t.end_amdhsa_kernel\n");
}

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
        let printf = (!formats.is_empty()).then_some((72, 8, "printf_buffer"));
        let apertures = [(192, 4, "private_base"), (196, 4, "shared_base")]
            .into_iter()
            .filter(|_| !func.target.since(Generation::Gfx9));
        for (offset, size, name) in
            HIDDEN.into_iter().chain(printf).chain(apertures).filter(|_| func.usage.hidden_arguments)
        {
            writeln!(
                listing,
                "      - .offset: {}\n        .size: {size}\n        .value_kind: hidden_{name}",
                arguments.hidden_offset() + offset
            );
        }
    }
    listing.push_str(if formats.is_empty() { "" } else { "amdhsa.printf:\n" });
    (1..).zip(formats).for_each(|(id, format)| writeln!(listing, "  - '{}'", describe_format(id, format)));
    writeln!(listing, "amdhsa.target: '{target_id}'\namdhsa.version:\n  - 1\n  - 2\n...\n\t.end_amdgpu_metadata");
}

fn describe_argument(listing: &mut Listing, func: &ir::Function, param: &ir::Param) {
    let kind = match func.ty(param.value) {
        _ if param.by_value.is_some() => "by_value",
        Type::Ptr(AddressSpace::Local) => {
            "dynamic_shared_pointer\n        .address_space: local\n        .pointee_align: 16"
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
