//! The short notation of the table's signatures.
//!
//! A signature is the result's letter, a colon, and a letter for each parameter. `T` is the type that
//! varies between overloads. A scalar argument fills a vector, so `min(float4, float)` needs no row.
//!
//! | Letter | Type |
//! | --- | --- |
//! | `T`, `S` | the varying type, and its scalar |
//! | `I`, `U`, `W` | integers of `T`'s shape: signed, unsigned, and twice as wide |
//! | `N`, `V`, `R` | `int` and `uint` with `T`'s lanes; the type of a comparison of `T` |
//! | `C` | the type in the builtin's name |
//! | `M`, `O` | a shuffle's mask, and its result |
//! | `b`, `i`, `u`, `l`, `q`, `z` | `bool`, `int`, `uint`, `long`, `ulong`, `size_t` |
//! | `h`, `f`, `d`, `B` | `half`, `float`, `double`; a ballot's `uint4` |
//! | `r`, `w`, `m` | an image that is read, written, or only asked about |
//! | `c`, `k`, `X`, `D` | the image's integer and float coordinates, its texel, and its dimensions |
//! | `s`, `e`, `v` | `sampler_t`, `event_t`, `void` |
//! | `*x`, `&x` | a pointer through which `x` is written, or only read |
//! | `.` | any further arguments |

use ir::{ImageDimension, ImageType};

use crate::{Number, Scalar, ValueType};

/// The types that `T` ranges over.
#[derive(Clone, Copy)]
pub(crate) struct TypeSet {
    /// A bit for each [`Scalar`].
    scalars: u16,
    /// A bit for each number of lanes.
    lanes: u32,
}

impl TypeSet {
    /// These scalars, and all their vectors.
    pub(crate) const fn of(mut scalars: &[Scalar]) -> TypeSet {
        let mut bits = 0;
        while let [first, rest @ ..] = scalars {
            bits |= 1 << *first as u16;
            scalars = rest;
        }
        TypeSet { scalars: bits, lanes: 0 }.by(&[1, 2, 3, 4, 8, 16])
    }

    pub(crate) const fn by(self, mut lanes: &[u8]) -> TypeSet {
        let mut bits = 0;
        while let [first, rest @ ..] = lanes {
            bits |= 1 << *first;
            lanes = rest;
        }
        TypeSet { lanes: bits, ..self }
    }

    pub(crate) const fn scalar(self) -> TypeSet {
        self.by(&[1])
    }

    pub(crate) fn scalars(self) -> impl Iterator<Item = Scalar> {
        Scalar::ALL.into_iter().filter(move |&scalar| self.scalars >> scalar as u16 & 1 == 1)
    }

    pub(crate) fn has_lanes(self, lanes: u8) -> bool {
        self.lanes.checked_shr(lanes.into()).is_some_and(|bits| bits & 1 == 1)
    }

    pub(crate) fn fewest_lanes(self) -> u8 {
        self.lanes.trailing_zeros() as u8
    }

    /// The set's type, if it has just one.
    fn only(self) -> Option<Number> {
        let is_single = self.scalars.is_power_of_two() && self.lanes.is_power_of_two();
        self.scalars().next().filter(|_| is_single).map(|scalar| scalar.by(self.fewest_lanes()))
    }
}

/// A parameter or the result.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Slot {
    Value(u8),
    Pointer { pointee: u8, is_written: bool },
}

