//! The passes that bring the IR to the form that selection takes.

mod arguments;
mod arrays;
mod channels;
mod descriptors;
mod flow;
mod printf;
mod samplers;
mod scans;
mod shuffles;

use ir::{AtomicOp, Flags, Function, Intrinsic, Module, Op, PointerWidths, Result, Scope, Type, Value};
use passes::{Driver, Pass};

use crate::Generation;
use crate::target::{Target, group_size};

struct Context {
    target: Target,
    expand_intrinsics: passes::Expander,
}

/// Passes that all targets share, or one that needs to know the target.
enum Step {
    Shared(&'static [Pass]),
    Own(Pass<Module, Context>),
}

pub(crate) fn optional_passes() -> impl Iterator<Item = &'static str> {
    LOWERING.iter().filter_map(|step| match step {
        Step::Own(pass) if pass.is_optional => Some(pass.name),
        _ => None,
    })
}

const CONVENTIONS: &[Pass] = &[
    passes::SEPARATE_CALLED_KERNELS,
    passes::INLINE_POINTER_CARRIERS,
    passes::LOCALIZE_PRIVATE_GLOBALS,
    Pass::required("copy-struct-arguments", |module, _| arguments::copy_in_functions(module)),
    passes::COPY_WRITTEN_ARGUMENTS,
    passes::INFER_ADDRESS_SPACES,
    Pass::required("read-arguments-in-place", |module, _| arguments::read_in_place(module)),
];

const LOWERING: &[Step] = &[
    Step::Own(Pass::optional("scan-with-dpp", |module, context| scans::scan_with_dpp(module, context.target))),
    Step::Own(Pass::required("expand-shuffles", |module, context| shuffles::expand_shuffles(module, context.target))),
    Step::Shared(&[
        Pass::required("translate-channel-codes", |module, _| channels::translate_channel_codes(module)),
        Pass::required("snap-to-texels", |module, _| samplers::snap_to_texels(module)),
        Pass::required("expand-atomics", |module, _| passes::expand_atomics(module, has_atomic)),
        Pass::required("expand-sub-groups", |module, _| passes::expand_sub_groups(module, |_, _, _| false)),
        passes::APPROXIMATE_HALF_FUNCTIONS,
        Pass::required("keep-doubles-accurate", |module, _| module.try_edit_all(|func, _| keep_doubles_accurate(func))),
    ]),
    Step::Own(Pass::required("expand-intrinsics", |module, context| {
        (context.expand_intrinsics)(module, &|func, inst| is_native(context.target, func, inst))
    })),
    Step::Shared(&[passes::LOWER_MEMORY_INTRINSICS, passes::LOWER_AGGREGATES]),
    Step::Own(Pass::required("scalarize", |module, context| {
        passes::scalarize(module, crate::select::packable(context.target))
    })),
    Step::Shared(&[
        passes::DIVIDE_BY_CONSTANTS,
        Pass::required("lower-addresses", |module, _| passes::lower_addresses(module, PointerWidths::SEGMENTED)),
    ]),
    Step::Own(Pass::optional("promote-arrays", |module, context| arrays::promote_arrays(module, context.target))),
    Step::Shared(&[
        Pass::required("legalize-integers", |module, _| passes::legalize_integers(module, &[32, 64])),
        passes::LOWER_SWITCH,
        passes::SIMPLIFY,
        passes::GVN,
        passes::REUSE_DIAMONDS,
        passes::LICM,
        passes::IF_CONVERT,
        passes::SIMPLIFY_CFG,
        passes::MARK_INVARIANT_LOADS,
        passes::RAISE_ALIGNMENTS,
    ]),
    Step::Own(Pass::optional("merge-accesses", |module, context| {
        passes::merge_accesses(module, &|space, align| crate::select::widest_access(context.target, space, align))
    })),
    Step::Shared(&[
        passes::REDUCE_STRENGTH,
        passes::DCE,
        passes::SINK,
        passes::FIX_IRREDUCIBLE,
        passes::CANONICALIZE_LOOPS,
        Pass::required("unify-exits", flow::unify_all_exits),
        passes::FORM_LCSSA,
        Pass::required("share-descriptors", |module, settings| {
            if descriptors::serve_lanes_in_turn(module) { (passes::FORM_LCSSA.run)(module, settings) } else { Ok(()) }
        }),
        Pass::required("separate-joins", |module, _| module.try_edit_all(|func, _| flow::separate_joins(func))),
    ]),
];

