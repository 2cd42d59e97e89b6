//! From a mnemonic and its operands to an action, with every register that it reads or writes spelled out.

use amdgpu_isa::{Generation, Processor};
use ir::{AtomicOp, Span};

use super::alu::{Alu, Form, Number};
use super::assembly::Parsed;
use super::instruction::*;
use crate::InstructionKind as Kind;

const fn register(first: Register, count: u16) -> Operand {
    Operand::plain(Source::Registers(first, count))
}

/// In wave32 only their low halves count.
const VCC_MASK: Operand = register(VCC, 2);
const EXEC_MASK: Operand = register(EXEC, 2);
const SCC_BIT: Operand = register(SCC, 1);
const DEBUG_TRAP: i64 = 3;
const HIGH_HALF: Field = Field { shift: 16, bits: 16 };
const LOW_HALF: Field = Field { shift: 0, bits: 16 };

impl Instruction {
    pub(super) fn new(mnemonic: &str, action: Action, span: Span, address: u64) -> Instruction {
        let (results, sources, modifiers) = Default::default();
        Instruction { mnemonic: mnemonic.into(), action, kind: Kind::Wait, results, sources, modifiers, span, address }
    }

    /// The first `count` operands are results.
    fn set(&mut self, action: Action, kind: Kind, count: usize) -> Option<()> {
        (self.action, self.kind) = (action, kind);
        (count <= self.sources.len()).then(|| self.results.extend(self.sources.drain(..count)))
    }
}

/// `parts` has two entries for a dual instruction.
pub(super) fn decode(
    parts: Vec<Parsed<'_>>,
    processor: Processor,
    span: Span,
    address: u64,
) -> Result<Instruction, String> {
    let one = |Parsed { mnemonic, operands, modifiers }: Parsed<'_>| {
        let blank = Instruction::new(mnemonic, Action::Control(Control::Hint), span, address);
        let mut inst = Instruction { sources: operands.into_iter().collect(), modifiers, ..blank };
        let name = ["_dpp", "_sdwa", "_e32", "_e64"]
            .into_iter()
            .fold(mnemonic, |name, suffix| name.strip_suffix(suffix).unwrap_or(name));
        let known = match name.split_once('_').unwrap_or((name, "")) {
            ("v", rest) => lane_op(&mut inst, rest)
                .or_else(|| vector(&mut inst, rest.strip_prefix("dual_").unwrap_or(rest), processor)),
            ("exp" | "export", "") => inst.set(Action::Export, Kind::Export, 0),
            ("image", rest) => image(&mut inst, rest),
            ("s", rest) => control(&mut inst, rest)
                .or_else(|| memory(&mut inst, name))
                .or_else(|| lane_op(&mut inst, rest))
                .or_else(|| scalar(&mut inst, rest)),
            _ if is_cache_control(name) => Some(()),
            (_, rest) => lane_op(&mut inst, rest).or_else(|| memory(&mut inst, name)),
        };
        known
            .map(|()| inst)
            .ok_or(format!("the simulator does not know the instruction '{mnemonic}' with these operands"))
    };
    let mut decoded: Vec<Instruction> = parts.into_iter().map(one).collect::<Result<_, _>>()?;
    let last = decoded.pop().expect("a line has an instruction");
    let Some(first) = decoded.pop() else { return Ok(last) };
    if !matches!((&first.action, &last.action), (Action::Vector(_), Action::Vector(_))) {
        return Err("only two vector operations can be joined with '::'".into());
    }
    let mut dual = first.clone();
    dual.results.extend(last.results.iter().copied());
    dual.sources.extend(last.sources.iter().copied());
    Ok(Instruction { action: Action::Dual(Box::new([first, last])), ..dual })
}

fn is_cache_control(name: &str) -> bool {
    ["buffer_wb", "buffer_gl", "buffer_inv", "global_inv", "global_wb"].iter().any(|prefix| name.starts_with(prefix))
        || name == "ds_nop"
}

