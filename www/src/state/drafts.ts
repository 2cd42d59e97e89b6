// Keeps what the user typed. A tab's workspace is in its session storage, for reloads. Each workspace whose text
// was edited is also a draft in local storage, until the user deletes it.
//
// When another tab changes the open draft, text that was typed in this one goes on as a draft of its own. It keeps
// its date, so the latest edit stays the newest draft. A tab that has only read the draft has nothing to keep.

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

interface Session extends Draft {
  /** The tab has only read the draft. */
  isReader?: boolean;
}

const newKey = () => DRAFT_PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");
const textOf = ({ files, note }: Workspace) => JSON.stringify([files, note]);

let key = newKey();
/** The text as it was opened, while that can be had again from an example or a link. */
let pristineText: string | undefined;
/** The text that the draft had when this tab opened it, or last wrote it. */
let storedText: string | undefined;
/** When that text was typed, or opened by the user. */
let saved = 0;
let isReader = false;
let hasAskedToPersist = false;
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

function write(storage: "localStorage" | "sessionStorage", name: string, draft: Draft | Session): boolean {
  try {
    window[storage].setItem(name, JSON.stringify(draft));
    return true;
  } catch {
    return false;
  }
}

function writeDraft(draftKey: string, workspace: Workspace, saved: number): boolean {
  // Otherwise a browser may clear the drafts when it needs room. It is asked once, and is free to refuse.
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
  hasAskedToPersist = true;
  return write("localStorage", draftKey, { version: 1, key: draftKey, saved, isPristine: false, workspace });
}

/** Keeps a workspace that is not open as a draft, and gives that draft's key. The open one stays the newest. */
export function keepAsDraft(workspace: Workspace): string {
  const draftKey = newKey();
  saved = Date.now();
  writeDraft(draftKey, workspace, saved - 1);
  save();
  return draftKey;
}

/** The open draft as it is stored, if another tab has changed its text since this one read or wrote it. */
function changedElsewhere(): Draft | undefined {
  const stored = read("localStorage", key);
  return stored && textOf(stored.workspace) !== storedText ? stored : undefined;
}

/** Says whether the text is safe. */
export function save(): boolean {
  clearTimeout(timer);
  timer = undefined;
  const { workspace } = store;
  const text = textOf(workspace);
  if (text !== pristineText) pristineText = undefined;
  const isPristine = pristineText !== undefined;
  if (text !== storedText) {
    saved = Date.now();
    isReader = false;
  }
  const isOvertaken = changedElsewhere() !== undefined;
  if (isOvertaken && !isReader) key = newKey();
  const isKept = isPristine || (isOvertaken && isReader) || writeDraft(key, workspace, saved);
  if (isKept) storedText = text;
  write("sessionStorage", SESSION_KEY, { version: 1, key, saved, isPristine, isReader, workspace });
  if (!isKept && !hasWarned) {
    notify("This browser's storage is full or blocked, so your text is not saved. Share keeps it in a link.", {
      tone: "bad",
    });
  }
  hasWarned = !isKept;
  return isKept;
}

interface Origin {
  /** Only the user has this text: it is no example's or link's. */
  isOwn?: boolean;
  draftKey?: string;
  /** What the tab had before a reload, which is no edit and leaves the draft's date alone. */
  session?: Session;
}

/** Opens a workspace, and gives a function that goes back. */
export function openWorkspace(workspace: Workspace, origin: Origin = {}): () => void {
  const { isOwn = false, draftKey = newKey(), session } = origin;
  const isAtRisk = hasStarted && pristineText === undefined && !save();
  const left = { workspace: store.workspace, isOwn: pristineText === undefined, draftKey: key };
  const goBack = () => openWorkspace(left.workspace, left);
  store.open(workspace);
  const text = textOf(workspace);
  const stored = read("localStorage", draftKey);
  // Where the draft has moved on, this older text was asked for all the same, and becomes a draft of its own.
  key = stored && textOf(stored.workspace) !== text ? newKey() : draftKey;
  pristineText = isOwn ? undefined : text;
  storedText = text;
  saved = session?.saved ?? Date.now();
  isReader = key === stored?.key && (!session || session.isReader === true);
  hasStarted = true;
  save();
  if (isAtRisk) notify("Your earlier text could not be saved as a draft.", { actions: { "Go back to it": goBack } });
  return goBack;
}

/** Opens the draft as it is now, which may be newer than when it was listed. */
export function openDraft(draft: Draft): void {
  const { workspace } = read("localStorage", draft.key) ?? draft;
  openWorkspace(workspace, { isOwn: true, draftKey: draft.key });
}

/** Opens what this tab had before a reload, or else the newest draft. */
export function restore(): boolean {
  const session: Session | undefined = read("sessionStorage", SESSION_KEY);
  const stored = session ? read("localStorage", session.key) : listDrafts()[0];
  if (!session) {
    if (stored) openDraft(stored);
  } else if (stored && session.isReader && textOf(stored.workspace) !== textOf(session.workspace)) {
    openDraft(stored);
    const goBack = () => openWorkspace(session.workspace, { isOwn: true });
    notify("This is the draft as another tab changed it.", { actions: { "Go back to this tab's text": goBack } });
  } else {
    openWorkspace(session.workspace, { isOwn: !session.isPristine, draftKey: stored?.key, session });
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
  addEventListener("storage", (event) => {
    const theirs = event.key === key && changedElsewhere();
    if (!theirs) return;
    save();
    notify("Another tab has changed this draft. What you type here is kept as a draft of its own.", {
      actions: { "Open the other version": () => openDraft(theirs) },
    });
  });
}
