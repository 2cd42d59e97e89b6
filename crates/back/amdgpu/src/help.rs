//! A sentence on the instruction in a line of our output.

use crate::finish::ALU_FIELDS;
use crate::mir::{Format, Opcode};

/// The instructions that are printed from templates, by the start of their mnemonic.
const OTHERS: &[(&str, &str)] = &[
    ("image_sample", "Reads an image through a sampler, giving the channels that dmask lists"),
    ("image_gather4", "Reads one channel of the four texels around a point"),
    ("image_load", "Reads a texel at whole coordinates, giving the channels that dmask lists"),
    ("image_store", "Writes the channels of a texel that dmask lists"),
    ("image_atomic", "Changes a texel atomically, and gives its old value"),
    ("image_get_resinfo", "Gives the sizes of an image"),
    ("image_get_lod", "Gives the level of detail that sampling would use"),
    ("exp", "Sends up to four values to a render target, a position or a parameter"),
    ("v_interp_p1", "Starts to interpolate an attribute, with the first barycentric coordinate"),
    ("v_interp_p2", "Finishes interpolating an attribute, with the second barycentric coordinate"),
    ("v_interp_mov", "Reads an attribute at one vertex, without interpolating"),
    ("v_mov_b32_dpp", "Gives each lane the value of another lane, which the pattern after the operands chooses"),
    ("ds_bpermute", "Gives each lane the value of the lane that its address names"),
    ("ds_permute", "Sends each lane's value to the lane that its address names"),
    ("ds_swizzle", "Exchanges values between lanes in a fixed pattern"),
    ("s_barrier_signal", "Tells the work-group that this wave has reached the barrier"),
    ("s_barrier_wait", "Waits until every wave of the work-group has reached the barrier"),
    ("buffer_wbinvl1", "Empties the first-level cache, so that later loads see other groups' writes"),
    ("buffer_gl", "Empties a cache near the compute unit, so that later loads see other waves' writes"),
    ("buffer_inv", "Empties caches, so that later loads see others' writes"),
    ("global_inv", "Empties caches, so that later loads see the writes of others within the scope"),
    ("buffer_wbl2", "Writes the second-level cache back, so that others see earlier stores"),
    ("global_wb", "Writes caches back, so that others within the scope see earlier stores"),
    ("s_setreg", "Sets a hardware register, here the base of scratch memory for generic pointers"),
    ("s_getreg", "Reads a hardware register"),
    ("s_sendmsg", "Sends a message, with m0, to the hardware around the wave"),
    ("s_dcache_inv", "Empties the scalar cache"),
    ("s_mem", "Reads a clock"),
    ("s_sleep", "Sleeps for about 64 cycles times the operand"),
    ("s_setprio", "Sets the wave's priority"),
    ("s_incperflevel", "Raises a performance counter"),
    ("s_decperflevel", "Lowers a performance counter"),
];

const COUNTERS: &[(&str, &str)] = &[
    ("vmcnt", "vector memory instructions"),
    ("lgkmcnt", "LDS instructions and scalar loads"),
    ("expcnt", "exports"),
    ("vscnt", "vector stores"),
    ("loadcnt", "vector loads"),
    ("storecnt", "vector stores"),
    ("dscnt", "LDS instructions"),
    ("kmcnt", "scalar loads"),
    ("samplecnt", "image samples"),
];

pub fn help(line: &str) -> Option<String> {
    let line = line.split(';').next()?.trim();
    if let Some((first, second)) = line.split_once(" :: ") {
        let [first, second] = [first, second].map(|half| describe(&half.replacen("v_dual_", "v_", 1)));
        return Some(format!("Issues two instructions together. {}. {}.", first?, second?));
    }
    Some(describe(line)? + ".")
}

fn describe(line: &str) -> Option<String> {
    let (mnemonic, operands) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let name = mnemonic.trim_end_matches("_e32").trim_end_matches("_e64");
    let unit = if name.starts_with("v_") { ", in each active lane" } else { ", once for the wave" };
    let has_name = |op: &&Opcode| {
        op.format() != Format::Pseudo && !op.help().is_empty() && op.names().any(|known| known.1 == name)
    };
    // Before gfx9, the additions with a carry had names that others took over.
    let has_carry = operands.split(',').nth(1).is_some_and(|second| second.trim() == "vcc" || second.contains("s["));
    let rows = || Opcode::ALL.iter().filter(has_name);
    match rows().find(|op| (op.results().len() > 1) == has_carry).or(rows().next()) {
        Some(Opcode::SWaitAlu) => {
            let bits = number(operands)?;
            let fields: Vec<&str> =
                ALU_FIELDS.iter().filter(|field| bits & field.1 == 0).map(|field| field.0).collect();
            Some(format!("{}: {}", Opcode::SWaitAlu.help(), fields.join(", ")))
        }
        Some(op) if op.format() == Format::Control || op.results() == b"s" || *op == Opcode::VWriteLane => {
            Some(op.help().into())
        }
        Some(op) => {
            Some(format!("{}{unit}{}", op.help(), if operands.contains("clamp") { ", and saturates" } else { "" }))
        }
        None if name.starts_with("s_wait") => wait(name, operands),
        None if name.get(1..6) == Some("_cmp_") => comparison(name),
        None => {
            OTHERS.iter().find(|row| name.starts_with(row.0)).map(|row| row.1.into()).or_else(|| access(name, operands))
        }
    }
}

