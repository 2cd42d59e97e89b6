//! Passes every example and test kernel through llvm-mc, spirv-val and HSAILasm, and runs those that have a launch
//! on PoCL. What cannot be checked must be on a list, so that nothing drops out of the check unnoticed.

mod expected;
mod pocl;
mod source;
mod values;

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;

use clap::Parser;
use expected::Expected;
use source::Source;

const FOLDERS: [&str; 2] = ["www/examples", "tests"];
const EXPECTED: &str = "tests/expected-refusals.txt";
/// As on the command line.
const STACK_BYTES: usize = 256 << 20;

#[derive(Parser)]
#[command(bin_name = "cargo xtask validate")]
struct Suite {
    /// Files or folders, from the repository's root
    #[arg(default_values = FOLDERS)]
    paths: Vec<PathBuf>,
    /// Rewrite these files' part of the list of expected refusals. Invalid output and wrong values still fail
    #[arg(long)]
    bless: bool,
    /// Runs the job in this folder, as a process of its own
    #[arg(long, hide = true)]
    on_pocl: Option<PathBuf>,
}

/// What came of one check.
struct Finding {
    /// Such as `gfx900`, `spirv` or `pocl`; `source` for the front end.
    target: String,
    outcome: Outcome,
}

enum Outcome {
    Passed,
    /// We gave a diagnostic, or PoCL cannot run the code.
    Refused(String),
    /// The target's tool refused our output, or it gave wrong values.
    Wrong(String),
}

fn main() -> io::Result<ExitCode> {
    let suite = Suite::parse();
    if let Some(folder) = &suite.on_pocl {
        return pocl::serve(folder).map(|()| ExitCode::SUCCESS);
    }
    let mut expected = Expected::parse(&std::fs::read_to_string(EXPECTED)?);
    let checked = check_all(files(&suite.paths)?)?;
    let mut problems = expected.remove_missing_files();
    let mut passed = 0;
    let mut listed = 0;
    for (file, findings) in &checked {
        if suite.bless {
            expected.bless(file, findings);
        }
        problems.extend(expected.problems(file, findings));
        let count = findings.iter().filter(|finding| matches!(finding.outcome, Outcome::Passed)).count();
        passed += count;
        listed += findings.len() - count;
    }
    if suite.bless {
        problems.retain(|problem| !problem.is_stale_entry);
        std::fs::write(EXPECTED, expected.to_string())?;
    }
    for problem in &problems {
        eprintln!("error: {}", problem.message);
    }
    println!("{} files: {passed} checks passed, {listed} did not, {} surprises", checked.len(), problems.len());
    if !problems.is_empty() {
        eprintln!("If a change to {EXPECTED} is meant, `cargo xtask validate --bless FILE` makes it.");
    }
    Ok(if problems.is_empty() && passed + listed > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn files(paths: &[PathBuf]) -> io::Result<Vec<String>> {
    let is_hidden = |entry: &walkdir::DirEntry| entry.file_name().to_string_lossy().starts_with('.');
    let is_source = |path: &Path| path.extension().is_some_and(|extension| extension == "cl" || extension == "ll");
    let mut files = Vec::new();
    for path in paths {
        for entry in walkdir::WalkDir::new(path).into_iter().filter_entry(|entry| !is_hidden(entry)) {
            files.extend(Some(entry?.path()).filter(|path| is_source(path)).map(|path| path.display().to_string()));
        }
    }
    Ok(files)
}

/// Uses a thread for each core. Gives the files in order.
fn check_all(files: Vec<String>) -> io::Result<Vec<(String, Vec<Finding>)>> {
    let pending = Mutex::new(files);
    let take = || pending.lock().expect("nothing panics with the lock").pop();
    let work = || -> io::Result<Vec<(String, Vec<Finding>)>> {
        let mut checked = Vec::new();
        while let Some(file) = take() {
            let source = Source::read(&file)?;
            let mut findings = source.validate()?;
            findings.extend(values::check(&source)?);
            checked.push((file, findings));
        }
        Ok(checked)
    };
    std::thread::scope(|scope| {
        let mut threads = Vec::new();
        for _ in 0..std::thread::available_parallelism()?.get() {
            threads.push(std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?);
        }
        let mut checked = Vec::new();
        for thread in threads {
            checked.extend(thread.join().expect("the compiler does not panic")?);
        }
        checked.sort_by(|left, right| left.0.cmp(&right.0));
        Ok(checked)
    })
}
