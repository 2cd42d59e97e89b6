//! Evaluates expressions, for their value or as a branch.

use builtins::{Environment, Scalar};
use c_preprocess::token::At;
use ir::{AddressSpace, BinaryOp, Block, CastOp, Flags, IntPredicate, Intrinsic, Op, Operands, Type, Value};

use super::Lowering;
use crate::limits;
use crate::program::{Expr, ExprId, ExprKind, FunctionId};
use crate::types::Ty;

impl Lowering<'_, '_> {
    pub(super) fn type_of(&self, expr: ExprId) -> Ty {
        self.program.exprs[expr].ty.ty
    }

    /// Counts one more level of an expression, unless that is too many.
    pub(super) fn descend(&mut self, at: At) -> bool {
        if self.depth < limits::EXPRESSION_DEPTH {
            self.depth += 1;
            return true;
        }
        self.too_deep(at);
        false
    }

    #[cold]
    fn too_deep(&mut self, at: At) {
        if !self.unit.diagnostics.last().is_some_and(|last| last.is_error()) {
            let message =
                format!("the expression chains more than the limit of {} operations", limits::EXPRESSION_DEPTH);
            self.unit.diagnostics.push(self.unit.tokens.diagnostic(at, message));
        }
    }

    /// An aggregate gives a private address, and `void` a value that nothing uses.
    pub(super) fn value(&mut self, id: ExprId) -> Value {
        let expr = &self.program.exprs[id];
        let ty = self.program.types.value_type(expr.ty.ty);
        if !self.descend(expr.at) {
            return self.builder.undef(ty);
        }
        let value = self.value_of(id, expr, ty);
        self.depth -= 1;
        value
    }

    /// Evaluates operands, and goes back to their operator.
    fn operands(&mut self, operands: &[ExprId], at: At) -> Operands {
        let values = operands.iter().map(|&operand| self.value(operand)).collect();
        self.locate(at);
        values
    }

    fn operation(&mut self, op: Op, mut flags: Flags, ty: Type, operands: &[ExprId], at: At) -> Value {
        let is_current = |expr: ExprId| match self.program.exprs[expr].kind {
            ExprKind::Convert(inner) => matches!(self.program.exprs[inner].kind, ExprKind::Current(_)),
            ref kind => matches!(kind, ExprKind::Current(_)),
        };
        // As in clang, operands are evaluated as they are written, but a compound assignment reads its place last.
        let turn = |expr: ExprId| if is_current(expr) { u32::MAX } else { self.program.exprs[expr].at.0 };
        let args = match *operands {
            [first, .., last] if turn(last) < turn(first) => {
                let last = self.value(last);
                let mut args = self.operands(&operands[..operands.len() - 1], at);
                args.push(last);
                args
            }
            _ => self.operands(operands, at),
        };
        if self.builder.ty(args[0]).is_float() {
            flags |= self.unit.settings.fast_math;
        }
        self.builder.push_with_flags(op, ty, &args, flags)
    }

    fn value_of(&mut self, id: ExprId, expr: &Expr, ty: Type) -> Value {
        let at = expr.at;
        let plain = Flags::empty();
        match expr.kind {
            ExprKind::Constant(bits) => self.constant(ty, bits, at),
            ExprKind::Variable(variable) if let Some(bits) = self.program.variables[variable].constant => {
                self.constant(ty, bits, at)
            }
            ExprKind::Variable(_)
            | ExprKind::Literal(_)
            | ExprKind::Dereference(_)
            | ExprKind::Field(..)
            | ExprKind::Element(..)
            | ExprKind::Swizzle(..) => self.contents(id, expr),
            ExprKind::AddressOf(place) => self.place(place).address().0,
            ExprKind::Decay(array) => {
                let address = self.place(array).address().0;
                let zero = self.builder.zero(Type::I64);
                self.locate(at);
                if self.builder.op(address).is_constant() {
                    address
                } else {
                    self.element(address, self.type_of(array), zero)
                }
            }
            ExprKind::Convert(operand) => {
                let value = self.value(operand);
                self.locate(at);
                self.convert(value, self.type_of(operand), expr.ty.ty)
            }
            ExprKind::Narrow(pointer) => self.narrow(pointer, ty, at),
            ExprKind::Negate(operand) => self.operation(Op::FNeg, plain, ty, &[operand], at),
            ExprKind::Binary(op, flags, ref operands) => self.operation(Op::Binary(op), flags, ty, operands, at),
            ExprKind::MulAdd(ref operands) => {
                self.operation(Op::Intrinsic(Intrinsic::FMulAdd), plain, ty, operands, at)
            }
            ExprKind::Compare(op, ref operands) => self.operation(op, plain, ty, operands, at),
            ExprKind::Offset(ref operands) => {
                let element = self.program.types.pointee(expr.ty.ty).map_or(Ty::Void, |pointee| pointee.ty);
                self.operation(Op::Gep(self.program.types.layout(element).stored), Flags::IN_BOUNDS, ty, operands, at)
            }
            ExprKind::And([left, right]) => self.short_circuit(left, right, false, at),
            ExprKind::Or([left, right]) => self.short_circuit(left, right, true, at),
            ExprKind::Conditional(operands) => self.conditional(operands, ty, at),
            ExprKind::Comma([left, right]) => {
                self.discard(left);
                self.value(right)
            }
            ExprKind::Assign([target, value]) => self.assignment(target, value, at, true),
            ExprKind::Current(target) => self.current(target, at),
            ExprKind::Update { value, gives_old } => self.update(value, gives_old, at),
            ExprKind::Compose(ref parts) => self.compose(parts, ty, at),
            ExprKind::Call(callee, ref arguments) => self.call(callee, arguments, at),
            ExprKind::Builtin(ref call) => self.builtin(&call.overload, &call.arguments, ty, at),
            ExprKind::Statements(ref statements, value) => {
                self.statements(statements);
                match value {
                    Some(value) => self.value(value),
                    None => self.builder.undef(ty),
                }
            }
        }
    }

