//! Globals and the headers of functions.

use ir::{
    AddressFixup, Builder, CastOp, Convention, Func, Function, Global, GlobalData, Initializer, Linkage, Name, Op,
    Result, Span, Symbol, Type, Value, bail,
};

use super::Reader;
use super::body::Body;
use super::call::{drop_extra_arguments, intrinsic_named, is_debug_intrinsic};
use super::index::skip_to_entity;
use super::lexer::{Cursor, Kind, Token};

const MAX_INITIALIZER_BYTES: u64 = 64 << 20;

/// A function whose body is still to be read.
struct Header<'a> {
    id: Func,
    param_names: Vec<Option<&'a Token<'a>>>,
    body: Cursor<'a>,
}

pub(super) fn symbol_name(token: &Token<'_>) -> Name {
    if token.slot().is_some() { format!("anon.{}", token.text).into() } else { token.unescaped().into() }
}

impl<'a> Reader<'a> {
    pub(super) fn read_entities(&mut self) -> Result {
        let (mut headers, mut initializers, mut aliases) = (Vec::new(), Vec::new(), Vec::new());
        for (place, token_count) in std::mem::take(&mut self.index.functions) {
            self.at = place;
            headers.extend(self.function_header()?.map(|header| (header, token_count)));
        }
        for place in std::mem::take(&mut self.index.globals) {
            self.at = place;
            initializers.extend(self.global(&mut aliases)?);
        }
        for (alias, target) in aliases {
            let symbol = self.symbol(target)?;
            self.define_symbol(alias, symbol)?;
        }
        self.mark_listed_kernels();
        self.list_constant_buffers();
        for (global, place) in initializers {
            self.at = place;
            self.module.globals[global].initializer = self.initializer(self.module.globals[global].ty)?;
        }
        for (header, token_count) in headers {
            self.at = header.body;
            let mut func = self.module.functions[header.id].clone();
            Body::new(self, &mut func).read(&header.param_names, token_count)?;
            self.module.functions[header.id] = func;
        }
        drop_extra_arguments(&mut self.module);
        Ok(())
    }

    pub(super) fn symbol(&self, name: &Token<'_>) -> Result<Symbol> {
        let Some(&symbol) = self.symbols.get(name.text) else { bail!(name.span(), "'@{}' is not defined", name.text) };
        Ok(symbol)
    }

    pub(super) fn define_symbol(&mut self, name: &Token<'a>, symbol: Symbol) -> Result {
        if self.symbols.insert(name.text, symbol).is_some() {
            bail!(name.span(), "'@{}' is defined twice", name.text);
        }
        Ok(())
    }

