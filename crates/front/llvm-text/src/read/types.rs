//! Types. A typed pointer becomes opaque, unless it is one of OpenCL's handles.

use ir::{AddressSpace, ImageAccess, ImageDimension, ImageType, Result, Span, Type, bail};

use super::cursor::Cursor;
use super::lexer::{Kind, Token};
use super::{MAX_NESTING, Reader};
use crate::spelling::{IMAGE_ACCESSES, IMAGE_DIMENSIONS, address_spaces};

const MAX_INT_BITS: u16 = 4096;
const MAX_LANES: u64 = 4096;
const MAX_TYPE_BYTES: u64 = 1 << 48;
const UNSUPPORTED: [&str; 8] = ["bfloat", "fp128", "x86_fp80", "ppc_fp128", "x86_mmx", "token", "metadata", "label"];

pub(super) fn is_type_word(word: &str) -> bool {
    let is_int = word.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok());
    is_int || matches!(word, "void" | "half" | "float" | "double" | "ptr") || UNSUPPORTED.contains(&word)
}

pub(super) fn starts_type(at: &Cursor<'_>) -> bool {
    let token = at.peek();
    match token.kind {
        Kind::Word => is_type_word(token.text) || (token.is("target") && at.second().is("(")),
        Kind::Punctuation => matches!(token.text, "[" | "{" | "<"),
        kind => kind == Kind::Local,
    }
}

/// Passes a type without its pointer suffixes.
fn skip_base_type(at: &mut Cursor<'_>) {
    let is_target = at.peek().is("target");
    at.skip_group();
    if is_target {
        at.skip_parentheses();
    }
}

impl<'a> Reader<'a> {
    /// A function type, as a call may spell it, gives its result type.
    pub(super) fn ty(&mut self) -> Result<Type> {
        let start = self.at;
        let [pointer, _] = self.pointer_levels()?;
        self.pointer_or_base_type(pointer, start)
    }

    /// What the typed pointer that starts at `place` points to.
    pub(super) fn pointee_at(&mut self, place: Cursor<'a>) -> Result<Type> {
        match self.detour(place, Self::pointer_levels)? {
            [Some(_), inner] if inner.is_some() || !place.peek().is("ptr") => self.pointer_or_base_type(inner, place),
            _ => bail!(place.peek().span(), "this needs to say what the pointer points to"),
        }
    }

    fn pointer_or_base_type(&mut self, pointer: Option<Type>, start: Cursor<'a>) -> Result<Type> {
        pointer.map_or_else(|| self.detour(start, |reader| reader.nested(Self::base_type)), Ok)
    }

    /// Passes a type. Gives it if it is a pointer, and its pointee if that is one too.
    fn pointer_levels(&mut self) -> Result<[Option<Type>; 2]> {
        let (start, mut pointer, mut inner) = (self.at, None, None);
        if self.at.eat("ptr") {
            pointer = Some(Type::Ptr(self.address_space()?));
        } else if starts_type(&self.at) {
            // A pointee is never read: it may be recursive, or of a kind that we lack.
            skip_base_type(&mut self.at);
        } else {
            return Err(self.at.expected("a type"));
        }
        while matches!(self.at.peek().text, "*" | "(" | "addrspace") {
            let before_suffix = self.at;
            self.at.skip_parentheses();
            let space = self.address_space()?;
            if !self.at.eat("*") {
                self.at = before_suffix;
                break;
            }
            inner =
                pointer.replace(handle_type(start.peek()).filter(|_| pointer.is_none()).unwrap_or(Type::Ptr(space)));
        }
        Ok([pointer, inner])
    }

    /// A type that values can have.
    pub(super) fn sized_type(&mut self) -> Result<Type> {
        let span = self.at.peek().span();
        match self.ty()? {
            Type::Void => bail!(span, "'void' has no values"),
            ty => Ok(ty),
        }
    }

    /// An optional `addrspace(N)`.
    pub(super) fn address_space(&mut self) -> Result<AddressSpace> {
        let mut number = 0;
        if self.at.eat("addrspace") {
            self.at.expect("(")?;
            number = self.at.unsigned()?;
            self.at.expect(")")?;
        }
        let known = address_spaces(self.module.dialect).get(number.min(255) as usize).copied();
        Ok(known.unwrap_or(AddressSpace::Other(number.min(255) as u8)))
    }

    fn base_type(&mut self) -> Result<Type> {
        let token = self.at.next();
        match (token.kind, token.text) {
            (Kind::Local, _) => self.named_type(token),
            (_, "void") => Ok(Type::Void),
            (_, "half") => Ok(Type::Half),
            (_, "float") => Ok(Type::Float),
            (_, "double") => Ok(Type::Double),
            (_, "target") => self.target_type(),
            (_, "{") => self.fields(None, false, token.span()),
            (_, "<") if self.at.eat("{") => self.fields(None, true, token.span()),
            (_, "[" | "<") => self.sequence(token),
            (_, word) => match word.strip_prefix('i').map(str::parse) {
                Some(Ok(bits @ 1..=MAX_INT_BITS)) => Ok(Type::Int(bits)),
                Some(_) => bail!(token.span(), "an integer must have from 1 to {MAX_INT_BITS} bits"),
                None => bail!(token.span(), "the type '{word}' is not supported"),
            },
        }
    }

