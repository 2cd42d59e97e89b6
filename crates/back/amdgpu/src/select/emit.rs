//! Appends instructions, and reuses those that are computed already.

use ir::{FloatPredicate, IntPredicate};

use super::Selector;
use crate::mir::{Bank, Detail, Inst, Marks, Opcode, Operand, Options, Traits, Word, Words};

/// What is known of a temporary.
#[derive(Clone, Copy)]
pub(super) struct Facts {
    /// All bits above this many are zero.
    pub bits: u8,
    /// It is the sign extension of this many bits.
    pub signed_bits: u8,
    /// For a mask: the block in which it has no bit of an inactive lane.
    pub exact_in: Option<u32>,
    /// For a mask: it has all bits or none.
    pub is_whole: bool,
}

/// An operation with its operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Expression {
    op: Opcode,
    variant: u8,
    /// Each word's kind and modifiers, and whether it starts an operand.
    shapes: [u8; 6],
    values: [u32; 6],
}

impl Selector<'_> {
    pub(super) fn temps(&mut self, bank: Bank, count: usize) -> Words {
        let words = self.out.temps(bank, count);
        let unknown = Facts { bits: 32, signed_bits: 32, exact_in: None, is_whole: false };
        self.facts.resize(self.out.temp_count as usize, unknown);
        words
    }

    pub(super) fn push(&mut self, inst: Inst) {
        self.out.blocks[self.block].insts.push(inst);
    }

    pub(super) fn inst(&self, op: Opcode) -> Inst {
        Inst::new(op, self.span)
    }

    /// An instruction with no operand but a number.
    pub(super) fn control(&mut self, op: Opcode, detail: Detail) {
        self.push(self.inst(op).with(detail));
    }

    /// An instruction that is printed as it is given.
    pub(super) fn verbatim(&mut self, text: impl Into<String>) {
        let text = self.out.text(text.into());
        self.control(Opcode::Verbatim, text);
    }

    pub(super) fn op(&mut self, op: Opcode, operands: &[Operand]) -> Operand {
        self.on_scalar_unit(op, operands)
            .unwrap_or_else(|| self.op_with(op, operands, Detail::None, Options::empty())[0])
    }

    /// An operation that also gives a mask.
    pub(super) fn op_and_mask(&mut self, op: Opcode, operands: &[Operand]) -> [Operand; 2] {
        self.op_with(op, operands, Detail::None, Options::empty())
    }

    pub(super) fn clamped(&mut self, op: Opcode, operands: &[Operand]) -> Operand {
        self.op_with(op, operands, Detail::None, Options::CLAMP)[0]
    }

    pub(super) fn int_mask(&mut self, predicate: IntPredicate, left: Operand, right: Operand) -> Operand {
        let op = if left.is_wide() { Opcode::VCmpB64 } else { Opcode::VCmpB32 };
        self.op_with(op, &[left, right], Detail::Int(predicate), Options::empty())[0]
    }

    pub(super) fn float_mask(
        &mut self,
        op: Opcode,
        predicate: FloatPredicate,
        left: Operand,
        right: Operand,
    ) -> Operand {
        self.op_with(op, &[left, right], Detail::Float(predicate), Options::empty())[0]
    }

    /// The scalar form if the scalar unit can read all operands, else the vector form.
    pub(super) fn either(&mut self, scalar: Opcode, vector: Opcode, operands: &[Operand]) -> Operand {
        self.op(if operands.iter().all(|operand| operand.is_scalar()) { scalar } else { vector }, operands)
    }

    pub(super) fn op_with(
        &mut self,
        op: Opcode,
        operands: &[Operand],
        detail: Detail,
        options: Options,
    ) -> [Operand; 2] {
        // Only values that all lanes share are moved to the scalar unit through here.
        let depends_on_lanes = op.is(Traits::CROSS_LANE) && op != Opcode::VReadFirstLane;
        if op.is(Traits::READS_SCC | Traits::PINNED) || depends_on_lanes || operands.len() > 3 {
            return self.fresh_op(op, operands, detail, options);
        }
        let variant = match detail {
            Detail::Int(predicate) => predicate as u8,
            Detail::Float(predicate) => predicate as u8,
            _ => options.bits() as u8,
        };
        self.reusing(op, variant, operands, &|this| this.fresh_op(op, operands, detail, options))
    }

    /// The results of the same operation on the same operands, if they are at hand, or else those of `emit`.
    pub(super) fn reusing(
        &mut self,
        op: Opcode,
        variant: u8,
        operands: &[Operand],
        emit: &dyn Fn(&mut Self) -> [Operand; 2],
    ) -> [Operand; 2] {
        let mut expression = Expression { op, variant, shapes: [0; 6], values: [0; 6] };
        for (slot, (index, word)) in operands.iter().flat_map(|operand| operand.iter().enumerate()).enumerate() {
            if word.kind == crate::mir::Kind::Physical {
                return emit(self);
            }
            expression.values[slot] = word.value;
            expression.shapes[slot] = (word.kind as u8) << 3 | (word.marks & Marks::MODIFIERS).bits() | index as u8;
        }
        match self.computed.get(&expression) {
            // Reaching far back would keep a register busy to save little.
            Some(&(block, results))
                if self.block < self.out.blocks[block].flow.end
                    && (block == self.block
                        || op.format() == crate::mir::Format::Salu
                        || op.is(Traits::TRANSCENDENTAL)
                        || self.block - block < 8) =>
            {
                results
            }
            _ => {
                let results = emit(self);
                self.computed.insert(expression, (self.block, results));
                results
            }
        }
    }

    /// Always emits the instruction, as is needed when SCC is among its results.
    pub(super) fn fresh_op(
        &mut self,
        op: Opcode,
        operands: &[Operand],
        detail: Detail,
        options: Options,
    ) -> [Operand; 2] {
        let mut inst = self.inst(op).with(detail).with_options(options);
        let mut results = [Operand::one(Word::UNDEF); 2];
        for (result, &letter) in results.iter_mut().zip(op.results()) {
            let is_scalar = !op.is_valu() || matches!(letter, b'm' | b's');
            let count =
                if letter == b'm' { self.target.mask_words() } else { 1 + usize::from(matches!(letter, b'q' | b'd')) };
            *result = Operand::of(&self.temps(if is_scalar { Bank::Scalar } else { Bank::Vector }, count));
            inst = inst.def(result);
            if letter == b'm' {
                self.note_exact(*result);
            }
        }
        for (&operand, &letter) in operands.iter().zip(op.operands()) {
            let ty = if letter == b'h' { ir::Type::Half } else { ir::Type::Float };
            let operand = if operand.as_constant().is_some() { self.without_modifiers(operand, ty) } else { operand };
            inst.push_arg(&operand, Marks::empty());
        }
        self.push(inst);
        results
    }

    pub(super) fn fresh(&mut self, op: Opcode, operands: &[Operand]) -> Operand {
        self.fresh_op(op, operands, Detail::None, Options::empty())[0]
    }

    pub(super) fn facts_of(&self, operand: Operand) -> Option<Facts> {
        operand[0].is_temp().then(|| self.facts[operand[0].index()])
    }

    /// How many of a word's low bits may be set.
    pub(super) fn bits_of(&self, word: Operand) -> u32 {
        match word.as_constant() {
            Some(bits) => 64 - bits.leading_zeros(),
            None => self.facts_of(word).map_or(32, |facts| facts.bits.into()),
        }
    }

    pub(super) fn narrow(&mut self, word: Operand, bits: u32) -> Operand {
        if word[0].is_temp() && bits < 32 {
            let facts = &mut self.facts[word[0].index()];
            facts.bits = facts.bits.min(bits as u8);
            facts.signed_bits = facts.signed_bits.min(bits as u8 + 1);
        }
        word
    }

    pub(super) fn note_exact(&mut self, mask: Operand) {
        if mask[0].is_temp() {
            self.facts[mask[0].index()].exact_in = Some(self.block as u32);
        }
    }

    /// Whether a mask has no bit of an inactive lane.
    pub(super) fn is_exact(&self, mask: Operand) -> bool {
        let is_noted = self.facts_of(mask).is_some_and(|facts| facts.exact_in == Some(self.block as u32));
        mask.is(0) || is_noted && !self.inputs.kills
    }

    /// Moves a value that is the same in all lanes to the scalar unit.
    pub(super) fn scalar(&mut self, mut operand: Operand) -> Operand {
        for word in operand.iter_mut().filter(|word| word.is_vgpr()) {
            let bits = self.bits_of(Operand::one(*word));
            let scalar = self.op(Opcode::VReadFirstLane, &[Operand::one(*word)]);
            *word = self.narrow(scalar, bits)[0];
        }
        operand
    }

    /// Applies a 32-bit operation to each word.
    pub(super) fn each_word(
        &mut self,
        left: Operand,
        right: Operand,
        apply: fn(&mut Self, Operand, Operand) -> Operand,
    ) -> Operand {
        let low = apply(self, left.low(), right.low());
        if left.is_wide() { Operand::pair(low, apply(self, left.high(), right.high())) } else { low }
    }
}
