// Completion of OpenCL's builtins, and the signatures of the call that the caret is in.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  completeAnyWord,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { language, syntaxTree } from "@codemirror/language";
import { type EditorState, type Extension, Prec, StateField } from "@codemirror/state";
import { type EditorView, keymap, showTooltip, type Tooltip } from "@codemirror/view";
import { tools } from "../compiler/index.ts";
import { h } from "../dom.ts";

const MAX_SIGNATURES = 5;

let known: Map<string, string[]> | undefined;

async function load(): Promise<Map<string, string[]>> {
  known ??= new Map((await tools.call("builtins", [])).map(({ name, signatures }) => [name, signatures]));
  return known;
}

function describe(signatures: string[]): HTMLElement {
  const more = signatures.length - MAX_SIGNATURES;
  const lines = [...signatures.slice(0, MAX_SIGNATURES), ...(more > 0 ? [`and ${more} more`] : [])];
  return h("div", "signatures", lines.join("\n"));
}

const isOpenCl = (state: EditorState) => state.facet(language)?.name === "openCl";

async function complete(context: CompletionContext) {
  const word = context.matchBefore(/(?<![\w.])[A-Za-z_]\w*/);
  const isInProse = /comment|string/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name);
  if (!isOpenCl(context.state) || !word || isInProse || (word.text.length < 3 && !context.explicit)) return null;
  const builtins = await load().catch(() => new Map<string, string[]>());
  const own = (await completeAnyWord(context))?.options.filter(({ label }) => !builtins.has(label)) ?? [];
  const options = [...builtins].map(([label, signatures]) => ({ label, info: () => describe(signatures) }));
  const fits = ({ label }: { label: string }) => label.startsWith(word.text);
  return { from: word.from, options: [...options, ...own].filter(fits) };
}

function signatureTip(state: EditorState): Tooltip | null {
  const { head } = state.selection.main;
  const line = state.doc.lineAt(head);
  const call = /(\w+)\((?:[^()]|\([^()]*\))*$/.exec(line.text.slice(0, head - line.from).slice(-200));
  const name = call?.[1] ?? "";
  const signatures = known?.get(name) ?? known?.get(name.replace(/\d+$|(?<=^convert_|^as_).*/, ""));
  if (!call || !signatures || !isOpenCl(state)) return null;
  return { pos: head - call[0].length, above: true, create: () => ({ dom: describe(signatures) }) };
}

/** Shown while typing, and gone when the caret is moved. */
const signatureHelp = StateField.define<Tooltip | null>({
  create: () => null,
  update(tip, change) {
    if (change.isUserEvent("input.type") || change.isUserEvent("delete")) return signatureTip(change.state);
    return change.selection || change.docChanged ? null : tip;
  },
  provide: (field) => showTooltip.from(field),
});

// Nothing is selected at first, so that Enter still ends the line. Tab takes the first name.
const acceptOnTab = (view: EditorView) =>
  (selectedCompletion(view.state) !== null || moveCompletionSelection(true)(view)) && acceptCompletion(view);

export const builtinHelp: Extension = [
  autocompletion({ override: [complete], icons: false, selectOnOpen: false, interactionDelay: 0 }),
  Prec.high(keymap.of([{ key: "Tab", run: acceptOnTab }])),
  signatureHelp,
];
