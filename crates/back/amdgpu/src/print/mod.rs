//! The assembly of a module, in the syntax of LLVM's assembler, and the listing of machine IR between passes.

mod data;
mod descriptor;
mod inst;
mod memory;
mod metadata;

use inst::Printer;
use ir::{Convention, Linkage, Listing, Module, Span, Symbol};

use crate::layout::{Layout, linkage};
use crate::mir::{Function, Options, Program};
use crate::resources::{Live, Resources};
use crate::target::Target;
use crate::{Features, Generation, Output};

/// Counts the lines that it is given, so that figures can be told by line.
#[derive(Default)]
struct Lines {
    listing: Listing,
    count: u32,
    /// How much of the text has been counted.
    counted: usize,
}

impl Lines {
    fn count(&mut self) -> u32 {
        self.count += self.listing.text()[self.counted..].bytes().filter(|&byte| byte == b'\n').count() as u32;
        self.counted = self.listing.text().len();
        self.count
    }
}

pub(crate) fn machine_listing(program: &Program) -> Listing {
    let mut lines = Lines::default();
    for (index, func) in program.functions.iter().enumerate() {
        writeln!(lines.listing, "{}:", func.name);
        code(func, index, &mut lines);
    }
    lines.listing
}

/// Returns the registers in use at each instruction.
fn code(func: &Function, index: usize, lines: &mut Lines) -> Vec<Live> {
    let mut is_target = vec![!func.is_finished; func.blocks.len()];
    func.blocks
        .iter()
        .flat_map(|block| block.insts.iter().rev().take(4))
        .filter_map(|inst| inst.target())
        .for_each(|target| is_target[target] = true);
    let (mut printer, mut live) = (Printer { func, index, line: String::new(), far_branches: 0 }, Vec::new());
    for (at, block) in func.blocks.iter().enumerate() {
        if is_target[at] {
            printer.label(at);
            printer.push(":");
            block.name.iter().filter(|name| !name.contains('\n')).for_each(|name| printer.line.extend([" ; ", name]));
            lines.listing.set_span(Span::NONE);
            lines.listing.push_str(&printer.line);
            lines.listing.push('\n');
            printer.line.clear();
        }
        let mut follows_dual = false;
        for (position, inst) in block.insts.iter().enumerate() {
            let opens_dual = inst.options.contains(Options::DUAL);
            printer.push(if follows_dual { " :: " } else { "\t" });
            printer.inst(inst, opens_dual || follows_dual);
            follows_dual = opens_dual;
            for (slot, &next) in
                block.succs.iter().enumerate().filter(|_| !func.is_finished && position + 1 == block.insts.len())
            {
                printer.push(if slot == 0 && inst.words.is_empty() && inst.detail == crate::mir::Detail::None {
                    " "
                } else {
                    ", "
                });
                printer.label(next);
            }
            if !opens_dual {
                let first = lines.count();
                lines.listing.set_span(inst.span.or(func.span));
                lines.listing.push_str(&printer.line);
                lines.listing.push('\n');
                printer.line.clear();
                live.extend((first..lines.count()).map(|line| Live {
                    line,
                    sgprs: inst.pressure[0],
                    vgprs: inst.pressure[1],
                }));
            }
        }
    }
    lines.listing.set_span(Span::NONE);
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
    let mut lines = Lines::default();
    let is_graphics = program.functions.iter().any(|func| matches!(func.convention, Convention::Shader(_)));
    // Nothing here keeps a clause from overwriting its own addresses, which replay after a page fault would need.
    let id = format!(
        "amdgcn-amd-amdhsa--{}{}",
        target.processor.name(),
        if target.has(Features::XNACK) { ":xnack-" } else { "" }
    );
    if !is_graphics {
        writeln!(lines.listing, "\t.amdgcn_target \"{id}\"\n\t.amdhsa_code_object_version 5");
    }
    let mut resources = Resources::of_all(module, program);
    for (index, (func, resources)) in program.functions.iter().zip(&mut resources).enumerate() {
        let (name, listing) = (&func.name, &mut lines.listing);
        listing.push_str("\t.text\n");
        visibility(listing, name, linkage(module, Symbol::Function(func.id)));
        writeln!(
            listing,
            "\t.p2align {}\n\t.type {name},@function",
            if func.convention == Convention::Function { 2 } else { 8 }
        );
        listing.set_span(func.span);
        writeln!(listing, "{name}:");
        resources.live = code(func, index, &mut lines);
        let listing = &mut lines.listing;
        writeln!(listing, ".Lfunc_end{index}:\n\t.size {name}, .Lfunc_end{index}-{name}");
        let Resources { sgprs, vgprs, scratch_bytes, lds_bytes, occupancy, .. } = *resources;
        writeln!(
            listing,
            "; NumSgprs: {sgprs}\n; NumVgprs: {vgprs}\n; ScratchSize: {scratch_bytes}\n; LDSByteSize: {lds_bytes}\n; Occupancy: {occupancy}"
        );
        if func.convention == Convention::Kernel && !is_graphics {
            descriptor::descriptor(listing, module, func, resources);
        }
        listing.push('\n');
    }
    let listing = &mut lines.listing;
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
    Output { listing: lines.listing, resources }
}
