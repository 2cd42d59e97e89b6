//! Finds a builtin's row by its name, which may also spell a type, a width or a mode.

use ir::{GroupMode, GroupOp, Scope};

use crate::signature::Signature;
use crate::table::{self, Row};
use crate::types::split_lanes;
use crate::{Number, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    Nearest,
    TowardZero,
    Up,
    Down,
}

/// What a name says beyond its row.
#[derive(Clone, Copy, Default)]
pub(crate) struct Modifiers {
    /// The `int4` of `convert_int4`.
    pub named: Option<Number>,
    /// The 4 of `vload4`.
    pub lanes: Option<u8>,
    /// The `float` of `__builtin_sinf`.
    pub scalar: Option<Scalar>,
    pub saturates: bool,
    pub rounding: Option<Rounding>,
    /// Whether the name starts with `work_group_` or `sub_group_`.
    pub scope: Option<Scope>,
    /// The name goes on with `non_uniform_`, so some items of the sub-group may be missing.
    pub is_non_uniform: bool,
    /// The rest of `sub_group_reduce_add`.
    pub fold: Option<(GroupMode, GroupOp)>,
    /// The fold is of truth values.
    pub is_logical: bool,
}

impl Modifiers {
    /// Reads the end of a conversion's name, such as `int4_sat_rte`.
    pub(crate) fn of_conversion(name: &str) -> Modifiers {
        let mut modifiers = Modifiers::default();
        let rest = strip_rounding(name, &mut modifiers);
        let named = Number::from_name(rest.strip_suffix("_sat").unwrap_or(rest));
        Modifiers { named, lanes: named.map(|named| named.lanes), saturates: rest.ends_with("_sat"), ..modifiers }
    }
}

/// All overloads of one name.
#[derive(Clone, Copy)]
pub struct Builtin {
    pub(crate) row: &'static Row,
    pub(crate) modifiers: Modifiers,
}

impl Builtin {
    pub fn find(name: &str) -> Option<Builtin> {
        let mut modifiers = Modifiers::default();
        let row = table::find(name).or_else(|| table::find(stem(name, &mut modifiers)?))?;
        if name.starts_with("sub_group_") {
            modifiers.scope = Some(Scope::SubGroup);
            modifiers.is_non_uniform = name.starts_with("sub_group_non_uniform_");
        }
        Some(Builtin { row, modifiers })
    }

    /// The declarations of its overloads, given the name that it was found by.
    pub fn describe(self, name: &str) -> impl Iterator<Item = String> {
        self.signatures().map(move |signature| signature.describe(name, self.row.types))
    }

    pub(crate) fn signatures(self) -> impl Iterator<Item = Signature> {
        self.row.signatures.split(' ').map(Signature)
    }
}

/// The row's name for a name that has modifiers. In a row, `#` stands for them.
fn stem<'a>(name: &'a str, modifiers: &mut Modifiers) -> Option<&'a str> {
    if let Some(rest) = name.strip_prefix("convert_") {
        *modifiers = Modifiers::of_conversion(rest);
        let named = modifiers.named?;
        return (named.scalar != Scalar::Bool && !(modifiers.saturates && named.scalar.is_float()))
            .then_some("convert_#");
    }
    if let Some(rest) = name.strip_prefix("as_") {
        modifiers.named = Some(match rest {
            "size_t" | "uintptr_t" => Scalar::ULong.by(1),
            "ptrdiff_t" | "intptr_t" => Scalar::Long.by(1),
            _ => Number::from_name(rest).filter(|named| named.scalar != Scalar::Bool)?,
        });
        return Some("as_#");
    }
    if name.starts_with("vload") || name.starts_with("vstore") {
        let (stem, lanes) = split_lanes(strip_rounding(name, modifiers))?;
        modifiers.lanes = Some(lanes);
        return match (stem, modifiers.rounding) {
            ("vload", None) => Some("vload#"),
            ("vstore", None) => Some("vstore#"),
            ("vload_half", None) => Some("vload_half#"),
            ("vloada_half", None) => Some("vloada_half#"),
            ("vstore_half", _) => Some("vstore_half#"),
            ("vstorea_half", _) => Some("vstorea_half#"),
            _ => None,
        };
    }
    if let Some(rest) = name.strip_prefix("__builtin_") {
        return typed_overflow(rest, modifiers).or_else(|| c_function(rest, modifiers));
    }
    if let Some(rest) = name.strip_prefix("work_group_") {
        return group_fold(rest, modifiers).then_some("work_group_#");
    }
    let rest = name.strip_prefix("sub_group_")?;
    group_fold(rest.strip_prefix("non_uniform_").unwrap_or(rest), modifiers).then_some("sub_group_#")
}

