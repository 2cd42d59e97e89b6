//! Declarations of variables and typedefs. Those of functions start here too.

use ir::{AddressSpace, Linkage};

use super::declarator::Declarator;
use super::scope::Namespace;
use super::specifier::Specifiers;
use super::{Binding, Parser, reject};
use crate::ast::{ExprId, Stmt, Variable, VariableId};
use crate::types::{Qualified, Ty};
use c_preprocess::report::{Checked, Reported};
use c_preprocess::token::{At, Kind, Symbol};

impl Parser<'_, '_> {
    pub(super) fn external_declaration(&mut self) -> Checked {
        match self.peek() {
            Kind::Semicolon => {}
            Kind::PragmaContractOn | Kind::PragmaContractOff => self.contracts = self.peek() == Kind::PragmaContractOn,
            Kind::StaticAssert => return self.static_assertion(),
            Kind::CloseBrace => reject!(self, self.here(), "extraneous closing brace"),
            kind if kind.is_word() && (self.starts_type(0) || matches!(kind, Kind::Identifier | Kind::Extension)) => {
                return self.declaration(&mut Vec::new());
            }
            _ => reject!(self, self.here(), "expected a declaration"),
        }
        self.advance();
        Ok(())
    }

    pub(super) fn static_assertion(&mut self) -> Checked {
        let at = self.advance();
        self.expect(Kind::OpenParen)?;
        let holds = self.integer_constant()? != 0;
        let message = if self.eat(Kind::Comma) { self.string_bytes()? } else { Vec::new() };
        self.expect(Kind::CloseParen)?;
        if !holds {
            let colon = if message.is_empty() { "" } else { ": " };
            self.error(at, format!("static assertion failed{colon}{}", String::from_utf8_lossy(&message)));
        }
        self.expect_semicolon(" after the assertion")
    }

