//! The programs that a `RUN:` line can call, all of them inside this process.

use super::command_line::{Action, CommandLine, Unusable};
use super::filecheck::{self, Request};
use super::shell::{Blocked, File, Shell};
use crate::command::{self, Compiled, Method};
use crate::invocation::is_our_pass;
use crate::running::Settings;
use crate::{Diagnostic, Input, Invocation, Options, Sources, Style, Target, Tool, Trace};

#[derive(Default)]
pub(super) struct Exit {
    pub(super) has_failed: bool,
    pub(super) stdout: String,
    pub(super) stderr: String,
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

impl<'a> Shell<'a> {
    pub(super) fn execute(&mut self, words: &[String], stdin: Blocked<File>) -> Blocked<Exit> {
        let negations = words.iter().take_while(|word| matches!(word.as_str(), "not" | "--crash")).count();
        let Some((program, args)) = words[negations..].split_first() else { return Ok(Exit::default()) };
        let input = |path: Option<&str>| path.filter(|&path| path != "-").map_or(stdin.clone(), |path| self.read(path));
        let first_path = || args.iter().map(String::as_str).find(|arg| !arg.starts_with('-'));
        let mut exit = match (program.as_str(), Tool::from_program(program)) {
            (_, Some(tool)) => {
                let mut invocation = Invocation::parse(tool, args);
                let file = input(invocation.input.as_deref())?;
                invocation.complete_from(&file.1);
                self.llvm_tool(tool, &invocation, &file)?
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
        if let Some(processor) = invocation.foreign_processor.as_ref().filter(|_| tool != Tool::Opt) {
            return Err(format!("Kernelscope lacks the processor '{processor}'"));
        }
        let mut options = Options::extract(invocation.flags.clone()).map_err(|error| error.to_string())?.0;
        if tool == Tool::Opt {
            // In the old syntax, a pass that we lack looks like any other flag.
            let unknown_flag =
                invocation.ignored.iter().find(|flag| invocation.passes.is_empty() && !flag.contains('='));
            if let Some(missing) = invocation.passes.iter().find(|pass| !is_our_pass(pass)).or(unknown_flag) {
                return Err(format!("there is no pass '{missing}'"));
            }
            return Ok(command::opt(self.input(file), &options, &invocation.passes).into());
        }
        let target = invocation.target.filter(|&target| tool == Tool::Clang || target != Target::Ir);
        options.language = options.language.or((tool == Tool::Llc).then_some(crate::Language::LlvmIr));
        Ok(compile(self.input(file), &options, target.ok_or("it names no target that we have")?, false))
    }

    /// The part of our own command line that needs no file but its input.
    fn kernelscope(&self, args: &[String], input: &dyn Fn(Option<&str>) -> Blocked<File>) -> Blocked<Exit> {
        let line = match CommandLine::parse(args) {
            Ok(line) => line,
            Err(Unusable::Wrong(error)) => return Ok(Exit::failure(error)),
            Err(Unusable::OnlyInAShell(reason)) => return Err(reason),
        };
        let file = input(line.file.as_deref())?;
        let input = self.input(&file);
        let method = match line.action {
            Action::Compile(target) => return Ok(compile(input, &line.options, target, line.verifies)),
            Action::Opt(passes) => return Ok(command::opt(input, &line.options, &passes).into()),
            Action::Run(engine) => Method::On(engine, &line.launch),
            Action::Compare => Method::Compare(&line.launch, None),
        };
        let ran = command::run(input, &line.options, method, &Settings { budget: line.budget, ..Settings::default() });
        Ok(Exit::reporting(ran.report.to_string(), &ran.diagnostics, &ran.runner.sources))
    }
}

fn compile(input: Input<'_>, options: &Options, target: Target, verifies: bool) -> Exit {
    let mut trace = Trace::default();
    trace.verifies |= verifies;
    command::compile(input, options, target, &mut trace).into()
}

impl From<Compiled> for Exit {
    fn from(Compiled { output, diagnostics, sources }: Compiled) -> Exit {
        Exit::reporting(output.unwrap_or_default().listing.into_text(), &diagnostics, &sources)
    }
}
