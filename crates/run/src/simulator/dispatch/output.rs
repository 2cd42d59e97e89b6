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

/// Each record is a format's id and its arguments, whose sizes the format's metadata lists.
pub(super) fn decode_printf(buffer: &[u8], formats: &[String]) -> String {
    let mut records = buffer.get(8..8 + little_endian(&buffer[..4]) as usize).unwrap_or(&buffer[8..]);
    let mut text = String::new();
    while let Some(id) = records.split_off(..4).map(little_endian) {
        let Some((count, rest)) =
            formats.iter().find_map(|format| format.strip_prefix(&format!("{id}:"))?.split_once(':'))
        else {
            break;
        };
        let mut fields: Vec<&str> =
            rest.splitn(count.parse::<u8>().map_or(1, |count| usize::from(count) + 1), ':').collect();
        let template = fields.pop().unwrap_or("");
        let mut args =
            fields.iter().map_while(|size| records.split_off(..size.parse().ok()?)).collect::<Vec<_>>().into_iter();
        text += &printf::format(template, &mut |wanted| printf_argument(args.next()?, &wanted));
    }
    text
}

fn printf_argument(bytes: &[u8], wanted: &Wanted) -> Option<Printed> {
    if wanted.is_string {
        return Some(Printed::String(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next()?).into()));
    }
    // Three lanes may take the room of four.
    let size = Some(bytes.len() / if wanted.lanes == 3 && !bytes.len().is_multiple_of(3) { 4 } else { wanted.lanes })
        .filter(|size| (1..=8).contains(size))?;
    let ty =
        if wanted.is_float { [Type::Half, Type::Float, Type::Double][size / 4] } else { Type::Int(8 * size as u16) };
    Some(Printed::Numbers(ty, bytes.chunks(size).take(wanted.lanes).map(little_endian).collect()))
}
