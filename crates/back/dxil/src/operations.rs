//! The `dx.op` operations that we call, one row each, and help on every line of output.

use ir::{Effects, Function, Op, Value};

/// What an operation gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gives {
    Nothing,
    /// The type that the function is overloaded on.
    Overload,
    Word,
    Bool,
    Handle,
    /// Four of the overload, and a status word.
    Texel,
    /// Sixteen bytes of the overload.
    Row,
    Dimensions,
    FourWords,
    TwoWords,
}

pub(crate) struct Row {
    pub(crate) number: u8,
    /// Operations of one class share a function.
    pub(crate) class: &'static str,
    pub(crate) gives: Gives,
    pub(crate) effects: Effects,
    name: &'static str,
    operands: &'static str,
    help: &'static str,
}

macro_rules! operations {
    ($($variant:ident $number:literal $class:ident $gives:ident $effects:ident $operands:literal $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Operation { $($variant),* }

        const ROWS: &[Row] = &[$(Row {
            number: $number,
            class: stringify!($class),
            gives: Gives::$gives,
            effects: Effects::$effects,
            name: stringify!($variant),
            operands: $operands,
            help: $help,
        }),*];
    };
}

impl Operation {
    pub(crate) fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// Whether a value is a call of this operation.
    pub(crate) fn gives(self, func: &Function, value: Value) -> bool {
        let opcode = func.args(value).first().and_then(|&opcode| func.as_int(opcode));
        matches!(func.op(value), Op::Call(_)) && opcode == Some(self.row().number.into())
    }
}

operations! {
    FAbs        6   unary     Overload None "value" "gives the absolute value";
    Saturate    7   unary     Overload None "value" "clamps to the range from 0 to 1, and gives 0 for a NaN";
    IsNaN       8   isSpecialFloat Bool None "value" "tests for NaN";
    IsInf       9   isSpecialFloat Bool None "value" "tests for an infinity";
    Cos         12  unary     Overload None "value" "approximates the cosine";
    Sin         13  unary     Overload None "value" "approximates the sine";
    Tan         14  unary     Overload None "value" "approximates the tangent";
    Acos        15  unary     Overload None "value" "approximates the arc cosine";
    Asin        16  unary     Overload None "value" "approximates the arc sine";
    Atan        17  unary     Overload None "value" "approximates the arc tangent";
    Hcos        18  unary     Overload None "value" "approximates the hyperbolic cosine";
    Hsin        19  unary     Overload None "value" "approximates the hyperbolic sine";
    Htan        20  unary     Overload None "value" "approximates the hyperbolic tangent";
    Exp         21  unary     Overload None "value" "approximates 2 to a power";
    Frc         22  unary     Overload None "value" "gives a float less its floor";
    Log         23  unary     Overload None "value" "approximates the logarithm to base 2";
    Sqrt        24  unary     Overload None "value" "gives the square root, to 1 ULP";
    Rsqrt       25  unary     Overload None "value" "gives 1 over the square root, to 21 bits";
    RoundNe     26  unary     Overload None "value" "rounds to the nearest integer, with ties to even";
    RoundNi     27  unary     Overload None "value" "rounds down to an integer";
    RoundPi     28  unary     Overload None "value" "rounds up to an integer";
    RoundZ      29  unary     Overload None "value" "rounds toward zero";
    Bfrev       30  unary     Overload None "value" "reverses the order of the bits";
    Countbits   31  unaryBits Word     None "value" "counts the set bits";
    FirstbitLo  32  unaryBits Word     None "value" "counts the zeros below the lowest set bit, or gives -1";
    FirstbitHi  33  unaryBits Word     None "value" "counts the zeros above the highest set bit, or gives -1";
    FirstbitSHi 34  unaryBits Word     None "value" "counts the leading bits that equal the sign, or gives -1";
    FMax        35  binary    Overload None "a, b" "gives the greater float, or the one that is no NaN";
    FMin        36  binary    Overload None "a, b" "gives the lesser float, or the one that is no NaN";
    IMax        37  binary    Overload None "a, b" "gives the signed maximum";
    IMin        38  binary    Overload None "a, b" "gives the signed minimum";
    UMax        39  binary    Overload None "a, b" "gives the unsigned maximum";
    UMin        40  binary    Overload None "a, b" "gives the unsigned minimum";
    FMad        46  tertiary  Overload None "a, b, c" "gives a * b + c, fused or not";
    Fma         47  tertiary  Overload None "a, b, c" "gives a * b + c, rounded once";

    CreateHandle 57 createHandle Handle Reads
        "class (0 SRV, 1 UAV, 2 cbuffer, 3 sampler), range id, register, whether threads differ"
        "makes the handle of a bound resource";
    CBufferLoadLegacy 59 cbufferLoadLegacy Row Reads "handle, row" "reads a 16-byte row of a constant buffer";
    SampleLevel 62 sampleLevel Texel Reads "texture, sampler, four coordinates, three offsets, level of detail"
        "reads a texture through a sampler";
    TextureLoad 66 textureLoad Texel Reads "texture, level of detail, three coordinates, three offsets" "reads one texel";
    TextureStore 67 textureStore Nothing Writes "texture, three coordinates, four channels, mask" "writes one texel";
    BufferLoad  68 bufferLoad Texel Reads "handle, element, unused" "reads an element of a typed buffer";
    BufferStore 69 bufferStore Nothing Writes "handle, element, unused, four channels, mask"
        "writes an element of a typed buffer";
    BufferUpdateCounter 70 bufferUpdateCounter Word Writes "handle, 1 or -1" "steps a structured buffer's counter";
    GetDimensions 72 getDimensions Dimensions Reads "handle, level of detail" "gives a resource's extents";
    AtomicBinOp 78 atomicBinOp Overload Writes
        "handle, operation (add, and, or, xor, min, max, umin, umax, exchange, from 0), three coordinates, value"
        "changes a buffer atomically, and gives the old value";
    AtomicCompareExchange 79 atomicCompareExchange Overload Writes "handle, three coordinates, expected value, new value"
        "atomically stores if the buffer holds the expected value, and gives the old one";
    Barrier     80 barrier Nothing Writes "the sum of 1 to wait for the group, 2 to order UAVs, 8 to order groupshared memory"
        "synchronises threads and memory";
    ThreadId    93 threadId Word None "dimension" "gives the thread's place in the dispatch";
    GroupId     94 groupId Word None "dimension" "gives the group's place in the dispatch";
    ThreadIdInGroup 95 threadIdInGroup Word None "dimension" "gives the thread's place in its group";
    MakeDouble  101 makeDouble Overload None "low word, high word" "joins two words into a double";
    SplitDouble 102 splitDouble TwoWords None "value" "gives the low and the high word of a double";

    WaveGetLaneIndex 111 waveGetLaneIndex Word Reads "" "gives the thread's place in its wave";
    WaveGetLaneCount 112 waveGetLaneCount Word None "" "gives the width of a wave";
    WaveAnyTrue 113 waveAnyTrue Bool Writes "vote" "tests whether some active lane passes true";
    WaveAllTrue 114 waveAllTrue Bool Writes "vote" "tests whether every active lane passes true";
    WaveActiveBallot 116 waveActiveBallot FourWords Writes "vote" "gives a bit for each active lane that passes true";
    WaveReadLaneAt 117 waveReadLaneAt Overload Writes "value, lane" "gives the value that a lane has";
    WaveReadLaneFirst 118 waveReadLaneFirst Overload Writes "value" "gives the value that the first active lane has";
    WaveActiveOp 119 waveActiveOp Overload Writes "value, operation (sum, product, min, max, from 0), 1 if unsigned"
        "combines the values of the active lanes";
    WaveActiveBit 120 waveActiveBit Overload Writes "value, operation (and, or, xor, from 0)"
        "combines the bits of the active lanes";
    WavePrefixOp 121 wavePrefixOp Overload Writes "value, operation (0 sum, 1 product), 1 if unsigned"
        "combines the values of the active lanes before this one";

    RawBufferLoad 139 rawBufferLoad Texel Reads
        "handle, byte offset or element, offset in the element, mask of components, alignment"
        "reads up to four components of a raw or structured buffer";
    RawBufferStore 140 rawBufferStore Nothing Writes
        "handle, byte offset or element, offset in the element, four components, mask, alignment"
        "writes up to four components of a raw or structured buffer";
    AnnotateHandle 216 annotateHandle Handle None "handle, the resource's kind and element" "states what a handle refers to";
    CreateHandleFromBinding 217 createHandleFromBinding Handle None
        "binding (first register, last register, space, class), register, whether threads differ"
        "makes the handle of a bound resource";
}

/// The name that DXC writes in a comment after a call.
pub(crate) fn name_of(number: u64) -> Option<&'static str> {
    ROWS.iter().find(|row| u64::from(row.number) == number).map(|row| row.name)
}

