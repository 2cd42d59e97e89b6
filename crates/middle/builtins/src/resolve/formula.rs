//! Meanings that are given on the IR's types, where OpenCL's cannot describe the operands.
//!
//! A pattern is a letter for the result, a colon, and a letter for each operand:
//!
//! | Letter | Type |
//! | --- | --- |
//! | `S`, `U`, `F` | signed integers, unsigned ones, floats: scalar or vector, the same at each use |
//! | `N`, `T` | any number with a sign, or any type at all, likewise |
//! | `e`, `n`, `f` | that type's scalar; any integers, or any floats, with its lanes |
//! | `o`, `x`, `t` | a struct of that type and its overflow bits, its exponents, or a second of that type |
//! | `i`, `b`, `B`, `p` | any scalar integer, `i1`, a ballot, a pointer through which that type can be atomic |
//! | `P`, `M` | any pointer, or one for each of that type's lanes; an `i1` for each lane, where they are whole bytes |
//! | `c`, `g`, `m` | a constant; SPIR-V's constant for a work-group or a sub-group, or for how to fold |
//! | `V`, `W`, `h` | any vector of that type's scalar; one with twice its lanes; a struct of two with half its lanes |
//! | `I` | a constant integer of any width |
//! | `s`, `v`, `.` | a sampler; void; any further operands |

use ir::{Builder, Flags, Type, Types, Value};
use smallvec::SmallVec;

use crate::lookup::Modifiers;
use crate::lower::{Call, Lowering};
use crate::{Emitter, Scalar, Term};

pub(super) struct Formula {
    pub name: &'static str,
    pub pattern: &'static str,
    pub lowering: Lowering,
}

macro_rules! formulas {
    ($($($name:literal)|+ $pattern:literal $lowering:expr;)*) => {
        &[$($(Formula { name: $name, pattern: $pattern, lowering: const { $lowering } },)+)*]
    };
}
pub(super) use formulas;

