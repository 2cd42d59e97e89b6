// The editors with their tabs, and the list of problems below them.

import type { Message } from "../compiler/index.ts";
import { button, fill, h, iconButton } from "../dom.ts";
import { type Pasted, SourceEditor } from "../editor/source-editor.ts";
import { problems } from "../state/marks.ts";
import { changeDetector } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import { addFile, closeBeside, isIn, openBeside, removeFile, showFile } from "../state/workspace.ts";
import { notify } from "./notices.ts";
import { examinePaste } from "./paste.ts";
import { split } from "./split.ts";
import { tabStrip } from "./tab-strip.ts";

const MAX_LISTED_PROBLEMS = 50;

function onPaste(pasted: Pasted): void {
  // Without the tools, which may fail to download, a paste is only a paste.
  if (/\n.*\n|\/clientstate\/|#k\d|```/.test(pasted.text)) examinePaste(pasted).catch(() => {});
}

/** Each is built when it is first shown. */
const editors: SourceEditor[] = [];

function newFile(slot: number): void {
  const name = prompt("Name of the new file. Others can #include it.", "common.h")?.trim();
  if (!name) return;
  store.update((workspace) => showFile(workspace, slot, addFile(workspace, name, "")));
  editors[slot]?.view.focus();
}

function rename(index: number): void {
  const { files } = store.workspace;
  const [file, name] = [files[index], prompt("New name", files[index]?.name)?.trim()];
  if (!file || !name || name === file.name) return;
  if (files.some((other) => other.name === name)) notify(`There is a file named ${name} already.`, { tone: "bad" });
  else store.update(() => (file.name = name));
}

function remove(index: number): void {
  const { name = "", text = "" } = store.workspace.files[index] ?? {};
  store.update((workspace) => removeFile(workspace, index));
  const undo = () => store.update((workspace) => showFile(workspace, 0, addFile(workspace, name, text)));
  if (text.trim()) notify(`${name} was removed.`, { actions: { Undo: undo } });
}

function editorFrame(slot: 0 | 1): HTMLElement {
  const tabs = tabStrip(h("div"));
  const changed = changeDetector();
  const openFile = () => store.workspace.editors[slot] ?? 0;
  const bin = iconButton("remove", "Remove this file", () => remove(openFile()));
  // The last button keeps its place whatever it does, so that no other one moves under the pointer.
  const beside =
    slot === 0
      ? iconButton("beside", "Open a second source", () => store.update(openBeside))
      : iconButton("close", "Close the second source", () => store.update(closeBeside));
  const actions = h(
    "div",
    "actions",
    iconButton("add", "New file", () => newFile(slot)),
    iconButton("rename", "Rename this file", () => rename(openFile())),
    bin,
    beside,
  );
  const listing = h("div", "listing");
  const frame = h("div", "panel", h("div", "bar", tabs.dom, actions), listing);
  store.watch(({ files, editors: shown }) => {
    const open = shown[slot];
    frame.hidden = open === undefined;
    if (open === undefined || !changed(open, shown[1 - slot], ...files.map((file) => file.name))) return;
    if (!editors[slot]) {
      editors[slot] = new SourceEditor(slot, onPaste);
      listing.append(editors[slot].view.dom);
    }
    const hadFocus = tabs.dom.contains(document.activeElement);
    const tab = (name: string, index: number) => {
      const element = button(name, () => store.update((workspace) => showFile(workspace, slot, index)), "tab");
      return Object.assign(element, { ariaCurrent: String(index === open), hidden: index === shown[1 - slot] });
    };
    tabs.fill(...files.map((file, index) => tab(file.name, index)));
    if (hadFocus) tabs.dom.querySelector<HTMLElement>("[aria-current=true]")?.focus();
    bin.hidden = files.length === 1;
    beside.disabled = slot === 0 && shown.length > 1;
  });
  return frame;
}

export function goToPlace({ place }: Pick<Message, "place">): void {
  const index = store.workspace.files.findIndex((file) => isIn(place, file));
  if (!place || index < 0) return;
  if (!store.workspace.editors.includes(index)) store.update((workspace) => showFile(workspace, 0, index));
  queueMicrotask(() => editors[store.workspace.editors.indexOf(index)]?.goTo(place.line, place.column));
}

function problemList(): HTMLElement {
  const list = h("ul", { className: "problems", ariaLabel: "Problems", hidden: true });
  const row = (message: Message) => {
    const { isError, place, text } = message;
    const file = store.workspace.files.length > 1 ? `${place?.file}:` : "line ";
    const parts = [h("b", isError ? "bad" : "warning", isError ? "error" : "warning"), h("span", {}, text)];
    const where = place && h("span", "muted", `${file}${place.line}`);
    return h("li", {}, h("button", { type: "button", onclick: () => goToPlace(message) }, ...parts, where));
  };
  problems.changed.listen(() => {
    const all = problems.all().slice(0, MAX_LISTED_PROBLEMS);
    list.hidden = all.length === 0;
    fill(list, ...all.map(row));
  });
  return list;
}

export function sources(): HTMLElement {
  const both = split({ name: "sources", direction: "column", usual: 500 }, editorFrame(0), editorFrame(1));
  return h("section", { className: "sources", ariaLabel: "Sources" }, both, problemList());
}
