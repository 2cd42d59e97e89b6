//! What to compile, and how.

use serde::{Deserialize, Serialize};

use crate::{Input, Options, Target};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct File {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Request {
    /// The source, and the files that it can include.
    pub files: Vec<File>,
    /// Which of them is the source.
    #[serde(default)]
    pub file: u32,
    pub target: Target,
    /// As on the command line.
    #[serde(default)]
    pub flags: String,
    /// Leave directives and metadata out of the code.
    #[serde(default)]
    pub hides_directives: bool,
}

impl Request {
    pub fn new(file: File, target: Target) -> Request {
        Request { files: vec![file], file: 0, target, flags: String::new(), hides_directives: false }
    }

    pub(super) fn source(&self) -> Result<&File, String> {
        self.files.get(self.file as usize).ok_or_else(|| format!("there is no file number {}", self.file))
    }

    pub(super) fn options(&self) -> Result<Options, String> {
        self.flags.parse::<Options>().map_err(|error| error.to_string())
    }

    /// There are no folders here, so a file's own name is enough to find it.
    pub fn include(&self, path: &str) -> Option<String> {
        let named = |name: &str| self.files.iter().find(|file| file.name == name);
        named(path).or_else(|| named(path.rsplit('/').next()?)).map(|file| file.text.clone())
    }

    pub(super) fn with_input<T>(&self, work: impl FnOnce(Input<'_>, &Options) -> T) -> Result<T, String> {
        let File { name, text } = self.source()?;
        Ok(work(Input { name, text, includes: &|path| self.include(path) }, &self.options()?))
    }
}
