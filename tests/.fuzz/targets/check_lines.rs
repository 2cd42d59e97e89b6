#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    generator::damage::check_lines(text, text);
    kernelscope::check::check(kernelscope::Input::new("input.ll", text));
});
