//! Designators, which say where in an object the next value of its initialiser goes.

use rustc_hash::FxHashMap;

use super::initializer::Cursor;
use super::{Parser, reject};
use crate::ast::{ExprKind, Initializer};
use crate::types::{RecordId, Ty};
use c_preprocess::report::Checked;
use c_preprocess::token::{At, Kind};

/// GNU's `[first ... last]`: how many elements it names, and the size of one.
type Repetition = (u64, u64);

/// For each union in the object being initialised, known by its offset and type: the member that has values.
pub(super) type ActiveMembers = FxHashMap<(u64, RecordId), u64>;

impl Parser<'_, '_> {
    /// designation: (`.` name | `[` index `]` | `[` first `...` last `]`)+ `=`
    pub(super) fn designation(&mut self, path: &mut Vec<Cursor>) -> Checked<Vec<Repetition>> {
        let mut repetitions = Vec::new();
        path.truncate(1);
        loop {
            let (last, is_field, at) = (path.len() - 1, self.peek() == Kind::Dot, self.advance());
            if is_field {
                let (name, at) = self.identifier()?;
                for (depth, index) in self.field_path(path[last].ty, name, at)?.into_iter().enumerate() {
                    path.extend(self.current_member(path).filter(|_| depth > 0));
                    path[last + depth].index = index.into();
                }
            } else {
                let first = self.integer_constant()? as u64;
                path[last].index = if self.eat(Kind::Ellipsis) { self.integer_constant()? as u64 } else { first };
                self.expect(Kind::CloseBracket)?;
                let is_valid = matches!(path[last].ty, Ty::Array(_)) && first <= path[last].index;
                let Some(element) = self.current_member(path).filter(|_| is_valid) else {
                    reject!(self, at, "the designator names no element of '{}'", self.spell(path[last].ty));
                };
                if first < path[last].index {
                    repetitions.push((path[last].index - first + 1, self.program.types.layout(element.ty).size));
                }
            }
            if !matches!(self.peek(), Kind::Dot | Kind::OpenBracket) {
                return self.expect(Kind::Assign).map(|_| repetitions);
            }
            path.extend(self.current_member(path));
        }
    }

    /// Reads the current member's values, and adds them once for each element that the repetitions name.
    pub(super) fn repeat_and_override(
        &mut self,
        path: &mut Vec<Cursor>,
        repetitions: &[Repetition],
        may_override: bool,
        values: &mut Initializer,
    ) -> Checked {
        let mut latest = Initializer::new();
        let (member, inner_unions) = self.with_own_unions(|parser| parser.member_initializer(path, &mut latest))?;
        let (at, size) = (self.here(), self.program.types.layout(member.ty).size);
        let copies = repetitions.iter().fold(1u64, |copies, &(count, _)| copies.saturating_mul(count));
        let bytes_each = (size_of::<(u64, u64)>() * (latest.len() + inner_unions.len()).max(1)) as u64;
        self.reserve_initialized((copies - 1).min(u32::MAX.into()).saturating_mul(bytes_each).min(1 << 40), at)?;
        let mut shared = Vec::new();
        for &(_, value) in &latest {
            let is_shared = copies == 1 || self.is_static_value(value);
            shared.push(if is_shared { [value; 2] } else { self.evaluated_once(value) });
        }
        let unions: Vec<Cursor> = path.iter().copied().filter(|whole| self.as_union(whole.ty).is_some()).collect();
        for copy in 0..copies {
            for &whole in &unions {
                let whole_size = self.program.types.layout(whole.ty).size;
                let offset = whole.offset - distance_back(repetitions, copy, whole_size);
                if self.activate_member(Cursor { offset, ..whole }) {
                    self.discard(offset, whole_size, values, at)?;
                }
            }
            let back = distance_back(repetitions, copy, size);
            // A number simply overwrites what was there.
            if may_override && member.ty.number().is_none() {
                self.discard(member.offset - back, size, values, at)?;
            }
            self.active_members.extend(inner_unions.iter().map(|(&(offset, id), &index)| ((offset - back, id), index)));
            values.extend(
                latest.iter().zip(&shared).map(|(&(offset, _), uses)| (offset - back, uses[usize::from(copy > 0)])),
            );
        }
        Ok(())
    }

    /// Keeps the unions that `read` initialises apart from those so far, and gives them too.
    pub(super) fn with_own_unions<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<(T, ActiveMembers)> {
        let outer = std::mem::take(&mut self.active_members);
        let (result, inner) = (read(self), std::mem::replace(&mut self.active_members, outer));
        Ok((result?, inner))
    }

    pub(super) fn as_union(&self, ty: Ty) -> Option<RecordId> {
        let Ty::Record(id) = ty else { return None };
        self.program.types.records[id].is_union.then_some(id)
    }

    /// Notes that a union's current member has values. Returns whether another had them until now.
    pub(super) fn activate_member(&mut self, whole: Cursor) -> bool {
        let earlier =
            self.as_union(whole.ty).and_then(|id| self.active_members.insert((whole.offset, id), whole.index));
        earlier.is_some_and(|index| index != whole.index)
    }

    /// Drops the values within some bytes. A whole struct's value stays, so that one of its fields can be overridden.
    fn discard(&mut self, start: u64, size: u64, values: &mut Initializer, at: At) -> Checked {
        self.reserve_initialized(values.len() as u64, at)?;
        let bytes = start..start + size;
        // What a range shares is evaluated with its first element. If that goes, the next value takes this over.
        let mut shared = None;
        values.retain_mut(|(offset, value)| {
            let ty = self.type_of(*value);
            let stays = !bytes.contains(offset) || *offset + self.program.types.layout(ty).size > bytes.end;
            if stays || matches!(self.program.exprs[*value].kind, ExprKind::Literal(_) | ExprKind::Comma(_)) {
                *value = shared.map_or(*value, |before| self.node(ExprKind::Comma([before, *value]), ty, at));
                shared = (!stays).then_some(*value);
            }
            stays
        });
        Ok(())
    }
}

/// A designation leads into the last element of each range. This is how far before that a copy of an object lies,
/// which the ranges inside the object do not move.
fn distance_back(repetitions: &[Repetition], copy: u64, size: u64) -> u64 {
    let step_back = |(rest, back): (u64, u64), &(count, stride): &Repetition| {
        (rest / count, back + if stride < size { 0 } else { (count - 1 - rest % count) * stride })
    };
    repetitions.iter().rev().fold((copy, 0), step_back).1
}
