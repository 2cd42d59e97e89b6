//! Images as textures, and samplers as sampler states.
//!
//! Argument number i is at register i of its class. A shader cannot define a sampler, so a literal
//! one is bound in space 1, at the register whose number is its `CLK_` bits. It is bound as one that
//! takes normalised coordinates, which every device has, and the shader scales the others.

use ir::{
    Addressing, BinaryOp, CastOp, Function, ImageAccess, ImageDimension, ImageType, Intrinsic, Module, Name, Op,
    Operands, Result, Rewrite, SamplerBits, Type, Value, bail,
};

use crate::lowering::Lowering;
use crate::operations::Operation;
use crate::resources::{Class, Contents, Kind, Resource};

const LITERAL_SAMPLER_SPACE: u32 = 1;

fn literal_bits(func: &Function, sampler: Value) -> Option<SamplerBits> {
    (func.op(sampler) == Op::Intrinsic(Intrinsic::Sampler)).then(|| SamplerBits(func.constant_arg(sampler, 0)))
}

/// Gives the `CLK_` bits that the host put in the launch buffer for a sampler argument.
const SAMPLER_BITS: &str = "dx.op.samplerBits";

/// A shader cannot ask a sampler what it does, so the launch buffer says. Where it says 0, coordinates stay as they are.
pub(crate) fn snap_to_texels(module: &mut Module) -> Result {
    const NEAREST: i64 = 0x10;
    const NORMALIZED: i64 = 0x1;
    const ADDRESSING: i64 = 0xe;
    const REPEATED: i64 = 0x6;
    const MIRRORED: i64 = 0x8;
    passes::snap_to_texels(module, &mut |sampler, module| {
        let callee = module.find_function(SAMPLER_BITS).unwrap_or_else(|| {
            let mut declaration = Function::new(SAMPLER_BITS.into(), Type::I32);
            declaration.add_param(Type::Sampler);
            declaration.attributes.effects = ir::Effects::None;
            module.functions.push(declaration)
        });
        let bits = sampler.emitter.push(Op::Call(callee), Type::I32, &[sampler]);
        passes::SamplerFacts {
            is_nearest: (bits & NEAREST).ne(0),
            is_normalized: (bits & NORMALIZED).ne(0),
            is_repeated: (bits & ADDRESSING).eq(REPEATED),
            is_mirrored: (bits & ADDRESSING).eq(MIRRORED),
        }
    })
}

/// Whether an instruction asks for a sampler's bits.
pub(crate) fn asks_about_sampler(func: &Function, inst: Value, module: &Module) -> bool {
    matches!(func.op(inst), Op::Call(callee) if &*module.functions[callee].name == SAMPLER_BITS)
}

/// Whether a sample is of one texel, at integer coordinates that at most need clamping.
pub(crate) fn is_texel_fetch(func: &Function, sample: Value) -> bool {
    let [_, sampler, coordinates] = func.operands(sample);
    func.ty(coordinates).is_int()
        && literal_bits(func, sampler)
            .is_some_and(|bits| matches!(bits.addressing(), Addressing::Undefined | Addressing::ClampToEdge))
}

