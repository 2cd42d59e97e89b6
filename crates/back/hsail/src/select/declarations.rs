//! What stands at the module's scope: its header, its variables and the declarations of functions.

use cranelift_entity::{EntitySet, SecondaryMap};
use ir::listing::{LineKind, Syntax};
use ir::{
    AddressSpace, CastOp, Convention, Func, Function, Global, GlobalData, Initializer, Linkage, Listing, Module, Namer,
    Op, PointerWidths, Result, Symbol,
};

use super::namer;
use crate::machine::{Code, Program, Segment, Variable, Variables};

pub(super) struct ModuleScope<'m> {
    pub(super) module: &'m Module,
    pub(super) variables: Variables,
    pub(super) function_names: SecondaryMap<Func, String>,
    /// Some constant holds addresses. Kernels write those, so constants are in the global segment.
    pub(super) has_address_tables: bool,
    /// The readonly segment lies outside the flat addresses, so constants are global here too.
    converts_constant_addresses: bool,
    pub(super) uses_images: bool,
    pub(super) has_read_write_images: bool,
    pub(super) widths: PointerWidths,
    pub(super) globals: SecondaryMap<Global, Option<Variable>>,
    /// The samplers and tables that selection has asked for, by their initialisers.
    pub(super) literals: Vec<(String, Variable)>,
    pub(super) namer: Namer,
    pub(super) text: Listing,
}

fn has_addresses(data: &GlobalData) -> bool {
    matches!(&data.initializer, Initializer::Bytes { addresses, .. } if !addresses.is_empty())
}

fn converts_constant_addresses(func: &Function) -> bool {
    let is_constant = |value| func.ty(value).address_space() == Some(AddressSpace::Constant);
    let mut casts = func.all_insts().filter(|&inst| func.op(inst) == Op::Cast(CastOp::AddrSpaceCast));
    casts.any(|cast| is_constant(cast) || is_constant(func.arg(cast, 0)))
}

impl<'m> ModuleScope<'m> {
    pub(super) fn new(module: &'m Module) -> Result<ModuleScope<'m>> {
        let exported = module.globals.iter().filter(|(_, data)| data.linkage != Linkage::Internal);
        let roots =
            module.definitions().map(|(id, _)| Symbol::Function(id)).chain(exported.map(|(id, _)| Symbol::Global(id)));
        let (_, used) = module.reachable_from(roots);
        let is_table = |data: &GlobalData| data.space == AddressSpace::Constant && has_addresses(data);
        let mut scope = ModuleScope {
            module,
            variables: Variables::new(),
            function_names: SecondaryMap::new(),
            has_address_tables: used.iter().any(|global| is_table(&module.globals[global])),
            converts_constant_addresses: module.definitions().any(|(_, func)| converts_constant_addresses(func)),
            uses_images: false,
            has_read_write_images: module.has_read_write_images(),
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
            scope.function_names[id] = scope.namer.identifier("&", wrapped.as_deref().unwrap_or(&func.name));
        }
        used.iter().try_for_each(|global| scope.define_global(global))?;
        used.iter().for_each(|global| scope.list_addresses(global));
        scope.declare_callees()?;
        Ok(scope)
    }

    pub(super) fn finish(self, functions: Vec<Code>, formats: &[passes::PrintfFormat]) -> Program {
        let mut head = Listing::new(Syntax::Hsail);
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
            AddressSpace::Constant if !self.has_address_tables && !self.converts_constant_addresses => {
                Segment::Readonly
            }
            _ => Segment::Global,
        }
    }

    pub(super) fn address_width(&self, segment: Segment) -> u32 {
        match segment {
            Segment::Group | Segment::Private | Segment::Arg | Segment::Spill => 32,
            _ => self.widths.global.into(),
        }
    }

    /// Declares each function that is called before its definition, or has none.
    fn declare_callees(&mut self) -> Result {
        let (module, mut known) = (self.module, EntitySet::new());
        for (id, func) in module.definitions() {
            for inst in func.all_insts() {
                let Op::Call(callee) = func.op(inst) else { continue };
                if known.insert(callee) && !module.functions[callee].name.starts_with("llvm.") {
                    let mut declaration = Listing::default();
                    declaration.push_str("decl ");
                    self.signature(callee, &mut namer(), LineKind::Declaration, &mut declaration)?;
                    declaration.push_str(";\n");
                    self.text.append(&declaration);
                }
            }
            known.insert(id);
        }
        Ok(())
    }
}
