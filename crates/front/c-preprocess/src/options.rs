//! The flags that every C compiler takes.

use ir::Severity;

/// `-D`, `-U`, `-I` and `-include`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The directives that `-D` and `-U` stand for.
    pub(crate) definitions: String,
    pub(crate) forced_includes: Vec<String>,
    pub(crate) include_folders: Vec<String>,
}

impl Options {
    /// Takes one flag, and from `rest` its value if that stands apart. Gives false for any other flag.
    pub fn accept(&mut self, flag: &str, rest: &mut dyn Iterator<Item = String>) -> Result<bool, String> {
        if flag.starts_with("-D") {
            let definition = flag_value("-D", flag, rest)?.replace(['\n', '\r'], " ");
            let (name, body) = definition.split_once('=').unwrap_or((&definition, "1"));
            self.define(name, body);
        } else if flag.starts_with("-U") {
            self.undefine(&flag_value("-U", flag, rest)?);
        } else if flag.starts_with("-I") {
            self.include_folders.push(flag_value("-I", flag, rest)?);
        } else if flag.starts_with("-include") {
            self.forced_includes.push(flag_value("-include", flag, rest)?);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    pub fn define(&mut self, name: &str, body: &str) {
        self.definitions += &format!("#define {name} {body}\n");
    }

    pub fn undefine(&mut self, name: &str) {
        self.definitions += &format!("#undef {name}\n");
    }
}

/// The value of a `flag` that starts with `name`: the rest of the flag, or else the next argument.
pub fn flag_value(name: &str, flag: &str, rest: &mut dyn Iterator<Item = String>) -> Result<String, String> {
    match flag[name.len()..].trim_start() {
        "" => rest.next().ok_or_else(|| format!("'{name}' needs a value")),
        joined => Ok(joined.to_owned()),
    }
}

/// `-w` and `-W...`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WarningOptions {
    hides_all: bool,
    /// What follows each `-W`.
    flags: Vec<String>,
}

impl WarningOptions {
    /// Gives false for any other flag.
    pub fn accept(&mut self, flag: &str) -> bool {
        if let Some(name) = flag.strip_prefix("-W") {
            self.flags.push(name.to_owned());
        } else if flag == "-w" {
            self.hides_all = true;
        } else {
            return false;
        }
        true
    }

    /// What becomes of the warning with this name, if it is shown at all.
    pub fn severity_of(&self, name: &str) -> Option<Severity> {
        let mut is_shown = true;
        let mut all_are_errors = false;
        let mut is_error = None;
        for flag in &self.flags {
            let is_on = !flag.starts_with("no-");
            let flag = flag.strip_prefix("no-").unwrap_or(flag);
            match flag.split_once('=') {
                Some(("error", which)) if which == name => is_error = Some(is_on),
                None if flag == "error" => all_are_errors = is_on,
                None if flag == name || flag == "everything" => is_shown = is_on,
                _ => {}
            }
        }
        let severity = if is_error.unwrap_or(all_are_errors) { Severity::Error } else { Severity::Warning };
        (is_shown && !self.hides_all).then_some(severity)
    }
}
