//! Reads what a sampler argument does from its hardware descriptor.

use builtins::Term;
use ir::{Effects, Function, Module, Op, Result, Type};
use passes::SamplerFacts;

/// Gives the words of a handle. No source can name it, since its suffix is not a type that LLVM has.
const WORDS_OF_SAMPLER: &str = "llvm.amdgcn.handle.cast.v4i32.sl_sampler";

// In the first word.
const ADDRESSING_X: i64 = 0b111;
const WRAP: i64 = 0;
const MIRROR: i64 = 1;
const UNNORMALIZED: i64 = 1 << 15;
// In the third word.
const LINEAR_MAGNIFICATION: i64 = 1 << 20;

pub(super) fn snap_to_texels(module: &mut Module) -> Result {
    passes::snap_to_texels(module, &mut read_descriptor)
}

fn read_descriptor<'e>(sampler: Term<'e>, module: &mut Module) -> SamplerFacts<'e> {
    let ty = Type::I32.by(4);
    let callee = module.find_function(WORDS_OF_SAMPLER).unwrap_or_else(|| {
        let mut declaration = Function::new(WORDS_OF_SAMPLER.into(), ty);
        declaration.add_param(Type::Sampler);
        declaration.attributes.effects = Effects::None;
        module.functions.push(declaration)
    });
    let words = sampler.emitter.push(Op::Call(callee), ty, &[sampler]);
    SamplerFacts {
        is_nearest: (words.lane(2) & LINEAR_MAGNIFICATION).eq(0),
        is_normalized: (words.lane(0) & UNNORMALIZED).eq(0),
        is_repeated: (words.lane(0) & ADDRESSING_X).eq(WRAP),
        is_mirrored: (words.lane(0) & ADDRESSING_X).eq(MIRROR),
    }
}
