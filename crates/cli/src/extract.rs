//! `kernelscope extract`.

use std::path::PathBuf;

use kernelscope::extract::extract;

use crate::io::{self, File};
use crate::{Failure, Outcome};

#[derive(clap::Args)]
pub(crate) struct Extract {
    /// Markdown, plain text, or a file with a Compiler Explorer link; `-` is standard input
    report: PathBuf,
    /// Write each source to a new file in this folder, not to standard output
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

impl Extract {
    pub(crate) fn run(&self) -> Outcome {
        let report = File::read(&self.report)?;
        let found = extract(&report.text);
        if found.sources.is_empty() {
            return Err(Failure::Input(format!("{} has no OpenCL kernel and no LLVM IR function", report.name)));
        }
        let invocation = found.invocation.unwrap_or_default();
        let target = invocation.target.map(|target| format!("--target {}", target.name()));
        let flags = target.into_iter().chain(invocation.flags).collect::<Vec<_>>().join(" ");
        for source in &found.sources {
            let comment = source.language.line_comment();
            match &self.output {
                Some(folder) => {
                    io::print(&format!("{} {flags}\n", io::create_in(folder, &source.name, &source.text)?.display()))?
                }
                None => io::print(&format!("{comment} {} {flags}\n{}\n", source.name, source.text))?,
            }
        }
        if found.has_more {
            io::eprint(&format!("warning: the limit is {} sources, and the rest are left out\n", found.sources.len()));
        }
        if !invocation.ignored.is_empty() {
            io::eprint(&format!("warning: these flags are ignored: {}\n", invocation.ignored.join(" ")));
        }
        Ok(())
    }
}
