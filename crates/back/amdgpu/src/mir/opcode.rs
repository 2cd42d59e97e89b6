//! The opcodes, one row each. Selection, legalisation, printing and help all read this table.

use bitflags::bitflags;

use crate::Generation;

/// The unit that runs an instruction, and for the vector ALU its shortest encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// Gone before the code is printed as assembly.
    Pseudo,
    Salu,
    /// Branches, waits and hints.
    Control,
    Vop1,
    Vop2,
    Vop3,
    Vopc,
    /// Described by a [`Memory`](super::Memory).
    Memory,
    /// Printed from a template.
    Text,
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Traits: u8 {
        /// The first two operands can be exchanged.
        const COMMUTES = 1 << 0;
        const SETS_SCC = 1 << 1;
        const READS_SCC = 1 << 2;
        const TRANSCENDENTAL = 1 << 3;
        /// Stays where it is, even if nothing uses its result.
        const PINNED = 1 << 4;
        /// The result depends on which lanes are active.
        const CROSS_LANE = 1 << 5;
        /// Ends a block.
        const ENDS = 1 << 6;
    }
}

struct Row {
    names: &'static str,
    format: Format,
    results: &'static str,
    operands: &'static str,
    traits: Traits,
    help: &'static str,
}

macro_rules! opcodes {
    ($($variant:ident $names:literal $format:ident $results:literal $operands:literal $($trait:ident)* : $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Opcode { $($variant),* }

        impl Opcode {
            pub(crate) const ALL: &[Opcode] = &[$(Opcode::$variant),*];
        }

        static ROWS: &[Row] = &[$(Row {
            names: $names,
            format: Format::$format,
            results: $results,
            operands: $operands,
            traits: Traits::empty()$(.union(Traits::$trait))*,
            help: $help,
        }),*];
    };
}

impl Opcode {
    pub(crate) fn name(self, generation: Generation) -> &'static str {
        let names = ROWS[self as usize].names;
        if !names.contains(' ') {
            return names;
        }
        self.names().take_while(|&(since, _)| since <= generation as u8).last().map_or(names, |(_, name)| name)
    }

    /// Each name, with the generation that brought it.
    pub(crate) fn names(self) -> impl Iterator<Item = (u8, &'static str)> {
        ROWS[self as usize].names.split(' ').map(|entry| match entry.split_once(':') {
            Some((since, name)) => (since.parse().expect("a generation is a number"), name),
            None => (0, entry),
        })
    }

    pub(crate) fn format(self) -> Format {
        ROWS[self as usize].format
    }

    /// A letter for each result: `b` and `q` are 32 and 64 bits, `h`, `f` and `d` are floats, `m` is a lane
    /// mask, `w` is a 16-bit integer, `p` is two 16-bit lanes, `P` is two floats or one for both,
    /// and `s` and `v` are 32 bits that must be scalar and in a VGPR.
    pub(crate) fn results(self) -> &'static [u8] {
        ROWS[self as usize].results.as_bytes()
    }

    /// A letter for each operand, as in [`Opcode::results`].
    pub(crate) fn operands(self) -> &'static [u8] {
        ROWS[self as usize].operands.as_bytes()
    }

    pub(crate) fn is(self, traits: Traits) -> bool {
        ROWS[self as usize].traits.intersects(traits)
    }

    pub(crate) fn help(self) -> &'static str {
        ROWS[self as usize].help
    }

    /// The vector shifts of 64 bits that take their amount first.
    pub(crate) fn is_long_shift(self) -> bool {
        matches!(self, Opcode::VLshlB64 | Opcode::VLshrB64 | Opcode::VAshrI64)
    }

    pub(crate) fn is_valu(self) -> bool {
        matches!(self.format(), Format::Vop1 | Format::Vop2 | Format::Vop3 | Format::Vopc)
    }
}

