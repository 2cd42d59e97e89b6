//! Prints a module as LLVM 22 would, numbering included.
//!
//! Old AMDGPU modules come out with today's address spaces, since LLVM no longer accepts the old ones.

mod constant;
mod function;
mod initializer;
mod instruction;
mod types;

use std::cell::RefCell;

use ir::listing::LineKind;
use ir::{AddressSpace, Dialect, GlobalData, Initializer, Linkage, Listing, Module, Namer, PointerWidths, Span, Type};
use rustc_hash::FxHashMap;

use crate::spelling::is_name_character;

pub fn print(module: &Module) -> Listing {
    let printer = Printer::new(module);
    let mut body = Listing::default();
    module.globals.values().for_each(|global| printer.global(&mut body, global));
    module.functions.values().for_each(|func| function::print(&printer, &mut body, func));
    let mut out = Listing::default();
    printer.header(&mut out);
    out.append(&body);
    for declaration in &printer.intrinsics.borrow().items {
        writeln!(out, "\n{declaration}");
    }
    let formats = module.lowered_printf_formats.iter();
    let nodes = formats.map(|format| format!("!{}", printer.node(format!("!{{!{}}}", quoted(format.as_bytes())))));
    let nodes: Vec<String> = nodes.collect();
    if !nodes.is_empty() {
        writeln!(out, "\n!llvm.printf.fmts = !{{{}}}", nodes.join(", "));
    }
    for (number, node) in printer.metadata.borrow().items.iter().enumerate() {
        writeln!(out, "{}!{number} = {node}", if number == 0 { "\n" } else { "" });
    }
    out
}

/// A type as the module's text spells it.
pub fn type_name(module: &Module, ty: Type) -> String {
    Printer::new(module).ty(ty).to_string()
}

/// The same with each struct's fields in place of its name, for text that outlives the definitions.
pub(crate) fn literal_type_name(module: &Module, ty: Type) -> String {
    Printer { spells_structs_out: true, ..Printer::new(module) }.ty(ty).to_string()
}

/// Distinct lines, in order of first use.
#[derive(Default)]
struct Pool {
    items: Vec<String>,
    numbers: FxHashMap<String, usize>,
}

impl Pool {
    fn add(&mut self, item: String) -> usize {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}

/// What is printed once for the whole module is collected as the body needs it.
struct Printer<'m> {
    module: &'m Module,
    spells_structs_out: bool,
    struct_namer: RefCell<Namer>,
    struct_names: RefCell<FxHashMap<ir::StructType, String>>,
    used_structs: RefCell<Vec<ir::StructType>>,
    intrinsics: RefCell<Pool>,
    metadata: RefCell<Pool>,
}

impl<'m> Printer<'m> {
    fn new(module: &'m Module) -> Printer<'m> {
        Printer {
            module,
            spells_structs_out: false,
            struct_namer: RefCell::new(Namer::new(|_| true, ".")),
            struct_names: RefCell::default(),
            used_structs: RefCell::default(),
            intrinsics: RefCell::default(),
            metadata: RefCell::default(),
        }
    }

    fn is_amdgpu(&self) -> bool {
        self.module.dialect != Dialect::Spir
    }

    fn header(&self, out: &mut Listing) {
        let PointerWidths { private, local, global } = self.module.types.pointers();
        let stated = self.module.triple.as_deref();
        let triple = if self.is_amdgpu() {
            writeln!(
                out,
                "target datalayout = \"e-p3:32:32-p5:32:32-p6:32:32-i64:64-v24:32-v48:64-v96:128-v192:256-A5-G1\""
            );
            stated.filter(|triple| triple.starts_with("amdgcn")).unwrap_or("amdgcn-amd-amdhsa")
        } else {
            let others = format!("-p1:{global}:{global}-p2:{global}:{global}-p3:{local}:{local}-p4:{global}:{global}");
            let others = if private == global && local == global { "" } else { &others };
            let is_tight = self.module.types.has_tight_triples;
            let triples = if is_tight { "v24:8-v48:16-v96:32-v192:64" } else { "v24:32-v48:64-v96:128-v192:256" };
            writeln!(out, "target datalayout = \"e-p:{private}:{private}{others}-i64:64-{triples}\"");
            let is_known = |triple: &&str| triple.starts_with("spir") || triple.starts_with("dxil");
            stated.filter(is_known).unwrap_or(if global == 32 {
                "spir-unknown-unknown"
            } else {
                "spir64-unknown-unknown"
            })
        };
        writeln!(out, "target triple = \"{triple}\"");
        // A definition can bring up further structs.
        for index in 0.. {
            let Some(id) = self.used_structs.borrow().get(index).copied() else { break };
            writeln!(
                out,
                "{}{} = type {}",
                if index == 0 { "\n" } else { "" },
                self.ty(Type::Struct(id)),
                self.fields(id)
            );
        }
        if !self.module.globals.is_empty() {
            out.push('\n');
        }
    }

    fn global(&self, out: &mut Listing, global: &GlobalData) {
        out.describe(LineKind::Declaration, global.span);
        let linkage =
            if global.initializer == Initializer::Imported { "external " } else { linkage_word(global.linkage) };
        write!(out, "@{} = {linkage}", identifier(&global.name));
        if self.space_number(global.space) != 0 {
            write!(out, "addrspace({}) ", self.space_number(global.space));
        }
        out.push_str(if global.is_constant { "constant " } else { "global " });
        let ty = self.ty(global.ty);
        match &global.initializer {
            Initializer::Imported => write!(out, "{ty}"),
            Initializer::Undef => write!(out, "{ty} undef"),
            Initializer::Zero => write!(out, "{ty} {}", self.scalar(global.ty, 0)),
            Initializer::Bytes { bytes, addresses } => {
                initializer::Image::new(self, bytes, addresses).print_typed(out, global.ty);
            }
        }
        writeln!(out, ", align {}", global.align.bytes());
        out.set_span(Span::NONE);
    }

    fn space_number(&self, space: AddressSpace) -> usize {
        let spaces = crate::spelling::address_spaces(if self.is_amdgpu() { Dialect::Amdgpu } else { Dialect::Spir });
        match space {
            AddressSpace::Other(number) => number.into(),
            _ => spaces.iter().position(|&known| known == space).unwrap_or(6),
        }
    }

    fn node(&self, text: String) -> usize {
        self.metadata.borrow_mut().add(text)
    }
}

fn linkage_word(linkage: Linkage) -> &'static str {
    match linkage {
        Linkage::External => "",
        Linkage::Weak => "weak ",
        Linkage::Internal => "internal ",
    }
}

/// A name, in quotes if it needs them.
fn identifier(name: &str) -> String {
    let is_plain =
        name.bytes().all(is_name_character) && name.starts_with(|first: char| !first.is_ascii_digit() && first != '-');
    if is_plain { name.into() } else { quoted(name.as_bytes()) }
}

fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => text.push(byte.into()),
            _ => text += &format!("\\{byte:02X}"),
        }
    }
    text + "\""
}
