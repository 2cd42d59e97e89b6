//! Values that are known while compiling.

use builtins::Scalar;
use ir::{BinaryOp, Op, eval};

use crate::ast::{ExprId, ExprKind, Image, Initializer, Variable, VariableId};
use crate::limits;
use crate::parse::{Parser, reject};
use crate::report::Checked;
use crate::token::At;
use crate::types::Ty;

/// Some bytes on from a static variable, or from address 0.
type Address = (Option<VariableId>, i64);

/// How deep the operations in a static initialiser may be, once its scalars are folded.
const DEEPEST: u32 = 32;

impl Parser<'_, '_> {
    /// The bits of a scalar, or of every lane of a vector.
    pub(crate) fn constant_of(&self, expr: ExprId) -> Option<u64> {
        match self.program.exprs[expr].kind {
            ExprKind::Constant(bits) => Some(bits),
            ExprKind::Variable(variable) => self.program.variables[variable].constant,
            _ => None,
        }
    }

    /// The value of an integer, if it is a constant.
    pub(super) fn known_integer(&self, expr: ExprId) -> Option<i64> {
        self.as_integer(expr, self.constant_of(expr)?)
    }

    fn as_integer(&self, expr: ExprId, bits: u64) -> Option<i64> {
        let scalar = self.type_of(expr).number().filter(|_| self.type_of(expr).is_integer())?.scalar;
        Some(if scalar.is_signed() { ir::sign_extend(bits, scalar.bits()) } else { bits as i64 })
    }

    /// Like clang, this also reads from constant tables.
    pub(crate) fn constant_value(&mut self, expr: ExprId) -> Checked<i64> {
        match self.type_of(expr).is_integer().then(|| self.as_integer(expr, self.lane(expr, 0, 0)?)).flatten() {
            Some(value) => Ok(value),
            None => reject!(self, self.at(expr), "expression is not an integer constant expression"),
        }
    }

    /// One lane of an operation that works lane by lane, from that lane of its operands.
    pub(super) fn fold(&self, kind: &ExprKind, ty: Ty, operand: &dyn Fn(ExprId) -> Option<u64>) -> Option<u64> {
        let lane_type = |ty: Ty| self.program.types.value_type(ty).scalar();
        match *kind {
            ExprKind::Convert(from) => self.fold_conversion(from, ty, operand),
            ExprKind::Negate(value) => operand(value).map(|bits| bits ^ 1 << (lane_type(ty).bits() - 1)),
            ExprKind::Binary(op, _, [left, right]) => {
                let (left, right) = (operand(left)?, operand(right)?);
                eval::binary(op, lane_type(ty), left, right)
            }
            ExprKind::MulAdd([a, b, c]) => {
                let product = eval::binary(BinaryOp::FMul, lane_type(ty), operand(a)?, operand(b)?)?;
                eval::binary(BinaryOp::FAdd, lane_type(ty), product, operand(c)?)
            }
            ExprKind::Compare(op, [left, right]) => {
                let (a, b, ty) = (operand(left)?, operand(right)?, lane_type(self.type_of(left)));
                Some(u64::from(match op {
                    Op::FCmp(predicate) => eval::compare_floats(predicate, ty, a, b),
                    Op::ICmp(predicate) => eval::compare_ints(predicate, self.program.types.ir.scalar_bits(ty), a, b),
                    _ => return None,
                }))
            }
            ExprKind::And([left, right]) => {
                if operand(left)? == 0 {
                    Some(0)
                } else {
                    operand(right)
                }
            }
            ExprKind::Or([left, right]) => {
                if operand(left)? == 0 {
                    operand(right)
                } else {
                    Some(1)
                }
            }
            ExprKind::Conditional([condition, if_true, if_false]) => {
                let (taken, skipped) = if operand(condition)? == 0 { (if_false, if_true) } else { (if_true, if_false) };
                operand(taken).filter(|_| self.type_of(condition) == Ty::BOOL || operand(skipped).is_some())
            }
            _ => None,
        }
    }

