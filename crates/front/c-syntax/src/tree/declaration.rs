//! Declarations, and the types that they spell.

use c_preprocess::token::{At, Kind, Symbol};

use super::{Block, Expr, Identifier, Initializer, MaybeError, Strings, TypeOrExpr};

pub struct Declaration<'t> {
    pub specifiers: Specifiers<'t>,
    pub entities: &'t [Entity<'t>],
    pub error: MaybeError<'t>,
}

/// One of the variables, functions or typedefs of a declaration.
pub struct Entity<'t> {
    /// It has a name, unless there is an error.
    pub declarator: Declarator<'t>,
    pub error: MaybeError<'t>,
    pub initializer: Option<Initializer<'t>>,
    pub body: Option<&'t Block<'t>>,
}

pub struct StaticAssertion<'t> {
    pub at: At,
    pub condition: &'t Expr<'t>,
    pub message: Option<Strings>,
    pub error: MaybeError<'t>,
    pub missing_semicolon: MaybeError<'t>,
}

/// The words that open a declaration: its type, qualifiers and storage class.
pub struct Specifiers<'t> {
    pub start: At,
    /// Without an error, at least one is a word of the type.
    pub list: &'t [Specifier<'t>],
    /// The token after the last.
    pub end: At,
    pub error: MaybeError<'t>,
}

pub struct Specifier<'t> {
    pub kind: SpecifierKind<'t>,
    pub at: At,
}

pub enum SpecifierKind<'t> {
    /// `const`, an address space, and the like.
    Qualifier(Kind),
    /// `int`, `unsigned`, and the like.
    TypeKeyword(Kind),
    /// Any other keyword, such as `static` or `inline`.
    Keyword(Kind),
    /// A typedef, or an undeclared name where only a type could stand.
    TypeName(Symbol),
    /// No type was written, as in `const x = 1`.
    ImplicitInt,
    Record(&'t Record<'t>),
    Enum(&'t Enum<'t>),
    Typeof(TypeOrExpr<'t>),
    Alignas(TypeOrExpr<'t>),
    Attributes(&'t [Attribute<'t>]),
}

/// One of the list in `__attribute__((...))`.
pub struct Attribute<'t> {
    /// Its name, which may be a keyword.
    pub at: At,
    /// Only the checker knows whether they should be expressions. If they are not, as in `vec_type_hint(float4)`, the
    /// list ends with an error that counts only for whoever reads it.
    pub arguments: &'t [AttributeArgument<'t>],
}

pub struct AttributeArgument<'t> {
    pub start: At,
    pub value: &'t Expr<'t>,
}

/// The pointers, arrays and parameters around a name.
pub struct Declarator<'t> {
    pub name: Option<Symbol>,
    /// Where the name is, or would be.
    pub at: At,
    pub layer: Layer<'t>,
    pub attributes: &'t [Attribute<'t>],
    /// The token after the declarator.
    pub end: At,
    pub error: MaybeError<'t>,
}

/// What a declarator has at one depth of parentheses: `(*name)[4]` has an array outside, and a pointer inside.
pub struct Layer<'t> {
    pub attributes: &'t [Attribute<'t>],
    pub pointers: &'t [Pointer<'t>],
    pub inner: Option<&'t Layer<'t>>,
    pub suffixes: &'t [Suffix<'t>],
}

pub struct Pointer<'t> {
    /// Qualifiers and attributes only.
    pub qualifiers: &'t [Specifier<'t>],
}

pub enum Suffix<'t> {
    Array { open: At, length: Option<ArrayLength<'t>> },
    Function(Parameters<'t>),
}

#[derive(Clone, Copy)]
pub struct ArrayLength<'t> {
    pub start: At,
    pub value: &'t Expr<'t>,
}

pub struct Parameters<'t> {
    /// `(void)` has one here, since a typedef can spell it too.
    pub list: &'t [Parameter<'t>],
    pub is_variadic: bool,
}

pub enum Parameter<'t> {
    Typed(Specifiers<'t>, Declarator<'t>),
    /// It starts with a name that is no type.
    UnknownType(Identifier),
}

pub struct TypeName<'t> {
    pub specifiers: Specifiers<'t>,
    pub declarator: Declarator<'t>,
    /// What should follow the type is missing.
    pub error: MaybeError<'t>,
}

/// What follows `struct`, `union` or `enum`.
pub struct Tag<'t> {
    pub attributes: &'t [Attribute<'t>],
    pub name: Option<Identifier>,
    pub error: MaybeError<'t>,
}

/// A struct or a union.
pub struct Record<'t> {
    pub is_union: bool,
    pub tag: Tag<'t>,
    /// As in `struct name;`, which declares the name in the current block.
    pub stands_alone: bool,
    pub body: Option<RecordBody<'t>>,
}

pub struct RecordBody<'t> {
    pub members: &'t [Member<'t>],
    pub attributes: &'t [Attribute<'t>],
    pub error: MaybeError<'t>,
    /// The `name` of `typedef struct { ... } name;`.
    pub typedef_name: Option<Symbol>,
}

pub enum Member<'t> {
    Fields(Fields<'t>),
    StaticAssertion(&'t StaticAssertion<'t>),
}

pub struct Fields<'t> {
    pub specifiers: Specifiers<'t>,
    pub list: &'t [Field<'t>],
    pub error: MaybeError<'t>,
}

pub struct Field<'t> {
    pub declarator: Declarator<'t>,
    pub bit_width: Option<&'t Expr<'t>>,
}

pub struct Enum<'t> {
    pub tag: Tag<'t>,
    /// The `uchar` of `enum : uchar { ... }`.
    pub underlying: Option<&'t TypeName<'t>>,
    /// An enum without a name always has one.
    pub body: Option<EnumBody<'t>>,
}

pub struct EnumBody<'t> {
    pub enumerators: &'t [Enumerator<'t>],
    pub attributes: &'t [Attribute<'t>],
    pub error: MaybeError<'t>,
}

pub struct Enumerator<'t> {
    pub name: Identifier,
    pub attributes: &'t [Attribute<'t>],
    pub value: Option<&'t Expr<'t>>,
}
