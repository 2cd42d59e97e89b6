//! A function's header and blocks, and the names of its values.

use ir::listing::{Control, LineKind, Role};
use ir::{
    AddressSpace, Block, Convention, Effects, Extension, Function, Inlining, Listing, Name, Namer, Op, Param,
    SecondaryMap, Span, Type, Value,
};
use rustc_hash::FxHashMap;

use super::{Printer, identifier, linkage_word, quoted};
use crate::spelling::{FLOAT_SUBNORMALS_KEY, MAX_GROUP_SIZE_KEY, SUBNORMALS_KEY, UNIFORM_GROUPS_KEY};

pub(super) struct FunctionPrinter<'p> {
    pub(super) printer: &'p Printer<'p>,
    pub(super) func: &'p Function,
    pub(super) names: SecondaryMap<Value, String>,
    pub(super) labels: SecondaryMap<Block, String>,
    /// The names of the earlier steps of an operation that LLVM needs several instructions for.
    pub(super) steps: FxHashMap<Value, Vec<String>>,
    pub(super) positions: SecondaryMap<Block, usize>,
    /// How many edges lead from a block with several to each of its successors.
    pub(super) edge_counts: FxHashMap<(Block, Block), usize>,
}

pub(super) fn print(printer: &Printer<'_>, out: &mut Listing, func: &Function) {
    let this = FunctionPrinter::new(printer, func);
    out.push('\n');
    let definition = LineKind::Function { is_entry_point: func.is_entry_point() };
    out.describe(if func.has_body() { definition } else { LineKind::Directive }, func.span);
    this.header(out);
    for (position, &block) in func.layout.iter().enumerate() {
        out.describe(LineKind::Label, Span::NONE);
        if position > 0 || func.blocks[block].name.is_some() {
            out.push_str(if position > 0 { "\n" } else { "" });
            out.push_as(Role::Defines, &this.labels[block]);
            out.push_str(":\n");
        }
        for &inst in func.insts(block) {
            let control = if func.op(inst).is_terminator() { Control::Leaves } else { Control::Continues };
            out.describe(LineKind::Instruction(control), func.span_of(inst));
            this.instruction(out, block, inst);
        }
    }
    out.describe(LineKind::Declaration, Span::NONE);
    if func.has_body() {
        out.push_str("}\n");
    }
}

/// Writes the name of a value or a block. A label is defined without its `%`, so no name is recorded with one.
pub(super) fn local(out: &mut Listing, role: Role, name: &str) {
    out.push('%');
    out.push_as(role, name);
}

impl<'p> FunctionPrinter<'p> {
    fn new(printer: &'p Printer<'p>, func: &'p Function) -> Self {
        let (mut namer, mut slots) = (Namer::new(|_| true, "."), 0u32..);
        let mut name = |wanted: Option<&Name>, suffix: &str| match wanted {
            Some(wanted) if !wanted.is_empty() => identifier(&namer.unique(&format!("{wanted}{suffix}"))),
            _ => slots.next().unwrap_or_default().to_string(),
        };
        let (names, labels, steps, positions, edge_counts) = Default::default();
        let mut this = FunctionPrinter { printer, func, names, labels, steps, positions, edge_counts };
        for param in &func.params {
            this.names[param.value] = name(func.name_of(param.value), "");
        }
        for (position, &block) in func.layout.iter().enumerate() {
            (this.labels[block], this.positions[block]) = (name(func.blocks[block].name.as_ref(), ""), position);
            if let successors @ [_, _, ..] = func.successors(block) {
                successors.iter().for_each(|&next| *this.edge_counts.entry((block, next)).or_default() += 1);
            }
            for &inst in func.insts(block).iter().filter(|&&inst| func.ty(inst) != Type::Void) {
                let wanted = func.name_of(inst);
                let steps = match func.op(inst) {
                    Op::CmpXchg(_) => vec![name(wanted, ".pair")],
                    Op::Compose => (1..func.args(inst).len()).map(|_| name(wanted, ".part")).collect(),
                    _ => Vec::new(),
                };
                this.steps.extend((!steps.is_empty()).then_some((inst, steps)));
                this.names[inst] = name(wanted, "");
            }
        }
        this
    }

    /// Writes a use of a value.
    pub(super) fn value(&self, out: &mut Listing, value: Value) {
        if self.func.op(value).is_constant() {
            write!(out, "{}", self.printer.constant(self.func, value));
        } else {
            local(out, Role::Uses, &self.names[value]);
        }
    }

    /// Writes values with their types, separated by commas.
    pub(super) fn typed(&self, out: &mut Listing, values: &[Value]) {
        for (index, &value) in values.iter().enumerate() {
            write!(out, "{}{} ", if index == 0 { "" } else { ", " }, self.printer.ty(self.func.ty(value)));
            self.value(out, value);
        }
    }

