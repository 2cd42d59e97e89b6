// Coloured lines of code, with no editor behind them.

import { h } from "../dom.ts";
import { type Syntax, tokenAt } from "../editor/grammar.ts";

/** Colours are needed before the compiler, which knows the language, has been downloaded. */
export const sourceSyntax = (text: string): Syntax => (/^\s*(?:define|declare) .*@/m.test(text) ? "llvmIr" : "openCl");

export class Listing {
  readonly element = h("pre");
  /** Each line with all that decides its colours. */
  #keys: string[] = [];

  /** Redraws only the stretch that differs. */
  show(text: string, syntax: Syntax): void {
    let isInComment = false;
    const lines = text.split("\n").map((line) => {
      const opening = isInComment ? "/* " : "";
      isInComment = syntax === "openCl" && (opening + line).replace(/\/\/.*|"[^"]*"|\/\*.*?\*\//g, "").includes("/*");
      return { line, opening };
    });
    const [old, keys] = [this.#keys, lines.map(({ line, opening }) => syntax + opening.length + line)];
    const limit = Math.min(old.length, keys.length);
    let [head, tail] = [0, 0];
    while (head < limit && old[head] === keys[head]) head++;
    while (tail < limit - head && old.at(-1 - tail) === keys.at(-1 - tail)) tail++;
    for (const row of [...this.element.children].slice(head, old.length - tail)) row.remove();
    const rows = document.createDocumentFragment();
    for (const { line, opening } of lines.slice(head, keys.length - tail)) rows.append(colored(opening, line, syntax));
    this.element.insertBefore(rows, this.element.children[head] ?? null);
    this.#keys = keys;
  }

  /** Lines count from 1. */
  mark(className: string, isMarked: (line: number) => boolean): void {
    for (const [index, row] of [...this.element.children].entries())
      row.classList.toggle(className, isMarked(index + 1));
  }

  /** The line at a height in the window, or 0. */
  lineAt(y: number): number {
    const first = this.element.firstElementChild?.getBoundingClientRect();
    const line = first ? Math.floor((y - first.top) / first.height) + 1 : 0;
    return line >= 1 && line <= this.#keys.length ? line : 0;
  }
}

/** `opening` continues a comment from the line before, and is not shown. */
function colored(opening: string, line: string, syntax: Syntax): HTMLElement {
  const [row, text] = [h("div"), opening + line];
  for (let start = 0; start < text.length; ) {
    const [kind, end] = tokenAt(syntax, text, start);
    const token = text.slice(Math.max(start, opening.length), end);
    const span = kind && h("span", {}, token);
    span?.style.setProperty("color", `var(--syntax-${kind})`);
    row.append(span ?? token);
    start = end;
  }
  row.normalize();
  return row;
}
