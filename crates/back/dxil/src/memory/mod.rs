//! Removes pointers, which DXIL has only for the elements of plain arrays.
//!
//! A pointer becomes two `i32`: a tag that names a [`Memory`], and a byte offset in it. Most tags
//! are constants. Where one is not, [`objects`] knows which memories it may name, and the access
//! branches over them. As an integer, a pointer is its tag in the high bits plus its offset.

mod aliases;
mod atomics;
mod objects;
mod offset;
mod roots;
mod transfer;

use cranelift_entity::SecondaryMap;
use ir::{
    AddressSpace, BinaryOp, Block, CastOp, IntPredicate, Intrinsic, Op, Operands, Result, Rewrite, Step, Type, Value,
    bail,
};
use smallvec::SmallVec;

pub(crate) use self::atomics::atomic_code;
use self::objects::{Objects, Storage};
use self::offset::Offset;
use crate::hlsl;
use crate::lowering::Lowering;
use crate::resources::{Class, Kind, Resource};
use crate::shader::Shader;

/// Somewhere that an access can go.
#[derive(Clone, Copy)]
pub(crate) enum Memory {
    /// A raw buffer, or with an element's index, one element of a structured buffer.
    Buffer {
        resource: usize,
        handle: Value,
        element: Option<Value>,
    },
    /// One element, of type `ty`, of a typed buffer.
    Texel {
        handle: Value,
        element: Value,
        ty: Type,
        is_writable: bool,
    },
    Constants {
        handle: Value,
    },
    Array {
        base: Value,
        ty: Type,
        is_shared: bool,
    },
}

#[derive(Clone, Copy)]
struct Pointer {
    /// 0 for null, or one more than the index of a storage.
    tag: Value,
    offset: Offset,
}

/// How far up a tag lies in an integer that is as wide as the pointer.
fn tag_shift(pointer_bits: u32) -> u32 {
    if pointer_bits == 64 { 32 } else { 24 }
}

pub(crate) fn lower_pointers(shader: &mut Shader) -> Result {
    let warnings = aliases::check_comparisons(shader.func())?;
    shader.interface.warnings.extend(warnings);
    let objects = Objects::find(shader)?;
    let bindings = hlsl::bind_resources(shader)?;
    let mut pass =
        Pointers { objects, bindings, pointers: SecondaryMap::new(), made: SecondaryMap::new(), phis: Vec::new() };
    shader.rewrite(&mut |lowering, inst| pass.lower(lowering, inst))?;
    let func = &mut shader.module.functions[shader.entry];
    for (tags, offsets) in std::mem::take(&mut pass.phis) {
        for index in 0..func.args(tags).len() {
            let (from, value) = (func.targets(tags)[index], func.arg(tags, index));
            let (tag, offset) = func.before_terminator(from, |builder| {
                let pointer = pass.pointer(builder, value);
                (pointer.tag, pointer.offset.bytes(builder))
            });
            (func.args_mut(tags)[index], func.args_mut(offsets)[index]) = (tag, offset);
        }
    }
    func.remove_trivial_phis();
    Ok(())
}

struct Pointers {
    objects: Objects,
    bindings: hlsl::Bindings,
    pointers: SecondaryMap<Value, Option<Pointer>>,
    /// What each of HLSL's `getpointer` calls leads to.
    made: SecondaryMap<Value, Option<Memory>>,
    /// The phis of tags and offsets. Until all blocks are lowered, their operands are the old pointers.
    phis: Vec<(Value, Value)>,
}

impl Pointers {
    fn pointer(&self, builder: &mut ir::Builder<'_>, value: Value) -> Pointer {
        self.pointers[value].unwrap_or_else(|| {
            let (tag, start) = self.objects.root(value).map_or((0, 0), |(storage, start)| (storage + 1, start));
            Pointer { tag: builder.i32(tag as i32), offset: Offset::constant(start as i64) }
        })
    }

    fn lower(&mut self, lowering: &mut Lowering<'_, '_>, inst: Value) -> Result<Rewrite> {
        // The new arrays stand there.
        if lowering.block == lowering.interface.prologue {
            return Ok(Rewrite::Keep);
        }
        let (op, args) = (lowering.op(inst), lowering.copy_args(inst));
        if let Type::Ptr(_) = lowering.ty(inst) {
            self.pointers[inst] = Some(self.define(lowering, inst, &args)?);
            return Ok(Rewrite::Remove);
        }
        Ok(match op {
            Op::ICmp(predicate) if matches!(lowering.ty(args[0]), Type::Ptr(_)) => {
                let [left, right] = [args[0], args[1]].map(|arg| self.pointer(lowering, arg));
                Rewrite::Replace(compare(lowering, predicate, left, right))
            }
            Op::Cast(CastOp::PtrToInt) => Rewrite::Replace(self.pack(lowering, args[0], lowering.ty(inst))),
            Op::Call(_) => return self.bindings.lower_call(lowering, inst),
            _ => match lowering.accessed_pointer(inst) {
                Some(address) => self.access(lowering, inst, address)?.map_or(Rewrite::Remove, Rewrite::Replace),
                None => Rewrite::Keep,
            },
        })
    }

