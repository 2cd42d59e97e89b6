//! Tells the languages of input apart.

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
            "ll" | "ir" => Some(Language::LlvmIr),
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

    /// Goes by the name's extension, and without a known one, by the text.
    pub fn detect(name: &str, text: &str) -> Language {
        let by_name = name.rsplit_once('.').and_then(|(_, extension)| Language::from_name(extension));
        by_name.or_else(|| Language::recognize(text)).unwrap_or(Language::OpenCl)
    }

    /// The language of the first line that only one language could have.
    pub fn recognize(text: &str) -> Option<Language> {
        text.split(['\n', '\r']).find_map(|line| {
            let line = line.trim_start_matches('\u{feff}').split_whitespace().take(16).collect::<Vec<_>>().join(" ");
            let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| line.starts_with(prefix));
            if (starts(&["define ", "declare "]) && line.contains('@'))
                || starts(&["target triple", "target datalayout"])
            {
                Some(Language::LlvmIr)
            } else if starts(&[".amdgcn_target", ".amdhsa_kernel", "s_endpgm"]) {
                Some(Language::Assembly)
            } else if starts(&["__kernel", "kernel void", "#include", "#define", "#pragma", "typedef "]) {
                Some(Language::OpenCl)
            } else {
                None
            }
        })
    }
}
