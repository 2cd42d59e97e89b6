//! The instructions of `OpenCL.std`, each with the operation that it stands for.

use ir::{BinaryOp, Flags, Function, Intrinsic, Op, Type, Value};

struct Row {
    op: Op,
    name: &'static str,
    /// There are also a `half_` and a `native_` form, which are faster and coarser.
    has_coarse_forms: bool,
    help: &'static str,
}

macro_rules! extended {
    (@op FRem) => { Op::Binary(BinaryOp::FRem) };
    (@op $intrinsic:ident) => { Op::Intrinsic(Intrinsic::$intrinsic) };
    ($($op:ident $name:literal $($coarse:ident)? : $help:literal;)*) => {
        const ROWS: &[Row] = &[$(Row {
            op: extended!(@op $op),
            name: $name,
            has_coarse_forms: !concat!($(stringify!($coarse))?).is_empty(),
            help: $help,
        }),*];
    };
}

extended! {
    FMulAdd    "mad":          "a * b + c, fused or not";
    Fma        "fma":          "a * b + c, rounded once";
    FAbs       "fabs":         "the absolute value of a float";
    FMin       "fmin":         "the lesser float, or the one that is no NaN";
    FMax       "fmax":         "the greater float, or the one that is no NaN";
    Sqrt       "sqrt" coarse:  "the square root";
    Abs        "s_abs":        "the absolute value of an integer";
    SMin       "s_min":        "the signed minimum";
    SMax       "s_max":        "the signed maximum";
    UMin       "u_min":        "the unsigned minimum";
    UMax       "u_max":        "the unsigned maximum";
    SAddSat    "s_add_sat":    "the signed sum, held within the type's range";
    UAddSat    "u_add_sat":    "the unsigned sum, held within the type's range";
    SSubSat    "s_sub_sat":    "the signed difference, held within the type's range";
    USubSat    "u_sub_sat":    "the unsigned difference, or 0 if that would be negative";
    SMulHi     "s_mul_hi":     "the high half of the signed product";
    UMulHi     "u_mul_hi":     "the high half of the unsigned product";
    SMul24     "s_mul24":      "the product of two signed integers that fit in 24 bits";
    UMul24     "u_mul24":      "the product of two unsigned integers that fit in 24 bits";
    Ctlz       "clz":          "the number of zeros above the highest set bit";
    Cttz       "ctz":          "the number of zeros below the lowest set bit";
    Ctpop      "popcount":     "the number of set bits";
    FunnelLeft "rotate":       "the first operand, rotated left by the second";
    CopySign   "copysign":     "the first float with the sign of the second";
    Floor      "floor":        "the float, rounded down to an integer";
    Ceil       "ceil":         "the float, rounded up to an integer";
    Trunc      "trunc":        "the float, rounded toward zero";
    Rint       "rint":         "the nearest integer, with ties to even";
    Round      "round":        "the nearest integer, with ties away from zero";
    Ldexp      "ldexp":        "x times 2 to the power n";
    FRem       "fmod":         "what is left of x / y when the quotient is rounded toward zero";
    Remainder  "remainder":    "what is left of x / y when the quotient is rounded to nearest";
    NextAfter  "nextafter":    "the float next to x, in the direction of y";
    Rsqrt      "rsqrt" coarse: "1 over the square root";
    Cbrt       "cbrt":         "the cube root";
    Hypot      "hypot":        "the square root of x * x + y * y, without overflow on the way";
    Exp        "exp" coarse:   "e to the power x";
    Exp2       "exp2" coarse:  "2 to the power x";
    Exp10      "exp10" coarse: "10 to the power x";
    Expm1      "expm1":        "exp(x) - 1, accurately near 0";
    Log        "log" coarse:   "the natural logarithm";
    Log2       "log2" coarse:  "the logarithm to base 2";
    Log10      "log10" coarse: "the logarithm to base 10";
    Log1p      "log1p":        "log(1 + x), accurately near 0";
    Pow        "pow":          "x to the power y";
    Pown       "pown":         "x to an integer power";
    Powr       "powr" coarse:  "x to the power y, where x is not negative";
    Rootn      "rootn":        "the n-th root of x";
    Sin        "sin" coarse:   "the sine";
    Cos        "cos" coarse:   "the cosine";
    Tan        "tan" coarse:   "the tangent";
    Sinpi      "sinpi":        "sin(pi * x)";
    Cospi      "cospi":        "cos(pi * x)";
    Tanpi      "tanpi":        "tan(pi * x)";
    Asin       "asin":         "the arc sine";
    Acos       "acos":         "the arc cosine";
    Atan       "atan":         "the arc tangent";
    Atan2      "atan2":        "the angle of the point (x, y), with y first";
    Asinpi     "asinpi":       "asin(x) / pi";
    Acospi     "acospi":       "acos(x) / pi";
    Atanpi     "atanpi":       "atan(x) / pi";
    Atan2pi    "atan2pi":      "atan2(y, x) / pi";
    Sinh       "sinh":         "the hyperbolic sine";
    Cosh       "cosh":         "the hyperbolic cosine";
    Tanh       "tanh":         "the hyperbolic tangent";
    Asinh      "asinh":        "the inverse hyperbolic sine";
    Acosh      "acosh":        "the inverse hyperbolic cosine";
    Atanh      "atanh":        "the inverse hyperbolic tangent";
    Erf        "erf":          "the error function";
    Erfc       "erfc":         "1 - erf(x)";
    Tgamma     "tgamma":       "the gamma function";
    Lgamma     "lgamma":       "the logarithm of the gamma function's magnitude";
    Printf     "printf":       "0 after printing its arguments as the format says, or -1 if that fails";
}

