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

use crate::link::{Tool, Workspace};
use crate::options::split_words;
use crate::running::{Engine, LaunchSpec, Runner, Settings};
use crate::workbench::{File, command_line};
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
        if !info.split_whitespace().take(2).any(|word| word == MARK) {
            return Ok(None);
        }
        let words = split_words(info).map_err(|_| "a quote after the fence is not closed")?;
        let attributes = words.iter().skip_while(|word| *word != MARK).skip(1).map(|word| {
            let (name, value) = word.split_once('=').unwrap_or((word, ""));
            (name.into(), value.into())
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
        let problem = flags.parse::<Options>().and(launch.as_deref().unwrap_or_default().parse::<LaunchSpec>());
        problem.map_err(|error| error.to_string())?;
        let source = source.replace("\r\n", "\n");
        Ok(Example { source, attributes, targets: shown, refusing, flags, launch })
    }

    /// The same example in the playground.
    pub fn workspace(&self) -> Workspace {
        let extension = Language::recognize(&self.source).unwrap_or(Language::OpenCl).extension();
        let file = File { name: format!("example.{extension}"), text: self.shown_source() };
        let launch = self.launch.as_ref().and_then(|flags| flags.parse().ok());
        Workspace {
            flags: self.flags.clone(),
            tool: launch.is_some().then_some(Tool::Run),
            launch: launch.unwrap_or_default(),
            ..Workspace::new(vec![file], &self.targets)
        }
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

/// What `kernelscope run` prints for the first pane of a workspace, diagnostics included.
pub fn results(workspace: &Workspace) -> Result<String, String> {
    let request = workspace.request(workspace.panes.first().ok_or("there is no pane")?);
    let File { name, text } = request.files.get(request.file as usize).ok_or("there is no source")?;
    let options: Options = request.flags.parse().map_err(|error: OptionError| error.to_string())?;
    let input = Input { name, text, includes: &|path| request.include(path) };
    let runner = Runner::new(input, &options, Engine::Interpreter);
    let report =
        if runner.is_ready() { runner.run(&workspace.launch, &Settings::default()) } else { Default::default() };
    let diagnostics = runner.diagnostics.iter().chain(&report.outcome.diagnostics);
    Ok(diagnostics.map(|found| render(found, &runner.sources, Style::Plain)).chain([report.to_string()]).collect())
}

fn list(value: Option<&str>) -> impl Iterator<Item = &str> {
    value.unwrap_or_default().split([',', ' ']).filter(|word| !word.is_empty())
}
