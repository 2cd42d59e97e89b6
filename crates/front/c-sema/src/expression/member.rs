//! The operators that reach into objects: `*`, `&`, `[]`, `.` and `->`.

use builtins::Number;
use c_preprocess::report::{Checked, Reported};
use c_preprocess::token::{At, Symbol};
use smallvec::SmallVec;

use crate::advice::suggestion;
use crate::program::{Expr, ExprId, ExprKind, LaneChoices};
use crate::types::{Qualified, Ty};
use crate::{Checker, reject};

impl Checker<'_, '_> {
    pub(crate) fn address_operator(&mut self, place: ExprId, at: At) -> Checked<ExprId> {
        let Expr { ty, is_lvalue, ref kind, .. } = self.program.exprs[place];
        match *kind {
            ExprKind::Swizzle(whole, _) | ExprKind::Element(whole, _) if self.type_of(whole).vector().is_some() => {
                reject!(self, at, "cannot take the address of a vector's element")
            }
            _ if !is_lvalue || matches!(ty.ty, Ty::Image(_) | Ty::Sampler) => {
                reject!(self, at, "cannot take the address of an rvalue of type '{}'", self.spell(ty.ty))
            }
            _ => {}
        }
        self.take_address(place);
        let align = self.reduced_align(ty);
        let pointer = self.program.types.pointer(Qualified { align, ..ty });
        Ok(self.node(ExprKind::AddressOf(place), pointer, at))
    }

    pub(crate) fn dereference(&mut self, pointer: ExprId, at: At) -> Checked<ExprId> {
        let pointer = self.value(pointer);
        match self.program.types.pointee(self.type_of(pointer)) {
            Some(pointee) => Ok(self.place(ExprKind::Dereference(pointer), pointee, true, at)),
            None => reject!(
                self,
                at,
                "indirection requires pointer operand ('{}' invalid)",
                self.spell(self.type_of(pointer))
            ),
        }
    }

    pub(crate) fn arrow(&mut self, pointer: ExprId, at: At) -> Checked<ExprId> {
        let ty = self.type_of(pointer);
        if !matches!(ty, Ty::Pointer(_) | Ty::Array(_)) {
            reject!(self, at, "member reference type '{}' is not a pointer; did you mean to use '.'?", self.spell(ty));
        }
        self.dereference(pointer, at)
    }

    /// As in GNU C, `void` counts as a byte.
    pub(crate) fn require_sized_pointee(&mut self, pointer: Ty, at: At) -> Checked {
        let pointee = self.program.types.pointee(pointer).filter(|pointee| pointee.ty != Ty::Void);
        pointee.map_or(Ok(()), |pointee| self.require_complete(pointee.ty, at))
    }

    /// `pointer + index`
    pub(crate) fn offset(&mut self, pointer: ExprId, index: ExprId, at: At) -> Checked<ExprId> {
        let ty = self.type_of(pointer);
        self.require_sized_pointee(ty, at)?;
        let index = self.convert(index, Ty::LONG);
        Ok(self.node(ExprKind::Offset([pointer, index]), ty, at))
    }

    pub(crate) fn subscript(&mut self, whole: ExprId, index: ExprId, at: At) -> Checked<ExprId> {
        let (whole, index) = if self.type_of(whole).is_integer() { (index, whole) } else { (whole, index) };
        let Expr { ty, is_lvalue, .. } = self.program.exprs[whole];
        let (element, length, index_type) = match (ty.ty, self.program.types.as_array(ty.ty)) {
            (_, Some(array)) => (array.element, array.length, Ty::LONG),
            (Ty::Number(vector), _) if vector.is_vector() => {
                (Ty::scalar(vector.scalar), Some(vector.lanes.into()), Ty::INT)
            }
            (Ty::Pointer(_), _) => (Ty::Void, None, Ty::LONG),
            _ => reject!(self, at, "subscripted value is not an array, pointer, or vector"),
        };
        if !self.type_of(index).is_integer() {
            reject!(self, at, "array subscript is not an integer");
        }
        if let Ty::Pointer(_) = ty.ty {
            let address = self.offset(whole, index, at)?;
            return self.dereference(address, at);
        }
        // One past the end may have its address taken.
        if let Some((known, length)) =
            self.known_integer(index).zip(length).filter(|&(known, length)| known as u64 > length && length > 1)
        {
            self.warn(
                "array-bounds",
                at,
                format!("index {known} is outside the {length} elements of '{}'", self.spell(ty.ty)),
            );
        }
        let index = self.convert(index, index_type);
        let align = self.reduced_align(ty);
        let align = align.filter(|&align| align < self.program.types.layout(element).align);
        Ok(self.place(ExprKind::Element(whole, index), Qualified { ty: element, align, ..ty }, is_lvalue, at))
    }

