//! The `llvm.amdgcn.*` calls that have no portable meaning.

use ir::{AddressSpace, Function, IntPredicate, Intrinsic, Module, Op, Result, Type, Value, bail};

use super::Selector;
use crate::Generation::{self, *};
use crate::arguments::hidden;
use crate::divergence::Class;
use crate::mir::Opcode::{self, *};
use crate::mir::{Bank, Counter, Detail, Input, Operand, Options, Words, imm};

/// The builtins that are one instruction: a name, the generation that brought it, and its opcodes.
/// The one whose first operand has the call's width is taken.
const DIRECT: &[(&str, Generation, &[Opcode])] = &[
    ("alignbit", Gfx6, &[VAlignbit]),
    ("alignbyte", Gfx6, &[VAlignbyte]),
    ("class", Gfx6, &[VClassF16, VClassF32, VClassF64]),
    ("cos", Gfx6, &[VCosF16, VCosF32]),
    ("cubeid", Gfx6, &[VCubeId]),
    ("cubema", Gfx6, &[VCubeMa]),
    ("cubesc", Gfx6, &[VCubeSc]),
    ("cubetc", Gfx6, &[VCubeTc]),
    ("cvt.pk.i16", Gfx6, &[VCvtPkI16]),
    ("cvt.pk.u16", Gfx6, &[VCvtPkU16]),
    ("cvt.pk.u8", Gfx6, &[VCvtPkU8]),
    ("cvt.pknorm.i16", Gfx6, &[VCvtPknormI16]),
    ("cvt.pknorm.u16", Gfx6, &[VCvtPknormU16]),
    ("cvt.pkrtz", Gfx6, &[VCvtPkrtz]),
    ("div.fixup", Gfx6, &[VDivFixupF16, VDivFixupF32, VDivFixupF64]),
    ("exp2", Gfx6, &[VExpF32]),
    ("fmed3", Gfx6, &[VMed3F32]),
    ("fmed3", Gfx9, &[VMed3F16]),
    ("fmul.legacy", Gfx6, &[VMulLegacy]),
    ("fract", Gfx6, &[VFractF16, VFractF32, VFractF64]),
    ("frexp.exp", Gfx6, &[VExponentF32, VExponentF64]),
    ("frexp.mant", Gfx6, &[VMantissaF32, VMantissaF64]),
    ("ldexp", Gfx6, &[VLdexpF32, VLdexpF64]),
    ("lerp", Gfx6, &[VLerpU8]),
    ("log", Gfx6, &[VLogF32]),
    ("mbcnt.hi", Gfx6, &[VMbcntHi]),
    ("mbcnt.lo", Gfx6, &[VMbcntLo]),
    ("msad.u8", Gfx6, &[VMsadU8]),
    ("mul.i24", Gfx6, &[VMulI24]),
    ("mul.u24", Gfx6, &[VMulU24]),
    ("perm", Gfx8, &[VPerm]),
    ("rcp", Gfx6, &[VRcpF16, VRcpF32, VRcpF64]),
    ("rsq", Gfx6, &[VRsqF16, VRsqF32, VRsqF64]),
    ("sad.hi.u8", Gfx6, &[VSadHiU8]),
    ("sad.u16", Gfx6, &[VSadU16]),
    ("sad.u8", Gfx6, &[VSadU8]),
    ("sbfe", Gfx6, &[VBfeI32]),
    ("sffbh", Gfx6, &[VFfbhI32]),
    ("sin", Gfx6, &[VSinF16, VSinF32]),
    ("sqrt", Gfx6, &[VSqrtF16, VSqrtF32, VSqrtF64]),
    ("trig.preop", Gfx6, &[VTrigPreop]),
    ("ubfe", Gfx6, &[VBfeU32]),
];

/// A builtin's name without `llvm.amdgcn.` and the suffixes that spell its types.
fn stem(name: &str) -> Option<&str> {
    let mut stem = name.strip_prefix("llvm.amdgcn.").or(name.strip_prefix("llvm.SI."))?;
    let is_type = |part: &str| {
        let mut letters = part.chars();
        matches!(letters.next(), Some('i' | 'f' | 'v' | 'p'))
            && letters.next().is_some_and(|next| next.is_ascii_digit())
            || part.starts_with("sl_")
    };
    while let Some((rest, _)) = stem
        .rsplit_once('.')
        .filter(|&(rest, last)| is_type(last) && !matches!(rest, "mul" | "interp" | "cvt.pk" | "cvt.pknorm"))
    {
        stem = rest;
    }
    Some(stem)
}

