//! Works around what ROCm's runtime cannot print. The facts are from `devkernel.cpp` and `rocprintf.cpp` in its `clr`.
//!
//! | The runtime | So here |
//! | --- | --- |
//! | takes `\a`, `\b`, `\f`, `\n`, `\r`, `\v` and `\72` in a format for escapes, and has none for a backslash | such a backslash is printed by a `%c` |
//! | prints an empty string as `(null)`, and then steps too far | a stand-in is passed, and another format prints none of it |

use builtins::Conversion;
use ir::{Builder, Result, Value, bail};

use super::{Argument, Record, add};

pub(super) const STAND_IN_FOR_EMPTY: &str = "-";

/// Each string that may be empty doubles the formats of its call.
const MAX_FORMATS: usize = 256;

pub(super) fn adapt(record: Record, builder: &mut Builder<'_>, call: Value) -> Result<Record> {
    let mut adapted = Record { formats: vec![String::new()], id: record.id, arguments: Vec::new() };
    let mut arguments = record.arguments.into_iter();
    let mut rest = record.formats[0].as_str();
    while let Some((plain, conversion)) = Conversion::next(&mut rest) {
        adapted.add_plain_text(plain, builder);
        let argument = if conversion.kind == '%' { None } else { arguments.next() };
        let as_written = format!("%{}", conversion.text);
        match &argument {
            Some(Argument::Text(text)) if let Some(is_empty) = text.is_empty => {
                if adapted.formats.len() == MAX_FORMATS {
                    bail!(
                        builder.blame(call),
                        "ROCm's 'printf' can take {} strings that may be empty",
                        MAX_FORMATS.ilog2()
                    );
                }
                let width = if conversion.width > 0 { conversion.width.to_string() } else { String::new() };
                adapted.add_choice(is_empty, &format!("%{width}.0s"), &as_written, builder);
            }
            _ => adapted.append(&as_written),
        }
        adapted.arguments.extend(argument);
    }
    adapted.add_plain_text(rest, builder);
    Ok(adapted)
}

impl Record {
    fn append(&mut self, text: &str) {
        for format in &mut self.formats {
            format.push_str(text);
        }
    }

    fn add_plain_text(&mut self, text: &str, builder: &mut Builder<'_>) {
        let mut pieces = text.split('\\');
        self.append(pieces.next().unwrap_or_default());
        for after_backslash in pieces {
            if after_backslash.starts_with(['a', 'b', 'f', 'n', 'r', 'v']) || after_backslash.starts_with("72") {
                self.append("%c");
                self.arguments.push(Argument::Number(builder.i32(b'\\'.into())));
            } else {
                self.append("\\");
            }
            self.append(after_backslash);
        }
    }

    /// Doubles the formats. The second half, which goes on with `if_true`, is chosen where the condition holds.
    fn add_choice(&mut self, condition: Value, if_true: &str, if_false: &str, builder: &mut Builder<'_>) {
        let second_half: Vec<String> = self.formats.iter().map(|format| format!("{format}{if_true}")).collect();
        let distance = builder.i32(second_half.len() as i32);
        let zero = builder.i32(0);
        let step = builder.select(condition, distance, zero);
        self.id = add(builder, self.id, step);
        self.append(if_false);
        self.formats.extend(second_half);
    }
}
