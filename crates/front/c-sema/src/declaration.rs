//! Declarations of variables and typedefs. Those of functions start here too.

mod attribute;
mod declarator;
mod enumeration;
mod function;
mod record;
mod specifier;

use c_preprocess::report::{Checked, Reported};
use c_preprocess::token::{At, Kind, Symbol};
use c_syntax::tree::{Declaration, Initializer, StaticAssertion};
use ir::{AddressSpace, Linkage};

pub(crate) use attribute::Attributes;
pub use attribute::{AttributeKind, attribute_kind};
use declarator::Declarator;
pub use declarator::Parameter;
use specifier::Specifiers;

use crate::program::{ExprId, InitialValue, Stmt, Variable, VariableId};
use crate::scope::Namespace;
use crate::types::{Qualified, Ty};
use crate::{Binding, Checker, reject};

impl Checker<'_, '_> {
    #[inline(never)]
    pub(crate) fn static_assertion(&mut self, assertion: &StaticAssertion<'_>) -> Checked {
        let holds = self.integer_constant(assertion.condition)? != 0;
        let message = match assertion.message {
            Some(strings) => self.string_bytes(strings)?,
            None => Vec::new(),
        };
        self.syntax(assertion.error)?;
        if !holds {
            let colon = if message.is_empty() { "" } else { ": " };
            self.error(assertion.at, format!("static assertion failed{colon}{}", String::from_utf8_lossy(&message)));
        }
        self.syntax(assertion.missing_semicolon)
    }

    /// Adds a statement for each automatic variable.
    #[inline(never)]
    pub(crate) fn declaration(&mut self, declaration: &Declaration<'_>, statements: &mut Vec<Stmt>) -> Checked {
        let specifiers = self.specifiers(&declaration.specifiers)?;
        for entity in declaration.entities {
            let mut declarator = self.declarator(&specifiers, &entity.declarator)?;
            self.syntax(entity.error)?;
            let name = declarator.name.expect("an entity without a name has a syntax error");
            let outcome = match (specifiers.storage, declarator.params.take()) {
                (Some(Kind::Typedef), Some(_)) => reject!(self, declarator.at, "function types are not supported"),
                (Some(Kind::Typedef), None) => {
                    let ty = Qualified { align: declarator.attributes.align.or(declarator.ty.align), ..declarator.ty };
                    self.declare(name, Binding::Type(ty), declarator.at)
                }
                // A prototype of `printf` says nothing that the builtin does not.
                (_, Some(params)) if params.is_variadic && entity.body.is_none() && self.name(name) == "printf" => {
                    Ok(())
                }
                (_, Some(params)) => {
                    let id = self.declare_function(name, &specifiers, &declarator, &params)?;
                    if let Some(body) = entity.body {
                        self.define_function(id, declarator.at, &params.list, body)?;
                    }
                    Ok(())
                }
                (_, None) => self.variable(name, &specifiers, &mut declarator, entity.initializer, statements),
            };
            if outcome.is_err() && self.scopes.find_in_this_block(Namespace::Ordinary, name).is_none() {
                self.scopes.bind(Namespace::Ordinary, name, Binding::Invalid, declarator.at);
            }
            outcome?;
        }
        self.syntax(declaration.error)
    }

    pub(crate) fn new_variable(
        &mut self,
        name: Option<Symbol>,
        ty: Qualified,
        at: At,
        linkage: Option<Linkage>,
    ) -> VariableId {
        self.program.variables.push(Variable {
            name,
            ty,
            at,
            linkage,
            owner: self.function,
            is_defined: true,
            initializer: None,
            image: None,
            constant: None,
            is_address_taken: false,
            is_assigned: false,
        })
    }

