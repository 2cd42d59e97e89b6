//! The text of memory instructions, and of the waits for them.

use ir::listing::Role;
use ir::{AtomicOp, Listing, Scope};

use super::Printer;
use crate::mir::{Action, Counter, Inst, Kind, Memory, Mode, Segment, Wait, Word, groups, reg};
use crate::{Features, Generation};

impl Printer<'_> {
    pub(super) fn wait(&mut self, Wait(mut counts): Wait) {
        let mut take = |counter: Counter| {
            Some(std::mem::replace(&mut counts[counter as usize], Wait::ANY)).filter(|&count| count != Wait::ANY)
        };
        let mut lines: smallvec::SmallVec<[String; 2]> = smallvec::SmallVec::new();
        if self.func.target.since(Generation::Gfx12) {
            let mut lds = take(Counter::Lds);
            let names = ["loadcnt", "storecnt", "", "kmcnt", "expcnt", "samplecnt"];
            for (counter, count) in Counter::ALL.into_iter().filter_map(|counter| Some((counter, take(counter)?))) {
                lines.push(match lds.take_if(|_| matches!(counter, Counter::Load | Counter::Store)) {
                    Some(lds) => format!(
                        "s_wait_{}_dscnt {:#x}",
                        names[counter as usize],
                        u32::from(count) << 8 | u32::from(lds)
                    ),
                    None => format!("s_wait_{} {count:#x}", names[counter as usize]),
                });
            }
            lines.extend(lds.map(|count| format!("s_wait_dscnt {count:#x}")));
            return self.push(&lines.join("\n\t"));
        }
        let mut start = "s_waitcnt";
        for (counter, name) in [(Counter::Load, " vmcnt("), (Counter::Export, " expcnt("), (Counter::Lds, " lgkmcnt(")]
        {
            if let Some(count) = take(counter) {
                self.out.extend([std::mem::take(&mut start), name]);
                self.number(count.into());
                self.push(")");
            }
        }
        if let Some(count) = take(Counter::Store) {
            write!(self.out, "{}s_waitcnt_vscnt null, {count:#x}", if start.is_empty() { "\n\t" } else { "" });
        }
    }

    pub(super) fn memory(&mut self, inst: &Inst, memory: Memory) {
        let generation = self.func.target.generation;
        mnemonic(self.out, memory, generation, !inst.defs().is_empty());
        let mut parts = groups(inst.args());
        let [vector, base, scalar_offset, data, more] = [(); 5].map(|()| parts.next().unwrap_or_default());
        let (result, has_scalar_offset) = (inst.defs(), scalar_offset[0].kind != Kind::Off);
        let no_offset = [if generation >= Generation::Gfx12 { Word::physical(reg::NULL) } else { Word::constant(0) }];
        let order: &[&[Word]] = match memory.segment {
            Segment::Scalar | Segment::ScalarBuffer => {
                &[result, base, if has_scalar_offset { scalar_offset } else { &[] }]
            }
            Segment::Global | Segment::Scratch => &[result, vector, data, base],
            Segment::Flat | Segment::Lds => &[result, vector, data, more],
            Segment::Buffer => &[
                if data.is_empty() { result } else { data },
                vector,
                base,
                if has_scalar_offset { scalar_offset } else { &no_offset },
            ],
        };
        // A buffer's atomic leaves its result where its data was.
        let names_result = !result.is_empty() && (memory.segment != Segment::Buffer || data.is_empty());
        let named = order.iter().copied().filter(|words| !words.is_empty());
        self.operands(names_result.into(), named, &mut std::iter::empty());
        if !names_result {
            self.implied(Role::Defines, result);
        }
        if memory.is_scalar() {
            if !has_scalar_offset || memory.offset != 0 {
                self.push(if has_scalar_offset { " offset:" } else { ", " });
                self.hex(memory.offset as u64 >> if generation < Generation::Gfx8 { 2 } else { 0 });
            }
            return;
        }
        for (mode, word) in [(Mode::INDEXED, " idxen"), (Mode::OFFSET, " offen"), (Mode::ADDRESS_64, " addr64")] {
            self.push(if memory.mode.contains(mode) { word } else { "" });
        }
        let offsets = match memory.action {
            Action::LoadTwo | Action::StoreTwo => {
                [(" offset0:", memory.offset & 255), (" offset1:", memory.offset >> 8)]
            }
            _ => [(" offset:", memory.offset), ("", 0)],
        };
        for (name, offset) in offsets.into_iter().filter(|offset| offset.1 != 0) {
            self.push(name);
            self.number(offset.into());
        }
        if memory.segment != Segment::Lds {
            self.cache_policy(memory, !result.is_empty());
        }
        if memory.mode.contains(Mode::SPILL) {
            self.remark(if memory.is_load() { "reload" } else { "spill" });
        }
    }

    fn cache_policy(&mut self, memory: Memory, has_result: bool) {
        let (target, scope) = (self.func.target, memory.scope);
        let returns = memory.is_atomic() && has_result;
        let is_nontemporal = memory.mode.contains(Mode::NONTEMPORAL);
        let is_streaming = is_nontemporal || memory.mode.contains(Mode::STREAMING);
        let bypasses =
            memory.is_load() && scope >= if target.since(Generation::Gfx10) { Scope::WorkGroup } else { Scope::Device };
        let flags: &[(bool, &str)] = match target.generation {
            Generation::Gfx12 => &[
                (returns, " th:TH_ATOMIC_RETURN"),
                (is_streaming && memory.is_load(), " th:TH_LOAD_NT"),
                (is_streaming && !memory.is_load() && !memory.is_atomic(), " th:TH_STORE_NT"),
                (scope == Scope::WorkGroup, " scope:SCOPE_SE"),
                (scope == Scope::Device, " scope:SCOPE_DEV"),
                (scope == Scope::System, " scope:SCOPE_SYS"),
            ],
            _ if target.has(Features::CDNA3) && memory.is_atomic() => {
                &[(returns, " sc0"), (scope == Scope::System, " sc1")]
            }
            _ if target.has(Features::CDNA3) => &[
                (matches!(scope, Scope::WorkGroup | Scope::System), " sc0"),
                (is_streaming, " nt"),
                (scope >= Scope::Device, " sc1"),
            ],
            generation => &[
                (
                    returns
                        || bypasses
                        || is_nontemporal && (generation < Generation::Gfx10 || !memory.is_load())
                        || !memory.is_atomic() && scope == Scope::Device && !memory.mode.contains(Mode::ORDERED),
                    " glc",
                ),
                (is_streaming, " slc"),
                (generation == Generation::Gfx10 && bypasses && scope >= Scope::Device, " dlc"),
                (generation == Generation::Gfx11 && memory.mode.intersects(Mode::VOLATILE | Mode::NONTEMPORAL), " dlc"),
            ],
        };
        self.out.extend(flags.iter().filter(|flag| flag.0).map(|flag| flag.1));
    }
}

