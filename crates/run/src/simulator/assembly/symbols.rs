//! Labels, `.set` symbols and the expressions that use them.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use crate::launch::MAX_MEMORY_BYTES;
use crate::simulator::memory::{DATA_BASE, SCRATCH_BASE};

const MAX_DEPTH: u32 = 200;

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '$')
}

pub(super) fn is_name(text: &str) -> bool {
    let is_quoted = text.len() > 2 && text.starts_with('"') && text.ends_with('"');
    is_quoted || (!text.is_empty() && text.chars().all(is_name_character))
}

#[derive(Default)]
pub(super) struct Symbols<'t> {
    pub(super) addresses: FxHashMap<&'t str, u64>,
    pub(super) definitions: FxHashMap<&'t str, &'t str>,
    pub(super) data: Vec<u8>,
    /// Where the data holds the address of a symbol, for `@gotpcrel32`.
    table_entries: FxHashMap<&'t str, u64>,
    evaluated: RefCell<FxHashMap<&'t str, i64>>,
    depth: Cell<u32>,
}

impl<'t> Symbols<'t> {
    /// Pads the data to an alignment, and adds zeros.
    pub(super) fn reserve(&mut self, bytes: u64, align: u64) -> Result<(), String> {
        let end = (self.data.len() as u64).next_multiple_of(align).saturating_add(bytes);
        if end > MAX_MEMORY_BYTES {
            return Err("the data is over 256 MiB".into());
        }
        self.data.resize(end as usize, 0);
        Ok(())
    }

    /// An operand of the instruction at `address`.
    pub(super) fn operand(&mut self, text: &'t str, address: u64) -> Result<i64, String> {
        if let Some((name, _)) =
            text.split_once("@gotpcrel").filter(|(name, _)| !self.table_entries.contains_key(name.trim_matches('"')))
        {
            let target = self.evaluate(name, 0)?;
            self.reserve(0, 8)?;
            self.table_entries.insert(name.trim_matches('"'), DATA_BASE + self.data.len() as u64);
            self.data.extend(target.to_le_bytes());
        }
        // A literal follows its instruction's first word.
        self.evaluate(text, address + 4)
    }

    /// `place` is what `@rel32` is relative to.
    pub(super) fn evaluate(&self, text: &'t str, place: u64) -> Result<i64, String> {
        let mut parser = Expression { symbols: self, rest: text, place };
        let value = parser.binary(0)?;
        if parser.rest.trim().is_empty() {
            Ok(value)
        } else {
            Err(format!("'{}' is not an expression that is understood", text.trim()))
        }
    }

    fn value_of(&self, name: &'t str) -> Result<i64, String> {
        if let Some(known) =
            self.addresses.get(name).map(|&address| address as i64).or(self.evaluated.borrow().get(name).copied())
        {
            return Ok(known);
        }
        let value = match (self.definitions.get(name), name) {
            (Some(definition), _) => self.evaluate(definition, 0)?,
            // What the driver patches into a graphics shader that needs scratch memory.
            (_, "SCRATCH_RSRC_DWORD0") => SCRATCH_BASE as u32 as i64,
            (_, "SCRATCH_RSRC_DWORD1") => (SCRATCH_BASE >> 32) as i64,
            _ => return Err(format!("'{name}' is not defined")),
        };
        self.evaluated.borrow_mut().insert(name, value);
        Ok(value)
    }
}

struct Expression<'s, 't> {
    symbols: &'s Symbols<'t>,
    rest: &'t str,
    place: u64,
}

