//! The values of numbers, characters and strings.

use ir::Type;

pub enum Number {
    Integer(Integer),
    Float { ty: Type, bits: u64 },
}

/// An integer literal, with all that decides its type.
pub struct Integer {
    pub value: u64,
    pub is_decimal: bool,
    /// It has the suffix `u`.
    pub is_unsigned: bool,
    /// It has the suffix `l` or `ll`.
    pub is_long: bool,
}

/// `plain_float` is the type of a floating-point literal that has no suffix.
pub fn number(text: &str, plain_float: Type) -> Result<Number, String> {
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        _ => (10, text),
    };
    let exponent_mark = if radix == 16 { b'p' } else { b'e' };
    if radix != 2 && digits.bytes().any(|byte| byte == b'.' || byte.to_ascii_lowercase() == exponent_mark) {
        return float(digits, radix, plain_float);
    }
    integer(digits, if radix == 10 && text.starts_with('0') { 8 } else { radix }).map(Number::Integer)
}

fn integer(text: &str, radix: u32) -> Result<Integer, String> {
    let (digits, suffix) = text.split_at(text.find(|c: char| !c.is_digit(radix.max(10))).unwrap_or(text.len()));
    let without_u = suffix.strip_prefix(['u', 'U']).or_else(|| suffix.strip_suffix(['u', 'U']));
    let length = without_u.unwrap_or(suffix);
    if digits.is_empty() || !matches!(length, "" | "l" | "L" | "ll" | "LL") {
        return Err(format!("invalid suffix '{suffix}' on integer constant"));
    }
    let value = u64::from_str_radix(digits, radix).map_err(|_| match digits.chars().find(|c| !c.is_digit(radix)) {
        Some(digit) => format!("invalid digit '{digit}' in {} constant", if radix == 8 { "octal" } else { "binary" }),
        None => "integer literal is too large to be represented in any integer type".to_owned(),
    })?;
    Ok(Integer { value, is_decimal: radix == 10, is_unsigned: without_u.is_some(), is_long: !length.is_empty() })
}

fn float(text: &str, radix: u32, plain_float: Type) -> Result<Number, String> {
    let last = text.len() - 1;
    let (digits, ty) = match text.as_bytes()[last].to_ascii_lowercase() {
        b'f' => (&text[..last], Type::Float),
        b'h' => (&text[..last], Type::Half),
        b'l' => (&text[..last], Type::Double),
        _ => (text, plain_float),
    };
    let value = match (radix, ty) {
        (16, _) => hexadecimal_float(digits, ty),
        (_, Type::Float) => digits.parse::<f32>().ok().map(f64::from),
        _ => digits.parse().ok(),
    };
    let value = value.ok_or_else(|| match radix {
        16 => "invalid hexadecimal floating constant; it needs an exponent, as in 0x1.8p3".to_owned(),
        _ => format!("invalid floating constant '{text}'"),
    })?;
    Ok(Number::Float { ty, bits: ty.encode_float(value) })
}

/// Rounds once, to the precision that the number has in its type.
fn hexadecimal_float(text: &str, ty: Type) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut significand = 0u64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        if significand.leading_zeros() >= 4 {
            significand = significand << 4 | digit;
        } else {
            // A digit that does not fit can only break a tie.
            significand |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    // The bits in the type's significand, and the exponent of its smallest subnormal number.
    let (precision, least_exponent) = match ty {
        Type::Half => (11, -24),
        Type::Float => (24, -149),
        _ => (53, -1074),
    };
    let length = i64::from(u64::BITS - significand.leading_zeros());
    let dropped = (length - precision).max(least_exponent - exponent).max(0);
    let rounded = shift_to_nearest_even(significand, dropped);
    // Two factors reach the subnormal numbers and infinity, which one normal power of two cannot.
    let exponent = exponent + dropped;
    Some(rounded as f64 * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2))
}

