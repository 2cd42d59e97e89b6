//! Expands each operation for several kinds of target, and evaluates what comes out on seeded inputs.

mod exact;
mod machine;
mod ulp;

/// SplitMix64.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// Any bits, a special value, a number in one of the ranges where functions are busy, or one beside a zero.
    fn float(&mut self, ty: ir::Type) -> u64 {
        let unit = (self.next() >> 11) as f64 / (1u64 << 52) as f64 - 1.0;
        let value = match self.next() % 12 {
            0..3 => return self.next() & ir::bit_mask(ty.bits()),
            3 => [0.0, 1.0, 2.0, 0.5, 3.0, f64::INFINITY, f64::NAN][self.next() as usize % 7].copysign(unit),
            4 => return (self.next() & ir::bit_mask(ty.bits() * 2 / 3)) >> (self.next() % 40),
            5 => (unit * 1e4).round() * std::f64::consts::FRAC_PI_2,
            6 => 1.0 + unit * 0.5f64.powi((self.next() % 30) as i32),
            7 => (unit * 80.0).round() / 2.0,
            _ => unit * [1.0, 1.5, 4.0, 30.0, 180.0, 1100.0][self.next() as usize % 6],
        };
        ty.encode_float(value)
    }
}

/// `SAMPLES=100000` makes a thorough run.
fn samples() -> usize {
    std::env::var("SAMPLES").map_or(300, |count| count.parse().unwrap())
}