    fn define(&mut self, lowering: &mut Lowering<'_, '_>, inst: Value, args: &[Value]) -> Result<Pointer> {
        Ok(match lowering.op(inst) {
            Op::Alloca(..) => self.pointer(lowering, inst),
            Op::Gep(_) => {
                let Pointer { tag, mut offset } = self.pointer(lowering, args[0]);
                let steps: SmallVec<[Step; 4]> = lowering.gep_steps(inst, &lowering.module.types).collect();
                steps.into_iter().for_each(|step| offset = offset.advance(lowering, step));
                Pointer { tag, offset }
            }
            Op::Select => {
                let [first, second] = [args[1], args[2]].map(|arg| self.pointer(lowering, arg));
                let offsets = [first, second].map(|pointer| pointer.offset.bytes(lowering));
                let tag =
                    if first.tag == second.tag { first.tag } else { lowering.select(args[0], first.tag, second.tag) };
                Pointer { tag, offset: Offset::variable(lowering.select(args[0], offsets[0], offsets[1])) }
            }
            Op::Phi => {
                let predecessors = lowering.targets(inst).to_vec();
                let [tags, offsets] = ["tag", "offset"].map(|part| {
                    let (phi, name) = (lowering.push(Op::Phi, Type::I32, args), lowering.name_of(inst).cloned());
                    lowering.set_targets(phi, &predecessors);
                    lowering.set_name(phi, name.map(|name| format!("{name}.{part}").into()));
                    phi
                });
                self.phis.push((tags, offsets));
                Pointer { tag: tags, offset: Offset::variable(offsets) }
            }
            Op::Cast(CastOp::IntToPtr) => self.unpack(lowering, inst)?,
            Op::Cast(_) | Op::Freeze => self.pointer(lowering, args[0]),
            Op::Intrinsic(Intrinsic::NarrowPointer) => self.narrow(lowering, inst),
            Op::Call(_) => {
                let (memory, offset) = self.bindings.element(lowering, inst)?;
                self.made[inst] = Some(memory);
                let pointer = self.pointer(lowering, inst);
                Pointer {
                    offset: offset
                        .map_or(pointer.offset, |bytes| pointer.offset.advance(lowering, Step::Scaled(bytes, 1))),
                    ..pointer
                }
            }
            _ => bail!(lowering.place_of_error(), "DXIL cannot tell which buffer this pointer points into"),
        })
    }

    /// The generic pointer if its tag names a memory of the result's space, or else null.
    fn narrow(&self, lowering: &mut Lowering<'_, '_>, inst: Value) -> Pointer {
        let (generic, space) =
            (lowering.arg(inst, 0), lowering.ty(inst).address_space().expect("the result is a pointer"));
        let (Pointer { tag, offset }, mut is_inside) = (self.pointer(lowering, generic), lowering.bool(false));
        for storage in self.objects.candidates(inst, space) {
            let is_here = lowering.icmp_imm(IntPredicate::Eq, tag, storage as i64 + 1);
            is_inside = lowering.binary(BinaryOp::Or, is_inside, is_here);
        }
        let zero = lowering.i32(0);
        let [tag, bytes] = [tag, offset.bytes(lowering)].map(|part| lowering.select(is_inside, part, zero));
        Pointer { tag, offset: Offset::variable(bytes) }
    }

    fn pack(&self, lowering: &mut Lowering<'_, '_>, value: Value, ty: Type) -> Value {
        let (pointer, bits) = (self.pointer(lowering, value), lowering.module.types.scalar_bits(lowering.ty(value)));
        let (whole, bytes) = (Type::Int(bits as u16), pointer.offset.bytes(lowering));
        if bits == 64 && ty.bits() <= 32 {
            return lowering.resize(bytes, ty, false);
        }
        let (tag, bytes) = (lowering.resize(pointer.tag, whole, false), lowering.resize(bytes, whole, true));
        let high = lowering.binary_imm(BinaryOp::Shl, tag, tag_shift(bits).into());
        let address = lowering.binary(BinaryOp::Add, high, bytes);
        lowering.resize(address, ty, false)
    }

