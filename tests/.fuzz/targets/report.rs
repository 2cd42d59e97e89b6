#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| generator::damage::report(text));
