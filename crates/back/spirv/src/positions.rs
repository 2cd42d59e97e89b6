//! Reads each of a work-item's coordinates once, as the `size_t` that its built-in variable holds.

use ir::{Builder, CastOp, Function, Intrinsic, Op, Span, Type, Value};

/// An intrinsic and its dimension.
type Coordinate = (Op, Value);

pub(crate) struct Positions(Vec<(Coordinate, Value)>);

impl Positions {
    /// Reads all that the function asks for at its start.
    pub(crate) fn read(func: &mut Function, size_type: Type) -> Positions {
        let mut wanted: Vec<(Coordinate, Span)> = Vec::new();
        for inst in func.all_insts() {
            let is_new = |new: &Coordinate| wanted.iter().all(|(known, _)| known != new);
            wanted.extend(coordinate(func, inst).filter(is_new).map(|new| (new, func.span_of(inst))));
        }
        func.at_entry(|builder| {
            let read = |((op, dimension), span)| {
                builder.span = span;
                ((op, dimension), builder.push(op, size_type, &[dimension]))
            };
            Positions(wanted.into_iter().map(read).collect())
        })
    }

    /// What stands for a coordinate, or for one that was cut to 32 bits and extended again.
    pub(crate) fn replacement(&self, builder: &mut Builder<'_>, inst: Value) -> Option<Value> {
        use Intrinsic::{GroupCount, GroupId, LocalId, LocalSize};
        let whole = match (builder.op(inst), builder.args(inst)) {
            (Op::Cast(CastOp::ZExt), &[cut])
                if builder.op(cut) == Op::Cast(CastOp::Trunc) && builder.ty(cut) == Type::I32 =>
            {
                let is_small = |&whole: &Value| {
                    matches!(builder.op(whole), Op::Intrinsic(LocalId | LocalSize | GroupId | GroupCount))
                };
                Some(builder.arg(cut, 0)).filter(is_small)?
            }
            _ => {
                let wanted = coordinate(builder, inst)?;
                self.0.iter().find(|&&(known, _)| known == wanted)?.1
            }
        };
        let ty = builder.ty(inst);
        Some(builder.resize(whole, ty, false))
    }
}

fn coordinate(func: &Function, inst: Value) -> Option<Coordinate> {
    let op = func.op(inst);
    let is_coordinate =
        matches!(op, Op::Intrinsic(intrinsic) if (Intrinsic::GlobalId..=Intrinsic::GlobalOffset).contains(&intrinsic));
    is_coordinate.then(|| (op, func.arg(inst, 0)))
}
