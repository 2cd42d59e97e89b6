//! The metadata that matters: which functions are kernels, what they say of their arguments, loop hints and
//! accuracy. Nodes are read on demand, so one that is missing or malformed just says nothing.

use std::rc::Rc;

use ir::{Convention, Declared, Func, Function, Shape, Symbol, Type, Unroll};

use super::Reader;
use super::constant::float_bits;
use super::dropped::Place;
use super::lexer::{Kind, Token};
use crate::spelling::IMAGE_ACCESSES;

impl<'a> Reader<'a> {
    /// The tokens of the node `!name`.
    fn node(&self, name: &str) -> &'a [Token<'a>] {
        let Some(&start) = self.index.metadata.get(name) else { return &[] };
        let mut end = start;
        end.next();
        end.skip_line();
        start.until(&end)
    }

    fn children(&self, node: &'a [Token<'a>]) -> impl Iterator<Item = &'a [Token<'a>]> {
        of_kind(node, Kind::Metadata).map(|name| self.node(name))
    }

    /// Reads the hints of a loop's node, of which only those for unrolling have an effect.
    pub(super) fn unroll_hint(&mut self, name: &str) -> Option<Unroll> {
        let mut unroll = None;
        for hint in self.children(self.node(name)).collect::<Vec<_>>() {
            let Some(key) = key_of(hint) else { continue };
            match key.text {
                "llvm.loop.unroll.disable" => unroll = Some(Unroll::Never),
                "llvm.loop.unroll.full" | "llvm.loop.unroll.enable" => unroll = Some(Unroll::Full),
                "llvm.loop.unroll.count" => unroll = numbers(hint).next().map(Unroll::Times),
                other => self.drop_unless_safe(Place::LoopHint, other, key.span()),
            }
        }
        unroll
    }

    /// Takes the formats of `printf`, and judges the lists that nothing else reads.
    pub(super) fn read_named_metadata(&mut self) {
        let is_named = |name: &&str| !name.starts_with(|first: char| first.is_ascii_digit());
        let mut names: Vec<&str> = self.index.metadata.keys().copied().filter(is_named).collect();
        names.sort_unstable();
        for name in names {
            let entries: Vec<_> = self.children(self.node(name)).collect();
            match name {
                "hlsl.cbs" => {}
                "llvm.printf.fmts" => {
                    let formats = entries.into_iter().filter_map(key_of).map(|format| format.unescaped().into());
                    self.module.lowered_printf_formats = formats.collect();
                }
                "llvm.module.flags" => {
                    for flag in entries {
                        self.module_flag(flag);
                    }
                }
                _ if entries.is_empty() => {}
                _ => self.drop_unless_safe(Place::NamedMetadata, name, self.index.metadata[name].peek().span()),
            }
        }
    }

    fn module_flag(&mut self, flag: &'a [Token<'a>]) {
        /// Code object version 5, whose hidden arguments later versions share.
        const OLDEST_CODE_OBJECT: u32 = 500;
        let Some(key) = key_of(flag) else { return };
        let is_followed = key.text.ends_with("_code_object_version")
            && numbers(flag).last().is_some_and(|version| version >= OLDEST_CODE_OBJECT);
        if !is_followed {
            self.drop_unless_safe(Place::ModuleFlag, key.text, key.span());
        }
    }

    /// The bound in what follows `!fpmath`: a node, or its name.
    pub(super) fn allowed_ulps(&self, given: &'a [Token<'a>]) -> Option<f64> {
        let node = self.children(given).next().unwrap_or(given);
        float_bits(of_kind(node, Kind::Number).next()?, Type::Double).map(f64::from_bits)
    }

    /// Applies `!key !name` from a function's header.
    pub(super) fn attach(&mut self, func: &mut Function, key: &Token<'a>, name: &str) {
        let node = self.node(name);
        if !describe(func, key.text, of_kind(node, Kind::String).collect(), node) {
            self.drop_unless_safe(Place::Metadata, key.text, key.span());
        }
    }

    /// Before LLVM 3.9, one list named the kernels, each with nodes that start with their key.
    pub(super) fn mark_listed_kernels(&mut self) {
        let entries: Vec<_> = self.children(self.node("opencl.kernels")).collect();
        for entry in entries {
            let Some(id) = self.function_named_in(entry) else { continue };
            let details: Vec<_> = self.children(entry).collect();
            self.module.functions[id].convention = Convention::Kernel;
            for detail in details {
                let Some(key) = key_of(detail) else { continue };
                let strings = of_kind(detail, Kind::String).skip(1).collect();
                if !describe(&mut self.module.functions[id], key.text, strings, detail) {
                    self.drop_unless_safe(Place::Metadata, key.text, key.span());
                }
            }
        }
    }

    /// Gives each kernel an attribute for each of HLSL's constant buffers: the variable that holds its handle,
    /// then those of its members, with a gap for one that was removed.
    pub(super) fn list_constant_buffers(&mut self) {
        let buffers: Vec<_> = self.children(self.node("hlsl.cbs")).collect();
        for (index, buffer) in buffers.into_iter().enumerate() {
            let entries = buffer.iter().filter(|token| token.kind == Kind::Global || token.is("null"));
            let names: Vec<String> = entries
                .map(|token| if token.kind == Kind::Global { token.unescaped().into() } else { String::new() })
                .collect();
            for func in self.module.functions.values_mut().filter(|func| func.convention == Convention::Kernel) {
                func.attributes.strings.push((format!("hlsl.cbuffer.{index}").into(), names.join(",").into()));
            }
        }
    }

    fn function_named_in(&self, node: &'a [Token<'a>]) -> Option<Func> {
        match self.symbols.get(of_kind(node, Kind::Global).next()?)? {
            Symbol::Function(id) => Some(*id),
            Symbol::Global(_) => None,
        }
    }
}

