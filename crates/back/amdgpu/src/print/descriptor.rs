//! A kernel's descriptor, from which the hardware sets up its waves.

use ir::{Listing, Module};

use crate::arguments::{Arguments, hidden};
use crate::mir::{Function, Input};
use crate::{Features, Generation, Resources, frame};

pub(super) fn segment_bytes(func: &Function, arguments: &Arguments) -> u32 {
    let end = if func.usage.hidden_arguments { arguments.hidden_offset() + hidden::END } else { arguments.end };
    end.next_multiple_of(4).max(func.usage.argument_bytes)
}

/// One bit keeps subnormal operands, and the other subnormal results.
fn subnormal_mode(flushes: bool) -> u32 {
    if flushes { 0b00 } else { 0b11 }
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
        (true, "float_denorm_mode_32", subnormal_mode(target.subnormals.flushes_float)),
        (true, "float_denorm_mode_16_64", subnormal_mode(target.subnormals.flushes_half_and_double)),
    ];
    writeln!(listing, "\t.section .rodata,\"a\",@progbits\n\t.p2align 6\n\t.amdhsa_kernel {}", func.name);
    for (_, name, value) in fields.into_iter().filter(|field| field.0) {
        writeln!(listing, "\t\t.amdhsa_{name} {value}");
    }
    listing.push_str("\t.end_amdhsa_kernel\n");
}