fn number(text: &str) -> Option<u32> {
    let text = text.rsplit(',').next()?.trim();
    text.strip_prefix("0x").map_or(text.parse().ok(), |digits| u32::from_str_radix(digits, 16).ok())
}

fn wait(name: &str, operands: &str) -> Option<String> {
    let counts: Vec<(&str, u32)> = match name.split('_').skip(2).collect::<Vec<_>>()[..] {
        [] => operands
            .split(')')
            .filter_map(|field| field.split_once('('))
            .map(|(counter, count)| Some((counter.trim(), number(count)?)))
            .collect::<Option<_>>()?,
        [first, second] => vec![(first, number(operands)? >> 8), (second, number(operands)? & 255)],
        [counter, ..] => vec![(counter, number(operands)?)],
    };
    let clause = |(counter, count): (&str, u32)| {
        let what = COUNTERS.iter().find(|row| row.0 == counter)?.1;
        Some(if count == 0 {
            format!("all {what} have finished")
        } else {
            format!("all but the last {count} of the {what} have finished")
        })
    };
    Some(format!("Waits until {}", counts.into_iter().map(clause).collect::<Option<Vec<_>>>()?.join(", and ")))
}

fn comparison(name: &str) -> Option<String> {
    let (condition, ty) = name[6..].split_once('_')?;
    let relations = [
        ("eq", "equal to"),
        ("ne", "unequal to"),
        ("lg", "less or greater than"),
        ("lt", "less than"),
        ("le", "at most"),
        ("gt", "greater than"),
        ("ge", "at least"),
        ("o", "comparable with"),
    ];
    let find = |condition: &str| relations.iter().find(|row| row.0 == condition).map(|row| row.1.to_string());
    let relation = find(condition).or_else(|| {
        Some(format!("not {}", find(if condition == "u" { "o" } else { condition.strip_prefix('n')? })?))
    })?;
    let kind = [("u", "unsigned integers"), ("i", "signed integers"), ("f", "floats")]
        .iter()
        .find(|row| ty.starts_with(row.0))?
        .1;
    let result = if name.starts_with('s') { "Sets SCC if" } else { "Gives a mask of the active lanes in which" };
    Some(format!("{result} the first operand is {relation} the second, as {}-bit {kind}", &ty[1..]))
}

fn access(name: &str, operands: &str) -> Option<String> {
    let places = [
        ("s_buffer_", "a buffer, through the scalar cache"),
        ("s_", "constant memory, through the scalar cache"),
        ("global_", "global memory"),
        ("flat_", "the memory that a generic address leads to"),
        ("scratch_", "the work-item's scratch memory"),
        ("buffer_", "the buffer that a descriptor names, as scratch memory is reached"),
        ("ds_", "the work-group's local memory (LDS)"),
    ];
    let (action, place) = places.iter().find_map(|(prefix, place)| Some((name.strip_prefix(prefix)?, place)))?;
    let last = action.rsplit('_').next()?;
    let size = match last.strip_prefix("dword") {
        _ if action.contains("format") => format!("{} converted channels", last.len()),
        Some(count) => format!("{} bits", 32 * count.trim_start_matches('x').parse().unwrap_or(1u32).min(16)),
        None if last.ends_with("byte") => "8 bits".into(),
        None if last.ends_with("short") => "16 bits".into(),
        None => format!("{} bits", last.get(1..)?),
    };
    let twice = if action.contains("2addr") || action.starts_with("read2") || action.starts_with("write2") {
        " at each of two offsets"
    } else {
        ""
    };
    let extension = if last.starts_with(['i', 's']) && last != "short" { ", extending the sign" } else { "" };
    match action.split(['_', '2']).next()? {
        "load" | "read" => Some(format!("Loads {size}{twice} from {place}{extension}")),
        "store" | "write" => Some(format!("Stores {size}{twice} to {place}")),
        first if first == "atomic" || name.starts_with("ds_") => {
            let returns = action.contains("rtn") || ["glc", "sc0", "RETURN"].iter().any(|flag| operands.contains(flag));
            let operation = action.trim_start_matches("atomic_").split('_').next()?;
            Some(format!(
                "Applies '{operation}' atomically to {place}{}",
                if returns { ", and gives the old value" } else { "" }
            ))
        }
        _ => None,
    }
}