fn of_kind<'a>(node: &'a [Token<'a>], kind: Kind) -> impl Iterator<Item = &'a str> {
    node.iter().filter(move |token| token.kind == kind).map(|token| token.text)
}

fn numbers<'a>(node: &'a [Token<'a>]) -> impl Iterator<Item = u32> {
    of_kind(node, Kind::Number).filter_map(|number| number.parse().ok())
}

/// The first string of a node, which says what the rest of it means. Debug information has no such key.
fn key_of<'a>(node: &'a [Token<'a>]) -> Option<&'a Token<'a>> {
    let is_tuple = node.iter().any(|token| token.is("{"));
    node.iter().find(|token| is_tuple && token.kind == Kind::String)
}

/// Applies what a node says about a kernel. False if its key means nothing here.
fn describe<'a>(func: &mut Function, key: &str, strings: Vec<&str>, node: &'a [Token<'a>]) -> bool {
    match key {
        "reqd_work_group_size" => {
            let mut sizes = numbers(node);
            func.attributes.required_group_size = Some([(); 3].map(|()| sizes.next().unwrap_or(1).max(1)));
        }
        "intel_reqd_sub_group_size" => func.attributes.required_sub_group_size = numbers(node).find(|&size| size > 0),
        "kernel_arg_name" | "kernel_arg_type" | "kernel_arg_base_type" | "kernel_arg_access_qual" => {
            describe_parameters(func, key, strings);
        }
        _ => return false,
    }
    true
}

fn describe_parameters(func: &mut Function, key: &str, strings: Vec<&str>) {
    for (index, text) in strings.into_iter().enumerate().take(func.params.len()) {
        let value = func.params[index].value;
        match (key, func.ty(value)) {
            ("kernel_arg_name", _) if !text.is_empty() => func.suggest_name(value, &text.into()),
            ("kernel_arg_type" | "kernel_arg_base_type", _) => {
                let declared = &mut func.params[index].declared;
                let spelling = declared.as_ref().map_or(text, |known| &known.spelling).to_string();
                *declared = Some(Rc::new(Declared {
                    spelling,
                    shape: Shape::from_spelling(text).unwrap_or(Shape::Opaque { size: 0 }),
                }));
            }
            ("kernel_arg_access_qual", Type::Image(image)) => {
                let stated = ["read_only", "write_only", "read_write"].iter().position(|&access| access == text);
                let access = stated.map_or(image.access, |index| IMAGE_ACCESSES[index]);
                func.set_ty(value, Type::Image(ir::ImageType { access, ..image }));
            }
            _ => {}
        }
    }
}
