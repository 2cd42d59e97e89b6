#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| generator::damage::run(text, "s", &Default::default(), &Default::default()));
