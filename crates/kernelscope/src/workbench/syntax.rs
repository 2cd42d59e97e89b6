//! What the lines of all our outputs have in common, for views that work on the text of any stage.

/// The line without its comment, its indentation and HSAIL's closing semicolon.
pub(super) fn statement(line: &str) -> &str {
    let code = line.split(';').next().unwrap_or(line);
    code.split("//").next().unwrap_or(code).trim()
}

pub(super) fn mnemonic(line: &str) -> &str {
    let statement = statement(line);
    statement.split_once(" = ").map_or(statement, |(_, rest)| rest).split_whitespace().next().unwrap_or("")
}

/// The line's words and what stands between them, so that they join to the line again.
pub(super) fn tokens(line: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |c: char| c.is_alphanumeric() || "_.%$@&!#".contains(c);
    let mut rest = line;
    std::iter::from_fn(move || {
        let is_word = is_in_word(rest.chars().next()?);
        let end = match rest.as_bytes() {
            [b's' | b'v', b'[', ..] => rest.find(']').map(|close| close + 1),
            _ => rest.find(|c| is_in_word(c) != is_word),
        };
        let token;
        (token, rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some(token)
    })
}

pub(super) fn is_block_name(name: &str) -> bool {
    let is_numbered = |prefix| name.strip_prefix(prefix).is_some_and(|rest| rest.parse::<u32>().is_ok());
    name.starts_with(".L") || is_numbered("bb") || is_numbered("BB") || is_numbered("@BB")
}

/// The name of the block or assembly function that starts at this line.
pub(super) fn label(line: &str) -> Option<&str> {
    let statement = statement(line);
    statement.strip_suffix(" = OpLabel").or(statement.strip_suffix(':').filter(|name| !name.contains(' ')))
}
