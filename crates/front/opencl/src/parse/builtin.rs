//! Calls of builtins. Those that take types, or that no signature describes, each have a method here.

use builtins::{Builtin, Scalar};
use ir::AddressSpace;

use super::{Parser, reject};
use crate::ast::ExprId;
use crate::types::{Qualified, Ty};
use c_preprocess::report::Checked;
use c_preprocess::token::{At, Kind, Symbol};

/// Reads a call from its `(` on, given the place of its name.
type Special = fn(&mut Parser<'_, '_>, At) -> Checked<ExprId>;

fn special(name: &str) -> Option<Special> {
    Some(match name {
        "_Generic" => |parser, at| parser.generic_selection(at),
        "to_global" => |parser, at| parser.narrowing(AddressSpace::Global, at),
        "to_local" => |parser, at| parser.narrowing(AddressSpace::Local, at),
        "to_private" => |parser, at| parser.narrowing(AddressSpace::Private, at),
        "__builtin_inff" | "__builtin_huge_valf" => |parser, at| parser.special_float(Scalar::Float, f64::INFINITY, at),
        "__builtin_inf" | "__builtin_huge_val" => |parser, at| parser.special_float(Scalar::Double, f64::INFINITY, at),
        "__builtin_nanf" => |parser, at| parser.special_float(Scalar::Float, f64::NAN, at),
        "__builtin_nan" => |parser, at| parser.special_float(Scalar::Double, f64::NAN, at),
        "__builtin_astype" => |parser, at| parser.typed_builtin("as_", at),
        "__builtin_convertvector" => |parser, at| parser.typed_builtin("convert_", at),
        "__builtin_bit_cast" => |parser, at| parser.bit_cast(at),
        "__builtin_assume" => |parser, at| {
            // As in clang, the promise is checked but never evaluated.
            let [_promise] = parser.fixed_arguments(at)?;
            let nothing = parser.constant(Ty::INT, 0, at);
            parser.cast(nothing, Ty::Void, at)
        },
        "__builtin_assume_aligned" => |parser, at| parser.assume_aligned(at),
        "__builtin_offsetof" => |parser, at| parser.offset_of(at),
        "__builtin_types_compatible_p" => |parser, at| parser.are_compatible(at),
        "__builtin_choose_expr" => |parser, _| parser.choose_expression(),
        "__builtin_constant_p" => |parser, at| {
            let [value] = parser.fixed_arguments(at)?;
            Ok(parser.constant(Ty::INT, parser.constant_of(value).is_some().into(), at))
        },
        "__builtin_shufflevector" => |parser, at| {
            let arguments = parser.arguments()?;
            parser.shuffle_vector(&arguments, at)
        },
        _ => return None,
    })
}

pub(crate) fn is_builtin(name: &str) -> bool {
    Builtin::find(name).is_some() || special(name).is_some()
}

impl Parser<'_, '_> {
    /// A call of a name that the program has not declared, after that name.
    pub(super) fn builtin(&mut self, name: Symbol, at: At) -> Checked<ExprId> {
        if let Some(builtin) = Builtin::find(self.name(name)) {
            let arguments = self.arguments()?;
            return self.call_builtin(builtin, arguments, at);
        }
        match special(self.name(name)) {
            Some(parse) => parse(self, at),
            None => Err(self.undeclared(name, at, "call to undeclared function")),
        }
    }

    fn fixed_arguments<const COUNT: usize>(&mut self, at: At) -> Checked<[ExprId; COUNT]> {
        let arguments = self.arguments()?;
        arguments
            .try_into()
            .map_err(|_| self.error(at, format!("wrong number of arguments to '{}'", self.spelling(at))))
    }

    fn narrowing(&mut self, space: AddressSpace, at: At) -> Checked<ExprId> {
        let [pointer] = self.fixed_arguments(at)?;
        self.narrow_pointer(pointer, space, at)
    }

    fn special_float(&mut self, scalar: Scalar, value: f64, at: At) -> Checked<ExprId> {
        self.arguments()?;
        Ok(self.constant(Ty::scalar(scalar), scalar.ir().encode_float(value), at))
    }

