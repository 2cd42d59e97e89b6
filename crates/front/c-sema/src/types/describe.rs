//! Types as people read them: in diagnostics, and in a kernel's metadata.

use c_preprocess::token::Symbols;
use ir::{AddressSpace, Declared, ImageAccess, Shape};

use super::{Qualified, Ty, Types};

/// Structs that repeat one another could otherwise have exponentially many.
const MOST_FIELDS_IN_SHAPE: u32 = 4096;
/// A struct can point to its own kind, so a description must stop somewhere.
const MOST_POINTERS_IN_CHAIN: u32 = 4;

impl Types {
    /// Such as `const __global float *`.
    pub(crate) fn spell(&self, ty: impl Into<Qualified>) -> String {
        let mut ty = ty.into();
        let mut declarator = String::new();
        loop {
            if let Some(pointee) = self.pointee(ty.ty) {
                declarator.insert_str(0, if ty.is_const { "*const " } else { "*" });
                ty = pointee;
            } else if let Some(array) = self.as_array(ty.ty) {
                if declarator.starts_with('*') {
                    declarator = format!("({})", declarator.trim_end());
                }
                declarator += &array.length.map_or("[]".to_owned(), |length| format!("[{length}]"));
                ty.ty = array.element;
            } else {
                break;
            }
        }
        let space = match ty.space {
            Some(AddressSpace::Global) => "__global ",
            Some(AddressSpace::Constant) => "__constant ",
            Some(AddressSpace::Local) => "__local ",
            Some(AddressSpace::Generic) => "__generic ",
            Some(_) if !declarator.is_empty() => "__private ",
            _ => match ty.ty {
                Ty::Image(image) if image.access == ImageAccess::Read => "__read_only ",
                Ty::Image(image) if image.access == ImageAccess::Write => "__write_only ",
                _ => "",
            },
        };
        let constness = if ty.is_const { "const " } else { "" };
        let volatility = if ty.is_volatile { "volatile " } else { "" };
        let gap = if declarator.starts_with(['*', '(']) { " " } else { "" };
        let atomic = if ty.is_atomic { "atomic_" } else { "" };
        format!("{constness}{volatility}{space}{atomic}{}{gap}{}", self.base_name(ty.ty), declarator.trim_end())
    }

    fn base_name(&self, ty: Ty) -> String {
        match ty {
            Ty::Number(number) => number.to_string(),
            Ty::Record(id) => {
                let record = &self.records[id];
                let keyword = if record.is_union { "union " } else { "struct " };
                [if record.is_named_by_typedef { "" } else { keyword }, record.name.as_deref().unwrap_or("(unnamed)")]
                    .concat()
            }
            Ty::Image(image) => builtins::image_name(image),
            Ty::Sampler => "sampler_t".to_owned(),
            Ty::Event => "event_t".to_owned(),
            Ty::Array(_) | Ty::Pointer(_) => self.spell(ty),
            Ty::Void | Ty::Invalid => "void".to_owned(),
        }
    }

    /// A kernel's parameter of this type.
    pub(crate) fn declared(&self, ty: Ty, symbols: &Symbols) -> Declared {
        let (inner, star) = self.pointee(ty).map_or((ty, ""), |pointee| (pointee.ty, "*"));
        let mut fields_left = MOST_FIELDS_IN_SHAPE;
        Declared { spelling: self.base_name(inner) + star, shape: self.shape(inner, symbols, 0, &mut fields_left) }
    }

    /// `depth` counts the pointers that lead here.
    fn shape(&self, ty: Ty, symbols: &Symbols, depth: u32, fields_left: &mut u32) -> Shape {
        let layout = self.layout(ty);
        match ty {
            Ty::Number(number) => Shape::Number { ty: layout.stored, signed: number.scalar.is_signed() },
            Ty::Array(id) => {
                let element = Box::new(self.shape(self.arrays[id].element, symbols, depth, fields_left));
                Shape::Array { element, length: self.arrays[id].length.unwrap_or(0) }
            }
            Ty::Record(id) if self.is_complete(ty) && self.records[id].fields.len() <= *fields_left as usize => {
                *fields_left -= self.records[id].fields.len() as u32;
                let describe = |field: &super::Field| ir::Field {
                    name: symbols.name(field.name.unwrap_or_default()).clone(),
                    offset: field.offset,
                    shape: self.shape(field.ty.ty, symbols, depth, fields_left),
                };
                Shape::Record { fields: self.records[id].fields.iter().map(describe).collect(), size: layout.size }
            }
            Ty::Pointer(_) if layout.size == 8 && depth < MOST_POINTERS_IN_CHAIN => {
                let element = self.pointee(ty).map_or(Ty::Void, |pointee| pointee.ty);
                Shape::Pointer { element: Box::new(self.shape(element, symbols, depth + 1, fields_left)) }
            }
            _ => Shape::Opaque { size: layout.size },
        }
    }
}
