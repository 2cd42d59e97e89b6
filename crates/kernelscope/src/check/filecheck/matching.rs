//! Matches directives against the input. Labels cut it into regions that fail on their own.

use std::ops::Range;

use super::directives::{Directive, Kind};
use super::pattern::{Binding, Mode, Pattern, Variables};
use super::{Finding, Request, numbers};

/// How many lines are searched for the nearest miss.
const MISS_LINES: usize = 2000;

struct Matcher<'a> {
    request: &'a Request,
    input: &'a str,
    variables: Variables,
    implicit_nots: &'a [Directive],
    findings: &'a mut Vec<Finding>,
}

pub(super) fn run(
    request: &Request,
    directives: &[Directive],
    input: &str,
    findings: &mut Vec<Finding>,
) -> Result<(), String> {
    let implicit = |text: &String| {
        Ok(Directive {
            kind: Kind::Not,
            name: "--implicit-check-not".into(),
            pattern: Pattern::parse(text, false, 0)?,
            line: 0,
        })
    };
    let implicit_nots = request.implicit_nots.iter().map(implicit).collect::<Result<Vec<_>, String>>()?;
    let mut matcher = Matcher { request, input, variables: Variables::new(), implicit_nots: &implicit_nots, findings };
    for definition in &request.definitions {
        let (name, value) = definition.split_once('=').ok_or(format!("-D{definition} has no '='"))?;
        let number = |value| {
            numbers::evaluate(value, &matcher.variables, 0)
                .map(|(value, format)| Binding::Number(value, format.unwrap_or_default()))
        };
        let binding = if name.starts_with('#') { number(value)? } else { Binding::Text(value.into()) };
        matcher.variables.insert(name.trim_start_matches('#').into(), binding);
    }
    let (mut start, mut rest) = (0, directives);
    loop {
        let label = rest.iter().position(|directive| directive.kind == Kind::Label);
        let Some(end) = label.map_or(Some(input.len()), |label| {
            matcher.require(&rest[label], start..input.len()).map(|found| found.end)
        }) else {
            return Ok(());
        };
        if request.has("enable-var-scope") && rest.len() < directives.len() {
            matcher.variables.retain(|name, _| name.starts_with('$'));
        }
        let region;
        (region, rest) = rest.split_at(label.map_or(rest.len(), |label| label + 1));
        matcher.region(region, start..end);
        start = end;
        if label.is_none() {
            return Ok(());
        }
    }
}

