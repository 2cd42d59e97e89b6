//! Types, their layout, and the IR types that hold them.

mod describe;

use builtins::{Number, Scalar, ValueType};
use c_preprocess::token::Symbol;
use cranelift_entity::{PrimaryMap, entity_impl};
use ir::{AddressSpace, Align, ImageType, Name, Type};
use rustc_hash::FxHashMap;

use crate::limits;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PointerId(u32);
entity_impl!(PointerId);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ArrayId(u32);
entity_impl!(ArrayId);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RecordId(u32);
entity_impl!(RecordId);

/// Enums are the numbers that hold them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Ty {
    Void,
    Number(Number),
    Pointer(PointerId),
    Array(ArrayId),
    Record(RecordId),
    Image(ImageType),
    Sampler,
    Event,
    /// Of a name whose declaration was wrong. Its uses get no further diagnostics.
    Invalid,
}

impl Ty {
    pub const BOOL: Ty = Ty::scalar(Scalar::Bool);
    pub const CHAR: Ty = Ty::scalar(Scalar::Char);
    pub const INT: Ty = Ty::scalar(Scalar::Int);
    pub const LONG: Ty = Ty::scalar(Scalar::Long);
    pub const SIZE: Ty = Ty::scalar(Scalar::ULong);
    /// `counter32_t`. The host passes a buffer for one, so it is a pointer to a `volatile global uint`.
    pub const COUNTER: Ty = Ty::Pointer(PointerId(0));

    pub const fn scalar(scalar: Scalar) -> Ty {
        Ty::Number(scalar.by(1))
    }

    pub fn number(self) -> Option<Number> {
        if let Ty::Number(number) = self { Some(number) } else { None }
    }

    pub fn vector(self) -> Option<Number> {
        self.number().filter(|number| number.is_vector())
    }

    /// Whether it is a scalar integer.
    pub fn is_integer(self) -> bool {
        self.number().is_some_and(|number| !number.is_vector() && !number.scalar.is_float())
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self, Ty::Array(_) | Ty::Record(_))
    }
}

/// The qualifiers of an array are also those of its elements.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Qualified {
    pub ty: Ty,
    /// What a pointer points to always has one.
    pub space: Option<AddressSpace>,
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_restrict: bool,
    /// Of `atomic_int` and its kin.
    pub is_atomic: bool,
    /// Where an attribute, or a packed struct around the object, overrides the type's own.
    pub align: Option<Align>,
}

