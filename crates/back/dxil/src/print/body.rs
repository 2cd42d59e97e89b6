//! The blocks and instructions of the entry function.

use cranelift_entity::SecondaryMap;
use ir::listing::{Control, LineKind, Role};
use ir::{AddressSpace, BinaryOp, Block, Flags, Function, Global, Listing, Module, Op, Span, Type, Value};
use rustc_hash::FxHashMap;

use super::namer;
use super::spelling::{Literal, Spelled};
use crate::operations;
use crate::shader::Shader;

pub(super) fn print(shader: &Shader, globals: &FxHashMap<Global, String>, out: &mut Listing) {
    let func = shader.func();
    let (mut namer, mut next_number) = (namer(), 0..);
    let (mut names, mut labels) = (SecondaryMap::with_capacity(func.value_count()), SecondaryMap::new());
    let mut edges = FxHashMap::default();
    for (index, &block) in func.layout.iter().enumerate() {
        let name = func.blocks[block].name.as_deref().map_or_else(|| format!("bb{index}"), str::to_owned);
        labels[block] = namer.identifier("%", &name);
        for &inst in func.insts(block).iter().filter(|&&inst| func.ty(inst) != Type::Void) {
            // Numbers must come in order, and a `cmpxchg` is written as two instructions.
            let name =
                func.name_of(inst).map(|name| &**name).or(matches!(func.op(inst), Op::CmpXchg(_)).then_some("old"));
            names[inst] = name
                .map_or_else(|| format!("%{}", next_number.next().unwrap_or(0u32)), |name| namer.identifier("%", name));
        }
        if func.successors(block).len() > 1 {
            func.successors(block).iter().for_each(|&target| *edges.entry((block, target)).or_insert(0) += 1);
        }
    }
    let mut printer = Printer { module: &shader.module, func, globals, names, labels, edges, out };
    for &block in &func.layout {
        printer.out.describe(LineKind::Label, Span::NONE);
        printer.out.push_str(if block == func.entry() { "" } else { "\n" });
        printer.out.push_as(Role::Defines, &printer.labels[block][1..]);
        printer.out.push_str(":\n");
        func.insts(block).iter().for_each(|&inst| printer.instruction(block, inst));
    }
}

struct Printer<'a> {
    module: &'a Module,
    func: &'a Function,
    globals: &'a FxHashMap<Global, String>,
    names: SecondaryMap<Value, String>,
    labels: SecondaryMap<Block, String>,
    /// How often a branch names a target. LLVM's phis repeat a value for each.
    edges: FxHashMap<(Block, Block), u32>,
    out: &'a mut Listing,
}

