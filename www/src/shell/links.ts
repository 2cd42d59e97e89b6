// Makes the workspace's link, and opens the links of others.

import { compiler, type Failure, linker, type Workspace } from "../compiler/index.ts";
import { sentence } from "../dom.ts";
import { openWorkspace } from "../state/drafts.ts";
import { outputs } from "../state/outputs.ts";
import { changeDetector } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import { inputsOf, requestFor, TARGET_NAMES } from "../state/workspace.ts";
import { notify } from "./notices.ts";

/** A pane that compiles for longer goes into the link without its digest. */
const DIGEST_WAIT_MS = 1000;

export const site = new URL(".", location.href).href;
/** Releases lie in folders beside the newest one. */
const root = site.replace(/releases\/[^/]+\/$/, "");

export async function makeLink(): Promise<string> {
  const { workspace } = store;
  const tooLate = new Promise<undefined>((resolve) => setTimeout(resolve, DIGEST_WAIT_MS));
  const panes = workspace.panes.map(async (pane) => {
    const output = await Promise.race([outputs.settled(pane), tooLate]);
    return { ...pane, digest: output?.compiled?.digest };
  });
  return linker.call("makeLink", [site, { ...workspace, panes: await Promise.all(panes) }]);
}

/** Gives the reason if the link does not open. `show` puts its workspace in the page. */
export async function openLink(
  url: string,
  show: (workspace: Workspace) => void = openWorkspace,
): Promise<string | undefined> {
  let workspace: Workspace;
  try {
    workspace = await compiler.call("openLink", [url]);
  } catch (failure) {
    return sentence((failure as Failure).message);
  }
  show(workspace);
  if (workspace.note) notify(`Note in this link: ${workspace.note}`, { topic: "note" });
  compareWithSender(workspace, url.slice(url.indexOf("#")).trim());
}

async function compareWithSender(workspace: Workspace, fragment: string): Promise<void> {
  const [differing, inputsChanged] = [new Set<string>(), changeDetector()];
  const isEdited = () => inputsChanged(...workspace.panes.flatMap((pane) => inputsOf(requestFor(workspace, pane))));
  isEdited();
  for (const pane of [...workspace.panes]) {
    const digest = (await outputs.settled(pane)).compiled?.digest;
    if (digest !== undefined && pane.digest !== undefined && digest !== pane.digest) {
      differing.add(TARGET_NAMES[pane.target]);
    }
  }
  if (differing.size === 0 || isEdited()) return;
  const release = (await releases()).find((version) => version === workspace.compiler);
  const address = `${root}releases/${release}/`;
  const actions = release && address !== site && { [`Open in ${release}`]: () => location.assign(address + fragment) };
  const names = new Intl.ListFormat("en").format(differing);
  if (store.workspace !== workspace) return;
  notify(`The output for ${names} differs from what the sender saw with Kernelscope ${workspace.compiler}.`, {
    actions: actions || {},
  });
}

async function releases(): Promise<string[]> {
  try {
    return (await (await fetch(`${root}releases/index.txt`)).text())
      .split("\n")
      .filter((line) => /^\d[\w.-]*$/.test(line));
  } catch {
    return [];
  }
}

let isOpeningAddress = false;

export const hasLinkInAddress = () => /^#k\d/.test(location.hash);

/** Once the workspace is no longer the link's, a reload must not go back to the link. */
export function forgetAddressOnChange(): void {
  const forget = () => hasLinkInAddress() && history.replaceState(null, "", location.pathname + location.search);
  store.edited.listen(forget);
  store.leaving.listen(() => isOpeningAddress || forget());
}

export async function openAddress(): Promise<string | undefined> {
  isOpeningAddress = true;
  const problem = await openLink(location.href);
  isOpeningAddress = false;
  return problem;
}