impl From<Ty> for Qualified {
    fn from(ty: Ty) -> Qualified {
        Qualified {
            ty,
            space: None,
            is_const: false,
            is_volatile: false,
            is_restrict: false,
            is_atomic: false,
            align: None,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub size: u64,
    pub align: Align,
    /// The size without the padding between fields.
    pub payload: u64,
    /// How the type lies in memory.
    pub stored: Type,
    /// A field of it is `const`, at any depth.
    pub has_const: bool,
    depth: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Array {
    pub element: Ty,
    pub length: Option<u64>,
    layout: Layout,
}

pub(crate) struct Record {
    pub name: Option<Name>,
    /// Its name is a typedef's, rather than a tag.
    pub is_named_by_typedef: bool,
    pub is_union: bool,
    /// Its definition passed a limit, which has been reported.
    pub is_refused: bool,
    pub fields: Vec<Field>,
    /// Each named field's index. A field of an anonymous member has that member's.
    pub indices: FxHashMap<Symbol, u32>,
    layout: Option<Layout>,
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub name: Option<Symbol>,
    pub ty: Qualified,
    pub offset: u64,
    /// Its index in the IR's struct, where padding takes indices too.
    pub slot: u32,
}

pub(crate) struct Types {
    pub ir: ir::Types,
    pointers: PrimaryMap<PointerId, Qualified>,
    arrays: PrimaryMap<ArrayId, Array>,
    pub records: PrimaryMap<RecordId, Record>,
    /// By their pointee.
    known_pointers: FxHashMap<Qualified, Ty>,
    /// By their element and their length.
    known_arrays: FxHashMap<(Ty, Option<u64>), Ty>,
}

impl Types {
    pub(crate) fn new(ir: ir::Types) -> Types {
        let mut types = Types {
            ir,
            pointers: PrimaryMap::new(),
            arrays: PrimaryMap::new(),
            records: PrimaryMap::new(),
            known_pointers: FxHashMap::default(),
            known_arrays: FxHashMap::default(),
        };
        let count =
            Qualified { space: Some(AddressSpace::Global), is_volatile: true, ..Ty::scalar(Scalar::UInt).into() };
        let counter = types.pointer(count);
        debug_assert!(counter == Ty::COUNTER);
        types
    }

    pub(crate) fn pointer(&mut self, pointee: Qualified) -> Ty {
        let pointee = Qualified { space: pointee.space.or(Some(AddressSpace::Private)), ..pointee };
        *self.known_pointers.entry(pointee).or_insert_with(|| Ty::Pointer(self.pointers.push(pointee)))
    }

    pub(crate) fn pointee(&self, ty: Ty) -> Option<Qualified> {
        if let Ty::Pointer(id) = ty { Some(self.pointers[id]) } else { None }
    }

    pub(crate) fn array(&mut self, element: Ty, length: Option<u64>) -> Result<Ty, String> {
        let key = (element, length);
        if let Some(&known) = self.known_arrays.get(&key) {
            return Ok(known);
        }
        let inner = self.layout(element);
        let count = length.unwrap_or(0);
        let layout = within_limits(Layout {
            size: inner.size.saturating_mul(count),
            align: inner.align,
            payload: inner.payload.saturating_mul(count),
            stored: self.ir.array(inner.stored, count),
            has_const: inner.has_const,
            depth: inner.depth + 1,
        })?;
        let ty = Ty::Array(self.arrays.push(Array { element, length, layout }));
        self.known_arrays.insert(key, ty);
        Ok(ty)
    }

    pub(crate) fn as_array(&self, ty: Ty) -> Option<Array> {
        if let Ty::Array(id) = ty { Some(self.arrays[id]) } else { None }
    }

    /// Whether `open` is an array of unknown length, and `whole` an array of the same elements.
    pub(crate) fn completes(&self, whole: Ty, open: Ty) -> bool {
        let arrays = self.as_array(whole).zip(self.as_array(open));
        arrays.is_some_and(|(whole, open)| open.length.is_none() && open.element == whole.element)
    }

    pub(crate) fn declare_record(&mut self, name: Option<Name>, is_union: bool) -> RecordId {
        self.records.push(Record {
            name,
            is_named_by_typedef: false,
            is_union,
            is_refused: false,
            fields: Vec::new(),
            indices: FxHashMap::default(),
            layout: None,
        })
    }

    /// Places the record's fields, each at its `align`, and makes an IR struct with the same offsets and size.
    pub(crate) fn complete_record(&mut self, id: RecordId, least_align: Align) -> Result<(), String> {
        let mut fields = std::mem::take(&mut self.records[id].fields);
        let is_union = self.records[id].is_union;
        let mut layout =
            Layout { size: 0, align: least_align, payload: 0, stored: Type::Void, has_const: false, depth: 1 };
        for field in &mut fields {
            let inner = self.layout(field.ty.ty);
            let align = self.align(field.ty);
            field.offset = if is_union { 0 } else { align.round_up(layout.size) };
            layout.size = layout.size.max(field.offset.saturating_add(inner.size));
            layout.payload = if is_union { layout.size } else { layout.payload + inner.payload };
            layout.has_const |= field.ty.is_const || inner.has_const;
            layout.align = layout.align.max(align);
            layout.depth = layout.depth.max(inner.depth + 1);
        }
        layout.size = layout.align.round_up(layout.size);
        within_limits(layout)?;
        // A union is stored as its most strictly aligned member.
        let strictness = |field: &Field| (self.layout(field.ty.ty).align, self.layout(field.ty.ty).size);
        let mut widest = fields.iter().rev().copied().max_by_key(strictness);
        let stored_fields = if is_union { widest.as_mut_slice() } else { &mut fields[..] };
        layout.stored = self.stored_struct(id, stored_fields, layout);
        self.records[id].fields = fields;
        self.records[id].layout = Some(layout);
        Ok(())
    }

    fn stored_struct(&mut self, id: RecordId, fields: &mut [Field], layout: Layout) -> Type {
        let natural = |types: &Types, field: &Field| types.ir.align(types.layout(field.ty.ty).stored);
        let is_packed = fields.iter().any(|field| natural(self, field) > layout.align.at_offset(field.offset));
        let mut members = Vec::new();
        let mut end = 0;
        let mut align = Align::BYTE;
        for field in fields {
            let inner = self.layout(field.ty.ty);
            let field_align = if is_packed { Align::BYTE } else { natural(self, field) };
            if field_align.round_up(end) != field.offset {
                members.push(self.ir.array(Type::I8, field.offset - end));
            }
            field.slot = members.len() as u32;
            members.push(inner.stored);
            end = field.offset + inner.size;
            align = align.max(field_align);
        }
        if align.round_up(end) != layout.size {
            members.push(self.ir.array(Type::I8, layout.size - end));
        }
        let record = &self.records[id];
        let keyword = if record.is_union { "union" } else { "struct" };
        let name = format!("{keyword}.{}", record.name.as_deref().unwrap_or("anon"));
        self.ir.structure(Some(name.into()), members, is_packed)
    }

    /// Whether its size is known.
    pub(crate) fn is_complete(&self, ty: Ty) -> bool {
        match ty {
            Ty::Void => false,
            Ty::Array(id) => self.arrays[id].length.is_some(),
            Ty::Record(id) => self.records[id].layout.is_some(),
            _ => true,
        }
    }

    /// An incomplete type counts as a byte, as `void` does in pointer arithmetic.
    pub(crate) fn layout(&self, ty: Ty) -> Layout {
        let leaf =
            |stored, size| Layout { size, align: Align::of(size), payload: size, stored, has_const: false, depth: 0 };
        match ty {
            Ty::Void | Ty::Invalid | Ty::BOOL => leaf(Type::I8, 1),
            Ty::Number(number) => leaf(number.ir(), number.size()),
            Ty::Pointer(id) => leaf(Type::Ptr(self.pointers[id].space.unwrap_or(AddressSpace::Private)), 8),
            Ty::Array(id) => self.arrays[id].layout,
            Ty::Record(id) => self.records[id].layout.unwrap_or(leaf(Type::I8, 1)),
            Ty::Image(image) => leaf(Type::Image(image), 8),
            Ty::Sampler => leaf(Type::Sampler, 8),
            // Copies finish at once, so an event holds nothing.
            Ty::Event => leaf(Type::I64, 8),
        }
    }

    pub(crate) fn align(&self, ty: Qualified) -> Align {
        ty.align.unwrap_or_else(|| self.layout(ty.ty).align)
    }

    /// The type of the IR value that an expression gives. For an aggregate, that is a private address.
    pub(crate) fn value_type(&self, ty: Ty) -> Type {
        match ty {
            Ty::Void => Type::Void,
            Ty::Number(number) => number.ir(),
            Ty::Array(_) | Ty::Record(_) => Type::Ptr(AddressSpace::Private),
            _ => self.layout(ty).stored,
        }
    }

    /// The type as the table of builtins sees it.
    pub(crate) fn for_builtins(&self, ty: Ty) -> ValueType {
        match ty {
            Ty::Number(number) => ValueType::Number(number),
            Ty::Pointer(id) => {
                let Qualified { ty, space, .. } = self.pointers[id];
                ValueType::Pointer { pointee: ty.number(), space: space.unwrap_or(AddressSpace::Private) }
            }
            Ty::Image(image) => ValueType::Image(image),
            Ty::Sampler => ValueType::Sampler,
            Ty::Event => ValueType::Event,
            _ => ValueType::Other,
        }
    }

    /// The type and the offset of an element or a field, unless the index is past the last.
    pub(crate) fn member(&self, ty: Ty, index: u64) -> Option<(Ty, u64)> {
        match ty {
            Ty::Array(id) => {
                let Array { element, length, .. } = self.arrays[id];
                (index < length.unwrap_or(limits::TYPE_BYTES)).then(|| (element, index * self.layout(element).size))
            }
            Ty::Record(id) => self.records[id].fields.get(index as usize).map(|field| (field.ty.ty, field.offset)),
            _ => None,
        }
    }
}

fn within_limits(layout: Layout) -> Result<Layout, String> {
    if layout.size > limits::TYPE_BYTES {
        return Err("the type is larger than the limit of 2 GB".to_owned());
    }
    if layout.depth > limits::TYPE_DEPTH {
        return Err(format!("the type is nested deeper than the limit of {}", limits::TYPE_DEPTH));
    }
    Ok(layout)
}
