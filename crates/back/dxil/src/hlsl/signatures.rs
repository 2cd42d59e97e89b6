//! Checks the types of DirectX's intrinsics, which a module may declare as it likes.

use ir::Type::{Double, Float, Foreign, Half, Ptr, Void};
use ir::{Function, Module, Op, Result, Type, Types, bail};

use super::{BINDING, DIMENSIONS, GET_POINTER, IMPLICIT_BINDING, UPDATE_COUNTER, calls};

const WORD: Type = Type::I32;

/// Takes the result and the parameters.
type Test = fn(Type, &[Type], &Types) -> bool;

const SIGNATURES: &[(&[&str], Test)] = &[
    (&[BINDING, IMPLICIT_BINDING], |to, from, _| matches!((to, from), (Foreign(_), [WORD, WORD, WORD, WORD, ..]))),
    (&[GET_POINTER], |to, from, _| matches!((to, from), (Ptr(_), [Foreign(_), WORD]))),
    (&[UPDATE_COUNTER], |to, from, _| matches!((to, from), (WORD, [Foreign(_), Type::I8]))),
    (&[DIMENSIONS], |to, from, _| matches!((to, from), (WORD, [Foreign(_)]))),
    (&["resource.nonuniformindex"], |to, from, _| to == WORD && from == [WORD]),
    (&["resource.load.rawbuffer", "resource.load.typedbuffer"], |to, from, types| {
        matches!(from, [Foreign(_), WORD] | [Foreign(_), WORD, WORD])
            && matches!(*fields(to, types), [value, Type::BOOL] if is_data(value))
    }),
    (&["resource.store.rawbuffer", "resource.store.typedbuffer"], |to, from, _| {
        to == Void && matches!(*from, [Foreign(_), WORD, value] | [Foreign(_), WORD, WORD, value] if is_data(value))
    }),
    (&["legacyf16tof32"], |to, from, _| to.scalar() == Float && from == [to.with_scalar(WORD)]),
    (&["asdouble"], |to, from, _| to.scalar() == Double && from == [to.with_scalar(WORD); 2]),
    (
        &["splitdouble"],
        |to, from, types| matches!(*from, [whole] if whole.scalar() == Double && fields(to, types) == [whole.with_scalar(WORD); 2]),
    ),
    (&["frac"], |to, from, _| is_short_float(to) && from == [to]),
    (&["isnan", "isinf"], |to, from, _| matches!(*from, [x] if is_short_float(x) && to == x.with_scalar(Type::BOOL))),
    (
        &["firstbitlow", "firstbituhigh", "firstbitshigh"],
        |to, from, _| matches!(*from, [x] if matches!(x.scalar(), Type::Int(16 | 32 | 64)) && to == x.with_scalar(WORD)),
    ),
];

pub(super) fn check_signatures(func: &Function, module: &Module) -> Result {
    for inst in func.all_insts() {
        let Op::Call(callee) = func.op(inst) else { continue };
        let row = SIGNATURES.iter().find(|(names, _)| names.iter().any(|name| calls(func, inst, name, module)));
        let params: Vec<Type> = func.args(inst).iter().map(|&arg| func.ty(arg)).collect();
        if row.is_some_and(|(_, fits)| !fits(func.ty(inst), &params, &module.types)) {
            bail!(func.blame(inst), "'{}' does not take or give these types", module.functions[callee].name);
        }
    }
    Ok(())
}

fn fields(ty: Type, types: &Types) -> &[Type] {
    if let Type::Struct(id) = ty { &types.struct_data(id).fields } else { &[] }
}

fn is_data(ty: Type) -> bool {
    ty.is_int() || ty.is_float() || ty.is_aggregate()
}

fn is_short_float(ty: Type) -> bool {
    matches!(ty.scalar(), Half | Float)
}
