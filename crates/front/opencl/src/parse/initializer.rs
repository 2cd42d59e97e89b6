//! Initialisers, whose inner braces may be left out.

use builtins::Scalar;
use ir::{AddressSpace, Linkage};

use super::{Parser, reject};
use crate::ast::{ExprId, ExprKind, Initializer, VariableId};
use crate::types::{Qualified, Ty};
use c_preprocess::report::Checked;
use c_preprocess::token::{At, Kind};

/// An automatic array of this many constants is copied from constant memory, rather than stored one by one.
const SHORTEST_TABLE: usize = 9;

/// An aggregate that is being filled, and the member whose turn it is.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub ty: Ty,
    pub offset: u64,
    pub index: u64,
}

impl Parser<'_, '_> {
    /// Reads a variable's initialiser, which may also give an array its length.
    pub(super) fn initialize(&mut self, id: VariableId) -> Checked {
        let (mut ty, at) = (self.program.variables[id].ty, self.program.variables[id].at);
        let open_array = self.program.types.as_array(ty.ty).filter(|array| array.length.is_none());
        if open_array.is_none() {
            self.require_complete(ty.ty, at)?;
        }
        let mut values = Initializer::new();
        // A compound literal has unions of its own, at the same offsets.
        let (length, _) = self.with_own_unions(|parser| parser.initializer(ty.ty, 0, &mut values))?;
        if let Some(array) = open_array {
            ty.ty = self.array_of(array.element, Some(length), at)?;
        }
        self.program.variables[id].ty = ty;
        self.set_initial_values(id, values)
    }

    pub(super) fn set_initial_values(&mut self, id: VariableId, values: Initializer) -> Checked {
        let (ty, at) = (self.program.variables[id].ty, self.program.variables[id].at);
        let is_constant = (ty.is_const || ty.space == Some(AddressSpace::Constant)) && !ty.is_volatile;
        let constant = match values[..] {
            [(_, value)] if is_constant && !ty.ty.is_aggregate() => self.constant_of(value),
            _ => None,
        };
        let is_static = self.program.variables[id].linkage.is_some();
        let is_table =
            values.len() >= SHORTEST_TABLE && self.program.types.layout(ty.ty).size <= 128 * values.len() as u64;
        let image = match is_static {
            true => Some(self.static_image(ty.ty, &values, at)?),
            false if is_table && values.iter().all(|&(_, value)| self.is_plain_constant(value)) => {
                self.image(ty.ty, &values).ok()
            }
            false => None,
        };
        let variable = &mut self.program.variables[id];
        (variable.initializer, variable.image, variable.constant) = (Some(values), image, constant);
        Ok(())
    }

    /// A constant, or a vector of them. Other values may be known and still have effects, as `(int2)(i++, 1).y` has.
    fn is_plain_constant(&self, value: ExprId) -> bool {
        match &self.program.exprs[value].kind {
            ExprKind::Compose(parts) => parts.iter().all(|&part| self.is_plain_constant(part)),
            _ => self.constant_of(value).is_some(),
        }
    }

    /// `(type) { ... }`, after the type.
    pub(super) fn compound_literal(&mut self, ty: Qualified, at: At) -> Checked<ExprId> {
        let is_static = self.function.is_none();
        if is_static && !ty.ty.is_aggregate() {
            let mut values = Initializer::new();
            self.initializer(ty.ty, 0, &mut values)?;
            return Ok(values[0].1);
        }
        let space = match ty.space {
            _ if !is_static => AddressSpace::Private,
            None | Some(AddressSpace::Global) if self.options.has_generic_space() => AddressSpace::Global,
            _ => AddressSpace::Constant,
        };
        let id =
            self.new_variable(None, Qualified { space: Some(space), ..ty }, at, is_static.then_some(Linkage::Internal));
        self.initialize(id)?;
        let kind = if is_static { ExprKind::Variable(id) } else { ExprKind::Literal(id) };
        Ok(self.place(kind, self.program.variables[id].ty, true, at))
    }

    /// Adds the values for the object at `offset`, and gives how many elements an array got.
    fn initializer(&mut self, ty: Ty, offset: u64, values: &mut Initializer) -> Checked<u64> {
        let at = self.here();
        if self.peek() == Kind::String && self.is_text(ty) {
            return self.text_initializer(ty, offset, values);
        }
        if !self.eat(Kind::OpenBrace) {
            if matches!(ty, Ty::Array(_)) {
                reject!(self, at, "array initializer must be an initializer list");
            }
            let value = self.assignment()?;
            values.push((offset, self.coerce(value, ty, "initializing")?));
            return Ok(1);
        }
        let length = self.nested(|parser| match ty {
            _ if parser.peek() == Kind::String && parser.is_text(ty) => parser.text_initializer(ty, offset, values),
            Ty::Array(_) | Ty::Record(_) => parser.members(ty, offset, values),
            _ if parser.peek() == Kind::CloseBrace => {
                values.push((offset, parser.constant(ty, 0, at)));
                Ok(1)
            }
            Ty::Number(number) if number.is_vector() => {
                let parts = parser.expression_list(Kind::CloseBrace)?;
                // In braces one scalar does not fill a vector, though `{0}` is let through.
                if matches!(parts[..], [only] if parser.type_of(only) != ty && parser.constant_of(only) != Some(0)) {
                    reject!(parser, at, "too few elements in vector initialization; '({number})(x)' fills a vector");
                }
                values.push((offset, parser.vector_literal(number, parts, at)?));
                Ok(1)
            }
            _ => parser.initializer(ty, offset, values),
        })?;
        self.eat(Kind::Comma);
        self.expect(Kind::CloseBrace)?;
        Ok(length)
    }

