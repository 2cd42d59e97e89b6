// The Share dialog: the link, a note to go in it, and snippets that embed the example.

import type { Failure, Workspace } from "../compiler/index.ts";
import { button, count, h, openDialog, sentence } from "../dom.ts";
import { roomyHeight } from "../embed/size.ts";
import { superseder } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import { mainRequest } from "../state/workspace.ts";
import { makeLink, site } from "./links.ts";
import { CLIPBOARD_REFUSED, download, tryToCopy } from "./transfer.ts";

type Field = HTMLInputElement | HTMLTextAreaElement;

/** Some chat and mail programs cut longer links. */
const LONG_LINK = 2000;

/** Braces too, which the template languages of site generators would read. */
const escaped = (text: string) => text.replace(/[&<>"{]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** The link says all that was shared. The code is for readers without scripts, and the height for a late script. */
function elementSnippet(link: string, workspace: Workspace): string {
  const code = workspace.files[mainRequest(workspace, "amdgpu").file ?? 0]?.text.trimEnd() ?? "";
  const style = `display:block;min-height:${roomyHeight(code.split("\n").length)}px`;
  return [
    `<script type="module" src="${escaped(site)}embed.js"></script>`,
    `<kernel-scope link="${escaped(link)}" style="${style}"><pre><code>${escaped(code)}</code></pre></kernel-scope>`,
  ].join("\n");
}

function frameSnippet(link: string): string {
  const address = escaped(link.replace("#", "embed.html#"));
  return `<iframe src="${address}" title="Kernelscope example" width="100%" height="480" style="border:0" loading="lazy"></iframe>`;
}

export async function share(): Promise<void> {
  const status = h("p", { className: "muted", role: "status" }, "Making the link…");
  const link = h("input", { ariaLabel: "Link", readOnly: true, onfocus: () => link.select() });
  const note = h("textarea", { rows: 2, value: store.workspace.note, placeholder: "What should they look at?" });
  const element = h("textarea", { ariaLabel: "Element snippet", readOnly: true, rows: 4 });
  const frame = h("textarea", { ariaLabel: "Frame snippet", readOnly: true, rows: 2 });
  const supersede = superseder();
  let current = refresh();
  /** What the clipboard holds, which must follow the note. */
  let copied: { field: Field; what: string } | undefined;

  async function refresh(): Promise<boolean> {
    const signal = supersede();
    try {
      const made = await makeLink();
      if (signal.aborted) return false;
      link.value = made;
      element.value = elementSnippet(made, store.workspace);
      frame.value = frameSnippet(made);
      status.textContent = describe(made);
      return true;
    } catch (failure) {
      status.textContent = sentence((failure as Failure).message);
      return false;
    }
  }

  async function copy(field: Field, what: string): Promise<void> {
    copied = { field, what };
    if (!(await current)) return;
    const isCopied = await tryToCopy(field.value);
    status.textContent = isCopied ? `${what} copied. ${describe(link.value)}` : CLIPBOARD_REFUSED;
    if (isCopied) return;
    copied = undefined;
    if (document.activeElement === note) return;
    field.focus();
    field.select();
  }

  note.oninput = () => {
    store.update((workspace) => {
      workspace.note = note.value;
    });
    current = refresh();
    if (copied) copy(copied.field, copied.what);
  };
  const save = async () => (await current) && download("link.kernelscope", `${link.value}\n`);
  const row = (...children: HTMLElement[]) => h("div", "field-row", ...children);
  openDialog(
    "Share",
    "share",
    row(
      link,
      button("Copy link", () => copy(link, "Link"), "primary"),
      button("Save as file", save, "outlined"),
    ),
    status,
    h("label", {}, "Note", note),
    h(
      "details",
      {},
      h("summary", {}, "Embed in a page"),
      h("p", "muted", "A live example, which falls back to plain code without scripts:"),
      row(
        element,
        button("Copy element", () => copy(element, "Snippet"), "outlined"),
      ),
      h("p", "muted", "As a frame, for hosts that forbid scripts:"),
      row(
        frame,
        button("Copy frame", () => copy(frame, "Snippet"), "outlined"),
      ),
    ),
  );
  await copy(link, "Link");
}

function describe({ length }: string): string {
  const size = count(length, "character");
  return length > LONG_LINK
    ? `The link has ${size}, and some programs cut links that long. A saved file opens the same.`
    : `Everything is in its ${size}; no server sees your code.`;
}
