//! Which temporaries of one bank are alive where. Each is followed up from its uses to its definition,
//! so the cost is the total length of all lives. That stays linear, since no block takes many more than
//! there are registers: the others are crowded out, and the spiller keeps them in memory between blocks.

use crate::mir::{Bank, BlockId, Function, Marks, Word};

/// For each bank, a few more than it has registers.
const MOST_LIVE_IN: [usize; 2] = [128, 288];
/// Lives of fewer blocks than this are followed first, so that it is the long ones that are crowded out.
const SHORT_LIFE: u32 = 64;

pub(crate) struct Liveness {
    /// For each block, without the results of its phis.
    pub live_in: Vec<Vec<u32>>,
    /// The temporaries whose lives are not recorded in full. If there are any, `demand` is beyond every limit.
    pub crowded_out: Vec<u32>,
    /// The most registers in use at once.
    pub peak: u32,
    /// The same, if no result could take the register of an operand, and with the copies that phis need.
    pub demand: u32,
}

/// The operands that the phis after a block take from it.
pub(super) fn phi_operands(func: &Function, block: BlockId, bank: Bank) -> impl Iterator<Item = Word> {
    func.join_after(block).into_iter().flat_map(move |join| {
        let edge = func.blocks[join].edge_from(block);
        func.blocks[join].phis().iter().filter(move |phi| phi.defs()[0].is_in(bank)).map(move |phi| phi.args()[edge])
    })
}

impl Liveness {
    /// Also marks the last use of each temporary, and the results that are not used, and notes each pressure.
    pub(crate) fn new(func: &mut Function, bank: Bank) -> Liveness {
        let (live_in, crowded_out) = follow_lives(func, bank);
        let mut liveness = Liveness { live_in, crowded_out, peak: 0, demand: 0 };
        // The block, counted from 1, in whose scan a temporary is alive.
        let mut alive_in = func.table(0u32);
        for at in 0..func.blocks.len() {
            let (stamp, mut count) = (at as u32 + 1, 0);
            let mut revive = |temp: u32| std::mem::replace(&mut alive_in[temp as usize], stamp) != stamp;
            let join = func.join_after(at);
            if let Some(join) = join {
                count += liveness.live_in[join].iter().filter(|&&temp| revive(temp)).count() as u32;
            }
            // Each phi has a register of its own. Its operand needs another only if it also lives on in that block.
            let mut copies = 0;
            for operand in phi_operands(func, at, bank) {
                if operand.is_temp() && revive(operand.value) {
                    count += 1;
                } else {
                    copies += 1;
                }
            }
            for &next in func.blocks[at].succs.iter().filter(|&&next| Some(next) != join) {
                count += liveness.live_in[next].iter().filter(|&&temp| revive(temp)).count() as u32;
            }
            liveness.demand = liveness.demand.max(count + copies);
            for inst in func.blocks[at].insts.iter_mut().rev() {
                let (mut results, mut unused) = (0, 0);
                for def in inst.defs_mut().iter_mut().filter(|def| def.is_in(bank)) {
                    let is_unused = std::mem::take(&mut alive_in[def.index()]) != stamp;
                    def.marks.set(Marks::KILL, is_unused);
                    (results, unused) = (results + 1, unused + u32::from(is_unused));
                }
                liveness.peak = liveness.peak.max(count + unused);
                inst.pressure[bank as usize] = (count + unused).min(1 << 15) as u16;
                count = count + unused - results;
                if !inst.is_phi() {
                    for arg in inst.args_mut().iter_mut().filter(|arg| arg.is_in(bank)) {
                        let is_last = std::mem::replace(&mut alive_in[arg.index()], stamp) != stamp;
                        arg.marks.set(Marks::KILL, is_last);
                        count += u32::from(is_last);
                    }
                }
                liveness.demand = liveness.demand.max(count + results);
            }
        }
        liveness
    }
}

fn follow_lives(func: &Function, bank: Bank) -> (Vec<Vec<u32>>, Vec<u32>) {
    const NONE: u32 = u32::MAX;
    let (mut live_in, mut crowded_out) = (vec![Vec::new(); func.blocks.len()], Vec::new());
    if func.blocks.len() == 1 {
        return (live_in, crowded_out);
    }
    // Each temporary's uses outside its own block, as a linked list of blocks.
    let (mut homes, mut heads, mut uses) = (func.table(NONE), func.table(NONE), Vec::<(u32, u32)>::new());
    for (at, block) in (0u32..).zip(&func.blocks) {
        let mut note = |word: Word, homes: &[u32]| {
            if word.is_in(bank) && homes[word.index()] != at {
                uses.push((at, std::mem::replace(&mut heads[word.index()], uses.len() as u32)));
            }
        };
        for inst in &block.insts {
            if !inst.is_phi() {
                inst.args().iter().for_each(|&arg| note(arg, &homes));
            }
            inst.defs().iter().filter(|def| def.is_in(bank)).for_each(|def| homes[def.index()] = at);
        }
        phi_operands(func, at as usize, bank).for_each(|word| note(word, &homes));
    }
    let (mut temps, long): (Vec<u32>, Vec<u32>) = (0..func.temp_count)
        .filter(|&temp| heads[temp as usize] != NONE)
        .partition(|&temp| uses[heads[temp as usize] as usize].0.abs_diff(homes[temp as usize]) < SHORT_LIFE);
    temps.extend(long);
    let mut pending = Vec::new();
    for temp in temps {
        let links = std::iter::successors(uses.get(heads[temp as usize] as usize), |link| uses.get(link.1 as usize));
        pending.extend(links.map(|link| link.0 as usize));
        while let Some(block) = pending.pop() {
            if homes[temp as usize] == block as u32 || live_in[block].last() == Some(&temp) {
                continue;
            }
            assert!(block > 0, "a definition dominates the uses of %{temp} in {}", func.name);
            if live_in[block].len() == MOST_LIVE_IN[bank as usize] {
                crowded_out.push(temp);
                pending.clear();
            } else {
                live_in[block].push(temp);
                pending.extend_from_slice(&func.blocks[block].preds);
            }
        }
    }
    (live_in, crowded_out)
}
