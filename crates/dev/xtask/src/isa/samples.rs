//! Finds the text of at least one instruction for each mnemonic and encoding.

use std::collections::BTreeSet;

use amdgpu_isa::{Encoding, Generation, InstructionSet};
use anyhow::Result;

use super::llvm_mc::LlvmMc;

/// In a source field, the number of `v0`.
const V0: u32 = 256;
const LITERAL: u32 = 0x1234;

/// LLVM cannot disassemble for gfx6 and gfx7, so what only they have is written out. `$` stands for each condition.
const GFX6_AND_GFX7: &str = "
    v_add_i32_e32 v0, vcc, v0, v0;  v_add_i32_e64 v0, s[0:1], v0, v0
    v_sub_i32_e32 v0, vcc, v0, v0;  v_sub_i32_e64 v0, s[0:1], v0, v0
    v_subrev_i32_e32 v0, vcc, v0, v0;  v_subrev_i32_e64 v0, s[0:1], v0, v0
    v_lshl_b32 v0, v0, v0;  v_lshr_b32 v0, v0, v0;  v_ashr_i32 v0, v0, v0
    v_lshl_b64 v[0:1], v[0:1], v0;  v_lshr_b64 v[0:1], v[0:1], v0;  v_ashr_i64 v[0:1], v[0:1], v0
    v_min_legacy_f32 v0, v0, v0;  v_max_legacy_f32 v0, v0, v0
    v_log_clamp_f32 v0, v0;  v_rcp_clamp_f32 v0, v0;  v_rcp_legacy_f32 v0, v0
    v_rsq_clamp_f32 v0, v0;  v_rsq_legacy_f32 v0, v0
    v_rcp_clamp_f64 v[0:1], v[0:1];  v_rsq_clamp_f64 v[0:1], v[0:1]
    v_cmps_$_f32 vcc, v0, v0;  v_cmps_$_f64 vcc, v[0:1], v[0:1]
    v_cmpsx_$_f32 vcc, v0, v0;  v_cmpsx_$_f64 vcc, v[0:1], v[0:1]
    buffer_wbinvl1_sc;  s_dcache_inv_vol
";
const CONDITIONS: &str = "f lt eq le gt lg ge o u nge nlg ngt nle neq nlt tru";

/// A mnemonic without its suffix, and its operands. The modifiers that it needs stay with the last operand.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sample {
    pub(super) mnemonic: String,
    pub(super) operands: Vec<String>,
}

pub(super) fn collect(llvm_mc: &LlvmMc<'_>) -> Result<BTreeSet<Sample>> {
    let mut texts = Vec::new();
    for written in GFX6_AND_GFX7.split([';', '\n']).map(str::trim).filter(|text| !text.is_empty()) {
        texts.extend(CONDITIONS.split(' ').map(|condition| written.replace('$', condition)));
    }
    for set in InstructionSet::all() {
        let generation = set.first_processor().generation();
        if generation >= Generation::Gfx8 {
            let candidates: Vec<Vec<u32>> =
                Encoding::ALL.into_iter().flat_map(|encoding| candidates(encoding, generation)).collect();
            texts.extend(llvm_mc.disassemble(set, &candidates)?);
        }
    }
    // Most instructions that take half of a VGPR also take it under the whole one's name.
    Ok(texts.iter().flat_map(|text| [parse(text), parse(&text.replace(".l", ""))]).flatten().collect())
}

fn parse(text: &str) -> Option<Sample> {
    let (mnemonic, operands) = text.split_once(' ').unwrap_or((text, ""));
    if text.contains("/*") || mnemonic.ends_with("_dpp") || mnemonic.ends_with("_sdwa") || mnemonic.contains("interp") {
        return None;
    }
    let mnemonic = mnemonic.trim_end_matches("_e32").trim_end_matches("_e64").to_owned();
    // A field such as `hwreg(HW_REG_MODE, 0, 1)` is one operand.
    let operands = match operands.split_once('(').zip(operands.rsplit_once(')')) {
        Some(((before, _), (_, after))) if before.ends_with("hwreg") => format!("{before}(1){after}"),
        _ => operands.to_owned(),
    };
    Some(Sample {
        mnemonic,
        operands: operands.split(", ").filter(|operand| !operand.is_empty()).map(String::from).collect(),
    })
}

/// Every opcode, with each way to fill the other fields that some instruction needs. Fields that an instruction does
/// not use must be zero.
fn candidates(encoding: Encoding, generation: Generation) -> Vec<Vec<u32>> {
    let Some(field) = encoding.opcode_field(generation) else { return Vec::new() };
    let fillings = fillings(encoding, generation);
    let mut candidates = Vec::new();
    for opcode in 0..1 << field.bits {
        for filling in &fillings {
            let mut words = filling.clone();
            words[0] |= field.marker | opcode << field.shift;
            candidates.push(words);
        }
    }
    candidates
}

fn fillings(encoding: Encoding, generation: Generation) -> Vec<Vec<u32>> {
    let three_sources = |first: u32, second: u32| {
        let sources = [0, V0, V0 | V0 << 9, V0 | V0 << 9 | V0 << 18];
        sources.map(|sources| vec![first, second | sources]).to_vec()
    };
    // The numbers of `off` as a scalar address, and of `exec_lo`, where a comparison's result is implied.
    let off = match generation {
        Generation::Gfx10 => 125,
        Generation::Gfx11 | Generation::Gfx12 => 124,
        _ => 127,
    };
    const EXEC: u32 = 126;
    const MINUS_ONE: u32 = 193;
    match (encoding, generation) {
        (Encoding::Sopc | Encoding::Sopp, _) => vec![vec![0]],
        (Encoding::Sop1, _) => vec![vec![0], vec![MINUS_ONE]],
        (Encoding::Sop2, _) => vec![vec![0], vec![0, LITERAL]],
        (Encoding::Sopk, _) => vec![vec![0], vec![0, LITERAL], vec![off << 16]],
        (Encoding::Vop1 | Encoding::Vopc, _) => vec![vec![0], vec![V0]],
        (Encoding::Vop2, _) => vec![vec![V0], vec![V0, LITERAL]],
        (Encoding::Vop3, _) => [three_sources(0, 0), three_sources(EXEC, 0)].concat(),
        // The second filling has the default `op_sel_hi`.
        (Encoding::Vop3p, _) => [three_sources(0, 0), three_sources(1 << 14, 0b11 << 27)].concat(),
        // Some of these insist on `gds`, which is bit 16 or 17.
        (Encoding::Ds, _) => vec![vec![0, 0], vec![1 << if generation >= Generation::Gfx10 { 17 } else { 16 }, 0]],
        (Encoding::Smem, _) => vec![vec![0, 0]],
        // The format must be 1.
        (Encoding::Buffer, Generation::Gfx12) => vec![vec![0, 1 << 23, 0]],
        (Encoding::Buffer, _) => vec![vec![0, 0]],
        // Bit 17 of the second word, or before gfx12 bit 23, gives a scratch access its vector address.
        (_, Generation::Gfx12) => vec![vec![off, 0, 0], vec![off, 1 << 17, 0]],
        _ => vec![vec![0, 0], vec![0, off << 16], vec![0, off << 16 | 1 << 23]],
    }
}
