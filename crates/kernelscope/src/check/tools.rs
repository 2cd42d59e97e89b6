//! The programs that a `RUN:` line can call, all of them inside this process, on files that exist only here.

use std::collections::BTreeMap;

use super::filecheck::{self, Request};
use super::script::{self, Command, Link};
use super::{Checked, Run, Status};
use crate::invocation::pipeline;
use crate::running::{Engine, LaunchSpec, Runner, Settings, compare};
use crate::{Diagnostic, Input, Invocation, Options, Program, Sources, Style, Target, Tool};

/// Why something cannot be run, or its text cannot be had.
type Blocked<T> = Result<T, String>;

/// A name and a text.
type File = (String, String);

#[derive(Default)]
struct Exit {
    has_failed: bool,
    stdout: String,
    stderr: String,
}

impl Exit {
    fn failure(message: impl std::fmt::Display) -> Exit {
        Exit { has_failed: true, stdout: String::new(), stderr: format!("error: {message}\n") }
    }

    fn reporting(stdout: String, diagnostics: &[Diagnostic], sources: &Sources) -> Exit {
        let stderr = diagnostics.iter().map(|diagnostic| crate::render(diagnostic, sources, Style::Plain)).collect();
        Exit { has_failed: diagnostics.iter().any(Diagnostic::is_error), stdout, stderr }
    }
}

pub(super) struct Machine<'a> {
    test: Input<'a>,
    /// What steps have written, or would have.
    files: BTreeMap<String, Blocked<String>>,
    checks: Vec<Checked>,
}

