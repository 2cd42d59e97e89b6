//! Images and samplers.

use ir::{ImageDimension, Intrinsic, Op, SamplerBits, Type, Value};

use super::Body;
use crate::opcodes::Opcode;
use crate::writer::{OperandList, operands};

/// The first of OpenCL's `CLK_` constants for a channel's order and for its data type. SPIR-V counts from 0.
const CLK_R: u64 = 0x10B0;
const CLK_SNORM_INT8: u64 = 0x10D0;

impl Body<'_, '_> {
    pub(super) fn sampler(&mut self, inst: Value) {
        let (ty, bits) = (self.emitter.ty(Type::Sampler), SamplerBits(self.func.constant_arg(inst, 0)));
        let addressing = ["None", "ClampToEdge", "Clamp", "Repeat", "RepeatMirrored"][bits.addressing() as usize];
        let (is_normalized, filter) =
            (u64::from(bits.is_normalized()), if bits.is_linear() { "Linear" } else { "Nearest" });
        let sampler = self.emitter.once(Opcode::ConstantSampler, &[], &[bits.0], &mut |emitter| {
            emitter.global("literal_sampler", Opcode::ConstantSampler, operands![ty, addressing, is_normalized, filter])
        });
        self.values[inst] = Some(sampler);
    }

    pub(super) fn read_image(&mut self, inst: Value) {
        let func = self.func;
        if func.op(inst) == Op::Intrinsic(Intrinsic::ImageRead) {
            let [image, coordinates] = self.ids(inst);
            return self.define(inst, Opcode::ImageRead, operands![image, coordinates]);
        }
        let ([image, sampler, coordinates], image_type) = (self.ids(inst), self.emitter.ty(func.ty(func.arg(inst, 0))));
        let pair_type = self
            .emitter
            .declare(Opcode::TypeSampledImage, &[image_type], &|out| format!("sampled_{}", out.name(image_type)));
        let (pair, level) = (self.emitter.out.new_id(None), self.emitter.scalar(Type::Float, 0));
        self.write_as(pair, pair_type, Opcode::SampledImage, operands![image, sampler]);
        let operands = operands![pair, coordinates, "Lod", level];
        if func.ty(inst).is_vector() {
            return self.define(inst, Opcode::ImageSampleExplicitLod, operands);
        }
        let texel = self.step(func.ty(inst).by(4), Opcode::ImageSampleExplicitLod, operands);
        self.define(inst, Opcode::CompositeExtract, operands![texel, 0]);
    }

    pub(super) fn image_size(&mut self, inst: Value) {
        let Type::Image(image) = self.func.ty(self.func.arg(inst, 0)) else { unreachable!("the operand is an image") };
        let mut operands = OperandList::from_slice(operands![self.ids::<1>(inst)[0]]);
        let mut opcode = Opcode::ImageQuerySize;
        if image.dimension != ImageDimension::Buffer && !image.multisampled {
            opcode = Opcode::ImageQuerySizeLod;
            operands.push(self.emitter.uint(0).into());
        }
        let count = image.coordinates();
        if count == 1 {
            return self.define_resized(inst, Type::I32, opcode, &operands);
        }
        let sizes = self.step(Type::I32.by(count), opcode, &operands);
        let axis = self.func.constant_arg(inst, 1).min(u64::from(count) - 1);
        self.define_resized(inst, Type::I32, Opcode::CompositeExtract, operands![sizes, axis]);
    }

    pub(super) fn image_channels(&mut self, inst: Value, query: Intrinsic) {
        let (opcode, first) = match query {
            Intrinsic::ImageOrder => (Opcode::ImageQueryOrder, CLK_R),
            _ => (Opcode::ImageQueryFormat, CLK_SNORM_INT8),
        };
        let [image] = self.ids(inst);
        let (index, first) = (self.step(Type::I32, opcode, operands![image]), self.emitter.uint(first));
        self.define_resized(inst, Type::I32, Opcode::IAdd, operands![index, first]);
    }
}