    fn header(&self, out: &mut Listing) {
        let (func, printer) = (self.func, self.printer);
        let keyword = if func.has_body() { "define" } else { "declare" };
        let linkage = if func.has_body() { linkage_word(func.linkage) } else { "" };
        let extension = extension_word(func.attributes.return_extension, func.result).trim_start();
        let gap = if extension.is_empty() { "" } else { " " };
        write!(out, "{keyword} {linkage}{}{extension}{gap}{} @", printer.convention(func), printer.ty(func.result));
        out.push_as(Role::Title, &identifier(&func.name));
        out.push('(');
        let mut separator = "";
        for param in &func.params {
            out.push_str(std::mem::replace(&mut separator, ", "));
            self.param(out, param);
        }
        if func.attributes.variadic {
            out.extend([separator, "..."]);
        }
        out.push(')');
        self.attributes(out);
        out.push_str(if func.has_body() { " {\n" } else { "\n" });
    }

    fn param(&self, out: &mut Listing, param: &Param) {
        let ty = self.func.ty(param.value);
        write!(out, "{}{}", self.printer.ty(ty), self.printer.passing(self.func, param));
        if matches!(ty, Type::Ptr(_)) {
            out.push_str(if param.no_alias { " noalias" } else { "" });
            out.push_str(if param.read_only { " readonly" } else { "" });
        }
        if self.func.has_body() {
            out.push(' ');
            local(out, Role::Defines, &self.names[param.value]);
        }
    }

    fn attributes(&self, out: &mut Listing) {
        let attributes = &self.func.attributes;
        out.push_str(match attributes.inlining {
            Inlining::Allowed => "",
            Inlining::Always => " alwaysinline",
            Inlining::Never => " noinline",
        });
        out.push_str(match attributes.effects {
            Effects::None => " willreturn memory(none)",
            Effects::Reads => " willreturn memory(read)",
            Effects::Writes => "",
        });
        let mode = |flushes: bool| if flushes { "preserve-sign,preserve-sign" } else { "ieee,ieee" };
        let ir::Subnormals { flushes_float, flushes_half_and_double } = attributes.subnormals;
        if flushes_half_and_double {
            write!(out, " \"{SUBNORMALS_KEY}\"=\"{}\"", mode(true));
        }
        if flushes_float != flushes_half_and_double {
            write!(out, " \"{FLOAT_SUBNORMALS_KEY}\"=\"{}\"", mode(flushes_float));
        }
        for (key, value) in &attributes.strings {
            write!(out, " {}", quoted(key.as_bytes()));
            if !value.is_empty() {
                write!(out, "={}", quoted(value.as_bytes()));
            }
        }
        if let (Some(max), None) = (attributes.max_group_size, attributes.string(MAX_GROUP_SIZE_KEY)) {
            write!(out, " \"{MAX_GROUP_SIZE_KEY}\"=\"1,{max}\"");
        }
        if attributes.has_uneven_groups && attributes.string(UNIFORM_GROUPS_KEY).is_none() {
            write!(out, " \"{UNIFORM_GROUPS_KEY}\"=\"false\"");
        }
        if !self.func.has_body() {
            return;
        }
        if let Some(size) = attributes.required_sub_group_size {
            write!(out, " !intel_reqd_sub_group_size !{}", self.printer.node(format!("!{{i32 {size}}}")));
        }
        if let Some([x, y, z]) = attributes.required_group_size {
            write!(out, " !reqd_work_group_size !{}", self.printer.node(format!("!{{i32 {x}, i32 {y}, i32 {z}}}")));
        }
        let spelling = |param: &Param| Some(format!("!{}", quoted(param.declared.as_ref()?.spelling.as_bytes())));
        if let Some(spellings) =
            self.func.params.iter().map(spelling).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
        {
            write!(out, " !kernel_arg_type !{}", self.printer.node(format!("!{{{}}}", spellings.join(", "))));
        }
    }
}

impl Printer<'_> {
    /// Ends in a space, unless it is empty.
    pub(super) fn convention(&self, func: &Function) -> String {
        // LLVM lets an AMDGPU kernel take a struct only by reference to constant memory.
        let copies =
            |param: &Param| param.by_value.is_some() && func.ty(param.value) != Type::Ptr(AddressSpace::Constant);
        match func.convention {
            Convention::Kernel if func.attributes.string("hlsl.shader").is_some() => String::new(),
            Convention::Kernel if self.is_amdgpu() && !func.params.iter().any(copies) => "amdgpu_kernel ".into(),
            Convention::Kernel => "spir_kernel ".into(),
            Convention::Shader(stage) => format!("{} ", stage.keyword()),
            Convention::Function => String::new(),
        }
    }

    /// The attributes that a call must repeat. Each starts with a space.
    pub(super) fn passing(&self, func: &Function, param: &Param) -> String {
        let ty = func.ty(param.value);
        let mut text = String::from(extension_word(param.extension, ty));
        match param.by_value {
            Some(pointee) if ty == Type::Ptr(AddressSpace::Constant) => {
                text += &format!(" byref({})", self.ty(pointee))
            }
            Some(pointee) => text += &format!(" byval({})", self.ty(pointee)),
            None if param.in_register => text += " inreg",
            None => {}
        }
        text.extend(
            param.align.filter(|_| matches!(ty, Type::Ptr(_))).map(|align| format!(" align {}", align.bytes())),
        );
        text
    }
}

fn extension_word(extension: Extension, ty: Type) -> &'static str {
    match (extension, ty) {
        (Extension::Zero, Type::Int(_)) => " zeroext",
        (Extension::Sign, Type::Int(_)) => " signext",
        _ => "",
    }
}
