//! The words that open a declaration: its type, qualifiers and storage class.

use builtins::Scalar;
use c_preprocess::report::Checked;
use c_preprocess::token::{At, Kind};
use c_syntax::tree::{self, Identifier, Specifier, SpecifierKind, TypeOrExpr};
use ir::{AddressSpace, ImageAccess, ImageType};

use super::attribute::Attributes;
use crate::types::{Qualified, Ty};
use crate::{Binding, Checker, reject};

#[derive(Clone, Copy)]
pub(crate) struct Specifiers {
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
    /// The keyword that spelled `base`, if one did.
    keyword: Option<Kind>,
    access: Option<ImageAccess>,
    is_signed: Option<bool>,
    shorts: u8,
    longs: u8,
}

impl TypeWords {
    fn has_modifiers(&self) -> bool {
        self.is_signed.is_some() || self.shorts > 0 || self.longs > 0
    }

    /// The type, unless the words do not go together.
    fn combine(&self) -> Option<Qualified> {
        if !self.has_modifiers() {
            return self.base;
        }
        let bits = match (self.base.map_or(Ty::INT, |base| base.ty), self.shorts, self.longs) {
            _ if self.base.is_some() && !matches!(self.keyword, Some(Kind::Char | Kind::Int)) => return None,
            (Ty::CHAR, 0, 0) => 8,
            (Ty::INT, 1, 0) => 16,
            (Ty::INT, 0, 0) => 32,
            (Ty::INT, 0, 1 | 2) => 64,
            _ => return None,
        };
        Some(Ty::scalar(Scalar::integer(bits, self.is_signed != Some(false))).into())
    }
}

impl Checker<'_, '_> {
    pub(crate) fn specifiers(&mut self, source: &tree::Specifiers<'_>) -> Checked<Specifiers> {
        // Until the type is known, `ty` collects the qualifiers.
        let mut specifiers = Specifiers {
            ty: Ty::Void.into(),
            storage: None,
            is_inline: false,
            is_kernel: false,
            is_inferred: false,
            attributes: Attributes::default(),
        };
        let mut words = TypeWords::default();
        for specifier in source.list {
            self.specifier(specifier, &mut specifiers, &mut words)?;
        }
        self.syntax(source.error)?;
        specifiers.ty = self.qualified_type(&words, specifiers.ty, source)?;
        specifiers.is_inferred = words.keyword == Some(Kind::AutoType);
        specifiers.ty = self.vectorize(specifiers.ty, &mut specifiers.attributes)?;
        Ok(specifiers)
    }

    fn specifier(&mut self, specifier: &Specifier<'_>, specifiers: &mut Specifiers, words: &mut TypeWords) -> Checked {
        let at = specifier.at;
        let base = match specifier.kind {
            SpecifierKind::Qualifier(keyword) => return self.qualifier(keyword, at, &mut specifiers.ty),
            SpecifierKind::TypeKeyword(keyword) => return self.type_keyword(keyword, at, words),
            SpecifierKind::Keyword(keyword) => return self.other_keyword(keyword, at, specifiers, words),
            SpecifierKind::Attributes(list) => return self.attributes(list, &mut specifiers.attributes),
            SpecifierKind::Alignas(operand) => return self.alignas(operand, at, &mut specifiers.attributes),
            SpecifierKind::TypeName(name) => match self.lookup(name) {
                Some(Binding::Type(ty)) => ty,
                _ => {
                    self.unknown_type(Identifier { name, at });
                    Ty::Invalid.into()
                }
            },
            SpecifierKind::ImplicitInt => {
                self.warn("implicit-int", at, "type specifier missing, defaults to 'int'".to_owned());
                Ty::INT.into()
            }
            SpecifierKind::Record(record) => self.record(record, at)?.into(),
            SpecifierKind::Enum(enumeration) => self.enumeration(enumeration)?.into(),
            SpecifierKind::Typeof(operand) => self.operand_type(operand)?,
        };
        self.set_base(words, base, None, at)
    }

    fn type_keyword(&mut self, keyword: Kind, at: At, words: &mut TypeWords) -> Checked {
        match keyword {
            Kind::Short => words.shorts = words.shorts.saturating_add(1),
            Kind::Long => words.longs = words.longs.saturating_add(1),
            Kind::Signed | Kind::Unsigned => {
                let is_signed = keyword == Kind::Signed;
                if words.is_signed.replace(is_signed).is_some_and(|old| old != is_signed) {
                    reject!(self, at, "a type cannot be both 'signed' and 'unsigned'");
                }
            }
            _ => self.set_base(words, type_named_by(keyword).into(), Some(keyword), at)?,
        }
        Ok(())
    }

