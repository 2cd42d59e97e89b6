//! Checks a range of seeds, or writes them as piglit tests.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use generator::Case;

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
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let hunt = Hunt::parse();
    std::fs::create_dir_all(&hunt.folder)?;
    let mut failed = 0;
    for case in (hunt.first..hunt.first + hunt.count).map(Case::new) {
        let path = hunt.folder.join(format!("{}.cl", case.seed));
        if hunt.piglit {
            std::fs::write(path, case.to_piglit()?)?;
        } else if let Err(failure) =
            std::panic::catch_unwind(|| case.check(hunt.processors)).unwrap_or(Err("a panic".into()))
        {
            failed += 1;
            println!("{}: {}", path.display(), failure.trim_end());
            std::fs::write(path.with_extension("launch"), case.launch())?;
            std::fs::write(path, &case.source)?;
        }
    }
    println!("{} passed, {failed} failed", hunt.count - failed);
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
