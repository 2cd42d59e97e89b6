//! Blocks, control flow and arithmetic.

use ir::{BinaryOp, Block, CastOp, Flags, FloatPredicate, IntPredicate, Op, Type, Value};

use super::Body;
use super::types::MAX_OPERANDS;
use crate::extended;
use crate::opcodes::Opcode;
use crate::writer::{Id, Operand, OperandList, Section, operands};

const UNDEFINED_COMPONENT: u32 = u32::MAX;

impl Body<'_, '_> {
    pub(super) fn blocks(&mut self) {
        let func = self.func;
        self.reserve_phi_casts();
        for &block in &func.layout {
            self.block = block;
            self.loaded.clear();
            let label = self.label(block);
            self.emitter.out.span = ir::Span::NONE;
            self.emitter.out.write(Section::Code, Some(label), Opcode::Label, &[]);
            if block == func.entry() {
                let allocas = func.all_insts().filter(|&inst| matches!(func.op(inst), Op::Alloca(..)));
                allocas.for_each(|inst| self.instruction(inst));
            }
            for &inst in func.insts(block).iter().filter(|&&inst| !matches!(func.op(inst), Op::Alloca(..))) {
                self.instruction(inst);
            }
        }
    }

    fn label(&mut self, block: Block) -> Id {
        let name = self.func.blocks[block].name.as_deref().or((block == self.func.entry()).then_some("entry"));
        *self.labels[block].get_or_insert_with(|| self.emitter.out.new_id(name))
    }

    /// A value as it is defined: a pointer has its own pointee.
    pub(super) fn id(&mut self, value: Value) -> Id {
        if let Some(known) = self.values[value] {
            return known;
        }
        let id = match self.func.op(value) {
            Op::Global(global) => self.emitter.globals[global].expect("variables are declared first"),
            op if op.is_constant() => self.emitter.constant(self.func, value, self.pointee(value)),
            _ => self.emitter.out.new_id(self.func.name_of(value).map(|name| &**name)),
        };
        *self.values[value].insert(id)
    }

    pub(super) fn ids<const N: usize>(&mut self, inst: Value) -> [Id; N] {
        self.func.operands(inst).map(|arg| self.id(arg))
    }

    pub(super) fn pointee(&self, pointer: Value) -> Type {
        self.emitter.pointees.of(self.id, pointer)
    }

