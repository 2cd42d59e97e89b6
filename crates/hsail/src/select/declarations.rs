//! What stands at the module's scope: its header, its variables and the declarations of functions.

use cranelift_entity::{EntitySet, SecondaryMap};
use ir::{
    AddressSpace, Align, Convention, Func, Global, GlobalData, ImageAccess, Initializer, Linkage, Listing, Module,
    Namer, Op, PointerWidths, Result, Span, Symbol, Type, bail,
};
use passes::Settings;

use super::memory::MAX_ALIGN;
use super::{identifier, namer};
use crate::machine::{Code, Program, Segment, Variable, VariableData, Variables};
use crate::print::Literal;

/// An initialiser spells out every element.
const MAX_INITIALIZER_BYTES: u64 = 1 << 24;
const ELEMENTS_PER_LINE: usize = 16;

pub(super) struct Scope<'m> {
    pub(super) module: &'m Module,
    pub(super) variables: Variables,
    pub(super) function_names: SecondaryMap<Func, String>,
    pub(super) flushes_denormals: bool,
    /// Some constant holds addresses. Kernels write those, so constants are in the global segment.
    pub(super) has_address_tables: bool,
    pub(super) uses_images: bool,
    widths: PointerWidths,
    globals: SecondaryMap<Global, Option<Variable>>,
    /// The samplers and tables that selection has asked for, by their initialisers.
    literals: Vec<(String, Variable)>,
    namer: Namer,
    text: Listing,
}

fn has_addresses(data: &GlobalData) -> bool {
    matches!(&data.initializer, Initializer::Bytes { addresses, .. } if !addresses.is_empty())
}

impl<'m> Scope<'m> {
    pub(super) fn new(module: &'m Module, settings: &Settings) -> Result<Scope<'m>> {
        let exported = module.globals.iter().filter(|(_, data)| data.linkage != Linkage::Internal);
        let roots =
            module.definitions().map(|(id, _)| Symbol::Function(id)).chain(exported.map(|(id, _)| Symbol::Global(id)));
        let (_, used) = module.reachable_from(roots);
        let is_table = |data: &GlobalData| data.space == AddressSpace::Constant && has_addresses(data);
        let mut scope = Scope {
            module,
            variables: Variables::new(),
            function_names: SecondaryMap::new(),
            flushes_denormals: settings.flush_denormals,
            has_address_tables: used.iter().any(|global| is_table(&module.globals[global])),
            uses_images: false,
            widths: crate::pointer_widths(module),
            globals: SecondaryMap::new(),
            literals: Vec::new(),
            namer: namer(),
            text: Listing::default(),
        };
        for (id, func) in &module.functions {
            let has_prefix = func.name.starts_with("__OpenCL_") && func.name.ends_with("_kernel");
            let wrapped = (func.convention == Convention::Kernel && !has_prefix)
                .then(|| format!("__OpenCL_{}_kernel", func.name));
            scope.function_names[id] = identifier(&mut scope.namer, "&", wrapped.as_deref().unwrap_or(&func.name));
        }
        used.iter().try_for_each(|global| scope.define_global(global))?;
        used.iter().for_each(|global| scope.list_addresses(global));
        scope.declare_callees()?;
        Ok(scope)
    }

    pub(super) fn finish(self, functions: Vec<Code>, formats: &[passes::PrintfFormat]) -> Program {
        let mut head = Listing::default();
        writeln!(
            head,
            "module &kernelscope:1:0:$full:${}:$near;",
            if self.widths.global == 32 { "small" } else { "large" }
        );
        if self.uses_images {
            head.push_str("extension \"IMAGE\";\n");
        }
        for (number, text) in (1..).zip(formats.iter().map(|format| &format.text)) {
            writeln!(head, "// printf format {number}: \"{}\"", text.escape_default());
        }
        if !self.text.text().is_empty() {
            head.push('\n');
            head.append(&self.text);
        }
        Program { head, variables: self.variables, functions }
    }

    pub(super) fn variable_of(&self, global: Global) -> Variable {
        self.globals[global].expect("a variable that is used is declared")
    }

    pub(super) fn segment(&self, space: AddressSpace) -> Segment {
        match space {
            AddressSpace::Private => Segment::Private,
            AddressSpace::Local => Segment::Group,
            AddressSpace::Generic => Segment::Flat,
            AddressSpace::Constant if !self.has_address_tables => Segment::Readonly,
            _ => Segment::Global,
        }
    }

    pub(super) fn address_width(&self, segment: Segment) -> u32 {
        match segment {
            Segment::Group | Segment::Private | Segment::Arg | Segment::Spill => 32,
            _ => self.widths.global.into(),
        }
    }

    /// The bits of a scalar or a lane in memory.
    pub(super) fn stored_bits(&self, ty: Type) -> u32 {
        match ty.scalar() {
            Type::Ptr(space) => self.widths.of(space).into(),
            Type::Image(_) | Type::Sampler => 64,
            Type::Event | Type::Foreign(_) => self.widths.global.into(),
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

    fn define_global(&mut self, global: Global) -> Result {
        let data = &self.module.globals[global];
        let (name, segment) = (identifier(&mut self.namer, "&", &data.name), self.segment(data.space));
        let (variable, text) = self.declare(name, segment, data.ty, data.align, data.span)?;
        self.globals[global] = Some(variable);
        let prefix = match data.linkage {
            _ if data.initializer == Initializer::Imported => "decl prog ",
            Linkage::Internal => "",
            _ => "prog ",
        };
        self.text.set_span(data.span);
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
            let own = bytes.iter().skip(start).take(step);
            Literal(own.rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)), element)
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
    fn list_addresses(&mut self, global: Global) {
        let data = &self.module.globals[global];
        let Initializer::Bytes { addresses, .. } = &data.initializer else { return };
        self.text.set_span(data.span);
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

    /// Declares each function that is called before its definition, or has none.
    fn declare_callees(&mut self) -> Result {
        let (module, mut known) = (self.module, EntitySet::new());
        for (id, func) in module.definitions() {
            for inst in func.all_insts() {
                let Op::Call(callee) = func.op(inst) else { continue };
                if known.insert(callee) && !module.functions[callee].name.starts_with("llvm.") {
                    let (signature, _) = self.signature(callee, &mut namer())?;
                    self.text.set_span(module.functions[callee].span);
                    writeln!(self.text, "decl {signature};");
                }
            }
            known.insert(id);
        }
        Ok(())
    }

    /// A readonly variable of our own. `rest` follows its name.
    pub(super) fn literal(&mut self, ty: &str, name: &str, rest: String) -> Variable {
        if let Some(&(_, variable)) = self.literals.iter().find(|(known, _)| *known == rest) {
            return variable;
        }
        let name = identifier(&mut self.namer, "&", name);
        self.text.set_span(Span::NONE);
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