fn strip_rounding<'a>(name: &'a str, modifiers: &mut Modifiers) -> &'a str {
    let (rest, rounding) = match name.rsplit_once('_') {
        Some((rest, "rte")) => (rest, Rounding::Nearest),
        Some((rest, "rtz")) => (rest, Rounding::TowardZero),
        Some((rest, "rtp")) => (rest, Rounding::Up),
        Some((rest, "rtn")) => (rest, Rounding::Down),
        _ => return name,
    };
    modifiers.rounding = Some(rounding);
    rest
}

/// Such as `uaddl_overflow`, which adds `ulong`s.
fn typed_overflow(name: &str, modifiers: &mut Modifiers) -> Option<&'static str> {
    let (operation, length) = name.strip_suffix("_overflow")?.strip_prefix(['s', 'u'])?.split_at_checked(3)?;
    let bits = match length {
        "" => 32,
        "l" | "ll" => 64,
        _ => return None,
    };
    modifiers.scalar = Some(Scalar::integer(bits, name.starts_with('s')));
    table::find(&format!("__builtin_{operation}_overflow")).map(|row| row.name)
}

/// Clang's names for C's functions: `sin` takes a `double`, and `sinf` a `float`.
fn c_function<'a>(name: &'a str, modifiers: &mut Modifiers) -> Option<&'a str> {
    let opencl_name = |name| match name {
        "nearbyint" | "roundeven" => "rint",
        "scalbn" => "ldexp",
        "powi" => "pown",
        other => other,
    };
    if let Some(rest) = name.strip_prefix("elementwise_") {
        return Some(opencl_name(rest));
    }
    if name.starts_with("is") || matches!(name, "signbit" | "printf") {
        return Some(name);
    }
    [("", Scalar::Double), ("f", Scalar::Float), ("f16", Scalar::Half)].into_iter().find_map(|(suffix, scalar)| {
        let stem = opencl_name(name.strip_suffix(suffix)?);
        modifiers.scalar = Some(scalar);
        // C's `nan` takes a string, and is the front end's concern.
        table::find(stem).map(|_| stem).filter(|&stem| stem != "nan")
    })
}

fn group_fold(name: &str, modifiers: &mut Modifiers) -> bool {
    modifiers.is_logical = name.contains("logical_");
    modifiers.scalar = modifiers.is_logical.then_some(Scalar::Int);
    let name = name.replace("logical_", "");
    let Some((mode, operation)) = name.rsplit_once('_') else { return false };
    let operation = GroupOp::from_keyword(operation).filter(|_| !operation.starts_with('u'));
    modifiers.fold = GroupMode::from_keyword(mode).zip(operation);
    modifiers.fold.is_some()
}

/// The name of every builtin that is written as it stands in the table.
pub fn names() -> impl Iterator<Item = &'static str> {
    table::rows().map(|row| row.name).filter(|name| !name.ends_with('#'))
}

/// Each builtin's name with a readable declaration, once for each signature. A family such as `vloadn`
/// has the stem that its names start with.
pub fn signatures() -> impl Iterator<Item = (&'static str, String)> {
    table::rows().flat_map(|row| {
        let stem = row.name.trim_end_matches('#');
        let placeholder = match row.name {
            "convert_#" | "as_#" => "type",
            "work_group_#" | "sub_group_#" => "reduce_add",
            _ => "n",
        };
        let shown = row.name.replace('#', placeholder);
        row.signatures.split(' ').map(move |signature| (stem, Signature(signature).describe(&shown, row.types)))
    })
}
