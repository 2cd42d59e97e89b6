//! `__attribute__((...))`

use c_preprocess::report::Checked;
use c_preprocess::token::At;
use c_syntax::tree::Attribute;
use ir::{Align, Inlining, Unroll};

use crate::statement::unroll_times;
use crate::types::{Qualified, Ty};
use crate::{Checker, Dialect, reject};

/// What an attribute means, whatever a language calls it.
#[derive(Clone, Copy, PartialEq)]
pub enum AttributeKind {
    Aligned,
    Packed,
    Overloadable,
    AlwaysInline,
    NoInline,
    NoOptimization,
    VectorLanes,
    VectorBytes,
    RequiredGroupSize,
    GroupSizeRange,
    RequiredSubGroupSize,
    WavesPerSimd,
    Vgprs,
    Sgprs,
    UnrollHint,
    /// A hint, a promise, or what concerns only diagnostics. It is dropped in silence.
    Harmless,
    /// Clang follows it and we do not, so it gets a warning.
    Ignored,
}

/// The program would be wrong without these, so they are errors.
const REFUSED: [&str; 4] = ["address_space", "mode", "cleanup", "alias"];

const LARGEST_ALIGNMENT: u64 = 65536;

/// The meaning of an attribute of GNU C, of clang or of the dialect.
pub fn attribute_kind(dialect: &dyn Dialect, name: &str) -> Option<AttributeKind> {
    Some(match plain_name(name) {
        "aligned" => AttributeKind::Aligned,
        "packed" => AttributeKind::Packed,
        "overloadable" => AttributeKind::Overloadable,
        "always_inline" => AttributeKind::AlwaysInline,
        "noinline" => AttributeKind::NoInline,
        "optnone" => AttributeKind::NoOptimization,
        "ext_vector_type" => AttributeKind::VectorLanes,
        "vector_size" => AttributeKind::VectorBytes,
        "amdgpu_flat_work_group_size" => AttributeKind::GroupSizeRange,
        "amdgpu_waves_per_eu" => AttributeKind::WavesPerSimd,
        "amdgpu_num_vgpr" => AttributeKind::Vgprs,
        "amdgpu_num_sgpr" => AttributeKind::Sgprs,
        "unused" | "used" | "const" | "pure" | "nothrow" | "noreturn" | "convergent" | "noduplicate" | "deprecated"
        | "may_alias" | "nonnull" | "warn_unused_result" | "fallthrough" | "hot" | "cold" | "visibility"
        | "nodebug" | "maybe_undef" | "annotate" | "format" => AttributeKind::Harmless,
        "flatten" | "weak" => AttributeKind::Ignored,
        other => return dialect.attribute(other),
    })
}

