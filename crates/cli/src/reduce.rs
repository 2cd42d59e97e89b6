//! `kernelscope reduce`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use kernelscope::reduce::{Property, Reducer};
use kernelscope::running::LaunchSpec;
use kernelscope::{Input, Options, Target};
use wait_timeout::ChildExt;

use crate::io::{self, Destination, File};
use crate::progress::Progress;
use crate::{Failure, Outcome};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("property").required(true))]
pub(crate) struct Reduce {
    /// OpenCL C or LLVM IR
    file: PathBuf,
    #[arg(long, value_parser = crate::compile::target_parser(), default_value = "ir")]
    target: Target,
    /// Keep the target's output matching this regular expression
    #[arg(long, value_name = "PATTERN", group = "property")]
    matches: Option<String>,
    /// Keep a warning or error that matches this regular expression
    #[arg(long, value_name = "PATTERN", group = "property")]
    diagnostic: Option<String>,
    /// Keep `kernelscope run --compare` finding a difference
    #[arg(long, group = "property")]
    disagrees: bool,
    /// Keep Kernelscope crashing
    #[arg(long, group = "property")]
    panics: bool,
    /// Keep this command exiting with 0. The candidate's path takes the place of `{}`, or comes last
    #[arg(last = true, group = "property")]
    command: Vec<OsString>,
    /// How long the command may take on one candidate
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    timeout: u64,
    #[command(flatten)]
    destination: Destination,
}

impl Reduce {
    pub(crate) fn run(&self, options: &Options, spec: &LaunchSpec) -> Outcome {
        let file = File::read(&self.file)?;
        let folder =
            tempfile::tempdir().map_err(|error| Failure::Input(format!("cannot make a temporary folder: {error}")))?;
        let path = folder.path().join(self.file.file_name().unwrap_or("candidate".as_ref()));
        let property = self.property(spec).transpose().map_err(Failure::Usage)?;
        let holds = |text: &str| match &property {
            Some(property) => Ok(property.holds(Input { text, ..file.input() }, options)),
            None => io::write_file(&path, text).and_then(|()| self.holds_outside(&path)),
        };
        if !holds(&file.text)? {
            return Err(Failure::Input(format!("the property does not hold of {} as it is", file.name)));
        }
        let crashes_in_reading =
            self.panics && is_crash(self.status(Command::new(own_program()?).arg("opt").arg(&path))?);
        let (mut reducer, progress) = (Reducer::new(file.input(), options, !crashes_in_reading), Progress::new());
        let mut tried = 0;
        while let Some(candidate) = reducer.next_candidate(&io::include) {
            reducer.judge(holds(&candidate)?);
            tried += 1;
            progress.show(&format!("{} lines after {tried} candidates", reducer.best().lines().count()));
        }
        progress.clear();
        self.destination.write_in_place(&self.file, reducer.best())
    }

    fn property(&self, spec: &LaunchSpec) -> Option<Result<Property, String>> {
        let matches = self.matches.as_deref().map(|pattern| Property::output_matches(self.target, pattern));
        let diagnostic = self.diagnostic.as_deref().map(|pattern| Property::diagnostic_matches(self.target, pattern));
        matches.or(diagnostic).or(self.disagrees.then(|| Ok(Property::RunsDisagree(spec.clone()))))
    }

    fn holds_outside(&self, candidate: &Path) -> Outcome<bool> {
        let Some((program, args)) = self.command.split_first() else {
            // This same command line, as `compile` on the candidate.
            let own = ["reduce".as_ref(), "--panics".as_ref(), self.file.as_os_str()];
            let flags = std::env::args_os().skip(1).filter(|word| !own.contains(&word.as_os_str()));
            let mut command = Command::new(own_program()?);
            command.arg("compile").arg(candidate).args(without_own_flags(flags)).args([
                "--verify",
                "--target",
                self.target.name(),
            ]);
            return self.status(&mut command).map(is_crash);
        };
        let mut args: Vec<&std::ffi::OsStr> =
            args.iter().map(|arg| if arg == "{}" { candidate.as_os_str() } else { arg }).collect();
        args.extend((!args.contains(&candidate.as_os_str())).then_some(candidate.as_os_str()));
        Ok(self.status(Command::new(program).args(args))?.is_some_and(|status| status.success()))
    }

    /// `None` if the time ran out.
    fn status(&self, command: &mut Command) -> Outcome<Option<ExitStatus>> {
        let run = |command: &mut Command| {
            let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
            let status = child.wait_timeout(Duration::from_secs(self.timeout))?;
            status.map_or_else(|| child.kill().and_then(|()| child.wait()).map(|_| None), |status| Ok(Some(status)))
        };
        run(command).map_err(|error| Failure::Input(format!("cannot run {}: {error}", command.get_program().display())))
    }
}

fn without_own_flags(mut words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        match word.to_string_lossy().split('=').next() {
            Some(name @ ("--target" | "--timeout" | "--output" | "-o")) => _ = (word == name).then(|| words.next()),
            _ => kept.push(word.clone()),
        }
    }
    kept
}

fn own_program() -> Outcome<PathBuf> {
    std::env::current_exe().map_err(|error| Failure::Input(format!("cannot find this program: {error}")))
}

fn is_crash(status: Option<ExitStatus>) -> bool {
    status.is_some_and(|status| !matches!(status.code(), Some(0..=2)))
}
