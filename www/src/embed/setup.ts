// What an example starts from: the element's markup, or a link.

import type { Target, Workspace } from "../compiler/index.ts";
import { TARGET_NAMES } from "../state/workspace.ts";

export interface Output {
  text: string;
  /** For each line, the source's line that it comes from, or 0. */
  origins: number[];
  isError?: boolean;
}

export interface Tab {
  label: string;
  /** The workspace's pane, or none for the results of a run. */
  pane?: number;
  target?: Target;
  /** For the source as it was written. */
  output?: Output;
}

export interface Setup {
  source: string;
  tabs: Tab[];
  isReadOnly: boolean;
  /** Each range's first and last line. */
  marked: [number, number][];
  /** Loads the compiler. The source is the file in the first editor. */
  workspace(): Promise<Workspace>;
}

const RESULT_TAB: Tab = { label: "Run" };
const USUAL_TARGETS = ["hsail", "amdgpu", "spirv", "dxil"];
const COMPILER_ATTRIBUTES = ["targets", "cpu", "flags", "run"];

export const loadCompiler = async () => (await import("./compiler.ts")).compiler;

export function fromMarkup(element: HTMLElement): Setup {
  const list = (name: string) =>
    element
      .getAttribute(name)
      ?.toLowerCase()
      .match(/[^ ,]+/g) ?? undefined;
  const block = element.querySelector("pre code") ?? element.querySelector("pre, code") ?? element;
  const source = (block.textContent ?? "").replace(/^\s*\n/, "").trimEnd();
  const targets = (list("targets") ?? USUAL_TARGETS) as Target[];
  const tabs = targets.map((target, pane): Tab => ({ label: TARGET_NAMES[target] ?? target, pane, target }));
  if (element.hasAttribute("run")) tabs.push(RESULT_TAB);
  const names = COMPILER_ATTRIBUTES.filter((name) => element.hasAttribute(name));
  const values = names.map((name) => element.getAttribute(name) ?? "");
  return {
    source,
    tabs: tabs.map((tab) => ({ ...tab, output: rendered(element, tab.target ?? "run") })),
    isReadOnly: element.hasAttribute("readonly"),
    marked: (list("highlight") ?? []).map((range) => [parseInt(range, 10), Number(range.split("-").at(-1))]),
    workspace: async () => (await loadCompiler()).call("exampleWorkspace", [source, names, values]),
  };
}

function rendered(element: HTMLElement, name: string): Output | undefined {
  const details = [...element.querySelectorAll("details")].find(({ dataset }) => dataset.output === name);
  if (!details) return undefined;
  return {
    text: details.querySelector("samp")?.textContent ?? "",
    origins: details.dataset.origins?.split(" ").map(Number) ?? [],
    isError: "error" in details.dataset,
  };
}

export async function fromLink(url: string): Promise<Setup> {
  const open = async () => (await loadCompiler()).call("openLink", [url]);
  try {
    const { files, editors, panes, selection, tool } = await open();
    const [file = 0] = editors;
    const tabs = panes.map(({ target, flags, file: own }, pane): Tab => {
      const label = [TARGET_NAMES[target], flags, own !== file && files[own]?.name].filter(Boolean).join(" ");
      return { label, pane, target };
    });
    const distinct = tabs.filter((tab, index) => tabs.findIndex(({ label }) => label === tab.label) === index);
    return {
      source: files[file]?.text ?? "",
      tabs: tool === "run" ? [...distinct, RESULT_TAB] : distinct,
      isReadOnly: false,
      marked: selection ? [selection] : [],
      workspace: open,
    };
  } catch {
    // Showing a tab opens the link again, and reports why that fails.
    return { source: "", tabs: [{ label: "Error" }], isReadOnly: true, marked: [], workspace: open };
  }
}
