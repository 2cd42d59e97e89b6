//! The macros that OpenCL C predefines.

use ir::Flags;

use crate::Options;

/// What would follow `#define`.
pub(crate) fn definition(name: &str, options: &Options) -> Option<String> {
    // Most names are told apart by their start, with no search.
    let has_prefix = name.starts_with(|c: char| c.is_ascii_uppercase()) || name.starts_with("__");
    if name.len() < 3 || !has_prefix && !name.starts_with("cl_") && name != "kernel_exec" {
        return None;
    }
    let version = options.version.unwrap_or(120);
    let is_finite = options.fast_math.contains(Flags::NO_NANS);
    match name {
        "__OPENCL_VERSION__" => Some(format!("{name} {}", version.max(120))),
        "__OPENCL_C_VERSION__" => Some(format!("{name} {version}")),
        "__FINITE_MATH_ONLY__" => Some(format!("{name} {}", u8::from(is_finite))),
        "__FAST_RELAXED_MATH__" => options.fast_math.contains(Flags::FAST).then(|| format!("{name} 1")),
        "__opencl_c_generic_address_space" => options.has_generic_space().then(|| format!("{name} 1")),
        _ if name.starts_with("cl_") || name.starts_with("__opencl_c_") => {
            let is_offered = name.starts_with("cl_") || options.has_generic_space();
            (is_offered && has_word(EXTENSIONS, name)).then(|| format!("{name} 1"))
        }
        _ if name.starts_with("M_") => {
            let (stem, suffix) = match name.split_at_checked(name.len() - 2)? {
                (stem, "_F") => (stem, "f"),
                (stem, "_H") => (stem, "h"),
                _ => (name, "l"),
            };
            Some(format!("{name}{}{suffix}", &find_line(MATH_CONSTANTS, stem)?[stem.len()..]))
        }
        _ => find_line(MACROS, name).map(str::to_owned),
    }
}

fn has_word(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

fn find_line(table: &'static [&'static str], name: &str) -> Option<&'static str> {
    let defines = |line: &&str| matches!(line.as_bytes().get(name.len()), Some(b' ' | b'(')) && line.starts_with(name);
    table.iter().copied().find(defines)
}

/// The extensions and optional features that have a macro.
pub(crate) fn extensions() -> impl Iterator<Item = &'static str> {
    EXTENSIONS.split_ascii_whitespace()
}

/// Whether a pragma may name it. The vendors' names stand for features that are always on.
pub(crate) fn is_known_extension(name: &str) -> bool {
    has_word(EXTENSIONS, name) || has_word("all cl_amd_fp64 cl_amd_printf cl_intel_printf cl_nv_pragma_unroll", name)
}

const EXTENSIONS: &str = "\
    cl_khr_fp16 cl_khr_fp64 cl_khr_byte_addressable_store cl_khr_3d_image_writes cl_khr_depth_images \
    cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics \
    cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics cl_khr_int64_extended_atomics \
    cl_khr_extended_bit_ops cl_khr_subgroups cl_khr_subgroup_ballot cl_khr_subgroup_extended_types \
    cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_shuffle \
    cl_khr_subgroup_shuffle_relative cl_amd_media_ops cl_amd_media_ops2 cl_ext_atomic_counters_32 \
    cl_clang_storage_class_specifiers \
    __opencl_c_3d_image_writes __opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst \
    __opencl_c_atomic_scope_all_devices __opencl_c_atomic_scope_device __opencl_c_fp64 __opencl_c_images \
    __opencl_c_int64 __opencl_c_program_scope_global_variables __opencl_c_read_write_images __opencl_c_subgroups \
    __opencl_c_work_group_collective_functions";