/// The stem of the builtin that an instruction calls.
pub(super) fn called<'m>(func: &Function, module: &'m Module, inst: Value) -> Option<&'m str> {
    if let Op::Call(callee) = func.op(inst) { stem(&module.functions[callee].name) } else { None }
}

/// The operands that an instruction takes in SGPRs, and so must be the same in all lanes.
pub(crate) fn shared_operands(func: &Function, module: &Module, inst: Value) -> smallvec::SmallVec<[usize; 2]> {
    let stem = called(func, module, inst).unwrap_or("");
    let bits = |index: usize| {
        func.args(inst).get(index).map_or(0, |&arg| func.ty(arg).bits() * u32::from(func.ty(arg).lanes()))
    };
    let last_of = |width: u32| {
        (0..func.args(inst).len()).rfind(|&index| bits(index) == width && func.ty(func.arg(inst, index)).is_int())
    };
    match func.op(inst) {
        Op::Intrinsic(Intrinsic::ImageSample) => [0, 1].into(),
        Op::Intrinsic(intrinsic) if (Intrinsic::ImageRead..=Intrinsic::ImageOrder).contains(&intrinsic) => {
            [0].into_iter().collect()
        }
        _ if stem.starts_with("image.") => {
            last_of(256).into_iter().flat_map(|at| [at, at + 1]).filter(|&at| bits(at) >= 128).collect()
        }
        _ if stem.contains("buffer.") || stem == "load.const" => {
            let has_offset = stem.starts_with("raw.") || stem.starts_with("struct.");
            last_of(128)
                .into_iter()
                .chain(func.args(inst).len().checked_sub(2).filter(|&at| has_offset && bits(at) == 32))
                .collect()
        }
        _ => smallvec::SmallVec::new(),
    }
}

/// The least class of what a call gives. `Scalar` holds whatever the operands are; `None` leaves it to them.
pub(crate) fn builtin_class(callee: &Function) -> Option<Class> {
    let Some(stem) = stem(&callee.name) else { return Some(Class::Divergent) };
    match stem {
        "icmp" | "fcmp" | "dispatch.id" | "groupstaticsize" | "wavefrontsize" | "printf.buffer" => Some(Class::Scalar),
        "load.const" | "s.buffer.load" | "handle.cast" => None,
        _ if stem.ends_with(".ptr") || stem.starts_with("s.") => Some(Class::Scalar),
        _ if !stem.starts_with("mbcnt") && DIRECT.iter().any(|row| row.0 == stem) => Some(Class::Uniform),
        _ => Some(Class::Divergent),
    }
}