    fn is_text(&self, ty: Ty) -> bool {
        let element = self.program.types.as_array(ty).map(|array| array.element);
        element == Some(Ty::CHAR) || element == Some(Ty::scalar(Scalar::UChar))
    }

    fn text_initializer(&mut self, ty: Ty, offset: u64, values: &mut Initializer) -> Checked<u64> {
        let at = self.here();
        let bytes = self.string_bytes()?;
        for (index, &byte) in bytes.iter().enumerate() {
            let Some((element, within)) = self.program.types.member(ty, index as u64) else {
                self.warn("excess-initializers", at, "initializer-string for char array is too long".to_owned());
                break;
            };
            values.push((offset + within, self.constant(element, byte.into(), at)));
        }
        Ok(bytes.len() as u64 + 1)
    }

    /// What stands between an aggregate's braces. Inner aggregates without braces of their own join `path`.
    fn members(&mut self, ty: Ty, offset: u64, values: &mut Initializer) -> Checked<u64> {
        let mut path = vec![Cursor { ty, offset, index: 0 }];
        let (mut length, mut has_excess, mut has_gone_back) = (0, false, false);
        while self.peek() != Kind::CloseBrace {
            let mut repetitions = Vec::new();
            if matches!(self.peek(), Kind::Dot | Kind::OpenBracket) {
                repetitions = self.designation(&mut path)?;
                has_gone_back |=
                    path[0].index < length || length > 0 && (!repetitions.is_empty() || self.as_union(ty).is_some());
            }
            while path.len() > 1 && self.current_member(&path).is_none() {
                path.pop();
                self.step(&mut path);
            }
            if self.current_member(&path).is_some() {
                length = length.max(path[0].index + 1);
                if has_gone_back || !repetitions.is_empty() {
                    self.repeat_and_override(&mut path, &repetitions, has_gone_back, values)?;
                } else {
                    self.member_initializer(&mut path, values)?;
                    path.iter().for_each(|&whole| _ = self.activate_member(whole));
                }
                self.step(&mut path);
            } else {
                if !std::mem::replace(&mut has_excess, true) {
                    self.warn(
                        "excess-initializers",
                        self.here(),
                        format!("excess elements in the initializer of '{}'", self.spell(ty)),
                    );
                }
                self.excess_initializer(ty)?;
            }
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        Ok(length)
    }

    fn excess_initializer(&mut self, whole: Ty) -> Checked {
        match self.program.types.member(whole, 0) {
            Some((ty, _)) if self.peek() == Kind::OpenBrace => self.initializer(ty, 0, &mut Vec::new()).map(drop),
            _ => self.assignment().map(drop),
        }
    }

    pub(super) fn current_member(&self, path: &[Cursor]) -> Option<Cursor> {
        let whole = path.last()?;
        let (ty, within) = self.program.types.member(whole.ty, whole.index)?;
        Some(Cursor { ty, offset: whole.offset + within, index: 0 })
    }

    /// A union takes one value.
    fn step(&self, path: &mut [Cursor]) {
        let Some(last) = path.last_mut() else { return };
        last.index = if self.as_union(last.ty).is_some() { u32::MAX.into() } else { last.index + 1 };
    }

    /// Initialises the current member, or where its braces are left out, the first one inside it. Says which.
    pub(super) fn member_initializer(&mut self, path: &mut Vec<Cursor>, values: &mut Initializer) -> Checked<Cursor> {
        let at = self.here();
        let value = if matches!(self.peek(), Kind::OpenBrace | Kind::String) { None } else { Some(self.assignment()?) };
        loop {
            let is_flexible = |member: &Cursor| !self.program.types.is_complete(member.ty);
            let Some(member) = self.current_member(path).filter(|member| !is_flexible(member)) else {
                reject!(self, at, "a member with no elements cannot take an initializer");
            };
            let fits = match value {
                _ if !member.ty.is_aggregate() => true,
                Some(value) => self.type_of(value) == member.ty && matches!(member.ty, Ty::Record(_)),
                None => self.peek() == Kind::OpenBrace || self.is_text(member.ty),
            };
            match value {
                _ if !fits => path.push(member),
                None => return self.initializer(member.ty, member.offset, values).map(|_| member),
                Some(value) => {
                    values.push((member.offset, self.coerce(value, member.ty, "initializing")?));
                    return Ok(member);
                }
            }
        }
    }
}
