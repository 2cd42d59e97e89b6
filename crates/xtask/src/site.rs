//! The page: its build, its server and its tests, which are npm's scripts in `www`.

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

fn npm(shell: &Shell, args: &[&str]) -> Result<()> {
    let npm = which::which("npm").context("Node.js and npm must be on PATH")?;
    let _in_www = shell.push_dir("www");
    let modified = |path: &str| shell.current_dir().join(path).metadata().and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        cmd!(shell, "{npm} ci --no-audit --no-fund").run()?;
    }
    Ok(cmd!(shell, "{npm} {args...}").run()?)
}

pub(crate) fn build(shell: &Shell) -> Result<()> {
    crate::wasm::build(shell)?;
    npm(shell, &["run", "build"])
}

pub(crate) fn serve(shell: &Shell, port: u16) -> Result<()> {
    build(shell)?;
    npm(shell, &["run", "serve", "--", "--port", &port.to_string()])
}

pub(crate) fn test(shell: &Shell) -> Result<()> {
    build(shell)?;
    if std::env::var_os("CHROMIUM").is_none() {
        crate::install::debian_program(shell, "chromium", "chromium")?;
    }
    cmd!(shell, "cargo build --locked").run()?;
    npm(shell, &["run", "lint"])?;
    npm(shell, &["test"])
}
