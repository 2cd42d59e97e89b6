//! The words that open a declaration: its type, qualifiers and storage class.

use builtins::Scalar;
use ir::{AddressSpace, ImageAccess, ImageType};

use super::attribute::Attributes;
use super::{Binding, Parser, reject};
use crate::types::{Qualified, Ty};
use c_preprocess::report::Checked;
use c_preprocess::token::{At, Kind};

#[derive(Clone, Copy)]
pub(super) struct Specifiers {
    pub ty: Qualified,
    /// `typedef`, `extern` or `static`.
    pub storage: Option<Kind>,
    pub is_inline: bool,
    pub is_kernel: bool,
    /// `__auto_type`, which leaves the type to the initialiser.
    pub is_inferred: bool,
    pub attributes: Attributes,
}

/// The words of a type, as far as they have come.
#[derive(Default)]
struct TypeWords {
    base: Option<Qualified>,
    /// `base` is `int` or `char`, which other words modify.
    is_modifiable: bool,
    is_inferred: bool,
    is_signed: Option<bool>,
    shorts: u8,
    longs: u8,
}

impl TypeWords {
    fn is_empty(&self) -> bool {
        self.base.is_none() && !self.has_modifiers()
    }

    fn has_modifiers(&self) -> bool {
        self.is_signed.is_some() || self.shorts > 0 || self.longs > 0
    }

    fn combine(&self) -> Option<Qualified> {
        if !self.has_modifiers() {
            return self.base;
        }
        let bits = match (self.base.map_or(Ty::INT, |base| base.ty), self.shorts, self.longs) {
            _ if self.base.is_some() && !self.is_modifiable => return None,
            (Ty::CHAR, 0, 0) => 8,
            (Ty::INT, 1, 0) => 16,
            (Ty::INT, 0, 0) => 32,
            (Ty::INT, 0, 1 | 2) => 64,
            _ => return None,
        };
        Some(Ty::scalar(Scalar::integer(bits, self.is_signed != Some(false))).into())
    }
}

impl Parser<'_, '_> {
    /// Whether the token that lies `ahead` opens a type.
    pub(super) fn starts_type(&self, ahead: usize) -> bool {
        use Kind::*;
        let token = self.token(ahead);
        match token.kind {
            Identifier => matches!(self.lookup(token.symbol), Some(Binding::Type(_))) || self.is_generic_keyword(ahead),
            Void | Bool | Char | Short | Int | Long | Half | Float | Double | Signed | Unsigned | Struct | Union
            | Enum | Typeof | Typedef | Extern | Static | Register | Inline | Kernel | Const | Volatile | Restrict
            | Alignas | Global | Local | Constant | Private | Generic | ReadOnly | WriteOnly | ReadWrite
            | Attribute | Noreturn | AutoType => true,
            _ => false,
        }
    }

    /// Before 2.0, `generic` is a name like any other.
    fn is_generic_keyword(&self, ahead: usize) -> bool {
        self.tokens.kind_as_specifier(self.token(ahead)) == Kind::Generic
    }

    /// Takes a qualifier if one comes next.
    pub(super) fn qualifier(&mut self, ty: &mut Qualified) -> Checked<bool> {
        match self.peek() {
            Kind::Const => ty.is_const = true,
            Kind::Volatile => ty.is_volatile = true,
            Kind::Restrict => ty.is_restrict = true,
            Kind::Global => self.set_space(ty, AddressSpace::Global)?,
            Kind::Local => self.set_space(ty, AddressSpace::Local)?,
            Kind::Constant => self.set_space(ty, AddressSpace::Constant)?,
            Kind::Private => self.set_space(ty, AddressSpace::Private)?,
            Kind::Generic if !self.options.allows_additions() => {
                reject!(self, self.here(), "the generic address space needs -cl-std=CL2.0 or later")
            }
            Kind::Generic => self.set_space(ty, AddressSpace::Generic)?,
            Kind::Identifier if self.is_generic_keyword(0) => self.set_space(ty, AddressSpace::Generic)?,
            _ => return Ok(false),
        }
        self.advance();
        Ok(true)
    }

