//! Image instructions, for OpenCL's images and for the `llvm.amdgcn.image.*` builtins.
//!
//! As in ROCm, an OpenCL image is a pointer to its descriptor, which its channels' type and order follow.

use std::fmt::Write;

use ir::{ImageDimension, ImageType, Intrinsic, Result, Type, Value, bail};

use super::Selector;
use super::address::Address;
use super::buffer::atomic_action;
use crate::mir::Opcode::{Image, VCvtF32I32, VRndneF32};
use crate::mir::{Action, Bank, Marks, Memory, Mode, Operand, Options, Segment, Word, Words};
use crate::{Features, Generation};

/// Each shape: the builtins' name, the assembler's, and whether it has layers.
const SHAPES: [(&str, &str, bool); 8] = [
    ("1d", "1D", false),
    ("2d", "2D", false),
    ("3d", "3D", false),
    ("cube", "CUBE", true),
    ("1darray", "1D_ARRAY", true),
    ("2darray", "2D_ARRAY", true),
    ("2dmsaa", "2D_MSAA", false),
    ("2darraymsaa", "2D_MSAA_ARRAY", true),
];

#[derive(Default)]
struct Request {
    /// The mnemonic after `image_`.
    operation: String,
    /// An index into [`SHAPES`].
    shape: usize,
    channels: u32,
    data: Words,
    coordinates: Words,
    image: Words,
    sampler: Words,
    is_unnormalized: bool,
    /// 1 for `glc`, 2 for `slc`.
    policy: u32,
    results: usize,
}

/// The descriptor of the sampler with these `CLK_` bits.
fn sampler_descriptor(bits: u32) -> [u32; 4] {
    const WRAP: u32 = 0;
    const MIRROR: u32 = 1;
    const LAST_TEXEL: u32 = 2;
    const BORDER: u32 = 6;
    let clamp = match bits & 0xe {
        4 => BORDER,
        6 => WRAP,
        8 => MIRROR,
        _ => LAST_TEXEL,
    };
    let is_linear = bits >> 5 & 1;
    [
        clamp | clamp << 3 | clamp << 6 | (!bits & 1) << 15,
        0,
        is_linear << 20 | is_linear << 22 | (1 + is_linear) << 24,
        0,
    ]
}

