// The grammar as CodeMirror languages.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { Tag } from "@lezer/highlight";
import { type Syntax, type TokenKind, tokenAt } from "./grammar.ts";

const KINDS: TokenKind[] = ["comment", "keyword", "type", "number", "string", "name", "label", "meta", "call"];
const TAGS = KINDS.map((kind) => ({ kind, tag: Tag.define() }));

export const highlighting = syntaxHighlighting(
  HighlightStyle.define(TAGS.map(({ kind, tag }) => ({ tag, color: `var(--syntax-${kind})` }))),
);

function define(syntax: Syntax): Extension {
  const isC = syntax === "openCl";
  return StreamLanguage.define({
    name: syntax,
    startState: () => ({ isInComment: false, depth: 0 }),
    token(stream, state) {
      if (state.isInComment) {
        state.isInComment = !stream.match(/^.*?\*\//);
        if (state.isInComment) stream.skipToEnd();
        return "ks-comment";
      }
      const [kind, end] = tokenAt(syntax, stream.string, stream.pos);
      stream.pos = end;
      const text = stream.current();
      state.isInComment = isC && text.startsWith("/*") && !text.endsWith("*/");
      state.depth = Math.max(0, state.depth + Number(text === "{") - Number(text === "}"));
      return kind && `ks-${kind}`;
    },
    indent: (state, after, { unit }) => (isC ? (state.depth - Number(after.startsWith("}"))) * unit : null),
    tokenTable: Object.fromEntries(TAGS.map(({ kind, tag }) => [`ks-${kind}`, tag])),
    languageData: { commentTokens: { line: isC || syntax === "hsail" ? "//" : ";" }, indentOnInput: /^\s*}$/ },
  });
}

const languages: Partial<Record<Syntax, Extension>> = {};

export function language(syntax: Syntax): Extension {
  languages[syntax] ??= define(syntax);
  return languages[syntax];
}
