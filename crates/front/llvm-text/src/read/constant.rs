//! Constants. A constant expression becomes instructions, just before the one that uses it.

use ir::{BinaryOp, CastOp, Op, Operands, Result, Symbol, Type, Value, bail};

use super::body::Body;
use super::lexer::{Kind, Token};

pub(super) fn starts_constant(word: &str) -> bool {
    matches!(word, "true" | "false" | "null" | "undef" | "poison" | "zeroinitializer" | "splat" | "c")
        || hexadecimal_digits(word).is_some()
        || starts_expression(word)
}

/// What follows `u0x` or `s0x`.
fn hexadecimal_digits(word: &str) -> Option<&str> {
    word.strip_prefix(['u', 's'])?.strip_prefix("0x")
}

fn starts_expression(word: &str) -> bool {
    matches!(word, "getelementptr" | "icmp" | "fcmp" | "select" | "extractelement" | "insertelement" | "shufflevector")
        || word == "ptrtoaddr"
        || CastOp::from_keyword(word).is_some()
        || BinaryOp::from_keyword(word).is_some()
}

impl Body<'_, '_> {
    pub(super) fn constant(&mut self, ty: Type) -> Result<Value> {
        if self.reader.nesting == super::MAX_NESTING {
            bail!(self.reader.at.peek().span(), "this constant is nested over {} levels deep", super::MAX_NESTING);
        }
        self.reader.nesting += 1;
        let start = self.reader.at.peek();
        let value = self.unchecked_constant(ty)?;
        self.reader.nesting -= 1;
        self.check_type(start, value, ty)?;
        Ok(value)
    }

    fn unchecked_constant(&mut self, ty: Type) -> Result<Value> {
        let start = self.reader.at;
        if start.peek().kind == Kind::Word && starts_expression(start.peek().text) {
            return self.operation(true);
        }
        let token = self.reader.at.next();
        match (token.kind, token.text) {
            (Kind::Number, _) => self.number(token, ty),
            (Kind::Word, word) if hexadecimal_digits(word).is_some() => self.number(token, ty),
            (Kind::Global, _) => Ok(match self.reader.symbol_or_guess(token, ty)? {
                Symbol::Global(global) => self.builder.global_address(global, self.reader.module.globals[global].space),
                Symbol::Function(func) if matches!(ty, Type::Ptr(_)) => {
                    self.builder.intern(Op::FunctionAddress(func), ty)
                }
                Symbol::Function(_) => bail!(token.span(), "a function's address is a pointer"),
            }),
            (Kind::Word, "true" | "false") => Ok(self.builder.bool(token.text == "true")),
            (Kind::Word, "undef" | "poison") => Ok(self.builder.undef(ty)),
            (Kind::Word, "zeroinitializer") => Ok(self.builder.zero(ty)),
            (Kind::Word, "null") if ty.bits() == 0 => Ok(self.builder.zero(ty)),
            (Kind::Word, "splat") if ty.is_vector() => {
                self.reader.at.expect("(")?;
                let lane = self.typed_value()?;
                self.reader.at.expect(")")?;
                self.checked_aggregate(token, ty, &vec![lane; ty.lanes().into()])
            }
            (Kind::Word, "c") => {
                let bytes = self.reader.at.expect_kind(Kind::String, "a string")?.bytes();
                let members: Operands =
                    bytes.into_iter().map(|byte| self.builder.constant(Type::I8, byte.into())).collect();
                self.checked_aggregate(token, ty, &members)
            }
            (Kind::Punctuation, "<") if self.reader.at.peek().is("{") && !ty.is_vector() => {
                let fields = self.constant(ty)?;
                self.reader.at.expect(">").map(|()| fields)
            }
            (Kind::Punctuation, "<") => self.members(token, ty, ">"),
            (Kind::Punctuation, "[") => self.members(token, ty, "]"),
            (Kind::Punctuation, "{") => self.members(token, ty, "}"),
            _ => Err(start.expected("a value")),
        }
    }

    fn members(&mut self, open: &Token<'_>, ty: Type, close: &str) -> Result<Value> {
        let mut members = Operands::new();
        while self.reader.at.has_item(members.is_empty(), close)? {
            members.push(self.typed_value()?);
        }
        self.checked_aggregate(open, ty, &members)
    }

    fn checked_aggregate(&mut self, start: &Token<'_>, ty: Type, members: &[Value]) -> Result<Value> {
        let types = &self.reader.module.types;
        let has_length = (ty.is_vector() || ty.is_aggregate()) && types.member_count(ty) == members.len() as u64;
        if !has_length
            || (0..).zip(members).any(|(index, &member)| types.member(ty, index).0 != self.builder.ty(member))
        {
            bail!(start.span(), "these members do not fit the type '{}'", crate::type_name(&self.reader.module, ty));
        }
        Ok(self.builder.compose(ty, members))
    }

    fn number(&mut self, token: &Token<'_>, ty: Type) -> Result<Value> {
        let value = match ty {
            Type::Int(bits) => integer_words(token.text, bits).map(|words| self.builder.wide_int(ty, &words)),
            Type::Half | Type::Float | Type::Double => {
                float_bits(token.text, ty).map(|bits| self.builder.constant(ty, bits))
            }
            _ => None,
        };
        let Some(value) = value else {
            bail!(token.span(), "this is not a constant of the type '{}'", crate::type_name(&self.reader.module, ty));
        };
        Ok(value)
    }
}

/// Two's complement, lowest word first.
fn integer_words(text: &str, bits: u16) -> Option<smallvec::SmallVec<[u64; 2]>> {
    let (digits, radix) =
        hexadecimal_digits(text).map_or((text.trim_start_matches(['-', '+']), 10), |digits| (digits, 16));
    if digits.is_empty() {
        return None;
    }
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let mut words: smallvec::SmallVec<[u64; 2]> = smallvec::smallvec![0; bits.div_ceil(64).into()];
    for digit in digits.chars() {
        let mut carry = sign * i128::from(digit.to_digit(radix)?);
        for word in &mut words {
            carry += i128::from(radix) * i128::from(*word);
            (*word, carry) = (carry as u64, carry >> 64);
        }
    }
    // After `s0x` the highest bit that is set is the sign.
    if let Some(top) = words.iter().rposition(|&word| word != 0).filter(|_| text.starts_with('s')) {
        words[top] |= u64::MAX << words[top].ilog2();
        words[top + 1..].fill(u64::MAX);
    }
    Some(words)
}

pub(super) fn float_bits(text: &str, ty: Type) -> Option<u64> {
    if let Some(digits) = text.strip_prefix("0xH") {
        return u16::from_str_radix(digits, 16).ok().filter(|_| ty == Type::Half).map(u64::from);
    }
    let Some(digits) = text.strip_prefix("0x") else { return text.parse().ok().map(|value| ty.encode_float(value)) };
    let double = u64::from_str_radix(digits, 16).ok()?;
    Some(match ty {
        // A conversion would make a signalling NaN quiet.
        Type::Float if f64::from_bits(double).is_nan() => double >> 63 << 31 | (double >> 29) & 0x7fff_ffff,
        Type::Double => double,
        _ => ty.encode_float(f64::from_bits(double)),
    })
}
