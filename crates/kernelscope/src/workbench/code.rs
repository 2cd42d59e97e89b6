//! Output as a pane shows it: tied to the source's lines, and with or without its directives.

use ir::{Listing, Sources};
use serde::{Deserialize, Serialize};

use super::message::source_line;
use super::syntax::{label, mnemonic};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Code {
    pub text: String,
    /// For each line, the source's line that it comes from, or 0.
    pub origins: Vec<u32>,
}

impl Code {
    /// Also gives the listing's index of each line that is shown.
    pub(super) fn new(listing: &Listing, sources: &Sources, hides_directives: bool) -> (Code, Vec<u32>) {
        let (mut code, mut shown, mut filter) = (Code::default(), Vec::new(), Filter::default());
        for (index, (line, span)) in listing.text().split_terminator('\n').zip(listing.line_spans()).enumerate() {
            if !hides_directives || filter.keeps(line) {
                code.push(line, source_line(span, sources));
                shown.push(index as u32);
            }
        }
        (code, shown)
    }

    pub(super) fn push(&mut self, line: &str, origin: u32) {
        self.text.extend([line, "\n"]);
        self.origins.push(origin);
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = (&str, u32)> {
        self.text.split_terminator('\n').zip(self.origins.iter().copied())
    }
}

const DIRECTIVES: [&str; 11] = [
    ";",
    "!",
    "attributes #",
    "declare ",
    "extension ",
    "kernarg_u64 %__",
    "module &",
    "source_filename",
    "target ",
    "%dx.types.",
    "%cbuffer.",
];

const SPIRV_DIRECTIVES: [&str; 11] = [
    "OpCapability",
    "OpConstant",
    "OpDecorate",
    "OpEntryPoint",
    "OpExecutionMode",
    "OpExtInstImport",
    "OpExtension",
    "OpMemoryModel",
    "OpName",
    "OpSource",
    "OpType",
];

#[derive(Default)]
struct Filter {
    is_in_metadata: bool,
    follows_code: bool,
}

impl Filter {
    fn keeps(&mut self, line: &str) -> bool {
        let text = line.trim();
        if text.is_empty() {
            return std::mem::take(&mut self.follows_code);
        }
        if text.ends_with("amdgpu_metadata") {
            self.is_in_metadata = text == ".amdgpu_metadata";
        }
        let keeps = !self.is_in_metadata && !is_directive(text);
        self.follows_code |= keeps;
        keeps
    }
}

fn is_directive(text: &str) -> bool {
    if text.starts_with('.') {
        return label(text).is_none_or(|name| name.starts_with(".Lfunc"));
    }
    let operation = mnemonic(text);
    // A number's id spells its value, but a composite's does not.
    let is_data = operation == "OpConstantComposite";
    DIRECTIVES.iter().any(|start| text.starts_with(start))
        || text.starts_with("%struct.RW")
        || (!is_data && SPIRV_DIRECTIVES.iter().any(|start| operation.starts_with(start)))
}
