//! Intrinsics: OpenCL's library and the built-in variables.

use ir::{AddressSpace, Function, Intrinsic, Op, Traits, Type, Value};

use super::{Body, groups};
use crate::extended;
use crate::layout::is_arithmetic;
use crate::opcodes::Opcode;
use crate::writer::{Id, OperandList, operands};

/// Whether SPIR-V has an instruction for an intrinsic or `frem`.
pub(crate) fn is_native(func: &Function, inst: Value) -> bool {
    match func.op(inst) {
        Op::Intrinsic(Intrinsic::GroupFold) => groups::fold_opcode(func, inst).is_some(),
        Op::Intrinsic(intrinsic) if !intrinsic.traits().contains(Traits::LANEWISE) => true,
        // Few runtimes have their library for `half`. Legalisation does these in `float`.
        op if func.ty(inst).scalar() == Type::Half => {
            matches!(op, Op::Intrinsic(Intrinsic::FAbs | Intrinsic::FMin | Intrinsic::FMax | Intrinsic::FMulAdd))
        }
        _ => {
            let lane = func.ty(inst).scalar();
            is_arithmetic(lane) && lane != Type::BOOL && extended::instruction(func, inst).is_some()
        }
    }
}

fn built_in_name(intrinsic: Intrinsic) -> Option<&'static str> {
    Some(match intrinsic {
        Intrinsic::GlobalId => "GlobalInvocationId",
        Intrinsic::LocalId => "LocalInvocationId",
        Intrinsic::GroupId => "WorkgroupId",
        Intrinsic::GlobalSize => "GlobalSize",
        Intrinsic::LocalSize => "WorkgroupSize",
        Intrinsic::EnqueuedLocalSize => "EnqueuedWorkgroupSize",
        Intrinsic::GroupCount => "NumWorkgroups",
        Intrinsic::GlobalOffset => "GlobalOffset",
        Intrinsic::Dimensions => "WorkDim",
        Intrinsic::SubGroupLocalId => "SubgroupLocalInvocationId",
        Intrinsic::SubGroupId => "SubgroupId",
        Intrinsic::SubGroupSize => "SubgroupSize",
        Intrinsic::SubGroupMaxSize => "SubgroupMaxSize",
        Intrinsic::EnqueuedSubGroupCount => "NumEnqueuedSubgroups",
        Intrinsic::SubGroupCount => "NumSubgroups",
        _ => return None,
    })
}

impl Body<'_, '_> {
    pub(super) fn intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) {
        match intrinsic {
            _ if self.pairs.partner(inst).is_some() => {}
            Intrinsic::Barrier => self.barrier(inst),
            Intrinsic::NarrowPointer => self.narrow_pointer(inst),
            Intrinsic::MemCopy => self.copy_memory(inst),
            Intrinsic::GroupFold => self.group_fold(inst),
            Intrinsic::GroupRead => self.group_read(inst),
            Intrinsic::ReadFirst => self.read_first(inst),
            Intrinsic::Ballot => self.ballot(inst),
            Intrinsic::Sampler => self.sampler(inst),
            Intrinsic::ImageSample | Intrinsic::ImageRead => self.read_image(inst),
            Intrinsic::ImageWrite => {
                let [image, coordinates, texel] = self.ids(inst);
                self.write(Opcode::ImageWrite, operands![image, coordinates, texel]);
            }
            Intrinsic::ImageSize => self.image_size(inst),
            Intrinsic::ImageFormat | Intrinsic::ImageOrder => self.image_channels(inst, intrinsic),
            _ => match built_in_name(intrinsic) {
                Some(name) => self.read_built_in(inst, name),
                None => self.extended_instruction(inst),
            },
        }
    }

    pub(super) fn extended_instruction(&mut self, inst: Value) {
        let func = self.func;
        let (name, prefix) = extended::instruction(func, inst).expect("other intrinsics are expanded");
        let args = &func.args(inst)[usize::from(name == "rotate")..];
        if name == "printf" && func.ty(args[0]) != Type::Ptr(AddressSpace::Constant) {
            self.emitter.out.refuse("the format of 'printf' must be in constant memory".into());
        }
        let coarse = prefix.map(|prefix| format!("{prefix}{name}"));
        self.call_library(inst, coarse.as_deref().unwrap_or(name), args);
    }

    /// Writes a sum together with the 24-bit product that is one of its operands.
    pub(super) fn multiply_add(&mut self, sum: Value, product: Value) {
        let ([left, right], [x, y]) = (self.func.operands(sum), self.func.operands(product));
        let name = if self.func.op(product) == Op::Intrinsic(Intrinsic::SMul24) { "s_mad24" } else { "u_mad24" };
        self.call_library(sum, name, &[x, y, if left == product { right } else { left }]);
    }

    pub(super) fn call_library(&mut self, inst: Value, name: &str, args: &[Value]) {
        let mut operands = OperandList::from_slice(operands![self.emitter.library(), name]);
        operands.extend(args.iter().map(|&arg| self.operand(arg, Type::I8).into()));
        let natural = if name == "printf" { Type::I32 } else { self.func.ty(inst) };
        self.define_resized(inst, natural, Opcode::ExtInst, &operands);
    }

    fn read_built_in(&mut self, inst: Value, name: &'static str) {
        if self.func.args(inst).is_empty() {
            let variable = self.built_in(name, Type::I32);
            return self.define_resized(inst, Type::I32, Opcode::Load, operands![variable]);
        }
        let (triple, dimension) = (self.load_triple(name), self.func.constant_arg(inst, 0));
        self.define_resized(inst, self.emitter.size_type(), Opcode::CompositeExtract, operands![triple, dimension]);
    }

    /// The value of a built-in variable that has a `size_t` for each dimension.
    pub(super) fn load_triple(&mut self, name: &'static str) -> Id {
        let ty = self.emitter.size_type().by(3);
        let variable = self.built_in(name, ty);
        if let Some(&(_, value)) = self.loaded.iter().find(|&&(loaded, _)| loaded == variable) {
            return value;
        }
        let value = self.step(ty, Opcode::Load, operands![variable]);
        self.loaded.push((variable, value));
        value
    }

    fn built_in(&mut self, name: &'static str, ty: Type) -> Id {
        let emitter = &mut *self.emitter;
        let known = emitter.built_ins.iter().find(|&&(known, _)| known == name).map(|&(_, variable)| variable);
        let variable = known.unwrap_or_else(|| {
            let ty = emitter.ty(ty);
            let pointer = emitter.once(Opcode::TypePointer, &[ty], &[], &mut |emitter| emitter.pointer_to("Input", ty));
            let variable = emitter.global(name, Opcode::Variable, operands![pointer, "Input"]);
            emitter.decorate(operands![variable, "BuiltIn", name]);
            emitter.decorate(operands![variable, "Constant"]);
            emitter.built_ins.push((name, variable));
            variable
        });
        if !emitter.inputs[self.id].contains(&variable) {
            emitter.inputs[self.id].push(variable);
        }
        variable
    }
}
