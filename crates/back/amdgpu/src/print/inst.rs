//! The text of one instruction. Before allocation, temporaries stand where registers will.

use ir::listing::{Control, LineKind, Registers, Role};
use ir::{FloatPredicate, IntPredicate, Listing};

use crate::Generation;
use crate::mir::Opcode::*;
use crate::mir::{Detail, Encoded, Format, Function, Inst, Kind, Marks, Options, Reg, Traits, Word};
use crate::mir::{constant_of, encode, groups, reg};

pub(super) struct Printer<'f> {
    pub func: &'f Function,
    /// Tells this function's labels from those of others.
    pub index: usize,
    pub out: &'f mut Listing,
    pub far_branches: u32,
}

/// Whether it is one of the SGPRs and VGPRs that allocation chooses among.
fn is_numbered(register: Reg) -> bool {
    register != reg::NONE && !(reg::VCC..reg::V0).contains(&register)
}

fn role_at(index: usize, results: usize) -> Role {
    if index < results { Role::Defines } else { Role::Uses }
}

fn int_condition(predicate: IntPredicate, is_scalar: bool) -> &'static str {
    let unequal = if is_scalar { "lg_u" } else { "ne_u" };
    ["eq_u", unequal, "gt_u", "ge_u", "lt_u", "le_u", "gt_i", "ge_i", "lt_i", "le_i"][predicate as usize]
}

fn float_condition(predicate: FloatPredicate) -> &'static str {
    ["f", "eq", "gt", "ge", "lt", "le", "lg", "o", "u", "nlg", "nle", "nlt", "nge", "ngt", "neq", "tru"]
        [predicate as usize]
}

