//! The operands and modifiers of one instruction, as text says them.

use smallvec::SmallVec;

use super::symbols::Symbols;
use crate::simulator::instruction::*;
use crate::simulator::memory::{LDS_APERTURE, SCRATCH_APERTURE};

pub(in crate::simulator) struct Parsed<'t> {
    pub(in crate::simulator) mnemonic: &'t str,
    /// The registers of a list such as `[v0, v2]` stand one by one.
    pub(in crate::simulator) operands: SmallVec<[Operand; 6]>,
    pub(in crate::simulator) modifiers: Modifiers,
}

const FLAGS: [&str; 22] = [
    "clamp", "glc", "slc", "dlc", "nv", "nt", "sc0", "sc1", "offen", "idxen", "addr64", "gds", "lds", "tfe", "lwe",
    "unorm", "da", "r128", "d16", "done", "compr", "vm",
];

pub(super) fn parse<'t>(
    (mnemonic, rest): (&'t str, &'t str),
    symbols: &mut Symbols<'t>,
    address: u64,
) -> Result<Parsed<'t>, String> {
    let mut parsed = Parsed { mnemonic, operands: SmallVec::new(), modifiers: Modifiers::default() };
    if matches!(mnemonic, "s_delay_alu" | "s_sendmsg") {
        return Ok(parsed);
    }
    for (index, word) in words(rest).into_iter().enumerate() {
        let call = word.strip_suffix(')').and_then(|word| word.split_once('('));
        let named = word.split_once(':').filter(|(name, _)| !name.contains(['[', '(']));
        let (name, value) = match (named, call) {
            _ if index == 0 && mnemonic.starts_with("exp") => ("target", export_target(word)?),
            _ if FLAGS.contains(&word) => (word, 1),
            // Anywhere else this is an AGPR.
            _ if word == "a16" && mnemonic.starts_with("image_") => (word, 1),
            (Some((name, value)), _) => (name, modifier_value(name, value, symbols)?),
            (_, Some((name, count))) if name.ends_with("cnt") || name.starts_with("depctr") => {
                (name, symbols.evaluate(count, 0)?)
            }
            _ if matches!(word, "row_mirror" | "row_half_mirror") => (word, 1),
            _ if word == "&" => continue,
            _ => {
                let list = word.strip_prefix('[').and_then(|word| word.strip_suffix(']'));
                for part in list.map_or_else(|| vec![word], words) {
                    parsed.operands.push(operand(part, symbols, address)?);
                }
                continue;
            }
        };
        parsed.modifiers.0.push((name.into(), value));
    }
    Ok(parsed)
}

/// Splits at commas and spaces outside brackets and quotes.
fn words(text: &str) -> Vec<&str> {
    let (mut depth, mut is_quoted) = (0, false);
    let ends_word = |c: char| {
        is_quoted ^= c == '"';
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        depth == 0 && !is_quoted && (c == ',' || c.is_whitespace())
    };
    text.split(ends_word).filter(|word| !word.is_empty()).collect()
}

fn export_target(word: &str) -> Result<i64, String> {
    let numbered = [("mrtz", 8), ("null", 9), ("mrt", 0), ("pos", 12), ("prim", 20), ("param", 32)]
        .into_iter()
        .find_map(|(prefix, first)| {
            let index = word.strip_prefix(prefix)?;
            Some(first + if index.is_empty() { 0 } else { i64::from(index.parse::<u8>().ok()?) })
        });
    numbered.ok_or(format!("'{word}' is not a target of exports"))
}

fn modifier_value<'t>(name: &str, value: &'t str, symbols: &Symbols<'t>) -> Result<i64, String> {
    const SELECTS: [&str; 7] = ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"];
    const UNUSED: [&str; 3] = ["UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"];
    if let Some(index) =
        SELECTS.iter().position(|&known| known == value).or(UNUSED.iter().position(|&known| known == value))
    {
        return Ok(index as i64);
    }
    match (name, value.strip_prefix('[').and_then(|list| list.strip_suffix(']'))) {
        ("th", _) => Ok(value.contains("RETURN").into()),
        ("scope" | "dim" | "format", _) => Ok(0),
        ("offset", _) if value.starts_with("swizzle(") => {
            swizzle(&words(value["swizzle(".len()..].trim_end_matches(')')))
                .ok_or(format!("'{value}' is not understood"))
        }
        (_, Some(list)) => {
            let bits = if name == "quad_perm" {
                2
            } else if name == "dpp8" {
                3
            } else {
                1
            };
            list.rsplit(',').try_fold(0, |packed: i64, item| Ok(packed << bits | symbols.evaluate(item, 0)?))
        }
        _ => symbols.evaluate(value, 0),
    }
}

