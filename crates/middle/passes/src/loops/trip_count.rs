//! Finds how often a loop runs by running its counters, which copes with shifts and divisions as well as steps.

use ir::{Block, Function, Op, Type, Value, eval};
use smallvec::SmallVec;

/// How many values the exit test may depend on.
const MAX_SLICE: usize = 24;

/// How many times the body runs, if the latch leaves the loop after at most `limit`. Other exits may come sooner.
pub(super) fn trip_count(func: &Function, header: Block, preheader: Block, latch: Block, limit: u32) -> Option<u32> {
    let branch = Some(func.terminator(latch)).filter(|&branch| func.op(branch) == Op::Branch)?;
    let mut slice = Slice { func, header, values: Vec::new() };
    slice.add(func.arg(branch, 0), 0)?;
    let condition = slice.values.len() - 1;
    let mut next = 0;
    while let Some(&value) = slice.values.get(next) {
        if func.is_phi(value) {
            slice.add(func.incoming_from(value, latch), 0)?;
        }
        next += 1;
    }
    let position = |value: Value| slice.values.iter().position(|&known| known == value);
    let operands = |value: Value| match func.op(value) {
        Op::Phi => position(func.incoming_from(value, latch)).into_iter().collect(),
        _ => func.args(value).iter().filter_map(|&arg| position(arg)).collect::<SmallVec<[usize; 3]>>(),
    };
    let steps: Vec<_> = slice.values.iter().map(|&value| (value, operands(value))).collect();
    let (mut current, mut previous) = (vec![0; steps.len()], vec![0; steps.len()]);
    for trips in 1..=limit {
        for (index, (value, operands)) in steps.iter().enumerate() {
            current[index] = match func.op(*value) {
                Op::Const(bits) => bits,
                Op::Phi if trips == 1 => func.as_bits(func.incoming_from(*value, preheader))?,
                Op::Phi => previous[operands[0]],
                op => {
                    let args: SmallVec<[u64; 3]> = operands.iter().map(|&operand| current[operand]).collect();
                    eval::scalar(op, func.ty(func.arg(*value, 0)), func.ty(*value), &args)?
                }
            };
        }
        if func.targets(branch)[usize::from(current[condition] == 0)] != header {
            return Some(trips);
        }
        std::mem::swap(&mut current, &mut previous);
    }
    None
}

/// Values that follow from the header's phis and constants, each after its operands.
struct Slice<'f> {
    func: &'f Function,
    header: Block,
    values: Vec<Value>,
}

impl Slice<'_> {
    fn add(&mut self, value: Value, depth: usize) -> Option<()> {
        let func = self.func;
        if self.values.contains(&value) {
            return Some(());
        }
        match func.op(value) {
            _ if depth + self.values.len() > MAX_SLICE || !matches!(func.ty(value), Type::Int(..=64) | Type::Float) => {
                return None;
            }
            Op::Const(_) => {}
            Op::Phi if func.phis(self.header).contains(&value) => {}
            Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) | Op::Select => {
                func.args(value).iter().try_for_each(|&arg| self.add(arg, depth + 1))?;
            }
            _ => return None,
        }
        self.values.push(value);
        Some(())
    }
}
