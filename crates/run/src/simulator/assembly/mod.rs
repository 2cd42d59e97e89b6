//! Reads assembly text: code, data, kernel descriptors and metadata.

mod encodable;
mod metadata;
mod operands;
mod symbols;

use amdgpu_isa::Processor;
use ir::{Diagnostic, Result, SourceFile, Span, bail};
use rustc_hash::FxHashMap;

use super::instruction::{Action, Instruction};
use super::memory::{CODE_BASE, DATA_BASE};
use crate::Signature;
use crate::launch::{MAX_MEMORY_BYTES, write_bits};
pub(super) use metadata::{ArgumentInfo, KernelInfo};
pub(super) use operands::Parsed;
use symbols::Symbols;

/// A file of AMDGPU assembly, ready to run.
pub struct Assembly {
    pub(super) processor: Processor,
    pub(super) code: Vec<Instruction>,
    pub(super) data: Vec<u8>,
    pub(super) kernels: Vec<Kernel>,
    pub(super) printf_formats: Vec<String>,
    /// Where each label in the code is.
    pub(super) labels: FxHashMap<String, u64>,
}

pub(super) struct Kernel {
    pub(super) info: KernelInfo,
    pub(super) entry: u64,
    /// The `.amdhsa_` fields, without that prefix.
    pub(super) descriptor: FxHashMap<String, i64>,
}