impl<'a> Machine<'a> {
    pub(super) fn new(test: Input<'a>) -> Machine<'a> {
        Machine { test, files: BTreeMap::new(), checks: Vec::new() }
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

    fn read(&self, path: &str) -> Blocked<File> {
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

    fn execute(&mut self, words: &[String], stdin: Blocked<File>) -> Blocked<Exit> {
        let negations = words.iter().take_while(|word| matches!(word.as_str(), "not" | "--crash")).count();
        let Some((program, args)) = words[negations..].split_first() else { return Ok(Exit::default()) };
        let input = |path: Option<&str>| path.filter(|&path| path != "-").map_or(stdin.clone(), |path| self.read(path));
        let first_path = || args.iter().map(String::as_str).find(|arg| !arg.starts_with('-'));
        let mut exit = match (program.as_str(), Tool::from_program(program)) {
            (_, Some(tool)) => {
                let invocation = Invocation::parse(tool, args);
                self.llvm_tool(tool, &invocation, &input(invocation.input.as_deref())?)?
            }
            ("kernelscope", _) => self.kernelscope(args, &input)?,
            ("FileCheck", _) => match Request::parse(args) {
                Ok(request) => {
                    let (checks, text) = (self.read(&request.check_file)?.1, input(request.input_file.as_deref())?.1);
                    self.file_check(&request, &checks, &text)
                }
                Err(message) => Exit::failure(message),
            },
            // We have no bitcode, so the text stands for it.
            ("cat" | "llvm-as" | "llvm-dis", _) => Exit { stdout: input(first_path())?.1, ..Exit::default() },
            ("echo", _) => Exit { stdout: args.join(" ") + "\n", ..Exit::default() },
            ("true" | "false" | "rm" | "mkdir", _) => Exit { has_failed: program == "false", ..Exit::default() },
            _ => return Err(format!("'{program}' is an outside program")),
        };
        if words[..negations].iter().filter(|word| *word == "not").count() % 2 == 1 {
            exit.has_failed = !exit.has_failed;
            exit.stderr += if exit.has_failed { "error: this was expected to fail\n" } else { "" };
        }
        Ok(exit)
    }

    fn file_check(&mut self, request: &Request, checks: &str, text: &str) -> Exit {
        let (checked, error) = filecheck::file_check(request, checks, text);
        let has_failed = checked.findings.iter().any(|finding| finding.problem.is_some());
        self.checks.push(checked);
        error.or(has_failed.then(|| "a check does not hold".into())).map_or_else(Exit::default, Exit::failure)
    }

    fn input<'t>(&self, (name, text): &'t File) -> Input<'t>
    where
        'a: 't,
    {
        Input { name, text, includes: self.test.includes }
    }

    fn llvm_tool(&self, tool: Tool, invocation: &Invocation, file: &File) -> Blocked<Exit> {
        if let Some(target) = &invocation.foreign_target {
            return Err(format!("there is no back end for '{target}'"));
        }
        let mut options = Options::extract(invocation.flags.clone()).map_err(|error| error.to_string())?.0;
        if tool == Tool::Opt {
            let is_known = |pass: &&String| {
                pass.starts_with("default<") || *pass == "verify" || crate::pass_names().any(|known| known == *pass)
            };
            // In the old syntax, a pass that we lack looks like any other flag.
            let unknown_flag =
                invocation.ignored.iter().find(|flag| invocation.passes.is_empty() && !flag.contains('='));
            if let Some(missing) = invocation.passes.iter().find(|pass| !is_known(pass)).or(unknown_flag) {
                return Err(format!("there is no pass '{missing}'"));
            }
            return Ok(run_passes(self.input(file), &options, &invocation.passes));
        }
        let stated =
            file.1.lines().find_map(|line| Target::from_triple(line.strip_prefix("target triple")?.split('"').nth(1)?));
        let target = invocation.target.or(stated).filter(|&target| tool == Tool::Clang || target != Target::Ir);
        options.language = options.language.or((tool == Tool::Llc).then_some(crate::Language::LlvmIr));
        Ok(compile(self.input(file), &options, target.ok_or("it names no target that we have")?))
    }

    /// The part of our own command line that needs no file but its input.
    fn kernelscope(&self, args: &[String], input: &dyn Fn(Option<&str>) -> Blocked<File>) -> Blocked<Exit> {
        let parsed =
            Options::extract(args.to_vec()).and_then(|(options, words)| Ok((options, LaunchSpec::extract(words)?)));
        let (options, (spec, words)) = match parsed {
            Ok(parsed) => parsed,
            Err(error) => return Ok(Exit::failure(error)),
        };
        let (mut plain, mut words) =
            (Vec::new(), words.iter().flat_map(|word| word.splitn(2, |c| c == '=' && word.starts_with("--"))));
        let (mut target, mut passes, mut compares, mut settings) = (None, Vec::new(), false, Settings::default());
        while let Some(word) = words.next() {
            match word {
                "--target" => target = words.next().and_then(Target::from_name),
                "--passes" => passes.extend(words.next().into_iter().flat_map(pipeline)),
                "--budget" => {
                    settings.budget =
                        words.next().and_then(|budget| budget.parse().ok()).unwrap_or(0).min(settings.budget)
                }
                "--compare" => compares = true,
                "--verify" => {}
                _ if word.starts_with("--") => return Err(format!("a RUN: line cannot use '{word}'")),
                _ => plain.push(word),
            }
        }
        let file = input(plain.get(1).copied())?;
        Ok(match (plain.first().copied(), target) {
            (Some("compile"), Some(target)) => compile(self.input(&file), &options, target),
            (Some("compile"), None) => Exit::failure("--target takes hsail, amdgpu, spirv, dxil or ir"),
            (Some("opt"), _) => run_passes(self.input(&file), &options, &passes),
            (Some("run"), _) if compares => {
                let comparison = compare(self.input(&file), &options, &spec, None, &settings);
                Exit::reporting(comparison.reference.to_string(), &comparison.diagnostics, &comparison.runner.sources)
            }
            (Some("run"), _) => {
                let runner = Runner::new(
                    self.input(&file),
                    &options,
                    if target == Some(Target::Amdgpu) { Engine::Simulator } else { Engine::Interpreter },
                );
                let report = if runner.is_ready() { runner.run(&spec, &settings) } else { Default::default() };
                Exit::reporting(
                    report.to_string(),
                    &[&runner.diagnostics[..], &report.outcome.diagnostics].concat(),
                    &runner.sources,
                )
            }
            _ => return Err("a RUN: line can call kernelscope's compile, opt and run".into()),
        })
    }
}

fn compile(input: Input<'_>, options: &Options, target: Target) -> Exit {
    let mut program = Program::build(input, options);
    let output = program.is_valid().then(|| program.emit(target, options)).transpose();
    program.diagnostics.extend(output.as_ref().err().cloned());
    Exit::reporting(
        output.ok().flatten().unwrap_or_default().listing.into_text(),
        &program.diagnostics,
        &program.sources,
    )
}

fn run_passes(input: Input<'_>, options: &Options, passes: &[String]) -> Exit {
    let program = Program::with_passes(input, options, &passes.iter().map(String::as_str).collect::<Vec<_>>());
    Exit::reporting(program.ir().unwrap_or_default().into_text(), &program.diagnostics, &program.sources)
}
