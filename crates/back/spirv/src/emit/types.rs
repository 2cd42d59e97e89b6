//! Declares each type once, under the name that `spirv-dis` would give it.

use ir::{AddressSpace, ImageAccess, ImageDimension, ImageType, Type};

use super::Emitter;
use crate::layout::{carrier, is_arithmetic};
use crate::opcodes::Opcode;
use crate::writer::{Id, Operand, OperandList, Section, Writer, operands};

pub(super) fn storage_class(space: AddressSpace) -> &'static str {
    match space {
        AddressSpace::Private => "Function",
        AddressSpace::Local => "Workgroup",
        AddressSpace::Constant | AddressSpace::Constant32 => "UniformConstant",
        AddressSpace::Generic => "Generic",
        AddressSpace::Global | AddressSpace::Other(_) => "CrossWorkgroup",
    }
}

impl Emitter<'_> {
    /// A pointer that is given this way points to bytes.
    pub(super) fn ty(&mut self, ty: Type) -> Id {
        self.value_type(ty, Type::I8)
    }

    pub(super) fn pointer_type(&mut self, space: AddressSpace, pointee: Type) -> Id {
        self.value_type(Type::Ptr(space), pointee)
    }

    /// OpenCL's `size_t`.
    pub(super) fn size_type(&self) -> Type {
        Type::Int(self.module.types.pointers().global)
    }

    /// `pointee` counts only if the type is a pointer.
    pub(super) fn value_type(&mut self, ty: Type, pointee: Type) -> Id {
        let key = (ty, if let Type::Ptr(_) = ty { pointee } else { Type::Void });
        if let Some(&known) = self.types.get(&key) {
            return known;
        }
        let id = self.new_type(ty, pointee);
        self.types.insert(key, id);
        id
    }

    fn new_type(&mut self, ty: Type, pointee: Type) -> Id {
        let types = &self.module.types;
        match ty {
            Type::Void => self.global("void", Opcode::TypeVoid, &[]),
            Type::BOOL => self.global("bool", Opcode::TypeBool, &[]),
            Type::I8 => self.number("uchar", Some("Int8"), ty),
            Type::I16 => self.number("ushort", Some("Int16"), ty),
            Type::I32 => self.number("uint", None, ty),
            Type::I64 => self.number("ulong", Some("Int64"), ty),
            Type::Half => {
                self.out.require("Float16");
                self.half()
            }
            Type::Float => self.number("float", None, ty),
            Type::Double => self.number("double", Some("Float64"), ty),
            Type::Ptr(space) => {
                if space == AddressSpace::Generic {
                    self.out.require("GenericPointer");
                }
                let pointee = if pointee == Type::Half {
                    self.out.require("Float16Buffer");
                    self.half()
                } else {
                    self.ty(pointee)
                };
                self.pointer_to(storage_class(space), pointee)
            }
            Type::Vector(_, lanes) if is_arithmetic(ty) => {
                if lanes > 4 {
                    self.out.require("Vector16");
                }
                let lane = self.ty(ty.scalar());
                let name = format!("v{lanes}{}", self.out.name(lane));
                self.global(&name, Opcode::TypeVector, operands![lane, u64::from(lanes)])
            }
            // Any other vector only travels between functions, and does so as an array.
            Type::Vector(..) | Type::Array(_) if types.member_count(ty) > 0 => {
                let (element, length) = (self.ty(types.member(ty, 0).0), types.member_count(ty));
                let count = self.scalar(if length >> 32 == 0 { Type::I32 } else { Type::I64 }, length);
                self.declare(Opcode::TypeArray, &[element, count], &|out| {
                    format!("_arr_{}_{length}", out.name(element))
                })
            }
            Type::Vector(..) | Type::Array(_) => self.global("empty", Opcode::TypeStruct, &[]),
            Type::Struct(id) => {
                let data = types.struct_data(id);
                let fields: OperandList<'_> = data.fields.iter().map(|&field| self.ty(field).into()).collect();
                let id = self.global(data.name.as_deref().unwrap_or("_struct"), Opcode::TypeStruct, &fields);
                if data.packed {
                    self.decorate(operands![id, "CPacked"]);
                }
                id
            }
            Type::Image(image) => self.image_type(image),
            Type::Sampler => self.global("sampler", Opcode::TypeSampler, &[]),
            Type::Event => self.global("event", Opcode::TypeEvent, &[]),
            Type::Int(..64) => self.ty(carrier(ty)),
            Type::Int(bits) => self.missing_type(&format!("i{bits}")),
            Type::Foreign(foreign) => self.missing_type(types.foreign_spelling(foreign)),
        }
    }

    /// Every device can point to a `half`, but only some have it as a value.
    fn half(&mut self) -> Id {
        self.once(Opcode::TypeFloat, &[], &[], &mut |this| this.number("half", None, Type::Half))
    }

    fn missing_type(&mut self, spelling: &str) -> Id {
        self.out.refuse(format!("SPIR-V for OpenCL has no type '{spelling}'"));
        self.ty(Type::Void)
    }

    fn number(&mut self, name: &str, capability: Option<&'static str>, ty: Type) -> Id {
        capability.into_iter().for_each(|capability| self.out.require(capability));
        let bits = u64::from(ty.bits());
        if ty.is_float() {
            self.global(name, Opcode::TypeFloat, operands![bits])
        } else {
            self.global(name, Opcode::TypeInt, operands![bits, 0])
        }
    }

    pub(super) fn pointer_to(&mut self, class: &str, pointee: Id) -> Id {
        let name = format!("_ptr_{class}_{}", self.out.name(pointee));
        self.global(&name, Opcode::TypePointer, operands![class, pointee])
    }

    fn image_type(&mut self, image: ImageType) -> Id {
        let (dimension, name, capability) = match image.dimension {
            ImageDimension::One => ("1D", "1d", "Sampled1D"),
            ImageDimension::Two => ("2D", "2d", "ImageBasic"),
            ImageDimension::Three => ("3D", "3d", "ImageBasic"),
            ImageDimension::Buffer => ("Buffer", "1d_buffer", "SampledBuffer"),
        };
        let (access, suffix, access_capability) = match image.access {
            ImageAccess::Read => ("ReadOnly", "ro", "ImageBasic"),
            ImageAccess::Write => ("WriteOnly", "wo", "ImageBasic"),
            ImageAccess::ReadWrite => ("ReadWrite", "rw", "ImageReadWrite"),
        };
        self.out.require(capability);
        self.out.require(access_capability);
        let (void, array) = (self.ty(Type::Void), if image.arrayed { "_array" } else { "" });
        let [depth, arrayed, multisampled] = [image.depth, image.arrayed, image.multisampled].map(u64::from);
        let operands = operands![void, dimension, depth, arrayed, multisampled, 0, "Unknown", access];
        self.global(&format!("image{name}{array}_{suffix}"), Opcode::TypeImage, operands)
    }

    /// Writes a new type or constant.
    pub(super) fn global(&mut self, name: &str, opcode: Opcode, operands: &[Operand<'_>]) -> Id {
        let id = self.out.new_id(Some(name));
        self.out.make_symbol(id);
        self.out.write(Section::Globals, Some(id), opcode, operands);
        id
    }

    /// Writes a type or constant whose operands are ids, unless it is there already.
    pub(super) fn declare(&mut self, opcode: Opcode, ids: &[Id], name: &dyn Fn(&Writer) -> String) -> Id {
        self.once(opcode, ids, &[], &mut |this| {
            let operands: OperandList<'_> = ids.iter().map(|&id| id.into()).collect();
            this.global(&name(&this.out), opcode, &operands)
        })
    }

    /// Calls `write` the first time that it sees this opcode with these ids and numbers.
    pub(super) fn once(
        &mut self,
        opcode: Opcode,
        ids: &[Id],
        numbers: &[u64],
        write: &mut dyn FnMut(&mut Self) -> Id,
    ) -> Id {
        let key = (opcode, ids.iter().map(|id| id.as_u32().into()).chain(numbers.iter().copied()).collect());
        if let Some(&known) = self.declarations.get(&key) {
            return known;
        }
        let id = write(self);
        self.declarations.insert(key, id);
        id
    }
}
