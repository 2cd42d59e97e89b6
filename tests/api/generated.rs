use generator::damage;

#[test]
fn damaged_test_files_give_only_output_or_diagnostics() {
    let samples = damage::samples(env!("CARGO_MANIFEST_DIR").as_ref());
    for seed in 0..2000 {
        let sample = damage::damaged(&samples, seed);
        let run = || std::thread::Builder::new().stack_size(256 << 20).spawn(move || sample.exercise(seed));
        assert!(run().unwrap().join().is_ok(), "seed {seed}:\n{}", damage::damaged(&samples, seed).text);
    }
}

#[test]
fn generated_kernels_agree_on_the_interpreter_and_the_simulator() {
    for seed in 0..84 {
        let case = generator::Case::new(seed);
        assert_eq!(case.check(2), Ok(()), "seed {seed}:\n{}", case.source);
    }
}