    /// Adds a statement for each automatic variable.
    pub(super) fn declaration(&mut self, statements: &mut Vec<Stmt>) -> Checked {
        self.is_in_typedef = self.peek() == Kind::Typedef;
        let specifiers = self.specifiers();
        self.is_in_typedef = false;
        let specifiers = specifiers?;
        if self.eat(Kind::Semicolon) {
            return Ok(());
        }
        loop {
            let mut declarator = self.declarator(&specifiers)?;
            let Some(name) = declarator.name else {
                let hint =
                    if self.tokens.list[declarator.at.0 as usize - 1].kind.is_word() && self.peek() == Kind::Assign {
                        format!("; '{}' is a reserved word", self.spelling(At(declarator.at.0 - 1)))
                    } else {
                        String::new()
                    };
                reject!(self, declarator.at, "expected identifier or '('{hint}");
            };
            if self.peek() == Kind::Asm {
                reject!(
                    self,
                    self.here(),
                    "'asm' labels are not supported: a symbol has the name that it is declared with"
                );
            }
            let outcome = match (specifiers.storage, declarator.params.take()) {
                (Some(Kind::Typedef), Some(_)) => reject!(self, declarator.at, "function types are not supported"),
                (Some(Kind::Typedef), None) => {
                    let ty = Qualified { align: declarator.attributes.align.or(declarator.ty.align), ..declarator.ty };
                    self.declare(name, Binding::Type(ty), declarator.at)
                }
                (_, Some(params)) => {
                    let function = self.declare_function(name, &specifiers, &declarator, &params)?;
                    if let Some(id) = function.filter(|_| self.peek() == Kind::OpenBrace) {
                        return self.define_function(id, declarator.at, &params.list);
                    }
                    Ok(())
                }
                (_, None) => self.variable(name, &specifiers, &mut declarator, statements),
            };
            if outcome.is_err() && self.scopes.find_in_this_block(Namespace::Ordinary, name).is_none() {
                self.scopes.bind(Namespace::Ordinary, name, Binding::Invalid, declarator.at);
            }
            outcome?;
            if !self.eat(Kind::Comma) {
                return self.expect_semicolon(" at the end of the declaration");
            }
        }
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
        statements: &mut Vec<Stmt>,
    ) -> Checked {
        let (at, is_extern) = (declarator.at, specifiers.storage == Some(Kind::Extern));
        if declarator.ty.ty == Ty::Invalid {
            return Err(Reported);
        }
        if specifiers.is_kernel || specifiers.is_inline {
            reject!(self, at, "'kernel' and 'inline' can only appear on functions");
        }
        let inferred = if specifiers.is_inferred { Some(self.infer_type(declarator)?) } else { None };
        let space = self.variable_space(specifiers, declarator)?;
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
        let has_initializer = inferred.is_some() || self.eat(Kind::Assign);
        self.program.variables[id].is_defined |= has_initializer || !is_extern;
        if has_initializer {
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
                Some(value) => self.set_initial_values(id, vec![(0, value)])?,
                None => self.initialize(id)?,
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

    /// Reads the initialiser of an `__auto_type` variable, whose name is not in scope there, and takes its type.
    fn infer_type(&mut self, declarator: &mut Declarator) -> Checked<ExprId> {
        let (_, value) = (self.advance(), self.assignment()?);
        let value = self.value(value);
        declarator.ty.ty = self.type_of(value);
        self.require_complete(declarator.ty.ty, declarator.at).map(|()| value)
    }

    /// The program-scope variable that a declaration declares again.
    fn earlier_declaration(&mut self, name: Symbol, ty: Qualified) -> Option<VariableId> {
        let Some(Binding::Variable(id)) = self.scopes.linked[name] else { return None };
        let (old, types) = (&mut self.program.variables[id], &self.program.types);
        if old.linkage.is_some() && types.completes(ty.ty, old.ty.ty) {
            old.ty.ty = ty.ty;
        }
        (old.linkage.is_some() && old.ty.space == ty.space && (old.ty.ty == ty.ty || types.completes(old.ty.ty, ty.ty)))
            .then_some(id)
    }

    fn variable_space(&mut self, specifiers: &Specifiers, declarator: &Declarator) -> Checked<AddressSpace> {
        let (ty, at) = (declarator.ty, declarator.at);
        let is_static = self.function.is_none() || specifiers.storage.is_some();
        let is_in_kernel = self.function.is_some_and(|id| self.program.functions[id].is_kernel);
        Ok(match (ty.space, is_static) {
            _ if matches!(ty.ty, Ty::Image(_)) => {
                reject!(self, at, "type '{}' can only be used as a function parameter in OpenCL", self.spell(ty))
            }
            (Some(AddressSpace::Global | AddressSpace::Local), _) if ty.ty == Ty::Sampler => {
                reject!(self, at, "a sampler cannot be in the global or local address space")
            }
            _ if ty.ty == Ty::Event && (is_static || ty.space.is_some_and(|space| space != AddressSpace::Private)) => {
                reject!(self, at, "an 'event_t' can only be a private variable of a function")
            }
            (_, true) if ty.ty == Ty::Sampler => AddressSpace::Constant,
            (Some(AddressSpace::Constant), _) => AddressSpace::Constant,
            (None | Some(AddressSpace::Global), true) if self.options.allows_additions() => AddressSpace::Global,
            (_, true) if self.options.allows_additions() => {
                reject!(self, at, "a static or program scope variable must reside in global or constant address space")
            }
            (_, true) => reject!(self, at, "a static or program scope variable must reside in constant address space"),
            (None | Some(AddressSpace::Private), _) => AddressSpace::Private,
            (Some(AddressSpace::Local), _) if is_in_kernel => AddressSpace::Local,
            (Some(AddressSpace::Local), _) => {
                reject!(self, at, "non-kernel function variable cannot be declared in local address space")
            }
            _ => reject!(self, at, "function scope variable cannot be declared in global or generic address space"),
        })
    }
}
