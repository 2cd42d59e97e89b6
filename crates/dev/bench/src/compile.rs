//! How long compiling takes.

use std::sync::LazyLock;
use std::time::Instant;

use anyhow::{Context, Result};
use kernelscope::{Program, Target, Trace};

use crate::Corpus;
use crate::process::{Cost, cost, kernelscope, words};

const TARGETS: [Target; 4] = [Target::Hsail, Target::Amdgpu, Target::Spirv, Target::Dxil];
const PASSES_SHOWN: usize = 6;

fn clock() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64() * 1000.0
}

/// Warm: each file is compiled twice, and the second time counts.
pub(crate) fn phases(corpus: &Corpus) {
    let mut stages = [(); 1 + TARGETS.len()].map(|()| Vec::new());
    let mut totals: Vec<(f64, &str)> = Vec::new();
    for file in &corpus.files {
        let compile = || {
            let mut traces = [(); 1 + TARGETS.len()].map(|()| Trace::timed(clock));
            let program = Program::build_traced(file.input(), &corpus.options, &mut traces[0]);
            TARGETS
                .iter()
                .zip(&mut traces[1..])
                .for_each(|(&target, trace)| _ = program.emit_traced(target, &corpus.options, trace));
            traces
        };
        compile();
        let traces = compile();
        totals.push((traces.iter().flat_map(|trace| &trace.steps).map(|step| step.milliseconds).sum(), &file.name));
        stages.iter_mut().zip(traces).for_each(|(stage, trace)| {
            stage.extend(trace.steps.into_iter().map(|step| (step.pass, step.milliseconds)))
        });
    }
    println!("\nMean microseconds for each of {} files, warm, with the costliest passes", corpus.files.len());
    let mean = |milliseconds: f64| 1000.0 * milliseconds / corpus.files.len() as f64;
    for (name, mut steps) in ["common"].into_iter().chain(TARGETS.map(Target::name)).zip(stages) {
        steps.sort_by_key(|step| step.0);
        let mut passes: Vec<(&str, f64)> = steps
            .chunk_by(|left, right| left.0 == right.0)
            .map(|runs| (runs[0].0, runs.iter().map(|run| run.1).sum()))
            .collect();
        passes.sort_by(|left, right| right.1.total_cmp(&left.1));
        let costliest: Vec<String> =
            passes.iter().take(PASSES_SHOWN).map(|&(pass, time)| format!("{pass} {:.0}", mean(time))).collect();
        println!("  {name:8}{:6.0}   {}", mean(passes.iter().map(|pass| pass.1).sum()), costliest.join(", "));
    }
    totals.sort_by(|left, right| left.0.total_cmp(&right.0));
    if let (Some(median), Some(slowest)) = (totals.get(totals.len() / 2), totals.last()) {
        println!("  All four targets: median {:.2} ms, slowest {:.1} ms ({})", median.0, slowest.0, slowest.1);
    }
}

pub(crate) fn peers(corpus: &Corpus) -> Result<()> {
    let empty = tempfile::Builder::new().suffix(".cl").tempfile()?;
    std::fs::write(&empty, "kernel void empty(void) {}\n")?;
    let both = |file: &str| -> Result<Option<[Cost; 2]>> {
        let (ours, theirs) = match file.ends_with(".cl") {
            true => {
                ([kernelscope("compile --target amdgpu", file)?, corpus.flags.clone()].concat(), corpus.clang(file))
            }
            false => (
                kernelscope("compile --target spirv -O0", file)?,
                [words("llc-22 -O0 -mtriple=spirv64 -o -"), vec![file.into()]].concat(),
            ),
        };
        Ok(cost(&ours)?.zip(cost(&theirs)?).map(Into::into))
    };
    for (extension, title) in
        [(".cl", "OpenCL C to gfx900 at -O2, beside clang 22"), (".ll", "LLVM IR to SPIR-V at -O0, beside llc 22")]
    {
        let files = corpus.files.iter().filter(|file| file.name.ends_with(extension));
        let costs: Vec<[Cost; 2]> = files.filter_map(|file| both(&file.name).transpose()).collect::<Result<_>>()?;
        let mean = |part: fn(&Cost) -> f64| {
            [0, 1].map(|side| costs.iter().map(|pair| part(&pair[side])).sum::<f64>() / costs.len() as f64)
        };
        let row = |name: &str, [ours, theirs]: [f64; 2], unit: &str| {
            println!("  {name:18}{ours:9.2} against {theirs:9.2} {unit}: {:.1}x", theirs / ours)
        };
        if costs.is_empty() {
            continue;
        }
        println!("\n{title}: means over {} files", costs.len());
        let whole = mean(|cost| cost.milliseconds);
        row("whole process", whole, "ms");
        if extension == ".cl" {
            let start_up = both(&empty.path().display().to_string())?.context("an empty kernel does not compile")?;
            row("net of start-up", [0, 1].map(|side| whole[side] - start_up[side].milliseconds), "ms");
        }
        row("peak memory", mean(|cost| cost.kilobytes / 1024.0), "MB");
    }
    Ok(())
}
