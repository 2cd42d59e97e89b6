//! Image and sampler descriptors, laid out as ROCm passes them, and the instructions that use them.

use std::cmp::Ordering;

use amdgpu_isa::Generation;
use ir::ImageDimension;

use super::Executed;
use super::instruction::{ImageOp, Instruction, Operand, Sampling};
use super::memory::Memory;
use super::wave::Wave;
use crate::image::{Addressing, Sampler, Texel};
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

/// What a sampler's descriptor says.
struct SamplerState {
    sampler: Sampler,
    /// A comparison passes if the bit for its outcome is set: 1 for less, 2 for equal and 4 for greater.
    passing_outcomes: u32,
}

impl SamplerState {
    fn new([clamps, filters]: [u32; 2], inst: &Instruction) -> SamplerState {
        let addressing = CLAMP_MODES.iter().find(|mode| mode.0 == clamps & 7).map_or(Addressing::Border, |mode| mode.1);
        let sampler = Sampler {
            is_normalized: clamps >> 15 & 1 == 0 && !inst.modifiers.has("unorm"),
            is_linear: filters >> 20 & 1 == 1,
            addressing,
            rounds_coordinates: clamps & TRUNCATES_COORDINATES == 0,
        };
        SamplerState { sampler, passing_outcomes: clamps >> 12 & 7 }
    }

    /// `address` has the words of one lane's operands. A gather reads the first of `channels`.
    fn sample(&self, image: &Image, sampling: Sampling, address: &[u32], channels: &[usize]) -> Vec<u32> {
        let mut words = address.iter().copied();
        let mut next_if = |is_present: bool| if is_present { words.next() } else { None };
        let packed_offsets = next_if(sampling.has_offsets).unwrap_or(0);
        let offsets = [0, 8, 16].map(|shift| ir::sign_extend(u64::from(packed_offsets >> shift & 0x3f), 6));
        next_if(sampling.has_bias);
        let reference = next_if(sampling.compares).map(f32::from_bits);
        let gradients = if sampling.has_gradients { 2 * image.axes() } else { 0 };
        let coordinates = coordinates(image, words.skip(gradients)).map(f32::from_bits);
        let compare = |texel: Texel| {
            let Some(reference) = reference else { return texel };
            let outcome = match reference.partial_cmp(&f32::from_bits(texel[0])) {
                Some(Ordering::Less) => 1,
                Some(Ordering::Equal) => 2,
                Some(Ordering::Greater) | None => 4,
            };
            [f32::from(self.passing_outcomes & outcome != 0).to_bits(); 4]
        };
        if sampling.gathers {
            let channel = channels.first().copied().unwrap_or(0);
            image.gather(self.sampler, coordinates, offsets).map(|texel| compare(texel)[channel]).to_vec()
        } else {
            pick(image.filter(self.sampler, coordinates, offsets, compare), channels)
        }
    }
}

fn coordinates(image: &Image, words: impl Iterator<Item = u32>) -> [u32; 3] {
    let mut given = words.take(image.coordinate_count());
    std::array::from_fn(|_| given.next().unwrap_or(0))
}

fn pick(texel: Texel, channels: &[usize]) -> Vec<u32> {
    channels.iter().map(|&channel| texel[channel]).collect()
}

/// Changes a texel's first channel, and returns what it held.
fn update(image: &mut Image, at: [i64; 3], change: impl Fn(u32) -> u32) -> Vec<u32> {
    let mut texel = image.read(at).unwrap_or_default();
    let before = texel[0];
    texel[0] = change(before);
    image.write(at, texel);
    vec![before]
}

impl Wave {
    pub(super) fn image(&mut self, inst: &Instruction, op: ImageOp, memory: &mut Memory) -> Executed {
        let has_data = matches!(op, ImageOp::Store | ImageOp::Atomic(_) | ImageOp::CompareSwap);
        let (data, operands) = inst.sources.split_at(usize::from(has_data).min(inst.sources.len()));
        let mut descriptors =
            operands.iter().filter(|operand| !operand.is_vector()).map(|operand| operand.registers().start);
        let resource = descriptors.next().unwrap_or(0);
        let sampler = descriptors.next().unwrap_or(0);
        let [low, high] = [0, 1].map(|word| u64::from(self.word(resource + word, 0)));
        let address = if inst.mnemonic.starts_with("buffer") {
            low | (high & 0xffff) << 32
        } else {
            low << 8 | (high & 0xff) << 40
        };
        let Some((Argument::Image(image), 0, _)) = memory.find(address) else {
            return Err("this descriptor is not that of an image".to_string().into());
        };
        let state = SamplerState::new([0, 2].map(|word| self.word(sampler + word, 0)), inst);
        let mask = inst.modifiers.get("dmask").unwrap_or(0xf);
        let channels: Vec<usize> = (0..4).filter(|channel| mask >> channel & 1 == 1).collect();
        for lane in self.active_lanes() {
            let words = |operands: &[Operand]| -> Vec<u32> {
                let registers = operands.iter().filter(|operand| operand.is_vector()).flat_map(Operand::registers);
                registers.map(|register| self.word(register, lane)).collect()
            };
            let (data, address) = (words(data), words(operands));
            let at = coordinates(image, address.iter().copied()).map(|coordinate| i64::from(coordinate as i32));
            let results = match (op, &data[..]) {
                (ImageOp::Load, _) => pick(image.read(at).unwrap_or_default(), &channels),
                (ImageOp::Sample(sampling), _) => state.sample(image, sampling, &address, &channels),
                (ImageOp::Size, _) => pick([image.size[0], image.size[1], image.size[2], 1], &channels),
                (ImageOp::Store, _) => {
                    let mut texel = [0; 4];
                    for (&channel, &word) in channels.iter().zip(&data) {
                        texel[channel] = word;
                    }
                    image.write(at, texel);
                    Vec::new()
                }
                (ImageOp::Atomic(op), &[operand]) => {
                    update(image, at, |old| ir::eval::atomic(op, ir::Type::I32, old.into(), operand.into()) as u32)
                }
                (ImageOp::CompareSwap, &[new, expected]) => {
                    update(image, at, |old| if old == expected { new } else { old })
                }
                _ => return Err("this atomic needs an image with channels of 64 bits".to_string().into()),
            };
            for (register, word) in inst.results.iter().flat_map(Operand::registers).zip(results) {
                self.set_word(register, lane, word);
            }
        }
        Ok(())
    }
}
