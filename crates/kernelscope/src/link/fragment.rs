//! Finds a link's digits in what mail, chat and Markdown make of a URL.
//!
//! Anything may come between two digits, and words may follow the last, so the text does not tell where the link
//! ends. The checksum does: each place where the digits pause is a possible end.

/// How many possible ends are tried from each side. Each costs a reading of the whole link.
const MAX_ENDS: usize = 24;

pub(super) struct Fragment {
    pub(super) format: u8,
    digits: Vec<u8>,
    /// How many digits come before each pause.
    ends: Vec<usize>,
}

impl Fragment {
    pub(super) fn find(text: &str) -> Option<Fragment> {
        let after_marks = ["#", "%23"]
            .into_iter()
            .flat_map(|mark| text.match_indices(mark).map(|(at, mark)| &text[at + mark.len()..]));
        after_marks.chain([text.trim_start()]).find_map(|rest| match rest.as_bytes() {
            [b'k', format @ b'1'..=b'9', rest @ ..] => Some(Fragment::read(format - b'0', rest)),
            _ => None,
        })
    }

    fn read(format: u8, mut rest: &[u8]) -> Fragment {
        let mut fragment = Fragment { format, digits: Vec::new(), ends: Vec::new() };
        while !rest.is_empty() {
            let length = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
            if length > 0 {
                fragment.digits.extend(&rest[..length]);
                fragment.ends.push(fragment.digits.len());
            }
            rest = &rest[length..];
            rest = &rest[escape_length(rest)..];
        }
        fragment
    }

    /// The digits up to each possible end. A link in a long text ends early, and a link that was wrapped ends late.
    pub(super) fn readings(&self) -> impl Iterator<Item = &[u8]> {
        let (early, late) = self.ends.split_at(self.ends.len().min(MAX_ENDS));
        early.iter().chain(late.iter().rev().take(MAX_ENDS)).map(|&end| &self.digits[..end])
    }
}

/// The length of the mark at the start, which may be spelled with letters and digits: `%0A`, `%250A` or `&gt;`.
fn escape_length(text: &[u8]) -> usize {
    let entities: [&[u8]; 4] = [b"&gt;", b"&quot;", b"&nbsp;", b"&amp;"];
    match text {
        [b'%', b'2', b'5', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => 5,
        [b'%', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => 3,
        _ => entities.into_iter().find(|entity| text.starts_with(entity)).map_or(text.len().min(1), <[u8]>::len),
    }
}
