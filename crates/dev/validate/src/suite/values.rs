//! Runs the launches of a file's `RUN:` lines as SPIR-V on PoCL. The interpreter, whose results the file's own check
//! lines hold to stated values, says what must come out.

use std::io;

use kernelscope::running::{Argument, Engine, Launch, Report, Runner, Settings};
use kernelscope::{Options, Target};

use crate::pocl::{self, Answer, Job};
use crate::source::{Source, Use};
use crate::{Finding, Outcome};

pub(crate) fn check(source: &Source) -> io::Result<Vec<Finding>> {
    let mut findings = Vec::new();
    let mut done = Vec::new();
    for Use { line, options, launch } in &source.uses {
        let Some(spec) = launch else { continue };
        // What only AMDGPU reads makes no new test.
        let options = Options { processor: None, wave_size: None, max_sgprs: None, max_vgprs: None, ..options.clone() };
        if done.contains(&(options.clone(), spec)) {
            continue;
        }
        done.push((options.clone(), spec));

        let program = source.build(&options);
        let report = Runner::for_program(&program, &options, Engine::Interpreter).run(spec, &Settings::default());
        // A test of undefined behaviour has no right values.
        if report.outcome.is_undefined {
            continue;
        }
        let fault = report.outcome.diagnostics.iter().find(|diagnostic| diagnostic.is_error());
        let outcome = match (fault, program.emit(Target::Spirv, &options)) {
            (Some(fault), _) => Outcome::Refused(format!("the interpreter gives no values: {}", fault.message)),
            (_, Err(error)) => Outcome::Refused(error.message),
            (_, Ok(output)) => run(output.listing.text(), report, *line)?,
        };
        let kernel = spec.kernel.as_ref().or(options.kernel.as_ref());
        findings.push(Finding { target: kernel.map_or("pocl".into(), |kernel| format!("pocl:{kernel}")), outcome });
    }
    Ok(findings)
}

fn run(text: &str, expected: Report, line: u32) -> io::Result<Outcome> {
    let Some(job) = expected.launch.as_ref().and_then(job) else {
        return Ok(Outcome::Refused("our host for PoCL passes no image, sampler or pointer inside an argument".into()));
    };
    let module = match validate::spirv_tools(text)? {
        Ok(module) => module,
        Err(complaint) => return Ok(Outcome::Wrong(complaint)),
    };
    let (buffers, printed) = match pocl::run(&module, &job)? {
        (Answer::Buffers(buffers), printed) => (buffers, printed),
        (Answer::Refused(reason), _) => return Ok(Outcome::Refused(reason)),
        (Answer::Crashed(how), _) => return Ok(Outcome::Wrong(format!("line {line}: {how}"))),
    };
    let mut actual = expected.clone();
    actual.outcome.printed = printed;
    let places = actual.outcome.args.iter_mut().filter(|argument| matches!(argument, Argument::Buffer(_)));
    for (place, bytes) in places.zip(buffers) {
        *place = Argument::Buffer(bytes);
    }
    Ok(difference(&expected, &actual).map_or(Outcome::Passed, |found| Outcome::Wrong(format!("line {line}: {found}"))))
}

fn job(launch: &Launch) -> Option<Job> {
    let argument = |argument: &Argument| match argument {
        Argument::Buffer(bytes) => Some(pocl::Argument::Buffer(bytes.clone())),
        Argument::Value(bytes) => Some(pocl::Argument::Value(bytes.clone())),
        Argument::Local(bytes) => Some(pocl::Argument::Local(*bytes as usize)),
        Argument::Image(_) | Argument::Sampler(_) => None,
    };
    Some(Job {
        kernel: launch.kernel.clone(),
        dimensions: launch.dimensions,
        global_size: launch.global_size.map(|size| size as usize),
        local_size: launch.local_size.map(|size| size as usize),
        global_offset: launch.global_offset.map(|offset| offset as usize),
        args: launch.args.iter().map(argument).collect::<Option<_>>().filter(|_| launch.pointers.is_empty())?,
    })
}

fn difference(expected: &Report, actual: &Report) -> Option<String> {
    for ((_, parameter, expected), (.., actual)) in expected.buffers().zip(actual.buffers()) {
        for row in 0..expected.rows() {
            for (column, path) in expected.columns().enumerate() {
                if !expected.agrees_with(&actual, row, column) {
                    let [actual, expected] = [&actual, &expected].map(|values| values.text(row, column));
                    return Some(format!("{}[{row}]{path} is {actual}, not {expected}", parameter.name));
                }
            }
        }
    }
    let [expected, actual] = [expected, actual].map(|report| {
        let mut lines: Vec<&str> = report.outcome.printed.lines().collect();
        lines.sort_unstable();
        lines
    });
    (expected != actual).then(|| format!("it prints {actual:?}, not {expected:?}"))
}
