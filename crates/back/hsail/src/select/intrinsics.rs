//! Intrinsics on numbers, on the grid, and across a wavefront.

use ir::{Flags, Function, Intrinsic, Op, Result, Scope, Traits, Type, Value};

use super::Selector;
use super::operands::{Held, Typed, U32};
use crate::machine::{Operand, Operands};
use crate::opcodes::Opcode;

/// Whether HSAIL has instructions for an intrinsic or `frem`.
pub(crate) fn is_native(func: &Function, inst: Value) -> bool {
    let Op::Intrinsic(intrinsic) = func.op(inst) else { return false };
    match intrinsic {
        Intrinsic::GroupFold | Intrinsic::GroupRead => func.constant_arg(inst, 0) == Scope::SubGroup as u64,
        _ if !intrinsic.traits().contains(Traits::LANEWISE) => true,
        _ => lanewise_opcode(func, inst, intrinsic).is_some(),
    }
}

/// The instruction, and the kind of integer type that it takes.
fn lanewise_opcode(func: &Function, inst: Value, intrinsic: Intrinsic) -> Option<(Opcode, char)> {
    let lane = func.ty(inst).scalar();
    let (is_word, is_coarse) =
        (lane == Type::I32, lane == Type::Float && func.flags(inst).contains(Flags::APPROXIMATE));
    Some(match intrinsic {
        _ if lane.is_int() && lane.bits() > 64 => return None,
        Intrinsic::Abs | Intrinsic::FAbs => (Opcode::Abs, 's'),
        Intrinsic::SMin | Intrinsic::FMin => (Opcode::Min, 's'),
        Intrinsic::SMax | Intrinsic::FMax => (Opcode::Max, 's'),
        Intrinsic::UMin => (Opcode::Min, 'u'),
        Intrinsic::UMax => (Opcode::Max, 'u'),
        Intrinsic::SMulHi | Intrinsic::UMulHi if !is_word && lane != Type::I64 => return None,
        Intrinsic::SMulHi => (Opcode::MulHi, 's'),
        Intrinsic::UMulHi => (Opcode::MulHi, 'u'),
        // `mul24` is undefined for wider operands, which the IR cuts to 24 bits.
        Intrinsic::SMul24 | Intrinsic::UMul24 if !func.flags(inst).contains(Flags::EXACT) => return None,
        Intrinsic::SMul24 => (Opcode::Mul24, 's'),
        Intrinsic::UMul24 => (Opcode::Mul24, 'u'),
        Intrinsic::Ctlz => (Opcode::FirstBit, 'u'),
        Intrinsic::Cttz => (Opcode::LastBit, 'u'),
        Intrinsic::Ctpop => (Opcode::PopCount, 'b'),
        Intrinsic::BitReverse => (Opcode::BitRev, 'b'),
        Intrinsic::FunnelRight if is_word => (Opcode::BitAlign, 'b'),
        Intrinsic::FunnelLeft if is_word && func.as_bits(func.arg(inst, 2)).is_some_and(|count| count % 32 != 0) => {
            (Opcode::BitAlign, 'b')
        }
        Intrinsic::CopySign => (Opcode::CopySign, 'f'),
        Intrinsic::Floor => (Opcode::Floor, 'f'),
        Intrinsic::Ceil => (Opcode::Ceil, 'f'),
        Intrinsic::Trunc => (Opcode::Trunc, 'f'),
        Intrinsic::Rint => (Opcode::Rint, 'f'),
        Intrinsic::Fma => (Opcode::Fma, 'f'),
        Intrinsic::FMulAdd => (Opcode::Mad, 'f'),
        Intrinsic::Sqrt => (if is_coarse { Opcode::NSqrt } else { Opcode::Sqrt }, 'f'),
        Intrinsic::Rsqrt if is_coarse => (Opcode::NRsqrt, 'f'),
        Intrinsic::Sin if is_coarse => (Opcode::NSin, 'f'),
        Intrinsic::Cos if is_coarse => (Opcode::NCos, 'f'),
        Intrinsic::Exp2 if is_coarse => (Opcode::NExp2, 'f'),
        Intrinsic::Log2 if is_coarse => (Opcode::NLog2, 'f'),
        _ => return None,
    })
}

