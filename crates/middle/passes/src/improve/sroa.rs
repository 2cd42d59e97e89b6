//! Scalar replacement of aggregates: private memory that is only accessed at constant offsets becomes SSA values.
//!
//! An alloca is cut wherever an access starts or ends, and each piece becomes a variable. An access that
//! covers several pieces, as in a union, is assembled from them.

use std::collections::BTreeMap;

use ir::analysis::reverse_postorder;
use ir::{
    Access, Align, Builder, Function, Intrinsic, Module, Op, Operands, PointerWidths, Rewrite, SecondaryMap,
    SsaBuilder, Type, Types, Value, Variable,
};

use crate::lower::repeat_byte;
use crate::util::{extract_bits, from_bits, join_bits, to_bits};

/// A copy, or a load or store of an aggregate, that is larger than this keeps its alloca in memory.
const MAX_WHOLE_BYTES: u64 = 1024;
/// Each round can free the pointers that the last one's allocas held.
const MAX_ROUNDS: usize = 8;

pub(crate) fn sroa(func: &mut Function, module: &Module) {
    for _ in 0..MAX_ROUNDS {
        if !func.all_insts().any(|inst| matches!(func.op(inst), Op::Alloca(..))) {
            return;
        }
        let uses = Uses::find(func, &module.types);
        if uses.has_copies {
            expand_copies(func, &uses, &module.types);
        } else if !promote(func, &uses, &module.types) {
            return;
        }
    }
}

#[derive(Default)]
struct Uses {
    /// For each pointer into an alloca, which one and how far.
    places: SecondaryMap<Value, Option<(Value, u64)>>,
    /// The offset and type of each access, for the allocas that can be promoted.
    accesses: SecondaryMap<Value, Option<Vec<(u64, Type)>>>,
    has_copies: bool,
}

impl Uses {
    fn find(func: &Function, types: &Types) -> Uses {
        let mut uses = Uses::default();
        for inst in reverse_postorder(func).into_iter().flat_map(|block| func.insts(block)).copied() {
            if let Op::Alloca(..) = func.op(inst) {
                (uses.places[inst], uses.accesses[inst]) = (Some((inst, 0)), Some(Vec::new()));
            } else if let Some((alloca, offset)) = func.args(inst).first().and_then(|&base| uses.places[base]) {
                uses.places[inst] =
                    func.constant_offset(inst, types).map(|bytes| (alloca, offset.wrapping_add_signed(bytes)));
            }
        }
        let mut copied = Vec::new();
        for inst in func.all_insts() {
            for (slot, &arg) in func.args(inst).iter().enumerate() {
                let Some((alloca, offset)) = uses.places[arg].filter(|_| uses.places[inst].is_none()) else { continue };
                let fits = |size: u64| {
                    size <= MAX_WHOLE_BYTES && offset.saturating_add(size) <= types.size(allocated(func, alloca))
                };
                match (func.op(inst), slot, &mut uses.accesses[alloca]) {
                    (Op::Load(access), 0, Some(all)) | (Op::Store(access), 1, Some(all))
                        if access.is_plain() && fits(types.store_size(func.accessed_type(inst))) =>
                    {
                        all.push((offset, func.accessed_type(inst)));
                    }
                    _ if copy_size(func, inst).is_some_and(fits) => copied.push(alloca),
                    (.., all) => *all = None,
                }
            }
        }
        uses.has_copies = copied.iter().any(|&alloca| uses.accesses[alloca].is_some());
        uses
    }

    fn promotable_place(&self, pointer: Value) -> Option<(Value, u64)> {
        self.places[pointer].filter(|&(alloca, _)| self.accesses[alloca].is_some())
    }
}

fn allocated(func: &Function, alloca: Value) -> Type {
    let Op::Alloca(ty, _) = func.op(alloca) else { unreachable!("a place is in an alloca") };
    ty
}

fn copy_size(func: &Function, inst: Value) -> Option<u64> {
    let Op::Intrinsic(Intrinsic::MemCopy | Intrinsic::MemMove | Intrinsic::MemSet) = func.op(inst) else { return None };
    func.as_bits(func.arg(inst, 2))
}

/// Turns each copy or fill of a promotable alloca into loads and stores of that alloca's fields.
fn expand_copies(func: &mut Function, uses: &Uses, types: &Types) {
    func.rewrite(|builder, inst| {
        let Some(size) = copy_size(builder, inst) else { return Rewrite::Keep };
        let [to, from] = builder.operands(inst);
        let Some((alloca, start)) = uses.promotable_place(to).or(uses.promotable_place(from)) else {
            return Rewrite::Keep;
        };
        let access = Access::plain(Align::of(builder.constant_arg(inst, 3).max(1)));
        let fields = cover(allocated(builder, alloca), start, size, types);
        let read = |&(offset, ty): &(u64, Type)| {
            if builder.op(inst) == Op::Intrinsic(Intrinsic::MemSet) {
                return repeat_byte(builder, from, ty, types);
            }
            let pointer = builder.offset(from, offset as i64, types);
            builder.load(ty, pointer, access.at_offset(offset))
        };
        let values: Vec<Value> = fields.iter().map(read).collect();
        for ((offset, _), value) in fields.into_iter().zip(values) {
            let pointer = builder.offset(to, offset as i64, types);
            builder.store(value, pointer, access.at_offset(offset));
        }
        Rewrite::Remove
    });
}

