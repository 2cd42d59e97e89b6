//! Carries out the pipes and redirections of `RUN:` lines, on files that exist only in memory.

use std::collections::BTreeMap;

use super::script::{self, Command, Link};
use super::tools::Exit;
use super::{Checked, Run, Status};
use crate::Input;

/// Why something cannot be run, or its text cannot be had.
pub(super) type Blocked<T> = Result<T, String>;

/// A name and a text.
pub(super) type File = (String, String);

pub(super) struct Shell<'a> {
    pub(super) test: Input<'a>,
    /// What steps have written, or would have.
    files: BTreeMap<String, Blocked<String>>,
    pub(super) checks: Vec<Checked>,
}

impl<'a> Shell<'a> {
    pub(super) fn new(test: Input<'a>) -> Shell<'a> {
        Shell { test, files: BTreeMap::new(), checks: Vec::new() }
    }

    pub(super) fn run(&mut self, line: u32, command: String) -> Run {
        let status = match script::commands(&script::choose_branches(&command)) {
            Some(commands) if commands.iter().all(|(_, command)| command.words.is_empty()) => {
                Status::NotRun("its condition does not hold".into())
            }
            Some(commands) => self.run_all(commands),
            None => Status::Failed("a quote is not closed".into()),
        };
        Run { line, command, status, checks: std::mem::take(&mut self.checks) }
    }

    /// A pipeline fails if any of its commands does.
    fn run_all(&mut self, commands: Vec<(Link, Command)>) -> Status {
        let (mut status, mut piped, mut is_skipping) = (Status::Passed, Ok(String::new()), false);
        for (link, command) in commands {
            if link != Link::Pipe {
                is_skipping = (link == Link::And && status != Status::Passed)
                    || (link == Link::Or && !matches!(status, Status::Failed(_)));
                status = if link == Link::Or && !is_skipping { Status::Passed } else { status };
                piped = Ok(String::new());
            }
            if is_skipping {
                continue;
            }
            let exit = self.redirected(&command, piped);
            status = match (status, &exit) {
                (failed @ Status::Failed(_), _) => failed,
                (_, Ok(exit)) if exit.has_failed => {
                    Status::Failed(if exit.stderr.is_empty() { exit.stdout.clone() } else { exit.stderr.clone() })
                }
                (Status::Passed, Err(reason)) => Status::NotRun(reason.clone()),
                (status, _) => status,
            };
            piped = exit.map(|exit| exit.stdout);
        }
        status
    }

    fn redirected(&mut self, command: &Command, piped: Blocked<String>) -> Blocked<Exit> {
        let folder = self.test.name.rsplit_once(['/', '\\']).map_or(".", |(folder, _)| folder);
        let substitute = |word: &String| {
            word.split("%%")
                .map(|part| part.replace("%s", self.test.name).replace("%S", folder).replace("%p", folder))
                .collect::<Vec<_>>()
                .join("%")
        };
        let mut words: Vec<String> = command.words.iter().map(substitute).collect();
        let flagged = words
            .iter()
            .position(|word| word == "-o")
            .filter(|&at| at + 1 < words.len())
            .and_then(|at| words.drain(at..at + 2).next_back());
        let stdin = command
            .stdin
            .as_ref()
            .map_or(piped.map(|text| ("<stdin>".into(), text)), |path| self.read(&substitute(path)));
        let mut exit = self.execute(&words, stdin);
        if let (Ok(exit), Some("&1")) = (&mut exit, command.stderr.as_deref()) {
            exit.stdout.insert_str(0, &std::mem::take(&mut exit.stderr));
        }
        let mut save = |path: Option<&String>, stream: fn(&mut Exit) -> &mut String| {
            if let Some(path) = path.filter(|path| !matches!(path.as_str(), "-" | "&1")) {
                self.files.insert(
                    path.clone(),
                    exit.as_mut().map(|exit| std::mem::take(stream(exit))).map_err(|reason| reason.clone()),
                );
            }
        };
        save(flagged.as_ref().or(command.stdout.as_ref()), |exit| &mut exit.stdout);
        save(command.stderr.as_ref(), |exit| &mut exit.stderr);
        exit
    }

    pub(super) fn read(&self, path: &str) -> Blocked<File> {
        let own =
            || (path == self.test.name).then(|| self.test.text.to_string()).or_else(|| (self.test.includes)(path));
        let text = self
            .files
            .get(path)
            .cloned()
            .or_else(|| own().map(Ok))
            .unwrap_or_else(|| Err(format!("no step that ran made '{path}'")))?;
        Ok((path.into(), text))
    }
}