impl Matcher<'_> {
    fn report(&mut self, directive: &Directive, problem: Option<&str>, place: Option<Range<usize>>) {
        let problem = problem.map(|problem| format!("{}: {problem}: {}", directive.name, directive.pattern.source));
        self.findings.push(Finding { line: directive.line, problem, place });
    }

    /// `Err` once a pattern that cannot be used has been reported.
    fn find(&mut self, directive: &Directive, within: Range<usize>) -> Result<Option<Range<usize>>, ()> {
        let text = &self.input[within.clone()];
        let fills_line = self.request.has("match-full-lines") && directive.kind != Kind::Not;
        let line_padding = fills_line.then_some(if self.request.has("strict-whitespace") { "" } else { " *" });
        let found = match directive.kind {
            Kind::Empty => Ok(text.find("\n\n").or(text.strip_suffix('\n').map(str::len)).map(|at| at + 1..at + 1)),
            _ => directive.pattern.find(
                text,
                &mut self.variables,
                Mode { ignores_case: self.request.has("ignore-case"), line_padding },
            ),
        };
        let found = found.map_err(|problem| self.report(directive, Some(&problem), None))?;
        Ok(found.map(|found| within.start + found.start..within.start + found.end))
    }

    fn require(&mut self, directive: &Directive, within: Range<usize>) -> Option<Range<usize>> {
        let found = self.find(directive, within.clone()).ok()?;
        if found.is_none() {
            self.report(directive, Some("not found"), nearest_line(self.input, within, &directive.pattern.source));
        }
        found
    }

    /// Stops at the first failure.
    fn region(&mut self, directives: &[Directive], region: Range<usize>) -> Option<()> {
        let mut at = region.start;
        let is_unordered = |directive: &Directive| matches!(directive.kind, Kind::Not | Kind::Dag);
        let end_of_input =
            directives.last().is_none_or(|last| !is_unordered(last) && last.kind != Kind::Label).then_some(&[][..]);
        for run in directives.split_inclusive(|directive| !is_unordered(directive)).chain(end_of_input) {
            let (unordered, ordered) = run.split_at(run.iter().take_while(|directive| is_unordered(directive)).count());
            let mut nots: Vec<&Directive> = self.implicit_nots.iter().collect();
            for group in unordered.chunk_by(|left, right| left.kind == right.kind) {
                if group[0].kind == Kind::Not {
                    nots.extend(group);
                    continue;
                }
                let matched = self.any_order(group, at..region.end)?;
                self.forbid(&std::mem::take(&mut nots), at..matched.start)?;
                at = matched.end;
            }
            let matched = ordered
                .first()
                .map_or(Some(region.end..region.end), |directive| self.in_order(directive, at..region.end))?;
            self.forbid(&nots, at..matched.start)?;
            at = matched.end;
        }
        Some(())
    }

    fn in_order(&mut self, directive: &Directive, within: Range<usize>) -> Option<Range<usize>> {
        let mut matched = self.require(directive, within.clone())?;
        for _ in 1..if let Kind::Plain(count) = directive.kind { count.min(self.input.len() as u32 + 2) } else { 1 } {
            matched.end = self.require(directive, matched.end..within.end)?.end;
        }
        let problem = match (directive.kind, self.input[within.start..matched.start].matches('\n').count()) {
            (Kind::Next | Kind::Empty, 0) => Some("is on the same line as the match before"),
            (Kind::Next | Kind::Empty, 2..) => Some("is not on the line after the match before"),
            (Kind::Same, 1..) => Some("is not on the same line as the match before"),
            _ => None,
        };
        self.report(directive, problem, Some(matched.clone()));
        problem.is_none().then_some(matched)
    }

    /// The stretch that a group's matches cover. They may not overlap.
    fn any_order(&mut self, group: &[Directive], within: Range<usize>) -> Option<Range<usize>> {
        let mut taken: Vec<Range<usize>> = Vec::new();
        let may_overlap = self.request.has("allow-deprecated-dag-overlap");
        for directive in group {
            let mut found = self.require(directive, within.clone())?;
            while let Some(other) = taken
                .iter()
                .filter(|other| !may_overlap && found.start < other.end && other.start < found.end)
                .min_by_key(|other| other.start)
            {
                found = self.require(directive, other.end..within.end)?;
            }
            self.report(directive, None, Some(found.clone()));
            taken.push(found);
        }
        taken.into_iter().reduce(|left, right| left.start.min(right.start)..left.end.max(right.end))
    }

    fn forbid(&mut self, nots: &[&Directive], within: Range<usize>) -> Option<()> {
        let mut holds = true;
        for &directive in nots {
            let found = self.find(directive, within.clone());
            holds &= found == Ok(None);
            if let Ok(found) = found
                && (directive.line > 0 || found.is_some())
            {
                self.report(directive, found.is_some().then_some("found, but must not be"), found);
            }
        }
        holds.then_some(())
    }
}

/// The first of the lines that share the most words with a pattern.
fn nearest_line(input: &str, within: Range<usize>, pattern: &str) -> Option<Range<usize>> {
    let words: Vec<&str> =
        pattern.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(32).collect();
    let (mut start, mut best) = (within.start, (0, None));
    for line in input[within].split('\n').take(MISS_LINES) {
        let score: usize = words.iter().filter(|word| line.contains(**word)).map(|word| word.len()).sum();
        if score > best.0 {
            best = (score, Some(start..start + line.len()));
        }
        start += line.len() + 1;
    }
    best.1
}
