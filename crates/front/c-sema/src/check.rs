//! The checker's state, and how it reports errors and gets past them.
//!
//! A method that finds an error reports it and returns `Err`, which ends the statement or the declaration.
//! The other modules each add the methods for one part of the language.

use std::cell::OnceCell;

use c_preprocess::report::{Checked, Report, Reported};
use c_preprocess::token::{At, Kind, Symbol, Tokens};
use c_syntax::Reader;
use c_syntax::tree::{Item, MaybeError, Recovery, SyntaxError};
use cranelift_entity::PrimaryMap;
use ir::{Diagnostic, PointerWidths, Span};

use crate::initializer::ActiveMembers;
use crate::program::{FunctionId, Program};
use crate::scope::Scopes;
use crate::statement::Flow;
use crate::types::{Qualified, Types};
use crate::{Binding, Dialect, Settings};

pub(crate) fn check(tokens: &Tokens, dialect: &dyn Dialect, settings: &Settings, report: &mut Report<'_>) -> Program {
    let program = Program {
        types: Types::new(ir::Types::new(PointerWidths::ALL_64)),
        exprs: PrimaryMap::with_capacity((tokens.list.len() * 2 / 3).min(1 << 16)),
        variables: PrimaryMap::new(),
        functions: PrimaryMap::new(),
    };
    let mut checker = Checker {
        tokens,
        dialect,
        settings,
        report,
        program,
        scopes: Scopes::default(),
        predeclared: vec![OnceCell::new(); tokens.symbols.count()],
        function: None,
        flow: Flow::default(),
        contracts: true,
        initialized_bytes: 0,
        active_members: ActiveMembers::default(),
    };
    let mut reader = Reader::new(tokens, dialect.name());
    while let Some(item) = reader.next_item(&checker) {
        if checker.recovering(|checker| checker.item(&item)).is_err() {
            break;
        }
    }
    checker.program
}

/// Makes a typed program of untyped items. Its public methods are those that a [`Dialect`] may call.
pub struct Checker<'a, 'r> {
    pub(crate) tokens: &'a Tokens,
    pub(crate) dialect: &'a dyn Dialect,
    pub(crate) settings: &'a Settings,
    report: &'a mut Report<'r>,
    pub(crate) program: Program,
    pub(crate) scopes: Scopes,
    /// For each symbol, what the dialect predeclares under it, once that has been asked.
    pub(crate) predeclared: Vec<OnceCell<Option<Binding>>>,
    /// The function whose body is being checked.
    pub(crate) function: Option<FunctionId>,
    pub(crate) flow: Flow,
    /// `FP_CONTRACT` is on.
    pub(crate) contracts: bool,
    /// Counts against [`crate::limits::INITIALIZED_BYTES`].
    pub(crate) initialized_bytes: u64,
    pub(crate) active_members: ActiveMembers,
}

/// Returns an error at a token, with a formatted message.
#[macro_export]
macro_rules! reject {
    ($checker:expr, $at:expr, $($message:tt)*) => {{
        let message = format!($($message)*);
        return Err($checker.error($at, message));
    }};
}

/// More about an error. Without a place it is advice.
pub(crate) struct Note {
    pub at: Option<At>,
    pub message: String,
}

impl<'a> Checker<'a, '_> {
    fn item(&mut self, item: &Item<'_>) -> Checked {
        match *item {
            Item::Declaration(declaration) => self.declaration(declaration, &mut Vec::new()),
            Item::StaticAssertion(assertion) => self.static_assertion(assertion),
            Item::Contract(is_on) => {
                self.contracts = is_on;
                Ok(())
            }
            Item::Empty => Ok(()),
            Item::Error(error) => Err(self.syntax_error(error)),
        }
    }

    /// Checks a statement or a declaration. Fails only where there is no use in going on to the next.
    #[inline(always)]
    pub(crate) fn recovering(&mut self, check: impl FnOnce(&mut Self) -> Checked) -> Checked {
        let scope_depth = self.scopes.depth();
        if check(self).is_ok() {
            return Ok(());
        }
        self.scopes.leave_to(scope_depth);
        if self.report.is_full() { Err(Reported) } else { Ok(()) }
    }

    /// Reports the syntax error that stands at this point of the tree, if there is one.
    #[inline]
    pub(crate) fn syntax(&mut self, error: MaybeError<'_>) -> Checked {
        let Some(error) = error else { return Ok(()) };
        let reported = self.syntax_error(error);
        if error.recovery == Recovery::Assumed { Ok(()) } else { Err(reported) }
    }

    #[cold]
    pub(crate) fn syntax_error(&mut self, error: &SyntaxError<'_>) -> Reported {
        if error.is_after_token {
            let end = self.tokens.span(error.at).end;
            self.report.error(Diagnostic::error(Span::new(end, end), error.message));
        } else if !self.is_stray(error.at) {
            let mut diagnostic = self.tokens.diagnostic(error.at, error.message.to_owned());
            if let Some(open) = error.opening_brace {
                diagnostic = diagnostic.with_note(self.tokens.span(open), "to match this '{'");
            }
            self.report.error(diagnostic);
        }
        if error.recovery == Recovery::Stopped { self.report.close() } else { Reported }
    }

    /// The preprocessor has reported such a character, and said more than a later stage could.
    fn is_stray(&self, at: At) -> bool {
        self.tokens.list.get(at.0 as usize).is_some_and(|token| token.kind == Kind::Stray)
    }

    #[cold]
    pub fn error(&mut self, at: At, message: String) -> Reported {
        self.error_with_notes(at, message, Vec::new())
    }

    /// An error, with a note at the `earlier` place that it concerns.
    #[cold]
    pub(crate) fn error_with_note(&mut self, at: At, message: String, earlier: At, note: &str) -> Reported {
        self.error_with_notes(at, message, vec![Note { at: Some(earlier), message: note.to_owned() }])
    }

    #[cold]
    pub(crate) fn error_with_notes(&mut self, at: At, message: String, notes: Vec<Note>) -> Reported {
        // A stray character may have cut short the name before it.
        if self.is_stray(at) || self.is_stray(at.next()) {
            return Reported;
        }
        let mut diagnostic = self.tokens.diagnostic(at, message);
        for note in notes {
            diagnostic = diagnostic.with_note(note.at.map_or(Span::NONE, |at| self.tokens.span(at)), note.message);
        }
        self.report.error(diagnostic)
    }

    /// `name` is what clang's `-W` options call this warning.
    #[cold]
    pub fn warn(&mut self, name: &str, at: At, message: String) {
        if self.report.wants(name) {
            self.report.warn(name, self.tokens.diagnostic(at, message));
        }
    }

    pub(crate) fn name(&self, symbol: Symbol) -> &'a str {
        self.tokens.symbols.name(symbol)
    }

    /// The text of a token.
    pub fn spelling(&self, at: At) -> &'a str {
        self.tokens.spelling(at)
    }

    /// A type as diagnostics show it.
    pub fn spell(&self, ty: impl Into<Qualified>) -> String {
        self.program.types.spell(ty.into())
    }

    /// Whether the body of a kernel is being checked.
    pub fn is_in_kernel(&self) -> bool {
        self.function.is_some_and(|id| self.program.functions[id].is_kernel)
    }
}
