//! Data that crosses between lanes, or between registers by an index.

use super::instruction::{Instruction, LaneOp, M0, Modifiers, Operand, Source};
use super::wave::{Lanes, MAX_LANES, Wave};

/// How a lane finds the lane that its first source comes from, given the modifier's value.
type Pattern = fn(i64, i64) -> Option<i64>;

fn in_row(lane: i64, column: i64) -> Option<i64> {
    (0..16).contains(&column).then_some(lane & !15 | column)
}

const PATTERNS: [(&str, Pattern); 15] = [
    ("quad_perm", |lane, list| Some(lane & !3 | list >> (2 * (lane & 3)) & 3)),
    ("dpp8", |lane, list| Some(lane & !7 | list >> (3 * (lane & 7)) & 7)),
    ("row_shl", |lane, count| in_row(lane, (lane & 15) + count)),
    ("row_shr", |lane, count| in_row(lane, (lane & 15) - count)),
    ("row_ror", |lane, count| in_row(lane, (lane - count) & 15)),
    ("row_mirror", |lane, _| Some(lane ^ 15)),
    ("row_half_mirror", |lane, _| Some(lane ^ 7)),
    ("row_share", in_row),
    ("row_newbcast", in_row),
    ("row_xmask", |lane, mask| Some(lane ^ mask & 15)),
    ("row_bcast", |lane, last| (lane > last).then(|| (lane & !last) - 1)),
    ("wave_shl", |lane, _| Some(lane + 1)),
    ("wave_shr", |lane, _| Some(lane - 1)),
    ("wave_rol", |lane, _| Some((lane + 1) & 63)),
    ("wave_ror", |lane, _| Some((lane - 1) & 63)),
];

/// Data-parallel primitives: an instruction's first source comes from another lane.
#[derive(Clone, Copy)]
pub(super) struct Dpp {
    pattern: Pattern,
    value: i64,
    rows: i64,
    banks: i64,
    /// A lane with no source takes zero, where it would otherwise do nothing.
    zeroes_missing: bool,
    reads_inactive: bool,
}

impl Dpp {
    pub(super) fn of(modifiers: &Modifiers) -> Option<Dpp> {
        let (pattern, value) = modifiers
            .0
            .iter()
            .find_map(|(name, value)| Some((PATTERNS.iter().find(|known| known.0 == &**name)?.1, *value)))?;
        let [rows, banks] = ["row_mask", "bank_mask"].map(|name| modifiers.get(name).unwrap_or(15));
        let zeroes_missing = modifiers.has("bound_ctrl") || modifiers.has("dpp8");
        Some(Dpp {
            pattern,
            value: value & 0xff_ffff,
            rows,
            banks,
            zeroes_missing,
            reads_inactive: modifiers.number("fi") != 0,
        })
    }

    /// `None` if the lane does nothing, and `Some(None)` if it takes zero.
    pub(super) fn source_lane(self, lane: usize, exec: u64) -> Option<Option<usize>> {
        let is_enabled = self.rows >> (lane / 16) & self.banks >> (lane / 4 % 4) & 1 == 1;
        let source = (self.pattern)(lane as i64, self.value)
            .filter(|&other| (0..64).contains(&other) && (self.reads_inactive || exec >> other & 1 == 1));
        (is_enabled && (source.is_some() || self.zeroes_missing)).then_some(source.map(|other| other as usize))
    }
}

impl Wave {
    pub(super) fn cross_lanes(&mut self, inst: &Instruction, op: LaneOp) {
        let (result, exec, last) = (&inst.results[0], self.exec(), self.size - 1);
        let read =
            |slot: usize, lane: usize| self.source_bits(inst.source(slot), super::alu::Number::Unsigned(32), lane);
        let if_active = |slot: usize, lane: usize| if exec >> lane & 1 == 1 { read(slot, lane) } else { 0 };
        // From gfx10 on, LDS permutes stay within 32 lanes.
        let reach = if self.generation() >= amdgpu_isa::Generation::Gfx10
            && self.generation() < amdgpu_isa::Generation::Gfx12
        {
            31
        } else {
            last
        };
        let addressed = |lane: usize| {
            lane & !reach | (read(0, lane).wrapping_add(inst.modifiers.number("offset") as u64) / 4) as usize & reach
        };
        let each = |value: &dyn Fn(usize) -> u64| -> Lanes<u64> {
            std::array::from_fn(|lane| if lane <= last { value(lane) } else { 0 })
        };
        let values = match op {
            LaneOp::Read => return self.write(result, 0, read(0, read(1, 0) as usize & last)),
            LaneOp::ReadFirst => return self.write(result, 0, read(0, exec.trailing_zeros() as usize & last)),
            LaneOp::Write => return self.write(result, read(1, 0) as usize & last, read(0, 0)),
            LaneOp::MoveRelative { source, result } => return self.move_relative(inst, source, result),
            LaneOp::Swap => {
                let (firsts, seconds) = (each(&|lane| read(0, lane)), each(&|lane| read(1, lane)));
                self.active_lanes().for_each(|lane| self.write(&inst.results[1], lane, seconds[lane]));
                firsts
            }
            LaneOp::Permute16 { across_rows } => each(&|lane| {
                let (selectors, options) =
                    (read(1, 0) & 0xffff_ffff | read(2, 0) << 32, inst.modifiers.number("op_sel"));
                let other =
                    (lane & !15 ^ usize::from(across_rows) << 4) | (selectors >> (4 * (lane & 15)) & 15) as usize;
                match (exec >> other & 1 == 1 || options & 1 == 1, options & 2 == 2) {
                    (true, _) => read(0, other),
                    (_, true) => 0,
                    _ => self.raw(result, lane),
                }
            }),
            LaneOp::Permute64 => each(&|lane| read(0, (lane ^ 32) & last)),
            LaneOp::Gather => each(&|lane| if_active(1, addressed(lane))),
            LaneOp::Scatter => {
                let mut values = [0; MAX_LANES];
                self.active_lanes().for_each(|lane| values[addressed(lane)] = read(1, lane));
                values
            }
            LaneOp::Swizzle => each(&|lane| if_active(0, swizzled(lane, inst.modifiers.number("offset") as usize))),
        };
        self.active_lanes().for_each(|lane| self.write(result, lane, values[lane]));
    }

    fn move_relative(&mut self, inst: &Instruction, moves_source: bool, moves_result: bool) {
        let index = self.word(M0, 0).min(255) as u16;
        let moved = |operand: &Operand, moves: bool| match operand.source {
            Source::Registers(first, count) if moves => Operand::plain(Source::Registers(first + index, count)),
            _ => *operand,
        };
        let (source, result) = (moved(inst.source(0), moves_source), moved(&inst.results[0], moves_result));
        let lanes: Vec<usize> = if inst.results[0].is_vector() { self.active_lanes().collect() } else { vec![0] };
        lanes.into_iter().for_each(|lane| self.write(&result, lane, self.raw(&source, lane)));
    }
}

fn swizzled(lane: usize, pattern: usize) -> usize {
    if pattern & 0x8000 != 0 {
        return lane & !3 | pattern >> (2 * (lane & 3)) & 3;
    }
    lane & 32 | ((lane & pattern | pattern >> 5) ^ pattern >> 10) & 31
}
