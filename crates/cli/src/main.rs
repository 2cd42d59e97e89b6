//! The command line: a thin shell that reads files, calls the `kernelscope` crate, and prints.

// These macros panic when their stream is full or closed; `io` has functions that do not.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod check;
mod compile;
mod extract;
mod facts;
mod io;
mod launch_file;
mod link;
mod markdown;
mod mdbook;
mod progress;
mod reduce;
mod run;

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use kernelscope::running::LaunchSpec;
use kernelscope::{OptionError, Options};

/// Enough for the deepest nesting that the parsers allow, in a debug build too.
const STACK_BYTES: usize = 256 << 20;

const COMPILER_FLAGS: &str = "\
Compiler flags, for every command:
  -O0, -O2                    The level of optimisation; -O2 is the default
  -D, -U, -I, -include, -w, -Werror, -cl-*, -fno-unroll-loops
                              As in clang and clBuildProgram
  -x cl|ir|asm                The language, if the file's name and text do not tell
  --dialect spir|amdgpu|old-amdgpu
                              How LLVM IR numbers its address spaces
  --kernel NAME               Only this kernel
  --disable-pass NAME,...     Leave optional passes out
  --only-passes NAME,...      Run just these in place of the shared passes
  --cpu NAME                  The AMDGPU processor, such as gfx1100 or tonga
  --wave-size 32|64           The AMDGPU wave size, where there is a choice
  --max-sgprs N, --max-vgprs N
                              Spill to stay below N registers
  --spirv-version 1.N         The default is 1.2, or the lowest later one that is needed
  --local-size X,Y,Z          For DXIL: the size of a group
  --local-bytes N             For DXIL: the size of each __local argument";

/// Compiles and runs GPU kernels: OpenCL C and LLVM IR to HSAIL, AMDGPU assembly, SPIR-V and DXIL.
#[derive(Parser)]
#[command(name = "kernelscope", version, after_help = COMPILER_FLAGS)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Compiles a file for one target
    #[command(after_help = COMPILER_FLAGS)]
    Compile(compile::Compile),
    /// Runs a kernel, with no GPU
    #[command(after_help = run::LAUNCH_FLAGS)]
    Run(run::Run),
    /// Runs named passes, and prints the IR
    Opt(compile::Opt),
    /// Runs the RUN: lines of files, with their FileCheck lines, and checks the examples in Markdown
    Check(check::Check),
    /// Cuts a file down while something stays true of it
    Reduce(reduce::Reduce),
    /// Finds the kernels, IR and flags in a bug report
    Extract(extract::Extract),
    /// Makes a link to the playground, or opens one
    #[command(after_help = COMPILER_FLAGS)]
    Link(link::Link),
    /// Renders a book's live examples; mdBook calls this as a preprocessor
    Mdbook(mdbook::Mdbook),
    /// Prints a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Why a command ends with a status other than 0.
enum Failure {
    /// The input is at fault, and the diagnostics have been printed.
    Reported,
    Input(String),
    Usage(String),
}

type Outcome<T = ()> = Result<T, Failure>;

impl From<OptionError> for Failure {
    fn from(error: OptionError) -> Failure {
        match error {
            OptionError::Usage(message) => Failure::Usage(message),
            OptionError::Build(message) => Failure::Input(message),
        }
    }
}

fn main() -> ExitCode {
    // Once glibc has freed a block this large, it keeps smaller ones for reuse, and their pages fault only once.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(31 << 20)));
    let (status, message) = match stacker::grow(STACK_BYTES, dispatch) {
        Ok(()) => (0, None),
        Err(Failure::Reported) => (1, None),
        Err(Failure::Input(message)) => (1, Some(message)),
        Err(Failure::Usage(message)) => (2, Some(message)),
    };
    if let Some(message) = message {
        io::eprint(&format!("\x1b[1;31merror:\x1b[0m {message}\n"));
    }
    ExitCode::from(status)
}

fn arguments() -> impl Iterator<Item = String> {
    std::env::args_os().map(|word| word.to_string_lossy().into_owned())
}

fn dispatch() -> Outcome {
    // clang's flags, such as `-include` and `-cl-std=`, are beyond clap's grammar.
    let (options, words) = Options::extract(arguments())?;
    let (launch, words) = LaunchSpec::extract(words)?;
    let command = match Cli::try_parse_from(words) {
        Ok(cli) => cli.command,
        Err(usage) if usage.use_stderr() => usage.exit(),
        Err(help) if std::io::stdout().is_terminal() => help.exit(),
        // clap would not notice that the help or the version could not be written.
        Err(help) => return io::print(&help.to_string()),
    };
    match command {
        Command::Compile(command) => command.run(&options),
        Command::Run(command) => command.run(&options, &launch),
        Command::Opt(command) => command.run(&options),
        Command::Check(command) => command.run(),
        Command::Reduce(command) => command.run(&options, &launch),
        Command::Extract(command) => command.run(),
        Command::Link(command) => command.run(&options, launch),
        Command::Mdbook(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "kernelscope", &mut script);
            io::print(&String::from_utf8_lossy(&script))
        }
    }
}