type Operator = (&'static str, u32, fn(i64, i64) -> i64);

/// With the GNU assembler's precedence, in which bitwise operators bind tighter than sums.
const OPERATORS: [Operator; 9] = [
    ("+", 1, i64::wrapping_add),
    ("-", 1, i64::wrapping_sub),
    ("|", 2, |left, right| left | right),
    ("&", 2, |left, right| left & right),
    ("^", 2, |left, right| left ^ right),
    ("*", 3, i64::wrapping_mul),
    ("/", 3, |left, right| left.checked_div(right).unwrap_or(0)),
    ("<<", 3, |left, right| left.wrapping_shl(right as u32)),
    (">>", 3, |left, right| left.wrapping_shr(right as u32)),
];

impl<'t> Expression<'_, 't> {
    fn eat(&mut self, text: &str) -> bool {
        self.rest.trim_start().strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn binary(&mut self, above: u32) -> Result<i64, String> {
        let depth = &self.symbols.depth;
        depth.set(depth.get() + 1);
        let first = if depth.get() > MAX_DEPTH {
            Err("this expression is too deep, or circular".into())
        } else {
            self.primary()
        };
        depth.set(depth.get() - 1);
        let mut value = first?;
        while let Some((_, level, apply)) =
            OPERATORS.into_iter().find(|&(text, level, _)| level > above && self.eat(text))
        {
            value = apply(value, self.binary(level)?);
        }
        Ok(value)
    }

    fn primary(&mut self) -> Result<i64, String> {
        for (sign, apply) in [("-", i64::wrapping_neg as fn(i64) -> i64), ("~", |value| !value)] {
            if self.eat(sign) {
                return self.binary(3).map(apply);
            }
        }
        let word = self.word();
        if self.eat("(") {
            let mut args = vec![self.binary(0)?];
            while self.eat(",") {
                args.push(self.binary(0)?);
            }
            return function(word, &args).filter(|_| self.eat(")")).ok_or(format!("'{word}(' is not understood"));
        }
        if word.starts_with(|first: char| first.is_ascii_digit()) {
            let (digits, radix) = [("0x", 16), ("0b", 2)]
                .into_iter()
                .find_map(|(prefix, radix)| Some((word.strip_prefix(prefix)?, radix)))
                .unwrap_or((word, 10));
            return u64::from_str_radix(digits, radix)
                .map(|number| number as i64)
                .map_err(|_| format!("'{word}' is not a number"));
        }
        if self.eat("@") { self.relocation(word) } else { self.symbols.value_of(word) }
    }

    fn word(&mut self) -> &'t str {
        let text = self.rest.trim_start();
        let quoted = text.strip_prefix('"').and_then(|inner| inner.split_once('"'));
        let word;
        (word, self.rest) =
            quoted.unwrap_or_else(|| text.split_at(text.find(|c| !is_name_character(c)).unwrap_or(text.len())));
        word
    }

    /// After `name@`. The addend counts before a half is taken.
    fn relocation(&mut self, name: &'t str) -> Result<i64, String> {
        let kind = self.word();
        let half = if self.eat("@") { self.word() } else { "" };
        let addend = if self.eat("+") { self.binary(1)? } else { 0 };
        let entry = self.symbols.table_entries.get(name).filter(|_| kind.starts_with("got"));
        let target = entry.map_or_else(|| self.symbols.value_of(name), |&entry| Ok(entry as i64))?;
        let value = target.wrapping_add(addend).wrapping_sub(if kind.contains("rel") { self.place as i64 } else { 0 });
        Ok(match half {
            "lo" => (value as u32).into(),
            "hi" => ((value >> 32) as u32).into(),
            _ => value,
        })
    }
}

/// A pair of parentheses, or one of LLVM's functions for resource counts.
fn function(name: &str, args: &[i64]) -> Option<i64> {
    let round_up = |value: i64, step: i64| Some((value as u64).checked_next_multiple_of(step as u64)? as i64);
    match (name, args) {
        ("", &[value]) => Some(value),
        ("max", _) => args.iter().copied().max(),
        ("or", _) => args.iter().copied().reduce(|left, right| left | right),
        ("alignto", &[value, step]) => round_up(value, step),
        ("totalnumvgprs", &[0, vgprs]) => Some(vgprs),
        ("totalnumvgprs", &[agprs, vgprs]) => Some(round_up(vgprs, 4)?.wrapping_add(agprs)),
        // It is added and taken away again.
        ("extrasgprs", _) => Some(0),
        _ => None,
    }
}
