//! What the items of a work-group or a sub-group do together. A sub-group has at most 64 items.

use ir::{Fences, Flags, GroupMode, GroupOp, Intrinsic, Ordering, Scope, Type};

use super::{Call, atomic, integer, work_item};
use crate::{Emitter, Term};

impl Call<'_, '_> {
    pub(crate) fn scope(&self) -> Scope {
        self.modifiers.scope.unwrap_or(Scope::WorkGroup)
    }

    /// Marks an operation of a sub-group as one that all its items reach, unless its name says `non_uniform`.
    pub(crate) fn with_uniformity<'e>(&self, operation: Term<'e>) -> Term<'e> {
        let is_whole = self.scope() == Scope::SubGroup && !self.modifiers.is_non_uniform;
        if is_whole { of_whole_group(operation) } else { operation }
    }
}

pub(crate) fn of_whole_group(operation: Term<'_>) -> Term<'_> {
    operation.flagged(Flags::WHOLE_SUB_GROUP)
}

pub(crate) fn barrier_at<'e>(emitter: &'e Emitter<'e>, scope: Scope, fences: Option<u64>) -> Term<'e> {
    let fences = fences.map_or(Fences::all(), Fences::from_bits_truncate).bits();
    emitter.intrinsic(Intrinsic::Barrier, Type::Void, &[emitter.i32(scope as i64), emitter.i32(fences as i64)])
}

pub(crate) fn barrier<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    atomic::widen_barrier(call, Ordering::Release);
    let barrier = barrier_at(call.emitter, call.scope(), call.args.first().and_then(|fences| fences.as_constant()));
    atomic::widen_barrier(call, Ordering::Acquire);
    barrier
}

/// `Min` and `Max` follow the value's sign.
pub(crate) fn fold(scope: Scope, op: GroupOp, mode: GroupMode, value: Term<'_>) -> Term<'_> {
    let is_unsigned = value.ty().is_int() && !value.is_signed;
    let op = match op {
        GroupOp::Min if is_unsigned => GroupOp::UMin,
        GroupOp::Max if is_unsigned => GroupOp::UMax,
        other => other,
    };
    let [scope, op, mode] = [scope as i64, op as i64, mode as i64].map(|constant| value.emitter.i32(constant));
    value.emitter.intrinsic(Intrinsic::GroupFold, value.ty(), &[scope, op, mode, value])
}

pub(crate) fn named_fold<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    let (mode, op) = call.modifiers.fold.unwrap_or((GroupMode::Reduce, GroupOp::Add));
    let value = if call.modifiers.is_logical { call.args[0].ne(0).to(call.result) } else { call.args[0] };
    match op {
        GroupOp::And | GroupOp::Or | GroupOp::Xor => fold(call.scope(), op, mode, value.bits()).bitcast(call.result),
        _ => call.with_uniformity(fold(call.scope(), op, mode, value)),
    }
}

