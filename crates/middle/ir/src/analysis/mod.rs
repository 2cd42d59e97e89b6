//! Facts about a function. Each is a snapshot: changing the function does not update it.

mod cfg;
mod dominators;
mod known_bits;
mod loops;

pub use cfg::{Cfg, reverse_postorder};
pub use dominators::{Dominators, Visit};
pub use known_bits::{Bits, KnownBits};
pub use loops::{Loop, LoopData, Loops};
