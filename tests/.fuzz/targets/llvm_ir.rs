#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| generator::damage::source(text, "ll", text.len() as u64));