/// Pieces that cover `size` bytes from `start`: fields where they fit, and integers for the rest,
/// since in a union one member's padding is another's data. Offsets count from `start`.
fn cover(whole: Type, start: u64, size: u64, types: &Types) -> Vec<(u64, Type)> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    while done < size {
        let field = field_at(whole, start + done, types).filter(|&ty| types.store_size(ty) <= size - done);
        let filler = Align::of(start + done).bytes().min(1 << (size - done).ilog2()).min(4);
        let ty = field.filter(|ty| ty.bits().is_multiple_of(8)).unwrap_or(Type::Int(8 * filler as u16));
        pieces.push((done, ty));
        done += types.store_size(ty);
    }
    pieces
}

/// The scalar or vector that starts at an offset, unless it might not hold another member of a union around it.
fn field_at(mut ty: Type, mut offset: u64, types: &Types) -> Option<Type> {
    let mut is_in_union = false;
    while ty.is_aggregate() {
        let index = match ty {
            Type::Struct(id) => {
                is_in_union |= types.struct_data(id).is_union();
                types.struct_data(id).offsets.partition_point(|&start| start <= offset).checked_sub(1)? as u64
            }
            _ => {
                offset.checked_div(types.size(types.member(ty, 0).0)).filter(|&index| index < types.member_count(ty))?
            }
        };
        let (member, start) = types.member(ty, index);
        (ty, offset) = (member, offset - start);
    }
    (offset == 0 && !(is_in_union && drops_bits(ty, types))).then_some(ty)
}

/// An alloca's pieces by offset.
type Pieces = BTreeMap<u64, (Type, Variable)>;

fn promote(func: &mut Function, uses: &Uses, types: &Types) -> bool {
    let mut ssa = SsaBuilder::default();
    let mut promoted: SecondaryMap<Value, Option<Pieces>> = SecondaryMap::new();
    for (alloca, accesses) in uses.accesses.iter().filter_map(|(alloca, all)| Some((alloca, all.as_ref()?))) {
        let declare = |(offset, ty)| (offset, (ty, ssa.declare(ty, func.name_of(alloca).cloned())));
        promoted[alloca] = partition(accesses, types).map(|pieces| pieces.into_iter().map(declare).collect());
    }
    if promoted.values().all(Option::is_none) {
        return false;
    }
    let place =
        |pointer: Value| uses.places[pointer].and_then(|(alloca, offset)| Some((promoted[alloca].as_ref()?, offset)));
    // A pointer that a promoted load gives may be another alloca's, which this round has already kept.
    func.rewrite(|builder, inst| {
        let Some((pieces, offset)) = place(builder.accessed_pointer(inst).unwrap_or(inst)) else {
            return Rewrite::Keep;
        };
        let mut memory = Promoted { pieces, ssa: &mut ssa, types };
        match builder.op(inst) {
            Op::Load(_) => return Rewrite::Replace(memory.load(builder, builder.ty(inst), offset)),
            Op::Store(_) => memory.store(builder, builder.arg(inst, 0), offset),
            _ => {}
        }
        Rewrite::Remove
    });
    ssa.finish(func);
    true
}

/// `None` if a handle would have to be taken apart or reinterpreted.
fn partition(accesses: &[(u64, Type)], types: &Types) -> Option<Vec<(u64, Type)>> {
    let mut cuts: BTreeMap<u64, Option<Type>> = BTreeMap::new();
    let (mut whole, mut pending) = (Vec::new(), accesses.to_vec());
    while !pending.is_empty() {
        while let Some((offset, ty)) = pending.pop() {
            if ty.is_aggregate() {
                pending.extend(members(ty, offset, types));
                continue;
            }
            cuts.extend([(offset, None), (offset + types.store_size(ty), None)]);
            whole.push((offset, ty));
        }
        // A vector that another access cuts is taken lane by lane.
        let is_cut =
            |&mut (offset, ty): &mut (u64, Type)| has_byte_lanes(ty, types) && !is_one_piece(&cuts, offset, ty, types);
        pending.extend(whole.extract_if(.., is_cut).flat_map(|(offset, ty)| members(ty, offset, types)));
    }
    for &(offset, ty) in &whole {
        if is_one_piece(&cuts, offset, ty, types) {
            cuts.entry(offset).or_default().get_or_insert(ty);
        }
    }
    for &(offset, ty) in &whole {
        for (_, piece) in cuts.range_mut(offset..offset + types.store_size(ty)) {
            piece.take_if(|piece| *piece != ty && drops_bits(*piece, types));
        }
    }
    let ranges = cuts.iter().zip(cuts.keys().skip(1));
    let pieces: Vec<_> = ranges
        .map(|((&start, ty), end)| (start, ty.unwrap_or(Type::Int(8 * (end - start).min(MAX_WHOLE_BYTES) as u16))))
        .collect();
    let is_handle = |ty: Type| ty.scalar().as_lane().is_none();
    let clashes = |&(offset, ty): &(u64, Type)| {
        let covered = cuts.range(offset..offset + types.store_size(ty));
        covered.into_iter().any(|(_, &piece)| piece != Some(ty) && (is_handle(ty) || piece.is_some_and(is_handle)))
    };
    (!whole.iter().any(clashes)).then_some(pieces)
}

