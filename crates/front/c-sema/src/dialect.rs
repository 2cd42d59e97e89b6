//! What the checker asks of a language.

use builtins::{Builtin, Number, Overload};
use c_preprocess::report::Checked;
use c_preprocess::token::At;
use ir::{AddressSpace, Flags, Type};

use crate::{AttributeKind, Binding, Checker, ExprId, Parameter, Qualified, Ty};

/// The methods that take a [`Checker`] report their own diagnostics through it.
pub trait Dialect: c_preprocess::Dialect {
    fn settings(&self) -> Settings;

    /// The typedef or enumerator that every program has under this name, unless it declares the name itself.
    fn predeclared(&self, name: &str) -> Option<Binding>;

    /// What to say of a name that nothing declares, if the language knows where it comes from.
    fn advice(&self, name: &str) -> Option<Advice>;

    /// The names of the language that a misspelt one may have meant.
    fn known_names(&self) -> Vec<&'static str>;

    /// An attribute that the language has beside those of GNU C and clang.
    fn attribute(&self, name: &str) -> Option<AttributeKind>;

    /// The function that a name stands for, unless the program declares it.
    fn builtin(&self, name: &str) -> Option<BuiltinFunction>;

    /// Checks what the signature of a builtin cannot say. The arguments are not converted yet.
    fn check_builtin_call(
        &self,
        checker: &mut Checker<'_, '_>,
        overload: &Overload,
        arguments: &[ExprId],
        at: At,
    ) -> Checked;

    /// How a number converts to another type, where at least one of the two is a vector.
    fn vector_conversion(&self, from: Number, to: Number, is_cast: bool) -> VectorConversion;

    /// Why a scalar cannot take a vector's type as the other operand of an operator, if it cannot.
    fn check_scalar_operand(&self, scalar: Number, is_constant: bool, vector: Number) -> Result<(), String>;

    /// Checks a qualifier that names an address space.
    fn check_address_space(&self, checker: &mut Checker<'_, '_>, space: AddressSpace, at: At) -> Checked;

    /// Checks that another type may be built from this one.
    fn check_type_use(&self, checker: &mut Checker<'_, '_>, ty: Qualified, usage: TypeUse, at: At) -> Checked;

    /// Where a variable lives. One at file scope `is_static` too.
    fn variable_space(
        &self,
        checker: &mut Checker<'_, '_>,
        ty: Qualified,
        is_static: bool,
        at: At,
    ) -> Checked<AddressSpace>;

    /// Where a compound literal at file scope lives, given the space that its type names.
    fn static_literal_space(&self, named: Option<AddressSpace>) -> AddressSpace;

    /// Checks each declaration of a function, which is where entry points have their rules.
    fn check_function(&self, checker: &mut Checker<'_, '_>, signature: &Signature<'_>) -> Checked;
}

/// What the language and its options fix for a whole program.
pub struct Settings {
    /// Ends a message such as "bit-fields are not supported in ...".
    pub standard: &'static str,
    /// The flags of every floating-point operation.
    pub fast_math: Flags,
    /// The further flags of a `float` division or square root.
    pub accuracy: Flags,
    /// The type of a floating-point literal without a suffix.
    pub plain_float: Type,
    /// What a pointer points into when its declaration does not say.
    pub default_pointee_space: AddressSpace,
    /// Ends the error for a conversion of a pointer into the private space.
    pub private_pointer_advice: &'static str,
    /// The last work-group of a launch may be smaller than the others.
    pub has_uneven_groups: bool,
}

pub enum Advice {
    /// The name belongs to this feature of the language, which we lack.
    Unsupported(&'static str),
    /// This ends the message, in place of a near name.
    Hint(&'static str),
}

#[derive(Clone, Copy)]
pub enum BuiltinFunction {
    /// Its signatures are in the table of builtins.
    Table(Builtin),
    /// Gives its pointer as one into this space, or null if it points elsewhere.
    Narrow(AddressSpace),
}

pub enum VectorConversion {
    /// Lane by lane. A scalar goes into each lane.
    Plain,
    /// From `bool`, whose true sets all bits of each integer lane.
    Mask,
    /// The text ends the error.
    Refused(String),
}

#[derive(Clone, Copy)]
pub enum TypeUse {
    Pointee,
    Element,
    Field,
}

/// One declaration of a function.
pub struct Signature<'a> {
    /// The function's name.
    pub at: At,
    pub result: Ty,
    /// The address space that the result's type names.
    pub result_space: Option<AddressSpace>,
    pub params: &'a [Parameter],
    pub is_kernel: bool,
    pub is_static: bool,
}
