// What an example starts from: the element's markup, or a link.

import type { File, Target, Workspace } from "../compiler/index.ts";
import { TARGET_NAMES } from "../state/workspace.ts";
import { compiler } from "./compiler.ts";

export interface Output {
  /** Missing after an error. */
  code?: string;
  /** For each line of the code, the source's line that it comes from, or 0. */
  origins: number[];
  /** Warnings and errors. */
  messages: string;
}

export interface Tab {
  label: string;
  /** The workspace's pane, with its file and target. A run's results have none. */
  pane?: number;
  file?: number;
  target?: Target;
  /** For the source as it was written. */
  output?: Output;
}

export interface Setup {
  files: File[];
  /** The file that is shown at first. */
  firstFile: number;
  note?: string;
  tabs: Tab[];
  isReadOnly: boolean;
  /** The first and last line of each range in the first file. */
  marked: [number, number][];
  /** May load the compiler. */
  workspace(): Promise<Workspace>;
}

const RESULT_TAB: Tab = { label: "Run" };
const USUAL_TARGETS = ["hsail", "amdgpu", "spirv", "dxil"];
const COMPILER_ATTRIBUTES = ["targets", "cpu", "flags", "run"];

export function codeIn(element: HTMLElement): string {
  const block = element.querySelector("pre code") ?? element.querySelector("pre, code") ?? element;
  return (block.textContent ?? "").replace(/^\s*\n/, "").trimEnd();
}

export function fromMarkup(element: HTMLElement): Setup {
  const list = (name: string) =>
    element
      .getAttribute(name)
      ?.toLowerCase()
      .match(/[^ ,]+/g) ?? undefined;
  const text = codeIn(element);
  const targets = (list("targets") ?? USUAL_TARGETS) as Target[];
  const tabs = targets.map((target, pane): Tab => ({ label: TARGET_NAMES[target] ?? target, pane, file: 0, target }));
  if (element.hasAttribute("run")) tabs.push(RESULT_TAB);
  const names = COMPILER_ATTRIBUTES.filter((name) => element.hasAttribute(name));
  const values = names.map((name) => element.getAttribute(name) ?? "");
  return {
    files: [{ name: "example", text }],
    firstFile: 0,
    tabs: tabs.map((tab) => ({ ...tab, output: rendered(element, tab.target ?? "run") })),
    isReadOnly: element.hasAttribute("readonly"),
    marked: (list("highlight") ?? []).map((range) => [parseInt(range, 10), Number(range.split("-").at(-1))]),
    workspace: () => compiler.call("exampleWorkspace", [text, names, values]),
  };
}

function rendered(element: HTMLElement, name: string): Output | undefined {
  const details = [...element.querySelectorAll("details")].find(({ dataset }) => dataset.output === name);
  if (!details) return undefined;
  const text = details.querySelector("samp")?.textContent ?? "";
  if ("error" in details.dataset) return { origins: [], messages: text };
  return {
    code: text,
    origins: details.dataset.origins?.split(" ").map(Number) ?? [],
    messages: details.querySelector("[data-warnings]")?.textContent ?? "",
  };
}

export async function fromLink(url: string): Promise<Setup> {
  const workspace = await compiler.call("openLink", [url]);
  const { files, editors, panes, selection, tool, note } = workspace;
  // The sender may have had a header open, which by itself explains no output.
  const [edited = 0] = editors;
  const firstFile = panes.some((pane) => pane.file === edited) ? edited : (panes[0]?.file ?? edited);
  const tabs = panes.map(({ target, flags, file }, pane): Tab => {
    const label = [TARGET_NAMES[target], flags, file !== firstFile && files[file]?.name].filter(Boolean).join(" ");
    return { label, pane, file, target };
  });
  const distinct = tabs.filter((tab, index) => tabs.findIndex(({ label }) => label === tab.label) === index);
  return {
    files,
    firstFile,
    note,
    tabs: tool === "run" ? [...distinct, RESULT_TAB] : distinct,
    isReadOnly: false,
    marked: selection && firstFile === edited ? [selection] : [],
    workspace: async () => workspace,
  };
}
