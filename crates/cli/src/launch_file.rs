//! Launches and results as JSON, with bytes in hexadecimal.

use kernelscope::running::{Argument, Launch, Outcome, Pointer};
use serde::Deserialize;

use crate::Failure;
use crate::io::File;

/// All of a run's memory, at two digits for a byte.
pub(crate) const MAX_MIB: u64 = 1024;

#[derive(Deserialize)]
struct LaunchFile {
    kernel: String,
    dimensions: u32,
    global_size: [u32; 3],
    local_size: [u32; 3],
    #[serde(default)]
    global_offset: [u64; 3],
    args: Vec<Entry>,
    #[serde(default)]
    pointers: Vec<PointerEntry>,
}

/// A buffer whose address goes into an argument, or into the buffer of an earlier entry.
#[derive(Deserialize)]
struct PointerEntry {
    holder: usize,
    offset: usize,
    #[serde(with = "hex")]
    buffer: Vec<u8>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Entry {
    Buffer(#[serde(with = "hex")] Vec<u8>),
    Value(#[serde(with = "hex")] Vec<u8>),
    Local(u32),
}

pub(crate) fn read(file: &File) -> crate::Outcome<Launch> {
    let parsed = serde_json::from_str(&file.text)
        .map_err(|error| Failure::Input(format!("{} is not a launch: {error}", file.name)))?;
    let LaunchFile { kernel, dimensions, global_size, local_size, global_offset, args, pointers } = parsed;
    let argument = |entry| match entry {
        Entry::Buffer(bytes) => Argument::Buffer(bytes),
        Entry::Value(bytes) => Argument::Value(bytes),
        Entry::Local(size) => Argument::Local(size),
    };
    let args = args.into_iter().map(argument).collect();
    let mut launch = Launch { kernel, dimensions, global_size, local_size, global_offset, args, pointers: Vec::new() };
    for PointerEntry { holder, offset, buffer } in pointers {
        launch.pointers.push(Pointer { name: format!("argument {}", launch.args.len()), holder, offset });
        launch.args.push(Argument::Buffer(buffer));
    }
    Ok(launch)
}

pub(crate) fn results(outcome: &Outcome) -> String {
    let buffers: Vec<String> = outcome.args.iter().filter_map(Argument::contents).map(hex::encode).collect();
    format!(
        "{}\n",
        serde_json::json!({ "buffers": buffers, "instructions": outcome.instructions, "printed": outcome.printed })
    )
}
