//! Arguments as people write them.
//!
//! ```text
//! argument = [type ":"] (pattern ["(" sizes ")"] | item {"," item})
//! pattern  = "zeros" | "ones" | "iota" | "random"
//! item     = number | pointer | "{" [name "="] item {"," [name "="] item} "}"
//! pointer  = "&" [type ":"] (pattern ["(" sizes ")"] | "[" item {"," item} "]" | item)
//! ```

use ir::{ImageType, Shape, Type};

use crate::launch::{MAX_MEMORY_BYTES, Noise, product, write_bits};
use crate::leaf::{Leaf, leaves, parts};
use crate::{Argument, Channels, Image, Parameter, ParameterKind};

type Parsed<T> = Result<T, String>;

/// The most buffers behind the pointers of one argument, and the longest chain of them.
const MAX_POINTEES: usize = 1024;
const MAX_POINTER_DEPTH: u32 = 16;

/// What an argument's text comes to.
#[derive(Clone, Debug)]
pub struct Stated {
    pub argument: Argument,
    /// In which to show the result.
    pub shape: Shape,
    pub pointees: Vec<Pointee>,
}

/// A buffer behind a pointer in an argument.
#[derive(Clone, Debug)]
pub struct Pointee {
    /// Such as `view.data` or `table[2]`.
    pub name: String,
    /// Of the pointer, in bytes.
    pub offset: usize,
    pub buffer: Stated,
}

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
pub fn parse_argument(text: &str, parameter: &Parameter, extent: [u32; 3]) -> Parsed<Stated> {
    let (mut shape, text) = split_type(text, &parameter.shape)?;
    let mut reader = Reader { extent, depth: 0, pointees_left: MAX_POINTEES, bytes_left: MAX_MEMORY_BYTES };
    let name = &parameter.name;
    let mut pointees = Vec::new();
    let argument = match parameter.kind {
        ParameterKind::Sampler => Argument::Sampler(sampler_bits(text)?),
        ParameterKind::Buffer => return reader.buffer(text, shape, name),
        ParameterKind::Local => Argument::Local(match text.parse() {
            Ok(size) => size,
            Err(_) => reader.contents(text, &shape, extent, name)?.bytes.len() as u32,
        }),
        ParameterKind::Value => {
            let contents = reader.contents(text, &shape, [1; 3], name)?;
            if contents.size != [1; 3] {
                return Err("this takes one value".into());
            }
            pointees = name_without_index(contents.pointees, name);
            Argument::Value(contents.bytes)
        }
        ParameterKind::Image(ty) => Argument::Image(image(&mut reader, text, ty, &mut shape, name)?),
    };
    Ok(Stated { argument, shape, pointees })
}

/// A value is one element, so its pointers are `view.data` and not `view[0].data`.
fn name_without_index(mut pointees: Vec<Pointee>, name: &str) -> Vec<Pointee> {
    for pointee in &mut pointees {
        pointee.name = pointee.name.replacen(&format!("{name}[0]"), name, 1);
        pointee.buffer.pointees = name_without_index(std::mem::take(&mut pointee.buffer.pointees), name);
    }
    pointees
}

/// The type before a colon, or else `usual`, and the rest of the text.
fn split_type<'t>(text: &'t str, usual: &Shape) -> Parsed<(Shape, &'t str)> {
    match text.split_once(':').filter(|(name, _)| !name.contains(['&', '{', '['])) {
        Some((name, rest)) => {
            let shape = Shape::from_spelling(name.trim()).ok_or(format!("'{}' is not a number type", name.trim()))?;
            Ok((shape, rest.trim()))
        }
        None => Ok((usual.clone(), text.trim())),
    }
}

