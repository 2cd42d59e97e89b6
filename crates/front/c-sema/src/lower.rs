//! Builds the IR: all that the program exports, and whatever that uses.

mod expression;
mod place;
mod statement;

use c_preprocess::report::Report;
use c_preprocess::token::{At, Tokens};
use cranelift_entity::SecondaryMap;
use ir::{
    AddressFixup, AddressSpace, Builder, Convention, Diagnostic, Extension, Func, Global, GlobalData, Linkage, Module,
    Name, PointerWidths, SsaBuilder, Type,
};
use rustc_hash::FxHashMap;

use crate::Settings;
use crate::program::{Body, FunctionId, Label, Program, StoredAddress, VariableId};
use crate::types::Ty;
use place::Place;

pub(crate) fn lower(mut program: Program, tokens: &Tokens, settings: &Settings, report: &mut Report<'_>) -> Module {
    let mut module = Module::new(PointerWidths::ALL_64);
    std::mem::swap(&mut module.types, &mut program.types.ir);
    let mut unit = Unit {
        program: &program,
        tokens,
        settings,
        module,
        functions: SecondaryMap::new(),
        globals: SecondaryMap::new(),
        places: SecondaryMap::new(),
        names: FxHashMap::default(),
        pending_functions: Vec::new(),
        pending_globals: Vec::new(),
        diagnostics: Vec::new(),
    };
    for (id, function) in &program.functions {
        if function.linkage == Linkage::External && function.body.is_some() {
            unit.function(id);
        }
    }
    for (id, variable) in &program.variables {
        if variable.linkage == Some(Linkage::External) && variable.is_defined {
            unit.global(id);
        }
    }
    unit.define_pending();
    for diagnostic in unit.diagnostics {
        if diagnostic.is_error() {
            report.error(diagnostic);
        } else {
            report.warn("return-type", diagnostic);
        }
    }
    unit.module
}

/// The module that is being built.
struct Unit<'a> {
    program: &'a Program,
    tokens: &'a Tokens,
    settings: &'a Settings,
    module: Module,
    functions: SecondaryMap<FunctionId, Option<Func>>,
    globals: SecondaryMap<VariableId, Option<Global>>,
    /// Of automatic variables, each in its own function.
    places: SecondaryMap<VariableId, Option<Place>>,
    /// How many symbols have asked for each name.
    names: FxHashMap<Name, u32>,
    pending_functions: Vec<FunctionId>,
    pending_globals: Vec<VariableId>,
    diagnostics: Vec<Diagnostic>,
}

/// The function that is being built.
struct Lowering<'a, 'u> {
    unit: &'u mut Unit<'a>,
    program: &'a Program,
    builder: Builder<'u>,
    ssa: SsaBuilder,
    labels: SecondaryMap<Label, Option<ir::Block>>,
    /// Where a struct is returned.
    result_address: Option<ir::Value>,
    /// For each open `Update`, the place that it has read, and what was there.
    updated: Vec<(Place, ir::Value)>,
    /// They open the entry block, and join it all at once at the end.
    allocas: Vec<ir::Value>,
    depth: u32,
}