/// `__name__` is another spelling of `name`.
fn plain_name(name: &str) -> &str {
    name.strip_prefix("__").and_then(|name| name.strip_suffix("__")).unwrap_or(name)
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Attributes {
    pub align: Option<Align>,
    pub is_packed: bool,
    pub is_overloadable: bool,
    pub inlining: Inlining,
    pub required_group_size: Option<[u32; 3]>,
    max_group_size: Option<u32>,
    required_sub_group_size: Option<u32>,
    refuses_optimization: bool,
    /// The fewest and the most waves for each SIMD of an AMD processor. 0 sets no limit, here and in the next two.
    waves: Option<[u32; 2]>,
    vgprs: Option<u32>,
    sgprs: Option<u32>,
    pub unroll: Option<Unroll>,
    vector: Option<(VectorSize, At)>,
}

impl Attributes {
    /// Adds what one declaration of a function says to what the earlier ones did.
    pub(crate) fn apply_to_function(&self, kept: &mut ir::Attributes) {
        kept.required_group_size = self.required_group_size.or(kept.required_group_size);
        kept.max_group_size = self.max_group_size.or(kept.max_group_size);
        kept.required_sub_group_size = self.required_sub_group_size.or(kept.required_sub_group_size);
        kept.refuses_optimization |= self.refuses_optimization;
        if self.inlining != Inlining::Allowed {
            kept.inlining = self.inlining;
        }
        match self.waves {
            Some([fewest, 0]) => kept.set_string("amdgpu-waves-per-eu", &fewest.to_string()),
            Some([fewest, most]) => kept.set_string("amdgpu-waves-per-eu", &format!("{fewest},{most}")),
            None => {}
        }
        for (key, count) in [("amdgpu-num-vgpr", self.vgprs), ("amdgpu-num-sgpr", self.sgprs)] {
            if let Some(count) = count {
                kept.set_string(key, &count.to_string());
            }
        }
    }
}

#[derive(Clone, Copy)]
enum VectorSize {
    Lanes(u32),
    Bytes(u32),
}

impl Checker<'_, '_> {
    /// Adds what the list says to `attributes`.
    #[inline]
    pub(crate) fn attributes(&mut self, list: &[Attribute<'_>], attributes: &mut Attributes) -> Checked {
        for source in list {
            self.attribute(source, attributes)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn attribute(&mut self, source: &Attribute<'_>, attributes: &mut Attributes) -> Checked {
        let at = source.at;
        let name = plain_name(self.spelling(at));
        match attribute_kind(self.dialect, self.spelling(at)) {
            None if REFUSED.contains(&name) => reject!(self, at, "the attribute '{name}' is not supported"),
            None => self.warn("unknown-attributes", at, format!("unknown attribute '{name}' ignored")),
            Some(AttributeKind::Ignored) => {
                self.warn("ignored-attributes", at, format!("the attribute '{name}' is ignored"))
            }
            Some(AttributeKind::Harmless) => {}
            Some(kind) => self.apply_attribute(source, kind, name, attributes)?,
        }
        Ok(())
    }

    fn apply_attribute(
        &mut self,
        source: &Attribute<'_>,
        kind: AttributeKind,
        name: &str,
        attributes: &mut Attributes,
    ) -> Checked {
        use AttributeKind::*;
        let allows_zero = matches!(kind, WavesPerSimd | Vgprs | Sgprs);
        let mut arguments = Vec::new();
        for argument in source.arguments {
            match u32::try_from(self.integer_constant(argument.value)?) {
                Ok(value) if value > 0 || allows_zero => arguments.push(value),
                _ => reject!(self, argument.start, "the attribute '{name}' needs a positive integer"),
            }
        }
        let at = source.at;
        match (kind, &arguments[..]) {
            (Aligned, []) => attributes.align = Some(Align::of(16)),
            (Aligned, &[bytes]) => attributes.align = attributes.align.max(Some(self.alignment(bytes.into(), at)?)),
            (Packed, []) => attributes.is_packed = true,
            (Overloadable, []) => attributes.is_overloadable = true,
            (AlwaysInline, []) => attributes.inlining = Inlining::Always,
            (NoInline, []) => attributes.inlining = Inlining::Never,
            (NoOptimization, []) => attributes.refuses_optimization = true,
            (VectorLanes, &[lanes]) => attributes.vector = Some((VectorSize::Lanes(lanes), at)),
            (VectorBytes, &[bytes]) => attributes.vector = Some((VectorSize::Bytes(bytes), at)),
            (RequiredGroupSize, &[x, y, z]) => attributes.required_group_size = Some([x, y, z]),
            (GroupSizeRange, &[_, most]) => attributes.max_group_size = Some(most),
            (RequiredSubGroupSize, &[size]) => attributes.required_sub_group_size = Some(size),
            (WavesPerSimd, &[fewest]) => attributes.waves = Some([fewest, 0]),
            (WavesPerSimd, &[fewest, most]) => attributes.waves = Some([fewest, most]),
            (Vgprs, &[count]) => attributes.vgprs = Some(count),
            (Sgprs, &[count]) => attributes.sgprs = Some(count),
            (UnrollHint, []) => attributes.unroll = Some(Unroll::Full),
            (UnrollHint, &[count]) => attributes.unroll = Some(unroll_times(count)),
            _ => reject!(self, at, "wrong number of arguments to the attribute '{name}'"),
        }
        Ok(())
    }

    pub(crate) fn alignment(&mut self, bytes: u64, at: At) -> Checked<Align> {
        if !bytes.is_power_of_two() || bytes > LARGEST_ALIGNMENT {
            reject!(self, at, "requested alignment is not a power of 2 up to {LARGEST_ALIGNMENT}");
        }
        Ok(Align::of(bytes))
    }

    /// Makes a scalar the vector that the attributes ask for, if they do.
    pub(crate) fn vectorize(&mut self, ty: Qualified, attributes: &mut Attributes) -> Checked<Qualified> {
        let Some((size, at)) = attributes.vector.take() else { return Ok(ty) };
        let Some(number) = ty.ty.number().filter(|number| !number.is_vector() && ty.ty != Ty::BOOL) else {
            reject!(self, at, "invalid vector element type '{}'", self.spell(ty));
        };
        let lanes = match size {
            VectorSize::Lanes(lanes) => lanes,
            VectorSize::Bytes(bytes) => bytes / number.size() as u32,
        };
        if !matches!(lanes, 2..=4 | 8 | 16) {
            reject!(self, at, "a vector has 2, 3, 4, 8 or 16 elements, not {lanes}");
        }
        Ok(Qualified { ty: Ty::Number(number.scalar.by(lanes as u8)), ..ty })
    }
}
