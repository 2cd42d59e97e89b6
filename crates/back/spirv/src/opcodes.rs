//! The core instructions that we write, one row each.

macro_rules! opcodes {
    ($($variant:ident $([$capability:ident])? $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Opcode { $($variant),* }

        const ROWS: &[Row] = &[$(Row {
            opcode: Opcode::$variant,
            name: concat!("Op", stringify!($variant)),
            capability: concat!($(stringify!($capability))?),
            help: $help,
        }),*];
    };
}

struct Row {
    opcode: Opcode,
    name: &'static str,
    capability: &'static str,
    help: &'static str,
}

impl Opcode {
    pub(crate) fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    pub(crate) fn from_name(name: &str) -> Option<Opcode> {
        ROWS.iter().find(|row| row.name == name).map(|row| row.opcode)
    }

    /// What a module must declare to use it, beyond `Addresses` and `Kernel`.
    pub(crate) fn capability(self) -> Option<&'static str> {
        Some(ROWS[self as usize].capability).filter(|name| !name.is_empty())
    }

    /// The lowest minor version that has it.
    pub(crate) fn since(self) -> u8 {
        match self {
            Opcode::PtrEqual | Opcode::PtrNotEqual => 4,
            _ if self.capability().is_some_and(|name| name.starts_with("GroupNonUniform")) => 3,
            _ => 0,
        }
    }

    pub(crate) fn help(self) -> &'static str {
        ROWS[self as usize].help
    }
}

