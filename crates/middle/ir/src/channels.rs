//! How HSA, and so both HSAIL and ROCm, number the types and orders of an image's channels.
//!
//! Each table has OpenCL's first `CLK_` constant, and for each of HSA's codes how far its own is from that.

pub const HSA_CHANNEL_TYPES: (u64, &[u8]) = (0x10D0, &[0, 1, 2, 3, 15, 5, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14]);
pub const HSA_CHANNEL_ORDERS: (u64, &[u8]) =
    (0x10B0, &[1, 0, 10, 2, 11, 3, 4, 12, 5, 6, 7, 19, 15, 16, 17, 18, 8, 9, 13, 14]);
