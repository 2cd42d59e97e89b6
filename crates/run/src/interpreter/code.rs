//! A function laid out for running: each value is a run of cells in a frame, one for each scalar in it.

use std::ops::Range;

use ir::analysis::{Cfg, Dominators, Loops};
use ir::{Block, Function, Global, Intrinsic, Module, Op, Result, SecondaryMap, Type, Types, Value, bail};
use passes::Driver;
use smallvec::SmallVec;

const MAX_FRAME_CELLS: u64 = 1 << 22;

/// One scalar.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cell {
    pub(super) bits: u64,
    /// The bits that come from no value that the program gave.
    pub(super) undefined: u64,
    /// For a pointer, one more than the object that it was derived from; 0 if that is not known.
    pub(super) object: u32,
}

impl Cell {
    pub(super) const UNDEFINED: Cell = Cell { bits: 0, undefined: u64::MAX, object: 0 };

    pub(super) fn defined(bits: u64) -> Cell {
        Cell { bits, ..Cell::default() }
    }
}

/// Where a scalar lies within a value in memory.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub(super) first_bit: u64,
    pub(super) bits: u32,
}

pub(super) fn leaves(ty: Type, types: &Types) -> Vec<Leaf> {
    let (mut found, mut pending) = (Vec::new(), vec![(ty, 0)]);
    while let Some((ty, offset)) = pending.pop() {
        if ty.is_aggregate() {
            pending.extend(
                (0..types.member_count(ty))
                    .rev()
                    .map(|index| types.member(ty, index))
                    .map(|(member, at)| (member, offset + at)),
            );
        } else if ty != Type::Void {
            let bits = types.scalar_bits(ty);
            found.extend(
                (0..ty.lanes().into()).map(|lane: u64| Leaf { first_bit: 8 * offset + lane * u64::from(bits), bits }),
            );
        }
    }
    found
}

#[derive(Clone)]
pub(super) struct Step {
    pub(super) value: Value,
    pub(super) op: Op,
    /// The scalar types of the result and of the first operand.
    pub(super) to: Type,
    pub(super) from: Type,
    pub(super) result: Range<u32>,
    pub(super) args: SmallVec<[Range<u32>; 3]>,
    pub(super) detail: Detail,
}

#[derive(Clone)]
pub(super) enum Detail {
    None,
    /// The scalars that a load or store moves, and its size; or those on both sides of a bitcast.
    Layout(Box<[Leaf]>, u64),
    Recast(Box<[Leaf]>, Box<[Leaf]>),
    /// The constant bytes of a GEP, and the operand, width and stride of each variable index.
    Address(i64, Box<[(usize, u32, u64)]>),
    /// The result's cells are copies of these, or undefined.
    Gather(Box<[Option<u32>]>),
    Edges(Box<[Edge]>),
}

#[derive(Clone)]
pub(super) struct Edge {
    pub(super) target: usize,
    /// From and to, for the target's phis. They all happen at once.
    pub(super) copies: Box<[(u32, u32)]>,
    /// The items of a sub-group wait for each other before they go round a loop again.
    pub(super) reconverges: bool,
}

#[derive(Clone, Default)]
pub(super) struct Code {
    pub(super) steps: Vec<Step>,
    /// A new frame: the parameters first, and the constants in their places.
    pub(super) frame: Vec<Cell>,
    pub(super) params: Vec<Range<u32>>,
}

/// Gives loops one latch each, and takes apart the integers that are too wide for a cell.
pub(super) fn prepare(module: &Module) -> Result<Module> {
    let mut module = module.clone();
    builtins::expand_amdgpu_calls(&mut module)?;
    let settings = passes::Settings {
        optimize: true,
        unroll_loops: false,
        disabled: Vec::new(),
        expand_intrinsics: library::expand_intrinsics,
    };
    let mut driver = Driver { settings: &settings, observer: &mut () };
    let is_wide =
        |func: &Function, inst: Value| func.args(inst).iter().chain([&inst]).any(|&value| func.ty(value).bits() > 64);
    if module.definitions().any(|(_, func)| func.all_insts().any(|inst| is_wide(func, inst))) {
        library::expand_intrinsics(&mut module, &|func, inst| !is_wide(func, inst))?;
        driver.run(&mut module, &[passes::LOWER_AGGREGATES])?;
        passes::scalarize(&mut module, |_, _| false)?;
        passes::legalize_integers(&mut module, &[8, 16, 32, 64])?;
    }
    driver.run(&mut module, &[passes::CANONICALIZE_LOOPS])?;
    Ok(module)
}

struct Layout<'a> {
    func: &'a Function,
    types: &'a Types,
    globals: &'a SecondaryMap<Global, Cell>,
    places: SecondaryMap<Value, Option<Range<u32>>>,
    frame: Vec<Cell>,
}