fn vector(inst: &mut Instruction, name: &str, processor: Processor) -> Option<()> {
    if name == "nop" {
        return inst.set(Action::Control(Control::Hint), Kind::VectorAlu, 0);
    }
    if let "dot4_i32_iu8" | "dot8_i32_iu4" = name {
        // Here `neg_lo` negates nothing: it says which operands are signed.
        let signs = [1, 2].map(|bit| if inst.modifiers.number("neg_lo") & bit != 0 { "s" } else { "u" }).concat();
        inst.modifiers.0.retain(|(modifier, _)| &**modifier != "neg_lo");
        return vector(inst, &format!("{}_{signs}_i32", &name[.."dot4".len()]), processor);
    }
    let mut alu = Alu::find(name.strip_prefix("s_").unwrap_or(name), false)?;
    let has_carry = ["add", "sub"].iter().any(|stem| name.starts_with(stem))
        && !name.starts_with("add3")
        && !name.contains("lshl")
        && inst.sources.len() >= 4;
    let has_flag = has_carry || name.starts_with("div_scale") || (name.starts_with("mad") && alu.result.bits() == 64);
    if has_carry {
        // Before gfx8 these were called signed, but their carry was always that of unsigned numbers.
        let unsigned = Number::Unsigned(32);
        alu = Alu { result: unsigned, sources: [unsigned, unsigned, Number::Mask, unsigned], ..alu };
    }
    let writes_exec = name.starts_with("cmpx") || name.starts_with("cmpsx");
    if alu.result == Number::Mask && inst.sources.len() == 2 {
        inst.sources.insert(
            0,
            if writes_exec && processor.generation() >= Generation::Gfx10 {
                Operand::plain(Source::Nothing)
            } else {
                VCC_MASK
            },
        );
    }
    inst.set(Action::Vector(alu), Kind::VectorAlu, 1 + usize::from(has_flag))?;
    inst.results.extend(writes_exec.then_some(EXEC_MASK));
    inst.sources.extend(alu.accumulates.then_some(inst.results[0]));
    inst.sources.extend(
        (name.starts_with("div_fmas") || (name.starts_with("cndmask") && inst.sources.len() == 2)).then_some(VCC_MASK),
    );
    select_fields(inst, &alu, name, processor.generation());
    (inst.sources.len() <= 4).then_some(())
}

/// Turns SDWA and `op_sel` into fields. A result with a field keeps the rest of its register, unless SDWA says otherwise.
fn select_fields(inst: &mut Instruction, alu: &Alu, name: &str, generation: Generation) {
    let sdwa_field = |select: i64| match select {
        0..=3 => Some(Field { shift: 8 * select as u32, bits: 8 }),
        4 | 5 => Some(if select == 5 { HIGH_HALF } else { LOW_HALF }),
        _ => None,
    };
    for (operand, key) in
        inst.sources.iter_mut().zip(["src0_sel", "src1_sel"]).chain(inst.results.iter_mut().zip(["dst_sel"]))
    {
        operand.field = inst.modifiers.get(key).map_or(operand.field, sdwa_field);
    }
    let (selects, count) = (inst.modifiers.number("op_sel"), inst.sources.len() - usize::from(alu.accumulates));
    if alu.form == Form::Plain {
        let operands = inst.sources.iter_mut().take(count).chain(inst.results.first_mut());
        (0..)
            .zip(operands)
            .filter(|(bit, _)| selects >> bit & 1 == 1)
            .for_each(|(_, operand)| operand.field = Some(HIGH_HALF));
    }
    if alu.form == Form::Packed && alu.source == Number::Float(32) {
        // Where both lanes take the same half of a pair, the other half is not read.
        let high_selects = inst.modifiers.get("op_sel_hi").unwrap_or(-1);
        for (slot, operand) in inst.sources.iter_mut().enumerate() {
            if let (Source::Registers(first, 2), 0) = (operand.source, (selects ^ high_selects) >> slot & 1) {
                operand.source = Source::Registers(first + (selects >> slot & 1) as u16, 1);
            }
        }
    }
    let is_newer_form = inst.sources.len() == 3 && !name.contains("legacy")
        || name.starts_with("add_i16")
        || name.starts_with("sub_i16");
    let keeps_other_half = generation >= Generation::Gfx10 || (generation == Generation::Gfx9 && is_newer_form);
    if alu.result.bits() == 16 && alu.form != Form::Packed && keeps_other_half && !inst.modifiers.has("dst_sel") {
        inst.results[0].field.get_or_insert(if name.contains("mixhi") { HIGH_HALF } else { LOW_HALF });
    }
}

