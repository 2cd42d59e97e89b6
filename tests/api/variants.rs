//! Shared with the command line's tests.

pub(crate) fn as_people_save_it(text: &str) -> [Vec<u8>; 10] {
    let with_mark = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    [
        text.replace('\n', "\r").into(),
        text.replace('\n', "\r\n").into(),
        format!("\u{feff}{text}").into(),
        with_mark().flat_map(u16::to_le_bytes).collect(),
        with_mark().flat_map(u16::to_be_bytes).collect(),
        text.replace("  ", "\t").into(),
        text.trim_end().into(),
        text.chars().map(|c| c as u8).collect(),
        text.replace("café", "注释").into(),
        text.replace(' ', "\u{a0}").into(),
    ]
}
