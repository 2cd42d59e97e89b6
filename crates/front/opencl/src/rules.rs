//! What OpenCL C tells the checker. The longer answers have modules of their own.

use builtins::{Builtin, Number, Overload, Scalar};
use c_preprocess::report::Checked;
use c_preprocess::token::At;
use c_sema::{
    Advice, AttributeKind, Binding, BuiltinFunction, Checker, ExprId, Qualified, Settings, Signature, TypeUse,
    VectorConversion, reject,
};
use ir::{AddressSpace, Type};

use crate::{OpenCl, advice, declaration, format, predeclared, restriction};

impl c_sema::Dialect for OpenCl<'_> {
    fn settings(&self) -> Settings {
        let options = self.options;
        let has_generic_space = options.has_generic_space();
        Settings {
            standard: "OpenCL",
            fast_math: options.fast_math,
            accuracy: options.accuracy(),
            plain_float: if options.single_precision_constants { Type::Float } else { Type::Double },
            default_pointee_space: if has_generic_space { AddressSpace::Generic } else { AddressSpace::Private },
            private_pointer_advice: if has_generic_space { "" } else { "; name the space, or use -cl-std=CL2.0" },
            has_uneven_groups: options.allows_uneven_groups(),
        }
    }

    fn predeclared(&self, name: &str) -> Option<Binding> {
        predeclared::predeclared(name)
    }

    fn advice(&self, name: &str) -> Option<Advice> {
        advice::advice(name)
    }

    fn known_names(&self) -> Vec<&'static str> {
        Scalar::ALL.into_iter().map(Scalar::name).chain(builtins::names()).collect()
    }

    fn attribute(&self, name: &str) -> Option<AttributeKind> {
        Some(match name {
            "reqd_work_group_size" => AttributeKind::RequiredGroupSize,
            "intel_reqd_sub_group_size" => AttributeKind::RequiredSubGroupSize,
            "opencl_unroll_hint" => AttributeKind::UnrollHint,
            "work_group_size_hint" | "vec_type_hint" | "nosvm" => AttributeKind::Harmless,
            "endian" => AttributeKind::Ignored,
            _ => return None,
        })
    }

    fn builtin(&self, name: &str) -> Option<BuiltinFunction> {
        match name {
            "to_global" => Some(BuiltinFunction::Narrow(AddressSpace::Global)),
            "to_local" => Some(BuiltinFunction::Narrow(AddressSpace::Local)),
            "to_private" => Some(BuiltinFunction::Narrow(AddressSpace::Private)),
            _ => Builtin::find(name).map(BuiltinFunction::Table),
        }
    }

    fn check_builtin_call(
        &self,
        checker: &mut Checker<'_, '_>,
        overload: &Overload,
        arguments: &[ExprId],
        at: At,
    ) -> Checked {
        restriction::check_restrictions(checker, overload, arguments, at)?;
        if checker.spelling(at).ends_with("printf") {
            format::check_format(checker, arguments, at)?;
        }
        Ok(())
    }

    /// A scalar fills a vector. A vector changes its type only through a builtin.
    fn vector_conversion(&self, from: Number, to: Number, is_cast: bool) -> VectorConversion {
        if !from.is_vector() {
            return if from.scalar == Scalar::Bool { VectorConversion::Mask } else { VectorConversion::Plain };
        }
        VectorConversion::Refused(if from.lanes != to.lanes {
            String::new()
        } else if is_cast {
            format!("; use 'convert_{to}' or 'as_{to}'")
        } else {
            format!("; use 'convert_{to}'")
        })
    }

    /// A scalar may not have a higher rank than the vector's elements, which could lose its value.
    fn check_scalar_operand(&self, scalar: Number, is_constant: bool, vector: Number) -> Result<(), String> {
        // Vendors' compilers let a literal adapt, as in `bytes + 1` and `floats * 0.5`.
        let adapts = is_constant && scalar.scalar.is_float() == vector.scalar.is_float();
        if scalar.scalar > vector.scalar && !adapts {
            return Err(format!("scalar operand type '{scalar}' has greater rank than the elements of '{vector}'"));
        }
        Ok(())
    }

    fn check_address_space(&self, checker: &mut Checker<'_, '_>, space: AddressSpace, at: At) -> Checked {
        if space == AddressSpace::Generic && !self.options.allows_additions() {
            reject!(checker, at, "the generic address space needs -cl-std=CL2.0 or later");
        }
        Ok(())
    }

    fn check_type_use(&self, checker: &mut Checker<'_, '_>, ty: Qualified, usage: TypeUse, at: At) -> Checked {
        declaration::check_type_use(checker, ty, usage, at)
    }

    fn variable_space(
        &self,
        checker: &mut Checker<'_, '_>,
        ty: Qualified,
        is_static: bool,
        at: At,
    ) -> Checked<AddressSpace> {
        declaration::variable_space(checker, self.options, ty, is_static, at)
    }

    fn static_literal_space(&self, named: Option<AddressSpace>) -> AddressSpace {
        match named {
            None | Some(AddressSpace::Global) if self.options.has_generic_space() => AddressSpace::Global,
            _ => AddressSpace::Constant,
        }
    }

    fn check_function(&self, checker: &mut Checker<'_, '_>, signature: &Signature<'_>) -> Checked {
        declaration::check_function(checker, signature)
    }
}
