// Edits one of the workspace's files at a time. Each file keeps its own history and scroll position.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type StateEffect, type Text } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder, type ViewUpdate } from "@codemirror/view";
import type { Compiled, File, Message } from "../compiler/index.ts";
import { pointer, problems, type Remark, remarks } from "../state/marks.ts";
import { outputs } from "../state/outputs.ts";
import { changeDetector } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import { isAssembly, isIn } from "../state/workspace.ts";
import { builtinHelp } from "./builtins.ts";
import type { Syntax } from "./grammar.ts";
import { highlighting, language } from "./language.ts";
import { bandOf, changeBetween, followPointer, lineLooks, revealLines } from "./lines.ts";
import { theme } from "./theme.ts";

export interface Pasted {
  file: File;
  /** The file's text before the paste. */
  before: string;
  text: string;
  from: number;
}

export class SourceEditor {
  readonly view = new EditorView();
  readonly #slot: number;
  readonly #onPaste: (pasted: Pasted) => void;
  readonly #states = new WeakMap<File, { state: EditorState; scroll: StateEffect<unknown> }>();
  readonly #language = new Compartment();
  readonly #bandsChanged = changeDetector();
  #file?: File;
  /** The file's text as the view last had it. */
  #text = "";
  #height = 0;
  #remarks = new Map<number, Remark[]>();
  #linesWithCode = new Set<number>();