impl Selector<'_, '_> {
    pub(super) fn intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Option<Held>> {
        let (func, ty) = (self.func, self.func.ty(inst));
        let result = match intrinsic {
            Intrinsic::GlobalId => {
                let dimension = func.constant_arg(inst, 0);
                let id = self.compute(Opcode::WorkItemAbsId, self.typed('u', ty), &[Operand::u32(dimension)]);
                let offset = self.hidden_argument(dimension, ty)?;
                self.compute(Opcode::Add, self.typed('u', ty), &[id, offset])
            }
            Intrinsic::GlobalOffset => self.hidden_argument(func.constant_arg(inst, 0), ty)?,
            Intrinsic::GlobalSize => self.lanewise(inst, Opcode::GridSize, 'u'),
            Intrinsic::LocalId => self.query(inst, Opcode::WorkItemId),
            Intrinsic::GroupId => self.query(inst, Opcode::WorkGroupId),
            Intrinsic::LocalSize => self.query(inst, Opcode::GroupSize),
            Intrinsic::EnqueuedLocalSize => self.query(inst, Opcode::FullGroupSize),
            Intrinsic::GroupCount => self.query(inst, Opcode::GridGroups),
            Intrinsic::Dimensions => self.query(inst, Opcode::Dim),
            Intrinsic::SubGroupLocalId => self.query(inst, Opcode::LaneId),
            Intrinsic::SubGroupMaxSize => self.compute(Opcode::Mov, self.typed('b', ty), &[Operand::WaveSize]),
            Intrinsic::Barrier => {
                self.barrier(inst);
                return Ok(None);
            }
            Intrinsic::Trap => {
                self.push(Opcode::DebugTrap, "_u32", 0, &[Operand::u32(0)]);
                return Ok(None);
            }
            Intrinsic::GroupRead => {
                let (lane, width) = (self.operand(func.arg(inst, 2)), self.width(func.ty(func.arg(inst, 2))));
                let lane = self.resize(lane, width, 32);
                self.read_lane(func.arg(inst, 1), lane)
            }
            Intrinsic::ReadFirst => {
                let active = self.lane_mask(Operand::Immediate(1, Type::BOOL))[0];
                let first = self.convert(Opcode::LastBit, U32, Typed('u', 64), active);
                self.read_lane(func.arg(inst, 0), first)
            }
            Intrinsic::NarrowPointer => self.narrow_pointer(inst),
            Intrinsic::Ballot => return Ok(Some(self.ballot(inst))),
            _ if intrinsic.traits().contains(Traits::LANEWISE) => self.number_intrinsic(inst, intrinsic),
            _ => return self.image_intrinsic(inst, intrinsic),
        };
        Ok(Some(Held::Scalar(result)))
    }

    fn number_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Operand {
        let (func, bits) = (self.func, self.func.ty(inst).bits());
        let (opcode, letter) = lanewise_opcode(func, inst, intrinsic).expect("other intrinsics are expanded");
        match opcode {
            Opcode::FirstBit | Opcode::LastBit | Opcode::PopCount => {
                let source = self.operand(func.arg(inst, 0));
                let mut count = self.convert(opcode, U32, Typed(letter, bits), source);
                if opcode != Opcode::PopCount {
                    count = self.compute(Opcode::Min, U32, &[count, Operand::u32(bits.into())]);
                }
                self.resize(count, 32, bits)
            }
            Opcode::BitAlign => {
                let [high, low, mut count] = func.operands(inst).map(|arg| self.operand(arg));
                if intrinsic == Intrinsic::FunnelLeft {
                    count = Operand::u32(32 - func.constant_arg(inst, 2) % 32);
                }
                self.compute(opcode, Typed('b', 32), &[low, high, count])
            }
            _ => self.lanewise(inst, opcode, letter),
        }
    }

    /// An instruction that only gives 32 bits.
    fn query(&mut self, inst: Value, opcode: Opcode) -> Operand {
        let dimension: Operands = self.func.args(inst).iter().map(|&arg| self.operand(arg)).collect();
        let answer = self.compute(opcode, U32, &dimension);
        self.resize(answer, 32, self.width(self.func.ty(inst)))
    }

    fn lane_mask(&mut self, vote: Operand) -> Operands {
        self.produce_many(Opcode::LaneMask, "_v4_b64_b1".into(), (4, 64), &[vote])
    }

    fn ballot(&mut self, inst: Value) -> Held {
        let (vote, ty) = (self.operand(self.func.arg(inst, 0)), self.func.ty(inst));
        let mask = self.lane_mask(vote);
        if !ty.is_vector() {
            return Held::Scalar(self.resize(mask[0], 64, self.width(ty)));
        }
        let words = mask[..2]
            .iter()
            .flat_map(|&half| self.produce_many(Opcode::Expand, "_v2_b32_b64".into(), (2, 32), &[half]));
        Held::Members(words.map(Held::Scalar).collect())
    }

    fn read_lane(&mut self, value: Value, lane: Operand) -> Operand {
        let (source, bits) = (self.operand(value).untyped(), self.width(self.func.ty(value)));
        let [identity, use_identity] = [Type::I32, Type::BOOL].map(|ty| Operand::Immediate(0, ty));
        self.compute(Opcode::LanePermute, Typed('b', bits), &[source, lane, identity, use_identity])
    }
}