/// Whether a condition holds for all of a sub-group's active items (`And`) or for any (`Or`).
pub(crate) fn vote_of_active(op: GroupOp, condition: Term<'_>) -> Term<'_> {
    if op == GroupOp::And { wide_ballot(!condition).eq(0) } else { wide_ballot(condition).ne(0) }
}

/// The same for a group whose items all take part.
pub(crate) fn vote(scope: Scope, op: GroupOp, condition: Term<'_>) -> Term<'_> {
    match (scope, op) {
        (Scope::SubGroup, _) => of_whole_group(fold(scope, op, GroupMode::Reduce, condition)),
        (_, GroupOp::And) => fold(scope, GroupOp::Min, GroupMode::Reduce, condition.to(Type::I32)).ne(0),
        _ => fold(scope, GroupOp::Max, GroupMode::Reduce, condition.to(Type::I32)).ne(0),
    }
}

pub(crate) fn read_at<'e>(scope: Scope, value: Term<'e>, item: Term<'e>) -> Term<'e> {
    let emitter = value.emitter;
    emitter.intrinsic(Intrinsic::GroupRead, value.ty(), &[emitter.i32(scope as i64), value, item.to(Type::I32)])
}

pub(crate) fn read<'e>(value: Term<'e>, item: Term<'e>) -> Term<'e> {
    read_at(Scope::SubGroup, value, item)
}

pub(crate) fn broadcast<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    read_at(Scope::WorkGroup, call.args[0], work_item::linear(&call.args[1..], Intrinsic::LocalSize))
}

pub(crate) fn own_id<'e>(emitter: &'e Emitter<'e>) -> Term<'e> {
    emitter.intrinsic(Intrinsic::SubGroupLocalId, Type::I32, &[])
}

pub(crate) fn rotate<'e>(value: Term<'e>, step: Term<'e>) -> Term<'e> {
    let size = value.emitter.intrinsic(Intrinsic::SubGroupMaxSize, Type::I32, &[]);
    read(value, (own_id(value.emitter) + step) & (size - 1))
}

pub(crate) fn elect<'e>(emitter: &'e Emitter<'e>) -> Term<'e> {
    let id = own_id(emitter);
    id.eq(id.apply(Intrinsic::ReadFirst))
}

pub(crate) fn all_equal(value: Term<'_>) -> Term<'_> {
    vote_of_active(GroupOp::And, value.eq(value.apply(Intrinsic::ReadFirst)).fold(&|a, b| a & b))
}

pub(crate) fn wide_ballot(condition: Term<'_>) -> Term<'_> {
    condition.emitter.intrinsic(Intrinsic::Ballot, Type::I64, &[condition])
}

pub(crate) fn active_items<'e>(emitter: &'e Emitter<'e>) -> Term<'e> {
    wide_ballot(emitter.int(Type::BOOL, 1))
}

pub(crate) fn ballot<'e>(call: &Call<'_, 'e>) -> Term<'e> {
    call.emitter.intrinsic(Intrinsic::Ballot, call.result, &[call.args[0].ne(0)])
}

fn ballot_bits(ballot: Term<'_>) -> Term<'_> {
    integer::join(ballot.lane(1), ballot.lane(0))
}

pub(crate) fn bit<'e>(ballot: Term<'e>, item: Term<'e>) -> Term<'e> {
    (ballot_bits(ballot) >> item.to(Type::I64) & 1).ne(0)
}

/// Some of a sub-group's items, as one of them sees it. Those that a last, smaller sub-group lacks count too.
#[derive(Clone, Copy)]
pub(crate) enum Items {
    All,
    Own,
    BelowOwn,
    UpToOwn,
    AboveOwn,
    FromOwn,
}

impl Items {
    fn bits<'e>(self, emitter: &'e Emitter<'e>) -> Term<'e> {
        let one = emitter.int(Type::I64, 1);
        let own = || one << own_id(emitter).to(Type::I64);
        match self {
            Items::All => {
                let size = emitter.intrinsic(Intrinsic::SubGroupMaxSize, Type::I32, &[]).to(Type::I64);
                one.constant(-1) >> (one.constant(64) - size)
            }
            Items::Own => own(),
            Items::BelowOwn => own() - 1,
            Items::UpToOwn => (own() << 1) - 1,
            Items::AboveOwn => Items::All.bits(emitter) & !Items::UpToOwn.bits(emitter),
            Items::FromOwn => Items::All.bits(emitter) & !Items::BelowOwn.bits(emitter),
        }
    }

    /// As a ballot.
    pub(crate) fn mask<'e>(self, emitter: &'e Emitter<'e>) -> Term<'e> {
        let bits = self.bits(emitter);
        emitter.vector(4, &|word| match word {
            0 => bits.to(Type::I32),
            1 => (bits >> 32).to(Type::I32),
            _ => emitter.i32(0),
        })
    }
}

pub(crate) fn count(ballot: Term<'_>, items: Items) -> Term<'_> {
    (ballot_bits(ballot) & items.bits(ballot.emitter)).apply(Intrinsic::Ctpop)
}

pub(crate) fn lowest_item(ballot: Term<'_>) -> Term<'_> {
    ballot_bits(ballot).apply(Intrinsic::Cttz)
}

pub(crate) fn highest_item(ballot: Term<'_>) -> Term<'_> {
    (ballot_bits(ballot) & Items::All.bits(ballot.emitter)).apply(Intrinsic::Ctlz) ^ 63
}
