//! Calls the targets' own assemblers and validators, which must be on `PATH`. `cargo xtask` installs them.

pub mod llvm_mc;

use std::io;
use std::path::Path;
use std::process::Command;

/// What a tool made of a module: its complaint, if it refused it.
pub type Verdict<T = ()> = Result<T, String>;

/// The most lines of a complaint that are kept.
const COMPLAINT_LINES: usize = 6;

pub fn hsail_asm(text: &str) -> io::Result<Verdict> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("module.hsail"), text)?;
    call("HSAILasm", &["module.hsail", "-o", "module.brig"], folder.path())
}

/// Assembles and validates a module at the version that its header states, and gives its bytes.
pub fn spirv_tools(text: &str) -> io::Result<Verdict<Vec<u8>>> {
    let Some(version) = text.lines().find_map(|line| line.strip_prefix("; Version: ")) else {
        return Ok(Err("the module states no version".into()));
    };
    let environment = format!("spv{version}");
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("module.spvasm"), text)?;
    let steps: [(&str, &[&str]); 2] =
        [("spirv-as", &["module.spvasm", "-o", "module.spv"]), ("spirv-val", &["module.spv"])];
    for (program, args) in steps {
        if let Err(complaint) = call(program, &[&["--target-env", &environment], args].concat(), folder.path())? {
            return Ok(Err(complaint));
        }
    }
    std::fs::read(folder.path().join("module.spv")).map(Ok)
}

/// A tool that cannot start is an error, and no verdict.
fn call(program: &str, args: &[&str], folder: &Path) -> io::Result<Verdict> {
    let output = Command::new(program).args(args).current_dir(folder).output();
    let output = output.map_err(|error| io::Error::new(error.kind(), format!("cannot run {program}: {error}")))?;
    if output.status.success() {
        return Ok(Ok(()));
    }
    let complaint = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
    let lines: Vec<&str> = complaint.lines().take(COMPLAINT_LINES).collect();
    Ok(Err(format!("{program} ({}): {}", output.status, lines.join("\n"))))
}
