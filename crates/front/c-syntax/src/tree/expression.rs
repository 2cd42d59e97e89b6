//! Expressions and initialisers.

use c_preprocess::token::{At, Kind, Symbol};

use super::{Block, Identifier, MaybeError, Strings, SyntaxError, TypeName};

/// A chain such as `a + b + c` or `a.b.c` nests to the left without any limit, so walk
/// [`Expr::left_operand`] with a loop. All other nesting is bounded.
pub struct Expr<'t> {
    pub kind: ExprKind<'t>,
    /// The operator, or else the first token.
    pub at: At,
}

pub enum ExprKind<'t> {
    Name(Symbol),
    Number,
    Character,
    String(Strings),
    /// After a cast to a vector type, the operands of the commas inside are the parts of a vector literal.
    Parenthesized(&'t Expr<'t>),
    /// `()`, which can only be a vector literal that lacks its parts.
    EmptyParentheses,
    /// GNU's `({ ... })`.
    Statements(&'t Block<'t>),

    Prefix(Kind, &'t Expr<'t>),
    /// `++` or `--`.
    Postfix(Kind, &'t Expr<'t>),
    /// With the comma.
    Binary(Kind, &'t Expr<'t>, &'t Expr<'t>),
    /// `operator` is the `+` of `+=`.
    Assign {
        operator: Option<Kind>,
        target: &'t Expr<'t>,
        value: &'t Expr<'t>,
    },
    /// GNU's `a ?: b` has no `if_true`.
    Conditional {
        condition: &'t Expr<'t>,
        if_true: Option<&'t Expr<'t>>,
        if_false: &'t Expr<'t>,
    },
    Subscript {
        whole: &'t Expr<'t>,
        index: &'t Expr<'t>,
    },
    Member {
        whole: &'t Expr<'t>,
        member: Identifier,
        is_arrow: bool,
    },
    Call {
        callee: &'t Expr<'t>,
        arguments: &'t [&'t Expr<'t>],
    },
    Cast(&'t TypeName<'t>, &'t Expr<'t>),
    CompoundLiteral(&'t TypeName<'t>, &'t InitializerList<'t>),
    /// `sizeof`, `_Alignof` or `vec_step`.
    Measure(Kind, TypeOrExpr<'t>),
    Special(&'t SpecialForm<'t>),

    /// The `name` of `(name *)`, where nothing has that name.
    UnknownType(Symbol),
    /// `after` is the part of the expression that was read before the error.
    Error {
        after: Option<&'t Expr<'t>>,
        error: &'t SyntaxError<'t>,
    },
}

impl<'t> Expr<'t> {
    /// The operand that stands before the operator.
    #[inline]
    pub fn left_operand(&self) -> Option<&'t Expr<'t>> {
        match self.kind {
            ExprKind::Binary(_, left, _)
            | ExprKind::Assign { target: left, .. }
            | ExprKind::Conditional { condition: left, .. }
            | ExprKind::Postfix(_, left)
            | ExprKind::Subscript { whole: left, .. }
            | ExprKind::Member { whole: left, .. }
            | ExprKind::Call { callee: left, .. } => Some(left),
            ExprKind::Error { after, .. } => after,
            _ => None,
        }
    }

    /// The name, if the expression is `name` or `(name)`.
    #[inline]
    pub fn as_name(&self) -> Option<Identifier> {
        match *self {
            Expr { kind: ExprKind::Name(name), at }
            | Expr { kind: ExprKind::Parenthesized(&Expr { kind: ExprKind::Name(name), at }), .. } => {
                Some(Identifier { name, at })
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub enum TypeOrExpr<'t> {
    Type(&'t TypeName<'t>),
    Expr(&'t Expr<'t>),
}

/// What looks like a call, but has types among its operands or chooses between them.
pub enum SpecialForm<'t> {
    /// `_Generic(value, type: result, ..., default: result)`
    Generic { value: &'t Expr<'t>, cases: &'t [GenericCase<'t>] },
    /// `__builtin_choose_expr`
    Choose { condition: &'t Expr<'t>, if_true: &'t Expr<'t>, if_false: &'t Expr<'t> },
    /// `__builtin_astype`
    AsType { value: &'t Expr<'t>, ty: &'t TypeName<'t> },
    /// `__builtin_convertvector`
    ConvertVector { value: &'t Expr<'t>, ty: &'t TypeName<'t> },
    /// `__builtin_bit_cast`
    BitCast { ty: &'t TypeName<'t>, value: &'t Expr<'t> },
    /// `__builtin_types_compatible_p`
    TypesCompatible(&'t TypeName<'t>, &'t TypeName<'t>),
    /// `__builtin_offsetof(type, a.b[1])` holds the expression `object.a.b[1]`, whose `object` is an `ObjectAtZero`.
    OffsetOf(&'t Expr<'t>),
    /// An object of this type at address 0.
    ObjectAtZero(&'t TypeName<'t>),
}

pub struct GenericCase<'t> {
    /// `default` has none.
    pub ty: Option<&'t TypeName<'t>>,
    pub result: &'t Expr<'t>,
}

#[derive(Clone, Copy)]
pub struct Initializer<'t> {
    pub kind: InitializerKind<'t>,
    pub start: At,
}

#[derive(Clone, Copy)]
pub enum InitializerKind<'t> {
    Expr(&'t Expr<'t>),
    List(&'t InitializerList<'t>),
}

/// `{ ... }`
pub struct InitializerList<'t> {
    pub open: At,
    pub items: &'t [InitializerItem<'t>],
    pub error: MaybeError<'t>,
}

pub struct InitializerItem<'t> {
    pub designators: &'t [Designator<'t>],
    pub value: Initializer<'t>,
    /// The token after the value.
    pub end: At,
}

impl InitializerItem<'_> {
    pub fn start(&self) -> At {
        self.designators.first().map_or(self.value.start, |first| first.at)
    }
}

pub struct Designator<'t> {
    pub kind: DesignatorKind<'t>,
    pub at: At,
}

pub enum DesignatorKind<'t> {
    /// `.name`
    Field(Identifier),
    /// `[first]`, or GNU's `[first ... last]`.
    Index { first: &'t Expr<'t>, last: Option<&'t Expr<'t>>, error: MaybeError<'t> },
    /// A `.` without a name.
    Error(&'t SyntaxError<'t>),
}
