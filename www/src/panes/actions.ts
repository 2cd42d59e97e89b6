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

/** An error is not handed on as if it were the output. */
async function withCode(pane: Pane, use: (text: string) => void): Promise<void> {
  const { compiled } = await outputs.settled(pane);
  if (compiled?.code) await wholeOutput(pane).then(use, complain);
  else notify("This pane has no output, because of an error.", { tone: "bad" });
}

export function copyOutput(pane: Pane): void {
  withCode(pane, (text) => copy("Output", text));
}

export function downloadOutput(pane: Pane): void {
  const stem = store.workspace.files[pane.file]?.name.replace(/\.\w+$/, "");
  withCode(pane, (text) => download(`${stem}.${EXTENSIONS[pane.target]}`, text));
}

export function copyBugReport(pane: Pane): void {
  const { workspace } = store;
  Promise.all([wholeOutput(pane), makeLink()])
    .then(([output, link]) => tools.call("bugReport", [requestFor(workspace, pane), workspace.note, output, link]))
    .then((report) => copy("Bug report", report), complain);
}
