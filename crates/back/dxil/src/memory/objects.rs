//! Gives each object that pointers start from a place in some storage.
//!
//! The variables of a class that share an address space are laid out in one array, so that choosing between them is
//! plain arithmetic. An array has the type that all of its accesses use, or else it holds words.

use cranelift_entity::{EntityRef, SecondaryMap};
use ir::{
    AddressSpace, Align, Function, Global, GlobalData, Initializer, Linkage, Module, Name, Op, Result, Span, Symbol,
    Type, Value, bail,
};
use rustc_hash::FxHashMap;

use super::roots::{Root, classify, list_roots};
use super::{Memory, tag_shift};
use crate::shader::{Interface, Shader};

const MAX_GROUPSHARED_BYTES: u64 = 32 << 10;
/// Offsets must stay below the tag of a 32-bit pointer.
const MAX_ARRAY_BYTES: u64 = 1 << 23;

#[derive(Clone, Copy)]
pub(super) enum Storage {
    /// The buffer that is the kernel's argument with this index.
    Argument(u32),
    Launch,
    /// What one of HLSL's `getpointer` calls gives.
    Element(Value),
    Array(Memory),
}

pub(super) struct Objects {
    pub(super) storages: Vec<Storage>,
    pub(super) is_volatile: Vec<bool>,
    spaces: Vec<AddressSpace>,
    /// Each object's storage, and its first byte there.
    places: SecondaryMap<Value, Option<(u32, u32)>>,
    /// Each pointer's class, which is the index of one of its members.
    classes: Vec<u32>,
    members: FxHashMap<u32, Vec<usize>>,
}

/// A storage whose array is still to be made.
struct Plan {
    storage: Storage,
    name: Option<Name>,
    span: Span,
    size: u64,
    /// The one type of all accesses so far, or void before the first.
    uniform: Option<Type>,
    has_wide_atomics: bool,
    constants: Vec<(Global, u64)>,
}

impl Objects {
    pub(super) fn find(shader: &mut Shader) -> Result<Objects> {
        let Shader { module, entry, interface } = shader;
        module.edit(*entry, |func, module| {
            let roots = list_roots(func, module)?;
            let mut objects = Objects {
                storages: Vec::new(),
                is_volatile: Vec::new(),
                spaces: Vec::new(),
                places: SecondaryMap::new(),
                classes: classify(func, &roots),
                members: FxHashMap::default(),
            };
            let mut plans = objects.lay_out(func, module, interface, &roots)?;
            objects.survey_accesses(func, &mut plans);
            for (index, plan) in plans.iter().enumerate() {
                let array =
                    matches!(plan.storage, Storage::Array(_)).then(|| objects.make_array(func, module, plan, index));
                objects.storages.push(array.map_or(plan.storage, Storage::Array));
            }
            let allocas = objects.storages.iter().filter_map(|storage| match *storage {
                Storage::Array(Memory::Array { base, .. }) if func.op(base).is_instruction() => Some(base),
                _ => None,
            });
            let allocas: Vec<Value> = allocas.collect();
            func.blocks[interface.prologue].insts.splice(..0, allocas);
            Ok(objects)
        })
    }

    /// The storage and the first byte of an object.
    pub(super) fn root(&self, pointer: Value) -> Option<(usize, u64)> {
        self.places[pointer].map(|(storage, start)| (storage as usize, start.into()))
    }

    /// The storages that a pointer into this space may point into.
    pub(super) fn candidates(&self, pointer: Value, space: AddressSpace) -> impl Iterator<Item = usize> {
        let is_device = |space| matches!(space, AddressSpace::Global | AddressSpace::Constant);
        let members = self.members.get(&self.classes[pointer.index()]).into_iter().flatten().copied();
        members.filter(move |&storage| {
            space == AddressSpace::Generic
                || space == self.spaces[storage]
                || is_device(space) && is_device(self.spaces[storage])
        })
    }

