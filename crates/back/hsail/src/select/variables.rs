//! The types that values have in memory, and the declarations and initialisers of variables.

use ir::listing::LineKind;
use ir::{
    Align, Global, GlobalData, ImageAccess, Initializer, Linkage, Result, Span, Symbol, Type, bail, little_endian,
};

use super::declarations::ModuleScope;
use super::memory::MAX_ALIGN;
use crate::machine::{Segment, Variable, VariableData};
use crate::print::Literal;

/// An initialiser spells out every element.
const MAX_INITIALIZER_BYTES: u64 = 1 << 24;
const ELEMENTS_PER_LINE: usize = 16;

impl ModuleScope<'_> {
    /// The bits of a scalar or a lane in memory.
    pub(super) fn stored_bits(&self, ty: Type) -> u32 {
        match ty.scalar() {
            Type::Ptr(space) => self.widths.of(space).into(),
            Type::Image(_) | Type::Sampler => 64,
            Type::Event | Type::Foreign(_) => self.widths.global.into(),
            Type::Int(bits @ ..=64) => bits.next_power_of_two().max(8).into(),
            number => number.bits().max(8),
        }
    }

    /// The name of a scalar's or a lane's type in memory. Handles keep their own only as arguments.
    pub(super) fn stored_type(&mut self, ty: Type, is_argument: bool, span: Span) -> Result<&'static str> {
        self.uses_images |= matches!(ty, Type::Image(_) | Type::Sampler);
        Ok(match (ty.scalar(), self.stored_bits(ty)) {
            (Type::Image(image), _) if is_argument => image_type(image.access),
            (Type::Sampler, _) if is_argument => "samp",
            (Type::Foreign(foreign), _) => {
                bail!(span, "HSAIL has no type '{}'", self.module.types.foreign_spelling(foreign))
            }
            (Type::Half, _) => "f16",
            (Type::Float, _) => "f32",
            (Type::Double, _) => "f64",
            (_, 8) => "u8",
            (_, 16) => "u16",
            (_, 32) => "u32",
            (_, 64) => "u64",
            (_, bits) => bail!(span, "HSAIL has no integer of {bits} bits to pass or store"),
        })
    }

    /// The scalar whose array stands for a type: its only kind of leaf, or else a byte.
    fn element(&self, mut ty: Type, align: Align, is_argument: bool) -> Type {
        while let (Type::Array(array), false) = (ty, is_argument) {
            ty = self.module.types.array_parts(array).0;
        }
        let (lane, bits) = (ty.scalar(), self.stored_bits(ty));
        let is_whole = is_argument && !ty.is_aggregate()
            || matches!(bits, 8 | 16 | 32 | 64) && bits == self.module.types.scalar_bits(lane);
        if is_whole && u64::from(bits) <= 8 * align.bytes().max(if is_argument { 8 } else { 1 }) {
            lane
        } else {
            Type::I8
        }
    }

    /// A new variable, and the text that declares it.
    pub(super) fn declare(
        &mut self,
        name: String,
        segment: Segment,
        ty: Type,
        align: Align,
        span: Span,
    ) -> Result<(Variable, String)> {
        let is_argument = matches!(segment, Segment::Arg | Segment::Kernarg);
        let element = self.element(ty, align, is_argument);
        let element_bytes = u64::from(self.stored_bits(element)) / 8;
        let count = match ty {
            _ if element == ty => 1,
            Type::Vector(_, lanes) if is_argument => u64::from(lanes).next_power_of_two(),
            _ => (self.module.types.size(ty) / element_bytes).max(1),
        };
        let size = count * element_bytes;
        if self.address_width(segment) == 32 && size >> 31 != 0 {
            bail!(span, "'{}' is too large for HSAIL's 32-bit addresses", &name[1..]);
        }
        let align = align.min(MAX_ALIGN).bytes();
        let mut text = if align > element_bytes || ty.is_aggregate() && element_bytes == 1 {
            format!("align({align}) ")
        } else {
            String::new()
        };
        text += &format!("{}_{} {name}", &segment.modifier()[1..], self.stored_type(element, is_argument, span)?);
        if element != ty {
            text += &format!("[{count}]");
        }
        Ok((self.variables.push(VariableData { name, segment, size }), text))
    }

    pub(super) fn define_global(&mut self, global: Global) -> Result {
        let data = &self.module.globals[global];
        let (name, segment) = (self.namer.identifier("&", &data.name), self.segment(data.space));
        let (variable, text) = self.declare(name, segment, data.ty, data.align, data.span)?;
        self.globals[global] = Some(variable);
        let prefix = match data.linkage {
            _ if data.initializer == Initializer::Imported => "decl prog ",
            Linkage::Internal => "",
            _ => "prog ",
        };
        self.text.describe(LineKind::Declaration, data.span);
        write!(self.text, "{prefix}{text}");
        match &data.initializer {
            Initializer::Bytes { bytes, .. } => self.initialize(data, variable, bytes)?,
            Initializer::Zero if segment != Segment::Group => self.initialize(data, variable, &[])?,
            _ => {}
        }
        self.text.push_str(";\n");
        Ok(())
    }

    fn initialize(&mut self, data: &GlobalData, variable: Variable, bytes: &[u8]) -> Result {
        let (element, size) = (self.element(data.ty, data.align, false), self.variables[variable].size);
        if size > MAX_INITIALIZER_BYTES {
            bail!(data.span, "'{}' is too large to write out as an HSAIL initialiser", data.name);
        }
        let step = self.stored_bits(element) as usize / 8;
        let literal = |start: usize| {
            let own = bytes.get(start..bytes.len().min(start + step)).unwrap_or_default();
            Literal(little_endian(own), element)
        };
        if element == data.ty {
            write!(self.text, " = {}", literal(0));
            return Ok(());
        }
        let name = self.stored_type(element, false, data.span)?;
        write!(self.text, " = {name}[](");
        for (index, start) in (0..size as usize).step_by(step).enumerate() {
            let separator = if index == 0 {
                ""
            } else if index % ELEMENTS_PER_LINE == 0 {
                ",\n\t"
            } else {
                ", "
            };
            write!(self.text, "{separator}{}", literal(start));
        }
        self.text.push(')');
        Ok(())
    }

    /// Tells the loader of the addresses in an initialiser, in HLC's words.
    pub(super) fn list_addresses(&mut self, global: Global) {
        let data = &self.module.globals[global];
        let Initializer::Bytes { addresses, .. } = &data.initializer else { return };
        self.text.describe(LineKind::Declaration, data.span);
        for fixup in addresses {
            let Symbol::Global(target) = fixup.target else { continue };
            let [holder, pointee] =
                [global, target].map(|global| self.variable_of(global)).map(|variable| &self.variables[variable].name);
            let bytes = self.widths.of(self.module.globals[target].space) / 8;
            writeln!(
                self.text,
                "pragma \"initvarwithaddress:{holder}:{}:{bytes}:{pointee}:{}\";",
                fixup.offset, fixup.addend
            );
        }
    }

    /// A readonly variable of our own. `rest` follows its name.
    pub(super) fn literal(&mut self, ty: &str, name: &str, rest: String) -> Variable {
        if let Some(&(_, variable)) = self.literals.iter().find(|(known, _)| *known == rest) {
            return variable;
        }
        let name = self.namer.identifier("&", name);
        self.text.describe(LineKind::Declaration, Span::NONE);
        writeln!(self.text, "readonly_{ty} {name}{rest};");
        let variable = self.variables.push(VariableData { name, segment: Segment::Readonly, size: u64::MAX });
        self.literals.push((rest, variable));
        variable
    }
}

pub(super) fn image_type(access: ImageAccess) -> &'static str {
    match access {
        ImageAccess::Read => "roimg",
        ImageAccess::Write => "woimg",
        ImageAccess::ReadWrite => "rwimg",
    }
}
