//! Runs whole processes, and measures them.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::Result;

use crate::Corpus;

const REPEATS: usize = 3;

#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    pub(crate) milliseconds: f64,
    pub(crate) kilobytes: f64,
}

pub(crate) fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

/// The `kernelscope` that was built beside this program, with its arguments.
pub(crate) fn kernelscope(args: &str, file: &str) -> Result<Vec<String>> {
    let program = std::env::current_exe()?.with_file_name("../kernelscope").display().to_string();
    Ok([vec![program], words(args), vec![file.into()]].concat())
}

impl Corpus {
    /// Compiles a file for gfx900, to standard output.
    pub(crate) fn clang(&self, file: &str) -> Vec<String> {
        let mut command = words("clang-22 -x cl -cl-std=CL1.2 -O2 -S -o - --target=amdgcn-amd-amdhsa -mcpu=gfx900");
        command.extend(words("-mcode-object-version=5 -mllvm -amdgpu-internalize-symbols"));
        command.extend(self.device_libs.iter().map(|folder| format!("--rocm-device-lib-path={}", folder.display())));
        [command, self.flags.clone(), vec![file.into()]].concat()
    }
}

/// The least of a few runs, or `None` if the command fails.
pub(crate) fn milliseconds(command: &[String]) -> Result<Option<f64>> {
    let mut least = f64::INFINITY;
    for _ in 0..REPEATS {
        let start = Instant::now();
        if !Command::new(&command[0])
            .args(&command[1..])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()?
            .success()
        {
            return Ok(None);
        }
        least = least.min(start.elapsed().as_secs_f64() * 1000.0);
    }
    Ok(Some(least))
}

/// Peak memory comes from GNU time, since a child of this process would start with its parent's peak.
pub(crate) fn cost(command: &[String]) -> Result<Option<Cost>> {
    let Some(milliseconds) = milliseconds(command)? else { return Ok(None) };
    let report = Command::new("time").args(["-f", "%M"]).args(command).stdout(Stdio::null()).output()?.stderr;
    Ok(Some(Cost { milliseconds, kilobytes: String::from_utf8_lossy(&report).lines().last().unwrap_or("").parse()? }))
}