    fn set_space(&mut self, ty: &mut Qualified, space: AddressSpace) -> Checked {
        if ty.space.replace(space).is_some_and(|old| old != space) {
            reject!(self, self.here(), "multiple address spaces specified for type");
        }
        Ok(())
    }

    pub(super) fn specifiers(&mut self) -> Checked<Specifiers> {
        let start = self.here();
        let (ty, attributes) = (Ty::Void.into(), Attributes::default());
        let mut specifiers =
            Specifiers { ty, storage: None, is_inline: false, is_kernel: false, is_inferred: false, attributes };
        let (mut words, mut access) = (TypeWords::default(), None);
        loop {
            if self.qualifier(&mut specifiers.ty)? || self.type_word(&mut words)? {
                continue;
            }
            match self.peek() {
                kind @ (Kind::Typedef | Kind::Extern | Kind::Static) => {
                    if specifiers.storage.replace(kind).is_some_and(|old| old != kind) {
                        reject!(self, self.here(), "a declaration has at most one storage class");
                    }
                }
                Kind::Inline => specifiers.is_inline = true,
                Kind::Kernel => specifiers.is_kernel = true,
                Kind::ReadOnly | Kind::WriteOnly | Kind::ReadWrite if access.is_some() => {
                    reject!(self, self.here(), "multiple access qualifiers")
                }
                Kind::ReadOnly => access = Some(ImageAccess::Read),
                Kind::WriteOnly => access = Some(ImageAccess::Write),
                Kind::ReadWrite => access = Some(ImageAccess::ReadWrite),
                Kind::Register | Kind::Extension | Kind::Noreturn => {}
                Kind::Attribute => {
                    self.attributes(&mut specifiers.attributes)?;
                    continue;
                }
                Kind::Alignas => {
                    self.alignas(&mut specifiers.attributes)?;
                    continue;
                }
                _ => break,
            }
            self.advance();
        }
        specifiers.ty = self.qualify(&words, specifiers.ty, start)?;
        specifiers.is_inferred = words.is_inferred;
        match (specifiers.ty.ty, access) {
            (Ty::Image(image), Some(access)) => specifiers.ty.ty = Ty::Image(ImageType { access, ..image }),
            (Ty::Invalid, _) | (_, None) => {}
            _ => _ = self.error(start, "an access qualifier can only be used for an image".to_owned()),
        }
        let is_number_or_record = matches!(specifiers.ty.ty, Ty::Number(_) | Ty::Record(_));
        if specifiers.ty.is_restrict && is_number_or_record {
            self.error(start, "'restrict' requires a pointer; write it after the '*'".to_owned());
        }
        specifiers.ty = self.vectorize(specifiers.ty, &mut specifiers.attributes)?;
        Ok(specifiers)
    }

    /// The type that the words name, with its own qualifiers and those beside it.
    fn qualify(&mut self, words: &TypeWords, qualifiers: Qualified, start: At) -> Checked<Qualified> {
        let mut ty = match words.combine() {
            Some(ty) => ty,
            None if words.is_empty() && self.here() != start && self.peek() == Kind::Identifier => {
                self.warn("implicit-int", self.here(), "type specifier missing, defaults to 'int'".to_owned());
                Ty::INT.into()
            }
            None if words.is_empty() => reject!(self, self.here(), "expected a type"),
            None => reject!(self, start, "invalid combination of type specifiers"),
        };
        if let Some(space) = qualifiers.space {
            self.set_space(&mut ty, space)?;
        }
        ty.is_const |= qualifiers.is_const;
        ty.is_volatile |= qualifiers.is_volatile;
        ty.is_restrict |= qualifiers.is_restrict;
        Ok(ty)
    }

