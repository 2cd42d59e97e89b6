//! Computes each illegal width in the next legal one, or the next multiple of 64.
//!
//! A promoted value is replaced by a truncation of its wide form, whose upper bits are arbitrary. Users that
//! compute look through that truncation, and clear or fill the upper bits only if they matter.

use ir::BinaryOp::{self, *};
use ir::{Builder, CastOp, EntitySet, Function, IntPredicate, Intrinsic, Op, Operands, Rewrite, Traits, Type, Value};

use crate::util::split_phis;

/// What the upper bits must hold.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fill {
    Any,
    Zero,
    Sign,
}

fn wide_type(ty: Type, legal: &[u16]) -> Type {
    let Type::Int(bits) = ty else { return ty };
    Type::Int(legal.iter().copied().find(|&width| width >= bits).unwrap_or(bits.next_multiple_of(64)))
}

pub(super) fn is_needed(func: &Function, inst: Value, legal: &[u16]) -> bool {
    let is_illegal = |value: Value| wide_type(func.ty(value), legal) != func.ty(value);
    let is_narrow = |value: Value| is_illegal(value) && func.ty(value) != Type::BOOL;
    let first = func.args(inst).first().copied().unwrap_or(inst);
    match func.op(inst) {
        Op::Binary(And | Or | Xor) | Op::Select | Op::Phi | Op::Freeze => is_narrow(inst),
        Op::Cast(CastOp::ZExt | CastOp::SExt) => is_narrow(inst) || is_narrow(first),
        // One that changes nothing goes, so that an odd or wide integer is only ever cast to or from a vector.
        Op::Cast(CastOp::Bitcast) => matches!(func.ty(inst), Type::Int(2..)) && func.ty(inst) == func.ty(first),
        Op::ICmp(_) | Op::Switch => is_illegal(first),
        Op::Binary(_) | Op::Cast(_) => is_illegal(inst) || is_illegal(first),
        Op::Gep(_) => func.args(inst).iter().any(|&index| is_illegal(index)),
        Op::ExtractElement | Op::InsertElement => func.args(inst).last().is_some_and(|&index| is_illegal(index)),
        Op::Intrinsic(Intrinsic::GroupFold) if crate::lower::sub_groups::is_vote(func, inst) => false,
        Op::Intrinsic(Intrinsic::GroupRead | Intrinsic::ReadFirst | Intrinsic::GroupFold) => is_illegal(inst),
        Op::Intrinsic(intrinsic) => intrinsic.traits().contains(Traits::LANEWISE) && is_illegal(inst),
        _ => false,
    }
}

pub(super) fn promote(func: &mut Function, legal: &[u16]) {
    let mut phi_operands = EntitySet::new();
    split_phis(
        func,
        &|func, phi| is_needed(func, phi, legal),
        &mut |builder, value| {
            let wide = builder.resize(value, wide_type(builder.ty(value), legal), false);
            phi_operands.insert(wide);
            Operands::from_elem(wide, 1)
        },
        &mut |builder, ty, wide| builder.cast(CastOp::Trunc, wide[0], ty),
    );
    func.rewrite(|builder, inst| {
        if !is_needed(builder, inst, legal) {
            return Rewrite::Keep;
        }
        let mut promoter = Promoter { b: builder, legal };
        let wide = if phi_operands.contains(inst) {
            Some(promoter.widen(promoter.b.arg(inst, 0), Fill::Any))
        } else {
            promoter.promote(inst)
        };
        wide.map(|wide| builder.resize(wide, builder.ty(inst), false)).into()
    });
}

struct Promoter<'a, 'f> {
    b: &'a mut Builder<'f>,
    legal: &'a [u16],
}

impl Promoter<'_, '_> {
    fn widen(&mut self, value: Value, fill: Fill) -> Value {
        let (ty, op) = (self.b.ty(value), self.b.op(value));
        let wide_type = wide_type(ty, self.legal);
        match op {
            _ if ty == wide_type => value,
            Op::Undef if fill == Fill::Any => self.b.undef(wide_type),
            Op::Undef => self.b.zero(wide_type),
            Op::Const(bits) if ty.bits() > 64 => self.b.constant(wide_type, bits),
            Op::ConstAggregate => {
                let words: Vec<u64> = self.b.args(value).iter().filter_map(|&word| self.b.as_bits(word)).collect();
                let wide = self.b.wide_int(wide_type, &words);
                self.fill(wide, ty.bits(), fill)
            }
            Op::Cast(CastOp::Trunc) if self.b.ty(self.b.arg(value, 0)) == wide_type => {
                self.fill(self.b.arg(value, 0), ty.bits(), fill)
            }
            _ => self.b.resize(value, wide_type, fill == Fill::Sign),
        }
    }

    fn fill(&mut self, wide: Value, bits: u32, fill: Fill) -> Value {
        let ty = self.b.ty(wide);
        let spare = i64::from(ty.bits() - bits);
        match fill {
            Fill::Any => wide,
            Fill::Zero => {
                let words: Vec<u64> = (0..bits).step_by(64).map(|low| ir::bit_mask(bits - low)).collect();
                let mask = self.b.wide_int(ty, &words);
                self.b.binary(And, wide, mask)
            }
            Fill::Sign => {
                let raised = self.b.binary_imm(Shl, wide, spare);
                self.b.binary_imm(AShr, raised, spare)
            }
        }
    }

    fn operands<const N: usize>(&mut self, inst: Value, fills: [Fill; N]) -> [Value; N] {
        std::array::from_fn(|slot| self.widen(self.b.arg(inst, slot), fills[slot]))
    }

