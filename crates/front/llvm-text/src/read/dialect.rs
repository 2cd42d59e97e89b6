//! Works out how a module numbers its address spaces, and how wide its pointers are.
//!
//! The data layout counts first, then the triple, then a RUN line, then what the code itself shows.

use ir::{Diagnostic, Dialect, PointerWidths, Result, Span, bail};

use super::index::Index;
use super::lexer::{Kind, Token};

pub(super) struct Target {
    pub(super) dialect: Dialect,
    pub(super) pointers: PointerWidths,
    pub(super) has_tight_triples: bool,
    pub(super) triple: Option<String>,
    /// A warning, if the dialect is only a guess and the code depends on it.
    pub(super) doubt: Option<Diagnostic>,
}

pub(super) fn detect(text: &str, tokens: &[Token<'_>], index: &Index<'_>, forced: Option<Dialect>) -> Result<Target> {
    let stated = |key: &str| index.target.get(key).copied().filter(|text| !text.is_empty());
    let (layout, triple) = (stated("datalayout"), stated("triple"));
    layout.map_or(Ok(()), |layout| check_layout(layout, tokens))?;
    let Reading { dialect, is_certain } = match forced {
        Some(dialect) => Reading::certain(dialect),
        None => infer(text, tokens, layout, triple),
    };
    let doubt = if is_certain { None } else { first_ambiguity(tokens).map(|span| warn_of_guess(dialect, span)) };
    let pointers = match (dialect, layout) {
        (Dialect::Amdgpu | Dialect::OldAmdgpu, _) => PointerWidths::SEGMENTED,
        (Dialect::Spir, Some(layout)) => pointer_widths(layout),
        (Dialect::Spir, None) if triple.is_some_and(is_32_bit) => PointerWidths::ALL_32,
        (Dialect::Spir, None) => PointerWidths::ALL_64,
    };
    let has_tight_triples = layout.is_some_and(|layout| layout.split('-').any(|part| part.starts_with("v96:32")));
    Ok(Target { dialect, pointers, has_tight_triples, triple: triple.map(String::from), doubt })
}

struct Reading {
    dialect: Dialect,
    is_certain: bool,
}

impl Reading {
    fn certain(dialect: Dialect) -> Reading {
        Reading { dialect, is_certain: true }
    }
}

fn infer(text: &str, tokens: &[Token<'_>], layout: Option<&str>, triple: Option<&str>) -> Reading {
    if layout.is_some_and(|layout| layout.split('-').any(|part| part == "A5")) {
        return Reading::certain(Dialect::Amdgpu);
    }
    let has_word = |word: &str| tokens.iter().any(|token| token.kind == Kind::Word && token.text == word);
    let machine = triple.or_else(|| machine_in_run_line(text));
    if !machine.map_or_else(|| hints_at_amdgpu(tokens), names_amdgpu) {
        let is_certain = machine.map_or_else(|| has_word("spir_kernel") || has_word("spir_func"), names_spir);
        return Reading { dialect: Dialect::Spir, is_certain };
    }
    if layout.is_some_and(|layout| layout.starts_with("e-p:32")) {
        return Reading::certain(Dialect::OldAmdgpu);
    }
    // Opaque pointers came years after today's numbers.
    if has_word("ptr") {
        return Reading::certain(Dialect::Amdgpu);
    }
    if uses_old_numbers(tokens) {
        return Reading::certain(Dialect::OldAmdgpu);
    }
    Reading { dialect: Dialect::Amdgpu, is_certain: uses_new_numbers(tokens) }
}

/// The old numbers have no spaces 5 and 6. Their space 4 is generic, which neither a shader's scalar arguments nor the
/// pointers to a launch's data are.
fn uses_new_numbers(tokens: &[Token<'_>]) -> bool {
    // The tokens are `addrspace ( N ) *`, and what has that type.
    tokens.windows(6).any(|six| match address_space_in(six) {
        Some("5" | "6") => true,
        Some("4") => six[5].is("inreg") || six[5].text.starts_with("llvm.amdgcn."),
        _ => false,
    })
}

/// The number in `addrspace ( N`.
fn address_space_in<'t>(three: &[Token<'t>]) -> Option<&'t str> {
    three[0].is("addrspace").then_some(three[2].text)
}

/// The first pointer that the dialects read differently: one into space 2 or 4, or a kernel's argument in space 0.
fn first_ambiguity(tokens: &[Token<'_>]) -> Option<Span> {
    tokens.chunk_by(|_, next| !next.starts_line).find_map(|line| {
        let numbered = line.windows(3).find(|three| matches!(address_space_in(three), Some("2" | "4")));
        let is_kernel = line[0].is("define") && line.iter().any(|token| token.text.ends_with("_kernel"));
        let is_bare =
            |pair: &&[Token<'_>]| pair[0].is("ptr") && !pair[1].is("addrspace") || pair[1].is("*") && !pair[0].is(")");
        numbered.or_else(|| line.windows(2).filter(|_| is_kernel).find(is_bare)).map(|found| found[0].span())
    })
}

fn warn_of_guess(dialect: Dialect, span: Span) -> Diagnostic {
    let reading = match dialect {
        Dialect::Amdgpu => "as AMDGPU does today: 0 is generic and 4 is constant",
        Dialect::Spir | Dialect::OldAmdgpu => "as SPIR does: 0 is private, 2 is constant and 4 is generic",
    };
    Diagnostic::warning(span, format!("the module does not say how it numbers address spaces, so it is read {reading}"))
        .with_note(Span::NONE, "add a data layout, or choose with --dialect spir, amdgpu or old-amdgpu")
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

/// The machines that number address spaces as SPIR does.
fn names_spir(triple: &str) -> bool {
    ["spir", "hsail", "dxil"].iter().any(|name| triple.starts_with(name))
}

fn machine_in_run_line(text: &str) -> Option<&str> {
    let commands = text.lines().filter_map(|line| Some(line.split_once("RUN:")?.1));
    let mut words = commands.flat_map(|command| command.split([' ', '\t', '='])).filter(|word| !word.is_empty());
    words.find(|word| word.ends_with("-march") || word.ends_with("-mtriple")).and(words.next())
}

fn hints_at_amdgpu(tokens: &[Token<'_>]) -> bool {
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