/// `shape` gives the type of the channels, and becomes that of a texel.
fn image(reader: &mut Reader, text: &str, ty: ImageType, shape: &mut Shape, name: &str) -> Parsed<Image> {
    let Shape::Number { ty: texel, signed } = *shape else { return Err("an image holds numbers".into()) };
    let channels = match (texel.scalar(), signed) {
        (Type::Float | Type::Half, _) => Channels::Float,
        (Type::I8, false) => Channels::Normalized8,
        (_, true) => Channels::Signed,
        (_, false) => Channels::Unsigned,
    };
    *shape = Shape::Number { ty: channels.scalar().by(4), signed };
    let axes = usize::from(ty.coordinates());
    let extent = reader.extent;
    let usual_size = std::array::from_fn(|axis| if axis < axes { extent[axis] } else { 1 });
    let Contents { bytes, size, .. } = reader.contents(text, shape, usual_size, name)?;
    let size = if product(size) == product(extent) && !text.contains('(') && axes > 1 { extent } else { size };
    Ok(Image { ty, channels, size, bytes })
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

struct Contents {
    bytes: Vec<u8>,
    /// How many elements the bytes hold along each axis.
    size: [u32; 3],
    pointees: Vec<Pointee>,
}

/// Reads one argument, with the buffers that it points to, within limits that they share.
struct Reader {
    /// Of a buffer that states no size.
    extent: [u32; 3],
    /// How many pointers lead to what is being read.
    depth: u32,
    pointees_left: usize,
    bytes_left: u64,
}

impl Reader {
    fn buffer(&mut self, text: &str, shape: Shape, name: &str) -> Parsed<Stated> {
        let Contents { bytes, pointees, .. } = self.contents(text, &shape, self.extent, name)?;
        Ok(Stated { argument: Argument::Buffer(bytes), shape, pointees })
    }

    /// The buffer behind a leaf of the element that starts at byte `start` of `holder`.
    fn pointee(&mut self, text: &str, leaf: &Leaf, start: u64, holder: Holder<'_>) -> Parsed<Pointee> {
        if leaf.ty != Type::I64 {
            return Err(
                "only a pointer or a 64-bit integer can take '&'; a type such as 'ulong:' can come first".into()
            );
        }
        if self.pointees_left == 0 || self.depth == MAX_POINTER_DEPTH {
            return Err(format!("this points to over {MAX_POINTEES} buffers, or over {MAX_POINTER_DEPTH} levels deep"));
        }
        let (shape, text) =
            split_type(text, leaf.element.as_ref().unwrap_or(&Shape::Number { ty: Type::I32, signed: true }))?;
        let name = format!("{}[{}]{}", holder.name, start / holder.stride, leaf.path);
        self.pointees_left -= 1;
        self.depth += 1;
        let buffer = self.buffer(text, shape, &name)?;
        self.depth -= 1;
        Ok(Pointee { name, offset: (start + leaf.offset) as usize, buffer })
    }

    fn spend(&mut self, bytes: u64) -> Parsed<()> {
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or("this is over 256 MiB")?;
        Ok(())
    }

    /// A pattern that states no size gets `extent`. `name` seeds `random`.
    fn contents(&mut self, text: &str, shape: &Shape, extent: [u32; 3], name: &str) -> Parsed<Contents> {
        let holder = Holder { name, stride: shape.size().max(1) };
        let (pattern, sizes) =
            text.split_once('(').map_or((text, None), |(pattern, sizes)| (pattern.trim(), Some(sizes)));
        if !matches!(pattern, "zeros" | "ones" | "iota" | "random") {
            return List { reader: self, holder, rest: text, bytes: Vec::new(), pointees: Vec::new() }.read(shape);
        }
        let size = sizes.map_or(Some(extent), stated_size);
        let size = size.ok_or(format!("write the size as in {pattern}(256) or {pattern}(16x16)"))?;
        let length = product(size).saturating_mul(shape.size());
        self.spend(length)?;
        let mut contents = Contents { bytes: vec![0; length as usize], size, pointees: Vec::new() };
        if pattern != "zeros" {
            self.fill(&mut contents, pattern, shape, holder)?;
        }
        Ok(contents)
    }

    /// The pointers of an argument get buffers of `iota` while the limits allow. All others are null.
    fn fill(&mut self, contents: &mut Contents, pattern: &str, shape: &Shape, holder: Holder<'_>) -> Parsed<()> {
        let mut noise =
            Noise(holder.name.bytes().fold(0, |hash, byte| hash.wrapping_mul(131).wrapping_add(byte.into())));
        let leaves = leaves(shape);
        let count = product(contents.size);
        let places = (0..count).flat_map(|element| leaves.iter().map(move |leaf| (element * shape.size(), leaf)));
        for (index, (start, leaf)) in places.enumerate() {
            if let Some(element) = &leaf.element {
                let fits = product(self.extent).saturating_mul(element.size()) <= self.bytes_left;
                if self.depth == 0 && self.pointees_left > 0 && fits {
                    contents.pointees.push(self.pointee("iota", leaf, start, holder)?);
                }
                continue;
            }
            let number = match pattern {
                "ones" => 1.0,
                "iota" => index as f64,
                _ if leaf.ty.is_float() => (noise.next() >> 40) as f64 / f64::from(1 << 24),
                _ => (noise.next() % count.clamp(2, 256)) as f64,
            };
            let bits = if leaf.ty.is_float() { leaf.ty.encode_float(number) } else { number as u64 };
            write_bits(leaf.bytes_mut(&mut contents.bytes, start + leaf.offset), bits);
        }
        Ok(())
    }
}

/// Such as `16x16)`.
fn stated_size(text: &str) -> Option<[u32; 3]> {
    let sizes = text.trim_end_matches(')').split(['x', ',']).map(|size| size.trim().parse().ok());
    let sizes: Vec<u32> = sizes.collect::<Option<_>>()?;
    (sizes.len() <= 3 && !sizes.contains(&0)).then(|| [0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(1)))
}

/// The value or buffer that is being read, for naming the buffers that it points to.
#[derive(Clone, Copy)]
struct Holder<'t> {
    name: &'t str,
    /// The bytes in an element.
    stride: u64,
}