/// Each also has a `float` form that ends in `_F`, and a `half` one that ends in `_H`.
static MATH_CONSTANTS: &[&str] = &[
    "M_E 2.718281828459045235",
    "M_LOG2E 1.442695040888963407",
    "M_LOG10E 0.434294481903251828",
    "M_LN2 0.693147180559945309",
    "M_LN10 2.302585092994045684",
    "M_PI 3.141592653589793238",
    "M_PI_2 1.570796326794896619",
    "M_PI_4 0.785398163397448310",
    "M_1_PI 0.318309886183790672",
    "M_2_PI 0.636619772367581343",
    "M_2_SQRTPI 1.128379167095512574",
    "M_SQRT2 1.414213562373095049",
    "M_SQRT1_2 0.707106781186547524",
];

#[rustfmt::skip]
static MACROS: &[&str] = &[
    "__KERNELSCOPE__ 1", "__ENDIAN_LITTLE__ 1", "__LITTLE_ENDIAN__ 1", "__IMAGE_SUPPORT__ 1",
    "__STDC__ 1", "__STDC_VERSION__ 199901L", "__DATE__ \"??? ?? ????\"", "__TIME__ \"??:??:??\"", "NULL ((void *)0)",
    "CL_VERSION_1_0 100", "CL_VERSION_1_1 110", "CL_VERSION_1_2 120", "CL_VERSION_2_0 200", "CL_VERSION_3_0 300",
    "kernel_exec(size, type) __kernel_exec(size, type)",
    "__kernel_exec(size, type) __kernel __attribute__((work_group_size_hint(size, 1, 1), vec_type_hint(type)))",
    "ATOMIC_VAR_INIT(value) (value)", "ATOMIC_FLAG_INIT 0", "MAX_WORK_DIM 3",

    // Portable headers ask these of a C compiler, and would take the wrong branch without them.
    "__ORDER_LITTLE_ENDIAN__ 1234", "__ORDER_BIG_ENDIAN__ 4321", "__ORDER_PDP_ENDIAN__ 3412", "__BYTE_ORDER__ 1234",
    "__LP64__ 1", "__CHAR_BIT__ 8", "__SIZEOF_SHORT__ 2", "__SIZEOF_INT__ 4", "__SIZEOF_LONG__ 8", "__SIZEOF_FLOAT__ 4",
    "__SIZEOF_DOUBLE__ 8", "__SIZEOF_POINTER__ 8", "__SIZEOF_SIZE_T__ 8", "__INT_MAX__ INT_MAX", "__LONG_MAX__ LONG_MAX",
    "__FLT_MAX__ FLT_MAX", "__FLT_MIN__ FLT_MIN", "__FLT_EPSILON__ FLT_EPSILON", "__DBL_MAX__ DBL_MAX",
    "__DBL_MIN__ DBL_MIN", "__DBL_EPSILON__ DBL_EPSILON",
    "__SIZE_TYPE__ unsigned long", "__PTRDIFF_TYPE__ long", "__INTPTR_TYPE__ long", "__UINTPTR_TYPE__ unsigned long",
    "__INT8_TYPE__ char", "__INT16_TYPE__ short", "__INT32_TYPE__ int", "__INT64_TYPE__ long",
    "__UINT8_TYPE__ unsigned char", "__UINT16_TYPE__ unsigned short", "__UINT32_TYPE__ unsigned",
    "__UINT64_TYPE__ unsigned long",

    "CHAR_BIT 8", "CHAR_MAX 127", "CHAR_MIN (-128)", "SCHAR_MAX 127", "SCHAR_MIN (-128)", "UCHAR_MAX 255",
    "SHRT_MAX 32767", "SHRT_MIN (-32768)", "USHRT_MAX 65535",
    "INT_MAX 2147483647", "INT_MIN (-2147483647 - 1)", "UINT_MAX 0xffffffffU",
    "LONG_MAX 0x7fffffffffffffffL", "LONG_MIN (-0x7fffffffffffffffL - 1)", "ULONG_MAX 0xffffffffffffffffUL",

    "MAXFLOAT 0x1.fffffep127f", "INFINITY __builtin_inff()", "NAN __builtin_nanf(\"\")",
    "HUGE_VALF __builtin_inff()", "HUGE_VAL __builtin_inf()", "FP_ILOGB0 INT_MIN", "FP_ILOGBNAN INT_MAX",
    "HALF_DIG 3", "HALF_MANT_DIG 11", "HALF_RADIX 2", "HALF_MAX_10_EXP 4", "HALF_MAX_EXP 16", "HALF_MIN_10_EXP (-4)",
    "HALF_MIN_EXP (-13)", "HALF_MAX 0x1.ffcp15h", "HALF_MIN 0x1p-14h", "HALF_EPSILON 0x1p-10h",
    "FLT_DIG 6", "FLT_MANT_DIG 24", "FLT_RADIX 2", "FLT_MAX_10_EXP 38", "FLT_MAX_EXP 128", "FLT_MIN_10_EXP (-37)",
    "FLT_MIN_EXP (-125)", "FLT_MAX 0x1.fffffep127f", "FLT_MIN 0x1p-126f", "FLT_EPSILON 0x1p-23f",
    "DBL_DIG 15", "DBL_MANT_DIG 53", "DBL_RADIX 2", "DBL_MAX_10_EXP 308", "DBL_MAX_EXP 1024", "DBL_MIN_10_EXP (-307)",
    "DBL_MIN_EXP (-1021)", "DBL_MAX 0x1.fffffffffffffp1023l", "DBL_MIN 0x1p-1022l", "DBL_EPSILON 0x1p-52l",

    "CLK_LOCAL_MEM_FENCE 1", "CLK_GLOBAL_MEM_FENCE 2", "CLK_IMAGE_MEM_FENCE 4",
    "CLK_NORMALIZED_COORDS_FALSE 0", "CLK_NORMALIZED_COORDS_TRUE 1", "CLK_FILTER_NEAREST 0x10", "CLK_FILTER_LINEAR 0x20",
    "CLK_ADDRESS_NONE 0", "CLK_ADDRESS_CLAMP_TO_EDGE 2", "CLK_ADDRESS_CLAMP 4", "CLK_ADDRESS_REPEAT 6",
    "CLK_ADDRESS_MIRRORED_REPEAT 8",
    "CLK_R 0x10b0", "CLK_A 0x10b1", "CLK_RG 0x10b2", "CLK_RA 0x10b3", "CLK_RGB 0x10b4", "CLK_RGBA 0x10b5",
    "CLK_BGRA 0x10b6", "CLK_ARGB 0x10b7", "CLK_INTENSITY 0x10b8", "CLK_LUMINANCE 0x10b9", "CLK_Rx 0x10ba",
    "CLK_RGx 0x10bb", "CLK_RGBx 0x10bc", "CLK_DEPTH 0x10bd", "CLK_DEPTH_STENCIL 0x10be", "CLK_sRGB 0x10bf",
    "CLK_sRGBx 0x10c0", "CLK_sRGBA 0x10c1", "CLK_sBGRA 0x10c2", "CLK_ABGR 0x10c3",
    "CLK_SNORM_INT8 0x10d0", "CLK_SNORM_INT16 0x10d1", "CLK_UNORM_INT8 0x10d2", "CLK_UNORM_INT16 0x10d3",
    "CLK_UNORM_SHORT_565 0x10d4", "CLK_UNORM_SHORT_555 0x10d5", "CLK_UNORM_INT_101010 0x10d6",
    "CLK_SIGNED_INT8 0x10d7", "CLK_SIGNED_INT16 0x10d8", "CLK_SIGNED_INT32 0x10d9", "CLK_UNSIGNED_INT8 0x10da",
    "CLK_UNSIGNED_INT16 0x10db", "CLK_UNSIGNED_INT32 0x10dc", "CLK_HALF_FLOAT 0x10dd", "CLK_FLOAT 0x10de",
    "CLK_UNORM_INT24 0x10df", "CLK_UNORM_INT_101010_2 0x10e0",
];
