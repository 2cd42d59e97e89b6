//! Finds the string literals that a pointer may lead to, and turns them into words.

use builtins::Emitter;
use ir::{Access, Builder, CastOp, Flags, Function, Global, Initializer, IntPredicate, Module, Op, Type, Value};

use super::{PrintfHost, WORD, rocm};

/// The most values that are followed to the literals that one argument may be.
const MAX_CHOICES: usize = 256;

/// A string argument, whichever of its literals it turns out to be.
pub(super) struct Text {
    /// Enough for the longest, with its terminator.
    pub(super) words: Vec<Value>,
    /// The bytes that it takes in a record.
    pub(super) padded_length: Value,
    /// How many of the words even the shortest has.
    fewest_words: usize,
    /// `None` if it never is.
    pub(super) is_empty: Option<Value>,
}

struct Literal {
    global: Global,
    offset: i64,
    text: String,
}

impl Text {
    pub(super) fn of_pointer(
        builder: &mut Builder<'_>,
        pointer: Value,
        host: PrintfHost,
        module: &Module,
    ) -> Option<Text> {
        let literals = literals_behind(builder, pointer, module)?;
        // The first literal is the one that is left when the pointer is none of the others.
        let tests: Vec<Value> =
            literals.get(1..)?.iter().map(|literal| literal.is_at(pointer, builder, module)).collect();
        let choose = |builder: &mut Builder<'_>, ty: Type, bits: &dyn Fn(usize) -> u64| {
            let mut chosen = builder.constant(ty, bits(0));
            for (index, &test) in tests.iter().enumerate() {
                let other = builder.constant(ty, bits(index + 1));
                if other != chosen {
                    chosen = builder.select(test, other, chosen);
                }
            }
            chosen
        };
        let words_of = |literal: &Literal| -> Vec<u64> {
            let stands_in = literal.text.is_empty() && host == PrintfHost::Rocm;
            let text = if stands_in { rocm::STAND_IN_FOR_EMPTY } else { &literal.text };
            format!("{text}\0").as_bytes().chunks(4).map(ir::little_endian).collect()
        };
        let contents: Vec<Vec<u64>> = literals.iter().map(words_of).collect();
        let word = |position| choose(builder, Type::I32, &|index| contents[index].get(position).copied().unwrap_or(0));
        let words = (0..contents.iter().map(Vec::len).max()?).map(word).collect();
        let may_be_empty = literals.iter().any(|literal| literal.text.is_empty());
        Some(Text {
            words,
            padded_length: choose(builder, Type::I32, &|index| 4 * contents[index].len() as u64),
            fewest_words: contents.iter().map(Vec::len).min()?,
            is_empty: may_be_empty
                .then(|| choose(builder, Type::BOOL, &|index| literals[index].text.is_empty().into())),
        })
    }

    /// Writes no word past the chosen literal's end, where another work-item's record may be.
    pub(super) fn store(&self, builder: &mut Builder<'_>, place: Value, module: &Module) {
        Emitter::with(builder, Flags::empty(), |emitter| {
            for (position, &word) in self.words.iter().enumerate() {
                let offset = 4 * position as i64;
                let store = || {
                    let mut builder = emitter.builder();
                    let address = builder.offset(place, offset, &module.types);
                    builder.store(word, address, Access::plain(WORD));
                };
                if position < self.fewest_words {
                    store();
                } else {
                    emitter.when(emitter.term(self.padded_length).gt(offset), &store);
                }
            }
        });
    }
}

impl Literal {
    fn is_at(&self, pointer: Value, builder: &mut Builder<'_>, module: &Module) -> Value {
        let start = builder.global_address(self.global, module.globals[self.global].space);
        let address = builder.offset(start, self.offset, &module.types);
        let address = builder.cast(CastOp::AddrSpaceCast, address, builder.ty(pointer));
        builder.icmp(IntPredicate::Eq, pointer, address)
    }
}

/// Follows selects and phis. `None` if one of their operands is not a literal.
fn literals_behind(func: &Function, pointer: Value, module: &Module) -> Option<Vec<Literal>> {
    func.ty(pointer).address_space()?;
    let mut literals = Vec::new();
    let mut values = vec![pointer];
    let mut next = 0;
    while let Some(&value) = values.get(next) {
        next += 1;
        let choices = match func.op(value) {
            Op::Select => &func.args(value)[1..],
            Op::Phi | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => func.args(value),
            _ => {
                literals.push(literal_at(func, value, module)?);
                continue;
            }
        };
        for &choice in choices {
            if !values.contains(&choice) {
                values.push(choice);
            }
        }
        if values.len() > MAX_CHOICES {
            return None;
        }
    }
    Some(literals)
}

/// The constant string that a pointer points to.
pub fn string_at(func: &Function, pointer: Value, module: &Module) -> Option<String> {
    literal_at(func, pointer, module).map(|literal| literal.text)
}

fn literal_at(func: &Function, mut pointer: Value, module: &Module) -> Option<Literal> {
    let mut offset = 0i64;
    let global = loop {
        match func.op(pointer) {
            Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => {}
            Op::Gep(_) => offset = offset.wrapping_add(func.constant_offset(pointer, &module.types)?),
            Op::Global(global) if module.globals[global].is_constant => break global,
            _ => return None,
        }
        pointer = func.arg(pointer, 0);
    };
    let bytes = match &module.globals[global].initializer {
        Initializer::Zero => &[],
        Initializer::Bytes { bytes, .. } => {
            bytes.get(usize::try_from(offset).ok()?..)?.split(|&byte| byte == 0).next()?
        }
        _ => return None,
    };
    Some(Literal { global, offset, text: String::from_utf8_lossy(bytes).into_owned() })
}
