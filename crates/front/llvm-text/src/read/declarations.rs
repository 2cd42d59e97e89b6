//! The module's symbols, and the headers of its functions.

use ir::{Convention, Func, Function, Linkage, Name, Result, Symbol, Type, bail};

use super::Reader;
use super::attributes::FunctionAttributes;
use super::body::Body;
use super::call::{drop_extra_arguments, intrinsic_named, is_debug_intrinsic};
use super::cursor::Cursor;
use super::lexer::{Kind, Token};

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
        self.read_named_metadata();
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
        if is_definition && name.text.starts_with("llvm.") {
            bail!(name.span(), "a name that starts with 'llvm.' is an intrinsic's, which cannot be defined");
        }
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
        let mut found = FunctionAttributes::new(std::mem::take(&mut func.attributes));
        let mut attached = Vec::new();
        loop {
            let token = self.at.peek();
            match token.kind {
                _ if !is_definition && token.starts_line => break,
                _ if self.at.eat("{") => break,
                Kind::End | Kind::Label | Kind::Local => return Err(self.at.expected("'{'")),
                Kind::Metadata => attached.push((self.at.next(), self.at.next())),
                _ => self.function_attribute(&mut found),
            }
        }
        func.attributes = found.finish(is_definition);
        for (key, node) in attached {
            self.attach(func, key, node.text);
        }
        Ok(())
    }
}
