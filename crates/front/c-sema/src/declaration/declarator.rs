//! Declarators: the pointers, arrays and parameters around a name.

use c_preprocess::report::{Checked, Reported};
use c_preprocess::token::{At, Kind, Symbol};
use c_syntax::tree::{self, ArrayLength, Layer, SpecifierKind, Suffix, TypeName};
use ir::AddressSpace;
use smallvec::SmallVec;

use super::attribute::Attributes;
use super::specifier::Specifiers;
use crate::limits;
use crate::types::{Qualified, Ty};
use crate::{Checker, TypeUse, reject};

pub(crate) struct Declarator {
    pub name: Option<Symbol>,
    pub at: At,
    /// For a function, its result.
    pub ty: Qualified,
    /// Only a function has them.
    pub params: Option<Parameters>,
    pub attributes: Attributes,
}

pub(crate) struct Parameters {
    pub list: Vec<Parameter>,
    pub is_variadic: bool,
}

/// A function's parameter. An array has become a pointer.
pub struct Parameter {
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

impl Checker<'_, '_> {
    /// The name may be missing.
    pub(crate) fn declarator(&mut self, specifiers: &Specifiers, source: &tree::Declarator<'_>) -> Checked<Declarator> {
        let Specifiers { ty, attributes, .. } = *specifiers;
        let mut declarator = Declarator { name: source.name, at: source.at, ty, params: None, attributes };
        let mut derivations = Derivations::new();
        self.derivations(&source.layer, &mut declarator.attributes, &mut derivations)?;
        self.attributes(source.attributes, &mut declarator.attributes)?;
        self.syntax(source.error)?;
        declarator.ty = self.vectorize(declarator.ty, &mut declarator.attributes)?;
        if specifiers.is_inferred && !(derivations.is_empty() && self.tokens.get(source.end).kind == Kind::Assign) {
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
        self.dialect.check_type_use(self, pointee, TypeUse::Pointee, at)?;
        let space = pointee.space.or(Some(self.settings.default_pointee_space));
        Ok(self.program.types.pointer(Qualified { space, ..pointee }))
    }

    pub(crate) fn array_of(&mut self, element: Ty, length: Option<u64>, at: At) -> Checked<Ty> {
        if !self.program.types.is_complete(element) {
            reject!(self, at, "array has incomplete element type '{}'", self.spell(element));
        }
        self.dialect.check_type_use(self, element.into(), TypeUse::Element, at)?;
        self.program.types.array(element, length).map_err(|message| self.error(at, message))
    }

    /// Appends the derivations in the order in which they apply to the specifiers' type: a layer's pointers, then its
    /// suffixes from the last to the first, then the layer inside it.
    fn derivations(
        &mut self,
        layer: &Layer<'_>,
        attributes: &mut Attributes,
        derivations: &mut Derivations,
    ) -> Checked {
        self.attributes(layer.attributes, attributes)?;
        for pointer in layer.pointers {
            let mut qualifiers = Ty::Void.into();
            for word in pointer.qualifiers {
                match word.kind {
                    SpecifierKind::Qualifier(keyword) => self.qualifier(keyword, word.at, &mut qualifiers)?,
                    SpecifierKind::Attributes(list) => self.attributes(list, attributes)?,
                    _ => unreachable!("a pointer has only qualifiers and attributes"),
                }
            }
            derivations.push(Derivation::Pointer(qualifiers));
        }
        let after_pointers = derivations.len();
        if let Some(inner) = layer.inner {
            self.derivations(inner, attributes, derivations)?;
        }
        for suffix in layer.suffixes {
            if derivations.len() > limits::TYPE_DEPTH as usize {
                break;
            }
            let derivation = match *suffix {
                Suffix::Array { open, length: None } => Derivation::Array(None, open),
                Suffix::Array { open, length: Some(length) } => {
                    Derivation::Array(Some(self.array_length(length)?), open)
                }
                Suffix::Function(ref parameters) => Derivation::Function(self.parameters(parameters)?),
            };
            derivations.insert(after_pointers, derivation);
        }
        Ok(())
    }

    fn array_length(&mut self, ArrayLength { start, value }: ArrayLength<'_>) -> Checked<u64> {
        let length = self.expression(value)?;
        if self.type_of(length).is_integer() && self.constant_of(length).is_none() {
            reject!(self, start, "variable length arrays are not supported in {}", self.settings.standard);
        }
        let Ok(length) = u64::try_from(self.constant_value(length)?) else {
            reject!(self, start, "array has a negative size");
        };
        Ok(length)
    }

    fn parameters(&mut self, source: &tree::Parameters<'_>) -> Checked<Parameters> {
        let mut list = Vec::with_capacity(source.list.len());
        for parameter in source.list {
            let (specifiers, declarator) = match parameter {
                tree::Parameter::Typed(specifiers, declarator) => (specifiers, declarator),
                tree::Parameter::UnknownType(name) => return Err(self.unknown_type(*name)),
            };
            let param = self.parameter(specifiers, declarator)?;
            if param.ty.ty == Ty::Void {
                if param.name.is_some() || !list.is_empty() {
                    reject!(self, param.at, "a parameter cannot have type 'void'");
                }
                if self.tokens.get(declarator.end).kind == Kind::Comma {
                    reject!(self, declarator.end, "expected ')'");
                }
                break;
            }
            if list.len() == limits::PARAMETERS {
                reject!(self, param.at, "the function has more than the limit of {} parameters", limits::PARAMETERS);
            }
            list.push(param);
        }
        Ok(Parameters { list, is_variadic: source.is_variadic })
    }

    fn parameter(
        &mut self,
        specifiers: &tree::Specifiers<'_>,
        declarator: &tree::Declarator<'_>,
    ) -> Checked<Parameter> {
        let specifiers = self.specifiers(specifiers)?;
        let Declarator { name, at, mut ty, params, .. } = self.declarator(&specifiers, declarator)?;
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

    pub(crate) fn type_name(&mut self, source: &TypeName<'_>) -> Checked<Qualified> {
        let specifiers = self.specifiers(&source.specifiers)?;
        let declarator = self.declarator(&specifiers, &source.declarator)?;
        if declarator.name.is_some() || declarator.params.is_some() || specifiers.storage.is_some() {
            reject!(self, declarator.at, "expected a type name and ')'");
        }
        if declarator.ty.ty == Ty::Invalid {
            return Err(Reported);
        }
        self.syntax(source.error)?;
        Ok(declarator.ty)
    }
}
