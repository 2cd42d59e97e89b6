//! Calls of names that the program has not declared: the dialect's builtins, and those of GNU C and clang that no
//! signature describes.

use builtins::{Builtin, Scalar};
use c_preprocess::report::Checked;
use c_preprocess::token::{At, Kind};
use c_syntax::tree::{Expr, GenericCase, SpecialForm};

use crate::program::ExprId;
use crate::types::{Qualified, Ty};
use crate::{BuiltinFunction, Checker, reject};

/// A builtin of every dialect.
#[derive(Clone, Copy)]
enum Common {
    Float(Scalar, f64),
    Assume,
    AssumeAligned,
    IsConstant,
    ShuffleVector,
}

fn common_builtin(name: &str) -> Option<Common> {
    Some(match name.strip_prefix("__builtin_")? {
        "inff" | "huge_valf" => Common::Float(Scalar::Float, f64::INFINITY),
        "inf" | "huge_val" => Common::Float(Scalar::Double, f64::INFINITY),
        "nanf" => Common::Float(Scalar::Float, f64::NAN),
        "nan" => Common::Float(Scalar::Double, f64::NAN),
        "assume" => Common::Assume,
        "assume_aligned" => Common::AssumeAligned,
        "constant_p" => Common::IsConstant,
        "shufflevector" => Common::ShuffleVector,
        _ => return None,
    })
}

/// Whether every dialect has a builtin of this name.
pub fn is_common_builtin(name: &str) -> bool {
    common_builtin(name).is_some() || c_syntax::is_special_form(name)
}

impl Checker<'_, '_> {
    /// Checks a call, if the name at `at` is that of a builtin.
    pub(super) fn builtin_call(&mut self, arguments: &[&Expr<'_>], at: At) -> Option<Checked<ExprId>> {
        let name = self.spelling(at);
        if let Some(builtin) = self.dialect.builtin(name) {
            return Some(
                self.expression_values(arguments).and_then(|values| self.call_of_dialect(builtin, values, at)),
            );
        }
        let builtin = common_builtin(name)?;
        Some(self.expression_values(arguments).and_then(|values| self.call_common(builtin, &values, at)))
    }

    #[inline(never)]
    fn call_of_dialect(&mut self, builtin: BuiltinFunction, arguments: Vec<ExprId>, at: At) -> Checked<ExprId> {
        match builtin {
            BuiltinFunction::Table(builtin) => self.call_builtin(builtin, arguments, at),
            BuiltinFunction::Narrow(space) => {
                let pointer = self.only_argument(&arguments, at)?;
                self.narrow_pointer(pointer, space, at)
            }
        }
    }

    #[inline(never)]
    fn call_common(&mut self, builtin: Common, arguments: &[ExprId], at: At) -> Checked<ExprId> {
        match builtin {
            Common::Float(scalar, value) => Ok(self.constant(Ty::scalar(scalar), scalar.ir().encode_float(value), at)),
            Common::Assume => {
                // As in clang, the promise is checked but never evaluated.
                self.only_argument(arguments, at)?;
                let nothing = self.constant(Ty::INT, 0, at);
                self.cast(nothing, Ty::Void, at)
            }
            Common::AssumeAligned => self.assume_aligned(arguments, at),
            Common::IsConstant => {
                let value = self.only_argument(arguments, at)?;
                Ok(self.constant(Ty::INT, self.constant_of(value).is_some().into(), at))
            }
            Common::ShuffleVector => self.shuffle_vector(arguments, at),
        }
    }

    fn only_argument(&mut self, arguments: &[ExprId], at: At) -> Checked<ExprId> {
        match *arguments {
            [only] => Ok(only),
            _ => reject!(self, at, "wrong number of arguments to '{}'", self.spelling(at)),
        }
    }

    /// `(pointer, constants...)` gives the pointer, to `void`. We have no use for the promise.
    fn assume_aligned(&mut self, arguments: &[ExprId], at: At) -> Checked<ExprId> {
        if let &[pointer, ref promises @ ..] = arguments
            && let Some(pointee) = self.pointee(self.type_of(pointer))
            && matches!(promises.len(), 1 | 2)
        {
            for &number in promises {
                self.constant_value(number)?;
            }
            let ty = self.program.types.pointer(Qualified { space: pointee.space, ..Ty::Void.into() });
            return self.cast(pointer, ty, at);
        }
        reject!(self, at, "'{}' needs a pointer, an alignment and perhaps an offset", self.spelling(at))
    }

    #[inline(never)]
    pub(super) fn special_form(&mut self, form: &SpecialForm<'_>, at: At) -> Checked<ExprId> {
        match *form {
            SpecialForm::Generic { value, cases } => self.generic_selection(value, cases, at),
            SpecialForm::Choose { condition, if_true, if_false } => {
                // The one that is chosen keeps its type, and stays an lvalue.
                let condition = self.expression(condition)?;
                let if_true = self.expression(if_true)?;
                let if_false = self.expression(if_false)?;
                Ok(if self.constant_value(condition)? != 0 { if_true } else { if_false })
            }
            SpecialForm::AsType { value, ty } | SpecialForm::ConvertVector { value, ty } => {
                let prefix = if matches!(form, SpecialForm::AsType { .. }) { "as_" } else { "convert_" };
                let value = self.expression_value(value)?;
                let ty = self.type_name(ty)?.ty;
                self.call_named_for_type(prefix, ty, value, at)
            }
            SpecialForm::BitCast { ty, value } => {
                let ty = self.type_name(ty)?.ty;
                let value = self.expression_value(value)?;
                self.call_named_for_type("as_", ty, value, at)
            }
            SpecialForm::TypesCompatible(first, second) => {
                // The outermost qualifiers do not count.
                let first = self.type_name(first)?.ty;
                let second = self.type_name(second)?.ty;
                let types = &self.program.types;
                let is_same = first == second || types.completes(first, second) || types.completes(second, first);
                Ok(self.constant(Ty::INT, is_same.into(), at))
            }
            SpecialForm::OffsetOf(member) => {
                let member = self.expression(member)?;
                let address = self.prefix_operator(Kind::Ampersand, member, at)?;
                self.cast(address, Ty::SIZE, at)
            }
            SpecialForm::ObjectAtZero(ty) => {
                let ty = self.type_name(ty)?;
                let pointer = self.program.types.pointer(ty);
                let null = self.constant(pointer, 0, at);
                self.dereference(null, at)
            }
        }
    }

    fn generic_selection(&mut self, value: &Expr<'_>, cases: &[GenericCase<'_>], at: At) -> Checked<ExprId> {
        let value = self.expression_value(value)?;
        let wanted = self.type_of(value);
        let mut chosen = None;
        for case in cases {
            let fits = match case.ty {
                Some(ty) => self.type_name(ty)?.ty == wanted,
                None => chosen.is_none(),
            };
            let result = self.expression(case.result)?;
            if fits {
                chosen = Some(result);
            }
        }
        chosen.ok_or_else(|| self.error(at, format!("'_Generic' has no case for '{}'", self.spell(wanted))))
    }

    /// Calls the builtin whose name is the prefix and the type, such as `as_float4`.
    fn call_named_for_type(&mut self, prefix: &str, ty: Ty, value: ExprId, at: At) -> Checked<ExprId> {
        match Builtin::find(&[prefix, &self.spell(ty)].concat()) {
            Some(builtin) => self.call_builtin(builtin, vec![value], at),
            None => reject!(self, at, "'{}' needs a scalar or vector type", self.spelling(at)),
        }
    }
}