    fn set_base(&mut self, words: &mut TypeWords, base: Qualified, keyword: Option<Kind>, at: At) -> Checked {
        if words.base.replace(base).is_some_and(|old| old.ty != Ty::Invalid) {
            reject!(self, at, "'{}' cannot be combined with the type before it; is a ';' missing?", self.spelling(at));
        }
        words.keyword = keyword;
        Ok(())
    }

    fn other_keyword(&mut self, keyword: Kind, at: At, specifiers: &mut Specifiers, words: &mut TypeWords) -> Checked {
        match keyword {
            Kind::Typedef | Kind::Extern | Kind::Static if specifiers.storage.is_some_and(|old| old != keyword) => {
                reject!(self, at, "a declaration has at most one storage class")
            }
            Kind::Typedef | Kind::Extern | Kind::Static => specifiers.storage = Some(keyword),
            Kind::Inline => specifiers.is_inline = true,
            Kind::Kernel => specifiers.is_kernel = true,
            Kind::ReadOnly | Kind::WriteOnly | Kind::ReadWrite if words.access.is_some() => {
                reject!(self, at, "multiple access qualifiers")
            }
            Kind::ReadOnly => words.access = Some(ImageAccess::Read),
            Kind::WriteOnly => words.access = Some(ImageAccess::Write),
            Kind::ReadWrite => words.access = Some(ImageAccess::ReadWrite),
            // `register`, `_Noreturn` and `__extension__` change nothing.
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn qualifier(&mut self, keyword: Kind, at: At, ty: &mut Qualified) -> Checked {
        match keyword {
            Kind::Const => ty.is_const = true,
            Kind::Volatile => ty.is_volatile = true,
            Kind::Restrict => ty.is_restrict = true,
            _ => {
                let space = space_named_by(keyword);
                self.dialect.check_address_space(self, space, at)?;
                self.set_space(ty, space, at)?;
            }
        }
        Ok(())
    }

    fn set_space(&mut self, ty: &mut Qualified, space: AddressSpace, at: At) -> Checked {
        if ty.space.replace(space).is_some_and(|old| old != space) {
            reject!(self, at, "multiple address spaces specified for type");
        }
        Ok(())
    }

    /// The type that the words name, with its own qualifiers and those beside it.
    fn qualified_type(
        &mut self,
        words: &TypeWords,
        qualifiers: Qualified,
        source: &tree::Specifiers<'_>,
    ) -> Checked<Qualified> {
        let Some(mut ty) = words.combine() else {
            reject!(self, source.start, "invalid combination of type specifiers")
        };
        if let Some(space) = qualifiers.space {
            self.set_space(&mut ty, space, source.end)?;
        }
        ty.is_const |= qualifiers.is_const;
        ty.is_volatile |= qualifiers.is_volatile;
        ty.is_restrict |= qualifiers.is_restrict;
        match (ty.ty, words.access) {
            (Ty::Image(image), Some(access)) => ty.ty = Ty::Image(ImageType { access, ..image }),
            (Ty::Invalid, _) | (_, None) => {}
            _ => _ = self.error(source.start, "an access qualifier can only be used for an image".to_owned()),
        }
        if ty.is_restrict && matches!(ty.ty, Ty::Number(_) | Ty::Record(_)) {
            self.error(source.start, "'restrict' requires a pointer; write it after the '*'".to_owned());
        }
        Ok(ty)
    }

    fn alignas(&mut self, operand: TypeOrExpr<'_>, at: At, attributes: &mut Attributes) -> Checked {
        let align = match operand {
            TypeOrExpr::Type(ty) => {
                let ty = self.type_name(ty)?;
                self.program.types.align(ty)
            }
            TypeOrExpr::Expr(bytes) => {
                let bytes = self.integer_constant(bytes)?;
                self.alignment(bytes as u64, at)?
            }
        };
        attributes.align = attributes.align.max(Some(align));
        Ok(())
    }
}

fn type_named_by(keyword: Kind) -> Ty {
    match keyword {
        Kind::Void | Kind::AutoType => Ty::Void,
        Kind::Bool => Ty::BOOL,
        Kind::Char => Ty::CHAR,
        Kind::Int => Ty::INT,
        Kind::Half => Ty::scalar(Scalar::Half),
        Kind::Float => Ty::scalar(Scalar::Float),
        Kind::Double => Ty::scalar(Scalar::Double),
        _ => unreachable!("the keyword names a type"),
    }
}

fn space_named_by(keyword: Kind) -> AddressSpace {
    match keyword {
        Kind::Global => AddressSpace::Global,
        Kind::Local => AddressSpace::Local,
        Kind::Constant => AddressSpace::Constant,
        Kind::Private => AddressSpace::Private,
        Kind::Generic => AddressSpace::Generic,
        _ => unreachable!("the keyword names an address space"),
    }
}
