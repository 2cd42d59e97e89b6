//! Making and reading constants. A function holds each constant once.

use half::f16;

use crate::{AddressSpace, Function, Global, Op, Operands, Type, Types, Value};

/// The lowest `bits` bits, or all 64.
pub const fn bit_mask(bits: u32) -> u64 {
    if bits >= 64 { u64::MAX } else { (1 << bits) - 1 }
}

/// Reads the lowest `bits` bits, from 1 to 64, as a signed number.
pub const fn sign_extend(value: u64, bits: u32) -> i64 {
    (value << (64 - bits)) as i64 >> (64 - bits)
}

impl Type {
    /// The bits of the nearest value of this float type.
    pub fn encode_float(self, value: f64) -> u64 {
        match self.scalar() {
            Type::Half => half_from_double(value).to_bits().into(),
            Type::Float => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }

    pub fn decode_float(self, bits: u64) -> f64 {
        match self.scalar() {
            Type::Half => f16::from_bits(bits as u16).to_f64(),
            Type::Float => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    pub fn least_normal(self) -> f64 {
        match self.scalar() {
            Type::Half => f16::MIN_POSITIVE.to_f64(),
            Type::Float => f32::MIN_POSITIVE.into(),
            _ => f64::MIN_POSITIVE,
        }
    }
}

/// Goes through a float that is rounded to odd, so that rounding twice gives what rounding once would.
fn half_from_double(value: f64) -> f16 {
    let nearest = value as f32;
    if f64::from(nearest) == value || !nearest.is_finite() {
        return f16::from_f32(nearest);
    }
    let toward_zero = nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs());
    f16::from_f32(f32::from_bits(toward_zero | 1))
}

impl Function {
    /// Any constant that has no members.
    pub fn intern(&mut self, op: Op, ty: Type) -> Value {
        if let Some(&known) = self.constants.get(&(op, ty)) {
            return known;
        }
        let value = self.create(op, ty, &[]);
        self.constants.insert((op, ty), value);
        value
    }

    /// The integer or float with these bits, cut to its width; or a vector with it in every lane.
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.intern(Op::Const(bits & bit_mask(ty.bits())), ty)
    }

    /// Like [`Function::constant`], but sign-extends to any width.
    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        if value >= 0 || ty.bits() <= 64 {
            return self.constant(ty, value as u64);
        }
        let mut words = vec![u64::MAX; ty.bits().div_ceil(64) as usize];
        words[0] = value as u64;
        let scalar = self.wide_int(ty.scalar(), &words);
        if ty.is_vector() { self.aggregate(ty, &vec![scalar; ty.lanes().into()]) } else { scalar }
    }

    /// A scalar integer of any width, from its 64-bit words with the lowest first.
    pub fn wide_int(&mut self, ty: Type, words: &[u64]) -> Value {
        let word = |index: u32| words.get(index as usize).map_or(0, |word| word & bit_mask(ty.bits() - 64 * index));
        let count = ty.bits().div_ceil(64);
        if (1..count).all(|index| word(index) == 0) {
            return self.constant(ty, word(0));
        }
        let members: Operands = (0..count).map(|index| self.constant(Type::I64, word(index))).collect();
        self.intern_aggregate(ty, members)
    }

    pub fn float(&mut self, ty: Type, value: f64) -> Value {
        self.constant(ty, ty.encode_float(value))
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.constant(Type::BOOL, value.into())
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        self.intern(Op::Const(0), ty)
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.intern(Op::Undef, ty)
    }

    pub fn global_address(&mut self, global: Global, space: AddressSpace) -> Value {
        self.intern(Op::Global(global), Type::Ptr(space))
    }

    /// The vector, array or struct of these constants, in its shortest form.
    pub fn aggregate(&mut self, ty: Type, members: &[Value]) -> Value {
        let shared = members.first().map_or(Op::Const(0), |&first| self.op(first));
        let is_uniform = members.iter().all(|&member| self.op(member) == shared);
        match shared {
            Op::Undef | Op::Const(0) if is_uniform => self.intern(shared, ty),
            Op::Const(_) if is_uniform && ty.is_vector() => self.intern(shared, ty),
            _ => self.intern_aggregate(ty, Operands::from_slice(members)),
        }
    }

    fn intern_aggregate(&mut self, ty: Type, members: Operands) -> Value {
        let key = (ty, members);
        if let Some(&known) = self.aggregates.get(&key) {
            return known;
        }
        let value = self.create(Op::ConstAggregate, ty, &key.1);
        self.aggregates.insert(key, value);
        value
    }

    /// A lane, element or field of a constant.
    pub fn constant_member(&mut self, constant: Value, index: u64, types: &Types) -> Value {
        match self.op(constant) {
            Op::ConstAggregate => self.arg(constant, index as usize),
            uniform => self.intern(uniform, types.member(self.ty(constant), index).0),
        }
    }

    /// Copies a constant from another function, in which globals have the same handles.
    pub fn import_constant(&mut self, from: &Function, constant: Value) -> Value {
        if from.op(constant) != Op::ConstAggregate {
            return self.intern(from.op(constant), from.ty(constant));
        }
        let members = from.args(constant).iter().map(|&member| self.import_constant(from, member)).collect();
        self.intern_aggregate(from.ty(constant), members)
    }

    /// The bits of a scalar constant, or of every lane of a vector.
    pub fn as_bits(&self, value: Value) -> Option<u64> {
        if let Op::Const(bits) = self.op(value) { Some(bits) } else { None }
    }

    /// A constant integer of up to 64 bits, sign-extended.
    pub fn as_int(&self, value: Value) -> Option<i64> {
        let Type::Int(width @ ..=64) = self.ty(value).scalar() else { return None };
        Some(sign_extend(self.as_bits(value)?, width.into()))
    }

    pub fn as_float(&self, value: Value) -> Option<f64> {
        let ty = self.ty(value);
        self.as_bits(value).filter(|_| ty.is_float()).map(|bits| ty.decode_float(bits))
    }

    /// An operand that the verifier requires to be a constant.
    pub fn constant_arg(&self, inst: Value, index: usize) -> u64 {
        self.as_bits(self.arg(inst, index)).expect("the operand is a constant")
    }

    /// For each lane of a shuffle, the lane of the two joined vectors that it takes, if any.
    pub fn shuffle_mask(&self, shuffle: Value) -> impl Iterator<Item = Option<u32>> {
        let mask = self.arg(shuffle, 2);
        (0..self.ty(mask).lanes().into()).map(move |lane: usize| {
            let choice = self.args(mask).get(lane).copied().unwrap_or(mask);
            self.as_bits(choice).map(|choice| choice as u32)
        })
    }
}
