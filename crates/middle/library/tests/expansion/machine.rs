//! Kinds of target, and an evaluator for the scalar code that the library leaves for them.

use ir::{
    Builder, Flags, Function, Initializer, Intrinsic, Module, Op, PointerWidths, SecondaryMap, Span, Type, Value,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    /// Only what every target has.
    Bare,
    Fused,
    /// With approximations that are up to 1 ULP off, and flush subnormals.
    Amd,
}

impl Target {
    pub(crate) const ALL: [Target; 3] = [Target::Bare, Target::Fused, Target::Amd];

    fn has(self, func: &Function, inst: Value) -> bool {
        use Intrinsic::*;
        let Op::Intrinsic(intrinsic) = func.op(inst) else { return false };
        let (ty, is_rough) = (func.ty(func.arg(inst, 0)), func.flags(inst).contains(Flags::APPROXIMATE));
        match intrinsic {
            _ if ty == Type::Half || ty.is_vector() => false,
            FAbs | FMin | FMax | FMulAdd => true,
            Floor | Ceil | Trunc | Rint => ty == Type::Float || self != Target::Bare,
            Fma => ty == Type::Double || self != Target::Bare,
            Sqrt if self == Target::Bare => ty == Type::Float,
            Sqrt if self == Target::Fused => true,
            Exp2 | Log2 | Sqrt => self == Target::Amd && is_rough && ty == Type::Float,
            Rsqrt => self == Target::Amd && is_rough,
            Ldexp | Mantissa | Exponent => self == Target::Amd,
            FunnelRight | Ctlz => self == Target::Amd && ty == Type::I32,
            _ => false,
        }
    }
}

pub(crate) struct Machine {
    module: Module,
    target: Target,
}

impl Machine {
    pub(crate) fn new(target: Target, op: Op, result: Type, params: &[Type], flags: Flags) -> Machine {
        Machine::with_operands(target, op, result, flags, &|func| {
            params.iter().map(|&ty| func.add_param(ty).value).collect()
        })
    }

    pub(crate) fn with_operands(
        target: Target,
        op: Op,
        result: Type,
        flags: Flags,
        operands: &dyn Fn(&mut Function) -> Vec<Value>,
    ) -> Machine {
        let mut func = Function::new("tested".into(), result);
        let (args, entry) = (operands(&mut func), func.add_block(None));
        let mut builder = Builder::new(&mut func, entry, Span::NONE);
        let value = builder.push_with_flags(op, result, &args, flags);
        builder.ret(Some(value));
        let mut module = Module::new(PointerWidths::ALL_64);
        module.functions.push(func);
        kernelscope_library::expand_intrinsics(&mut module, &|func, inst| target.has(func, inst)).unwrap();
        passes::scalarize(&mut module, |_, _| false).unwrap();
        passes::legalize_integers(&mut module, &[8, 16, 32, 64]).unwrap();
        ir::verify(&module).unwrap();
        Machine { module, target }
    }

    pub(crate) fn run(&self, inputs: &[u64]) -> u64 {
        let func = self.module.functions.values().next().unwrap();
        let mut values: SecondaryMap<Value, u64> = SecondaryMap::new();
        func.params.iter().zip(inputs).for_each(|(param, &input)| values[param.value] = input);
        let (mut previous, mut block) = (func.entry(), func.entry());
        loop {
            let read = |values: &SecondaryMap<Value, u64>, value| func.as_bits(value).unwrap_or(values[value]);
            let phis: Vec<_> =
                func.phis(block).iter().map(|&phi| (phi, read(&values, func.incoming_from(phi, previous)))).collect();
            phis.iter().for_each(|&(phi, value)| values[phi] = value);
            for &inst in &func.insts(block)[phis.len()..] {
                let mut args = [0; 3];
                args.iter_mut().zip(func.args(inst)).for_each(|(slot, &arg)| *slot = read(&values, arg));
                match func.op(inst) {
                    Op::Return => return args[0],
                    Op::Jump => (previous, block) = (block, func.targets(inst)[0]),
                    Op::Branch => (previous, block) = (block, func.targets(inst)[1 - args[0] as usize]),
                    _ => values[inst] = self.evaluate(func, inst, &args[..func.args(inst).len()]),
                }
            }
        }
    }

    /// An address is an offset into the library's one table.
    fn evaluate(&self, func: &Function, inst: Value, args: &[u64]) -> u64 {
        let (op, from, ty) = (func.op(inst), func.ty(func.arg(inst, 0)), func.ty(inst));
        let precise =
            |op, args: &[u64]| ir::eval::scalar(op, from, ty, args).unwrap_or(0xdead_beef & ir::bit_mask(ty.bits()));
        match op {
            Op::Gep(stepped) => args[0] + args[args.len() - 1] * if stepped == Type::I8 { 1 } else { 4 },
            Op::Load(_) => {
                let Initializer::Bytes { bytes, .. } = &self.module.globals.values().next().unwrap().initializer else {
                    panic!()
                };
                u32::from_le_bytes(bytes[args[0] as usize..][..4].try_into().unwrap()).into()
            }
            Op::Intrinsic(Intrinsic::FMulAdd) if self.target == Target::Bare => {
                let product = precise(Op::Binary(ir::BinaryOp::FMul), args);
                precise(Op::Binary(ir::BinaryOp::FAdd), &[product, args[2]])
            }
            Op::Intrinsic(Intrinsic::FMulAdd) => precise(Op::Intrinsic(Intrinsic::Fma), args),
            Op::Intrinsic(intrinsic) if func.flags(inst).contains(Flags::APPROXIMATE) => {
                approximate(intrinsic, ty, args[0])
            }
            _ => precise(op, args),
        }
    }
}

/// Rounds toward zero, which is nearly 1 ULP off at worst. A `double` keeps 23 bits.
fn approximate(intrinsic: Intrinsic, ty: Type, bits: u64) -> u64 {
    let flush = |x: f64| if ty == Type::Float && x.abs() < f32::MIN_POSITIVE.into() { 0f64.copysign(x) } else { x };
    let x = flush(ty.decode_float(bits));
    let exact = match intrinsic {
        Intrinsic::Exp2 => x.exp2(),
        Intrinsic::Log2 => x.log2(),
        Intrinsic::Sqrt => x.sqrt(),
        _ => 1.0 / x.sqrt(),
    };
    ty.encode_float(flush(f64::from_bits(exact.to_bits() >> 29 << 29)))
}