fn scalar(inst: &mut Instruction, name: &str) -> Option<()> {
    if let Some((stem, ty)) = name.split_once("_saveexec") {
        inst.set(Action::SaveExec(Alu::find(&format!("{stem}{ty}"), true)?), Kind::ScalarAlu, 1)?;
        inst.results.extend([EXEC_MASK, SCC_BIT]);
        inst.sources.push(EXEC_MASK);
        return (inst.sources.len() == 2).then_some(());
    }
    let stem = name.split('_').next()?;
    let alu = Alu::find(&name.replacen("cmovk", "cselect", 1).replacen("cmov", "cselect", 1), true)?;
    let rule = match stem {
        _ if alu.source.is_float() || alu.result == Number::Mask || name.contains("_nc_") => SccRule::Keep,
        "add" | "sub" | "addc" | "subb" | "addk" | "lshl1" | "lshl2" | "lshl3" | "lshl4" => SccRule::Overflow,
        "min" | "max" => SccRule::First,
        "and" | "or" | "xor" | "andn2" | "orn2" | "nand" | "nor" | "xnor" | "not" | "wqm" => SccRule::NonZero,
        "lshl" | "lshr" | "ashr" | "bfe" | "abs" | "absdiff" | "bcnt0" | "bcnt1" => SccRule::NonZero,
        _ => SccRule::Keep,
    };
    if let (true, Some(Operand { source: Source::Int(short), .. })) =
        (stem.ends_with('k') && !stem.starts_with("fma") && stem != "pack", inst.sources.last_mut())
    {
        *short = if let Number::Signed(_) = alu.source { (*short as i16).into() } else { *short & 0xffff };
    }
    if alu.result == Number::Mask {
        inst.sources.insert(0, SCC_BIT);
    }
    inst.set(Action::Scalar(alu, rule), Kind::ScalarAlu, 1)?;
    inst.sources
        .extend((alu.accumulates || matches!(stem, "addk" | "mulk" | "cmov" | "cmovk")).then_some(inst.results[0]));
    inst.sources.extend(
        (matches!(stem, "addc" | "subb" | "cselect" | "cmov" | "cmovk") || name.contains("_ci_")).then_some(SCC_BIT),
    );
    inst.results.extend((rule != SccRule::Keep).then_some(SCC_BIT));
    (inst.sources.len() <= 4).then_some(())
}

fn control(inst: &mut Instruction, name: &str) -> Option<()> {
    let (control, kind, results) = match name {
        "branch" => {
            inst.sources.push(Operand::plain(Source::Nothing));
            (Control::Branch { if_zero: true }, Kind::Branch, 0)
        }
        "cbranch_scc0" | "cbranch_scc1" | "cbranch_vccz" | "cbranch_vccnz" | "cbranch_execz" | "cbranch_execnz" => {
            inst.sources.push(if name.contains("scc") {
                SCC_BIT
            } else if name.contains("vcc") {
                VCC_MASK
            } else {
                EXEC_MASK
            });
            (Control::Branch { if_zero: !name.ends_with('1') && !name.ends_with("nz") }, Kind::Branch, 0)
        }
        "getpc_b64" => (Control::GetPc, Kind::ScalarAlu, 1),
        "setpc_b64" => (Control::SetPc, Kind::Branch, 0),
        "swappc_b64" => (Control::SetPc, Kind::Branch, 1),
        "barrier" | "barrier_wait" => (Control::Barrier, Kind::Wait, 0),
        "nop" => (Control::Nop, Kind::Wait, 0),
        "getreg_b32" => (Control::GetRegister, Kind::ScalarAlu, 1),
        "setreg_b32" | "setreg_imm32_b32" => (Control::SetRegister, Kind::ScalarAlu, 0),
        "denorm_mode" => (Control::SetDenormals, Kind::ScalarAlu, 0),
        "set_gpr_idx_on" | "set_gpr_idx_idx" => (Control::IndexOn, Kind::ScalarAlu, 0),
        "set_gpr_idx_off" => (Control::IndexOff, Kind::ScalarAlu, 0),
        // With no debugger, the handler returns from this one.
        "trap" if inst.source(0).source == Source::Int(DEBUG_TRAP) => (Control::Hint, Kind::Wait, 0),
        "trap" | "sethalt" | "sendmsghalt" => (Control::Trap, Kind::Branch, 0),
        "memtime" | "memrealtime" => (Control::ReadClock, Kind::ScalarMemory, 1),
        "endpgm" => (Control::End, Kind::Branch, 0),
        _ if name.starts_with("wait") => (Control::Wait, Kind::Wait, 0),
        "barrier_signal"
        | "clause"
        | "delay_alu"
        | "sendmsg"
        | "sleep"
        | "setprio"
        | "incperflevel"
        | "decperflevel"
        | "inst_prefetch"
        | "set_inst_prefetch_distance"
        | "dcache_inv"
        | "dcache_wb"
        | "dcache_inv_vol"
        | "gl1_inv"
        | "icache_inv"
        | "code_end" => (Control::Hint, Kind::Wait, 0),
        _ => return None,
    };
    inst.set(Action::Control(control), kind, results)
}

