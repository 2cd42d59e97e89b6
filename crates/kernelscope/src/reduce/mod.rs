//! Cuts a source down while something stays true of it.
//!
//! Each kind of cut has a list of sites. They are tried all at once, then in halves, and so on down to single
//! sites, and the kinds take turns until none makes progress. The caller judges each candidate, so it can
//! stop at any time, and can do the judging in a process that may crash.
//!
//! ```
//! use kernelscope::reduce::{Property, Reducer};
//! use kernelscope::{Input, Options, Target};
//!
//! let source = "kernel void k(global int *p) { p[0] = 1; atomic_inc(p + 1); p[2] = 3; }";
//! let (options, property) = (Options::default(), Property::output_matches(Target::Spirv, "OpAtomic")?);
//! let mut reducer = Reducer::new(Input::new("k.cl", source), &options, true);
//! while let Some(candidate) = reducer.next_candidate(&|_| None) {
//!     reducer.judge(property.holds(Input::new("k.cl", &candidate), &options));
//! }
//! assert!(reducer.best().contains("atomic_inc") && !reducer.best().contains("p[2]"));
//! # Ok::<(), String>(())
//! ```

mod module;
mod property;
mod text;

use std::ops::Range;

use ir::Module;
pub use property::{Disagreement, Property};
use rustc_hash::FxHashSet;

use crate::{Includes, Input, Language, Options, Program};

pub struct Reducer {
    name: String,
    options: Options,
    best: String,
    /// The best as IR, while cuts are made in the IR and not in its text.
    module: Option<Module>,
    /// Candidates must compile, as the original does.
    must_be_valid: bool,
    /// The messages that reading the original gives.
    warnings: FxHashSet<String>,
    /// The kind of cut, and the sites to try next.
    kind: usize,
    chunk: Range<usize>,
    has_progressed: bool,
    pending: Option<(String, Option<Module>)>,
    rejected: FxHashSet<u64>,
}

impl Reducer {
    /// Without `may_parse` the source is cut as text alone, for when reading it is what crashes.
    pub fn new(input: Input<'_>, options: &Options, may_parse: bool) -> Reducer {
        let language = Language::of(input, options);
        let options = Options { language: Some(language), ..options.clone() };
        let program = may_parse.then(|| Program::read(input, &options));
        let module = program.as_ref().and_then(|program| program.module().ok().cloned());
        Reducer {
            name: input.name.into(),
            options,
            best: input.text.into(),
            must_be_valid: module.is_some(),
            warnings: program
                .into_iter()
                .flat_map(|program| program.diagnostics)
                .map(|warning| warning.message)
                .collect(),
            module: module.filter(|_| language == Language::LlvmIr),
            kind: 0,
            chunk: 0..usize::MAX,
            has_progressed: false,
            pending: None,
            rejected: FxHashSet::default(),
        }
    }

    /// The smallest source so far for which the property held.
    pub fn best(&self) -> &str {
        &self.best
    }

    /// `None` when nothing is left to try.
    pub fn next_candidate(&mut self, includes: Includes<'_>) -> Option<String> {
        loop {
            let kinds = if self.module.is_some() { module::CUTS.len() } else { text::CUTS.len() };
            if self.kind == kinds {
                // What the IR does not model can be lost in printing it, so text gets the last turn.
                if !std::mem::take(&mut self.has_progressed) {
                    self.module.take()?;
                }
                self.kind = 0;
            }
            let (candidate, module, sites) = self.cut();
            let is_valid = || {
                let program = Program::read(Input { name: &self.name, text: &candidate, includes }, &self.options);
                // A new warning about IR means that the reader guessed at something, which LLVM would refuse.
                let has_new_guess = program.language == Language::LlvmIr
                    && program.diagnostics.iter().any(|warning| !self.warnings.contains(&warning.message));
                program.is_valid() && !has_new_guess
            };
            let is_progress =
                candidate != self.best && (module.is_some() || text::size(&candidate) < text::size(&self.best));
            self.chunk = self.chunk.start..self.chunk.start + self.chunk.len().min(sites.max(1));
            if self.chunk.start >= sites {
                self.next_size();
            } else if is_progress
                && self.rejected.insert(fingerprint(&candidate))
                && (module.is_some() || !self.must_be_valid || is_valid())
            {
                self.pending = Some((candidate.clone(), module));
                return Some(candidate);
            } else {
                self.next_chunk();
            }
        }
    }

    /// Says whether the property holds of the last candidate.
    pub fn judge(&mut self, holds: bool) {
        match self.pending.take().filter(|_| holds) {
            Some(accepted) => ((self.best, self.module), self.has_progressed) = (accepted, true),
            None => self.next_chunk(),
        }
    }

    /// The source with the present chunk cut, and how many sites there are in all.
    fn cut(&self) -> (String, Option<Module>, usize) {
        let Some(best) = &self.module else {
            let (text, sites) =
                text::cut(&self.best, self.options.language == Some(Language::OpenCl), self.kind, self.chunk.clone());
            return (text, None, sites);
        };
        match module::cut(best, self.kind, self.chunk.clone()) {
            (Some(module), sites) => (llvm_text::print(&module).into_text(), Some(module), sites),
            (None, sites) => (self.best.clone(), None, sites),
        }
    }

    fn next_chunk(&mut self) {
        self.chunk = self.chunk.end..self.chunk.end + self.chunk.len();
    }

    fn next_size(&mut self) {
        match self.chunk.len() {
            ..=1 => (self.kind, self.chunk) = (self.kind + 1, 0..usize::MAX),
            size => self.chunk = 0..size.div_ceil(2),
        }
    }
}

fn fingerprint(text: &str) -> u64 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, text)
}
