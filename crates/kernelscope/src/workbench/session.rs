//! What the page's requests share while its files stay the same.

use super::{Compiled, File, Pipeline, Request};
use crate::{Program, Target};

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
        self.follow_files(request);
        let key = (request.file, request.flags.clone());
        Compiled::new(request, self.programs.get_or_make(key, || request.with_input(Program::build)))
    }

    /// A view asks several things of one pipeline.
    pub fn pipeline(&mut self, request: &Request) -> Result<&Pipeline, String> {
        self.follow_files(request);
        let key = (request.file, request.flags.clone(), request.target, request.hides_directives);
        self.pipelines.get_or_make(key, || Pipeline::new(request))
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
