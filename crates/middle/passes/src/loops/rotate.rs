//! Turns `while (c) body` into `if (c) do body while (c)`, by copying the header's test before the loop.
//!
//! Each iteration then has one branch, and the body is known to run, so that its loads can be hoisted.

use ir::{Block, Builder, Function, Op, Type, Value};

use super::canonicalize;
use crate::util::{Copies, ValueMap, clone_inst, cost};

const MAX_HEADER_COST: u32 = 32;

pub(crate) fn rotate(func: &mut Function) {
    if func.is_single_block() {
        return;
    }
    let (cfg, loops) = canonicalize(func);
    let (mut copies, mut stand_ins, mut changed) = (Copies::default(), Vec::new(), false);
    for id in loops.inner_first() {
        let (header, latch) = (loops[id].header, loops[id].latches[0]);
        let leaves = |block: Block| cfg.successors(block).iter().any(|&next| !loops.contains(id, next));
        let is_copyable =
            |&inst: &Value| !func.is_convergent(inst) && !matches!(func.op(inst), Op::Alloca(..) | Op::Switch);
        let is_small = func.insts(header).iter().map(|&inst| cost(func, inst)).sum::<u32>() <= MAX_HEADER_COST;
        // A latch with nothing in it only continues a test that is at the bottom already.
        let is_tested_last =
            leaves(latch) || (func.insts(latch).len() == 1 && cfg.predecessors(latch).iter().all(|&from| leaves(from)));
        let body = cfg.successors(header).iter().copied().find(|&next| loops.contains(id, next));
        if let (Some(preheader), Some(body)) = (loops.preheader(id, &cfg), body)
            && leaves(header)
            && !is_tested_last
            && is_small
            && loops.headed_by(body).is_none()
            && func.insts(header).iter().all(is_copyable)
        {
            copy_header(func, header, preheader, &mut copies, &mut stand_ins);
            func.blocks[body].unroll = func.blocks[header].unroll.take();
            changed = true;
        }
    }
    if changed {
        copies.repair(func);
        stand_ins.into_iter().for_each(|stand_in| func.replace(stand_in, func.arg(stand_in, 0)));
        func.commit();
        crate::improve::simplify_cfg(func);
    }
}

fn copy_header(func: &mut Function, header: Block, preheader: Block, copies: &mut Copies, stand_ins: &mut Vec<Value>) {
    let mut map = ValueMap::default();
    func.blocks[preheader].insts.pop();
    for inst in func.insts(header).to_vec() {
        let mut builder = Builder::new(func, preheader, ir::Span::NONE);
        let copy = if builder.is_phi(inst) {
            // The first value may itself be under repair, so it needs a use of its own.
            let first = builder.incoming_from(inst, preheader);
            let copy = if builder.op(first).is_instruction() {
                let stand_in = builder.push(Op::Freeze, builder.ty(inst), &[first]);
                stand_ins.push(stand_in);
                stand_in
            } else {
                first
            };
            map.0.insert(inst, copy);
            copy
        } else {
            clone_inst(&mut builder, inst, &mut map)
        };
        if func.ty(inst) != Type::Void {
            copies.add(func, (inst, header), (copy, preheader));
        }
    }
    func.forget_predecessor(header, preheader);
    for next in func.successors(header).to_vec() {
        for phi in func.phis(next).to_vec() {
            func.add_incoming(phi, preheader, map.get(func.incoming_from(phi, header)));
        }
    }
}
