//! How many of a function's waves fit on a SIMD, what keeps that from being more, and what it would take to gain some.

use crate::target::Target;
use crate::{Processor, Resources};

/// A compute unit, or on RDNA a work-group processor, has this many.
const SIMDS: u32 = 4;

/// What keeps more waves from fitting. Each number says how much must go for the next step in occupancy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limiter {
    /// The processor holds no more.
    Hardware,
    /// Groups of this size leave slots empty.
    GroupSize,
    Vgprs(u32),
    Sgprs(u32),
    /// In bytes.
    Lds(u32),
}

#[derive(Clone, Debug, Default)]
pub struct Occupancy {
    pub waves: u32,
    /// The most that the processor holds.
    pub most: u32,
    /// All that limit it equally. To gain waves, each must give way.
    pub limiters: Vec<Limiter>,
    /// The waves at the next step.
    pub next: u32,
    /// The work-items in a group: as many as the source states, or else the most that the kernel takes.
    pub group_size: u32,
}

pub(crate) struct Demand {
    processor: Processor,
    wave_size: u32,
    vgprs: u32,
    sgprs: u32,
    lds_bytes: u32,
    group_size: u32,
    /// Otherwise a launch can choose groups of one wave, which fill any slot.
    is_group_size_stated: bool,
}

impl Demand {
    pub(crate) fn new(resources: &Resources, func: &ir::Function, target: Target) -> Demand {
        let attributes = &func.attributes;
        let states_size = attributes.required_group_size.is_some()
            || attributes.max_group_size.is_some()
            || attributes.string("amdgpu-flat-work-group-size").is_some();
        Demand {
            processor: target.processor,
            wave_size: target.wave_size,
            vgprs: resources.vgprs,
            sgprs: resources.sgprs,
            lds_bytes: resources.lds_bytes,
            group_size: crate::target::group_size(func),
            is_group_size_stated: states_size && resources.is_entry_point,
        }
    }

    pub(crate) fn by_llvm(&self) -> u32 {
        let by_vgprs = self.processor.waves_with_vgprs(self.vgprs, self.wave_size);
        by_vgprs.min(self.processor.waves_with_sgprs(self.sgprs)).min(self.waves_with_lds(self.lds_bytes))
    }

    fn waves_with_lds(&self, bytes: u32) -> u32 {
        self.processor.waves_with_groups(self.group_size, bytes, self.wave_size)
    }

    /// A group starts only when there are registers for all its waves. Gives the waves on the fullest SIMD when the
    /// registers allow `waves` on each.
    fn in_whole_groups(&self, waves: u32) -> u32 {
        let group_waves = if self.is_group_size_stated { self.group_size.div_ceil(self.wave_size) } else { 1 };
        let groups = waves * SIMDS / group_waves;
        // Register limits that the user forced can be too high for even one group.
        if groups == 0 { waves } else { (groups * group_waves).div_ceil(SIMDS) }
    }

    pub(crate) fn reachable(&self) -> Occupancy {
        let Demand { processor, wave_size, group_size, .. } = *self;
        let most = processor.max_waves();
        let by_vgprs = self.in_whole_groups(processor.waves_with_vgprs(self.vgprs, wave_size));
        let by_sgprs = self.in_whole_groups(processor.waves_with_sgprs(self.sgprs));
        let by_lds = self.waves_with_lds(self.lds_bytes);
        let waves = by_vgprs.min(by_sgprs).min(by_lds);
        let room_for_more = (waves + 1..=most).find(|&room| self.in_whole_groups(room) > waves);
        let Some(room) = room_for_more.filter(|_| self.waves_with_lds(0) > waves) else {
            let limiter = if waves == most { Limiter::Hardware } else { Limiter::GroupSize };
            return Occupancy { waves, most, limiters: vec![limiter], next: waves, group_size };
        };

        let mut limiters = Vec::new();
        let vgprs = self.vgprs.min(processor.vgprs_for_waves(room, wave_size));
        if by_vgprs == waves {
            limiters.push(Limiter::Vgprs(self.vgprs - vgprs));
        }
        let sgprs = self.sgprs.min(processor.sgprs_for_waves(room).unwrap_or(u32::MAX));
        if by_sgprs == waves {
            limiters.push(Limiter::Sgprs(self.sgprs - sgprs));
        }
        let lds_bytes = self.most_lds_above(waves);
        if by_lds == waves {
            limiters.push(Limiter::Lds(self.lds_bytes - lds_bytes));
        }
        let next = self.in_whole_groups(Demand { vgprs, sgprs, lds_bytes, ..*self }.by_llvm());
        Occupancy { waves, most, limiters, next, group_size }
    }

    /// The most of this function's LDS with which more than `waves` fit. With none they do.
    fn most_lds_above(&self, waves: u32) -> u32 {
        let mut fits = 0;
        let mut too_much = self.lds_bytes + 1;
        while fits + 1 < too_much {
            let middle = fits.midpoint(too_much);
            if self.waves_with_lds(middle) > waves { fits = middle } else { too_much = middle }
        }
        fits
    }
}
