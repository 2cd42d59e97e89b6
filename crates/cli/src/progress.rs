//! One line on a terminal that says how long work is going.

use std::cell::Cell;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

use crate::io;

const INTERVAL: Duration = Duration::from_millis(250);

pub(crate) struct Progress {
    last_shown: Cell<Instant>,
    is_showing: Cell<bool>,
}

impl Progress {
    pub(crate) fn new() -> Progress {
        Progress { last_shown: Cell::new(Instant::now()), is_showing: Cell::new(false) }
    }

    /// Short work shows nothing.
    pub(crate) fn show(&self, text: &str) {
        if self.last_shown.get().elapsed() >= INTERVAL && std::io::stderr().is_terminal() {
            io::eprint(&format!("\r\x1b[K{text}"));
            self.last_shown.set(Instant::now());
            self.is_showing.set(true);
        }
    }

    pub(crate) fn clear(&self) {
        if self.is_showing.take() {
            io::eprint("\r\x1b[K");
        }
    }
}
