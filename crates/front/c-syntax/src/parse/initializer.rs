//! Initialisers, as they are written. Which member each value goes to is the checker's concern.

use c_preprocess::token::Kind;

use super::Parser;
use crate::tree::{Designator, DesignatorKind, Initializer, InitializerItem, InitializerKind, InitializerList};

impl<'t> Parser<'_, 't> {
    /// initializer: assignment | list
    pub(super) fn initializer(&mut self) -> Initializer<'t> {
        let start = self.here();
        let kind = match self.peek() {
            Kind::OpenBrace => InitializerKind::List(self.initializer_list()),
            _ => InitializerKind::Expr(self.assignment()),
        };
        Initializer { kind, start }
    }

    /// list: `{` (item (`,` item)* `,`?)? `}`
    ///
    /// item: (designator+ `=`)? initializer
    #[inline(never)]
    pub(super) fn initializer_list(&mut self) -> &'t InitializerList<'t> {
        let open = self.advance();
        let mut items = self.list();
        self.nested(|parser| {
            while parser.peek() != Kind::CloseBrace {
                let designators = parser.designators();
                let value = parser.initializer();
                items.push(InitializerItem { designators, value, end: parser.here() });
                if !parser.eat(Kind::Comma) {
                    break;
                }
            }
        });
        self.expect(Kind::CloseBrace);
        self.arena.alloc(InitializerList { open, items: items.into_bump_slice(), error: self.failure })
    }

    /// designator: `.` name | `[` conditional (`...` conditional)? `]`
    fn designators(&mut self) -> &'t [Designator<'t>] {
        let mut list = self.list();
        loop {
            let at = self.here();
            let kind = if self.eat(Kind::Dot) {
                self.identifier().map_or_else(DesignatorKind::Error, DesignatorKind::Field)
            } else if self.eat(Kind::OpenBracket) {
                let first = self.conditional();
                let last = self.eat(Kind::Ellipsis).then(|| self.conditional());
                self.expect(Kind::CloseBracket);
                DesignatorKind::Index { first, last, error: self.failure }
            } else {
                break;
            };
            list.push(Designator { kind, at });
        }
        if !list.is_empty() {
            self.expect(Kind::Assign);
        }
        list.into_bump_slice()
    }
}
