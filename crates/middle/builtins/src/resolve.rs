//! Gives their meaning to the declarations that LLVM IR calls: mangled OpenCL builtins, SPIR-V's
//! instructions and variables, and the `llvm.*` intrinsics that have no row in [`Intrinsic`].
//!
//! A call whose types are not those that its name promises stays a call.

mod amdgpu;
mod demangle;
mod fixed_point;
mod formula;
mod handles;
mod image;
mod llvm;
mod masked;
mod spirv;
mod variables;
mod vectors;
mod volatile;

use ir::{Builder, Flags, Func, Intrinsic, Module, Op, Operands, Rewrite, SecondaryMap, Symbol, Type, Value};
use smallvec::SmallVec;

use crate::{Builtin, Environment, Number, Scalar, ValueType, convert};
pub use amdgpu::expand_amdgpu_calls;
use formula::Formula;
use image::ImageInstruction;

/// Lowers each call that has a meaning on every target, and removes the declarations that this leaves unused.
pub fn resolve_calls(module: &mut Module) -> ir::Result {
    let mut meanings: SecondaryMap<Func, Option<Meaning>> = SecondaryMap::new();
    for (id, func) in module.functions.iter().filter(|(_, func)| !func.has_body()) {
        meanings[id] = meaning(&func.name);
    }
    let has_variables = variables::resolve(module);
    if !has_variables && meanings.values().all(Option::is_none) {
        return Ok(());
    }
    handles::retype(module, &meanings);
    module.try_edit_all(|func, module| {
        let meaning_of = |op| if let Op::Call(callee) = op { meanings[callee].as_ref() } else { None };
        let is_pairing = |callee| matches!(meanings[callee], Some(Meaning::Image(ImageInstruction::Pair)));
        if func.all_insts().any(|inst| meaning_of(func.op(inst)).is_some()) {
            func.rewrite(|builder, inst| {
                let lowered =
                    meaning_of(builder.op(inst)).and_then(|meaning| meaning.lower(builder, inst, module, &is_pairing));
                lowered.unwrap_or(Rewrite::Keep)
            });
            image::remove_unused_pairs(func, &is_pairing);
        }
        // Handles have got their own types, so a call that takes or gives one cannot stay as it was declared.
        let is_handle = |&value: &Value| matches!(func.ty(value), Type::Image(_) | Type::Sampler | Type::Event);
        let retypes = |meaning: &Meaning| !matches!(meaning, Meaning::Image(_));
        for inst in func.all_insts().filter(|&inst| meaning_of(func.op(inst)).is_some_and(retypes)) {
            if is_handle(&inst) || func.args(inst).iter().any(is_handle) {
                ir::bail!(func.blame(inst), "no builtin of this name takes these types");
            }
        }
        Ok(())
    })?;
    let functions = module.functions.keys().filter(|&id| meanings[id].is_none()).map(Symbol::Function);
    let globals = module.globals.iter().filter(|(_, data)| variables::formula_of(data).is_none());
    let roots: Vec<Symbol> = functions.chain(globals.map(|(id, _)| Symbol::Global(id))).collect();
    module.retain_reachable(roots);
    Ok(())
}

