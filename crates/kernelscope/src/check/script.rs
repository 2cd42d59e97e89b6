//! The syntax of `RUN:` lines: continuations, `%if`, pipes and redirections.

/// Of `%if` in one command. Each costs a copy of it.
const MAX_BRANCHES: usize = 64;

/// Each command with its first line, counted from 1.
pub(crate) fn run_lines(text: &str) -> Vec<(u32, String)> {
    let (mut commands, mut continues): (Vec<(u32, String)>, bool) = (Vec::new(), false);
    let marked = (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, line.split_once("RUN:")?)));
    for (number, (_, rest)) in
        marked.filter(|(_, (before, _))| !before.ends_with(|c: char| c.is_alphanumeric() || c == '-'))
    {
        let piece = rest.trim().trim_end_matches('\\').replace('\u{a0}', " ");
        match commands.last_mut().filter(|_| continues) {
            Some((_, command)) => command.extend([" ", &piece]),
            None => commands.push((number, piece)),
        }
        continues = rest.trim_end().ends_with('\\');
    }
    commands
}

/// Resolves `%if feature %{ ... %} %else %{ ... %}`. Every feature is there but Windows, so that a step which
/// needs an outside program shows as not run.
pub(super) fn choose_branches(command: &str) -> String {
    let mut command = command.to_string();
    // The last one has none inside it.
    for _ in 0..MAX_BRANCHES {
        let Some((before, rest)) = command.rsplit_once("%if ") else { break };
        let Some(((condition, if_true), after)) =
            rest.split_once("%}").and_then(|(head, after)| Some((head.split_once("%{")?, after)))
        else {
            break;
        };
        let alternative =
            after.trim_start().strip_prefix("%else").and_then(|rest| rest.split_once("%{")?.1.split_once("%}"));
        let (if_false, after) = alternative.unwrap_or(("", after));
        let is_there = |feature: &str| feature.trim().starts_with('!') == feature.contains("windows");
        let holds = condition.split("||").any(|all| all.split("&&").all(is_there));
        command = [before, if holds { if_true } else { if_false }, after].concat();
    }
    command
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    /// `;`, or the start.
    Then,
    Pipe,
    And,
    Or,
}

#[derive(Default)]
pub(crate) struct Command {
    pub(crate) words: Vec<String>,
    pub(super) stdin: Option<String>,
    pub(super) stdout: Option<String>,
    /// `&1` joins it to standard output.
    pub(super) stderr: Option<String>,
}

/// Each command with what joins it to the one before. `None` if a quote is not closed.
pub(super) fn commands(line: &str) -> Option<Vec<(Link, Command)>> {
    let (mut found, mut link, mut start, mut quote) = (Vec::new(), Link::Then, 0, None);
    for (at, c) in line.char_indices() {
        let operators = [("&&", Link::And), ("||", Link::Or), ("|", Link::Pipe), (";", Link::Then)];
        match (quote, operators.into_iter().find(|(text, _)| at >= start && line[at..].starts_with(text))) {
            _ if line[..at].ends_with('\\') && quote != Some('\'') => {}
            (Some(open), _) => quote = (c != open).then_some(open),
            (None, Some((text, next))) => {
                found.push((std::mem::replace(&mut link, next), command(&line[start..at])?));
                start = at + text.len();
            }
            (None, None) => quote = matches!(c, '"' | '\'').then_some(c),
        }
    }
    found.push((link, command(&line[start..])?));
    Some(found)
}

/// The first command of a line.
pub(crate) fn first_command(line: &str) -> Option<Command> {
    commands(&choose_branches(line))?.into_iter().next().map(|(_, command)| command)
}

fn command(text: &str) -> Option<Command> {
    let (mut command, mut words) = (Command::default(), shlex::split(text)?.into_iter());
    while let Some(word) = words.next() {
        let Some((operator, path)) = ["<", "2>", "&>", "1>", ">"]
            .into_iter()
            .find_map(|operator| Some((operator, word.strip_prefix(operator)?)))
        else {
            command.words.push(word);
            continue;
        };
        let path = if path.is_empty() { words.next() } else { Some(path.into()) };
        match operator {
            "<" => command.stdin = path,
            "2>" => command.stderr = path,
            "&>" => (command.stdout, command.stderr) = (path, Some("&1".into())),
            _ => command.stdout = path,
        }
    }
    Some(command)
}
