//! Arguments as people write them.
//!
//! ```text
//! argument = [type ":"] (pattern ["(" sizes ")"] | item {"," item})
//! pattern  = "zeros" | "ones" | "iota" | "random"
//! item     = number | "{" [name "="] item {"," [name "="] item} "}"
//! ```

use ir::{ImageType, Shape, Type};

use crate::launch::{MAX_MEMORY_BYTES, Noise, product, write_bits};
use crate::leaf::{Leaf, leaves, parts};
use crate::{Argument, Channels, Image, Parameter, ParameterKind};

type Parsed<T> = Result<T, String>;

/// What a parameter gets when nothing is given. Integers are taken for sizes, and get the grid's width.
pub fn default_text(parameter: &Parameter, width: u32) -> String {
    match (parameter.kind, &parameter.shape) {
        (ParameterKind::Buffer | ParameterKind::Image(_), _) => if parameter.is_read { "iota" } else { "zeros" }.into(),
        (ParameterKind::Local, _) => "zeros".into(),
        (ParameterKind::Sampler, _) => "nearest, clamp_to_edge".into(),
        (ParameterKind::Value, Shape::Number { ty: Type::Int(bits), .. }) => {
            u64::from(width).min(ir::bit_mask(u32::from(*bits) - 1)).to_string()
        }
        (ParameterKind::Value, Shape::Number { .. }) => "2".into(),
        (ParameterKind::Value, _) => "ones".into(),
    }
}

/// A pattern that states no size gets `extent`: its product for a buffer, and as it is for an image.
/// Also gives the shape in which to show the result.
pub fn parse_argument(text: &str, parameter: &Parameter, extent: [u32; 3]) -> Parsed<(Argument, Shape)> {
    let (shape, text) = match text.split_once(':') {
        Some((name, rest)) => {
            (Shape::from_spelling(name.trim()).ok_or(format!("'{}' is not a number type", name.trim()))?, rest.trim())
        }
        None => (parameter.shape.clone(), text.trim()),
    };
    let argument = match parameter.kind {
        ParameterKind::Sampler => Argument::Sampler(sampler_bits(text)?),
        ParameterKind::Buffer => Argument::Buffer(contents(text, &shape, extent, &parameter.name)?.0),
        ParameterKind::Local => Argument::Local(
            text.parse().or_else(|_| contents(text, &shape, extent, "").map(|(bytes, _)| bytes.len() as u32))?,
        ),
        ParameterKind::Value => match contents(text, &shape, [1; 3], &parameter.name)? {
            (bytes, [1, 1, 1]) => Argument::Value(bytes),
            _ => return Err("this takes one value".into()),
        },
        ParameterKind::Image(ty) => return image(text, ty, &shape, extent, &parameter.name),
    };
    Ok((argument, shape))
}

fn image(text: &str, ty: ImageType, shape: &Shape, extent: [u32; 3], name: &str) -> Parsed<(Argument, Shape)> {
    let &Shape::Number { ty: texel, signed } = shape else { return Err("an image holds numbers".into()) };
    let channels = match (texel.scalar(), signed) {
        (Type::Float | Type::Half, _) => Channels::Float,
        (Type::I8, false) => Channels::Normalized8,
        (_, true) => Channels::Signed,
        (_, false) => Channels::Unsigned,
    };
    let shape = Shape::Number { ty: channels.scalar().by(4), signed };
    let axes = usize::from(ty.coordinates());
    let (bytes, size) =
        contents(text, &shape, std::array::from_fn(|axis| if axis < axes { extent[axis] } else { 1 }), name)?;
    let size = if product(size) == product(extent) && !text.contains('(') && axes > 1 { extent } else { size };
    Ok((Argument::Image(Image { ty, channels, size, bytes }), shape))
}

fn sampler_bits(text: &str) -> Parsed<u32> {
    let bits_of = |word: &str| match word.to_ascii_lowercase().as_str() {
        "" | "nearest" | "none" => Ok(0),
        "normalized" => Ok(1),
        "clamp_to_edge" => Ok(2),
        "clamp" => Ok(4),
        "repeat" => Ok(6),
        "mirrored_repeat" => Ok(8),
        "linear" => Ok(0x20),
        _ => Err(format!(
            "a sampler takes nearest, linear, normalized, clamp_to_edge, clamp, repeat and mirrored_repeat, not '{word}'"
        )),
    };
    let bits = text.split([',', '|', ' ']).try_fold(0, |bits, word| bits_of(word).map(|new| bits | new))?;
    Ok(if bits & 0x20 == 0 { bits | 0x10 } else { bits })
}

