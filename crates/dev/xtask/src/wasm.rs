//! Builds the WebAssembly package, with its JavaScript and TypeScript bindings.

use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

const TARGET: &str = "wasm32-unknown-unknown";

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct Recipe {
    profile: String,
    stack_bytes: u32,
    inline_threshold: u32,
    fallback_rust: String,
    package: Vec<Package>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct Package {
    #[serde(rename = "crate")]
    name: String,
    features: Vec<String>,
    out_dir: PathBuf,
    out_name: String,
}

pub(crate) fn build(shell: &Shell) -> Result<()> {
    let recipe: Recipe = toml::from_str(&shell.read_file("wasm-pack.toml")?)?;
    let toolchain = toolchain(shell, &recipe.fallback_rust)?;
    let [cargo, rustc] = ["cargo", "rustc"].map(|tool| toolchain.join(tool));
    // Panic messages name source files, and should not name the builder's folders.
    let home = std::env::home_dir().unwrap_or_default();
    let flags = [
        format!("--remap-path-prefix={}=~", home.display()),
        format!("-Clink-arg=-zstack-size={}", recipe.stack_bytes),
        format!("-Cllvm-args=--inlinehint-threshold={}", recipe.inline_threshold),
    ];
    let flags = flags.join("\x1f");
    for Package { name, features, out_dir, out_name } in &recipe.package {
        let (profile, features) = (&recipe.profile, features.join(","));
        let build = cmd!(
            shell,
            "{cargo} build --package {name} --features {features} --profile {profile} --target {TARGET} --target-dir target/web"
        );
        build.env("RUSTC", &rustc).env("CARGO_ENCODED_RUSTFLAGS", &flags).run()?;
        let module = shell.current_dir().join(format!("target/web/{TARGET}/{profile}/{}.wasm", name.replace('-', "_")));
        let mut bindgen = Bindgen::new();
        bindgen.input_path(module).out_name(out_name).web(true)?.typescript(true);
        bindgen.reset_state_function(true);
        bindgen.generate(shell.current_dir().join(out_dir))?;
        let module = out_dir.join(format!("{out_name}_bg.wasm"));
        shell.write_file(&module, crate::reorder::sort_functions(&shell.read_binary_file(&module)?)?)?;
    }
    Ok(())
}

/// The folder of a Rust that has the target; empty for the one on PATH.
fn toolchain(shell: &Shell, fallback_version: &str) -> Result<PathBuf> {
    let libraries = cmd!(shell, "rustc --print target-libdir --target {TARGET}").quiet().read()?;
    if shell.path_exists(libraries) || cmd!(shell, "rustup target add {TARGET}").quiet().ignore_stderr().run().is_ok() {
        return Ok(PathBuf::new());
    }
    let packages = [format!("rust={fallback_version}"), format!("rust-std-{TARGET}={fallback_version}")];
    crate::install::conda_programs(shell, &format!("rust-{fallback_version}"), &packages.each_ref().map(String::as_str))
}
