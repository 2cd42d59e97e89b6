//! Files and streams.

use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use kernelscope::{Diagnostic, Input, Sources, Style};

use crate::{Failure, Outcome};

/// Above the compiler's own limits even in UTF-16, so that it refuses a header that was cut off here.
const MAX_FILE_MIB: u64 = 128;

pub(crate) struct File {
    pub(crate) name: String,
    pub(crate) text: String,
}

impl File {
    /// `-` is standard input.
    pub(crate) fn read(path: &Path) -> Outcome<File> {
        File::read_at_most(path, MAX_FILE_MIB)
    }

    pub(crate) fn read_at_most(path: &Path, mebibytes: u64) -> Outcome<File> {
        let (name, source): (String, std::io::Result<Box<dyn Read>>) = match path.to_string_lossy() {
            dash if dash == "-" => ("<stdin>".into(), Ok(Box::new(std::io::stdin()))),
            name => (name.into_owned(), std::fs::File::open(path).map(|file| Box::new(file) as _)),
        };
        match source.and_then(|source| read_past(source, mebibytes)) {
            Ok(bytes) if bytes.len() as u64 <= mebibytes << 20 => Ok(File { name, text: kernelscope::decode(&bytes) }),
            Ok(_) => Err(Failure::Input(format!("{name} is larger than the limit of {mebibytes} MiB"))),
            Err(error) => Err(Failure::Input(format!("cannot read {name}: {error}"))),
        }
    }

    pub(crate) fn input(&self) -> Input<'_> {
        Input { name: &self.name, text: &self.text, includes: &include }
    }
}

/// Stops one byte past the limit.
fn read_past(source: impl Read, mebibytes: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take((mebibytes << 20) + 1).read_to_end(&mut bytes).map(|_| bytes)
}

/// A device or a pipe could go on for ever, so only a regular file counts.
pub(crate) fn include(path: &str) -> Option<String> {
    let file = Path::new(path).is_file().then(|| std::fs::File::open(path).ok())??;
    read_past(file, MAX_FILE_MIB).ok().map(|bytes| kernelscope::decode(&bytes))
}

#[derive(clap::Args)]
pub(crate) struct Destination {
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Destination {
    pub(crate) fn write(&self, text: &str) -> Outcome {
        match self.output.as_ref().filter(|path| path.as_os_str() != "-") {
            Some(path) => write_file(path, text),
            None => print(text),
        }
    }
}

pub(crate) fn write_file(path: &Path, text: &str) -> Outcome {
    std::fs::write(path, text).map_err(|error| Failure::Input(format!("cannot write {}: {error}", path.display())))
}

/// A reader that stops early, such as `head`, is no failure.
pub(crate) fn print(text: &str) -> Outcome {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Input(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints diagnostics, and fails if one is an error.
pub(crate) fn report(diagnostics: &[Diagnostic], sources: &Sources) -> Outcome {
    for diagnostic in diagnostics {
        anstream::eprint!("{}", kernelscope::render(diagnostic, sources, Style::Colored));
    }
    if diagnostics.iter().any(Diagnostic::is_error) { Err(Failure::Reported) } else { Ok(()) }
}

/// Prints the diagnostic of a step that failed.
pub(crate) fn reported<T>(result: Result<T, Diagnostic>, sources: &Sources) -> Outcome<T> {
    result.map_err(|error| report(&[error], sources).err().unwrap_or(Failure::Reported))
}

/// Writes a file that is not there yet. Only the last part of `name` counts, so it cannot leave the folder.
pub(crate) fn create_in(folder: &Path, name: &str, text: &str) -> Outcome<PathBuf> {
    let last = name.rsplit(['/', '\\', ':']).next().filter(|last| !matches!(*last, "" | "." | ".."));
    let path = folder.join(last.unwrap_or("source"));
    let written =
        std::fs::create_dir_all(folder).and_then(|()| std::fs::File::create_new(&path)?.write_all(text.as_bytes()));
    written.map_err(|error| Failure::Input(format!("cannot create {}: {error}", path.display())))?;
    Ok(path)
}
