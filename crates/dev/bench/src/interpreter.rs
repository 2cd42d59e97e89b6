//! The interpreter beside Oclgrind on one thread, both looking for races and uninitialised values.

use anyhow::{Context, Result};

use crate::process::{kernelscope, milliseconds, words};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/kernels/runs.cl");
const ITEMS: u32 = 4096;
const ROUNDS: u32 = 8;

pub(crate) fn measure() -> Result<()> {
    println!("\nThe interpreter beside Oclgrind, net of start-up and compiling");
    for kernel in ["multiply", "escape", "histogram"] {
        let [full, idle] = [times(kernel, ITEMS, ROUNDS)?, times(kernel, 64, 0)?];
        let [ours, theirs] = [0, 1].map(|side| full[side] - idle[side]);
        println!("  {kernel:12}{ours:8.0} against {theirs:8.0} ms: {:.1}x", theirs / ours);
    }
    Ok(())
}

fn times(kernel: &str, items: u32, rounds: u32) -> Result<[f64; 2]> {
    let (script, bytes) = (tempfile::NamedTempFile::new()?, 4 * ITEMS);
    let args = format!("<size={bytes} fill=0>\n<size={bytes} range=0:1:{}>\n<size=4> {rounds}", ITEMS - 1);
    std::fs::write(&script, format!("{SOURCE}\n{kernel}\n{items} 1 1\n64 1 1\n{args}\n"))?;
    let theirs = [
        words("oclgrind-kernel --data-races --uninitialized --num-threads 1"),
        vec![script.path().display().to_string()],
    ]
    .concat();
    let launch =
        format!("--global {items} --local 64 --arg out=zeros({ITEMS}) --arg in=iota({ITEMS}) --arg n={rounds}");
    let ours = kernelscope(&format!("run --kernel {kernel} {launch}"), SOURCE)?;
    Ok([milliseconds(&ours)?.context("our run fails")?, milliseconds(&theirs)?.context("Oclgrind's run fails")?])
}
