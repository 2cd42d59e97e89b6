//! Lays the releases out side by side, so that a link can be opened with the compiler that made it.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

/// Adds `dist/releases/VERSION` for this version and for each tag `vVERSION`, and lists them in `index.txt`.
pub(crate) fn add_to_site(shell: &Shell) -> Result<()> {
    let current = env!("CARGO_PKG_VERSION");
    let tags = cmd!(shell, "git tag --list v[0-9]*").quiet().ignore_stderr().read().unwrap_or_default();
    let mut versions: Vec<&str> = tags.lines().map(|tag| &tag[1..]).filter(|&version| version != current).collect();
    copy_site(shell, Path::new("dist"), &Path::new("dist/releases").join(current))?;
    for version in &versions {
        let checkout = Path::new("target/releases").join(version);
        if !shell.path_exists(checkout.join("dist/index.html")) {
            shell.remove_path(&checkout)?;
            cmd!(shell, "git clone --quiet --branch v{version} . {checkout}").run()?;
            let _in_checkout = shell.push_dir(&checkout);
            cmd!(shell, "cargo xtask dist --alone").run()?;
        }
        copy_site(shell, &checkout.join("dist"), &Path::new("dist/releases").join(version))?;
    }
    versions.push(current);
    Ok(shell.write_file("dist/releases/index.txt", versions.join("\n") + "\n")?)
}

fn copy_site(shell: &Shell, from: &Path, to: &Path) -> Result<()> {
    for entry in shell.read_dir(from)? {
        let Some(name) = entry.file_name().filter(|&name| name != "releases") else { continue };
        shell.create_dir(to)?;
        if entry.is_dir() { copy_site(shell, &entry, &to.join(name))? } else { shell.copy_file(&entry, to)? }
    }
    Ok(())
}
