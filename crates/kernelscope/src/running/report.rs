//! The results of a run, by name and type.

use std::fmt;

use ir::{Diagnostic, Shape};
use run::{Launch, Outcome, Parameter, Values};

/// The most elements of a buffer that are printed as text.
const MAX_SHOWN: usize = 4096;

#[derive(Clone, Default)]
pub struct Report {
    /// `None` if the launch was not understood.
    pub launch: Option<Launch>,
    pub outcome: Outcome,
    pub(super) parameters: Vec<Parameter>,
    pub(super) shapes: Vec<Shape>,
}

impl Report {
    pub(super) fn failure(error: Diagnostic) -> Report {
        Report { outcome: Outcome { diagnostics: vec![error], ..Outcome::default() }, ..Report::default() }
    }

    /// Each buffer and image, with its index among the arguments.
    pub fn buffers(&self) -> impl Iterator<Item = (usize, &Parameter, Values<'_>)> {
        let all = self.outcome.args.iter().zip(&self.parameters).zip(&self.shapes).enumerate();
        all.filter_map(|(index, ((argument, parameter), shape))| {
            Some((index, parameter, Values::new(argument.contents()?, shape)))
        })
    }
}

/// What the kernel printed, and a line for each buffer that it can write.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let printed = &self.outcome.printed;
        write!(f, "{printed}{}", if printed.is_empty() || printed.ends_with('\n') { "" } else { "\n" })?;
        for (_, parameter, values) in
            self.buffers().filter(|(_, parameter, _)| parameter.is_written && !self.outcome.has_failed())
        {
            let element = |row: usize| {
                let numbers: Vec<String> = (0..values.columns().len()).map(|column| values.text(row, column)).collect();
                if let [only] = &numbers[..] { only.clone() } else { format!("{{{}}}", numbers.join(", ")) }
            };
            let mut elements: Vec<String> = (0..values.rows().min(MAX_SHOWN)).map(element).collect();
            elements.extend(values.rows().checked_sub(MAX_SHOWN + 1).map(|more| format!("and {} more", more + 1)));
            writeln!(f, "{} = {}", parameter.name, elements.join(", "))?;
        }
        Ok(())
    }
}
