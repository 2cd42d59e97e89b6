//! Tokens, and the interned text that they refer to.

use cranelift_entity::{PrimaryMap, entity_impl};
use ir::{Align, Diagnostic, Name, Span};
use rustc_hash::FxHashMap;

/// The interned text of an identifier or a literal.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Symbol(u32);
entity_impl!(Symbol);

#[derive(Default)]
pub(crate) struct Symbols {
    entries: PrimaryMap<Symbol, (Name, Kind)>,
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
        let symbol = self.entries.push((name.clone(), Kind::of_word(text)));
        self.known.insert(name, symbol);
        symbol
    }

    pub(crate) fn name(&self, symbol: Symbol) -> &Name {
        &self.entries[symbol].0
    }

    /// The keyword that an identifier spells, or [`Kind::Identifier`].
    pub(crate) fn word_kind(&self, symbol: Symbol) -> Kind {
        self.entries[symbol].1
    }

    pub(crate) fn spelling(&self, token: &Token) -> &str {
        token.kind.punctuation().unwrap_or_else(|| self.name(token.symbol))
    }
}

macro_rules! kinds {
    (
        others { $($(#[$doc:meta])* $other:ident,)* }
        punctuation { $($mark:ident $text:literal,)* }
        keywords { $($keyword:ident $($word:literal)|+,)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Kind { $($(#[$doc])* $other,)* $($mark,)* $($keyword,)* }

        impl Kind {
            pub(crate) fn punctuation(self) -> Option<&'static str> {
                match self { $(Kind::$mark => Some($text),)* _ => None }
            }

            pub(crate) fn is_word(self) -> bool {
                matches!(self, Kind::Identifier $(| Kind::$keyword)*)
            }

            fn of_word(word: &str) -> Kind {
                match word { $($($word)|+ => Kind::$keyword,)* _ => Kind::Identifier }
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
        /// Its text is the number for [`Tokens::packings`], where it ends up.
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
        Sizeof "sizeof", Alignof "_Alignof" | "__alignof" | "__alignof__", VecStep "vec_step",
        StaticAssert "_Static_assert", Extension "__extension__", Noreturn "_Noreturn",
        Void "void", Bool "bool" | "_Bool", Char "char", Short "short", Int "int", Long "long",
        Half "half" | "_Float16" | "__fp16", Float "float", Double "double",
        Signed "signed" | "__signed" | "__signed__", Unsigned "unsigned",
        Struct "struct", Union "union", Enum "enum", Typeof "typeof" | "__typeof" | "__typeof__",
        AutoType "__auto_type", LocalLabel "__label__",
        Typedef "typedef", Extern "extern", Static "static", Register "register" | "auto",
        Inline "inline" | "__inline" | "__inline__", Kernel "kernel" | "__kernel",
        Const "const" | "__const" | "__const__", Volatile "volatile" | "__volatile" | "__volatile__",
        Restrict "restrict" | "__restrict" | "__restrict__", Alignas "_Alignas",
        Global "global" | "__global", Local "local" | "__local", Constant "constant" | "__constant",
        Private "private" | "__private", Generic "__generic",
        ReadOnly "read_only" | "__read_only", WriteOnly "write_only" | "__write_only",
        ReadWrite "read_write" | "__read_write", Attribute "__attribute__" | "__attribute",
    }
}

impl Kind {
    /// How tightly a binary operator binds, from 1 for `||`. Other tokens have 0.
    pub(crate) fn precedence(self) -> u8 {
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
pub(crate) struct Token {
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
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct At(pub u32);

/// What preprocessing leaves. The last token is an `End`.
pub(crate) struct Tokens {
    pub list: Vec<Token>,
    pub symbols: Symbols,
    /// Each macro's name, and its definition's place.
    pub macros: Vec<(Symbol, Span)>,
    /// From each of these places on, `#pragma pack` aligns no field to more than so many bytes. With 0 it is off.
    pub packings: Vec<(At, u32)>,
}

impl Tokens {
    pub(crate) fn span(&self, at: At) -> Span {
        self.list[at.0 as usize].span
    }

    /// The most that a field is aligned to, in a struct that is defined here.
    pub(crate) fn packing(&self, at: At) -> Option<Align> {
        let earlier = self.packings.partition_point(|(start, _)| start.0 <= at.0);
        self.packings[..earlier].last().filter(|(_, bytes)| *bytes > 0).map(|&(_, bytes)| Align::of(bytes.into()))
    }

    /// An error at a token, which also shows the token in its macro.
    #[cold]
    pub(crate) fn diagnostic(&self, at: At, message: String) -> Diagnostic {
        let token = &self.list[at.0 as usize];
        let diagnostic = Diagnostic::error(token.span, message);
        match self.macros.iter().find(|(_, place)| (place.start..place.end).contains(&token.origin)) {
            Some(&(name, _)) => {
                let span = Span::new(token.origin, token.origin + self.symbols.spelling(token).len() as u32);
                diagnostic.with_note(span, format!("expanded from macro '{}'", self.symbols.name(name)))
            }
            None => diagnostic,
        }
    }
}
