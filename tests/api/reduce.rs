use kernelscope::reduce::{Property, Reducer};
use kernelscope::{Input, Options, Program, Target};

fn reduce(name: &str, text: &str, property: &Property) -> String {
    let options = Options::default();
    let was_valid = Program::build(Input::new(name, text), &options).is_valid();
    let mut reducer = Reducer::new(Input::new(name, text), &options, true);
    while let Some(candidate) = reducer.next_candidate(&|_| None) {
        let input = Input::new(name, &candidate);
        assert!(!was_valid || Program::build(input, &options).is_valid(), "{candidate}");
        reducer.judge(property.holds(input, &options));
    }
    reducer.best().into()
}

const SOURCE: &str = "// A histogram.
#define BINS 16
int bin(float x) { return clamp((int)(x * BINS), 0, BINS - 1); }
kernel void clear(global int *bins) { bins[get_global_id(0)] = 0; }
kernel void count(global int *bins, global float *data, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
    if (data[i] >= 0) atomic_inc(&bins[bin(data[i])]);
  }
}";

#[test]
fn opencl_shrinks_to_the_call_that_matters() {
    let reduced = reduce("a.cl", SOURCE, &Property::output_matches(Target::Spirv, "OpAtomicI").unwrap());
    assert!(reduced.contains("atomic_inc") && reduced.len() < 80, "{reduced}");
}

#[test]
fn what_is_left_is_a_kernel_and_is_indented() {
    let reduced = reduce("a.cl", SOURCE, &Property::output_matches(Target::Spirv, "OpAtomicI").unwrap());
    let lines: Vec<&str> = reduced.lines().collect();
    assert!(lines.len() == 3 && lines[0].starts_with("kernel void count("), "{reduced}");
    assert!(lines[1].starts_with("    atomic_inc(") && lines[2] == "}", "{reduced}");
}

#[test]
fn ir_shrinks_to_the_instruction_that_matters() {
    let module = Program::build(Input::new("a.cl", SOURCE), &Options::default()).ir().unwrap().into_text();
    let reduced = reduce("a.ll", &module, &Property::output_matches(Target::Ir, "atomicrmw").unwrap());
    assert!(reduced.contains("atomicrmw") && reduced.lines().count() <= 4, "{reduced}");
}

#[test]
fn a_diagnostic_is_kept() {
    let broken = SOURCE.replace("x * BINS", "x * y");
    let reduced =
        reduce("a.cl", &broken, &Property::diagnostic_matches(Target::Ir, "undeclared identifier 'y'").unwrap());
    assert!(reduced.contains('y') && reduced.len() < 30, "{reduced}");
}

/// Fast maths takes NaN times zero for zero, which gives a disagreement that needs no bug.
#[test]
fn only_a_well_defined_kernel_counts_as_disagreeing() {
    let options: Options = "-cl-fast-relaxed-math".parse().unwrap();
    let property = Property::RunsDisagree("--global 1 --arg p=nan,1,2".parse().unwrap());
    let holds = |body: &str| {
        property.holds(Input::new("a.cl", &format!("kernel void k(global float *p) {{ {body} }}")), &options)
    };
    let differs = "p[1] = p[0] * 0.0f;";
    assert!(holds(differs));
    assert!(!holds("p[0] = p[1] * 2;"));
    assert!(!holds(&format!("{differs} p[2] = (size_t)p;")));
    assert!(!holds(&format!("{differs} int unset[2]; p[2] = unset[1];")));
}
