//! Compiler flags, as clang spells them. The command line, the page's flag box and links all go through here.

use std::fmt;
use std::str::FromStr;

use ir::Dialect;

use crate::{Language, Processor};

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// `None` to tell by the file's name and text.
    pub language: Option<Language>,
    /// `None` to tell by the module.
    pub dialect: Option<Dialect>,
    pub opencl: opencl::Options,
    pub optimize: bool,
    pub unroll_loops: bool,
    /// The names of optional passes to leave out.
    pub disabled_passes: Vec<String>,
    /// These passes take the place of those that all targets share.
    pub only_passes: Option<Vec<String>>,
    /// Only this kernel.
    pub kernel: Option<String>,
    /// `None` for the one that a `RUN` line names, or else gfx900.
    pub processor: Option<Processor>,
    pub wave_size: Option<u32>,
    pub max_sgprs: Option<u32>,
    pub max_vgprs: Option<u32>,
    pub spirv_version: Option<(u8, u8)>,
    pub local_size: Option<[u32; 3]>,
    pub local_bytes: Option<u32>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            language: None,
            dialect: None,
            opencl: opencl::Options::default(),
            optimize: true,
            unroll_loops: true,
            disabled_passes: Vec::new(),
            only_passes: None,
            kernel: None,
            processor: None,
            wave_size: None,
            max_sgprs: None,
            max_vgprs: None,
            spirv_version: None,
            local_size: None,
            local_bytes: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OptionError {
    /// A flag that is unknown or malformed.
    Usage(String),
    /// A bad `-cl-*` flag, which `clBuildProgram` counts as a failed build.
    Build(String),
}

impl fmt::Display for OptionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (OptionError::Usage(message) | OptionError::Build(message)) = self;
        f.write_str(message)
    }
}

impl std::error::Error for OptionError {}

impl FromStr for Options {
    type Err = OptionError;

    fn from_str(flags: &str) -> Result<Options, OptionError> {
        match Options::extract(split_words(flags)?)? {
            (options, others) if others.is_empty() => Ok(options),
            (_, others) => Err(OptionError::Usage(format!("unknown flag '{}'", others[0]))),
        }
    }
}

/// Splits flags as a shell would.
pub(crate) fn split_words(flags: &str) -> Result<Vec<String>, OptionError> {
    shlex::split(flags).ok_or_else(|| OptionError::Usage("a quote in the flags is not closed".into()))
}

impl Options {
    /// Takes the compiler's flags out of a command line, and returns the other words. It stops at `--`.
    pub fn extract(words: impl IntoIterator<Item = String>) -> Result<(Options, Vec<String>), OptionError> {
        let (mut options, mut others, mut words) = (Options::default(), Vec::new(), words.into_iter());
        while let Some(word) = words.next() {
            if word == "--" {
                others.extend([word].into_iter().chain(words.by_ref()));
            } else if !options.accept(&word, &mut words)? {
                others.push(word);
            }
        }
        Ok((options, others))
    }

