//! Writes a legal module. This file has its outline: variables, functions and entry points.

mod arithmetic;
mod atomics;
mod constants;
mod groups;
mod images;
mod instructions;
mod intrinsics;
mod memory;
mod pointers;
mod types;

use cranelift_entity::SecondaryMap;
use ir::listing::LineKind;
use ir::{
    AddressSpace, Align, BinaryOp, Block, Convention, EntitySet, Extension, Flags, Func, Function, Global, Initializer,
    Inlining, Linkage, Listing, Module, Op, Param, Result, Symbol, Type, Value,
};
use rustc_hash::FxHashMap;

pub(crate) use self::atomics::atomic_opcode;
pub(crate) use self::groups::is_uniform_group_operation;
pub(crate) use self::intrinsics::is_native;
use crate::Options;
use crate::layout::Layout;
use crate::opcodes::Opcode;
use crate::pairs::Pairs;
use crate::pointees::Pointees;
use crate::writer::{Id, Operand, OperandList, Section, Writer, operands};

pub(crate) fn emit(mut module: Module, options: &Options) -> Result<Listing> {
    let mut layout = Layout::default();
    let global_types = constants::global_types(&mut module, &mut layout);
    let pointees = Pointees::infer(&mut module, &global_types, &mut layout);
    let mut emitter = Emitter {
        module: &module,
        pointees: &pointees,
        global_types,
        is_1_0: options.version == Some((1, 0)),
        has_1_4: options.version >= Some((1, 4)),
        has_read_write_images: module.has_read_write_images(),
        out: Writer::new(),
        types: FxHashMap::default(),
        declarations: FxHashMap::default(),
        functions: SecondaryMap::new(),
        globals: SecondaryMap::new(),
        built_ins: Vec::new(),
        inputs: SecondaryMap::new(),
        library: None,
        late_constants: EntitySet::new(),
    };
    emitter.module();
    emitter.out.finish(options.version)
}

struct Emitter<'m> {
    module: &'m Module,
    pointees: &'m Pointees,
    global_types: SecondaryMap<Global, Option<Type>>,
    /// Only this version can reach an OpenCL 1.2 device, which takes one scope and order for barriers and one for atomics.
    is_1_0: bool,
    has_1_4: bool,
    has_read_write_images: bool,
    out: Writer,
    /// Keyed by a type and, for a pointer, its pointee.
    types: FxHashMap<(Type, Type), Id>,
    /// Constants and the other types, keyed by their opcode and operands.
    declarations: FxHashMap<(Opcode, smallvec::SmallVec<[u64; 4]>), Id>,
    functions: SecondaryMap<Func, Option<Id>>,
    globals: SecondaryMap<Global, Option<Id>>,
    built_ins: Vec<(&'static str, Id)>,
    /// The built-in variables that each function reads.
    inputs: SecondaryMap<Func, Vec<Id>>,
    library: Option<Id>,
    /// The constants that are only known when the module is loaded.
    late_constants: EntitySet<Id>,
}

/// The state of one function's emission.
struct Body<'e, 'm> {
    emitter: &'e mut Emitter<'m>,
    id: Func,
    func: &'m Function,
    values: SecondaryMap<Value, Option<Id>>,
    labels: SecondaryMap<Block, Option<Id>>,
    block: Block,
    pairs: Pairs,
    /// A pointer with another pointee, as far as a block has made one. Phis reserve theirs in advance.
    casts: FxHashMap<(Block, Value, Type), Id>,
    /// The casts that a block owes to the phis after it.
    owed_casts: SecondaryMap<Block, Vec<(Value, Type, Id)>>,
    phi_operands: FxHashMap<(Value, Block), Id>,
    /// The built-in variables that this block has loaded, with their values.
    loaded: Vec<(Id, Id)>,
}