    /// Takes a word of the type if one comes next.
    fn type_word(&mut self, words: &mut TypeWords) -> Checked<bool> {
        let (kind, at) = (self.peek(), self.here());
        let base: Qualified = match kind {
            Kind::Signed | Kind::Unsigned | Kind::Short | Kind::Long => {
                match kind {
                    Kind::Short => words.shorts = words.shorts.saturating_add(1),
                    Kind::Long => words.longs = words.longs.saturating_add(1),
                    _ if words.is_signed == Some(kind != Kind::Signed) => {
                        reject!(self, at, "a type cannot be both 'signed' and 'unsigned'")
                    }
                    _ => words.is_signed = Some(kind == Kind::Signed),
                }
                self.advance();
                return Ok(true);
            }
            Kind::Void | Kind::AutoType => Ty::Void.into(),
            Kind::Bool => Ty::BOOL.into(),
            Kind::Char => Ty::CHAR.into(),
            Kind::Int => Ty::INT.into(),
            Kind::Half => Ty::scalar(Scalar::Half).into(),
            Kind::Float => Ty::scalar(Scalar::Float).into(),
            Kind::Double => Ty::scalar(Scalar::Double).into(),
            Kind::Struct | Kind::Union => self.nested(Parser::record_specifier)?.into(),
            Kind::Enum => self.nested(Parser::enum_specifier)?.into(),
            Kind::Typeof => {
                self.advance();
                self.type_or_expression()?
            }
            Kind::Identifier if words.is_empty() => match self.lookup(self.token(0).symbol) {
                Some(Binding::Type(ty)) => ty,
                _ if !self.is_unknown_type() => return Ok(false),
                Some(Binding::Invalid) => Ty::Invalid.into(),
                _ => {
                    self.undeclared(self.token(0).symbol, at, "unknown type name");
                    Ty::Invalid.into()
                }
            },
            _ => return Ok(false),
        };
        if self.here() == at {
            self.advance();
        }
        if words.base.replace(base).is_some_and(|old| old.ty != Ty::Invalid) {
            reject!(self, at, "'{}' cannot be combined with the type before it; is a ';' missing?", self.spelling(at));
        }
        words.is_modifiable = matches!(kind, Kind::Char | Kind::Int);
        words.is_inferred = kind == Kind::AutoType;
        Ok(true)
    }

    /// Whether the next identifier, which is no type, stands where only a type could.
    pub(super) fn is_unknown_type(&self) -> bool {
        let next = self.token(1);
        let is_undeclared = || matches!(self.lookup(self.token(0).symbol), None | Some(Binding::Invalid));
        (next.kind.is_word() && next.kind != Kind::Attribute || next.kind == Kind::Star) && is_undeclared()
    }

    /// The operand of `typeof`, `sizeof` and their kin.
    pub(super) fn type_or_expression(&mut self) -> Checked<Qualified> {
        let operand = if self.peek() == Kind::OpenParen && self.starts_type(1) {
            let at = self.here();
            let ty = self.parenthesized_type()?;
            if self.peek() != Kind::OpenBrace {
                return Ok(ty);
            }
            let literal = self.compound_literal(ty, at)?;
            self.postfix(literal)?
        } else if self.tokens.list[self.position - 1].kind == Kind::Typeof {
            self.parenthesized()?
        } else {
            self.unary()?
        };
        let ty = self.program.exprs[operand].ty;
        Ok(Qualified { space: ty.space.filter(|&space| space != AddressSpace::Private), ..ty })
    }

    fn alignas(&mut self, attributes: &mut Attributes) -> Checked {
        let at = self.advance();
        let align = if self.starts_type(1) {
            let ty = self.parenthesized_type()?;
            self.program.types.align(ty)
        } else {
            let bytes = self.parenthesized()?;
            let bytes = self.constant_value(bytes)?;
            self.alignment(bytes as u64, at)?
        };
        attributes.align = attributes.align.max(Some(align));
        Ok(())
    }
}
