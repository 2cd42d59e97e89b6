//! Cuts in text. They know brackets and semicolons but no grammar, and the parser weeds out the bad ones.

use std::ops::Range;

/// Bytes to take out, and what to put there.
type Edit<'t> = (Range<usize>, &'t str);

struct Token<'t> {
    text: &'t str,
    start: usize,
    /// For an opening bracket, the index of the one that closes it.
    partner: Option<usize>,
    depth: usize,
}

struct Text<'t> {
    source: &'t str,
    tokens: Vec<Token<'t>>,
    is_c: bool,
}

pub(super) struct Cut(for<'t> fn(&Text<'t>) -> Vec<Edit<'t>>);

/// The largest first.
pub(super) const CUTS: [Cut; 11] = [
    Cut(comments),
    Cut(|text| statements(text, |depth| depth == 0)),
    Cut(|text| statements(text, |depth| depth > 0)),
    Cut(lines),
    Cut(control_headers),
    Cut(brackets),
    Cut(list_items),
    Cut(groups),
    Cut(operands),
    Cut(single_tokens),
    Cut(gaps),
];

const INDENT: &str = "    ";

/// The text with some sites cut, and the number of sites.
pub(super) fn cut(source: &str, is_c: bool, kind: usize, chosen: Range<usize>) -> (String, usize) {
    let text = Text { source, tokens: tokenize(source, is_c), is_c };
    let mut edits = CUTS[kind].0(&text);
    // A kernel that became a plain function could not be run, and would no longer look like the user's.
    let kernels = text.kernels();
    edits.retain(|(cut, _)| !kernels.iter().any(|kernel| cut.contains(&kernel.start) && cut.end < kernel.end));
    let mut result = String::new();
    let mut copied = 0;
    for (range, replacement) in edits.iter().skip(chosen.start).take(chosen.len()) {
        if range.start >= copied {
            result.extend([&source[copied..range.start], replacement]);
            copied = range.end;
        }
    }
    result += &source[copied..];
    if is_c {
        result = indented(&result);
    }
    let lines = result.lines().filter(|line| !line.trim().is_empty());
    (lines.flat_map(|line| [line.trim_end(), "\n"]).collect(), edits.len())
}

/// What cuts make smaller. Indentation does not count, since it is made anew after each.
pub(super) fn size(source: &str) -> usize {
    source.lines().map(|line| line.trim_start().len() + 1).sum()
}

/// Indents C by its brackets, since the blocks that the lines were indented for may be gone.
fn indented(source: &str) -> String {
    let mut result = String::new();
    let mut copied = 0;
    let mut previous = "";
    // How many headers, as of `if` or `for`, the statement stands below without braces.
    let mut headers = 0;
    for token in tokenize(source, true) {
        let gap = &source[copied..token.start];
        if matches!(previous, ";" | "{" | "}") || token.text == "{" {
            headers = 0;
        }
        if gap.contains('\n') || copied == 0 {
            headers += usize::from(matches!(previous, ")" | "else" | "do") && token.text != "{" && token.depth > 0);
            let depth = if token.text.starts_with('#') { 0 } else { token.depth + headers };
            result.extend(["\n", &INDENT.repeat(depth)]);
        } else {
            result += gap;
        }
        result += token.text;
        copied = token.start + token.text.len();
        previous = token.text;
    }
    result
}

