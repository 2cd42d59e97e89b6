#![no_main]

const KERNEL: &str = "typedef struct { char tag; float3 at; int pair[2]; } Point;
kernel void k(global Point *a, Point b, local int *c, short2 d, read_only image2d_t e, sampler_t f) {
  a[get_global_id(0)].at = b.at + read_imagef(e, f, (float2)(d.x, c[0])).xyz;
}";

libfuzzer_sys::fuzz_target!(|flags: &str| {
    if let Ok(launch) = flags.parse() {
        generator::damage::run(KERNEL, "cl", &launch, &Default::default());
    }
});