/// The offset field that a `swizzle(...)` macro stands for.
fn swizzle(args: &[&str]) -> Option<i64> {
    let numbers: Vec<i64> = args.iter().filter_map(|arg| arg.parse::<u8>().ok().map(i64::from)).collect();
    let masks = |and: i64, or: i64, xor: i64| Some(and & 31 | or << 5 | xor << 10);
    match (*args.first()?, &numbers[..]) {
        ("QUAD_PERM", &[a, b, c, d]) => Some(0x8000 | a | b << 2 | c << 4 | d << 6),
        ("SWAP", &[size]) => masks(31, 0, size),
        ("REVERSE", &[size]) => masks(31, 0, size - 1),
        ("BROADCAST", &[size, lane]) => masks(32 - size, lane, 0),
        ("BITMASK_PERM", _) => {
            let bits = |letters: &str| {
                Some(
                    args.get(1)?
                        .trim_matches('"')
                        .chars()
                        .take(5)
                        .fold(0, |mask, c| mask << 1 | i64::from(letters.contains(c))),
                )
            };
            masks(bits("pi")?, bits("1")?, bits("i")?)
        }
        _ => None,
    }
}

fn operand<'t>(mut text: &'t str, symbols: &mut Symbols<'t>, address: u64) -> Result<Operand, String> {
    let is_minus = text.strip_prefix('-').is_some_and(|rest| !rest.starts_with(|first: char| first.is_ascii_digit()));
    let mut unwrap = |open: &str, close: &str| {
        text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)).map(|inner| text = inner).is_some()
    };
    let mut operand = Operand::plain(Source::Nothing);
    operand.negates = unwrap("neg(", ")") || (is_minus && unwrap("-", ""));
    operand.takes_magnitude = unwrap("|", "|") || unwrap("abs(", ")");
    operand.sign_extends = unwrap("sext(", ")");
    unwrap("lit(", ")");
    if let Some((register, half)) =
        text.split_once('.').filter(|&(register, half)| matches!(half, "l" | "h") && registers(register).is_some())
    {
        (text, operand.field) = (register, Some(Field { shift: if half == "h" { 16 } else { 0 }, bits: 16 }));
    }
    let is_float = text.contains('.') && text.starts_with(|first: char| first.is_ascii_digit() || first == '-');
    operand.source = match registers(text).or_else(|| special(text)) {
        Some(source) => source,
        None if is_float => Source::Float(text.parse().map_err(|_| format!("'{text}' is not a number"))?),
        None => Source::Int(symbols.operand(text, address)?),
    };
    Ok(operand)
}

/// `v3`, or `s[4:7]`.
fn registers(text: &str) -> Option<Source> {
    let files = [("v", VGPR, 256), ("s", 0, SGPR_COUNT), ("a", AGPR, 256), ("ttmp", TTMP, 16)];
    let (range, base, size) =
        files.into_iter().find_map(|(prefix, base, size)| Some((text.strip_prefix(prefix)?, base, size)))?;
    let range = range.strip_prefix('[').and_then(|range| range.strip_suffix(']')).unwrap_or(range);
    let (first, last) = range.split_once(':').unwrap_or((range, range));
    let (first, last): (u16, u16) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
    (first <= last && last < size && last - first < 32).then(|| Source::Registers(base + first, last - first + 1))
}

fn special(text: &str) -> Option<Source> {
    let pairs = [("vcc", VCC), ("exec", EXEC), ("flat_scratch", FLAT_SCRATCH), ("xnack_mask", XNACK_MASK)];
    if let Some((half, first)) = pairs.into_iter().find_map(|(name, first)| Some((text.strip_prefix(name)?, first))) {
        return [("", first, 2), ("_lo", first, 1), ("_hi", first + 1, 1)]
            .into_iter()
            .find(|part| part.0 == half)
            .map(|part| Source::Registers(part.1, part.2));
    }
    if let Some(args) = text.strip_prefix("hwreg(").and_then(|args| args.strip_suffix(')')).map(words) {
        let names = [("MODE", 1), ("MEM_BASES", 15), ("FLAT_SCR_LO", 20), ("FLAT_SCR_HI", 21)];
        let number = |index: usize| args.get(index)?.parse::<u8>().ok().map(i64::from);
        let id = names
            .into_iter()
            .find(|(name, _)| args.first().is_some_and(|arg| arg.ends_with(name)))
            .map(|name| name.1)
            .or(number(0))?;
        return Some(Source::Int(id | number(1).unwrap_or(0) << 6 | (number(2).unwrap_or(32) - 1) << 11));
    }
    if let Some(modes) = text.strip_prefix("gpr_idx(") {
        return Some(Source::Int(
            (0..).zip(["SRC0", "SRC1", "SRC2", "DST"]).map(|(bit, mode)| i64::from(modes.contains(mode)) << bit).sum(),
        ));
    }
    Some(match text.strip_prefix("src_").unwrap_or(text) {
        "off" | "null" => Source::Nothing,
        "m0" => Source::Registers(M0, 1),
        "scc" => Source::Registers(SCC, 1),
        "shared_base" => Source::Int(LDS_APERTURE as i64),
        "private_base" => Source::Int(SCRATCH_APERTURE as i64),
        _ => return None,
    })
}
