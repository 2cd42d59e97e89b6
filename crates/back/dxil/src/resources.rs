//! The resources that a shader binds, with the numbers that DXIL gives their properties.

use ir::{Name, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Srv,
    Uav,
    Constants,
    Sampler,
}

impl Class {
    pub(crate) const ALL: [Class; 4] = [Class::Srv, Class::Uav, Class::Constants, Class::Sampler];

    pub(crate) fn letter(self) -> char {
        ['t', 'u', 'b', 's'][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Texture1D = 1,
    Texture2D = 2,
    Texture3D = 4,
    Texture1DArray = 6,
    Texture2DArray = 7,
    TypedBuffer = 10,
    RawBuffer = 11,
    StructuredBuffer = 12,
    Constants = 13,
    Sampler = 14,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contents {
    Unstated,
    /// A scalar or vector, for a texture or a typed buffer.
    Texels {
        ty: Type,
        signed: bool,
    },
    /// A structured buffer's stride, or a constant buffer's size.
    Bytes(u32),
}

#[derive(Clone)]
pub(crate) struct Resource {
    pub(crate) name: Name,
    pub(crate) class: Class,
    pub(crate) kind: Kind,
    pub(crate) contents: Contents,
    pub(crate) space: u32,
    pub(crate) register: u32,
    /// `u32::MAX` for an array with no bound.
    pub(crate) count: u32,
    pub(crate) has_counter: bool,
    pub(crate) has_wide_atomics: bool,
    /// Other groups must see its writes while the shader runs.
    pub(crate) is_coherent: bool,
}

impl Resource {
    pub(crate) fn new(name: Name, class: Class, kind: Kind, register: u32) -> Resource {
        let contents = Contents::Unstated;
        Resource {
            name,
            class,
            kind,
            contents,
            space: 0,
            register,
            count: 1,
            has_counter: false,
            has_wide_atomics: false,
            is_coherent: false,
        }
    }

    pub(crate) fn last_register(&self) -> u32 {
        if self.count == u32::MAX { u32::MAX } else { self.register.saturating_add(self.count.saturating_sub(1)) }
    }

    /// HLSL's name for the type.
    pub(crate) fn type_name(&self) -> String {
        let name = match self.kind {
            Kind::Texture1D => "Texture1D",
            Kind::Texture2D => "Texture2D",
            Kind::Texture3D => "Texture3D",
            Kind::Texture1DArray => "Texture1DArray",
            Kind::Texture2DArray => "Texture2DArray",
            Kind::TypedBuffer => "Buffer",
            Kind::RawBuffer => "ByteAddressBuffer",
            Kind::StructuredBuffer => "StructuredBuffer",
            Kind::Constants => "cbuffer",
            Kind::Sampler => "SamplerState",
        };
        format!("{}{name}", if self.class == Class::Uav { "RW" } else { "" })
    }

    /// The two words that `annotateHandle` takes.
    pub(crate) fn properties(&self) -> [u32; 2] {
        let flags = [(self.class == Class::Uav, 12), (self.is_coherent, 14), (self.has_counter, 15)];
        let flags: u32 = flags.into_iter().map(|(is_set, bit)| u32::from(is_set) << bit).sum();
        let contents = match self.contents {
            Contents::Unstated => 0,
            Contents::Texels { ty, signed } => component_type(ty, signed) | u32::from(ty.lanes()) << 8,
            Contents::Bytes(bytes) => bytes,
        };
        [self.kind as u32 | flags, contents]
    }
}

pub(crate) fn component_type(ty: Type, signed: bool) -> u32 {
    match ty.scalar() {
        Type::Half => 8,
        Type::Float => 9,
        Type::I16 => 3 - u32::from(signed),
        _ => 5 - u32::from(signed),
    }
}
