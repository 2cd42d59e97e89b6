//! Designators, which say where in an object the next value of its initialiser goes.

use super::initializer::Cursor;
use super::{Parser, reject};
use crate::ast::{ExprId, Initializer};
use crate::report::Checked;
use crate::token::Kind;
use crate::types::Ty;

/// GNU's `[first ... last]`: how many elements it names, and the size of one.
type Repetition = (u64, u64);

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

    /// Adds the `latest` values, which are the member's, once for each element that the repetitions name.
    pub(super) fn repeat_and_override(
        &mut self,
        member: Cursor,
        latest: &Initializer,
        repetitions: &[Repetition],
        may_override: bool,
        values: &mut Initializer,
    ) -> Checked {
        let (at, size) = (self.here(), self.program.types.layout(member.ty).size);
        let copies = repetitions.iter().fold(1u64, |copies, &(count, _)| copies.saturating_mul(count));
        let bytes_each = (size_of::<(u64, u64)>() * latest.len().max(1)) as u64;
        self.reserve_initialized((copies - 1).min(u32::MAX.into()).saturating_mul(bytes_each).min(1 << 40), at)?;
        let mut shared = Vec::new();
        for &(_, value) in latest {
            let is_shared = copies == 1 || self.is_static_value(value);
            shared.push(if is_shared { [value; 2] } else { self.evaluated_once(value) });
        }
        for copy in 0..copies {
            // The member lies in the last element of each range.
            let step_back = |(rest, back): (u64, u64), &(count, stride): &Repetition| {
                (rest / count, back + (count - 1 - rest % count) * stride)
            };
            let (_, back) = repetitions.iter().rev().fold((copy, 0), step_back);
            // A number simply overwrites what was there.
            if may_override && member.ty.number().is_none() {
                self.reserve_initialized(values.len() as u64, at)?;
                let bytes = member.offset - back..member.offset - back + size;
                // A whole struct's value stays, so that one of its fields can be overridden.
                let is_within = |&(offset, value): &(u64, ExprId)| {
                    bytes.contains(&offset) && offset + self.program.types.layout(self.type_of(value)).size <= bytes.end
                };
                values.retain(|value| !is_within(value));
            }
            values.extend(
                latest.iter().zip(&shared).map(|(&(offset, _), uses)| (offset - back, uses[usize::from(copy > 0)])),
            );
        }
        Ok(())
    }
}
