//! Turns `printf` into a record in a buffer, for the host to format.
//!
//! The buffer opens with two `u32`: the bytes of records that it holds, and the bytes that there is room for. A record
//! is the number of its format, counted from 1, then each argument padded to four bytes. A string is copied there
//! with its terminator, and the next argument follows at once.

mod rocm;
mod strings;

use builtins::Conversion;
use ir::{
    Access, AddressSpace, Align, BinaryOp, Builder, IntPredicate, Intrinsic, Module, Op, Ordering, Result, Rewrite,
    Scope, Type, Value, bail,
};

use strings::Text;
pub use strings::string_at;

const HEADER_BYTES: i64 = 8;
const WORD: Align = Align::of(4);

/// What the host needs to print a record.
pub struct PrintfFormat {
    pub id: u32,
    pub text: String,
    /// The function that prints it.
    pub function: ir::Name,
    /// The most bytes of each argument, with its padding.
    pub sizes: Vec<u64>,
}

/// Who reads the buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PrintfHost {
    /// A host that finds the end of a record by reading its arguments.
    Plain,
    /// ROCm's runtime, which adds up a format's `sizes`, and needs the workarounds in [`rocm`].
    Rocm,
}

enum Argument {
    Number(Value),
    Text(Text),
}

/// Builds the buffer's global address, which may be null.
type BufferSource<'a> = &'a mut dyn FnMut(&mut Builder<'_>, &mut Module) -> Value;

/// Returns the formats in order.
pub fn lower_printf(module: &mut Module, host: PrintfHost, buffer: BufferSource<'_>) -> Result<Vec<PrintfFormat>> {
    const PRINTF: Op = Op::Intrinsic(Intrinsic::Printf);
    let taken_ids =
        module.lowered_printf_formats.iter().filter_map(|format| format.split(':').next()?.parse::<u16>().ok());
    let first_id = taken_ids.max().map_or(1, |last| u32::from(last) + 1);
    let mut formats = Vec::new();
    module.try_edit_all(|func, module| {
        if func.all_insts().all(|inst| func.op(inst) != PRINTF) {
            return Ok(());
        }
        func.try_rewrite(|builder, inst| {
            if builder.op(inst) != PRINTF {
                return Ok(Rewrite::Keep);
            }
            let record = Record::of_call(builder, inst, host, first_id + formats.len() as u32, module)?;
            let sizes: Vec<u64> =
                record.arguments.iter().map(|argument| argument.most_bytes(builder, module)).collect();
            for text in &record.formats {
                let id = first_id + formats.len() as u32;
                formats.push(PrintfFormat {
                    id,
                    text: text.clone(),
                    function: builder.name.clone(),
                    sizes: sizes.clone(),
                });
            }
            let buffer = buffer(builder, module);
            Ok(Rewrite::Replace(record.write(builder, buffer, host, builder.ty(inst), module)))
        })
    })?;
    Ok(formats)
}

impl Argument {
    fn most_bytes(&self, func: &ir::Function, module: &Module) -> u64 {
        match self {
            Argument::Number(value) => WORD.round_up(module.types.size(func.ty(*value))),
            Argument::Text(text) => 4 * text.words.len() as u64,
        }
    }

    fn bytes(&self, builder: &mut Builder<'_>, module: &Module) -> Value {
        match self {
            Argument::Number(_) => builder.i32(self.most_bytes(builder, module) as i32),
            Argument::Text(text) => text.padded_length,
        }
    }
}

/// What one call writes.
struct Record {
    /// The formats that it chooses between, which have consecutive numbers.
    formats: Vec<String>,
    id: Value,
    arguments: Vec<Argument>,
}

impl Record {
    fn of_call(builder: &mut Builder<'_>, call: Value, host: PrintfHost, id: u32, module: &Module) -> Result<Record> {
        let Some(format) = string_at(builder, builder.arg(call, 0), module) else {
            bail!(builder.blame(call), "the format of 'printf' must be a string literal");
        };
        let mut rest = format.as_str();
        let conversions = std::iter::from_fn(|| Conversion::next(&mut rest)).map(|(_, conversion)| conversion);
        let kinds = conversions.map(|conversion| conversion.kind).filter(|&kind| kind != '%');
        let mut arguments = Vec::new();
        // As in C, arguments that the format does not ask for are not printed.
        for (&value, kind) in builder.copy_args(call)[1..].iter().zip(kinds) {
            arguments.push(match kind {
                's' => match Text::of_pointer(builder, value, host, module) {
                    Some(text) => Argument::Text(text),
                    None => bail!(
                        builder.blame(call),
                        "a '%s' of 'printf' takes a string literal, or a choice between literals"
                    ),
                },
                // The host divides a vector's bytes among its lanes, so one that needs padding gets a word for each.
                _ if builder.ty(value) == Type::I8.by(2) => {
                    Argument::Number(builder.resize(value, Type::I32.by(2), true))
                }
                _ => Argument::Number(value),
            });
        }
        let record = Record { formats: vec![format], id: builder.i32(id as i32), arguments };
        match host {
            PrintfHost::Plain => Ok(record),
            PrintfHost::Rocm => rocm::adapt(record, builder, call),
        }
    }

    /// Gives 0, or -1 if there is no buffer or no room in it.
    fn write(
        &self,
        builder: &mut Builder<'_>,
        buffer: Value,
        host: PrintfHost,
        result: Type,
        module: &Module,
    ) -> Value {
        let types = &module.types;
        let mut size = builder.i32(4);
        for argument in &self.arguments {
            let bytes = match host {
                PrintfHost::Plain => argument.bytes(builder, module),
                PrintfHost::Rocm => builder.i32(argument.most_bytes(builder, module) as i32),
            };
            size = add(builder, size, bytes);
        }
        let done = builder.add_block(Some("printf.done".into()));
        let reservation = reserve(builder, buffer, size, done, module);

        let start = builder.gep(Type::I8, buffer, &[reservation.start]);
        let mut place = builder.offset(start, HEADER_BYTES, types);
        builder.store(self.id, place, Access::plain(WORD));
        place = builder.offset(place, 4, types);
        for argument in &self.arguments {
            match argument {
                Argument::Number(value) => _ = builder.store(*value, place, Access::plain(WORD)),
                Argument::Text(text) => text.store(builder, place, module),
            }
            let bytes = argument.bytes(builder, module);
            place = builder.gep(Type::I8, place, &[bytes]);
        }
        let written = builder.block;
        builder.jump(done);

        builder.block = done;
        let success = builder.int(result, 0);
        let failure = builder.int(result, -1);
        let [without_buffer, without_room] = reservation.failures;
        builder.phi(result, &[(without_buffer, failure), (without_room, failure), (written, success)])
    }
}

fn add(builder: &mut Builder<'_>, left: Value, right: Value) -> Value {
    match (builder.as_int(left), builder.as_int(right)) {
        (Some(left), Some(right)) => builder.int(Type::I32, left + right),
        _ => builder.binary(BinaryOp::Add, left, right),
    }
}

struct Reservation {
    /// Where the record goes, after the header.
    start: Value,
    /// The blocks that give up: for want of a buffer, and for want of room.
    failures: [ir::Block; 2],
}

/// Takes `size` bytes of the buffer, or goes to `give_up`. The host reads as far as the first word says, so that word
/// must never pass the end: it is moved by compare-and-swap, and not by an addition.
fn reserve(builder: &mut Builder<'_>, buffer: Value, size: Value, give_up: ir::Block, module: &Module) -> Reservation {
    let before = builder.block;
    let [open, measure, claim, write] = ["printf.open", "printf.measure", "printf.claim", "printf.write"]
        .map(|name| builder.add_block(Some(name.into())));
    let null = builder.zero(Type::Ptr(AddressSpace::Global));
    let has_buffer = builder.icmp(IntPredicate::Ne, buffer, null);
    builder.branch(has_buffer, open, give_up);

    builder.block = open;
    let room = builder.offset(buffer, 4, &module.types);
    let room = builder.load(Type::I32, room, Access::plain(WORD));
    // The first attempt guesses that the buffer is empty, and learns the truth if it fails.
    let guess = builder.i32(0);
    builder.jump(measure);

    builder.block = measure;
    let start = builder.phi(Type::I32, &[(open, guess)]);
    let end = builder.binary(BinaryOp::Add, start, size);
    let fits = builder.icmp(IntPredicate::Ule, end, room);
    builder.branch(fits, claim, give_up);

    builder.block = claim;
    let exchange = Op::CmpXchg(Access::atomic(WORD, Ordering::Relaxed, Scope::Device));
    let found = builder.push(exchange, Type::I32, &[buffer, start, end]);
    builder.add_incoming(start, claim, found);
    let is_claimed = builder.icmp(IntPredicate::Eq, found, start);
    builder.branch(is_claimed, write, measure);

    builder.block = write;
    Reservation { start, failures: [before, measure] }
}
