// Makes sense of pasted text: a bug report, a link, a test with a RUN line, or code with line numbers or a diff's
// marks. Text is taken apart only where it is clearly a report, and then there is a way back.

import { compiler, type Paste, tools, type Workspace } from "../compiler/index.ts";
import { count, sentence } from "../dom.ts";
import type { Pasted } from "../editor/source-editor.ts";
import { openWorkspace } from "../state/drafts.ts";
import { store } from "../state/store.ts";
import { newWorkspace } from "../state/workspace.ts";
import { openLink } from "./links.ts";
import { notify, withdraw } from "./notices.ts";

const topic = "paste";

export async function examinePaste(pasted: Pasted): Promise<void> {
  const { file, text, from } = pasted;
  const after = file.text;
  withdraw(topic);
  const [paste, hasError] = await Promise.all([tools.call("readPaste", [text]), failsToCompile(pasted)]);
  if (file.text !== after || !store.workspace.files.includes(file)) return;

  const isWhole = text.trim() === after.trim();
  const { kind, cleaned } = paste;
  if (hasError && cleaned !== undefined) {
    const clean = () =>
      store.update(() => (file.text = file.text.slice(0, from) + file.text.slice(from).replace(text, () => cleaned)));
    notify("The pasted text has line numbers or the marks of a diff.", { topic, actions: { "Remove them": clean } });
  } else if (hasError && kind === "link") {
    await openPastedLink(pasted);
  } else if (hasError && kind === "report" && (isWhole || /^```|\/clientstate\//m.test(text))) {
    openReport(paste, pasted);
  } else if (hasError && kind !== "source") {
    const open = () => openReport(paste, pasted);
    notify("The pasted text has code among other things.", { topic, actions: { "Open only the code": open } });
  } else if (isWhole && kind === "source") {
    adopt(paste, pasted);
  }
}

/** The file is tried as it now stands, with the other files and the flags, which may define what it uses. */
async function failsToCompile({ file }: Pasted): Promise<boolean> {
  const { files, flags } = store.workspace;
  const request = { files, file: files.indexOf(file), flags, target: "ir" } as const;
  const compiled = await compiler.call("compile", [request]).catch(() => undefined);
  return compiled?.diagnostics.some((message) => message.isError) ?? false;
}

/** A crash report's command can have a hundred flags. */
const MAX_LISTED_FLAGS = 12;

function describeCommands({ flags, panes, ignored, warnings }: Paste): string {
  const ways = new Set(panes.map((pane) => `${pane.target} ${pane.flags}`));
  const hasSeveral = panes.some((pane) => pane.flags !== "") && ways.size > 1;
  const unlisted = ignored.length - MAX_LISTED_FLAGS;
  const listed = ignored.slice(0, MAX_LISTED_FLAGS).join(" ") + (unlisted > 0 ? `, and ${unlisted} more` : "");
  const sentences = [
    flags && `It sets ${flags}.`,
    hasSeveral && "Each of its commands has a pane.",
    ...warnings.map(sentence),
    listed && `Ignored: ${listed}`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** Takes the paste out of its file for as long as `open` shows something else, and gives the ways back. */
function inPlaceOf({ file, before }: Pasted, open: () => () => void): Record<string, () => void> {
  const after = file.text;
  store.update(() => (file.text = before));
  const goBack = open();
  const keepAsPasted = () => {
    goBack();
    store.update(() => (file.text = after));
  };
  return { Undo: goBack, "Keep the text as pasted": keepAsPasted };
}

function openReport(paste: Paste, pasted: Pasted): void {
  const { files, editors, panes, flags } = paste;
  const layout: Partial<Workspace> = { flags, editors };
  if (panes.length > 0) layout.panes = panes;
  if (files[0]?.text.includes("RUN:")) layout.tool = "check";
  const actions = inPlaceOf(pasted, () => openWorkspace(newWorkspace(files, layout), { isOwn: true }));
  notify(`Found ${count(files.length, "source")} in the report. ${describeCommands(paste)}`.trim(), { topic, actions });
}

async function openPastedLink(pasted: Pasted): Promise<void> {
  let actions = {};
  const problem = await openLink(pasted.text, (workspace) => {
    actions = inPlaceOf(pasted, () => openWorkspace(workspace));
  });
  notify(problem ?? "Opened the pasted link.", { topic, actions, tone: problem ? "bad" : "plain" });
}

/** A whole source brings its language, and perhaps commands. */
function adopt(paste: Paste, { file, text }: Pasted): void {
  const { workspace } = store;
  const { flags, panes, tool, maximized } = workspace;
  const name = file.name.replace(/\.(cl|ll|s)$/, `.${paste.extension}`);
  const setsPanes = paste.panes.length > 0 && workspace.editors.length === 1;
  store.update(() => {
    if (!workspace.files.some((other) => other.name === name)) file.name = name;
    if (text.includes("RUN:")) workspace.tool = "check";
    if (paste.flags) workspace.flags = paste.flags;
    if (setsPanes) {
      workspace.panes = paste.panes.map((pane) => ({ ...pane, file: workspace.files.indexOf(file) }));
      workspace.maximized = undefined;
    }
  });
  const undo = () => store.update(() => Object.assign(workspace, { flags, panes, tool, maximized }));
  if (setsPanes || paste.flags) {
    notify(`The panes follow the pasted command. ${describeCommands(paste)}`.trim(), {
      topic,
      actions: { Undo: undo },
    });
  } else if (paste.warnings.length > 0) {
    notify(paste.warnings.map(sentence).join(" "), { topic });
  }
}
