//! Declarations and definitions of functions.

use ir::{AddressSpace, Linkage};

use super::declarator::{Declarator, Parameter, Parameters};
use super::scope::Namespace;
use super::specifier::Specifiers;
use super::{Binding, Parser, reject};
use crate::ast::{Body, ExprKind, Function, FunctionId};
use crate::types::{Qualified, Ty};
use c_preprocess::report::Checked;
use c_preprocess::token::{At, Kind, Symbol};

impl Parser<'_, '_> {
    /// Gives none for a prototype of `printf`, which is a builtin.
    pub(super) fn declare_function(
        &mut self,
        name: Symbol,
        specifiers: &Specifiers,
        declarator: &Declarator,
        params: &Parameters,
    ) -> Checked<Option<FunctionId>> {
        let Declarator { at, attributes, ty: Qualified { ty: result, space, .. }, .. } = *declarator;
        match result {
            _ if params.is_variadic && self.name(name) == "printf" => return Ok(None),
            _ if params.is_variadic => reject!(self, at, "variadic functions are not allowed in OpenCL"),
            Ty::Array(_) | Ty::Image(_) | Ty::Sampler => {
                reject!(self, at, "a function cannot return '{}'", self.spell(result))
            }
            _ if specifiers.is_kernel => self.check_kernel(specifiers, declarator, &params.list),
            _ => {}
        }
        if space.is_some() {
            self.error(at, "return type cannot be qualified with an address space".to_owned());
        }
        if self.name(name) == "main" {
            self.error(at, "a function cannot be called 'main' in OpenCL".to_owned());
        }
        let is_internal = specifiers.storage.map_or(specifiers.is_inline, |storage| storage == Kind::Static);
        let types: Vec<Qualified> = params.list.iter().map(|param| param.ty).collect();
        let latest = match self.scopes.linked[name] {
            Some(Binding::Function(id)) => Some(id),
            _ => None,
        };
        let redeclared = self.redeclared_function(latest, declarator, &types)?;
        let id = redeclared.unwrap_or_else(|| {
            self.program.functions.push(Function {
                name,
                at,
                result,
                params: types,
                is_kernel: false,
                linkage: Linkage::External,
                attributes: ir::Attributes::default(),
                is_overloadable: attributes.is_overloadable,
                overloads: latest,
                early_calls: Vec::new(),
                body: None,
            })
        });
        // The name stands for its latest overload, which leads to the others.
        let binding = Binding::Function(redeclared.and(latest).unwrap_or(id));
        self.scopes.linked[name] = Some(binding);
        match self.lookup(name) {
            Some(Binding::Function(_)) => self.scopes.bind(Namespace::Ordinary, name, binding, at),
            _ => self.declare(name, binding, at)?,
        }
        let has_uneven_groups = self.options.allows_uneven_groups();
        let function = &mut self.program.functions[id];
        function.is_kernel |= specifiers.is_kernel;
        if attributes.required_group_size.is_some() && !function.is_kernel {
            reject!(self, at, "the attribute 'reqd_work_group_size' can only be applied to a kernel");
        }
        if is_internal && !function.is_kernel {
            function.linkage = Linkage::Internal;
        }
        attributes.apply_to_function(&mut function.attributes);
        function.attributes.has_uneven_groups = function.is_kernel && has_uneven_groups;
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

    pub(super) fn define_function(&mut self, id: FunctionId, at: At, params: &[Parameter]) -> Checked {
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
        for (call, arguments) in std::mem::take(&mut self.program.functions[id].early_calls) {
            self.program.exprs[call].kind = ExprKind::Call(id, arguments);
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
