//! Keeps small private arrays in registers. An access at a variable index selects among the words that it may reach.
//! Needs addresses lowered, and leaves vectors to be scalarised.

use ir::analysis::KnownBits;
use ir::{BinaryOp, Builder, Function, IntPredicate, Module, Op, Operands, Result, Rewrite, SecondaryMap};
use ir::{SsaBuilder, Type, Types, Value, Variable};

use crate::target::Target;

/// The most words in one array, and in all of a function's.
const MOST_WORDS: u64 = 32;
const MOST_WORDS_IN_ALL: u64 = 64;
/// The most selects that one array may cost.
const MOST_SELECTS: usize = 1024;

/// Where a pointer leads.
#[derive(Clone, Copy)]
struct Place {
    array: usize,
    constant: u32,
    /// The low bits that the rest of the offset has clear. It is 32 if there is no rest.
    alignment: u32,
}

struct Array {
    words: u32,
    selects: usize,
    /// Only constants are stored, at constant places, so it takes no registers.
    is_table: bool,
    variables: Vec<Variable>,
}

impl Place {
    /// The words at which an access of `count` may start.
    fn candidates(self, array: &Array, count: u32) -> impl Iterator<Item = u32> + use<> {
        (0..(array.words + 1).saturating_sub(count))
            .filter(move |word| (4 * word).wrapping_sub(self.constant).trailing_zeros() >= self.alignment)
    }
}

pub(super) fn promote_arrays(module: &mut Module, target: Target) -> Result {
    let mut has_changed = false;
    module.try_edit_all(|func, module| {
        if func.all_insts().any(|inst| matches!(func.op(inst), Op::Alloca(..))) {
            has_changed |= promote(func, &module.types, MOST_WORDS_IN_ALL.min(u64::from(target.call_limits.vgprs) / 4));
        }
        Ok(())
    })?;
    if has_changed { passes::scalarize(module, crate::select::packable(target)) } else { Ok(()) }
}

/// How many words a plain, aligned access of numbers moves.
fn word_count(func: &Function, inst: Value, types: &Types) -> Option<u32> {
    let (Op::Load(access) | Op::Store(access)) = func.op(inst) else { return None };
    let ty = func.accessed_type(inst);
    let bits = ty.bits() * u32::from(ty.lanes());
    (access.is_plain()
        && access.align.bytes() >= 4
        && bits > 0
        && bits.is_multiple_of(32)
        && types.store_size(ty) <= 64)
        .then_some(bits / 32)
}

fn survey(func: &Function, types: &Types) -> (Vec<Array>, SecondaryMap<Value, Option<Place>>) {
    let (known, mut arrays, mut places) =
        (KnownBits::new(func), Vec::<Array>::new(), SecondaryMap::<Value, Option<Place>>::new());
    let order = ir::analysis::reverse_postorder(func);
    let insts = || order.iter().flat_map(|&block| func.insts(block)).copied();
    for inst in insts() {
        places[inst] = match func.op(inst) {
            Op::Alloca(ty, align) if types.size(ty) <= 4 * MOST_WORDS && align.bytes() >= 4 => {
                arrays.push(Array {
                    words: types.size(ty).div_ceil(4) as u32,
                    selects: 0,
                    is_table: true,
                    variables: Vec::new(),
                });
                Some(Place { array: arrays.len() - 1, constant: 0, alignment: 32 })
            }
            Op::Gep(_) => places[func.arg(inst, 0)].map(|base| match func.as_bits(func.arg(inst, 1)) {
                Some(step) => Place { constant: base.constant.wrapping_add(step as u32), ..base },
                None => Place {
                    alignment: base.alignment.min(known.of(func.arg(inst, 1)).trailing_zeros().min(31)),
                    ..base
                },
            }),
            _ => None,
        };
    }
    for inst in insts().filter(|&inst| places[inst].is_none()) {
        for (&arg, place) in func.args(inst).iter().filter_map(|arg| Some((arg, places[*arg]?))) {
            let array = &mut arrays[place.array];
            let selects = word_count(func, inst, types)
                .filter(|_| func.accessed_pointer(inst) == Some(arg))
                .map(|count| place.candidates(array, count).count().saturating_sub(1) * count as usize);
            array.is_table &= matches!(func.op(inst), Op::Load(_))
                || place.alignment == 32 && func.op(func.arg(inst, 0)).is_constant();
            array.selects = array.selects.saturating_add(selects.unwrap_or(usize::MAX));
        }
    }
    (arrays, places)
}