/// Comments and preprocessor lines are one token each.
fn tokenize(source: &str, is_c: bool) -> Vec<Token<'_>> {
    let (mut tokens, mut open, mut rest): (Vec<Token<'_>>, Vec<usize>, _) =
        (Vec::new(), Vec::new(), source.trim_start());
    let is_word = |c: char| c.is_alphanumeric() || "_.".contains(c) || (!is_c && "%@!#".contains(c));
    while let Some(first) = rest.chars().next() {
        let line_end = || rest.match_indices('\n').map(|(at, _)| at).find(|&at| !rest[..at].trim_end().ends_with('\\'));
        let length = match first {
            _ if (is_c && (first == '#' || rest.starts_with("//"))) || (!is_c && first == ';') => line_end(),
            '/' if rest.starts_with("/*") => rest.find("*/").map(|at| at + 2),
            '"' => rest[1..].find('"').map(|at| at + 2),
            _ if is_word(first) => rest.find(|c| !is_word(c)),
            _ if "<>=!&|+-".contains(first) && is_c => rest.find(|c| !"<>=&|+-".contains(c)).map(|at| at.clamp(1, 3)),
            _ => Some(first.len_utf8()),
        };
        let text = &rest[..length.unwrap_or(rest.len())];
        if let Some(opening) = matches!(text, ")" | "]" | "}").then(|| open.pop()).flatten() {
            tokens[opening].partner = Some(tokens.len());
        }
        tokens.push(Token { text, start: source.len() - rest.len(), partner: None, depth: open.len() });
        open.extend(matches!(text, "(" | "[" | "{").then_some(tokens.len() - 1));
        rest = rest[text.len()..].trim_start();
    }
    tokens
}

impl Text<'_> {
    fn range(&self, tokens: Range<usize>) -> Range<usize> {
        let last = &self.tokens[tokens.end - 1];
        self.tokens[tokens.start].start..last.start + last.text.len()
    }

    /// From each `kernel` to the end of its function.
    fn kernels(&self) -> Vec<Range<usize>> {
        let keywords = (0..self.tokens.len()).filter(|&index| self.is_c && self.is(index, &["kernel", "__kernel"]));
        let extent = |keyword: usize| {
            let body = self.next_of(keyword, &[";", "{"]);
            self.is(body, &[";", "{"]).then(|| self.range(keyword..self.after(body)))
        };
        keywords.filter_map(extent).collect()
    }

    fn is(&self, index: usize, texts: &[&str]) -> bool {
        self.tokens.get(index).is_some_and(|token| texts.contains(&token.text))
    }

    fn is_word(&self, index: usize) -> bool {
        self.tokens.get(index).is_some_and(|token| token.text.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
    }

    /// The token after this one, or after its brackets.
    fn after(&self, index: usize) -> usize {
        self.tokens[index].partner.unwrap_or(index) + 1
    }

    /// The first token from `start` on, at its depth, that is one of these or closes the brackets around it.
    fn next_of(&self, start: usize, texts: &[&str]) -> usize {
        let mut all =
            std::iter::successors(Some(start), |&index| (index < self.tokens.len()).then(|| self.after(index)));
        all.find(|&index| self.is(index, texts) || self.is(index, &[")", "]", "}"])).unwrap_or(self.tokens.len())
    }
}

fn comments<'t>(text: &Text<'t>) -> Vec<Edit<'t>> {
    let is_comment = |token: &Token<'_>| {
        token.text.starts_with("//") || token.text.starts_with("/*") || (!text.is_c && token.text.starts_with(';'))
    };
    (0..text.tokens.len())
        .filter(|&index| is_comment(&text.tokens[index]))
        .map(|index| (text.range(index..index + 1), ""))
        .collect()
}

fn lines<'t>(text: &Text<'t>) -> Vec<Edit<'t>> {
    let ends =
        text.source.split_inclusive('\n').scan(0, |end, line| Some(std::mem::replace(end, *end + line.len())..*end));
    ends.map(|range| (range, "")).collect()
}

/// From the end of one statement or declaration to the end of the next.
fn statements<'t>(text: &Text<'t>, is_wanted: fn(usize) -> bool) -> Vec<Edit<'t>> {
    let follows_end = |index: usize| {
        index == 0 || text.is(index - 1, &[";", "{", "}"]) || text.tokens[index - 1].text.starts_with(['#', '/'])
    };
    let starts_line =
        |index: usize| index == 0 || text.source[text.tokens[index - 1].start..text.tokens[index].start].contains('\n');
    let statement = |start: usize| {
        let stop = if text.tokens[start].text.starts_with('#') { start } else { text.next_of(start, &[";", "{"]) };
        let end = (stop == start || text.is(stop, &[";", "{"])).then(|| text.after(stop))?;
        Some((text.range(start..end + usize::from(text.is(end, &[";"]))), ""))
    };
    let is_start =
        |&index: &usize| if text.is_c { follows_end(index) } else { starts_line(index) && text.is(index, &["define"]) };
    (0..text.tokens.len())
        .filter(|&index| is_wanted(text.tokens[index].depth) && !text.is(index, &["}"]))
        .filter(is_start)
        .filter_map(statement)
        .collect()
}

