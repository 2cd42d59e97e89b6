//! The values of numbers, characters and strings.

use builtins::Scalar;

/// A number's type and bits.
pub(crate) fn number(text: &str, single_precision: bool) -> Result<(Scalar, u64), String> {
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        _ => (10, text),
    };
    let exponent_mark = if radix == 16 { b'p' } else { b'e' };
    if radix != 2 && digits.bytes().any(|byte| byte == b'.' || byte | 0x20 == exponent_mark) {
        return float(digits, radix, single_precision);
    }
    integer(digits, if radix == 10 && text.starts_with('0') { 8 } else { radix })
}

fn integer(text: &str, radix: u32) -> Result<(Scalar, u64), String> {
    let (digits, suffix) = text.split_at(text.find(|c: char| !c.is_digit(radix.max(10))).unwrap_or(text.len()));
    let length = suffix.strip_prefix(['u', 'U']).or_else(|| suffix.strip_suffix(['u', 'U']));
    let (is_unsigned, length) = (length.is_some(), length.unwrap_or(suffix));
    if digits.is_empty() || !matches!(length, "" | "l" | "L" | "ll" | "LL") {
        return Err(format!("invalid suffix '{suffix}' on integer constant"));
    }
    let value = u64::from_str_radix(digits, radix).map_err(|_| match digits.chars().find(|c| !c.is_digit(radix)) {
        Some(digit) => format!("invalid digit '{digit}' in {} constant", if radix == 8 { "octal" } else { "binary" }),
        None => "integer literal is too large to be represented in any integer type".to_owned(),
    })?;
    let fits = |scalar: &Scalar| {
        let has_sign_allowed = if scalar.is_signed() { !is_unsigned } else { is_unsigned || radix != 10 };
        let is_long_enough = length.is_empty() || scalar.bits() == 64;
        has_sign_allowed && is_long_enough && value <= ir::bit_mask(scalar.bits() - u32::from(scalar.is_signed()))
    };
    Ok(([Scalar::Int, Scalar::UInt, Scalar::Long].into_iter().find(fits).unwrap_or(Scalar::ULong), value))
}

fn float(text: &str, radix: u32, single_precision: bool) -> Result<(Scalar, u64), String> {
    let (digits, scalar) = match text.as_bytes()[text.len() - 1] | 0x20 {
        b'f' => (&text[..text.len() - 1], Scalar::Float),
        b'h' => (&text[..text.len() - 1], Scalar::Half),
        b'l' => (&text[..text.len() - 1], Scalar::Double),
        _ => (text, if single_precision { Scalar::Float } else { Scalar::Double }),
    };
    let value = match (radix, scalar) {
        (16, _) => hexadecimal_float(digits, scalar),
        (_, Scalar::Float) => digits.parse::<f32>().ok().map(f64::from),
        _ => digits.parse().ok(),
    };
    let value = value.ok_or_else(|| match radix {
        16 => "invalid hexadecimal floating constant; it needs an exponent, as in 0x1.8p3".to_owned(),
        _ => format!("invalid floating constant '{text}'"),
    })?;
    Ok((scalar, scalar.ir().encode_float(value)))
}

/// Rounds once, to the precision that the number has in its type.
fn hexadecimal_float(text: &str, scalar: Scalar) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut significand = 0u64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        if significand >> 60 == 0 {
            significand = significand << 4 | digit;
        } else {
            // A digit that does not fit can only break a tie.
            significand |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    let (precision, least_exponent) = match scalar {
        Scalar::Half => (11, -24),
        Scalar::Float => (24, -149),
        _ => (53, -1074),
    };
    let dropped = (i64::from(64 - significand.leading_zeros()) - precision).max(least_exponent - exponent).max(0);
    let wide = u128::from(significand) << 1;
    let shift = dropped.min(100) + 1;
    let rounded = (wide + (1 << (shift - 1)) - 1 + (wide >> shift & 1)) >> shift;
    let power_of_two = |exponent: i64| f64::from_bits(((exponent.clamp(-1022, 1023) + 1023) as u64) << 52);
    let exponent = exponent + dropped;
    Some(rounded as u64 as f64 * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2))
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
            let control = "abefnrtv".find(letter).map(|index| char::from([7, 8, 27, 12, 10, 13, 9, 11][index]));
            *rest = escape.get(letter.len_utf8()..).unwrap_or("");
            return Ok(Piece::Character(control.unwrap_or(letter)));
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

/// Appends the bytes that stand between a literal's quotes.
pub(crate) fn unescape(literal: &str, bytes: &mut Vec<u8>) -> Result<(), String> {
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

pub(crate) fn character(literal: &str) -> Result<i32, String> {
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