fn promote(func: &mut Function, types: &Types, mut room: u64) -> bool {
    let (mut arrays, places) = survey(func, types);
    let mut ssa = SsaBuilder::default();
    for array in arrays.iter_mut().filter(|array| array.selects <= MOST_SELECTS) {
        let Some(left) = room.checked_sub(if array.is_table { 0 } else { array.words.into() }) else { continue };
        room = left;
        array.variables = (0..array.words).map(|_| ssa.declare(Type::I32, None)).collect();
    }
    if arrays.iter().all(|array| array.variables.is_empty()) {
        return false;
    }
    // For each pointer, the part of its offset that is not constant.
    let mut rests: SecondaryMap<Value, Option<Value>> = SecondaryMap::new();
    let promoted = |pointer: Value| places[pointer].filter(|place| !arrays[place.array].variables.is_empty());
    func.rewrite(|builder, inst| {
        if promoted(inst).is_some() {
            if let [base, step] = *builder.args(inst) {
                let step = Some(step).filter(|&step| builder.as_bits(step).is_none());
                rests[inst] =
                    rests[base].into_iter().chain(step).reduce(|rest, step| builder.binary(BinaryOp::Add, rest, step));
            }
            return Rewrite::Remove;
        }
        let Some((pointer, place)) =
            builder.accessed_pointer(inst).and_then(|pointer| Some((pointer, promoted(pointer)?)))
        else {
            return Rewrite::Keep;
        };
        access(builder, &mut ssa, inst, &arrays[place.array], place, rests[pointer])
    });
    ssa.finish(func);
    true
}

fn access(
    builder: &mut Builder<'_>,
    ssa: &mut SsaBuilder,
    inst: Value,
    array: &Array,
    place: Place,
    rest: Option<Value>,
) -> Rewrite {
    let (ty, block, is_load) = (builder.accessed_type(inst), builder.block, matches!(builder.op(inst), Op::Load(_)));
    let count = (ty.bits() * u32::from(ty.lanes()) / 32) as u16;
    let words_type = if count == 1 { Type::I32 } else { Type::I32.by(count) };
    let mut words: Operands = if is_load {
        Operands::from_elem(builder.undef(Type::I32), count.into())
    } else {
        let stored = builder.bitcast(builder.arg(inst, 0), words_type);
        (0..count).map(|lane| builder.lane(stored, lane)).collect()
    };
    for (index, start) in place.candidates(array, count.into()).enumerate() {
        let wanted = i64::from((4 * start).wrapping_sub(place.constant));
        let is_meant =
            rest.filter(|_| !is_load || index > 0).map(|rest| builder.icmp_imm(IntPredicate::Eq, rest, wanted));
        for (word, &variable) in words.iter_mut().zip(&array.variables[start as usize..]) {
            let held = ssa.read(builder, variable, block);
            if is_load {
                *word = is_meant.map_or(held, |is_meant| builder.select(is_meant, held, *word));
            } else {
                let new = is_meant.map_or(*word, |is_meant| builder.select(is_meant, *word, held));
                ssa.write(builder, variable, block, new);
            }
        }
    }
    if !is_load {
        return Rewrite::Remove;
    }
    let loaded = if count == 1 { words[0] } else { builder.compose(words_type, &words) };
    Rewrite::Replace(builder.bitcast(loaded, ty))
}
