// The editors with their tabs, and the list of problems below them.

import type { Message, Workspace } from "../compiler/index.ts";
import { button, fill, h, iconButton } from "../dom.ts";
import { type Pasted, SourceEditor } from "../editor/source-editor.ts";
import { problems } from "../state/marks.ts";
import { changeDetector } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import { addFile, isAssembly, isHeader, isIn, MAX_PANES, removeFile, showFile } from "../state/workspace.ts";
import { notify } from "./notices.ts";
import { examinePaste } from "./paste.ts";
import { split } from "./split.ts";

const MAX_LISTED_PROBLEMS = 50;

function onPaste(pasted: Pasted): void {
  // Without the tools, which may fail to download, a paste is only a paste.
  if (/\n.*\n|\/clientstate\/|```/.test(pasted.text)) examinePaste(pasted).catch(() => {});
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

/** Opens another source, or else a copy of this one, with a pane of its own. */
function openBeside(workspace: Workspace): void {
  const [open = 0] = workspace.editors;
  const { name = "", text = "" } = workspace.files[open] ?? {};
  const other = workspace.files.findIndex((file, index) => index !== open && !isHeader(file));
  const file = other >= 0 ? other : addFile(workspace, name, text);
  workspace.editors = [open, file];
  const { panes } = workspace;
  if (isAssembly(workspace.files[file]) || panes.some((pane) => pane.file === file)) return;
  const twins = panes.slice(0, 2).flatMap((pane) => [pane, { ...pane, file }]);
  const isPlain = panes.every((pane) => pane.view === "code" && pane.flags === "");
  workspace.panes = isPlain ? twins : [...panes, ...twins.slice(1, 2)].slice(0, MAX_PANES);
}

function closeBeside(workspace: Workspace): void {
  workspace.editors.length = 1;
}

function editorFrame(slot: 0 | 1): HTMLElement {
  const [tabs, actions, changed] = [h("div", "tabs"), h("div", "actions"), changeDetector()];
  const listing = h("div", "listing");
  const frame = h("div", "panel", h("div", "bar", tabs, actions), listing);
  store.watch(({ files, editors: shown }) => {
    const open = shown[slot];
    frame.hidden = open === undefined;
    if (open === undefined || !changed(open, shown[1 - slot], ...files.map((file) => file.name))) return;
    if (!editors[slot]) {
      editors[slot] = new SourceEditor(slot, onPaste);
      listing.append(editors[slot].view.dom);
    }
    const hadFocus = tabs.contains(document.activeElement);
    const tab = (name: string, index: number) => {
      const element = button(name, () => store.update((workspace) => showFile(workspace, slot, index)), "tab");
      return Object.assign(element, { ariaCurrent: String(index === open), hidden: index === shown[1 - slot] });
    };
    fill(
      tabs,
      ...files.map((file, index) => tab(file.name, index)),
      iconButton("add", "New file", () => newFile(slot)),
    );
    if (hadFocus) tabs.querySelector<HTMLElement>("[aria-current=true]")?.focus();
    fill(
      actions,
      iconButton("rename", "Rename this file", () => rename(open)),
      files.length > 1 && iconButton("remove", "Remove this file", () => remove(open)),
      shown.length === 1 && iconButton("beside", "Open a second source", () => store.update(openBeside)),
      slot === 1 && iconButton("close", "Close the second source", () => store.update(closeBeside)),
    );
  });
  return frame;
}

export function goToPlace({ place }: Message): void {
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
