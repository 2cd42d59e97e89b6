//! Each case is right code, and the same code without one line that the hardware needs.

use kernelscope::running::{Engine, Runner, Settings};
use kernelscope::{Input, Options};

/// Runs four work-items on a buffer that holds 1, 2, 3, 4. Its address is on its way into `s[2:3]`, and `v0` is
/// each item's offset.
fn run(processor: &str, body: &str) -> String {
    let text = format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--{processor}\"
k:
s_load_dwordx2 s[2:3], s[0:1], 0x0
v_lshlrev_b32 v0, 2, v0
{}
s_endpgm
.amdhsa_kernel k
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.amdhsa_group_segment_fixed_size 16
.amdhsa_next_free_vgpr 8
.amdhsa_next_free_sgpr 8
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.kernels:
  - .args:
      - {{ .name: a, .offset: 0, .size: 8, .type_name: 'int*', .value_kind: global_buffer }}
    .kernarg_segment_size: 8
    .name: k
    .symbol: k.kd
.end_amdgpu_metadata
",
        body.replace("; ", "\n")
    );
    let runner = Runner::new(Input::new("k.s", &text), &Options::default(), Engine::Simulator);
    let report = runner.run(&"--global 4 --arg a=1,2,3,4".parse().unwrap(), &Settings::default());
    let at_line = |fault: &kernelscope::Diagnostic| {
        let location = runner.sources.locate(fault.span).unwrap();
        format!("{}: {}", &location.file.text[location.range], fault.message)
    };
    runner.diagnostics.iter().chain(&report.outcome.diagnostics).next().map_or(report.to_string(), at_line)
}

/// `body` has its cure in braces, and leaves its result in `v1`.
fn assert_needs(processor: &str, body: &str, result: &str, fault: &str) {
    let (before, rest) = body.split_once('{').unwrap();
    let (cure, after) = rest.split_once('}').unwrap();
    let with = |cure: &str| run(processor, &format!("{before}{cure}{after}; global_store_dword v0, v1, s[2:3]"));
    assert_eq!(with(cure), format!("a = {result}\n"));
    assert!(with("").contains(fault), "{}", with(""));
}

const LOADED: &str = "s_waitcnt lgkmcnt(0); global_load_dword v1, v0, s[2:3]; s_waitcnt vmcnt(0)";

#[test]
fn a_scalar_load_needs_its_wait() {
    assert_needs(
        "gfx900",
        "v_mov_b32 v1, 7; {s_waitcnt lgkmcnt(0)}",
        "7, 7, 7, 7",
        "global_store_dword v0, v1, s[2:3]: missing wait: s2",
    );
}

#[test]
fn vector_loads_arrive_in_order() {
    let body = "s_waitcnt lgkmcnt(0); global_load_dword v2, v0, s[2:3]; global_load_dword v3, v0, s[2:3]; s_waitcnt vmcnt(1); \
                v_mov_b32 v1, v2; {s_waitcnt vmcnt(0)}; v_mul_lo_u32 v1, v1, v3";
    assert_needs("gfx900", body, "1, 4, 9, 16", "v_mul_lo_u32 v1, v1, v3: missing wait: v3");
}

#[test]
fn gfx12_counts_lds_on_its_own() {
    let body = "s_wait_kmcnt 0x0; ds_store_b32 v0, v0; ds_load_b32 v1, v0; s_wait_loadcnt 0x0; {s_wait_dscnt 0x0}";
    assert_needs("gfx1200", body, "0, 4, 8, 12", "dscnt");
}

#[test]
fn a_lane_index_needs_wait_states() {
    let body =
        format!("{LOADED}; v_readfirstlane_b32 s4, v1; {{s_nop 3}}; v_readlane_b32 s5, v1, s4; v_mov_b32 v1, s5");
    assert_needs(
        "gfx900",
        &body,
        "2, 2, 2, 2",
        "hazard: this needs 4 wait states after a vector instruction writes s4",
    );
}

#[test]
fn dpp_needs_wait_states() {
    let body = format!("{LOADED}; v_mov_b32 v2, v1; {{s_nop 1}}; v_add_u32_dpp v1, v2, v1 row_shr:1 bound_ctrl:1");
    assert_needs("gfx900", &body, "1, 3, 5, 7", "hazard: this needs 2 wait states");
}

#[test]
fn gfx11_must_drain_a_transcendental_result() {
    let body =
        format!("{LOADED}; v_cvt_f32_u32 v1, v1; v_exp_f32 v1, v1; {{s_waitcnt_depctr 0xfff}}; v_cvt_u32_f32 v1, v1");
    assert_needs("gfx1100", &body, "2, 4, 8, 16", "hazard: v1 is read too soon");
}

#[test]
fn the_first_rdna_must_not_overwrite_what_a_load_reads() {
    let body = "s_waitcnt lgkmcnt(0); s_mov_b64 s[4:5], s[2:3]; global_load_dword v1, v0, s[4:5]; {v_nop}; s_mov_b32 s4, 0; s_waitcnt vmcnt(0)";
    assert_needs("gfx1010", body, "1, 2, 3, 4", "hazard: s4 is overwritten");
}

#[test]
fn other_faults_are_reported_at_their_line() {
    assert!(run("gfx900", "v_mov_b32 v8, 0").starts_with("v_mov_b32 v8, 0: v8 is beyond the registers"));
    assert!(run("gfx900", "v_frobnicate_b32 v1, v0").contains("gfx900 does not have this instruction"));
    assert!(run("gfx900", "s_wakeup; s_rfe_b64 s[0:1]").contains("does not know the instruction"));
    assert!(
        run("gfx900", "s_waitcnt lgkmcnt(0); global_store_dword v0, v0, s[2:3] offset:4")
            .contains("writes 4 bytes at offset 16")
    );
    assert!(run("gfx803", "ds_write_b32 v0, v0").contains("m0 must hold a limit"));
}