    fn function_header(&mut self) -> Result<Option<Header<'a>>> {
        let is_definition = self.at.next().is("define");
        let mut ahead = self.at;
        while !matches!(ahead.peek().kind, Kind::Global | Kind::End) {
            ahead.next();
        }
        // These become operations, or nothing.
        if !is_definition && (intrinsic_named(ahead.peek().text).is_some() || is_debug_intrinsic(ahead.peek().text)) {
            return Ok(None);
        }
        let prefix = self.prefix()?;
        let result = self.ty()?;
        let name = self.at.expect_kind(Kind::Global, "the function's name")?;
        let mut func = Function::new(symbol_name(name), result);
        (func.convention, func.span) = (prefix.convention, name.span());
        func.linkage = if is_definition { prefix.linkage } else { Linkage::External };
        func.attributes.return_extension = prefix.extension;
        let param_names = self.params(&mut func)?;
        self.header_tail(&mut func, is_definition)?;
        if func.attributes.string("hlsl.shader").is_some() {
            func.convention = Convention::Kernel;
        }
        // LLVM knows what its intrinsics do, so tests often give them any attributes.
        if func.name.starts_with("llvm.amdgcn.") && (func.result == Type::Void || func.name.contains(".atomic.")) {
            func.attributes.effects = ir::Effects::Writes;
        }
        // Pasted modules often repeat a declaration.
        if !is_definition && self.symbols.contains_key(name.text) {
            return Ok(None);
        }
        let id = self.module.functions.push(func);
        self.define_symbol(name, Symbol::Function(id))?;
        Ok(is_definition.then_some(Header { id, param_names, body: self.at }))
    }

    fn params(&mut self, func: &mut Function) -> Result<Vec<Option<&'a Token<'a>>>> {
        let mut names = Vec::new();
        self.at.expect("(")?;
        while self.at.has_item(names.is_empty() && !func.attributes.variadic, ")")? {
            if self.at.eat("...") {
                func.attributes.variadic = true;
                continue;
            }
            let type_start = self.at;
            let ty = self.sized_type()?;
            let found = self.param_attributes()?;
            // In a shader `byval` copies nothing: it is the old way to say `inreg`.
            let is_shader = matches!(func.convention, Convention::Shader(_));
            let is_copy = !is_shader && (!found.is_by_reference || func.convention == Convention::Kernel);
            let by_value = match found.by_value.filter(|_| is_copy) {
                Some(_) if !matches!(ty, Type::Ptr(_)) => {
                    bail!(type_start.peek().span(), "only a pointer can be 'byval'")
                }
                Some(None) => Some(self.pointee_at(type_start)?),
                stated => stated.flatten(),
            };
            let param = func.add_param(ty);
            (param.by_value, param.align, param.extension) = (by_value, found.align, found.extension);
            param.in_register = found.in_register || (is_shader && found.by_value.is_some());
            (param.no_alias, param.read_only) = (found.no_alias, found.read_only);
            names.push(self.at.eat_kind(Kind::Local));
        }
        Ok(names)
    }

    fn header_tail(&mut self, func: &mut Function, is_definition: bool) -> Result {
        loop {
            let token = self.at.peek();
            match token.kind {
                _ if !is_definition && token.starts_line => return Ok(()),
                _ if self.at.eat("{") => return Ok(()),
                Kind::End | Kind::Label | Kind::Local => return Err(self.at.expected("'{'")),
                Kind::Metadata => {
                    let (key, node) = (self.at.next(), self.at.next());
                    self.attach(func, key.text, node.text);
                }
                _ => self.function_attribute(&mut func.attributes),
            }
        }
    }

    /// Returns where the initialiser starts, if there is one.
    fn global(&mut self, aliases: &mut Vec<(&'a Token<'a>, &'a Token<'a>)>) -> Result<Option<(Global, Cursor<'a>)>> {
        let name = self.at.next();
        // Such as `llvm.used`, which speak to the linker.
        if name.text.starts_with("llvm.") && !name.text.starts_with("llvm.amdgcn") {
            return Ok(None);
        }
        self.at.expect("=")?;
        let prefix = self.prefix()?;
        let space = self.address_space()?;
        self.at.eat("externally_initialized");
        let kind = self.at.eat_keyword(|word| ["global", "constant", "alias"].into_iter().find(|&kind| kind == word));
        let kind = kind.ok_or_else(|| self.at.expected("'global' or 'constant'"))?;
        let start = self.at;
        skip_to_entity(&mut self.at);
        let rest = start.until(&self.at);
        if kind == "alias" {
            let target = rest.iter().find(|token| token.kind == Kind::Global);
            if rest.iter().any(|token| token.is("getelementptr")) {
                bail!(name.span(), "an alias for part of an object is not supported");
            }
            aliases.push((name, target.ok_or_else(|| start.expected("the alias's target"))?));
            return Ok(None);
        }
        self.at = start;
        let ty = self.sized_type()?;
        let stated = rest.windows(2).rfind(|pair| pair[0].is("align")).and_then(|pair| pair[1].text.parse().ok());
        let id = self.module.globals.push(GlobalData {
            name: symbol_name(name),
            ty,
            space,
            align: stated.map_or(self.module.types.align(ty), ir::Align::of),
            linkage: prefix.linkage,
            is_constant: kind == "constant",
            initializer: Initializer::Imported,
            span: name.span(),
        });
        self.define_symbol(name, Symbol::Global(id))?;
        Ok((!prefix.is_imported).then_some((id, self.at)))
    }

    fn initializer(&mut self, ty: Type) -> Result<Initializer> {
        let span = self.at.peek().span();
        let mut scratch = Function::new("".into(), Type::Void);
        let block = scratch.add_block(None);
        let value = Body::within(self, Builder::new(&mut scratch, block, span)).constant(ty)?;
        let size = self.module.types.size(ty);
        match scratch.op(value) {
            Op::Undef => return Ok(Initializer::Undef),
            Op::Const(0) => return Ok(Initializer::Zero),
            _ if size > MAX_INITIALIZER_BYTES => bail!(span, "this initialiser is over 64 MiB"),
            _ => {}
        }
        let (mut bytes, mut others) = (vec![0; size as usize], Vec::new());
        scratch
            .constant_to_bytes(value, &mut bytes, &self.module.types, &mut |part, offset| others.push((part, offset)));
        let fixups =
            others.into_iter().filter_map(|(part, offset)| self.fixup(&scratch, part, offset, span).transpose());
        let addresses: Vec<AddressFixup> = fixups.collect::<Result<_>>()?;
        let is_zero = addresses.is_empty() && bytes.iter().all(|&byte| byte == 0);
        Ok(if is_zero { Initializer::Zero } else { Initializer::Bytes { bytes: bytes.into(), addresses } })
    }

    /// `None` for a null pointer.
    fn fixup(&self, scratch: &Function, mut part: Value, offset: u64, span: Span) -> Result<Option<AddressFixup>> {
        let mut addend = 0i64;
        let is_pointer = matches!(scratch.ty(part), Type::Ptr(_));
        loop {
            let distance = scratch.constant_offset(part, &self.module.types);
            let target = match scratch.op(part) {
                Op::Global(global) => Symbol::Global(global),
                Op::FunctionAddress(func) => Symbol::Function(func),
                Op::Const(0) if addend == 0 => return Ok(None),
                op if is_pointer && (distance.is_some() || op == Op::Cast(CastOp::AddrSpaceCast)) => {
                    (part, addend) = (scratch.arg(part, 0), addend.wrapping_add(distance.unwrap_or(0)));
                    continue;
                }
                _ => bail!(span, "an initialiser can hold only numbers and addresses"),
            };
            return Ok(Some(AddressFixup { offset, target, addend }));
        }
    }
}
