//! What a `clang`, `llc` or `opt` command line asks for, in our terms.

use crate::{Options, Processor, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Clang,
    Llc,
    Opt,
}

impl Tool {
    /// Takes `clang-22`, `bin/llc` and `%clang_cc1` too.
    pub fn from_program(program: &str) -> Option<Tool> {
        let name = program.rsplit(['/', '\\']).next()?.trim_start_matches('%').trim_end_matches(".exe");
        match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-' || c == '.') {
            "clang" | "clang_cc" | "amdclang" | "clang++" => Some(Tool::Clang),
            "llc" => Some(Tool::Llc),
            "opt" => Some(Tool::Opt),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Invocation {
    pub target: Option<Target>,
    /// What the triple names, even where the command stops at IR.
    pub architecture: Option<Target>,
    /// An architecture that we have no back end for.
    pub foreign_target: Option<String>,
    /// A processor that we lack. The flags then name none.
    pub foreign_processor: Option<String>,
    /// The processor in the flags is only the triple's default, which a function's `target-cpu` overrides.
    pub implies_processor: bool,
    /// The flags that say the same to us.
    pub flags: Vec<String>,
    /// For `opt`. They may include some that we do not have.
    pub passes: Vec<String>,
    /// Flags that mean nothing to us.
    pub ignored: Vec<String>,
    pub input: Option<String>,
    pub output: Option<String>,
}

/// Flags whose value may be the next word.
const VALUED: &[&str] = &[
    "o",
    "march",
    "mtriple",
    "triple",
    "target",
    "mcpu",
    "target-cpu",
    "aux-triple",
    "mattr",
    "target-feature",
    "passes",
    "p",
    "filetype",
    "mllvm",
    "Xclang",
    "isystem",
    "resource-dir",
    "internal-isystem",
    "main-file-name",
    "mlink-builtin-bitcode",
];

/// LLVM's passes whose work one of ours does.
const PASS_ALIASES: [(&str, &str); 7] = [
    ("mem2reg", "sroa"),
    ("early-cse", "gvn"),
    ("newgvn", "gvn"),
    ("adce", "dce"),
    ("always-inline", "inline"),
    ("lowerswitch", "lower-switch"),
    ("loop-unroll-full", "loop-unroll"),
];

impl Invocation {
    pub fn parse(tool: Tool, args: &[String]) -> Invocation {
        let (mut this, mut words) = (Invocation::default(), args.iter().cloned());
        let (mut processor, mut usual_processor, mut emits_ir) = (None, None, tool == Tool::Opt);
        while let Some(word) = words.next() {
            let Some(flag) =
                word.strip_prefix('-').filter(|flag| !flag.is_empty()).map(|flag| flag.trim_start_matches('-'))
            else {
                this.input = Some(word);
                continue;
            };
            let (name, joined) =
                flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value.to_string())));
            let value = joined.or_else(|| VALUED.contains(&name).then(|| words.next())?).unwrap_or_default();
            match name {
                "o" => this.output = Some(value),
                "march" | "mtriple" | "triple" | "target" => {
                    usual_processor = usual_processor.max(this.set_triple(&value))
                }
                "mcpu" | "target-cpu" | "offload-arch" => {
                    // Features such as `:xnack-` follow the name.
                    processor =
                        value.split([':', ',']).next().filter(|name| !matches!(*name, "" | "generic")).map(String::from)
                }
                "mattr" | "target-feature" if value.contains("+wavefrontsize64") => {
                    this.flags.push("--wave-size=64".into())
                }
                "passes" | "p" => this.passes.extend(pipeline(&value)),
                "emit-llvm" | "emit-llvm-bc" => emits_ir = true,
                "S" | "c" | "o-" | "cc1" | "filetype" | "verify-machineinstrs" => {}
                "O1" | "O2" | "O3" | "Os" | "Oz" if tool == Tool::Opt => this.passes.push(format!("default<{name}>")),
                _ if tool == Tool::Opt && crate::pass_names().any(|known| known == our_pass(name)) => {
                    this.passes.push(our_pass(name).into())
                }
                _ if VALUED.contains(&name) => this.ignored.push(format!("-{name} {value}")),
                _ => this.add_flag(tool, word, &mut words),
            }
        }
        this.set_processor(processor, usual_processor);
        if emits_ir {
            (this.target, this.foreign_target) = (Some(Target::Ir), None);
        }
        this
    }

    /// Whether the word after this one, in a command of any of the tools, is its value.
    pub(crate) fn takes_value(word: &str) -> bool {
        let mut rest = [String::new()].into_iter();
        _ = Options::default().accept(word, &mut rest);
        rest.len() == 0 || (word.starts_with('-') && VALUED.contains(&word.trim_start_matches('-')))
    }

    /// Takes from a module's text what the command leaves to it: the target, and the processor.
    pub fn complete_from(&mut self, module: &str) {
        let code = crate::language::without_comments(module);
        let stated = |key: &str| code.split_once(key)?.1.split('"').nth(1);
        if self.target.is_none()
            && self.foreign_target.is_none()
            && let Some(triple) = stated("target triple")
        {
            self.target = Target::from_triple(triple);
            self.foreign_target = self.target.is_none().then(|| triple.into());
        }
        let is_open = self.implies_processor || (self.processor().is_none() && self.foreign_processor.is_none());
        let named = stated("\"target-cpu\"").filter(|name| !matches!(*name, "" | "generic"));
        if is_open && named.is_some() && self.target == Some(Target::Amdgpu) {
            self.set_processor(named.map(String::from), None);
        }
    }

    /// The one in the flags.
    pub fn processor(&self) -> Option<&str> {
        self.flags.iter().find_map(|flag| flag.strip_prefix("--cpu="))
    }

    /// `usual` is the one that the triple implies.
    pub(crate) fn set_processor(&mut self, named: Option<String>, usual: Option<String>) {
        self.flags.retain(|flag| !flag.starts_with("--cpu="));
        self.implies_processor = named.is_none() && usual.is_some();
        let Some(name) = named.or(usual) else { return };
        let known = Processor::from_name(&name);
        self.flags.extend(known.map(|processor| format!("--cpu={}", processor.name())));
        self.foreign_processor = known.is_none().then_some(name);
    }

    /// Keeps a flag that we share with the tool, and its value.
    fn add_flag(&mut self, tool: Tool, word: String, rest: &mut dyn Iterator<Item = String>) {
        let mut taken = vec![word.clone()];
        let is_shared = tool == Tool::Clang || word.starts_with("-O");
        let is_ours = is_shared
            && Options::default().accept(&word, &mut rest.inspect(|value| taken.push(value.clone()))) == Ok(true);
        if is_ours { self.flags.extend(taken) } else { self.ignored.push(taken.join(" ")) }
    }

    /// Gives the processor that the triple implies.
    fn set_triple(&mut self, triple: &str) -> Option<String> {
        self.target = Target::from_triple(triple);
        self.architecture = self.target;
        self.foreign_target = self.target.is_none().then(|| triple.into());
        let architecture = triple.split('-').next()?;
        let spirv_minor = architecture.split_once("v1.").filter(|_| self.target == Some(Target::Spirv));
        self.flags.extend(spirv_minor.map(|(_, minor)| format!("--spirv-version=1.{minor}")));
        let number = architecture.strip_prefix("amdgpu").filter(|number| number.contains('.'));
        let numbered = number.map(|number| format!("gfx{}", number.replace('.', "")));
        let oldest = if triple.contains("amdhsa") { "gfx700" } else { "gfx600" };
        (self.target == Some(Target::Amdgpu)).then(|| numbered.unwrap_or(oldest.into()))
    }
}

