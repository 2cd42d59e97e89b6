//! The assembly of a module, in the syntax of LLVM's assembler, and the listing of machine IR between passes.

mod data;
mod descriptor;
mod inst;
mod memory;
mod metadata;

use inst::Printer;
use ir::listing::{Control, LineKind, Role, Syntax};
use ir::{Convention, Linkage, Listing, Module, Span, Symbol};

use crate::layout::{Layout, linkage};
use crate::mir::{Detail, Function, Options, Program};
use crate::resources::{Live, Resources};
use crate::target::Target;
use crate::{Features, Generation, Output};

/// Counts the lines of a listing as it grows, so that figures can be told by line.
#[derive(Default)]
struct LineCounter {
    count: u32,
    /// How much of the text has been counted.
    counted: usize,
}

impl LineCounter {
    fn count(&mut self, listing: &Listing) -> u32 {
        self.count += listing.text()[self.counted..].bytes().filter(|&byte| byte == b'\n').count() as u32;
        self.counted = listing.text().len();
        self.count
    }
}

pub(crate) fn machine_listing(program: &Program) -> Listing {
    let mut listing = Listing::new(Syntax::Assembly);
    let mut lines = LineCounter::default();
    for (index, func) in program.functions.iter().enumerate() {
        code(func, index, &mut listing, &mut lines);
    }
    listing
}

/// Writes a function from its name on. Returns the registers in use at each instruction.
fn code(func: &Function, index: usize, out: &mut Listing, lines: &mut LineCounter) -> Vec<Live> {
    out.describe(LineKind::Function { is_entry_point: func.convention != Convention::Function }, func.span);
    out.push_as(Role::Title, &func.name);
    out.push_str(":\n");
    let mut is_target = vec![!func.is_finished; func.blocks.len()];
    let last_insts = func.blocks.iter().flat_map(|block| block.insts.iter().rev().take(4));
    for target in last_insts.filter_map(|inst| inst.target()) {
        is_target[target] = true;
    }
    let mut printer = Printer { func, index, out, far_branches: 0 };
    let mut live = Vec::new();
    for (at, block) in func.blocks.iter().enumerate() {
        if is_target[at] {
            printer.out.describe(LineKind::Label, Span::NONE);
            printer.label(Role::Defines, at);
            printer.push(":");
            if let Some(name) = block.name.as_ref().filter(|name| !name.contains('\n')) {
                printer.remark(name);
            }
            printer.push("\n");
        }
        let mut follows_dual = false;
        for (position, inst) in block.insts.iter().enumerate() {
            let opens_dual = inst.options.contains(Options::DUAL);
            let is_last = position + 1 == block.insts.len();
            let first_line = lines.count(printer.out);
            // Of an instruction with several lines, only the last can leave the block.
            printer.out.describe(LineKind::Instruction(Control::Continues), inst.span.or(func.span));
            printer.push(if follows_dual { " :: " } else { "\t" });
            printer.inst(inst, opens_dual || follows_dual);
            follows_dual = opens_dual;
            if is_last && !func.is_finished {
                let has_operands = !inst.words.is_empty() || inst.detail != Detail::None;
                for (slot, &next) in block.succs.iter().enumerate() {
                    printer.push(if slot > 0 || has_operands { ", " } else { " " });
                    printer.label(Role::Targets, next);
                }
            }
            if !opens_dual {
                printer.out.set_kind(printer.kind(inst, is_last));
                printer.push("\n");
                let [sgprs, vgprs] = inst.pressure;
                live.extend((first_line..lines.count(printer.out)).map(|line| Live { line, sgprs, vgprs }));
            }
        }
    }
    out.describe(LineKind::Directive, Span::NONE);
    live
}

fn visibility(listing: &mut Listing, name: &str, linkage: Linkage) {
    match linkage {
        Linkage::External => writeln!(listing, "\t.protected {name}\n\t.globl {name}"),
        Linkage::Weak => writeln!(listing, "\t.protected {name}\n\t.weak {name}"),
        Linkage::Internal => {}
    }
}

pub(crate) fn assembly(
    module: &Module,
    program: &Program,
    layout: &Layout,
    target: Target,
    formats: &[passes::PrintfFormat],
) -> Output {
    let mut whole = Listing::new(Syntax::Assembly);
    let listing = &mut whole;
    let mut lines = LineCounter::default();
    let is_graphics = program.functions.iter().any(|func| matches!(func.convention, Convention::Shader(_)));
    // Nothing here keeps a clause from overwriting its own addresses, which replay after a page fault would need.
    let id = format!(
        "amdgcn-amd-amdhsa--{}{}",
        target.processor.name(),
        if target.has(Features::XNACK) { ":xnack-" } else { "" }
    );
    if !is_graphics {
        writeln!(listing, "\t.amdgcn_target \"{id}\"\n\t.amdhsa_code_object_version 5");
    }
    let mut resources = Resources::of_all(module, program);
    for (index, (func, resources)) in program.functions.iter().zip(&mut resources).enumerate() {
        let name = &func.name;
        listing.push_str("\t.text\n");
        visibility(listing, name, linkage(module, Symbol::Function(func.id)));
        writeln!(
            listing,
            "\t.p2align {}\n\t.type {name},@function",
            if func.convention == Convention::Function { 2 } else { 8 }
        );
        resources.live = code(func, index, listing, &mut lines);
        writeln!(listing, ".Lfunc_end{index}:\n\t.size {name}, .Lfunc_end{index}-{name}");
        let Resources { sgprs, vgprs, scratch_bytes, lds_bytes, occupancy, .. } = *resources;
        listing.set_kind(LineKind::Comment);
        writeln!(
            listing,
            "; NumSgprs: {sgprs}\n; NumVgprs: {vgprs}\n; ScratchSize: {scratch_bytes}\n; LDSByteSize: {lds_bytes}\n; Occupancy: {occupancy}"
        );
        listing.set_kind(LineKind::Directive);
        if func.convention == Convention::Kernel && !is_graphics {
            descriptor::descriptor(listing, module, func, resources);
        }
        listing.push('\n');
    }
    // Instructions are fetched ahead, so the code ends in `s_code_end`, or on CDNA in `s_nop`.
    let padding = match target.generation {
        Generation::Gfx11 | Generation::Gfx12 => Some((7, 96, "0xbf9f0000")),
        Generation::Gfx10 => Some((6, 48, "0xbf9f0000")),
        _ => target.has(Features::CDNA2).then_some((6, 256, "0xbf800000")),
    };
    if let Some((align, words, filler)) = padding.filter(|_| !is_graphics) {
        writeln!(listing, "\t.text\n\t.p2alignl {align}, {filler}\n\t.fill {words}, 4, {filler}");
    }
    data::globals(listing, module, layout);
    if !is_graphics {
        metadata::metadata(listing, module, program, &resources, &id, formats);
    }
    Output { listing: whole, resources, warnings: Vec::new() }
}
