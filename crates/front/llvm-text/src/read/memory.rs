//! Instructions that allocate or access memory, with their alignments and orderings.

use ir::{Access, AddressSpace, Align, AtomicOp, CastOp, IntPredicate, Op, Ordering, Result, Scope, Type, Value, bail};

use super::body::Body;
use super::lexer::Kind;

impl Body<'_, '_> {
    pub(super) fn alloca(&mut self) -> Result<Value> {
        self.reader.at.eat("inalloca");
        let mut ty = self.reader.sized_type()?;
        if self.has_operand() {
            let count = self.typed_value()?;
            match self.builder.as_bits(count) {
                Some(1) => {}
                Some(count) => ty = self.reader.module.types.array(ty, count),
                None => bail!(self.builder.span, "an alloca whose size is not constant is not supported"),
            }
        }
        let align = self.align_or(ty)?;
        if self.reader.at.second().is("addrspace") {
            self.reader.at.expect(",")?;
        }
        let stated = Type::Ptr(self.reader.address_space()?);
        let address = self.builder.push(Op::Alloca(ty, align), Type::Ptr(AddressSpace::Private), &[]);
        Ok(self.builder.cast(CastOp::AddrSpaceCast, address, stated))
    }

    fn align_or(&mut self, natural: Type) -> Result<Align> {
        if !self.reader.at.second().is("align") || !self.reader.at.eat(",") {
            return Ok(self.reader.module.types.align(natural));
        }
        self.reader.at.next();
        self.reader.alignment()
    }

    pub(super) fn load_or_store(&mut self, is_load: bool) -> Result<Value> {
        let (is_atomic, volatile) = (self.reader.at.eat("atomic"), self.reader.at.eat("volatile"));
        let stored = if is_load { None } else { Some(self.typed_value()?) };
        let ty = match stored {
            Some(value) => self.reader.at.expect(",").map(|()| self.builder.ty(value))?,
            None => self.stated_or_pointee()?,
        };
        let pointer = self.typed_value()?;
        let atomic = is_atomic.then(|| self.ordering()).transpose()?;
        let access = Access { volatile, atomic, ..Access::plain(self.align_or(ty)?) };
        Ok(match stored {
            Some(value) => self.builder.store(value, pointer, access),
            None => self.builder.load(ty, pointer, access),
        })
    }

    pub(super) fn mark_nontemporal(&mut self, inst: Value) {
        let marked = match self.builder.op(inst) {
            Op::Load(access) => Op::Load(Access { nontemporal: true, ..access }),
            Op::Store(access) => Op::Store(Access { nontemporal: true, ..access }),
            other => other,
        };
        self.builder.set_op(inst, marked);
    }

    pub(super) fn atomic_rmw(&mut self) -> Result<Value> {
        let at = &mut self.reader.at;
        let volatile = at.eat("volatile");
        let op = at
            .eat_keyword(AtomicOp::from_keyword)
            .ok_or_else(|| at.expected("an atomic operation that is supported"))?;
        let ([pointer, value], access) = self.atomic_operands(volatile)?;
        Ok(self.builder.push(Op::AtomicRmw(op, access), self.builder.ty(value), &[pointer, value]))
    }

    pub(super) fn compare_exchange(&mut self) -> Result<Value> {
        self.reader.at.eat("weak");
        let volatile = self.reader.at.eat("volatile");
        let ([pointer, expected, new], access) = self.atomic_operands(volatile)?;
        let ty = self.builder.ty(new);
        let old = self.builder.push(Op::CmpXchg(access), ty, &[pointer, expected, new]);
        let success = self.builder.icmp(IntPredicate::Eq, old, expected);
        let pair_type = self.reader.module.types.structure(None, vec![ty, Type::BOOL], false);
        let pair = self.builder.compose(pair_type, &[old, success]);
        self.pairs.push(pair);
        Ok(pair)
    }

    fn atomic_operands<const N: usize>(&mut self, volatile: bool) -> Result<([Value; N], Access)> {
        let mut operands = [self.typed_value()?; N];
        for operand in &mut operands[1..] {
            self.reader.at.expect(",")?;
            *operand = self.typed_value()?;
        }
        let (success, scope) = self.ordering()?;
        let ordering = success.covering(self.reader.at.eat_keyword(Ordering::from_keyword).unwrap_or(success));
        let align = self.align_or(self.builder.ty(operands[1]))?;
        Ok((operands, Access { volatile, ..Access::atomic(align, ordering, scope) }))
    }

    pub(super) fn ordering(&mut self) -> Result<(Ordering, Scope)> {
        let at = &mut self.reader.at;
        let mut scope = if at.eat("singlethread") { Scope::Item } else { Scope::System };
        if at.eat("syncscope") {
            at.expect("(")?;
            scope = match at.expect_kind(Kind::String, "a scope")?.text.trim_end_matches("-one-as") {
                "wavefront" | "sub_group" => Scope::SubGroup,
                "work_group" => Scope::WorkGroup,
                "agent" => Scope::Device,
                name => Scope::from_keyword(name).unwrap_or(Scope::System),
            };
            at.expect(")")?;
        }
        let known =
            |word: &str| if word == "unordered" { Some(Ordering::Relaxed) } else { Ordering::from_keyword(word) };
        Ok((at.eat_keyword(known).ok_or_else(|| at.expected("an ordering"))?, scope))
    }
}
