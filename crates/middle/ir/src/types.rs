//! Types and their layout in memory.
//!
//! Scalars and vectors are plain values that patterns can match. Only arrays, structs and foreign
//! types need the module's table, [`Types`].

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use crate::{Align, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum AddressSpace {
    Private,
    Global,
    Constant,
    /// AMDGPU's constant memory behind a 32-bit pointer.
    Constant32,
    Local,
    Generic,
    /// A number that means nothing to us in the module's dialect.
    Other(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    Void,
    Int(u16),
    Half,
    Float,
    Double,
    Ptr(AddressSpace),
    Vector(Lane, u16),
    Array(ArrayType),
    Struct(StructType),
    Image(ImageType),
    Sampler,
    Event,
    /// One of LLVM's target extension types that has no variant here.
    Foreign(ForeignType),
}

/// What a vector can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Lane {
    Int(u16),
    Half,
    Float,
    Double,
    Ptr(AddressSpace),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ImageType {
    pub dimension: ImageDimension,
    pub arrayed: bool,
    pub depth: bool,
    pub multisampled: bool,
    pub access: ImageAccess,
}

impl ImageType {
    /// How many coordinates name a texel, its layer included.
    pub fn coordinates(self) -> u16 {
        [1, 2, 3, 1][self.dimension as usize] + u16::from(self.arrayed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ImageDimension {
    One,
    Two,
    Three,
    Buffer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ImageAccess {
    Read,
    Write,
    ReadWrite,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ArrayType(u32);
entity_impl!(ArrayType, "array");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StructType(u32);
entity_impl!(StructType, "struct");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ForeignType(u32);
entity_impl!(ForeignType, "foreign");

impl Type {
    pub const BOOL: Type = Type::Int(1);
    pub const I8: Type = Type::Int(8);
    pub const I16: Type = Type::Int(16);
    pub const I32: Type = Type::Int(32);
    pub const I64: Type = Type::Int(64);

    pub fn as_lane(self) -> Option<Lane> {
        match self {
            Type::Int(bits) => Some(Lane::Int(bits)),
            Type::Half => Some(Lane::Half),
            Type::Float => Some(Lane::Float),
            Type::Double => Some(Lane::Double),
            Type::Ptr(space) => Some(Lane::Ptr(space)),
            _ => None,
        }
    }

    /// A vector of this scalar.
    pub fn by(self, lanes: u16) -> Type {
        Type::Vector(self.as_lane().expect("a vector holds scalars"), lanes)
    }

    /// A vector's lane type. Any other type is its own.
    pub fn scalar(self) -> Type {
        match self {
            Type::Vector(Lane::Int(bits), _) => Type::Int(bits),
            Type::Vector(Lane::Half, _) => Type::Half,
            Type::Vector(Lane::Float, _) => Type::Float,
            Type::Vector(Lane::Double, _) => Type::Double,
            Type::Vector(Lane::Ptr(space), _) => Type::Ptr(space),
            other => other,
        }
    }

    /// A vector's length, or 1.
    pub fn lanes(self) -> u16 {
        if let Type::Vector(_, lanes) = self { lanes } else { 1 }
    }

    /// The type of this shape, scalar or vector, that holds another scalar.
    pub fn with_scalar(self, scalar: Type) -> Type {
        if let Type::Vector(_, lanes) = self { scalar.by(lanes) } else { scalar }
    }

    /// The width of an integer or float, or of a vector's lane. Other types have 0.
    pub fn bits(self) -> u32 {
        match self.scalar() {
            Type::Int(bits) => bits.into(),
            Type::Half => 16,
            Type::Float => 32,
            Type::Double => 64,
            _ => 0,
        }
    }

    /// The integers, of the same shape and width, that hold the bits of these numbers.
    pub fn as_int(self) -> Type {
        self.with_scalar(Type::Int(self.bits() as u16))
    }

    /// True for vectors of integers too.
    pub fn is_int(self) -> bool {
        matches!(self.scalar(), Type::Int(_))
    }

    /// True for vectors of floats too.
    pub fn is_float(self) -> bool {
        matches!(self.scalar(), Type::Half | Type::Float | Type::Double)
    }

    pub fn is_vector(self) -> bool {
        matches!(self, Type::Vector(..))
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self, Type::Array(_) | Type::Struct(_))
    }

    /// Where a pointer, or a vector of pointers, points.
    pub fn address_space(self) -> Option<AddressSpace> {
        if let Type::Ptr(space) = self.scalar() { Some(space) } else { None }
    }
}

/// How many bits a pointer has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointerWidths {
    pub private: u16,
    pub local: u16,
    /// Constant and generic pointers have this width too.
    pub global: u16,
}

impl PointerWidths {
    pub const ALL_32: PointerWidths = PointerWidths { private: 32, local: 32, global: 32 };
    pub const ALL_64: PointerWidths = PointerWidths { private: 64, local: 64, global: 64 };
    /// AMDGPU and HSAIL address their on-chip segments with 32 bits.
    pub const SEGMENTED: PointerWidths = PointerWidths { private: 32, local: 32, global: 64 };

    pub fn of(self, space: AddressSpace) -> u16 {
        match space {
            AddressSpace::Private => self.private,
            AddressSpace::Local => self.local,
            AddressSpace::Constant32 => 32,
            _ => self.global,
        }
    }
}

#[derive(Clone, Debug)]
pub struct StructData {
    pub name: Option<Name>,
    pub fields: Vec<Type>,
    pub offsets: Vec<u64>,
    pub packed: bool,
    size: u64,
    align: Align,
}

impl StructData {
    /// A union is stored as one of its members. Only its name tells, here as from clang.
    pub fn is_union(&self) -> bool {
        self.name.as_ref().is_some_and(|name| name.starts_with("union."))
    }
}

#[derive(Clone, Copy, Debug)]
struct ArrayData {
    element: Type,
    length: u64,
    size: u64,
    align: Align,
}

/// A module's arrays, structs and foreign types, and the layout of every type.
#[derive(Clone, Debug)]
pub struct Types {
    pointers: PointerWidths,
    /// The widths of address arithmetic. A target may set others than pointers have in memory.
    pub addressing: PointerWidths,
    /// Vectors of three have no padding, as in DirectX. Set it before making any aggregate.
    pub has_tight_triples: bool,
    arrays: PrimaryMap<ArrayType, ArrayData>,
    structs: PrimaryMap<StructType, StructData>,
    foreign: PrimaryMap<ForeignType, (Name, Option<Type>)>,
    known_arrays: FxHashMap<(Type, u64), ArrayType>,
    known_tuples: FxHashMap<(Vec<Type>, bool), StructType>,
}

impl Types {
    pub fn new(pointers: PointerWidths) -> Types {
        Types {
            pointers,
            addressing: pointers,
            has_tight_triples: false,
            arrays: PrimaryMap::new(),
            structs: PrimaryMap::new(),
            foreign: PrimaryMap::new(),
            known_arrays: FxHashMap::default(),
            known_tuples: FxHashMap::default(),
        }
    }

    /// The widths that pointers have in memory.
    pub fn pointers(&self) -> PointerWidths {
        self.pointers
    }

    /// The integer for offsets into `space`.
    pub fn index_type(&self, space: AddressSpace) -> Type {
        Type::Int(self.addressing.of(space))
    }

    pub fn array(&mut self, element: Type, length: u64) -> Type {
        let (size, align) = (self.size(element).saturating_mul(length), self.align(element));
        let new = || self.arrays.push(ArrayData { element, length, size, align });
        Type::Array(*self.known_arrays.entry((element, length)).or_insert_with(new))
    }

    /// Structs with a name are all distinct. Those without are equal when their fields are.
    pub fn structure(&mut self, name: Option<Name>, fields: Vec<Type>, packed: bool) -> Type {
        let key = name.is_none().then(|| (fields.clone(), packed));
        if let Some(&known) = key.as_ref().and_then(|key| self.known_tuples.get(key)) {
            return Type::Struct(known);
        }
        let (mut size, mut align) = (0, Align::BYTE);
        let mut offsets = Vec::with_capacity(fields.len());
        for &field in &fields {
            let field_align = if packed { Align::BYTE } else { self.align(field) };
            let offset = field_align.round_up(size);
            offsets.push(offset);
            size = offset.saturating_add(self.size(field));
            align = align.max(field_align);
        }
        let id = self.structs.push(StructData { name, fields, offsets, packed, size: align.round_up(size), align });
        self.known_tuples.extend(key.map(|key| (key, id)));
        Type::Struct(id)
    }

    /// `spelling` is the whole of LLVM's `target(...)`, and `element` the first type in it.
    pub fn foreign(&mut self, spelling: &str, element: Option<Type>) -> Type {
        let known = self.foreign.iter().find(|(_, known)| &*known.0 == spelling).map(|(id, _)| id);
        Type::Foreign(known.unwrap_or_else(|| self.foreign.push((spelling.into(), element))))
    }

    pub fn foreign_spelling(&self, ty: ForeignType) -> &str {
        &self.foreign[ty].0
    }

    pub fn foreign_element(&self, ty: ForeignType) -> Option<Type> {
        self.foreign[ty].1
    }

    /// The element type and the length.
    pub fn array_parts(&self, ty: ArrayType) -> (Type, u64) {
        (self.arrays[ty].element, self.arrays[ty].length)
    }

    pub fn struct_data(&self, ty: StructType) -> &StructData {
        &self.structs[ty]
    }

    /// Every struct, each after those that it contains.
    pub fn structs(&self) -> impl Iterator<Item = (StructType, &StructData)> {
        self.structs.iter()
    }

    /// How many lanes, elements or fields a type has. A scalar has none.
    pub fn member_count(&self, ty: Type) -> u64 {
        match ty {
            Type::Vector(_, lanes) => lanes.into(),
            Type::Array(array) => self.arrays[array].length,
            Type::Struct(id) => self.structs[id].fields.len() as u64,
            _ => 0,
        }
    }

    /// The type and byte offset of a lane, element or field.
    pub fn member(&self, ty: Type, index: u64) -> (Type, u64) {
        let element = match ty {
            Type::Struct(id) => {
                let data = &self.structs[id];
                return (data.fields[index as usize], data.offsets[index as usize]);
            }
            Type::Array(array) => self.arrays[array].element,
            _ => ty.scalar(),
        };
        (element, index.wrapping_mul(self.size(element)))
    }

    /// Like [`Type::bits`], but knows pointers and handles too.
    pub fn scalar_bits(&self, ty: Type) -> u32 {
        match ty.scalar() {
            Type::Ptr(space) => self.pointers.of(space).into(),
            Type::Image(_) | Type::Sampler | Type::Event | Type::Foreign(_) => self.pointers.global.into(),
            scalar => scalar.bits(),
        }
    }

    /// The bytes that a load or store touches: 12 for `<3 x float>`.
    pub fn store_size(&self, ty: Type) -> u64 {
        match ty {
            Type::Array(array) => self.arrays[array].size,
            Type::Struct(id) => self.structs[id].size,
            _ => (u64::from(self.scalar_bits(ty)) * u64::from(ty.lanes())).div_ceil(8),
        }
    }

    /// The distance between neighbours in an array: 16 for `<3 x float>`. Saturates at `u64::MAX`.
    pub fn size(&self, ty: Type) -> u64 {
        self.align(ty).round_up(self.store_size(ty))
    }

    pub fn align(&self, ty: Type) -> Align {
        match ty {
            Type::Array(array) => self.arrays[array].align,
            Type::Struct(id) => self.structs[id].align,
            Type::Int(65..) => Align::of(8),
            Type::Vector(_, 3) if self.has_tight_triples => self.align(ty.scalar()),
            _ => Align::of(self.store_size(ty).next_power_of_two()),
        }
    }
}
