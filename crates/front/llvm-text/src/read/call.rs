//! Calls: to functions, to intrinsics that have a row of their own, and to inline assembly.

use ir::{
    Align, Flags, Func, Function, InlineAsm, Intrinsic, Module, Name, Op, Operands, Result, Span, Symbol, Type, Value,
    bail,
};

use super::attributes::FunctionAttributes;
use super::body::Body;
use super::declarations::symbol_name;
use super::lexer::{Kind, Token};

/// Finds the row whose name, with suffixes for types, is `name`.
pub(super) fn intrinsic_named(name: &str) -> Option<Intrinsic> {
    let is_type = |suffix: &str| matches!(suffix.as_bytes(), [b'i' | b'f' | b'v' | b'p', b'0'..=b'9', ..] | b"inline");
    let ends = name.match_indices('.').map(|(dot, _)| dot).chain([name.len()]);
    ends.take(4).find_map(|end| {
        let has_only_types = name.starts_with("cl.") || name[end..].split('.').nth(1).is_none_or(is_type);
        Intrinsic::from_name(&name[..end]).filter(|_| has_only_types)
    })
}

/// Which operand of a masked access is its pointer.
fn masked_pointer(name: &str) -> Option<usize> {
    match name.strip_prefix("llvm.masked.")?.split('.').next()? {
        "load" | "gather" => Some(0),
        "store" | "scatter" => Some(1),
        _ => None,
    }
}

pub(super) fn is_debug_intrinsic(name: &str) -> bool {
    name.starts_with("llvm.dbg.") || name == "llvm.experimental.noalias.scope.decl"
}

/// A call may pass more than its callee takes, as reducers and aliases leave it. The callee never sees the rest.
pub(super) fn drop_extra_arguments(module: &mut Module) {
    let taken = |func: &Function| (func.has_body() && !func.attributes.variadic).then_some(func.params.len());
    let counts: Vec<_> = module.functions.values().map(taken).collect();
    for func in module.functions.values_mut() {
        let surplus = |inst: Value| {
            let Op::Call(callee) = func.op(inst) else { return None };
            Some((inst, counts[callee.as_u32() as usize].filter(|&count| count < func.args(inst).len())?))
        };
        for (call, count) in func.all_insts().filter_map(surplus).collect::<Vec<_>>() {
            let args = func.copy_args(call);
            func.set_args(call, &args[..count]);
        }
    }
}

enum Callee<'a> {
    Named(&'a Token<'a>),
    Asm(ir::Asm),
}