impl Lowering<'_, '_> {
    pub(crate) fn image_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Rewrite> {
        let (ty, args) = (self.ty(inst), self.copy_args(inst));
        // A literal sampler stays until its uses have read it.
        let Type::Image(image) = self.ty(args[0]) else { return Ok(Rewrite::Keep) };
        let texel = match intrinsic {
            Intrinsic::ImageFormat | Intrinsic::ImageOrder => {
                let (_, index) = self.argument(args[0], "image")?;
                let byte =
                    self.interface.argument_offsets[index as usize].expect("an image that is asked about has a place");
                let code = self.launch_word(byte / 4 + u64::from(intrinsic == Intrinsic::ImageOrder));
                return Ok(Rewrite::Replace(self.resize(code, ty, false)));
            }
            Intrinsic::ImageSize => {
                let handle = self.texture(args[0], image, Contents::Unstated)?;
                let sizes = self.dimensions(handle, image);
                let size =
                    self.field(sizes, self.constant_arg(inst, 1).min(u64::from(image.coordinates()) - 1) as usize);
                return Ok(Rewrite::Replace(self.resize(size, ty, false)));
            }
            Intrinsic::ImageWrite => self.ty(args[2]).scalar(),
            _ => ty.scalar(),
        };
        let (overload, is_buffer) =
            (if texel.is_float() { Type::Float } else { texel }, image.dimension == ImageDimension::Buffer);
        let signed = self.constant_arg(inst, args.len() - 1) == 1;
        let handle = self.texture(args[0], image, Contents::Texels { ty: overload.by(4), signed })?;
        let coordinates = args[if intrinsic == Intrinsic::ImageSample { 2 } else { 1 }];
        let mut coordinates: Operands = (0..image.coordinates()).map(|lane| self.lane(coordinates, lane)).collect();
        let result = match intrinsic {
            Intrinsic::ImageWrite => {
                let mut operands = Operands::from_slice(&[handle]);
                operands.extend(self.padded(&coordinates, if is_buffer { 2 } else { 3 }));
                for lane in 0..4 {
                    let channel = self.lane(args[2], lane);
                    operands.push(self.cast(CastOp::FpExt, channel, overload));
                }
                operands.push(self.byte(0b1111));
                self.call(
                    if is_buffer { Operation::BufferStore } else { Operation::TextureStore },
                    overload,
                    &operands,
                );
                return Ok(Rewrite::Remove);
            }
            Intrinsic::ImageSample if !is_texel_fetch(self, inst) => {
                self.sample(handle, image, args[1], &coordinates, overload)?
            }
            _ => {
                if intrinsic == Intrinsic::ImageSample
                    && literal_bits(self, args[1]).is_some_and(|bits| bits.addressing() == Addressing::ClampToEdge)
                {
                    self.clamp_to_edge(handle, image, &mut coordinates);
                }
                self.fetch(handle, image, &coordinates, overload)
            }
        };
        let channel = |index| {
            let channel = self.field(result, index);
            self.cast(CastOp::FpTrunc, channel, texel)
        };
        let channels: Operands = (0..ty.lanes().into()).map(channel).collect();
        Ok(Rewrite::Replace(if ty.is_vector() { self.compose(ty, &channels) } else { channels[0] }))
    }

    pub(crate) fn sampler_bits(&mut self, sampler: Value) -> Result<Value> {
        let (_, index) = self.argument(sampler, "sampler")?;
        let byte = self.interface.argument_offsets[index as usize].expect("a sampler that is asked about has a place");
        Ok(self.launch_word(byte / 4))
    }

    /// The name and the register of an image or sampler argument.
    fn argument(&self, value: Value, fallback: &str) -> Result<(Name, u32)> {
        let Op::Param(index) = self.op(value) else {
            bail!(self.place_of_error(), "DXIL cannot choose between images or samplers while it runs")
        };
        Ok((self.name_of(value).cloned().unwrap_or_else(|| fallback.into()), index))
    }

    /// `texels` are what this use reads or writes.
    fn texture(&mut self, value: Value, image: ImageType, texels: Contents) -> Result<Value> {
        let (name, register) = self.argument(value, "image")?;
        let kind = match (image.dimension, image.arrayed) {
            _ if image.multisampled => bail!(self.place_of_error(), "multisampled images are not supported in DXIL"),
            (ImageDimension::One, false) => Kind::Texture1D,
            (ImageDimension::One, true) => Kind::Texture1DArray,
            (ImageDimension::Two, false) => Kind::Texture2D,
            (ImageDimension::Two, true) => Kind::Texture2DArray,
            (ImageDimension::Three, _) => Kind::Texture3D,
            (ImageDimension::Buffer, _) => Kind::TypedBuffer,
        };
        let class = if image.access == ImageAccess::Read { Class::Srv } else { Class::Uav };
        let id = self.bind(Resource::new(name, class, kind, register));
        // One that is read both as floats and as integers keeps the first type.
        if let contents @ Contents::Unstated = &mut self.interface.resources[id].contents {
            *contents = texels;
        }
        Ok(self.handle(id))
    }

