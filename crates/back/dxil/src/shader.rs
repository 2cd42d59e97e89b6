//! A kernel on its way to becoming a shader.

use ir::{Block, Builder, Func, Function, Intrinsic, Module, Op, Ordering, Result, Rewrite, Scope, Type, Value, bail};
use passes::Unit;

use crate::lowering::{Built, Lowering};
use crate::resources::Resource;
use crate::{Options, arguments};

const DEFAULT_GROUP_SIZE: [u32; 3] = [64, 1, 1];
const MAX_THREADS: u64 = 1024;
const MAX_DEPTH: u32 = 64;
const MAX_CONSTANT_BYTES: u64 = 1 << 16;

pub(crate) struct Shader {
    pub(crate) module: Module,
    pub(crate) entry: Func,
    pub(crate) interface: Interface,
}

/// What the shader tells the runtime, and what lowering has built for it so far.
pub(crate) struct Interface {
    pub(crate) group_size: [u32; 3],
    /// The size of wave that the shader requires.
    pub(crate) wave_size: Option<u32>,
    pub(crate) local_bytes: Option<u32>,
    /// The shader model is 6 and this.
    pub(crate) minor_version: u8,
    /// It came from HLSL, so it has bindings of its own and no launch buffer.
    pub(crate) is_hlsl: bool,
    pub(crate) keeps_subnormals: bool,
    pub(crate) resources: Vec<Resource>,
    /// Its groups may hand each other data in any buffer while they run.
    pub(crate) synchronizes_groups: bool,
    /// It reads several channels from a typed UAV, which not every device can.
    pub(crate) loads_wide_texels: bool,
    /// Where each argument's value, or an image's format, lies in the launch buffer.
    pub(crate) argument_offsets: Vec<Option<u64>>,
    pub(crate) launch_bytes: u32,
    /// An entry block of our own, for handles and other values that are built once.
    pub(crate) prologue: Block,
    pub(crate) built: Built,
    pub(crate) warnings: Vec<ir::Diagnostic>,
}

impl Unit for Shader {
    fn as_module(&self) -> Option<&Module> {
        Some(&self.module)
    }
}

impl Shader {
    pub(crate) fn new(mut module: Module, entry: Func, options: &Options) -> Result<Shader> {
        let (argument_offsets, launch_bytes) = arguments::launch_layout(&module.functions[entry], &module);
        let func = &mut module.functions[entry];
        let stage = crate::hlsl::stage(func);
        if let Some(stage) = stage.filter(|&stage| stage != "compute") {
            bail!(func.span, "'{}' is a {stage} shader, and only compute shaders are supported", func.name);
        }
        let group_size @ [x, y, z] =
            func.attributes.required_group_size.or(options.local_size).unwrap_or(DEFAULT_GROUP_SIZE);
        if !(1..=MAX_THREADS).contains(&u64::from(x).saturating_mul(u64::from(y) * u64::from(z))) || z > MAX_DEPTH {
            bail!(
                func.span,
                "a group of {x}, {y}, {z} does not fit DXIL's {MAX_THREADS} threads, with {MAX_DEPTH} at most in z"
            );
        }
        if launch_bytes > MAX_CONSTANT_BYTES {
            bail!(func.span, "the arguments of '{}' do not fit in a constant buffer of 64 KiB", func.name);
        }
        let synchronizes_groups = func.all_insts().any(|inst| reaches_other_groups(func.op(inst)));
        let wave_size = func.attributes.required_sub_group_size.filter(|&lanes| crate::has_wave_size(lanes));
        let oldest_version = if wave_size.is_some() { 6 } else { 2 };
        let interface = Interface {
            group_size,
            wave_size,
            local_bytes: options.local_bytes,
            minor_version: func.all_insts().map(|inst| minor_version_for(func, inst)).fold(oldest_version, u8::max),
            is_hlsl: stage.is_some(),
            keeps_subnormals: stage.is_none() && !func.attributes.subnormals.flushes_float,
            resources: Vec::new(),
            synchronizes_groups,
            loads_wide_texels: false,
            argument_offsets,
            launch_bytes: launch_bytes.next_multiple_of(16) as u32,
            prologue: add_prologue(func),
            built: Built::default(),
            warnings: Vec::new(),
        };
        Ok(Shader { module, entry, interface })
    }

    pub(crate) fn func(&self) -> &Function {
        &self.module.functions[self.entry]
    }

    /// [`Function::try_rewrite`] with a [`Lowering`]. It also takes members straight from the vectors that were built.
    pub(crate) fn rewrite(&mut self, visit: &mut dyn FnMut(&mut Lowering<'_, '_>, Value) -> Result<Rewrite>) -> Result {
        self.module.edit(self.entry, |func, module| {
            func.try_rewrite(|builder, inst| {
                let member = match (builder.op(inst), builder.args(inst)) {
                    (Op::ExtractElement, &[whole, index]) => builder.as_bits(index).map(|index| (whole, index)),
                    (Op::ExtractValue(index), &[whole]) => Some((whole, index.into())),
                    _ => None,
                };
                match member.filter(|&(whole, _)| builder.op(whole) == Op::Compose || builder.op(whole).is_constant()) {
                    Some((whole, index)) => Ok(Rewrite::Replace(builder.member(whole, index, &module.types))),
                    None => visit(&mut Lowering { builder, module, interface: &mut self.interface }, inst),
                }
            })
        })
    }
}

fn minor_version_for(func: &Function, inst: Value) -> u8 {
    match func.op(inst) {
        Op::Intrinsic(Intrinsic::ImageSample)
            if func.ty(inst).is_int() && !crate::images::is_texel_fetch(func, inst) =>
        {
            7
        }
        op if op.atomicity().is_some() && func.accessed_type(inst) == Type::I64 => 6,
        _ => 2,
    }
}

fn reaches_other_groups(op: Op) -> bool {
    let order = if let Op::Fence(ordering, scope) = op { Some((ordering, scope)) } else { op.atomicity() };
    order.is_some_and(|(ordering, scope)| ordering != Ordering::Relaxed && scope > Scope::WorkGroup)
}

fn add_prologue(func: &mut Function) -> Block {
    let (body, prologue) = (func.entry(), func.add_block(Some("entry".into())));
    func.blocks[body].name = Some("body".into());
    func.layout.rotate_right(1);
    Builder::new(func, prologue, func.span).jump(body);
    prologue
}
