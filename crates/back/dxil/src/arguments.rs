//! Prepares kernels for binding: no calls, each value argument in memory, and no pointers in memory.

use ir::{
    Access, AddressSpace, Align, Builder, CastOp, EntitySet, Function, Intrinsic, Module, Op, Result, Rewrite, Symbol,
    Type, Value, bail,
};

use crate::hlsl;
use crate::images::asks_about_sampler;

/// The launch buffer opens with eight words: the global offset, the dimensions, the group counts and a zero.
pub(crate) const GLOBAL_OFFSET_WORD: u64 = 0;
pub(crate) const DIMENSIONS_WORD: u64 = 3;
pub(crate) const GROUP_COUNT_WORD: u64 = 4;
const FIRST_ARGUMENT_BYTE: u64 = 32;

const PRINTF_BUFFER: &str = "printf.buffer";

/// Refuses the calls that inlining has left, and drops the functions that are no longer called.
pub(crate) fn check_calls(module: &mut Module) -> Result {
    for (_, func) in module.kernels() {
        for inst in func.all_insts() {
            let Op::Call(callee) = func.op(inst) else { continue };
            match &module.functions[callee] {
                callee if callee.has_body() => {
                    bail!(func.blame(inst), "'{}' is recursive, and DXIL has no call stack", callee.name)
                }
                callee if callee.name.starts_with(hlsl::PREFIX) => {}
                callee => {
                    bail!(func.blame(inst), "'{}' has no body, and a DXIL shader cannot be linked to one", callee.name)
                }
            }
        }
    }
    retain_kernels(module);
    check_names(module)
}

fn check_names(module: &Module) -> Result {
    let globals = module.globals.values().map(|global| (&global.name, global.span));
    let mut symbols = module.kernels().map(|(_, kernel)| (&kernel.name, kernel.span)).chain(globals);
    match symbols.find(|(name, _)| name.starts_with("dx.op.")) {
        Some((name, span)) => bail!(span, "DXIL keeps the name '{name}' for its own operations"),
        None => Ok(()),
    }
}

pub(crate) fn retain_kernels(module: &mut Module) {
    let kernels: Vec<Symbol> = module.kernels().map(|(id, _)| Symbol::Function(id)).collect();
    module.retain_reachable(kernels);
}

/// One more buffer argument, after the kernel's own.
pub(crate) fn printf_buffer(builder: &mut Builder<'_>, _: &mut Module) -> Value {
    let last = builder.params.last().map(|param| param.value);
    last.filter(|&last| builder.name_of(last).is_some_and(|name| &**name == PRINTF_BUFFER)).unwrap_or_else(|| {
        let buffer = builder.add_param(Type::Ptr(AddressSpace::Global)).value;
        builder.set_name(buffer, Some(PRINTF_BUFFER.into()));
        buffer
    })
}

/// Passes numbers, vectors and aggregates as structs are passed, so that one lowering reads them all.
pub(crate) fn load_value_arguments(module: &mut Module) -> Result {
    module.try_edit_all(|func, module| {
        func.at_entry(|builder| {
            for index in 0..builder.params.len() {
                let param = builder.params[index].value;
                let (ty, name) = (builder.ty(param), builder.name_of(param).cloned());
                if matches!(ty, Type::Ptr(_) | Type::Image(_) | Type::Sampler) {
                    continue;
                }
                let pointer = builder.create(Op::Param(index as u32), Type::Ptr(AddressSpace::Private), &[]);
                (builder.params[index].value, builder.params[index].by_value) = (pointer, Some(ty));
                builder.set_name(pointer, name);
                let value = builder.load(ty, pointer, Access::plain(module.types.align(ty)));
                builder.replace(param, value);
            }
        });
        func.commit();
        Ok(())
    })
}

/// The byte at which each parameter has something in the launch buffer, and the buffer's size.
///
/// A shader cannot ask for a texture's format, so after the values come the data type and the channel order of each
/// image that the kernel asks about. Last come the bits of each sampler that is used at `float` coordinates.
pub(crate) fn launch_layout(func: &Function, module: &Module) -> (Vec<Option<u64>>, u64) {
    let types = &module.types;
    let (mut offsets, mut end) = (vec![None; func.params.len()], FIRST_ARGUMENT_BYTE);
    let mut place = |index: usize, align: Align, size: u64| {
        let start = align.round_up(end);
        (offsets[index], end) = (Some(start), start.saturating_add(size));
    };
    for (index, param) in func.params.iter().enumerate() {
        if let Some(ty) = param.by_value {
            place(index, param.align.unwrap_or(types.align(ty)), types.size(ty));
        }
    }
    let asks = |&inst: &Value| matches!(func.op(inst), Op::Intrinsic(Intrinsic::ImageFormat | Intrinsic::ImageOrder));
    let mut images = EntitySet::new();
    images.extend(func.all_insts().filter(asks).map(|inst| func.arg(inst, 0)));
    let mut samplers = EntitySet::new();
    samplers
        .extend(func.all_insts().filter(|&inst| asks_about_sampler(func, inst, module)).map(|inst| func.arg(inst, 0)));
    for (asked, bytes) in [(images, 8), (samplers, 4)] {
        for index in (0..func.params.len()).filter(|&index| asked.contains(func.params[index].value)) {
            place(index, Align::of(4), bytes);
        }
    }
    (offsets, end)
}

/// Afterwards only `ptrtoint` lets a pointer escape, and only `inttoptr` brings one back.
pub(crate) fn store_pointers_as_integers(module: &mut Module) -> Result {
    let moves_pointer = |func: &Function, inst| {
        matches!(func.op(inst), Op::Load(_) | Op::Store(_)) && func.accessed_type(inst).address_space().is_some()
    };
    module.try_edit_all(|func, module| {
        if !func.all_insts().any(|inst| moves_pointer(func, inst)) {
            return Ok(());
        }
        func.rewrite(|builder, inst| {
            if !moves_pointer(builder, inst) {
                return Rewrite::Keep;
            }
            let (ty, first) = (builder.accessed_type(inst), builder.arg(inst, 0));
            let int = ty.with_scalar(Type::Int(module.types.scalar_bits(ty) as u16));
            if let Op::Load(access) = builder.op(inst) {
                let address = builder.load(int, first, access);
                return Rewrite::Replace(builder.cast(CastOp::IntToPtr, address, ty));
            }
            builder.args_mut(inst)[0] = builder.cast(CastOp::PtrToInt, first, int);
            Rewrite::Keep
        });
        Ok(())
    })
}