    /// Evaluates for the effects alone.
    pub(super) fn discard(&mut self, id: ExprId) {
        let Expr { ref kind, ty, at, .. } = self.program.exprs[id];
        match *kind {
            ExprKind::Assign([target, value]) if ty.ty.is_aggregate() => {
                self.assignment(target, value, at, false);
            }
            _ => _ = self.value(id),
        }
    }

    fn constant(&mut self, ty: Type, bits: u64, at: At) -> Value {
        if ty != Type::Sampler {
            return self.builder.intern(Op::Const(bits), ty);
        }
        self.locate(at);
        let bits = self.builder.constant(Type::I32, bits);
        self.builder.push(Op::Intrinsic(Intrinsic::Sampler), ty, &[bits])
    }

    #[inline(never)]
    fn contents(&mut self, id: ExprId, expr: &Expr) -> Value {
        let place = self.place(id);
        self.locate(expr.at);
        match expr.ty.ty {
            Ty::Void | Ty::Array(_) => place.address().0,
            ty @ Ty::Record(_) => self.private_address(place, ty),
            _ => self.read(place),
        }
    }

    #[inline(never)]
    fn convert(&mut self, value: Value, from: Ty, to: Ty) -> Value {
        let builder = &mut self.builder;
        let ty = self.program.types.value_type(to);
        match (from, to) {
            (Ty::Number(from), Ty::Number(_)) if from.scalar == Scalar::Bool && from.is_vector() => {
                builder.resize(value, ty, true)
            }
            (Ty::Number(from), Ty::Number(to)) => builtins::convert(builder, value, from, to),
            (Ty::Pointer(_), Ty::BOOL) => {
                let null = builder.zero(self.program.types.value_type(from));
                builder.icmp(IntPredicate::Ne, value, null)
            }
            (Ty::Pointer(_), Ty::Number(_)) => {
                let address = builder.cast(CastOp::PtrToInt, value, Type::I64);
                builder.resize(address, ty, false)
            }
            (Ty::Number(from), Ty::Pointer(_)) => {
                let address = builder.resize(value, Type::I64, from.scalar.is_signed());
                builder.cast(CastOp::IntToPtr, address, ty)
            }
            (Ty::Pointer(_), Ty::Pointer(_)) => builder.cast(CastOp::AddrSpaceCast, value, ty),
            _ => value,
        }
    }

    #[inline(never)]
    fn narrow(&mut self, pointer: ExprId, ty: Type, at: At) -> Value {
        let pointer = self.operands(&[pointer], at)[0];
        match self.builder.ty(pointer) {
            Type::Ptr(AddressSpace::Generic) => {
                self.builder.push(Op::Intrinsic(Intrinsic::NarrowPointer), ty, &[pointer])
            }
            same if same == ty => pointer,
            _ => self.builder.zero(ty),
        }
    }

    #[inline(never)]
    fn assignment(&mut self, target: ExprId, value: ExprId, at: At, is_used: bool) -> Value {
        let ty = self.type_of(value);
        if ty.is_aggregate() {
            // As in clang, the target comes first only for a struct.
            let target = self.place(target);
            let source = self.place(value);
            self.locate(at);
            self.copy(target, source, ty);
            return if is_used { self.private_address(target, ty) } else { target.address().0 };
        }
        let value = self.value(value);
        let target = self.place(target);
        self.locate(at);
        self.write(target, value);
        value
    }

    #[inline(never)]
    fn current(&mut self, target: ExprId, at: At) -> Value {
        let place = self.place(target);
        self.locate(at);
        let old = self.read(place);
        self.updated.push((place, old));
        old
    }

    #[inline(never)]
    fn update(&mut self, value: ExprId, gives_old: bool, at: At) -> Value {
        let open = self.updated.len();
        let new = self.value(value);
        // Only an expression that is too deep has no `Current`.
        let Some((place, old)) = self.updated.drain(open..).next() else { return new };
        self.locate(at);
        self.write(place, new);
        if gives_old { old } else { new }
    }

    #[inline(never)]
    fn compose(&mut self, parts: &[ExprId], ty: Type, at: At) -> Value {
        let mut lanes = Operands::new();
        for part in self.operands(parts, at) {
            lanes.extend((0..self.builder.ty(part).lanes()).map(|index| self.builder.lane(part, index)));
        }
        self.builder.compose(ty, &lanes)
    }

