use kernelscope::workbench::Usage;
use kernelscope::{Input, Options, Program, Target};

fn usage(name: &str, source: &str, flags: &str) -> Usage {
    let options: Options = flags.parse().unwrap();
    let program = Program::build(Input::new(name, source), &options);
    Usage::new(&program.emit(Target::Amdgpu, &options).unwrap().resources[0], &program.sources, &[])
}

/// A kernel with exactly this many VGPRs and bytes of LDS.
fn taking(vgprs: u32, lds_bytes: u32, group_size: u32) -> Usage {
    let source = format!(
        r#"target triple = "amdgcn-amd-amdhsa"
        @tile = addrspace(3) global [{lds_bytes} x i8] undef
        define amdgpu_kernel void @k() "amdgpu-flat-work-group-size"="{group_size},{group_size}" {{
          call void asm sideeffect "", "~{{v{}}}"()
          store volatile i8 1, ptr addrspace(3) @tile
          ret void
        }}"#,
        vgprs - 1
    );
    let usage = usage("k.ll", &source, "");
    assert_eq!((usage.vgprs, usage.lds_bytes), (vgprs, lds_bytes));
    usage
}

#[test]
fn all_that_limit_equally_are_named_and_the_advice_holds() {
    let both = taking(64, 16384, 256);
    assert_eq!(both.occupancy, 4);
    assert_eq!(both.advice, "Limited by VGPRs and LDS: 16 fewer VGPRs and 3277 fewer bytes of LDS would gain a wave.");
    assert_eq!(taking(48, 16384, 256).advice, "Limited by LDS: 3277 fewer bytes of LDS would gain a wave.");
    assert_eq!(taking(48, 16384 - 3276, 256).occupancy, 4);
    assert_eq!(taking(48, 16384 - 3277, 256).occupancy, 5);
}

#[test]
fn only_whole_groups_count() {
    let large = taking(48, 4, 1024);
    assert_eq!(large.occupancy, 4);
    assert!(large.advice.starts_with("Limited by VGPRs: 16 fewer VGPRs would gain 4 waves."), "{}", large.advice);
    let small = taking(32, 4, 1024);
    assert_eq!(small.occupancy, 8);
    assert!(small.advice.contains("work-group's size"), "{}", small.advice);
}

#[test]
fn local_memory_that_a_launch_adds_is_mentioned() {
    let by_argument = usage("k.cl", "kernel void k(local volatile int *p) { *p = 1; }", "");
    assert!(by_argument.has_dynamic_lds && by_argument.advice.contains("local arguments"));
    let by_array = "target triple = \"amdgcn-amd-amdhsa\"\n@a = external addrspace(3) global [0 x i32]
        define amdgpu_kernel void @k() {\n store i32 1, ptr addrspace(3) @a\n ret void\n}";
    assert!(usage("k.ll", by_array, "").has_dynamic_lds);
    assert!(!taking(8, 4, 64).has_dynamic_lds);
}

#[test]
fn every_spill_is_counted() {
    for sums in [8, 12, 14, 16, 20, 24, 32] {
        let source = format!(
            "kernel void k(global float *p, int n) {{
               float sum[{sums}] = {{0}};
               for (int j = 0; j < n; j++)
                 _Pragma(\"unroll\") for (int i = 0; i < {sums}; i++) sum[i] += p[j + get_local_id(0)] * (i + 2);
               _Pragma(\"unroll\") for (int i = 0; i < {sums}; i++) p[get_local_id(0) + 64 * i] = sum[i];
             }}"
        );
        let usage = usage("k.cl", &source, "--max-vgprs 24");
        assert!(4 * usage.spilled_vgprs + 4 >= usage.scratch_bytes, "{sums}: {usage:?}");
        assert!(sums < 32 || usage.spilled_vgprs > 0);
    }
}