impl Unit<'_> {
    fn unique_name(&mut self, name: Name) -> Name {
        let count = self.names.entry(name.clone()).and_modify(|count| *count += 1).or_insert(0);
        if *count == 0 { name } else { format!("{name}.{count}").into() }
    }

    /// Declares the function when it is first asked for. A struct goes in by a pointer, and out through one.
    fn function(&mut self, id: FunctionId) -> Func {
        if let Some(known) = self.functions[id] {
            return known;
        }
        let source = &self.program.functions[id];
        let types = &self.program.types;
        let symbols = &self.tokens.symbols;
        let returns_struct = source.result.is_aggregate();
        let result = if returns_struct { Type::Void } else { types.value_type(source.result) };
        let mut func = ir::Function::new(self.unique_name(symbols.name(source.name).clone()), result);
        func.convention = if source.is_kernel { Convention::Kernel } else { Convention::Function };
        func.linkage = if source.body.is_some() { source.linkage } else { Linkage::External };
        func.span = self.tokens.span(source.at);
        func.attributes = ir::Attributes { return_extension: extension(source.result), ..source.attributes.clone() };
        if returns_struct {
            let param = func.add_param(types.value_type(source.result));
            param.no_alias = true;
            param.align = Some(types.layout(source.result).align);
        }
        for &ty in &source.params {
            let param = func.add_param(types.value_type(ty.ty));
            param.extension = extension(ty.ty);
            param.no_alias = ty.is_restrict && matches!(ty.ty, Ty::Pointer(_));
            if ty.ty.is_aggregate() {
                param.by_value = Some(types.layout(ty.ty).stored);
                param.align = Some(types.layout(ty.ty).align);
            }
            if source.is_kernel {
                let pointee = types.pointee(ty.ty);
                param.align = pointee.map(|pointee| types.align(pointee)).or(param.align);
                param.read_only = pointee.is_some_and(|pointee| pointee.space == Some(AddressSpace::Constant));
                param.declared = Some(types.declared(ty.ty, symbols).into());
            }
        }
        let func = self.module.functions.push(func);
        self.functions[id] = Some(func);
        self.pending_functions.push(id);
        func
    }

    /// Declares the global that holds a variable, when it is first asked for.
    fn global(&mut self, id: VariableId) -> Global {
        if let Some(known) = self.globals[id] {
            return known;
        }
        let variable = &self.program.variables[id];
        let symbols = &self.tokens.symbols;
        let linkage = variable.linkage.unwrap_or(Linkage::Internal);
        let name = match (variable.name, variable.owner.filter(|_| linkage == Linkage::Internal)) {
            (Some(name), None) => symbols.name(name).clone(),
            (Some(name), Some(owner)) => {
                format!("{}.{}", symbols.name(self.program.functions[owner].name), symbols.name(name)).into()
            }
            (None, _) => ".str".into(),
        };
        // An automatic variable's global holds its initial value.
        let space = variable.linkage.and(variable.ty.space).unwrap_or(AddressSpace::Constant);
        let data = GlobalData {
            name: self.unique_name(name),
            ty: self.program.types.layout(variable.ty.ty).stored,
            space,
            align: self.program.types.align(variable.ty),
            linkage,
            is_constant: space == AddressSpace::Constant || variable.ty.is_const && space == AddressSpace::Global,
            initializer: match space {
                _ if !variable.is_defined => ir::Initializer::Imported,
                AddressSpace::Local => ir::Initializer::Undef,
                _ => ir::Initializer::Zero,
            },
            span: self.tokens.span(variable.at),
        };
        let global = self.module.globals.push(data);
        self.globals[id] = Some(global);
        self.pending_globals.push(id);
        global
    }

    fn define_pending(&mut self) {
        let program = self.program;
        let mut next = 0;
        while let Some(&id) = self.pending_functions.get(next) {
            next += 1;
            if let Some(body) = &program.functions[id].body {
                self.define_function(id, body);
            }
        }
        while let Some(id) = self.pending_globals.pop() {
            let Some(image) = &program.variables[id].image else { continue };
            let fixup = |&StoredAddress { offset, target, addend }| AddressFixup {
                offset,
                target: ir::Symbol::Global(self.global(target)),
                addend,
            };
            let addresses: Vec<AddressFixup> = image.addresses.iter().map(fixup).collect();
            if !addresses.is_empty() || image.bytes.iter().any(|&byte| byte != 0) {
                let global = self.global(id);
                self.module.globals[global].initializer =
                    ir::Initializer::Bytes { bytes: image.bytes[..].into(), addresses };
            }
        }
    }

    fn define_function(&mut self, id: FunctionId, body: &Body) {
        let handle = self.function(id);
        let program = self.program;
        let stand_in = ir::Function::new(self.module.functions[handle].name.clone(), Type::Void);
        let mut func = std::mem::replace(&mut self.module.functions[handle], stand_in);
        let entry = func.add_block(Some("entry".into()));
        let span = func.span;
        let result_address = program.functions[id].result.is_aggregate().then(|| func.params[0].value);
        let mut lowering = Lowering {
            unit: self,
            program,
            builder: Builder::new(&mut func, entry, span),
            ssa: SsaBuilder::default(),
            labels: SecondaryMap::new(),
            result_address,
            updated: Vec::new(),
            allocas: Vec::new(),
            depth: 0,
        };
        let last = lowering.body(body);
        lowering.builder.blocks[entry].insts.splice(..0, lowering.allocas);
        lowering.ssa.finish(&mut func);
        if program.functions[id].result != Ty::Void && func.layout.contains(&last) {
            let message = format!("non-void function '{}' does not return a value in all control paths", func.name);
            self.diagnostics.push(Diagnostic::warning(self.tokens.span(body.end), message));
        }
        self.module.functions[handle] = func;
    }
}

fn extension(ty: Ty) -> Extension {
    match ty.number().filter(|number| ty.is_integer() && number.scalar.bits() < 32) {
        Some(number) if number.scalar.is_signed() => Extension::Sign,
        Some(_) => Extension::Zero,
        None => Extension::None,
    }
}

impl Lowering<'_, '_> {
    /// New instructions belong to this token.
    fn locate(&mut self, at: At) {
        self.builder.span = self.unit.tokens.span(at);
    }

    fn name_of(&self, variable: VariableId) -> Option<Name> {
        self.program.variables[variable].name.map(|name| self.unit.tokens.symbols.name(name).clone())
    }

    /// A block that joins the layout when it is entered, so that blocks stand in the order of the source.
    fn new_block(&mut self, name: &str) -> ir::Block {
        self.builder.blocks.push(ir::BlockData { name: Some(name.into()), ..Default::default() })
    }

    fn enter(&mut self, block: ir::Block) {
        self.builder.layout.push(block);
        self.builder.block = block;
    }

    /// Goes on in a block that the current one runs into.
    fn fall_into(&mut self, block: ir::Block) {
        self.builder.jump(block);
        self.enter(block);
    }
}
