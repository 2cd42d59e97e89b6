//! The part of `.amdgpu_metadata` that a launch needs. It is YAML, in the layouts that compilers print.

use ir::{ImageAccess, ImageDimension, ImageType, Shape, Type};

use crate::{Parameter, ParameterKind, Signature};

#[derive(Default)]
pub(super) struct Metadata {
    pub(super) kernels: Vec<KernelInfo>,
    /// Each is `id:count:size:...:format`.
    pub(super) printf_formats: Vec<String>,
}

#[derive(Clone, Default)]
pub(in crate::simulator) struct KernelInfo {
    pub(in crate::simulator) name: String,
    pub(super) symbol: String,
    pub(in crate::simulator) args: Vec<ArgumentInfo>,
    pub(in crate::simulator) argument_bytes: u32,
    pub(in crate::simulator) max_group_size: Option<u32>,
    required_size: Vec<u32>,
}

#[derive(Clone, Default)]
pub(in crate::simulator) struct ArgumentInfo {
    name: String,
    type_name: String,
    pub(in crate::simulator) kind: String,
    pub(in crate::simulator) offset: u32,
    pub(in crate::simulator) size: u32,
    pub(in crate::simulator) pointee_align: u32,
    is_const: bool,
}

pub(super) fn read(lines: &[&str]) -> Metadata {
    let mut metadata = Metadata::default();
    // The column of a kernel's keys, and the latest key at the top and in a kernel.
    let (mut kernel_column, mut section, mut kernel_key) = (None, "", "");
    for line in lines {
        let is_item = line.trim_start().starts_with("- ");
        let text = line.trim_start().trim_start_matches("- ").trim_start();
        let (column, text) = (line.len() - text.len(), text.trim_end());
        if column == 0 {
            section = text.split(':').next().unwrap_or("");
        } else if section == "amdhsa.printf" {
            metadata.printf_formats.push(unquote(text));
        } else if section == "amdhsa.kernels" {
            let is_kernel_level = *kernel_column.get_or_insert(column) == column && text.starts_with('.');
            metadata.kernels.extend((is_kernel_level && is_item).then(KernelInfo::default));
            let Some(kernel) = metadata.kernels.last_mut() else { continue };
            if is_kernel_level {
                let (key, value) = text.split_once(':').unwrap_or((text, ""));
                kernel_key = key;
                kernel.set(key, &unquote(value));
            } else if kernel_key == ".args" {
                kernel.args.extend(is_item.then(ArgumentInfo::default));
                let pairs = text.trim_matches(['{', '}', ' ']).split(", .").filter_map(|pair| pair.split_once(':'));
                pairs.for_each(|(key, value)| {
                    _ = kernel.args.last_mut().map(|arg| arg.set(key.trim_start_matches('.'), unquote(value)))
                });
            } else {
                kernel.set(kernel_key, text);
            }
        }
    }
    metadata
}

fn unquote(text: &str) -> String {
    let text = text.trim().trim_start_matches("!str ");
    let inner = |quote: char| text.strip_prefix(quote)?.strip_suffix(quote);
    inner('\'').map(|inner| inner.replace("''", "'")).or(inner('"').map(undo_yaml_escapes)).unwrap_or(text.into())
}

fn undo_yaml_escapes(escaped: &str) -> String {
    let mut text = String::new();
    let mut characters = escaped.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            text.push(character);
            continue;
        }
        let letter = characters.next().unwrap_or('\\');
        let mut code = |digits: usize| {
            let hexadecimal: String = characters.by_ref().take(digits).collect();
            u32::from_str_radix(&hexadecimal, 16).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
        };
        text.push(match letter {
            'x' => code(2),
            'u' => code(4),
            'U' => code(8),
            't' => '\t',
            'n' => '\n',
            'r' => '\r',
            'e' => '\x1b',
            other => other,
        });
    }
    text
}

impl KernelInfo {
    fn set(&mut self, key: &str, value: &str) {
        match key {
            ".name" => self.name = value.into(),
            ".symbol" => self.symbol = value.into(),
            ".kernarg_segment_size" => self.argument_bytes = value.parse().unwrap_or(0),
            ".max_flat_workgroup_size" => self.max_group_size = value.parse().ok(),
            ".reqd_workgroup_size" => self
                .required_size
                .extend(value.split(['[', ',', ']']).filter_map(|size| size.trim().parse::<u32>().ok())),
            _ => {}
        }
    }

    pub(in crate::simulator) fn required_group_size(&self) -> Option<[u32; 3]> {
        self.required_size.first_chunk().copied()
    }

    pub(in crate::simulator) fn explicit_args(&self) -> impl Iterator<Item = &ArgumentInfo> {
        self.args.iter().filter(|arg| !arg.kind.starts_with("hidden_"))
    }

    pub(super) fn signature(&self) -> Signature {
        let parameters = self.explicit_args().enumerate().map(|(index, arg)| arg.parameter(index)).collect();
        Signature {
            name: self.name.clone(),
            parameters,
            required_group_size: self.required_group_size(),
            dimensions: 1,
        }
    }
}

impl ArgumentInfo {
    fn set(&mut self, key: &str, value: String) {
        let number = value.parse().unwrap_or(0);
        match key {
            "name" => self.name = value,
            "type_name" => self.type_name = value,
            "value_kind" => self.kind = value,
            "offset" => self.offset = number,
            "size" => self.size = number,
            "pointee_align" => self.pointee_align = number,
            "is_const" | "access" | "actual_access" | "address_space" => {
                self.is_const |= matches!(&*value, "true" | "read_only" | "constant")
            }
            _ => {}
        }
    }

    fn parameter(&self, index: usize) -> Parameter {
        let has = |word: &str| self.type_name.contains(word);
        let dimensions =
            [("buffer", ImageDimension::Buffer), ("1d", ImageDimension::One), ("3d", ImageDimension::Three)];
        let dimension = dimensions.into_iter().find(|(word, _)| has(word)).map_or(ImageDimension::Two, |found| found.1);
        let image = ImageType {
            dimension,
            arrayed: has("array"),
            depth: has("depth"),
            multisampled: false,
            access: ImageAccess::ReadWrite,
        };
        let number = |ty| Shape::Number { ty, signed: true };
        let (kind, unknown) = match &*self.kind {
            "global_buffer" => (ParameterKind::Buffer, number(Type::I32)),
            "dynamic_shared_pointer" => (ParameterKind::Local, number(Type::I32)),
            "image" => (ParameterKind::Image(image), number(Type::Float.by(4))),
            "sampler" => (ParameterKind::Sampler, number(Type::I32)),
            _ if matches!(self.size, 1 | 2 | 4 | 8) => (ParameterKind::Value, number(Type::Int(8 * self.size as u16))),
            _ => (ParameterKind::Value, Shape::Opaque { size: self.size.into() }),
        };
        Parameter {
            name: if self.name.is_empty() { format!("arg{index}") } else { self.name.clone() },
            spelling: self.type_name.clone(),
            kind,
            shape: Shape::from_spelling(&self.type_name).unwrap_or(unknown),
            is_read: true,
            is_written: !self.is_const,
        }
    }
}