impl Selector<'_> {
    fn image(&mut self, mut request: Request) -> Words {
        let generation = self.target.generation;
        let is_atomic = request.operation.starts_with("atomic");
        let result = self.temps(Bank::Vector, if is_atomic { request.data.len() } else { request.results });
        let mut inst = self.inst(Image).def(&result);
        // From gfx12 on, each of the first coordinates names its own register.
        let separate = if generation < Generation::Gfx12 { 0 } else { 3 + usize::from(request.sampler.is_empty()) };
        if request.coordinates.len() > 12 {
            request.coordinates.resize(16, Word::UNDEF);
        }
        let (single, rest) = request.coordinates.split_at(separate.min(request.coordinates.len()));
        let mut next = usize::from(!result.is_empty());
        let mut add = |words: &[Word], mark| {
            inst.push_arg(words, mark);
            next += 1;
            format!("${}", char::from(b'0' + next as u8 - 1))
        };
        let mut address: Vec<String> = single.iter().map(|&word| add(&[word], Marks::VECTOR)).collect();
        address.extend((!rest.is_empty()).then(|| add(rest, Marks::VECTOR)));
        let address = if address.len() > 1 { format!("[{}]", address.join(", ")) } else { address.concat() };
        let mut descriptors = add(&request.image, Marks::SCALAR);
        if !request.sampler.is_empty() {
            descriptors = format!("{descriptors}, {}", add(&request.sampler, Marks::SCALAR));
        }
        let data = if request.data.is_empty() { "$0".into() } else { add(&request.data, Marks::VECTOR) };

        let (_, shape, has_layers) = SHAPES[request.shape];
        let mut text =
            format!("image_{} {data}, {address}, {descriptors} dmask:{:#x}", request.operation, request.channels);
        if generation >= Generation::Gfx10 {
            _ = write!(text, " dim:SQ_RSRC_IMG_{shape}");
        }
        let is_old = generation < Generation::Gfx12;
        let flags = [
            (request.is_unnormalized || request.sampler.is_empty() && is_old, " unorm"),
            (is_old && (is_atomic || request.policy & 1 != 0), " glc"),
            (is_old && request.policy & 2 != 0, " slc"),
            (!is_old && is_atomic, " th:TH_ATOMIC_RETURN"),
            (generation < Generation::Gfx10 && has_layers, " da"),
        ];
        text.extend(flags.iter().filter(|flag| flag.0).map(|flag| flag.1));
        inst.options.set(Options::TIED, is_atomic);
        inst.options.set(Options::PINNED, !request.data.is_empty());
        inst.options.set(Options::SAMPLES, !request.sampler.is_empty());
        let text = self.out.text(text);
        self.push(inst.with(text));
        result
    }

    /// `stem` is what follows `image.` in the name.
    pub(super) fn image_builtin(&mut self, inst: Value, stem: &str) -> Result<Option<Words>> {
        let (func, args) = (self.func, self.func.args(inst));
        let shape = stem.rsplit_once('.').and_then(|(_, last)| SHAPES.iter().position(|shape| shape.0 == last));
        let operation = stem.rsplit_once('.').filter(|_| shape.is_some()).map_or(stem, |(operation, _)| operation);
        let (kind, variant) = operation.split_once('.').unwrap_or((operation, ""));
        let is_known = match kind {
            "atomic" => atomic_action(variant).is_some(),
            "gather4" if self.target.since(Generation::Gfx11) && variant.ends_with(".o") => {
                matches!(variant, "lz.o" | "c.lz.o")
            }
            "sample" | "gather4" => variant.split('.').all(|part| {
                matches!(part, "" | "c" | "l" | "b" | "lz" | "d" | "cl" | "o")
                    || part == "cd" && !self.target.since(Generation::Gfx11)
            }),
            "load" | "store" => matches!(variant, "" | "mip"),
            _ => matches!(operation, "getlod" | "getresinfo"),
        };
        let descriptor = args.iter().rposition(|&arg| self.word_count(func.ty(arg)) == 8 && func.ty(arg).is_int());
        let is_plain =
            |ty: Type| ty == Type::Void || ty.bits() == 32 || ty == Type::BOOL || ty == Type::I64 && kind == "atomic";
        let is_supported = is_known && (shape.is_some() || !self.target.since(Generation::Gfx10));
        let Some(descriptor) =
            descriptor.filter(|_| is_supported && args.iter().chain([&inst]).all(|&arg| is_plain(func.ty(arg))))
        else {
            return Ok(None);
        };
        let samples = matches!(kind, "sample" | "gather4" | "getlod");
        let data_count = usize::from(matches!(kind, "store" | "atomic")) + usize::from(variant == "cmpswap");
        let has_leading_mask = shape.is_some() && kind != "atomic";
        let (first, after) = (data_count + usize::from(has_leading_mask), descriptor + 1 + usize::from(samples));
        if first >= descriptor || after >= args.len() || samples && self.word_count(func.ty(args[descriptor + 1])) != 4
        {
            return Ok(None);
        }
        let mut request =
            Request { operation: operation.replace('.', "_").replace("get", "get_"), ..Request::default() };
        args[..data_count].iter().for_each(|&arg| request.data.extend(self.words(arg)));
        args[first..descriptor].iter().for_each(|&arg| request.coordinates.extend(self.words(arg)));
        request.image = self.shared(args[descriptor])?;
        if samples {
            request.sampler = self.shared(args[descriptor + 1])?;
        }
        request.channels = match kind {
            "atomic" => (1 << request.data.len().min(4)) - 1,
            _ => self.immediate(inst, if has_leading_mask { data_count } else { after })? & 15,
        };
        // The old form has a mask, `unorm`, `glc`, `slc`, `lwe` and `da`. The new has `unorm`, failure control and a policy.
        let flags = after + usize::from(shape.is_none() && kind != "atomic");
        request.is_unnormalized = samples && self.immediate(inst, flags)? != 0;
        let flags = flags + usize::from(samples);
        (request.shape, request.policy) = match shape {
            Some(_) if self.immediate(inst, flags)? != 0 => return Ok(None),
            Some(shape) => (shape, self.immediate(inst, flags + 1)?),
            None if kind == "atomic" => {
                (1 + 4 * (self.immediate(inst, flags + 1)? & 1) as usize, self.immediate(inst, flags + 2)? << 1)
            }
            None => (
                1 + 4 * (self.immediate(inst, flags + 3)? & 1) as usize,
                self.immediate(inst, flags)? | self.immediate(inst, flags + 1)? << 1,
            ),
        };
        let (wanted, enabled) = (self.word_count(func.ty(inst)), request.channels.count_ones() as usize);
        if kind == "store" {
            request.data.resize(enabled, Word::UNDEF);
        } else {
            request.results = if kind == "gather4" { 4 } else { enabled };
        }
        let mut words = if enabled == 0 { Words::new() } else { self.image(request) };
        words.resize(wanted, Word::UNDEF);
        Ok(Some(words))
    }

    pub(super) fn opencl_image(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Words> {
        let (func, args) = (self.func, self.func.args(inst));
        if intrinsic == Intrinsic::Sampler {
            return Ok(sampler_descriptor(func.constant_arg(inst, 0) as u32).map(Word::constant).into_iter().collect());
        }
        let Type::Image(image) = func.ty(args[0]) else { bail!(self.span, "this is not an image") };
        let is_texel_plain = [inst, args[args.len() - 1]].iter().all(|&value| func.ty(value).scalar() != Type::Half);
        if self.target.has(Features::CDNA3) || image.multisampled || !is_texel_plain {
            bail!(self.span, "{} cannot use this kind of image", self.target.processor.name());
        }
        let pointer = Operand::of(&self.shared(args[0])?);
        let count = self.word_count(func.ty(inst));
        let mut words = match intrinsic {
            Intrinsic::ImageFormat => self.load_constants(pointer, 32, 1),
            Intrinsic::ImageOrder => self.load_constants(pointer, 36, 1),
            Intrinsic::ImageSize if image.dimension == ImageDimension::Buffer => self.load_constants(pointer, 40, 1),
            _ if image.dimension == ImageDimension::Buffer => self.buffer_image(inst, intrinsic, pointer),
            _ => {
                let request = self.opencl_request(inst, intrinsic, image, pointer)?;
                self.image(request)
            }
        };
        words.resize(count, Word::constant(0));
        Ok(words)
    }

    /// That of an argument is loaded once, when the function starts.
    fn image_descriptor(&mut self, image: Value, pointer: Operand) -> Words {
        if self.func.convention != ir::Convention::Kernel || !matches!(self.func.op(image), ir::Op::Param(_)) {
            return self.load_constants(pointer, 0, 8);
        }
        if let Some((_, words)) = self.inputs.descriptors.iter().find(|known| known.0 == image) {
            return words.clone();
        }
        let words = self.load_constants(pointer, 0, 8);
        self.inputs.loads.extend(self.out.blocks[self.block].insts.pop());
        self.inputs.descriptors.push((image, words.clone()));
        words
    }

    fn opencl_request(
        &mut self,
        inst: Value,
        intrinsic: Intrinsic,
        image: ImageType,
        pointer: Operand,
    ) -> Result<Request> {
        let (func, args) = (self.func, self.func.args(inst));
        let axes = image.dimension as usize + 1;
        let mut request = Request { shape: axes - 1 + 4 * usize::from(image.arrayed), ..Request::default() };
        request.image = self.image_descriptor(args[0], pointer);
        if intrinsic == Intrinsic::ImageSize {
            let axis = func.constant_arg(inst, 1).min(3) as usize;
            request.coordinates.push(Word::constant(0));
            let channels = 1 << if axis == 3 { axes } else { axis };
            return Ok(Request { operation: "get_resinfo".into(), channels, results: 1, ..request });
        }
        let coordinates = args[1 + usize::from(intrinsic == Intrinsic::ImageSample)];
        request.coordinates = self.words(coordinates);
        request.coordinates.resize(axes + usize::from(image.arrayed), Word::constant(0));
        request.results = self.word_count(func.ty(inst)).min(4);
        request.operation = match intrinsic {
            Intrinsic::ImageRead => "load",
            Intrinsic::ImageWrite => {
                request.data = self.words(args[2]);
                "store"
            }
            _ => {
                request.sampler = self.shared(args[1])?;
                for (axis, word) in request.coordinates.iter_mut().enumerate() {
                    if func.ty(coordinates).is_int() {
                        *word = self.op(VCvtF32I32, &[Operand::one(*word)])[0];
                    } else if axis == axes {
                        *word = self.op(VRndneF32, &[Operand::one(*word)])[0];
                    }
                }
                // An OpenCL image has one level, so the only form that gfx90a has serves as well.
                if self.target.has(Features::CDNA2) { "sample" } else { "sample_lz" }
            }
        }
        .into();
        request.channels = (1 << request.results.max(request.data.len()).min(4)) - 1;
        Ok(request)
    }

    fn buffer_image(&mut self, inst: Value, intrinsic: Intrinsic, pointer: Operand) -> Words {
        let writes = intrinsic == Intrinsic::ImageWrite;
        let index = self.operand(inst, 1 + usize::from(intrinsic == Intrinsic::ImageSample)).low();
        let address = Address {
            mode: Mode::INDEXED,
            ..Address::new(Segment::Buffer, index, &self.load_constants(pointer, 0, 4), 0)
        };
        let result = self.temps(Bank::Vector, if writes { 0 } else { 4 });
        let memory = Memory::new(Segment::Buffer, if writes { Action::StoreFormat } else { Action::LoadFormat }, 16);
        let mut access = self.memory_inst(&address, memory, &result);
        if writes {
            let mut texel = self.words(self.func.arg(inst, 2));
            texel.resize(4, Word::UNDEF);
            access.push_arg(&texel, Marks::VECTOR);
        }
        self.push(access);
        result
    }
}