/// The instruction for an intrinsic or `frem`, and the prefix of the form to take.
pub(crate) fn instruction(func: &Function, inst: Value) -> Option<(&'static str, Option<&'static str>)> {
    let op = func.op(inst);
    let fits = match op {
        Op::Intrinsic(Intrinsic::FunnelLeft) => func.arg(inst, 0) == func.arg(inst, 1),
        // What these give for wider operands is up to the device, but the IR cuts them to 24 bits.
        Op::Intrinsic(Intrinsic::SMul24 | Intrinsic::UMul24) => func.flags(inst).contains(Flags::EXACT),
        _ => true,
    };
    let row = ROWS.iter().find(|row| fits && row.op == op)?;
    Some((row.name, coarse_prefix(func, inst).filter(|_| row.has_coarse_forms)))
}

/// The flag that allows each coarse form, its prefix, and its accuracy. The first that applies is taken.
const COARSE_FORMS: [(Flags, &str, &str); 2] = [
    (Flags::HALF_ACCURACY, "half_", ", to within 8192 ULP"),
    (Flags::APPROXIMATE, "native_", ", as roughly as the device likes"),
];

pub(crate) fn coarse_prefix(func: &Function, inst: Value) -> Option<&'static str> {
    let &(_, prefix, _) = COARSE_FORMS.iter().find(|&&(flag, ..)| func.flags(inst).contains(flag))?;
    (func.ty(inst).scalar() == Type::Float).then_some(prefix)
}

/// What the instructions without a row of their own give.
const OTHER_RESULTS: &[(&str, &str)] = &[
    ("divide", "x / y"),
    ("recip", "1 / x"),
    ("s_mad24", "x * y + z, where x and y are signed and fit in 24 bits"),
    ("u_mad24", "x * y + z, where x and y are unsigned and fit in 24 bits"),
];

/// Help for the instructions that stand for a load or a store.
const TRANSFERS: &[(&str, &str)] = &[
    ("vloadn", "Reads a vector of n components, at a pointer that need only be aligned for one."),
    ("vstoren", "Writes a vector, at a pointer that need only be aligned for one component."),
    ("vload_half", "Reads a half, and gives it as a float."),
    ("vload_halfn", "Reads n halves, and gives them as floats."),
    ("vstore_half", "Writes a number as the nearest half."),
    ("vstore_halfn", "Writes a vector's components as the nearest halves."),
];

pub(crate) fn help(name: &str) -> Option<String> {
    if let Some(&(_, help)) = TRANSFERS.iter().find(|&&(other, _)| other == name) {
        return Some(help.to_owned());
    }
    let coarse = COARSE_FORMS.iter().find_map(|&(_, prefix, accuracy)| Some((name.strip_prefix(prefix)?, accuracy)));
    let (plain, accuracy) = coarse.unwrap_or((name, ""));
    let mut results = ROWS.iter().map(|row| (row.name, row.help)).chain(OTHER_RESULTS.iter().copied());
    results.find(|&(other, _)| other == plain).map(|(_, result)| format!("Gives {result}{accuracy}."))
}