    fn lay_out(
        &mut self,
        func: &Function,
        module: &Module,
        interface: &mut Interface,
        roots: &[Root],
    ) -> Result<Vec<Plan>> {
        let types = &module.types;
        let local_bytes = local_argument_bytes(func, module, interface, roots);
        let mut plans: Vec<Plan> = Vec::new();
        let mut arrays: FxHashMap<(u32, AddressSpace), usize> = FxHashMap::default();
        for &Root { pointer, .. } in roots {
            let space = func.ty(pointer).address_space().expect("an object has an address");
            let array = Storage::Array(Memory::Array { base: pointer, ty: Type::Void, is_shared: false });
            let (mut name, mut span, mut start) = (func.name_of(pointer).cloned(), func.blame(pointer), 0);
            let (storage, size, align) = match func.op(pointer) {
                Op::Param(index) if func.params[index as usize].by_value.is_some() => {
                    start = interface.argument_offsets[index as usize].expect("a value is in the launch buffer");
                    (Storage::Launch, 0, Align::BYTE)
                }
                Op::Param(_) if space == AddressSpace::Local => (array, local_bytes, Align::of(128)),
                Op::Param(index) => (Storage::Argument(index), 0, Align::BYTE),
                Op::Alloca(ty, align) => (array, types.size(ty), align),
                Op::Global(global) => {
                    let data = &module.globals[global];
                    (name, span) = (Some(data.name.clone()), data.span.or(span));
                    (array, types.size(data.ty), data.align)
                }
                _ => (Storage::Element(pointer), 0, Align::BYTE),
            };
            let (class, fresh) = (self.classes[pointer.index()], plans.len());
            let index =
                if let Storage::Array(_) = storage { *arrays.entry((class, space)).or_insert(fresh) } else { fresh };
            if index == fresh {
                let (uniform, constants) = (Some(Type::Void), Vec::new());
                plans.push(Plan { storage, name, span, size: 0, uniform, has_wide_atomics: false, constants });
                // A kernel's buffer may come as a generic pointer, or as a private one in IR that names no spaces.
                self.spaces.push(if space == AddressSpace::Generic { AddressSpace::Global } else { space });
                self.members.entry(class).or_default().push(index);
            }
            let plan = &mut plans[index];
            if let Storage::Array(_) = storage {
                start = align.max(Align::of(8)).round_up(plan.size);
                plan.size = start.saturating_add(size.max(1));
            }
            if plan.size > MAX_ARRAY_BYTES {
                bail!(span, "this variable is too large for a DXIL array");
            }
            if let Op::Global(global) = func.op(pointer) {
                plan.constants.push((global, start));
            }
            self.places[pointer] = Some((index as u32, start as u32));
        }
        let is_element = |&index: &usize| matches!(plans[index].storage, Storage::Element(_));
        if let Some(index) = (0..plans.len()).filter(is_element).find(|&index| self.shares_class(index, &plans)) {
            bail!(plans[index].span, "DXIL cannot choose between this element of a resource and another address");
        }
        let groupshared: u64 = plans
            .iter()
            .zip(&self.spaces)
            .filter(|(_, space)| **space == AddressSpace::Local)
            .map(|(plan, _)| plan.size.next_multiple_of(4))
            .sum();
        if groupshared > MAX_GROUPSHARED_BYTES {
            bail!(
                func.span,
                "'{}' needs {groupshared} bytes of local memory, and a DXIL group has {MAX_GROUPSHARED_BYTES}",
                func.name
            );
        }
        Ok(plans)
    }

    fn shares_class(&self, index: usize, plans: &[Plan]) -> bool {
        matches!(plans[index].storage, Storage::Element(call) if self.members[&self.classes[call.index()]].len() > 1)
    }

    fn survey_accesses(&mut self, func: &Function, plans: &mut [Plan]) {
        let mut is_volatile = vec![false; plans.len()];
        for inst in func.all_insts() {
            let Some(access) = func.op(inst).access() else { continue };
            let (pointer, lane) =
                (func.accessed_pointer(inst).expect("an access has a pointer"), func.accessed_type(inst).scalar());
            let is_whole = lane.bits() >= 16 && 8 * access.align.bytes() >= lane.bits().into();
            for storage in self.candidates(pointer, func.ty(pointer).address_space().unwrap_or(AddressSpace::Generic)) {
                let plan = &mut plans[storage];
                plan.uniform =
                    plan.uniform.filter(|&known| is_whole && (known == Type::Void || known == lane)).and(Some(lane));
                plan.has_wide_atomics |= lane == Type::I64 && func.op(inst).atomicity().is_some();
                is_volatile[storage] |= access.volatile && access.atomic.is_none();
            }
        }
        self.is_volatile = is_volatile;
    }

