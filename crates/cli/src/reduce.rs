//! `kernelscope reduce`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use kernelscope::reduce::{Disagreement, Property, Reducer};
use kernelscope::running::{LaunchSpec, Settings, compare};
use kernelscope::{Input, Options, Target};
use wait_timeout::ChildExt;

use crate::io::{self, Destination, File};
use crate::progress::Progress;
use crate::{Failure, Outcome};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("property"))]
#[command(group = clap::ArgGroup::new("goal").required(true).multiple(true).args(["matches", "diagnostic", "disagrees", "panics", "command"]))]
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
    /// Keep `kernelscope run --compare` finding a difference. With a command, the assembly is what that prints
    #[arg(long, group = "property")]
    disagrees: bool,
    /// Keep Kernelscope crashing
    #[arg(long, group = "property")]
    panics: bool,
    /// Keep this command exiting with 0. The candidate's path takes the place of `{}`, or comes last
    #[arg(last = true, conflicts_with_all = ["matches", "diagnostic", "panics"])]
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
        let asks_compiler = self.disagrees && !self.command.is_empty();
        let wanted = asks_compiler.then(|| self.first_disagreement(&file, &path, options, spec)).transpose()?;
        let holds = |text: &str| match &property {
            _ if asks_compiler => {
                let Ok(assembly) = self.assembly_for(text, &path)? else { return Ok(false) };
                Ok(Disagreement::find(Input { text, ..file.input() }, options, spec, Some(assembly.input())) == wanted)
            }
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

    /// How the other compiler's code for the whole file differs. Where it does not, this reports what the runs found.
    fn first_disagreement(
        &self,
        file: &File,
        path: &Path,
        options: &Options,
        spec: &LaunchSpec,
    ) -> Outcome<Disagreement> {
        let assembly = self.assembly_for(&file.text, path)?.map_err(Failure::Input)?;
        if let Some(found) = Disagreement::find(file.input(), options, spec, Some(assembly.input())) {
            return Ok(found);
        }
        let comparison = compare(file.input(), options, spec, Some(assembly.input()), &Settings::default());
        _ = io::report(&comparison.diagnostics, &comparison.runner.sources);
        Err(Failure::Input(format!(
            "the runs of {} do not disagree as it is, or its behaviour is not defined",
            file.name
        )))
    }

    /// Has the command compile a candidate. The inner error says why it gave no assembly.
    fn assembly_for(&self, text: &str, candidate: &Path) -> Outcome<Result<File, String>> {
        io::write_file(candidate, text)?;
        let [printed, messages, beside] =
            ["stdout", "stderr", "s"].map(|extension| candidate.with_extension(extension));
        let create = |path: &Path| {
            std::fs::File::create(path)
                .map_err(|error| Failure::Input(format!("cannot write {}: {error}", path.display())))
        };
        // Without `-o -`, llc writes beside its input, where the last candidate's code must not linger.
        create(&beside)?;
        let mut command = self.command_for(candidate);
        let status = self.wait_for(command.stdout(create(&printed)?).stderr(create(&messages)?))?;
        let program = command.get_program().display();
        if !status.is_some_and(|status| status.success()) {
            return Ok(Err(format!("{program} failed, or took too long:\n{}", File::read(&messages)?.text.trim_end())));
        }
        let text = File::read(&printed)?.text + &File::read(&beside)?.text;
        let assembly = Some(File { name: format!("<{program}>"), text }).filter(|file| !file.text.is_empty());
        Ok(assembly.ok_or(format!("{program} printed no assembly; it may need -S -o -")))
    }

    fn command_for(&self, candidate: &Path) -> Command {
        let mut words = self.command.iter().map(|word| if word == "{}" { candidate.as_os_str() } else { word });
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words);
        if !self.command.iter().any(|word| word == "{}") {
            command.arg(candidate);
        }
        command
    }

    fn holds_outside(&self, candidate: &Path) -> Outcome<bool> {
        if self.command.is_empty() {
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
        }
        Ok(self.status(&mut self.command_for(candidate))?.is_some_and(|status| status.success()))
    }

    fn status(&self, command: &mut Command) -> Outcome<Option<ExitStatus>> {
        self.wait_for(command.stdout(Stdio::null()).stderr(Stdio::null()))
    }

    /// `None` if the time ran out.
    fn wait_for(&self, command: &mut Command) -> Outcome<Option<ExitStatus>> {
        let run = |command: &mut Command| {
            let mut child = command.stdin(Stdio::null()).spawn()?;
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