/// One signature in the notation.
#[derive(Clone, Copy)]
pub(crate) struct Signature(pub &'static str);

impl Signature {
    pub(crate) fn result(self) -> u8 {
        self.0.as_bytes()[0]
    }

    pub(crate) fn is_variadic(self) -> bool {
        self.0.ends_with('.')
    }

    pub(crate) fn params(self) -> impl Iterator<Item = Slot> {
        let mut letters = self.0.bytes().skip(2);
        std::iter::from_fn(move || match letters.next()? {
            b'.' => None,
            mark @ (b'*' | b'&') => Some(Slot::Pointer { pointee: letters.next()?, is_written: mark == b'*' }),
            letter => Some(Slot::Value(letter)),
        })
    }

    /// As a declaration in the style of OpenCL's specification.
    pub(crate) fn describe(self, name: &str, types: TypeSet) -> String {
        let spell = |letter| describe_letter(letter, types);
        let mut params: Vec<String> = (self.params())
            .map(|slot| match slot {
                Slot::Value(letter) => spell(letter),
                Slot::Pointer { pointee, is_written: true } => format!("{} *", spell(pointee)),
                Slot::Pointer { pointee, is_written: false } => format!("const {} *", spell(pointee)),
            })
            .collect();
        params.extend(self.is_variadic().then(|| "...".to_owned()));
        format!("{} {name}({})", spell(self.result()), params.join(", "))
    }
}

fn describe_letter(letter: u8, types: TypeSet) -> String {
    let word = match letter {
        b'z' => "size_t",
        b'v' => "void",
        b's' => "sampler_t",
        b'e' => "event_t",
        b'r' | b'w' | b'm' => "image_t",
        b'c' | b'D' => "intn",
        b'k' => "floatn",
        b'C' => "type",
        _ => {
            let bindings = Bindings::new(types.only().unwrap_or(Scalar::Int.by(1)));
            match (letter, bindings.number(letter)) {
                (b'a'..=b'z' | b'B', Some(number)) => return number.to_string(),
                (_, Some(number)) if types.only().is_some() => return number.to_string(),
                (b'S', _) => "sgentype",
                (b'I' | b'R', _) => "igentype",
                (b'U' | b'M', _) => "ugentype",
                (b'W', _) => "wgentype",
                (b'N', _) => "intn",
                (b'V', _) => "uintn",
                _ => "gentype",
            }
        }
    };
    word.to_owned()
}

/// What the letters stand for in one overload.
#[derive(Clone, Copy)]
pub(crate) struct Bindings {
    pub varying: Number,
    pub named: Option<Number>,
    pub mask_lanes: u8,
    pub image: Option<ImageType>,
}

impl Bindings {
    pub(crate) fn new(varying: Number) -> Bindings {
        Bindings { varying, named: None, mask_lanes: varying.lanes, image: None }
    }

    pub(crate) fn value_type(self, letter: u8) -> ValueType {
        match letter {
            b'v' => ValueType::Void,
            b's' => ValueType::Sampler,
            b'e' => ValueType::Event,
            b'r' | b'w' | b'm' => self.image.map_or(ValueType::Other, ValueType::Image),
            _ => self.number(letter).map_or(ValueType::Other, ValueType::Number),
        }
    }

    pub(crate) fn number(self, letter: u8) -> Option<Number> {
        let Number { scalar, lanes } = self.varying;
        Some(match letter {
            b'T' => self.varying,
            b'S' => scalar.by(1),
            b'I' => self.varying.as_integer(true),
            b'U' => self.varying.as_integer(false),
            b'W' => Scalar::integer(2 * scalar.bits(), scalar.is_signed()).by(lanes),
            b'N' => Scalar::Int.by(lanes),
            b'V' => Scalar::UInt.by(lanes),
            b'R' => self.varying.truth(),
            b'C' => self.named?,
            b'M' => Scalar::integer(scalar.bits(), false).by(self.mask_lanes),
            b'O' => scalar.by(self.mask_lanes),
            b'b' => Scalar::Bool.by(1),
            b'i' => Scalar::Int.by(1),
            b'u' => Scalar::UInt.by(1),
            b'l' => Scalar::Long.by(1),
            b'q' | b'z' => Scalar::ULong.by(1),
            b'h' => Scalar::Half.by(1),
            b'f' => Scalar::Float.by(1),
            b'd' => Scalar::Double.by(1),
            b'B' => Scalar::UInt.by(4),
            b'c' => Scalar::Int.by(coordinate_lanes(self.image?)),
            b'k' => Scalar::Float.by(coordinate_lanes(self.image?)),
            b'X' => scalar.by(if self.image.is_some_and(|image| image.depth) { 1 } else { 4 }),
            b'D' => Scalar::Int.by(if self.image?.dimension == ImageDimension::Three { 4 } else { 2 }),
            _ => return None,
        })
    }
}

/// Three coordinates take a vector of four.
pub(crate) fn coordinate_lanes(image: ImageType) -> u8 {
    image.coordinates().next_power_of_two() as u8
}