/// For each atomic: its name before gfx11, its name in LDS and since gfx11, and the letter of its type.
fn atomic_names(action: Action) -> (&'static str, &'static str, &'static str) {
    let Action::Atomic(op) = action else { return ("cmpswap", "cmpswap", "_b") };
    match op {
        AtomicOp::Xchg => ("swap", "swap", "_b"),
        AtomicOp::SMax => ("smax", "max", "_i"),
        AtomicOp::SMin => ("smin", "min", "_i"),
        AtomicOp::UMax => ("umax", "max", "_u"),
        AtomicOp::UMin => ("umin", "min", "_u"),
        AtomicOp::IncWrap => ("inc", "inc", "_u"),
        AtomicOp::DecWrap => ("dec", "dec", "_u"),
        AtomicOp::Add | AtomicOp::Sub => (op.keyword(), op.keyword(), "_u"),
        _ => (op.keyword(), op.keyword(), "_b"),
    }
}

fn mnemonic(line: &mut Listing, memory: Memory, generation: Generation, has_result: bool) {
    let (is_new, is_lds, bytes) =
        (generation >= Generation::Gfx11, memory.segment == Segment::Lds, usize::from(memory.bytes));
    line.push_str(["s_", "s_buffer_", "global_", "flat_", "scratch_", "buffer_", "ds_"][memory.segment as usize]);
    let size = [1, 2, 4, 8, 12, 16, 32, 64].iter().position(|&size| size == bytes).expect("an access has a known size");
    let bits = ["8", "16", "32", "64", "96", "128", "256", "512"][size];
    if memory.is_atomic() {
        let (old, new, letter) = atomic_names(memory.action);
        return match new {
            "swap" if is_lds => line.extend([if is_new { "storexchg" } else { "wrxchg" }, "_rtn_b", bits]),
            "cmpswap" if is_lds => {
                line.extend([if is_new { "cmpstore" } else { "cmpst" }, if has_result { "_rtn_b" } else { "_b" }, bits])
            }
            _ if is_lds => line.extend([new, if has_result { "_rtn" } else { "" }, letter, bits]),
            _ if is_new => line.extend(["atomic_", new, letter, bits]),
            _ => line.extend(["atomic_", old, if bytes == 8 { "_x2" } else { "" }]),
        };
    }
    line.push_str(
        [["store", "load"], ["write", "read"]][usize::from(is_lds && !is_new)][usize::from(memory.is_load())],
    );
    let is_far = memory.mode.contains(Mode::STRIDE_64);
    match memory.action {
        Action::LoadFormat | Action::StoreFormat => line.extend(["_format_", &"xyzw"[..bytes / 4]]),
        Action::LoadTwo | Action::StoreTwo if is_new => {
            line.extend(["_2addr", if is_far { "_stride64_b" } else { "_b" }, bits])
        }
        Action::LoadTwo | Action::StoreTwo => line.extend([if is_far { "2st64_b" } else { "2_b" }, bits]),
        Action::LoadSigned if is_new || is_lds => line.extend(["_i", bits]),
        _ if is_new || is_lds => line.extend([if bytes < 4 && memory.is_load() { "_u" } else { "_b" }, bits]),
        action => {
            let sign = if action == Action::LoadSigned {
                "_s"
            } else if bytes < 4 && memory.is_load() {
                "_u"
            } else {
                "_"
            };
            line.extend([
                sign,
                ["byte", "short", "dword", "dwordx2", "dwordx3", "dwordx4", "dwordx8", "dwordx16"][size],
            ]);
        }
    }
}