/// Returns the formats of `printf`.
pub(crate) fn prepare(
    module: &mut Module,
    target: Target,
    driver: &mut Driver<'_>,
) -> Result<Vec<passes::PrintfFormat>> {
    let largest = module.kernels().map(|(_, kernel)| group_size(kernel)).max().unwrap_or(1024);
    for func in module.functions.values_mut() {
        func.attributes.max_group_size = Some(if func.is_entry_point() { group_size(func) } else { largest });
    }
    driver.run(module, CONVENTIONS)?;
    let formats = printf::lower_printf(module)?;
    let context = Context { target, expand_intrinsics: driver.settings.expand_intrinsics };
    for step in LOWERING {
        match step {
            Step::Shared(passes) => driver.run(module, passes)?,
            Step::Own(pass) => driver.run_with(module, &context, std::slice::from_ref(pass))?,
        }
    }
    Ok(formats)
}

/// `v_rsq_f64` gives half of the digits. That serves the library as a first guess, but is too rough even for fast maths.
fn keep_doubles_accurate(func: &mut Function) -> Result {
    let is_root =
        |&inst: &Value| func.op(inst) == Op::Intrinsic(Intrinsic::Rsqrt) && func.ty(inst).scalar() == Type::Double;
    for inst in func.all_insts().filter(is_root).collect::<Vec<_>>() {
        func.set_flags(inst, func.flags(inst) - Flags::APPROXIMATE);
    }
    Ok(())
}

fn has_atomic(op: AtomicOp, scope: Scope) -> bool {
    match scope {
        // The memory may be the host's, and PCIe carries only these and compare-and-swap.
        Scope::System => matches!(op, AtomicOp::Xchg | AtomicOp::Add),
        _ => op != AtomicOp::Nand && op < AtomicOp::FAdd,
    }
}

fn is_native(target: Target, func: &Function, inst: Value) -> bool {
    use Intrinsic::*;
    let Op::Intrinsic(intrinsic) = func.op(inst) else { return false };
    let ty = func.args(inst).first().map_or(Type::Void, |&arg| func.ty(arg).scalar());
    let is_rough = func.flags(inst).contains(Flags::APPROXIMATE);
    match intrinsic {
        _ if ty == Type::I16 && crate::select::has_packed_form(target, func, inst) => true,
        SMin | SMax | UMin | UMax => matches!(ty, Type::I8 | Type::I16 | Type::I32 | Type::I64),
        Abs | Ctlz | Cttz | Ctpop | ByteSwap | BitReverse => {
            matches!(ty, Type::I32 | Type::I64)
        }
        SAddSat | UAddSat | SSubSat | USubSat => ty == Type::I32 && target.since(Generation::Gfx9),
        SMulHi | UMulHi | SMul24 | UMul24 | FunnelLeft | FunnelRight => ty == Type::I32,
        FAbs | CopySign | FMin | FMax | FMulAdd | Sqrt => true,
        Floor | Ceil | Trunc | Rint => ty != Type::Double || target.since(Generation::Gfx7),
        Fma => ty != Type::Half || target.since(Generation::Gfx8),
        Ldexp | Mantissa | Exponent => ty != Type::Half,
        Rsqrt => is_rough,
        Exp2 | Log2 | Sin | Cos => is_rough && ty == Type::Float,
        GroupFold | GroupRead => func.constant_arg(inst, 0) == Scope::SubGroup as u64,
        _ => !intrinsic.traits().contains(ir::Traits::LANEWISE),
    }
}