/// `if (c) body` becomes `body`.
fn control_headers<'t>(text: &Text<'t>) -> Vec<Edit<'t>> {
    let header = |index: usize| {
        text.is(index, &["if", "for", "while", "switch"]).then(|| text.tokens.get(index + 1)?.partner).flatten()
    };
    (0..text.tokens.len()).filter_map(|index| Some((text.range(index..header(index)? + 1), ""))).collect()
}

fn list_items<'t>(text: &Text<'t>) -> Vec<Edit<'t>> {
    let item = |index: usize| {
        let end = text.next_of(index + 1, &[",", ";"]);
        match text.tokens[index].text {
            "," => Some(index..end),
            "(" | "{" if end > index + 1 => Some(index + 1..end + usize::from(text.is(end, &[","]))),
            _ => None,
        }
    };
    (0..text.tokens.len())
        .filter(|&index| text.is(index, &[",", "(", "{"]))
        .filter_map(item)
        .map(|tokens| (text.range(tokens), ""))
        .collect()
}

/// A call, an index, a bracketed expression or the right side of an assignment becomes a constant.
fn groups<'t>(text: &Text<'t>) -> Vec<Edit<'t>> {
    let group = |index: usize| match text.tokens[index].text {
        "(" => Some(index - usize::from(index > 0 && text.is_word(index - 1))..text.tokens[index].partner? + 1),
        "[" => Some(index + 1..text.tokens[index].partner?),
        "=" | "return" => Some(index + 1..text.next_of(index + 1, &[",", ";"])),
        _ => None,
    };
    let groups = (0..text.tokens.len()).filter(|_| text.is_c).filter_map(group).filter(|tokens| !tokens.is_empty());
    groups.map(|tokens| (text.range(tokens), "1")).collect()
}

/// An operator goes, with the operand on one side.
fn operands<'t>(text: &Text<'t>) -> Vec<Edit<'t>> {
    const OPERATORS: [&str; 18] =
        ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<", ">", "<=", ">=", "==", "!=", "&&", "||"];
    let sides = |index: usize| {
        let end = text.next_of(index + 1, &[&OPERATORS[..], &[",", ";", "?", ":"]].concat());
        let left = (index > 0 && text.is_word(index - 1)).then(|| index - 1..index + 1);
        left.into_iter().chain(std::iter::once(index..end))
    };
    (0..text.tokens.len())
        .filter(|&index| text.is_c && text.is(index, &OPERATORS))
        .flat_map(sides)
        .map(|tokens| (text.range(tokens), ""))
        .collect()
}

/// A block or an expression loses its brackets.
fn brackets<'t>(text: &Text<'t>) -> Vec<Edit<'t>> {
    let unwrap = |index: usize| {
        let range = text.range(index..text.tokens[index].partner? + 1);
        Some((range.clone(), &text.source[range.start + 1..range.end - 1]))
    };
    (0..text.tokens.len()).filter(|&index| text.is_c && text.is(index, &["{", "("])).filter_map(unwrap).collect()
}

fn single_tokens<'t>(text: &Text<'t>) -> Vec<Edit<'t>> {
    (0..text.tokens.len()).filter(|_| text.is_c).map(|index| (text.range(index..text.after(index)), "")).collect()
}

/// The blanks that other cuts leave within a line, and the line breaks that they leave after an opening bracket.
fn gaps<'t>(text: &Text<'t>) -> Vec<Edit<'t>> {
    let mut edits = Vec::new();
    for index in 1..text.tokens.len() {
        let gap = text.range(index - 1..index).end..text.tokens[index].start;
        let follows_bracket = text.is(index - 1, &["(", "["]);
        let tidy = if follows_bracket || text.is(index, &[")", "]", ",", ";"]) { "" } else { " " };
        let may_join = follows_bracket && text.is_word(index);
        if gap.len() > tidy.len() && (may_join || !text.source[gap.clone()].contains('\n')) {
            edits.push((gap, tidy));
        }
    }
    edits
}
