//! Initialisers, whose inner braces may be left out.

mod designator;
mod image;

use builtins::{Number, Scalar};
use c_preprocess::report::Checked;
use c_preprocess::token::At;
use c_syntax::tree::{self, Expr, InitializerItem, InitializerKind, InitializerList, Strings, TypeName};
use ir::{AddressSpace, Linkage};

use crate::program::{ExprId, ExprKind, InitialValue, Initializer, VariableId};
use crate::types::{Qualified, Ty};
use crate::{Checker, reject};

pub(crate) use designator::ActiveMembers;

/// An automatic array of this many constants is copied from constant memory, rather than stored one by one.
const SHORTEST_TABLE: usize = 9;
/// An array that is larger than this for each of its values is mostly zeros, which are cheaper to clear than to copy.
const MOST_BYTES_PER_VALUE: u64 = 128;

/// An aggregate that is being filled, and the member whose turn it is.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    pub ty: Ty,
    pub offset: u64,
    pub index: u64,
}

impl Checker<'_, '_> {
    /// Checks a variable's initialiser, which may also give an array its length.
    pub(crate) fn initialize(&mut self, id: VariableId, source: tree::Initializer<'_>) -> Checked {
        let mut ty = self.program.variables[id].ty;
        let at = self.program.variables[id].at;
        let open_array = self.program.types.as_array(ty.ty).filter(|array| array.length.is_none());
        if open_array.is_none() {
            self.require_complete(ty.ty, at)?;
        }
        let mut values = Initializer::new();
        // A compound literal has unions of its own, at the same offsets.
        let (length, _) = self.with_own_unions(|checker| checker.initializer(source, ty.ty, 0, &mut values))?;
        if let Some(array) = open_array {
            ty.ty = self.array_of(array.element, Some(length), at)?;
        }
        self.program.variables[id].ty = ty;
        self.set_initial_values(id, values)
    }

    pub(crate) fn set_initial_values(&mut self, id: VariableId, values: Initializer) -> Checked {
        let ty = self.program.variables[id].ty;
        let at = self.program.variables[id].at;
        let is_constant = (ty.is_const || ty.space == Some(AddressSpace::Constant)) && !ty.is_volatile;
        let constant = match values[..] {
            [InitialValue { value, .. }] if is_constant && !ty.ty.is_aggregate() => self.constant_of(value),
            _ => None,
        };
        let is_static = self.program.variables[id].linkage.is_some();
        let is_table = values.len() >= SHORTEST_TABLE
            && self.program.types.layout(ty.ty).size <= MOST_BYTES_PER_VALUE * values.len() as u64;
        let image = match is_static {
            true => Some(self.static_image(ty.ty, &values, at)?),
            false if is_table && values.iter().all(|initial| self.is_plain_constant(initial.value)) => {
                self.image(ty.ty, &values).ok()
            }
            false => None,
        };
        let variable = &mut self.program.variables[id];
        variable.initializer = Some(values);
        variable.image = image;
        variable.constant = constant;
        Ok(())
    }

    /// A constant, or a vector of them. Other values may be known and still have effects, as `(int2)(i++, 1).y` has.
    fn is_plain_constant(&self, value: ExprId) -> bool {
        match &self.program.exprs[value].kind {
            ExprKind::Compose(parts) => parts.iter().all(|&part| self.is_plain_constant(part)),
            _ => self.constant_of(value).is_some(),
        }
    }

    /// `(type) { ... }`
    #[inline(never)]
    pub(crate) fn compound_literal(
        &mut self,
        ty: &TypeName<'_>,
        list: &InitializerList<'_>,
        at: At,
    ) -> Checked<ExprId> {
        let ty = self.type_name(ty)?;
        let source = tree::Initializer { kind: InitializerKind::List(list), start: list.open };
        let is_static = self.function.is_none();
        if is_static && !ty.ty.is_aggregate() {
            let mut values = Initializer::new();
            self.initializer(source, ty.ty, 0, &mut values)?;
            return Ok(values[0].value);
        }
        let space = if is_static { self.dialect.static_literal_space(ty.space) } else { AddressSpace::Private };
        let id =
            self.new_variable(None, Qualified { space: Some(space), ..ty }, at, is_static.then_some(Linkage::Internal));
        self.initialize(id, source)?;
        let kind = if is_static { ExprKind::Variable(id) } else { ExprKind::Literal(id) };
        Ok(self.place(kind, self.program.variables[id].ty, true, at))
    }

