//! Links the program on Linux as GCC links its own compilers: at a fixed address, and with the unwinder inside.
//!
//! Otherwise the loader patches 13,000 pointers in our tables, which takes a fifth of a small kernel's whole process,
//! and loads libgcc_s, which takes a tenth.

fn main() {
    let is = |key, value: &str| std::env::var(key).is_ok_and(|found| found == value);
    let is_static = std::env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
