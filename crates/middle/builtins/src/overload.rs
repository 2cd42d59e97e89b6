//! Chooses among a builtin's overloads, by the rules that clang takes from C++.

use std::cmp::Ordering;

use ir::{AddressSpace, ImageAccess, ImageDimension};
use smallvec::SmallVec;

use crate::signature::{Bindings, Signature, Slot};
use crate::{Builtin, Number, Scalar, ValueType};

/// How far an argument is from its parameter, in rising order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Exact,
    Promotion,
    Conversion,
    Splat,
    IncompatiblePointer,
}

impl Rank {
    pub fn of_numbers(from: Number, to: Number) -> Option<Rank> {
        Some(match (from.scalar, to.scalar) {
            _ if from == to => Rank::Exact,
            _ if from.is_vector() => return None,
            _ if to.is_vector() => Rank::Splat,
            (Scalar::Float, Scalar::Double) => Rank::Promotion,
            (narrow, Scalar::Int) if narrow < Scalar::Int => Rank::Promotion,
            _ => Rank::Conversion,
        })
    }
}

/// Why no overload was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    NoMatch,
    Ambiguous,
}

/// The index of the candidate that beats each other one on some argument, and loses on none. Before all that, the one
/// with fewer incompatible pointers wins.
pub fn best_candidate(candidates: &[&[Rank]]) -> Result<usize, Mismatch> {
    let misfits = |ranks: &[Rank]| ranks.iter().filter(|&&rank| rank == Rank::IncompatiblePointer).count();
    let beats = |first: &[Rank], second: &[Rank]| match misfits(first).cmp(&misfits(second)) {
        Ordering::Equal => first != second && first.iter().zip(second).all(|(a, b)| a <= b),
        order => order == Ordering::Less,
    };
    let best = (0..candidates.len())
        .reduce(|best, next| if beats(candidates[next], candidates[best]) { next } else { best })
        .ok_or(Mismatch::NoMatch)?;
    let is_best = (0..candidates.len()).all(|other| other == best || beats(candidates[best], candidates[other]));
    if is_best { Ok(best) } else { Err(Mismatch::Ambiguous) }
}

/// A builtin at particular types.
#[derive(Clone)]
pub struct Overload {
    pub(crate) builtin: Builtin,
    pub(crate) varying: Number,
    signature: Signature,
    /// Arguments beyond these are promoted as in C.
    pub params: SmallVec<[ValueType; 4]>,
    pub result: ValueType,
}

type Ranks = SmallVec<[Rank; 8]>;

impl Overload {
    pub fn reinterprets(&self) -> bool {
        self.builtin.reinterprets()
    }

    /// For each parameter, whether it is a pointer that is written through.
    pub fn writes(&self) -> impl Iterator<Item = bool> + use<> {
        self.signature.params().map(|slot| matches!(slot, Slot::Pointer { is_written: true, .. }))
    }
}

impl Builtin {
    /// Whether it is an `as_type`, which keeps its argument's bits.
    pub fn reinterprets(self) -> bool {
        self.row.name == "as_#"
    }

    pub fn resolve(self, args: &[ValueType]) -> Result<Overload, Mismatch> {
        let mut viable: Vec<(Signature, Bindings, Ranks)> = Vec::new();
        for signature in self.signatures() {
            let count = signature.params().count();
            if args.len() < count || args.len() > count && !signature.is_variadic() {
                continue;
            }
            let Some(shape) = self.shape(signature, args) else { continue };
            let allowed = |scalar: &Scalar| self.modifiers.scalar.is_none_or(|only| only == *scalar);
            for scalar in self.row.types.scalars().filter(allowed) {
                let bindings = Bindings { varying: scalar.by(shape.varying.lanes), ..shape };
                let ranks = signature.params().zip(args).map(|(slot, &arg)| rank(slot, arg, bindings));
                match ranks.collect::<Option<Ranks>>() {
                    Some(ranks) if ranks.iter().all(|&rank| rank == Rank::Exact) => {
                        return self.overload(signature, bindings, args);
                    }
                    Some(ranks) => viable.push((signature, bindings, ranks)),
                    None => {}
                }
            }
        }
        let ranks: Vec<&[Rank]> = viable.iter().map(|(.., ranks)| &ranks[..]).collect();
        let (signature, bindings, _) = viable[best_candidate(&ranks)?];
        self.overload(signature, bindings, args)
    }

