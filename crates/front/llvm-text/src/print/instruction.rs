//! One instruction.

use ir::{Access, Block, CastOp, Flags, Intrinsic, Listing, Op, Ordering, Scope, Type, Unroll, Value};

use super::function::FunctionPrinter;
use super::{identifier, quoted};
use crate::spelling::{FLAGS, opencl_ulps};

impl FunctionPrinter<'_> {
    pub(super) fn instruction(&self, out: &mut Listing, block: Block, inst: Value) {
        match self.func.op(inst) {
            Op::Compose => return self.compose(out, inst),
            Op::CmpXchg(access) => return self.compare_exchange(out, inst, access),
            _ if self.func.ty(inst) == Type::Void => out.push_str("  "),
            _ => write!(out, "  {} = ", self.value(inst)),
        }
        self.operation(out, block, inst);
        self.attachments(out, block, inst);
        out.push('\n');
    }

    fn operation(&self, out: &mut Listing, block: Block, inst: Value) {
        let (func, printer) = (self.func, self.printer);
        let (args, ty, flags) = (func.args(inst), printer.ty(func.ty(inst)), self.flags(inst));
        let label = |index: usize| &self.labels[func.targets(inst)[index]];
        let pair = || format!("{}, {}", self.typed(args[0]), self.value(args[1]));
        let list = || self.typed_list(args);
        match func.op(inst) {
            Op::Binary(op) => write!(out, "{}{flags} {}", op.keyword(), pair()),
            Op::ICmp(predicate) => write!(out, "icmp {} {}", predicate.keyword(), pair()),
            Op::FCmp(predicate) => write!(out, "fcmp{flags} {} {}", predicate.keyword(), pair()),
            Op::FNeg => write!(out, "fneg{flags} {}", list()),
            Op::Cast(op) => write!(out, "{}{flags} {} to {ty}", op.keyword(), list()),
            Op::Select => write!(out, "select{flags} {}", list()),
            Op::Freeze => write!(out, "freeze {}", list()),
            Op::ExtractElement => write!(out, "extractelement {}", list()),
            Op::InsertElement => write!(out, "insertelement {}", list()),
            Op::ShuffleVector => write!(out, "shufflevector {}", list()),
            Op::ExtractValue(index) => write!(out, "extractvalue {}, {index}", list()),
            Op::InsertValue(index) => write!(out, "insertvalue {}, {index}", list()),
            Op::Gep(stepped) => write!(out, "getelementptr{flags} {}, {}", printer.ty(stepped), list()),
            Op::Phi => {
                // LLVM wants a value for each edge, not each block.
                let edges = func.incoming(inst).flat_map(|(from, value)| {
                    let repeats = 0..self.edge_counts.get(&(from, block)).copied().unwrap_or(1);
                    repeats.map(move |_| format!("[ {}, %{} ]", self.value(value), self.labels[from]))
                });
                write!(out, "phi {ty} {}", edges.collect::<Vec<_>>().join(", "));
            }
            Op::Alloca(allocated, align) => {
                let space = if printer.is_amdgpu() { ", addrspace(5)" } else { "" };
                write!(out, "alloca {}, align {}{space}", printer.ty(allocated), align.bytes());
            }
            Op::Load(access) => write!(out, "load{} {ty}, {}{}", qualifiers(access), list(), self.access(access)),
            Op::Store(access) => write!(out, "store{} {}{}", qualifiers(access), list(), self.access(access)),
            Op::AtomicRmw(op, access) => {
                write!(out, "atomicrmw{} {} {}{}", volatile(access), op.keyword(), list(), self.access(access))
            }
            Op::Fence(ordering, scope) => write!(out, "fence{}", self.ordering(ordering.max(Ordering::Acquire), scope)),
            Op::Call(_) | Op::Intrinsic(_) | Op::InlineAsm(_) => {
                write!(out, "{}call{flags} ", if func.flags(inst).contains(Flags::TAIL_CALL) { "tail " } else { "" });
                self.call(out, inst);
            }
            Op::Jump => write!(out, "br label %{}", label(0)),
            Op::Branch => write!(out, "br {}, label %{}, label %{}", list(), label(0), label(1)),
            Op::Switch => {
                writeln!(out, "switch {}, label %{} [", self.typed(args[0]), label(0));
                (1..args.len())
                    .for_each(|case| writeln!(out, "    {}, label %{}", self.typed(args[case]), label(case)));
                out.push_str("  ]");
            }
            Op::Return if args.is_empty() => out.push_str("ret void"),
            Op::Return => write!(out, "ret {}", list()),
            Op::Unreachable => out.push_str("unreachable"),
            op => unreachable!("{op:?} is not an instruction of one line"),
        }
    }

    fn typed_list(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.typed(value).to_string()).collect::<Vec<_>>().join(", ")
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
        let (pair, operands) = (&self.steps[&inst][0], self.typed_list(self.func.args(inst)));
        write!(out, "  %{pair} = cmpxchg{} {operands}{}", volatile(access), self.ordering(ordering, scope));
        writeln!(out, " {}, align {}", ordering.on_failure().keyword(), access.align.bytes());
        writeln!(
            out,
            "  {} = extractvalue {{ {}, i1 }} %{pair}, 0",
            self.value(inst),
            self.printer.ty(self.func.ty(inst))
        );
    }

    fn compose(&self, out: &mut Listing, inst: Value) {
        let ty = self.func.ty(inst);
        let (opcode, index_type) = if ty.is_vector() { ("insertelement", "i32 ") } else { ("insertvalue", "") };
        let steps = self.steps.get(&inst).into_iter().flatten().map(|step| format!("%{step}"));
        let mut whole = String::from("undef");
        for (index, (name, &member)) in
            steps.chain([self.value(inst).to_string()]).zip(self.func.args(inst)).enumerate()
        {
            writeln!(
                out,
                "  {name} = {opcode} {} {whole}, {}, {index_type}{index}",
                self.printer.ty(ty),
                self.typed(member)
            );
            whole = name;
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
                let arg = |(index, &arg): (usize, &Value)| {
                    let passing = callee.params.get(index).map(|param| printer.passing(callee, param));
                    format!("{}{} {}", printer.ty(func.ty(arg)), passing.unwrap_or_default(), self.value(arg))
                };
                write!(
                    out,
                    "@{}({})",
                    identifier(&callee.name),
                    args.iter().enumerate().map(arg).collect::<Vec<_>>().join(", ")
                );
            }
            Op::InlineAsm(asm) => {
                let asm = &printer.module.asms[asm];
                let [template, constraints] = [&asm.template, &asm.constraints].map(|text| quoted(text.as_bytes()));
                let effects = if asm.has_side_effects { " sideeffect" } else { "" };
                write!(out, "{result} asm{effects} {template}, {constraints}({})", self.typed_list(args));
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
        let operand = |(ty, &arg): (&String, &Value)| match func.ty(arg) {
            Type::Ptr(_) if is_memory => {
                format!("{ty} align {} {}", func.constant_arg(inst, 3).max(1), self.value(arg))
            }
            _ => format!("{ty} {}", self.value(arg)),
        };
        let mut operands: Vec<String> = types.iter().zip(args).map(operand).collect();
        if is_memory || matches!(intrinsic, Abs | Ctlz | Cttz) {
            types.push("i1".into());
            operands.push("i1 false".into());
        }
        let result = printer.ty(func.ty(inst));
        write!(out, "{result} @{name}({})", operands.join(", "));
        printer.intrinsics.borrow_mut().add(format!("declare {result} @{name}({})", types.join(", ")));
    }
}

fn volatile(access: Access) -> &'static str {
    if access.volatile { " volatile" } else { "" }
}

fn qualifiers(access: Access) -> String {
    format!("{}{}", if access.atomic.is_some() { " atomic" } else { "" }, volatile(access))
}