    fn fold_conversion(&self, value: ExprId, to: Ty, operand: &dyn Fn(ExprId) -> Option<u64>) -> Option<u64> {
        let (from, to) = match (self.type_of(value), to) {
            (Ty::Number(from), Ty::Number(to)) => (from, to),
            (Ty::Pointer(_), Ty::Number(to)) => {
                let (None, offset) = self.address(value, 0)? else { return None };
                return Some(if to.scalar == Scalar::Bool {
                    (offset != 0).into()
                } else {
                    offset as u64 & ir::bit_mask(to.scalar.bits())
                });
            }
            (_, Ty::Sampler) => return operand(value),
            (_, Ty::Pointer(_) | Ty::Event) => return operand(value).filter(|&bits| bits == 0),
            _ => return None,
        };
        let (bits, source, target) = (operand(value)?, from.scalar.ir(), to.scalar.ir());
        Some(match from.scalar.by(1).cast_to(to.scalar.by(1)) {
            None => bits,
            Some(_) if to.scalar == Scalar::Bool && source.is_float() => (source.decode_float(bits) != 0.0).into(),
            Some(_) if to.scalar == Scalar::Bool => (bits != 0).into(),
            Some(_) if from.scalar == Scalar::Bool && from.is_vector() => {
                eval::cast(ir::CastOp::SExt, source, target, bits)
            }
            Some(op) => eval::cast(op, source, target, bits),
        })
    }

    /// A lane of a number, in a static initialiser.
    fn lane(&self, expr: ExprId, mut index: u8, depth: u32) -> Option<u64> {
        let lane = |expr, index| self.lane(expr, index, depth + 1);
        let lanes = |expr| self.type_of(expr).number().map_or(1, |number| number.lanes);
        match &self.program.exprs[expr].kind {
            ExprKind::Constant(bits) => Some(*bits),
            _ if depth >= DEEPEST => None,
            ExprKind::Compose(parts) => {
                let part =
                    parts.iter().find(|&&part| index.checked_sub(lanes(part)).map(|rest| index = rest).is_none())?;
                lane(*part, index)
            }
            ExprKind::Swizzle(whole, choices) => lane(*whole, (choices >> (4 * index) & 15) as u8),
            ExprKind::Variable(_) | ExprKind::Field(..) | ExprKind::Element(..) => self.stored_lane(expr, index, depth),
            ExprKind::Literal(id) => lane(self.program.variables[*id].initializer.as_ref()?.first()?.1, index),
            ExprKind::Builtin(call) if call.0.reinterprets() && lanes(call.1[0]) == lanes(expr) => {
                lane(call.1[0], index)
            }
            kind => self.fold(kind, self.type_of(expr), &|operand| lane(operand, index.min(lanes(operand) - 1))),
        }
    }

    /// Reads from the initial value of an object that never changes.
    fn stored_lane(&self, place: ExprId, index: u8, depth: u32) -> Option<u64> {
        self.constant_of(place).or_else(|| {
            let (variable, offset) = self.address_of(place, depth)?;
            let size = self.type_of(place).number()?.scalar.by(1).size() as usize;
            let start = usize::try_from(offset).ok()?.checked_add(size * usize::from(index))?;
            let bytes = self.fixed_image(variable?)?.bytes.get(start..)?.get(..size)?;
            Some(ir::little_endian(bytes))
        })
    }

    /// The initial value of a static object, unless it may have changed. A literal is read as soon as it is made.
    fn fixed_image(&self, id: VariableId) -> Option<&Image> {
        let Variable { name, ty, image, .. } = &self.program.variables[id];
        image.as_ref().filter(|_| name.is_none() || ty.is_const || ty.space == Some(ir::AddressSpace::Constant))
    }

    /// The value of a pointer.
    fn address(&self, pointer: ExprId, depth: u32) -> Option<Address> {
        match self.program.exprs[pointer].kind {
            _ if depth > DEEPEST => None,
            ExprKind::Constant(_) => Some((None, 0)),
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => self.address_of(place, depth + 1),
            ExprKind::Convert(from) if matches!(self.type_of(from), Ty::Pointer(_)) => self.address(from, depth + 1),
            ExprKind::Conditional([condition, if_true, if_false]) => {
                self.address(if self.constant_of(condition)? != 0 { if_true } else { if_false }, depth + 1)
            }
            ExprKind::Offset([base, index]) => {
                let element = self.program.types.pointee(self.type_of(base))?.ty;
                self.step_address(self.address(base, depth + 1)?, element, index)
            }
            _ => None,
        }
    }

