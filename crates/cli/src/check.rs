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
    /// Do not fail a file for the checks of its steps that cannot be run
    #[arg(long)]
    allow_not_run: bool,
}

impl Check {
    pub(crate) fn run(&self) -> Outcome {
        let mut all = Vec::new();
        for path in &self.files {
            all.extend(self.check(path, File::read(path)?)?);
        }
        if all.is_empty() {
            return Err(Failure::Input("nothing was checked: the Markdown has no live example".into()));
        }
        let sound: Vec<&Results> = all.iter().flatten().filter(|results| !results.has_failed()).collect();
        let failed = all.len() - sound.len();
        let incomplete = sound.iter().filter(|results| results.is_incomplete()).count();
        let runs = all.iter().flatten().flat_map(|results| &results.runs);
        let not_run = runs.filter(|run| matches!(run.status, Status::NotRun(_))).count();

        let mut summary = format!("{} passed, {failed} failed", sound.len() - incomplete);
        if incomplete > 0 {
            summary += &format!(", {incomplete} not fully checked");
        }
        match not_run {
            0 => {}
            1 => summary += "; 1 RUN line was not run",
            _ => summary += &format!("; {not_run} RUN lines were not run"),
        }
        io::print(&format!("{summary}\n"))?;
        if failed > 0 {
            Err(Failure::Reported)
        } else if incomplete > 0 && !self.allow_not_run {
            Err(Failure::Input("steps that were not run left output unchecked; --allow-not-run accepts that".into()))
        } else {
            Ok(())
        }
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
