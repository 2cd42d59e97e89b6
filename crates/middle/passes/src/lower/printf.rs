//! Turns `printf` into a record in a buffer, for the host to format.
//!
//! The buffer opens with two `u32`: the bytes of records that were asked for so far, and the bytes
//! that there is room for. A record is the number of its format, counted from 1, then each argument
//! padded to four bytes. A string literal is copied there, as ROCm's runtime expects.

use ir::{
    Access, AddressSpace, Align, AtomicOp, BinaryOp, Builder, CastOp, Function, Initializer, IntPredicate, Intrinsic,
    Module, Op, Operands, Ordering, Result, Rewrite, Scope, Type, Value, bail,
};

const HEADER_BYTES: i64 = 8;
/// The most selects that are followed to the literals that one argument may be.
const MAX_CHOICES: u32 = 128;
const WORD: Align = Align::of(4);

/// What the host needs to print a record.
pub struct PrintfFormat {
    pub text: String,
    /// The function that prints it.
    pub function: ir::Name,
    /// The bytes of each argument, with its padding.
    pub sizes: Vec<u64>,
}

/// `buffer` builds the buffer's global address, which may be null. Returns the formats in order.
pub fn lower_printf(
    module: &mut Module,
    buffer: &mut dyn FnMut(&mut Builder<'_>, &mut Module) -> Value,
) -> Result<Vec<PrintfFormat>> {
    const PRINTF: Op = Op::Intrinsic(Intrinsic::Printf);
    let mut formats = Vec::new();
    module.try_edit_all(|func, module| {
        if func.all_insts().all(|inst| func.op(inst) != PRINTF) {
            return Ok(());
        }
        func.try_rewrite(|builder, inst| {
            if builder.op(inst) != PRINTF {
                return Ok(Rewrite::Keep);
            }
            let Some(text) = string_at(builder, builder.arg(inst, 0), module) else {
                bail!(builder.blame(inst), "the format of 'printf' must be a string literal");
            };
            let (mut fields, mut sizes) = (Operands::from_elem(builder.i32(formats.len() as i32 + 1), 1), Vec::new());
            for &arg in &builder.copy_args(inst)[1..] {
                let parts = string_words(builder, arg, module, &mut { MAX_CHOICES })
                    .unwrap_or_else(|| vec![widen(builder, arg)]);
                sizes.push(parts.iter().map(|&part| padded_size(builder, part, module)).sum());
                fields.extend(parts);
            }
            formats.push(PrintfFormat { text, function: builder.name.clone(), sizes });
            let buffer = buffer(builder, module);
            Ok(Rewrite::Replace(write_record(builder, buffer, fields, builder.ty(inst), module)))
        })
    })?;
    Ok(formats)
}

/// The host divides a vector's bytes among its lanes, so one that needs padding gets a word for each lane.
fn widen(builder: &mut Builder<'_>, arg: Value) -> Value {
    if builder.ty(arg) == Type::I8.by(2) { builder.resize(arg, Type::I32.by(2), true) } else { arg }
}

fn padded_size(func: &Function, field: Value, module: &Module) -> u64 {
    WORD.round_up(module.types.size(func.ty(field)))
}

/// The words of a string literal with its terminator, or of one that is chosen from several.
fn string_words(
    builder: &mut Builder<'_>,
    value: Value,
    module: &Module,
    choices_left: &mut u32,
) -> Option<Vec<Value>> {
    builder.ty(value).address_space()?;
    if builder.op(value) != Op::Select {
        let text = string_at(builder, value, module)? + "\0";
        return Some(
            text.as_bytes().chunks(4).map(|bytes| builder.constant(Type::I32, ir::little_endian(bytes))).collect(),
        );
    }
    let [condition, first, second] = builder.operands(value);
    *choices_left = choices_left.checked_sub(1)?;
    let first = string_words(builder, first, module, choices_left)?;
    let second = string_words(builder, second, module, choices_left)?;
    let zero = builder.i32(0);
    let word = |words: &[Value], index: usize| words.get(index).copied().unwrap_or(zero);
    let chosen = |index| builder.select(condition, word(&first, index), word(&second, index));
    Some((0..first.len().max(second.len())).map(chosen).collect())
}

/// The constant string that a pointer points to.
pub fn string_at(func: &Function, mut pointer: Value, module: &Module) -> Option<String> {
    let mut start = 0u64;
    loop {
        match func.op(pointer) {
            Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => {}
            Op::Gep(_) => start = start.wrapping_add(func.constant_offset(pointer, &module.types)? as u64),
            Op::Global(global) if module.globals[global].is_constant => {
                return match &module.globals[global].initializer {
                    Initializer::Zero => Some(String::new()),
                    Initializer::Bytes { bytes, .. } => {
                        let text = bytes.get(usize::try_from(start).ok()?..)?.split(|&byte| byte == 0).next()?;
                        Some(String::from_utf8_lossy(text).into_owned())
                    }
                    _ => None,
                };
            }
            _ => return None,
        }
        pointer = func.arg(pointer, 0);
    }
}

/// Gives 0, or -1 if there is no buffer or no room in it.
fn write_record(builder: &mut Builder<'_>, buffer: Value, fields: Operands, result: Type, module: &Module) -> Value {
    let types = &module.types;
    let padded = |func: &Function, field: Value| padded_size(func, field, module) as i64;
    let size: i64 = fields.iter().map(|&field| padded(builder, field)).sum();
    let start = builder.block;
    let [reserve, write, done] =
        ["printf.reserve", "printf.write", "printf.done"].map(|name| builder.add_block(Some(name.into())));
    let null = builder.zero(Type::Ptr(AddressSpace::Global));
    let has_buffer = builder.icmp(IntPredicate::Ne, buffer, null);
    builder.branch(has_buffer, reserve, done);

    builder.block = reserve;
    let size = builder.int(Type::I32, size);
    let add = Op::AtomicRmw(AtomicOp::Add, Access::atomic(WORD, Ordering::Relaxed, Scope::Device));
    let used = builder.push(add, Type::I32, &[buffer, size]);
    let room = builder.offset(buffer, 4, types);
    let room = builder.load(Type::I32, room, Access::plain(WORD));
    let end = builder.binary(BinaryOp::Add, used, size);
    let fits = builder.icmp(IntPredicate::Ule, end, room);
    builder.branch(fits, write, done);

    builder.block = write;
    let record = builder.gep(Type::I8, buffer, &[used]);
    let mut offset = HEADER_BYTES;
    for field in fields {
        let place = builder.offset(record, offset, types);
        builder.store(field, place, Access::plain(WORD));
        offset += padded(builder, field);
    }
    builder.jump(done);

    builder.block = done;
    let (success, failure) = (builder.int(result, 0), builder.int(result, -1));
    builder.phi(result, &[(start, failure), (reserve, failure), (write, success)])
}
