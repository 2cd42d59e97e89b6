//! Makes a sampler with `CLK_FILTER_NEAREST` take the texel that OpenCL names.
//!
//! A texture unit rounds a coordinate to 1/256 of a texel before it takes the floor, so 2.999 reads texel 3. This pass
//! takes the floor in code, and hands the unit the middle of that texel.

use builtins::{Emitter, Term};
use ir::{Addressing, Flags, Function, Intrinsic, Module, Op, Result, Rewrite, SamplerBits, Type, Value};

/// What a sampler does, as truth values.
pub struct SamplerFacts<'e> {
    pub is_nearest: Term<'e>,
    pub is_normalized: Term<'e>,
    pub is_repeated: Term<'e>,
    pub is_mirrored: Term<'e>,
}

/// Builds the facts of a sampler that is not a literal.
type FactReader<'a> = &'a mut dyn for<'e> FnMut(Term<'e>, &mut Module) -> SamplerFacts<'e>;

pub fn snap_to_texels(module: &mut Module, read_facts: FactReader<'_>) -> Result {
    module.try_edit_all(|func, module| {
        if !func.all_insts().any(|inst| may_round_wrongly(func, inst)) {
            return Ok(());
        }
        func.rewrite(|builder, inst| {
            if may_round_wrongly(builder, inst) {
                let [image, sampler, coordinates] = builder.operands(inst);
                let literal = literal_bits(builder, sampler);
                builder.args_mut(inst)[2] = Emitter::with(builder, Flags::empty(), |emitter| {
                    let facts = match literal {
                        Some(bits) => facts_of_literal(emitter, bits),
                        None => read_facts(emitter.term(sampler), module),
                    };
                    snap(emitter.term(image), emitter.term(coordinates), &facts).value
                });
            }
            Rewrite::Keep
        });
        Ok(())
    })
}

fn literal_bits(func: &Function, sampler: Value) -> Option<SamplerBits> {
    (func.op(sampler) == Op::Intrinsic(Intrinsic::Sampler)).then(|| SamplerBits(func.constant_arg(sampler, 0)))
}

fn may_round_wrongly(func: &Function, inst: Value) -> bool {
    func.op(inst) == Op::Intrinsic(Intrinsic::ImageSample)
        && func.ty(func.arg(inst, 2)).scalar() == Type::Float
        && !literal_bits(func, func.arg(inst, 1)).is_some_and(SamplerBits::is_linear)
}

fn facts_of_literal<'e>(emitter: &'e Emitter<'e>, bits: SamplerBits) -> SamplerFacts<'e> {
    let truth = |holds: bool| emitter.int(Type::BOOL, holds.into());
    SamplerFacts {
        is_nearest: truth(!bits.is_linear()),
        is_normalized: truth(bits.is_normalized()),
        is_repeated: truth(bits.addressing() == Addressing::Repeat),
        is_mirrored: truth(bits.addressing() == Addressing::MirroredRepeat),
    }
}

fn snap<'e>(image: Term<'e>, coordinates: Term<'e>, facts: &SamplerFacts<'e>) -> Term<'e> {
    let Type::Image(shape) = image.ty() else { return coordinates };
    let emitter = image.emitter;
    let axes = shape.coordinates() - u16::from(shape.arrayed);
    emitter.vector(coordinates.ty().lanes(), &|axis| {
        let given = coordinates.lane(axis);
        if axis >= axes {
            return given;
        }
        let middle = |position: Term<'e>| position.apply(Intrinsic::Floor) + 0.5;
        let normalized = || {
            let size =
                emitter.intrinsic(Intrinsic::ImageSize, Type::I32, &[image, emitter.i32(axis.into())]).to(Type::Float);
            // OpenCL folds a coordinate into the image before it scales it, which settles a tie between two texels.
            let repeated = || given - given.apply(Intrinsic::Floor);
            let mirrored = || (given - (given * 0.5).apply(Intrinsic::Rint) * 2.0).abs();
            let position =
                choose(facts.is_mirrored, &mirrored, &|| choose(facts.is_repeated, &repeated, &|| given)) * size;
            (middle(position) / size).flagged(Flags::APPROXIMATE | Flags::ALLOW_RECIPROCAL)
        };
        choose(facts.is_nearest, &|| choose(facts.is_normalized, &normalized, &|| middle(given)), &|| given)
    })
}

/// A select that builds only the side that a constant condition takes.
fn choose<'e>(condition: Term<'e>, if_true: &dyn Fn() -> Term<'e>, if_false: &dyn Fn() -> Term<'e>) -> Term<'e> {
    match condition.as_constant() {
        Some(0) => if_false(),
        Some(_) => if_true(),
        None => condition.select(if_true(), if_false()),
    }
}
