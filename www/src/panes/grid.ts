// Lays the panes out in rows. On a narrow screen they are tabs.

import type { Pane } from "../compiler/index.ts";
import { button, fill, h } from "../dom.ts";
import { type SplitOptions, split } from "../shell/split.ts";
import { tabStrip } from "../shell/tab-strip.ts";
import { outputs } from "../state/outputs.ts";
import { changeDetector, superseder } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import { paneFrame } from "./frame.ts";
import { paneTitle } from "./title.ts";

/** Splits the first element from the rest, and those likewise. */
function spread(options: Omit<SplitOptions, "usual">, [first, ...rest]: HTMLElement[]): HTMLElement {
  if (!first || rest.length === 0) return first ?? h("div");
  const [name, usual] = [`${options.name}, ${rest.length}`, 1000 / (rest.length + 1)];
  return split({ ...options, name, usual }, first, spread(options, rest));
}

function arrange(frames: HTMLElement[], until: AbortSignal): HTMLElement {
  const columns = frames.length > 4 ? 3 : 2;
  const rows = Array.from({ length: Math.ceil(frames.length / columns) }, (_, row) =>
    spread({ name: `row ${row + 1}`, direction: "row", until }, frames.slice(row * columns, (row + 1) * columns)),
  );
  return spread({ name: "rows", direction: "column", until }, rows);
}

export function paneGrid(): HTMLElement {
  const [tabs, grid] = [tabStrip(h("nav", { className: "pane-tabs", ariaLabel: "Panes" })), h("div", "grid")];
  const frames = new Map<Pane, { element: HTMLElement; tab: HTMLElement; controller: AbortController }>();
  const [panesChanged, rearrange] = [changeDetector(), superseder()];
  const tabsChanged = changeDetector();
  let current: Pane | undefined;

  function open(pane: Pane) {
    const controller = new AbortController();
    const choose = () => {
      current = pane;
      store.update((workspace) => (workspace.maximized = undefined));
    };
    const frame = { element: paneFrame(pane, controller.signal), tab: button("", choose, "tab"), controller };
    frames.set(pane, frame);
    return frame;
  }

  function drawTabs(): void {
    const { panes, maximized } = store.workspace;
    current = panes[maximized ?? -1] ?? (current && panes.includes(current) ? current : panes[0]);
    grid.classList.toggle("single", maximized !== undefined);
    for (const [pane, { element, tab }] of frames) {
      element.classList.toggle("current", pane === current);
      tab.ariaCurrent = String(pane === current);
      if (tab.textContent !== paneTitle(pane)) tab.textContent = paneTitle(pane);
    }
    if (tabsChanged(current, ...panes.map(paneTitle))) tabs.showCurrent();
  }

  store.changed.listen(() => {
    const { panes } = store.workspace;
    if (panesChanged(...panes)) {
      for (const [pane, { controller }] of frames) {
        if (panes.includes(pane)) continue;
        controller.abort();
        frames.delete(pane);
      }
      if (frames.size > 0) current = panes.find((pane) => !frames.has(pane)) ?? current;
      const shown = panes.map((pane) => frames.get(pane) ?? open(pane));
      for (const { element } of shown) element.style.removeProperty("--share");
      fill(
        grid,
        arrange(
          shown.map(({ element }) => element),
          rearrange(),
        ),
      );
      tabs.fill(...shown.map(({ tab }) => tab));
    }
    drawTabs();
  });
  outputs.changed.listen(drawTabs);
  return h("div", "outputs", tabs.dom, grid);
}