    /// C11's `_Generic(value, type: result, ..., default: result)`, after the word.
    fn generic_selection(&mut self, at: At) -> Checked<ExprId> {
        let (_, value) = (self.advance(), self.assignment()?);
        let (value, mut chosen) = (self.value(value), None);
        while self.eat(Kind::Comma) {
            let ty = if self.eat(Kind::Default) { None } else { Some(self.type_name()?.ty) };
            let (_, result) = (self.expect(Kind::Colon)?, self.assignment()?);
            if ty == Some(self.type_of(value)) || ty.is_none() && chosen.is_none() {
                chosen = Some(result);
            }
        }
        self.expect(Kind::CloseParen)?;
        chosen
            .ok_or_else(|| self.error(at, format!("'_Generic' has no case for '{}'", self.spell(self.type_of(value)))))
    }

    /// `(constant, if_true, if_false)`. The one that is chosen keeps its type, and stays an lvalue.
    fn choose_expression(&mut self) -> Checked<ExprId> {
        let (_, condition, _) = (self.advance(), self.assignment()?, self.expect(Kind::Comma)?);
        let (if_true, _, if_false) = (self.assignment()?, self.expect(Kind::Comma)?, self.assignment()?);
        self.expect(Kind::CloseParen)?;
        Ok(if self.constant_value(condition)? != 0 { if_true } else { if_false })
    }

    /// `(type, type)`, whose outermost qualifiers do not count.
    fn are_compatible(&mut self, at: At) -> Checked<ExprId> {
        let (_, first, _) = (self.advance(), self.type_name()?.ty, self.expect(Kind::Comma)?);
        let (second, _) = (self.type_name()?.ty, self.expect(Kind::CloseParen)?);
        let types = &self.program.types;
        let is_same = first == second || types.completes(first, second) || types.completes(second, first);
        Ok(self.constant(Ty::INT, is_same.into(), at))
    }

    /// `(value, type)`, as a call of the builtin whose name is the prefix and the type.
    fn typed_builtin(&mut self, prefix: &str, at: At) -> Checked<ExprId> {
        let (_, value, _) = (self.advance(), self.assignment()?, self.expect(Kind::Comma)?);
        let (value, ty, _) = (self.value(value), self.type_name()?, self.expect(Kind::CloseParen)?);
        self.call_named_for_type(prefix, ty.ty, value, at)
    }

    /// `(type, value)`
    fn bit_cast(&mut self, at: At) -> Checked<ExprId> {
        let (_, ty, _) = (self.advance(), self.type_name()?, self.expect(Kind::Comma)?);
        let (value, _) = (self.assignment()?, self.expect(Kind::CloseParen)?);
        let value = self.value(value);
        self.call_named_for_type("as_", ty.ty, value, at)
    }

    /// `(pointer, constants...)` gives the pointer, to `void`. We have no use for the promise.
    fn assume_aligned(&mut self, at: At) -> Checked<ExprId> {
        let arguments = self.arguments()?;
        if let [pointer, promises @ ..] = &arguments[..]
            && let pointer = self.value(*pointer)
            && let Some(pointee) = self.program.types.pointee(self.type_of(pointer))
            && matches!(promises.len(), 1 | 2)
        {
            promises.iter().try_for_each(|&number| self.constant_value(number).map(drop))?;
            let ty = self.program.types.pointer(Qualified { space: pointee.space, ..Ty::Void.into() });
            return self.cast(pointer, ty, at);
        }
        reject!(self, at, "'{}' needs a pointer, an alignment and perhaps an offset", self.spelling(at))
    }

    fn call_named_for_type(&mut self, prefix: &str, ty: Ty, value: ExprId, at: At) -> Checked<ExprId> {
        match Builtin::find(&[prefix, &self.spell(ty)].concat()) {
            Some(builtin) => self.call_builtin(builtin, vec![value], at),
            None => reject!(self, at, "'{}' needs a scalar or vector type", self.spelling(at)),
        }
    }

    /// `(type, member)`, as the address of the member in an object at address 0.
    fn offset_of(&mut self, at: At) -> Checked<ExprId> {
        let (_, ty, _) = (self.advance(), self.type_name()?, self.expect(Kind::Comma)?);
        let pointer = self.program.types.pointer(ty);
        let null = self.constant(pointer, 0, at);
        let (whole, (name, name_at)) = (self.arrow(null, at)?, self.identifier()?);
        let member = self.member(whole, name, name_at)?;
        let member = self.postfix(member)?;
        self.expect(Kind::CloseParen)?;
        let address = self.prefix_operator(Kind::Ampersand, member, at)?;
        self.cast(address, Ty::SIZE, at)
    }
}