struct List<'t> {
    reader: &'t mut Reader,
    holder: Holder<'t>,
    rest: &'t str,
    bytes: Vec<u8>,
    pointees: Vec<Pointee>,
}

impl<'t> List<'t> {
    /// Bare numbers fill the elements' numbers in order, and braces hold one element each.
    fn read(mut self, shape: &Shape) -> Parsed<Contents> {
        self.rest = self.rest.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(self.rest);
        let leaves = leaves(shape);
        let mut numbers = 0;
        while !self.rest.trim().is_empty() {
            if numbers % leaves.len().max(1) == 0 {
                self.reader.spend(shape.size())?;
                self.bytes.resize(self.bytes.len() + shape.size() as usize, 0);
            }
            let start = self.bytes.len() as u64 - shape.size();
            if self.rest.trim_start().starts_with('{') || leaves.is_empty() {
                self.item(shape, start, 0, "")?;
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
        if self.bytes.is_empty() {
            return Err("this needs a value".into());
        }
        let count = self.bytes.len() as u64 / self.holder.stride;
        Ok(Contents { bytes: self.bytes, size: [count as u32, 1, 1], pointees: self.pointees })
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

    /// The text up to the next comma or closing brace that is outside all brackets.
    fn bracketed_item(&mut self) -> &'t str {
        let mut depth = 0;
        let end = self.rest.find(|c: char| {
            depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
            depth < 0 || (depth == 0 && c == ',')
        });
        let item;
        (item, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        item
    }

    /// Reads a number or a pointer, for a leaf of the element that starts at byte `start`.
    fn number(&mut self, leaf: &Leaf, start: u64) -> Parsed<()> {
        if self.eat('&') {
            let text = self.bracketed_item();
            self.pointees.push(self.reader.pointee(text, leaf, start, self.holder)?);
            return Ok(());
        }
        let word = self.word();
        let kind =
            if leaf.ty.is_float() { "a number".into() } else { format!("a whole number of {} bits", leaf.ty.bits()) };
        let bits =
            leaf.parse(word).ok_or(format!("'{word}' is not {kind}; a list, zeros, ones, iota or random will do"))?;
        write_bits(leaf.bytes_mut(&mut self.bytes, start + leaf.offset), bits);
        Ok(())
    }

    /// As in OpenCL C, one number fills a vector. Only 0 stands for a whole array or struct.
    fn bare_number(&mut self, shape: &Shape, start: u64, offset: u64, path: &str) -> Parsed<()> {
        let (leaves, before) = (leaves(shape), self.rest);
        if leaves.is_empty() || leaves.len() > 1 && !matches!(shape, Shape::Number { .. }) && self.word() != "0" {
            return Err("an array or a struct inside braces needs braces of its own".into());
        }
        leaves.into_iter().try_for_each(|leaf| {
            self.rest = before;
            self.number(&Leaf { offset: offset + leaf.offset, path: format!("{path}{}", leaf.path), ..leaf }, start)
        })
    }

    /// Reads the part that lies at `offset` and `path` in the element that starts at byte `start`.
    fn item(&mut self, shape: &Shape, start: u64, offset: u64, path: &str) -> Parsed<()> {
        if !self.eat('{') {
            return self.bare_number(shape, start, offset, path);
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
            let (name, part_offset, part) = parts.get(next).ok_or("these braces hold too much, or are not closed")?;
            self.item(part, start, offset + part_offset, &format!("{path}{name}"))?;
            next += 1;
            self.eat(',');
        }
        Ok(())
    }
}
