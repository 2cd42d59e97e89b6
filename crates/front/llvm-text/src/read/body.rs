//! A function's blocks, and the names of its values.

use ir::{Block, Builder, Function, Op, Result, Span, Type, Unroll, Value, bail};
use rustc_hash::FxHashMap;

use super::Reader;
use super::lexer::{Kind, Token};

/// Few functions have fewer, so their tables seldom grow.
const TOKENS_PER_VALUE: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'a> {
    Slot(u32),
    Name(&'a str),
}

impl<'a> Key<'a> {
    fn of(token: &Token<'a>) -> Key<'a> {
        token.slot().map_or(Key::Name(token.text), Key::Slot)
    }
}

/// Something that may be used before it is defined.
#[derive(Clone, Copy)]
struct Entry<'a, T> {
    item: T,
    undefined_use: Option<&'a Token<'a>>,
}

pub(super) struct Body<'r, 'a> {
    pub(super) reader: &'r mut Reader<'a>,
    pub(super) builder: Builder<'r>,
    values: FxHashMap<Key<'a>, Entry<'a, Value>>,
    blocks: FxHashMap<Key<'a>, Entry<'a, Block>>,
    next_slot: u32,
    /// The `{old, success}` results of `cmpxchg`, which go again if they are only taken apart.
    pub(super) pairs: Vec<Value>,
    /// Each latch, with the hint for its loop.
    pub(super) unroll_hints: Vec<(Block, Unroll)>,
}

impl<'r, 'a> Body<'r, 'a> {
    pub(super) fn new(reader: &'r mut Reader<'a>, func: &'r mut Function) -> Self {
        Body::within(reader, Builder::new(func, Block::from_u32(0), Span::NONE))
    }

    pub(super) fn within(reader: &'r mut Reader<'a>, builder: Builder<'r>) -> Self {
        let (values, blocks) = Default::default();
        Body { reader, builder, values, blocks, next_slot: 0, pairs: Vec::new(), unroll_hints: Vec::new() }
    }

    /// Reads from after `{` to `}`.
    pub(super) fn read(mut self, param_names: &[Option<&'a Token<'a>>], token_count: usize) -> Result {
        self.values.reserve(token_count / TOKENS_PER_VALUE);
        self.builder.reserve(token_count / TOKENS_PER_VALUE);
        for (index, name) in param_names.iter().enumerate() {
            self.define(*name, self.builder.params[index].value)?;
        }
        while self.builder.layout.is_empty() || !self.reader.at.eat("}") {
            self.block()?;
        }
        let undefined_values = self.values.values().filter_map(|entry| entry.undefined_use);
        let undefined_blocks = self.blocks.values().filter_map(|entry| entry.undefined_use);
        if let Some(first) = undefined_values.chain(undefined_blocks).min_by_key(|token| token.span()) {
            bail!(first.span(), "'%{}' is not defined", first.text);
        }
        self.builder.commit();
        self.remove_unused_pairs();
        self.place_unroll_hints();
        Ok(())
    }

    fn block(&mut self) -> Result {
        let label = self.reader.at.eat_kind(Kind::Label);
        let key = self.key_for(label);
        let block = self.block_entry(key, None);
        if !self.builder.insts(block).is_empty() {
            bail!(self.reader.at.last_span(), "this label is defined twice");
        }
        self.blocks.insert(key, Entry { item: block, undefined_use: None });
        self.builder.blocks[block].name =
            label.filter(|label| label.slot().is_none()).map(|label| label.unescaped().into());
        self.builder.layout.push(block);
        self.builder.block = block;
        while !self.builder.is_terminated(block) {
            self.statement()?;
        }
        Ok(())
    }

    fn statement(&mut self) -> Result {
        let at = &mut self.reader.at;
        let first = at.peek();
        if first.kind == Kind::Hash || first.is("uselistorder") {
            at.next();
            at.skip_line();
            return Ok(());
        }
        if first.kind == Kind::Label || first.is("}") {
            bail!(at.last_span(), "this block needs a terminator, such as 'br' or 'ret'");
        }
        let name = at.eat_kind(Kind::Local);
        name.map(|_| at.expect("=")).transpose()?;
        self.builder.span = first.span();
        let first_new = self.builder.insts(self.builder.block).len();
        let value = self.instruction()?;
        let span = first.span().to(self.reader.at.last_span());
        for index in first_new..self.builder.insts(self.builder.block).len() {
            let inst = self.builder.insts(self.builder.block)[index];
            self.builder.set_span(inst, span);
        }
        match (name, value.filter(|&value| self.builder.ty(value) != Type::Void)) {
            (_, Some(value)) => self.define(name, value),
            (Some(name), None) => bail!(name.span(), "this instruction has no result to name"),
            (None, None) => Ok(()),
        }
    }

