//! `kernelscope check`.

use std::path::PathBuf;

use kernelscope::check::{Status, check, update};

use crate::io::{self, File};
use crate::{Failure, Outcome};

#[derive(clap::Args)]
pub(crate) struct Check {
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Rewrite each file's check lines from its present output
    #[arg(long)]
    update: bool,
}

impl Check {
    pub(crate) fn run(&self) -> Outcome {
        let (mut passed, mut failed, mut not_run) = (0, 0, 0);
        for path in &self.files {
            let mut file = File::read(path)?;
            if self.update {
                file.text =
                    update(file.input()).map_err(|message| Failure::Input(format!("{}: {message}", file.name)))?;
                io::write_file(path, &file.text)?;
            }
            let results = check(file.input());
            eprint!("{}", results.describe(&file.name));
            not_run += results.runs.iter().filter(|run| matches!(run.status, Status::NotRun(_))).count();
            *if results.has_passed() { &mut passed } else { &mut failed } += 1;
        }
        let skipped = if not_run > 0 { format!("; {not_run} RUN lines were not run") } else { String::new() };
        io::print(&format!("{passed} passed, {failed} failed{skipped}\n"))?;
        if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
    }
}
