//! Merges loads, and stores, of neighbouring bytes in one block into vector accesses.
//! Loads move up to the first of them, and stores down to the last.

use ir::{
    Access, Builder, Effects, Flags, Function, Module, Op, Operands, Result, Rewrite, SecondaryMap, Type, Types, Value,
};

use super::AccessLimit;
use super::accesses::is_whole_access;
use crate::util::Location;

const MAX_OPEN_CHAINS: usize = 16;
const MAX_CHAIN_LENGTH: usize = 64;

/// `limit` gives the most bytes of one access, by address space and alignment.
pub fn merge_accesses(module: &mut Module, limit: AccessLimit<'_>) -> Result {
    module.try_edit_all(|func, module| {
        let mut groups = Vec::new();
        for &block in &func.layout {
            for chain in chains(func, module, func.insts(block)) {
                chain.cut_into(&mut groups, func, &module.types, limit);
            }
        }
        if !groups.is_empty() {
            merge(func, &groups, &module.types);
            crate::improve::dce(func, module);
        }
        Ok(())
    })
}

struct Member {
    inst: Value,
    position: usize,
    location: Location,
}

/// Accesses of one kind, base and lane size, which nothing in between keeps apart.
struct Chain {
    is_store: bool,
    lane_bits: u32,
    /// The whole object, which a later load of the chain may read any part of.
    object: Location,
    members: Vec<Member>,
}

fn chains(func: &Function, module: &Module, insts: &[Value]) -> Vec<Chain> {
    let (mut open, mut closed): (Vec<Chain>, Vec<Chain>) = (Vec::new(), Vec::new());
    for (position, &inst) in insts.iter().enumerate().filter(|&(_, &inst)| func.effects(inst, module) != Effects::None)
    {
        let ends = |chain: &mut Chain| match chain.is_store {
            _ if chain.members.len() == MAX_CHAIN_LENGTH => true,
            true => chain.members.iter().any(|member| member.location.is_used_by(inst, func, module)),
            false => chain.object.is_changed_by(inst, func, module),
        };
        closed.extend(open.extract_if(.., ends));
        let (Op::Load(access) | Op::Store(access), Some(pointer)) = (func.op(inst), func.accessed_pointer(inst)) else {
            continue;
        };
        let (is_store, lane_bits) = (matches!(func.op(inst), Op::Store(_)), func.accessed_type(inst).bits());
        let Some(location) =
            Location::of(func, module, inst).filter(|_| access.is_plain() && matches!(lane_bits, 8 | 16 | 32 | 64))
        else {
            continue;
        };
        let suits = |chain: &&mut Chain| {
            (chain.is_store, chain.lane_bits) == (is_store, lane_bits) && chain.object.has_same_base(&location)
        };
        match open.iter_mut().find(suits) {
            Some(chain) => chain.members.push(Member { inst, position, location }),
            None => {
                closed.extend((open.len() == MAX_OPEN_CHAINS).then(|| open.remove(0)));
                let object = Location::at(func, module, pointer, None);
                open.push(Chain { is_store, lane_bits, object, members: vec![Member { inst, position, location }] });
            }
        }
    }
    closed.into_iter().chain(open).filter(|chain| chain.members.len() > 1).collect()
}

/// Accesses that become one.
struct Group {
    /// In order of address.
    insts: Vec<Value>,
    /// The one in whose place the merged access stands, and its distance from the lowest address.
    anchor: (Value, i64),
    access: Access,
}

