//! Runs the IR, one work-item at a time, and checks everything that it does.
//!
//! An item runs until it ends or needs the others: at a barrier, or at an operation of its group or sub-group.

mod access;
mod builtins;
mod code;
mod collective;
mod item;
mod memory;
mod races;
mod rounding;

use ir::{Diagnostic, Function, Initializer, Module, Result, SecondaryMap, Span, Symbol, Type, bail};
use rustc_hash::FxHashSet;

use crate::launch::write_bits;
use crate::{Argument, Launch, Outcome, Settings};
use code::{Cell, Code};
use item::{Item, Pause};
use memory::Memory;

/// An item lets the others run after this many instructions, in case it is waiting for one of them.
const TIME_SLICE: u64 = 100_000;

/// A ballot has a bit for each item.
const MAX_SUB_GROUP_SIZE: u32 = 64;

pub fn interpret(module: &Module, launch: &Launch, settings: &Settings<'_>) -> Outcome {
    let prepared = code::prepare(module);
    prepared.and_then(|module| Run::new(&module, launch, settings).map(Run::finish)).unwrap_or_else(Outcome::failure)
}

struct Run<'a> {
    module: &'a Module,
    launch: &'a Launch,
    settings: &'a Settings<'a>,
    kernel: ir::Func,
    /// What the kernel requires, or else what the settings say.
    sub_group_size: u32,
    code: std::rc::Rc<SecondaryMap<ir::Func, Code>>,
    memory: Memory,
    /// The kernel's parameters, cell by cell.
    arguments: Vec<Cell>,
    /// The arguments, in which images change in place, and the object that holds each buffer.
    args: Vec<(Argument, Option<u32>)>,
    /// Of the buffers behind pointers.
    addresses: Vec<u64>,
    group: [u32; 3],
    warned: FxHashSet<(Span, &'static str)>,
    outcome: Outcome,
}

