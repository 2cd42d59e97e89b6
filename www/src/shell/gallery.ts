// The Open dialog: examples, the user's drafts, and files.

import { button, count, h, iconButton, openDialog } from "../dom.ts";
import { type Draft, deleteDraft, isOpen, listDrafts, openDraft, openWorkspace, save } from "../state/drafts.ts";
import { newWorkspace } from "../state/workspace.ts";
import { describeDraft } from "./draft-names.ts";
import { EXAMPLES } from "./examples.ts";
import { openFiles } from "./open-files.ts";

const MAY_BE_CLEARED = "This browser may clear drafts that go unused, so keep those that matter with Share.";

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
    const { name, excerpt } = describeDraft(draft.workspace);
    const { files } = draft.workspace;
    const lines = files.reduce((sum, { text }) => sum + text.trimEnd().split("\n").length, 0);
    const when = new Date(draft.saved).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const detail = `${count(lines, "line")}, ${when}`;
    const remove = iconButton("remove", `Delete the draft ${name}`, () => {
      if (!confirm(`Delete the draft ${name} (${detail}) for good?\n\n${excerpt}`)) return;
      deleteDraft(draft);
      element.remove();
    });
    const open = card(name, detail, () => openDraft(draft));
    open.append(h("code", {}, excerpt));
    const element = h("div", "draft", open, remove);
    return element;
  }

  const picker = h("input", { type: "file", multiple: true, hidden: true });
  picker.onchange = closing(() => openFiles([...(picker.files ?? [])]));
  const blank = closing(() => openWorkspace(newWorkspace([{ name: "kernel.cl", text: "" }])));
  const keeping = h("p", "muted", "What you have typed stays here as a draft.");
  navigator.storage?.persisted?.().then(
    (isPersistent) => isPersistent || keeping.append(` ${MAY_BE_CLEARED}`),
    () => {},
  );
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
      keeping,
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
