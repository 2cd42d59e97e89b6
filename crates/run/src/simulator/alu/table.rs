//! The stems of arithmetic mnemonics, with the names that each generation has for them.

use std::f64::consts::TAU;

use ir::{Type, bit_mask, sign_extend};

use super::Number::{self, Mask, Signed, Unsigned};
use super::Semantics::{self, Compare, Float, General, Int};
use super::{Alu, Form, Inputs, Output, division};

const U32: Number = Unsigned(32);

pub(super) fn find(name: &str, is_scalar: bool) -> Option<Alu> {
    let (name, form) = match name.strip_prefix("pk_") {
        Some(rest) => (rest, Form::Packed),
        None => (name, if name.contains("_mix") { Form::Mixed } else { Form::Plain }),
    };
    // What follows the types in such as `cvt_f32_ubyte0` belongs to the stem.
    let (mut stem, mut types) = (Vec::new(), Vec::new());
    for word in name.split('_') {
        match Number::parse(word) {
            Some(ty) => types.push(ty),
            None if matches!(word, "nc" | "num" | "co") || word.starts_with("mix") => {}
            None => stem.push(word),
        }
    }
    let (stem, result, mut source) = (stem.join("_"), *types.first()?, *types.last()?);
    if form == Form::Mixed {
        source = Number::Float(32);
    }
    let (semantics, letters) = compare(&stem, source)
        .or_else(|| normalizing(&stem, result))
        .or_else(|| if is_scalar { scalar(&stem) } else { None })
        .or_else(|| conversion(&stem, source))
        .or_else(|| if source.is_float() { float(&stem) } else { integer(&stem) })?;
    let kind = |letter: u8| match letter {
        b'd' => result,
        b'u' => U32,
        b'i' => Signed(source.bits().min(32)),
        b'm' => Mask,
        _ => source,
    };
    let is_transcendental =
        matches!(stem.split('_').next(), Some("rcp" | "rsq" | "sqrt" | "exp" | "log" | "sin" | "cos"));
    Some(Alu {
        semantics,
        result: if stem.starts_with("cmp") || stem.starts_with("bitcmp") {
            Mask
        } else if is_packing(&stem) {
            U32
        } else {
            result
        },
        source,
        sources: [0, 1, 2, 3].map(|slot| kind(letters.as_bytes().get(slot).copied().unwrap_or(b's'))),
        form,
        accumulates: matches!(
            &*stem,
            "mac"
                | "fmac"
                | "mac_legacy"
                | "fmac_legacy"
                | "dot2c"
                | "dot4c"
                | "dot8c"
                | "dot2acc"
                | "bitset0"
                | "bitset1"
        ),
        is_transcendental,
        always_flushes: source == Number::Float(32)
            && (is_transcendental || stem.starts_with("mad") || stem.starts_with("mac")),
    })
}

