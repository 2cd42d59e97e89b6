//! Points `printf` at the hidden argument that it writes to.

use ir::{AddressSpace, Effects, Function, Module, Op, Result, Type};

const BUFFER: &str = "llvm.amdgcn.printf.buffer";

pub(super) fn lower_printf(module: &mut Module) -> Result<Vec<passes::PrintfFormat>> {
    let (ty, mut declared) = (Type::Ptr(AddressSpace::Global), None);
    passes::lower_printf(module, passes::PrintfHost::Rocm, &mut |builder, module| {
        let callee = *declared.get_or_insert_with(|| {
            let mut declaration = Function::new(BUFFER.into(), ty);
            declaration.attributes.effects = Effects::None;
            module.functions.push(declaration)
        });
        builder.push(Op::Call(callee), ty, &[])
    })
}