    /// Only a texture that is sampled has levels of detail.
    fn level(&mut self, image: ImageType) -> Value {
        let has_levels = image.access == ImageAccess::Read && image.dimension != ImageDimension::Buffer;
        if has_levels { self.i32(0) } else { self.unused(Type::I32) }
    }

    fn dimensions(&mut self, handle: Value, image: ImageType) -> Value {
        let level = if image.dimension == ImageDimension::Buffer { self.unused(Type::I32) } else { self.i32(0) };
        self.call(Operation::GetDimensions, Type::Void, &[handle, level])
    }

    fn clamp_to_edge(&mut self, handle: Value, image: ImageType, coordinates: &mut [Value]) {
        let (sizes, zero) = (self.dimensions(handle, image), self.i32(0));
        for (axis, coordinate) in coordinates.iter_mut().enumerate() {
            let size = self.field(sizes, axis);
            let last = self.binary_imm(BinaryOp::Add, size, -1);
            let above = self.call(Operation::IMax, Type::I32, &[*coordinate, zero]);
            *coordinate = self.call(Operation::IMin, Type::I32, &[above, last]);
        }
    }

    fn normalize(&mut self, handle: Value, image: ImageType, coordinates: &mut [Value]) {
        let sizes = self.dimensions(handle, image);
        for (axis, coordinate) in coordinates.iter_mut().enumerate() {
            let size = self.field(sizes, axis);
            let size = self.cast(CastOp::UiToFp, size, Type::Float);
            *coordinate = self.binary(BinaryOp::FDiv, *coordinate, size);
        }
    }

    fn fetch(&mut self, handle: Value, image: ImageType, coordinates: &[Value], overload: Type) -> Value {
        self.interface.loads_wide_texels |= image.access != ImageAccess::Read;
        if image.dimension == ImageDimension::Buffer {
            let unused = self.unused(Type::I32);
            return self.call(Operation::BufferLoad, overload, &[handle, coordinates[0], unused]);
        }
        let mut operands = Operands::from_slice(&[handle, self.level(image)]);
        operands.extend(self.padded(coordinates, 6));
        self.call(Operation::TextureLoad, overload, &operands)
    }

    fn sample(
        &mut self,
        handle: Value,
        image: ImageType,
        sampler: Value,
        coordinates: &[Value],
        overload: Type,
    ) -> Result<Value> {
        if image.access != ImageAccess::Read || image.dimension == ImageDimension::Buffer {
            bail!(self.place_of_error(), "DXIL can only sample a texture that is read-only");
        }
        let literal = literal_bits(self, sampler);
        let ((name, register), space) = match literal {
            Some(bits) => (("literal_sampler".into(), bits.normalized().0 as u32), LITERAL_SAMPLER_SPACE),
            None => (self.argument(sampler, "sampler")?, 0),
        };
        let sampler = self.bind(Resource { space, ..Resource::new(name, Class::Sampler, Kind::Sampler, register) });
        let axes = coordinates.len() - usize::from(image.arrayed);
        let to_float = |(axis, &coordinate): (usize, &Value)| {
            if self.ty(coordinate).is_float() {
                return coordinate;
            }
            // An integer names a texel's centre, or a layer.
            let (corner, half) = (self.cast(CastOp::SiToFp, coordinate, Type::Float), self.float(Type::Float, 0.5));
            if axis < axes { self.binary(BinaryOp::FAdd, corner, half) } else { corner }
        };
        let mut coordinates: Operands = coordinates.iter().enumerate().map(to_float).collect();
        if literal.is_some_and(|bits| !bits.is_normalized()) {
            self.normalize(handle, image, &mut coordinates[..axes]);
        }
        let (mut operands, zero) = (Operands::from_slice(&[handle, self.handle(sampler)]), self.i32(0));
        operands.extend(self.padded(&coordinates, 4));
        operands.extend(self.padded(&[zero; 3][..axes], 3));
        operands.push(self.zero(Type::Float));
        Ok(self.call(Operation::SampleLevel, overload, &operands))
    }
}