impl<'a> Body<'_, 'a> {
    pub(super) fn call(&mut self, first: &Token<'_>) -> Result<Option<Value>> {
        (first.text != "call").then(|| self.reader.at.expect("call")).transpose()?;
        let flags = self.flags() | if first.text == "tail" { Flags::TAIL_CALL } else { Flags::empty() };
        self.reader.prefix()?;
        self.reader.address_space()?;
        let result = self.result_type()?;
        let callee = self.callee()?;
        if matches!(callee, Callee::Named(name) if is_debug_intrinsic(name.text)) {
            self.reader.at.skip_parentheses();
            self.call_attributes();
            return Ok(None);
        }
        let (mut args, mut aligns) = (Operands::new(), Vec::new());
        self.reader.at.expect("(")?;
        while self.reader.at.has_item(args.is_empty(), ")")? {
            let ty = self.reader.sized_type()?;
            aligns.push(self.reader.param_attributes()?.align.unwrap_or(Align::BYTE));
            args.push(self.value(ty)?);
        }
        self.call_attributes();
        let op = match callee {
            Callee::Asm(asm) => Op::InlineAsm(asm),
            Callee::Named(name) => {
                match intrinsic_named(name.text).filter(|_| !self.reader.symbols.contains_key(name.text)) {
                    Some(intrinsic) => {
                        let volatile = args.last().copied().filter(|&flag| self.builder.as_bits(flag) == Some(1));
                        self.adapt_operands(intrinsic, &mut args, &aligns);
                        let is_bulk = matches!(intrinsic, Intrinsic::MemCopy | Intrinsic::MemMove | Intrinsic::MemSet);
                        match volatile.filter(|_| is_bulk) {
                            // The IR's copies and fills are never volatile.
                            Some(flag) => {
                                args.push(flag);
                                Op::Call(self.variant(name, ".volatile", result, &args))
                            }
                            None => Op::Intrinsic(intrinsic),
                        }
                    }
                    None if let Some(pointer) = masked_pointer(name.text).filter(|_| args.len() == 3) => {
                        args.insert(
                            pointer + 1,
                            self.builder.constant(Type::I32, aligns[pointer].bytes().min(1 << 30)),
                        );
                        Op::Call(self.variant(name, ".aligned", result, &args))
                    }
                    None => Op::Call(self.function(name, result, &args)?),
                }
            }
        };
        Ok(Some(self.builder.push_with_flags(op, result, &args, flags)))
    }

    /// The type may be the result's, the function's, or in old IR a pointer to the function's.
    fn result_type(&mut self) -> Result<Type> {
        let start = self.reader.at;
        let ty = self.reader.ty()?;
        self.reader.at.skip_parentheses();
        match start.until(&self.reader.at) {
            [_, open, .., close, star] if open.is("(") && close.is(")") && star.is("*") => {
                self.reader.pointee_at(start)
            }
            _ => Ok(ty),
        }
    }

    fn callee(&mut self) -> Result<Callee<'a>> {
        let start = self.reader.at;
        let token = self.reader.at.next();
        if token.is("asm") {
            return self.inline_asm().map(Callee::Asm);
        }
        if token.is("bitcast") {
            self.reader.at.skip_parentheses();
        }
        match start.until(&self.reader.at).iter().find(|token| token.kind == Kind::Global) {
            Some(name) => Ok(Callee::Named(name)),
            None if token.kind == Kind::Local => bail!(token.span(), "calls through a pointer are not supported"),
            None => Err(start.expected("a function")),
        }
    }

    fn inline_asm(&mut self) -> Result<ir::Asm> {
        let at = &mut self.reader.at;
        let has_side_effects = at.eat("sideeffect");
        while at.eat_kind(Kind::Word).is_some() {}
        let template = at.expect_kind(Kind::String, "the assembly")?.unescaped().into();
        at.expect(",")?;
        let constraints = at.expect_kind(Kind::String, "the constraints")?.unescaped().into();
        Ok(self.reader.module.asms.push(InlineAsm { template, constraints, has_side_effects }))
    }

    /// Reads what follows a call's arguments. The callee's own attributes decide how it is compiled.
    fn call_attributes(&mut self) {
        let ends = |token: &Token<'_>| {
            let is_instruction =
                ["ret", "br", "call", "tail", "store", "unreachable"].iter().any(|word| token.is(word));
            token.starts_line || token.kind == Kind::Local || token.is(",") || token.is("}") || is_instruction
        };
        while !ends(self.reader.at.peek()) {
            let next = self.reader.at.peek();
            // Many calls share a group, and once is enough to warn about it.
            if next.kind == Kind::Word || next.kind == Kind::Hash && self.reader.groups_of_calls.insert(next.text) {
                self.reader.function_attribute(&mut FunctionAttributes::default());
            } else {
                self.reader.at.skip_group();
            }
        }
    }

    /// A function that was never declared takes its type from its first call.
    fn function(&mut self, name: &Token<'a>, result: Type, args: &[Value]) -> Result<Func> {
        match self.reader.symbols.get(name.text) {
            Some(&Symbol::Function(id)) => return Ok(id),
            Some(Symbol::Global(_)) => bail!(name.span(), "'@{}' is not a function", name.text),
            None => {}
        }
        let id = self.declare(symbol_name(name), name.span(), result, args);
        self.reader.define_symbol(name, Symbol::Function(id))?;
        Ok(id)
    }

    /// The form of an intrinsic that has its alignment as an operand, which older LLVM wrote and today's still reads. It
    /// stays a call until builtins are resolved.
    fn variant(&mut self, callee: &Token<'_>, suffix: &str, result: Type, args: &[Value]) -> Func {
        let name = format!("{}{suffix}", callee.text.trim_end_matches(suffix));
        self.reader
            .module
            .find_function(&name)
            .unwrap_or_else(|| self.declare(name.into(), callee.span(), result, args))
    }

    fn declare(&mut self, name: Name, span: Span, result: Type, args: &[Value]) -> Func {
        let mut func = Function::new(name, result);
        func.span = span;
        args.iter().for_each(|&arg| _ = func.add_param(self.builder.ty(arg)));
        self.reader.module.functions.push(func)
    }

    /// Turns LLVM's operands into those of the intrinsic's row.
    fn adapt_operands(&mut self, intrinsic: Intrinsic, args: &mut Operands, aligns: &[Align]) {
        match (intrinsic, &args[..]) {
            (Intrinsic::Abs | Intrinsic::Ctlz | Intrinsic::Cttz, _) => args.truncate(1),
            (Intrinsic::Ldexp, &[_, mut exponent]) if self.builder.ty(exponent).is_int() => {
                if self.builder.ty(exponent).bits() > 32 {
                    for (clamp, bound) in [(Intrinsic::SMax, i32::MIN), (Intrinsic::SMin, i32::MAX)] {
                        let bound = self.builder.int_like(exponent, bound.into());
                        exponent = self.builder.intrinsic(clamp, &[exponent, bound]);
                    }
                }
                args[1] = self.builder.resize(exponent, self.builder.ty(exponent).with_scalar(Type::I32), true);
            }
            // Until LLVM 7 the alignment was an operand, where 0 meant 1.
            (Intrinsic::MemCopy | Intrinsic::MemMove | Intrinsic::MemSet, [_, _, _, stated @ .., _volatile]) => {
                let attributed = if intrinsic == Intrinsic::MemSet { aligns[0] } else { aligns[0].min(aligns[1]) };
                let stated = stated.first().map(|&align| Align::of(self.builder.as_bits(align).unwrap_or(1).max(1)));
                args.truncate(3);
                args.push(self.builder.constant(Type::I32, stated.unwrap_or(attributed).bytes().min(1 << 30)));
            }
            _ => {}
        }
    }
}