    /// All that the arguments settle whichever scalar is chosen: lanes, and the image.
    fn shape(self, signature: Signature, args: &[ValueType]) -> Option<Bindings> {
        let mut shape = Bindings::new(Scalar::Int.by(self.row.types.fewest_lanes()));
        for (slot, &arg) in signature.params().zip(args) {
            match (slot, arg) {
                (_, ValueType::Image(image)) => shape.image = Some(image),
                (Slot::Value(b'M'), ValueType::Number(mask)) => shape.mask_lanes = mask.lanes,
                (Slot::Value(b'T' | b'I' | b'U' | b'N'), ValueType::Number(number))
                | (Slot::Pointer { pointee: b'T' | b'N', .. }, ValueType::Pointer { pointee: Some(number), .. }) => {
                    shape.varying.lanes = shape.varying.lanes.max(number.lanes);
                }
                _ => {}
            }
        }
        shape.varying.lanes = self.modifiers.lanes.unwrap_or(shape.varying.lanes);
        shape.named = self.modifiers.named;
        self.row.types.has_lanes(shape.varying.lanes).then_some(shape)
    }

    /// The limits on overloads that the notation of signatures cannot state.
    pub(crate) fn is_declared(self, bindings: Bindings, args: &[ValueType]) -> bool {
        use {AddressSpace::*, ImageDimension::*};
        match (self.row.name, args) {
            ("as_#", _) => bindings.named.is_none_or(|named| named.size() == bindings.varying.size()),
            ("shuffle" | "shuffle2", _) => self.row.types.has_lanes(bindings.mask_lanes),
            (
                "async_work_group_copy" | "async_work_group_strided_copy",
                &[ValueType::Pointer { space: to, .. }, ValueType::Pointer { space: from, .. }, ..],
            ) => matches!((to, from), (Local, Global | Constant) | (Global, Local)),
            ("get_image_height" | "get_image_dim", [ValueType::Image(image)]) => matches!(image.dimension, Two | Three),
            ("get_image_depth", [ValueType::Image(image)]) => image.dimension == Three,
            ("get_image_array_size", [ValueType::Image(image)]) => image.arrayed,
            (_, [ValueType::Image(image), _, _]) if self.row.name.starts_with("read") && image.dimension == Buffer => {
                false
            }
            (_, [ValueType::Image(image), _, ..]) => !image.depth || bindings.varying.scalar == Scalar::Float,
            _ => true,
        }
    }

    fn overload(self, signature: Signature, bindings: Bindings, args: &[ValueType]) -> Result<Overload, Mismatch> {
        if !self.is_declared(bindings, args) {
            return Err(Mismatch::NoMatch);
        }
        let param = |(slot, &arg)| match (slot, arg) {
            (Slot::Value(letter), _) => bindings.value_type(letter),
            (Slot::Pointer { pointee, .. }, ValueType::Pointer { space, .. }) => {
                ValueType::Pointer { pointee: bindings.number(pointee), space }
            }
            _ => arg,
        };
        let params = signature.params().zip(args).map(param).collect();
        Ok(Overload {
            builtin: self,
            varying: bindings.varying,
            signature,
            params,
            result: bindings.value_type(signature.result()),
        })
    }
}

fn rank(slot: Slot, arg: ValueType, bindings: Bindings) -> Option<Rank> {
    match (slot, arg) {
        (Slot::Pointer { is_written: true, .. }, ValueType::Pointer { space: AddressSpace::Constant, .. }) => None,
        (Slot::Pointer { pointee: letter, .. }, ValueType::Pointer { pointee, .. }) => {
            let Some(wanted) = bindings.number(letter).filter(|&wanted| pointee != Some(wanted)) else {
                return Some(Rank::Exact);
            };
            // A pointer to the varying type may differ in sign, and one to its scalar in lanes, but not in the element.
            let is_near = |given: Number| {
                given.scalar.ir() == wanted.scalar.ir() && (letter == b'S' || given.lanes == wanted.lanes)
            };
            (letter.is_ascii_lowercase() || pointee.is_none_or(is_near)).then_some(Rank::IncompatiblePointer)
        }
        // A null pointer, as for the events that `wait_group_events` ignores.
        (Slot::Pointer { pointee: b'e', .. }, ValueType::Number(_)) => Some(Rank::Conversion),
        (Slot::Pointer { .. }, _) => None,
        (Slot::Value(b'r'), ValueType::Image(image)) if image.access == ImageAccess::Write => None,
        (Slot::Value(b'w'), ValueType::Image(image)) if image.access == ImageAccess::Read => None,
        (Slot::Value(letter), _) => match (arg, bindings.value_type(letter)) {
            (ValueType::Number(from), ValueType::Number(to)) => Rank::of_numbers(from, to),
            (ValueType::Number(from), ValueType::Sampler | ValueType::Event) => {
                (!from.is_vector() && !from.scalar.is_float()).then_some(Rank::Conversion)
            }
            (from, to) => (from == to && to != ValueType::Other).then_some(Rank::Exact),
        },
    }
}