impl Kernel {
    pub(super) fn field(&self, name: &str, default: i64) -> i64 {
        self.descriptor.get(name).copied().unwrap_or(default)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Code,
    Data,
    /// Debug information and notes.
    Ignored,
}

/// The first sweep, which gives every label its address.
struct Layout<'t> {
    section: Section,
    processor: Option<Processor>,
    symbols: Symbols<'t>,
    next_address: u64,
    statements: Vec<(&'t str, Span, u64)>,
    /// Numbers in the data that may name a later label: the place, size and expression.
    words: Vec<(usize, usize, &'t str, Span)>,
    descriptors: Vec<(&'t str, Vec<DescriptorField<'t>>)>,
}

/// A name, an expression and their place.
type DescriptorField<'t> = (&'t str, &'t str, Span);

impl Assembly {
    /// `processor` counts only if the text has no `.amdgcn_target`.
    pub fn parse(file: &SourceFile, processor: Processor) -> Result<Assembly> {
        let (statements, words, descriptors) = Default::default();
        let mut layout = Layout {
            section: Section::Code,
            processor: None,
            symbols: Symbols::default(),
            next_address: CODE_BASE,
            statements,
            words,
            descriptors,
        };
        let (mut offset, mut yaml, mut in_metadata) = (0, Vec::new(), false);
        for line in file.text.split_inclusive('\n') {
            let (text, indent) = (without_comment(line).trim(), line.len() - line.trim_start().len());
            match text {
                ".amdgpu_metadata" | ".amdgpu_pal_metadata" => in_metadata = true,
                ".end_amdgpu_metadata" | ".end_amdgpu_pal_metadata" => in_metadata = false,
                _ if in_metadata => yaml.push(line),
                _ => {
                    let span = file.span(offset + indent..offset + indent + text.len());
                    layout.line(text, span).map_err(|message| Diagnostic::error(span, message))?;
                }
            }
            offset += line.len();
        }
        let processor = layout.processor.unwrap_or(processor);
        layout.link(processor, metadata::read(&yaml))
    }

    pub fn signatures(&self) -> impl Iterator<Item = Signature> {
        self.kernels.iter().map(|kernel| kernel.info.signature())
    }
}

fn without_comment(line: &str) -> &str {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let end = line.char_indices().find(|&(at, c)| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        !is_quoted && (c == ';' || line[at..].starts_with("//"))
    });
    &line[..end.map_or(line.len(), |(at, _)| at)]
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

impl<'t> Layout<'t> {
    fn line(&mut self, mut text: &'t str, span: Span) -> Result<(), String> {
        while let Some((label, rest)) = text.split_once(':').filter(|(label, _)| symbols::is_name(label)) {
            let address = if self.section == Section::Code {
                self.next_address
            } else {
                DATA_BASE + self.symbols.data.len() as u64
            };
            self.symbols.addresses.insert(label.trim_matches('"'), address);
            text = rest.trim();
        }
        match split_word(text) {
            ("", _) => {}
            (name, rest) if rest.starts_with('=') => _ = self.symbols.definitions.insert(name, &rest[1..]),
            (directive, rest) if directive.starts_with('.') => self.directive(directive, rest, span)?,
            _ => {
                self.statements.push((text, span, self.next_address));
                // Only the distances in a sequence after `s_getpc_b64` matter, and there this is the true size.
                self.next_address += if text.contains('@') || text.contains("post_getpc") { 8 } else { 4 };
            }
        }
        Ok(())
    }

    fn directive(&mut self, directive: &'t str, rest: &'t str, span: Span) -> Result<(), String> {
        let (first, others) = rest.split_once(',').map_or((rest, ""), |(first, others)| (first.trim(), others.trim()));
        match directive {
            ".amdgcn_target" => {
                let name = rest
                    .trim_matches('"')
                    .split(':')
                    .next()
                    .and_then(|target| target.rsplit("--").next())
                    .unwrap_or("");
                self.processor =
                    Some(Processor::from_name(name).ok_or(format!("the processor '{name}' is not supported"))?);
            }
            ".text" | ".data" | ".bss" | ".rodata" | ".section" => {
                let name = if directive == ".section" { first.trim_matches('"') } else { directive };
                let is_data = [".rodata", ".data", ".bss"].iter().any(|prefix| name.starts_with(prefix));
                self.section = if name.starts_with(".text") {
                    Section::Code
                } else if is_data {
                    Section::Data
                } else {
                    Section::Ignored
                };
            }
            ".set" => _ = self.symbols.definitions.insert(first.trim_matches('"'), others),
            ".amdhsa_kernel" => self.descriptors.push((rest.trim_matches('"'), Vec::new())),
            ".comm" | ".lcomm" => {
                self.symbols.reserve(0, 64)?;
                self.symbols.addresses.insert(first.trim_matches('"'), DATA_BASE + self.symbols.data.len() as u64);
                self.symbols.reserve(self.symbols.evaluate(others.split(',').next().unwrap_or(""), 0)? as u64, 1)?;
            }
            _ => match (directive.strip_prefix(".amdhsa_"), self.descriptors.last_mut()) {
                (Some(field), Some((_, fields))) => fields.push((field, rest, span)),
                _ if self.section == Section::Data => self.data_directive(directive, rest, first, span)?,
                _ => {}
            },
        }
        Ok(())
    }

    fn data_directive(&mut self, directive: &str, rest: &'t str, first: &'t str, span: Span) -> Result<(), String> {
        let size = match directive {
            ".byte" => 1,
            ".short" | ".2byte" => 2,
            ".long" | ".4byte" => 4,
            ".quad" | ".8byte" => 8,
            ".p2align" => return self.symbols.reserve(0, 1 << self.symbols.evaluate(first, 0)?.clamp(0, 16)),
            ".zero" | ".space" | ".skip" => {
                let start = self.symbols.data.len();
                self.symbols.reserve(self.symbols.evaluate(first, 0)? as u64, 1)?;
                let filler = rest.split_once(',').map_or(Ok(0), |(_, filler)| self.symbols.evaluate(filler, 0))?;
                self.symbols.data[start..].fill(filler as u8);
                return Ok(());
            }
            ".ascii" | ".asciz" => {
                self.symbols.data.extend(unescape(rest).into_iter().chain((directive == ".asciz").then_some(0)));
                return Ok(());
            }
            _ => return Ok(()),
        };
        rest.split(',').try_for_each(|expression| {
            self.words.push((self.symbols.data.len(), size, expression, span));
            self.symbols.reserve(size as u64, 1)
        })
    }

    /// The sizes of wave of the first kernel and of the last that differs from it. Graphics shaders may have either.
    fn wave_sizes(&self, processor: Processor) -> [u32; 2] {
        let size_of = |fields: &[DescriptorField<'t>]| match fields.iter().find(|field| field.0 == "wavefront_size32") {
            Some(field) if self.symbols.evaluate(field.1, 0) == Ok(0) => 64,
            _ => processor.default_wave_size(),
        };
        let mut sizes = self.descriptors.iter().map(|(_, fields)| size_of(fields));
        match sizes.next() {
            Some(first) => [first, sizes.find(|&size| size != first).unwrap_or(first)],
            None => [processor.default_wave_size(), 64],
        }
    }

    fn link(mut self, processor: Processor, metadata: metadata::Metadata) -> Result<Assembly> {
        let at = |span: Span| move |message: String| Diagnostic::error(span, message);
        for &(place, size, expression, span) in &self.words {
            let value = self.symbols.evaluate(expression, 0).map_err(at(span))?;
            write_bits(&mut self.symbols.data[place..place + size], value as u64);
        }
        let wave_sizes = self.wave_sizes(processor);
        let mut code = Vec::with_capacity(self.statements.len());
        for &(text, span, address) in &self.statements {
            let mut parse = |text: &'t str| operands::parse(split_word(text.trim()), &mut self.symbols, address);
            let parts: Result<Vec<Parsed<'_>>, String> = text.splitn(2, "::").map(&mut parse).collect();
            if let Ok(parts) = &parts {
                // A file may hold code for both sizes of wave, and the functions that kernels call name neither.
                let [default, other] = wave_sizes.map(|lanes| move || encodable::check(parts, processor, lanes));
                default().or_else(|reason| other().map_err(|_| reason)).map_err(at(span))?;
            }
            let decoded = parts.and_then(|parts| super::decode::decode(parts, processor, span, address));
            // What cannot be run is an error only if it is reached: another kernel of the file may be fine.
            code.push(
                decoded.unwrap_or_else(|message| Instruction::new("", Action::Invalid(message.into()), span, address)),
            );
        }
        let mut kernels = Vec::new();
        for (name, fields) in &self.descriptors {
            let Some(info) =
                metadata.kernels.iter().find(|info| info.symbol.strip_suffix(".kd") == Some(name)).cloned()
            else {
                bail!(
                    fields.first().map_or(Span::NONE, |field| field.2),
                    "the kernel '{name}' has no entry in .amdgpu_metadata"
                );
            };
            let field = |&(field, expression, span): &(&str, &'t str, Span)| {
                Ok((field.to_string(), self.symbols.evaluate(expression, 0).map_err(at(span))?))
            };
            let descriptor = fields.iter().map(field).collect::<Result<_>>()?;
            kernels.push(Kernel { info, entry: self.symbols.addresses.get(name).copied().unwrap_or(0), descriptor });
        }
        if self.symbols.data.len() as u64 > MAX_MEMORY_BYTES {
            bail!(Span::NONE, "the data is over 256 MiB");
        }
        let labels = self.symbols.addresses.iter().map(|(&name, &address)| (name.to_string(), address)).collect();
        Ok(Assembly {
            processor,
            code,
            data: self.symbols.data,
            kernels,
            printf_formats: metadata.printf_formats,
            labels,
        })
    }
}

/// The bytes of a quoted string with C's escapes.
fn unescape(quoted: &str) -> Vec<u8> {
    let inner = quoted.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(quoted);
    let (mut bytes, mut rest) = (Vec::new(), inner.bytes().peekable());
    while let Some(byte) = rest.next() {
        bytes.push(match (byte, rest.next_if(|_| byte == b'\\')) {
            (_, Some(first @ b'0'..=b'7')) => (0..2)
                .map_while(|_| rest.next_if(|digit| matches!(digit, b'0'..=b'7')))
                .fold(first - b'0', |code, digit| code << 3 | (digit - b'0')),
            (_, Some(letter)) => {
                b"abtnvfr".iter().position(|&known| known == letter).map_or(letter, |index| 7 + index as u8)
            }
            (plain, None) => plain,
        });
    }
    bytes
}
