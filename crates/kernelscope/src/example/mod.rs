//! Live examples in documentation: a source, and the attributes that a fenced block and `<kernel-scope>` share.
//!
//! ```
//! use kernelscope::example::Example;
//!
//! let source = "// SPIRV: OpStore\nkernel void k(global int *p) { *p = 1; }\n";
//! let example = Example::from_fence("c kernelscope targets=spirv", source)?.expect("it is marked");
//! assert!(example.check("guide.md", 1).has_passed());
//! assert!(example.to_html().contains("OpStore"));
//! # Ok::<(), String>(())
//! ```

mod checks;
mod html;

use crate::link::{Pane, Tool, Workspace};
use crate::options::split_words;
use crate::running::{Engine, LaunchSpec, Runner, Settings, compare};
use crate::workbench::{File, RunMode, command_line};
use crate::{Input, Language, OptionError, Options, Style, Target, render};

/// The word after a fence's language that makes the block an example.
const MARK: &str = "kernelscope";

const ATTRIBUTES: [&str; 7] = ["targets", "cpu", "flags", "highlight", "readonly", "run", "refuses"];

#[derive(Clone, Debug)]
pub struct Example {
    /// With its check lines.
    source: String,
    attributes: Vec<(String, String)>,
    targets: Vec<Target>,
    /// The targets that must give an error.
    refusing: Vec<Target>,
    flags: String,
    /// The launch's flags, if the example runs.
    launch: Option<String>,
}

impl Example {
    /// `info` is the text after the opening fence. Gives `None` for an ordinary block.
    pub fn from_fence(info: &str, source: &str) -> Result<Option<Example>, String> {
        // The mark may follow other tools' attributes, or be joined to the language by a comma, as mdBook has it.
        let is_mark = |word: &str| word.split(',').any(|part| part == MARK) && !word.contains('=');
        let words = match split_words(info) {
            Ok(words) => words,
            Err(_) if info.split_whitespace().any(is_mark) => {
                return Err("a quote after the fence is not closed".into());
            }
            Err(_) => return Ok(None),
        };
        let Some(mark) = words.iter().position(|word| is_mark(word)) else { return Ok(None) };
        let attributes = words.iter().enumerate().filter_map(|(index, word)| {
            let (name, value) = word.split_once('=').unwrap_or((word, ""));
            (index > mark || ATTRIBUTES.contains(&name)).then(|| (name.into(), value.into()))
        });
        Example::new(source, attributes.collect()).map(Some)
    }

    pub fn new(source: &str, attributes: Vec<(String, String)>) -> Result<Example, String> {
        if let Some((name, _)) = attributes.iter().find(|(name, _)| !ATTRIBUTES.contains(&name.as_str())) {
            return Err(format!("an example has no attribute '{name}'; it has {}", ATTRIBUTES.join(", ")));
        }
        let value = |wanted: &str| attributes.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.as_str());
        let targets = |name: &str| -> Result<Vec<Target>, String> {
            let unknown = |word| format!("{name} takes hsail, amdgpu, spirv, dxil and ir, not '{word}'");
            list(value(name)).map(|word| Target::from_name(&word.to_lowercase()).ok_or_else(|| unknown(word))).collect()
        };
        let (mut shown, refusing) = (targets("targets")?, targets("refuses")?);
        if shown.is_empty() {
            shown = Target::ALL.into_iter().filter(|&target| target != Target::Ir).collect();
        }
        if let Some(target) = refusing.iter().find(|target| !shown.contains(target)) {
            return Err(format!("refuses names {}, which is not among the targets", target.name()));
        }
        if let Some(word) =
            list(value("highlight")).find(|word| word.splitn(2, '-').any(|line| line.parse::<u32>().is_err()))
        {
            return Err(format!("highlight takes lines such as 2,4-6, not '{word}'"));
        }
        let processor = value("cpu").map(|name| command_line(["--cpu", name].into_iter())).unwrap_or_default();
        let flags = format!("{} {processor}", value("flags").unwrap_or_default()).trim().to_string();
        let launch = value("run").map(String::from);
        flags.parse::<Options>().map_err(|error| error.to_string())?;
        parse_run(launch.as_deref().unwrap_or_default()).map_err(|error| error.to_string())?;
        if source.contains("{{#include") {
            return Err(
                "mdBook has not expanded this {{#include}}; add after = [\"links\"] to [preprocessor.kernelscope]"
                    .into(),
            );
        }
        let source = source.replace("\r\n", "\n");
        Ok(Example { source, attributes, targets: shown, refusing, flags, launch })
    }

    /// The same example in the playground.
    pub fn workspace(&self) -> Workspace {
        let extension = Language::detect("", &self.source).extension();
        let file = File { name: format!("example.{extension}"), text: self.shown_source() };
        let run = self.launch.as_deref().and_then(|flags| parse_run(flags).ok());
        let tool = run.is_some().then_some(Tool::Run);
        let (launch, run_mode) = run.unwrap_or((LaunchSpec::default(), RunMode::Interpreter));
        Workspace { flags: self.flags.clone(), tool, launch, run_mode, ..Workspace::new(vec![file], &self.targets) }
    }
}