fn lane_op(inst: &mut Instruction, name: &str) -> Option<()> {
    let op = match name.strip_suffix("_b32").or(name.strip_suffix("_b16")).or(name.strip_suffix("_b64"))? {
        "readlane" => LaneOp::Read,
        "readfirstlane" => LaneOp::ReadFirst,
        "writelane" => LaneOp::Write,
        "swap" => LaneOp::Swap,
        stem @ ("movrels" | "movreld" | "movrelsd") => {
            LaneOp::MoveRelative { source: stem != "movreld", result: stem != "movrels" }
        }
        stem @ ("permlane16" | "permlanex16") => LaneOp::Permute16 { across_rows: stem.contains('x') },
        "permlane64" => LaneOp::Permute64,
        "bpermute" => LaneOp::Gather,
        "permute" => LaneOp::Scatter,
        "swizzle" => LaneOp::Swizzle,
        _ => return None,
    };
    let kind =
        [("ds_", Kind::Lds), ("s_", Kind::ScalarAlu)].into_iter().find(|(prefix, _)| inst.mnemonic.starts_with(prefix));
    inst.set(Action::Lane(op), kind.map_or(Kind::VectorAlu, |kind| kind.1), 1)?;
    match op {
        LaneOp::Swap => {
            inst.results.push(*inst.sources.first()?);
            inst.sources.push(inst.results[0]);
        }
        LaneOp::MoveRelative { .. } => inst.sources.push(register(M0, 1)),
        _ => {}
    }
    Some(())
}

fn image(inst: &mut Instruction, name: &str) -> Option<()> {
    let op = match name {
        "load" | "load_mip" => ImageOp::Load,
        "store" | "store_mip" => ImageOp::Store,
        "get_resinfo" => ImageOp::Size,
        "atomic_cmpswap" => ImageOp::CompareSwap,
        _ => match name.strip_prefix("atomic_") {
            Some(verb) => ImageOp::Atomic(image_atomic(verb)?),
            None => ImageOp::Sample(sampling(name)?),
        },
    };
    let is_atomic = matches!(op, ImageOp::Atomic(_) | ImageOp::CompareSwap);
    inst.set(Action::Image(op), Kind::VectorMemory, usize::from(op != ImageOp::Store && !is_atomic))?;
    // An atomic's result replaces its data.
    if is_atomic && (inst.modifiers.has("glc") || inst.modifiers.number("th") != 0) {
        inst.results.push(*inst.sources.first()?);
    }
    (!["a16", "d16", "tfe"].iter().any(|name| inst.modifiers.has(name))).then_some(())
}

/// From gfx12 on, the type follows the verb.
fn image_atomic(name: &str) -> Option<AtomicOp> {
    match name.split_once('_') {
        None => atomic_op(name, Number::Unsigned(32)),
        Some((verb, "uint")) => atomic_op(verb, Number::Unsigned(32)),
        Some((verb, "int")) => atomic_op(verb, Number::Signed(32)),
        Some(_) => None,
    }
}

fn sampling(name: &str) -> Option<Sampling> {
    let mut words = name.split('_');
    let verb = words.next().filter(|&verb| matches!(verb, "sample" | "gather4"))?;
    let mut sampling = Sampling { gathers: verb == "gather4", ..Sampling::default() };
    for word in words {
        match word {
            "o" => sampling.has_offsets = true,
            "b" => sampling.has_bias = true,
            "c" => sampling.compares = true,
            "d" | "cd" => sampling.has_gradients = true,
            // These choose a level by an operand after the coordinates, and an image here has one level.
            "l" | "lz" | "cl" => {}
            _ => return None,
        }
    }
    Some(sampling)
}

