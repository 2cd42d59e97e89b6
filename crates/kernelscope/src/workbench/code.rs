//! Output as a pane shows it: tied to the source's lines, and with or without its directives.

use ir::listing::{Line, LineKind};
use ir::{Listing, Sources};
use serde::Serialize;

use super::message::source_line;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Code {
    pub text: String,
    /// For each line, the source's line that it comes from, or 0.
    pub origins: Vec<u32>,
    /// Code that a page was rendered with ahead of time has none.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub syntax: OutputSyntax,
}

/// A listing's syntax, by the name that the page's highlighter has for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum OutputSyntax {
    #[default]
    LlvmIr,
    Assembly,
    Hsail,
    Spirv,
}

impl Code {
    /// Also gives the listing's index of each line that is shown.
    pub(super) fn new(listing: &Listing, sources: &Sources, hides_directives: bool) -> (Code, Vec<u32>) {
        let mut code = Code::empty_like(listing);
        let mut shown = Vec::new();
        let mut filter = Filter::new(hides_directives);
        for (index, line) in listing.lines().enumerate() {
            if filter.keeps(&line) {
                code.push(line.text, source_line(line.span, sources));
                shown.push(index as u32);
            }
        }
        (code, shown)
    }

    /// With the listing's syntax, and no line yet.
    pub(super) fn empty_like(listing: &Listing) -> Code {
        use ir::listing::Syntax;
        let syntax = match listing.syntax() {
            Syntax::LlvmIr => OutputSyntax::LlvmIr,
            Syntax::Assembly => OutputSyntax::Assembly,
            Syntax::Hsail => OutputSyntax::Hsail,
            Syntax::Spirv => OutputSyntax::Spirv,
        };
        Code { syntax, ..Code::default() }
    }

    pub(super) fn push(&mut self, line: &str, origin: u32) {
        self.text.extend([line, "\n"]);
        self.origins.push(origin);
    }
}

/// Says of each line in turn whether it is shown. Blank lines that hiding brings together become one.
pub(super) struct Filter {
    hides_directives: bool,
    follows_code: bool,
}

impl Filter {
    pub(super) fn new(hides_directives: bool) -> Filter {
        Filter { hides_directives, follows_code: false }
    }

    pub(super) fn keeps(&mut self, line: &Line<'_>) -> bool {
        if !self.hides_directives {
            return true;
        }
        if line.text.is_empty() {
            return std::mem::take(&mut self.follows_code);
        }
        let is_code = !matches!(line.kind, LineKind::Comment | LineKind::Directive);
        self.follows_code |= is_code;
        is_code
    }
}
