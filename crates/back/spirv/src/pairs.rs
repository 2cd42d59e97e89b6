//! Finds the pairs of IR instructions that are one instruction of `OpenCL.std`.
//!
//! One kind is a load or store of halves with its conversion: a `half` as a value needs an optional feature, which a
//! kernel that only keeps its floats as halves must not ask for. The other is a 24-bit product with its sum.

use cranelift_entity::SecondaryMap;
use ir::{BinaryOp, CastOp, Function, Intrinsic, Op, Type, Value};

use crate::layout::is_arithmetic;

/// The second of a pair is all that reads the first.
pub(crate) struct Pairs(SecondaryMap<Value, Option<Value>>);

impl Pairs {
    pub(crate) fn find(func: &Function) -> Pairs {
        let (mut partners, mut use_counts, mut homes) = (SecondaryMap::new(), None, None);
        for inst in func.all_insts() {
            // A product that was moved out of a loop should stay there.
            let mut is_near = |product: Value| {
                let homes = homes.get_or_insert_with(|| func.defining_blocks());
                homes[product] == homes[inst]
            };
            let candidates = products(func, inst).filter(|&product| is_near(product));
            let is_only_use = |&first: &Value| use_counts.get_or_insert_with(|| func.use_counts())[first] == 1;
            if let Some(first) = candidates.chain(moved_halves(func, inst)).find(is_only_use) {
                (partners[first], partners[inst]) = (Some(inst), Some(first));
            }
        }
        Pairs(partners)
    }

    pub(crate) fn partner(&self, inst: Value) -> Option<Value> {
        self.0[inst]
    }
}

/// The 24-bit products that an instruction adds.
fn products(func: &Function, inst: Value) -> impl Iterator<Item = Value> {
    let terms = if func.op(inst) == Op::Binary(BinaryOp::Add) { func.args(inst) } else { &[] };
    terms.iter().copied().filter(|&term| matches!(func.op(term), Op::Intrinsic(Intrinsic::SMul24 | Intrinsic::UMul24)))
}

/// The load that an instruction widens, or the narrowing that it stores.
fn moved_halves(func: &Function, inst: Value) -> Option<Value> {
    let &halves = func.args(inst).first()?;
    let access = match (func.op(halves), func.op(inst)) {
        (Op::Load(access), Op::Cast(CastOp::FpExt)) if func.ty(inst).scalar() == Type::Float => access,
        (Op::Cast(CastOp::FpTrunc), Op::Store(access)) => access,
        _ => return None,
    };
    let are_halves = func.ty(halves).scalar() == Type::Half && is_arithmetic(func.ty(halves));
    (are_halves && access.is_plain() && access.align.bytes() >= 2).then_some(halves)
}