    /// The wide result, or `None` if the instruction was changed in place.
    fn promote(&mut self, inst: Value) -> Option<Value> {
        let (op, ty) = (self.b.op(inst), self.b.ty(inst));
        let wide = match op {
            Op::Binary(op) => {
                let [left, right] = self.operands(inst, binary_fills(op));
                self.b.binary(op, left, right)
            }
            Op::ICmp(predicate) => {
                let [left, right] =
                    self.operands(inst, [if predicate.is_signed() { Fill::Sign } else { Fill::Zero }; 2]);
                self.b.icmp(predicate, left, right)
            }
            Op::Select => {
                let [if_true, if_false] = [1, 2].map(|slot| self.widen(self.b.arg(inst, slot), Fill::Any));
                self.b.select(self.b.arg(inst, 0), if_true, if_false)
            }
            Op::Freeze => self.operands(inst, [Fill::Any])[0],
            Op::Cast(cast) => self.cast(inst, cast),
            Op::Intrinsic(intrinsic) => self.intrinsic(inst, intrinsic),
            _ => {
                let count = self.b.args(inst).len();
                let slots = if matches!(op, Op::Switch | Op::Gep(_)) { 0..count } else { count - 1..count };
                for slot in slots {
                    self.b.args_mut(inst)[slot] =
                        self.widen(self.b.arg(inst, slot), if let Op::Gep(_) = op { Fill::Sign } else { Fill::Zero });
                }
                return None;
            }
        };
        if ty != Type::BOOL || self.b.ty(wide) == ty {
            return Some(wide);
        }
        let low = self.b.binary_imm(And, wide, 1);
        Some(self.b.icmp_imm(IntPredicate::Ne, low, 0))
    }

    fn cast(&mut self, inst: Value, op: CastOp) -> Value {
        let to = wide_type(self.b.ty(inst), self.legal);
        let fill = match op {
            CastOp::SExt | CastOp::SiToFp => Fill::Sign,
            CastOp::Trunc => Fill::Any,
            _ => Fill::Zero,
        };
        let [value] = self.operands(inst, [fill]);
        self.b.cast(op, value, to)
    }

    fn intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Value {
        use Intrinsic::*;
        let (bits, wide_type) = (self.b.ty(inst).bits(), wide_type(self.b.ty(inst), self.legal));
        let spare = i64::from(wide_type.bits() - bits);
        let is_signed = match intrinsic {
            GroupFold => {
                matches!(ir::GroupOp::ALL[self.b.constant_arg(inst, 1) as usize], ir::GroupOp::Min | ir::GroupOp::Max)
            }
            _ => matches!(intrinsic, Abs | SMin | SMax | SAddSat | SSubSat | SMulHi),
        };
        let (fill, lower) = if is_signed { (Fill::Sign, AShr) } else { (Fill::Zero, LShr) };
        let mut args: Operands = self.b.copy_args(inst).into_iter().map(|arg| self.widen(arg, fill)).collect();
        let b = &mut *self.b;
        // Several operations work unchanged on values that fill the top of the register.
        let raised = match intrinsic {
            SAddSat | UAddSat | SSubSat | USubSat => 0..2,
            SMulHi | UMulHi | ByteSwap | BitReverse => 0..1,
            FunnelLeft | FunnelRight => return funnel_shift(b, intrinsic, &args, bits),
            GroupFold => 3..4,
            Cttz => {
                let one = b.int(wide_type, 1);
                let stop = b.binary_imm(Shl, one, bits.into());
                args[0] = b.binary(Or, args[0], stop);
                0..0
            }
            _ => 0..0,
        };
        let is_product =
            intrinsic == GroupFold && ir::GroupOp::ALL[b.constant_arg(inst, 1) as usize] == ir::GroupOp::Mul;
        args[raised].iter_mut().filter(|_| !is_product).for_each(|arg| *arg = b.binary_imm(Shl, *arg, spare));
        let result =
            b.push_with_flags(Op::Intrinsic(intrinsic), wide_type, &args, b.flags(inst) & ir::Flags::WHOLE_SUB_GROUP);
        match intrinsic {
            SAddSat | UAddSat | SSubSat | USubSat | GroupFold if !is_product => b.binary_imm(lower, result, spare),
            Ctlz => b.binary_imm(Sub, result, spare),
            _ => result,
        }
    }
}

fn binary_fills(op: BinaryOp) -> [Fill; 2] {
    match op {
        UDiv | URem | LShr => [Fill::Zero; 2],
        SDiv | SRem => [Fill::Sign; 2],
        AShr => [Fill::Sign, Fill::Zero],
        Shl => [Fill::Any, Fill::Zero],
        _ => [Fill::Any; 2],
    }
}

/// The operands are zero-extended from `bits`, so that a shift by all of them is in range.
fn funnel_shift(b: &mut Builder<'_>, intrinsic: Intrinsic, args: &[Value], bits: u32) -> Value {
    let width = b.int_like(args[0], bits.into());
    let count = if bits.is_power_of_two() {
        b.binary_imm(And, args[2], i64::from(bits) - 1)
    } else {
        b.binary(URem, args[2], width)
    };
    let rest = b.binary(Sub, width, count);
    let (up, down) = if intrinsic == Intrinsic::FunnelLeft { (count, rest) } else { (rest, count) };
    let (high, low) = (b.binary(Shl, args[0], up), b.binary(LShr, args[1], down));
    b.binary(Or, high, low)
}