/// The meaning, and a letter for each source that is not of the mnemonic's last type:
/// `d` the result's type, `u` `u32`, `i` a signed integer, `m` a lane mask.
type Row = Option<(Semantics, &'static str)>;

fn compare(stem: &str, source: Number) -> Row {
    let (kind, test) =
        stem.split_once('_').filter(|(kind, _)| matches!(*kind, "cmp" | "cmpx" | "cmps" | "cmpsx" | "cmpk"))?;
    let names = ["f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"];
    let outcomes = match test {
        "class" if kind != "cmpk" && source.is_float() => return Some((General(class), "su")),
        "ne" => 5,
        "t" => 15,
        _ => names.iter().position(|&name| name == test)?,
    };
    Some((Compare(outcomes as u8), ""))
}

fn class(inputs: &Inputs) -> Output {
    let ([value, mask, ..], ty) = (inputs.values, inputs.source);
    let magnitude = ty.ir_type().decode_float(value.int as u64).abs();
    let rank = [magnitude > 0.0, magnitude >= ty.ir_type().least_normal(), magnitude.is_infinite()]
        .into_iter()
        .filter(|&holds| holds)
        .count();
    let quiet_bit = [9, 22, 51][ty.bits() as usize / 32];
    let class = match value.int >> (ty.bits() - 1) {
        _ if magnitude.is_nan() => (value.int >> quiet_bit & 1) as usize,
        0 => 6 + rank,
        _ => 5 - rank,
    };
    Output::Int(mask.int >> class & 1)
}

pub(super) fn fused(inputs: &Inputs) -> Output {
    let [a, b, c, _] = inputs.values.map(|input| input.float);
    Output::Float(if inputs.result.bits() == 32 {
        libm::fmaf(a as f32, b as f32, c as f32).into()
    } else {
        libm::fma(a, b, c)
    })
}

fn unfused(inputs: &Inputs) -> Output {
    let [a, b, c, _] = inputs.values.map(|input| input.float);
    Output::Float(inputs.source.flush(inputs.source.round(a * b)) + c)
}

fn min(a: f64, b: f64) -> f64 {
    if b.is_nan() || (!a.is_nan() && a.total_cmp(&b).is_lt()) { a } else { b }
}

fn max(a: f64, b: f64) -> f64 {
    -min(-a, -b)
}

/// For doubles the hardware gives only a first approximation, of 23 bits.
fn approximate(inputs: &Inputs, exact: fn(f64) -> f64) -> Output {
    let value = exact(inputs.values[0].float);
    Output::Float(if inputs.source.bits() == 64 && value.is_normal() {
        f64::from_bits(value.to_bits() & !bit_mask(29))
    } else {
        value
    })
}

fn fract(inputs: &Inputs) -> Output {
    let (value, ty) = (inputs.values[0].float, inputs.source.ir_type());
    let fraction = value - libm::floor(value);
    Output::Float(if fraction.is_nan() { fraction } else { fraction.min(ty.decode_float(ty.encode_float(1.0) - 1)) })
}

/// A direction's cube face, its two coordinates on that face, and twice its major axis.
fn cube(x: f64, y: f64, z: f64) -> [f64; 4] {
    let sign = |axis: f64| if axis < 0.0 { -1.0 } else { 1.0 };
    if z.abs() >= x.abs() && z.abs() >= y.abs() {
        [4.5 - sign(z) / 2.0, sign(z) * x, -y, 2.0 * z]
    } else if y.abs() >= x.abs() {
        [2.5 - sign(y) / 2.0, x, sign(y) * z, 2.0 * y]
    } else {
        [0.5 - sign(x) / 2.0, -sign(x) * z, -y, 2.0 * x]
    }
}

fn float(stem: &str) -> Row {
    let semantics = match stem {
        "add" => Float(|a, b, _| a + b),
        "sub" => Float(|a, b, _| a - b),
        "subrev" => Float(|a, b, _| b - a),
        "mul" => Float(|a, b, _| a * b),
        "mul_legacy" | "mul_dx9_zero" => Float(|a, b, _| if a == 0.0 || b == 0.0 { 0.0 } else { a * b }),
        "fma" | "fmac" | "fmaak" | "fmamk" | "fma_legacy" => General(fused),
        "mad" | "mac" | "madak" | "madmk" | "mad_legacy" => General(unfused),
        "min" => Float(|a, b, _| min(a, b)),
        "max" => Float(|a, b, _| max(a, b)),
        "minimum" => Float(|a, b, _| if a.is_nan() || b.is_nan() { f64::NAN } else { min(a, b) }),
        "maximum" => Float(|a, b, _| if a.is_nan() || b.is_nan() { f64::NAN } else { max(a, b) }),
        "min_legacy" => Float(|a, b, _| if a < b { a } else { b }),
        "max_legacy" => Float(|a, b, _| if a >= b { a } else { b }),
        "min3" => Float(|a, b, c| min(min(a, b), c)),
        "max3" => Float(|a, b, c| max(max(a, b), c)),
        "minmax" => Float(|a, b, c| max(min(a, b), c)),
        "maxmin" => Float(|a, b, c| min(max(a, b), c)),
        "med3" => Float(|a, b, c| {
            if [a, b, c].iter().any(|x| x.is_nan()) { min(min(a, b), c) } else { max(min(a, b), min(max(a, b), c)) }
        }),
        "floor" => Float(|a, _, _| libm::floor(a)),
        "ceil" => Float(|a, _, _| libm::ceil(a)),
        "trunc" => Float(|a, _, _| libm::trunc(a)),
        "rndne" => Float(|a, _, _| libm::rint(a)),
        "fract" => General(fract),
        "rcp" | "rcp_iflag" => General(|inputs| approximate(inputs, |a| 1.0 / a)),
        "rsq" => General(|inputs| approximate(inputs, |a| 1.0 / libm::sqrt(a))),
        "sqrt" => General(|inputs| approximate(inputs, libm::sqrt)),
        "exp" => Float(|a, _, _| libm::exp2(a)),
        "log" => Float(|a, _, _| libm::log2(a)),
        "sin" => Float(|a, _, _| libm::sin(TAU * libm::remainder(a, 1.0))),
        "cos" => Float(|a, _, _| libm::cos(TAU * libm::remainder(a, 1.0))),
        "frexp_mant" => Float(|a, _, _| libm::frexp(a).0),
        "frexp_exp" => General(|x| {
            Output::Int(if x.values[0].float.is_finite() { libm::frexp(x.values[0].float).1.into() } else { 0 })
        }),
        "ldexp" => {
            return Some((General(|x| Output::Float(libm::scalbn(x.values[0].float, x.values[1].int as i32))), "si"));
        }
        "div_scale" => General(division::scale),
        "div_fmas" => return Some((General(division::fused_and_scaled), "sssm")),
        "div_fixup" | "div_fixup_legacy" => Float(division::fix_up),
        "trig_preop" => return Some((General(division::trig_preop), "su")),
        "cubeid" => Float(|x, y, z| cube(x, y, z)[0]),
        "cubesc" => Float(|x, y, z| cube(x, y, z)[1]),
        "cubetc" => Float(|x, y, z| cube(x, y, z)[2]),
        "cubema" => Float(|x, y, z| cube(x, y, z)[3]),
        "dot2" | "dot2c" | "dot2acc" => return Some((General(dot_halves), "uud")),
        _ => return None,
    };
    Some((semantics, ""))
}

fn dot_halves(inputs: &Inputs) -> Output {
    let half = |slot: usize, shift: u32| Type::Half.decode_float((inputs.values[slot].int >> shift) as u64 & 0xffff);
    Output::Float(half(0, 0) * half(1, 0) + half(0, 16) * half(1, 16) + inputs.values[2].float)
}

/// The result fills a register, though the mnemonic names the type of its parts.
fn is_packing(stem: &str) -> bool {
    stem.starts_with("cvt_pk") || matches!(stem, "sad" | "sad_hi" | "msad" | "lerp")
}

fn convert(inputs: &Inputs, round: fn(f64) -> f64) -> Output {
    let (value, (least, greatest)) = (inputs.values[0], inputs.result.range());
    match (inputs.source.is_float(), inputs.result.is_float()) {
        (true, true) => Output::Float(value.float),
        (true, false) => Output::Int((round(value.float) as i128).clamp(least, greatest)),
        (false, true) => Output::Float(value.int as f64),
        (false, false) => Output::Int(value.int),
    }
}

fn half_toward_zero(value: f64) -> i128 {
    let nearest = Type::Half.encode_float(value);
    (nearest - u64::from(Type::Half.decode_float(nearest).abs() > value.abs())).into()
}

fn pack_saturated(inputs: &Inputs) -> Output {
    let (least, greatest) = if let Signed(_) = inputs.source { Signed(16).range() } else { Unsigned(16).range() };
    let [low, high, ..] = inputs.values.map(|input| input.int.clamp(least, greatest) & 0xffff);
    Output::Int(low | high << 16)
}

/// Two floats as 16-bit fractions: from -1 to 1 if the mnemonic's result is signed, and else from 0 to 1.
fn normalizing(stem: &str, result: Number) -> Row {
    fn pack(low: f64, high: f64, least: f64, scale: f64) -> Output {
        let fraction = |value: f64| libm::rint(value.clamp(least, 1.0) * scale) as i128 & 0xffff;
        Output::Int(fraction(low) | fraction(high) << 16)
    }
    Some(match (stem, result) {
        ("cvt_pknorm" | "cvt_pk_norm", Signed(_)) => {
            (General(|x| pack(x.values[0].float, x.values[1].float, -1.0, 32767.0)), "")
        }
        ("cvt_pknorm" | "cvt_pk_norm", _) => {
            (General(|x| pack(x.values[0].float, x.values[1].float, 0.0, 65535.0)), "")
        }
        _ => return None,
    })
}

fn insert_byte(inputs: &Inputs) -> Output {
    let [value, index, rest, _] = inputs.values;
    let shift = 8 * (index.int & 3);
    Output::Int(rest.int & !(0xff << shift) | i128::from(libm::rint(value.float) as u8) << shift)
}

fn conversion(stem: &str, source: Number) -> Row {
    Some(match stem {
        "cvt" | "sext" => (General(|inputs| convert(inputs, libm::trunc)), ""),
        "cvt_flr" | "cvt_floor" => (General(|inputs| convert(inputs, libm::floor)), ""),
        "cvt_rpi" | "cvt_nearest" => (General(|inputs| convert(inputs, |value| libm::floor(value + 0.5))), ""),
        "cvt_hi" => (General(|x| Output::Float(Type::Half.decode_float(x.values[0].int as u64 >> 16))), "u"),
        "cvt_ubyte0" => (General(|x| Output::Float((x.values[0].int as u8).into())), "u"),
        "cvt_ubyte1" => (General(|x| Output::Float(((x.values[0].int >> 8) as u8).into())), "u"),
        "cvt_ubyte2" => (General(|x| Output::Float(((x.values[0].int >> 16) as u8).into())), "u"),
        "cvt_ubyte3" => (General(|x| Output::Float(((x.values[0].int >> 24) as u8).into())), "u"),
        "cvt_pkrtz" | "cvt_pk_rtz" => (
            General(|x| Output::Int(half_toward_zero(x.values[0].float) | half_toward_zero(x.values[1].float) << 16)),
            "",
        ),
        "cvt_pk" if source.is_float() => (General(insert_byte), "suu"),
        "cvt_pk" => (General(pack_saturated), ""),
        "pack" => (Int(|a, b, _, _| a | b << 16), ""),
        _ => return None,
    })
}

fn shift_count(count: i128, width: u32) -> u32 {
    count as u32 & (width - 1)
}

fn extract(value: i128, offset: i128, count: i128, width: u32) -> i128 {
    let (field, count) = ((value >> shift_count(offset, width)) as u64, (count as u32).min(width));
    (field & bit_mask(count)).into()
}

fn signed_extract(inputs: &Inputs, offset: i128, count: i128) -> Output {
    let field = extract(inputs.values[0].int, offset, count, inputs.source.bits());
    let is_signed = matches!(inputs.source, Signed(_)) && count > 0;
    Output::Int(if is_signed {
        sign_extend(field as u64, (count as u32).min(inputs.source.bits())).into()
    } else {
        field
    })
}

/// How many bits from the top equal the sign, or for an unsigned number are zero; -1 if all are.
fn leading(value: i128, width: u32) -> i128 {
    let differing = (if value < 0 { !value } else { value }) as u64;
    if differing == 0 { -1 } else { (differing.leading_zeros() - (64 - width)).into() }
}

fn trailing(value: i128) -> i128 {
    if value == 0 { -1 } else { value.trailing_zeros().into() }
}

fn permute_bytes(high: i128, low: i128, selectors: i128) -> i128 {
    let joined = high << 32 | low;
    let byte = |selector: i128| match selector {
        0..=7 => joined >> (8 * selector) & 0xff,
        8..=11 => 0xff * (joined >> (16 * (selector - 8) + 15) & 1),
        12 => 0,
        _ => 0xff,
    };
    (0..4).map(|index| byte(selectors >> (8 * index) & 0xff) << (8 * index)).sum()
}

/// Pairs up the fields of two registers, read as the mnemonic's last type.
fn fields(inputs: &Inputs) -> impl Iterator<Item = (i128, i128)> {
    let field =
        move |slot: usize, shift: u32| inputs.source.decode((inputs.values[slot].int >> shift) as u64, false).int;
    (0..32).step_by(inputs.source.bits() as usize).map(move |shift| (field(0, shift), field(1, shift)))
}

fn distance(pairs: impl Iterator<Item = (i128, i128)>) -> i128 {
    pairs.map(|(a, b)| (a - b).abs()).sum()
}

/// The lowest bit of each byte of the third operand says whether to round up.
fn average_bytes(inputs: &Inputs) -> Output {
    let average = |(shift, (a, b)): (u32, (i128, i128))| ((a + b + (inputs.values[2].int >> shift & 1)) >> 1) << shift;
    Output::Int((0..32).step_by(8).zip(fields(inputs)).map(average).sum())
}

fn mixed_dot(a: i128, b: i128, bits: u32, are_signed: [bool; 2]) -> i128 {
    let field = |word: i128, shift: u32, is_signed: bool| {
        if is_signed { Signed(bits) } else { Unsigned(bits) }.decode((word >> shift) as u64, false).int
    };
    (0..32).step_by(bits as usize).map(|shift| field(a, shift, are_signed[0]) * field(b, shift, are_signed[1])).sum()
}

fn count_below(inputs: &Inputs, first_lane: u32) -> Output {
    let below = bit_mask(inputs.lane.saturating_sub(first_lane));
    Output::Int(i128::from((inputs.values[0].int as u64 & below).count_ones()) + inputs.values[1].int)
}

fn integer(stem: &str) -> Row {
    Some(match stem {
        "mov" | "movk" | "accvgpr_read" | "accvgpr_write" | "accvgpr_mov" => (Int(|a, _, _, _| a), ""),
        "cndmask" => (Int(|a, b, mask, _| if mask == 0 { a } else { b }), "ssm"),
        "not" => (Int(|a, _, _, _| !a), ""),
        "and" => (Int(|a, b, _, _| a & b), ""),
        "or" => (Int(|a, b, _, _| a | b), ""),
        "xor" => (Int(|a, b, _, _| a ^ b), ""),
        "xnor" => (Int(|a, b, _, _| !(a ^ b)), ""),
        "or3" => (Int(|a, b, c, _| a | b | c), ""),
        "xor3" => (Int(|a, b, c, _| a ^ b ^ c), ""),
        "and_or" => (Int(|a, b, c, _| a & b | c), ""),
        "bfi" => (Int(|mask, b, c, _| mask & b | !mask & c), ""),
        // A carry that comes in is a further source; one that is not there is 0.
        "add" | "addc" | "add_ci" | "addk" => (Int(|a, b, carry, _| a + b + carry), "ssm"),
        "sub" | "subb" | "sub_ci" => (Int(|a, b, borrow, _| a - b - borrow), "ssm"),
        "subrev" | "subbrev" | "subrev_ci" => (Int(|a, b, borrow, _| b - a - borrow), "ssm"),
        "add3" => (Int(|a, b, c, _| a + b + c), ""),
        "xad" => (Int(|a, b, c, _| (a ^ b) + c), ""),
        "mul" | "mul_lo" | "mulk" => (Int(|a, b, _, _| a.wrapping_mul(b)), ""),
        "mul_hi" => (Int(|a, b, _, _| a.wrapping_mul(b) >> 32), ""),
        "mad" | "mad_legacy" => (Int(|a, b, c, _| a.wrapping_mul(b).wrapping_add(c)), "ssd"),
        "lshl" => (Int(|a, b, _, width| a << shift_count(b, width)), "su"),
        "lshr" | "ashr" => (Int(|a, b, _, width| a >> shift_count(b, width)), "su"),
        "lshlrev" => (Int(|a, b, _, width| b << shift_count(a, width)), "i"),
        "lshrrev" | "ashrrev" => (Int(|a, b, _, width| b >> shift_count(a, width)), "i"),
        // The 64-bit form shifts by at most 4.
        "lshl_add" => (
            Int(|a, b, c, width| {
                (a << if width == 64 { Some(b & 7).filter(|&count| count <= 4).unwrap_or(0) } else { b & 31 }) + c
            }),
            "su",
        ),
        "add_lshl" => (Int(|a, b, c, _| (a + b) << (c & 31)), ""),
        "lshl_or" => (Int(|a, b, c, _| a << (b & 31) | c), ""),
        "bfe" => (General(|x| signed_extract(x, x.values[1].int, x.values[2].int & 31)), "suu"),
        "bfm" => (Int(|a, b, _, width| i128::from(bit_mask(shift_count(a, width))) << shift_count(b, width)), "uu"),
        "alignbit" => (Int(|a, b, c, _| (a << 32 | b) >> (c & 31)), ""),
        "alignbyte" => (Int(|a, b, c, _| (a << 32 | b) >> (8 * (c & 3))), ""),
        "perm" => (Int(|a, b, c, _| permute_bytes(a, b, c)), ""),
        "bfrev" | "brev" => (Int(|a, _, _, width| ((a as u64).reverse_bits() >> (64 - width)).into()), ""),
        "bcnt" | "bcnt1" => (Int(|a, b, _, _| i128::from(a.count_ones()) + b), ""),
        "ffbh" | "flbit" | "cls" | "clz" => (Int(|a, _, _, width| leading(a, width)), ""),
        "ffbl" | "ff1" | "ctz" => (Int(|a, _, _, _| trailing(a)), ""),
        "mbcnt_lo" => (General(|inputs| count_below(inputs, 0)), ""),
        "mbcnt_hi" => (General(|inputs| count_below(inputs, 32)), ""),
        "min" => (Int(|a, b, _, _| a.min(b)), ""),
        "max" => (Int(|a, b, _, _| a.max(b)), ""),
        "min3" => (Int(|a, b, c, _| a.min(b).min(c)), ""),
        "max3" => (Int(|a, b, c, _| a.max(b).max(c)), ""),
        "med3" => (Int(|a, b, c, _| c.clamp(a.min(b), a.max(b))), ""),
        "minmax" => (Int(|a, b, c, _| a.min(b).max(c)), ""),
        "maxmin" => (Int(|a, b, c, _| a.max(b).min(c)), ""),
        "sad" => (General(|x| Output::Int(distance(fields(x)) + x.values[2].int)), "uuu"),
        "sad_hi" => (General(|x| Output::Int((distance(fields(x)) << 16) + x.values[2].int)), "uuu"),
        "msad" => (General(|x| Output::Int(distance(fields(x).filter(|&(_, b)| b != 0)) + x.values[2].int)), "uuu"),
        "lerp" => (General(average_bytes), "uuu"),
        "dot2" | "dot2c" | "dot4" | "dot4c" | "dot8" | "dot8c" => {
            (General(|x| Output::Int(fields(x).map(|(a, b)| a * b).sum::<i128>() + x.values[2].int)), "uud")
        }
        // The two letters say which operands are signed.
        "dot4_ss" => (Int(|a, b, sum, _| mixed_dot(a, b, 8, [true, true]) + sum), "uud"),
        "dot4_su" => (Int(|a, b, sum, _| mixed_dot(a, b, 8, [true, false]) + sum), "uud"),
        "dot4_us" => (Int(|a, b, sum, _| mixed_dot(a, b, 8, [false, true]) + sum), "uud"),
        "dot4_uu" => (Int(|a, b, sum, _| mixed_dot(a, b, 8, [false, false]) + sum), "uud"),
        "dot8_ss" => (Int(|a, b, sum, _| mixed_dot(a, b, 4, [true, true]) + sum), "uud"),
        "dot8_su" => (Int(|a, b, sum, _| mixed_dot(a, b, 4, [true, false]) + sum), "uud"),
        "dot8_us" => (Int(|a, b, sum, _| mixed_dot(a, b, 4, [false, true]) + sum), "uud"),
        "dot8_uu" => (Int(|a, b, sum, _| mixed_dot(a, b, 4, [false, false]) + sum), "uud"),
        _ => return None,
    })
}

fn whole_quads(mask: i128) -> i128 {
    let any = (mask | mask >> 1 | mask >> 2 | mask >> 3) & 0x1111_1111_1111_1111;
    any * 15
}

/// What only the scalar unit has, or has in a form of its own.
fn scalar(stem: &str) -> Row {
    Some(match stem {
        "cselect" => (Int(|a, b, scc, _| if scc != 0 { a } else { b }), "ssm"),
        "andn2" | "and_not1" => (Int(|a, b, _, _| a & !b), ""),
        "andn1" | "and_not0" => (Int(|a, b, _, _| !a & b), ""),
        "orn2" | "or_not1" => (Int(|a, b, _, _| a | !b), ""),
        "orn1" | "or_not0" => (Int(|a, b, _, _| !a | b), ""),
        "nand" => (Int(|a, b, _, _| !(a & b)), ""),
        "nor" => (Int(|a, b, _, _| !(a | b)), ""),
        "abs" => (Int(|a, _, _, _| a.abs()), ""),
        "absdiff" => (Int(|a, b, _, _| i128::from((a - b) as i32).abs()), ""),
        "bfe" => (General(|x| signed_extract(x, x.values[1].int, x.values[1].int >> 16 & 0x7f)), "su"),
        "bcnt0" => (Int(|a, _, _, width| (width - a.count_ones()).into()), ""),
        "ff0" => (Int(|a, _, _, width| trailing(!a & i128::from(bit_mask(width)))), ""),
        "bitset0" => (Int(|bit, old, _, width| old & !(1 << shift_count(bit, width))), "u"),
        "bitset1" => (Int(|bit, old, _, width| old | 1 << shift_count(bit, width)), "u"),
        "bitcmp0" => (Int(|a, bit, _, width| !a >> shift_count(bit, width) & 1), "su"),
        "bitcmp1" => (Int(|a, bit, _, width| a >> shift_count(bit, width) & 1), "su"),
        "lshl1_add" => (Int(|a, b, _, _| (a << 1) + b), ""),
        "lshl2_add" => (Int(|a, b, _, _| (a << 2) + b), ""),
        "lshl3_add" => (Int(|a, b, _, _| (a << 3) + b), ""),
        "lshl4_add" => (Int(|a, b, _, _| (a << 4) + b), ""),
        "pack_ll" => (Int(|a, b, _, _| a & 0xffff | b << 16), "uu"),
        "pack_lh" => (Int(|a, b, _, _| a & 0xffff | b & !0xffff), "uu"),
        "pack_hl" => (Int(|a, b, _, _| a >> 16 | b << 16), "uu"),
        "pack_hh" => (Int(|a, b, _, _| a >> 16 | b & !0xffff), "uu"),
        "wqm" => (Int(|a, _, _, _| whole_quads(a)), ""),
        _ => return None,
    })
}
