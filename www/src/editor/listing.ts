// Shows code that cannot be edited, tied line by line to its source.

import { standardKeymap } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { activateHover, EditorView, hoverTooltip, keymap, tooltips } from "@codemirror/view";
import { type Code, type Pane, tools } from "../compiler/index.ts";
import { h } from "../dom.ts";
import { pointer } from "../state/marks.ts";
import { changeDetector } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import { highlighting, language } from "./language.ts";
import { bandOf, followPointer, lineChangesBetween, lineLooks, revealLines } from "./lines.ts";
import { theme } from "./theme.ts";
import { markUses, nameAt } from "./uses.ts";

const MARK_CLASSES: Record<string, string> = { "+": "added", "-": "removed", "~": "folded" };

export class Listing {
  readonly dom = h("div", "listing");
  readonly view: EditorView;
  readonly #pane: Pane;
  readonly #language = new Compartment();
  readonly #syntaxChanged = changeDetector();
  #code: Code = { text: "", origins: [] };
  #marks = "";
  #name?: string;

  constructor(pane: Pane, closed: AbortSignal, extra: Extension = []) {
    this.#pane = pane;
    const help = hoverTooltip((view, position) => this.#help(view, position), { hideOnChange: true });
    const showHelp = (view: EditorView) => {
      activateHover(view, view.state.selection.main.head, 1, { until: (change) => change.selection !== undefined });
      return true;
    };
    const extensions = [
      [theme, highlighting, this.#language.of([]), help, tooltips({ position: "fixed" }), extra],
      [
        EditorState.readOnly.of(true),
        EditorState.tabSize.of(2),
        EditorState.lineSeparator.of("\n"),
        markUses(() => this.#name),
      ],
      keymap.of([...standardKeymap, ...searchKeymap, { key: "F1", run: showHelp }]),
      EditorView.contentAttributes.of({ "aria-label": "Output", inputmode: "none", tabindex: "0" }),
      followPointer({
        hover: (position) => pointer.point(this.#pointAt(position)),
        choose: (position) => {
          const origin = this.#pointAt(position);
          if (origin) pointer.reveal(origin, this);
        },
      }),
      lineLooks((line) => {
        const origin = this.#originOf(line);
        const band = store.workspace.showsBands && origin > 0 && bandOf(origin);
        const mark = MARK_CLASSES[this.#marks[line - 1] ?? ""];
        return { classes: [pointer.isAt(pane.file, origin) && "pointed", mark ?? band] };
      }),
    ];
    this.view = new EditorView({ parent: this.dom, extensions });
    const bandsChanged = changeDetector();
    store.watch(({ showsBands }) => bandsChanged(showsBands) && this.#redraw(), closed);
    pointer.moved.listen(() => this.#redraw(), closed);
    pointer.revealed.listen((_, sender) => sender !== this && queueMicrotask(() => this.#revealPointed()), closed);
    closed.addEventListener("abort", () => this.view.destroy());
  }

  /** `marks` is a diff's, with a character for each line. */
  show(code: Code, marks = ""): void {
    const [before, after] = [this.#code.text, code.text].map((text) => text.replace(/\n$/, ""));
    const { syntax = "llvmIr" } = code;
    const effects = this.#syntaxChanged(syntax) ? this.#language.reconfigure(language(syntax)) : [];
    [this.#code, this.#marks] = [code, marks];
    this.view.dispatch({ changes: lineChangesBetween(before ?? "", after ?? ""), effects });
    if (before === "") requestAnimationFrame(() => this.#revealPointed());
  }

  #originOf(line: number): number {
    return this.#code.origins[line - 1] ?? 0;
  }

  #redraw(): void {
    queueMicrotask(() => this.view.dispatch({}));
  }

  #pointAt(position?: number) {
    const name = position === undefined ? undefined : nameAt(this.view, position);
    if (name !== this.#name) this.#redraw();
    this.#name = name;
    const line = position === undefined ? 0 : this.#originOf(this.view.state.doc.lineAt(position).number);
    return line > 0 ? { file: this.#pane.file, line } : undefined;
  }

  #revealPointed(): void {
    const lines = this.#code.origins.flatMap((origin, index) =>
      pointer.isAt(this.#pane.file, origin) ? index + 1 : [],
    );
    revealLines(this.view, lines);
  }

  /** Only over the instruction's name, so that help does not cover what the user is reading. */
  async #help(view: EditorView, position: number) {
    const line = view.state.doc.lineAt(position);
    const found = /^((?:.*? = )?\s*)((?:call .*?@)?[\w.]+)/.exec(line.text);
    const pos = line.from + (found?.[1]?.length ?? 0);
    const end = line.from + (found?.[0].length ?? 0);
    const isByKey = view.hasFocus && position === view.state.selection.main.head;
    if (!found || (!isByKey && (position < pos || position > end))) return null;
    const text = await tools.call("help", [this.#pane.target, line.text]).catch(() => undefined);
    return text ? { pos, end, above: true, create: () => ({ dom: h("div", "help", text) }) } : null;
  }
}
