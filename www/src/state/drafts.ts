// Keeps what the user typed. A tab's workspace is in its session storage, for reloads. Each workspace whose text
// was edited is also a draft in local storage, until the user deletes it.

import type { Workspace } from "../compiler/index.ts";
import { notify } from "../shell/notices.ts";
import { store } from "./store.ts";

const DRAFT_PREFIX = "kernelscope.draft.";
const SESSION_KEY = "kernelscope.session";
const SAVE_DELAY_MS = 300;

export interface Draft {
  /** Of this format. A draft of a later one is left alone. */
  version: 1;
  key: string;
  saved: number;
  /** The text is an example's or a link's, unchanged. */
  isPristine: boolean;
  workspace: Workspace;
}

const newKey = () => DRAFT_PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");
const textOf = ({ files, note }: Workspace) => JSON.stringify([files, note]);

let key = newKey();
/** The text as it was opened, while that can be had again from an example or a link. */
let pristineText: string | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let hasWarned = false;
let hasStarted = false;

function read(storage: "localStorage" | "sessionStorage", name: string): Draft | undefined {
  try {
    const draft = JSON.parse(window[storage].getItem(name) ?? "");
    return draft.version === 1 && draft.workspace.files.length > 0 ? draft : undefined;
  } catch {
    return undefined;
  }
}

/** The newest first. */
export function listDrafts(): Draft[] {
  try {
    const names = Object.keys(localStorage).filter((name) => name.startsWith(DRAFT_PREFIX));
    return names.flatMap((name) => read("localStorage", name) ?? []).sort((a, b) => b.saved - a.saved);
  } catch {
    return [];
  }
}

export const isOpen = (draft: Draft) => draft.key === key;
export const deleteDraft = (draft: Draft) => localStorage.removeItem(draft.key);

/** Says whether the text is safe. */
export function save(): boolean {
  clearTimeout(timer);
  timer = undefined;
  const { workspace } = store;
  if (textOf(workspace) !== pristineText) pristineText = undefined;
  const isPristine = pristineText !== undefined;
  const draft = JSON.stringify({ version: 1, key, saved: Date.now(), isPristine, workspace } satisfies Draft);
  const storedIn = (storage: "localStorage" | "sessionStorage", name: string) => {
    try {
      window[storage].setItem(name, draft);
      return true;
    } catch {
      return false;
    }
  };
  const isKept = isPristine || storedIn("localStorage", key);
  storedIn("sessionStorage", SESSION_KEY);
  if (!isKept && !hasWarned) {
    notify("This browser's storage is full or blocked, so your text is not saved. Share keeps it in a link.", {
      tone: "bad",
    });
  }
  hasWarned = !isKept;
  return isKept;
}

/** Opens a workspace, and gives a function that goes back. Text that only the user has must be `isOwn`. */
export function openWorkspace(workspace: Workspace, { isOwn = false, draftKey = newKey() } = {}): () => void {
  const left = { workspace: store.workspace, isOwn: pristineText === undefined, draftKey: key };
  const goBack = () => openWorkspace(left.workspace, left);
  const isAtRisk = hasStarted && left.isOwn && !save();
  store.open(workspace);
  [key, pristineText, hasStarted] = [draftKey, isOwn ? undefined : textOf(workspace), true];
  save();
  if (isAtRisk) notify("Your earlier text could not be saved as a draft.", { actions: { "Go back to it": goBack } });
  return goBack;
}

export function openDraft(draft: Draft): void {
  openWorkspace(draft.workspace, { isOwn: true, draftKey: draft.key });
}

/** Opens what this tab had before a reload, or else the newest draft. */
export function restore(): boolean {
  const session = read("sessionStorage", SESSION_KEY);
  const stored = session ? read("localStorage", session.key) : listDrafts()[0];
  if (!session) {
    if (stored) openDraft(stored);
  } else if (stored && textOf(stored.workspace) === textOf(session.workspace)) {
    openDraft(session);
  } else {
    openWorkspace(session.workspace, { isOwn: !session.isPristine });
  }
  return hasStarted;
}

export function keepDrafts(): void {
  store.edited.listen(() => {
    timer ??= setTimeout(save, SAVE_DELAY_MS);
  });
  const flush = () => timer !== undefined && save();
  addEventListener("pagehide", flush);
  document.addEventListener("visibilitychange", flush);
  addEventListener("beforeunload", (event) => {
    flush();
    if (hasWarned) event.preventDefault();
  });
  // Another tab wrote other text to this draft, so ours goes on as a draft of its own.
  addEventListener("storage", (event) => {
    const theirs = event.key === key && read("localStorage", key);
    if (theirs === false || (theirs && textOf(theirs.workspace) === textOf(store.workspace))) return;
    key = newKey();
    if (theirs) save();
  });
}
