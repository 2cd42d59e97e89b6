//! Global variables, their initialisers, and aliases.

use ir::{
    AddressFixup, Builder, CastOp, Function, Global, GlobalData, Initializer, Op, Result, Span, Symbol, Type, Value,
    bail,
};

use super::Reader;
use super::body::Body;
use super::cursor::Cursor;
use super::declarations::symbol_name;
use super::dropped::Place;
use super::index::skip_to_entity;
use super::lexer::{Kind, Token};

const MAX_INITIALIZER_BYTES: u64 = 64 << 20;

impl<'a> Reader<'a> {
    /// Returns where the initialiser starts, if there is one.
    pub(super) fn global(
        &mut self,
        aliases: &mut Vec<(&'a Token<'a>, &'a Token<'a>)>,
    ) -> Result<Option<(Global, Cursor<'a>)>> {
        let name = self.at.next();
        // Such as `llvm.used`, which speak to the linker.
        if name.text.starts_with("llvm.") && !name.text.starts_with("llvm.amdgcn") {
            return Ok(None);
        }
        self.at.expect("=")?;
        let prefix = self.prefix()?;
        let space = self.address_space()?;
        // The host may write such a variable before a launch, so its initial value says nothing.
        let is_set_by_host = self.at.eat("externally_initialized");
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
        for pair in rest.windows(2).filter(|pair| pair[0].is(",")) {
            match pair[1].kind {
                Kind::Metadata => self.drop_unless_safe(Place::Metadata, pair[1].text, pair[1].span()),
                _ if pair[1].is("section") => {
                    self.drop_unless_safe(Place::FunctionAttribute, "section", pair[1].span())
                }
                _ => {}
            }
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
            is_constant: kind == "constant" && !is_set_by_host,
            initializer: Initializer::Imported,
            span: name.span(),
        });
        self.define_symbol(name, Symbol::Global(id))?;
        Ok((!prefix.is_imported).then_some((id, self.at)))
    }

    /// A fragment of a module often uses a global that it left out. Its use, of type `ty`, gives the address space.
    pub(super) fn symbol_or_guess(&mut self, name: &Token<'a>, ty: Type) -> Result<Symbol> {
        let Type::Ptr(space) = ty else { return self.symbol(name) };
        if !self.symbols.contains_key(name.text) && !name.text.starts_with("llvm.") {
            let id = self.module.globals.push(GlobalData {
                name: symbol_name(name),
                ty: Type::I8,
                space,
                align: self.module.types.align(Type::I8),
                linkage: ir::Linkage::External,
                is_constant: false,
                initializer: Initializer::Imported,
                span: name.span(),
            });
            self.define_symbol(name, Symbol::Global(id))?;
            let message = format!("'@{}' is not defined, so it is taken for an external variable", name.text);
            self.warnings.push(ir::Diagnostic::warning(name.span(), message));
        }
        self.symbol(name)
    }

    pub(super) fn initializer(&mut self, ty: Type) -> Result<Initializer> {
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