    /// What has no name takes the next number. Numbers may skip, as they do in IR that was cut down.
    fn key_for(&mut self, name: Option<&Token<'a>>) -> Key<'a> {
        let key = name.map_or(Key::Slot(self.next_slot), Key::of);
        if let Key::Slot(slot) = key {
            self.next_slot = slot.saturating_add(1);
        }
        key
    }

    fn define(&mut self, name: Option<&'a Token<'a>>, value: Value) -> Result {
        let key = self.key_for(name);
        if let Some(name) = name.filter(|name| name.slot().is_none()) {
            self.builder.suggest_name(value, &name.unescaped().into());
        }
        match (self.values.insert(key, Entry { item: value, undefined_use: None }), name) {
            (Some(Entry { item: placeholder, undefined_use: Some(earlier) }), _) => {
                self.check_type(earlier, value, self.builder.ty(placeholder))?;
                if self.builder.resolve(value) == placeholder {
                    bail!(earlier.span(), "'%{}' is defined in terms of itself", earlier.text);
                }
                self.builder.replace(placeholder, value);
            }
            (Some(_), Some(name)) => bail!(name.span(), "'%{}' is defined twice", name.text),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn value(&mut self, ty: Type) -> Result<Value> {
        let Some(name) = self.reader.at.eat_kind(Kind::Local) else { return self.constant(ty) };
        let placeholder = || Entry { item: self.builder.create(Op::Freeze, ty, &[]), undefined_use: Some(name) };
        let value = self.values.entry(Key::of(name)).or_insert_with(placeholder).item;
        self.check_type(name, value, ty)?;
        Ok(value)
    }

    pub(super) fn typed_value(&mut self) -> Result<Value> {
        let ty = self.reader.sized_type()?;
        self.value(ty)
    }

    pub(super) fn check_type(&self, name: &Token<'_>, value: Value, wanted: Type) -> Result {
        match (self.builder.ty(value), wanted) {
            // An old image type leaves its access to the kernel's metadata.
            (Type::Image(_), Type::Image(_)) => Ok(()),
            (actual, _) if actual == wanted => Ok(()),
            (actual, _) => {
                let [actual, wanted] = [actual, wanted].map(|ty| crate::type_name(&self.reader.module, ty));
                bail!(name.span(), "'{}' has the type '{actual}', not '{wanted}'", name.text)
            }
        }
    }

    pub(super) fn block_name(&mut self) -> Result<Block> {
        let name = self.reader.at.expect_kind(Kind::Local, "a block's name")?;
        Ok(self.block_entry(Key::of(name), Some(name)))
    }

    fn block_entry(&mut self, key: Key<'a>, undefined_use: Option<&'a Token<'a>>) -> Block {
        let new = || Entry { item: self.builder.blocks.push(Default::default()), undefined_use };
        self.blocks.entry(key).or_insert_with(new).item
    }

    fn remove_unused_pairs(&mut self) {
        if self.pairs.is_empty() {
            return;
        }
        let counts = self.builder.use_counts();
        let mut unused = ir::EntitySet::new();
        for &pair in self.pairs.iter().filter(|&&pair| counts[pair] == 0) {
            let success = self.builder.arg(pair, 1);
            unused.extend([pair].into_iter().chain((counts[success] == 1).then_some(success)));
        }
        self.builder.retain_insts(|_, inst| !unused.contains(inst));
    }

    fn place_unroll_hints(&mut self) {
        if self.unroll_hints.is_empty() {
            return;
        }
        let cfg = ir::analysis::Cfg::new(&self.builder);
        for &(latch, hint) in self.unroll_hints.iter().filter(|(latch, _)| cfg.is_reachable(*latch)) {
            for &header in cfg.successors(latch).iter().filter(|&&next| cfg.rank(next) <= cfg.rank(latch)) {
                self.builder.blocks[header].unroll = Some(hint);
            }
        }
    }
}
