//! Operations with one right answer, beside `ir::eval`.

use ir::{BinaryOp, Flags, Intrinsic, Op, Traits, Type};

use crate::machine::{Machine, Target};
use crate::{Random, samples};

fn integer(random: &mut Random, bits: u32) -> u64 {
    let value = match random.next() % 4 {
        0 => (1 << (random.next() % u64::from(bits))) - random.next() % 2,
        1 => random.next() >> (random.next() % 64),
        _ => random.next(),
    };
    (value ^ (random.next() % 2).wrapping_neg()) & ir::bit_mask(bits)
}

fn check(op: Op, signature: &str, ty: Type) {
    let types: Vec<Type> = signature
        .bytes()
        .filter(|&letter| letter != b':')
        .map(|letter| if letter == b'n' { Type::I32 } else { ty })
        .collect();
    let (result, params) = (types[0], &types[1..]);
    for target in Target::ALL {
        let (machine, mut random) = (Machine::new(target, op, result, params, Flags::empty()), Random(1));
        for _ in 0..samples() {
            let mut input = |&param: &Type| match param {
                Type::I32 if ty.is_float() => (random.next() as i32 >> (16 + random.next() % 12)) as u32 as u64,
                Type::Int(bits) => integer(&mut random, bits.into()),
                _ => random.float(param),
            };
            let inputs: Vec<u64> = params.iter().map(&mut input).collect();
            let (actual, expected) = (machine.run(&inputs), ir::eval::scalar(op, ty, result, &inputs).unwrap());
            let is_nan = |bits| result.is_float() && result.decode_float(bits).is_nan();
            assert!(
                actual == expected || is_nan(actual) && is_nan(expected),
                "{op:?} of {ty:?} {inputs:x?} on {target:?}: {actual:x}, not {expected:x}"
            );
        }
    }
}

#[test]
fn integers_of_any_width() {
    for &intrinsic in
        Intrinsic::ALL.iter().filter(|it| it.traits().contains(Traits::LANEWISE) && it.signature().starts_with('I'))
    {
        let widths: &[u16] = match intrinsic {
            Intrinsic::SMul24 | Intrinsic::UMul24 => &[32],
            Intrinsic::ByteSwap => &[16, 32, 64],
            _ => &[8, 16, 32, 64],
        };
        widths.iter().for_each(|&bits| check(Op::Intrinsic(intrinsic), intrinsic.signature(), Type::Int(bits)));
    }
}

#[test]
fn funnel_shifts_by_constants() {
    let mut random = Random(2);
    for (intrinsic, count) in [Intrinsic::FunnelLeft, Intrinsic::FunnelRight]
        .into_iter()
        .flat_map(|it| [0, 1, 31, 32, 33, 63, 70].map(|count| (it, count)))
    {
        for (target, ty) in Target::ALL.into_iter().flat_map(|target| [(target, Type::I32), (target, Type::I64)]) {
            let operands = |func: &mut ir::Function| {
                vec![func.add_param(ty).value, func.add_param(ty).value, func.constant(ty, count)]
            };
            let machine = Machine::with_operands(target, Op::Intrinsic(intrinsic), ty, Flags::empty(), &operands);
            let inputs = [random.next(), random.next(), count].map(|input| input & ir::bit_mask(ty.bits()));
            assert_eq!(
                Some(machine.run(&inputs)),
                ir::eval::intrinsic(intrinsic, ty, &inputs),
                "{intrinsic:?} by {count}"
            );
        }
    }
}

#[test]
fn floats() {
    use Intrinsic::*;
    for ty in [Type::Half, Type::Float, Type::Double] {
        check(Op::Binary(BinaryOp::FRem), "F:FF", ty);
        for intrinsic in [
            FAbs, CopySign, Floor, Ceil, Trunc, Rint, Round, Fma, Sqrt, Ldexp, Mantissa, Exponent, Remainder, Quotient,
            NextAfter,
        ] {
            check(Op::Intrinsic(intrinsic), intrinsic.signature(), ty);
        }
    }
}
