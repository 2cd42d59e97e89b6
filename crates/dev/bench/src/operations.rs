//! Times what users call beside compiling, on each file of the corpus, and names the slowest file.

use std::time::Instant;

use kernelscope::link::{self, Workspace};
use kernelscope::reduce::{Property, Reducer};
use kernelscope::{Input, Options, Program, Target, check, example, extract, workbench};

use crate::{Corpus, File};

/// A file, and what the operations start from.
struct Subject<'a> {
    input: Input<'a>,
    options: &'a Options,
    ir: String,
    /// The source with a `RUN:` line, and a check for each line of its AMDGPU code.
    test: String,
    workspace: Workspace,
    link: String,
}

/// A name, and work that says whether it succeeded.
type Operation = (&'static str, fn(&Subject<'_>) -> bool);

const OPERATIONS: [Operation; 10] = [
    ("read the source", |it| Program::with_passes(it.input, it.options, &[]).is_valid()),
    ("read its LLVM IR", |it| Program::with_passes(it.ir_input(), &Options::default(), &[]).is_valid()),
    ("write checks", |it| check::update(Input { text: &it.test, ..it.input }).is_ok()),
    ("check", |it| check::check(Input { text: &it.test, ..it.input }).has_passed()),
    ("reduce the source", |it| reduce_to_a_store(it.input, it.options)),
    ("reduce its LLVM IR", |it| reduce_to_a_store(it.ir_input(), &Options::default())),
    ("make a link", |it| link::make("", &it.workspace).is_ok()),
    ("open a link", |it| link::open(&it.link).is_ok()),
    ("extract a report", |it| !extract::extract(&format!("It fails:\n```\n{}```\nWhy?", it.ir)).sources.is_empty()),
    ("render an example", |it| example::render_fence("llvm kernelscope", &it.ir, "page.md", 1).is_ok()),
];

pub(crate) fn measure(corpus: &Corpus) {
    let subjects: Vec<Subject<'_>> = corpus.files.iter().filter_map(|file| Subject::new(file, corpus)).collect();
    println!("\nMilliseconds for each operation, in process: the median and the slowest");
    for (name, work) in OPERATIONS {
        let time = |subject: &Subject<'_>| {
            let start = Instant::now();
            work(subject).then(|| start.elapsed().as_secs_f64() * 1000.0)
        };
        let mut times: Vec<(f64, &str)> = subjects.iter().filter_map(|it| Some((time(it)?, it.input.name))).collect();
        times.sort_by(|left, right| left.0.total_cmp(&right.0));
        if let (Some((median, _)), Some((slowest, file))) = (times.get(times.len() / 2), times.last()) {
            println!("  {name:20}{median:8.2}{slowest:9.1}  of {} files ({file})", times.len());
        }
    }
}

impl<'a> Subject<'a> {
    fn new(file: &'a File, corpus: &'a Corpus) -> Option<Subject<'a>> {
        let (input, options, flags) = (file.input(), &corpus.options, corpus.flags.join(" "));
        let ir = Program::build(input, options).ir().ok()?.into_text();
        let comment = if file.name.ends_with(".ll") { ";" } else { "//" };
        let text =
            format!("{}\n{comment} RUN: kernelscope compile %s --target amdgpu {flags} | FileCheck %s", file.text);
        let test = check::update(Input { text: &text, ..input }).ok()?;
        let source = workbench::File { name: file.name.clone(), text: file.text.clone() };
        let workspace = Workspace::new(vec![source], &Target::ALL);
        let link = link::make("", &workspace).ok()?;
        Some(Subject { input, options, ir, test, workspace, link })
    }

    fn ir_input(&self) -> Input<'_> {
        Input::new("kernel.ll", &self.ir)
    }
}

fn reduce_to_a_store(input: Input<'_>, options: &Options) -> bool {
    let property = Property::output_matches(Target::Spirv, "OpStore").expect("the pattern is valid");
    if !property.holds(input, options) {
        return false;
    }
    let mut reducer = Reducer::new(input, options, true);
    while let Some(candidate) = reducer.next_candidate(input.includes) {
        reducer.judge(property.holds(Input { text: &candidate, ..input }, options));
    }
    true
}
