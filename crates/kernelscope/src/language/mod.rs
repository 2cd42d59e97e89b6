//! Tells the languages of input apart. The command line, the page, reports and examples all ask here.

mod foreign;

pub use foreign::ForeignLanguage;

use crate::{Input, Options};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Language {
    OpenCl,
    LlvmIr,
    /// AMDGPU assembly, which can be run but not compiled.
    Assembly,
}

impl Language {
    /// Takes a file's extension, or a name that `-x` knows.
    pub fn from_name(name: &str) -> Option<Language> {
        match name.to_ascii_lowercase().as_str() {
            "cl" | "ocl" | "opencl" => Some(Language::OpenCl),
            "ll" | "ir" | "llvm" | "llir" => Some(Language::LlvmIr),
            "s" | "asm" | "assembler" => Some(Language::Assembly),
            _ => None,
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Language::OpenCl => "cl",
            Language::LlvmIr => "ll",
            Language::Assembly => "s",
        }
    }

    /// What opens a comment that runs to the line's end.
    pub fn line_comment(self) -> &'static str {
        if self == Language::OpenCl { "//" } else { ";" }
    }

    /// The tag of a Markdown fence that highlights it.
    pub(crate) fn fence_tag(self) -> &'static str {
        match self {
            Language::OpenCl => "c",
            Language::LlvmIr => "llvm",
            Language::Assembly => "asm",
        }
    }

    /// The language that `-x` names, or else the one that [`Language::detect`] finds.
    pub fn of(input: Input<'_>, options: &Options) -> Language {
        options.language.unwrap_or_else(|| Language::detect(input.name, input.text))
    }

    /// Goes by the name's extension, unless the text shows only other languages: people paste one language over
    /// another, and save IR as `a.cl`. With no sign at all it is OpenCL C.
    pub fn detect(name: &str, text: &str) -> Language {
        let by_name = name.rsplit_once('.').and_then(|(_, extension)| Language::from_name(extension));
        match by_name {
            Some(named) if signs(text).any(|shown| shown == named) => named,
            _ => Language::recognize(text).or(by_name).unwrap_or(Language::OpenCl),
        }
    }

    /// The language of the first line that only one language could have.
    pub fn recognize(text: &str) -> Option<Language> {
        let has_c_statement =
            || without_comments(text).lines().any(|line| line.trim_end_matches([' ', '}']).ends_with(';'));
        signs(text).next().or_else(|| has_c_statement().then_some(Language::OpenCl))
    }
}

/// The language of each line that only one language could have.
fn signs(text: &str) -> impl Iterator<Item = Language> {
    let mut is_in_comment = false;
    text.split(['\n', '\r']).filter_map(move |line| {
        let line = line.trim_start_matches('\u{feff}').trim_start();
        if is_in_comment || line.starts_with("/*") {
            is_in_comment = !line.contains("*/");
            return None;
        }
        let mut words = line.split(|c: char| c.is_whitespace() || "<\"=".contains(c)).filter(|word| !word.is_empty());
        match (words.next()?, words.next().unwrap_or_default()) {
            ("define" | "declare", _) if line.contains('@') => Some(Language::LlvmIr),
            ("target", "triple" | "datalayout") => Some(Language::LlvmIr),
            (".amdgcn_target" | ".amdhsa_kernel" | "s_endpgm", _) => Some(Language::Assembly),
            ("__kernel" | "#include" | "#define" | "#pragma" | "typedef", _) | ("kernel", "void") => {
                Some(Language::OpenCl)
            }
            _ => None,
        }
    })
}

/// The text without C's comments and IR's comment lines, with each line in its place. It may be prose, so the
/// slashes of a URL and a `/*` that is never closed open no comment.
pub(crate) fn without_comments(text: &str) -> String {
    let last_close = text.rfind("*/").unwrap_or(0);
    let mut code = String::with_capacity(text.len());
    let mut at = 0;
    let mut is_line_start = true;
    while let Some(next) = text[at..].chars().next() {
        let rest = &text[at..];
        if (rest.starts_with("//") && !code.ends_with(':')) || (next == ';' && is_line_start) {
            at += rest.find('\n').unwrap_or(rest.len());
        } else if rest.starts_with("/*") && at + 2 <= last_close {
            let length = rest[2..].find("*/").map_or(rest.len(), |inner| inner + 4);
            code.extend(rest[..length].matches('\n'));
            at += length;
        } else {
            code.push(next);
            is_line_start = next == '\n' || (is_line_start && next.is_whitespace());
            at += next.len_utf8();
        }
    }
    code
}
