// Puts the page together, and opens a link, the last draft or the first example.

import { h } from "./dom.ts";
import { paneGrid } from "./panes/grid.ts";
import { FIRST_EXAMPLE } from "./shell/examples.ts";
import { keepFocus } from "./shell/focus.ts";
import { forgetAddressOnChange, hasLinkInAddress, openAddress } from "./shell/links.ts";
import { notices, notify } from "./shell/notices.ts";
import { openFiles } from "./shell/open-files.ts";
import { sources } from "./shell/sources.ts";
import { split } from "./shell/split.ts";
import { toolbar } from "./shell/toolbar.ts";
import { keepDrafts, openWorkspace, restore } from "./state/drafts.ts";
import { outputs } from "./state/outputs.ts";
import { store } from "./state/store.ts";
import { drawer, drawerBar } from "./tools/drawer.ts";

const ABOUT = "An independent compiler: it shows what correct code looks like, not what a vendor's compiler emits.";
const MAX_BLANK_MS = 100;

function page(): HTMLElement[] {
  const work = split({ name: "drawer", direction: "column", usual: 480 }, sources(), drawer());
  const left = h("div", "workbench", work, drawerBar());
  const main = h("main", {}, split({ name: "editor", direction: "row", usual: 370 }, left, paneGrid()));
  store.watch(({ tool }) => main.classList.toggle("has-tool", tool !== undefined));
  return [toolbar(), notices, main, h("footer", {}, h("span", {}, ABOUT), h("a", { href: "manual/" }, "Manual"))];
}

/** The page fills off the document, where no step costs a layout, until it has an output or the wait would show. */
async function showSoon(parts: HTMLElement[]): Promise<void> {
  await new Promise<void>((resolve) => {
    outputs.drawn.listen(resolve, AbortSignal.timeout(MAX_BLANK_MS));
    setTimeout(resolve, MAX_BLANK_MS);
  });
  document.body.append(...parts);
}

function acceptDroppedFiles(): void {
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    openFiles([...(event.dataTransfer?.files ?? [])]);
  });
}

/** The service worker fetches all the rest, so it waits for the first output. */
async function prepareForOffline(): Promise<void> {
  await Promise.all(store.workspace.panes.map(outputs.settled));
  await navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}

async function start(): Promise<void> {
  const hasLink = hasLinkInAddress();
  // Text typed while a link is being opened would be replaced.
  document.body.inert = hasLink;
  if (hasLink) notify("Opening the link…");
  const problem = hasLink ? await openAddress() : undefined;
  document.body.inert = false;
  if ((!hasLink || problem) && !restore()) openWorkspace(FIRST_EXAMPLE.workspace());
  if (problem) notify(problem, { tone: "bad" });
  forgetAddressOnChange();
  addEventListener("hashchange", async () => {
    const problem = hasLinkInAddress() && (await openAddress());
    if (problem) notify(problem, { tone: "bad" });
  });
  await prepareForOffline();
}

export function open(): void {
  showSoon(page());
  keepDrafts();
  keepFocus();
  acceptDroppedFiles();
  start();
}
