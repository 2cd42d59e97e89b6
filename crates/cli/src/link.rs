//! `kernelscope link`.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use kernelscope::link::{self, LinkError, Tool, Workspace};
use kernelscope::running::LaunchSpec;
use kernelscope::workbench::{self, Session};
use kernelscope::{Input, Options, Program, Target};

use crate::compile::target_parser;
use crate::io::{self, File};
use crate::{Failure, Outcome};

#[derive(clap::Args)]
pub(crate) struct Link {
    /// The source. The files that it includes go into the link too
    #[arg(required_unless_present = "open")]
    file: Option<PathBuf>,
    /// The panes to show
    #[arg(long, value_parser = target_parser(), value_delimiter = ',', default_value = "hsail,amdgpu,spirv,dxil")]
    target: Vec<Target>,
    /// A note for whoever opens the link
    #[arg(long, default_value = "", hide_default_value = true)]
    note: String,
    /// The playground's address
    #[arg(long, env = "KERNELSCOPE_SITE", default_value = "http://localhost:8080/")]
    site: String,
    /// Print the sources in a link, or in a file that holds one
    #[arg(long, value_name = "URL", conflicts_with = "file")]
    open: Option<String>,
    /// With --open: write each source to a new file in this folder
    #[arg(short, long, value_name = "FOLDER", requires = "open")]
    output: Option<PathBuf>,
}

impl From<LinkError> for Failure {
    fn from(error: LinkError) -> Failure {
        Failure::Input(error.to_string())
    }
}

impl Link {
    pub(crate) fn run(&self, options: &Options, launch: LaunchSpec) -> Outcome {
        match &self.file {
            Some(path) => self.make(path, options, launch),
            None => self.open(self.open.as_deref().unwrap_or_default()),
        }
    }

    fn make(&self, path: &Path, options: &Options, launch: LaunchSpec) -> Outcome {
        let mut workspace = Workspace::new(files(&File::read(path)?, options)?, &self.target);
        workspace.tool = (launch != LaunchSpec::default()).then_some(Tool::Run);
        (workspace.flags, workspace.launch, workspace.note) = (compiler_flags()?, launch, self.note.clone());
        let mut session = Session::default();
        for index in 0..workspace.panes.len() {
            workspace.panes[index].digest = Some(session.compile(&workspace.request(&workspace.panes[index])).digest);
        }
        io::print(&format!("{}\n", link::make(&self.site, &workspace)?))
    }

    fn open(&self, url: &str) -> Outcome {
        let is_saved = url == "-" || Path::new(url).is_file();
        let workspace = link::open(&if is_saved { File::read(Path::new(url))?.text } else { url.into() })?;
        for file in &workspace.files {
            let text = match &self.output {
                Some(folder) => format!("{}\n", io::create_in(folder, &file.name, &file.text)?.display()),
                None if workspace.files.len() == 1 => file.text.clone(),
                None => format!("==> {} <==\n{}\n", file.name, file.text),
            };
            io::print(&printable(&text))?;
        }
        for (label, text) in [("flags", &workspace.flags), ("note", &workspace.note)] {
            if !text.is_empty() {
                io::eprint(&format!("{label}: {}\n", printable(text)));
            }
        }
        Ok(())
    }
}

/// Keeps a stranger's link from driving the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !c.is_ascii_whitespace(), "\u{fffd}")
}

/// The source and what it includes, without the folders that they came from.
fn files(source: &File, options: &Options) -> Outcome<Vec<workbench::File>> {
    let named = |path: &str, text: &str| workbench::File {
        name: path.rsplit(['/', '\\']).next().unwrap_or(path).into(),
        text: text.into(),
    };
    let read = RefCell::new(vec![named(&source.name, &source.text)]);
    let includes = |path: &str| io::include(path).inspect(|text| read.borrow_mut().push(named(path, text)));
    Program::build(Input { includes: &includes, ..source.input() }, options);
    let mut files: Vec<workbench::File> = Vec::new();
    for file in read.take() {
        match files.iter().find(|known| known.name == file.name) {
            None => files.push(file),
            Some(known) if known.text == file.text => {}
            Some(_) => return Err(Failure::Input(format!("a link cannot hold two files named {}", file.name))),
        }
    }
    Ok(files)
}

/// The compiler's flags as they were typed, but for folders, which mean nothing in the page.
fn compiler_flags() -> Outcome<String> {
    let (mut flags, mut words) = (Vec::new(), crate::arguments());
    while let Some(word) = words.next() {
        let mut taken = vec![word.clone()];
        let is_ours =
            Options::default().accept(&word, &mut words.by_ref().inspect(|value| taken.push(value.clone())))?;
        if let ("-include", [_, path]) = (word.as_str(), &mut taken[..]) {
            *path = path.rsplit(['/', '\\']).next().unwrap_or_default().into();
        }
        if is_ours && !word.starts_with("-I") {
            flags.extend(taken);
        }
    }
    Ok(workbench::command_line(flags.iter().map(String::as_str)))
}
