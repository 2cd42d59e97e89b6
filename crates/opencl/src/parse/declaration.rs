//! Declarations of variables, functions and typedefs.

use ir::{AddressSpace, Inlining, Linkage};

use super::declarator::{Declarator, Parameter, Parameters};
use super::scope::Namespace;
use super::specifier::Specifiers;
use super::{Binding, Parser, reject};
use crate::ast::{Body, Function, FunctionId, Stmt, Variable, VariableId};
use crate::report::{Checked, Reported};
use crate::token::{At, Kind, Symbol};
use crate::types::{Qualified, Ty};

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
        self.flow.is_in_typedef = self.peek() == Kind::Typedef;
        let specifiers = self.specifiers();
        self.flow.is_in_typedef = false;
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
                (_, None) => self.variable(name, &specifiers, &declarator, statements),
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
        declarator: &Declarator,
        statements: &mut Vec<Stmt>,
    ) -> Checked {
        let (at, is_extern) = (declarator.at, specifiers.storage == Some(Kind::Extern));
        if declarator.ty.ty == Ty::Invalid {
            return Err(Reported);
        }
        if specifiers.is_kernel || specifiers.is_inline {
            reject!(self, at, "'kernel' and 'inline' can only appear on functions");
        }
        let space = self.variable_space(specifiers, declarator)?;
        let align = declarator.attributes.align.or(declarator.ty.align);
        let ty = Qualified { space: Some(space), align, ..declarator.ty };
        let is_exported = is_extern || self.function.is_none() && specifiers.storage.is_none() && ty.ty != Ty::Sampler;
        let linkage = if is_exported { Linkage::External } else { Linkage::Internal };
        let id = match self.earlier_declaration(name, ty, is_extern) {
            Some(id) => id,
            None => {
                let id =
                    self.new_variable(Some(name), ty, at, Some(linkage).filter(|_| space != AddressSpace::Private));
                self.program.variables[id].is_defined = false;
                id
            }
        };
        self.declare(name, Binding::Variable(id), at)?;
        let has_initializer = self.eat(Kind::Assign);
        self.program.variables[id].is_defined |= has_initializer || !is_extern;
        if has_initializer {
            if space == AddressSpace::Local {
                reject!(self, at, "'__local' variable cannot have an initializer");
            }
            if self.program.variables[id].initializer.is_some() {
                return Err(self.redefinition(at, self.program.variables[id].at));
            }
            self.initialize(id)?;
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

    /// The program-scope variable that a declaration declares again.
    fn earlier_declaration(&mut self, name: Symbol, ty: Qualified, is_extern: bool) -> Option<VariableId> {
        let entry = self.scopes.find(Namespace::Ordinary, name).filter(|_| is_extern || self.function.is_none())?;
        let Binding::Variable(id) = entry.binding else { return None };
        let (old, types) = (&mut self.program.variables[id], &self.program.types);
        let completes = |open: Ty, other: Ty| {
            let arrays = types.as_array(open).zip(types.as_array(other));
            arrays.is_some_and(|(open, other)| open.length.is_none() && open.element == other.element)
        };
        if old.linkage.is_some() && completes(old.ty.ty, ty.ty) {
            old.ty.ty = ty.ty;
        }
        (old.linkage.is_some() && old.ty.space == ty.space && (old.ty.ty == ty.ty || completes(ty.ty, old.ty.ty)))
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

    /// Gives none for a prototype of `printf`, which is a builtin.
    fn declare_function(
        &mut self,
        name: Symbol,
        specifiers: &Specifiers,
        declarator: &Declarator,
        params: &Parameters,
    ) -> Checked<Option<FunctionId>> {
        let Declarator { at, attributes, ty: Qualified { ty: result, .. }, .. } = *declarator;
        match result {
            _ if params.is_variadic && self.name(name) == "printf" => return Ok(None),
            _ if params.is_variadic => reject!(self, at, "variadic functions are not allowed in OpenCL"),
            Ty::Array(_) | Ty::Image(_) => reject!(self, at, "a function cannot return '{}'", self.spell(result)),
            _ if specifiers.is_kernel => self.check_kernel(specifiers, declarator, &params.list),
            _ => {}
        }
        let is_internal = specifiers.storage.map_or(specifiers.is_inline, |storage| storage == Kind::Static);
        let types: Vec<Qualified> = params.list.iter().map(|param| param.ty).collect();
        let latest = match self.scopes.find(Namespace::Ordinary, name).map(|entry| entry.binding) {
            Some(Binding::Function(id)) => Some(id),
            _ => None,
        };
        let id = match self.redeclared_function(latest, declarator, &types)? {
            Some(id) => id,
            None => {
                let id = self.program.functions.push(Function {
                    name,
                    at,
                    result,
                    params: types,
                    is_kernel: false,
                    linkage: Linkage::External,
                    attributes: ir::Attributes::default(),
                    is_overloadable: attributes.is_overloadable,
                    overloads: latest,
                    body: None,
                });
                match latest {
                    Some(_) => self.scopes.bind(Namespace::Ordinary, name, Binding::Function(id), at),
                    None => self.declare(name, Binding::Function(id), at)?,
                }
                id
            }
        };
        let function = &mut self.program.functions[id];
        function.is_kernel |= specifiers.is_kernel;
        if is_internal && !function.is_kernel {
            function.linkage = Linkage::Internal;
        }
        let kept = &mut function.attributes;
        kept.required_group_size = attributes.required_group_size.or(kept.required_group_size);
        kept.max_group_size = attributes.max_group_size.or(kept.max_group_size);
        if attributes.inlining != Inlining::Allowed {
            kept.inlining = attributes.inlining;
        }
        Ok(Some(id))
    }

    /// Which of a name's functions a declaration declares again. None, if it is a new overload.
    fn redeclared_function(
        &mut self,
        latest: Option<FunctionId>,
        declarator: &Declarator,
        params: &[Qualified],
    ) -> Checked<Option<FunctionId>> {
        let functions = &self.program.functions;
        let conflict = std::iter::successors(latest, |&id| functions[id].overloads).find_map(|id| {
            let old = &functions[id];
            let is_same = old.params.iter().map(|param| param.ty).eq(params.iter().map(|param| param.ty));
            let can_overload = old.is_overloadable || declarator.attributes.is_overloadable;
            (is_same || !can_overload).then_some((id, is_same && old.result == declarator.ty.ty))
        });
        let Some((id, false)) = conflict else { return Ok(conflict.map(|(id, _)| id)) };
        let notes = vec![(Some(functions[id].at), "previous declaration is here".to_owned())];
        Err(self.error_with_notes(
            declarator.at,
            format!("conflicting types for '{}'", self.spelling(declarator.at)),
            notes,
        ))
    }

    fn check_kernel(&mut self, specifiers: &Specifiers, declarator: &Declarator, params: &[Parameter]) {
        if !matches!(declarator.ty.ty, Ty::Void | Ty::Invalid) {
            self.error(declarator.at, "kernel must have void return type".to_owned());
        }
        if specifiers.storage == Some(Kind::Static) {
            self.error(declarator.at, "kernel functions cannot be declared static".to_owned());
        }
        for param in params {
            let space = self.program.types.pointee(param.ty.ty).and_then(|pointee| pointee.space);
            if matches!(space, Some(AddressSpace::Private | AddressSpace::Generic)) {
                let message = "pointer arguments to kernel functions must reside in '__global', '__constant' or '__local' address space";
                self.error(param.at, message.to_owned());
            } else if matches!(param.ty.ty, Ty::BOOL | Ty::Event) {
                self.error(
                    param.at,
                    format!("'{}' cannot be used as the type of a kernel parameter", self.spell(param.ty.ty)),
                );
            }
        }
    }

    fn define_function(&mut self, id: FunctionId, at: At, params: &[Parameter]) -> Checked {
        let function = &self.program.functions[id];
        if self.function.is_some() {
            reject!(self, at, "function definition is not allowed here; is a '}}' missing?");
        }
        if function.body.is_some() {
            return Err(self.redefinition(at, function.at));
        }
        let result = Some((function.result, at)).filter(|_| function.result != Ty::Void);
        for (ty, at) in params.iter().map(|param| (param.ty.ty, param.at)).chain(result) {
            self.require_complete(ty, at)?;
        }
        self.scopes.enter();
        self.function = Some(id);
        let mut variables = Vec::with_capacity(params.len());
        for param in params {
            let variable = self.new_variable(param.name, param.ty, param.at, None);
            variables.push(variable);
            // A repeated name is reported, and the body is still worth checking.
            let _ = param.name.map(|name| self.declare(name, Binding::Variable(variable), param.at));
        }
        let statements = self.function_body();
        self.function = None;
        self.scopes.leave();
        let function = &mut self.program.functions[id];
        (function.at, function.params) = (at, params.iter().map(|param| param.ty).collect());
        function.body = Some(Body { params: variables, statements: statements?, end: At(self.position as u32 - 1) });
        Ok(())
    }
}
