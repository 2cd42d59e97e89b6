//! The words around declarations, parameters and calls.

use ir::{Align, Attributes, Convention, Effects, Extension, Inlining, Linkage, Result, ShaderStage, Type, bail};

use super::Reader;
use super::dropped::Place;
use super::lexer::{Kind, Token};
use super::types::starts_type;
use crate::spelling::{FLOAT_SUBNORMALS_KEY, MAX_GROUP_SIZE_KEY, SUBNORMALS_KEY, UNIFORM_GROUPS_KEY};

/// Words that can go on with a definition on a new line.
pub(super) fn may_open_line(word: &str) -> bool {
    matches!(word, "nounwind" | "noinline" | "alwaysinline" | "readnone" | "readonly" | "align" | "personality" | "c")
        || matches!(word, "unnamed_addr" | "local_unnamed_addr" | "section" | "comdat" | "zeroinitializer" | "undef")
}

/// What comes before the type of a function, a call or a global.
#[derive(Default)]
pub(super) struct Prefix {
    pub(super) linkage: Linkage,
    pub(super) is_imported: bool,
    pub(super) convention: Convention,
    pub(super) extension: Extension,
}

#[derive(Default)]
pub(super) struct ParamAttributes {
    /// `Some(None)` for a bare `byval`.
    pub(super) by_value: Option<Option<Type>>,
    pub(super) is_by_reference: bool,
    pub(super) align: Option<Align>,
    pub(super) extension: Extension,
    pub(super) in_register: bool,
    pub(super) no_alias: bool,
    pub(super) read_only: bool,
}

/// A function's attributes while they are read, since some depend on others that may come later.
#[derive(Default)]
pub(super) struct FunctionAttributes {
    pub(super) attributes: Attributes,
    /// The function is known to come back to its caller.
    will_return: bool,
    /// What `denormal-fp-math-f32` says, which overrides `denormal-fp-math`.
    flushes_float: Option<bool>,
}

impl FunctionAttributes {
    pub(super) fn new(attributes: Attributes) -> FunctionAttributes {
        FunctionAttributes { attributes, ..FunctionAttributes::default() }
    }

    pub(super) fn finish(self, is_definition: bool) -> Attributes {
        let mut attributes = self.attributes;
        attributes.subnormals.flushes_float =
            self.flushes_float.unwrap_or(attributes.subnormals.flushes_half_and_double);
        // A call that may never end cannot be removed, even if it touches no memory.
        if is_definition && !self.will_return {
            attributes.effects = Effects::Writes;
        }
        attributes
    }
}

/// Whether a mode such as `preserve-sign,ieee` flushes results. `dynamic` allows any mode, so it keeps them.
fn flushes(mode: &str) -> bool {
    mode.starts_with("preserve-sign") || mode.starts_with("positive-zero")
}

impl<'a> Reader<'a> {
    /// Reads up to a type, or to a global's `addrspace`, `global`, `constant` or `alias`.
    pub(super) fn prefix(&mut self) -> Result<Prefix> {
        let mut prefix = Prefix::default();
        while !starts_type(&self.at) {
            let token = self.at.peek();
            match (token.kind, token.text) {
                (Kind::Word, "global" | "constant" | "alias" | "addrspace") => break,
                (Kind::Word, "private" | "internal") => prefix.linkage = Linkage::Internal,
                (Kind::Word, "weak" | "weak_odr" | "common") => prefix.linkage = Linkage::Weak,
                // Any module that needs such a definition has its own copy.
                (Kind::Word, "linkonce" | "linkonce_odr" | "available_externally") => {
                    prefix.linkage = Linkage::Internal
                }
                (Kind::Word, "external" | "extern_weak") => prefix.is_imported = true,
                (Kind::Word, "spir_kernel" | "amdgpu_kernel" | "ptx_kernel") => prefix.convention = Convention::Kernel,
                (Kind::Word, "cc") if matches!(self.at.second().text, "76" | "91") => {
                    prefix.convention = Convention::Kernel
                }
                // The numbers of the C convention and of `spir_func`.
                (Kind::Word, "cc") if matches!(self.at.second().text, "0" | "75") => {}
                (Kind::Word, "zeroext") => prefix.extension = Extension::Zero,
                (Kind::Word, "signext") => prefix.extension = Extension::Sign,
                (Kind::Word, word) => match ShaderStage::from_keyword(word) {
                    Some(stage) => prefix.convention = Convention::Shader(stage),
                    None => self.drop_unless_safe(Place::Prefix, word, token.span()),
                },
                (Kind::Number | Kind::Metadata | Kind::String, _) => {}
                _ => return Err(self.at.expected("a type")),
            }
            self.at.next();
            self.at.skip_parentheses();
        }
        Ok(prefix)
    }

