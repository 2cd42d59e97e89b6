//! Images and samplers, from HSAIL's `IMAGE` extension.

use ir::{ImageDimension, ImageType, Intrinsic, Result, SamplerBits, Type, Value};

use super::Selector;
use super::operands::{Held, Typed, vector, vector_modifier};
use super::variables::image_type;
use crate::machine::{Address, Operand, Operands, Segment};
use crate::opcodes::Opcode;

fn geometry(image: ImageType) -> String {
    let dimension = match image.dimension {
        ImageDimension::One => "1d",
        ImageDimension::Two => "2d",
        ImageDimension::Three => "3d",
        ImageDimension::Buffer => "1db",
    };
    format!("_{dimension}{}{}", if image.arrayed { "a" } else { "" }, if image.depth { "depth" } else { "" })
}

impl Selector<'_, '_> {
    pub(super) fn image_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Option<Held>> {
        let (func, args) = (self.func, self.func.args(inst));
        self.scope.uses_images = true;
        let Type::Image(image) = func.ty(args[0]) else {
            return Ok(Some(self.sampler(SamplerBits(func.constant_arg(inst, 0)))));
        };
        if image.multisampled {
            return self.refuse("HSAIL has no multisampled images");
        }
        let (handle, geometry, kind) =
            (Operand::Register(self.register(args[0])), geometry(image), image_type(image.access));
        let ty = if intrinsic == Intrinsic::ImageWrite { func.ty(args[2]) } else { func.ty(inst) };
        let sign = if func.as_int(args[args.len() - 1]) == Some(1) { 's' } else { 'u' };
        let (lanes, texel) = (usize::from(ty.lanes()), self.typed(sign, ty.scalar()));
        let suffix = |coordinate: Typed| format!("{}{geometry}{texel}_{kind}{coordinate}", vector_modifier(lanes));
        let query = |this: &mut Self, what: &str| {
            this.produce(Opcode::QueryImage, format!("{geometry}_{what}_u32_{kind}"), 32, &[handle])
        };
        let answer = match intrinsic {
            Intrinsic::ImageWrite => {
                let mut operands = self.lanes(args[2], ty.lanes());
                operands.push(handle);
                operands.extend(self.lanes(args[1], image.coordinates()));
                self.push(Opcode::StImage, suffix(Typed('u', 32)), 0, &operands);
                return Ok(None);
            }
            Intrinsic::ImageSample | Intrinsic::ImageRead => {
                let (mut sources, coordinates) = (Operands::from_slice(&[handle]), args[args.len() - 2]);
                let (mut opcode, mut coordinate) = (Opcode::LdImage, Typed('u', 32));
                if intrinsic == Intrinsic::ImageSample {
                    (opcode, coordinate) = (Opcode::RdImage, self.typed('s', func.ty(coordinates).scalar()));
                    sources.push(Operand::Register(self.register(args[1])));
                }
                sources.extend(self.lanes(coordinates, image.coordinates()));
                let channels = self.produce_many(opcode, suffix(coordinate), (lanes, 32), &sources);
                let channels: Vec<Held> = channels.into_iter().map(Held::Scalar).collect();
                return Ok(if ty.is_vector() {
                    Some(Held::Members(channels.into()))
                } else {
                    channels.into_iter().next()
                });
            }
            Intrinsic::ImageSize => {
                query(self, ["width", "height", "depth", "array"][func.constant_arg(inst, 1) as usize & 3])
            }
            Intrinsic::ImageFormat => {
                let code = query(self, "channeltype");
                self.translate(code, "channel_types", ir::HSA_CHANNEL_TYPES)
            }
            _ => {
                let code = query(self, "channelorder");
                self.translate(code, "channel_orders", ir::HSA_CHANNEL_ORDERS)
            }
        };
        Ok(Some(Held::Scalar(self.resize(answer, 32, self.width(ty)))))
    }

    /// The first lanes of a vector, or a scalar.
    fn lanes(&mut self, value: Value, count: u16) -> Operands {
        let ty = self.func.ty(value);
        let lane = |index| {
            let held = if ty.is_vector() { self.member_of(value, index) } else { self.hold(value) };
            self.materialize(&held, ty.scalar())
        };
        vector(&(0..count.into()).map(lane).collect::<Operands>())
    }

    fn sampler(&mut self, bits: SamplerBits) -> Held {
        const MODES: [&str; 5] = ["undefined", "clamp_to_edge", "clamp_to_border", "repeat", "mirrored_repeat"];
        let coordinates = if bits.is_normalized() { "normalized" } else { "unnormalized" };
        let (filter, addressing) =
            (if bits.is_linear() { "linear" } else { "nearest" }, MODES[bits.addressing() as usize]);
        let value = format!(" = samp(coord = {coordinates}, filter = {filter}, addressing = {addressing})");
        let address = Address::of(self.scope.literal("samp", "sampler", value));
        Held::Scalar(self.produce(Opcode::Ld, "_readonly_samp".into(), 64, &[Operand::Address(address)]))
    }

    /// Turns one of HSAIL's codes into OpenCL's, through a table.
    fn translate(&mut self, code: Operand, name: &str, (first, table): (u64, &[u8])) -> Operand {
        let entries: Vec<String> = table.iter().map(|&entry| (first + u64::from(entry)).to_string()).collect();
        let variable = self.scope.literal("u16", name, format!("[{}] = u16[]({})", table.len(), entries.join(", ")));
        let offset = self.compute(Opcode::Shl, Typed('u', 32), &[code, Operand::u32(1)]);
        let register = self.resize(offset, 32, self.scope.address_width(Segment::Readonly)).register();
        let address = Address { register, ..Address::of(variable) };
        self.produce(Opcode::Ld, "_readonly_align(2)_u16".into(), 32, &[Operand::Address(address)])
    }
}
