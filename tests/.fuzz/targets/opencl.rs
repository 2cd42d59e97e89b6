#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| generator::damage::source(text, "cl", text.len() as u64));