#[derive(Clone)]
enum Meaning {
    OpenCl(OpenClCall),
    /// With the rest of the name after the formula's.
    Formula(&'static Formula, String),
    /// One axis of a built-in variable.
    Component(&'static Formula, i32),
    Image(ImageInstruction),
}

/// A call of a builtin of the table.
#[derive(Clone)]
struct OpenClCall {
    builtin: Builtin,
    /// What the name says of the parameters. The IR's types say the rest.
    mangled: Vec<ValueType>,
    /// The name should say so for every parameter.
    is_mangled: bool,
    /// The sign of the integers, where the name says that for all of them.
    is_signed: Option<bool>,
    /// How many arguments come before those of the builtin, and after.
    skipped: [usize; 2],
}

impl OpenClCall {
    fn named(name: &str, mangled: Vec<ValueType>) -> Option<OpenClCall> {
        Some(OpenClCall { builtin: Builtin::find(name)?, mangled, is_mangled: false, is_signed: None, skipped: [0, 0] })
    }
}

fn meaning(name: &str) -> Option<Meaning> {
    if let Some(rest) = name.strip_prefix("llvm.") {
        return llvm::meaning(rest);
    }
    let demangled = demangle::demangle(name);
    let is_mangled = demangled.is_some();
    let (name, params) = demangled.unwrap_or((name, Vec::new()));
    if let Some(rest) = name.strip_prefix("__") {
        return spirv::meaning(rest, params);
    }
    // Of the plain names, only these cannot be another library's.
    let is_builtin = is_mangled || name.starts_with("get_") || matches!(name, "printf" | "barrier");
    let call = OpenClCall::named(name, params).filter(|_| is_builtin)?;
    Some(Meaning::OpenCl(OpenClCall { is_mangled, ..call }))
}

impl Meaning {
    fn lower(
        &self,
        builder: &mut Builder<'_>,
        inst: Value,
        module: &mut Module,
        is_pairing: &dyn Fn(Func) -> bool,
    ) -> Option<Rewrite> {
        let result = match self {
            Meaning::Image(instruction) => instruction.lower(builder, inst, is_pairing)?,
            Meaning::OpenCl(call) => call.lower(builder, inst, module)?,
            Meaning::Formula(formula, suffix) => {
                let (args, ty, flags) = (builder.copy_args(inst), builder.ty(inst), builder.flags(inst));
                formula.lower(builder, &args, ty, flags, suffix, &module.types)?
            }
            Meaning::Component(formula, axis) => {
                let (axis, ty) = (builder.i32(*axis), builder.ty(inst));
                formula.lower(builder, &[axis], ty, Flags::empty(), "", &module.types)?
            }
        };
        Some(result.map_or(Rewrite::Remove, Rewrite::Replace))
    }
}

fn number_of(ty: Type, is_signed: bool) -> Option<Number> {
    let fits = |scalar: &Scalar| {
        scalar.ir() == ty.scalar() && (scalar.is_signed() == is_signed || !ty.is_int() || ty.bits() == 1)
    };
    let number = Scalar::ALL.into_iter().find(fits)?.by(ty.lanes().try_into().ok()?);
    (number.ir() == ty).then_some(number)
}

impl OpenClCall {
    fn argument_type(&self, ty: Type, mangled: Option<ValueType>) -> ValueType {
        let with_sign = |number: Number| number_of(number.ir(), self.is_signed.unwrap_or(number.scalar.is_signed()));
        match (ty, mangled) {
            (_, Some(ValueType::Event)) | (Type::Event, _) => ValueType::Event,
            (Type::Ptr(space), Some(ValueType::Pointer { pointee, .. })) => {
                ValueType::Pointer { pointee: pointee.and_then(with_sign), space }
            }
            (Type::Ptr(space), _) => ValueType::Pointer { pointee: None, space },
            (Type::Image(image), _) => ValueType::Image(image),
            (Type::Sampler, _) => ValueType::Sampler,
            _ => {
                let is_unsigned = matches!(mangled, Some(ValueType::Number(number)) if !number.scalar.is_signed());
                number_of(ty, self.is_signed.unwrap_or(!is_unsigned)).map_or(ValueType::Other, ValueType::Number)
            }
        }
    }

    /// Gives nothing if the types do not fit, and otherwise the result if there is one.
    fn lower(&self, builder: &mut Builder<'_>, inst: Value, module: &mut Module) -> Option<Option<Value>> {
        let ([before, after], ty) = (self.skipped, builder.ty(inst));
        let mut args =
            Operands::from_slice(builder.args(inst).get(before..builder.args(inst).len().checked_sub(after)?)?);
        let mangled = |index: usize| self.mangled.get(before + index).copied();
        let types: SmallVec<[ValueType; 4]> =
            args.iter().enumerate().map(|(index, &arg)| self.argument_type(builder.ty(arg), mangled(index))).collect();
        let overload = self.builtin.resolve(&types).ok()?;
        // Where the name cannot be read as far as an integer, its sign is unknown. That matters if it picks the overload.
        let is_unread = |index: usize| self.is_mangled && mangled(index).is_none();
        let as_unsigned = |(index, &ty): (usize, &ValueType)| match ty {
            ValueType::Number(number) if is_unread(index) => {
                number_of(number.ir(), false).map_or(ty, ValueType::Number)
            }
            _ => ty,
        };
        if (0..args.len()).any(is_unread) {
            let unsigned: SmallVec<[ValueType; 4]> = types.iter().enumerate().map(as_unsigned).collect();
            if self.builtin.resolve(&unsigned).is_ok_and(|other| other.varying != overload.varying) {
                return None;
            }
        }
        // The table's `size_t` has 64 bits, and the module's may have 32.
        let is_size =
            |number: Number, ty| number == Scalar::ULong.by(1) && ty == Type::I32 && number != overload.varying;
        let fits = match overload.result {
            ValueType::Number(number) => number.ir() == ty || is_size(number, ty),
            ValueType::Event => args.last().is_some_and(|&event| builder.ty(event) == ty),
            _ => ty == Type::Void,
        };
        let is_unknown_sampler = |index: usize| {
            overload.params[index] == ValueType::Sampler
                && types[index] != ValueType::Sampler
                && builder.as_int(args[index]).is_none()
        };
        if !fits || (0..overload.params.len()).any(is_unknown_sampler) {
            return None;
        }
        for ((arg, from), &to) in args.iter_mut().zip(types).zip(&overload.params) {
            match (from, to) {
                (ValueType::Number(from), ValueType::Number(to)) if !is_size(to, from.ir()) => {
                    *arg = convert(builder, *arg, from, to)
                }
                (ValueType::Number(_), ValueType::Sampler) => {
                    let bits = builder.resize(*arg, Type::I32, false);
                    *arg = builder.push(Op::Intrinsic(Intrinsic::Sampler), Type::Sampler, &[bits]);
                }
                _ => {}
            }
        }
        let float_flags = builder.flags(inst) & (Flags::FAST | Flags::OPENCL_ACCURACY);
        Some(overload.lower(builder, &args, ty, Environment { module, float_flags }))
    }
}
