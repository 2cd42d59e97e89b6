//! What a function tells its callers: parameters, convention and attributes.

use std::rc::Rc;

use crate::op::keywords;
use crate::{Align, Name, Type, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Convention {
    #[default]
    Function,
    Kernel,
    /// One of AMDGPU's graphics conventions.
    Shader(ShaderStage),
}

keywords! {
    ShaderStage {
        Pixel "amdgpu_ps", Vertex "amdgpu_vs", Compute "amdgpu_cs", Geometry "amdgpu_gs",
        Hull "amdgpu_hs", Export "amdgpu_es", Local "amdgpu_ls",
    }
}

#[derive(Clone, Debug)]
pub struct Param {
    pub value: Value,
    /// The parameter points to the function's own copy of an object of this type.
    pub by_value: Option<Type>,
    /// The alignment of what a pointer points to.
    pub align: Option<Align>,
    pub extension: Extension,
    /// It arrives in scalar registers.
    pub in_register: bool,
    /// C's `restrict`.
    pub no_alias: bool,
    /// The function does not write through this pointer.
    pub read_only: bool,
    pub declared: Option<Rc<Declared>>,
}

/// How a narrow integer fills a register. It also tells a parameter's signedness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extension {
    #[default]
    None,
    Zero,
    Sign,
}

/// A kernel parameter as the source declares it, for metadata and for launch forms.
#[derive(Clone, Debug, PartialEq)]
pub struct Declared {
    /// Such as `float4*`.
    pub spelling: String,
    /// The shape of the value, or of what a pointer points to.
    pub shape: Shape,
}

/// A layout with what IR types leave out: signs, and the names of fields.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// A scalar or a vector.
    Number {
        ty: Type,
        signed: bool,
    },
    Array {
        element: Box<Shape>,
        length: u64,
    },
    Record {
        fields: Vec<Field>,
        size: u64,
    },
    /// A 64-bit pointer that can lead to a buffer.
    Pointer {
        element: Box<Shape>,
    },
    /// `void`, a handle, or any other pointer.
    Opaque {
        size: u64,
    },
}

impl Shape {
    /// Knows `uint`, `float4*` and `float __attribute__((ext_vector_type(4)))*`.
    pub fn from_spelling(spelling: &str) -> Option<Shape> {
        let name = spelling.split(|c: char| !c.is_ascii_alphabetic()).next()?;
        let lanes = spelling.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok());
        let scalar = match name.trim_start_matches('u') {
            "char" => Type::I8,
            "short" => Type::I16,
            "int" => Type::I32,
            "long" => Type::I64,
            "half" => Type::Half,
            "float" => Type::Float,
            "double" => Type::Double,
            _ => return None,
        };
        let ty = match lanes {
            None => scalar,
            Some(lanes @ (2 | 3 | 4 | 8 | 16)) if !spelling.trim_end_matches('*').ends_with("_t") => scalar.by(lanes),
            Some(_) => return None,
        };
        Some(Shape::Number { ty, signed: !name.starts_with('u') })
    }

    /// The distance between neighbours in a buffer. `void` counts as a byte.
    pub fn size(&self) -> u64 {
        match self {
            Shape::Number { ty, .. } => (u64::from(ty.bits().div_ceil(8)) * u64::from(ty.lanes())).next_power_of_two(),
            Shape::Array { element, length } => element.size().saturating_mul(*length),
            Shape::Record { size, .. } => *size,
            Shape::Pointer { .. } => 8,
            Shape::Opaque { size } => (*size).max(1),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: Name,
    pub offset: u64,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    #[default]
    Allowed,
    Always,
    Never,
}

/// The most that an instruction or a call does, in rising order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effects {
    None,
    Reads,
    /// Writes memory, or has another effect that must be kept.
    #[default]
    Writes,
}

/// Which subnormal numbers a function's arithmetic may replace by zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Subnormals {
    pub flushes_float: bool,
    pub flushes_half_and_double: bool,
}

impl Subnormals {
    pub fn flushes(self, ty: Type) -> bool {
        if ty.scalar() == Type::Float { self.flushes_float } else { self.flushes_half_and_double }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub inlining: Inlining,
    pub effects: Effects,
    pub variadic: bool,
    pub return_extension: Extension,
    /// OpenCL's `reqd_work_group_size`, or HLSL's `numthreads`.
    pub required_group_size: Option<[u32; 3]>,
    /// The most work-items in a group, where the source says.
    pub max_group_size: Option<u32>,
    /// The last work-group of a launch may be smaller than the others, as from OpenCL 2.0 on.
    pub has_uneven_groups: bool,
    /// The only size of sub-group with which the kernel may run.
    pub required_sub_group_size: Option<u32>,
    pub subnormals: Subnormals,
    /// `optnone`, which is kept only to tell the user that it has no effect.
    pub refuses_optimization: bool,
    /// LLVM's `"key"="value"` attributes, for the back end that knows them.
    pub strings: Vec<(Name, Name)>,
}

impl Attributes {
    pub fn string(&self, key: &str) -> Option<&str> {
        self.strings.iter().find(|(name, _)| &**name == key).map(|(_, value)| &**value)
    }

    pub fn set_string(&mut self, key: &str, value: &str) {
        self.strings.retain(|(known, _)| &**known != key);
        self.strings.push((key.into(), value.into()));
    }
}
