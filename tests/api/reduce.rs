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
    assert!(reduced.contains("atomic_inc") && reduced.len() < 70, "{reduced}");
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
