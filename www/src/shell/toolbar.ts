// The bar at the top: what to open, how to compile, what to show, and Share.

import type { Workspace } from "../compiler/index.ts";
import { button, h, select, setText, textInput } from "../dom.ts";
import { changeDetector } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import { MAX_PANES, newPane, withFlag } from "../state/workspace.ts";
import { openGallery } from "./gallery.ts";
import { share } from "./share.ts";

const THEME_KEY = "kernelscope.theme";

function themeChoice(): HTMLElement {
  const apply = (theme: string) => {
    document.documentElement.dataset.theme = choice.value = theme;
  };
  const themes = [
    ["system", "System"],
    ["light", "Light"],
    ["dark", "Dark"],
  ] as const;
  const choice = select("Theme", themes, (theme) => {
    apply(theme);
    try {
      localStorage.setItem(THEME_KEY, theme);
    } catch {
      // The choice still holds for this visit.
    }
  });
  try {
    apply(localStorage.getItem(THEME_KEY) ?? "system");
  } catch {
    apply("system");
  }
  return h("label", {}, "Theme", choice);
}

function toggle(label: string, field: "showsDirectives" | "showsBands"): HTMLElement {
  const box = h("input", {
    type: "checkbox",
    onchange: () => store.update((workspace) => (workspace[field] = box.checked)),
  });
  store.watch((workspace) => (box.checked = workspace[field]));
  return h("label", {}, label, box);
}

function addPane(workspace: Workspace): void {
  workspace.panes.push(newPane("ir", { file: workspace.panes.at(-1)?.file ?? 0 }));
  workspace.maximized = undefined;
}

export function toolbar(): HTMLElement {
  const setFlags = (flags: string) => store.update((workspace) => (workspace.flags = flags));
  const flags = textInput("Compiler flags", "Flags, such as -DN=4 or -cl-fast-relaxed-math", setFlags);
  const level = select(
    "Optimisation level",
    [
      ["", "-O2"],
      ["-O0", "-O0"],
    ],
    (flag) => setFlags(withFlag(store.workspace.flags, /-O[0-3sz]?/, flag)),
  );
  const add = button("Add pane", () => store.update(addPane), "add-pane");
  const menu = h(
    "div",
    { className: "menu", popover: "auto" },
    toggle("Directives and metadata", "showsDirectives"),
    toggle("Colour bands", "showsBands"),
    themeChoice(),
  );
  const changed = changeDetector();
  store.watch((workspace) => {
    if (!changed(workspace.flags, workspace.panes.length)) return;
    setText(flags, workspace.flags);
    level.value = /(^|\s)-O0(?!.*\s-O)/.test(workspace.flags) ? "-O0" : "";
    add.disabled = workspace.panes.length >= MAX_PANES;
  });
  return h(
    "header",
    "toolbar",
    h(
      "h1",
      {},
      h("img", { loading: "lazy", src: "icon.svg", alt: "", width: 20, height: 20 }),
      h("span", {}, "Kernelscope"),
    ),
    button("Examples", openGallery),
    h("div", "flags", level, flags),
    add,
    h("button", { type: "button", popoverTargetElement: menu }, "View"),
    menu,
    button("Share", share, "primary"),
  );
}
