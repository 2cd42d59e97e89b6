//! The string literals of a host program, where kernels often live.

/// Each raw string, or else each run of adjacent literals.
pub(super) fn find(chunk: &str) -> Vec<String> {
    let raw = chunk.split("R\"").skip(1).filter_map(|rest| {
        let (delimiter, body) = rest.split_once('(').filter(|(delimiter, _)| delimiter.len() <= 16)?;
        Some(body.split_once(&format!("){delimiter}\""))?.0)
    });
    let triple_quoted = chunk.split("\"\"\"").skip(1).step_by(2);
    let mut found: Vec<String> = raw.chain(triple_quoted).map(String::from).collect();
    let hidden = chunk.replace("\\\n", "").replace("\\\\", "\u{1}").replace("\\\"", "\u{2}");
    let mut joined = String::new();
    for (index, part) in hidden.split('"').enumerate().filter(|_| found.is_empty()).collect::<Vec<_>>() {
        if index % 2 == 1 && !part.contains('\n') {
            joined += &part.replace("\\n", "\n").replace("\\t", "\t").replace('\u{1}', "\\").replace('\u{2}', "\"");
        } else if !part.trim().is_empty() {
            found.push(std::mem::take(&mut joined));
        }
    }
    found.into_iter().chain([joined]).map(|text| text.trim_matches('\n').trim_end().to_string() + "\n").collect()
}