impl Printer<'_> {
    pub(super) fn push(&mut self, text: &str) {
        self.out.push_str(text);
    }

    /// Several times as fast as `write!`.
    pub(super) fn number(&mut self, number: i64) {
        if number < 0 {
            self.out.push('-');
        }
        let (mut digits, mut rest, mut first) = ([0; 20], number.unsigned_abs(), 20);
        while rest > 0 || first == 20 {
            first -= 1;
            (digits[first], rest) = (b'0' + (rest % 10) as u8, rest / 10);
        }
        for &digit in &digits[first..] {
            self.out.push(digit.into());
        }
    }

    pub(super) fn hex(&mut self, number: u64) {
        write!(self.out, "{number:#x}");
    }

    pub(super) fn label(&mut self, role: Role, block: usize) {
        let start = self.out.position();
        self.push(".LBB");
        self.number(self.index as i64);
        self.push("_");
        self.number(block as i64);
        self.out.record(role, start, None);
    }

    /// Writes a comment at the end of the line.
    pub(super) fn remark(&mut self, text: &str) {
        let start = self.out.position();
        self.out.extend([" ; ", text]);
        self.out.record(Role::Remark, start, None);
    }

    /// Records registers that the instruction reads or writes, though its text does not name them.
    pub(super) fn implied(&mut self, role: Role, words: &[Word]) {
        for word in words.iter().filter(|word| is_numbered(word.reg)) {
            self.out.record(role, self.out.position(), Some(Registers { first: word.reg.into(), count: 1 }));
        }
    }

    fn registers(&mut self, role: Role, first: Reg, count: usize) {
        let name = match first & !1 {
            ..reg::VCC | reg::V0.. => {
                let index = i64::from(first % reg::V0);
                let start = self.out.position();
                self.out.push(if first < reg::V0 { 's' } else { 'v' });
                if count == 1 {
                    self.number(index);
                } else {
                    self.push("[");
                    self.number(index);
                    self.push(":");
                    self.number(index + count as i64 - 1);
                    self.push("]");
                }
                return self.out.record(role, start, Some(Registers { first: first.into(), count: count as u8 }));
            }
            reg::VCC => "vcc",
            reg::EXEC => "exec",
            reg::FLAT_SCRATCH => "flat_scratch",
            reg::SHARED_BASE => "src_shared_base",
            reg::PRIVATE_BASE => "src_private_base",
            reg::M0 => return self.push(if first == reg::M0 { "m0" } else { "null" }),
            _ => return self.push(if first == reg::TTMP7 { "ttmp7" } else { "ttmp9" }),
        };
        self.push(name);
        if count == 1 {
            self.push(["_lo", "_hi"][usize::from(first & 1)]);
        }
    }

    fn operand(&mut self, role: Role, words: &[Word], letter: u8) {
        let marks = words[words.len() - 1].marks;
        let constant = constant_of(words).filter(|_| words.len() <= 2);
        self.push(if marks.contains(Marks::NEGATE) && !matches!(letter, b'p' | b'P') { "-" } else { "" });
        let bar = if marks.contains(Marks::ABSOLUTE) { "|" } else { "" };
        self.push(bar);
        let letter = if words.len() == 2 && letter != b'd' { b'q' } else { letter };
        match constant.map(|bits| (bits, encode(bits, letter, self.func.target.generation))) {
            Some((_, Encoded::Integer(number))) => self.number(number.into()),
            Some((_, Encoded::Float(text))) => self.push(text),
            Some((_, Encoded::Literal(bits))) => self.hex(bits.into()),
            Some((bits, Encoded::Impossible)) => self.hex(bits),
            None if words[0].kind == Kind::Off => self.push("off"),
            None if letter == b'P' && words[0].reg != reg::NONE => self.registers(role, words[0].reg & !1, 2),
            None if words.iter().all(|word| word.reg != reg::NONE) => self.registers(role, words[0].reg, words.len()),
            None => self.temporaries(role, words),
        }
        self.push(bar);
    }

    fn temporaries(&mut self, role: Role, words: &[Word]) {
        for (index, word) in words.iter().enumerate() {
            self.push(if index > 0 { ":" } else { "" });
            if let Some(bank) = word.bank() {
                self.push(["%s", "%v"][bank as usize]);
                let start = self.out.position();
                self.number(word.value.into());
                self.out.record(role, start, None);
            } else {
                self.operand(role, &[word.plain()], b'b');
            }
        }
    }

    /// The first `results` of them are written, and the others read.
    pub(super) fn operands<'w>(
        &mut self,
        results: usize,
        operands: impl Iterator<Item = &'w [Word]>,
        letters: &mut dyn Iterator<Item = u8>,
    ) {
        for (index, words) in operands.enumerate() {
            self.push(if index == 0 { " " } else { ", " });
            self.operand(role_at(index, results), words, letters.next().unwrap_or(b'b'));
        }
    }

    /// What the instruction's last line does to the flow of control. `is_last` says that it ends its block.
    pub(super) fn kind(&self, inst: &Inst, is_last: bool) -> LineKind {
        LineKind::Instruction(match inst.op {
            SSetPc | Return => Control::Returns,
            SBranch | SEndpgm => Control::Leaves,
            // Until branches are placed, a block's last line lists all its successors.
            _ if is_last && !self.func.is_finished => Control::Leaves,
            SSwapPc | Assembly => Control::Calls,
            op if op.is(Traits::ENDS) => Control::MayBranch,
            _ if inst.writes_exec() => Control::ChangesLanes,
            _ => Control::Continues,
        })
    }

    /// Writes no line break at the end, but may write some within.
    pub(super) fn inst(&mut self, inst: &Inst, is_dual: bool) {
        let (op, generation) = (inst.op, self.func.target.generation);
        match inst.detail {
            Detail::Memory(memory) => return self.memory(inst, memory),
            Detail::Wait(wait) => return self.wait(wait),
            Detail::Text(text) if op == AddressOf => return self.address_of(inst, &self.func.texts[text as usize]),
            Detail::Text(text) => return self.template(inst, &self.func.texts[text as usize]),
            Detail::Target(target) if inst.options.contains(Options::FAR) => return self.far_branch(inst, target),
            _ if op == Return && self.func.is_finished => return self.push("; return to shader part epilog"),
            _ => {}
        }
        let name = op.name(generation);
        if is_dual {
            self.push("v_dual_");
        }
        self.push(if is_dual { &name[2..] } else { name });
        let bits = match op.operands().first() {
            Some(b'q' | b'd') => "64",
            Some(b'h' | b'w') => "16",
            _ => "32",
        };
        match inst.detail {
            Detail::Int(predicate) => self.out.extend(["_", int_condition(predicate, !op.is_valu()), bits]),
            Detail::Float(predicate) => self.out.extend(["_", float_condition(predicate), "_f", bits]),
            _ => {}
        }
        let has_long_form_only = matches!(op, VAddCo | VSubCo | VSubrevCo) && generation >= Generation::Gfx10;
        if matches!(op.format(), Format::Vop1 | Format::Vop2 | Format::Vopc)
            && self.func.is_finished
            && !is_dual
            && !has_long_form_only
        {
            self.push(if inst.is_short(generation) { "_e32" } else { "_e64" });
        }
        let count = match op {
            VFmacF32 | SFmacF32 => 3,
            VCndmask if is_dual => 3,
            VDivFmasF32 | VDivFmasF64 => 4,
            VSwapB32 => 2,
            _ => usize::MAX,
        };
        let mut letters = op.results().iter().chain(op.operands()).copied();
        self.operands(groups(inst.defs()).count(), groups(&inst.words).take(count), &mut letters);
        if count != usize::MAX {
            self.implied(Role::Uses, inst.args());
        }
        match inst.detail {
            Detail::Target(target) => {
                self.push(" ");
                self.label(Role::Targets, target);
            }
            Detail::Number(number) if op == SDelayAlu => self.delay(number),
            Detail::Number(number) if matches!(op, SWaitAlu | SClause) => write!(self.out, " {number:#x}"),
            Detail::Number(number) => write!(self.out, " {number}"),
            Detail::Input(input) => write!(self.out, " ; {input:?}"),
            _ if matches!(op.operands().first(), Some(b'p' | b'P')) => self.packed_modifiers(inst),
            _ => {}
        }
        self.push(if inst.options.contains(Options::CLAMP) { " clamp" } else { "" });
    }

    /// One float that serves both lanes is picked from the pair of registers that it happens to be in.
    fn packed_modifiers(&mut self, inst: &Inst) {
        let is_lone = |words: &[Word]| inst.op.operands()[0] == b'P' && words.len() == 1;
        let is_odd = |words: &[Word]| is_lone(words) && words[0].reg != reg::NONE && words[0].reg % 2 == 1;
        let is_negated = |words: &[Word]| words[words.len() - 1].has(Marks::NEGATE);
        self.bit_list(inst, " op_sel:", false, &is_odd);
        self.bit_list(inst, " op_sel_hi:", true, &|words| !is_lone(words) || is_odd(words));
        self.bit_list(inst, " neg_lo:", false, &is_negated);
        self.bit_list(inst, " neg_hi:", false, &is_negated);
    }

    /// A bit for each operand, unless all have the default.
    fn bit_list(&mut self, inst: &Inst, name: &str, default: bool, bit: &dyn Fn(&[Word]) -> bool) {
        if groups(inst.args()).any(|words| bit(words) != default) {
            self.push(name);
            for (index, words) in groups(inst.args()).enumerate() {
                self.out.extend([if index == 0 { "[" } else { "," }, if bit(words) { "1" } else { "0" }]);
            }
            self.push("]");
        }
    }

    /// The operand of `s_delay_alu`: a dependence in bits 0 to 3, a distance in 4 to 6, and another dependence.
    fn delay(&mut self, bits: u32) {
        let dependence = |id: u32| match id {
            ..=4 => format!("VALU_DEP_{id}"),
            5..=7 => format!("TRANS32_DEP_{}", id - 4),
            _ => "SALU_CYCLE_1".into(),
        };
        write!(self.out, " instid0({})", dependence(bits & 15));
        if bits >> 7 != 0 {
            let skip = ["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"][bits as usize >> 4 & 7];
            write!(self.out, " | instskip({skip}) | instid1({})", dependence(bits >> 7));
        }
    }

    /// In a template, `$0` stands for the first result or operand, `$:` for the eleventh, and `$$` for a dollar.
    fn template(&mut self, inst: &Inst, mut rest: &str) {
        self.push(if inst.op == Assembly { ";;#ASMSTART\n\t" } else { "" });
        while let Some((before, after)) = rest.split_once('$') {
            self.push(before);
            let index = after.as_bytes()[0].checked_sub(b'0').map(usize::from);
            match index.and_then(|index| Some((index, groups(&inst.words).nth(index)?))) {
                Some((index, words)) => self.operand(role_at(index, groups(inst.defs()).count()), words, b'b'),
                None => self.push("$"),
            }
            rest = &after[1..];
        }
        self.push(rest);
        // A template need not name all that it reads and writes.
        self.implied(Role::Defines, inst.defs());
        self.implied(Role::Uses, inst.args());
        self.push(if inst.op == Assembly { "\n\t;;#ASMEND" } else { "" });
    }

    /// Adds two halves to the address after an `s_getpc_b64`, which `label` may name. `addend` writes the low or
    /// the high half.
    fn relative_address(&mut self, words: &[Word], label: &str, addend: &dyn Fn(&mut Self, usize)) {
        let generation = self.func.target.generation;
        let settle = if generation >= Generation::Gfx12 { "\n\ts_wait_alu 0xfffe" } else { "" };
        self.push("s_getpc_b64 ");
        self.operand(Role::Defines, words, b'q');
        self.out.extend([label, settle]);
        let steps = [(SSextI16, 1), (SAddU32, 0), (SAddcU32, 1)];
        // gfx12 does not extend the sign of the 48 bits.
        for (op, half) in steps.into_iter().skip(settle.is_empty().into()) {
            self.out.extend([if op == SAddcU32 { settle } else { "" }, "\n\t", op.name(generation)]);
            self.operands(1, [&words[half..=half]; 2].into_iter(), &mut std::iter::empty());
            if op != SSextI16 {
                self.push(", ");
                addend(self, half);
            }
        }
    }

    fn address_of(&mut self, inst: &Inst, symbol: &str) {
        let kind = if inst.options.contains(Options::IMPORTED) { "gotpcrel32" } else { "rel32" };
        let offsets = if self.func.target.since(Generation::Gfx12) { [12, 24] } else { [4, 12] };
        self.relative_address(inst.defs(), "", &|printer, half| {
            write!(printer.out, "{symbol}@{kind}@{}+{}", ["lo", "hi"][half], offsets[half]);
        });
    }

    fn far_branch(&mut self, inst: &Inst, target: usize) {
        self.far_branches += 1;
        let here = format!(".Lfar{}_{}", self.index, self.far_branches);
        if inst.op != SBranch {
            write!(self.out, "{} {here}_end\n\t", crate::finish::inverse(inst.op).name(self.func.target.generation));
        }
        let pair = crate::mir::Operand::physical(self.func.far_jump.expect("far branches have registers"), 2);
        self.relative_address(&pair, &format!("\n{here}:"), &|printer, half| {
            printer.push("(");
            printer.label(Role::Targets, target);
            printer.out.extend(["-", &here, [")&4294967295", ")>>32"][half]]);
        });
        self.push(if self.func.target.since(Generation::Gfx12) { "\n\ts_wait_alu 0xfffe" } else { "" });
        self.push("\n\ts_setpc_b64 ");
        self.operand(Role::Uses, &pair, b'q');
        write!(self.out, "\n{here}_end:");
    }
}
