//! Conversions: those that C makes by itself, casts, and vector literals.

use builtins::{Number, Scalar};
use c_preprocess::report::{Checked, Reported};
use c_preprocess::token::At;
use ir::AddressSpace;

use crate::program::{ExprId, ExprKind};
use crate::types::{Qualified, Ty};
use crate::{Checker, VectorConversion, reject};

/// Whether a pointer into `inner` is also one into `outer`.
pub(crate) fn is_within(inner: Qualified, outer: Qualified) -> bool {
    inner.space == outer.space
        || outer.space == Some(AddressSpace::Generic) && inner.space != Some(AddressSpace::Constant)
}

/// The type in which C combines two scalars.
pub(crate) fn common_scalar(left: Scalar, right: Scalar) -> Scalar {
    left.max(right).max(Scalar::Int)
}

impl Checker<'_, '_> {
    /// Converts without asking whether that is allowed.
    pub(crate) fn convert(&mut self, value: ExprId, to: Ty) -> ExprId {
        match self.program.exprs[value].kind {
            _ if self.type_of(value) == to => value,
            // A comparison that went to `int` comes back as it was.
            ExprKind::Convert(inner)
                if to == Ty::BOOL && self.type_of(inner) == to && self.type_of(value).is_integer() =>
            {
                inner
            }
            _ => self.node(ExprKind::Convert(value), to, self.at(value)),
        }
    }

    /// C's integer promotion, which leaves vectors alone.
    pub(crate) fn promote(&mut self, value: ExprId) -> ExprId {
        let value = self.value(value);
        match self.type_of(value) {
            Ty::Number(Number { scalar, lanes: 1 }) if scalar < Scalar::Int => self.convert(value, Ty::INT),
            _ => value,
        }
    }

    /// A scalar as a `bool`.
    pub(crate) fn truth(&mut self, value: ExprId) -> Checked<ExprId> {
        let value = self.value(value);
        match self.type_of(value) {
            Ty::Number(Number { lanes: 1, .. }) | Ty::Pointer(_) => Ok(self.convert(value, Ty::BOOL)),
            ty => {
                let advice = if ty.vector().is_some() { "; use 'any' or 'all'" } else { "" };
                reject!(self, self.at(value), "a condition needs a scalar type ('{}' invalid){advice}", self.spell(ty))
            }
        }
    }

    /// Whether it is a null pointer constant.
    pub fn is_null(&self, value: ExprId) -> bool {
        let ty = self.type_of(value);
        let is_untyped =
            ty.is_integer() || self.program.types.pointee(ty).is_some_and(|pointee| pointee.ty == Ty::Void);
        is_untyped && self.constant_of(value) == Some(0)
    }

    /// Converts as by assignment. `action` says what is being done, for a diagnostic.
    pub(crate) fn coerce(&mut self, value: ExprId, to: Ty, action: &str) -> Checked<ExprId> {
        let value = self.value(value);
        let from = self.type_of(value);
        let at = self.at(value);
        let problem = match (from, to) {
            _ if from == to => return Ok(value),
            (_, Ty::Invalid) => return Err(Reported),
            (Ty::Number(from), Ty::Number(to)) => match self.number_conversion(from, to, false) {
                VectorConversion::Plain => {
                    self.warn_if_changed(value, to.scalar);
                    None
                }
                VectorConversion::Mask => return Ok(self.spread_truth(value, to)),
                VectorConversion::Refused(advice) => Some(advice),
            },
            (_, Ty::Pointer(_) | Ty::Event) if self.is_null(value) => None,
            (Ty::Pointer(_), Ty::BOOL) => None,
            (Ty::Pointer(_), Ty::Pointer(_)) => self.check_pointers(from, to, action, at),
            (_, Ty::Sampler) if self.known_integer(value).is_some() => None,
            _ => Some(String::new()),
        };
        if let Some(detail) = problem {
            reject!(self, at, "{action} '{}' from incompatible type '{}'{detail}", self.spell(to), self.spell(from));
        }
        Ok(self.convert(value, to))
    }

    /// C converts any scalar to any other. Vectors are the dialect's concern.
    fn number_conversion(&self, from: Number, to: Number, is_cast: bool) -> VectorConversion {
        if from.is_vector() || to.is_vector() {
            self.dialect.vector_conversion(from, to, is_cast)
        } else {
            VectorConversion::Plain
        }
    }

    /// True fills a vector of integers with -1.
    fn spread_truth(&mut self, truth: ExprId, vector: Number) -> ExprId {
        let one = self.convert(truth, Ty::scalar(vector.scalar));
        let lane = if vector.scalar.is_float() { one } else { self.negate(one, self.at(truth)) };
        self.convert(lane, Ty::Number(vector))
    }