    fn sequence(&mut self, open: &Token<'_>) -> Result<Type> {
        let length = self.at.unsigned()?;
        self.at.expect("x")?;
        let element = self.sized_type()?;
        if open.is("[") {
            self.at.expect("]")?;
            let array = self.module.types.array(element, length);
            return self.checked(array, &[element], open.span());
        }
        self.at.expect(">")?;
        match element.as_lane() {
            Some(lane) if (1..=MAX_LANES).contains(&length) => Ok(Type::Vector(lane, length as u16)),
            _ => bail!(open.span(), "a vector must have from 1 to {MAX_LANES} numbers or pointers"),
        }
    }

    fn fields(&mut self, name: Option<ir::Name>, packed: bool, span: Span) -> Result<Type> {
        let mut fields = Vec::new();
        while self.at.has_item(fields.is_empty(), "}")? {
            fields.push(self.sized_type()?);
        }
        let ty = self.module.types.structure(name, fields.clone(), packed);
        self.checked(ty, &fields, span)
    }

    fn checked(&mut self, ty: Type, members: &[Type], span: Span) -> Result<Type> {
        let depth = 1 + members.iter().filter_map(|member| self.type_depths.get(member)).max().unwrap_or(&0);
        if depth > MAX_NESTING || self.module.types.size(ty) > MAX_TYPE_BYTES {
            bail!(span, "this type is over {MAX_NESTING} levels deep or 2^48 bytes large");
        }
        self.type_depths.insert(ty, depth);
        Ok(ty)
    }

    fn named_type(&mut self, name: &Token<'a>) -> Result<Type> {
        if let Some(&known) = self.named_types.get(name.text) {
            return Ok(known);
        }
        let Some(&definition) = self.index.types.get(name.text) else {
            bail!(name.span(), "the type '%{}' is not defined", name.text);
        };
        let spelled =
            Some(if name.slot().is_some() { format!("anon.{}", name.text).into() } else { name.unescaped().into() });
        let ty = self.detour(definition, |reader| {
            let packed = reader.at.second().is("{") && reader.at.eat("<");
            if reader.at.eat("{") {
                reader.fields(spelled, packed, name.span())
            } else if reader.at.eat("opaque") {
                Ok(reader.module.types.structure(spelled, Vec::new(), false))
            } else {
                reader.ty()
            }
        })?;
        self.named_types.insert(name.text, ty);
        Ok(ty)
    }

    fn target_type(&mut self) -> Result<Type> {
        self.at.expect("(")?;
        let name = self.at.expect_kind(Kind::String, "the type's name")?.text;
        let (mut spelling, mut numbers) = (format!("target(\"{name}\""), Vec::new());
        let mut element = None;
        while self.at.has_item(false, ")")? {
            let parameter = if starts_type(&self.at) {
                let ty = self.ty()?;
                element.get_or_insert(ty);
                crate::print::literal_type_name(&self.module, ty)
            } else {
                numbers.push(self.at.unsigned()?);
                numbers[numbers.len() - 1].to_string()
            };
            spelling = format!("{spelling}, {parameter}");
        }
        if let ("dx.Padding", &[bytes]) = (name, &numbers[..]) {
            return Ok(self.module.types.array(Type::I8, bytes));
        }
        Ok(spirv_handle(name, &numbers).unwrap_or_else(|| self.module.types.foreign(&(spelling + ")"), element)))
    }
}

fn spirv_handle(name: &str, numbers: &[u64]) -> Option<Type> {
    match (name, numbers) {
        ("spirv.Sampler", _) => Some(Type::Sampler),
        ("spirv.Event", _) => Some(Type::Event),
        ("spirv.Image", &[dimension, depth, arrayed, multisampled, _, _, access]) => Some(Type::Image(ImageType {
            dimension: IMAGE_DIMENSIONS.iter().find(|(number, _)| *number == dimension)?.1,
            arrayed: arrayed == 1,
            depth: depth == 1,
            multisampled: multisampled == 1,
            access: *IMAGE_ACCESSES.get(access as usize)?,
        })),
        _ => None,
    }
}

/// What a pointer to `%opencl.image2d_ro_t` or `%spirv.Image._void_1_0_0_0_0_0_0` stands for.
fn handle_type(pointee: &Token<'_>) -> Option<Type> {
    let mut parts = pointee.text.split('.');
    let (namespace, name) = (parts.next()?, parts.next()?);
    if namespace == "spirv" {
        let numbers: Vec<u64> = parts.next().unwrap_or("").split('_').filter_map(|part| part.parse().ok()).collect();
        return spirv_handle(&format!("spirv.{name}"), &numbers);
    }
    let has = |word: &str| name.split('_').any(|part| part == word);
    let dimension = match (namespace, name.split('_').next()?) {
        ("opencl", "sampler") => return Some(Type::Sampler),
        ("opencl", "event") => return Some(Type::Event),
        ("opencl", "image1d") if has("buffer") => ImageDimension::Buffer,
        ("opencl", "image1d") => ImageDimension::One,
        ("opencl", "image2d") => ImageDimension::Two,
        ("opencl", "image3d") => ImageDimension::Three,
        _ => return None,
    };
    let stated = ["ro", "wo", "rw"].into_iter().position(has);
    let access = stated.map_or(ImageAccess::Read, |index| IMAGE_ACCESSES[index]);
    Some(Type::Image(ImageType {
        dimension,
        arrayed: has("array"),
        depth: has("depth"),
        multisampled: has("msaa"),
        access,
    }))
}