impl<'a> Run<'a> {
    fn new(module: &'a Module, launch: &'a Launch, settings: &'a Settings<'a>) -> Result<Run<'a>> {
        let is_meant =
            |func: &Function| *func.name == launch.kernel || *func.name == format!("__OpenCL_{}_kernel", launch.kernel);
        let Some((kernel, func)) = module.definitions().find(|(_, func)| is_meant(func)) else {
            bail!(Span::NONE, "there is no kernel '{}'", launch.kernel);
        };
        launch.check(func.params.len(), func.attributes.required_group_size)?;
        let sub_group_size = func.attributes.required_sub_group_size.unwrap_or(settings.sub_group_size);
        if sub_group_size > MAX_SUB_GROUP_SIZE {
            bail!(
                func.span,
                "the interpreter runs sub-groups of up to {MAX_SUB_GROUP_SIZE} items, not {sub_group_size}"
            );
        }
        let mut memory = Memory::default();
        let globals = place_globals(module, &mut memory)?;
        let mut code = SecondaryMap::new();
        let reached = module.reachable_from([Symbol::Function(kernel)]).0;
        for (id, func) in module.definitions().filter(|&(id, _)| reached.contains(id)) {
            code[id] = Code::new(func, module, &globals)?;
        }
        let mut indirect = Vec::new();
        let placed = launch.place_buffers(|name, bytes| {
            let pointer =
                memory.allocate(format!("'{name}'"), ir::AddressSpace::Global, bytes.len() as u64, Some(&bytes))?;
            indirect.push((Argument::Buffer(Vec::new()), Some(pointer.object)));
            Ok(pointer.bits)
        })?;
        let (arguments, args, warned, outcome) = Default::default();
        let mut run = Run {
            module,
            launch,
            settings,
            kernel,
            sub_group_size,
            code: code.into(),
            memory,
            arguments,
            args,
            addresses: placed.addresses,
            group: [0; 3],
            warned,
            outcome,
        };
        for (index, argument) in placed.args.iter().enumerate() {
            run.pass_argument(func, index, argument)?;
        }
        run.args.extend(indirect.into_iter().rev());
        Ok(run)
    }

    fn pass_argument(&mut self, kernel: &Function, index: usize, argument: &Argument) -> Result {
        let param = &kernel.params[index];
        let types = &self.module.types;
        let ty = kernel.ty(param.value);
        let name = kernel.name_of(param.value).map_or_else(|| format!("argument {index}"), |name| format!("'{name}'"));
        let mut object = None;
        match (argument, param.by_value, ty) {
            (Argument::Buffer(bytes), None, Type::Ptr(space)) if space != ir::AddressSpace::Local => {
                let pointer = self.memory.allocate(name, space, bytes.len() as u64, Some(bytes))?;
                object = Some(pointer.object);
                self.arguments.push(pointer);
            }
            (&Argument::Local(size), None, Type::Ptr(space @ ir::AddressSpace::Local)) => {
                self.arguments.push(self.memory.allocate(name, space, size.into(), None)?);
            }
            (Argument::Value(bytes), pointee, _)
                if bytes.len() as u64 >= types.store_size(pointee.unwrap_or(ty)) && ty != Type::Sampler =>
            {
                let size = types.size(pointee.unwrap_or(ty)).max(bytes.len() as u64);
                let copy = self.memory.allocate(name, ir::AddressSpace::Constant, size, Some(bytes))?;
                let leaves = code::leaves(ty, types).into_iter().map(|leaf| self.memory.read(copy.object, 0, leaf));
                if pointee.is_some() { self.arguments.push(copy) } else { self.arguments.extend(leaves) }
            }
            (Argument::Image(_), _, Type::Image(_)) => self.arguments.push(Cell::defined(index as u64)),
            (&Argument::Sampler(bits), _, Type::Sampler | Type::I32) => self.arguments.push(Cell::defined(bits.into())),
            _ => bail!(kernel.span, "the launch does not give {name} the kind or size of argument that it takes"),
        }
        self.args.push((if object.is_some() { Argument::Buffer(Vec::new()) } else { argument.clone() }, object));
        Ok(())
    }

    fn finish(mut self) -> Outcome {
        let mut spare = Vec::new();
        let error = self.launch.groups().try_for_each(|(group, done)| {
            (self.settings.progress)(done);
            self.group = group;
            self.run_group(&mut spare)
        });
        self.outcome.diagnostics.extend(error.err());
        let contents = |(argument, object): (Argument, Option<u32>)| {
            object.map_or(argument, |object| Argument::Buffer(self.memory.take(object)))
        };
        let mut args: Vec<Argument> = self.args.into_iter().map(contents).collect();
        self.launch.neutralize_pointers(&mut args, &self.addresses);
        Outcome { args, ..self.outcome }
    }

    /// `spare` keeps the storage of items that have ended, for the next ones.
    fn run_group(&mut self, spare: &mut Vec<Item>) -> Result {
        self.memory.start_group(self.launch.group_items());
        let mut live = Vec::new();
        for index in 0..self.launch.group_items() {
            let mut item = spare.pop().unwrap_or_default();
            self.start(&mut item, index)?;
            self.resume(&mut item)?;
            if item.pause == Pause::Ended { spare.push(item) } else { live.push(item) }
        }
        while !live.is_empty() {
            self.resolve_collectives(&mut live)?;
            live.iter_mut().filter(|item| item.pause == Pause::Ready).try_for_each(|item| self.resume(item))?;
            spare.extend(live.extract_if(.., |item| item.pause == Pause::Ended));
        }
        Ok(())
    }

    fn in_item(&self, diagnostic: Diagnostic, item: u32) -> Diagnostic {
        diagnostic.with_note(Span::NONE, format!("in {}", self.launch.describe_item(self.group, item)))
    }

    /// Each kind of warning is given once for a place.
    fn warn(&mut self, kind: &'static str, span: Span, item: u32, diagnostic: impl FnOnce(&Self) -> Diagnostic) {
        if self.warned.insert((span, kind)) {
            self.outcome.is_undefined = true;
            let warning = self.in_item(diagnostic(self), item);
            self.outcome.diagnostics.push(warning);
        }
    }
}

fn place_globals(module: &Module, memory: &mut Memory) -> Result<SecondaryMap<ir::Global, Cell>> {
    let mut pointers: SecondaryMap<ir::Global, Cell> = SecondaryMap::new();
    for (id, global) in &module.globals {
        let contents = match &global.initializer {
            Initializer::Bytes { bytes, .. } => Some(&bytes[..]),
            // No target clears local memory.
            Initializer::Zero if global.space == ir::AddressSpace::Local => None,
            Initializer::Zero => Some(&[][..]),
            Initializer::Undef | Initializer::Imported => None,
        };
        let name = format!("'{}'", global.name.rsplit('.').find(|part| part.parse::<u32>().is_err()).unwrap_or(""));
        pointers[id] = memory.allocate(name, global.space, module.types.size(global.ty), contents)?;
    }
    for (id, global) in &module.globals {
        let Initializer::Bytes { addresses, .. } = &global.initializer else { continue };
        for fixup in addresses {
            let Symbol::Global(target) = fixup.target else { continue };
            // Every address fits in 32 bits.
            let place = &mut memory.bytes_mut(pointers[id].object)[fixup.offset as usize..][..4];
            write_bits(place, pointers[target].bits.wrapping_add_signed(fixup.addend));
        }
    }
    Ok(pointers)
}