impl Printer<'_> {
    fn instruction(&mut self, block: Block, inst: Value) {
        let (func, types) = (self.func, &self.module.types);
        let (op, args, ty) = (func.op(inst), func.args(inst), Spelled(func.ty(inst), types));
        let control = if op.is_terminator() { Control::Leaves } else { Control::Continues };
        self.out.describe(LineKind::Instruction(control), func.blame(inst));
        self.out.push_str("  ");
        if func.ty(inst) != Type::Void {
            self.name(Role::Defines, inst);
            self.out.push_str(if let Op::CmpXchg(_) = op { "-pair = " } else { " = " });
        }
        match op {
            Op::Binary(op) => {
                write!(self.out, "{}{} ", op.keyword(), binary_flags(op, func.flags(inst)));
                self.pair(args);
            }
            Op::ICmp(predicate) => {
                write!(self.out, "icmp {} ", predicate.keyword());
                self.pair(args);
            }
            Op::FCmp(predicate) => {
                write!(self.out, "fcmp{} {} ", binary_flags(BinaryOp::FSub, func.flags(inst)), predicate.keyword());
                self.pair(args);
            }
            Op::Cast(op) => {
                self.listed(op.keyword(), args);
                write!(self.out, " to {ty}");
            }
            Op::Select => self.listed("select", args),
            Op::Phi => self.phi(block, inst),
            Op::ExtractValue(index) => {
                self.listed("extractvalue", args);
                write!(self.out, ", {index}");
            }
            Op::Alloca(array, align) => write!(self.out, "alloca {}, align {}", Spelled(array, types), align.bytes()),
            Op::Gep(array) => self.listed(&format!("getelementptr {},", Spelled(array, types)), args),
            Op::Load(access) | Op::Store(access) => {
                self.listed(&if let Op::Load(_) = op { format!("load {ty},") } else { "store".into() }, args);
                write!(self.out, ", align {}", access.align.bytes());
            }
            Op::AtomicRmw(operation, _) => {
                self.listed(&format!("atomicrmw {}", operation.keyword()), args);
                self.out.push_str(" seq_cst");
            }
            Op::CmpXchg(_) => {
                self.listed("cmpxchg", args);
                self.out.push_str(" seq_cst seq_cst\n  ");
                self.name(Role::Defines, inst);
                write!(self.out, " = extractvalue {{ {ty}, i1 }} ");
                self.name(Role::Uses, inst);
                self.out.push_str("-pair, 0");
            }
            Op::Call(callee) => {
                write!(self.out, "call {ty} @{}(", self.module.functions[callee].name);
                self.list(args);
                self.out.push_str(if is_precise_call(func, inst) { "), !dx.precise !0" } else { ")" });
                let start = self.out.position();
                self.out.extend(["  ; ", operations::name_of(func.constant_arg(inst, 0)).unwrap_or_default()]);
                self.out.record(Role::Remark, start, None);
            }
            op if op.is_terminator() => self.terminator(inst),
            op => unreachable!("{op:?} is gone after lowering"),
        }
        self.out.push('\n');
    }

    fn phi(&mut self, block: Block, phi: Value) {
        write!(self.out, "phi {}", Spelled(self.func.ty(phi), &self.module.types));
        let mut separator = " [ ";
        for (from, value) in self.func.incoming(phi) {
            for _ in 0..self.edges.get(&(from, block)).copied().unwrap_or(1) {
                self.out.push_str(std::mem::replace(&mut separator, ", [ "));
                self.value(value);
                self.label(", ", Role::Uses, from);
                self.out.push_str(" ]");
            }
        }
    }

    fn terminator(&mut self, inst: Value) {
        let (args, targets) = (self.func.args(inst), self.func.targets(inst));
        match self.func.op(inst) {
            Op::Jump => self.label("br label ", Role::Targets, targets[0]),
            Op::Branch => {
                self.listed("br", args);
                self.label(", label ", Role::Targets, targets[0]);
                self.label(", label ", Role::Targets, targets[1]);
            }
            Op::Switch => {
                self.listed("switch", &args[..1]);
                self.label(", label ", Role::Targets, targets[0]);
                self.out.push_str(" [\n");
                for (&case, &target) in args.iter().zip(targets).skip(1) {
                    self.listed("   ", &[case]);
                    self.label(", label ", Role::Targets, target);
                    self.out.push('\n');
                }
                self.out.push_str("  ]");
            }
            _ => self.out.push_str("ret void"),
        }
    }

    /// A label is defined without its `%`, so no name is recorded with one.
    fn label(&mut self, before: &str, role: Role, block: Block) {
        self.out.extend([before, "%"]);
        self.out.push_as(role, &self.labels[block][1..]);
    }

    fn name(&mut self, role: Role, value: Value) {
        self.out.push('%');
        self.out.push_as(role, &self.names[value][1..]);
    }

    fn pair(&mut self, args: &[Value]) {
        self.list(&args[..1]);
        self.out.push_str(", ");
        self.value(args[1]);
    }

    fn listed(&mut self, keyword: &str, args: &[Value]) {
        self.out.push_str(keyword);
        self.out.push(' ');
        self.list(args);
    }

    /// Values with their types.
    fn list(&mut self, values: &[Value]) {
        let types = &self.module.types;
        for (index, &value) in values.iter().enumerate() {
            let ty = self.func.ty(value);
            let (shown, star) = match self.func.op(value) {
                Op::Alloca(array, _) => (array, "*"),
                Op::Global(global) => (self.module.globals[global].ty, "*"),
                Op::Gep(array) => (types.member(array, 0).0, "*"),
                _ => (ty, ""),
            };
            let space = if ty == Type::Ptr(AddressSpace::Local) { " addrspace(3)" } else { "" };
            write!(self.out, "{}{}{space}{star} ", if index == 0 { "" } else { ", " }, Spelled(shown, types));
            self.value(value);
        }
    }

    fn value(&mut self, value: Value) {
        match self.func.op(value) {
            Op::Const(bits) => write!(self.out, "{}", Literal(bits, self.func.ty(value))),
            Op::ConstAggregate => {
                self.listed("{", self.func.args(value));
                self.out.push_str(" }");
            }
            Op::Global(global) => self.out.push_str(&self.globals[&global]),
            Op::Param(_) | Op::Undef => self.out.push_str("undef"),
            _ => self.name(Role::Uses, value),
        }
    }
}

/// DXIL has `fast` or nothing: any instruction without it is precise.
fn is_fast(flags: Flags) -> bool {
    flags.contains(Flags::FAST - Flags::CONTRACT)
}

/// A call is the other way round: a driver may rearrange its arithmetic unless it is marked.
pub(super) fn is_precise_call(func: &Function, inst: Value) -> bool {
    let computes = |&first: &Value| func.ty(first).is_float();
    matches!(func.op(inst), Op::Call(_)) && func.args(inst).get(1).is_some_and(computes) && !is_fast(func.flags(inst))
}

fn binary_flags(op: BinaryOp, flags: Flags) -> &'static str {
    match op {
        BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl => {
            match (flags.contains(Flags::NO_UNSIGNED_WRAP), flags.contains(Flags::NO_SIGNED_WRAP)) {
                (false, false) => "",
                (true, false) => " nuw",
                (false, true) => " nsw",
                (true, true) => " nuw nsw",
            }
        }
        _ if op.is_float() && is_fast(flags) => " fast",
        _ => "",
    }
}