/// Whether a value of this type may not keep all that its bytes held. A target's pointers into its own memories
/// can be shorter than the module's.
fn drops_bits(ty: Type, types: &Types) -> bool {
    match ty.address_space() {
        Some(space) => types.scalar_bits(ty) > PointerWidths::SEGMENTED.of(space).into(),
        None => !(ty.bits() * u32::from(ty.lanes())).is_multiple_of(8),
    }
}

fn is_one_piece(cuts: &BTreeMap<u64, Option<Type>>, offset: u64, ty: Type, types: &Types) -> bool {
    cuts.range(offset + 1..offset + types.store_size(ty)).next().is_none()
}

fn has_byte_lanes(ty: Type, types: &Types) -> bool {
    ty.is_vector() && u64::from(types.scalar_bits(ty)) == 8 * types.size(ty.scalar())
}

fn members(ty: Type, offset: u64, types: &Types) -> impl Iterator<Item = (u64, Type)> {
    (0..types.member_count(ty)).map(move |index| types.member(ty, index)).map(move |(ty, at)| (offset + at, ty))
}

/// Loads and stores on the variables of one alloca.
struct Promoted<'a> {
    pieces: &'a Pieces,
    ssa: &'a mut SsaBuilder,
    types: &'a Types,
}

impl<'a> Promoted<'a> {
    /// The pieces under an access, unless it has to go member by member.
    fn covered(&self, ty: Type, offset: u64) -> Option<smallvec::SmallVec<[(u64, Type, Variable); 2]>> {
        let covered = self.pieces.range(offset..offset + self.types.store_size(ty));
        let covered: smallvec::SmallVec<_> =
            covered.map(|(&at, &(ty, variable))| (at - offset, ty, variable)).collect();
        (!ty.is_aggregate() && (covered.len() == 1 || !has_byte_lanes(ty, self.types))).then_some(covered)
    }

    fn load(&mut self, builder: &mut Builder<'_>, ty: Type, offset: u64) -> Value {
        let types = self.types;
        let Some(covered) = self.covered(ty, offset) else {
            let members: Operands = members(ty, offset, types).map(|(at, ty)| self.load(builder, ty, at)).collect();
            return builder.compose(ty, &members);
        };
        let parts: Operands =
            covered.iter().map(|&(.., variable)| self.ssa.read(builder.func, variable, builder.block)).collect();
        if let [only] = parts[..] {
            return convert(builder, only, ty, types);
        }
        let bytes =
            |(&part, &(_, ty, _)): (&Value, &(u64, Type, Variable))| convert(builder, part, bytes_of(ty, types), types);
        let parts: Operands = parts.iter().zip(&covered).map(bytes).collect();
        let bits = join_bits(builder, &parts, bytes_of(ty, types), types);
        from_bits(builder, bits, ty, types)
    }

    fn store(&mut self, builder: &mut Builder<'_>, value: Value, offset: u64) {
        let (ty, types) = (builder.ty(value), self.types);
        let Some(covered) = self.covered(ty, offset) else {
            for (index, (at, _)) in (0..).zip(members(ty, offset, types)) {
                let member = builder.member(value, index, types);
                self.store(builder, member, at);
            }
            return;
        };
        let bits = (covered.len() > 1).then(|| convert(builder, value, bytes_of(ty, types), types));
        for (at, piece, variable) in covered {
            let part = match bits {
                Some(bits) => extract_bits(builder, bits, 8 * at as u32, piece, types),
                None => convert(builder, value, piece, types),
            };
            self.ssa.write(builder.func, variable, builder.block, part);
        }
    }
}

fn bytes_of(ty: Type, types: &Types) -> Type {
    Type::Int(8 * types.store_size(ty) as u16)
}

/// Between two types that take the same bytes in memory.
fn convert(builder: &mut Builder<'_>, value: Value, to: Type, types: &Types) -> Value {
    let from = builder.ty(value);
    if from == to || (from.bits() > 0 && from.bits() * u32::from(from.lanes()) == to.bits() * u32::from(to.lanes())) {
        return builder.bitcast(value, to);
    }
    let bits = to_bits(builder, value, types);
    from_bits(builder, bits, to, types)
}