/// Divides by 2 to the power of `bits`, and rounds a tie to the even result.
fn shift_to_nearest_even(value: u64, bits: i64) -> u64 {
    // Any divisor above 2^65 gives zero.
    let divisor = 1u128 << bits.min(66);
    let quotient = u128::from(value) / divisor;
    let twice_remainder = 2 * (u128::from(value) - quotient * divisor);
    let rounds_up = twice_remainder > divisor || twice_remainder == divisor && quotient % 2 == 1;
    quotient as u64 + u64::from(rounds_up)
}

/// The exponent is clamped to those of normal numbers.
fn power_of_two(exponent: i64) -> f64 {
    const BIAS: i64 = 1023;
    let biased = exponent.clamp(1 - BIAS, BIAS) + BIAS;
    f64::from_bits((biased as u64) << (f64::MANTISSA_DIGITS - 1))
}

/// What a literal holds at one place.
enum Piece<'a> {
    Text(&'a str),
    Character(char),
    /// An octal or hexadecimal escape.
    Number(u32),
}

/// Takes the first piece of what stands between a literal's quotes.
fn next_piece<'a>(rest: &mut &'a str) -> Result<Piece<'a>, String> {
    let Some(escape) = rest.strip_prefix('\\') else {
        let text;
        (text, *rest) = rest.split_at(rest.find('\\').unwrap_or(rest.len()));
        return Ok(Piece::Text(text));
    };
    let letter = escape.chars().next().unwrap_or('\\');
    let (digits, radix, most) = match letter {
        '0'..='7' => (escape, 8, 3),
        'x' => (&escape[1..], 16, usize::MAX),
        'u' => (&escape[1..], 16, 4),
        'U' => (&escape[1..], 16, 8),
        _ => {
            *rest = escape.get(letter.len_utf8()..).unwrap_or("");
            return Ok(Piece::Character(simple_escape(letter)));
        }
    };
    let count = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
    let value = u32::from_str_radix(&digits[..count], radix).ok();
    *rest = &digits[count..];
    let piece = match letter {
        'u' | 'U' => value.and_then(char::from_u32).map(Piece::Character),
        _ => value.map(Piece::Number),
    };
    piece.ok_or_else(|| format!("escape sequence '\\{letter}' is incomplete or out of range"))
}

/// The character that a backslash and one letter stand for.
fn simple_escape(letter: char) -> char {
    match letter {
        'a' => '\x07',
        'b' => '\x08',
        'e' => '\x1b',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        _ => letter,
    }
}

/// Appends the bytes that stand between a literal's quotes.
pub fn unescape(literal: &str, bytes: &mut Vec<u8>) -> Result<(), String> {
    let mut rest = &literal[1..literal.len() - 1];
    while !rest.is_empty() {
        match next_piece(&mut rest)? {
            Piece::Text(text) => bytes.extend(text.bytes()),
            Piece::Character(character) => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
            Piece::Number(number) => bytes.push(number.try_into().map_err(|_| "escape sequence is out of range")?),
        }
    }
    Ok(())
}

pub fn character(literal: &str) -> Result<i32, String> {
    if let Some(quoted) = literal.strip_prefix('L') {
        return wide_character(&quoted[1..quoted.len() - 1]);
    }
    let mut bytes = Vec::new();
    unescape(literal, &mut bytes)?;
    match bytes[..] {
        [] => Err("empty character constant".to_owned()),
        [byte] => Ok((byte as i8).into()),
        _ if !literal.is_ascii() => Err("character too large for a character constant".to_owned()),
        _ => Ok(bytes.iter().fold(0, |value, &byte| value << 8 | i32::from(byte))),
    }
}

fn wide_character(mut text: &str) -> Result<i32, String> {
    let code = match next_piece(&mut text)? {
        Piece::Text(text) => text.parse::<char>().ok().map(u32::from),
        Piece::Character(character) => Some(character.into()),
        Piece::Number(number) => Some(number),
    };
    let code = code.filter(|_| text.is_empty()).ok_or("a wide character constant holds exactly one character")?;
    Ok(code as i32)
}