    fn warn_if_changed(&mut self, value: ExprId, to: Scalar) {
        let fits =
            |number: i64| to == Scalar::Bool || to.bits() == 64 || (-1..=1).contains(&(number >> (to.bits() - 1)));
        if let Some(number) = self.known_integer(value).filter(|&number| !to.is_float() && !fits(number)) {
            let message = format!("implicit conversion to '{}' changes the value {number}", to.name());
            self.warn("constant-conversion", self.at(value), message);
        }
    }

    /// Warns of a doubtful conversion between pointers, and says what is wrong with one that is not allowed.
    fn check_pointers(&mut self, from: Ty, to: Ty, action: &str, at: At) -> Option<String> {
        let (source, target) = self.program.types.pointee(from).zip(self.program.types.pointee(to))?;
        if !is_within(source, target) {
            let is_private = target.space == Some(AddressSpace::Private);
            let advice = if is_private { self.settings.private_pointer_advice } else { "" };
            return Some(format!(", which changes the address space of the pointer{advice}"));
        }
        let inner_spaces = |outer: Qualified| {
            let inner = |pointer: &Qualified| self.program.types.pointee(pointer.ty);
            std::iter::successors(inner(&outer), inner).map(|pointee| pointee.space)
        };
        if inner_spaces(source).zip(inner_spaces(target)).any(|(from, to)| from != to) {
            return Some(", which changes the address space of a nested pointer".to_owned());
        }
        let stored = |pointee: Qualified| self.program.types.layout(pointee.ty).stored;
        let drops_const = source.is_const && !target.is_const && target.space != Some(AddressSpace::Constant);
        let (name, remark) = if source.ty != target.ty && source.ty != Ty::Void && target.ty != Ty::Void {
            match source.ty.is_integer() && stored(source) == stored(target) {
                true => ("pointer-sign", "converts between pointers to integer types with different sign"),
                false => ("incompatible-pointer-types", "converts between incompatible pointer types"),
            }
        } else if drops_const || source.is_volatile && !target.is_volatile {
            ("incompatible-pointer-types-discards-qualifiers", "discards qualifiers")
        } else {
            return None;
        };
        self.warn(name, at, format!("{action} '{}' from '{}' {remark}", self.spell(to), self.spell(from)));
        None
    }

    pub(crate) fn cast(&mut self, value: ExprId, to: Ty, at: At) -> Checked<ExprId> {
        let value = self.value(value);
        let from = self.type_of(value);
        let types = &self.program.types;
        let problem = match (from, to) {
            (_, Ty::Void) => None,
            _ if from == to => None,
            (Ty::Number(from), Ty::Number(to)) => match self.number_conversion(from, to, true) {
                VectorConversion::Plain => None,
                VectorConversion::Mask => return Ok(self.spread_truth(value, to)),
                VectorConversion::Refused(advice) => Some(advice),
            },
            (_, Ty::Pointer(_) | Ty::Event) if self.is_null(value) => None,
            (Ty::Pointer(_), Ty::Pointer(_)) => (types.pointee(from).zip(types.pointee(to)))
                .filter(|&(source, target)| !is_within(source, target) && !is_within(target, source))
                .map(|_| ", which changes the address space of the pointer".to_owned()),
            (Ty::Pointer(_), _) if to.is_integer() => None,
            (_, Ty::Pointer(_)) if from.is_integer() => None,
            (_, Ty::Sampler) if self.known_integer(value).is_some() => None,
            _ => Some(String::new()),
        };
        if let Some(detail) = problem {
            reject!(self, at, "invalid cast from '{}' to '{}'{detail}", self.spell(from), self.spell(to));
        }
        Ok(self.node(ExprKind::Convert(value), to, at))
    }

    /// `(float4)(a, b.xy, c)`
    pub(crate) fn vector_literal(&mut self, vector: Number, mut parts: Vec<ExprId>, at: At) -> Checked<ExprId> {
        if let [only] = parts[..] {
            // Only a cast makes -1 of true.
            let only = if self.type_of(only) == Ty::BOOL { self.promote(only) } else { only };
            return self.cast(only, Ty::Number(vector), at);
        }
        let mut lanes = 0;
        for part in &mut parts {
            let part_lanes = self.type_of(*part).number().map_or(1, |number| number.lanes);
            *part = self.coerce(*part, Ty::Number(vector.scalar.by(part_lanes)), "initializing")?;
            lanes += usize::from(part_lanes);
        }
        if lanes != usize::from(vector.lanes) {
            let amount = if lanes < vector.lanes.into() { "few" } else { "many" };
            reject!(
                self,
                at,
                "too {amount} elements in vector initialization (expected {}, have {lanes})",
                vector.lanes
            );
        }
        let first =
            self.constant_of(parts[0]).filter(|&bits| parts.iter().all(|&part| self.constant_of(part) == Some(bits)));
        Ok(self.node(first.map_or(ExprKind::Compose(parts.into()), ExprKind::Constant), Ty::Number(vector), at))
    }
}