    fn address_of(&self, place: ExprId, depth: u32) -> Option<Address> {
        match self.program.exprs[place].kind {
            _ if depth > DEEPEST => None,
            // Each work-group has its own.
            ExprKind::Variable(id) if self.program.variables[id].ty.space == Some(ir::AddressSpace::Local) => None,
            ExprKind::Variable(id) => self.program.variables[id].linkage.map(|_| (Some(id), 0)),
            ExprKind::Dereference(pointer) => self.address(pointer, depth + 1),
            ExprKind::Element(whole, index) => {
                self.step_address(self.address_of(whole, depth + 1)?, self.type_of(place), index)
            }
            ExprKind::Field(whole, index) => {
                let (base, offset) = self.address_of(whole, depth + 1)?;
                Some((
                    base,
                    offset.wrapping_add(self.program.types.member(self.type_of(whole), index.into())?.1 as i64),
                ))
            }
            _ => None,
        }
    }

    fn step_address(&self, (base, offset): Address, element: Ty, index: ExprId) -> Option<Address> {
        let size = self.program.types.layout(element).size as i64;
        Some((base, offset.wrapping_add(self.known_integer(index)?.wrapping_mul(size))))
    }

    pub(crate) fn reserve_initialized(&mut self, bytes: u64, at: At) -> Checked {
        self.initialized_bytes += bytes;
        if self.initialized_bytes > limits::INITIALIZED_BYTES {
            reject!(self, at, "initialised data is larger than the limit of {} MB", limits::INITIALIZED_BYTES >> 20);
        }
        Ok(())
    }

    pub(crate) fn static_image(&mut self, ty: Ty, values: &Initializer, at: At) -> Checked<Image> {
        self.reserve_initialized(self.program.types.layout(ty).size, at)?;
        match self.image(ty, values) {
            Ok(image) => Ok(image),
            Err(culprit) => reject!(self, self.at(culprit), "initializer element is not a compile-time constant"),
        }
    }

    /// Whether a static object could start with this value.
    pub(crate) fn is_static_value(&self, value: ExprId) -> bool {
        match self.type_of(value) {
            Ty::Record(_) => self.function.is_none(),
            ty => self.image(ty, &vec![(0, value)]).is_ok(),
        }
    }

    /// The bytes that an initialiser gives, or its first value that is not a constant.
    pub(crate) fn image(&self, ty: Ty, values: &Initializer) -> Result<Image, ExprId> {
        let mut image = Image { bytes: vec![0; self.program.types.layout(ty).size as usize], addresses: Vec::new() };
        for &(offset, value) in values {
            self.write_constant(&mut image, offset, value).ok_or(value)?;
        }
        Ok(image)
    }

    fn write_constant(&self, image: &mut Image, offset: u64, value: ExprId) -> Option<()> {
        let bytes = &mut image.bytes[offset as usize..];
        match self.type_of(value) {
            Ty::Number(number) => {
                let size = number.scalar.by(1).size() as usize;
                for (index, slot) in (0..number.lanes).zip(bytes.chunks_mut(size)) {
                    slot.copy_from_slice(&self.lane(value, index, 0)?.to_le_bytes()[..size]);
                }
            }
            Ty::Pointer(_) => match self.address(value, 0)? {
                (Some(target), addend) => image.addresses.push((offset, target, addend)),
                (None, address) => bytes[..8].copy_from_slice(&address.to_le_bytes()),
            },
            ty @ Ty::Record(_) => {
                let (source, start) = self.address_of(value, 0)?;
                let source = self.fixed_image(source?)?;
                let (start, size) = (u32::try_from(start).ok()?, self.program.types.layout(ty).size);
                let copied = source.bytes.get(start as usize..)?.get(..size as usize)?;
                bytes[..copied.len()].copy_from_slice(copied);
                let moved = |&(at, target, addend): &(u64, _, _)| {
                    Some((offset + at.checked_sub(start.into()).filter(|&within| within < size)?, target, addend))
                };
                image.addresses.extend(source.addresses.iter().filter_map(moved));
            }
            _ => _ = self.constant_of(value)?,
        }
        Some(())
    }
}
