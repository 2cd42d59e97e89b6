use kernelscope::running::{Comparison, Engine, Races, Runner, Settings, compare};
use kernelscope::{Input, Options, Program, Target};

/// Compares `source` with the assembly of `other`.
fn compare_with(source: &str, other: &str, launch: &str) -> Comparison {
    let options = Options::default();
    let output = Program::build(Input::new("other.cl", other), &options).emit(Target::Amdgpu, &options).unwrap();
    let assembly = Input::new("other.s", output.listing.text());
    compare(Input::new("k.cl", source), &options, &launch.parse().unwrap(), Some(assembly), &Settings::default())
}

fn messages(comparison: &Comparison) -> String {
    let render = |found| kernelscope::render(found, &comparison.runner.sources, kernelscope::Style::Plain);
    comparison.diagnostics.iter().map(render).collect()
}

#[test]
fn small_numbers_are_not_zero() {
    for (ty, tiny) in [("float", "1e-7f"), ("float", "1e-40f"), ("double", "1e-20"), ("half", "(half)1e-5f")] {
        let scaled = |factor: &str| {
            let pragma = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable";
            format!("{pragma}\nkernel void k(global {ty} *p) {{ p[1] *= {factor}; }}")
        };
        let launch = "--global 1 --arg p=1000,1";
        assert!(compare_with(&scaled(tiny), &scaled("0"), launch).disagrees, "{ty} {tiny}");
        assert_eq!(messages(&compare_with(&scaled(tiny), &scaled(tiny), launch)), "");
    }
}

#[test]
fn a_difference_that_rounding_explains_is_a_warning_and_a_larger_one_an_error() {
    let kernel =
        |value: &str| format!("kernel void k(global float *p) {{ float square = p[0] * p[0]; *p = {value}; }}");
    let launch = "--global 1 --arg p=1.000244140625,1.00048828125";
    let fused = kernel("p[0] * p[0] - p[1]");
    let unfused = compare_with(&fused, &kernel("square - p[1]"), launch);
    assert!(
        !unfused.disagrees && messages(&unfused).contains("warning: the assembly differs"),
        "{}",
        messages(&unfused)
    );
    assert!(compare_with(&fused, &kernel("square - p[1] + 1e-5f"), launch).disagrees);
}

#[test]
fn a_line_that_is_printed_too_often_is_a_difference() {
    let kernel = |body: &str| format!("kernel void k(void) {{ {body} }}");
    let once = r#"printf("a\n");"#;
    assert!(compare_with(&kernel(once), &kernel(&once.repeat(2)), "--global 1").disagrees);
}

#[test]
fn the_kernels_own_faults_are_not_blamed_on_a_pass() {
    for (body, cause) in [
        ("*p += get_global_id(0);", "not compared: with a data race"),
        ("local int unset[64]; p[get_global_id(0)] = unset[get_global_id(0)];", "has undefined behaviour"),
        ("p[get_global_id(0)] = (size_t)p;", "turns a pointer into a number"),
    ] {
        let source = format!("kernel void k(global int *p) {{ {body} }}");
        let input = Input::new("k.cl", &source);
        let comparison = compare(input, &Options::default(), &Default::default(), None, &Settings::default());
        let said = messages(&comparison);
        assert!(said.contains("error: ") && said.contains(cause) && !said.contains("pass"), "{said}");
    }
}

#[test]
fn the_race_detector_says_when_it_forgets() {
    // A byte's access makes the detector remember each of the 512 bytes around it.
    let source = "kernel void k(global char *p) { p[get_global_id(0) * 512] = 1; }";
    let runner = Runner::new(Input::new("k.cl", source), &Options::default(), Engine::Interpreter);
    for (items, races) in [(16_384, Races::NoneFound), (16_448, Races::PartlyChecked)] {
        let launch = format!("--global {items} --arg p=zeros({})", items * 512).parse().unwrap();
        let outcome = runner.run(&launch, &Settings::default()).outcome;
        let said: Vec<bool> = outcome.diagnostics.iter().map(|found| found.message.contains("forgets")).collect();
        assert_eq!((outcome.races, said), (races, if races == Races::NoneFound { vec![] } else { vec![true] }));
    }
}

#[test]
fn a_subnormal_that_may_be_flushed_is_no_fault() {
    let compared = |name: &str, source: &str, launch: &str| {
        compare(Input::new(name, source), &Options::default(), &launch.parse().unwrap(), None, &Settings::default())
    };
    let scaled = |factor: &str| {
        format!(
            r#"define amdgpu_kernel void @k(ptr addrspace(1) %p) "denormal-fp-math-f32"="preserve-sign" {{
                 %x = load float, ptr addrspace(1) %p
                 %y = fmul float %x, {factor}
                 store float %y, ptr addrspace(1) %p
                 ret void
               }}"#
        )
    };
    assert_eq!(messages(&compared("k.ll", &scaled("0.5"), "--global 1 --arg p=1e-38")), "");
    let magnified = compared("k.ll", &scaled("1.0e10"), "--global 1 --arg p=1e-40");
    let approximated =
        compared("k.cl", "kernel void k(global float *p) { *p = native_exp(-*p); }", "--global 1 --arg p=90");
    for comparison in [magnified, approximated] {
        assert!(!comparison.disagrees && messages(&comparison).starts_with("warning"), "{}", messages(&comparison));
    }
}
