//! What AMDGPU code takes of the hardware, and which lines of the source are to blame.

use amdgpu::{Limiter, Occupancy, Resources};
use ir::{Sources, Span};
use serde::Serialize;

use super::message::{Place, source_line};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub function: String,
    pub is_entry_point: bool,
    pub vgprs: u32,
    pub sgprs: u32,
    pub lds_bytes: u32,
    /// A launch adds more, for `local` arguments or arrays of no size, which the occupancy does not count.
    pub has_dynamic_lds: bool,
    pub scratch_bytes: u32,
    /// Recursion, or a call to another module, may need more scratch memory.
    pub has_dynamic_stack: bool,
    pub spilled_vgprs: u32,
    pub spilled_sgprs: u32,
    /// Waves on each SIMD.
    pub occupancy: u32,
    pub max_occupancy: u32,
    /// What limits the occupancy, and what would raise it.
    pub advice: String,
    /// The index of each instruction's line in the code, with the VGPRs that are alive there.
    pub live: Vec<(u32, u32)>,
    pub peak_vgprs: u32,
    pub peak_line: u32,
    /// Unlike `peak_line`, it can be in an included file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_place: Option<Place>,
    /// The values alive at the peak that have a name in the source, with their VGPRs.
    pub peak_values: Vec<(String, u32)>,
    pub divergent_lines: Vec<u32>,
    pub spill_lines: Vec<u32>,
}

impl Usage {
    /// `shown` has the listing's index of each line of the code.
    pub fn new(resources: &Resources, sources: &Sources, shown: &[u32]) -> Usage {
        let lines =
            |spans: &[Span]| spans.iter().map(|&span| source_line(span, sources)).filter(|&line| line > 0).collect();
        let in_code = |live: &amdgpu::Live| Some((shown.binary_search(&live.line).ok()? as u32, live.vgprs.into()));
        Usage {
            function: resources.name.to_string(),
            is_entry_point: resources.is_entry_point,
            vgprs: resources.vgprs,
            sgprs: resources.sgprs,
            lds_bytes: resources.lds_bytes,
            has_dynamic_lds: resources.has_dynamic_lds,
            scratch_bytes: resources.scratch_bytes,
            has_dynamic_stack: resources.has_dynamic_stack,
            spilled_vgprs: resources.spilled_vgprs,
            spilled_sgprs: resources.spilled_sgprs,
            occupancy: resources.reachable.waves,
            max_occupancy: resources.reachable.most,
            advice: advice(resources),
            live: resources.live.iter().filter_map(in_code).collect(),
            peak_vgprs: resources.peak.vgprs,
            peak_line: source_line(resources.peak.span, sources),
            peak_place: Place::new(resources.peak.span, sources),
            peak_values: resources.peak.values.iter().map(|(name, vgprs)| (name.to_string(), *vgprs)).collect(),
            divergent_lines: lines(&resources.divergent_branches),
            spill_lines: lines(&resources.spills),
        }
    }
}

fn advice(resources: &Resources) -> String {
    let Occupancy { waves, group_size, .. } = resources.reachable;
    let mut text = limits(&resources.reachable);
    if resources.occupancy > waves {
        let alone = resources.occupancy;
        text += &format!(" There is room for {alone} waves, but only whole groups of {group_size} can start.");
    }
    if resources.has_dynamic_lds {
        text +=
            " This leaves out the local memory that a launch adds, such as for local arguments, which can lower it.";
    }
    text
}

fn limits(occupancy: &Occupancy) -> String {
    let plural = |count: u32| if count == 1 { "" } else { "s" };
    let mut names = Vec::new();
    let mut cuts = Vec::new();
    for &limiter in &occupancy.limiters {
        let (name, cut) = match limiter {
            Limiter::Hardware => return "The processor holds no more waves.".into(),
            Limiter::GroupSize => {
                return "Limited by the work-group's size, which leaves slots for waves empty.".into();
            }
            Limiter::Vgprs(count) => ("VGPRs", format!("{count} fewer VGPR{}", plural(count))),
            Limiter::Sgprs(count) => ("SGPRs", format!("{count} fewer SGPR{}", plural(count))),
            Limiter::Lds(bytes) => ("LDS", format!("{bytes} fewer byte{} of LDS", plural(bytes))),
        };
        names.push(name);
        cuts.push(cut);
    }
    let gain = match occupancy.next - occupancy.waves {
        1 => "a wave".into(),
        waves => format!("{waves} waves"),
    };
    format!("Limited by {}: {} would gain {gain}.", names.join(" and "), cuts.join(" and "))
}
