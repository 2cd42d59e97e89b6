//! Which types SPIR-V can say, and what stands for the others in memory.

use ir::{Function, Type, Types, Value};
use rustc_hash::FxHashMap;

pub(crate) const INTEGER_WIDTHS: [u16; 4] = [8, 16, 32, 64];

/// A truth value, a number, or a vector of them that SPIR-V has a type for.
pub(crate) fn is_arithmetic(ty: Type) -> bool {
    let has_lane = match ty.scalar() {
        Type::Int(bits) => bits == 1 || INTEGER_WIDTHS.contains(&bits),
        other => other.is_float(),
    };
    has_lane && (!ty.is_vector() || matches!(ty.lanes(), 2 | 3 | 4 | 8 | 16))
}

/// The integer that carries one of an odd width between functions, with any bits above it. Other types carry themselves.
pub(crate) fn carrier(ty: Type) -> Type {
    if let Type::Int(bits @ 2..=64) = ty { Type::Int(bits.next_power_of_two().max(8)) } else { ty }
}

/// Whether an access moves a vector of which only the lanes are aligned. OpenCL leaves the `OpLoad` of one
/// undefined.
pub(crate) fn moves_lanes(func: &Function, inst: Value, types: &Types) -> bool {
    let ty = func.accessed_type(inst);
    // Few runtimes have their library for `half`.
    ty.is_vector()
        && ty.scalar() != Type::Half
        && func.op(inst).access().is_some_and(|access| {
            access.is_plain() && (types.align(ty.scalar())..types.align(ty)).contains(&access.align)
        })
}

/// Remembers its answers for aggregates, which may share members many times over.
#[derive(Default)]
pub(crate) struct Layout {
    known: FxHashMap<Type, bool>,
}

impl Layout {
    /// Whether SPIR-V has this type in memory, with the size and the offsets that the module assumes.
    pub(crate) fn is_native(&mut self, ty: Type, types: &Types) -> bool {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let is_native = match ty {
            Type::Ptr(space) => return types.pointers().of(space) == types.pointers().global,
            Type::Image(_) | Type::Sampler | Type::Event | Type::Foreign(_) => return true,
            Type::Array(array) => types.size(ty) > 0 && self.is_native(types.array_parts(array).0, types),
            Type::Struct(id) => {
                types.size(ty) > 0 && types.struct_data(id).fields.iter().all(|&field| self.is_native(field, types))
            }
            Type::Vector(_, 3) if types.has_tight_triples => return false,
            _ => return is_arithmetic(ty) && ty.bits() != 1,
        };
        self.known.insert(ty, is_native);
        is_native
    }

    /// The type itself, or bytes of the same size.
    pub(crate) fn storage(&mut self, ty: Type, types: &mut Types) -> Type {
        if self.is_native(ty, types) { ty } else { bytes_for(ty, types) }
    }
}

pub(crate) fn bytes_for(ty: Type, types: &mut Types) -> Type {
    match types.size(ty) {
        0 | 1 => Type::I8,
        size => types.array(Type::I8, size),
    }
}