    fn variable(
        &mut self,
        name: Symbol,
        specifiers: &Specifiers,
        declarator: &mut Declarator,
        initializer: Option<Initializer<'_>>,
        statements: &mut Vec<Stmt>,
    ) -> Checked {
        let at = declarator.at;
        let is_extern = specifiers.storage == Some(Kind::Extern);
        if declarator.ty.ty == Ty::Invalid {
            return Err(Reported);
        }
        if specifiers.is_kernel || specifiers.is_inline {
            reject!(self, at, "'kernel' and 'inline' can only appear on functions");
        }
        let inferred = match initializer {
            Some(initializer) if specifiers.is_inferred => Some(self.infer_type(declarator, initializer)?),
            _ => None,
        };
        let is_static = self.function.is_none() || specifiers.storage.is_some();
        let space = self.dialect.variable_space(self, declarator.ty, is_static, at)?;
        let align = declarator.attributes.align.or(declarator.ty.align);
        let ty = Qualified { space: Some(space), align, ..declarator.ty };
        let is_exported = is_extern || self.function.is_none() && specifiers.storage.is_none() && ty.ty != Ty::Sampler;
        let linkage = if is_exported { Linkage::External } else { Linkage::Internal };
        let is_linked = is_extern || self.function.is_none();
        let id = is_linked.then(|| self.earlier_declaration(name, ty)).flatten().unwrap_or_else(|| {
            let id = self.new_variable(Some(name), ty, at, Some(linkage).filter(|_| space != AddressSpace::Private));
            self.program.variables[id].is_defined = false;
            id
        });
        self.declare(name, Binding::Variable(id), at)?;
        if is_linked {
            self.scopes.linked[name] = Some(Binding::Variable(id));
        }
        if specifiers.storage == Some(Kind::Static) && self.program.variables[id].linkage == Some(Linkage::External) {
            reject!(self, at, "static declaration of '{}' follows non-static declaration", self.name(name));
        }
        self.program.variables[id].is_defined |= initializer.is_some() || !is_extern;
        if let Some(initializer) = initializer {
            if space == AddressSpace::Local {
                reject!(self, at, "'__local' variable cannot have an initializer");
            }
            if is_extern && self.function.is_some() {
                reject!(self, at, "an 'extern' variable in a function cannot have an initializer");
            }
            if self.program.variables[id].initializer.is_some() {
                return Err(self.redefinition(at, self.program.variables[id].at));
            }
            match inferred {
                Some(value) => self.set_initial_values(id, vec![InitialValue { offset: 0, value }])?,
                None => self.initialize(id, initializer)?,
            }
        } else if !is_extern && (space == AddressSpace::Constant || ty.ty == Ty::Sampler) {
            reject!(self, at, "variable in constant address space must be initialized");
        } else if !is_extern && !self.program.types.is_complete(self.program.variables[id].ty.ty) {
            reject!(self, at, "variable has incomplete type '{}'", self.spell(declarator.ty));
        }
        if self.program.variables[id].linkage.is_none() {
            statements.push(Stmt::Declare(id));
        }
        Ok(())
    }

    /// Checks the initialiser of an `__auto_type` variable, whose name is not in scope there, and takes its type.
    fn infer_type(&mut self, declarator: &mut Declarator, initializer: Initializer<'_>) -> Checked<ExprId> {
        let expr = self.unbraced(initializer)?;
        let value = self.expression_value(expr)?;
        declarator.ty.ty = self.type_of(value);
        self.require_complete(declarator.ty.ty, declarator.at).map(|()| value)
    }

    /// The program-scope variable that a declaration declares again.
    fn earlier_declaration(&mut self, name: Symbol, ty: Qualified) -> Option<VariableId> {
        let Some(Binding::Variable(id)) = self.scopes.linked[name] else { return None };
        let old = &mut self.program.variables[id];
        let types = &self.program.types;
        if old.linkage.is_some() && types.completes(ty.ty, old.ty.ty) {
            old.ty.ty = ty.ty;
        }
        (old.linkage.is_some() && old.ty.space == ty.space && (old.ty.ty == ty.ty || types.completes(old.ty.ty, ty.ty)))
            .then_some(id)
    }
}
