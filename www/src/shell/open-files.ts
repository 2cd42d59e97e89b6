// Opens files that were picked or dropped, beside those that are open.

import { store } from "../state/store.ts";
import { addFile, isHeader, showFile } from "../state/workspace.ts";
import { openLink } from "./links.ts";
import { notify } from "./notices.ts";
import { examinePaste } from "./paste.ts";

const MAX_FILE_BYTES = 32 << 20;

/** Unlike `file.text()`, a reader heeds the byte-order mark of UTF-16. */
function read(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    if (file.size > MAX_FILE_BYTES) return reject(new Error("it is over 32 MiB."));
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/\r\n?/g, "\n"));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

async function openFile(picked: File, isShown: boolean): Promise<void> {
  const text = await read(picked);
  if (/\.kernelscope$/i.test(picked.name)) {
    const problem = await openLink(text);
    if (problem) notify(problem, { tone: "bad" });
    return;
  }
  store.update((workspace) => {
    const index = addFile(workspace, picked.name, text);
    if (isShown) showFile(workspace, 0, index);
  });
  const file = store.workspace.files.at(-1);
  if (file && isShown) await examinePaste({ file, before: text, text, from: 0 });
}

export async function openFiles(files: File[]): Promise<void> {
  const shown = files.find(({ name }) => !isHeader({ name, text: "" })) ?? files[0];
  for (const file of [...files.filter((file) => file !== shown), ...(shown ? [shown] : [])]) {
    await openFile(file, file === shown).catch((error: Error) => {
      notify(`${file.name} could not be opened: ${error.message}`, { tone: "bad" });
    });
  }
}
