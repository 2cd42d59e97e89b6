// Makes sense of pasted text: a bug report, a test with a RUN line, or code with line numbers or a diff's marks.

import { compiler, type Paste, type Target, tools, type Workspace } from "../compiler/index.ts";
import { count } from "../dom.ts";
import type { Pasted } from "../editor/source-editor.ts";
import { openWorkspace } from "../state/drafts.ts";
import { store } from "../state/store.ts";
import { newPane, newWorkspace } from "../state/workspace.ts";
import { notify, withdraw } from "./notices.ts";

const topic = "paste";

export async function examinePaste(pasted: Pasted): Promise<void> {
  const { file, text, from } = pasted;
  const after = file.text;
  withdraw(topic);
  const [paste, compiled] = await Promise.all([
    tools.call("readPaste", [text]),
    compiler.call("compile", [{ files: [{ name: file.name, text }], target: "ir" }]).catch(() => undefined),
  ]);
  if (file.text !== after || !store.workspace.files.includes(file)) return;

  const isWhole = text.trim() === after.trim();
  const error = compiled?.diagnostics.find((message) => message.isError);
  const faultyLine = text.split("\n")[(error?.place?.line ?? 0) - 1]?.trim() ?? "";
  const hasProse = !paste.files.some((found) => found.text.includes(faultyLine));
  const { cleaned } = paste;
  if (error && cleaned !== undefined) {
    const clean = () =>
      store.update(() => (file.text = file.text.slice(0, from) + file.text.slice(from).replace(text, () => cleaned)));
    notify("The pasted text has line numbers or the marks of a diff.", { topic, actions: { "Remove them": clean } });
  } else if (error && paste.files.length > 0 && hasProse) {
    const open = () => openReport(paste, pasted);
    if (isWhole || /^```|\/clientstate\//m.test(text)) open();
    else notify("The pasted text has code among other things.", { topic, actions: { "Open only the code": open } });
  } else if (isWhole) {
    adopt(paste, pasted);
  }
}

const setsTarget = (target?: Target): target is Target => target !== undefined && target !== "ir";

function describeCommand({ flags, ignored }: Paste): string {
  return (flags ? ` Its command sets ${flags}.` : "") + (ignored.length > 0 ? ` Ignored: ${ignored.join(" ")}` : "");
}

function openReport(paste: Paste, { file, before }: Pasted): void {
  const { files, target, flags } = paste;
  const layout: Partial<Workspace> = { flags };
  if (files.length > 1) {
    const targets: Target[] = setsTarget(target) ? [target] : ["amdgpu", "spirv"];
    layout.editors = [0, 1];
    layout.panes = targets.flatMap((target) => [newPane(target), newPane(target, { file: 1 })]);
  } else if (setsTarget(target)) {
    layout.panes = [newPane(target)];
  }
  if (files[0]?.text.includes("RUN:")) layout.tool = "check";
  const after = file.text;
  store.update(() => (file.text = before));
  const goBack = openWorkspace(newWorkspace(files, layout), { isOwn: true });
  const keepAsPasted = () => {
    goBack();
    store.update(() => (file.text = after));
  };
  const rest = paste.hasMore ? " That is the limit, and the rest are left out." : "";
  notify(`Found ${count(files.length, "source")} in the report.${rest}${describeCommand(paste)}`, {
    topic,
    actions: { Undo: goBack, "Keep the text as pasted": keepAsPasted },
  });
}

/** A whole source brings its language, and perhaps a command. */
function adopt(paste: Paste, { file, text }: Pasted): void {
  const { workspace } = store;
  const { flags, panes, tool, maximized } = workspace;
  const name = file.name.replace(/\.(cl|ll|s)$/, `.${paste.extension}`);
  const hasCommand = paste.flags !== "" || setsTarget(paste.target);
  store.update(() => {
    if (!workspace.files.some((other) => other.name === name)) file.name = name;
    if (text.includes("RUN:")) workspace.tool = "check";
    if (paste.flags) workspace.flags = paste.flags;
    if (setsTarget(paste.target) && workspace.editors.length === 1) {
      workspace.panes = [newPane(paste.target, { file: workspace.files.indexOf(file) })];
      workspace.maximized = undefined;
    }
  });
  const undo = () => store.update(() => Object.assign(workspace, { flags, panes, tool, maximized }));
  if (hasCommand)
    notify(`The panes follow the pasted command.${describeCommand(paste)}`, { topic, actions: { Undo: undo } });
}
