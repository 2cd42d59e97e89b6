//! One target's code, with its diagnostics and resources.

use ir::Dialect;
use serde::Serialize;

use super::{Code, Message, Request, Usage};
use crate::{Language, Options, Program, link};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Compiled {
    /// Missing after an error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<Code>,
    /// About the source and the flags, and then the target's own warnings.
    pub diagnostics: Vec<Message>,
    /// Why this target cannot compile a source that is valid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Message>,
    /// Of the whole output, directives included. It is 0 if there is none.
    pub digest: u32,
    pub language: Language,
    /// How IR input numbers its address spaces, as `--dialect` spells it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialect: Option<&'static str>,
    pub processor: &'static str,
    /// For each AMDGPU function.
    pub usage: Vec<Usage>,
}

impl Compiled {
    pub(super) fn new(request: &Request, program: Result<&Program, String>) -> Compiled {
        let mut compiled = Compiled {
            code: None,
            diagnostics: Vec::new(),
            refusal: None,
            digest: 0,
            language: Language::OpenCl,
            dialect: None,
            processor: crate::Processor::default().name(),
            usage: Vec::new(),
        };
        match request.options().and_then(|options| Ok((program?, options))) {
            Ok((program, options)) => compiled.fill(program, request, &options),
            Err(problem) => compiled.diagnostics.push(Message::error(problem)),
        }
        compiled
    }

    fn fill(&mut self, program: &Program, request: &Request, options: &Options) {
        self.diagnostics = Message::all(&program.diagnostics, &program.sources);
        self.language = program.language;
        self.processor = program.processor(options).name();
        self.dialect = program.dialect().map(|dialect| match dialect {
            Dialect::Spir => "spir",
            Dialect::Amdgpu => "amdgpu",
            Dialect::OldAmdgpu => "old-amdgpu",
        });
        if !program.is_valid() {
            return;
        }
        match program.emit(request.target, options) {
            Ok(output) => {
                self.diagnostics.extend(Message::all(&output.warnings, &program.sources));
                let (code, shown) = Code::new(&output.listing, &program.sources, request.hides_directives);
                self.usage = output.resources.iter().map(|taken| Usage::new(taken, &program.sources, &shown)).collect();
                // Three bytes are enough to notice a change, and keep links short.
                self.digest = link::digest(output.listing.text().as_bytes()) >> 8;
                self.code = Some(code);
            }
            Err(error) => self.refusal = Some(Message::new(&error, &program.sources)),
        }
    }
}
