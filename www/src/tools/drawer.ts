// The drawer below the editor, which holds Run, Check or Shrink. A tool costs nothing while it is closed.

import type { Language, Pane, Tool } from "../compiler/index.ts";
import { button, fill, h } from "../dom.ts";
import { outputs } from "../state/outputs.ts";
import { changeDetector, superseder } from "../state/reactive.ts";
import { store } from "../state/store.ts";

/** `closed` aborts when the tool is put away. */
export type ToolFactory = (closed: AbortSignal) => HTMLElement;

const TOOLS: Record<Tool, [string, () => Promise<{ createTool: ToolFactory }>]> = {
  run: ["Run", () => import("./run.ts")],
  check: ["Check", () => import("./check.ts")],
  shrink: ["Shrink", () => import("./shrink.ts")],
};

const LANGUAGE_NAMES: Record<Language, string> = { openCl: "OpenCL C", llvmIr: "LLVM IR", assembly: "AMDGPU assembly" };

/** The pane whose crash Shrink should take up as soon as it opens. */
export const crashes: Pane[] = [];

export function shrinkCrash(pane: Pane): void {
  crashes.push(pane);
  store.update((workspace) => (workspace.tool = "shrink"));
}

export function drawer(): HTMLElement {
  const element = h("section", { className: "drawer", hidden: true });
  const [changed, replace] = [changeDetector(), superseder()];
  store.watch(async (workspace) => {
    const { tool } = workspace;
    if (!changed(tool, workspace)) return;
    const closed = replace();
    element.hidden = !tool;
    fill(element);
    if (!tool) return;
    const [name, load] = TOOLS[tool];
    element.ariaLabel = name;
    const module = await load().catch(() => undefined);
    const missing = h("p", "empty", "This tool could not be downloaded. Reload the page; your text is kept.");
    if (!closed.aborted) fill(element, module?.createTool(closed) ?? missing);
  });
  return element;
}

/** The drawer's tabs, and how the source was read. */
export function drawerBar(): HTMLElement {
  const tabs = Object.entries(TOOLS).map(([key, [name]]) => {
    const toggle = () =>
      store.update((workspace) => (workspace.tool = workspace.tool === key ? undefined : (key as Tool)));
    const tab = button(name, toggle, "tab");
    store.watch(({ tool }) => (tab.ariaExpanded = String(tool === key)));
    return tab;
  });
  const [reading, changed] = [h("span", "muted reading"), changeDetector()];
  outputs.changed.listen((pane) => {
    const compiled = outputs.latest.get(pane)?.compiled;
    if (!compiled || pane.file !== store.workspace.editors[0]) return;
    const dialect = compiled.dialect ? `, ${compiled.dialect} dialect` : "";
    if (!changed(compiled.language, dialect)) return;
    reading.textContent = LANGUAGE_NAMES[compiled.language] + dialect;
    reading.title = dialect && "The flag --dialect sets how address spaces are numbered";
  });
  return h("div", "bar drawer-bar", h("div", "tabs", ...tabs), reading);
}