impl Selector<'_> {
    /// An argument that the instruction holds in itself.
    pub(super) fn immediate(&self, inst: Value, index: usize) -> Result<u32> {
        match self.func.args(inst).get(index).map(|&arg| self.func.op(arg)) {
            Some(Op::Const(bits)) => Ok(bits as u32),
            Some(Op::Undef) => Ok(0),
            _ => bail!(self.span, "argument {} of this builtin must be a constant", index + 1),
        }
    }

    /// Checks the number of words of each argument, with `b` for a boolean and `?` for any.
    pub(super) fn expect(&self, inst: Value, sizes: &str) -> Result {
        let fits = |(&arg, size): (&Value, char)| match (self.func.ty(arg), size) {
            (_, '?') => self.word_count(self.func.ty(arg)) > 0,
            (ty, 'b') => ty == Type::BOOL,
            (ty, _) => ty != Type::BOOL && size.to_digit(10) == Some(self.word_count(ty) as u32),
        };
        let args = self.func.args(inst);
        if args.len() != sizes.len() || !args.iter().zip(sizes.chars()).all(fits) {
            bail!(self.span, "this builtin does not take such arguments");
        }
        Ok(())
    }

    pub(super) fn builtin(&mut self, inst: Value, name: &str) -> Result<Words> {
        let words = match stem(name) {
            Some(stem) => self.target_builtin(inst, stem)?,
            None if name == "llvm.debugtrap" => {
                self.control(STrap, Detail::Number(3));
                Some(Words::new())
            }
            None if name.starts_with("llvm.returnaddress") => {
                let own = self.inputs.return_address.filter(|_| self.immediate(inst, 0) == Ok(0));
                Some(Words::from_slice(&own.unwrap_or(crate::mir::imm64(0))))
            }
            None if name == "llvm.readcyclecounter" => self.target_builtin(inst, "s.memtime")?,
            None => None,
        };
        match words {
            Some(words) if words.len() == self.word_count(self.func.ty(inst)) => Ok(words),
            Some(_) => bail!(self.span, "'{name}' does not give this type"),
            None => bail!(self.span, "Kernelscope cannot compile '{name}' for {}", self.target.processor.name()),
        }
    }

    fn target_builtin(&mut self, inst: Value, stem: &str) -> Result<Option<Words>> {
        let (func, target) = (self.func, self.target);
        let has_launch = !matches!(func.convention, ir::Convention::Shader(_));
        let result = match stem {
            "dispatch.ptr" if has_launch => self.input(Input::Dispatch),
            "queue.ptr" if has_launch => self.input(Input::Queue),
            "dispatch.id" if has_launch => self.input(Input::DispatchId),
            "kernarg.segment.ptr" if func.convention == ir::Convention::Kernel => self.input(Input::Arguments),
            "kernarg.segment.ptr" => crate::mir::imm64(0),
            "implicitarg.ptr" if has_launch => self.hidden_pointer(),
            "printf.buffer" if has_launch => self.hidden_pair(hidden::PRINTF_BUFFER),
            "groupstaticsize" if func.is_entry_point() => imm(self.out.usage.lds_bytes),
            "handle.cast" => {
                self.expect(inst, "?")?;
                return Ok(Some(self.words(func.arg(inst, 0))));
            }
            "wavefrontsize" => imm(target.wave_size),
            "s.getpc" => self.op(SGetPc, &[]),
            "is.shared" | "is.private" => {
                self.expect(inst, "2")?;
                let aperture =
                    self.aperture(if stem == "is.shared" { AddressSpace::Local } else { AddressSpace::Private })?;
                let pointer = self.operand(inst, 0);
                self.int_mask(IntPredicate::Eq, pointer.high(), aperture)
            }
            "ds.bpermute" | "ds.permute" if target.since(Gfx8) => {
                self.expect(inst, "11")?;
                let operands = [self.operand(inst, 0), self.operand(inst, 1)];
                self.permute(format!("ds_{}_b32 $0, $1, $2", &stem[3..]), &operands)
            }
            "update.dpp" | "mov.dpp" if target.since(Gfx8) => {
                return self.dpp_move(inst, stem == "update.dpp").map(Some);
            }
            "ds.swizzle" => {
                self.expect(inst, "11")?;
                let value = self.operand(inst, 0);
                self.permute(format!("ds_swizzle_b32 $0, $1 offset:{}", self.immediate(inst, 1)? & 0xffff), &[value])
            }
            "s.memtime" | "s.memrealtime" if !target.since(Gfx11) && (target.since(Gfx8) || stem == "s.memtime") => {
                let (time, text) = (self.temps(Bank::Scalar, 2), self.out.text(format!("s_{} $0", &stem[2..])));
                self.push(self.inst(Clock).def(&time).with(text));
                Operand::of(&time)
            }
            "div.scale" | "div.fmas" => return self.division_step(inst, stem == "div.scale"),
            "atomic.inc" | "atomic.dec"
                if func.args(inst).len() > 1
                    && matches!(func.ty(inst), Type::I32 | Type::I64)
                    && func.ty(func.arg(inst, 1)) == func.ty(inst)
                    && matches!(func.ty(func.arg(inst, 0)), Type::Ptr(space) if space != AddressSpace::Private) =>
            {
                return self
                    .wrapping_atomic(
                        inst,
                        if stem == "atomic.inc" { ir::AtomicOp::IncWrap } else { ir::AtomicOp::DecWrap },
                    )
                    .map(Some);
            }
            "s.getreg" => {
                let (bits, text) =
                    (self.temps(Bank::Scalar, 1), format!("s_getreg_b32 $0, {:#x}", self.immediate(inst, 0)? & 0xffff));
                let text = self.out.text(text);
                self.push(self.inst(Verbatim).def(&bits).with(text));
                Operand::of(&bits)
            }
            "s.sendmsg" | "s.sendmsghalt" => {
                self.expect(inst, "11")?;
                let payload = self.operand(inst, 1);
                self.need_m0(payload);
                // Before gfx10 the message would not see `m0` at once.
                self.control(SNop, Detail::Number(0));
                self.verbatim(format!("s_{} {:#x}", &stem[2..], self.immediate(inst, 0)? & 0xffff));
                return Ok(Some(Words::new()));
            }
            "s.dcache.inv" | "buffer.wbinvl1" | "buffer.wbinvl1.vol"
                if !target.since(Gfx10)
                    && !target.has(crate::Features::CDNA3)
                    && (target.since(Gfx7) || !stem.ends_with("vol")) =>
            {
                self.verbatim(stem.replace('.', "_"));
                return Ok(Some(Words::new()));
            }
            "icmp" | "fcmp" => return self.compare_lanes(inst, stem == "icmp"),
            "s.sleep" | "s.setprio" | "s.nop" | "s.incperflevel" | "s.decperflevel" => {
                self.verbatim(format!("s_{} {}", &stem[2..], self.immediate(inst, 0)? & 0xffff));
                return Ok(Some(Words::new()));
            }
            "wave.barrier" | "sched.barrier" | "sched.group.barrier" | "iglp.opt" | "s.waitcnt" => {
                self.wait_for(if stem == "s.waitcnt" { &Counter::ALL } else { &[] });
                return Ok(Some(Words::new()));
            }
            _ => {
                let mut rows = DIRECT.iter().filter(|row| row.0 == stem && target.since(row.1));
                return rows
                    .find_map(|row| self.direct(inst, row.2))
                    .map_or_else(|| self.graphics_builtin(inst, stem), |words| Ok(Some(words)));
            }
        };
        Ok(Some(Words::from_slice(&result)))
    }

    fn direct(&mut self, inst: Value, ops: &[Opcode]) -> Option<Words> {
        let (func, args) = (self.func, self.func.args(inst));
        let takes = |(&letter, &arg): (&u8, &Value)| match func.ty(arg) {
            Type::Half => letter == b'h' && self.target.since(Gfx8),
            Type::Float => letter == b'f',
            Type::Double => letter == b'd',
            ty => ty == Type::I32 && matches!(letter, b'b' | b'h'),
        };
        let &op =
            ops.iter().find(|op| op.operands().len() == args.len() && op.operands().iter().zip(args).all(takes))?;
        let operands: Vec<Operand> = args.iter().map(|&arg| self.modified(arg)).collect();
        Some(Words::from_slice(&self.op(op, &operands)))
    }

    fn division_step(&mut self, inst: Value, is_scaling: bool) -> Result<Option<Words>> {
        let (ty, count) = (self.func.args(inst).first().map(|&arg| self.func.ty(arg)), if is_scaling { 2 } else { 3 });
        let (size, [scale, fmas]) = match ty {
            Some(Type::Float) => ("1", [VDivScaleF32, VDivFmasF32]),
            Some(Type::Double) => ("2", [VDivScaleF64, VDivFmasF64]),
            _ => return Ok(None),
        };
        self.expect(inst, &(size.repeat(count) + "b"))?;
        let [first, second, third] = [0, 1, 2].map(|index| self.operand(inst, index));
        if is_scaling {
            let [scaled, mask] =
                self.op_and_mask(scale, &[if self.immediate(inst, 2)? != 0 { first } else { second }, second, first]);
            return Ok(Some(scaled.iter().chain(self.choose(mask, imm(1), imm(0)).iter()).copied().collect()));
        }
        let mut mask = self.operand(inst, 3);
        mask.iter_mut().zip(crate::mir::reg::VCC..).for_each(|(word, register)| *word = word.fixed(register));
        Ok(Some(Words::from_slice(&self.op(fmas, &[first, second, third, mask]))))
    }

    /// The mask of a comparison, whose predicate has LLVM's number.
    fn compare_lanes(&mut self, inst: Value, is_integer: bool) -> Result<Option<Words>> {
        self.expect(inst, "??1")?;
        let ([left, right], number) = (self.func.operands(inst), self.immediate(inst, 2)? as usize);
        let ty = self.func.ty(left);
        let (op, detail, operands) = match ty {
            _ if ty != self.func.ty(right) => return Ok(None),
            Type::Int(..=64) if is_integer && let Some(&predicate) = IntPredicate::ALL.get(number.wrapping_sub(32)) => {
                let operands = [left, right].map(|value| self.extended(value, predicate.is_signed()));
                (if operands[0].is_wide() { VCmpB64 } else { VCmpB32 }, Detail::Int(predicate), operands)
            }
            Type::Half | Type::Float | Type::Double if !is_integer && (1..15).contains(&number) => {
                let operands = [0, 1].map(|index| self.float_operand(inst, index));
                (
                    self.by_precision(ty, [VCmpF16, VCmpF32, VCmpF64]),
                    Detail::Float(ir::FloatPredicate::ALL[number]),
                    operands,
                )
            }
            _ => return Ok(None),
        };
        let mask = self.fresh_op(op, &operands, detail, Options::PINNED)[0];
        Ok(Some(self.mask_as_integer(mask, self.func.ty(inst))))
    }
}