fn memory(inst: &mut Instruction, name: &str) -> Option<()> {
    let paths = [
        ("s_buffer_", Path::ScalarBuffer),
        ("s_", Path::Scalar),
        ("buffer_", Path::Buffer),
        ("flat_", Path::Flat),
        ("global_", Path::Global),
        ("scratch_", Path::Scratch),
        ("ds_", Path::Lds),
    ];
    let (rest, path) = paths.into_iter().find_map(|(prefix, path)| Some((name.strip_prefix(prefix)?, path)))?;
    let is_scalar = matches!(path, Path::Scalar | Path::ScalarBuffer);
    let words: Vec<&str> = rest.split('_').filter(|&word| word != "atomic").collect();
    let has = |word: &str| words.contains(&word);
    if has("format") && path == Path::Buffer {
        return image(inst, words[0]);
    }
    let size = words.iter().find_map(|word| access_size(word));
    let verb = words.first()?.trim_end_matches("st64").trim_end_matches('2');
    let number = words.iter().find_map(|word| Number::parse(word));
    let operation = match verb {
        "load" | "read" => Operation::Load { signed: size?.1 },
        "store" | "write" if !is_scalar => Operation::Store,
        _ if is_scalar || (path != Path::Lds && !rest.starts_with("atomic_")) => return None,
        "cmpswap" | "cmpstore" | "cmpst" => Operation::CompareSwap { new_first: verb != "cmpst" },
        "rsub" => Operation::ReverseSubtract,
        _ => {
            let bits = if has("x2") { 64 } else { 32 };
            let ty = number.unwrap_or(if verb.starts_with('f') { Number::Float(bits) } else { Number::Unsigned(bits) });
            Operation::Atomic(atomic_op(verb, ty)?, ty)
        }
    };
    let bytes = size.map_or(if has("x2") { 8 } else { 4 }, |size| size.0);
    let is_pair = path == Path::Lds && (words[0].contains('2') || words.iter().any(|word| word.starts_with("2addr")));
    let pair_stride = is_pair.then(|| if rest.contains("st64") || has("stride64") { 64 * bytes } else { bytes });
    let half = has("d16").then(|| if has("hi") { HIGH_HALF } else { LOW_HALF });
    let returns = match operation {
        Operation::Load { .. } => true,
        Operation::Store => false,
        _ => has("rtn") || inst.modifiers.has("glc") || inst.modifiers.has("sc0") || inst.modifiers.number("th") != 0,
    };
    let kind = if is_scalar {
        Kind::ScalarMemory
    } else if path == Path::Lds {
        Kind::Lds
    } else {
        Kind::VectorMemory
    };
    inst.set(Action::Memory(Transfer { path, operation, bytes, pair_stride, half }), kind, returns.into())?;
    // Every path gets the order: address operands, then data.
    match (path, operation) {
        (_, Operation::Load { .. }) | (Path::Lds | Path::Flat, _) => {}
        (Path::Buffer, _) if returns => inst.sources.push(inst.results[0]),
        (Path::Buffer, _) => inst.sources.get_mut(..4)?.rotate_left(1),
        _ => inst.sources.get_mut(1..3)?.reverse(),
    }
    (!inst.modifiers.has("gds") && !inst.modifiers.has("lds")).then_some(())
}

/// The bytes that a word of a mnemonic stands for, and whether they are signed.
fn access_size(word: &str) -> Option<(u32, bool)> {
    Some(match word {
        "byte" | "ubyte" | "sbyte" => (1, word == "sbyte"),
        "short" | "ushort" | "sshort" => (2, word == "sshort"),
        "dword" => (4, false),
        _ => match word.strip_prefix("dwordx") {
            Some(count) => (4 * count.parse::<u32>().ok().filter(|count| (2..=16).contains(count))?, false),
            None => {
                let bits: u32 = word.strip_prefix(['b', 'u', 'i', 'f'])?.parse().ok()?;
                (Some(bits / 8).filter(|&bytes| (1..=64).contains(&bytes))?, word.starts_with('i'))
            }
        },
    })
}

fn atomic_op(verb: &str, ty: Number) -> Option<AtomicOp> {
    Some(match (verb, ty) {
        ("swap" | "wrxchg" | "storexchg", _) => AtomicOp::Xchg,
        ("add", Number::Float(_)) => AtomicOp::FAdd,
        ("min" | "fmin", Number::Float(_)) => AtomicOp::FMin,
        ("max" | "fmax", Number::Float(_)) => AtomicOp::FMax,
        ("smin", _) | ("min", Number::Signed(_)) => AtomicOp::SMin,
        ("smax", _) | ("max", Number::Signed(_)) => AtomicOp::SMax,
        ("umin" | "min", _) => AtomicOp::UMin,
        ("umax" | "max", _) => AtomicOp::UMax,
        ("inc", _) => AtomicOp::IncWrap,
        ("dec", _) => AtomicOp::DecWrap,
        ("add" | "sub" | "and" | "or" | "xor", _) => AtomicOp::from_keyword(verb)?,
        _ => return None,
    })
}
