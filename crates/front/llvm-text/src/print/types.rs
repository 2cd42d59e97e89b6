//! Types, and their suffixes in the names of intrinsics.

use std::fmt::{Display, from_fn};

use ir::{StructType, Type};

use super::{Printer, identifier};
use crate::spelling::IMAGE_DIMENSIONS;

impl Printer<'_> {
    pub(super) fn ty(&self, ty: Type) -> impl Display {
        from_fn(move |f| self.write_type(f, ty))
    }

    fn write_type(&self, f: &mut std::fmt::Formatter<'_>, ty: Type) -> std::fmt::Result {
        let types = &self.module.types;
        match ty {
            Type::Void => f.write_str("void"),
            Type::Int(bits) => write!(f, "i{bits}"),
            Type::Half => f.write_str("half"),
            Type::Float => f.write_str("float"),
            Type::Double => f.write_str("double"),
            Type::Ptr(space) => match self.space_number(space) {
                0 => f.write_str("ptr"),
                number => write!(f, "ptr addrspace({number})"),
            },
            Type::Vector(_, lanes) => write!(f, "<{lanes} x {}>", self.ty(ty.scalar())),
            Type::Array(array) => {
                write!(f, "[{} x {}]", types.array_parts(array).1, self.ty(types.array_parts(array).0))
            }
            Type::Struct(id) => match types.struct_data(id).name.as_ref().filter(|_| !self.spells_structs_out) {
                Some(name) => {
                    let first_use = || {
                        self.used_structs.borrow_mut().push(id);
                        identifier(&self.struct_namer.borrow_mut().unique(name))
                    };
                    write!(f, "%{}", self.struct_names.borrow_mut().entry(id).or_insert_with(first_use))
                }
                None => self.fields(id).fmt(f),
            },
            Type::Image(image) => {
                let dimension = IMAGE_DIMENSIONS[image.dimension as usize].0;
                let [depth, arrayed, multisampled] = [image.depth, image.arrayed, image.multisampled].map(u8::from);
                let access = image.access as u8;
                write!(
                    f,
                    "target(\"spirv.Image\", void, {dimension}, {depth}, {arrayed}, {multisampled}, 0, 0, {access})"
                )
            }
            Type::Sampler => f.write_str("target(\"spirv.Sampler\")"),
            Type::Event => f.write_str("target(\"spirv.Event\")"),
            Type::Foreign(foreign) => f.write_str(types.foreign_spelling(foreign)),
        }
    }

    pub(super) fn fields(&self, id: StructType) -> String {
        let (open, close) = self.brackets(Type::Struct(id));
        let fields: Vec<_> =
            self.module.types.struct_data(id).fields.iter().map(|&field| self.ty(field).to_string()).collect();
        format!("{open}{}{close}", fields.join(", "))
    }

    /// What goes around the members of a constant.
    pub(super) fn brackets(&self, ty: Type) -> (&'static str, &'static str) {
        match ty {
            Type::Struct(id) if self.module.types.struct_data(id).packed => ("<{ ", " }>"),
            Type::Struct(_) => ("{ ", " }"),
            Type::Array(_) => ("[", "]"),
            _ => ("<", ">"),
        }
    }

    pub(super) fn suffix(&self, ty: Type) -> String {
        match ty {
            Type::Int(bits) => format!("i{bits}"),
            Type::Half | Type::Float | Type::Double => format!("f{}", ty.bits()),
            Type::Ptr(space) => format!("p{}", self.space_number(space)),
            Type::Vector(_, lanes) => format!("v{lanes}{}", self.suffix(ty.scalar())),
            Type::Image(_) => self
                .ty(ty)
                .to_string()
                .chars()
                .filter(char::is_ascii_digit)
                .fold("image".into(), |name: String, digit| format!("{name}{digit}")),
            _ => self.ty(ty).to_string().replace(|c: char| !c.is_ascii_alphanumeric(), ""),
        }
    }
}
