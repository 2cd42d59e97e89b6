//! The builder that a shader's lowering passes share.

use std::ops::{Deref, DerefMut};

use ir::{AddressSpace, Builder, Func, Function, Module, Op, Operands, Span, Type, Types, Value};
use rustc_hash::FxHashMap;

use crate::operations::{Gives, Operation};
use crate::shader::Interface;

/// What lowering builds once for a shader.
#[derive(Default)]
pub(crate) struct Built {
    functions: FxHashMap<(&'static str, Type), Func>,
    pub(crate) handles: FxHashMap<(usize, Value), Value>,
    pub(crate) rows: FxHashMap<(Value, Value, Type), Value>,
    placeholders: Vec<Value>,
}

/// A builder that also calls `dx.op` functions and binds resources.
pub(crate) struct Lowering<'a, 'f> {
    pub(crate) builder: &'a mut Builder<'f>,
    pub(crate) module: &'a mut Module,
    pub(crate) interface: &'a mut Interface,
}

impl<'f> Deref for Lowering<'_, 'f> {
    type Target = Builder<'f>;

    fn deref(&self) -> &Builder<'f> {
        self.builder
    }
}

impl<'f> DerefMut for Lowering<'_, 'f> {
    fn deref_mut(&mut self) -> &mut Builder<'f> {
        self.builder
    }
}

impl Lowering<'_, '_> {
    pub(crate) fn place_of_error(&self) -> Span {
        self.builder.span.or(self.builder.func.span)
    }

    /// `overload` is void for a function that has only one form.
    pub(crate) fn call(&mut self, operation: Operation, overload: Type, operands: &[Value]) -> Value {
        let row = operation.row();
        let args: Operands = std::iter::once(self.i32(row.number.into())).chain(operands.iter().copied()).collect();
        let callee = *self.interface.built.functions.entry((row.class, overload)).or_insert_with(|| {
            let name = format!("dx.op.{}{}", row.class, overload_suffix(overload));
            let mut declaration = Function::new(name.into(), result_type(row.gives, overload, &mut self.module.types));
            declaration.attributes.effects = row.effects;
            args.iter().for_each(|&arg| _ = declaration.add_param(self.builder.ty(arg)));
            self.module.find_function(&declaration.name).unwrap_or_else(|| self.module.functions.push(declaration))
        });
        self.builder.push(Op::Call(callee), self.module.functions[callee].result, &args)
    }

    pub(crate) fn field(&mut self, result: Value, index: usize) -> Value {
        self.builder.member(result, index as u64, &self.module.types)
    }

    pub(crate) fn byte(&mut self, value: u64) -> Value {
        self.constant(Type::I8, value)
    }

    /// An operand that an operation ignores, and that the validator wants undefined. It is a parameter, so that
    /// it stays apart from the program's own undefined values, which the validator refuses.
    pub(crate) fn unused(&mut self, ty: Type) -> Value {
        let known = self.interface.built.placeholders.iter().copied().find(|&value| self.ty(value) == ty);
        known.unwrap_or_else(|| {
            let value = self.add_param(ty).value;
            self.set_name(value, Some("unused".into()));
            self.interface.built.placeholders.push(value);
            value
        })
    }

    /// The values, then unused operands of their type up to `count`.
    pub(crate) fn padded(&mut self, values: &[Value], count: usize) -> Operands {
        let mut operands = Operands::from_slice(values);
        while operands.len() < count {
            operands.push(self.unused(self.ty(values[0])));
        }
        operands
    }

    pub(crate) fn in_prologue(&mut self, build: &mut dyn FnMut(&mut Self) -> Value) -> Value {
        let prologue = self.interface.prologue;
        let resumed = std::mem::replace(&mut self.builder.block, prologue);
        let jump = if resumed == prologue { None } else { self.blocks[prologue].insts.pop() };
        let value = build(self);
        self.blocks[prologue].insts.extend(jump);
        self.builder.block = resumed;
        value
    }

    /// The same bytes, as scalars of another type.
    pub(crate) fn regroup(&mut self, values: &[Value], to: Type) -> Operands {
        match (self.ty(values[0]), to) {
            (Type::I32, Type::Double) => {
                values.chunks(2).map(|words| self.call(Operation::MakeDouble, to, words)).collect()
            }
            (Type::Double, Type::I32) => {
                let split = |&value| {
                    let words = self.call(Operation::SplitDouble, Type::Double, &[value]);
                    [0, 1].map(|index| self.field(words, index))
                };
                values.iter().flat_map(split).collect()
            }
            _ => passes::regroup(self.builder, values, to, &self.module.types),
        }
    }
}

fn overload_suffix(overload: Type) -> String {
    match overload {
        Type::Void => String::new(),
        _ => format!(".{}{}", if overload.is_float() { 'f' } else { 'i' }, overload.bits()),
    }
}

fn result_type(gives: Gives, overload: Type, types: &mut Types) -> Type {
    let (name, fields) = match gives {
        Gives::Nothing => return Type::Void,
        Gives::Overload => return overload,
        Gives::Word => return Type::I32,
        Gives::Bool => return Type::BOOL,
        Gives::Handle => ("Handle".into(), vec![Type::Ptr(AddressSpace::Private)]),
        Gives::Texel => {
            (format!("ResRet{}", overload_suffix(overload)), vec![overload, overload, overload, overload, Type::I32])
        }
        Gives::Row => (format!("CBufRet{}", overload_suffix(overload)), vec![overload; 4]),
        Gives::Dimensions => ("Dimensions".into(), vec![Type::I32; 4]),
        Gives::FourWords => ("fouri32".into(), vec![Type::I32; 4]),
        Gives::TwoWords => ("splitdouble".into(), vec![Type::I32; 2]),
    };
    named_struct(&name, fields, types)
}

pub(crate) fn named_struct(name: &str, fields: Vec<Type>, types: &mut Types) -> Type {
    let name = format!("dx.types.{name}");
    let known = types.structs().find(|(_, data)| data.name.as_deref() == Some(&name));
    known.map(|(id, _)| Type::Struct(id)).unwrap_or_else(|| types.structure(Some(name.into()), fields, false))
}
