//! Undoes what copying from a web page or a terminal does to code.

/// The text without its column of line numbers, or as it is after its diff. `None` if it has neither.
pub fn clean(text: &str) -> Option<String> {
    let lines: Vec<&str> = text.lines().collect();
    let cleaned = without_numbers(&lines).or_else(|| after_diff(&lines))?;
    Some(cleaned.iter().flat_map(|line| [line, "\n"]).collect())
}

/// The numbers may stand before each line, on lines of their own in between, or all together first.
fn without_numbers<'t>(lines: &[&'t str]) -> Option<Vec<&'t str>> {
    let split = |line: &'t str| {
        let text = line.trim_start();
        let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let rest = [" | ", " |", "| ", ": ", ". ", "\t", " ", ":", "."]
            .into_iter()
            .find_map(|mark| rest.strip_prefix(mark))
            .or(rest.is_empty().then_some(""))?;
        Some((u64::from(digits.parse::<u32>().ok()?), rest))
    };
    let mut expected = lines.iter().find(|line| !line.trim().is_empty()).and_then(|line| split(line))?.0;
    let (first, mut kept, mut bare) = (expected, Vec::new(), 0);
    for &line in lines {
        match split(line).filter(|&(number, _)| number == expected) {
            Some((_, rest)) => {
                (expected, bare) = (expected + 1, bare + u64::from(rest.is_empty()));
                kept.push((rest, true));
            }
            None => kept.push((line, false)),
        }
    }
    let (count, unnumbered) = (
        expected - first,
        kept.iter().filter(|(line, is_numbered)| !is_numbered && !line.trim().is_empty()).count() as u64,
    );
    let stand_alone = bare == count;
    // A list of numbers and nothing else is data, and a numbered list in prose has no braces.
    let fits = if stand_alone { unnumbered > 0 && unnumbered <= count } else { unnumbered == 0 };
    kept.retain(|&(_, is_numbered)| !(stand_alone && is_numbered));
    (count >= 3 && fits && kept.iter().any(|(line, _)| line.contains(['{', ';', '='])))
        .then(|| kept.into_iter().map(|(line, _)| line).collect())
}

fn after_diff<'t>(lines: &[&'t str]) -> Option<Vec<&'t str>> {
    let is_header = |line: &str| {
        ["diff ", "index ", "--- ", "+++ ", "@@ ", "new file", "\\ No newline"]
            .iter()
            .any(|start| line.starts_with(start))
    };
    let body = || lines.iter().copied().filter(|line| !is_header(line));
    let is_marked = body().all(|line| line.is_empty() || line.starts_with(['+', '-', ' '])) && body().count() > 1;
    let is_change =
        |line: &str| line.starts_with('+') && !line.starts_with("++") && line.contains(['{', '}', ';', '=']);
    (is_marked && body().any(is_change))
        .then(|| body().filter(|line| !line.starts_with('-')).map(|line| line.get(1..).unwrap_or("")).collect())
}
