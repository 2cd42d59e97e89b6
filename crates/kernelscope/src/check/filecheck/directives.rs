//! Finds the directives in a check file.

use super::Request;
use super::pattern::Pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// With how many times it must match.
    Plain(u32),
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
}

pub(super) struct Directive {
    pub(super) kind: Kind,
    /// Such as `CHECK-NEXT`.
    pub(super) name: String,
    pub(super) pattern: Pattern,
    /// 0 for one from the command line.
    pub(super) line: u32,
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

/// The kind, and whether it is literal, from what stands between a prefix and its colon.
fn kind_of(suffix: &str) -> Option<(Kind, bool)> {
    let plain = suffix.strip_suffix("{LITERAL}");
    let kind = match plain.unwrap_or(suffix) {
        "" => Kind::Plain(1),
        "-NEXT" => Kind::Next,
        "-SAME" => Kind::Same,
        "-EMPTY" => Kind::Empty,
        "-NOT" => Kind::Not,
        "-DAG" => Kind::Dag,
        "-LABEL" => Kind::Label,
        other => Kind::Plain(other.strip_prefix("-COUNT-")?.parse().ok()?),
    };
    Some((kind, plain.is_some()))
}

/// The first directive in a line: where it starts, its prefix, and what follows that up to the colon.
fn find<'t>(line: &'t str, prefixes: &[&'t str]) -> Option<(usize, &'t str, &'t str)> {
    let starts = prefixes
        .iter()
        .flat_map(|&prefix| line.match_indices(prefix))
        .filter(|&(at, _)| !line[..at].ends_with(is_word_character));
    let directives = starts.filter_map(|(at, prefix)| Some((at, prefix, line[at + prefix.len()..].split_once(':')?.0)));
    directives
        .filter(|&(_, _, suffix)| kind_of(&suffix.replacen('_', "-", 1)).is_some())
        .min_by_key(|&(at, _, suffix)| (at, suffix.len()))
}

/// Where a directive starts, if the line has one.
pub(crate) fn is_directive_line(line: &str, prefixes: &[String]) -> Option<usize> {
    let all: Vec<&str> = prefixes.iter().map(String::as_str).chain(["COM", "RUN"]).collect();
    find(line, &all).filter(|(_, prefix, _)| !matches!(*prefix, "COM" | "RUN")).map(|(at, ..)| at)
}

/// An error comes with its line, or 0.
pub(super) fn read(request: &Request, text: &str) -> Result<Vec<Directive>, (u32, String)> {
    let all: Vec<&str> = request.prefixes.iter().chain(&request.comment_prefixes).map(String::as_str).collect();
    let (mut directives, mut unused): (Vec<Directive>, _) = (Vec::new(), request.prefixes.clone());
    for (line, text) in (1..).zip(text.lines()) {
        let Some((at, prefix, suffix)) =
            find(text, &all).filter(|(_, prefix, _)| request.prefixes.iter().any(|known| known == prefix))
        else {
            continue;
        };
        let (kind, is_literal) =
            kind_of(suffix).ok_or((line, format!("{prefix}{suffix}: is misspelled; it needs a '-'")))?;
        let (name, rest) = (format!("{prefix}{suffix}"), &text[at + prefix.len() + suffix.len() + 1..]);
        let is_exact = request.is_exact();
        let pattern = Pattern::parse(if is_exact { rest } else { rest.trim_matches([' ', '\t']) }, is_literal, line)
            .map_err(|message| (line, message))?;
        let has_earlier = directives.iter().any(|earlier| !matches!(earlier.kind, Kind::Not | Kind::Dag));
        let problem = match kind {
            _ if rest.trim().is_empty() != (kind == Kind::Empty) => {
                Some(if kind == Kind::Empty { "takes no pattern" } else { "needs a pattern" })
            }
            Kind::Next | Kind::Same | Kind::Empty if !has_earlier => Some("needs a check before it"),
            Kind::Label if pattern.has_variables() => Some("cannot have variables"),
            Kind::Plain(0) => Some("needs a count above zero"),
            _ => None,
        };
        problem.map_or(Ok(()), |problem| Err((line, format!("{name}: {problem}"))))?;
        unused.retain(|known| known != prefix);
        directives.push(Directive { kind, name, pattern, line });
    }
    let needs_none = !request.implicit_nots.is_empty() && request.prefixes == ["CHECK"];
    let is_lacking = if request.has("allow-unused-prefixes") { directives.is_empty() } else { !unused.is_empty() };
    if is_lacking && !needs_none {
        return Err((0, format!("there is no check with the prefix {}", unused.join(" or "))));
    }
    Ok(directives)
}
