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

/// `cargo xtask test` also hunts on the newest processors, with llvm-mc.
#[test]
fn generated_programs_agree_on_the_interpreter_and_the_simulator() {
    let processors = [
        "gfx600", "gfx700", "gfx803", "gfx900", "gfx906", "gfx908", "gfx90a", "gfx1010", "gfx1030", "gfx1100",
        "gfx1200",
    ];
    for (seed, name) in (0..66).zip(processors.iter().cycle()) {
        let case = generator::Case::new(seed);
        let failure = case.check(&[kernelscope::Processor::from_name(name).unwrap()]).err();
        assert_eq!(failure, None, "seed {seed}:\n{}", case.source);
    }
}
