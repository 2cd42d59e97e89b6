//! Signatures, and passing values through the kernarg and arg segments.

use ir::listing::{LineKind, Role};
use ir::{
    AddressSpace, Align, Convention, Func, Function, Initializer, Listing, Namer, Param, Result, Symbol, Type, Value,
};

use super::Selector;
use super::declarations::ModuleScope;
use super::memory::Place;
use super::operands::{Held, Typed};
use crate::machine::{Address, Operand, Segment};
use crate::opcodes::Opcode;
use crate::{CYCLE_COUNTER, PRINTF_BUFFER};

/// What an OpenCL runtime passes to every kernel, before its own arguments.
const HIDDEN_ARGUMENTS: [&str; 6] = [
    "__global_offset_0",
    "__global_offset_1",
    "__global_offset_2",
    "__printf_buffer",
    "__vqueue_pointer",
    "__aqlwrap_pointer",
];
const PRINTF_BUFFER_INDEX: u64 = 3;
/// Arguments are copied without a loop.
const MAX_ARGUMENT_BYTES: u64 = 1 << 16;

/// The variables of a signature.
#[derive(Default)]
pub(super) struct Frame {
    hidden: Vec<Argument>,
    params: Vec<Argument>,
    result: Option<Argument>,
}

struct Argument {
    place: Place,
    name: String,
    declaration: String,
}

impl ModuleScope<'_> {
    fn frame(&mut self, func: &Function, segment: Segment, namer: &mut Namer) -> Result<Frame> {
        let mut declare = |name: &str, ty: Type, align: Option<Align>| {
            let types = &self.module.types;
            if types.size(ty) > MAX_ARGUMENT_BYTES {
                ir::bail!(func.span, "an argument of '{}' is larger than {MAX_ARGUMENT_BYTES} bytes", func.name);
            }
            let natural = if ty.is_aggregate() || ty.is_vector() {
                types.align(ty)
            } else {
                Align::of((self.stored_bits(ty) / 8).into())
            };
            let (name, align) = (namer.identifier("%", name), align.map_or(natural, |align| align.max(natural)));
            let (variable, declaration) = self.declare(name.clone(), segment, ty, align, func.span)?;
            Ok(Argument { place: Place { segment, address: Address::of(variable), align }, name, declaration })
        };
        let hidden = if segment == Segment::Kernarg { &HIDDEN_ARGUMENTS[..] } else { &[] };
        let hidden =
            hidden.iter().map(|name| declare(name, Type::Ptr(AddressSpace::Global), None)).collect::<Result<_>>()?;
        let param = |param: &Param| {
            let name = func.name_of(param.value).map_or("arg", |name| name);
            declare(name, param.by_value.unwrap_or(func.ty(param.value)), param.by_value.and(param.align))
        };
        let params = func.params.iter().map(param).collect::<Result<_>>()?;
        let result = (func.result != Type::Void).then(|| declare("ret", func.result, None)).transpose()?;
        Ok(Frame { hidden, params, result })
    }

    /// Writes a function's signature, as a line of this kind and one for each argument. Returns its variables.
    pub(super) fn signature(
        &mut self,
        id: Func,
        namer: &mut Namer,
        kind: LineKind,
        out: &mut Listing,
    ) -> Result<Frame> {
        let func = &self.module.functions[id];
        let is_kernel = func.convention == Convention::Kernel;
        let frame = self.frame(func, if is_kernel { Segment::Kernarg } else { Segment::Arg }, namer)?;
        let linkage = if func.linkage == ir::Linkage::Internal && func.has_body() { "" } else { "prog " };
        out.describe(kind, func.span);
        out.extend([linkage, if is_kernel { "kernel &" } else { "function &" }]);
        out.push_as(Role::Title, &self.function_names[id][1..]);
        if !is_kernel {
            write!(out, "({})", frame.result.as_ref().map_or("", |result| &result.declaration));
        }
        out.push('(');
        for (index, argument) in frame.hidden.iter().chain(&frame.params).enumerate() {
            out.push_str(if index == 0 { "\n\t" } else { ",\n\t" });
            out.set_kind(if index < frame.hidden.len() { LineKind::Directive } else { LineKind::Declaration });
            if is_kernel {
                push_declaration(out, &argument.declaration, &argument.name);
            } else {
                out.push_str(&argument.declaration);
            }
        }
        out.push(')');
        Ok(frame)
    }
}

/// Writes the declaration of a variable whose name is free to choose.
pub(super) fn push_declaration(out: &mut Listing, declaration: &str, name: &str) {
    let (ty, dimension) = declaration.split_once(name).expect("a declaration has its variable's name");
    out.push_str(ty);
    out.push_as(Role::Defines, name);
    out.push_str(dimension);
}

impl Selector<'_, '_> {
    /// Opens the function, and loads the arguments that it uses.
    pub(super) fn enter(&mut self) -> Result {
        let func = self.func;
        self.head.push('\n');
        let kind = LineKind::Function { is_entry_point: func.is_entry_point() };
        let frame = self.scope.signature(self.id, &mut self.locals, kind, &mut self.head)?;
        self.head.push('\n');
        self.head.set_kind(LineKind::Declaration);
        self.head.push_str("{\n");
        if func.convention == Convention::Kernel {
            match (func.attributes.required_group_size, func.attributes.max_group_size) {
                (Some([x, y, z]), _) => writeln!(self.head, "\trequiredworkgroupsize {x}, {y}, {z};"),
                (_, Some(size @ 1..)) => writeln!(self.head, "\tmaxflatworkgroupsize {size};"),
                _ => {}
            }
            self.write_address_tables()?;
        }
        for (param, &Argument { place, .. }) in func.params.iter().zip(&frame.params) {
            if param.by_value.is_some() {
                self.held[param.value] = Some(Held::Place(place.address));
            } else if self.use_counts[param.value] > 0 {
                self.span = func.blame(param.value);
                let is_signed = self.sign_extended.contains(param.value);
                self.held[param.value] = Some(self.load(place, func.ty(param.value), is_signed)?);
            }
        }
        self.frame = frame;
        Ok(())
    }

