//! Fits allocated code into HSAIL's register files.
//!
//! Allocation numbers registers without limit. If a file overflows, the registers that are used
//! least become variables of the spill segment, and pass through a few scratch registers at each use.

use std::cmp::Reverse;

use crate::machine::{Address, Class, Code, Inst, Operand, Register, Segment, Variable, VariableData, Variables};
use crate::opcodes::Opcode;

const CONTROL_REGISTERS: u32 = 128;
/// `$s` registers take one slot each, and `$d` registers two.
const SLOTS: u32 = 2048;
/// Enough of each class for all the operands of one instruction. The first `$s` one carries truth values.
const SCRATCH: [u32; 3] = [4, 10, 6];

#[derive(Clone, Copy)]
enum Home {
    Register(u32),
    Memory(Variable),
}

pub(crate) fn spill(code: &mut Code, variables: &mut Variables) {
    let [controls, singles, doubles] = code.register_counts;
    if controls <= CONTROL_REGISTERS && singles + 2 * doubles <= SLOTS {
        return;
    }
    let homes = choose_homes(code, variables);
    for &block in &code.layout {
        let insts = &mut code.blocks[block].insts;
        for inst in std::mem::take(insts) {
            rewrite(inst, &homes, insts);
        }
    }
}

/// For each class, the new home of each register. Scratch registers come first in their files.
fn choose_homes(code: &mut Code, variables: &mut Variables) -> [Vec<Home>; 3] {
    let mut weights = code.register_counts.map(|count| vec![0u64; count as usize]);
    for &block in &code.layout {
        let weight = 1 << (3 * code.loops.depth(block)).min(30);
        let operands = code.blocks[block].insts.iter().flat_map(|inst| &inst.operands);
        for register in operands.filter_map(|operand| operand.register()) {
            weights[register.class as usize][register.number as usize] += weight;
        }
    }
    let all = Class::ALL
        .into_iter()
        .flat_map(|class| (0..code.register_counts[class as usize]).map(move |number| Register { class, number }));
    let mut hottest_first: Vec<Register> = all.collect();
    hottest_first.sort_unstable_by_key(|&Register { class, number }| {
        (Reverse(weights[class as usize][number as usize]), class as u8, number)
    });

    let mut homes = code.register_counts.map(|count| vec![Home::Register(0); count as usize]);
    let mut counts = SCRATCH;
    for register @ Register { class, number } in hottest_first {
        let has_room = match class {
            Class::Control => counts[0] < CONTROL_REGISTERS,
            _ => counts[1] + 2 * counts[2] + class.bits() / 32 <= SLOTS,
        };
        homes[class as usize][number as usize] = if has_room {
            counts[class as usize] += 1;
            Home::Register(counts[class as usize] - 1)
        } else {
            let (name, bits) = (format!("%__spill.{}", &register.to_string()[1..]), class.bits().max(32));
            writeln!(code.head, "\tspill_u{bits} {name};");
            Home::Memory(variables.push(VariableData { name, segment: Segment::Spill, size: u64::from(bits) / 8 }))
        };
    }
    code.register_counts = counts;
    homes
}

fn rewrite(mut inst: Inst, homes: &[Vec<Home>; 3], out: &mut Vec<Inst>) {
    const CARRIER: Operand = Operand::Register(Register { class: Class::Single, number: 0 });
    let (span, mut stores, mut next_scratch) = (inst.span, Vec::new(), [0, 1, 0]);
    for (index, operand) in inst.operands.iter_mut().enumerate() {
        let Some(register) = operand.register_mut() else { continue };
        let class = register.class;
        let slot = match homes[class as usize][register.number as usize] {
            Home::Register(number) => {
                register.number = number;
                continue;
            }
            Home::Memory(slot) => Operand::Address(Address::of(slot)),
        };
        register.number = next_scratch[class as usize];
        next_scratch[class as usize] += 1;
        let (scratch, is_control) = (Operand::Register(*register), class == Class::Control);
        let (moved, suffix) = (if is_control { CARRIER } else { scratch }, format!("_spill_u{}", class.bits().max(32)));
        if index < inst.results.into() {
            stores.extend(is_control.then(|| Inst::new(Opcode::Cvt, "_u32_b1", 1, &[CARRIER, scratch], span)));
            stores.push(Inst::new(Opcode::St, suffix, 0, &[moved, slot], span));
        } else {
            out.push(Inst::new(Opcode::Ld, suffix, 1, &[moved, slot], span));
            out.extend(is_control.then(|| Inst::new(Opcode::Cvt, "_b1_u32", 1, &[scratch, CARRIER], span)));
        }
    }
    out.push(inst);
    out.append(&mut stores);
}
