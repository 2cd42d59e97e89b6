//! The processors' figures, and the help on instructions.

use kernelscope_amdgpu::{Processor, help};

#[test]
fn occupancy_follows_registers_and_lds() {
    let named = |name| Processor::from_name(name).unwrap();
    for (name, wave_size, vgprs, waves) in [
        ("tahiti", 64, 24, 10),
        ("gfx900", 64, 25, 9),
        ("gfx900", 64, 129, 1),
        ("gfx942", 64, 65, 7),
        ("gfx1010", 32, 49, 18),
        ("gfx1030", 32, 65, 12),
        ("gfx1100", 32, 96, 16),
        ("gfx1100", 64, 97, 7),
    ] {
        assert_eq!(named(name).waves_with_vgprs(vgprs, wave_size), waves, "{name} with {vgprs} VGPRs");
        assert!(named(name).vgprs_for_waves(waves, wave_size) >= vgprs);
    }
    assert_eq!(named("gfx803").waves_with_sgprs(81), 9);
    assert_eq!(named("gfx900").waves_with_groups(256, 16 << 10, 64), 4);
    assert_eq!(named("gfx1100").waves_with_groups(256, 32 << 10, 32), 8);
}

#[test]
fn help_explains_instructions_and_their_operands() {
    for (line, part) in [
        ("\ts_waitcnt vmcnt(2) lgkmcnt(0)", "all but the last 2 of the vector memory instructions"),
        ("\ts_wait_loadcnt_dscnt 0x100", "all LDS instructions have finished"),
        ("\ts_wait_alu 0xfffd", "va_vcc"),
        ("\tv_add_u32_e32 v0, vcc, v1, v2", "carries"),
        ("\tv_add_u32_e32 v0, v1, v2", "Adds two integers, in each"),
        ("\tv_cmp_nlt_f32_e64 s[0:1], v0, v1", "not less than"),
        ("\tglobal_load_sbyte v0, v[0:1], off", "8 bits from global memory, extending the sign"),
        ("\tds_load_2addr_b64 v[0:3], v0 offset1:1", "64 bits at each of two offsets"),
        ("\tv_dual_mov_b32 v0, 0 :: v_dual_add_nc_u32 v1, 1, v2", "two instructions together"),
    ] {
        assert!(help(line).unwrap().contains(part), "{line}: {:?}", help(line));
    }
    assert_eq!(help(".LBB0_1:"), None);
    assert_eq!(help("\t.p2align 8"), None);
}
