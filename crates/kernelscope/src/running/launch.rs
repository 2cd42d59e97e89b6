//! A launch as a person states it, with sensible values for all that is left out.

use std::collections::{BTreeMap, VecDeque};
use std::str::FromStr;

use ir::{Diagnostic, Result, Shape, Span, bail};
use run::{Launch, ParameterKind, Pointee, Pointer, Signature, Stated};
use serde::{Deserialize, Serialize};

use crate::OptionError;
use crate::options::{Flag, split_words};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(hashmap_as_object))]
#[serde(default, rename_all = "camelCase")]
pub struct LaunchSpec {
    pub kernel: Option<String>,
    /// One to three numbers each, or none to leave it open.
    pub global_size: Vec<u32>,
    pub local_size: Vec<u32>,
    pub global_offset: Vec<u32>,
    /// By a parameter's name or index: `1, 2, 3`, `iota(256)`, `{x = 1, y = 2}` and so on.
    pub args: BTreeMap<String, String>,
}

impl FromStr for LaunchSpec {
    type Err = OptionError;

    fn from_str(flags: &str) -> Result<LaunchSpec, OptionError> {
        match LaunchSpec::extract(split_words(flags)?)? {
            (spec, others) if others.is_empty() => Ok(spec),
            (_, others) => Err(OptionError::Usage(format!("unknown flag '{}'", others[0]))),
        }
    }
}

impl LaunchSpec {
    /// Takes `--kernel`, `--global`, `--local`, `--offset` and `--arg` out of a command line, and returns the other words.
    pub fn extract(words: impl IntoIterator<Item = String>) -> Result<(LaunchSpec, Vec<String>), OptionError> {
        let (mut spec, mut others, mut words) = (LaunchSpec::default(), Vec::new(), words.into_iter());
        let sizes = |text: &str| {
            text.split([',', 'x'])
                .map(|size| size.trim().parse().ok())
                .collect::<Option<Vec<u32>>>()
                .filter(|all| all.len() <= 3)
        };
        while let Some(word) = words.next() {
            let mut flag = Flag::new(&word, &mut words);
            match flag.name {
                "--global" => spec.global_size = flag.value("sizes such as 64 or 16x16", sizes)?,
                "--local" => spec.local_size = flag.value("sizes such as 64 or 16x16", sizes)?,
                "--offset" => spec.global_offset = flag.value("offsets such as 8 or 8,8", sizes)?,
                "--kernel" => spec.kernel = Some(flag.value("a name", |name| Some(name.into()))?),
                "--arg" => spec.args.extend([flag.value("NAME=VALUE", |text| {
                    text.split_once('=').map(|(name, value)| (name.into(), value.into()))
                })?]),
                "--" => others.extend([word].into_iter().chain(words.by_ref())),
                _ => others.push(word),
            }
        }
        Ok((spec, others))
    }

    /// The same with everything filled in, as a form shows it.
    pub fn completed(&self, signature: &Signature) -> LaunchSpec {
        let stated = [&self.global_size, &self.local_size].map(Vec::len).into_iter().max().filter(|&count| count > 0);
        let required = signature.required_group_size;
        let required_dimensions =
            required.map_or(1, |size| size.iter().rposition(|&extent| extent > 1).map_or(1, |axis| axis + 1));
        let dimensions = stated.unwrap_or(signature.dimensions as usize).max(required_dimensions).clamp(1, 3);
        let (usual_global, usual_local) = [(64u32, 64), (16, 16), (4, 4)][dimensions - 1];
        let local_of = |axis: usize| self.local_size.get(axis).copied().or(required.map(|size| size[axis]));
        let global_of = |axis: usize| match self.global_size.get(axis) {
            None if self.global_size.is_empty() => {
                local_of(axis).map_or(usual_global, |local| usual_global.next_multiple_of(local.max(1)))
            }
            stated => stated.copied().unwrap_or(1),
        };
        let largest_divisor =
            |axis: usize| (1..=usual_local).rev().find(|&size| global_of(axis).is_multiple_of(size)).unwrap_or(1);
        let text = |(index, parameter): (usize, &run::Parameter)| {
            let stated = self
                .args
                .get(&parameter.name)
                .or(self.args.get(&index.to_string()))
                .filter(|text| !text.trim().is_empty());
            (parameter.name.clone(), stated.cloned().unwrap_or_else(|| run::default_text(parameter, global_of(0))))
        };
        LaunchSpec {
            kernel: Some(signature.name.clone()),
            global_size: (0..dimensions).map(global_of).collect(),
            local_size: (0..dimensions)
                .map(|axis| {
                    local_of(axis).unwrap_or_else(|| if self.local_size.is_empty() { largest_divisor(axis) } else { 1 })
                })
                .collect(),
            global_offset: self.global_offset.clone(),
            args: signature.parameters.iter().enumerate().map(text).collect(),
        }
    }

    /// A buffer with no stated size gets `growth` elements for each work-item. Also gives each argument's shape.
    pub(super) fn resolve(&self, signature: &Signature, growth: u32) -> Result<(Launch, Vec<Shape>)> {
        let is_known = |name: &&String| {
            signature
                .parameters
                .iter()
                .enumerate()
                .any(|(index, known)| known.name == **name || index.to_string() == **name)
        };
        if let Some(unknown) = self.args.keys().find(|name| !is_known(name)) {
            let names: Vec<&str> = signature.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
            bail!(Span::NONE, "'{}' has no parameter '{unknown}'; it has {}", signature.name, names.join(", "));
        }
        let full = self.completed(signature);
        let padded = |sizes: &[u32], filler: u32| [0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(filler));
        let (global_size, local_size) = (padded(&full.global_size, 1), padded(&full.local_size, 1));
        let grown = |[x, y, z]: [u32; 3]| [x.saturating_mul(growth), y, z];
        let argument = |parameter: &run::Parameter| {
            let extent = match parameter.kind {
                ParameterKind::Image(_) => global_size,
                ParameterKind::Local => grown(local_size),
                _ => grown(global_size),
            };
            let parsed = run::parse_argument(&full.args[&parameter.name], parameter, extent);
            parsed.map_err(|message| {
                Diagnostic::error(Span::NONE, format!("in the argument '{}': {message}", parameter.name))
            })
        };
        let stated: Vec<Stated> = signature.parameters.iter().map(argument).collect::<Result<_>>()?;
        let mut launch = Launch {
            kernel: signature.name.clone(),
            dimensions: full.global_size.len() as u32,
            global_size,
            local_size,
            global_offset: padded(&full.global_offset, 0).map(u64::from),
            args: Vec::new(),
            pointers: Vec::new(),
        };
        let mut shapes = Vec::new();
        // The buffers behind pointers follow the parameters' own arguments, each after its holder.
        let mut pending = VecDeque::from(stated);
        while let Some(Stated { argument, shape, pointees }) = pending.pop_front() {
            for Pointee { name, offset, buffer } in pointees {
                launch.pointers.push(Pointer { name, holder: launch.args.len(), offset });
                pending.push_back(buffer);
            }
            launch.args.push(argument);
            shapes.push(shape);
        }
        Ok((launch, shapes))
    }
}