  /** `slot` is its place among the workspace's editors. */
  constructor(slot: number, onPaste: (pasted: Pasted) => void) {
    [this.#slot, this.#onPaste] = [slot, onPaste];
    // A view cannot be updated from within its own update, which is where edits come from.
    const soon = (work: () => void) => () => queueMicrotask(() => this.#file && work());
    store.watch(() => queueMicrotask(() => this.#showFile()));
    problems.changed.listen(soon(() => this.#showProblems()));
    remarks.changed.listen(soon(() => this.#showRemarks()));
    outputs.changed.listen(soon(() => this.#followOutputs()));
    // The list of problems and a phone's keyboard both take their room from the editor.
    new ResizeObserver(() => this.#keepCaretInView()).observe(this.view.dom);
    pointer.moved.listen(soon(() => this.view.dispatch({})));
    pointer.revealed.listen(({ file, line }, sender) => {
      if (sender !== this && file === this.#index) queueMicrotask(() => revealLines(this.view, [line]));
    });
  }

  get #index(): number {
    return store.workspace.editors[this.#slot] ?? -1;
  }

  goTo(line: number, column: number): void {
    const anchor = positionIn(this.view.state.doc, line, column);
    this.view.dispatch({ selection: { anchor }, scrollIntoView: true });
    this.view.focus();
  }

  #keepCaretInView(): void {
    const height = this.view.dom.clientHeight;
    if (height < this.#height && this.view.hasFocus) {
      this.view.dispatch({ effects: EditorView.scrollIntoView(this.view.state.selection.main.head) });
    }
    this.#height = height;
  }

  #showFile(): void {
    const file = store.workspace.files[this.#index];
    const isAnother = file !== this.#file;
    if (isAnother && this.#file)
      this.#states.set(this.#file, { state: this.view.state, scroll: this.view.scrollSnapshot() });
    this.#file = file;
    if (!file) return;
    if (isAnother) {
      const left = this.#states.get(file);
      this.view.setState(left?.state ?? this.#newState(file.text));
      // Otherwise the view would stay scrolled as it was for the other file.
      this.view.dispatch({ effects: left?.scroll ?? EditorView.scrollIntoView(0, { y: "end" }) });
      this.#text = this.view.state.doc.toString();
    }
    if (file.text !== this.#text) {
      const changes = changeBetween(this.view.state.doc.toString(), file.text.replace(/\r\n?/g, "\n"));
      this.#text = file.text;
      this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
    }
    this.#followOutputs();
    if (isAnother) {
      this.#showSelection();
      this.#showProblems();
      this.#showRemarks();
    }
  }

  #newState(doc: string): EditorState {
    const lineAt = (position: number) => ({ file: this.#index, line: this.view.state.doc.lineAt(position).number });
    const extensions = [
      [theme, highlighting, this.#language.of(language(this.#syntax)), lineNumbers(), highlightSpecialChars()],
      [builtinHelp, history(), bracketMatching(), closeBrackets(), indentOnInput(), indentUnit.of("    ")],
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap, indentWithTab]),
      placeholder("Type or paste OpenCL C, LLVM IR or a whole bug report"),
      EditorView.contentAttributes.of({ "aria-label": this.#slot === 0 ? "Source" : "Second source", tabindex: "0" }),
      EditorView.updateListener.of((update) => this.#report(update)),
      EditorView.domEventObservers({ blur: (_, view) => queueMicrotask(() => view.dispatch({})) }),
      // The page opens dropped files, so the editor must not insert them too.
      EditorView.domEventHandlers({ drop: (event) => (event.dataTransfer?.files.length ?? 0) > 0 }),
      followPointer({
        hover: (position) => pointer.point(position === undefined ? undefined : lineAt(position)),
        choose: (position) => pointer.reveal(lineAt(position), this),
      }),
      lineLooks((line) => {
        const said = this.#remarks.get(line);
        const tone = said?.find((remark) => remark.tone === "bad")?.tone ?? said?.[0]?.tone;
        const band = this.#linesWithCode.has(line) && bandOf(line);
        const [first = 0, last = 0] = (this.#slot === 0 && store.workspace.selection) || [];
        const isSelected = first <= line && line <= last;
        const classes = [pointer.isAt(this.#index, line) && "pointed", isSelected && "selected", band, tone];
        return { classes, remark: said?.map((remark) => remark.text).join(" · ") };
      }),
    ];
    return EditorState.create({ doc, extensions });
  }

  #report({ docChanged, selectionSet, state, transactions, changes }: ViewUpdate): void {
    const file = this.#file;
    if (!file || !(docChanged || selectionSet)) return;
    const { from, to, empty } = state.selection.main;
    if (this.#slot === 0) {
      store.workspace.selection = empty ? undefined : [state.doc.lineAt(from).number, state.doc.lineAt(to - 1).number];
    }
    if (!docChanged) return;
    const before = this.#text;
    this.#text = state.doc.toString();
    if (this.#text === file.text) return;
    pointer.point();
    store.update(() => {
      file.text = this.#text;
    });
    if (transactions.some((change) => change.isUserEvent("input.paste"))) {
      changes.iterChanges((_, __, from, ___, text) => this.#onPaste({ file, before, from, text: text.toString() }));
    }
  }

  #showSelection(): void {
    const [first, last] = (this.#slot === 0 && store.workspace.selection) || [];
    if (!first || !last) return;
    const { doc } = this.view.state;
    const selection = { anchor: positionIn(doc, last, Infinity), head: positionIn(doc, first, 0) };
    this.view.dispatch({ selection, effects: EditorView.scrollIntoView(selection.head, { y: "center" }) });
    pointer.reveal({ file: this.#index, line: first }, this);
  }

  get #results(): Compiled[] {
    return store.workspace.panes.flatMap(
      (pane) => (pane.file === this.#index && outputs.latest.get(pane)?.compiled) || [],
    );
  }

  get #syntax(): Syntax {
    const byName = isAssembly(this.#file) ? "assembly" : this.#file?.name.endsWith(".ll") ? "llvmIr" : "openCl";
    return this.#results[0]?.language ?? byName;
  }

  #followOutputs(): void {
    const wanted = language(this.#syntax);
    if (this.#language.get(this.view.state) !== wanted)
      this.view.dispatch({ effects: this.#language.reconfigure(wanted) });
    const banded = store.workspace.showsBands ? this.#results : [];
    if (this.#bandsChanged(...banded)) {
      this.#linesWithCode = new Set(banded.flatMap((compiled) => compiled.code?.origins ?? []));
      this.view.dispatch({});
    }
  }

  #showProblems(): void {
    const { state } = this.view;
    const marksOf = (message: Message): Diagnostic[] => {
      const place = [message, ...message.notes].find(({ place }) => isIn(place, this.#file))?.place;
      if (!place) return [];
      const from = positionIn(state.doc, place.line, place.column);
      const to = positionIn(state.doc, place.endLine, place.endColumn);
      const text = [message.text, ...message.notes.map((note) => `note: ${note.text}`)].join("\n");
      return [{ from, to: Math.max(from, to), severity: message.isError ? "error" : "warning", message: text }];
    };
    this.view.dispatch(setDiagnostics(state, problems.all().flatMap(marksOf)));
  }

  #showRemarks(): void {
    this.#remarks = new Map();
    for (const remark of remarks.all().filter(({ file }) => file === this.#index)) {
      this.#remarks.set(remark.line, [...(this.#remarks.get(remark.line) ?? []), remark]);
    }
    this.view.dispatch({});
  }
}

function positionIn(doc: Text, line: number, column: number): number {
  const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  return Math.min(from + column, to);
}