    /// Writes an instruction that has no result.
    pub(super) fn write(&mut self, opcode: Opcode, operands: &[Operand<'_>]) {
        self.emitter.out.write(Section::Code, None, opcode, operands);
    }

    pub(super) fn write_as(&mut self, result: Id, ty: Id, opcode: Opcode, operands: &[Operand<'_>]) {
        let operands: OperandList<'_> = std::iter::once(ty.into()).chain(operands.iter().copied()).collect();
        self.emitter.out.write(Section::Code, Some(result), opcode, &operands);
    }

    /// Writes the instruction that gives an IR value.
    pub(super) fn define(&mut self, inst: Value, opcode: Opcode, operands: &[Operand<'_>]) {
        let (ty, result) = (self.emitter.value_type(self.func.ty(inst), self.pointee(inst)), self.id(inst));
        self.write_as(result, ty, opcode, operands);
    }

    /// Writes a step on the way to an IR value.
    pub(super) fn step(&mut self, ty: Type, opcode: Opcode, operands: &[Operand<'_>]) -> Id {
        let (ty, result) = (self.emitter.ty(ty), self.emitter.out.new_id(None));
        self.write_as(result, ty, opcode, operands);
        result
    }

    /// Like [`Body::define`], for an opcode whose integer result has the type `natural`.
    pub(super) fn define_resized(&mut self, inst: Value, natural: Type, opcode: Opcode, operands: &[Operand<'_>]) {
        if self.func.ty(inst) == natural {
            return self.define(inst, opcode, operands);
        }
        let value = self.step(natural, opcode, operands);
        self.define(inst, Opcode::UConvert, operands![value]);
    }

    /// Defines a value by an opcode that takes the instruction's own operands.
    fn forward(&mut self, inst: Value, opcode: Opcode, args: &[Value]) {
        let operands: OperandList<'_> = args.iter().map(|&arg| self.operand(arg, Type::I8).into()).collect();
        self.define(inst, opcode, &operands);
    }

    fn instruction(&mut self, inst: Value) {
        let func = self.func;
        let args = func.args(inst);
        self.emitter.out.span = func.blame(inst);
        match func.op(inst) {
            Op::Binary(BinaryOp::FRem) => self.extended_instruction(inst),
            Op::Binary(op) => self.binary(inst, op),
            Op::FNeg => self.forward(inst, Opcode::FNegate, args),
            Op::ICmp(predicate) => self.compare_integers(inst, predicate),
            Op::FCmp(FloatPredicate::Uno) if args[0] == args[1] => self.forward(inst, Opcode::IsNan, &args[..1]),
            Op::FCmp(predicate) => self.forward(inst, FLOAT_COMPARISONS[predicate as usize - 1], args),
            Op::Cast(_) if self.halves.partner(inst).is_some() => {}
            Op::Cast(op) => self.cast(inst, op),
            Op::Select => {
                if matches!(func.ty(inst), Type::Image(_) | Type::Sampler | Type::Event) {
                    self.emitter.refuse("SPIR-V cannot choose between images, samplers or events".into());
                }
                let [condition, if_true, if_false] =
                    func.operands(inst).map(|arg| self.operand(arg, self.pointee(inst)));
                self.define(inst, Opcode::Select, operands![condition, if_true, if_false]);
            }
            Op::Phi => {
                if 2 * args.len() as u64 > MAX_OPERANDS {
                    self.emitter
                        .refuse(format!("in SPIR-V at most {} paths can bring a value to one place", MAX_OPERANDS / 2));
                }
                let mut operands = OperandList::new();
                for (from, value) in func.incoming(inst) {
                    let reserved = self.phi_operands.get(&(inst, from)).copied();
                    let value = reserved.unwrap_or_else(|| self.operand(value, self.pointee(inst)));
                    operands.extend_from_slice(operands![value, self.label(from)]);
                }
                self.define(inst, Opcode::Phi, &operands);
            }
            Op::Compose => self.forward(inst, Opcode::CompositeConstruct, args),
            Op::ExtractValue(index) => self.extract(inst, index.into()),
            Op::InsertValue(index) => self.insert(inst, index.into()),
            Op::ExtractElement => match self.constant_lane(inst, 1) {
                Some(lane) => self.extract(inst, lane),
                None => self.forward(inst, Opcode::VectorExtractDynamic, args),
            },
            Op::InsertElement => match self.constant_lane(inst, 2) {
                Some(lane) => self.insert(inst, lane),
                None => self.forward(inst, Opcode::VectorInsertDynamic, args),
            },
            Op::ShuffleVector => {
                let vectors = self.ids::<2>(inst).map(Operand::from);
                let mask = func.shuffle_mask(inst).map(|lane| u64::from(lane.unwrap_or(UNDEFINED_COMPONENT)).into());
                self.define(inst, Opcode::VectorShuffle, &vectors.into_iter().chain(mask).collect::<OperandList<'_>>());
            }
            Op::Alloca(_, align) => {
                self.define(inst, Opcode::Variable, operands!["Function"]);
                let (variable, ty) = (self.id(inst), self.pointee(inst));
                self.emitter.align(variable, ty, align);
            }
            Op::Gep(stepped) => self.access_chain(inst, stepped),
            Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) | Op::CmpXchg(access) => {
                self.access(inst, access);
            }
            Op::Fence(ordering, scope) => self.fence(ordering, scope),
            Op::Call(callee) => {
                let function = self.emitter.functions[callee].expect("a function that is called has an id");
                let mut operands = OperandList::from_slice(operands![function]);
                for (&arg, param) in args.iter().zip(&self.emitter.module.functions[callee].params) {
                    operands.push(self.operand(arg, self.emitter.pointees.of(callee, param.value)).into());
                }
                self.define(inst, Opcode::FunctionCall, &operands);
            }
            Op::Intrinsic(intrinsic) => self.intrinsic(inst, intrinsic),
            op if op.is_terminator() => self.terminator(inst),
            op => unreachable!("{op:?} is gone after legalisation"),
        }
    }

    fn constant_lane(&self, inst: Value, position: usize) -> Option<u64> {
        let lanes = self.func.ty(self.func.arg(inst, 0)).lanes();
        self.func.as_bits(self.func.arg(inst, position)).filter(|&lane| lane < lanes.into())
    }

    fn extract(&mut self, inst: Value, index: u64) {
        let [whole] = self.ids(inst);
        self.define(inst, Opcode::CompositeExtract, operands![whole, index]);
    }

    fn insert(&mut self, inst: Value, index: u64) {
        let [whole, member] = self.func.operands(inst).map(|arg| self.operand(arg, Type::I8));
        self.define(inst, Opcode::CompositeInsert, operands![member, whole, index]);
    }

    fn binary(&mut self, inst: Value, op: BinaryOp) {
        let (func, [left, right]) = (self.func, self.func.operands(inst));
        let is_logic = func.ty(inst).scalar() == Type::BOOL;
        let opcode = match op {
            BinaryOp::Xor if func.as_int(right) == Some(-1) => {
                return self.forward(inst, if is_logic { Opcode::LogicalNot } else { Opcode::Not }, &[left]);
            }
            BinaryOp::Sub if func.as_int(left) == Some(0) => return self.forward(inst, Opcode::SNegate, &[right]),
            BinaryOp::FDiv if extended::may_be_coarse(func, inst) => {
                return match func.as_float(left) {
                    Some(1.0) => self.call_library(inst, "native_recip", &[right]),
                    _ => self.call_library(inst, "native_divide", &[left, right]),
                };
            }
            BinaryOp::And if is_logic => Opcode::LogicalAnd,
            BinaryOp::Or if is_logic => Opcode::LogicalOr,
            BinaryOp::Xor if is_logic => Opcode::LogicalNotEqual,
            _ => BINARY[op as usize],
        };
        self.forward(inst, opcode, &[left, right]);
        let allowed = FAST_MATH.iter().filter(|&&(flags, _)| op.is_float() && func.flags(inst).contains(flags));
        if let Some(mode) = allowed.map(|&(_, word)| word.to_owned()).reduce(|mode, word| mode + "|" + &word) {
            let id = self.id(inst);
            self.emitter.decorate(operands![id, "FPFastMathMode", &*mode]);
        }
    }

    fn compare_integers(&mut self, inst: Value, predicate: IntPredicate) {
        let args @ [left, right] = self.func.operands(inst);
        let (opcode, index) = (INTEGER_COMPARISONS[predicate as usize], predicate as usize);
        match self.func.ty(left).scalar() {
            Type::Ptr(_) if self.emitter.has_1_4 && predicate.is_equality() => {
                let pointee = self.pointee(if self.func.op(left).is_constant() { right } else { left });
                let [left, right] = args.map(|arg| self.operand(arg, pointee));
                self.define(inst, [Opcode::PtrEqual, Opcode::PtrNotEqual][index], operands![left, right]);
            }
            Type::Ptr(_) => {
                let [left, right] = args.map(|arg| self.address_of(arg));
                self.define(inst, opcode, operands![left, right]);
            }
            _ => self.forward(inst, opcode, &args),
        }
    }

    fn cast(&mut self, inst: Value, op: CastOp) {
        let opcode = match op {
            CastOp::Trunc | CastOp::ZExt => Opcode::UConvert,
            CastOp::SExt => Opcode::SConvert,
            CastOp::FpTrunc | CastOp::FpExt => Opcode::FConvert,
            CastOp::FpToUi => Opcode::ConvertFToU,
            CastOp::FpToSi => Opcode::ConvertFToS,
            CastOp::UiToFp => Opcode::ConvertUToF,
            CastOp::SiToFp => Opcode::ConvertSToF,
            CastOp::PtrToInt => Opcode::ConvertPtrToU,
            CastOp::IntToPtr => Opcode::ConvertUToPtr,
            CastOp::Bitcast => Opcode::Bitcast,
            CastOp::AddrSpaceCast => return self.change_space(inst),
        };
        let [value] = self.ids(inst);
        self.define(inst, opcode, operands![value]);
    }

    fn terminator(&mut self, inst: Value) {
        let func = self.func;
        self.pay_phi_casts();
        let targets: smallvec::SmallVec<[Id; 4]> = func.targets(inst).iter().map(|&block| self.label(block)).collect();
        match (func.op(inst), func.args(inst), &targets[..]) {
            (Op::Branch, &[condition], &[if_true, if_false]) if if_true != if_false => {
                let condition = self.id(condition);
                self.write(Opcode::BranchConditional, operands![condition, if_true, if_false]);
            }
            (Op::Switch, [selector, cases @ ..], [default, targets @ ..]) => {
                let mut operands = OperandList::from_slice(operands![self.id(*selector), *default]);
                for (&case, &target) in cases.iter().zip(targets) {
                    operands.extend_from_slice(operands![func.as_bits(case).expect("a case is a constant"), target]);
                }
                self.write(Opcode::Switch, &operands);
            }
            (_, _, &[target, ..]) => self.write(Opcode::Branch, operands![target]),
            (Op::Return, &[value], _) => {
                let value = self.operand(value, self.emitter.pointees.of_result(self.id));
                self.write(Opcode::ReturnValue, operands![value]);
            }
            (Op::Return, ..) => self.write(Opcode::Return, &[]),
            _ => self.write(Opcode::Unreachable, &[]),
        }
    }
}

/// There is no such table for integers: where the IR's promise not to wrap is broken, as it may be in code that was
/// moved out of a branch, only the result is lost, but in SPIR-V all behaviour would be undefined.
const FAST_MATH: [(Flags, &str); 5] = [
    (Flags::NO_NANS, "NotNaN"),
    (Flags::NO_INFINITIES, "NotInf"),
    (Flags::NO_SIGNED_ZEROS, "NSZ"),
    (Flags::ALLOW_RECIPROCAL, "AllowRecip"),
    (Flags::FAST, "Fast"),
];

/// In the order of [`BinaryOp`].
const BINARY: [Opcode; 17] = {
    use Opcode::*;
    [
        IAdd,
        ISub,
        IMul,
        UDiv,
        SDiv,
        UMod,
        SRem,
        ShiftLeftLogical,
        ShiftRightLogical,
        ShiftRightArithmetic,
        BitwiseAnd,
        BitwiseOr,
        BitwiseXor,
        FAdd,
        FSub,
        FMul,
        FDiv,
    ]
};

/// In the order of [`IntPredicate`].
const INTEGER_COMPARISONS: [Opcode; 10] = {
    use Opcode::*;
    [
        IEqual,
        INotEqual,
        UGreaterThan,
        UGreaterThanEqual,
        ULessThan,
        ULessThanEqual,
        SGreaterThan,
        SGreaterThanEqual,
        SLessThan,
        SLessThanEqual,
    ]
};

/// In the order of [`FloatPredicate`], without `false` and `true`.
const FLOAT_COMPARISONS: [Opcode; 14] = {
    use Opcode::*;
    [
        FOrdEqual,
        FOrdGreaterThan,
        FOrdGreaterThanEqual,
        FOrdLessThan,
        FOrdLessThanEqual,
        FOrdNotEqual,
        Ordered,
        Unordered,
        FUnordEqual,
        FUnordGreaterThan,
        FUnordGreaterThanEqual,
        FUnordLessThan,
        FUnordLessThanEqual,
        FUnordNotEqual,
    ]
};