impl Chain {
    fn cut_into(mut self, groups: &mut Vec<Group>, func: &Function, types: &Types, limit: AccessLimit<'_>) {
        self.members.sort_by_key(|member| member.location.offset);
        let size = |member: &Member| types.store_size(func.accessed_type(member.inst));
        let lane_bytes = u64::from(self.lane_bits / 8);
        let mut rest = &self.members[..];
        while let Some(first) = rest.first() {
            let known = |member: &Member| match func.op(member.inst) {
                Op::Load(access) | Op::Store(access) => {
                    access.align.at_offset(member.location.offset.wrapping_sub(first.location.offset) as u64)
                }
                _ => ir::Align::BYTE,
            };
            let align = self.members.iter().map(known).fold(ir::Align::BYTE, Ord::max);
            let space = func.accessed_pointer(first.inst).and_then(|pointer| func.ty(pointer).address_space());
            let room = space.map_or(0, |space| limit(space, align));
            let (mut bytes, mut count) = (0, 1);
            for (index, member) in rest.iter().enumerate() {
                if member.location.offset.wrapping_sub(first.location.offset) != bytes as i64
                    || bytes + size(member) > room
                {
                    break;
                }
                bytes += size(member);
                count = if is_whole_access(lane_bytes, bytes / lane_bytes) { index + 1 } else { count };
            }
            let (run, after) = rest.split_at(count);
            let anchor = run
                .iter()
                .reduce(|left, right| if (right.position > left.position) == self.is_store { right } else { left });
            if let Some(anchor) = anchor.filter(|_| count > 1) {
                let anchor = (anchor.inst, anchor.location.offset - first.location.offset);
                let nontemporal =
                    run.iter().all(|member| func.op(member.inst).access().is_some_and(|access| access.nontemporal));
                groups.push(Group {
                    insts: run.iter().map(|member| member.inst).collect(),
                    anchor,
                    access: Access { nontemporal, ..Access::plain(align) },
                });
            }
            rest = after;
        }
    }
}

fn merge(func: &mut Function, groups: &[Group], types: &Types) {
    let mut group_of: SecondaryMap<Value, Option<&Group>> = SecondaryMap::new();
    groups.iter().for_each(|group| group.insts.iter().for_each(|&inst| group_of[inst] = Some(group)));
    func.rewrite(|builder, inst| {
        let Some(group) = group_of[inst] else { return Rewrite::Keep };
        if let (true, Some(pointer)) = (group.anchor.0 == inst, builder.accessed_pointer(inst)) {
            let (base, offset) = builder.strip_offsets(pointer, types);
            let start = builder.offset(base, offset - group.anchor.1, types);
            let lanes = group.insts.iter().map(|&member| builder.accessed_type(member).lanes()).sum();
            let ty = builder.accessed_type(inst).scalar().by(lanes);
            if let Op::Load(_) = builder.op(inst) {
                merge_loads(builder, group, start, ty)
            } else {
                merge_stores(builder, group, start, ty)
            }
        }
        Rewrite::Remove
    });
}

fn merge_loads(builder: &mut Builder<'_>, group: &Group, start: Value, ty: Type) {
    let flags = group.insts.iter().fold(Flags::INVARIANT, |flags, &load| flags & builder.flags(load));
    let vector = builder.push_with_flags(Op::Load(group.access), ty, &[start], flags);
    let mut next_lane = 0..;
    for &load in &group.insts {
        let own = builder.ty(load);
        let lane = |index| {
            let lane = builder.lane(vector, index);
            builder.bitcast(lane, own.scalar())
        };
        let lanes: Operands = next_lane.by_ref().take(own.lanes().into()).map(lane).collect();
        let value = if own.is_vector() { builder.compose(own, &lanes) } else { lanes[0] };
        builder.replace(load, value);
    }
}

fn merge_stores(builder: &mut Builder<'_>, group: &Group, start: Value, ty: Type) {
    let mut lanes = Operands::new();
    for &store in &group.insts {
        let value = builder.resolve(builder.arg(store, 0));
        for index in 0..builder.ty(value).lanes() {
            let lane = builder.lane(value, index);
            lanes.push(builder.bitcast(lane, ty.scalar()));
        }
    }
    let vector = builder.compose(ty, &lanes);
    builder.store(vector, start, group.access);
}
