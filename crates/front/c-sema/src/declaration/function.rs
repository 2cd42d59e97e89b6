//! Declarations and definitions of functions.

use c_preprocess::report::Checked;
use c_preprocess::token::{At, Kind, Symbol};
use c_syntax::tree::Block;
use ir::Linkage;

use super::declarator::{Declarator, Parameter, Parameters};
use super::specifier::Specifiers;
use crate::program::{Body, EarlyCall, ExprKind, Function, FunctionId};
use crate::scope::Namespace;
use crate::types::{Qualified, Ty};
use crate::{Binding, Checker, Signature, reject};

impl Checker<'_, '_> {
    pub(crate) fn declare_function(
        &mut self,
        name: Symbol,
        specifiers: &Specifiers,
        declarator: &Declarator,
        params: &Parameters,
    ) -> Checked<FunctionId> {
        let Declarator { at, attributes, ty: Qualified { ty: result, space, .. }, .. } = *declarator;
        if params.is_variadic {
            reject!(self, at, "variadic functions are not allowed in {}", self.settings.standard);
        }
        let signature = Signature {
            at,
            result,
            result_space: space,
            params: &params.list,
            is_kernel: specifiers.is_kernel,
            is_static: specifiers.storage == Some(Kind::Static),
        };
        self.dialect.check_function(self, &signature)?;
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
        let function = &mut self.program.functions[id];
        function.is_kernel |= specifiers.is_kernel;
        if attributes.required_group_size.is_some() && !function.is_kernel {
            reject!(self, at, "the attribute 'reqd_work_group_size' can only be applied to a kernel");
        }
        if is_internal && !function.is_kernel {
            function.linkage = Linkage::Internal;
        }
        attributes.apply_to_function(&mut function.attributes);
        function.attributes.has_uneven_groups = function.is_kernel && self.settings.has_uneven_groups;
        Ok(id)
    }

    /// Which of a name's functions a declaration declares again. None, if it is a new overload.
    fn redeclared_function(
        &mut self,
        latest: Option<FunctionId>,
        declarator: &Declarator,
        params: &[Qualified],
    ) -> Checked<Option<FunctionId>> {
        let mut candidate = latest;
        while let Some(id) = candidate {
            let old = &self.program.functions[id];
            let has_same_params = old.params.iter().map(|param| param.ty).eq(params.iter().map(|param| param.ty));
            if has_same_params && old.result == declarator.ty.ty {
                return Ok(Some(id));
            }
            let can_overload = old.is_overloadable || declarator.attributes.is_overloadable;
            if has_same_params || !can_overload {
                let message = format!("conflicting types for '{}'", self.spelling(declarator.at));
                return Err(self.error_with_note(declarator.at, message, old.at, "previous declaration is here"));
            }
            candidate = old.overloads;
        }
        Ok(None)
    }

    pub(crate) fn define_function(
        &mut self,
        id: FunctionId,
        at: At,
        params: &[Parameter],
        body: &Block<'_>,
    ) -> Checked {
        let function = &self.program.functions[id];
        if self.function.is_some() {
            reject!(self, at, "function definition is not allowed here; is a '}}' missing?");
        }
        if function.body.is_some() {
            return Err(self.redefinition(at, function.at));
        }
        let result = function.result;
        for param in params {
            self.require_complete(param.ty.ty, param.at)?;
        }
        if result != Ty::Void {
            self.require_complete(result, at)?;
        }
        for EarlyCall { call, arguments } in std::mem::take(&mut self.program.functions[id].early_calls) {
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
        let statements = self.function_body(body);
        self.function = None;
        self.scopes.leave();
        let function = &mut self.program.functions[id];
        function.at = at;
        function.params = params.iter().map(|param| param.ty).collect();
        function.body = Some(Body { params: variables, statements: statements?, end: body.close });
        Ok(())
    }
}