opcodes! {
    Capability      "Declares a feature that the module needs from the device.";
    ExtInstImport   "Names a set of extended instructions, here OpenCL's library.";
    MemoryModel     "States how wide pointers are, and whose memory rules apply.";
    EntryPoint      "Offers a function as a kernel under this name, and lists the variables that it uses.";
    ExecutionMode   "Sets a property of a kernel, such as its group's size.";
    Name            "Records the source's name for an id. It changes no behaviour.";
    Decorate        "Attaches a property to an id, such as its linkage, its alignment or the built-in that it is.";

    TypeVoid        "Declares the type that has no values.";
    TypeBool        "Declares the truth type, which has no size and cannot be stored.";
    TypeInt         "Declares an integer type of this width. Instructions decide whether it is signed.";
    TypeFloat       "Declares an IEEE 754 floating-point type of this width.";
    TypeVector      "Declares a vector of a scalar type, with this many components.";
    TypeArray       "Declares an array of a type, whose length is a constant's id.";
    TypeStruct      "Declares a structure with these members.";
    TypePointer     "Declares a pointer into a storage class: CrossWorkgroup is global, Workgroup local, Function private.";
    TypeFunction    "Declares a function type: its result, then its parameters.";
    TypeImage [ImageBasic] "Declares an image type: dimensions, then depth, arrayed, multisampled, and last its access.";
    TypeSampler     "Declares the type of samplers.";
    TypeSampledImage "Declares the type of an image that is paired with a sampler.";
    TypeEvent       "Declares the type of OpenCL's events.";

    Constant        "Declares a number.";
    ConstantTrue    "Declares the value true.";
    ConstantFalse   "Declares the value false.";
    ConstantNull    "Declares a type's null or all-zero value.";
    ConstantComposite "Declares a vector, array or structure of these constants.";
    ConstantSampler [LiteralSampler] "Declares a sampler: addressing mode, whether coordinates are normalised, and filter.";
    SpecConstantComposite "Declares a vector, array or structure with members that are computed when the module is loaded.";
    SpecConstantOp  "Declares a constant that an operation computes when the module is loaded.";
    Undef           "Declares a value that may be anything.";
    Variable        "Reserves memory in a storage class, perhaps with a first value, and gives a pointer to it.";

    Function        "Begins a function, with its result type, inlining hint and function type.";
    FunctionParameter "Declares the function's next parameter.";
    FunctionEnd     "Ends a function.";
    FunctionCall    "Calls a function with these arguments.";
    ExtInst         "Runs an instruction of an imported set.";
    Label           "Begins a block.";
    Phi             "Takes the value that is paired with the block that control came from.";
    Branch          "Jumps to a block.";
    BranchConditional "Jumps to the first block if the condition is true, else to the second.";
    Switch          "Jumps to the block that is paired with the selector's value, or else to the first.";
    Return          "Leaves the function.";
    ReturnValue     "Leaves the function with a result.";
    Unreachable     "Marks a point that control never reaches.";

    Load            "Reads through a pointer.";
    Store           "Writes the second operand through the first.";
    CopyMemorySized "Copies this many bytes to the first pointer from the second.";
    PtrAccessChain  "Steps a pointer by whole elements, then into members. Nothing is read.";
    InBoundsPtrAccessChain "Steps a pointer by whole elements, then into members, and stays within its object.";
    AccessChain     "Steps a pointer into members of what it points to. Nothing is read.";
    InBoundsAccessChain "Steps a pointer into members of what it points to, and stays within its object.";
    PtrEqual        "Tests whether two pointers hold the same address.";
    PtrNotEqual     "Tests whether two pointers hold different addresses.";

    CompositeConstruct "Builds a vector, array or structure from its members.";
    CompositeExtract "Takes the member with this number.";
    CopyObject      "Gives its operand unchanged.";
    CompositeInsert "Copies the second operand, with the first in place of the numbered member.";
    VectorExtractDynamic "Takes the component whose number is computed.";
    VectorInsertDynamic "Copies a vector, with a new component at a computed place.";
    VectorShuffle   "Builds a vector from the numbered components of two that are laid end to end.";
    Select          "Gives the second operand where the first is true, else the third.";

    IAdd            "Adds integers, and wraps.";
    ISub            "Subtracts the second integer from the first, and wraps.";
    IMul            "Multiplies integers, and keeps the low half.";
    UDiv            "Divides unsigned integers.";
    SDiv            "Divides signed integers, toward zero.";
    UMod            "Gives the remainder of an unsigned division.";
    SRem            "Gives the remainder of a signed division, with the sign of the first operand.";
    SNegate         "Negates an integer.";
    ShiftLeftLogical "Shifts left, and fills with zeros.";
    ShiftRightLogical "Shifts right, and fills with zeros.";
    ShiftRightArithmetic "Shifts right, and fills with the sign.";
    BitwiseAnd      "Keeps the bits that are set in both operands.";
    BitwiseOr       "Keeps the bits that are set in either operand.";
    BitwiseXor      "Keeps the bits in which the operands differ.";
    Not             "Flips every bit.";
    FAdd            "Adds floats.";
    FSub            "Subtracts the second float from the first.";
    FMul            "Multiplies floats.";
    FDiv            "Divides the first float by the second.";
    FNegate         "Flips the sign of a float.";
    LogicalAnd      "Is true when both operands are.";
    LogicalOr       "Is true when either operand is.";
    LogicalNot      "Is true when its operand is false.";
    LogicalNotEqual "Tests whether two truth values differ.";

    IEqual          "Tests integers for ==.";
    INotEqual       "Tests integers for !=.";
    UGreaterThan    "Tests unsigned integers for >.";
    UGreaterThanEqual "Tests unsigned integers for >=.";
    ULessThan       "Tests unsigned integers for <.";
    ULessThanEqual  "Tests unsigned integers for <=.";
    SGreaterThan    "Tests signed integers for >.";
    SGreaterThanEqual "Tests signed integers for >=.";
    SLessThan       "Tests signed integers for <.";
    SLessThanEqual  "Tests signed integers for <=.";
    FOrdEqual       "Tests floats for ==. A NaN makes it false.";
    FOrdGreaterThan "Tests floats for >. A NaN makes it false.";
    FOrdGreaterThanEqual "Tests floats for >=. A NaN makes it false.";
    FOrdLessThan    "Tests floats for <. A NaN makes it false.";
    FOrdLessThanEqual "Tests floats for <=. A NaN makes it false.";
    FOrdNotEqual    "Tests floats for !=. A NaN makes it false.";
    IsNan           "Is true when the float is a NaN.";
    Ordered         "Is true when neither float is a NaN.";
    Unordered       "Is true when either float is a NaN.";
    FUnordEqual     "Tests floats for ==. A NaN makes it true.";
    FUnordGreaterThan "Tests floats for >. A NaN makes it true.";
    FUnordGreaterThanEqual "Tests floats for >=. A NaN makes it true.";
    FUnordLessThan  "Tests floats for <. A NaN makes it true.";
    FUnordLessThanEqual "Tests floats for <=. A NaN makes it true.";
    FUnordNotEqual  "Tests floats for !=. A NaN makes it true.";

    UConvert        "Cuts an integer short, or extends it with zeros.";
    SConvert        "Extends an integer with its sign.";
    FConvert        "Changes the width of a float, rounding to nearest.";
    ConvertFToU     "Converts a float to an unsigned integer, toward zero.";
    ConvertFToS     "Converts a float to a signed integer, toward zero.";
    ConvertUToF     "Converts an unsigned integer to the nearest float.";
    ConvertSToF     "Converts a signed integer to the nearest float.";
    ConvertPtrToU   "Gives a pointer's address as an integer.";
    ConvertUToPtr   "Makes a pointer from an address.";
    PtrCastToGeneric "Makes a generic pointer from a global, local or private one.";
    GenericCastToPtr "Makes a global, local or private pointer from a generic one that points there.";
    GenericCastToPtrExplicit "Makes a pointer into a storage class from a generic one, or gives null if that points elsewhere.";
    Bitcast         "Reads the same bits as another type. On a pointer it changes only the pointee.";

    ControlBarrier  "Waits for every item of the first scope, and orders memory within the second.";
    MemoryBarrier   "Orders this item's memory accesses within a scope, without waiting for others.";
    AtomicLoad      "Reads atomically, at a scope and with these memory semantics.";
    AtomicStore     "Writes atomically, at a scope and with these memory semantics.";
    AtomicExchange  "Atomically replaces what is in memory, and gives the old value.";
    AtomicCompareExchange "Atomically stores the second last operand if memory equals the last, and gives the old value.";
    AtomicIAdd      "Atomically adds to memory, and gives the old value.";
    AtomicISub      "Atomically subtracts from memory, and gives the old value.";
    AtomicAnd       "Atomically clears the bits that the operand lacks, and gives the old value.";
    AtomicOr        "Atomically sets the operand's bits, and gives the old value.";
    AtomicXor       "Atomically flips the operand's bits, and gives the old value.";
    AtomicSMax      "Atomically keeps the signed maximum, and gives the old value.";
    AtomicSMin      "Atomically keeps the signed minimum, and gives the old value.";
    AtomicUMax      "Atomically keeps the unsigned maximum, and gives the old value.";
    AtomicUMin      "Atomically keeps the unsigned minimum, and gives the old value.";

    SampledImage    "Pairs an image with a sampler.";
    ImageSampleExplicitLod "Reads an image through its sampler, at these coordinates and level of detail.";
    ImageRead       "Reads one texel, without a sampler.";
    ImageWrite      "Writes one texel.";
    ImageQuerySize  "Gives an image's extent in each dimension.";
    ImageQuerySizeLod "Gives an image's extent in each dimension at a level of detail, then its number of layers.";
    ImageQueryFormat "Gives the data type of an image's channels.";
    ImageQueryOrder "Gives the order of an image's channels.";

    GroupAll        [Groups] "Is true when the operand is true for every item of the group.";
    GroupAny        [Groups] "Is true when the operand is true for some item of the group.";
    GroupBroadcast  [Groups] "Gives every item the value of the item with this local id.";
    GroupIAdd       [Groups] "Sums integers over the group, as a reduction or a scan.";
    GroupFAdd       [Groups] "Sums floats over the group, as a reduction or a scan.";
    GroupSMin       [Groups] "Finds the group's signed minimum, as a reduction or a scan.";
    GroupUMin       [Groups] "Finds the group's unsigned minimum, as a reduction or a scan.";
    GroupFMin       [Groups] "Finds the group's least float, as a reduction or a scan.";
    GroupSMax       [Groups] "Finds the group's signed maximum, as a reduction or a scan.";
    GroupUMax       [Groups] "Finds the group's unsigned maximum, as a reduction or a scan.";
    GroupFMax       [Groups] "Finds the group's greatest float, as a reduction or a scan.";

    GroupNonUniformAll        [GroupNonUniformVote] "Is true when the operand is true for every active item.";
    GroupNonUniformAny        [GroupNonUniformVote] "Is true when the operand is true for some active item.";
    GroupNonUniformBallot     [GroupNonUniformBallot] "Gives a bit for each active item that passes true.";
    GroupNonUniformBroadcast  [GroupNonUniformBallot] "Gives every active item the value of the item with this id.";
    GroupNonUniformBroadcastFirst [GroupNonUniformBallot] "Gives every active item the value of the first of them.";
    GroupNonUniformShuffle    [GroupNonUniformShuffle] "Gives each item the value of the item that it names.";
    GroupNonUniformIAdd       [GroupNonUniformArithmetic] "Sums the active items' integers.";
    GroupNonUniformFAdd       [GroupNonUniformArithmetic] "Sums the active items' floats.";
    GroupNonUniformIMul       [GroupNonUniformArithmetic] "Multiplies the active items' integers.";
    GroupNonUniformFMul       [GroupNonUniformArithmetic] "Multiplies the active items' floats.";
    GroupNonUniformSMin       [GroupNonUniformArithmetic] "Finds the active items' signed minimum.";
    GroupNonUniformUMin       [GroupNonUniformArithmetic] "Finds the active items' unsigned minimum.";
    GroupNonUniformFMin       [GroupNonUniformArithmetic] "Finds the active items' least float.";
    GroupNonUniformSMax       [GroupNonUniformArithmetic] "Finds the active items' signed maximum.";
    GroupNonUniformUMax       [GroupNonUniformArithmetic] "Finds the active items' unsigned maximum.";
    GroupNonUniformFMax       [GroupNonUniformArithmetic] "Finds the active items' greatest float.";
    GroupNonUniformBitwiseAnd [GroupNonUniformArithmetic] "Keeps the bits that every active item has set.";
    GroupNonUniformBitwiseOr  [GroupNonUniformArithmetic] "Keeps the bits that some active item has set.";
    GroupNonUniformBitwiseXor [GroupNonUniformArithmetic] "Keeps the bits that an odd number of active items have set.";
    GroupNonUniformLogicalAnd [GroupNonUniformArithmetic] "Tests whether every active item passes true.";
    GroupNonUniformLogicalOr  [GroupNonUniformArithmetic] "Tests whether some active item passes true.";
    GroupNonUniformLogicalXor [GroupNonUniformArithmetic] "Tests whether an odd number of active items pass true.";
}