const INSTRUCTIONS: &[(&str, &str)] = &[
    ("add", "Adds integers, and wraps."),
    ("sub", "Subtracts the second integer from the first, and wraps."),
    ("mul", "Multiplies integers, and keeps the low half."),
    ("udiv", "Divides unsigned integers."),
    ("sdiv", "Divides signed integers, toward zero."),
    ("urem", "Gives the remainder of an unsigned division."),
    ("srem", "Gives the remainder of a signed division, with the sign of the dividend."),
    ("shl", "Shifts left, and fills with zeros."),
    ("lshr", "Shifts right, and fills with zeros."),
    ("ashr", "Shifts right, and fills with the sign."),
    ("and", "Keeps the bits that are set in both operands."),
    ("or", "Keeps the bits that are set in either operand."),
    ("xor", "Keeps the bits in which the operands differ."),
    ("fadd", "Adds floats. Without `fast` it is precise: the driver may not reorder or fuse it."),
    ("fsub", "Subtracts floats. From -0.0 it negates."),
    ("fmul", "Multiplies floats. Without `fast` it is precise: the driver may not reorder or fuse it."),
    ("fdiv", "Divides floats. A 32-bit quotient may be 2.5 ULP off."),
    ("icmp", "Compares integers. A test that starts with u is unsigned, and with s signed."),
    ("fcmp", "Compares floats. A NaN makes a test that starts with u true, and one with o false."),
    ("trunc", "Keeps the low bits of an integer."),
    ("zext", "Extends an integer with zeros."),
    ("sext", "Extends an integer with its sign."),
    ("fptrunc", "Converts to a narrower float."),
    ("fpext", "Converts to a wider float."),
    ("fptoui", "Converts a float to an unsigned integer, toward zero."),
    ("fptosi", "Converts a float to a signed integer, toward zero."),
    ("uitofp", "Converts an unsigned integer to a float."),
    ("sitofp", "Converts a signed integer to a float."),
    ("bitcast", "Reads the same bits as another type."),
    ("select", "Gives the second operand if the first is true, else the third."),
    ("phi", "Takes the value that is paired with the block that control came from."),
    ("extractvalue", "Takes the numbered component of an operation's result."),
    ("alloca", "Reserves an array for this thread, which a driver keeps in indexable registers or scratch memory."),
    ("getelementptr", "Gives the address of an array's element. addrspace(3) is groupshared memory."),
    ("load", "Reads an array's element."),
    ("store", "Writes an array's element."),
    ("atomicrmw", "Changes groupshared memory atomically, and gives the old value."),
    ("cmpxchg", "Atomically stores the last value if groupshared memory holds the one before it."),
    ("br", "Jumps; with a condition, to the first block if it is true and else to the second."),
    ("switch", "Jumps to the block that is paired with the value, or else to the first."),
    ("ret", "Ends the thread."),
];

