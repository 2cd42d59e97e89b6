//! The builtins that have a grammar of their own. They are no keywords: a program may declare their names.

use c_preprocess::token::{At, Kind};

use super::Parser;
use crate::names::NameKind;
use crate::tree::{Expr, ExprKind, GenericCase, SpecialForm};

#[derive(Clone, Copy)]
enum Form {
    Generic,
    Choose,
    AsType,
    ConvertVector,
    BitCast,
    TypesCompatible,
    OffsetOf,
}

fn form_named(name: &str) -> Option<Form> {
    Some(match name {
        "_Generic" => Form::Generic,
        "__builtin_choose_expr" => Form::Choose,
        "__builtin_astype" => Form::AsType,
        "__builtin_convertvector" => Form::ConvertVector,
        "__builtin_bit_cast" => Form::BitCast,
        "__builtin_types_compatible_p" => Form::TypesCompatible,
        "__builtin_offsetof" => Form::OffsetOf,
        _ => return None,
    })
}

/// Whether a call of this name becomes a [`SpecialForm`].
pub fn is_special_form(name: &str) -> bool {
    form_named(name).is_some()
}

impl<'t> Parser<'_, 't> {
    /// Takes a special form, if the name and the `(` that come next start one.
    #[inline(never)]
    pub(super) fn special_form(&mut self) -> Option<&'t Expr<'t>> {
        let form = form_named(self.tokens.spelling(self.here()))?;
        if self.name_kind(0) != NameKind::Undeclared {
            return None;
        }
        let at = self.advance();
        self.advance();
        let form = match form {
            Form::Generic => self.generic_selection(),
            Form::Choose => SpecialForm::Choose {
                condition: self.operand(Kind::Comma),
                if_true: self.operand(Kind::Comma),
                if_false: self.operand(Kind::CloseParen),
            },
            Form::AsType => {
                SpecialForm::AsType { value: self.operand(Kind::Comma), ty: self.type_name(Some(Kind::CloseParen)) }
            }
            Form::ConvertVector => SpecialForm::ConvertVector {
                value: self.operand(Kind::Comma),
                ty: self.type_name(Some(Kind::CloseParen)),
            },
            Form::BitCast => {
                SpecialForm::BitCast { ty: self.type_name(Some(Kind::Comma)), value: self.operand(Kind::CloseParen) }
            }
            Form::TypesCompatible => {
                SpecialForm::TypesCompatible(self.type_name(Some(Kind::Comma)), self.type_name(Some(Kind::CloseParen)))
            }
            Form::OffsetOf => self.offset_of(at),
        };
        Some(self.special_node(form, at))
    }

    fn special_node(&self, form: SpecialForm<'t>, at: At) -> &'t Expr<'t> {
        self.node(ExprKind::Special(self.arena.alloc(form)), at)
    }

    fn operand(&mut self, follower: Kind) -> &'t Expr<'t> {
        let value = self.assignment();
        self.followed_by(value, follower)
    }

    /// assignment (`,` (type-name | `default`) `:` assignment)* `)`
    fn generic_selection(&mut self) -> SpecialForm<'t> {
        let value = self.assignment();
        let mut cases = self.list();
        while self.eat(Kind::Comma) {
            let ty = (!self.eat(Kind::Default)).then(|| self.type_name(None));
            self.expect(Kind::Colon);
            cases.push(GenericCase { ty, result: self.assignment() });
        }
        self.expect(Kind::CloseParen);
        if let Some(error) = self.failure {
            cases.push(GenericCase { ty: None, result: self.error_node(None, error) });
        }
        SpecialForm::Generic { value, cases: cases.into_bump_slice() }
    }

    /// type-name `,` name postfix* `)`
    fn offset_of(&mut self, at: At) -> SpecialForm<'t> {
        let ty = self.type_name(Some(Kind::Comma));
        let object = self.special_node(SpecialForm::ObjectAtZero(ty), at);
        let member = self.member(object, false, at);
        let member = self.postfix(member);
        SpecialForm::OffsetOf(self.followed_by(member, Kind::CloseParen))
    }
}
