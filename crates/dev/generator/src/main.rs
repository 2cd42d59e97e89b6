//! Tries a range of seeds, and keeps the inputs that fail.

use std::io;
use std::ops::Range;
use std::panic::catch_unwind;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use clap::Parser;
use generator::{Case, Failure, damage};
use kernelscope::Processor;
use validate::llvm_mc::{Assembler, Module};

const SLOW: Duration = Duration::from_secs(10);
/// A thread takes this many seeds at a time, and assembles their code together.
const BATCH: u64 = 25;
/// As on the command line.
const STACK_BYTES: usize = 256 << 20;

/// Checks random programs on the interpreter, before and after the optimiser, on the simulator, and with llvm-mc.
/// Even seeds give OpenCL C, and odd ones LLVM IR.
#[derive(Parser)]
#[command(bin_name = "cargo xtask hunt")]
struct Hunt {
    /// The first seed
    #[arg(long, default_value_t = 0)]
    first: u64,
    /// How many seeds to try
    #[arg(long, default_value_t = 1000)]
    count: u64,
    /// The processors on which each program is simulated and assembled
    #[arg(long, value_delimiter = ',', value_parser = processor, default_value = "gfx900,gfx942,gfx1100,gfx1201")]
    cpus: Vec<Processor>,
    /// How many threads to use; the default is one for each core
    #[arg(long)]
    jobs: Option<std::num::NonZeroUsize>,
    /// Where failing programs go, each with a RUN: line that shows the failure to `kernelscope check`
    #[arg(long, default_value = "target/hunt")]
    folder: PathBuf,
    /// Write each OpenCL C program to the folder as a piglit test, and check none
    #[arg(long)]
    piglit: bool,
    /// Write each program to the folder as a test with a RUN: line, for `cargo xtask validate`, and check none
    #[arg(long, conflicts_with = "piglit")]
    write: bool,
    /// In place of generating programs, damage the files under this folder, and look for crashes and slowness
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["piglit", "write"])]
    damage: Option<PathBuf>,
}

fn processor(name: &str) -> Result<Processor, &'static str> {
    Processor::from_name(name).ok_or("there is no such processor")
}

fn main() -> io::Result<ExitCode> {
    let hunt = Hunt::parse();
    std::fs::create_dir_all(&hunt.folder)?;
    let next_seed = AtomicU64::new(hunt.first);
    let jobs = hunt.jobs.map_or_else(std::thread::available_parallelism, Ok)?;
    let failed: u64 = std::thread::scope(|scope| {
        let start =
            |_| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || hunt.work(&next_seed));
        let threads = (0..jobs.get()).map(start).collect::<io::Result<Vec<_>>>()?;
        threads.into_iter().map(|thread| thread.join().expect("the hunt itself does not panic")).sum::<io::Result<_>>()
    })?;
    if hunt.piglit || hunt.write {
        println!("the programs are in {}", hunt.folder.display());
    } else {
        println!("{} passed, {failed} failed", hunt.count - failed);
    }
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Hunt {
    /// Takes batches of seeds until there are no more. Gives how many failed, as each of the functions below does.
    fn work(&self, next_seed: &AtomicU64) -> io::Result<u64> {
        let samples = self.damage.as_deref().map(damage::samples);
        let mut assembler = Assembler::default();
        let mut failed = 0;
        loop {
            let start = next_seed.fetch_add(BATCH, Ordering::Relaxed);
            let seeds = start..(start + BATCH).min(self.first + self.count);
            failed += match &samples {
                _ if seeds.is_empty() => return Ok(failed),
                Some(samples) => self.try_damaged(samples, seeds)?,
                None if self.piglit => self.write_piglit(seeds)?,
                None if self.write => self.write_tests(seeds).map(|()| 0)?,
                None => self.try_generated(seeds, &mut assembler)?,
            };
        }
    }

    fn try_generated(&self, seeds: Range<u64>, assembler: &mut Assembler) -> io::Result<u64> {
        let mut failures = Vec::new();
        let mut outputs = Vec::new();
        for seed in seeds {
            let panicked = |_| Err(Failure { flags: String::new(), message: "a panic".into() });
            match catch_unwind(|| Case::new(seed).check(&self.cpus)).unwrap_or_else(panicked) {
                Ok(simulated) => outputs.extend(simulated.into_iter().map(|output| (seed, output))),
                Err(failure) => failures.push((seed, failure)),
            }
        }
        let modules: Vec<Module<'_>> = outputs
            .iter()
            .map(|(_, output)| Module { processor: output.processor.name(), is_wave64: false, text: &output.assembly })
            .collect();
        for rejection in assembler.assemble_together(&modules)? {
            let (seed, output) = &outputs[rejection.module];
            failures.push((*seed, Failure { flags: output.flags.clone(), message: rejection.message }));
        }
        failures.sort_by_key(|(seed, _)| *seed);
        failures.dedup_by_key(|(seed, _)| *seed);
        for (seed, failure) in &failures {
            self.keep(&Case::new(*seed), failure)?;
        }
        Ok(failures.len() as u64)
    }

    fn keep(&self, case: &Case, Failure { flags, message }: &Failure) -> io::Result<()> {
        let path = self.folder.join(case.file_name());
        println!("{} {flags}\n  {}", path.display(), message.trim_end());
        std::fs::write(path, case.to_test(flags))
    }

    fn write_tests(&self, seeds: Range<u64>) -> io::Result<()> {
        for case in seeds.map(Case::new) {
            std::fs::write(self.folder.join(case.file_name()), case.to_test(&case.flags()))?;
        }
        Ok(())
    }

    fn write_piglit(&self, seeds: Range<u64>) -> io::Result<u64> {
        let mut failed = 0;
        for case in seeds.map(Case::new).filter(Case::is_opencl) {
            match case.to_piglit() {
                Ok(test) => std::fs::write(self.folder.join(case.file_name()), test)?,
                Err(failure) => {
                    self.keep(&case, &failure)?;
                    failed += 1;
                }
            }
        }
        Ok(failed)
    }

    fn try_damaged(&self, samples: &[damage::Sample], seeds: Range<u64>) -> io::Result<u64> {
        let mut failed = 0;
        for seed in seeds {
            let sample = damage::damaged(samples, seed);
            // It is written first, in case the process does not survive it.
            let path = self.folder.join(format!("{seed}.{}", sample.extension));
            std::fs::write(&path, &sample.text)?;
            let start = Instant::now();
            let problem = match catch_unwind(|| sample.exercise(seed)) {
                Err(_) => "a panic".into(),
                Ok(()) if start.elapsed() > SLOW => format!("it took {:?}", start.elapsed()),
                Ok(()) => {
                    std::fs::remove_file(path)?;
                    continue;
                }
            };
            println!("{}: {problem}", path.display());
            failed += 1;
        }
        Ok(failed)
    }
}
