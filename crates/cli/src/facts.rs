//! What `kernelscope compile` prints in place of the code, as text or as JSON.

use kernelscope::workbench::Usage;
use kernelscope::{Output, Sources, Trace};
use serde_json::{Value, json};

use crate::{Failure, Outcome};

pub(crate) fn snapshots(trace: &Trace, pass: &str, as_json: bool) -> Outcome<String> {
    let mut steps: Vec<_> =
        trace.steps.iter().filter_map(|step| Some((step.pass, step.text.as_ref()?.text()))).collect();
    if pass == "all" {
        steps.dedup_by_key(|(_, text)| *text);
    } else {
        steps.retain(|&(name, _)| name == pass);
    }
    if steps.is_empty() {
        return Err(Failure::Usage(format!("the pipeline has no pass '{pass}'; --times lists its passes")));
    }
    if as_json {
        return Ok(json_array(steps.iter().map(|(name, text)| json!({ "pass": name, "text": text }))));
    }
    Ok(steps.iter().map(|(name, text)| format!("; *** after {name} ***\n{text}")).collect())
}

pub(crate) fn times(trace: &Trace, as_json: bool) -> String {
    let rows = trace.steps.iter().map(|step| (step.pass, step.milliseconds));
    if as_json {
        return json_array(rows.map(|(pass, milliseconds)| json!({ "pass": pass, "milliseconds": milliseconds })));
    }
    let total = ("total", trace.steps.iter().map(|step| step.milliseconds).sum());
    rows.chain([total]).map(|(pass, milliseconds)| format!("{milliseconds:9.3} ms  {pass}\n")).collect()
}

pub(crate) fn resources(output: &Output, sources: &Sources, as_json: bool) -> String {
    let every_line: Vec<u32> = (0..).take(output.listing.text().lines().count()).collect();
    let usages = output.resources.iter().map(|resources| Usage::new(resources, sources, &every_line));
    if as_json { json_array(usages.map(|usage| json!(usage))) } else { usages.map(|usage| describe(&usage)).collect() }
}

fn describe(usage: &Usage) -> String {
    let Usage { function, vgprs, sgprs, spilled_vgprs, spilled_sgprs, lds_bytes, scratch_bytes, .. } = usage;
    let Usage { occupancy, max_occupancy, advice, peak_vgprs, peak_line, .. } = usage;
    let more_lds = if usage.has_dynamic_lds { ", and what the launch adds" } else { "" };
    let more_scratch = if usage.has_dynamic_stack { ", and a stack of unknown depth" } else { "" };
    format!(
        "{function}
  VGPRs      {vgprs} ({spilled_vgprs} spilled), with {peak_vgprs} alive at line {peak_line}
  SGPRs      {sgprs} ({spilled_sgprs} spilled)
  LDS        {lds_bytes} bytes{more_lds}
  scratch    {scratch_bytes} bytes{more_scratch}
  occupancy  {occupancy} of {max_occupancy} waves. {advice}
"
    )
}

fn json_array(items: impl Iterator<Item = Value>) -> String {
    format!("{}\n", items.collect::<Value>())
}