    #[inline(never)]
    fn call(&mut self, callee: FunctionId, arguments: &[ExprId], at: At) -> Value {
        let mut args: Operands = arguments.iter().map(|&argument| self.argument(argument)).collect();
        self.locate(at);
        let result = self.program.functions[callee].result;
        let op = Op::Call(self.unit.function(callee));
        if !result.is_aggregate() {
            return self.builder.push(op, self.program.types.value_type(result), &args);
        }
        args.insert(0, self.temporary(result.into()).address().0);
        self.builder.push(op, Type::Void, &args);
        args[0]
    }

    /// A struct that an operator gives is copied at once, since a later argument may change the object that held it.
    fn argument(&mut self, id: ExprId) -> Value {
        use ExprKind::*;
        let Expr { ref kind, ty, .. } = self.program.exprs[id];
        if !ty.ty.is_aggregate() || !matches!(kind, Assign(_) | Comma(_) | Conditional(_) | Statements(..)) {
            return self.value(id);
        }
        let copy = self.temporary(ty.ty.into());
        self.assign(copy, id);
        copy.address().0
    }

    #[inline(never)]
    fn builtin(&mut self, overload: &builtins::Overload, arguments: &[ExprId], ty: Type, at: At) -> Value {
        let args = self.operands(arguments, at);
        let settings = self.unit.settings;
        let environment =
            Environment { module: &mut self.unit.module, float_flags: settings.fast_math | settings.accuracy };
        overload.lower(&mut self.builder, &args, ty, environment).unwrap_or_else(|| self.builder.undef(ty))
    }

    /// Whether evaluating costs nothing and does nothing.
    fn is_free(&self, id: ExprId) -> bool {
        let expr = &self.program.exprs[id];
        match expr.kind {
            ExprKind::Constant(_) => true,
            ExprKind::Variable(variable) => self.program.variables[variable].is_in_registers(),
            _ => false,
        }
    }

    #[inline(never)]
    fn conditional(&mut self, [condition, if_true, if_false]: [ExprId; 3], ty: Type, at: At) -> Value {
        if self.type_of(condition) != Ty::BOOL || self.is_free(if_true) && self.is_free(if_false) {
            return self.operation(Op::Select, Flags::empty(), ty, &[condition, if_true, if_false], at);
        }
        let [first, second, end] = ["cond.true", "cond.false", "cond.end"].map(|name| self.new_block(name));
        self.branch_on(condition, first, second);
        let incoming = [(first, if_true), (second, if_false)].map(|(block, side)| {
            self.enter(block);
            let value = self.operands(&[side], at)[0];
            self.builder.jump(end);
            (self.builder.block, value)
        });
        self.enter(end);
        if ty == Type::Void { self.builder.undef(ty) } else { self.builder.phi(ty, &incoming) }
    }

    /// The value of `&&` or `||`. A left operand of `decisive` settles it.
    #[inline(never)]
    fn short_circuit(&mut self, left: ExprId, right: ExprId, decisive: bool, at: At) -> Value {
        let [rest, end] =
            if decisive { ["or.rhs", "or.end"] } else { ["and.rhs", "and.end"] }.map(|name| self.new_block(name));
        let condition = self.operands(&[left], at)[0];
        let first_block = self.builder.block;
        if decisive {
            self.builder.branch(condition, end, rest)
        } else {
            self.builder.branch(condition, rest, end)
        };
        self.enter(rest);
        let value = self.operands(&[right], at)[0];
        let last_block = self.builder.block;
        self.fall_into(end);
        let settled = self.builder.bool(decisive);
        self.builder.phi(Type::BOOL, &[(first_block, settled), (last_block, value)])
    }

    /// Ends the block with a branch on a `bool`.
    pub(super) fn branch_on(&mut self, condition: ExprId, if_true: Block, if_false: Block) {
        let Expr { ref kind, at, .. } = self.program.exprs[condition];
        if !self.descend(at) {
            self.builder.jump(if_false);
            return;
        }
        match *kind {
            ExprKind::Constant(bits) => {
                self.locate(at);
                self.builder.jump(if bits == 0 { if_false } else { if_true });
            }
            ExprKind::Binary(BinaryOp::Xor, _, [operand, one])
                if matches!(self.program.exprs[one].kind, ExprKind::Constant(1)) =>
            {
                self.branch_on(operand, if_false, if_true);
            }
            ExprKind::And([left, right]) | ExprKind::Or([left, right]) => {
                let is_and = matches!(kind, ExprKind::And(_));
                let rest = self.new_block(if is_and { "and.rhs" } else { "or.rhs" });
                if is_and {
                    self.branch_on(left, rest, if_false)
                } else {
                    self.branch_on(left, if_true, rest)
                }
                self.enter(rest);
                self.branch_on(right, if_true, if_false);
            }
            _ => {
                let value = self.operands(&[condition], at)[0];
                self.builder.branch(value, if_true, if_false);
            }
        }
        self.depth -= 1;
    }
}
