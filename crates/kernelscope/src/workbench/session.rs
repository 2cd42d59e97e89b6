//! What the page's requests share while its files stay the same.

use super::diff::{Side, diff};
use super::{Compiled, Diff, File, Pipeline, Request};
use crate::{Listing, Program, Sources, Target};

/// One for each pane that is usually open.
const MAX_KEPT: usize = 4;

#[derive(Default)]
pub struct Session {
    files: Vec<File>,
    /// By source and flags.
    programs: Recent<(u32, String), Program>,
    /// By those, the target, and whether directives are hidden.
    pipelines: Recent<(u32, String, Target, bool), Pipeline>,
}

impl Session {
    /// Panes ask for one target at a time, so that each can fail alone. They share the front end's work.
    pub fn compile(&mut self, request: &Request) -> Compiled {
        Compiled::new(request, self.program(request))
    }

    /// How the output of `new` differs from that of `old`. The former says whether directives are hidden.
    pub fn diff(&mut self, old: &Request, new: &Request) -> Result<Diff, String> {
        let (old_listing, old_sources) = self.listing(old)?;
        let (new_listing, new_sources) = self.listing(new)?;
        let old_side = Side { listing: &old_listing, sources: &old_sources };
        let new_side = Side { listing: &new_listing, sources: &new_sources };
        Ok(diff(old_side, new_side, new.hides_directives))
    }

    /// A view asks several things of one pipeline.
    pub fn pipeline(&mut self, request: &Request) -> Result<&Pipeline, String> {
        self.follow_files(request);
        let key = (request.file, request.flags.clone(), request.target, request.hides_directives);
        self.pipelines.get_or_make(key, || Pipeline::new(request))
    }

    fn program(&mut self, request: &Request) -> Result<&Program, String> {
        self.follow_files(request);
        let key = (request.file, request.flags.clone());
        self.programs.get_or_make(key, || request.with_input(Program::build))
    }

    fn listing(&mut self, request: &Request) -> Result<(Listing, Sources), String> {
        let program = self.program(request)?;
        let output = program.emit(request.target, &request.options()?).map_err(|error| error.message)?;
        Ok((output.listing, program.sources.clone()))
    }

    fn follow_files(&mut self, request: &Request) {
        if self.files != request.files {
            *self = Session { files: request.files.clone(), ..Session::default() };
        }
    }
}

/// The last few things that were made, the oldest first.
struct Recent<K, V>(Vec<(K, V)>);

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Recent(Vec::new())
    }
}

impl<K: PartialEq, V> Recent<K, V> {
    fn get_or_make(&mut self, key: K, make: impl FnOnce() -> Result<V, String>) -> Result<&V, String> {
        if let Some(index) = self.0.iter().position(|(other, _)| *other == key) {
            return Ok(&self.0[index].1);
        }
        self.0.drain(..self.0.len().saturating_sub(MAX_KEPT - 1));
        Ok(&self.0.push_mut((key, make()?)).1)
    }
}
