//! Reads a call of `kernelscope` in a `RUN:` line.
//!
//! The real command line reads its flags with clap, which is too large for the page. A test holds the two to the same
//! answers.

use crate::command::engine;
use crate::options::Flag;
use crate::running::{Engine, LaunchSpec, Settings};
use crate::{OptionError, Options, Target};

pub(super) struct CommandLine {
    pub(super) action: Action,
    pub(super) file: Option<String>,
    pub(super) options: Options,
    pub(super) launch: LaunchSpec,
    pub(super) budget: u64,
    pub(super) verifies: bool,
}

pub(super) enum Action {
    Compile(Target),
    Opt(Vec<String>),
    Run(Engine),
    Compare,
}

pub(super) enum Unusable {
    /// The real command line would refuse it too.
    Wrong(OptionError),
    OnlyInAShell(String),
}

impl From<OptionError> for Unusable {
    fn from(error: OptionError) -> Unusable {
        Unusable::Wrong(error)
    }
}

fn wrong(message: impl Into<String>) -> Unusable {
    Unusable::Wrong(OptionError::Usage(message.into()))
}

impl CommandLine {
    pub(super) fn parse(args: &[String]) -> Result<CommandLine, Unusable> {
        const TARGETS: &str = "hsail, amdgpu, spirv, dxil or ir";
        let (options, words) = Options::extract(args.to_vec())?;
        let (launch, words) = LaunchSpec::extract(words)?;
        let mut words = words.into_iter();
        let Some(name) = words.next().filter(|name| matches!(name.as_str(), "compile" | "opt" | "run")) else {
            return Err(Unusable::OnlyInAShell("a RUN: line can call kernelscope's compile, opt and run".into()));
        };
        let mut file = None;
        let mut target = None;
        let mut passes = Vec::new();
        let mut compares = false;
        let mut verifies = false;
        let mut budget = Settings::default().budget;
        while let Some(word) = words.next() {
            let mut flag = Flag::new(&word, &mut words);
            match (name.as_str(), flag.name) {
                ("compile" | "run", "--target") => target = Some(flag.value(TARGETS, Target::from_name)?),
                ("compile", "--verify") => verifies = true,
                ("opt", "--passes") => passes.push(flag.value("names", |names| Some(names.into()))?),
                ("run", "--compare") => compares = true,
                // A stranger's file may lower the budget, but not raise it.
                ("run", "--budget") => budget = budget.min(flag.value("a number", |text| text.parse().ok())?),
                _ if word.starts_with("--") => {
                    return Err(Unusable::OnlyInAShell(format!("a RUN: line cannot use '{}'", flag.name)));
                }
                _ if file.is_some() || (word.starts_with('-') && word != "-") => {
                    return Err(wrong(format!("unexpected argument '{word}'")));
                }
                _ => file = Some(word),
            }
        }
        let action = match (name.as_str(), target) {
            ("compile", _) => Action::Compile(target.ok_or_else(|| wrong(format!("--target takes {TARGETS}")))?),
            ("opt", _) => Action::Opt(passes),
            (_, Some(_)) if compares => return Err(wrong("--compare cannot be used with --target")),
            _ if compares => Action::Compare,
            _ => Action::Run(engine(target.unwrap_or(Target::Ir))?),
        };
        Ok(CommandLine { action, file, options, launch, budget, verifies })
    }
}
