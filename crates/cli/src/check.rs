//! `kernelscope check`.

use std::path::{Path, PathBuf};

use kernelscope::check::{Results, Status, check, update};
use kernelscope::example::Example;

use crate::io::{self, File};
use crate::markdown::{self, Fence};
use crate::{Failure, Outcome};

#[derive(clap::Args)]
pub(crate) struct Check {
    /// Tests with RUN: lines, or Markdown with live examples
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
            let file = File::read(path)?;
            for results in self.check(path, file)? {
                let runs = results.iter().flat_map(|results| &results.runs);
                not_run += runs.filter(|run| matches!(run.status, Status::NotRun(_))).count();
                *if results.is_some_and(|results| results.has_passed()) { &mut passed } else { &mut failed } += 1;
            }
        }
        let skipped = if not_run > 0 { format!("; {not_run} RUN lines were not run") } else { String::new() };
        io::print(&format!("{passed} passed, {failed} failed{skipped}\n"))?;
        if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
    }

    /// Prints what fails. Gives the results of a test, or of each example in Markdown: `None` for a malformed one.
    fn check(&self, path: &Path, mut file: File) -> Outcome<Vec<Option<Results>>> {
        let name = file.name.clone();
        let described = |results: Results| Some(results).inspect(|results| io::eprint(&results.describe(&name)));
        if !markdown::is_markdown(path) {
            if self.update && file.text.contains(char::REPLACEMENT_CHARACTER) {
                return Err(Failure::Input(format!(
                    "{name}: --update would lose text that is not UTF-8; save it as UTF-8"
                )));
            }
            if self.update {
                file.text = update(file.input()).map_err(|message| Failure::Input(format!("{name}: {message}")))?;
                match path.to_str() {
                    Some("-") => io::print(&file.text)?,
                    _ => io::write_file(path, &file.text)?,
                }
            }
            return Ok(vec![described(check(file.input()))]);
        }
        if self.update {
            return Err(Failure::Usage(format!("{name}: --update does not rewrite Markdown")));
        }
        let check_fence = |fence: Fence| match Example::from_fence(&fence.info, &fence.source) {
            Ok(example) => Some(described(example?.check(&name, fence.line))),
            Err(problem) => {
                io::eprint(&format!("{name}:{}: error: {problem}\n", fence.line));
                Some(None)
            }
        };
        Ok(markdown::fences(&file.text).into_iter().filter_map(check_fence).collect())
    }
}