impl Code {
    pub(super) fn new(func: &Function, module: &Module, globals: &SecondaryMap<Global, Cell>) -> Result<Code> {
        let values = || {
            func.all_insts()
                .chain(func.params.iter().map(|param| param.value))
                .chain(func.all_insts().flat_map(|inst| func.args(inst)).copied())
        };
        let weight = |value: Value| if func.ty(value).is_aggregate() { module.types.size(func.ty(value)) } else { 0 };
        if values().map(weight).fold(0, u64::saturating_add) > MAX_FRAME_CELLS {
            bail!(func.span, "'{}' holds too much in values to be run", func.name);
        }
        let mut layout = Layout { func, types: &module.types, globals, places: SecondaryMap::new(), frame: Vec::new() };
        let params = func.params.iter().map(|param| layout.place(param.value)).collect();
        let cfg = Cfg::new(func);
        let loops = Loops::new(&cfg, &Dominators::new(&cfg));
        let body = |block: Block| &func.insts(block)[func.phis(block).len()..];
        let (mut starts, mut next) = (SecondaryMap::<Block, usize>::new(), 0);
        for &block in loops.nested_order() {
            (starts[block], next) = (next, next + body(block).len());
        }
        let has_sub_groups =
            module.definitions().any(|(_, func)| func.all_insts().any(|inst| is_of_sub_group(func, inst)));
        let mut steps = Vec::with_capacity(next);
        for &block in loops.nested_order() {
            for &inst in body(block) {
                let mut step = layout.step(inst);
                if step.op.is_terminator() {
                    let edge = |&to: &Block| Edge {
                        target: starts[to],
                        copies: layout.copies(block, to),
                        reconverges: has_sub_groups && starts[to] <= starts[block],
                    };
                    step.detail = Detail::Edges(func.targets(inst).iter().map(edge).collect());
                }
                steps.push(step);
            }
        }
        Ok(Code { steps, frame: layout.frame, params })
    }
}

pub(super) fn is_of_sub_group(func: &Function, inst: Value) -> bool {
    match func.op(inst) {
        Op::Intrinsic(Intrinsic::Barrier | Intrinsic::GroupFold | Intrinsic::GroupRead) => {
            func.constant_arg(inst, 0) <= ir::Scope::SubGroup as u64
        }
        op => matches!(op, Op::Intrinsic(Intrinsic::ReadFirst | Intrinsic::Ballot)),
    }
}

impl Layout<'_> {
    fn place(&mut self, value: Value) -> Range<u32> {
        if self.places[value].is_none() {
            let start = self.frame.len() as u32;
            self.add_cells(value);
            self.places[value] = Some(start..self.frame.len() as u32);
        }
        self.places[value].clone().unwrap_or_default()
    }

    fn add_cells(&mut self, value: Value) {
        let cell = match self.func.op(value) {
            Op::ConstAggregate => return self.func.args(value).iter().for_each(|&member| self.add_cells(member)),
            Op::Const(bits) => Cell::defined(bits),
            Op::Global(global) => self.globals[global],
            Op::FunctionAddress(func) => Cell::defined(u64::from(func.as_u32()) + 1),
            _ => Cell::UNDEFINED,
        };
        self.frame.resize(self.frame.len() + self.cell_count(self.func.ty(value)) as usize, cell);
    }

    fn cell_count(&self, ty: Type) -> u32 {
        if ty.is_aggregate() || ty == Type::Void { leaves(ty, self.types).len() as u32 } else { ty.lanes().into() }
    }

    fn copies(&mut self, from: Block, to: Block) -> Box<[(u32, u32)]> {
        let func = self.func;
        func.phis(to).iter().flat_map(|&phi| self.place(func.incoming_from(phi, from)).zip(self.place(phi))).collect()
    }

    /// The cells of a member, among those of the whole.
    fn member_cells(&self, whole: Type, index: u32) -> Range<usize> {
        let count = |index: u32| self.cell_count(self.types.member(whole, index.into()).0) as usize;
        let start = if let Type::Array(_) = whole { index as usize * count(0) } else { (0..index).map(count).sum() };
        start..start + count(index)
    }

    fn step(&mut self, inst: Value) -> Step {
        let (func, types) = (self.func, self.types);
        let args: SmallVec<[Range<u32>; 3]> = func.args(inst).iter().map(|&arg| self.place(arg)).collect();
        let (ty, from) = (func.ty(inst), func.args(inst).first().map_or(Type::Void, |&first| func.ty(first)));
        let cells = |slots: Range<usize>| args[slots].iter().flat_map(Clone::clone).map(Some).collect::<Vec<_>>();
        let detail = match func.op(inst) {
            Op::Load(_) | Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg(_) => Detail::Layout(
                leaves(func.accessed_type(inst), types).into(),
                types.store_size(func.accessed_type(inst)),
            ),
            Op::Cast(ir::CastOp::Bitcast) if from.lanes() != ty.lanes() => {
                Detail::Recast(leaves(from, types).into(), leaves(ty, types).into())
            }
            Op::Gep(_) => {
                let (mut constant, mut terms) = (0i64, Vec::new());
                for (slot, step) in (1..).zip(func.gep_steps(inst, types)) {
                    match step {
                        ir::Step::Bytes(bytes) => constant = constant.wrapping_add(bytes),
                        ir::Step::Scaled(index, stride) => terms.push((slot, func.ty(index).bits(), stride)),
                    }
                }
                Detail::Address(constant, terms.into())
            }
            Op::Compose => Detail::Gather(cells(0..args.len()).into()),
            Op::ExtractValue(index) => Detail::Gather(cells(0..1)[self.member_cells(from, index)].into()),
            Op::InsertValue(index) => {
                let mut all = cells(0..1);
                all.splice(self.member_cells(from, index), cells(1..2));
                Detail::Gather(all.into())
            }
            Op::ShuffleVector => {
                let both = cells(0..2);
                Detail::Gather(func.shuffle_mask(inst).map(|lane| both[lane? as usize]).collect())
            }
            _ => Detail::None,
        };
        // Pointers compare and convert as the integers that they are.
        let as_number =
            |ty: Type| if ty.address_space().is_some() { Type::Int(types.scalar_bits(ty) as u16) } else { ty.scalar() };
        Step {
            value: inst,
            op: func.op(inst),
            to: as_number(ty),
            from: as_number(from),
            result: self.place(inst),
            args,
            detail,
        }
    }
}
