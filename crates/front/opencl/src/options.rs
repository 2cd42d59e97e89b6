//! The build options of `clBuildProgram`.

use ir::{Flags, Severity};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// `-cl-opt-disable`
    pub no_optimization: bool,
    /// `-cl-denorms-are-zero`
    pub denormals_are_zero: bool,
    /// The directives that `-D` and `-U` stand for.
    pub(crate) definitions: String,
    pub(crate) forced_includes: Vec<String>,
    pub(crate) include_folders: Vec<String>,
    /// As in `__OPENCL_C_VERSION__`. Without one the language is 1.2, with what later versions add to it.
    pub(crate) version: Option<u32>,
    pub(crate) fast_math: Flags,
    pub(crate) single_precision_constants: bool,
    rounds_division_correctly: bool,
    promises_even_groups: bool,
    hides_warnings: bool,
    /// What follows each `-W`.
    warning_flags: Vec<String>,
}

impl Options {
    /// Takes one flag, and from `rest` its value if that stands apart. Gives false for a flag of another tool.
    pub fn accept(&mut self, flag: &str, rest: &mut dyn Iterator<Item = String>) -> Result<bool, String> {
        let mut value_of = |name: &str| match flag[name.len()..].trim_start() {
            "" => rest.next().ok_or_else(|| format!("'{name}' needs a value")),
            joined => Ok(joined.to_owned()),
        };
        if flag.starts_with("-D") {
            let definition = value_of("-D")?.replace(['\n', '\r'], " ");
            let (name, body) = definition.split_once('=').unwrap_or((&definition, "1"));
            self.definitions += &format!("#define {name} {body}\n");
        } else if flag.starts_with("-U") {
            self.definitions += &format!("#undef {}\n", value_of("-U")?);
        } else if flag.starts_with("-I") {
            self.include_folders.push(value_of("-I")?);
        } else if flag.starts_with("-include") {
            self.forced_includes.push(value_of("-include")?);
        } else if flag == "-cl-std" {
            self.set_version(&value_of("-cl-std")?)?;
        } else if let Some(name) = flag.strip_prefix("-cl-") {
            self.accept_opencl(name)?;
        } else if let Some(name) = flag.strip_prefix("-W") {
            self.warning_flags.push(name.to_owned());
        } else if flag == "-w" {
            self.hides_warnings = true;
        } else {
            return Ok(false);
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
            let names = if name == "all" { crate::preprocess::extensions().collect() } else { vec![name] };
            for name in names {
                self.definitions += &format!("#undef {name}\n");
                if sign == "+" {
                    self.definitions += &format!("#define {name} 1\n");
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
        let (mut is_shown, mut all_are_errors, mut is_error) = (true, false, None);
        for flag in &self.warning_flags {
            let (is_on, flag) = flag.strip_prefix("no-").map_or((true, flag.as_str()), |rest| (false, rest));
            match flag.split_once('=') {
                Some(("error", which)) if which == name => is_error = Some(is_on),
                None if flag == "error" => all_are_errors = is_on,
                None if flag == name || flag == "everything" => is_shown = is_on,
                _ => {}
            }
        }
        let severity = if is_error.unwrap_or(all_are_errors) { Severity::Error } else { Severity::Warning };
        (is_shown && !self.hides_warnings).then_some(severity)
    }
}
