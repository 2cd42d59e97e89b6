//! Results as people read them.

use ir::{Shape, Type, little_endian, sign_extend};

use crate::leaf::{Leaf, leaves};

/// The numbers in some bytes: a row for each element, and a column for each number in it.
pub struct Values<'b> {
    bytes: &'b [u8],
    stride: usize,
    leaves: Vec<Leaf>,
}

impl<'b> Values<'b> {
    pub fn new(bytes: &'b [u8], shape: &Shape) -> Values<'b> {
        Values { bytes, stride: shape.size().max(1) as usize, leaves: leaves(shape) }
    }

    pub fn rows(&self) -> usize {
        self.bytes.len() / self.stride
    }

    /// Such as `.x[1]`; empty for a lone number.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = &str> {
        self.leaves.iter().map(|leaf| leaf.path.as_str())
    }

    fn bits(&self, row: usize, column: usize) -> (u64, &Leaf) {
        let leaf = &self.leaves[column];
        (little_endian(&self.bytes[row * self.stride + leaf.offset as usize..][..leaf.ty.bits() as usize / 8]), leaf)
    }

    /// The shortest text that reads back as the same value.
    pub fn text(&self, row: usize, column: usize) -> String {
        let (bits, leaf) = self.bits(row, column);
        let float = leaf.ty.decode_float(bits);
        let is_extreme = float != 0.0 && !(1e-5..1e16).contains(&float.abs());
        match leaf.ty {
            _ if leaf.element.is_some() => format!("{bits:#x}"),
            Type::Int(width) if leaf.signed => sign_extend(bits, width.into()).to_string(),
            Type::Int(_) => bits.to_string(),
            Type::Double if is_extreme => format!("{float:e}"),
            Type::Double => float.to_string(),
            _ if is_extreme => format!("{:e}", float as f32),
            _ => (float as f32).to_string(),
        }
    }

    /// How far apart two results are. A NaN is as far from any number as can be.
    pub fn distance(&self, other: &Values<'_>, row: usize, column: usize) -> f64 {
        let (left, leaf) = self.bits(row, column);
        let (right, _) = other.bits(row, column);
        if !leaf.ty.is_float() {
            let number = |bits| if leaf.signed { sign_extend(bits, leaf.ty.bits()).into() } else { i128::from(bits) };
            return number(left).abs_diff(number(right)) as f64;
        }
        match [left, right].map(|bits| leaf.ty.decode_float(bits)) {
            [x, y] if x == y || (x.is_nan() && y.is_nan()) => 0.0,
            [x, y] if x.is_nan() || y.is_nan() => f64::INFINITY,
            [x, y] => (x - y).abs(),
        }
    }

    /// Whether two results agree: integers exactly, and floats within a small share of their own size.
    pub fn agrees_with(&self, other: &Values<'_>, row: usize, column: usize) -> bool {
        let distance = self.distance(other, row, column);
        // Below the smallest normal number, a format's spacing no longer shrinks.
        let (share, smallest_normal) = match self.leaves[column].ty {
            Type::Half => (1e-2, 1.0 / 16384.0),
            Type::Float => (1e-4, f32::MIN_POSITIVE.into()),
            Type::Double => (1e-12, f64::MIN_POSITIVE),
            _ => return distance == 0.0,
        };
        let [x, y] = [self, other].map(|values| values.leaves[column].ty.decode_float(values.bits(row, column).0));
        distance == 0.0 || (distance.is_finite() && distance <= share * x.abs().min(y.abs()).max(smallest_normal))
    }
}
