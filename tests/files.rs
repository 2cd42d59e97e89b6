//! Runs every file under this folder that has a `RUN:` line. Each of its lines must run, and pass.

use std::path::{Path, PathBuf};

use kernelscope::check::{Status, check};
use kernelscope::{Input, Language, decode};
use libtest_mimic::{Arguments, Failed, Trial};

/// As on the command line, since a debug build's frames are large.
const STACK_BYTES: usize = 256 << 20;

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let entries = walkdir::WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.file_name() != "node_modules");
    let is_test = |path: &PathBuf| {
        let is_source = path.extension().and_then(|extension| Language::from_name(extension.to_str()?)).is_some();
        is_source && read(path).is_some_and(|text| text.contains("RUN:"))
    };
    let trial = |path: PathBuf| {
        let name = path.strip_prefix(root).unwrap().display().to_string();
        Trial::test(name, || {
            std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn(move || run(&path))?
                .join()
                .map_err(|_| "a panic")?
        })
    };
    libtest_mimic::run(
        &Arguments::from_args(),
        entries.map(|entry| entry.unwrap().into_path()).filter(is_test).map(trial).collect(),
    )
    .exit();
}

fn read(path: &Path) -> Option<String> {
    std::fs::read(path).ok().map(|bytes| decode(&bytes))
}

fn run(path: &Path) -> Result<(), Failed> {
    let (name, text) = (path.to_string_lossy(), read(path).ok_or("the file cannot be read")?);
    let results = check(Input { name: &name, text: &text, includes: &|path| read(path.as_ref()) });
    if results.runs.iter().all(|run| run.status == Status::Passed) {
        Ok(())
    } else {
        Err(results.describe(&name).into())
    }
}
