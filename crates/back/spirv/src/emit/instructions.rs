//! Blocks, control flow, and the choice of what writes each instruction.

use ir::{BinaryOp, Block, Op, Type, Value};

use super::Body;
use crate::limits;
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
                let count = allocas.inspect(|&inst| self.instruction(inst)).count();
                if let Err(message) = limits::check_locals(count) {
                    self.emitter.out.refuse(message);
                }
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
    pub(super) fn forward(&mut self, inst: Value, opcode: Opcode, args: &[Value]) {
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
            Op::FCmp(predicate) => self.compare_floats(inst, predicate),
            Op::Cast(_) if self.pairs.partner(inst).is_some() => {}
            Op::Cast(op) => self.cast(inst, op),
            Op::Select => {
                if matches!(func.ty(inst), Type::Image(_) | Type::Sampler | Type::Event) {
                    self.emitter.out.refuse("SPIR-V cannot choose between images, samplers or events".into());
                }
                let [condition, if_true, if_false] =
                    func.operands(inst).map(|arg| self.operand(arg, self.pointee(inst)));
                self.define(inst, Opcode::Select, operands![condition, if_true, if_false]);
            }
            Op::Phi => {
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
