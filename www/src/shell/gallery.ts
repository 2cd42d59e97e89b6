// The Open dialog: examples, the user's drafts, and files.

import { button, count, h, iconButton, openDialog } from "../dom.ts";
import { type Draft, deleteDraft, isOpen, listDrafts, openDraft, openWorkspace, save } from "../state/drafts.ts";
import { newWorkspace } from "../state/workspace.ts";
import { EXAMPLES } from "./examples.ts";
import { openFiles } from "./open-files.ts";

export function openGallery(): void {
  const closing = (action: () => void) => () => {
    dialog.close();
    action();
  };
  const card = (title: string, detail: string, action: () => void) =>
    h(
      "button",
      { type: "button", className: "card", onclick: closing(action) },
      h("b", {}, title),
      h("span", {}, detail),
    );
  const group = (title: string, cards: HTMLElement[]) =>
    cards.length > 0 && h("section", {}, h("h3", {}, title), h("div", "cards", ...cards));

  function draftCard(draft: Draft): HTMLElement {
    const [{ name = "", text = "" } = {}] = draft.workspace.files;
    const when = new Date(draft.saved).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const remove = iconButton("remove", `Delete the draft ${name}`, () => {
      if (!confirm(`Delete the draft ${name} for good?`)) return;
      deleteDraft(draft);
      element.remove();
    });
    const detail = `${count(text.trimEnd().split("\n").length, "line")}, ${when}`;
    const element = h(
      "div",
      "draft",
      card(name, detail, () => openDraft(draft)),
      remove,
    );
    return element;
  }

  const picker = h("input", { type: "file", multiple: true, hidden: true });
  picker.onchange = closing(() => openFiles([...(picker.files ?? [])]));
  const blank = closing(() => openWorkspace(newWorkspace([{ name: "kernel.cl", text: "" }])));
  save();
  const dialog = openDialog(
    "Open",
    "gallery",
    h(
      "div",
      "field-row",
      button("New", blank, "outlined"),
      button("Open files…", () => picker.click(), "outlined"),
      picker,
      h("p", "muted", "What you have typed stays here as a draft."),
    ),
    group(
      "Your drafts",
      listDrafts()
        .filter((draft) => !isOpen(draft))
        .map(draftCard),
    ),
    ...Object.entries(EXAMPLES).map(([title, examples]) =>
      group(
        title,
        examples.map(({ title, lesson, workspace }) => card(title, lesson, () => openWorkspace(workspace()))),
      ),
    ),
  );
}