    /// Adds the values for the object at `offset`, and gives how many elements an array got.
    fn initializer(
        &mut self,
        source: tree::Initializer<'_>,
        ty: Ty,
        offset: u64,
        values: &mut Initializer,
    ) -> Checked<u64> {
        match source.kind {
            _ if let Some(text) = self.as_text(source, ty) => self.text_initializer(text, ty, offset, values),
            InitializerKind::List(list) => {
                let length = self.braced_initializer(list, ty, offset, values)?;
                self.syntax(list.error)?;
                Ok(length)
            }
            InitializerKind::Expr(_) if matches!(ty, Ty::Array(_)) => {
                reject!(self, source.start, "array initializer must be an initializer list")
            }
            InitializerKind::Expr(expr) => {
                let value = self.expression(expr)?;
                values.push(InitialValue { offset, value: self.coerce(value, ty, "initializing")? });
                Ok(1)
            }
        }
    }

    fn braced_initializer(
        &mut self,
        list: &InitializerList<'_>,
        ty: Ty,
        offset: u64,
        values: &mut Initializer,
    ) -> Checked<u64> {
        let is_text =
            |item: &InitializerItem<'_>| item.designators.is_empty() && self.as_text(item.value, ty).is_some();
        if ty.is_aggregate() && !list.items.first().is_some_and(is_text) {
            return self.members(list.items, ty, offset, values);
        }
        let [first, rest @ ..] = list.items else {
            values.push(InitialValue { offset, value: self.constant(ty, 0, list.open) });
            return Ok(1);
        };
        if let Some(vector) = ty.vector() {
            values.push(InitialValue { offset, value: self.braced_vector(list, vector)? });
            return Ok(1);
        }
        // The braces around a scalar or a string change nothing.
        self.refuse_designators(first)?;
        let length = self.initializer(first.value, ty, offset, values)?;
        if let Some(second) = rest.first() {
            reject!(self, second.start(), "expected '}}'");
        }
        Ok(length)
    }

    #[inline(never)]
    fn braced_vector(&mut self, list: &InitializerList<'_>, vector: Number) -> Checked<ExprId> {
        let mut parts = Vec::new();
        for item in list.items {
            self.refuse_designators(item)?;
            parts.push(self.unbraced(item.value).and_then(|expr| self.expression_value(expr))?);
        }
        // In braces one scalar does not fill a vector, though `{0}` is let through.
        if matches!(parts[..], [only] if self.type_of(only) != Ty::Number(vector) && self.constant_of(only) != Some(0))
        {
            reject!(self, list.open, "too few elements in vector initialization; '({vector})(x)' fills a vector");
        }
        self.vector_literal(vector, parts, list.open)
    }

    fn refuse_designators(&mut self, item: &InitializerItem<'_>) -> Checked {
        if item.designators.is_empty() { Ok(()) } else { Err(self.expected_expression(item.start())) }
    }

