//! The IR's own intrinsics. Those for arithmetic, positions and images are handed on.

use ir::{Intrinsic, Result, Scope, Traits, Type, Value, bail};

use super::Selector;
use super::arithmetic::Shift;
use crate::Generation::Gfx9;
use crate::arguments::hidden;
use crate::mir::Opcode::*;
use crate::mir::{Bank, Detail, Operand, Word, Words, imm};

/// On gfx11.0 a wave may run in a mode where `s_trap 2` does nothing. It then does the handler's work itself: it asks
/// for its queue's doorbell, raises the interrupt that aborts that queue, and halts. Registers no longer matter.
const SIMULATED_TRAP: [&str; 9] = [
    "s_waitcnt lgkmcnt(0)",
    "s_sendmsg_rtn_b32 s0, sendmsg(MSG_RTN_GET_DOORBELL)",
    "s_waitcnt lgkmcnt(0)",
    "s_and_b32 s0, s0, 0x3ff",
    "s_bitset1_b32 s0, 10",
    "s_mov_b32 m0, s0",
    "s_sendmsg sendmsg(MSG_INTERRUPT)",
    "s_sethalt 5",
    "s_branch -2",
];

impl Selector<'_> {
    pub(super) fn intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Words> {
        use Intrinsic::*;
        let func = self.func;
        let result = match intrinsic {
            _ if intrinsic.traits().contains(Traits::LANEWISE) && func.ty(inst).is_vector() => {
                bail!(self.span, "AMDGPU cannot compile '{}' for vectors", intrinsic.name())
            }
            _ if intrinsic <= FunnelRight => self.integer_intrinsic(inst, intrinsic),
            _ if intrinsic.traits().contains(Traits::LANEWISE) => self.float_intrinsic(inst, intrinsic),
            _ if intrinsic <= SubGroupCount => self.position(inst, intrinsic)?,
            Barrier => {
                self.barrier(
                    Scope::ALL[func.constant_arg(inst, 0).min(4) as usize],
                    func.constant_arg(inst, 1) & !1 != 0,
                );
                return Ok(Words::new());
            }
            ReadFirst => {
                let words = self.stored_words(func.arg(inst, 0));
                let words = words
                    .iter()
                    .map(
                        |&word| {
                            if word.is_vgpr() { self.fresh(VReadFirstLane, &[Operand::one(word)])[0] } else { word }
                        },
                    )
                    .collect();
                return Ok(self.restore(words, func.ty(inst)));
            }
            NarrowPointer => self.narrow_pointer(inst)?,
            GroupRead => return Ok(self.read_lane(inst)),
            Ballot => {
                let mask = self.exact_mask(func.arg(inst, 0));
                return Ok(self.mask_as_integer(mask, func.ty(inst)));
            }
            Trap => {
                self.trap();
                return Ok(Words::new());
            }
            Sampler | ImageSample | ImageRead | ImageWrite | ImageSize | ImageFormat | ImageOrder => {
                return self.opencl_image(inst, intrinsic);
            }
            _ => bail!(self.span, "AMDGPU has no equal of '{}'", intrinsic.name()),
        };
        Ok(Words::from_slice(&result))
    }

    fn trap(&mut self) {
        // Before gfx9 the handler cannot find the queue by itself. The wave ends, so the registers are free.
        if !self.target.since(Gfx9) && !matches!(self.func.convention, ir::Convention::Shader(_)) {
            let queue = self.hidden_pair(hidden::QUEUE);
            self.push(self.inst(SMovB64).def(&Operand::physical(0, 2)).arg(&queue));
        }
        self.control(STrap, Detail::Number(2));
        if self.target.generation == crate::Generation::Gfx11 {
            for line in SIMULATED_TRAP {
                self.verbatim(line);
            }
        }
    }

    pub(super) fn mask_as_integer(&self, mask: Operand, ty: Type) -> Words {
        let mut words = Words::from_slice(&mask);
        words.resize(self.word_count(ty), Word::constant(0));
        words
    }

    fn read_lane(&mut self, inst: Value) -> Words {
        let [_, value, lane] = self.func.operands(inst);
        let (mut words, index) = (self.stored_words(value), self.get(lane).low());
        for word in words.iter_mut().filter(|word| word.is_vgpr()) {
            *word = if self.is_uniform(lane) {
                self.op(VReadLane, &[Operand::one(*word), index])[0]
            } else {
                let address = self.shift(Shift::Left, index, imm(2));
                self.permute("ds_bpermute_b32 $0, $1, $2".into(), &[address, Operand::one(*word)])[0]
            };
        }
        self.restore(words, self.func.ty(inst))
    }

    pub(super) fn permute(&mut self, template: String, operands: &[Operand]) -> Operand {
        let (result, text) = (self.temps(Bank::Vector, 1), self.out.text(template));
        self.push(
            operands.iter().fold(self.inst(Permute).def(&result).with(text), |inst, operand| inst.vector_arg(operand)),
        );
        Operand::of(&result)
    }
}
