//! A checked program. Names are resolved, conversions are explicit, and operators are the IR's.

use c_preprocess::token::{At, Symbol};
use cranelift_entity::{PrimaryMap, entity_impl};
use ir::{Attributes, BinaryOp, Flags, InlineAsm, Linkage, Op, Unroll};

use crate::types::{Qualified, Ty, Types};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ExprId(u32);
entity_impl!(ExprId);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct VariableId(u32);
entity_impl!(VariableId);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FunctionId(u32);
entity_impl!(FunctionId);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Label(u32);
entity_impl!(Label);

pub(crate) struct Program {
    pub types: Types,
    pub exprs: PrimaryMap<ExprId, Expr>,
    pub variables: PrimaryMap<VariableId, Variable>,
    pub functions: PrimaryMap<FunctionId, Function>,
}

pub(crate) struct Expr {
    pub kind: ExprKind,
    /// Only a place has qualifiers.
    pub ty: Qualified,
    pub is_lvalue: bool,
    /// The operator, or the name.
    pub at: At,
}

/// The first six are places, which are read wherever a value is wanted.
pub(crate) enum ExprKind {
    Variable(VariableId),
    /// A compound literal, which is initialised each time that it is reached.
    Literal(VariableId),
    Dereference(ExprId),
    Field(ExprId, u32),
    /// Of an array or a vector.
    Element(ExprId, ExprId),
    /// Its type says how many lanes are taken.
    Swizzle(ExprId, LaneChoices),

    /// The bits of a scalar, of every lane of a vector, of a null pointer or of a sampler.
    Constant(u64),
    AddressOf(ExprId),
    /// The address of an array's first element.
    Decay(ExprId),
    /// To the expression's type. A vector of `bool` becomes lanes of 0 and -1.
    Convert(ExprId),
    /// A pointer into the space of the expression's type, or null if it points elsewhere.
    Narrow(ExprId),
    Negate(ExprId),
    Binary(BinaryOp, Flags, [ExprId; 2]),
    MulAdd([ExprId; 3]),
    /// An `ICmp` or an `FCmp`, which gives `bool`s.
    Compare(Op, [ExprId; 2]),
    /// A pointer, and how many elements to go on.
    Offset([ExprId; 2]),
    And([ExprId; 2]),
    Or([ExprId; 2]),
    /// With a vector for a condition, both sides are evaluated.
    Conditional([ExprId; 3]),
    Comma([ExprId; 2]),
    /// A place, and a value.
    Assign([ExprId; 2]),
    /// Stores a value into the place that the `Current` inside it reads.
    Update {
        value: ExprId,
        gives_old: bool,
    },
    Current(ExprId),
    /// A vector, from scalars and shorter vectors.
    Compose(Box<[ExprId]>),
    Call(FunctionId, Box<[ExprId]>),
    Builtin(Box<BuiltinCall>),
    /// GNU's statement expression.
    Statements(Box<[Stmt]>, Option<ExprId>),
}

pub(crate) struct BuiltinCall {
    pub overload: builtins::Overload,
    pub arguments: Vec<ExprId>,
}

/// For each of up to 16 lanes of a swizzle, the lane of the vector that it takes. They are packed into one word.
#[derive(Clone, Copy)]
pub(crate) struct LaneChoices(u64);

impl LaneChoices {
    const BITS_PER_LANE: u16 = 4;
    pub(crate) const LAST_LANE: u8 = (1 << Self::BITS_PER_LANE) - 1;

    pub(crate) fn new(lanes: &[u8]) -> LaneChoices {
        let mut packed = 0;
        for &lane in lanes.iter().rev() {
            packed = packed << Self::BITS_PER_LANE | u64::from(lane & Self::LAST_LANE);
        }
        LaneChoices(packed)
    }

    pub(crate) fn get(self, index: u16) -> u16 {
        u16::from((self.0 >> (Self::BITS_PER_LANE * index)) as u8 & Self::LAST_LANE)
    }
}

