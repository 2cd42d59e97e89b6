//! Declarators: the pointers, arrays and parameters around a name.

use ir::AddressSpace;
use smallvec::SmallVec;

use super::attribute::Attributes;
use super::scope::Namespace;
use super::specifier::Specifiers;
use super::{Binding, Parser, reject};
use crate::limits;
use crate::types::{Qualified, Ty};
use c_preprocess::report::Checked;
use c_preprocess::token::{At, Kind, Symbol};

pub(super) struct Declarator {
    pub name: Option<Symbol>,
    pub at: At,
    /// For a function, its result.
    pub ty: Qualified,
    /// Only a function has them.
    pub params: Option<Parameters>,
    pub attributes: Attributes,
}

pub(super) struct Parameters {
    pub list: Vec<Parameter>,
    pub is_variadic: bool,
}

pub(super) struct Parameter {
    pub name: Option<Symbol>,
    pub at: At,
    pub ty: Qualified,
}

/// One step from a type to a type that is built on it.
enum Derivation {
    /// With the pointer's own qualifiers.
    Pointer(Qualified),
    Array(Option<u64>, At),
    Function(Parameters),
}

type Derivations = SmallVec<[Derivation; 2]>;

impl Parser<'_, '_> {
    /// The name may be missing.
    pub(super) fn declarator(&mut self, specifiers: &Specifiers) -> Checked<Declarator> {
        let Specifiers { ty, attributes, .. } = *specifiers;
        let mut declarator = Declarator { name: None, at: self.here(), ty, params: None, attributes };
        let mut derivations = Derivations::new();
        self.derivations(&mut declarator, &mut derivations)?;
        self.attributes(&mut declarator.attributes)?;
        declarator.ty = self.vectorize(declarator.ty, &mut declarator.attributes)?;
        if specifiers.is_inferred && !(derivations.is_empty() && self.peek() == Kind::Assign) {
            reject!(self, declarator.at, "'__auto_type' needs a plain name and an initializer");
        }
        if derivations.len() > limits::TYPE_DEPTH as usize {
            reject!(self, declarator.at, "the type is nested deeper than the limit of {}", limits::TYPE_DEPTH);
        }
        for derivation in derivations {
            match derivation {
                _ if declarator.params.is_some() => {
                    reject!(self, declarator.at, "pointers to functions are not allowed")
                }
                Derivation::Function(params) => declarator.params = Some(params),
                _ if declarator.ty.ty == Ty::Invalid => {}
                Derivation::Pointer(qualifiers) => {
                    declarator.ty =
                        Qualified { ty: self.declared_pointer(declarator.ty, declarator.at)?, ..qualifiers };
                }
                Derivation::Array(length, at) => declarator.ty.ty = self.array_of(declarator.ty.ty, length, at)?,
            }
        }
        Ok(declarator)
    }

    fn declared_pointer(&mut self, pointee: Qualified, at: At) -> Checked<Ty> {
        if matches!(pointee.ty, Ty::Image(_) | Ty::Sampler) {
            reject!(self, at, "pointer to type '{}' is invalid in OpenCL", self.spell(pointee));
        }
        let space = pointee.space.or(self.options.has_generic_space().then_some(AddressSpace::Generic));
        Ok(self.program.types.pointer(Qualified { space, ..pointee }))
    }

    pub(crate) fn array_of(&mut self, element: Ty, length: Option<u64>, at: At) -> Checked<Ty> {
        if !self.program.types.is_complete(element) {
            reject!(self, at, "array has incomplete element type '{}'", self.spell(element));
        }
        if matches!(element, Ty::Image(_) | Ty::Sampler) {
            reject!(self, at, "array of '{}' type is invalid in OpenCL", self.spell(element));
        }
        self.program.types.array(element, length).map_err(|message| self.error(at, message))
    }

    /// declarator: (`*` qualifier*)* (name | `(` declarator `)`)? (`[` length `]` | `(` parameters `)`)*
    ///
    /// Appends the derivations in the order in which they apply to the specifiers' type.
    fn derivations(&mut self, declarator: &mut Declarator, derivations: &mut Derivations) -> Checked {
        self.attributes(&mut declarator.attributes)?;
        while self.eat(Kind::Star) {
            let mut qualifiers = Ty::Void.into();
            while self.qualifier(&mut qualifiers)? || self.peek() == Kind::Attribute {
                self.attributes(&mut declarator.attributes)?;
            }
            derivations.push(Derivation::Pointer(qualifiers));
        }
        let outer = derivations.len();
        declarator.at = self.here();
        match self.peek() {
            Kind::Identifier => declarator.name = Some(self.identifier()?.0),
            Kind::Caret => reject!(self, self.here(), "blocks and device-side enqueue are not supported"),
            Kind::Ampersand => reject!(self, self.here(), "OpenCL C has no references; use a pointer"),
            Kind::OpenParen if !self.starts_type(1) && self.token(1).kind != Kind::CloseParen => {
                self.advance();
                self.nested(|parser| parser.derivations(declarator, derivations))?;
                self.expect(Kind::CloseParen)?;
            }
            _ => {}
        }
        while derivations.len() <= limits::TYPE_DEPTH as usize {
            let suffix = match self.peek() {
                Kind::OpenBracket => self.array_suffix()?,
                Kind::OpenParen => Derivation::Function(self.nested(Parser::parameters)?),
                _ => break,
            };
            derivations.insert(outer, suffix);
        }
        Ok(())
    }