/// What the instruction in a line of output does.
pub fn help(line: &str) -> Option<String> {
    let mut words = line.split_whitespace().skip_while(|word| word.starts_with('%') || *word == "=");
    let keyword = words.next()?;
    if keyword != "call" {
        return INSTRUCTIONS.iter().find(|&&(name, _)| name == keyword).map(|&(_, help)| help.to_owned());
    }
    let number: u8 = line.split_once("@dx.op.")?.1.split_once("(i32 ")?.1.split([',', ')']).next()?.parse().ok()?;
    let Row { name, help, operands, .. } = ROWS.iter().find(|row| row.number == number)?;
    let operands = if operands.is_empty() { String::new() } else { format!(" After the opcode: {operands}.") };
    Some(format!("{name} {help}.{operands}"))
}

#[cfg(test)]
mod tests {
    use super::help;

    #[test]
    fn help_reads_the_opcode_of_a_call() {
        let minimum = help("  %1 = call i32 @dx.op.binary.i32(i32 38, i32 %a, i32 %b)  ; IMin").unwrap();
        assert_eq!(minimum, "IMin gives the signed minimum. After the opcode: a, b.");
        assert!(help("  %lane = call i32 @dx.op.waveGetLaneIndex(i32 111)").unwrap().ends_with("wave."));
        assert_eq!(help("  ret void").unwrap(), "Ends the thread.");
        assert_eq!(help("declare i32 @dx.op.binary.i32(i32, i32, i32) #0"), None);
    }
}
