//! `kernelscope extract`.

use std::path::PathBuf;

use kernelscope::extract::extract;
use kernelscope::workbench::command_line;
use kernelscope::{Invocation, link};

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
        for warning in &found.warnings {
            io::eprint(&format!("warning: {warning}\n"));
        }
        if found.sources.is_empty() {
            let hint = if link::is_in(&report.text) { "; `kernelscope link --open` reads its link" } else { "" };
            return Err(Failure::Input(format!("{} has no OpenCL kernel and no LLVM IR function{hint}", report.name)));
        }
        for source in &found.sources {
            let (opening, name) = match &self.output {
                Some(folder) => {
                    (String::new(), io::create_in(folder, &source.name, &source.text)?.display().to_string())
                }
                None => (format!("{} ", source.language.line_comment()), source.name.clone()),
            };
            let unstated = source.invocations.is_empty().then(String::new);
            for flags in source.invocations.iter().map(flags).chain(unstated) {
                io::print(&format!("{opening}{name} {flags}\n"))?;
            }
            if self.output.is_none() {
                io::print(&format!("{}\n", source.text))?;
            }
        }
        let ignored = found.ignored_flags();
        if !ignored.is_empty() {
            io::eprint(&format!("warning: these flags are ignored: {}\n", ignored.join(" ")));
        }
        Ok(())
    }
}

/// What `kernelscope compile` takes to do the same.
fn flags(invocation: &Invocation) -> String {
    let target = invocation.target.into_iter().flat_map(|target| ["--target", target.name()]);
    command_line(target.chain(invocation.flags.iter().map(String::as_str)))
}
