//! What the reader may drop in silence. Everything else that it does not act on gets a warning.
//!
//! A thing belongs in these lists if it is a promise or a permission, which code is right to ignore, or if it concerns
//! only a linker, a debugger or a CPU. Attributes that start with `amdgpu-`, and those that name a processor and its
//! features, are kept for the AMDGPU back end to judge.

use ir::{Diagnostic, Span};

use super::Reader;

/// Where in a module something stands. Each place has its own list.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Place {
    /// A linkage, a visibility, a calling convention or an attribute of the result.
    Prefix,
    ParameterAttribute,
    FunctionAttribute,
    StringAttribute,
    /// The second half of a mode for subnormals, where it differs from the first.
    OperandMode,
    /// Attached to an instruction, a function or a global.
    Metadata,
    LoopHint,
    NamedMetadata,
    ModuleFlag,
}

const PREFIX_WORDS: &str = "appending ccc coldcc default dllexport dllimport dso_local dso_preemptable \
    externally_initialized fastcc hidden local_unnamed_addr protected spir_func ptx_device unnamed_addr";

const PARAMETER_ATTRIBUTES: &str = "align alignstack allocalign allocptr captures dead_on_return dead_on_unwind \
    dereferenceable dereferenceable_or_null elementtype immarg initializes inreg noalias nocapture noext nofpclass \
    nofree nonnull noundef range returned sret writable writeonly";

const FUNCTION_ATTRIBUTES: &str = "addrspace align alignstack allockind allocsize argmemonly builtin cold comdat \
    convergent hot inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint local_unnamed_addr mustprogress \
    nobuiltin nocallback nocreateundeforpoison noduplicate nofree noimplicitfloat nomerge noprofile norecurse \
    noredzone noreturn nosync nounwind null_pointer_is_valid personality speculatable ssp sspreq sspstrong \
    unnamed_addr uwtable willreturn writeonly";

/// A name that ends in `*` stands for all that start so.
const STRING_ATTRIBUTES: &str = "amdgpu-* approx-func-fp-math correctly-rounded-divide-sqrt-fp-math \
    disable-tail-calls frame-pointer hlsl.cbuffer.* hlsl.numthreads hlsl.shader InitialPSInputAddr \
    less-precise-fpmad min-legal-vector-width no-builtin* no-frame-pointer-elim* no-infs-fp-math no-jump-tables \
    no-nans-fp-math no-realign-stack no-signed-zeros-fp-math no-trapping-math stack-protector-buffer-size \
    stackrealign sycl-module-id sycl-optlevel target-cpu target-features tune-cpu uniform-work-group-size \
    unsafe-fp-math use-soft-float";

const METADATA: &str = "alias.scope align amdgpu.ignore.denormal.mode amdgpu.no.* amdgpu.noclobber amdgpu.uniform \
    annotation callees dbg dereferenceable* DIAssignID heapallocsite invariant.group kernel_arg_addr_space \
    kernel_arg_buffer_location kernel_arg_type_qual llvm.access.group llvm.mem.parallel_loop_access mmra noalias \
    noalias.addrspace nonnull nosanitize noundef prof range srcloc structurizecfg.uniform tbaa* type unpredictable \
    vec_type_hint work_group_size_hint";

const LOOP_HINTS: &str = "llvm.loop.distribute.* llvm.loop.estimated_trip_count llvm.loop.interleave.* \
    llvm.loop.isvectorized llvm.loop.mustprogress llvm.loop.parallel_accesses llvm.loop.peeled.count \
    llvm.loop.unroll.runtime.disable llvm.loop.unswitch.* llvm.loop.vectorize.*";

const NAMED_METADATA: &str = "dx.valver llvm.commandline llvm.dbg.cu llvm.errno.tbaa llvm.ident \
    llvm.linker.options opencl.* spirv.Generator spirv.MemoryModel spirv.Source spirv.String";

const MODULE_FLAGS: &str =
    "amdgpu_printf_kind Debug* Dwarf* frame-pointer nvvm-reflect-ftz PIC* PIE* SDK* uwtable wchar_size";

impl Place {
    fn safe_names(self) -> &'static [&'static str] {
        match self {
            Place::Prefix => &[PREFIX_WORDS, PARAMETER_ATTRIBUTES],
            Place::ParameterAttribute => &[PARAMETER_ATTRIBUTES],
            Place::FunctionAttribute => &[FUNCTION_ATTRIBUTES],
            Place::StringAttribute => &[STRING_ATTRIBUTES],
            Place::OperandMode => &[],
            Place::Metadata => &[METADATA],
            Place::LoopHint => &[LOOP_HINTS],
            Place::NamedMetadata => &[NAMED_METADATA],
            Place::ModuleFlag => &[MODULE_FLAGS],
        }
    }

    fn is_safe(self, name: &str) -> bool {
        let mut patterns = self.safe_names().iter().flat_map(|list| list.split(' '));
        patterns.any(|pattern| pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start)))
    }

    fn describe(self, name: &str) -> String {
        match self {
            Place::Prefix => format!("the keyword '{name}'"),
            Place::ParameterAttribute => format!("the parameter attribute '{name}'"),
            Place::FunctionAttribute | Place::StringAttribute => format!("the attribute '{name}'"),
            Place::Metadata | Place::NamedMetadata => format!("the metadata '!{name}'"),
            Place::OperandMode => format!("the separate mode for operands in '{name}'"),
            Place::LoopHint => format!("the loop hint '{name}'"),
            Place::ModuleFlag => format!("the module flag '{name}'"),
        }
    }
}

/// Past this many, one more warning says that the rest are not shown.
const MAX_WARNINGS: usize = 100;

impl<'a> Reader<'a> {
    /// Notes that something is passed over. Each name is judged once, at its first use.
    pub(super) fn drop_unless_safe(&mut self, place: Place, name: &'a str, span: Span) {
        if !self.dropped.insert((place, name)) || place.is_safe(name) || self.warnings.len() > MAX_WARNINGS {
            return;
        }
        let message = if self.warnings.len() < MAX_WARNINGS {
            format!("{} is ignored", place.describe(name))
        } else {
            "more attributes and metadata are ignored than are listed here".into()
        };
        self.warnings.push(Diagnostic::warning(span, message));
    }
}