    pub(crate) fn member(&mut self, mut whole: ExprId, name: Symbol, at: At) -> Checked<ExprId> {
        if let Some(vector) = self.type_of(whole).vector() {
            return self.swizzle(whole, vector, at);
        }
        for index in self.field_path(self.type_of(whole), name, at)? {
            let Expr { ty: outer @ Qualified { ty: Ty::Record(id), .. }, is_lvalue, .. } = self.program.exprs[whole]
            else {
                break;
            };
            let field = self.program.types.records[id].fields[index as usize];
            if field.ty.ty == Ty::Invalid {
                return Err(Reported);
            }
            let align = self.program.types.align(outer).at_offset(field.offset);
            let ty = Qualified {
                space: outer.space,
                is_const: outer.is_const || field.ty.is_const,
                is_volatile: outer.is_volatile || field.ty.is_volatile,
                align: Some(align).filter(|&align| align < self.program.types.layout(field.ty.ty).align),
                ..field.ty
            };
            whole = self.place(ExprKind::Field(whole, index), ty, is_lvalue, at);
        }
        Ok(whole)
    }

    /// The indices that lead to a field, through any anonymous members around it.
    pub(crate) fn field_path(&mut self, mut ty: Ty, name: Symbol, at: At) -> Checked<SmallVec<[u32; 2]>> {
        let mut path = SmallVec::new();
        while let Ty::Record(id) = ty {
            self.require_complete(ty, at)?;
            let record = &self.program.types.records[id];
            let Some(&index) = record.indices.get(&name) else {
                let advice = suggestion(
                    self.name(name),
                    &mut record.fields.iter().filter_map(|field| Some(self.name(field.name?))),
                );
                reject!(self, at, "no member named '{}' in '{}'{advice}", self.name(name), self.spell(ty));
            };
            path.push(index);
            let field = record.fields[index as usize];
            if field.name.is_some() {
                return Ok(path);
            }
            ty = field.ty.ty;
        }
        let advice = if matches!(ty, Ty::Pointer(_)) { "; did you mean to use '->'?" } else { "" };
        reject!(self, at, "member reference base type '{}' is not a structure, union or vector{advice}", self.spell(ty))
    }

    fn swizzle(&mut self, whole: ExprId, vector: Number, at: At) -> Checked<ExprId> {
        let name = self.spelling(at);
        let half = vector.lanes.div_ceil(2);
        let by_letters = |letters: &str| {
            name.chars().map(|letter| letters.find(letter).map(|lane| lane as u8)).collect::<Option<_>>()
        };
        let (lanes, limit): (Option<SmallVec<[u8; 16]>>, u8) = match name {
            "lo" => (Some((0..half).collect()), 2 * half),
            "hi" => (Some((half..2 * half).collect()), 2 * half),
            "even" => (Some((0..half).map(|lane| 2 * lane).collect()), 2 * half),
            "odd" => (Some((0..half).map(|lane| 2 * lane + 1).collect()), 2 * half),
            _ => match name.strip_prefix(['s', 'S']) {
                Some(digits) => {
                    (digits.chars().map(|digit| digit.to_digit(16).map(|lane| lane as u8)).collect(), vector.lanes)
                }
                None => (by_letters("xyzw").or_else(|| by_letters("rgba")), vector.lanes),
            },
        };
        let Some(lanes) = lanes else { reject!(self, at, "illegal vector component name '{name}'") };
        if lanes.iter().any(|&lane| lane >= limit) {
            reject!(self, at, "vector component access exceeds type '{vector}'");
        }
        if !matches!(lanes.len(), 1..=4 | 8 | 16) {
            reject!(
                self,
                at,
                "vector component access has invalid length {}; supported lengths are 1, 2, 3, 4, 8 and 16",
                lanes.len()
            );
        }
        let is_distinct = lanes.iter().enumerate().all(|(index, lane)| !lanes[..index].contains(lane));
        let choices = LaneChoices::new(&lanes);
        let Expr { ty, is_lvalue, .. } = self.program.exprs[whole];
        let ty = Qualified { ty: Ty::Number(vector.scalar.by(lanes.len() as u8)), align: None, ..ty };
        Ok(self.place(ExprKind::Swizzle(whole, choices), ty, is_lvalue && is_distinct, at))
    }
}