    /// An initialiser where only an expression may stand.
    pub(crate) fn unbraced<'t>(&mut self, source: tree::Initializer<'t>) -> Checked<&'t Expr<'t>> {
        match source.kind {
            InitializerKind::Expr(expr) => Ok(expr),
            InitializerKind::List(_) => Err(self.expected_expression(source.start)),
        }
    }

    /// The string, if the initialiser is one and `ty` is an array of characters.
    fn as_text(&self, source: tree::Initializer<'_>, ty: Ty) -> Option<Strings> {
        let InitializerKind::Expr(&Expr { kind: tree::ExprKind::String(text), .. }) = source.kind else { return None };
        let element = self.program.types.as_array(ty)?.element;
        (element == Ty::CHAR || element == Ty::scalar(Scalar::UChar)).then_some(text)
    }

    fn text_initializer(&mut self, text: Strings, ty: Ty, offset: u64, values: &mut Initializer) -> Checked<u64> {
        let at = text.start;
        let bytes = self.string_bytes(text)?;
        for (index, &byte) in bytes.iter().enumerate() {
            let Some((element, within)) = self.program.types.member(ty, index as u64) else {
                self.warn("excess-initializers", at, "initializer-string for char array is too long".to_owned());
                break;
            };
            values.push(InitialValue { offset: offset + within, value: self.constant(element, byte.into(), at) });
        }
        Ok(bytes.len() as u64 + 1)
    }

    /// What stands between an aggregate's braces. Inner aggregates without braces of their own join `path`.
    fn members(
        &mut self,
        items: &[InitializerItem<'_>],
        ty: Ty,
        offset: u64,
        values: &mut Initializer,
    ) -> Checked<u64> {
        let mut path = vec![Cursor { ty, offset, index: 0 }];
        let mut length = 0;
        let mut has_excess = false;
        // Once a designator has gone back, a value may override earlier ones.
        let mut has_gone_back = false;
        for item in items {
            let repetitions = self.designation(item.designators, &mut path)?;
            if !item.designators.is_empty() {
                let may_overlap = !repetitions.is_empty() || self.as_union(ty).is_some();
                has_gone_back |= path[0].index < length || length > 0 && may_overlap;
            }
            // Leave the inner aggregates that are full.
            while path.len() > 1 && self.current_member(&path).is_none() {
                path.pop();
                self.step(&mut path);
            }
            if self.current_member(&path).is_none() {
                if !has_excess {
                    let message = format!("excess elements in the initializer of '{}'", self.spell(ty));
                    self.warn("excess-initializers", item.value.start, message);
                }
                has_excess = true;
                self.excess_initializer(item.value, ty)?;
                continue;
            }
            length = length.max(path[0].index + 1);
            if has_gone_back || !repetitions.is_empty() {
                self.repeat_and_override(item, &mut path, &repetitions, has_gone_back, values)?;
            } else {
                self.member_initializer(item.value, &mut path, values)?;
                for &whole in &path {
                    self.activate_member(whole);
                }
            }
            self.step(&mut path);
        }
        Ok(length)
    }

    /// Checks an initialiser that has no member to go to, and drops it.
    fn excess_initializer(&mut self, source: tree::Initializer<'_>, whole: Ty) -> Checked {
        match (source.kind, self.program.types.member(whole, 0)) {
            (InitializerKind::List(_), Some((ty, _))) => self.initializer(source, ty, 0, &mut Vec::new()).map(drop),
            _ => self.unbraced(source).and_then(|expr| self.expression(expr)).map(drop),
        }
    }

    pub(crate) fn current_member(&self, path: &[Cursor]) -> Option<Cursor> {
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
    pub(crate) fn member_initializer(
        &mut self,
        source: tree::Initializer<'_>,
        path: &mut Vec<Cursor>,
        values: &mut Initializer,
    ) -> Checked<Cursor> {
        // What braces or a string mean depends on the member, so they are checked once that is known.
        let value = match source.kind {
            InitializerKind::Expr(expr) if !matches!(expr.kind, tree::ExprKind::String(_)) => {
                Some(self.expression(expr)?)
            }
            _ => None,
        };
        loop {
            let is_flexible = |member: &Cursor| !self.program.types.is_complete(member.ty);
            let Some(member) = self.current_member(path).filter(|member| !is_flexible(member)) else {
                reject!(self, source.start, "a member with no elements cannot take an initializer");
            };
            let fits = match value {
                _ if !member.ty.is_aggregate() => true,
                Some(value) => self.type_of(value) == member.ty && matches!(member.ty, Ty::Record(_)),
                None => matches!(source.kind, InitializerKind::List(_)) || self.as_text(source, member.ty).is_some(),
            };
            match value {
                _ if !fits => path.push(member),
                None => return self.initializer(source, member.ty, member.offset, values).map(|_| member),
                Some(value) => {
                    values.push(InitialValue {
                        offset: member.offset,
                        value: self.coerce(value, member.ty, "initializing")?,
                    });
                    return Ok(member);
                }
            }
        }
    }
}
