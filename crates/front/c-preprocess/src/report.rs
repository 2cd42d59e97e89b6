//! Collects diagnostics, as the warning options ask.

use ir::{Diagnostic, Severity, Span};

use crate::{WarningOptions, limits};

/// Proof that an error is on record.
#[derive(Clone, Copy, Debug)]
pub struct Reported;

pub type Checked<T = ()> = Result<T, Reported>;

pub struct Report<'a> {
    options: &'a WarningOptions,
    diagnostics: Vec<Diagnostic>,
    errors: usize,
}

impl<'a> Report<'a> {
    pub fn new(options: &'a WarningOptions) -> Report<'a> {
        Report { options, diagnostics: Vec::new(), errors: 0 }
    }

    #[cold]
    pub fn error(&mut self, diagnostic: Diagnostic) -> Reported {
        self.errors += 1;
        if self.errors <= limits::ERRORS {
            self.diagnostics.push(diagnostic);
        } else if self.errors == limits::ERRORS + 1 {
            self.diagnostics.push(Diagnostic::error(Span::NONE, "too many errors, stopping now"));
        }
        Reported
    }

    /// `name` is what clang's `-W` options call this warning.
    #[cold]
    pub fn warn(&mut self, name: &str, diagnostic: Diagnostic) {
        match self.options.severity_of(name) {
            Some(Severity::Error) => _ = self.error(Diagnostic { severity: Severity::Error, ..diagnostic }),
            Some(severity) if self.diagnostics.len() < limits::WARNINGS => {
                self.diagnostics.push(Diagnostic { severity, ..diagnostic });
            }
            _ => {}
        }
    }

    /// Whether a warning of this name would be recorded.
    pub fn wants(&self, name: &str) -> bool {
        let has_room = |severity| severity == Severity::Error || self.diagnostics.len() < limits::WARNINGS;
        self.options.severity_of(name).is_some_and(has_room)
    }

    /// Ignores all further errors, which would only follow from the last.
    pub fn close(&mut self) -> Reported {
        self.errors = limits::ERRORS + 1;
        Reported
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn is_full(&self) -> bool {
        self.errors > limits::ERRORS
    }

    pub fn finish(self) -> Vec<Diagnostic> {
        self.diagnostics
    }
}
