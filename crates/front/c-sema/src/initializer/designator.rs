//! Designators, which say where in an object the next value of its initialiser goes.

use c_preprocess::report::Checked;
use c_preprocess::token::At;
use c_syntax::tree::{Designator, DesignatorKind, Identifier, InitializerItem};
use rustc_hash::FxHashMap;

use super::Cursor;
use crate::program::{ExprKind, InitialValue, Initializer};
use crate::types::{RecordId, Ty};
use crate::{Checker, reject};

/// GNU's `[first ... last]`.
pub(crate) struct Repetition {
    /// How many elements it names.
    count: u64,
    /// The size of one.
    stride: u64,
}

/// What each value that a range repeats counts against the limit on initialised data.
const BYTES_PER_REPEATED_VALUE: u64 = 16;

/// For each union in the object being initialised, known by its offset and type: the member that has values.
pub(crate) type ActiveMembers = FxHashMap<(u64, RecordId), u64>;

impl Checker<'_, '_> {
    /// Makes `path` lead to the member that the designators name, if there are any.
    pub(crate) fn designation(
        &mut self,
        designators: &[Designator<'_>],
        path: &mut Vec<Cursor>,
    ) -> Checked<Vec<Repetition>> {
        let mut repetitions = Vec::new();
        for (position, designator) in designators.iter().enumerate() {
            if position == 0 {
                path.truncate(1);
            } else {
                path.extend(self.current_member(path));
            }
            let innermost = path.len() - 1;
            let whole = path[innermost].ty;
            match designator.kind {
                DesignatorKind::Field(Identifier { name, at }) => {
                    // The field may be inside anonymous members, each of which joins the path.
                    for (depth, index) in self.field_path(whole, name, at)?.into_iter().enumerate() {
                        path.extend(self.current_member(path).filter(|_| depth > 0));
                        path[innermost + depth].index = index.into();
                    }
                }
                DesignatorKind::Error(error) => return Err(self.syntax_error(error)),
                DesignatorKind::Index { first, last, error } => {
                    let first = self.integer_constant(first)? as u64;
                    let last = match last {
                        Some(last) => self.integer_constant(last)? as u64,
                        None => first,
                    };
                    self.syntax(error)?;
                    path[innermost].index = last;
                    let is_valid = matches!(whole, Ty::Array(_)) && first <= last;
                    let Some(element) = self.current_member(path).filter(|_| is_valid) else {
                        reject!(self, designator.at, "the designator names no element of '{}'", self.spell(whole));
                    };
                    if first < last {
                        repetitions.push(Repetition { count: last - first + 1, stride: self.size_of(element.ty) });
                    }
                }
            }
        }
        Ok(repetitions)
    }

    /// Checks the current member's values, and adds them once for each element that the repetitions name.
    pub(crate) fn repeat_and_override(
        &mut self,
        item: &InitializerItem<'_>,
        path: &mut Vec<Cursor>,
        repetitions: &[Repetition],
        may_override: bool,
        values: &mut Initializer,
    ) -> Checked {
        let mut latest = Initializer::new();
        let (member, inner_unions) =
            self.with_own_unions(|checker| checker.member_initializer(item.value, path, &mut latest))?;
        let at = item.end;
        let size = self.program.types.layout(member.ty).size;
        let copies = repetitions.iter().fold(1u64, |copies, range| copies.saturating_mul(range.count));
        let bytes_each = BYTES_PER_REPEATED_VALUE * (latest.len() + inner_unions.len()).max(1) as u64;
        self.reserve_initialized((copies - 1).saturating_mul(bytes_each), at)?;
        // For each value, what the first copy gets and what the others do.
        let mut shared = Vec::new();
        for &InitialValue { value, .. } in &latest {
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
            for (&(offset, id), &index) in &inner_unions {
                self.active_members.insert((offset - back, id), index);
            }
            for (initial, &[first, again]) in latest.iter().zip(&shared) {
                values
                    .push(InitialValue { offset: initial.offset - back, value: if copy == 0 { first } else { again } });
            }
        }
        Ok(())
    }

    /// Keeps the unions that `check` initialises apart from those so far, and gives them too.
    pub(crate) fn with_own_unions<T>(
        &mut self,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<(T, ActiveMembers)> {
        let outer = std::mem::take(&mut self.active_members);
        let result = check(self);
        let inner = std::mem::replace(&mut self.active_members, outer);
        Ok((result?, inner))
    }

    pub(crate) fn as_union(&self, ty: Ty) -> Option<RecordId> {
        let Ty::Record(id) = ty else { return None };
        self.program.types.records[id].is_union.then_some(id)
    }

    /// Notes that a union's current member has values. Returns whether another had them until now.
    pub(crate) fn activate_member(&mut self, whole: Cursor) -> bool {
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
        values.retain_mut(|InitialValue { offset, value }| {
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
    // `copy` is a number with one digit for each range, of which the innermost is the lowest.
    let mut rest = copy;
    let mut back = 0;
    for &Repetition { count, stride } in repetitions.iter().rev() {
        if stride >= size {
            back += (count - 1 - rest % count) * stride;
        }
        rest /= count;
    }
    back
}