    /// Applies one flag, with its value from `rest` if it stands apart. False for a word that is not a flag of ours.
    pub fn accept(&mut self, word: &str, rest: &mut dyn Iterator<Item = String>) -> Result<bool, OptionError> {
        let mut flag = Flag::new(word, rest);
        match flag.name {
            "-O0" => self.optimize = false,
            "-O" | "-O1" | "-O2" | "-O3" | "-Os" | "-Oz" => self.optimize = true,
            "-fno-unroll-loops" | "-funroll-loops" => self.unroll_loops = word == "-funroll-loops",
            "-x" => self.language = Some(flag.value("cl, ir or asm", Language::from_name)?),
            "--dialect" => self.dialect = Some(flag.value("spir, amdgpu or old-amdgpu", dialect_named)?),
            "--disable-pass" => {
                let names = flag.value("names", |names| Some(names.to_string()))?;
                for name in names.split(',').filter(|name| !name.is_empty()) {
                    self.disabled_passes.push(optional_pass_named(name)?);
                }
            }
            "--only-passes" => {
                self.only_passes =
                    Some(flag.value("names", |names| Some(crate::invocation::pipeline(names).collect()))?)
            }
            "--kernel" => self.kernel = Some(flag.value("a name", |name| Some(name.into()))?),
            "--cpu" | "-mcpu" => {
                self.processor =
                    Some(flag.value(
                        "a processor from gfx600 to gfx1201 other than gfx950 and gfx115x",
                        Processor::from_name,
                    )?)
            }
            "--wave-size" => {
                self.wave_size =
                    Some(flag.value("32 or 64", |size| size.parse().ok().filter(|size| matches!(size, 32 | 64)))?)
            }
            "-mwavefrontsize64" => self.wave_size = Some(64),
            "--max-sgprs" => self.max_sgprs = Some(flag.number()?),
            "--max-vgprs" => self.max_vgprs = Some(flag.number()?),
            "--spirv-version" => self.spirv_version = Some(flag.value("a version from 1.0 to 1.6", spirv_version)?),
            "--local-size" => self.local_size = Some(flag.value("X,Y,Z", sizes)?),
            "--local-bytes" => self.local_bytes = Some(flag.number()?),
            _ => {
                let error = if word.starts_with("-cl-") { OptionError::Build } else { OptionError::Usage };
                let is_known = self.opencl.accept(word, flag.rest).map_err(error)?;
                self.optimize &= !self.opencl.no_optimization;
                return Ok(is_known);
            }
        }
        Ok(true)
    }
}

/// A flag whose value is joined to it by `=`, or is the next word.
pub(crate) struct Flag<'a> {
    pub(crate) name: &'a str,
    joined: Option<String>,
    rest: &'a mut dyn Iterator<Item = String>,
}

impl<'a> Flag<'a> {
    pub(crate) fn new(word: &'a str, rest: &'a mut dyn Iterator<Item = String>) -> Flag<'a> {
        let (name, joined) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value.to_string())));
        Flag { name, joined, rest }
    }

    pub(crate) fn value<T>(&mut self, wanted: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, OptionError> {
        let text = self.joined.take().or_else(|| self.rest.next());
        let given = text.as_ref().map(|text| format!(", not '{text}'")).unwrap_or_default();
        text.as_deref()
            .and_then(parse)
            .ok_or_else(|| OptionError::Usage(format!("{} takes {wanted}{given}", self.name)))
    }

    fn number(&mut self) -> Result<u32, OptionError> {
        self.value("a number", |text| text.parse().ok())
    }
}

fn optional_pass_named(name: &str) -> Result<String, OptionError> {
    let known = crate::back_end::optional_passes();
    if known.contains(&name) {
        return Ok(name.into());
    }
    Err(OptionError::Usage(format!("there is no optional pass '{name}'; --disable-pass takes {}", known.join(", "))))
}

fn dialect_named(name: &str) -> Option<Dialect> {
    [("spir", Dialect::Spir), ("amdgpu", Dialect::Amdgpu), ("old-amdgpu", Dialect::OldAmdgpu)]
        .into_iter()
        .find_map(|(known, dialect)| (known == name).then_some(dialect))
}

fn spirv_version(text: &str) -> Option<(u8, u8)> {
    Some((1, text.strip_prefix("1.")?.parse().ok().filter(|&minor| minor <= 6)?))
}

/// One to three sizes above zero. Those that are left out are 1.
fn sizes(text: &str) -> Option<[u32; 3]> {
    let given: Vec<u32> =
        text.split([',', 'x']).map(|size| size.trim().parse().ok().filter(|&size| size > 0)).collect::<Option<_>>()?;
    (given.len() <= 3).then(|| [0, 1, 2].map(|axis| given.get(axis).copied().unwrap_or(1)))
}
