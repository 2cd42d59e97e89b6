//! Tokens, and the interned text that they refer to.

use cranelift_entity::{PrimaryMap, entity_impl};
use ir::{Align, Diagnostic, Name, Span};
use rustc_hash::FxHashMap;

/// The interned text of an identifier or a literal.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Symbol(u32);
entity_impl!(Symbol);

#[derive(Default)]
pub struct Symbols {
    entries: PrimaryMap<Symbol, Name>,
    known: FxHashMap<Name, Symbol>,
}

impl Symbols {
    pub(crate) fn with_capacity(capacity: usize) -> Symbols {
        let known = FxHashMap::with_capacity_and_hasher(capacity, Default::default());
        Symbols { entries: PrimaryMap::with_capacity(capacity), known }
    }

    pub(crate) fn intern(&mut self, text: &str) -> Symbol {
        if let Some(&symbol) = self.known.get(text) {
            return symbol;
        }
        let name = Name::from(text);
        let symbol = self.entries.push(name.clone());
        self.known.insert(name, symbol);
        symbol
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn name(&self, symbol: Symbol) -> &Name {
        &self.entries[symbol]
    }

    pub fn spelling(&self, token: &Token) -> &str {
        token.kind.punctuation().unwrap_or_else(|| self.name(token.symbol))
    }
}

macro_rules! kinds {
    (
        others { $($(#[$doc:meta])* $other:ident,)* }
        punctuation { $($mark:ident $text:literal,)* }
        keywords { $($keyword:ident $($word:literal)|+,)* }
        dialect_keywords { $($reserved:ident,)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind { $($(#[$doc])* $other,)* $($mark,)* $($keyword,)* $($reserved,)* }

        impl Kind {
            pub fn punctuation(self) -> Option<&'static str> {
                match self { $(Kind::$mark => Some($text),)* _ => None }
            }

            pub fn is_word(self) -> bool {
                matches!(self, Kind::Identifier $(| Kind::$keyword)* $(| Kind::$reserved)*)
            }

            /// The keyword that a word is in every dialect.
            pub(crate) fn common_keyword(word: &str) -> Option<Kind> {
                match word { $($($word)|+ => Some(Kind::$keyword),)* _ => None }
            }
        }
    };
}

kinds! {
    others {
        /// Keywords are identifiers too until preprocessing ends.
        Identifier,
        Number,
        Character,
        String,
        /// A character that starts no token, or a quote that is never closed.
        Stray,
        /// Closes the input, a directive, or a list that is expanded on its own.
        End,
        /// Follows a macro's replacement, after which the macro may expand again.
        EndOfMacro,
        /// In a macro's body.
        Parameter,
        /// Followed by the count's tokens, if any, and `EndOfPragma`.
        PragmaUnroll,
        PragmaNoUnroll,
        PragmaContractOn,
        PragmaContractOff,
        EndOfPragma,
        /// Its text is the number for [`Tokens::packing`]: bytes, or 0 to turn packing off.
        PragmaPack,
    }
    punctuation {
        OpenParen "(", CloseParen ")", OpenBracket "[", CloseBracket "]", OpenBrace "{", CloseBrace "}",
        Dot ".", Arrow "->", Ellipsis "...", Comma ",", Colon ":", Semicolon ";", Question "?", Hash "#", Paste "##",
        Plus "+", Minus "-", Star "*", Slash "/", Percent "%", Ampersand "&", Pipe "|", Caret "^", Tilde "~", Bang "!",
        ShiftLeft "<<", ShiftRight ">>", Increment "++", Decrement "--", AndAnd "&&", OrOr "||",
        Less "<", Greater ">", LessEqual "<=", GreaterEqual ">=", Equal "==", NotEqual "!=",
        Assign "=", PlusAssign "+=", MinusAssign "-=", StarAssign "*=", SlashAssign "/=", PercentAssign "%=",
        AmpersandAssign "&=", PipeAssign "|=", CaretAssign "^=", ShiftLeftAssign "<<=", ShiftRightAssign ">>=",
    }
    keywords {
        If "if", Else "else", For "for", While "while", Do "do", Switch "switch", Case "case", Default "default",
        Break "break", Continue "continue", Goto "goto", Return "return", Asm "asm" | "__asm" | "__asm__",
        Sizeof "sizeof", Alignof "_Alignof" | "__alignof" | "__alignof__",
        StaticAssert "_Static_assert", Extension "__extension__", Noreturn "_Noreturn",
        Void "void", Bool "bool" | "_Bool", Char "char", Short "short", Int "int", Long "long",
        Half "_Float16" | "__fp16", Float "float", Double "double",
        Signed "signed" | "__signed" | "__signed__", Unsigned "unsigned",
        Struct "struct", Union "union", Enum "enum", Typeof "typeof" | "__typeof" | "__typeof__",
        AutoType "__auto_type", LocalLabel "__label__",
        Typedef "typedef", Extern "extern", Static "static", Register "register" | "auto",
        Inline "inline" | "__inline" | "__inline__",
        Const "const" | "__const" | "__const__", Volatile "volatile" | "__volatile" | "__volatile__",
        Restrict "restrict" | "__restrict" | "__restrict__", Alignas "_Alignas",
        Attribute "__attribute__" | "__attribute",
    }
    dialect_keywords {
        Kernel, Global, Local, Constant, Private, Generic, ReadOnly, WriteOnly, ReadWrite, VecStep,
    }
}

impl Kind {
    /// How tightly a binary operator binds, from 1 for `||`. Other tokens have 0.
    #[inline]
    pub fn precedence(self) -> u8 {
        match self {
            Kind::OrOr => 1,
            Kind::AndAnd => 2,
            Kind::Pipe => 3,
            Kind::Caret => 4,
            Kind::Ampersand => 5,
            Kind::Equal | Kind::NotEqual => 6,
            Kind::Less | Kind::Greater | Kind::LessEqual | Kind::GreaterEqual => 7,
            Kind::ShiftLeft | Kind::ShiftRight => 8,
            Kind::Plus | Kind::Minus => 9,
            Kind::Star | Kind::Slash | Kind::Percent => 10,
            _ => 0,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Token {
    pub kind: Kind,
    pub starts_line: bool,
    pub follows_space: bool,
    /// It named a macro inside that macro's own expansion, so it never expands.
    pub is_painted: bool,
    /// Its text, unless it is punctuation. A `Parameter` has its index here.
    pub symbol: Symbol,
    /// For a token from a macro's body, the outermost use of a macro.
    pub span: Span,
    /// Where it stands in a macro's body, or 0.
    pub origin: u32,
}

const _: () = assert!(size_of::<Token>() <= 20);

impl Token {
    pub(crate) fn new(kind: Kind, symbol: Symbol, span: Span) -> Token {
        Token { kind, starts_line: false, follows_space: false, is_painted: false, symbol, span, origin: 0 }
    }
}

/// A place in the program: the index of a token.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct At(pub u32);

impl At {
    pub fn next(self) -> At {
        At(self.0 + 1)
    }

    /// The first token has no other before it, and gives itself.
    pub fn previous(self) -> At {
        At(self.0.saturating_sub(1))
    }
}

/// What preprocessing leaves. The last token is an `End`.
pub struct Tokens {
    pub list: Vec<Token>,
    pub symbols: Symbols,
    pub(crate) macros: Vec<MacroPlace>,
    /// In the order of the tokens.
    pub(crate) packings: Vec<Packing>,
    /// Those that the program uses. Their tokens are identifiers.
    pub(crate) contextual_keywords: Vec<(Symbol, Kind)>,
}

/// Where a macro is defined.
pub(crate) struct MacroPlace {
    pub name: Symbol,
    pub span: Span,
}

/// What a `#pragma pack` sets.
pub(crate) struct Packing {
    pub start: At,
    /// The most that a field is aligned to. None turns packing off.
    pub limit: Option<Align>,
}

impl Tokens {
    #[inline]
    pub fn get(&self, at: At) -> &Token {
        &self.list[at.0 as usize]
    }

    #[inline]
    pub fn span(&self, at: At) -> Span {
        self.get(at).span
    }

    #[inline]
    pub fn spelling(&self, at: At) -> &str {
        self.symbols.spelling(self.get(at))
    }

    /// What a token is among the specifiers of a declaration, where contextual keywords count.
    #[inline]
    pub fn kind_as_specifier(&self, token: &Token) -> Kind {
        if token.kind != Kind::Identifier {
            return token.kind;
        }
        let keyword = self.contextual_keywords.iter().find(|(symbol, _)| *symbol == token.symbol);
        keyword.map_or(Kind::Identifier, |&(_, kind)| kind)
    }

    /// The most that a field is aligned to, in a struct that is defined here.
    pub fn packing(&self, at: At) -> Option<Align> {
        let earlier = self.packings.partition_point(|packing| packing.start.0 <= at.0);
        self.packings[..earlier].last()?.limit
    }

    /// An error at a token, which also shows the token in its macro.
    #[cold]
    pub fn diagnostic(&self, at: At, message: String) -> Diagnostic {
        let token = self.get(at);
        let diagnostic = Diagnostic::error(token.span, message);
        match self.macros.iter().find(|place| (place.span.start..place.span.end).contains(&token.origin)) {
            Some(&MacroPlace { name, .. }) => {
                let span = Span::new(token.origin, token.origin + self.symbols.spelling(token).len() as u32);
                diagnostic.with_note(span, format!("expanded from macro '{}'", self.symbols.name(name)))
            }
            None => diagnostic,
        }
    }
}
