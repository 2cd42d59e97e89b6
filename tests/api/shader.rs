//! A pixel shader on the simulator: its arithmetic, its spills and its export.

use kernelscope::{Input, Options, Program, Sources, Target};

const VALUES: usize = 40;

/// Keeps 40 integers in SGPRs and 40 floats in VGPRs alive at once: each is used going up, and again coming down.
fn shader() -> String {
    let mut text = "define amdgpu_ps void @main(i32 inreg %s0, float %v0) {\n".to_string();
    for (before, now) in (0..VALUES).zip(1..) {
        text += &format!("%t{now} = mul i32 %s{before}, %s{before}\n%s{now} = add i32 %t{now}, {now}\n");
        text += &format!("%v{now} = fadd float %v{before}, 1.0\n");
    }
    text += &format!("%x{VALUES} = freeze i32 %s{VALUES}\n%y{VALUES} = freeze float %v{VALUES}\n");
    for (now, after) in (0..VALUES).rev().map(|now| (now, now + 1)) {
        text += &format!("%u{now} = lshr i32 %x{after}, 3\n%x{now} = xor i32 %u{now}, %s{now}\n");
        text += &format!("%y{now} = fsub float %v{now}, %y{after}\n");
    }
    text + "%low = and i32 %x0, 65535
%green = uitofp i32 %low to float
call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %y0, float %green, float 0.0, float 1.0, i1 true, i1 true)
ret void
}"
}

fn expected(scalar: u32, lane: f32) -> String {
    let mut scalars = vec![scalar];
    for step in 0..VALUES {
        scalars.push(scalars[step].wrapping_mul(scalars[step]).wrapping_add(step as u32 + 1));
    }
    let green = scalars.into_iter().rev().reduce(|sum, value| sum >> 3 ^ value).unwrap() & 0xffff;
    let red = (0..=VALUES).rev().map(|step| lane + step as f32).reduce(|sum, value| value - sum).unwrap();
    format!("({red}, {green}, 0, 1)")
}

#[test]
fn a_shader_exports_the_same_colours_with_and_without_spills() {
    let text = shader();
    for processor in ["gfx600", "gfx803", "gfx900"] {
        for limits in ["", "--max-sgprs 24 --max-vgprs 16"] {
            let options: Options = format!("--cpu {processor} {limits}").parse().unwrap();
            let output =
                Program::build(Input::new("pixel.ll", &text), &options).emit(Target::Amdgpu, &options).unwrap();
            let resources = &output.resources[0];
            assert_eq!([resources.spilled_sgprs > 0, resources.spilled_vgprs > 0], [!limits.is_empty(); 2]);

            let mut sources = Sources::default();
            let file = sources.add("pixel.s", output.listing.text());
            let assembly = run::Assembly::parse(file, options.processor.unwrap()).unwrap();
            let outcome = assembly.run_shader("main", &[7], &[[0.5f32, -3.0].map(f32::to_bits).to_vec()]);
            let colours = format!("export 0: {} {}\n", expected(7, 0.5), expected(7, -3.0));
            assert_eq!(outcome.printed, colours, "{processor} {limits}: {:?}", outcome.diagnostics);
        }
    }
}
