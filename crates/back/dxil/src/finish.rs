//! The last rewrites, for what LLVM 3.7 cannot say or DXC's validator refuses. Nothing optimises after it.

use ir::analysis::{Cfg, Dominators, Loops};
use ir::{BinaryOp, Builder, CastOp, EntitySet, Flags, Function, Op, Result, Rewrite, SecondaryMap, Type, Value, bail};

use crate::lowering::Lowering;
use crate::operations::Operation;
use crate::shader::Shader;

pub(crate) fn finish(shader: &mut Shader) -> Result {
    let exposed = exposed_negations(shader.func());
    shader.rewrite(&mut |lowering, inst| lowering.finish(inst, &exposed))?;
    let func = &mut shader.module.functions[shader.entry];
    trim_loads(func);
    give_loops_an_exit(func);
    func.sort_blocks();
    Ok(())
}

impl Lowering<'_, '_> {
    fn finish(&mut self, inst: Value, exposed: &EntitySet<Value>) -> Result<Rewrite> {
        let (op, ty) = (self.op(inst), self.ty(inst));
        for index in 0..self.args(inst).len() {
            let arg = self.arg(inst, index);
            if self.op(arg) == Op::Undef {
                let ty = self.ty(arg);
                self.args_mut(inst)[index] = self.zero(ty);
            }
        }
        let args = self.copy_args(inst);
        let is_handle = |ty: Type| matches!(ty, Type::Image(_) | Type::Sampler | Type::Foreign(_));
        if is_handle(ty) || ty.is_aggregate() && !matches!(op, Op::Call(_)) {
            bail!(self.place_of_error(), "DXIL cannot choose between resources while it runs");
        }
        Ok(Rewrite::Replace(match op {
            Op::Freeze => args[0],
            Op::FNeg if exposed.contains(inst) => self.flip_sign(args[0]),
            Op::FNeg => {
                let (zero, flags) = (self.float(ty, -0.0), self.flags(inst));
                self.push_with_flags(Op::Binary(BinaryOp::FSub), ty, &[zero, args[0]], flags)
            }
            Op::Binary(op) if op.is_integer_division() && self.as_bits(args[1]) == Some(0) => self.int(ty, -1),
            Op::Cast(CastOp::Bitcast) if ty.bits() == 64 => {
                let words = self.regroup(&args, Type::I32);
                self.regroup(&words, ty)[0]
            }
            Op::Unreachable => {
                self.set_op(inst, Op::Return);
                inst
            }
            Op::Load(_) | Op::AtomicRmw(..) | Op::CmpXchg(_) | Op::Store(_) => {
                let position = usize::from(matches!(op, Op::Store(_)));
                self.args_mut(inst)[position] = self.element(args[position]);
                inst
            }
            Op::Gep(array) => {
                // An index that is known to be out of bounds is an error even on a path that never runs.
                let length = self.module.types.member_count(array);
                if let Some(index) = self.as_int(args[2]).filter(|&index| index as u64 >= length) {
                    self.warn(format!(
                        "this access is to element {index} of a DXIL array of {length}; if it runs, it reaches element 0"
                    ));
                    self.args_mut(inst)[2] = args[1];
                }
                inst
            }
            _ => inst,
        }))
    }

    /// Once for each place, which unrolling may have repeated.
    fn warn(&mut self, message: String) {
        let span = self.place_of_error();
        if self.interface.warnings.iter().all(|earlier| earlier.span != span) {
            self.interface.warnings.push(ir::Diagnostic::warning(span, message));
        }
    }

    fn flip_sign(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        let word = if ty == Type::Half { Type::I16 } else { Type::I32 };
        let mut words = self.regroup(&[value], word);
        let (high, sign) = (words.len() - 1, self.constant(word, 1 << (word.bits() - 1)));
        words[high] = self.binary(BinaryOp::Xor, words[high], sign);
        self.regroup(&words, ty)[0]
    }

    /// Pointers are typed, so the first element of an array needs a GEP too.
    fn element(&mut self, pointer: Value) -> Value {
        let array = match self.op(pointer) {
            Op::Alloca(array, _) => array,
            Op::Global(global) => self.module.globals[global].ty,
            _ => return pointer,
        };
        let zero = self.i32(0);
        self.gep(array, pointer, &[zero, zero])
    }
}

/// The negations whose bits may be seen. A subtraction from -0 will not do for them, since it need not change the sign
/// of a NaN.
fn exposed_negations(func: &Function) -> EntitySet<Value> {
    let only_computes = |inst: Value| match func.op(inst) {
        Op::Binary(_) | Op::FCmp(_) => true,
        Op::Cast(op) => op != CastOp::Bitcast,
        _ => Operation::FMad.gives(func, inst) || Operation::Fma.gives(func, inst),
    };
    let operands = func.all_insts().filter(|&inst| !only_computes(inst)).flat_map(|inst| func.args(inst));
    let mut exposed = EntitySet::new();
    exposed
        .extend(operands.copied().filter(|&arg| func.op(arg) == Op::FNeg && !func.flags(arg).contains(Flags::NO_NANS)));
    exposed
}

/// A load from a buffer stops at the last component that is used.
fn trim_loads(func: &mut Function) {
    const MASK_OPERAND: usize = 4;
    let mut counts: SecondaryMap<Value, u32> = SecondaryMap::new();
    for inst in func.all_insts() {
        if let (Op::ExtractValue(index), &[load]) = (func.op(inst), func.args(inst))
            && Operation::RawBufferLoad.gives(func, load)
        {
            counts[load] = counts[load].max(index + 1);
        }
    }
    for (load, &count) in counts.iter().filter(|&(_, &count)| count > 0) {
        func.args_mut(load)[MASK_OPERAND] = func.constant(Type::I8, ir::bit_mask(count));
    }
}

/// An endless loop gets a branch out that is never taken.
fn give_loops_an_exit(func: &mut Function) {
    let cfg = Cfg::new(func);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    for id in loops.inner_first().filter(|&id| loops[id].parent.is_none() && loops.exits(id, &cfg).next().is_none()) {
        let (header, exit) = (loops[id].header, func.add_block(Some("never".into())));
        let latch = func.split_predecessors(header, &loops[id].latches);
        let jump = func.blocks[latch].insts.pop().expect("a new latch ends in a jump");
        let (span, always) = (func.span_of(jump), func.bool(true));
        Builder::new(func, latch, span).branch(always, header, exit);
        Builder::new(func, exit, span).ret(None);
    }
}
