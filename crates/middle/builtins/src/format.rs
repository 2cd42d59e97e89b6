//! The conversions in the format of `printf`, which are C's with `%v4hlf` for vectors.

/// A wider field, or a longer precision, is cut to this.
const MAX_FIELD: usize = 1024;

#[derive(Clone, Copy)]
pub struct Conversion<'a> {
    /// All that follows the `%`.
    pub text: &'a str,
    pub flags: &'a str,
    pub width: usize,
    pub precision: Option<usize>,
    pub lanes: usize,
    /// Such as `hh` or `l`.
    pub length: &'a str,
    pub kind: char,
}

impl<'a> Conversion<'a> {
    /// Takes the plain text before the next `%`, and the conversion that it opens.
    pub fn next(rest: &mut &'a str) -> Option<(&'a str, Conversion<'a>)> {
        let (plain, start) = rest.split_once('%')?;
        *rest = start;
        let mut take = |set: &str| {
            let taken;
            (taken, *rest) = rest.split_at(rest.find(|c| !set.contains(c)).unwrap_or(rest.len()));
            taken
        };
        let number = |digits: &str| digits.parse().map_or(0, |number: usize| number.min(MAX_FIELD));
        let (flags, width) = (take("-+ #0"), number(take("0123456789")));
        let precision = (!take(".").is_empty()).then(|| number(take("0123456789")));
        let lanes = if take("v").is_empty() { 1 } else { number(take("0123456789")).max(1) };
        let length = take("hlzt");
        let kind = rest.chars().next().inspect(|kind| *rest = &rest[kind.len_utf8()..]).unwrap_or('%');
        let text = &start[..start.len() - rest.len()];
        Some((plain, Conversion { text, flags, width, precision, lanes, length, kind }))
    }

    pub fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    pub fn is_float(&self) -> bool {
        "aefgAEFG".contains(self.kind)
    }

    /// The bits of a number, or of a lane, if the length states them.
    pub fn bits(&self) -> Option<u32> {
        match self.length {
            "" => None,
            "hh" => Some(8),
            "h" => Some(16),
            "hl" => Some(32),
            _ => Some(64),
        }
    }
}