/// The HTML for the fenced block at this line of a document, if it is an example. One that fails its checks is
/// an error, so that a site with a stale example does not build.
pub fn render_fence(info: &str, source: &str, document: &str, line: u32) -> Result<Option<String>, String> {
    let example =
        Example::from_fence(info, source).map_err(|problem| format!("{document}:{line}: error: {problem}\n"))?;
    let render = |example: Example| match example.check(document, line) {
        results if results.has_passed() => Ok(example.to_html()),
        results => Err(results.describe(document)),
    };
    example.map(render).transpose()
}

/// The `run` attribute: a launch, and `--target amdgpu` or `--compare` as `kernelscope run` takes them.
fn parse_run(flags: &str) -> Result<(LaunchSpec, RunMode), OptionError> {
    let (launch, others) = LaunchSpec::extract(split_words(flags)?)?;
    let mode = match others.join("=").as_str() {
        "" | "--target=ir" => RunMode::Interpreter,
        "--target=amdgpu" => RunMode::Simulator,
        "--compare" => RunMode::Compare,
        _ => {
            return Err(OptionError::Usage(format!(
                "run takes a launch, --target amdgpu or --compare, not '{}'",
                others.join(" ")
            )));
        }
    };
    Ok((launch, mode))
}

/// What `kernelscope run` prints for a workspace, diagnostics included. As in the playground, the source runs with the
/// flags of its AMDGPU pane.
pub fn results(workspace: &Workspace) -> Result<String, String> {
    let is_compiled = |file: &u32| workspace.panes.iter().any(|pane| pane.file == *file);
    let first = workspace.panes.first().ok_or("there is no pane")?;
    let file = workspace.editors.first().copied().filter(is_compiled).unwrap_or(first.file);
    let usual = Pane { file, ..Pane::new(Target::Amdgpu) };
    let pane = workspace.panes.iter().find(|pane| pane.file == file && pane.target == Target::Amdgpu);
    let request = workspace.request(pane.unwrap_or(&usual));
    let File { name, text } = request.files.get(file as usize).ok_or("there is no source")?;
    let options: Options = request.flags.parse().map_err(|error: OptionError| error.to_string())?;
    let input = Input { name, text, includes: &|path| request.include(path) };
    let settings = Settings::default();
    let (runner, report, diagnostics) = if workspace.run_mode == RunMode::Compare {
        let assembly =
            workspace.files.iter().find(|file| Language::detect(&file.name, &file.text) == Language::Assembly);
        let assembly = assembly.map(|file| Input::new(&file.name, &file.text));
        let comparison = compare(input, &options, &workspace.launch, assembly, &settings);
        (comparison.runner, comparison.reference, comparison.diagnostics)
    } else {
        let engine = if workspace.run_mode == RunMode::Simulator { Engine::Simulator } else { Engine::Interpreter };
        let runner = Runner::new(input, &options, engine);
        let report = if runner.is_ready() { runner.run(&workspace.launch, &settings) } else { Default::default() };
        let diagnostics = [&runner.diagnostics[..], &report.outcome.diagnostics].concat();
        (runner, report, diagnostics)
    };
    Ok(diagnostics
        .iter()
        .map(|found| render(found, &runner.sources, Style::Plain))
        .chain([report.to_string()])
        .collect())
}

fn list(value: Option<&str>) -> impl Iterator<Item = &str> {
    value.unwrap_or_default().split([',', ' ']).filter(|word| !word.is_empty())
}
