//! Statements.

use c_preprocess::token::{At, Symbol};

use super::{Attribute, Declaration, Expr, Identifier, MaybeError, StaticAssertion, Strings};

/// `{ ... }`
pub struct Block<'t> {
    pub open: At,
    pub statements: &'t [Stmt<'t>],
    pub error: MaybeError<'t>,
    pub close: At,
}

/// A statement or a declaration, with the labels before it.
pub struct Stmt<'t> {
    pub prefixes: &'t [Prefix<'t>],
    pub kind: StmtKind<'t>,
    /// The first token after the prefixes.
    pub at: At,
    pub error: MaybeError<'t>,
}

pub enum StmtKind<'t> {
    /// A `;` alone, the end of a block after a label, or what an error has left.
    Empty,
    Expr(&'t Expr<'t>),
    Declaration(&'t Declaration<'t>),
    StaticAssertion(&'t StaticAssertion<'t>),
    /// GNU's `__label__ name, name;`, with which each use of a macro has labels of its own.
    LocalLabels(&'t [Identifier]),
    Block(&'t Block<'t>),
    /// A whole chain of `else if`, which so has no depth, and its last `else`.
    If {
        arms: &'t [Arm<'t>],
        otherwise: Option<&'t Stmt<'t>>,
    },
    Switch {
        value: &'t Expr<'t>,
        body: &'t Stmt<'t>,
    },
    Loop(&'t Loop<'t>),
    Break,
    Continue,
    Goto(Identifier),
    Return(Option<&'t Expr<'t>>),
    Asm(&'t Asm<'t>),
}

/// A label, a pragma or a statement's attributes.
pub struct Prefix<'t> {
    pub kind: PrefixKind<'t>,
    pub at: At,
    pub error: MaybeError<'t>,
}

pub enum PrefixKind<'t> {
    Label(Symbol),
    /// `case first:`, or GNU's `case first ... last:`.
    Case {
        first: &'t Expr<'t>,
        last: Option<&'t Expr<'t>>,
    },
    Default,
    /// `#pragma STDC FP_CONTRACT`, on or off.
    Contract(bool),
    /// `#pragma unroll`, with its count.
    Unroll(Option<&'t Expr<'t>>),
    NoUnroll,
    Attributes(&'t [Attribute<'t>]),
}

pub struct Arm<'t> {
    pub condition: Condition<'t>,
    pub body: Stmt<'t>,
}

pub struct Condition<'t> {
    pub start: At,
    /// In parentheses of its own, an error in it does not cut the statement short.
    pub value: &'t Expr<'t>,
    /// What should stand around it is missing.
    pub error: MaybeError<'t>,
}

pub struct Loop<'t> {
    pub head: LoopHead<'t>,
    pub body: Stmt<'t>,
}

pub enum LoopHead<'t> {
    For {
        start: Option<ForStart<'t>>,
        condition: Option<Condition<'t>>,
        step: Option<&'t Expr<'t>>,
    },
    While(Condition<'t>),
    /// The condition stands after the body.
    Do(Condition<'t>),
}

/// The first clause of a `for`.
pub enum ForStart<'t> {
    Declaration(&'t Declaration<'t>),
    Expr(&'t Expr<'t>),
}

/// GNU's `asm volatile (template : outputs : inputs : clobbers)`.
pub struct Asm<'t> {
    pub is_volatile: bool,
    pub template: Strings,
    /// It has a colon, and so a `%` in the template names an operand.
    pub is_extended: bool,
    pub outputs: &'t [AsmOperand<'t>],
    pub inputs: &'t [AsmOperand<'t>],
    pub clobbers: &'t [Strings],
    pub error: MaybeError<'t>,
}

/// `[name] "constraint" (value)`
pub struct AsmOperand<'t> {
    pub name: Option<Symbol>,
    pub constraint: Strings,
    pub value: &'t Expr<'t>,
}
