//! Building vectors and aggregates, and taking them apart.

use ir::{Flags, Op, Operands, Type, Value};

use super::Rules;

/// How many members a rule will spell out, and how many inserts it will look through.
const MAX_MEMBERS: u64 = 32;

impl Rules<'_, '_> {
    pub(super) fn member_rules(&mut self, inst: Value) -> Option<Value> {
        let ty = self.b.ty(inst);
        match self.b.op(inst) {
            Op::ExtractElement | Op::ExtractValue(_) => {
                let (whole, index) = (self.b.arg(inst, 0), self.member_index(inst)?);
                let (source, position) = self.trace(whole, index);
                self.member_at_hand(source, position)
                    .or_else(|| (source != whole).then(|| self.b.member(source, position, &self.module.types)))
            }
            Op::InsertElement | Op::InsertValue(_) => {
                let (whole, index) = (self.b.arg(inst, 0), self.member_index(inst)?);
                let count = Some(self.module.types.member_count(ty)).filter(|&count| count <= MAX_MEMBERS)?;
                let member = |at| if at == index { Some(self.b.arg(inst, 1)) } else { self.member_at_hand(whole, at) };
                let members: Operands = (0..count).map(member).collect::<Option<_>>()?;
                Some(self.build(Op::Compose, ty, &members, Flags::empty()))
            }
            Op::ShuffleVector => self.shuffle_rules(inst, ty),
            Op::Compose => self.compose_rules(inst, ty),
            _ => None,
        }
    }

    /// The constant index of an insert or extract, if it is in range.
    fn member_index(&self, inst: Value) -> Option<u64> {
        let index = match self.b.op(inst) {
            Op::ExtractValue(index) | Op::InsertValue(index) => index.into(),
            _ => self.b.as_bits(*self.b.args(inst).last()?)?,
        };
        (index < self.module.types.member_count(self.b.ty(self.b.arg(inst, 0)))).then_some(index)
    }

    /// Follows a member back through shuffles, and through inserts of other members.
    fn trace(&self, mut whole: Value, mut index: u64) -> (Value, u64) {
        for _ in 0..MAX_MEMBERS {
            (whole, index) = match self.b.op(whole) {
                Op::InsertElement | Op::InsertValue(_) if self.member_index(whole).is_some_and(|at| at != index) => {
                    (self.b.arg(whole, 0), index)
                }
                Op::ShuffleVector => {
                    let Some(lane) = self.b.shuffle_mask(whole).nth(index as usize).flatten() else { break };
                    let lanes = u32::from(self.b.ty(self.b.arg(whole, 0)).lanes());
                    (self.b.arg(whole, (lane / lanes) as usize), (lane % lanes).into())
                }
                _ => break,
            };
        }
        (whole, index)
    }

    /// A member that takes no instruction to get.
    fn member_at_hand(&mut self, whole: Value, index: u64) -> Option<Value> {
        match self.b.op(whole) {
            Op::InsertElement | Op::InsertValue(_) => {
                (self.member_index(whole)? == index).then(|| self.b.arg(whole, 1))
            }
            op => (op == Op::Compose || op.is_constant()).then(|| self.b.member(whole, index, &self.module.types)),
        }
    }

    fn shuffle_rules(&mut self, inst: Value, ty: Type) -> Option<Value> {
        let origins: Vec<(Value, u64)> = (0..ty.lanes().into()).map(|lane| self.trace(inst, lane)).collect();
        // A lane that the mask leaves open traces to the shuffle itself.
        let source = origins.iter().map(|&(source, _)| source).find(|&source| source != inst)?;
        if self.b.ty(source) == ty
            && (0..).zip(&origins).all(|(lane, &origin)| origin == (source, lane) || origin.0 == inst)
        {
            return Some(source);
        }
        let lane =
            |(from, at)| if from == inst { Some(self.b.undef(ty.scalar())) } else { self.member_at_hand(from, at) };
        let lanes: Operands = origins.into_iter().map(lane).collect::<Option<_>>()?;
        Some(self.build(Op::Compose, ty, &lanes, Flags::empty()))
    }

    fn compose_rules(&mut self, inst: Value, ty: Type) -> Option<Value> {
        let members = self.b.copy_args(inst);
        if members.iter().all(|&member| self.b.op(member).is_constant()) {
            return Some(self.b.aggregate(ty, &members));
        }
        let whole = *self.b.args(members[0]).first().filter(|&&whole| self.b.ty(whole) == ty)?;
        let is_own_member = |(index, &member): (u64, &Value)| {
            let is_extract = matches!(self.b.op(member), Op::ExtractElement | Op::ExtractValue(_));
            is_extract && self.b.arg(member, 0) == whole && self.member_index(member) == Some(index)
        };
        (0..).zip(&members).all(is_own_member).then_some(whole)
    }
}
