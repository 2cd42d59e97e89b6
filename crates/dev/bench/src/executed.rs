//! Runs our code and clang's in the simulator, with unrolling on, on the launch that follows from each signature.

use std::process::Command;

use anyhow::Result;
use kernelscope::running::{Engine, LaunchSpec, Runner, Settings};
use kernelscope::{Input, Program, Target};

use crate::{Corpus, File};

const WORST_SHOWN: usize = 5;

struct Row {
    name: String,
    /// Ours, then clang's.
    instructions: [f64; 2],
    occupancy: [f64; 2],
}

pub(crate) fn measure(corpus: &Corpus) -> Result<()> {
    let mut rows = Vec::new();
    for file in corpus.files.iter().filter(|file| file.name.ends_with(".cl")) {
        let command = corpus.clang(&file.name);
        let theirs = String::from_utf8(Command::new(&command[0]).args(&command[1..]).output()?.stdout)?;
        rows.extend(row(corpus, file, &theirs));
    }
    let ratio = |[ours, theirs]: [f64; 2]| ours / theirs;
    let mean = |part: fn(&Row) -> [f64; 2]| {
        (rows.iter().map(|row| ratio(part(row)).ln()).sum::<f64>() / rows.len() as f64).exp()
    };
    println!("\nOn gfx900, as geometric means over the {} kernels that run without a fault", rows.len());
    println!(
        "  {:.3}x clang's executed instructions, {:.3}x its occupancy",
        mean(|row| row.instructions),
        mean(|row| row.occupancy)
    );
    rows.sort_by(|left, right| ratio(right.instructions).total_cmp(&ratio(left.instructions)));
    rows.iter()
        .take(WORST_SHOWN)
        .for_each(|row| println!("  {} against {}: {}", row.instructions[0], row.instructions[1], row.name));
    Ok(())
}

fn row(corpus: &Corpus, file: &File, theirs: &str) -> Option<Row> {
    let settings = Settings { budget: 50_000_000, ..Settings::default() };
    let our_run = Runner::new(file.input(), &corpus.options, Engine::Simulator).run(&LaunchSpec::default(), &settings);
    let launch = our_run.launch.filter(|_| !our_run.outcome.has_failed())?;
    let ours =
        Program::build(file.input(), &corpus.options).emit(Target::Amdgpu, &corpus.options).ok()?.listing.into_text();
    let occupancy = |text: &str| {
        text.split_once(&format!("\n{}:", launch.kernel))?
            .1
            .split_once("; Occupancy:")?
            .1
            .lines()
            .next()?
            .trim()
            .parse()
            .ok()
    };
    let occupancy = [occupancy(&ours)?, occupancy(theirs)?];
    let their_run =
        Runner::new(Input::new("clang.s", theirs), &corpus.options, Engine::Simulator).run_exact(launch, &settings);
    let instructions = [our_run.outcome.instructions as f64, their_run.outcome.instructions as f64];
    (!their_run.outcome.has_failed()).then(|| Row { name: file.name.clone(), instructions, occupancy })
}
