//! `__attribute__((...))`

use ir::{Align, Inlining};

use super::{Parser, reject};
use crate::types::{Qualified, Ty};
use c_preprocess::report::Checked;
use c_preprocess::token::{At, Kind};

/// Hints, promises and what concerns only diagnostics. Any other attribute that has no effect gets a warning.
const SAFE_TO_DROP: &str = "work_group_size_hint vec_type_hint nosvm unused used const pure nothrow noreturn \
    convergent noduplicate deprecated may_alias nonnull warn_unused_result fallthrough hot cold visibility \
    nodebug maybe_undef annotate format";

/// Those that clang follows and we do not.
const UNSUPPORTED: &str = "endian flatten weak";

const HEEDED: &str = "aligned packed overloadable always_inline noinline optnone reqd_work_group_size \
    intel_reqd_sub_group_size amdgpu_flat_work_group_size amdgpu_waves_per_eu amdgpu_num_vgpr amdgpu_num_sgpr \
    ext_vector_type vector_size opencl_unroll_hint";

fn is_listed(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

/// `__name__` is another spelling of `name`.
fn plain_name(name: &str) -> &str {
    name.strip_prefix("__").and_then(|name| name.strip_suffix("__")).unwrap_or(name)
}

pub(crate) fn is_known_attribute(name: &str) -> bool {
    [HEEDED, SAFE_TO_DROP, UNSUPPORTED].iter().any(|list| is_listed(list, plain_name(name)))
}

#[derive(Clone, Copy, Default)]
pub(super) struct Attributes {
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
    /// `opencl_unroll_hint`'s count, or 0 without one.
    pub unroll: Option<u32>,
    vector: Option<(VectorSize, At)>,
}

impl Attributes {
    /// Adds what one declaration of a function says to what the earlier ones did.
    pub(super) fn apply_to_function(&self, kept: &mut ir::Attributes) {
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

impl Parser<'_, '_> {
    /// Adds any attributes that come next.
    #[inline]
    pub(super) fn attributes(&mut self, attributes: &mut Attributes) -> Checked {
        while self.eat(Kind::Attribute) {
            self.attribute_list(attributes)?;
        }
        Ok(())
    }

    fn attribute_list(&mut self, attributes: &mut Attributes) -> Checked {
        self.expect(Kind::OpenParen)?;
        self.expect(Kind::OpenParen)?;
        loop {
            if self.peek().is_word() {
                self.attribute(attributes)?;
            }
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::CloseParen)?;
        self.expect(Kind::CloseParen).map(drop)
    }

    fn attribute(&mut self, attributes: &mut Attributes) -> Checked {
        let at = self.advance();
        let name = plain_name(self.spelling(at));
        if !is_listed(HEEDED, name) {
            if matches!(name, "address_space" | "mode" | "cleanup" | "alias") {
                reject!(self, at, "the attribute '{name}' is not supported");
            }
            if is_listed(UNSUPPORTED, name) {
                self.warn("ignored-attributes", at, format!("the attribute '{name}' is ignored"));
            } else if !is_listed(SAFE_TO_DROP, name) {
                self.warn("unknown-attributes", at, format!("unknown attribute '{name}' ignored"));
            }
            self.skip_parentheses();
            return Ok(());
        }
        match (name, &self.attribute_arguments(name)?[..]) {
            ("aligned", []) => attributes.align = Some(Align::of(16)),
            ("aligned", &[bytes]) => attributes.align = attributes.align.max(Some(self.alignment(bytes.into(), at)?)),
            ("packed", []) => attributes.is_packed = true,
            ("overloadable", []) => attributes.is_overloadable = true,
            ("always_inline", []) => attributes.inlining = Inlining::Always,
            ("noinline", []) => attributes.inlining = Inlining::Never,
            ("reqd_work_group_size", &[x, y, z]) => attributes.required_group_size = Some([x, y, z]),
            ("amdgpu_flat_work_group_size", &[_, most]) => attributes.max_group_size = Some(most),
            ("intel_reqd_sub_group_size", &[size]) => attributes.required_sub_group_size = Some(size),
            ("optnone", []) => attributes.refuses_optimization = true,
            ("amdgpu_waves_per_eu", &[fewest]) => attributes.waves = Some([fewest, 0]),
            ("amdgpu_waves_per_eu", &[fewest, most]) => attributes.waves = Some([fewest, most]),
            ("amdgpu_num_vgpr", &[count]) => attributes.vgprs = Some(count),
            ("amdgpu_num_sgpr", &[count]) => attributes.sgprs = Some(count),
            ("ext_vector_type", &[lanes]) => attributes.vector = Some((VectorSize::Lanes(lanes), at)),
            ("vector_size", &[bytes]) => attributes.vector = Some((VectorSize::Bytes(bytes), at)),
            ("opencl_unroll_hint", count @ ([] | [_])) => attributes.unroll = Some(count.first().copied().unwrap_or(0)),
            _ => reject!(self, at, "wrong number of arguments to the attribute '{name}'"),
        }
        Ok(())
    }

    fn attribute_arguments(&mut self, name: &str) -> Checked<Vec<u32>> {
        let mut arguments = Vec::new();
        if !self.eat(Kind::OpenParen) || self.eat(Kind::CloseParen) {
            return Ok(arguments);
        }
        loop {
            let at = self.here();
            match u32::try_from(self.integer_constant()?) {
                Ok(value @ 1..) => arguments.push(value),
                Ok(0) if matches!(name, "amdgpu_waves_per_eu" | "amdgpu_num_vgpr" | "amdgpu_num_sgpr") => {
                    arguments.push(0)
                }
                _ => reject!(self, at, "the attribute '{name}' needs a positive integer"),
            }
            if !self.eat(Kind::Comma) {
                return self.expect(Kind::CloseParen).map(|_| arguments);
            }
        }
    }

    pub(super) fn alignment(&mut self, bytes: u64, at: At) -> Checked<Align> {
        if !bytes.is_power_of_two() || bytes > 1 << 16 {
            reject!(self, at, "requested alignment is not a power of 2 up to 65536");
        }
        Ok(Align::of(bytes))
    }

    pub(super) fn skip_parentheses(&mut self) {
        let mut depth = u32::from(self.eat(Kind::OpenParen));
        while depth > 0 && self.peek() != Kind::End {
            depth = depth + u32::from(self.peek() == Kind::OpenParen) - u32::from(self.peek() == Kind::CloseParen);
            self.advance();
        }
    }

    /// Makes a scalar the vector that the attributes ask for, if they do.
    pub(super) fn vectorize(&mut self, ty: Qualified, attributes: &mut Attributes) -> Checked<Qualified> {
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
