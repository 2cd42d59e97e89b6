//! Splits the joins that more paths reach than one `OpPhi` can list.

use cranelift_entity::SecondaryMap;
use ir::{Block, Builder, Function, Value};

use crate::limits::MAX_OPERANDS;

const MAX_PATHS: usize = MAX_OPERANDS as usize / 2;

pub(crate) fn split_wide_joins(func: &mut Function) {
    for index in 0..func.layout.len() {
        let join = func.layout[index];
        if func.phis(join).first().is_some_and(|&phi| func.args(phi).len() > MAX_PATHS) {
            split(func, join);
        }
    }
}

/// Sends each run of paths through a block of its own.
fn split(func: &mut Function, join: Block) {
    let phis = func.phis(join).to_vec();
    let (predecessors, span) = (func.targets(phis[0]).to_vec(), func.span_of(phis[0]));
    let (mut middles, mut run_of) = (Vec::new(), SecondaryMap::<Block, usize>::new());
    for (index, run) in predecessors.chunks(MAX_PATHS).enumerate() {
        let middle = func.add_block(None);
        Builder::new(func, middle, span).jump(join);
        middles.push(middle);
        for &from in run {
            func.retarget(from, join, middle);
            run_of[from] = index;
        }
    }
    for phi in phis {
        let merge = |(index, &middle)| {
            let (from, values): (Vec<Block>, Vec<Value>) =
                func.incoming(phi).filter(|&(from, _)| run_of[from] == index).unzip();
            let merged = func.add_phi(middle, func.ty(phi));
            func.set_span(merged, span);
            func.set_args(merged, &values);
            func.set_targets(merged, &from);
            merged
        };
        let merged: Vec<Value> = middles.iter().enumerate().map(merge).collect();
        func.set_args(phi, &merged);
        func.set_targets(phi, &middles);
    }
}
