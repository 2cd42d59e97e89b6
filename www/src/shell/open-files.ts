// Opens files that were picked or dropped, beside those that are open.

import { store } from "../state/store.ts";
import { addFile, isHeader, showFile } from "../state/workspace.ts";
import { openLink } from "./links.ts";
import { notify } from "./notices.ts";
import { examinePaste } from "./paste.ts";

const MAX_FILE_BYTES = 32 << 20;
const BINARY_FILE =
  "it is not text. LLVM bitcode opens once llvm-dis has turned it into text, and UTF-16 needs its byte-order mark.";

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

/** A file with the name of an open one is taken for its newer version, since `#include` goes by name. */
function placeFile(name: string, text: string): number {
  const { files } = store.workspace;
  const namesake = files.find((file) => file.name === name);
  if (!namesake) {
    store.update((workspace) => addFile(workspace, name, text));
    return files.length - 1;
  }
  const before = namesake.text;
  store.update(() => (namesake.text = text));
  if (before !== text && before.trim() !== "") {
    const undo = () => store.update(() => (namesake.text = before));
    const keepBoth = () =>
      store.update((workspace) => {
        addFile(workspace, name, namesake.text);
        namesake.text = before;
      });
    notify(`${name} was replaced by the file that you opened.`, { actions: { Undo: undo, "Keep both": keepBoth } });
  }
  return files.indexOf(namesake);
}

async function openFile(picked: File, isShown: boolean): Promise<void> {
  const text = await read(picked);
  if (/\.kernelscope$/i.test(picked.name)) {
    const problem = await openLink(text);
    if (problem) notify(problem, { tone: "bad" });
    return;
  }
  if (text.includes("\0")) throw new Error(BINARY_FILE);
  const index = placeFile(picked.name, text);
  if (isShown) store.update((workspace) => showFile(workspace, 0, index));
  const file = store.workspace.files[index];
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
