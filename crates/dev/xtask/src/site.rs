//! The page: its build, its server and its tests, which are npm's scripts in `www`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

fn npm_program() -> Result<PathBuf> {
    which::which("npm").context("Node.js and npm must be on PATH")
}

pub(crate) fn install_packages(shell: &Shell, folder: &str) -> Result<()> {
    let (npm, _in_folder) = (npm_program()?, shell.push_dir(folder));
    let modified = |path: &str| shell.current_dir().join(path).metadata().and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        cmd!(shell, "{npm} ci --no-audit --no-fund").run()?;
    }
    Ok(())
}

fn npm(shell: &Shell, args: &[&str]) -> Result<()> {
    install_packages(shell, "www")?;
    let (npm, _in_www) = (npm_program()?, shell.push_dir("www"));
    Ok(cmd!(shell, "{npm} {args...}").run()?)
}

pub(crate) fn chromium(shell: &Shell) -> Result<()> {
    if std::env::var_os("CHROMIUM").is_none() {
        crate::install::debian_program(shell, "chromium", "chromium")?;
    }
    Ok(())
}

pub(crate) fn build(shell: &Shell) -> Result<()> {
    crate::wasm::build(shell)?;
    npm(shell, &["run", "build"])?;
    let mdbook = crate::install::mdbook(shell)?;
    cmd!(shell, "{mdbook} build www/manual").run()?;
    // The service worker's list of files must have the manual's too.
    npm(shell, &["run", "offline"])
}

pub(crate) fn pack(shell: &Shell) -> Result<()> {
    build(shell)?;
    npm(shell, &["run", "pack"])
}

pub(crate) fn serve(shell: &Shell, port: u16) -> Result<()> {
    build(shell)?;
    npm(shell, &["run", "serve", "--", "--port", &port.to_string()])
}

pub(crate) fn test(shell: &Shell) -> Result<()> {
    pack(shell)?;
    let _mdbook = shell.push_env("MDBOOK", crate::install::mdbook(shell)?);
    chromium(shell)?;
    if std::env::var_os("FIREFOX").is_none() {
        crate::install::debian_program(shell, "firefox-esr", "firefox-esr")?;
    }
    cmd!(shell, "cargo build --locked").run()?;
    npm(shell, &["run", "lint"])?;
    npm(shell, &["test"])
}
