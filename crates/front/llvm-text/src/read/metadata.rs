//! The metadata that matters: which functions are kernels, what they say of their arguments, loop hints and
//! accuracy. Nodes are read on demand, so one that is missing or malformed just says nothing.

use std::rc::Rc;

use ir::{Convention, Declared, Func, Function, Shape, Symbol, Type, Unroll};

use super::Reader;
use super::constant::float_bits;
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

    pub(super) fn unroll_hint(&self, name: &str) -> Option<Unroll> {
        self.children(self.node(name)).find_map(|hint| match of_kind(hint, Kind::String).next()? {
            "llvm.loop.unroll.disable" => Some(Unroll::Never),
            "llvm.loop.unroll.full" | "llvm.loop.unroll.enable" => Some(Unroll::Full),
            "llvm.loop.unroll.count" => of_kind(hint, Kind::Number).next()?.parse().ok().map(Unroll::Times),
            _ => None,
        })
    }

    /// The bound in what follows `!fpmath`: a node, or its name.
    pub(super) fn allowed_ulps(&self, given: &'a [Token<'a>]) -> Option<f64> {
        let node = self.children(given).next().unwrap_or(given);
        float_bits(of_kind(node, Kind::Number).next()?, Type::Double).map(f64::from_bits)
    }

    /// Applies `!key !name` from a function's header.
    pub(super) fn attach(&self, func: &mut Function, key: &str, name: &str) {
        let node = self.node(name);
        describe(func, key, of_kind(node, Kind::String).collect(), node);
    }

    /// Before LLVM 3.9, one list named the kernels, each with nodes that start with their key.
    pub(super) fn mark_listed_kernels(&mut self) {
        let entries: Vec<_> = self.children(self.node("opencl.kernels")).collect();
        for entry in entries {
            let Some(id) = self.function_named_in(entry) else { continue };
            let details: Vec<_> = self.children(entry).collect();
            let func = &mut self.module.functions[id];
            func.convention = Convention::Kernel;
            for detail in details {
                let mut strings = of_kind(detail, Kind::String);
                describe(func, strings.next().unwrap_or(""), strings.collect(), detail);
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

fn describe<'a>(func: &mut Function, key: &str, strings: Vec<&str>, node: &'a [Token<'a>]) {
    if key == "reqd_work_group_size" {
        let mut sizes = of_kind(node, Kind::Number).map(|size| size.parse().unwrap_or(1).max(1));
        func.attributes.required_group_size = Some([(); 3].map(|()| sizes.next().unwrap_or(1)));
    }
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
