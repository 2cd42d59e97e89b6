//! Works out how a module numbers its address spaces, and how wide its pointers are.
//!
//! The data layout counts first, then the triple, then a RUN line, then what the code itself shows.

use ir::{Dialect, PointerWidths, Result, Span, bail};

use super::index::Index;
use super::lexer::{Kind, Token};

pub(super) struct Target {
    pub(super) dialect: Dialect,
    pub(super) pointers: PointerWidths,
    pub(super) has_tight_triples: bool,
    pub(super) triple: Option<String>,
}

pub(super) fn detect(text: &str, tokens: &[Token<'_>], index: &Index<'_>, forced: Option<Dialect>) -> Result<Target> {
    let stated = |key: &str| index.target.get(key).copied().filter(|text| !text.is_empty());
    let (layout, triple) = (stated("datalayout"), stated("triple"));
    layout.map_or(Ok(()), |layout| check_layout(layout, tokens))?;
    let dialect = forced.unwrap_or_else(|| match layout {
        Some(layout) if layout.split('-').any(|part| part == "A5") => Dialect::Amdgpu,
        _ if !triple.map_or_else(|| hints_at_amdgpu(text, tokens), names_amdgpu) => Dialect::Spir,
        Some(layout) if layout.starts_with("e-p:32") => Dialect::OldAmdgpu,
        _ if uses_old_numbers(tokens) => Dialect::OldAmdgpu,
        _ => Dialect::Amdgpu,
    });
    let pointers = match (dialect, layout) {
        (Dialect::Amdgpu | Dialect::OldAmdgpu, _) => PointerWidths::SEGMENTED,
        (Dialect::Spir, Some(layout)) => pointer_widths(layout),
        (Dialect::Spir, None) if triple.is_some_and(is_32_bit) => PointerWidths::ALL_32,
        (Dialect::Spir, None) => PointerWidths::ALL_64,
    };
    let has_tight_triples = layout.is_some_and(|layout| layout.split('-').any(|part| part.starts_with("v96:32")));
    Ok(Target { dialect, pointers, has_tight_triples, triple: triple.map(String::from) })
}

/// Refuses the layouts of other machines, whose structs and bytes we would misplace.
fn check_layout(layout: &str, tokens: &[Token<'_>]) -> Result {
    let is_foreign = |part: &&str| *part == "E" || part.starts_with("i64:32") || part.starts_with("f64:32");
    let Some(part) = layout.split('-').find(is_foreign) else { return Ok(()) };
    let span = tokens.iter().find(|token| token.text == layout).map_or(Span::NONE, Token::span);
    bail!(span, "the data layout says '{part}', but every target is little-endian and aligns 64-bit numbers to 8 bytes")
}

fn names_amdgpu(triple: &str) -> bool {
    ["amdgcn", "amdgpu", "r600"].iter().any(|name| triple.starts_with(name))
}

fn is_32_bit(triple: &str) -> bool {
    triple.starts_with("spirv32") || matches!(triple.split('-').next(), Some("spir" | "hsail"))
}

fn hints_at_amdgpu(text: &str, tokens: &[Token<'_>]) -> bool {
    let commands = text.lines().filter_map(|line| Some(line.split_once("RUN:")?.1));
    let mut words = commands.flat_map(|command| command.split([' ', '\t', '='])).filter(|word| !word.is_empty());
    if let Some(target) = words.find(|word| word.ends_with("-march") || word.ends_with("-mtriple")).and(words.next()) {
        return names_amdgpu(target);
    }
    tokens.iter().any(|token| match token.kind {
        Kind::Word => token.text.starts_with("amdgpu_"),
        Kind::Global => token.text.starts_with("llvm.amdgcn."),
        _ => false,
    })
}

/// Today nothing is allocated in space 0, stored to space 4, or in practice loaded from space 2.
fn uses_old_numbers(tokens: &[Token<'_>]) -> bool {
    tokens.chunk_by(|_, next| !next.starts_line).any(|line| {
        let has = |word: &str| line.iter().take(3).any(|token| token.is(word));
        let last_space = || line.windows(3).rfind(|tokens| tokens[0].is("addrspace")).map(|tokens| tokens[2].text);
        (has("alloca") && last_space() != Some("5"))
            || (has("load") && last_space() == Some("2"))
            || (has("store")
                && last_space() == Some("4")
                && line.iter().any(|token| token.is("*"))
                && stores_through_last(line))
    })
}

/// Whether the last address space on a store's line belongs to its pointer, and not to the stored value.
fn stores_through_last(line: &[Token<'_>]) -> bool {
    let after_space = line.rsplit(|token| token.is("addrspace")).next().unwrap_or_default();
    after_space.iter().filter(|token| token.is("*")).count() == 1
}

fn pointer_widths(layout: &str) -> PointerWidths {
    let width = |spaces: &[&str]| {
        let sizes =
            layout.split('-').filter_map(|part| part.split_once(':')).filter(|(space, _)| spaces.contains(space));
        sizes.map(|(_, sizes)| if sizes.starts_with("32") { 32 } else { 64 }).next()
    };
    let private = width(&["p", "p0"]).unwrap_or(64);
    PointerWidths { private, local: width(&["p3"]).unwrap_or(private), global: width(&["p1"]).unwrap_or(private) }
}
