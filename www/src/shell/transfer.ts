// Text out of the page, by the clipboard or as a file.

import { h, openDialog } from "../dom.ts";
import { toast } from "./notices.ts";

export const CLIPBOARD_REFUSED = "The browser refused the clipboard. The text is selected, for you to copy.";

export async function tryToCopy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/** `what` names the text, as in "Output". */
export async function copy(what: string, text: string): Promise<void> {
  if (await tryToCopy(text)) return toast(`${what} copied`);
  const field = h("textarea", { ariaLabel: what, readOnly: true, rows: 12, value: text });
  openDialog(what, "", h("p", {}, CLIPBOARD_REFUSED), field);
  field.focus();
  field.select();
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
