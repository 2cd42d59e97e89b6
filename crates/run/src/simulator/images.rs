//! Image and sampler descriptors, laid out as ROCm passes them, and the instructions that use them.

use amdgpu::Generation;
use ir::ImageDimension;

use super::Executed;
use super::instruction::{ImageOp, Instruction, Register};
use super::memory::Memory;
use super::wave::Wave;
use crate::image::{Addressing, Sampler};
use crate::{Argument, Image};

/// The hardware's numbers for the ways of addressing.
const CLAMP_MODES: [(u32, Addressing); 4] =
    [(0, Addressing::Repeat), (1, Addressing::Mirror), (2, Addressing::ClampToEdge), (6, Addressing::Border)];
/// Where the runtime's own numbering has the channel types, in the order of `Channels`, and RGBA.
const RUNTIME_CHANNEL_TYPES: [u32; 4] = [15, 10, 13, 2];
const RUNTIME_RGBA: u32 = 8;
/// In a sampler's first word.
const TRUNCATES_COORDINATES: u32 = 1 << 27;

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Eight words for the hardware, then the channel type, channel order and width for the kernel.
pub(super) fn image_descriptor(image: &Image, address: u64, generation: Generation) -> Vec<u8> {
    let [width, height, depth] = image.size.map(|size| size.saturating_sub(1));
    let last_layer = if image.ty.arrayed && image.axes() == 1 { height } else { depth };
    let mut words = [0; 12];
    (words[0], words[1]) = ((address >> 8) as u32, (address >> 40) as u32);
    if image.ty.dimension == ImageDimension::Buffer {
        words[..3].copy_from_slice(&[address as u32, (address >> 32) as u32 | 16 << 16, image.size[0]]);
    } else if generation >= Generation::Gfx10 {
        (words[1], words[2], words[4]) = (words[1] | width << 30, width >> 2 | height << 14, last_layer);
    } else {
        (words[2], words[4], words[5]) = (width | height << 14, last_layer, last_layer << 13);
    }
    words[8..11].copy_from_slice(&[RUNTIME_CHANNEL_TYPES[image.channels as usize], RUNTIME_RGBA, image.size[0]]);
    bytes_of(&words)
}

pub(super) fn sampler_descriptor(bits: u32) -> Vec<u8> {
    let sampler = Sampler::from_bits(bits);
    let clamp = CLAMP_MODES.iter().find(|mode| mode.1 == sampler.addressing).map_or(0, |mode| mode.0);
    bytes_of(&[
        (clamp * 0o111) | u32::from(!sampler.is_normalized) << 15,
        0,
        u32::from(sampler.is_linear) * (1 << 20 | 1 << 22),
        0,
        0,
        0,
        0,
        0,
    ])
}

impl Wave {
    pub(super) fn image(&mut self, inst: &Instruction, op: ImageOp, memory: &mut Memory) -> Executed {
        let operands = inst.sources.get(usize::from(op == ImageOp::Store)..).unwrap_or_default();
        let addresses: Vec<Register> =
            operands.iter().filter(|operand| operand.is_vector()).flat_map(|operand| operand.registers()).collect();
        let mut descriptors =
            operands.iter().filter(|operand| !operand.is_vector()).map(|operand| operand.registers().start);
        let (resource, sampler) = (descriptors.next().unwrap_or(0), descriptors.next().unwrap_or(0));
        let [low, high] = [0, 1].map(|word| u64::from(self.word(resource + word, 0)));
        let address = if inst.mnemonic.starts_with("buffer") {
            low | (high & 0xffff) << 32
        } else {
            low << 8 | (high & 0xff) << 40
        };
        let Some((Argument::Image(image), 0, _)) = memory.find(address) else {
            return Err("this descriptor is not that of an image".to_string().into());
        };
        let [clamps, filters] = [0, 2].map(|word| self.word(sampler + word, 0));
        let addressing = CLAMP_MODES.iter().find(|mode| mode.0 == clamps & 7).map_or(Addressing::Border, |mode| mode.1);
        let sampler = Sampler {
            is_normalized: clamps >> 15 & 1 == 0 && !inst.modifiers.has("unorm"),
            is_linear: filters >> 20 & 1 == 1,
            addressing,
            rounds_coordinates: clamps & TRUNCATES_COORDINATES == 0,
        };
        let channels = || (0..4).filter(|channel| inst.modifiers.get("dmask").unwrap_or(15) >> channel & 1 == 1);
        for lane in self.active_lanes() {
            let coordinates: [u32; 3] = std::array::from_fn(|axis| {
                addresses
                    .get(axis)
                    .filter(|_| axis < image.coordinate_count())
                    .map_or(0, |&register| self.word(register, lane))
            });
            let at = coordinates.map(|coordinate| i64::from(coordinate as i32));
            let texel = match op {
                ImageOp::Load => image.read(at).unwrap_or_default(),
                ImageOp::Sample => image.sample(sampler, coordinates.map(f32::from_bits)),
                ImageOp::Size => [image.size[0], image.size[1], image.size[2], 1],
                ImageOp::Store => {
                    let mut texel = [0; 4];
                    channels()
                        .zip(inst.source(0).registers())
                        .for_each(|(channel, register)| texel[channel] = self.word(register, lane));
                    image.write(at, texel);
                    continue;
                }
            };
            channels()
                .zip(inst.results[0].registers())
                .for_each(|(channel, register)| self.set_word(register, lane, texel[channel]));
        }
        Ok(())
    }
}