    fn array_suffix(&mut self) -> Checked<Derivation> {
        let at = self.advance();
        while matches!(self.peek(), Kind::Const | Kind::Volatile | Kind::Restrict | Kind::Static) {
            self.advance();
        }
        if self.eat(Kind::CloseBracket) {
            return Ok(Derivation::Array(None, at));
        }
        let start = self.here();
        let length = self.assignment()?;
        if self.type_of(length).is_integer() && self.constant_of(length).is_none() {
            reject!(self, start, "variable length arrays are not supported in OpenCL");
        }
        let Ok(length) = u64::try_from(self.constant_value(length)?) else {
            reject!(self, start, "array has a negative size");
        };
        self.expect(Kind::CloseBracket)?;
        Ok(Derivation::Array(Some(length), at))
    }

    fn parameters(&mut self) -> Checked<Parameters> {
        self.advance();
        let mut params = Parameters { list: Vec::new(), is_variadic: false };
        while self.peek() != Kind::CloseParen {
            if self.eat(Kind::Ellipsis) {
                params.is_variadic = true;
                break;
            }
            let param = self.parameter()?;
            if param.ty.ty == Ty::Void {
                if param.name.is_some() || !params.list.is_empty() {
                    reject!(self, param.at, "a parameter cannot have type 'void'");
                }
                break;
            }
            if params.list.len() == limits::PARAMETERS {
                reject!(self, param.at, "the function has more than the limit of {} parameters", limits::PARAMETERS);
            }
            params.list.push(param);
            if !self.eat(Kind::Comma) {
                break;
            }
            if self.peek() == Kind::CloseParen {
                reject!(self, self.here(), "expected a parameter after ','");
            }
        }
        self.expect(Kind::CloseParen)?;
        Ok(params)
    }

    fn parameter(&mut self) -> Checked<Parameter> {
        if self.peek() == Kind::Identifier && !self.starts_type(0) && !self.is_unknown_type() {
            let (name, at) = self.identifier()?;
            return Err(match self.scopes.find(Namespace::Ordinary, name).map(|entry| entry.binding) {
                Some(Binding::Invalid) => c_preprocess::report::Reported,
                _ => self.undeclared(name, at, "unknown type name"),
            });
        }
        let specifiers = self.specifiers()?;
        let Declarator { name, at, mut ty, params, .. } = self.declarator(&specifiers)?;
        if specifiers.storage.is_some() {
            self.error(at, "a parameter cannot have a storage class".to_owned());
        }
        if params.is_some() {
            reject!(self, at, "pointers to functions are not allowed");
        }
        if let Some(array) = self.program.types.as_array(ty.ty) {
            ty = self.declared_pointer(Qualified { ty: array.element, ..ty }, at)?.into();
        }
        // Vendors' compilers let an image name the space that it is in anyway.
        let is_handle = ty.ty == Ty::Invalid || matches!(ty.ty, Ty::Image(_)) && ty.space == Some(AddressSpace::Global);
        if ty.space.is_some_and(|space| space != AddressSpace::Private) && !is_handle {
            self.error(at, "parameter may not be qualified with an address space".to_owned());
        }
        Ok(Parameter { name, at, ty: Qualified { space: Some(AddressSpace::Private), ..ty } })
    }

    pub(super) fn type_name(&mut self) -> Checked<Qualified> {
        let specifiers = self.nested(Parser::specifiers)?;
        let declarator = self.declarator(&specifiers)?;
        if declarator.name.is_some() || declarator.params.is_some() || specifiers.storage.is_some() {
            reject!(self, declarator.at, "expected a type name and ')'");
        }
        if declarator.ty.ty == Ty::Invalid { Err(c_preprocess::report::Reported) } else { Ok(declarator.ty) }
    }

    pub(super) fn parenthesized_type(&mut self) -> Checked<Qualified> {
        self.expect(Kind::OpenParen)?;
        let ty = self.type_name()?;
        self.expect(Kind::CloseParen)?;
        Ok(ty)
    }
}
