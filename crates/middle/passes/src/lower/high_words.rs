//! Keeps all 64 bits of a pointer that the target holds in 32, for as long as the program only moves it.
//!
//! The module may give a local or private pointer eight bytes in memory. A union whose type is such a pointer can then
//! hold a `long` or a `double`, and copying the union as a value must not cut that short. So each of these pointers that
//! comes from memory or from an integer gets a twin with all its bits, which is what is stored or converted again.

use ir::{Builder, CastOp, Function, Module, Op, Result, Rewrite, SecondaryMap, Type, Types, Value};

fn is_cut_short(ty: Type, types: &Types) -> bool {
    matches!(ty, Type::Ptr(space) if u32::from(types.pointers().of(space)) > types.index_type(space).bits())
}

/// A twin cannot follow its pointer through a call, so functions that pass such a union as a value are inlined.
pub(crate) fn inline_carriers(module: &mut Module) -> Result {
    fn holds_pointer(ty: Type, types: &Types) -> bool {
        match ty {
            Type::Struct(id) => types.struct_data(id).fields.iter().any(|&field| holds_pointer(field, types)),
            Type::Array(array) => holds_pointer(types.array_parts(array).0, types),
            Type::Ptr(space) => types.pointers().of(space) > ir::PointerWidths::SEGMENTED.of(space),
            _ => false,
        }
    }
    let carries = |func: &Function| {
        let mut passed = func.params.iter().map(|param| func.ty(param.value)).chain([func.result]);
        passed.any(|ty| ty.is_aggregate() && holds_pointer(ty, &module.types))
    };
    let carriers: Vec<ir::Name> =
        module.definitions().filter(|(_, func)| carries(func)).map(|(_, func)| func.name.clone()).collect();
    if carriers.is_empty() { Ok(()) } else { crate::inline_where(module, &|callee| carriers.contains(&callee.name)) }
}

/// Needs aggregates lowered. Twins that nothing uses are left for dead code elimination.
pub(super) fn keep_high_words(func: &mut Function, types: &Types) {
    let makes_twin =
        |inst| matches!(func.op(inst), Op::Load(_) | Op::Cast(CastOp::IntToPtr)) && is_cut_short(func.ty(inst), types);
    if !func.all_insts().any(makes_twin) {
        return;
    }
    let mut twins = Twins::default();
    func.rewrite(|builder, inst| twins.visit(builder, inst, types));
    for &phi in &twins.phis {
        for index in 0..func.args(phi).len() {
            let (from, pointer) = (func.targets(phi)[index], func.arg(phi, index));
            func.args_mut(phi)[index] = func.before_terminator(from, |builder| twins.all_bits(builder, pointer));
        }
    }
}

#[derive(Default)]
struct Twins {
    of_pointer: SecondaryMap<Value, Option<Value>>,
    /// Until every block has been visited, the operands of these are the pointers.
    phis: Vec<Value>,
}

impl Twins {
    fn all_bits(&self, builder: &mut Builder<'_>, pointer: Value) -> Value {
        self.of_pointer[pointer].unwrap_or_else(|| builder.cast(CastOp::PtrToInt, pointer, Type::I64))
    }

    fn visit(&mut self, builder: &mut Builder<'_>, inst: Value, types: &Types) -> Rewrite {
        let (op, ty, args) = (builder.op(inst), builder.ty(inst), builder.copy_args(inst));
        let operand_twin = args.first().and_then(|&first| self.of_pointer[first]);
        match (op, operand_twin) {
            (Op::Store(_), Some(twin)) => builder.args_mut(inst)[0] = twin,
            (Op::Cast(CastOp::PtrToInt), Some(twin)) => return Rewrite::Replace(builder.resize(twin, ty, false)),
            _ if !is_cut_short(ty, types) => {}
            (Op::Load(_), _) => {
                let twin = builder.push_with_flags(op, Type::I64, &args, builder.flags(inst));
                let pointer = builder.cast(CastOp::IntToPtr, twin, ty);
                self.of_pointer[pointer] = Some(twin);
                return Rewrite::Replace(pointer);
            }
            (Op::Cast(CastOp::IntToPtr), _) => self.of_pointer[inst] = Some(builder.resize(args[0], Type::I64, false)),
            (Op::Freeze, twin) => self.of_pointer[inst] = twin,
            (Op::Select, _) => {
                let [if_true, if_false] = [args[1], args[2]].map(|pointer| self.all_bits(builder, pointer));
                self.of_pointer[inst] = Some(builder.select(args[0], if_true, if_false));
            }
            (Op::Phi, _) => {
                let predecessors = builder.targets(inst).to_vec();
                let twin = builder.push(Op::Phi, Type::I64, &args);
                builder.set_targets(twin, &predecessors);
                self.of_pointer[inst] = Some(twin);
                self.phis.push(twin);
            }
            _ => {}
        }
        Rewrite::Keep
    }
}
