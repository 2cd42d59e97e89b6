//! Damages sample files, and feeds them to everything that reads text. A panic is the only failure.

use std::path::Path;

use fastrand::Rng;
use kernelscope::check::filecheck::{Request, file_check};
use kernelscope::running::{Engine, LaunchSpec, Runner, Settings};
use kernelscope::{Input, Options, Processor, Program, Style, Target};

const MAX_SAMPLE_BYTES: usize = 40_000;
const RUN_BUDGET: u64 = 50_000;

const ODD_WORDS: [&str; 24] = [
    "0",
    "1",
    "-1",
    "3",
    "17",
    "65",
    "255",
    "65536",
    "2147483648",
    "4294967295",
    "9223372036854775807",
    "18446744073709551615",
    "i1",
    "i7",
    "i128",
    "half",
    "double",
    "undef",
    "null",
    "void",
    "é",
    "(",
    "}",
    "\"",
];

#[derive(Clone)]
pub struct Sample {
    pub extension: String,
    pub text: String,
}

/// The `.cl`, `.ll`, `.s` and `.md` files under a folder.
pub fn samples(folder: &Path) -> Vec<Sample> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let files =
        entries.filter_entry(|entry| entry.file_name() != "node_modules" && entry.file_name() != ".fuzz").flatten();
    let sample = |file: walkdir::DirEntry| {
        let extension =
            file.path().extension()?.to_str().filter(|extension| ["cl", "ll", "s", "md"].contains(extension))?;
        Some(Sample { extension: extension.into(), text: kernelscope::decode(&std::fs::read(file.path()).ok()?) })
    };
    files.filter_map(sample).filter(|sample| (1..MAX_SAMPLE_BYTES).contains(&sample.text.len())).collect()
}

/// Most changes swap a word for one that is like it, so that many results still reach the back ends.
pub fn damaged(samples: &[Sample], seed: u64) -> Sample {
    let mut random = Rng::with_seed(seed);
    let sample = &samples[random.usize(..samples.len())];
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.%@".contains(byte) || !byte.is_ascii();
    let words = sample.text.as_bytes().chunk_by(|left, right| is_word(left) && is_word(right));
    let mut words: Vec<&str> = words.filter_map(|word| std::str::from_utf8(word).ok()).collect();
    let sites: Vec<usize> = (0..words.len()).filter(|&at| !words[at].trim().is_empty()).collect();
    for _ in 0..random.usize(1..=4).min(sites.len()) {
        let [at, other] = [(); 2].map(|()| sites[random.usize(..sites.len())]);
        let is_alike = |word: &&str| *word != words[at] && word.bytes().next() == words[at].bytes().next();
        match random.u8(..10) {
            0 => words[at] = "",
            1 => words[at..].iter_mut().take_while(|word| **word != "\n").for_each(|word| *word = ""),
            2 => words[at] = words[other],
            3 | 4 => words[at] = ODD_WORDS[random.usize(..ODD_WORDS.len())],
            5 => (words[at..].iter_mut().find(|word| word.parse::<u64>().is_ok()))
                .into_iter()
                .for_each(|number| *number = ODD_WORDS[random.usize(..12)]),
            6 => {
                let (old, new) = (
                    words[at],
                    words[other..].iter().copied().find(is_alike).unwrap_or(ODD_WORDS[random.usize(..ODD_WORDS.len())]),
                );
                words.iter_mut().filter(|word| **word == old).for_each(|word| *word = new);
            }
            _ => words[at] = words[other..].iter().copied().find(is_alike).unwrap_or(words[at]),
        }
    }
    Sample { extension: sample.extension.clone(), text: words.concat() }
}

impl Sample {
    pub fn exercise(&self, seed: u64) {
        match self.extension.as_str() {
            "md" => report(&self.text),
            "s" => run(&self.text, "s", &LaunchSpec::default(), &Options::default()),
            extension => source(&self.text, extension, seed),
        }
        if self.text.contains("CHECK") {
            check_lines(&self.text, &self.text);
        }
    }
}

/// Compiles for every target and runs, with the level and processor that `choice` picks.
pub fn source(text: &str, extension: &str, choice: u64) {
    let processor = Processor::all()[(choice / 4 % Processor::all().len() as u64) as usize];
    let options = Options { optimize: !choice.is_multiple_of(4), processor: Some(processor), ..Options::default() };
    let program = Program::build(Input::new(&format!("input.{extension}"), text), &options);
    let refusals: Vec<_> = Target::ALL.into_iter().filter_map(|target| program.emit(target, &options).err()).collect();
    for diagnostic in program.diagnostics.iter().chain(&refusals) {
        assert!(!kernelscope::render(diagnostic, &program.sources, Style::Plain).is_empty());
    }
    if program.is_valid() {
        run(text, extension, &LaunchSpec { global_size: vec![4], ..LaunchSpec::default() }, &options);
    }
}

pub fn run(text: &str, extension: &str, launch: &LaunchSpec, options: &Options) {
    let runner = Runner::new(Input::new(&format!("input.{extension}"), text), options, Engine::Interpreter);
    runner.run(launch, &Settings { budget: RUN_BUDGET, ..Settings::default() }).to_string();
}

pub fn check_lines(checks: &str, input: &str) {
    file_check(&Request::parse(&[]).expect("FileCheck needs no flag"), checks, input);
}

pub fn report(text: &str) {
    kernelscope::extract::extract(text);
}
