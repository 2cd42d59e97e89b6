//! Simulates AMDGPU assembly, ours or LLVM's, from gfx600 to gfx1201.
//!
//! It shares nothing with the back end but the processors and their encodings: each instruction's meaning is from AMD's
//! manuals. Every instruction takes effect at once, and the scoreboard reports code that would be too
//! early for the hardware.

mod alu;
mod assembly;
mod decode;
mod dispatch;
mod hazards;
mod images;
mod instruction;
mod lanes;
mod memory;
mod scalar;
mod transfer;
mod vector;
mod wave;

pub use assembly::Assembly;

/// Why a wave stops. The dispatcher adds the line and the wave.
pub(crate) enum Fault {
    /// With the lane.
    Overrun(usize, String),
    Other(String),
}

impl From<String> for Fault {
    fn from(message: String) -> Fault {
        Fault::Other(message)
    }
}

type Executed<T = ()> = Result<T, Fault>;
