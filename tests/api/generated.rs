#[test]
fn generated_kernels_agree_on_the_interpreter_and_the_simulator() {
    for seed in 0..84 {
        let case = generator::Case::new(seed);
        assert_eq!(case.check(0), Ok(()), "seed {seed}:\n{}", case.source);
    }
}
