//! The passes that improve machine code while it is in SSA form.

mod combine;
mod dead_code;
mod merge;
mod narrow;
mod pack;
mod schedule;
mod sink;

pub(crate) use combine::combine;
pub(crate) use dead_code::remove_dead_code;
pub(crate) use merge::merge_accesses;
pub(crate) use pack::pack_floats;
pub(crate) use schedule::schedule;

use crate::mir::{Bank, Word};

fn vgprs(words: &[Word]) -> impl Iterator<Item = &Word> {
    words.iter().filter(|word| word.is_in(Bank::Vector))
}