/// `break` and `continue` are `Goto`s.
pub(crate) enum Stmt {
    Expr(ExprId),
    Declare(VariableId),
    Block(Vec<Stmt>),
    /// A whole chain of `else if`, and its last `else`.
    If(Vec<(ExprId, Stmt)>, Option<Box<Stmt>>),
    Loop(Box<Loop>),
    Switch(Box<Switch>),
    Label(Label, Option<Symbol>, At),
    Goto(Label, At),
    Return(Option<ExprId>, At),
    Asm(Box<Asm>),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LoopKind {
    For,
    While,
    Do,
}

pub(crate) struct Loop {
    pub kind: LoopKind,
    pub condition: Option<ExprId>,
    pub step: Option<ExprId>,
    pub body: Stmt,
    pub next: Label,
    pub end: Label,
    pub unroll: Option<Unroll>,
    pub at: At,
}

pub(crate) struct Switch {
    pub value: ExprId,
    pub cases: Vec<(u64, Label)>,
    pub default: Option<Label>,
    pub body: Stmt,
    pub end: Label,
}

pub(crate) struct Asm {
    pub text: InlineAsm,
    pub outputs: Vec<AsmOutput>,
    pub inputs: Vec<ExprId>,
    pub at: At,
}

pub(crate) struct AsmOutput {
    pub place: ExprId,
    /// It is an input too.
    pub is_read: bool,
}

pub(crate) struct Variable {
    pub name: Option<Symbol>,
    /// It always has an address space.
    pub ty: Qualified,
    pub at: At,
    /// An automatic variable has none.
    pub linkage: Option<Linkage>,
    /// The function that it is declared in.
    pub owner: Option<FunctionId>,
    /// False after only `extern` declarations.
    pub is_defined: bool,
    pub initializer: Option<Initializer>,
    /// The initial value of a static object, or of an automatic array of constants.
    pub image: Option<Image>,
    /// The value of a `const` scalar.
    pub constant: Option<u64>,
    pub is_address_taken: bool,
    pub is_assigned: bool,
}

impl Variable {
    /// Whether it lives in SSA values, rather than in memory.
    pub(crate) fn is_in_registers(&self) -> bool {
        self.linkage.is_none() && !self.is_address_taken && !self.ty.is_volatile && !self.ty.ty.is_aggregate()
    }
}

/// In the order of the source. All else in the object is zero.
pub(crate) type Initializer = Vec<InitialValue>;

#[derive(Clone, Copy)]
pub(crate) struct InitialValue {
    /// In bytes, from the start of the object.
    pub offset: u64,
    pub value: ExprId,
}

/// The initial contents of an object.
pub(crate) struct Image {
    pub bytes: Vec<u8>,
    pub addresses: Vec<StoredAddress>,
}

/// At `offset` stands the address of `target`, plus `addend` bytes.
#[derive(Clone, Copy)]
pub(crate) struct StoredAddress {
    pub offset: u64,
    pub target: VariableId,
    pub addend: i64,
}

pub(crate) struct Function {
    pub name: Symbol,
    pub at: At,
    pub result: Ty,
    pub params: Vec<Qualified>,
    pub is_kernel: bool,
    pub linkage: Linkage,
    pub attributes: Attributes,
    pub is_overloadable: bool,
    /// An earlier function of the same name.
    pub overloads: Option<FunctionId>,
    /// The calls that go to the builtin of its name unless it is defined.
    pub early_calls: Vec<EarlyCall>,
    pub body: Option<Body>,
}

pub(crate) struct EarlyCall {
    pub call: ExprId,
    /// Converted for the function, rather than for the builtin.
    pub arguments: Box<[ExprId]>,
}

pub(crate) struct Body {
    pub params: Vec<VariableId>,
    pub statements: Vec<Stmt>,
    /// The closing brace.
    pub end: At,
}