/// The bytes, and how many elements they hold along each axis.
fn contents(text: &str, shape: &Shape, extent: [u32; 3], seed: &str) -> Parsed<(Vec<u8>, [u32; 3])> {
    let (pattern, sizes) = text.split_once('(').map_or((text, None), |(pattern, sizes)| (pattern.trim(), Some(sizes)));
    if !matches!(pattern, "zeros" | "ones" | "iota" | "random") {
        let bytes = List { rest: text, bytes: Vec::new() }.read(shape)?;
        let count = bytes.len() as u64 / shape.size().max(1);
        return Ok((bytes, [count as u32, 1, 1]));
    }
    let stated = sizes.map(|sizes| {
        let sizes: Vec<u32> = sizes
            .trim_end_matches(')')
            .split(['x', ','])
            .map(|size| size.trim().parse().ok())
            .collect::<Option<_>>()?;
        (sizes.len() <= 3 && !sizes.contains(&0)).then(|| [0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(1)))
    });
    let extent =
        stated.unwrap_or(Some(extent)).ok_or(format!("write the size as in {pattern}(256) or {pattern}(16x16)"))?;
    let size = Some(product(extent).saturating_mul(shape.size()))
        .filter(|&size| size <= MAX_MEMORY_BYTES)
        .ok_or("this is over 256 MiB")?;
    let mut bytes = vec![0; size as usize];
    let mut noise = Noise(seed.bytes().fold(0, |hash, byte| hash.wrapping_mul(131) + u64::from(byte)));
    let leaves = leaves(shape);
    let places = (0..product(extent))
        .flat_map(|element| leaves.iter().map(move |leaf| (element * shape.size() + leaf.offset, leaf)));
    for (index, (offset, leaf)) in places.enumerate().take_while(|_| pattern != "zeros") {
        let number = match pattern {
            "ones" => 1.0,
            "iota" => index as f64,
            _ if leaf.ty.is_float() => (noise.next() >> 40) as f64 / f64::from(1 << 24),
            _ => (noise.next() % product(extent).clamp(2, 256)) as f64,
        };
        write_bits(
            leaf.bytes_mut(&mut bytes, offset),
            if leaf.ty.is_float() { leaf.ty.encode_float(number) } else { number as u64 },
        );
    }
    Ok((bytes, extent))
}

struct List<'t> {
    rest: &'t str,
    bytes: Vec<u8>,
}

impl<'t> List<'t> {
    /// Bare numbers fill the elements' numbers in order, and braces hold one element each.
    fn read(mut self, shape: &Shape) -> Parsed<Vec<u8>> {
        self.rest = self.rest.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(self.rest);
        let leaves = leaves(shape);
        let mut numbers = 0;
        while !self.rest.trim().is_empty() {
            if numbers % leaves.len().max(1) == 0 {
                if self.bytes.len() as u64 + shape.size() > MAX_MEMORY_BYTES {
                    return Err("this is over 256 MiB".into());
                }
                self.bytes.resize(self.bytes.len() + shape.size() as usize, 0);
            }
            let start = self.bytes.len() as u64 - shape.size();
            if self.rest.trim_start().starts_with('{') || leaves.is_empty() {
                self.item(shape, start)?;
                numbers = 0;
            } else {
                self.number(&leaves[numbers % leaves.len()], start)?;
                numbers += 1;
            }
            self.eat(',');
        }
        // As in OpenCL C, one number fills a vector.
        if let (1, 1, Shape::Number { .. }) = (numbers, self.bytes.len() as u64 / shape.size().max(1), shape) {
            leaves.iter().for_each(|leaf| self.bytes.copy_within(..leaf.ty.bits() as usize / 8, leaf.offset as usize));
        }
        if self.bytes.is_empty() { Err("this needs a value".into()) } else { Ok(self.bytes) }
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest.trim_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> &'t str {
        let text = self.rest.trim_start();
        let word;
        (word, self.rest) =
            text.split_at(text.find(|c: char| c.is_whitespace() || ",{}=".contains(c)).unwrap_or(text.len()));
        word
    }

    fn number(&mut self, leaf: &Leaf, start: u64) -> Parsed<()> {
        let word = self.word();
        let kind =
            if leaf.ty.is_float() { "a number".into() } else { format!("a whole number of {} bits", leaf.ty.bits()) };
        let bits =
            leaf.parse(word).ok_or(format!("'{word}' is not {kind}; a list, zeros, ones, iota or random will do"))?;
        write_bits(leaf.bytes_mut(&mut self.bytes, start + leaf.offset), bits);
        Ok(())
    }

    /// As in OpenCL C, one number fills a vector. Only 0 stands for a whole array or struct.
    fn bare_number(&mut self, shape: &Shape, start: u64) -> Parsed<()> {
        let (leaves, before) = (leaves(shape), self.rest);
        if leaves.is_empty() || leaves.len() > 1 && !matches!(shape, Shape::Number { .. }) && self.word() != "0" {
            return Err("an array or a struct inside braces needs braces of its own".into());
        }
        leaves.iter().try_for_each(|leaf| {
            self.rest = before;
            self.number(leaf, start)
        })
    }

    fn item(&mut self, shape: &Shape, start: u64) -> Parsed<()> {
        if !self.eat('{') {
            return self.bare_number(shape, start);
        }
        let (parts, mut next) = (parts(shape), 0);
        while !self.eat('}') {
            let before = self.rest;
            let name = self.word().trim_start_matches('.');
            if self.eat('=') {
                next = parts
                    .iter()
                    .position(|(known, ..)| &known[1..] == name)
                    .ok_or(format!("there is no field '{name}'"))?;
            } else {
                self.rest = before;
            }
            let (_, offset, part) = parts.get(next).ok_or("these braces hold too much, or are not closed")?;
            self.item(part, start + offset)?;
            next += 1;
            self.eat(',');
        }
        Ok(())
    }
}
