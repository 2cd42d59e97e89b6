//! Gets the programs that the tasks need, where they are missing.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use xshell::{Shell, cmd};

pub(crate) fn rust_components(shell: &Shell) -> Result<()> {
    let has = |tool: &str| cmd!(shell, "cargo {tool} --version").quiet().ignore_stdout().ignore_stderr().run().is_ok();
    if !has("fmt") || !has("clippy") {
        cmd!(shell, "rustup component add rustfmt clippy").run()?;
    }
    Ok(())
}

/// Finds a program on PATH, or installs Debian's package of it.
pub(crate) fn debian_program(shell: &Shell, program: &str, package: &str) -> Result<PathBuf> {
    if let Ok(found) = which::which(program) {
        return Ok(found);
    }
    if which::which("apt-get").is_err() {
        bail!("{program} is not on PATH: install it, and run this again");
    }
    let sudo = (cmd!(shell, "id -u").quiet().read()? != "0").then_some("sudo");
    cmd!(shell, "env {sudo...} apt-get update -qq").run()?;
    cmd!(shell, "env {sudo...} apt-get install -qq --yes --no-install-recommends {package}").run()?;
    which::which(program).with_context(|| format!("the package {package} did not give {program}"))
}

/// Installs packages from conda-forge in a folder of the user's cache, and gives the folder of their programs.
pub(crate) fn conda_programs(shell: &Shell, name: &str, packages: &[&str]) -> Result<PathBuf> {
    let folder = cache(name)?;
    if !folder.join("conda-meta").exists() {
        which::which("micromamba")
            .with_context(|| format!("{name} comes from conda-forge, which needs micromamba on PATH"))?;
        cmd!(shell, "micromamba create --quiet --yes --prefix {folder} --channel conda-forge {packages...}").run()?;
    }
    Ok(folder.join("bin"))
}

/// The mdBook that builds the manual: conda-forge's if micromamba is there, which is quicker, or else cargo's.
pub(crate) fn mdbook(shell: &Shell) -> Result<PathBuf> {
    const VERSION: &str = "0.5.2";
    let name = format!("mdbook-{VERSION}");
    let folder = cache(&name)?;
    let find = || which::which_in("mdbook", Some(folder.join("bin")), ".");
    if find().is_err() && conda_programs(shell, &name, &[&format!("mdbook={VERSION}")]).is_err() {
        cmd!(shell, "cargo install mdbook --locked --version {VERSION} --root {folder}").run()?;
    }
    Ok(find()?)
}

fn cache(name: &str) -> Result<PathBuf> {
    Ok(std::env::home_dir().context("there is no home folder")?.join(".cache/kernelscope").join(name))
}