#[test]
fn registers_start_as_garbage() {
    assert!(!run("gfx900", "s_waitcnt lgkmcnt(0); global_store_dword v0, v5, s[2:3]").contains(" 0,"));
}

/// `llvm-mc` refuses each of these lines too.
#[test]
fn what_cannot_be_assembled_does_not_run() {
    let cases = [
        ("gfx900", "v_cmp_u_f64_e64 vcc, s[2:3], s[4:5]", "the constant bus carries 1"),
        ("gfx900", "v_cndmask_b32_e32 v1, s2, v0, vcc", "operand 2 must be one VGPR or an inline constant"),
        ("gfx1030", "v_fma_f32 v1, s2, s3, s4", "the constant bus carries 2"),
        ("gfx1030", "v_lshlrev_b64 v[2:3], s4, s[2:3]", "the constant bus carries 1"),
        ("gfx900", "v_mul_lo_u32 v1, v0, 0x12345", "operand 3 must be"),
        ("gfx1100", "v_alignbit_b32 v1, s2, v1, 0x100007", "operand 4 must be"),
        ("gfx900", "s_and_b32 s3, 0x1234, 0xffff", "only one literal"),
        ("gfx900", "v_add_f32_e32 v1, v0, s2", "operand 3 must be one VGPR"),
        ("gfx900", "v_bfi_b32 v0, v0, 0, -v1", "cannot be negated"),
        ("gfx900", "s_mov_b64 s[3:4], 0", "cannot start at s3"),
        ("gfx942", "v_add_f64 v[1:2], v[2:3], v[2:3]", "an even number"),
        ("gfx900", "global_load_dword v1, v0, s[2:3] offset:4096", "from -4096 to 4095"),
        ("gfx942", "global_load_dword v1, v0, s[2:3] glc", "has no 'glc'"),
        ("gfx900", "v_mad_u64_u32 v[2:3], null, v0, v0, 0", "operand 2 must be 2 SGPRs"),
        ("gfx1100", "v_dual_mov_b32 v1, v0 :: v_dual_mov_b32 v3, v2", "an even VGPR"),
        ("gfx1100", "v_mad_f32 v1, v0, v0, v0", "does not have this instruction"),
        ("gfx900", "image_load v[0:1], v[0:1], s[0:7] dmask:0xf unorm", "needs 4 VGPRs"),
    ];
    for (processor, line, reason) in cases {
        let report = run(processor, &format!("s_endpgm; {line}"));
        assert!(report.starts_with(line) && report.contains(reason), "{processor}: {report}");
    }
}

#[test]
fn rdna_gives_a_wave_the_sgprs_that_it_does_not_declare() {
    assert!(run("gfx1030", "s_mov_b32 s40, 0").ends_with("though the hardware gives it to the wave"));
    assert!(run("gfx900", "s_mov_b32 s40, 0").ends_with("descriptor declares"));
}

#[test]
fn bytes_are_multiplied_with_their_signs_and_fractions_are_packed() {
    let first = |processor: &str, instruction: &str| {
        // From the lowest, the bytes of v2 are -1, 2, 3, 4, and those of v3 are 1, 1, 1, -2.
        let inputs = "v_mov_b32 v1, 100; v_mov_b32 v2, 0x040302ff; v_mov_b32 v3, 0xfe010101";
        let store = "s_nop 4; s_waitcnt lgkmcnt(0); global_store_dword v0, v1, s[2:3]";
        let printed = run(processor, &format!("{inputs}; {instruction}; {store}"));
        printed.split(',').next().unwrap().to_owned()
    };
    assert_eq!(first("gfx906", "v_dot4_i32_i8 v1, v2, v3, v1"), "a = 96");
    assert_eq!(first("gfx906", "v_dot4_u32_u8 v1, v2, v3, v1"), "a = 1376");
    assert_eq!(first("gfx1030", "v_dot4c_i32_i8 v1, v2, v3"), "a = 96");
    assert_eq!(first("gfx1100", "v_dot4_i32_iu8 v1, v2, v3, v1 neg_lo:[1,1,0]"), "a = 96");
    assert_eq!(first("gfx1100", "v_dot4_i32_iu8 v1, v2, v3, v1 neg_lo:[1,0,0]"), "a = 1120");
    assert_eq!(first("gfx900", "v_cvt_pknorm_i16_f32 v1, -2.0, 0"), "a = 32769");
    assert_eq!(first("gfx900", "v_cvt_pknorm_u16_f32 v1, 2.0, -1.0"), "a = 65535");
}

#[test]
fn what_can_be_assembled_is_not_refused() {
    for (processor, line) in [
        ("gfx900", ".amdgpu_pal_metadata; ---; amdpal.pipelines: []; .end_amdgpu_pal_metadata"),
        ("gfx90a", "v_accvgpr_read_b32 v1, a16"),
        ("gfx1030", "image_load v[0:3], v0, s[0:7] dmask:0xf dim:SQ_RSRC_IMG_2D unorm a16"),
        ("gfx1100", "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]"),
        ("gfx1201", "v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], v[0:7]"),
    ] {
        assert_eq!(run(processor, &format!("s_endpgm; {line}")), "a = 1, 2, 3, 4\n");
    }
}
