//! The build options of `clBuildProgram`.

use c_preprocess::{WarningOptions, flag_value};
use ir::{Flags, Severity};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// `-cl-opt-disable`
    pub no_optimization: bool,
    /// `-cl-denorms-are-zero`
    pub denormals_are_zero: bool,
    pub(crate) preprocessor: c_preprocess::Options,
    pub(crate) warnings: WarningOptions,
    /// As in `__OPENCL_C_VERSION__`. Without one the language is 1.2, with what later versions add to it.
    pub(crate) version: Option<u32>,
    pub(crate) fast_math: Flags,
    pub(crate) single_precision_constants: bool,
    rounds_division_correctly: bool,
    promises_even_groups: bool,
}

impl Options {
    /// Takes one flag, and from `rest` its value if that stands apart. Gives false for a flag of another tool.
    pub fn accept(&mut self, flag: &str, rest: &mut dyn Iterator<Item = String>) -> Result<bool, String> {
        if flag == "-cl-std" {
            self.set_version(&flag_value("-cl-std", flag, rest)?)?;
        } else if let Some(name) = flag.strip_prefix("-cl-") {
            self.accept_opencl(name)?;
        } else {
            return Ok(self.warnings.accept(flag) || self.preprocessor.accept(flag, rest)?);
        }
        Ok(true)
    }

    fn accept_opencl(&mut self, name: &str) -> Result<(), String> {
        let finite = Flags::NO_NANS | Flags::NO_INFINITIES;
        match name {
            "opt-disable" => self.no_optimization = true,
            "denorms-are-zero" => self.denormals_are_zero = true,
            "single-precision-constant" => self.single_precision_constants = true,
            "fp32-correctly-rounded-divide-sqrt" => self.rounds_division_correctly = true,
            "mad-enable" => self.fast_math |= Flags::CONTRACT,
            "no-signed-zeros" => self.fast_math |= Flags::NO_SIGNED_ZEROS,
            "finite-math-only" => self.fast_math |= finite,
            "unsafe-math-optimizations" => self.fast_math |= Flags::FAST - finite,
            "fast-relaxed-math" => self.fast_math |= Flags::FAST,
            "uniform-work-group-size" => self.promises_even_groups = true,
            "strict-aliasing" | "kernel-arg-info" | "no-subgroup-ifp" | "no-stdinc" => {}
            _ if let Some(list) = name.strip_prefix("ext=") => self.choose_extensions(list)?,
            _ => self.set_version(name.strip_prefix("std=").ok_or_else(|| format!("unknown option '-cl-{name}'"))?)?,
        }
        Ok(())
    }

    /// `-cl-ext=-all,+cl_khr_fp16` decides which extensions' macros are defined.
    fn choose_extensions(&mut self, list: &str) -> Result<(), String> {
        for item in list.split(',') {
            let Some((sign @ ("+" | "-"), name)) = item.split_at_checked(1) else {
                return Err(format!("invalid value '{item}' in '-cl-ext': each extension starts with '+' or '-'"));
            };
            let names = if name == "all" { crate::macros::extensions().collect() } else { vec![name] };
            for name in names {
                self.preprocessor.undefine(name);
                if sign == "+" {
                    self.preprocessor.define(name, "1");
                }
            }
        }
        Ok(())
    }

    /// Whether the last work-group of a launch may be smaller than the others.
    pub(crate) fn allows_uneven_groups(&self) -> bool {
        self.version >= Some(200) && !self.promises_even_groups
    }

    fn set_version(&mut self, name: &str) -> Result<(), String> {
        self.version = Some(match name.to_ascii_uppercase().as_str() {
            "CL" | "CL1.0" => 100,
            "CL1.1" => 110,
            "CL1.2" => 120,
            "CL2.0" => 200,
            "CL3.0" => 300,
            _ => return Err(format!("invalid value '{name}' in '-cl-std': use CL1.0, CL1.1, CL1.2, CL2.0 or CL3.0")),
        });
        Ok(())
    }

    /// Whether a pointer that names no address space is generic, rather than private.
    pub(crate) fn has_generic_space(&self) -> bool {
        self.version >= Some(200)
    }

    /// Whether what came with OpenCL C 2.0 may be used, where it changes the meaning of nothing older.
    pub(crate) fn allows_additions(&self) -> bool {
        self.version.is_none_or(|version| version >= 200)
    }

    /// The flags of a `float` division or square root, beyond [`Options::fast_math`].
    pub(crate) fn accuracy(&self) -> Flags {
        if self.rounds_division_correctly { Flags::empty() } else { Flags::OPENCL_ACCURACY }
    }

    /// What becomes of the warning with this name, if it is shown at all.
    pub fn severity_of(&self, name: &str) -> Option<Severity> {
        self.warnings.severity_of(name)
    }
}
