//! Instructions other than calls and those on memory. Their types are the verifier's concern.

use ir::{BinaryOp, Block, CastOp, Flags, FloatPredicate, IntPredicate, Op, Operands, Result, Type, Value, bail};

use super::body::Body;
use super::dropped::Place;
use super::lexer::Kind;
use super::types::starts_type;
use crate::spelling::{FLAGS, opencl_ulps};

impl Body<'_, '_> {
    /// `None` for a call that leaves nothing.
    pub(super) fn instruction(&mut self) -> Result<Option<Value>> {
        let start = self.reader.at;
        let opcode = self.reader.at.expect_kind(Kind::Word, "an instruction")?;
        let value = match opcode.text {
            "call" | "tail" | "musttail" | "notail" => self.call(opcode)?,
            "phi" => Some(self.phi()?),
            "alloca" => Some(self.alloca()?),
            "load" | "store" => Some(self.load_or_store(opcode.text == "load")?),
            "atomicrmw" => Some(self.atomic_rmw()?),
            "cmpxchg" => Some(self.compare_exchange()?),
            "fence" => {
                let (ordering, scope) = self.ordering()?;
                Some(self.builder.push(Op::Fence(ordering, scope), Type::Void, &[]))
            }
            "extractvalue" | "insertvalue" => Some(self.member_access(opcode.text == "insertvalue")?),
            "br" => Some(self.branch()?),
            "switch" => Some(self.switch()?),
            "ret" => {
                let ty = self.reader.ty()?;
                let value = (ty != Type::Void).then(|| self.value(ty)).transpose()?;
                Some(self.builder.ret(value))
            }
            "unreachable" => Some(self.builder.terminate(Op::Unreachable, &[], &[])),
            "invoke" | "landingpad" | "resume" | "indirectbr" | "callbr" | "va_arg" => {
                bail!(opcode.span(), "'{}' is not supported: GPUs have no such control flow", opcode.text)
            }
            _ => {
                self.reader.at = start;
                Some(self.operation(false)?)
            }
        };
        self.attachments(value)?;
        Ok(value)
    }

