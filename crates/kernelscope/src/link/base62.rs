//! Bytes as letters and digits alone. Base 64 needs two marks more, which Markdown reads as emphasis and chat
//! programs drop from the end of a link.

const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// Each group of bytes is one little-endian number.
const GROUP_BYTES: usize = 8;
const GROUP_DIGITS: usize = 11;

pub(super) fn encode(bytes: &[u8]) -> String {
    let mut text = String::new();
    for group in bytes.chunks(GROUP_BYTES) {
        let mut number = ir::little_endian(group);
        for _ in 0..(group.len() * GROUP_DIGITS).div_ceil(GROUP_BYTES) {
            text.push(DIGITS[(number % 62) as usize].into());
            number /= 62;
        }
    }
    text
}

pub(super) fn decode(text: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for group in text.chunks(GROUP_DIGITS) {
        let number = group.iter().rev().try_fold(0u64, |number, digit| {
            number.checked_mul(62)?.checked_add(DIGITS.iter().position(|known| known == digit)? as u64)
        })?;
        bytes.extend(&number.to_le_bytes()[..group.len() * GROUP_BYTES / GROUP_DIGITS]);
    }
    Some(bytes)
}