    fn unpack(&self, lowering: &mut Lowering<'_, '_>, inst: Value) -> Result<Pointer> {
        let bits = lowering.module.types.scalar_bits(lowering.ty(inst));
        let space = lowering.ty(inst).address_space().expect("the result is a pointer");
        if bits == 32
            && self
                .objects
                .candidates(inst, space)
                .any(|index| matches!(self.objects.storages[index], Storage::Argument(_)))
        {
            bail!(lowering.place_of_error(), "in DXIL a 32-bit integer cannot hold both a buffer and a place in it");
        }
        let (address, shift) = (lowering.arg(inst, 0), i64::from(tag_shift(bits)));
        let address = lowering.resize(address, Type::Int(bits as u16), false);
        // Offsets are signed, so the tag is rounded to nearest.
        let rounded = lowering.binary_imm(BinaryOp::Add, address, 1 << (shift - 1));
        let tag = lowering.binary_imm(BinaryOp::LShr, rounded, shift);
        let [tag, mut offset] = [tag, address].map(|value| lowering.resize(value, Type::I32, false));
        if bits == 32 {
            let high = lowering.binary_imm(BinaryOp::Shl, tag, shift);
            offset = lowering.binary(BinaryOp::Sub, offset, high);
        }
        Ok(Pointer { tag, offset: Offset::variable(offset) })
    }

    /// Gives the result, unless it is a store.
    fn access(&mut self, lowering: &mut Lowering<'_, '_>, inst: Value, address: Value) -> Result<Option<Value>> {
        let (Pointer { tag, offset }, ty) = (self.pointer(lowering, address), lowering.ty(inst));
        let space = lowering.ty(address).address_space().unwrap_or(AddressSpace::Generic);
        let candidates: SmallVec<[usize; 4]> = match lowering.as_bits(tag) {
            Some(tag) => (tag as usize).checked_sub(1).into_iter().collect(),
            None => self.objects.candidates(address, space).collect(),
        };
        let Some((&last, others)) = candidates.split_last() else {
            if lowering.as_bits(tag).is_none() {
                bail!(
                    lowering.place_of_error(),
                    "DXIL can only follow a pointer that comes from one of the kernel's arguments or variables"
                );
            }
            return Ok((ty != Type::Void).then(|| lowering.zero(ty)));
        };
        let join = (!others.is_empty()).then(|| lowering.add_block(Some("accessed".into())));
        let mut results: Vec<(Block, Operands)> = Vec::new();
        for &storage in &candidates {
            let next = (storage != last).then(|| {
                let is_here = lowering.icmp_imm(IntPredicate::Eq, tag, storage as i64 + 1);
                let [here, next] = [None, None].map(|name| lowering.add_block(name));
                lowering.branch(is_here, here, next);
                lowering.block = here;
                next
            });
            let memory = self.memory(lowering, storage);
            let lanes = lowering.access(inst, memory, offset)?;
            results.push((lowering.block, lanes));
            if let Some(join) = join {
                lowering.jump(join);
                lowering.block = next.unwrap_or(join);
            }
        }
        let merge = |lane: usize| match join {
            Some(_) => {
                lowering.phi(ty.scalar(), &results.iter().map(|(from, lanes)| (*from, lanes[lane])).collect::<Vec<_>>())
            }
            None => results[0].1[lane],
        };
        let lanes: Operands = (0..results[0].1.len()).map(merge).collect();
        Ok(if ty.is_vector() { Some(lowering.compose(ty, &lanes)) } else { lanes.first().copied() })
    }

    fn memory(&self, lowering: &mut Lowering<'_, '_>, storage: usize) -> Memory {
        match self.objects.storages[storage] {
            Storage::Argument(index) => {
                let name = lowering.name_of(lowering.params[index as usize].value).cloned();
                let resource = Resource::new(
                    name.unwrap_or_else(|| format!("buffer{index}").into()),
                    Class::Uav,
                    Kind::RawBuffer,
                    index,
                );
                let is_coherent = self.objects.is_volatile[storage] || lowering.interface.synchronizes_groups;
                let resource = lowering.bind(Resource { is_coherent, ..resource });
                Memory::Buffer { resource, handle: lowering.handle(resource), element: None }
            }
            Storage::Launch => Memory::Constants { handle: lowering.launch_buffer() },
            Storage::Element(call) => self.made[call].expect("a pointer is defined before its uses"),
            Storage::Array(memory) => memory,
        }
    }
}

/// Pointers into different memories are ordered by their tags. Offsets are signed, since a loop may step before its array.
fn compare(lowering: &mut Lowering<'_, '_>, predicate: IntPredicate, left: Pointer, right: Pointer) -> Value {
    let signed = if predicate.is_equality() { predicate } else { IntPredicate::ALL[predicate.unsigned() as usize + 4] };
    let offsets = [left, right].map(|pointer| pointer.offset.bytes(lowering));
    let by_offset = lowering.icmp(signed, offsets[0], offsets[1]);
    if left.tag == right.tag {
        return by_offset;
    }
    let (same_memory, by_tag) =
        (lowering.icmp(IntPredicate::Eq, left.tag, right.tag), lowering.icmp(signed, left.tag, right.tag));
    lowering.select(same_memory, by_offset, by_tag)
}