    /// An instruction that can also be a constant expression, where its operands are in parentheses.
    pub(super) fn operation(&mut self, is_expression: bool) -> Result<Value> {
        let opcode = self.reader.at.next();
        let flags = self.flags();
        let at = &mut self.reader.at;
        let op = match opcode.text {
            "icmp" => {
                at.eat_keyword(IntPredicate::from_keyword).map(Op::ICmp).ok_or_else(|| at.expected("a predicate"))?
            }
            "fcmp" => {
                at.eat_keyword(FloatPredicate::from_keyword).map(Op::FCmp).ok_or_else(|| at.expected("a predicate"))?
            }
            "getelementptr" => Op::Gep(Type::Void),
            "ptrtoaddr" => Op::Cast(CastOp::PtrToInt),
            "select" => Op::Select,
            "fneg" => Op::FNeg,
            "freeze" => Op::Freeze,
            "extractelement" => Op::ExtractElement,
            "insertelement" => Op::InsertElement,
            "shufflevector" => Op::ShuffleVector,
            word => match BinaryOp::from_keyword(word).map(Op::Binary).or(CastOp::from_keyword(word).map(Op::Cast)) {
                Some(op) => op,
                None => bail!(opcode.span(), "'{word:.40}' is not an instruction"),
            },
        };
        is_expression.then(|| at.expect("(")).transpose()?;
        let op = if let Op::Gep(_) = op { Op::Gep(self.stated_or_pointee()?) } else { op };
        let mut args = Operands::from_elem(self.typed_value()?, 1);
        while self.has_operand() {
            let is_untyped = !is_expression && matches!(op, Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_));
            args.push(if is_untyped { self.value(self.builder.ty(args[0]))? } else { self.typed_value()? });
        }
        let [first, last] = [args[0], args[args.len() - 1]].map(|arg| self.builder.ty(arg));
        let ty = match op {
            Op::Cast(_) => self.reader.at.expect("to").and_then(|()| self.reader.sized_type())?,
            Op::ICmp(_) | Op::FCmp(_) => first.with_scalar(Type::BOOL),
            Op::Select => last,
            Op::ExtractElement => first.scalar(),
            Op::ShuffleVector if first.is_vector() => first.scalar().by(last.lanes()),
            Op::Gep(_) if first.as_lane().is_some() => args
                .iter()
                .map(|&arg| self.builder.ty(arg))
                .find(|ty| ty.is_vector())
                .map_or(first, |ty| ty.with_scalar(first)),
            _ => first,
        };
        is_expression.then(|| self.reader.at.expect(")")).transpose()?;
        let is_pointer_cast = op == Op::Cast(CastOp::Bitcast) && first.bits() == 0;
        if is_pointer_cast && (ty == first || matches!((ty, first), (Type::Image(_), Type::Image(_)))) {
            return Ok(args[0]);
        }
        Ok(self.builder.push_with_flags(op, ty, &args, flags))
    }

    /// Takes a comma, unless what follows it is not an operand.
    pub(super) fn has_operand(&mut self) -> bool {
        let at = &mut self.reader.at;
        let next = at.second();
        let found = next.kind != Kind::Metadata && !next.is("align") && !next.is("addrspace") && at.eat(",");
        at.eat("inrange");
        found
    }

    pub(super) fn flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        let known = |word: &str| match word {
            "nneg" | "nusw" | "samesign" | "inrange" => Some(Flags::empty()),
            _ => FLAGS.iter().find(|(name, _)| *name == word).map(|&(_, flag)| flag),
        };
        loop {
            let has_argument = self.reader.at.peek().is("inrange");
            let Some(flag) = self.reader.at.eat_keyword(known) else { return flags };
            has_argument.then(|| self.reader.at.skip_parentheses());
            flags |= flag;
        }
    }

    /// The type before the pointer of a load or GEP. Before LLVM 3.7 only the pointer said it.
    pub(super) fn stated_or_pointee(&mut self) -> Result<Type> {
        let start = self.reader.at;
        let stated = self.reader.sized_type()?;
        if self.reader.at.eat(",") {
            return Ok(stated);
        }
        self.reader.at = start;
        self.reader.pointee_at(start)
    }

    fn attachments(&mut self, value: Option<Value>) -> Result {
        while self.reader.at.eat(",") {
            let key = self.reader.at.expect_kind(Kind::Metadata, "metadata")?;
            let start = self.reader.at;
            let node = self.reader.at.next();
            if node.is("!") || self.reader.at.peek().is("(") {
                self.reader.at.skip_group();
            }
            let flag = match key.text {
                "fpmath" => {
                    let needed = value.map_or(0.0, |value| opencl_ulps(self.builder.op(value)));
                    let allowed = self.reader.allowed_ulps(start.until(&self.reader.at));
                    if allowed.is_some_and(|allowed| allowed < needed) { continue } else { Flags::OPENCL_ACCURACY }
                }
                "invariant.load" => Flags::INVARIANT,
                "llvm.loop" => {
                    self.unroll_hints.extend(self.reader.unroll_hint(node.text).map(|hint| (self.builder.block, hint)));
                    continue;
                }
                "nontemporal" => {
                    if let Some(inst) = value {
                        self.mark_nontemporal(inst);
                    }
                    continue;
                }
                other => {
                    self.reader.drop_unless_safe(Place::Metadata, other, key.span());
                    continue;
                }
            };
            if let Some(inst) = value.filter(|&value| self.builder.op(value).is_instruction()) {
                let flags = self.builder.flags(inst);
                self.builder.set_flags(inst, flags | flag);
            }
        }
        Ok(())
    }

    fn phi(&mut self) -> Result<Value> {
        self.flags();
        let ty = self.reader.sized_type()?;
        let phi = self.builder.push(Op::Phi, ty, &[]);
        let mut seen = rustc_hash::FxHashSet::default();
        while seen.is_empty() || self.has_operand() {
            self.reader.at.expect("[")?;
            let value = self.value_in_entry(ty)?;
            self.reader.at.expect(",")?;
            let from = self.block_name()?;
            self.reader.at.expect("]")?;
            if seen.insert(from) {
                self.builder.add_incoming(phi, from, value);
            }
        }
        Ok(phi)
    }

    /// Nothing can stand before a phi, so its constant expressions go to the entry block.
    fn value_in_entry(&mut self, ty: Type) -> Result<Value> {
        let (block, entry) = (self.builder.block, self.builder.entry());
        let length = self.builder.insts(block).len();
        let value = self.value(ty)?;
        let expressions = self.builder.blocks[block].insts.split_off(length);
        self.builder.blocks[entry].insts.splice(..0, expressions);
        Ok(value)
    }

    fn member_access(&mut self, is_insert: bool) -> Result<Value> {
        let mut current = self.typed_value()?;
        let inserted = is_insert.then(|| self.reader.at.expect(",").and_then(|()| self.typed_value())).transpose()?;
        let mut path: Vec<(Value, u32)> = Vec::new();
        self.reader.at.expect(",")?;
        loop {
            let (index, ty) = (self.reader.at.unsigned()?, self.builder.ty(current));
            let is_last = !self.has_operand();
            let types = &self.reader.module.types;
            if !ty.is_aggregate() || index >= types.member_count(ty).min(u32::MAX.into()) {
                bail!(self.reader.at.last_span(), "the aggregate has no member {index}");
            }
            path.push((current, index as u32));
            if self.pairs.binary_search(&current).is_ok() {
                current = self.builder.arg(current, index as usize);
            } else if !(is_last && is_insert) {
                current = self.builder.push(Op::ExtractValue(index as u32), types.member(ty, index).0, &[current]);
            }
            if is_last {
                break;
            }
        }
        let insert = |member, (whole, index)| {
            self.builder.push(Op::InsertValue(index), self.builder.ty(whole), &[whole, member])
        };
        Ok(inserted.map_or(current, |member| path.into_iter().rev().fold(member, insert)))
    }

    fn label(&mut self) -> Result<Block> {
        self.reader.at.expect("label")?;
        self.block_name()
    }

    fn next_label(&mut self) -> Result<Block> {
        self.reader.at.expect(",")?;
        self.label()
    }

    fn branch(&mut self) -> Result<Value> {
        if self.reader.at.peek().is("label") {
            return self.label().map(|target| self.builder.jump(target));
        }
        let (condition, if_true, if_false) = (self.typed_value()?, self.next_label()?, self.next_label()?);
        Ok(self.builder.branch(condition, if_true, if_false))
    }

    fn switch(&mut self) -> Result<Value> {
        let (mut args, mut targets) = (vec![self.typed_value()?], vec![self.next_label()?]);
        self.reader.at.expect("[")?;
        while starts_type(&self.reader.at) {
            args.push(self.typed_value()?);
            targets.push(self.next_label()?);
        }
        self.reader.at.expect("]")?;
        Ok(self.builder.terminate(Op::Switch, &args, &targets))
    }
}
