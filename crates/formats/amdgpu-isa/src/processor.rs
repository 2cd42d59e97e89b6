//! The processors, one row each, with the figures that decide registers and occupancy.

use bitflags::bitflags;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Generation {
    Gfx6 = 6,
    Gfx7,
    Gfx8,
    Gfx9,
    Gfx10,
    Gfx11,
    Gfx12,
}

bitflags! {
    /// What sets a processor apart from others of its generation.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Features: u16 {
        /// `v_fma_f32` runs at the full rate.
        const FAST_FMA = 1 << 0;
        /// Has `v_fmac_f32` and `v_xnor_b32`.
        const FMAC = 1 << 1;
        /// Can replay memory instructions after a page fault.
        const XNACK = 1 << 2;
        /// A kernel must always declare 96 SGPRs.
        const SGPR_INIT_BUG = 1 << 3;
        /// gfx90a and later accelerators: 512 registers shared with AGPRs, VGPR tuples at even numbers,
        /// `v_fmac_f64`, and packed `float` arithmetic.
        const CDNA2 = 1 << 4;
        /// gfx942 and later accelerators: `v_mov_b64`, `v_lshl_add_u64`, and the cache bits `sc0` and `sc1`.
        const CDNA3 = 1 << 5;
        /// gfx1030 and later, which lack the hazards of the first RDNA.
        const RDNA2 = 1 << 6;
        /// Half as many VGPRs again.
        const LARGE_VGPR_FILE = 1 << 7;
        /// The scalar unit does `float` arithmetic.
        const SCALAR_FLOAT = 1 << 8;
        /// Has accumulation registers, for matrix instructions.
        const AGPRS = 1 << 9;
        /// A kernel in wave32 must start with at least 16 SGPRs set.
        const SIXTEEN_SGPRS_BUG = 1 << 10;
        /// A 64-bit shift goes wrong if its amount is in the last VGPR that the wave has.
        const LAST_VGPR_SHIFT_BUG = 1 << 11;
    }
}

/// The processors that have the same instructions, named after the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct InstructionSet(usize);

/// Each set's first processor, and any others that do not follow it directly in the list of processors.
const INSTRUCTION_SETS: [&[&str]; 15] = [
    &["gfx600"],
    &["gfx700"],
    &["gfx801"],
    &["gfx900", "gfx909", "gfx90c"],
    &["gfx904"],
    &["gfx906"],
    &["gfx908"],
    &["gfx90a"],
    &["gfx942"],
    &["gfx1010"],
    &["gfx1011"],
    &["gfx1013"],
    &["gfx1030"],
    &["gfx1100"],
    &["gfx1200"],
];

impl InstructionSet {
    /// Oldest first.
    pub fn all() -> impl Iterator<Item = InstructionSet> {
        (0..INSTRUCTION_SETS.len()).map(InstructionSet)
    }

    pub fn from_name(name: &str) -> Option<InstructionSet> {
        INSTRUCTION_SETS.iter().position(|names| names[0] == name).map(InstructionSet)
    }

