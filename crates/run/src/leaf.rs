//! Takes the shape of an argument apart, down to its single numbers.

use ir::{Shape, Type};

/// One number in an element.
#[derive(Clone, Debug)]
pub(crate) struct Leaf {
    pub(crate) offset: u64,
    pub(crate) ty: Type,
    pub(crate) signed: bool,
    /// Such as `.position[2]`.
    pub(crate) path: String,
    /// What it points to, if it is a pointer.
    pub(crate) element: Option<Shape>,
}

impl Leaf {
    pub(crate) fn bytes_mut<'b>(&self, bytes: &'b mut [u8], offset: u64) -> &'b mut [u8] {
        &mut bytes[offset as usize..][..self.ty.bits().div_ceil(8) as usize]
    }

    pub(crate) fn parse(&self, word: &str) -> Option<u64> {
        if self.ty.is_float() {
            return word
                .parse()
                .or_else(|_| word.trim_end_matches('f').parse())
                .ok()
                .map(|value| self.ty.encode_float(value));
        }
        let value =
            word.strip_prefix("0x").map_or_else(|| word.parse(), |digits| i128::from_str_radix(digits, 16)).ok()?;
        (-(1 << (self.ty.bits() - 1))..1 << self.ty.bits()).contains(&value).then_some(value as u64)
    }
}

/// The parts of a shape, one level down, each with its name and offset.
pub(crate) fn parts(shape: &Shape) -> Vec<(String, u64, Shape)> {
    let repeat = |part: Shape, count: u64| {
        (0..count.min(1 << 16)).map(|index| (format!("[{index}]"), index * part.size(), part.clone())).collect()
    };
    match shape {
        &Shape::Number { ty: ty @ Type::Vector(_, lanes), signed } => {
            repeat(Shape::Number { ty: ty.scalar(), signed }, lanes.into())
        }
        Shape::Number { .. } | Shape::Pointer { .. } => Vec::new(),
        Shape::Array { element, length } => repeat((**element).clone(), *length),
        Shape::Record { fields, .. } => {
            fields.iter().map(|field| (format!(".{}", field.name), field.offset, field.shape.clone())).collect()
        }
        Shape::Opaque { .. } => repeat(Shape::Number { ty: Type::I8, signed: false }, shape.size()),
    }
}

pub(crate) fn leaves(shape: &Shape) -> Vec<Leaf> {
    let (mut found, mut pending) = (Vec::new(), vec![(String::new(), 0, shape.clone())]);
    while let Some((path, offset, shape)) = pending.pop().filter(|_| found.len() < 1 << 16) {
        match shape {
            Shape::Number { ty, signed } if !ty.is_vector() => {
                found.push(Leaf { offset, ty, signed, path, element: None })
            }
            Shape::Pointer { element } => {
                found.push(Leaf { offset, ty: Type::I64, signed: false, path, element: Some(*element) })
            }
            _ => pending.extend(
                parts(&shape).into_iter().rev().map(|(name, at, part)| (format!("{path}{name}"), offset + at, part)),
            ),
        }
    }
    found
}
