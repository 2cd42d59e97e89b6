//! Links, which hold a whole [`Workspace`] in a URL's fragment.
//!
//! The fragment is `k`, a digit for the format, and base 62 of a checksum and a body. In format 1 the checksum
//! is the body's 32-bit FNV-1a, and the body is the workspace as JSON, deflated after `dictionary-1.txt`.
//! A format never changes once it is released: a new one takes the next digit.
//!
//! ```
//! use kernelscope::link::{self, Workspace};
//! use kernelscope::{Target, workbench::File};
//!
//! let file = File { name: "k.cl".into(), text: "kernel void k(void) {}".into() };
//! let workspace = Workspace::new(vec![file], &[Target::Spirv]);
//! assert_eq!(link::open(&link::make("http://localhost:8080/", &workspace)?)?, workspace);
//! # Ok::<(), link::LinkError>(())
//! ```

mod base62;
mod fragment;
mod workspace;

use std::fmt;

use fragment::Fragment;
use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
pub use workspace::{Pane, Tool, View, Workspace};

const MAX_UNPACKED_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkError {
    NotALink,
    Damaged,
    NewerFormat,
    TooLarge,
    Empty,
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            LinkError::NotALink => "this is not a Kernelscope link",
            LinkError::Damaged => "this link is damaged: part of it was cut off or changed on its way",
            LinkError::NewerFormat => "this link was made by a newer version of Kernelscope",
            LinkError::TooLarge => "a link can hold at most 16 MiB, 256 files and 9 panes",
            LinkError::Empty => "a link needs at least one file and one target",
        })
    }
}

impl std::error::Error for LinkError {}

/// `site` is the page's address. A fragment that it has is replaced.
pub fn make(site: &str, workspace: &Workspace) -> Result<String, LinkError> {
    if workspace.files.is_empty() || workspace.panes.is_empty() {
        return Err(LinkError::Empty);
    }
    let site = site.split('#').next().unwrap_or(site);
    let json = serde_json::to_vec(workspace).expect("a workspace is plain data");
    if json.len() > MAX_UNPACKED_BYTES || !workspace.is_sound() {
        return Err(LinkError::TooLarge);
    }
    let body = deflate(&json);
    Ok(format!("{site}#k1{}", base62::encode(&[&digest(&body).to_le_bytes(), &body[..]].concat())))
}

/// Whether a text has what looks like a link's fragment.
pub fn is_in(text: &str) -> bool {
    Fragment::find(text).is_some()
}

/// Takes a URL, its fragment, or a text with one in it. Line breaks and quoting that mail put in it, and whatever
/// follows it, do no harm.
pub fn open(url: &str) -> Result<Workspace, LinkError> {
    let fragment = Fragment::find(url).ok_or(LinkError::NotALink)?;
    if fragment.format != 1 {
        return Err(LinkError::NewerFormat);
    }
    let checked_body = |bytes: Vec<u8>| {
        let (checksum, body) = bytes.split_first_chunk()?;
        (digest(body).to_le_bytes() == *checksum).then(|| body.to_vec())
    };
    let body = fragment.readings().filter_map(base62::decode).find_map(checked_body);
    let json = inflate(&body.ok_or(LinkError::Damaged)?)?;
    // The checksum holds, so what we cannot read was written on purpose.
    let workspace: Workspace = serde_json::from_slice(&json).map_err(|_| LinkError::NewerFormat)?;
    if workspace.is_sound() { Ok(workspace) } else { Err(LinkError::Damaged) }
}

/// 32-bit FNV-1a.
pub(crate) fn digest(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Text that kernels and workspaces have in common, with line breaks and tabs as JSON spells them.
fn dictionary() -> Vec<u8> {
    let lines: Vec<&str> = include_str!("dictionary-1.txt").lines().collect();
    lines.join("\\n").replace('\t', "\\t").into_bytes()
}

fn deflate(json: &[u8]) -> Vec<u8> {
    let mut compressor = CompressorOxide::new(create_comp_flags_from_zip_params(9, -15, 0));
    let mut body = Vec::new();
    compress_to_output(&mut compressor, &dictionary(), TDEFLFlush::Sync, |_| true);
    compress_to_output(&mut compressor, json, TDEFLFlush::Finish, |bytes| {
        body.extend(bytes);
        true
    });
    body
}

fn inflate(body: &[u8]) -> Result<Vec<u8>, LinkError> {
    let dictionary = dictionary();
    let length = dictionary.len() as u16;
    let stored_block = [&[0][..], &length.to_le_bytes(), &(!length).to_le_bytes(), &dictionary].concat();
    match decompress_to_vec_with_limit(&[&stored_block, body].concat(), dictionary.len() + MAX_UNPACKED_BYTES) {
        Ok(mut bytes) => Ok(bytes.split_off(dictionary.len())),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => Err(LinkError::TooLarge),
        Err(_) => Err(LinkError::Damaged),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unpacking_stops_at_the_limit() {
        assert_eq!(inflate(&deflate(&vec![b' '; MAX_UNPACKED_BYTES + 1])), Err(LinkError::TooLarge));
    }
}