impl Emitter<'_> {
    fn module(&mut self) {
        let module = self.module;
        self.out.require("Addresses");
        self.out.require("Kernel");
        // Functions choose their names first.
        let roots = module.definitions().map(|(id, _)| Symbol::Function(id));
        let exported = module.globals.iter().filter(|(_, data)| is_exported(data));
        let (functions, globals) = module.reachable_from(roots.chain(exported.map(|(id, _)| Symbol::Global(id))));
        let functions = || module.functions.iter().filter(|&(id, _)| functions.contains(id));
        for (id, func) in functions() {
            let symbol = self.named_id(&func.name);
            self.out.make_symbol(symbol);
            self.functions[id] = Some(symbol);
        }
        self.variables(&globals);
        for has_body in [false, true] {
            functions().filter(|(_, func)| func.has_body() == has_body).for_each(|(id, _)| self.function(id));
        }
        let addressing = if module.types.pointers().global == 32 { "Physical32" } else { "Physical64" };
        self.out.write(Section::Imports, None, Opcode::MemoryModel, operands![addressing, "OpenCL"]);
        module.kernels().for_each(|(id, _)| self.entry_point(id));
        if module.kernels().next().is_none() {
            self.out.require("Linkage");
        }
    }

    /// An id whose name survives assembly.
    fn named_id(&mut self, name: &str) -> Id {
        let id = self.out.new_id(Some(name));
        self.out.write(Section::Names, None, Opcode::Name, operands![id, Operand::Quoted(name)]);
        id
    }

    /// Imports `OpenCL.std`.
    fn library(&mut self) -> Id {
        *self.library.get_or_insert_with(|| {
            let id = self.out.new_id(Some("std"));
            self.out.write(Section::Imports, Some(id), Opcode::ExtInstImport, &[Operand::Quoted("OpenCL.std")]);
            id
        })
    }

    fn decorate(&mut self, operands: &[Operand<'_>]) {
        self.out.write(Section::Decorations, None, Opcode::Decorate, operands);
    }

    fn link(&mut self, id: Id, name: &str, is_import: bool) {
        self.out.require("Linkage");
        let direction = if is_import { "Import" } else { "Export" };
        self.decorate(operands![id, "LinkageAttributes", Operand::Quoted(name), direction]);
    }

    fn align(&mut self, variable: Id, ty: Type, align: Align) {
        if align > self.module.types.align(ty) {
            self.decorate(operands![variable, "Alignment", align.bytes().min(memory::MAX_ALIGN)]);
        }
    }

    /// Declares each variable after those whose addresses it holds.
    fn variables(&mut self, used: &EntitySet<Global>) {
        let module = self.module;
        let mut started = EntitySet::new();
        let mut pending: Vec<Global> = module.globals.keys().rev().filter(|&global| used.contains(global)).collect();
        while let Some(&global) = pending.last() {
            if !started.insert(global) {
                pending.pop();
                if self.globals[global].is_none() {
                    self.variable(global);
                }
            } else if let Initializer::Bytes { addresses, .. } = &module.globals[global].initializer {
                pending.extend(addresses.iter().filter_map(|fixup| match fixup.target {
                    Symbol::Global(target) if !started.contains(target) => Some(target),
                    _ => None,
                }));
            }
        }
    }

    fn variable(&mut self, global: Global) {
        let data = &self.module.globals[global];
        self.out.span = data.span;
        let ty = self.global_types[global].expect("every variable has a type");
        let pointer = self.pointer_type(data.space, ty);
        let mut operands = OperandList::from_slice(operands![pointer, types::storage_class(data.space)]);
        match &data.initializer {
            Initializer::Bytes { bytes, addresses } => {
                operands.push(self.constant_at(ty, bytes, 0, addresses).into());
            }
            Initializer::Zero if data.space != AddressSpace::Local => operands.push(self.scalar(ty, 0).into()),
            _ => {}
        }
        let id = self.named_id(&data.name);
        self.out.make_symbol(id);
        self.globals[global] = Some(id);
        self.out.write(Section::Globals, Some(id), Opcode::Variable, &operands);
        self.align(id, ty, data.align);
        if data.is_constant {
            self.decorate(operands![id, "Constant"]);
        }
        if is_exported(data) || data.initializer == Initializer::Imported {
            self.link(id, &data.name, data.initializer == Initializer::Imported);
        }
    }

    fn function(&mut self, id: Func) {
        let func = &self.module.functions[id];
        let function = self.functions[id].expect("a function that is written has an id");
        self.out.span = func.span;
        if !func.has_body() || func.convention != Convention::Kernel && func.linkage != Linkage::Internal {
            self.link(function, &func.name, !func.has_body());
        }
        let mut signature = vec![self.value_type(func.result, self.pointees.of_result(id))];
        for param in &func.params {
            signature.push(self.value_type(func.ty(param.value), self.pointees.of(id, param.value)));
        }
        let function_type = self.declare(Opcode::TypeFunction, &signature, &|_| format!("fn_{}", func.name));
        let control = match func.attributes.inlining {
            Inlining::Allowed => "None",
            Inlining::Always => "Inline",
            Inlining::Never => "DontInline",
        };
        self.out.blank_line();
        let definition = LineKind::Function { is_entry_point: func.is_entry_point() };
        self.out.function_kind = if func.has_body() { definition } else { LineKind::Declaration };
        self.out.write(
            Section::Code,
            Some(function),
            Opcode::Function,
            operands![signature[0], control, function_type],
        );
        let mut values = SecondaryMap::with_capacity(func.value_count());
        for (param, &ty) in func.params.iter().zip(&signature[1..]) {
            values[param.value] = Some(self.parameter(func, param, ty));
        }
        if func.has_body() {
            let mut body = Body {
                emitter: self,
                id,
                func,
                values,
                labels: SecondaryMap::new(),
                block: func.entry(),
                pairs: Pairs::find(func),
                casts: FxHashMap::default(),
                owed_casts: SecondaryMap::new(),
                phi_operands: FxHashMap::default(),
                loaded: Vec::new(),
            };
            body.blocks();
        }
        self.out.span = func.span;
        self.out.write(Section::Code, None, Opcode::FunctionEnd, &[]);
    }

    fn parameter(&mut self, func: &Function, param: &Param, ty: Id) -> Id {
        let id = match func.name_of(param.value) {
            Some(name) => self.named_id(name),
            None => self.out.new_id(None),
        };
        self.out.write(Section::Code, Some(id), Opcode::FunctionParameter, operands![ty]);
        let is_pointer = matches!(func.ty(param.value), Type::Ptr(_));
        let is_narrow = matches!(func.ty(param.value), Type::I8 | Type::I16);
        let attributes = [
            ("ByVal", param.by_value.is_some()),
            ("NoAlias", is_pointer && param.no_alias),
            ("NoWrite", is_pointer && param.read_only),
            ("Zext", is_narrow && param.extension == Extension::Zero),
            ("Sext", is_narrow && param.extension == Extension::Sign),
        ];
        for (attribute, _) in attributes.into_iter().filter(|&(_, applies)| applies) {
            self.decorate(operands![id, "FuncParamAttr", attribute]);
        }
        if let (Some(align), Some(_)) = (param.align, param.by_value) {
            self.decorate(operands![id, "Alignment", align.bytes()]);
        }
        id
    }

    fn entry_point(&mut self, kernel: Func) {
        let (module, function) = (self.module, self.functions[kernel].expect("a kernel has an id"));
        let (functions, globals) = module.reachable_from([Symbol::Function(kernel)]);
        let func = &module.functions[kernel];
        let mut operands = OperandList::from_slice(operands!["Kernel", function, Operand::Quoted(&func.name)]);
        for &(_, variable) in &self.built_ins {
            if functions.iter().any(|id| self.inputs[id].contains(&variable)) {
                operands.push(variable.into());
            }
        }
        if self.has_1_4 {
            operands.extend(globals.iter().filter_map(|global| self.globals[global]).map(Operand::from));
        }
        self.out.write(Section::EntryPoints, None, Opcode::EntryPoint, &operands);
        if let Some([x, y, z]) = func.attributes.required_group_size.map(|size| size.map(u64::from)) {
            self.out.write(Section::Modes, None, Opcode::ExecutionMode, operands![function, "LocalSize", x, y, z]);
        }
        if let Some(size) = func.attributes.required_sub_group_size {
            self.out.span = func.span;
            self.out.require("SubgroupDispatch");
            if self.is_1_0 {
                self.out.refuse("'intel_reqd_sub_group_size' needs SPIR-V 1.1".into());
            }
            self.out.write(
                Section::Modes,
                None,
                Opcode::ExecutionMode,
                operands![function, "SubgroupSize", u64::from(size)],
            );
        }
        if functions.iter().any(|id| forbids_contraction(&module.functions[id])) {
            self.out.write(Section::Modes, None, Opcode::ExecutionMode, operands![function, "ContractionOff"]);
        }
    }
}

fn is_exported(data: &ir::GlobalData) -> bool {
    data.linkage != Linkage::Internal && data.space != AddressSpace::Local && data.initializer != Initializer::Imported
}

/// SPIR-V lets a device fuse any product into a sum, unless the kernel says otherwise. The device may find the two
/// across negations, lanes, memory and calls, so either one is enough.
fn forbids_contraction(func: &Function) -> bool {
    func.all_insts().any(|inst| {
        matches!(func.op(inst), Op::Binary(BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul))
            && !func.flags(inst).contains(Flags::CONTRACT)
    })
}
