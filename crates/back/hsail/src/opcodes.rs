//! The instructions that we write, one row each, and what their modifiers mean.

macro_rules! opcodes {
    ($($variant:ident $name:literal $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Opcode { $($variant),* }

        const ROWS: &[(&str, &str)] = &[$(($name, $help)),*];
    };
}

impl Opcode {
    pub(crate) fn name(self) -> &'static str {
        ROWS[self as usize].0
    }
}

opcodes! {
    // A brace or a declaration of an argument block.
    Text        ""            "";
    Mov         "mov"         "Copies a register or a constant.";
    Cmov        "cmov"        "Takes the first of two values if the condition is true, else the second.";
    Cmp         "cmp"         "Compares two values. A test that ends in u is also true for a NaN.";
    Cvt         "cvt"         "Converts to the first type from the second.";
    Expand      "expand"      "Splits a 64-bit value into its halves, the low one first.";

    Add         "add"         "Adds.";
    Sub         "sub"         "Subtracts the second source from the first.";
    Mul         "mul"         "Multiplies. An integer product keeps its low half.";
    MulHi       "mulhi"       "Gives the high half of a product.";
    Mad         "mad"         "Multiplies two sources and adds the third. With floats it may round once or twice.";
    Mul24       "mul24"       "Multiplies two integers that fit in 24 bits.";
    Mad24       "mad24"       "Multiplies two integers that fit in 24 bits, and adds the third.";
    Fma         "fma"         "Multiplies two sources and adds the third, rounding once.";
    Div         "div"         "Divides. An integer quotient is rounded toward zero.";
    Rem         "rem"         "Gives the remainder of an integer division, with the sign of the dividend.";
    Neg         "neg"         "Negates.";
    Abs         "abs"         "Gives the absolute value.";
    Min         "min"         "Gives the lesser source. A NaN loses to a number.";
    Max         "max"         "Gives the greater source. A NaN loses to a number.";
    CopySign    "copysign"    "Gives the first source with the sign of the second.";
    Floor       "floor"       "Rounds a float down to an integer.";
    Ceil        "ceil"        "Rounds a float up to an integer.";
    Trunc       "trunc"       "Rounds a float toward zero.";
    Rint        "rint"        "Rounds a float to the nearest integer, with ties to even.";
    Sqrt        "sqrt"        "Gives the correctly rounded square root.";
    NRcp        "nrcp"        "Approximates 1 over a value.";
    NSqrt       "nsqrt"       "Approximates the square root.";
    NRsqrt      "nrsqrt"      "Approximates 1 over the square root.";
    NSin        "nsin"        "Approximates the sine.";
    NCos        "ncos"        "Approximates the cosine.";
    NExp2       "nexp2"       "Approximates 2 to a power.";
    NLog2       "nlog2"       "Approximates the logarithm to base 2.";

    And         "and"         "Keeps the bits that are set in both sources.";
    Or          "or"          "Keeps the bits that are set in either source.";
    Xor         "xor"         "Keeps the bits in which the sources differ.";
    Not         "not"         "Flips every bit.";
    Shl         "shl"         "Shifts left, by a count that is taken modulo the width.";
    Shr         "shr"         "Shifts right. A signed type fills with the sign, an unsigned one with zeros.";
    BitAlign    "bitalign"    "Shifts two joined words right, the first being the low one, and keeps the low word.";
    BitExtract  "bitextract"  "Takes the bits at an offset and of a width. A signed type extends their sign.";
    BitRev      "bitrev"      "Reverses the order of the bits.";
    PopCount    "popcount"    "Counts the set bits.";
    FirstBit    "firstbit"    "Counts the zeros above the highest set bit, or gives -1 if none is set.";
    LastBit     "lastbit"     "Counts the zeros below the lowest set bit, or gives -1 if none is set.";

    Ld          "ld"          "Loads from memory.";
    St          "st"          "Stores to memory.";
    Lda         "lda"         "Gives a variable's address within its segment.";
    NullPtr     "nullptr"     "Gives the address that points to nothing in a segment.";
    Stof        "stof"        "Turns a segment's address into a flat one.";
    Ftos        "ftos"        "Turns a flat address into one within a segment.";
    SegmentP    "segmentp"    "Tests whether a flat address lies in a segment.";
    KernargBase "kernargbaseptr" "Gives the address of the running kernel's arguments.";
    Atomic      "atomic"      "Does one indivisible operation on memory, and gives the old value.";
    AtomicNoRet "atomicnoret" "Does one indivisible operation on memory, with no result.";
    MemFence    "memfence"    "Orders this work-item's memory accesses for the others of a scope.";
    ImageFence  "imagefence"  "Orders this work-item's accesses to images.";
    Barrier     "barrier"     "Waits for every work-item of the work-group.";
    WaveBarrier "wavebarrier" "Waits for every work-item of the wavefront.";

    Br          "br"          "Jumps to a label.";
    Cbr         "cbr"         "Jumps to a label if the condition is true.";
    Call        "call"        "Calls a function. The lists name this block's variables for the result and the arguments.";
    Ret         "ret"         "Leaves the function, or ends the work-item.";
    DebugTrap   "debugtrap"   "Halts, and hands control to the runtime or a debugger.";

    WorkItemAbsId "workitemabsid" "Gives the work-item's place in the grid, in one dimension, without OpenCL's offset.";
    WorkItemId  "workitemid"  "Gives the work-item's place in its work-group, in one dimension.";
    WorkGroupId "workgroupid" "Gives the work-group's place in the grid, in one dimension.";
    GridSize    "gridsize"    "Gives the number of work-items in the grid, in one dimension.";
    FullGroupSize "workgroupsize" "Gives the size of work-group that the launch asked for, in one dimension.";
    GroupSize   "currentworkgroupsize" "Gives the number of work-items in this work-group, in one dimension.";
    GridGroups  "gridgroups"  "Gives the number of work-groups in the grid, in one dimension.";
    Dim         "dim"         "Gives the number of the grid's dimensions.";
    Clock       "clock"       "Reads a counter that keeps rising with time.";
    LaneId      "laneid"      "Gives the work-item's place in its wavefront.";
    LaneMask    "activelanemask" "Gives a bit for each active lane that passes true, in four 64-bit words.";
    LanePermute "activelanepermute" "Gives each lane the value of the lane that it names.";

    RdImage     "rdimage"     "Reads an image through a sampler.";
    LdImage     "ldimage"     "Reads one texel of an image.";
    StImage     "stimage"     "Writes one texel of an image.";
    QueryImage  "queryimage"  "Gives an image's size in one dimension, or a code for its format.";
}

const SEGMENTS: &[(&str, &str)] = &[
    ("global", "memory that all work-items share"),
    ("readonly", "memory that stays constant while the kernel runs"),
    ("group", "the work-group's memory"),
    ("private", "the work-item's own memory"),
    ("kernarg", "the kernel's arguments"),
    ("arg", "the arguments and result of a call"),
    ("spill", "the values that did not fit in registers"),
];

/// Explains a whole mnemonic, such as `ld_global_align(4)_u32`.
pub(crate) fn help(mnemonic: &str) -> Option<String> {
    let mut words = mnemonic.split('_');
    let base = words.next().filter(|base| !base.is_empty())?;
    let &(_, help) = ROWS.iter().find(|&&(name, _)| name == base)?;
    Some(match words.find_map(|word| SEGMENTS.iter().find(|&&(name, _)| name == word)) {
        Some((segment, meaning)) => format!("{help} The {segment} segment is {meaning}."),
        None => help.to_owned(),
    })
}