    pub fn name(self) -> &'static str {
        INSTRUCTION_SETS[self.0][0]
    }

    pub fn first_processor(self) -> Processor {
        Processor::from_name(self.name()).expect("a set is named after a processor")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Processor {
    name: &'static str,
    aliases: &'static str,
    generation: Generation,
    features: Features,
}

macro_rules! processors {
    ($($name:literal $generation:ident $aliases:literal $($feature:ident)*;)*) => {
        &[$(Processor {
            name: $name,
            aliases: $aliases,
            generation: Generation::$generation,
            features: Features::empty()$(.union(Features::$feature))*,
        }),*]
    };
}

const PROCESSORS: &[Processor] = processors! {
    "gfx600"  Gfx6  "tahiti"                   FAST_FMA;
    "gfx601"  Gfx6  "pitcairn verde";
    "gfx602"  Gfx6  "hainan oland";
    "gfx700"  Gfx7  "kaveri";
    "gfx701"  Gfx7  "hawaii"                   FAST_FMA;
    "gfx702"  Gfx7  ""                         FAST_FMA;
    "gfx703"  Gfx7  "kabini mullins";
    "gfx704"  Gfx7  "bonaire";
    "gfx705"  Gfx7  "";
    "gfx801"  Gfx8  "carrizo"                  FAST_FMA XNACK;
    "gfx802"  Gfx8  "iceland tonga"            SGPR_INIT_BUG;
    "gfx803"  Gfx8  "fiji polaris10 polaris11";
    "gfx805"  Gfx8  "tongapro"                 SGPR_INIT_BUG;
    "gfx810"  Gfx8  "stoney"                   XNACK;
    "gfx900"  Gfx9  ""                         FAST_FMA XNACK;
    "gfx902"  Gfx9  ""                         FAST_FMA XNACK;
    "gfx904"  Gfx9  ""                         FAST_FMA XNACK;
    "gfx906"  Gfx9  ""                         FAST_FMA XNACK FMAC;
    "gfx908"  Gfx9  ""                         FAST_FMA XNACK FMAC AGPRS;
    "gfx909"  Gfx9  ""                         FAST_FMA XNACK;
    "gfx90a"  Gfx9  ""                         FAST_FMA XNACK FMAC CDNA2 AGPRS LAST_VGPR_SHIFT_BUG;
    "gfx90c"  Gfx9  ""                         FAST_FMA XNACK;
    "gfx942"  Gfx9  ""                         FAST_FMA XNACK FMAC CDNA2 CDNA3 AGPRS;
    "gfx1010" Gfx10 ""                         FAST_FMA XNACK FMAC;
    "gfx1011" Gfx10 ""                         FAST_FMA XNACK FMAC;
    "gfx1012" Gfx10 ""                         FAST_FMA XNACK FMAC;
    "gfx1013" Gfx10 ""                         FAST_FMA XNACK FMAC;
    "gfx1030" Gfx10 ""                         FAST_FMA FMAC RDNA2;
    "gfx1031" Gfx10 ""                         FAST_FMA FMAC RDNA2;
    "gfx1032" Gfx10 ""                         FAST_FMA FMAC RDNA2;
    "gfx1033" Gfx10 ""                         FAST_FMA FMAC RDNA2;
    "gfx1034" Gfx10 ""                         FAST_FMA FMAC RDNA2;
    "gfx1035" Gfx10 ""                         FAST_FMA FMAC RDNA2;
    "gfx1036" Gfx10 ""                         FAST_FMA FMAC RDNA2;
    "gfx1100" Gfx11 ""                         FAST_FMA FMAC RDNA2 LARGE_VGPR_FILE SIXTEEN_SGPRS_BUG;
    "gfx1101" Gfx11 ""                         FAST_FMA FMAC RDNA2 LARGE_VGPR_FILE;
    "gfx1102" Gfx11 ""                         FAST_FMA FMAC RDNA2 SIXTEEN_SGPRS_BUG;
    "gfx1103" Gfx11 ""                         FAST_FMA FMAC RDNA2;
    "gfx1200" Gfx12 ""                         FAST_FMA FMAC RDNA2 LARGE_VGPR_FILE SCALAR_FLOAT;
    "gfx1201" Gfx12 ""                         FAST_FMA FMAC RDNA2 LARGE_VGPR_FILE SCALAR_FLOAT;
};

/// A compute unit, or on RDNA a work-group processor, has this many SIMDs.
const SIMDS: u32 = 4;

impl Default for Processor {
    fn default() -> Processor {
        Processor::from_name("gfx900").expect("gfx900 has a row")
    }
}

impl Processor {
    /// Oldest first.
    pub fn all() -> &'static [Processor] {
        PROCESSORS
    }

    /// Takes `gfx803`, or one of LLVM's names such as `fiji`.
    pub fn from_name(name: &str) -> Option<Processor> {
        let is_meant = |known: &str| known.eq_ignore_ascii_case(name);
        PROCESSORS.iter().find(|processor| is_meant(processor.name) || processor.aliases().any(is_meant)).copied()
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    pub fn aliases(self) -> impl Iterator<Item = &'static str> {
        self.aliases.split_ascii_whitespace()
    }

    pub fn generation(self) -> Generation {
        self.generation
    }

    pub fn instruction_set(self) -> InstructionSet {
        let mut this_and_earlier = PROCESSORS.iter().rev().skip_while(|processor| processor.name != self.name);
        let set = this_and_earlier
            .find_map(|processor| INSTRUCTION_SETS.iter().position(|names| names.contains(&processor.name)));
        InstructionSet(set.expect("the first processor opens a set"))
    }

    pub fn has(self, features: Features) -> bool {
        self.features.contains(features)
    }

    pub fn default_wave_size(self) -> u32 {
        if self.generation >= Generation::Gfx10 { 32 } else { 64 }
    }

    pub fn supports_wave_size(self, lanes: u32) -> bool {
        lanes == 64 || lanes == self.default_wave_size()
    }

    /// The hardware sets up scratch memory by itself, and code reaches it with `scratch_` instructions.
    pub fn has_architected_scratch(self) -> bool {
        self.generation >= Generation::Gfx11 || self.has(Features::CDNA3)
    }

    /// The three work-item ids arrive in `v0`, with ten bits each.
    pub fn has_packed_ids(self) -> bool {
        self.generation >= Generation::Gfx11 || self.has(Features::CDNA2)
    }

    /// The most bytes of LDS that one work-group can have.
    pub fn lds_bytes(self) -> u32 {
        if self.generation == Generation::Gfx6 { 32 << 10 } else { 64 << 10 }
    }

    /// How many numbered SGPRs code can name.
    pub fn addressable_sgprs(self) -> u32 {
        match self.generation {
            _ if self.has(Features::SGPR_INIT_BUG) => 90,
            Generation::Gfx6 | Generation::Gfx7 => 100,
            Generation::Gfx8 | Generation::Gfx9 => 102,
            _ => 106,
        }
    }

    /// How many VGPRs code can name.
    pub fn addressable_vgprs(self) -> u32 {
        256
    }

    /// The most waves that one SIMD holds.
    pub fn max_waves(self) -> u32 {
        match self.generation {
            _ if self.has(Features::CDNA2) => 8,
            _ if self.has(Features::RDNA2) => 16,
            Generation::Gfx10 => 20,
            _ => 10,
        }
    }

    /// The VGPRs that a SIMD's waves share, and the step in which a wave gets them.
    fn vgpr_file(self, wave_size: u32) -> (u32, u32) {
        let (total, granule) = match self.generation {
            _ if self.has(Features::CDNA2) => (512, 8),
            _ if self.has(Features::LARGE_VGPR_FILE) => (768, 12),
            _ if self.has(Features::RDNA2) => (512, 8),
            Generation::Gfx10 => (512, 4),
            _ => (256, 4),
        };
        (total * 64 / wave_size, granule * 64 / wave_size)
    }

    /// A wave gets its VGPRs in blocks of this many.
    pub fn vgpr_granule(self, wave_size: u32) -> u32 {
        self.vgpr_file(wave_size).1
    }

    /// The waves that fit on a SIMD when each has this many VGPRs.
    pub fn waves_with_vgprs(self, vgprs: u32, wave_size: u32) -> u32 {
        let (total, granule) = self.vgpr_file(wave_size);
        (total / vgprs.max(1).next_multiple_of(granule)).clamp(1, self.max_waves())
    }

    /// The most VGPRs with which this many waves fit on a SIMD.
    pub fn vgprs_for_waves(self, waves: u32, wave_size: u32) -> u32 {
        let (total, granule) = self.vgpr_file(wave_size);
        (total / waves.clamp(1, self.max_waves()) / granule * granule).min(self.addressable_vgprs())
    }

    /// The most SGPRs, the special ones included, that allow ten waves, then nine, and so on.
    fn sgpr_steps(self) -> &'static [u32] {
        match self.generation {
            Generation::Gfx6 | Generation::Gfx7 => &[48, 56, 64, 72, 80],
            Generation::Gfx8 | Generation::Gfx9 => &[80, 88, 100],
            _ => &[],
        }
    }

    /// The waves that fit on a SIMD when each has this many SGPRs, the special ones included.
    pub fn waves_with_sgprs(self, sgprs: u32) -> u32 {
        match self.sgpr_steps() {
            [] => self.max_waves(),
            steps => (10 - steps.iter().filter(|&&step| sgprs > step).count() as u32).min(self.max_waves()),
        }
    }

    /// The most SGPRs, the special ones included, with which this many waves fit. `None` if any number will do.
    pub fn sgprs_for_waves(self, waves: u32) -> Option<u32> {
        self.sgpr_steps().get(10u32.saturating_sub(waves) as usize).copied()
    }

    /// The waves that fit on a SIMD when groups have this many work-items and bytes of LDS.
    pub fn waves_with_groups(self, group_size: u32, lds_bytes: u32, wave_size: u32) -> u32 {
        // RDNA joins two compute units, with their LDS and their barriers.
        let units = if self.generation >= Generation::Gfx10 { 2 } else { 1 };
        let waves = group_size.max(1).div_ceil(wave_size);
        let slots = self.max_waves() * SIMDS;
        let by_slots = if waves == 1 { slots } else { (slots / waves).min(16 * units) };
        let by_lds = (self.lds_bytes() * units / lds_bytes.max(1)).max(1);
        (by_slots.min(by_lds) * waves).div_ceil(SIMDS).clamp(1, self.max_waves())
    }

    /// The waves that each SIMD must hold for one group of this size to run at all.
    pub fn waves_per_group(self, group_size: u32, wave_size: u32) -> u32 {
        group_size.div_ceil(wave_size).div_ceil(SIMDS).max(1)
    }
}
