// A pane's controls: its target, view and processor, and behind a button, its flags, source and actions.

import { compiler, type Pane, type Target, type View } from "../compiler/index.ts";
import { button, type Choices, fill, h, icon, iconButton, select, setChoices, setText, textInput } from "../dom.ts";
import { outputs } from "../state/outputs.ts";
import { changeDetector } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import { MAX_PANES, removePane, TARGET_NAMES, withFlag } from "../state/workspace.ts";
import { copyBugReport, copyOutput, downloadOutput } from "./actions.ts";

const VIEWS: Choices<View> = [
  ["code", "Code"],
  ["passes", "Passes"],
  ["flow", "Flow graph"],
  ["resources", "Resources"],
  ["diff", "Diff"],
];
const PROCESSOR_FLAG = /(--cpu|-mcpu)[= ]\S+/;

let processors: string[] = [];

export function paneHeader(pane: Pane, closed: AbortSignal): HTMLElement[] {
  const edit = (changes: Partial<Pane>) => store.update(() => Object.assign(pane, changes));
  const index = () => store.workspace.panes.indexOf(pane);
  const target = select("Target", Object.entries(TARGET_NAMES) as [Target, string][], (target) =>
    edit({ target, step: undefined, view: pane.view === "resources" ? "code" : pane.view }),
  );
  target.className = "title";
  const view = select<View>("View", [], (view) => edit({ view }));
  const processor = select("Processor", [], (name) =>
    edit({ flags: withFlag(pane.flags, PROCESSOR_FLAG, `--cpu=${name}`) }),
  );
  const source = select("Source of this pane", [], (file) => edit({ file: Number(file) }));
  const flags = textInput("Flags of this pane", "Flags for this pane", (flags) => edit({ flags }));
  const hint = h("span", "hint");
  const duplicate = button("Duplicate", () =>
    store.update((workspace) => {
      workspace.panes.push({ ...pane });
      workspace.maximized = undefined;
    }),
  );
  const options = h(
    "div",
    { className: "bar options", hidden: true },
    flags,
    duplicate,
    button("Copy", () => copyOutput(pane)),
    button("Download", () => downloadOutput(pane)),
    button("Copy as bug report", () => copyBugReport(pane)),
  );
  const more = iconButton("more", "Flags and actions", () => {
    options.hidden = !options.hidden;
    more.ariaExpanded = String(!options.hidden);
  });
  more.ariaExpanded = "false";
  const maximize = iconButton("maximize", "Show only this pane", () =>
    store.update((workspace) => (workspace.maximized = workspace.maximized === undefined ? index() : undefined)),
  );
  const close = iconButton("close", "Close this pane", () =>
    store.update((workspace) => removePane(workspace, index())),
  );
  const inputsChanged = changeDetector();

  function draw(): void {
    const { files, panes, maximized } = store.workspace;
    const [isAmdgpu, chosen] = [pane.target === "amdgpu", outputs.latest.get(pane)?.compiled?.processor];
    if (
      !inputsChanged(
        ...Object.values(pane),
        chosen,
        processors,
        maximized,
        panes.length,
        ...files.map((file) => file.name),
      )
    )
      return;
    target.value = pane.target;
    setChoices(
      view,
      VIEWS.filter(([view]) => isAmdgpu || view !== "resources"),
      pane.view,
    );
    setChoices(
      processor,
      processors.map((name) => [name, name]),
      chosen,
    );
    setChoices(
      source,
      files.map((file, index) => [String(index), file.name]),
      String(pane.file),
    );
    setText(flags, pane.flags);
    hint.title = hint.textContent = withFlag(pane.flags, PROCESSOR_FLAG, "");
    processor.hidden = !isAmdgpu || processors.length === 0;
    source.hidden = files.length === 1;
    close.hidden = maximize.hidden = panes.length === 1;
    duplicate.disabled = panes.length >= MAX_PANES;
    fill(maximize, icon(maximized === undefined ? "maximize" : "restore"));
    maximize.ariaPressed = String(maximized !== undefined);
  }

  store.watch(draw, closed);
  outputs.changed.listen(async (changed) => {
    if (changed !== pane) return;
    if (processors.length === 0 && pane.target === "amdgpu" && outputs.latest.get(pane)?.compiled) {
      processors = await compiler.call("processors", []).catch(() => []);
    }
    draw();
  }, closed);
  return [
    h("div", "bar choices", target, processor, view, source, hint, h("div", "actions", more, maximize, close)),
    options,
  ];
}
