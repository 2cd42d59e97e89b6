//! Help on instructions and builtins.

use serde::Serialize;

use crate::Target;

/// What the instruction in a line does. Any pane can show IR at some stage, and DXIL's help covers it.
pub fn help(target: Target, line: &str) -> Option<String> {
    let own = match target {
        Target::Hsail => hsail::help(line),
        Target::Spirv => spirv::help(line),
        Target::Amdgpu => amdgpu::help(line),
        Target::Dxil | Target::Ir => None,
    };
    own.or_else(|| dxil::help(line))
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Builtin {
    /// For a family such as `vloadn`, the stem that its names start with.
    pub name: &'static str,
    pub signatures: Vec<String>,
}

pub fn builtins() -> Vec<Builtin> {
    let mut all: Vec<Builtin> = Vec::new();
    for (name, signature) in builtins::signatures().filter(|(name, _)| !name.starts_with("__")) {
        match all.iter_mut().rfind(|builtin| builtin.name == name) {
            Some(builtin) => builtin.signatures.push(signature),
            None => all.push(Builtin { name, signatures: vec![signature] }),
        }
    }
    all
}