opcodes! {
    Input      "input"      Pseudo "" "" : "";
    Phi        "phi"        Pseudo "" "" : "";
    MaskPhi    "mask_phi"   Pseudo "" "" : "";
    Undefined  "undefined"  Pseudo "" "" : "";
    Move       "move"       Pseudo "" "" : "";
    Swap       "swap"       Pseudo "" "" : "";
    Spill      "spill"      Pseudo "" "" PINNED : "";
    Reload     "reload"     Pseudo "" "" PINNED : "";
    FrameSize  "frame_size" Pseudo "s" "" : "";
    AddressOf  "address_of" Pseudo "" "" SETS_SCC : "";
    Fence      "fence"      Pseudo "" "" PINNED : "";
    Call       "call"       Pseudo "" "" PINNED SETS_SCC : "";
    Jump       "jump"       Pseudo "" "" PINNED ENDS : "";
    Branch     "branch"     Pseudo "" "" PINNED ENDS : "";
    BranchScc  "branch_scc" Pseudo "" "" PINNED ENDS READS_SCC : "";
    Return     "return"     Pseudo "" "" PINNED ENDS : "";

    Memory     "memory"     Memory "" "" : "";
    Image      "image"      Text "" "" CROSS_LANE : "";
    Export     "export"     Text "" "" PINNED : "";
    Interpolate "interpolate" Text "" "" : "";
    Permute    "permute"    Text "" "" CROSS_LANE : "";
    Dpp        "dpp"        Text "" "" CROSS_LANE : "";
    Clock      "clock"      Text "" "" PINNED : "";
    Assembly   "assembly"   Text "" "" PINNED SETS_SCC : "";
    WriteBack  "write_back" Text "" "" PINNED : "";
    Invalidate "invalidate" Text "" "" PINNED : "";
    Verbatim   "verbatim"   Text "" "" PINNED : "";

    SBranch    "s_branch"         Control "" "" PINNED ENDS : "Jumps to the label";
    SBranchScc0 "s_cbranch_scc0"  Control "" "" PINNED ENDS READS_SCC : "Jumps if the scalar condition (SCC) is false";
    SBranchScc1 "s_cbranch_scc1"  Control "" "" PINNED ENDS READS_SCC : "Jumps if the scalar condition (SCC) is true";
    SBranchVccZ "s_cbranch_vccz"  Control "" "" PINNED ENDS : "Jumps if no lane has its bit set in vcc";
    SBranchVccNz "s_cbranch_vccnz" Control "" "" PINNED ENDS : "Jumps if some lane has its bit set in vcc";
    SBranchExecZ "s_cbranch_execz" Control "" "" PINNED ENDS : "Jumps if no lane is active, to skip code that none needs";
    SBranchExecNz "s_cbranch_execnz" Control "" "" PINNED ENDS : "Jumps if some lane is still active";
    SEndpgm    "s_endpgm"         Control "" "" PINNED ENDS : "Ends the wave";
    SNop       "s_nop"            Control "" "" PINNED : "Idles for one cycle more than the operand, to keep two instructions apart";
    STrap      "s_trap"           Control "" "" PINNED : "Enters the trap handler";
    SBarrier   "s_barrier"        Control "" "" PINNED : "Waits until every wave of the work-group has arrived";
    SWait      "s_waitcnt"        Control "" "" PINNED : "";
    SWaitAlu   "s_waitcnt_depctr 12:s_wait_alu" Control "" "" PINNED : "Waits for earlier ALU work that the hardware does not track by itself";
    SDelayAlu  "s_delay_alu"      Control "" "" PINNED : "Says which recent results the next instructions need, so that other waves can run meanwhile";
    SClause    "s_clause"         Control "" "" PINNED : "Issues the next memory instructions, one more than the operand, with no other wave in between";

    SMovB32    "s_mov_b32"   Salu "b" "b" : "Copies 32 bits";
    SMovB64    "s_mov_b64"   Salu "q" "q" : "Copies 64 bits";
    SGetPc     "s_getpc_b64" Salu "q" "" PINNED : "Gives the address of the next instruction";
    SSetPc     "s_setpc_b64" Salu "" "q" PINNED ENDS : "Jumps to an address, as to return from a function";
    SSwapPc    "s_swappc_b64" Salu "q" "q" PINNED : "Calls the function at an address, and keeps the address to return to";
    SAddI32    "s_add_i32 12:s_add_co_i32" Salu "b" "bb" COMMUTES SETS_SCC : "Adds two integers";
    SSubI32    "s_sub_i32 12:s_sub_co_i32" Salu "b" "bb" SETS_SCC : "Subtracts the second integer from the first";
    SAddU32    "s_add_u32 12:s_add_co_u32" Salu "b" "bb" COMMUTES SETS_SCC : "Adds two integers, and leaves the carry in SCC";
    SSubU32    "s_sub_u32 12:s_sub_co_u32" Salu "b" "bb" SETS_SCC : "Subtracts the second integer from the first, and leaves the borrow in SCC";
    SAddcU32   "s_addc_u32 12:s_add_co_ci_u32" Salu "b" "bb" COMMUTES SETS_SCC READS_SCC : "Adds two integers and the carry in SCC";
    SSubbU32   "s_subb_u32 12:s_sub_co_ci_u32" Salu "b" "bb" SETS_SCC READS_SCC : "Subtracts the second integer and the borrow in SCC from the first";
    SAddU64    "s_add_nc_u64" Salu "q" "qq" COMMUTES : "Adds two 64-bit integers";
    SSubU64    "s_sub_nc_u64" Salu "q" "qq" : "Subtracts the second 64-bit integer from the first";
    SMulU64    "s_mul_u64"   Salu "q" "qq" COMMUTES : "Multiplies two 64-bit integers";
    SMulI32    "s_mul_i32"   Salu "b" "bb" COMMUTES : "Gives the low half of a product";
    SMulHiU32  "s_mul_hi_u32" Salu "b" "bb" COMMUTES : "Gives the high half of an unsigned product";
    SMulHiI32  "s_mul_hi_i32" Salu "b" "bb" COMMUTES : "Gives the high half of a signed product";
    SLshl1Add  "s_lshl1_add_u32" Salu "b" "bb" SETS_SCC : "Adds twice the first integer to the second";
    SLshl2Add  "s_lshl2_add_u32" Salu "b" "bb" SETS_SCC : "Adds 4 times the first integer to the second";
    SLshl3Add  "s_lshl3_add_u32" Salu "b" "bb" SETS_SCC : "Adds 8 times the first integer to the second";
    SLshl4Add  "s_lshl4_add_u32" Salu "b" "bb" SETS_SCC : "Adds 16 times the first integer to the second";
    SMinI32    "s_min_i32"   Salu "b" "bb" COMMUTES SETS_SCC : "Gives the lesser signed integer";
    SMaxI32    "s_max_i32"   Salu "b" "bb" COMMUTES SETS_SCC : "Gives the greater signed integer";
    SMinU32    "s_min_u32"   Salu "b" "bb" COMMUTES SETS_SCC : "Gives the lesser unsigned integer";
    SMaxU32    "s_max_u32"   Salu "b" "bb" COMMUTES SETS_SCC : "Gives the greater unsigned integer";
    SAbsI32    "s_abs_i32"   Salu "b" "b" SETS_SCC : "Gives an integer's absolute value";
    SAndB32    "s_and_b32"   Salu "b" "bb" COMMUTES SETS_SCC : "Keeps the bits that are set in both operands";
    SAndB64    "s_and_b64"   Salu "q" "qq" COMMUTES SETS_SCC : "Keeps the bits that are set in both operands";
    SOrB32     "s_or_b32"    Salu "b" "bb" COMMUTES SETS_SCC : "Keeps the bits that are set in either operand";
    SOrB64     "s_or_b64"    Salu "q" "qq" COMMUTES SETS_SCC : "Keeps the bits that are set in either operand";
    SXorB32    "s_xor_b32"   Salu "b" "bb" COMMUTES SETS_SCC : "Sets the bits in which the operands differ";
    SXorB64    "s_xor_b64"   Salu "q" "qq" COMMUTES SETS_SCC : "Sets the bits in which the operands differ";
    SAndn2B32  "s_andn2_b32 11:s_and_not1_b32" Salu "b" "bb" SETS_SCC : "Clears the second operand's bits in the first";
    SAndn2B64  "s_andn2_b64 11:s_and_not1_b64" Salu "q" "qq" SETS_SCC : "Clears the second operand's bits in the first";
    SOrn2B32   "s_orn2_b32 11:s_or_not1_b32" Salu "b" "bb" SETS_SCC : "Keeps the bits that are set in the first operand or clear in the second";
    SOrn2B64   "s_orn2_b64 11:s_or_not1_b64" Salu "q" "qq" SETS_SCC : "Keeps the bits that are set in the first operand or clear in the second";
    SNotB32    "s_not_b32"   Salu "b" "b" SETS_SCC : "Flips every bit";
    SWqmB32    "s_wqm_b32"   Salu "b" "b" SETS_SCC : "Sets all four bits of each quad that has one set, so that derivatives have their neighbours";
    SWqmB64    "s_wqm_b64"   Salu "q" "q" SETS_SCC : "Sets all four bits of each quad that has one set, so that derivatives have their neighbours";
    SAndSaveexecB32 "s_and_saveexec_b32" Salu "b" "b" SETS_SCC PINNED : "Saves the mask of active lanes, then switches off those that are not in the operand";
    SAndSaveexecB64 "s_and_saveexec_b64" Salu "q" "q" SETS_SCC PINNED : "Saves the mask of active lanes, then switches off those that are not in the operand";
    SOrSaveexecB32 "s_or_saveexec_b32" Salu "b" "b" SETS_SCC PINNED : "Saves the mask of active lanes, then switches on those in the operand";
    SOrSaveexecB64 "s_or_saveexec_b64" Salu "q" "q" SETS_SCC PINNED : "Saves the mask of active lanes, then switches on those in the operand";
    SLshlB32   "s_lshl_b32"  Salu "b" "bb" SETS_SCC : "Shifts left";
    SLshrB32   "s_lshr_b32"  Salu "b" "bb" SETS_SCC : "Shifts right, filling with zeros";
    SAshrI32   "s_ashr_i32"  Salu "b" "bb" SETS_SCC : "Shifts right, filling with the sign";
    SLshlB64   "s_lshl_b64"  Salu "q" "qb" SETS_SCC : "Shifts 64 bits left";
    SLshrB64   "s_lshr_b64"  Salu "q" "qb" SETS_SCC : "Shifts 64 bits right, filling with zeros";
    SAshrI64   "s_ashr_i64"  Salu "q" "qb" SETS_SCC : "Shifts 64 bits right, filling with the sign";
    SBfeU32    "s_bfe_u32"   Salu "b" "bb" SETS_SCC : "Extracts an unsigned field, whose offset and width are the halves of the second operand";
    SBfeI32    "s_bfe_i32"   Salu "b" "bb" SETS_SCC : "Extracts a signed field, whose offset and width are the halves of the second operand";
    SSextI8    "s_sext_i32_i8" Salu "b" "b" : "Extends the sign of the low byte";
    SSextI16   "s_sext_i32_i16" Salu "b" "b" : "Extends the sign of the low 16 bits";
    SPackLl    "s_pack_ll_b32_b16" Salu "b" "bb" : "Joins the low halves of two operands";
    SBrevB32   "s_brev_b32"  Salu "b" "b" : "Reverses the order of the bits";
    SBcnt1B32  "s_bcnt1_i32_b32" Salu "b" "b" SETS_SCC : "Counts the bits that are set";
    SFlbitB32  "s_flbit_i32_b32 11:s_clz_i32_u32" Salu "b" "b" : "Counts leading zeros, and gives -1 for zero";
    SFf1B32    "s_ff1_i32_b32 11:s_ctz_i32_b32" Salu "b" "b" : "Counts trailing zeros, and gives -1 for zero";
    SCselectB32 "s_cselect_b32" Salu "b" "bb" READS_SCC : "Gives the first operand if SCC is true, else the second";
    SCselectB64 "s_cselect_b64" Salu "q" "qq" READS_SCC : "Gives the first operand if SCC is true, else the second";
    SCmp32     "s_cmp"       Salu "" "bb" SETS_SCC : "";
    SCmp64     "s_cmp"       Salu "" "qq" SETS_SCC : "";
    SCmpF32    "s_cmp"       Salu "" "ff" SETS_SCC : "";
    SAddF32    "s_add_f32"   Salu "f" "ff" COMMUTES : "Adds two floats";
    SSubF32    "s_sub_f32"   Salu "f" "ff" : "Subtracts the second float from the first";
    SMulF32    "s_mul_f32"   Salu "f" "ff" COMMUTES : "Multiplies two floats";
    SFmacF32   "s_fmac_f32"  Salu "f" "fff" COMMUTES : "Adds the product of two floats to the destination, rounding once";
    SMinF32    "s_min_num_f32" Salu "f" "ff" COMMUTES : "Gives the lesser float, or the one that is not NaN";
    SMaxF32    "s_max_num_f32" Salu "f" "ff" COMMUTES : "Gives the greater float, or the one that is not NaN";
    SFloorF32  "s_floor_f32" Salu "f" "f" : "Rounds a float down to a whole number";
    SCeilF32   "s_ceil_f32"  Salu "f" "f" : "Rounds a float up to a whole number";
    STruncF32  "s_trunc_f32" Salu "f" "f" : "Drops a float's fraction";
    SRndneF32  "s_rndne_f32" Salu "f" "f" : "Rounds a float to the nearest whole number, ties to even";
    SCvtF32I32 "s_cvt_f32_i32" Salu "f" "b" : "Converts a signed integer to a float";
    SCvtF32U32 "s_cvt_f32_u32" Salu "f" "b" : "Converts an unsigned integer to a float";
    SCvtI32F32 "s_cvt_i32_f32" Salu "b" "f" : "Converts a float to a signed integer, toward zero";
    SCvtU32F32 "s_cvt_u32_f32" Salu "b" "f" : "Converts a float to an unsigned integer, toward zero";

    VCmpB16    "v_cmp"       Vopc "m" "ww" : "";
    VCmpB32    "v_cmp"       Vopc "m" "bb" : "";
    VCmpB64    "v_cmp"       Vopc "m" "qq" : "";
    VCmpF16    "v_cmp"       Vopc "m" "hh" : "";
    VCmpF32    "v_cmp"       Vopc "m" "ff" : "";
    VCmpF64    "v_cmp"       Vopc "m" "dd" : "";
    VClassF16  "v_cmp_class_f16" Vopc "m" "hh" : "Tests whether a half is of one of the kinds (NaN, infinite, zero and so on) that the second operand lists";
    VClassF32  "v_cmp_class_f32" Vopc "m" "fb" : "Tests whether a float is of one of the kinds (NaN, infinite, zero and so on) that the second operand lists";
    VClassF64  "v_cmp_class_f64" Vopc "m" "db" : "Tests whether a double is of one of the kinds (NaN, infinite, zero and so on) that the second operand lists";

    VMovB32    "v_mov_b32"   Vop1 "b" "b" : "Copies 32 bits";
    VMovB64    "v_mov_b64"   Vop1 "q" "q" : "Copies 64 bits";
    VSwapB32   "v_swap_b32"  Vop3 "b" "v" PINNED : "Exchanges two registers";
    VCndmask   "v_cndmask_b32" Vop2 "b" "bbm" : "Gives the second operand where the mask has the lane's bit set, else the first";
    VReadFirstLane "v_readfirstlane_b32" Vop3 "s" "v" CROSS_LANE : "Copies the first active lane's value to a scalar register";
    VReadLane  "v_readlane_b32" Vop3 "s" "vs" CROSS_LANE : "Copies one lane's value to a scalar register, as to reload a spilled one";
    VWriteLane "v_writelane_b32" Vop3 "b" "ss" PINNED : "Copies a scalar to one lane, as to spill it";
    VMbcntLo   "v_mbcnt_lo_u32_b32" Vop3 "b" "bb" : "Counts the mask's bits below this lane among lanes 0 to 31, and adds the second operand";
    VMbcntHi   "v_mbcnt_hi_u32_b32" Vop3 "b" "bb" : "Counts the mask's bits below this lane among lanes 32 to 63, and adds the second operand";
    VAddU32    "v_add_u32 10:v_add_nc_u32" Vop2 "b" "bb" COMMUTES : "Adds two integers";
    VSubU32    "v_sub_u32 10:v_sub_nc_u32" Vop2 "b" "bb" : "Subtracts the second integer from the first";
    VSubrevU32 "v_subrev_u32 10:v_subrev_nc_u32" Vop2 "b" "bb" : "Subtracts the first integer from the second";
    VAddI32    "v_add_i32 10:v_add_nc_i32" Vop3 "b" "bb" COMMUTES : "Adds two signed integers";
    VSubI32    "v_sub_i32 10:v_sub_nc_i32" Vop3 "b" "bb" : "Subtracts the second signed integer from the first";
    VAddCo     "v_add_i32 8:v_add_u32 9:v_add_co_u32" Vop2 "bm" "bb" COMMUTES : "Adds two integers, and gives a mask of the carries";
    VSubCo     "v_sub_i32 8:v_sub_u32 9:v_sub_co_u32" Vop2 "bm" "bb" : "Subtracts the second integer from the first, and gives a mask of the borrows";
    VSubrevCo  "v_subrev_i32 8:v_subrev_u32 9:v_subrev_co_u32" Vop2 "bm" "bb" : "Subtracts the first integer from the second, and gives a mask of the borrows";
    VAddc      "v_addc_u32 9:v_addc_co_u32 10:v_add_co_ci_u32" Vop2 "bm" "bbm" COMMUTES : "Adds two integers and a carry";
    VSubb      "v_subb_u32 9:v_subb_co_u32 10:v_sub_co_ci_u32" Vop2 "bm" "bbm" : "Subtracts the second integer and a borrow from the first";
    VSubbrev   "v_subbrev_u32 9:v_subbrev_co_u32 10:v_subrev_co_ci_u32" Vop2 "bm" "bbm" : "Subtracts the first integer and a borrow from the second";
    VAdd3      "v_add3_u32"  Vop3 "b" "bbb" : "Adds three integers";
    VLshlAdd   "v_lshl_add_u32" Vop3 "b" "bbb" : "Shifts the first operand left by the second, and adds the third";
    VLshlAddU64 "v_lshl_add_u64" Vop3 "q" "qbq" : "Shifts 64 bits left by the second operand, and adds the third";
    VAddLshl   "v_add_lshl_u32" Vop3 "b" "bbb" : "Adds two integers, and shifts the sum left by the third";
    VLshlOr    "v_lshl_or_b32" Vop3 "b" "bbb" : "Shifts the first operand left by the second, and sets the bits of the third";
    VAndOr     "v_and_or_b32" Vop3 "b" "bbb" : "Keeps the bits that the first two operands share, and sets those of the third";
    VOr3       "v_or3_b32"   Vop3 "b" "bbb" : "Keeps the bits that are set in any of three operands";
    VXor3      "v_xor3_b32"  Vop3 "b" "bbb" : "Sets the bits that are set in an odd number of three operands";
    VXad       "v_xad_u32"   Vop3 "b" "bbb" : "Takes the exclusive or of two operands, and adds the third";
    VMulLo     "v_mul_lo_u32" Vop3 "b" "bb" COMMUTES : "Gives the low half of a product";
    VMulHiU32  "v_mul_hi_u32" Vop3 "b" "bb" COMMUTES : "Gives the high half of an unsigned product";
    VMulHiI32  "v_mul_hi_i32" Vop3 "b" "bb" COMMUTES : "Gives the high half of a signed product";
    VMulU24    "v_mul_u32_u24" Vop2 "b" "bb" COMMUTES : "Multiplies two unsigned 24-bit integers, at the full rate";
    VMulI24    "v_mul_i32_i24" Vop2 "b" "bb" COMMUTES : "Multiplies two signed 24-bit integers, at the full rate";
    VMadU24    "v_mad_u32_u24" Vop3 "b" "bbb" : "Multiplies two unsigned 24-bit integers, and adds the third operand";
    VMadI24    "v_mad_i32_i24" Vop3 "b" "bbb" : "Multiplies two signed 24-bit integers, and adds the third operand";
    VMadU64    "v_mad_u64_u32 12:v_mad_co_u64_u32" Vop3 "qm" "bbq" : "Multiplies two unsigned integers to 64 bits and adds a third, as to find an element's address";
    VMadI64    "v_mad_i64_i32 12:v_mad_co_i64_i32" Vop3 "qm" "bbq" : "Multiplies two signed integers to 64 bits and adds a third, as to find an element's address";
    VMinI32    "v_min_i32"   Vop2 "b" "bb" COMMUTES : "Gives the lesser signed integer";
    VMaxI32    "v_max_i32"   Vop2 "b" "bb" COMMUTES : "Gives the greater signed integer";
    VMinU32    "v_min_u32"   Vop2 "b" "bb" COMMUTES : "Gives the lesser unsigned integer";
    VMaxU32    "v_max_u32"   Vop2 "b" "bb" COMMUTES : "Gives the greater unsigned integer";
    VMin3I32   "v_min3_i32"  Vop3 "b" "bbb" : "Gives the least of three signed integers";
    VMax3I32   "v_max3_i32"  Vop3 "b" "bbb" : "Gives the greatest of three signed integers";
    VMed3I32   "v_med3_i32"  Vop3 "b" "bbb" : "Gives the middle one of three signed integers, as to clamp";
    VMin3U32   "v_min3_u32"  Vop3 "b" "bbb" : "Gives the least of three unsigned integers";
    VMax3U32   "v_max3_u32"  Vop3 "b" "bbb" : "Gives the greatest of three unsigned integers";
    VMed3U32   "v_med3_u32"  Vop3 "b" "bbb" : "Gives the middle one of three unsigned integers, as to clamp";
    VMinI16    "v_min_i16"   Vop3 "b" "ww" COMMUTES : "Gives the lesser signed 16-bit integer";
    VMaxI16    "v_max_i16"   Vop3 "b" "ww" COMMUTES : "Gives the greater signed 16-bit integer";
    VMinU16    "v_min_u16"   Vop3 "b" "ww" COMMUTES : "Gives the lesser unsigned 16-bit integer";
    VMaxU16    "v_max_u16"   Vop3 "b" "ww" COMMUTES : "Gives the greater unsigned 16-bit integer";
    VPkAddU16  "v_pk_add_u16" Vop3 "b" "pp" : "Adds two pairs of unsigned 16-bit integers";
    VPkAddI16  "v_pk_add_i16" Vop3 "b" "pp" : "Adds two pairs of signed 16-bit integers";
    VPkSubU16  "v_pk_sub_u16" Vop3 "b" "pp" : "Subtracts the second pair of unsigned 16-bit integers from the first";
    VPkSubI16  "v_pk_sub_i16" Vop3 "b" "pp" : "Subtracts the second pair of signed 16-bit integers from the first";
    VPkMulLo   "v_pk_mul_lo_u16" Vop3 "b" "pp" : "Multiplies two pairs of 16-bit integers";
    VPkMinI16  "v_pk_min_i16" Vop3 "b" "pp" : "Gives the lesser of each half of two pairs of signed 16-bit integers";
    VPkMaxI16  "v_pk_max_i16" Vop3 "b" "pp" : "Gives the greater of each half of two pairs of signed 16-bit integers";
    VPkMinU16  "v_pk_min_u16" Vop3 "b" "pp" : "Gives the lesser of each half of two pairs of unsigned 16-bit integers";
    VPkMaxU16  "v_pk_max_u16" Vop3 "b" "pp" : "Gives the greater of each half of two pairs of unsigned 16-bit integers";
    VPkLshlB16 "v_pk_lshlrev_b16" Vop3 "b" "pp" : "Shifts the second pair of 16-bit integers left by the first";
    VPkLshrB16 "v_pk_lshrrev_b16" Vop3 "b" "pp" : "Shifts the second pair of 16-bit integers right by the first, filling with zeros";
    VPkAshrI16 "v_pk_ashrrev_i16" Vop3 "b" "pp" : "Shifts the second pair of 16-bit integers right by the first, filling with the sign";
    VSadU16    "v_sad_u16"   Vop3 "b" "bbb" : "Adds the distances between two pairs of 16-bit integers to the third operand";
    VSadHiU8   "v_sad_hi_u8" Vop3 "b" "bbb" : "Adds the distances between four pairs of bytes to the third operand's high half";
    VMsadU8    "v_msad_u8"   Vop3 "b" "bbb" : "Adds the distances between four pairs of bytes to the third operand, but for pairs whose second byte is zero";
    VSadU8     "v_sad_u8"    Vop3 "b" "bbb" : "Adds the distances between four pairs of bytes to the third operand";
    VLerpU8    "v_lerp_u8"   Vop3 "b" "bbb" : "Averages four pairs of bytes, rounding as the third operand says";
    VAndB32    "v_and_b32"   Vop2 "b" "bb" COMMUTES : "Keeps the bits that are set in both operands";
    VOrB32     "v_or_b32"    Vop2 "b" "bb" COMMUTES : "Keeps the bits that are set in either operand";
    VXorB32    "v_xor_b32"   Vop2 "b" "bb" COMMUTES : "Sets the bits in which the operands differ";
    VNotB32    "v_not_b32"   Vop1 "b" "b" : "Flips every bit";
    VLshlB32   "v_lshlrev_b32" Vop2 "b" "bb" : "Shifts the second operand left by the first";
    VLshrB32   "v_lshrrev_b32" Vop2 "b" "bb" : "Shifts the second operand right by the first, filling with zeros";
    VAshrI32   "v_ashrrev_i32" Vop2 "b" "bb" : "Shifts the second operand right by the first, filling with the sign";
    VLshlB64   "v_lshlrev_b64" Vop3 "q" "bq" : "Shifts the second operand's 64 bits left by the first";
    VLshrB64   "v_lshrrev_b64" Vop3 "q" "bq" : "Shifts the second operand's 64 bits right by the first, filling with zeros";
    VAshrI64   "v_ashrrev_i64" Vop3 "q" "bq" : "Shifts the second operand's 64 bits right by the first, filling with the sign";
    VLshlB64Old "v_lshl_b64" Vop3 "q" "qb" : "Shifts 64 bits left";
    VLshrB64Old "v_lshr_b64" Vop3 "q" "qb" : "Shifts 64 bits right, filling with zeros";
    VAshrI64Old "v_ashr_i64" Vop3 "q" "qb" : "Shifts 64 bits right, filling with the sign";
    VBfeU32    "v_bfe_u32"   Vop3 "b" "bbb" : "Extracts an unsigned field, given its offset and width";
    VBfeI32    "v_bfe_i32"   Vop3 "b" "bbb" : "Extracts a signed field, given its offset and width";
    VBfi       "v_bfi_b32"   Vop3 "b" "bbb" : "Takes the second operand's bits where the first has ones, and the third's elsewhere";
    VAlignbit  "v_alignbit_b32" Vop3 "b" "bbb" : "Shifts two joined words right by some bits, and gives the low word";
    VAlignbyte "v_alignbyte_b32" Vop3 "b" "bbb" : "Shifts two joined words right by some bytes, and gives the low word";
    VPerm      "v_perm_b32"  Vop3 "b" "bbb" : "Picks four of the first two operands' eight bytes, as the third says";
    VBfrev     "v_bfrev_b32" Vop1 "b" "b" : "Reverses the order of the bits";
    VBcnt      "v_bcnt_u32_b32" Vop3 "b" "bb" : "Counts the bits that are set, and adds the second operand";
    VFfbh      "v_ffbh_u32 11:v_clz_i32_u32" Vop1 "b" "b" : "Counts leading zeros, and gives -1 for zero";
    VFfbhI32   "v_ffbh_i32 11:v_cls_i32" Vop1 "b" "b" : "Counts the leading bits that equal the sign, and gives -1 if all do";
    VFfbl      "v_ffbl_b32 11:v_ctz_i32_b32" Vop1 "b" "b" : "Counts trailing zeros, and gives -1 for zero";

    VAddF16    "v_add_f16"   Vop2 "h" "hh" COMMUTES : "Adds two halves";
    VAddF32    "v_add_f32"   Vop2 "f" "ff" COMMUTES : "Adds two floats";
    VAddF64    "v_add_f64"   Vop3 "d" "dd" COMMUTES : "Adds two doubles";
    VSubF16    "v_sub_f16"   Vop2 "h" "hh" : "Subtracts the second half from the first";
    VSubF32    "v_sub_f32"   Vop2 "f" "ff" : "Subtracts the second float from the first";
    VSubrevF16 "v_subrev_f16" Vop2 "h" "hh" : "Subtracts the first half from the second";
    VSubrevF32 "v_subrev_f32" Vop2 "f" "ff" : "Subtracts the first float from the second";
    VMulF16    "v_mul_f16"   Vop2 "h" "hh" COMMUTES : "Multiplies two halves";
    VMulF32    "v_mul_f32"   Vop2 "f" "ff" COMMUTES : "Multiplies two floats";
    VMulF64    "v_mul_f64"   Vop3 "d" "dd" COMMUTES : "Multiplies two doubles";
    VFmaF16    "v_fma_f16"   Vop3 "h" "hhh" : "Multiplies two halves and adds a third, rounding once";
    VFmaF32    "v_fma_f32"   Vop3 "f" "fff" : "Multiplies two floats and adds a third, rounding once";
    VFmaF64    "v_fma_f64"   Vop3 "d" "ddd" : "Multiplies two doubles and adds a third, rounding once";
    VFmacF32   "v_fmac_f32"  Vop2 "f" "ff" COMMUTES : "Adds the product of two floats to the destination, rounding once";
    VMadF32    "v_mad_f32"   Vop3 "f" "fff" : "Multiplies two floats and adds a third, rounding twice and flushing subnormals";
    VPkAddF16  "v_pk_add_f16" Vop3 "b" "pp" : "Adds two pairs of halves";
    VPkMulF16  "v_pk_mul_f16" Vop3 "b" "pp" : "Multiplies two pairs of halves";
    VPkFmaF16  "v_pk_fma_f16" Vop3 "b" "ppp" : "Multiplies two pairs of halves and adds a third, rounding once";
    VPkAddF32  "v_pk_add_f32" Vop3 "q" "PP" : "Adds two pairs of floats";
    VPkMulF32  "v_pk_mul_f32" Vop3 "q" "PP" : "Multiplies two pairs of floats";
    VPkFmaF32  "v_pk_fma_f32" Vop3 "q" "PPP" : "Multiplies two pairs of floats and adds a third, rounding once";
    VMinF16    "v_min_f16 12:v_min_num_f16" Vop2 "h" "hh" COMMUTES : "Gives the lesser half, or the one that is not NaN";
    VMinF32    "v_min_f32 12:v_min_num_f32" Vop2 "f" "ff" COMMUTES : "Gives the lesser float, or the one that is not NaN";
    VMinF64    "v_min_f64 12:v_min_num_f64" Vop3 "d" "dd" COMMUTES : "Gives the lesser double, or the one that is not NaN";
    VMaxF16    "v_max_f16 12:v_max_num_f16" Vop2 "h" "hh" COMMUTES : "Gives the greater half, or the one that is not NaN";
    VMaxF32    "v_max_f32 12:v_max_num_f32" Vop2 "f" "ff" COMMUTES : "Gives the greater float, or the one that is not NaN";
    VMaxF64    "v_max_f64 12:v_max_num_f64" Vop3 "d" "dd" COMMUTES : "Gives the greater double, or the one that is not NaN";
    VMin3F32   "v_min3_f32 12:v_min3_num_f32" Vop3 "f" "fff" : "Gives the least of three floats";
    VMax3F32   "v_max3_f32 12:v_max3_num_f32" Vop3 "f" "fff" : "Gives the greatest of three floats";
    VMed3F16   "v_med3_f16 12:v_med3_num_f16" Vop3 "h" "hhh" : "Gives the middle one of three halves, as to clamp";
    VMed3F32   "v_med3_f32 12:v_med3_num_f32" Vop3 "f" "fff" : "Gives the middle one of three floats, as to clamp";
    VFloorF16  "v_floor_f16" Vop1 "h" "h" : "Rounds a half down to a whole number";
    VFloorF32  "v_floor_f32" Vop1 "f" "f" : "Rounds a float down to a whole number";
    VFloorF64  "v_floor_f64" Vop1 "d" "d" : "Rounds a double down to a whole number";
    VCeilF16   "v_ceil_f16"  Vop1 "h" "h" : "Rounds a half up to a whole number";
    VCeilF32   "v_ceil_f32"  Vop1 "f" "f" : "Rounds a float up to a whole number";
    VCeilF64   "v_ceil_f64"  Vop1 "d" "d" : "Rounds a double up to a whole number";
    VTruncF16  "v_trunc_f16" Vop1 "h" "h" : "Drops a half's fraction";
    VTruncF32  "v_trunc_f32" Vop1 "f" "f" : "Drops a float's fraction";
    VTruncF64  "v_trunc_f64" Vop1 "d" "d" : "Drops a double's fraction";
    VRndneF16  "v_rndne_f16" Vop1 "h" "h" : "Rounds a half to the nearest whole number, ties to even";
    VRndneF32  "v_rndne_f32" Vop1 "f" "f" : "Rounds a float to the nearest whole number, ties to even";
    VRndneF64  "v_rndne_f64" Vop1 "d" "d" : "Rounds a double to the nearest whole number, ties to even";
    VFractF16  "v_fract_f16" Vop1 "h" "h" : "Gives what a half has above its floor";
    VFractF32  "v_fract_f32" Vop1 "f" "f" : "Gives what a float has above its floor";
    VFractF64  "v_fract_f64" Vop1 "d" "d" : "Gives what a double has above its floor";
    VLdexpF32  "v_ldexp_f32" Vop3 "f" "fb" : "Multiplies a float by a power of two";
    VLdexpF64  "v_ldexp_f64" Vop3 "d" "db" : "Multiplies a double by a power of two";
    VMantissaF32 "v_frexp_mant_f32" Vop1 "f" "f" : "Scales a float to between a half and one";
    VMantissaF64 "v_frexp_mant_f64" Vop1 "d" "d" : "Scales a double to between a half and one";
    VExponentF32 "v_frexp_exp_i32_f32" Vop1 "b" "f" : "Gives a float's exponent, as frexp does";
    VExponentF64 "v_frexp_exp_i32_f64" Vop1 "b" "d" : "Gives a double's exponent, as frexp does";
    VRcpF16    "v_rcp_f16"   Vop1 "h" "h" TRANSCENDENTAL : "Approximates one over a half";
    VRcpF32    "v_rcp_f32"   Vop1 "f" "f" TRANSCENDENTAL : "Approximates one over a float, to 1 ULP";
    VRcpF64    "v_rcp_f64"   Vop1 "d" "d" TRANSCENDENTAL : "Approximates one over a double, as the start of a division";
    VRcpIflag  "v_rcp_iflag_f32" Vop1 "f" "f" TRANSCENDENTAL : "Approximates one over a float, as the start of an integer division";
    VRsqF16    "v_rsq_f16"   Vop1 "h" "h" TRANSCENDENTAL : "Approximates one over a half's square root";
    VRsqF32    "v_rsq_f32"   Vop1 "f" "f" TRANSCENDENTAL : "Approximates one over a float's square root, to 1 ULP";
    VRsqF64    "v_rsq_f64"   Vop1 "d" "d" TRANSCENDENTAL : "Approximates one over a double's square root";
    VSqrtF16   "v_sqrt_f16"  Vop1 "h" "h" TRANSCENDENTAL : "Gives a half's square root";
    VSqrtF32   "v_sqrt_f32"  Vop1 "f" "f" TRANSCENDENTAL : "Approximates a float's square root, to 1 ULP";
    VSqrtF64   "v_sqrt_f64"  Vop1 "d" "d" TRANSCENDENTAL : "Approximates a double's square root";
    VExpF32    "v_exp_f32"   Vop1 "f" "f" TRANSCENDENTAL : "Approximates two to the power of a float";
    VLogF32    "v_log_f32"   Vop1 "f" "f" TRANSCENDENTAL : "Approximates a float's logarithm to base two";
    VSinF16    "v_sin_f16"   Vop1 "h" "h" TRANSCENDENTAL : "Approximates the sine of an angle given in turns";
    VCosF16    "v_cos_f16"   Vop1 "h" "h" TRANSCENDENTAL : "Approximates the cosine of an angle given in turns";
    VSinF32    "v_sin_f32"   Vop1 "f" "f" TRANSCENDENTAL : "Approximates the sine of an angle given in turns";
    VCosF32    "v_cos_f32"   Vop1 "f" "f" TRANSCENDENTAL : "Approximates the cosine of an angle given in turns";
    VDivScaleF32 "v_div_scale_f32" Vop3 "fm" "fff" : "Scales an operand of a division, so that no step overflows or underflows";
    VDivScaleF64 "v_div_scale_f64" Vop3 "dm" "ddd" : "Scales an operand of a division, so that no step overflows or underflows";
    VDivFmasF32 "v_div_fmas_f32" Vop3 "f" "fffm" : "Does a division's last multiply-add, and undoes the scaling where vcc says so";
    VDivFmasF64 "v_div_fmas_f64" Vop3 "d" "dddm" : "Does a division's last multiply-add, and undoes the scaling where vcc says so";
    VDivFixupF16 "v_div_fixup_f16" Vop3 "h" "hhh" : "Corrects a quotient for zeros, infinities and NaN";
    VDivFixupF32 "v_div_fixup_f32" Vop3 "f" "fff" : "Corrects a quotient for zeros, infinities and NaN";
    VDivFixupF64 "v_div_fixup_f64" Vop3 "d" "ddd" : "Corrects a quotient for zeros, infinities and NaN";
    VMulLegacy "v_mul_legacy_f32 11:v_mul_dx9_zero_f32" Vop3 "f" "ff" COMMUTES : "Multiplies two floats, where zero times anything is zero";
    VTrigPreop "v_trig_preop_f64" Vop3 "d" "db" : "Gives the bits of 2 over pi that reducing a large angle needs";
    VCubeId    "v_cubeid_f32" Vop3 "f" "fff" : "Gives the face of a cube map that a direction points at";
    VCubeSc    "v_cubesc_f32" Vop3 "f" "fff" : "Gives a direction's first coordinate on its face of a cube map";
    VCubeTc    "v_cubetc_f32" Vop3 "f" "fff" : "Gives a direction's second coordinate on its face of a cube map";
    VCubeMa    "v_cubema_f32" Vop3 "f" "fff" : "Gives twice a direction's largest component, for a cube map";
    VCvtF32I32 "v_cvt_f32_i32" Vop1 "f" "b" : "Converts a signed integer to a float";
    VCvtF32U32 "v_cvt_f32_u32" Vop1 "f" "b" : "Converts an unsigned integer to a float";
    VCvtI32F32 "v_cvt_i32_f32" Vop1 "b" "f" : "Converts a float to a signed integer, toward zero";
    VCvtU32F32 "v_cvt_u32_f32" Vop1 "b" "f" : "Converts a float to an unsigned integer, toward zero";
    VCvtF64I32 "v_cvt_f64_i32" Vop1 "d" "b" : "Converts a signed integer to a double";
    VCvtF64U32 "v_cvt_f64_u32" Vop1 "d" "b" : "Converts an unsigned integer to a double";
    VCvtI32F64 "v_cvt_i32_f64" Vop1 "b" "d" : "Converts a double to a signed integer, toward zero";
    VCvtU32F64 "v_cvt_u32_f64" Vop1 "b" "d" : "Converts a double to an unsigned integer, toward zero";
    VCvtF32F64 "v_cvt_f32_f64" Vop1 "f" "d" : "Rounds a double to a float";
    VCvtF64F32 "v_cvt_f64_f32" Vop1 "d" "f" : "Widens a float to a double";
    VCvtF16F32 "v_cvt_f16_f32" Vop1 "h" "f" : "Rounds a float to a half";
    VCvtF32F16 "v_cvt_f32_f16" Vop1 "f" "h" : "Widens a half to a float";
    VCvtUbyte0 "v_cvt_f32_ubyte0" Vop1 "f" "b" : "Converts the lowest byte to a float";
    VCvtUbyte1 "v_cvt_f32_ubyte1" Vop1 "f" "b" : "Converts the second byte to a float";
    VCvtUbyte2 "v_cvt_f32_ubyte2" Vop1 "f" "b" : "Converts the third byte to a float";
    VCvtUbyte3 "v_cvt_f32_ubyte3" Vop1 "f" "b" : "Converts the highest byte to a float";
    VCvtPkU8   "v_cvt_pk_u8_f32" Vop3 "b" "fbb" : "Converts a float to a byte, and puts that into a word";
    VCvtPkI16  "v_cvt_pk_i16_i32" Vop3 "b" "bb" : "Packs two signed integers into 16 bits each, saturating";
    VCvtPkU16  "v_cvt_pk_u16_u32" Vop3 "b" "bb" : "Packs two unsigned integers into 16 bits each, saturating";
    VCvtPknormI16 "v_cvt_pknorm_i16_f32 11:v_cvt_pk_norm_i16_f32" Vop3 "b" "ff" : "Packs two floats from -1 to 1 into 16 bits each";
    VCvtPknormU16 "v_cvt_pknorm_u16_f32 11:v_cvt_pk_norm_u16_f32" Vop3 "b" "ff" : "Packs two floats from 0 to 1 into 16 bits each";
    VCvtPkrtz  "v_cvt_pkrtz_f16_f32 11:v_cvt_pk_rtz_f16_f32" Vop3 "b" "ff" : "Rounds two floats toward zero to a pair of halves";
}
