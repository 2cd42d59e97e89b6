//! Languages that turn up in bug reports and that we do not read, each with the way to bring it in.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForeignLanguage {
    Hlsl,
    Hip,
    Glsl,
    /// SYCL, or C++ with OpenMP's offloading.
    OffloadedCpp,
    Metal,
    Wgsl,
    Triton,
    Mlir,
    /// LLVM's machine IR.
    Mir,
    SpirvAssembly,
    Ptx,
}

struct Row {
    language: ForeignLanguage,
    name: &'static str,
    /// File extensions, and the tags of Markdown's fences.
    tags: &'static [&'static str],
    /// Text that neither OpenCL C nor LLVM IR has outside comments.
    signs: &'static [&'static str],
    advice: &'static str,
}

const ROWS: &[Row] = &[
    Row {
        language: ForeignLanguage::Mir,
        name: "LLVM's machine IR (MIR)",
        tags: &["mir"],
        signs: &["\nbody:", "tracksRegLiveness:", "# Machine code for function"],
        advice: "bring the LLVM IR that it was made from",
    },
    Row {
        language: ForeignLanguage::Metal,
        name: "Metal",
        tags: &["metal"],
        signs: &["<metal_stdlib>", "[[buffer(", "[[thread_position_in_grid]]"],
        advice: "write the kernel in OpenCL C",
    },
    Row {
        language: ForeignLanguage::Hlsl,
        name: "HLSL",
        tags: &["hlsl", "hlsli"],
        signs: &["[numthreads(", "[shader(", "StructuredBuffer<", "RWBuffer<", "Texture2D<", ": SV_", ": register("],
        advice: "make LLVM IR of it with `clang --driver-mode=dxc -T cs_6_6 -E main -Xclang -emit-llvm FILE`",
    },
    Row {
        language: ForeignLanguage::Hip,
        name: "HIP or CUDA",
        tags: &["hip", "cuda", "cu"],
        signs: &["__global__", "__device__", "hip_runtime.h"],
        advice: "make LLVM IR of it with `clang -x hip --offload-arch=gfx900 --offload-device-only -S -emit-llvm FILE`",
    },
    Row {
        language: ForeignLanguage::Glsl,
        name: "GLSL",
        tags: &["glsl", "comp", "frag", "vert"],
        signs: &["#version 3", "#version 4", "layout(local_size_x", "gl_GlobalInvocationID"],
        advice: "bring the LLVM IR that a driver makes of it, as `amdllpc -emit-llvm` prints it",
    },
    Row {
        language: ForeignLanguage::OffloadedCpp,
        name: "SYCL or OpenMP",
        tags: &["sycl"],
        signs: &["sycl::", "#pragma omp target", "!$omp target"],
        advice: "make LLVM IR of its device code by adding `--offload-device-only -S -emit-llvm` to its clang command",
    },
    Row {
        language: ForeignLanguage::Wgsl,
        name: "WGSL",
        tags: &["wgsl"],
        signs: &["@workgroup_size(", "var<storage"],
        advice: "write the kernel in OpenCL C",
    },
    Row {
        language: ForeignLanguage::Triton,
        name: "Triton",
        tags: &["ttir", "ttgir"],
        signs: &["@triton.jit", "tt.func "],
        advice: "bring the `.llir` file from Triton's cache, which is LLVM IR",
    },
    Row {
        language: ForeignLanguage::Mlir,
        name: "MLIR",
        tags: &["mlir"],
        signs: &["func.func ", "gpu.func ", "llvm.func ", "spirv.module "],
        advice: "lower it to the LLVM dialect, and make LLVM IR of that with `mlir-translate --mlir-to-llvmir FILE`",
    },
    Row {
        language: ForeignLanguage::SpirvAssembly,
        name: "SPIR-V assembly",
        tags: &["spvasm", "spt"],
        signs: &["OpCapability ", "OpEntryPoint ", "= OpFunction "],
        advice: "make LLVM IR of it with `spirv-as`, `llvm-spirv -r` and `llvm-dis`",
    },
    Row {
        language: ForeignLanguage::Ptx,
        name: "PTX",
        tags: &["ptx"],
        signs: &[".visible .entry", ".target sm_"],
        advice: "bring the LLVM IR or the OpenCL C that it was made from",
    },
];

impl ForeignLanguage {
    /// Goes by a fence's tag or a file's extension, and then by the text outside comments.
    pub fn detect(tag: &str, text: &str) -> Option<ForeignLanguage> {
        let code = super::without_comments(text);
        let by_tag = ROWS.iter().find(|row| row.tags.iter().any(|known| known.eq_ignore_ascii_case(tag)));
        let by_text = || ROWS.iter().find(|row| row.signs.iter().any(|sign| code.contains(sign)));
        by_tag.or_else(by_text).map(|row| row.language)
    }
}

/// The language's name and the way to bring it in, to follow words such as "this is".
impl fmt::Display for ForeignLanguage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = ROWS.iter().find(|row| row.language == *self).expect("every language has a row");
        write!(f, "{}, which Kernelscope does not read; {}", row.name, row.advice)
    }
}
