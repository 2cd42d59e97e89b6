//! The text that a run prints: a shader's exports, and the buffer that `printf` fills.

use ir::{Type, little_endian};

use crate::printf::{self, Printed, Wanted};
use crate::simulator::instruction::Instruction;
use crate::simulator::wave::Wave;

/// Such as `export 0: (1, 0.5, 0, 1) (0, 0, 0, 1)`, with the target's number and each active lane's channels.
pub(super) fn exported(wave: &Wave, inst: &Instruction) -> String {
    let channel = |lane: usize, slot: usize| match wave.raw(inst.source(slot), lane) {
        bits if inst.modifiers.has("compr") => {
            (Type::Half.decode_float(bits >> (16 * (slot % 2)) & 0xffff) as f32).to_string()
        }
        bits => f32::from_bits(bits as u32).to_string(),
    };
    let lanes: String = wave
        .active_lanes()
        .map(|lane| format!(" ({})", [0, 1, 2, 3].map(|slot| channel(lane, slot)).join(", ")))
        .collect();
    format!("export {}:{lanes}\n", inst.modifiers.number("target"))
}

/// One entry of `amdhsa.printf`.
struct Format {
    id: u64,
    /// The bytes that each argument has room for.
    sizes: Vec<usize>,
    text: String,
}

impl Format {
    /// Reads `id:count:size:...:text` as ROCm's runtime does, which knows only these escapes.
    fn parse(entry: &str) -> Option<Format> {
        const ESCAPES: [(&str, &str); 7] = [
            ("\\a", "\x07"),
            ("\\b", "\x08"),
            ("\\f", "\x0c"),
            ("\\n", "\n"),
            ("\\r", "\r"),
            ("\\v", "\x0b"),
            ("\\72", ":"),
        ];
        let (id, rest) = entry.split_once(':')?;
        let (count, rest) = rest.split_once(':')?;
        let mut fields: Vec<&str> = rest.splitn(usize::from(count.parse::<u16>().ok()?) + 1, ':').collect();
        let text =
            ESCAPES.iter().fold(fields.pop()?.to_owned(), |text, (escape, meaning)| text.replace(escape, meaning));
        let sizes = fields.iter().map(|size| size.parse::<u16>().ok().map(usize::from)).collect::<Option<_>>()?;
        Some(Format { id: id.parse().ok()?, sizes, text })
    }

    /// The runtime steps over a string by its length, whatever room the format gives it.
    fn print(&self, mut arguments: &[u8]) -> String {
        const NULL: &str = "(null)";
        let mut sizes = self.sizes.iter();
        printf::format(&self.text, &mut |wanted| {
            let size = *sizes.next()?;
            if !wanted.is_string {
                return printf_number(arguments.split_off(..size)?, &wanted);
            }
            let length = arguments.iter().position(|&byte| byte == 0)?;
            let text =
                if length == 0 { NULL.into() } else { String::from_utf8_lossy(&arguments[..length]).into_owned() };
            let step = if length == 0 { NULL.len() } else { length + 1 };
            arguments = arguments.get(step.next_multiple_of(4)..).unwrap_or_default();
            Some(Printed::String(text))
        })
    }
}

/// The buffer opens with the bytes that are used, and the bytes that there is room for. Each record is a format's id
/// and its arguments.
pub(super) fn decode_printf(buffer: &[u8], formats: &[String]) -> Result<String, String> {
    let (header, body) = buffer.split_at(8);
    let used = little_endian(&header[..4]) as usize;
    let Some(mut records) = body.get(..used) else {
        return Err(format!(
            "the printf buffer claims {used} bytes and has {}, so the runtime would read past it",
            body.len()
        ));
    };
    let formats: Vec<Format> = formats.iter().filter_map(|entry| Format::parse(entry)).collect();
    let mut text = String::new();
    while let Some(id) = records.split_off(..4).map(little_endian) {
        let format = formats.iter().find(|format| format.id == id);
        let Some((format, arguments)) =
            format.and_then(|format| Some((format, records.split_off(..format.sizes.iter().sum())?)))
        else {
            return Err(format!("the printf buffer has a record for format {id}, which does not fit the metadata"));
        };
        text += &format.print(arguments);
    }
    Ok(text)
}

fn printf_number(bytes: &[u8], wanted: &Wanted) -> Option<Printed> {
    // Three lanes may take the room of four.
    let size = Some(bytes.len() / if wanted.lanes == 3 && !bytes.len().is_multiple_of(3) { 4 } else { wanted.lanes })
        .filter(|size| (1..=8).contains(size))?;
    let ty =
        if wanted.is_float { [Type::Half, Type::Float, Type::Double][size / 4] } else { Type::Int(8 * size as u16) };
    Some(Printed::Numbers(ty, bytes.chunks(size).take(wanted.lanes).map(little_endian).collect()))
}