    /// Reads up to a parameter's name or an argument's value.
    pub(super) fn param_attributes(&mut self) -> Result<ParamAttributes> {
        let mut found = ParamAttributes::default();
        loop {
            if self.at.eat_kind(Kind::String).is_some() {
                self.at.eat("=").then(|| self.at.next());
                continue;
            }
            let word = self.at.peek();
            if word.kind != Kind::Word || super::constant::starts_constant(word.text) {
                return Ok(found);
            }
            match self.at.next().text {
                "byval" | "byref" => {
                    let stated = if self.at.eat("(") { Some(self.sized_type()?) } else { None };
                    stated.map(|_| self.at.expect(")")).transpose()?;
                    (found.by_value, found.is_by_reference) = (Some(stated), word.text == "byref");
                }
                "align" if !self.at.peek().is("(") => found.align = Some(self.alignment()?),
                "zeroext" => found.extension = Extension::Zero,
                "signext" => found.extension = Extension::Sign,
                "inreg" => found.in_register = true,
                "noalias" => found.no_alias = true,
                "readonly" | "readnone" => found.read_only = true,
                other => {
                    self.drop_unless_safe(Place::ParameterAttribute, other, word.span());
                    self.at.skip_parentheses();
                }
            }
        }
    }

    /// The number after `align`.
    pub(super) fn alignment(&mut self) -> Result<Align> {
        match self.at.unsigned()? {
            bytes if bytes.is_power_of_two() => Ok(Align::of(bytes)),
            _ => bail!(self.at.last_span(), "an alignment must be a power of two"),
        }
    }

    /// Reads one attribute of a function, or a group of them. A group that is not defined is empty.
    pub(super) fn function_attribute(&mut self, found: &mut FunctionAttributes) {
        let Some(group) = self.at.eat_kind(Kind::Hash) else { return self.single_attribute(found) };
        if let Some(&place) = self.index.attribute_groups.get(group.text) {
            self.detour(place, |reader| {
                while !reader.at.peek().is("}") && reader.at.peek().kind != Kind::End {
                    reader.single_attribute(found);
                }
            });
        }
    }

    fn single_attribute(&mut self, found: &mut FunctionAttributes) {
        let token = self.at.next();
        let start = self.at;
        self.at.skip_parentheses();
        let attributes = &mut found.attributes;
        match (token.kind, token.text) {
            (Kind::Word, "noinline") => attributes.inlining = Inlining::Never,
            (Kind::Word, "alwaysinline") => attributes.inlining = Inlining::Always,
            (Kind::Word, "optnone") => attributes.refuses_optimization = true,
            (Kind::Word, "willreturn") => found.will_return = true,
            (Kind::Word, "readnone") => attributes.effects = Effects::None,
            (Kind::Word, "readonly") => attributes.effects = Effects::Reads,
            (Kind::Word, "memory") => {
                let effects = start.until(&self.at).iter().map(|token| match token.text {
                    "write" | "readwrite" => Effects::Writes,
                    "read" => Effects::Reads,
                    _ => Effects::None,
                });
                attributes.effects = effects.max().unwrap_or_default();
            }
            (Kind::Word, word) => {
                self.drop_unless_safe(Place::FunctionAttribute, word, token.span());
                if matches!(word, "section" | "gc" | "partition") {
                    self.at.next();
                }
            }
            (Kind::String, _) => self.string_attribute(token, found),
            _ => {}
        }
    }

    /// `"key"` or `"key"="value"`, after the key.
    fn string_attribute(&mut self, key: &Token<'a>, found: &mut FunctionAttributes) {
        let value = if self.at.eat("=") { self.at.next().unescaped() } else { "".into() };
        let numbers: Vec<u32> = value.split(',').filter_map(|number| number.trim().parse().ok()).collect();
        let is_mixed_mode =
            value.split_once(',').is_some_and(|(results, operands)| flushes(results) != flushes(operands));
        if is_mixed_mode && matches!(key.text, SUBNORMALS_KEY | FLOAT_SUBNORMALS_KEY) {
            self.drop_unless_safe(Place::OperandMode, key.text, key.span());
        }
        let attributes = &mut found.attributes;
        match (key.text, &numbers[..]) {
            // These three are printed from the fields that they set.
            (SUBNORMALS_KEY, _) => return attributes.subnormals.flushes_half_and_double = flushes(&value),
            (FLOAT_SUBNORMALS_KEY, _) => return found.flushes_float = Some(flushes(&value)),
            ("denorms-are-zero", _) => {
                return found.flushes_float = found.flushes_float.or((value == "true").then_some(true));
            }
            (MAX_GROUP_SIZE_KEY | "amdgpu-max-work-group-size", &[.., max @ 1..=u32::MAX]) => {
                attributes.max_group_size = Some(max);
            }
            (UNIFORM_GROUPS_KEY, _) => attributes.has_uneven_groups = value == "false",
            ("hlsl.numthreads", &[x, y, z]) => attributes.required_group_size = Some([x, y, z]),
            _ => self.drop_unless_safe(Place::StringAttribute, key.text, key.span()),
        }
        attributes.set_string(&key.unescaped(), &value);
    }
}