impl Target {
    /// Knows the old and new spellings of a triple or an architecture. SPIR is IR.
    pub fn from_triple(triple: &str) -> Option<Target> {
        let prefixes = [
            ("amdgcn", Target::Amdgpu),
            ("amdgpu", Target::Amdgpu),
            ("hsail", Target::Hsail),
            ("spirv", Target::Spirv),
            ("dxil", Target::Dxil),
            ("spir", Target::Ir),
        ];
        prefixes.into_iter().find_map(|(prefix, target)| triple.starts_with(prefix).then_some(target))
    }
}

/// Whether [`crate::Program::with_passes`] takes this name.
pub(crate) fn is_our_pass(name: &str) -> bool {
    name.starts_with("default<") || name == "verify" || crate::pass_names().any(|known| known == name)
}

fn our_pass(name: &str) -> &str {
    PASS_ALIASES.into_iter().find(|&(theirs, _)| theirs == name).map_or(name, |(_, ours)| ours)
}

/// The passes in `function(sroa<modify-cfg>,gvn)`.
pub(crate) fn pipeline(text: &str) -> impl Iterator<Item = String> {
    let passes = text.split([',', ')']).filter_map(|part| part.rsplit('(').next()).filter(|pass| !pass.is_empty());
    passes.map(|pass| {
        if pass.starts_with("default<") { pass } else { our_pass(pass.split('<').next().unwrap_or(pass)) }.to_string()
    })
}
