//! One instruction.

use ir::listing::Role;
use ir::{Access, Block, CastOp, Flags, Intrinsic, Listing, Op, Ordering, Scope, Type, Unroll, Value};

use super::function::{FunctionPrinter, local};
use super::{identifier, quoted};
use crate::spelling::{FLAGS, opencl_ulps};

impl FunctionPrinter<'_> {
    pub(super) fn instruction(&self, out: &mut Listing, block: Block, inst: Value) {
        match self.func.op(inst) {
            Op::Compose => return self.compose(out, inst),
            Op::CmpXchg(access) => return self.compare_exchange(out, inst, access),
            _ if self.func.ty(inst) == Type::Void => out.push_str("  "),
            _ => define(out, &self.names[inst]),
        }
        self.operation(out, block, inst);
        self.attachments(out, block, inst);
        out.push('\n');
    }

    fn operation(&self, out: &mut Listing, block: Block, inst: Value) {
        let (func, printer) = (self.func, self.printer);
        let (args, ty, flags) = (func.args(inst), printer.ty(func.ty(inst)), self.flags(inst));
        let op = func.op(inst);
        // Most instructions are a keyword, their operands, and perhaps a few more words.
        match op {
            Op::Binary(op) => write!(out, "{}{flags} ", op.keyword()),
            Op::ICmp(predicate) => write!(out, "icmp {} ", predicate.keyword()),
            Op::FCmp(predicate) => write!(out, "fcmp{flags} {} ", predicate.keyword()),
            Op::FNeg => write!(out, "fneg{flags} "),
            Op::Cast(op) => write!(out, "{}{flags} ", op.keyword()),
            Op::Select => write!(out, "select{flags} "),
            Op::Freeze => out.push_str("freeze "),
            Op::ExtractElement => out.push_str("extractelement "),
            Op::InsertElement => out.push_str("insertelement "),
            Op::ShuffleVector => out.push_str("shufflevector "),
            Op::ExtractValue(_) => out.push_str("extractvalue "),
            Op::InsertValue(_) => out.push_str("insertvalue "),
            Op::Gep(stepped) => write!(out, "getelementptr{flags} {}, ", printer.ty(stepped)),
            Op::Load(access) => write!(out, "load{} {ty}, ", qualifiers(access)),
            Op::Store(access) => write!(out, "store{} ", qualifiers(access)),
            Op::AtomicRmw(op, access) => write!(out, "atomicrmw{} {} ", volatile(access), op.keyword()),
            Op::Phi => return self.phi(out, block, inst),
            Op::Alloca(allocated, align) => {
                let space = if printer.is_amdgpu() { ", addrspace(5)" } else { "" };
                return write!(out, "alloca {}, align {}{space}", printer.ty(allocated), align.bytes());
            }
            Op::Fence(ordering, scope) => {
                return write!(out, "fence{}", self.ordering(ordering.max(Ordering::Acquire), scope));
            }
            Op::Call(_) | Op::Intrinsic(_) | Op::InlineAsm(_) => {
                write!(out, "{}call{flags} ", if func.flags(inst).contains(Flags::TAIL_CALL) { "tail " } else { "" });
                return self.call(out, inst);
            }
            op if op.is_terminator() => return self.terminator(out, inst),
            op => unreachable!("{op:?} is not an instruction of one line"),
        }
        if matches!(op, Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_)) {
            self.typed(out, &args[..1]);
            out.push_str(", ");
            self.value(out, args[1]);
        } else {
            self.typed(out, args);
        }
        match op {
            Op::Cast(_) => write!(out, " to {ty}"),
            Op::ExtractValue(index) | Op::InsertValue(index) => write!(out, ", {index}"),
            Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) => out.push_str(&self.access(access)),
            _ => {}
        }
    }

    fn phi(&self, out: &mut Listing, block: Block, phi: Value) {
        write!(out, "phi {} ", self.printer.ty(self.func.ty(phi)));
        let mut opening = "[ ";
        for (from, value) in self.func.incoming(phi) {
            // LLVM wants a value for each edge, not each block.
            for _ in 0..self.edge_counts.get(&(from, block)).copied().unwrap_or(1) {
                out.push_str(std::mem::replace(&mut opening, ", [ "));
                self.value(out, value);
                out.push_str(", ");
                local(out, Role::Uses, &self.labels[from]);
                out.push_str(" ]");
            }
        }
    }

    fn terminator(&self, out: &mut Listing, inst: Value) {
        let args = self.func.args(inst);
        let target = |out: &mut Listing, before: &str, index: usize| {
            out.push_str(before);
            local(out, Role::Targets, &self.labels[self.func.targets(inst)[index]]);
        };
        match self.func.op(inst) {
            Op::Jump => target(out, "br label ", 0),
            Op::Branch => {
                out.push_str("br ");
                self.typed(out, args);
                target(out, ", label ", 0);
                target(out, ", label ", 1);
            }
            Op::Switch => {
                out.push_str("switch ");
                self.typed(out, &args[..1]);
                target(out, ", label ", 0);
                out.push_str(" [");
                for case in 1..args.len() {
                    out.push_str("\n    ");
                    self.typed(out, &args[case..=case]);
                    target(out, ", label ", case);
                }
                out.push_str("\n  ]");
            }
            Op::Return if args.is_empty() => out.push_str("ret void"),
            Op::Return => {
                out.push_str("ret ");
                self.typed(out, args);
            }
            Op::Unreachable => out.push_str("unreachable"),
            op => unreachable!("{op:?} is not a terminator"),
        }
    }

    /// Those that LLVM allows on the instruction, each after a space.
    fn flags(&self, inst: Value) -> String {
        use ir::BinaryOp::*;
        let wrapping = Flags::NO_UNSIGNED_WRAP | Flags::NO_SIGNED_WRAP;
        let mut flags = self.func.flags(inst)
            & match self.func.op(inst) {
                Op::Binary(Add | Sub | Mul | Shl) | Op::Cast(CastOp::Trunc) => wrapping,
                Op::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
                Op::Binary(Or) => Flags::DISJOINT,
                Op::Gep(_) => Flags::IN_BOUNDS | Flags::NO_UNSIGNED_WRAP,
                Op::FCmp(_) => Flags::FAST,
                Op::Cast(_) => Flags::empty(),
                _ if self.func.ty(inst).is_float() => Flags::FAST,
                _ => Flags::empty(),
            };
        let mut text = String::new();
        for (word, flag) in FLAGS {
            if flags.contains(flag) {
                flags -= flag;
                text.extend([" ", word]);
            }
        }
        text
    }

    fn attachments(&self, out: &mut Listing, block: Block, inst: Value) {
        let (func, printer) = (self.func, self.printer);
        if func.flags(inst).contains(Flags::OPENCL_ACCURACY) && func.ty(inst).is_float() {
            let ulps = opencl_ulps(func.op(inst));
            write!(out, ", !fpmath !{}", printer.node(format!("!{{float {ulps:.6}e+00}}")));
        }
        if func.flags(inst).contains(Flags::INVARIANT) {
            write!(out, ", !invariant.load !{}", printer.node("!{}".into()));
        }
        if func.op(inst).access().is_some_and(|access| access.nontemporal) {
            write!(out, ", !nontemporal !{}", printer.node("!{i32 1}".into()));
        }
        let headers = func.targets(inst).iter().filter(|&&next| self.positions[next] <= self.positions[block]);
        if let Some(hint) =
            headers.filter(|_| func.op(inst).is_terminator()).find_map(|&header| func.blocks[header].unroll)
        {
            let hint = printer.node(match hint {
                Unroll::Never => "!{!\"llvm.loop.unroll.disable\"}".into(),
                Unroll::Full => "!{!\"llvm.loop.unroll.full\"}".into(),
                Unroll::Times(count) => format!("!{{!\"llvm.loop.unroll.count\", i32 {count}}}"),
            });
            let own = printer.metadata.borrow().items.len();
            write!(out, ", !llvm.loop !{}", printer.node(format!("distinct !{{!{own}, !{hint}}}")));
        }
    }

    fn access(&self, access: Access) -> String {
        let ordering = access.atomic.map(|(ordering, scope)| self.ordering(ordering, scope));
        format!("{}, align {}", ordering.unwrap_or_default(), access.align.bytes())
    }

    fn ordering(&self, ordering: Ordering, scope: Scope) -> String {
        let scope = match scope {
            Scope::System => return format!(" {}", ordering.keyword()),
            Scope::SubGroup if self.printer.is_amdgpu() => "wavefront",
            Scope::Device if self.printer.is_amdgpu() => "agent",
            _ => scope.keyword(),
        };
        format!(" syncscope(\"{scope}\") {}", ordering.keyword())
    }

    fn compare_exchange(&self, out: &mut Listing, inst: Value, access: Access) {
        let (ordering, scope) = access.atomic.unwrap_or((Ordering::Relaxed, Scope::System));
        let pair = &self.steps[&inst][0];
        define(out, pair);
        write!(out, "cmpxchg{} ", volatile(access));
        self.typed(out, self.func.args(inst));
        out.push_str(&self.ordering(ordering, scope));
        writeln!(out, " {}, align {}", ordering.on_failure().keyword(), access.align.bytes());
        define(out, &self.names[inst]);
        write!(out, "extractvalue {{ {}, i1 }} ", self.printer.ty(self.func.ty(inst)));
        local(out, Role::Uses, pair);
        out.push_str(", 0\n");
    }

    fn compose(&self, out: &mut Listing, inst: Value) {
        let ty = self.func.ty(inst);
        let (opcode, index_type) = if ty.is_vector() { ("insertelement", "i32 ") } else { ("insertvalue", "") };
        let names = self.steps.get(&inst).into_iter().flatten().chain([&self.names[inst]]);
        let mut so_far = None;
        for (index, (name, &member)) in names.zip(self.func.args(inst)).enumerate() {
            define(out, name);
            write!(out, "{opcode} {} ", self.printer.ty(ty));
            match so_far.replace(name) {
                Some(earlier) => local(out, Role::Uses, earlier),
                None => out.push_str("undef"),
            }
            out.push_str(", ");
            self.typed(out, &[member]);
            writeln!(out, ", {index_type}{index}");
        }
    }

    fn call(&self, out: &mut Listing, inst: Value) {
        let (func, printer) = (self.func, self.printer);
        let (args, result) = (func.args(inst), printer.ty(func.ty(inst)));
        match func.op(inst) {
            Op::Call(callee) => {
                let callee = &printer.module.functions[callee];
                write!(out, "{}{result} ", printer.convention(callee));
                if callee.attributes.variadic {
                    let fixed: String =
                        callee.params.iter().map(|param| format!("{}, ", printer.ty(callee.ty(param.value)))).collect();
                    write!(out, "({fixed}...) ");
                }
                write!(out, "@{}(", identifier(&callee.name));
                for (index, &arg) in args.iter().enumerate() {
                    let passing = callee.params.get(index).map(|param| printer.passing(callee, param));
                    let separator = if index == 0 { "" } else { ", " };
                    write!(out, "{separator}{}{} ", printer.ty(func.ty(arg)), passing.unwrap_or_default());
                    self.value(out, arg);
                }
                out.push(')');
            }
            Op::InlineAsm(asm) => {
                let asm = &printer.module.asms[asm];
                let [template, constraints] = [&asm.template, &asm.constraints].map(|text| quoted(text.as_bytes()));
                let effects = if asm.has_side_effects { " sideeffect" } else { "" };
                write!(out, "{result} asm{effects} {template}, {constraints}(");
                self.typed(out, args);
                out.push(')');
            }
            Op::Intrinsic(intrinsic) => self.intrinsic(out, inst, intrinsic),
            op => unreachable!("{op:?} is not a call"),
        }
    }

    fn intrinsic(&self, out: &mut Listing, inst: Value, intrinsic: Intrinsic) {
        use Intrinsic::*;
        let (func, printer) = (self.func, self.printer);
        let is_memory = matches!(intrinsic, MemCopy | MemMove | MemSet);
        let args = if is_memory { &func.args(inst)[..3] } else { func.args(inst) };
        let mut name = String::from(intrinsic.name());
        let mut shared_letters = Vec::new();
        let letters = intrinsic.signature().bytes().filter(|&letter| letter != b':').chain(std::iter::repeat(b'*'));
        for (position, (letter, &value)) in letters.zip([inst].iter().chain(args)).enumerate() {
            let is_fixed = matches!(letter, b'v' | b'c' | b'b' | b's') || (intrinsic == MemSet && position == 2);
            if !is_fixed && !shared_letters.contains(&letter) {
                name.extend([".", &printer.suffix(func.ty(value))]);
                shared_letters.extend(letter.is_ascii_uppercase().then_some(letter));
            }
        }
        let mut types: Vec<String> = args.iter().map(|&arg| printer.ty(func.ty(arg)).to_string()).collect();
        let result = printer.ty(func.ty(inst));
        write!(out, "{result} @{name}(");
        for (index, (ty, &arg)) in types.iter().zip(args).enumerate() {
            out.extend([if index == 0 { "" } else { ", " }, ty, " "]);
            if is_memory && matches!(func.ty(arg), Type::Ptr(_)) {
                write!(out, "align {} ", func.constant_arg(inst, 3).max(1));
            }
            self.value(out, arg);
        }
        if is_memory || matches!(intrinsic, Abs | Ctlz | Cttz) {
            types.push("i1".into());
            out.push_str(", i1 false");
        }
        out.push(')');
        printer.intrinsics.borrow_mut().add(format!("declare {result} @{name}({})", types.join(", ")));
    }
}

/// Starts the line of an instruction that has a result.
fn define(out: &mut Listing, name: &str) {
    out.push_str("  ");
    local(out, Role::Defines, name);
    out.push_str(" = ");
}

fn volatile(access: Access) -> &'static str {
    if access.volatile { " volatile" } else { "" }
}

fn qualifiers(access: Access) -> String {
    format!("{}{}", if access.atomic.is_some() { " atomic" } else { "" }, volatile(access))
}
