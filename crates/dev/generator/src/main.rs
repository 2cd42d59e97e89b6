//! Tries a range of seeds, and keeps the inputs that fail.

use std::error::Error;
use std::panic::catch_unwind;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use generator::{Case, damage};

const SLOW: Duration = Duration::from_secs(10);

#[derive(Parser)]
struct Hunt {
    #[arg(long, default_value_t = 0)]
    first: u64,
    #[arg(long, default_value_t = 1000)]
    count: u64,
    /// On how many processors each kernel is simulated
    #[arg(long, default_value_t = 2)]
    processors: usize,
    /// Where failing kernels go, each with its launch
    #[arg(long, default_value = "target/hunt")]
    folder: PathBuf,
    /// Write every kernel to the folder as a piglit test, and check none
    #[arg(long)]
    piglit: bool,
    /// In place of generating kernels, damage the files under this folder, and look for crashes and slowness
    #[arg(long, value_name = "FOLDER", conflicts_with = "piglit")]
    damage: Option<PathBuf>,
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let hunt = Hunt::parse();
    std::fs::create_dir_all(&hunt.folder)?;
    let samples = hunt.damage.as_deref().map(damage::samples);
    let mut failed = 0;
    for seed in hunt.first..hunt.first + hunt.count {
        let failure = match &samples {
            Some(samples) => hunt.try_damaged(samples, seed)?,
            None => hunt.try_generated(seed)?,
        };
        failed += u64::from(failure.inspect(|failure| println!("{seed}: {}", failure.trim_end())).is_some());
    }
    println!("{} passed, {failed} failed", hunt.count - failed);
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Hunt {
    fn try_generated(&self, seed: u64) -> Result<Option<String>, Box<dyn Error>> {
        let (case, path) = (Case::new(seed), self.folder.join(format!("{seed}.cl")));
        if self.piglit {
            std::fs::write(path, case.to_piglit()?)?;
            return Ok(None);
        }
        let failure = catch_unwind(|| case.check(self.processors)).unwrap_or(Err("a panic".into())).err();
        if failure.is_some() {
            std::fs::write(path.with_extension("launch"), case.launch())?;
            std::fs::write(path, &case.source)?;
        }
        Ok(failure)
    }

    fn try_damaged(&self, samples: &[damage::Sample], seed: u64) -> Result<Option<String>, Box<dyn Error>> {
        let (sample, start) = (damage::damaged(samples, seed), Instant::now());
        // It is written first, in case the process does not survive it.
        let path = self.folder.join(format!("{seed}.{}", sample.extension));
        std::fs::write(&path, &sample.text)?;
        let failure = match catch_unwind(|| sample.exercise(seed)) {
            Err(_) => Some("a panic".into()),
            Ok(()) => (start.elapsed() > SLOW).then(|| format!("it took {:?}", start.elapsed())),
        };
        if failure.is_none() {
            std::fs::remove_file(path)?;
        }
        Ok(failure)
    }
}
