// Takes a pane's output elsewhere. It goes whole, with the directives that the pane may hide.

import { compiler, type Failure, type Pane, type Target, tools } from "../compiler/index.ts";
import { sentence } from "../dom.ts";
import { makeLink } from "../shell/links.ts";
import { notify } from "../shell/notices.ts";
import { copy, download } from "../shell/transfer.ts";
import { errorText, outputs } from "../state/outputs.ts";
import { store } from "../state/store.ts";
import { requestFor } from "../state/workspace.ts";

const EXTENSIONS: Record<Target, string> = { hsail: "hsail", amdgpu: "s", spirv: "spvasm", dxil: "dxil.ll", ir: "ll" };

const complain = (failure: Failure) => notify(sentence(failure.message), { tone: "bad" });

async function wholeOutput(pane: Pane): Promise<string> {
  const output = await outputs.settled(pane);
  if (!output.compiled?.code) return errorText(output);
  const request = { ...requestFor(store.workspace, pane), hidesDirectives: false };
  return (await compiler.call("compile", [request])).code?.text ?? "";
}

export function copyOutput(pane: Pane): void {
  wholeOutput(pane).then((text) => copy("Output", text), complain);
}

export function downloadOutput(pane: Pane): void {
  const stem = store.workspace.files[pane.file]?.name.replace(/\.\w+$/, "");
  wholeOutput(pane).then((text) => download(`${stem}.${EXTENSIONS[pane.target]}`, text), complain);
}

export function copyBugReport(pane: Pane): void {
  const { workspace } = store;
  Promise.all([wholeOutput(pane), makeLink()])
    .then(([output, link]) => tools.call("bugReport", [requestFor(workspace, pane), workspace.note, output, link]))
    .then((report) => copy("Bug report", report), complain);
}