    fn make_array(&self, func: &mut Function, module: &mut Module, plan: &Plan, index: usize) -> Memory {
        let word = if plan.has_wide_atomics { Type::I64 } else { Type::I32 };
        let unit = plan.uniform.filter(|&ty| ty != Type::Void).unwrap_or(word);
        let (align, space) = (module.types.align(unit), self.spaces[index]);
        let ty = module.types.array(unit, plan.size.div_ceil(align.bytes()));
        let is_shared = space == AddressSpace::Local;
        let base = if space == AddressSpace::Private {
            let base = func.create(Op::Alloca(ty, align), Type::Ptr(space), &[]);
            func.set_span(base, plan.span);
            func.set_name(base, plan.name.clone());
            base
        } else {
            let initializer =
                if is_shared { Initializer::Undef } else { self.image(func, module, plan, module.types.size(ty)) };
            let (space, name) = (
                if is_shared { space } else { AddressSpace::Private },
                plan.name.clone().unwrap_or_else(|| "shared".into()),
            );
            let data = GlobalData {
                name,
                ty,
                space,
                align,
                linkage: Linkage::Internal,
                is_constant: !is_shared,
                initializer,
                span: plan.span,
            };
            func.global_address(module.globals.push(data), space)
        };
        Memory::Array { base, ty, is_shared }
    }

    /// The bytes of an array of constants, with each address as `ptrtoint` would give it.
    fn image(&self, func: &mut Function, module: &Module, plan: &Plan, size: u64) -> Initializer {
        let mut image = vec![0; size as usize];
        for &(global, start) in &plan.constants {
            let Initializer::Bytes { bytes, addresses } = &module.globals[global].initializer else { continue };
            image[start as usize..].iter_mut().zip(bytes.iter()).for_each(|(to, &from)| *to = from);
            for fixup in addresses {
                let Symbol::Global(target) = fixup.target else { continue };
                let space = module.globals[target].space;
                let (storage, first) =
                    self.root(func.global_address(target, space)).expect("a stored address is an object's");
                let bits = u32::from(module.types.pointers().of(space));
                let address =
                    ((storage as u64 + 1) << tag_shift(bits)).wrapping_add(first).wrapping_add(fixup.addend as u64);
                let place = image[(start + fixup.offset) as usize..].iter_mut().take(bits as usize / 8);
                place.zip(address.to_le_bytes()).for_each(|(to, from)| *to = from);
            }
        }
        Initializer::Bytes { bytes: image.into(), addresses: Vec::new() }
    }
}

/// Unless the user says, the `local` arguments share all the memory that the kernel's own variables leave.
fn local_argument_bytes(func: &Function, module: &Module, interface: &mut Interface, roots: &[Root]) -> u64 {
    const SLACK: u64 = 128;
    let (mut arguments, mut taken) = (0, 0u64);
    for root in roots.iter().filter(|root| func.ty(root.pointer) == Type::Ptr(AddressSpace::Local)) {
        match func.op(root.pointer) {
            Op::Global(global) => {
                taken = taken.saturating_add(module.types.size(module.globals[global].ty)).saturating_add(SLACK)
            }
            _ => arguments += 1,
        }
    }
    let share = MAX_GROUPSHARED_BYTES.saturating_sub(taken) / arguments.max(1) / SLACK * SLACK;
    // One argument has room for whatever a launch could ask. Several may be wanted in unequal sizes.
    if arguments > 1 && interface.local_bytes.is_none() {
        let message =
            format!("each of the {arguments} local arguments of '{}' has room for {share} bytes in DXIL", func.name);
        let warning = ir::Diagnostic::warning(func.span, message);
        interface
            .warnings
            .push(warning.with_note(Span::NONE, "--local-bytes sets the size, and silences this warning"));
    }
    interface.local_bytes.map_or(share.max(SLACK), u64::from)
}
