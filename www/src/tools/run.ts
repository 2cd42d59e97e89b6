// Runs the kernel on the interpreter or the simulator. A short run follows each edit by itself.

import { jobs, type RunMode, type RunResult } from "../compiler/index.ts";
import { type Choices, count, dimmer, fill, h, select, sentence, setChoices } from "../dom.ts";
import { problems, type Remark, remarks } from "../state/marks.ts";
import { changeDetector } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import { inputsOf, isAssembly, mainRequest } from "../state/workspace.ts";
import { bufferViewer } from "./buffers.ts";
import type { ToolFactory } from "./drawer.ts";
import { Job } from "./job.ts";
import { launchFor, launchForm } from "./launch-form.ts";

const MAX_PRINTED = 100_000;

/** Assembly among the files takes the place of ours in a comparison. */
const otherAssembly = () => store.workspace.files.find(isAssembly);

const modes = (): Choices<RunMode> => [
  ["interpreter", "Interpret the IR"],
  ["simulator", "Simulate AMDGPU"],
  ["compare", otherAssembly() ? `Compare with ${otherAssembly()?.name}` : "Compare both"],
];

function verdict({ diagnostics, instructions }: RunResult, mode: RunMode): [string, "good" | "bad" | "muted"] {
  const fault = diagnostics.find((message) => message.isError);
  if (fault)
    return [[fault, ...fault.notes.filter((note) => !note.place)].map(({ text }) => sentence(text)).join(" "), "bad"];
  const summary =
    mode === "compare"
      ? "The unoptimised IR, the optimised IR and the assembly agree"
      : `Ran ${count(instructions, "instruction")}`;
  const [warning] = diagnostics;
  if (!warning) return [`${summary}.`, mode === "compare" ? "good" : "muted"];
  // A warning with no place has no mark in the source, so only this line can show it.
  const shown = diagnostics
    .filter((message) => message === warning || !message.place)
    .map(({ text }) => sentence(text));
  return [`${summary}, with ${count(diagnostics.length, "warning")}. ${shown.join(" ")}`, "muted"];
}

export const createTool: ToolFactory = (closed) => {
  const [form, buffers, details] = [launchForm(), bufferViewer(), h("div", "details")];
  const results = h("div", "results", details, buffers.dom);
  const dim = dimmer(results);
  const mode = select<RunMode>("How to run", [], (mode) => store.update((workspace) => (workspace.runMode = mode)));

  const job = new Job("Run kernel", closed, async (options) => {
    const { workspace } = store;
    const source = mainRequest(workspace, "amdgpu");
    dim(true);
    mark([], []);
    const problem = form.problem();
    if (problem) return job.say(problem, "bad");
    const described = await jobs.call("launchForm", [source, workspace.launch], { signal: options.signal });
    form.show(described);
    const request = { source, launch: launchFor(described), mode: workspace.runMode, assembly: otherAssembly() };
    const result = await jobs.call("run", [request, job.showProgress], options);
    show(result, source.file ?? 0);
    job.say(...verdict(result, request.mode));
  });

  function mark(diagnostics: RunResult["diagnostics"], lines: Remark[]): void {
    problems.set(
      job,
      diagnostics.filter((message) => message.place),
    );
    remarks.set(job, lines);
  }

  function show({ diagnostics, lines, kinds, printed, buffers: found }: RunResult, file: number): void {
    const remark = ([line, executed, laneUse]: (typeof lines)[number]): Remark => {
      const text = `${executed.toLocaleString("en")} run, ${Math.round(laneUse * 100)}% of lanes`;
      return { file, line, tone: "plain", text };
    };
    mark(diagnostics, lines.map(remark));
    const hasFailed = diagnostics.some((message) => message.isError);
    const tally = kinds.map(([kind, executed]) => `${executed.toLocaleString("en")} ${kind}`).join(", ");
    fill(
      details,
      hasFailed && found.length > 0 && h("p", {}, "The run failed, so these buffers are not a result."),
      tally !== "" && h("p", "muted", tally),
      printed !== "" && h("pre", { className: "printed", tabIndex: 0 }, printed.slice(0, MAX_PRINTED)),
    );
    buffers.show(found);
    buffers.dom.classList.toggle("stale", hasFailed);
    dim(false);
  }

  const changed = changeDetector();
  store.watch((workspace) => {
    setChoices(mode, modes(), workspace.runMode);
    const inputs = [...inputsOf(mainRequest(workspace, "amdgpu")), workspace.runMode, JSON.stringify(workspace.launch)];
    if (changed(...inputs, form.problem())) job.start(false);
  }, closed);
  closed.addEventListener("abort", () => mark([], []));
  return h(
    "div",
    "tool",
    h("div", "field-row", job.button, mode, form.kernels, job.progress),
    form.dom,
    job.status,
    results,
  );
};
