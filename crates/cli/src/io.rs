//! Files and streams. Every command reads and writes through here, so that none can lose a file: a file is replaced in
//! one step or not at all, and `-o` does not replace one that was read.

use std::fs::{self, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use kernelscope::{Diagnostic, Input, Sources, Style};
use same_file::Handle;
use tempfile::NamedTempFile;

use crate::{Failure, Outcome};

/// Above the compiler's own limits even in UTF-16, so that it refuses a header that was cut off here.
const MAX_FILE_MIB: u64 = 128;

/// How many symbolic links in a row are followed, as in Linux.
const MAX_LINKS: usize = 40;

/// Every path that has been read, with `-` for standard input.
fn inputs() -> MutexGuard<'static, Vec<PathBuf>> {
    static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn remember_input(path: &Path) {
    let mut inputs = inputs();
    if !inputs.iter().any(|known| known == path) {
        inputs.push(path.into());
    }
}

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
        remember_input(path);
        let (name, source): (String, io::Result<Box<dyn Read>>) = match path.to_string_lossy() {
            dash if dash == "-" => ("<stdin>".into(), Ok(Box::new(io::stdin()))),
            name => (name.into_owned(), fs::File::open(path).map(|file| Box::new(file) as _)),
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
fn read_past(source: impl Read, mebibytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take((mebibytes << 20) + 1).read_to_end(&mut bytes).map(|_| bytes)
}

/// A device or a pipe could go on for ever, so only a regular file counts.
pub(crate) fn include(path: &str) -> Option<String> {
    let path = Path::new(path);
    if !path.is_file() {
        return None;
    }
    let file = fs::File::open(path).ok()?;
    remember_input(path);
    read_past(file, MAX_FILE_MIB).ok().map(|bytes| kernelscope::decode(&bytes))
}

#[derive(clap::Args)]
pub(crate) struct Destination {
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Destination {
    /// Refuses to replace a file that was read.
    pub(crate) fn write(&self, text: &str) -> Outcome {
        self.write_sparing(text, &|_| true)
    }

    /// For a command that can work in place: `source` may be replaced, but not what it includes.
    pub(crate) fn write_in_place(&self, source: &Path, text: &str) -> Outcome {
        self.write_sparing(text, &|input| input != source)
    }

    fn write_sparing(&self, text: &str, is_spared: &dyn Fn(&Path) -> bool) -> Outcome {
        let Some(path) = self.output.as_ref().filter(|path| path.as_os_str() != "-") else {
            return print(text);
        };
        let replaced = inputs().iter().find(|input| is_spared(input) && is_same_file(input, path)).cloned();
        match replaced {
            Some(input) => Err(Failure::Input(format!(
                "the output {} would replace the input {}; name another file after -o",
                path.display(),
                input.display()
            ))),
            None => write_file(path, text),
        }
    }
}

/// Sees through symbolic and hard links. Only a regular file can be lost, and opening a pipe could block.
fn is_same_file(input: &Path, output: &Path) -> bool {
    let input = match input.to_str() {
        Some("-") => Handle::stdin(),
        _ if input.is_file() => Handle::from_path(input),
        _ => return false,
    };
    output.is_file() && matches!((input, Handle::from_path(output)), (Ok(input), Ok(output)) if input == output)
}

/// Replaces a file in one step, and keeps its permissions and the symbolic links to it. A device or a pipe is written.
pub(crate) fn write_file(path: &Path, text: &str) -> Outcome {
    let written = match regular_file(path) {
        Some(file) => replace(&file, text),
        None => OpenOptions::new().append(true).open(path).and_then(|stream| write_stream(stream, text)),
    };
    written.map_err(|error| Failure::Input(format!("cannot write {}: {error}", path.display())))
}

/// Follows symbolic links to a regular file, which need not exist yet. `None` for anything else.
fn regular_file(path: &Path) -> Option<PathBuf> {
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return None;
    }
    let mut path = path.to_path_buf();
    for _ in 0..MAX_LINKS {
        // `/dev/stdout` can lead to a file that the shell holds open, and goes on writing.
        let folder = folder_of(&path).canonicalize().unwrap_or_default();
        if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
            return None;
        }
        match path.read_link() {
            Ok(target) => path = folder.join(target),
            Err(_) => return Some(path),
        }
    }
    None
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    // Renaming asks only for the folder's permission, so the file's own is tried first.
    let old = match OpenOptions::new().write(true).open(path) {
        Ok(file) => Some(file.metadata()?),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    draft_beside(path, text, old.as_ref())?.persist(path)?;
    Ok(())
}

/// A temporary file with the whole text, in the folder of `path`. It takes the owner and permissions of `model`.
fn draft_beside(path: &Path, text: &str, model: Option<&fs::Metadata>) -> io::Result<NamedTempFile> {
    // Unlike the library's own, this gives a file the permissions that the umask allows.
    let create = |name: &Path| fs::File::create_new(name);
    let mut draft = tempfile::Builder::new().prefix(".kernelscope-").make_in(folder_of(path), create)?;
    if let Some(model) = model {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and others may only choose among their own groups.
            _ = fchown(draft.as_file(), None, Some(model.gid()));
            _ = fchown(draft.as_file(), Some(model.uid()), None);
        }
        draft.as_file().set_permissions(model.permissions())?;
    }
    draft.as_file_mut().write_all(text.as_bytes())?;
    Ok(draft)
}

/// A reader that stops early, such as `head`, is no failure.
fn write_stream(mut stream: impl Write, text: &str) -> io::Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

pub(crate) fn print(text: &str) -> Outcome {
    write_stream(io::stdout(), text).map_err(|error| Failure::Input(format!("cannot write the output: {error}")))
}

/// Writes to standard error, with colours only on a terminal. If that fails there is nowhere left to say so.
pub(crate) fn eprint(text: &str) {
    _ = anstream::stderr().write_all(text.as_bytes());
}

/// Prints diagnostics, and fails if one is an error.
pub(crate) fn report(diagnostics: &[Diagnostic], sources: &Sources) -> Outcome {
    for diagnostic in diagnostics {
        eprint(&kernelscope::render(diagnostic, sources, Style::Colored));
    }
    if diagnostics.iter().any(Diagnostic::is_error) { Err(Failure::Reported) } else { Ok(()) }
}

/// Writes a file that is not there yet. Only the last part of `name` counts, so it cannot leave the folder.
pub(crate) fn create_in(folder: &Path, name: &str, text: &str) -> Outcome<PathBuf> {
    let last = name.rsplit(['/', '\\', ':']).next().filter(|last| !matches!(*last, "" | "." | ".."));
    let path = folder.join(last.unwrap_or("source"));
    let create = || -> io::Result<fs::File> {
        fs::create_dir_all(folder)?;
        Ok(draft_beside(&path, text, None)?.persist_noclobber(&path)?)
    };
    create().map_err(|error| Failure::Input(format!("cannot create {}: {error}", path.display())))?;
    Ok(path)
}
