//! Compiler Explorer's `/clientstate/` links, which hold their whole state as JSON in base 64.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::Deserialize;

const MAX_STATE_BYTES: usize = 8 << 20;
const MAX_LINKS: usize = 16;

#[derive(Deserialize)]
struct State {
    sessions: Vec<Editor>,
}

#[derive(Deserialize)]
struct Editor {
    source: String,
    #[serde(default)]
    compilers: Vec<Compiler>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Compiler {
    id: String,
    options: String,
}

/// The sources and command lines of the first such links in a text.
pub(super) fn open_links(text: &str) -> (Vec<String>, Vec<String>) {
    let editors: Vec<Editor> = text
        .split("/clientstate/")
        .skip(1)
        .take(MAX_LINKS)
        .filter_map(decode)
        .flat_map(|state| state.sessions)
        .collect();
    let command = |compiler: &Compiler| {
        let tool = ["llc", "opt"].into_iter().find(|tool| compiler.id.starts_with(tool)).unwrap_or("clang");
        format!("{tool} {}", compiler.options)
    };
    let commands = editors.iter().flat_map(|editor| &editor.compilers).map(command).collect();
    (editors.into_iter().map(|editor| editor.source).collect(), commands)
}

fn decode(rest: &str) -> Option<State> {
    let encoded = rest.split(|c: char| !c.is_ascii_alphanumeric() && !"+/-_%=".contains(c)).next()?;
    let spellings = [("%2B", "-"), ("%2F", "_"), ("%3D", ""), ("+", "-"), ("/", "_"), ("=", "")];
    let bytes = URL_SAFE_NO_PAD
        .decode(spellings.into_iter().fold(encoded.to_string(), |text, (from, to)| text.replace(from, to)))
        .ok()?;
    let inflated = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&bytes, MAX_STATE_BYTES);
    serde_json::from_slice(&inflated.unwrap_or(bytes)).ok()
}