    /// No initialiser can hold an address, so a kernel writes those of the constants that it uses.
    /// Every work-item stores the same values, before it reads any.
    fn write_address_tables(&mut self) -> Result {
        let module = self.scope.module;
        if !self.scope.has_address_tables {
            return Ok(());
        }
        let (_, globals) = module.reachable_from([Symbol::Function(self.id)]);
        for global in globals.iter().filter(|&global| module.globals[global].space == AddressSpace::Constant) {
            let Initializer::Bytes { addresses, .. } = &module.globals[global].initializer else { continue };
            let address = Address::of(self.scope.variable_of(global));
            let table = Place { segment: Segment::Global, address, align: module.globals[global].align };
            for fixup in addresses {
                let Symbol::Global(target) = fixup.target else { continue };
                let address = Address::of(self.scope.variable_of(target)).plus(fixup.addend as u64);
                self.store(table.plus(fixup.offset), Type::Ptr(module.globals[target].space), &Held::Place(address))?;
            }
        }
        Ok(())
    }

    pub(super) fn leave(&mut self, result: Option<Value>) -> Result {
        if let (Some(value), Some(&Argument { place, .. })) = (result, self.frame.result.as_ref()) {
            let held = self.hold(value);
            self.store(place, self.func.result, &held)?;
        }
        self.push(Opcode::Ret, "", 0, &[]);
        Ok(())
    }

    /// One of [`HIDDEN_ARGUMENTS`], or its low half. A function finds them through the kernel's address for them.
    pub(super) fn hidden_argument(&mut self, index: u64, ty: Type) -> Result<Operand> {
        let width = self.scope.address_width(Segment::Kernarg);
        let place = self.frame.hidden.get(index as usize).map(|argument| argument.place).unwrap_or_else(|| {
            let (register, bytes) =
                (self.produce(Opcode::KernargBase, format!("_u{width}"), width, &[]).register(), u64::from(width) / 8);
            let address = Address { register, ..Address::default() }.plus(index * bytes);
            Place { segment: Segment::Kernarg, address, align: Align::of(bytes) }
        });
        let bits = self.width(ty).min(width);
        let value = self.load(place, Type::Int(bits as u16), false)?;
        let value = self.materialize(&value, ty);
        Ok(self.resize(value, bits, self.width(ty)))
    }

    pub(super) fn call(&mut self, inst: Value, id: Func) -> Result<Option<Held>> {
        let callee = &self.scope.module.functions[id];
        match (&*callee.name, callee.result) {
            (PRINTF_BUFFER, ty @ Type::Ptr(_)) => {
                return Ok(Some(Held::Scalar(self.hidden_argument(PRINTF_BUFFER_INDEX, ty)?)));
            }
            (CYCLE_COUNTER, Type::I64) => {
                return Ok(Some(Held::Scalar(self.compute(Opcode::Clock, Typed('u', 64), &[]))));
            }
            (name, _) if name.starts_with("llvm.") => ir::bail!(self.span, "'{name}' is declared with the wrong type"),
            _ => {}
        }
        let frame = self.scope.frame(callee, Segment::Arg, &mut self.locals)?;
        self.push(Opcode::Text, "{", 0, &[]);
        for argument in frame.result.iter().chain(&frame.params) {
            self.push(Opcode::Text, format!("{};", argument.declaration), 0, &[]);
        }
        for ((&value, param), argument) in self.func.args(inst).iter().zip(&callee.params).zip(&frame.params) {
            if let Some(ty) = param.by_value {
                let source = self.place(value, param.align.unwrap_or(self.scope.module.types.align(ty)));
                self.copy(argument.place, source, self.scope.module.types.size(ty))?;
            } else {
                let held = self.hold(value);
                self.store(argument.place, self.func.ty(value), &held)?;
            }
        }
        let names: Vec<&str> = frame.params.iter().map(|argument| &*argument.name).collect();
        let result = frame.result.as_ref().map_or("", |result| &result.name);
        self.push(
            Opcode::Call,
            format!("\t{} ({result}) ({})", self.scope.function_names[id], names.join(", ")),
            0,
            &[],
        );
        let result = frame.result.filter(|_| self.use_counts[inst] > 0);
        let result = result.map(|result| self.load(result.place, callee.result, self.sign_extended.contains(inst)));
        self.push(Opcode::Text, "}", 0, &[]);
        result.transpose()
    }

    fn copy(&mut self, to: Place, from: Place, size: u64) -> Result {
        let word_bytes = to.align.min(from.align).at_offset(size).bytes().min(8);
        for offset in (0..size).step_by(4 * word_bytes as usize) {
            let ty = Type::Int(8 * word_bytes as u16).by(((size - offset) / word_bytes).min(4) as u16);
            let words = self.load(from.plus(offset), ty, false)?;
            self.store(to.plus(offset), ty, &words)?;
        }
        Ok(())
    }
}