impl Formula {
    /// Gives nothing if the types do not fit, and otherwise the result if there is one.
    pub(super) fn lower(
        &self,
        builder: &mut Builder<'_>,
        args: &[Value],
        result: Type,
        flags: Flags,
        suffix: &str,
        types: &Types,
    ) -> Option<Option<Value>> {
        if !self.fits(builder, args, result, types) {
            return None;
        }
        Some(Emitter::with(builder, flags & Flags::FAST, |emitter| {
            let letters = self.pattern.bytes().skip(2).chain(std::iter::repeat(b'.'));
            let term = |(&arg, letter)| emitter.term(arg).with_sign(matches!(letter, b'S' | b'N' | b'n'));
            let args: SmallVec<[Term<'_>; 4]> = args.iter().zip(letters).map(term).collect();
            let (varying, modifiers, accuracy) = (Scalar::Int.by(1), Modifiers::of_conversion(suffix), Flags::empty());
            let call = Call { emitter, args: &args, result, varying, modifiers, types, accuracy };
            let value = self.lowering.apply(&call).filter(|_| result != Type::Void)?;
            Some(if result.is_int() {
                value.with_sign(value.is_signed && value.width() > 1).to(result).value
            } else {
                value.value
            })
        }))
    }

    fn fits(&self, func: &ir::Function, args: &[Value], result: Type, types: &Types) -> bool {
        let letters = self.pattern[2..].trim_end_matches('.');
        if args.len() < letters.len() || args.len() > letters.len() && !self.pattern.ends_with('.') {
            return false;
        }
        let operands = letters.bytes().zip(args).map(|(letter, &arg)| (letter, func.ty(arg), func.as_bits(arg)));
        let slots = operands.chain([(self.pattern.as_bytes()[0], result, None)]);
        let shared = slots.clone().find(|(letter, ..)| b"SUFNT".contains(letter)).map_or(Type::Void, |(_, ty, _)| ty);
        let is_pair = |ty, second| matches!(ty, Type::Struct(id) if types.struct_data(id).fields == [shared, shared.with_scalar(second)]);
        let has_lanes = |ty: Type| ty.lanes() == shared.lanes() && ty.is_vector() == shared.is_vector();
        slots.into_iter().all(|(letter, ty, constant)| match letter {
            b'S' | b'U' => ty == shared && ty.is_int(),
            b'F' => ty == shared && ty.is_float(),
            b'N' => ty == shared && ty.bits() > 0,
            b'T' => ty == shared && ty != Type::Void,
            b'e' => ty == shared.scalar(),
            b'n' => ty.is_int() && has_lanes(ty),
            b'f' => ty.is_float() && has_lanes(ty),
            b'o' => is_pair(ty, Type::BOOL),
            b'x' => is_pair(ty, Type::I32),
            b't' => is_pair(ty, shared.scalar()),
            b'i' => matches!(ty, Type::Int(_)),
            b'b' => ty == Type::BOOL,
            b'B' => ty == Type::I32.by(4),
            b'p' => {
                matches!(ty, Type::Ptr(_))
                    && matches!(
                        shared,
                        Type::Void | Type::Int(8 | 16 | 32 | 64) | Type::Half | Type::Float | Type::Double
                    )
            }
            b'P' => matches!(ty.scalar(), Type::Ptr(_)) && (!ty.is_vector() || has_lanes(ty)),
            b'M' => ty.is_vector() && ty == shared.with_scalar(Type::BOOL) && matches!(shared.bits(), 8 | 16 | 32 | 64),
            b'V' => ty.is_vector() && ty.scalar() == shared.scalar(),
            b'W' => ty.scalar() == shared.scalar() && ty.lanes() == 2 * shared.lanes(),
            b'h' => {
                let is_half = |half: &Type| half.scalar() == shared.scalar() && 2 * half.lanes() == shared.lanes();
                matches!(ty, Type::Struct(id) if matches!(&types.struct_data(id).fields[..], [first, second] if first == second && is_half(first)))
            }
            b'I' => matches!(ty, Type::Int(_)) && constant.is_some(),
            b'c' => ty == Type::I32 && constant.is_some(),
            b'g' => matches!(constant, Some(2 | 3)),
            b'm' => matches!(constant, Some(0..=2)),
            b's' => ty == Type::Sampler,
            _ => ty == Type::Void,
        })
    }
}

/// The value of an operand that the pattern makes a constant.
pub(super) fn constant(call: &Call<'_, '_>, index: usize) -> u64 {
    call.args[index].as_constant().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use ir::{AddressSpace, Builder, Flags, Function, Module, PointerWidths, Span, Type};

    use crate::resolve::{amdgpu, llvm, spirv, variables};

    #[test]
    fn every_formula_lowers_to_valid_ir() {
        let scalars = [Type::BOOL, Type::I8, Type::I32, Type::Int(128), Type::Half, Type::Double];
        for formula in [amdgpu::FORMULAS, llvm::FORMULAS, spirv::FORMULAS, variables::VARIABLES].into_iter().flatten() {
            let fits = |&shared: &Type| {
                let mut module = Module::new(PointerWidths::ALL_64);
                let mut type_of = |letter| match letter {
                    b'e' => shared.scalar(),
                    b'n' => shared.with_scalar(Type::I32),
                    b'f' => shared.with_scalar(Type::Float),
                    b'o' => module.types.structure(None, vec![shared, shared.with_scalar(Type::BOOL)], false),
                    b'x' => module.types.structure(None, vec![shared, shared.with_scalar(Type::I32)], false),
                    b't' => module.types.structure(None, vec![shared; 2], false),
                    b'V' | b'W' => shared.scalar().by(2 * shared.lanes()),
                    b'h' => module.types.structure(None, vec![shared.scalar().by(2); 2], false),
                    b'i' | b'c' | b'g' | b'm' | b'I' => Type::I32,
                    b'b' => Type::BOOL,
                    b'B' => Type::I32.by(4),
                    b'p' | b'P' => Type::Ptr(AddressSpace::Global),
                    b'M' => shared.with_scalar(Type::BOOL),
                    b's' => Type::Sampler,
                    b'v' => Type::Void,
                    _ => shared,
                };
                let mut func = Function::new("caller".into(), type_of(formula.pattern.as_bytes()[0]));
                let operand = |letter| match letter {
                    b'c' | b'g' | b'm' | b'I' => func.constant(Type::I32, 2),
                    _ => func.add_param(type_of(letter)).value,
                };
                let args: Vec<_> = formula.pattern[2..].trim_end_matches('.').bytes().map(operand).collect();
                let (entry, result) = (func.add_block(None), func.result);
                let mut builder = Builder::new(&mut func, entry, Span::NONE);
                let Some(value) = formula.lower(&mut builder, &args, result, Flags::empty(), "", &module.types) else {
                    return false;
                };
                builder.ret(value);
                module.functions.push(func);
                ir::verify(&module).unwrap_or_else(|error| panic!("{} of {shared:?}: {error:?}", formula.name));
                true
            };
            assert!(
                scalars.into_iter().flat_map(|ty| [ty, ty.by(3), ty.by(4)]).filter(fits).count() > 0,
                "{}",
                formula.name
            );
        }
    }
}
