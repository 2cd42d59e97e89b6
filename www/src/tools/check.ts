// Runs the source's RUN lines, and shows each check beside its line.

import { type CheckLine, type Failure, jobs, type RunLine, type Verdict } from "../compiler/index.ts";
import { button, dimmer, fill, h, sentence } from "../dom.ts";
import { pointer, type Remark, remarks } from "../state/marks.ts";
import { changeDetector } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import { inputsOf, mainRequest } from "../state/workspace.ts";
import type { ToolFactory } from "./drawer.ts";
import { Job } from "./job.ts";

const VERDICTS: Record<Verdict, [string, Remark["tone"]]> = {
  passed: ["passed", "good"],
  failed: ["failed", "bad"],
  notRun: ["not run", "plain"],
};
const MAX_LISTED_CHECKS = 200;
const HOW_TO = "There is no RUN line. Add one such as “// RUN: kernelscope compile %s --target spirv | FileCheck %s”.";

function describe({ problem, output }: CheckLine): string {
  const place = output && `output line ${output[0]}: ${output[1].slice(0, 120)}`;
  return problem ? `✗ ${problem}${place ? `; nearest is ${place}` : ""}` : `✓ ${place ?? "holds"}`;
}

function remarksOn(run: RunLine, file: number): Remark[] {
  const [text, tone] = VERDICTS[run.verdict];
  const onCheck = (check: CheckLine): Remark => ({
    file,
    line: check.line,
    tone: check.problem ? "bad" : "good",
    text: check.problem ? "✗ fails" : `✓ ${check.output ? `output line ${check.output[0]}` : "holds"}`,
  });
  return [{ file, line: run.line, tone, text }, ...run.checks.map(onCheck)];
}

function item(run: RunLine, file: number): HTMLElement {
  const [word, tone] = VERDICTS[run.verdict];
  const failures = run.checks.filter((check) => check.problem);
  const lineButton = (line: number, text: string) =>
    button(`Line ${line}: ${text}`, () => pointer.reveal({ file, line }));
  return h(
    "li",
    {},
    h("div", {}, h("b", tone, word), " ", h("code", {}, run.command)),
    ...[...failures, ...run.checks.filter((check) => !check.problem)]
      .slice(0, MAX_LISTED_CHECKS)
      .map((check) => lineButton(check.line, describe(check))),
    run.reason !== "" && failures.length === 0 && h("p", "muted", run.reason),
  );
}

export const createTool: ToolFactory = (closed) => {
  const list = h("ul", "run-lines");
  const dim = dimmer(list);
  const unusedFlags = h("p", { className: "muted", hidden: true });
  const job = new Job("Run checks", closed, async (options) => {
    const { file = 0, flags, ...request } = mainRequest(store.workspace, "ir");
    unusedFlags.hidden = !flags;
    unusedFlags.textContent = `Each RUN line has its own flags. The page's flags (${flags}) do not apply here.`;
    dim(true);
    remarks.set(job, []);
    const runs = await jobs.call("check", [{ ...request, file }], options);
    remarks.set(
      job,
      runs.flatMap((run) => remarksOn(run, file)),
    );
    fill(list, ...runs.map((run) => item(run, file)));
    dim(false);
    const tally = (verdict: Verdict) => runs.filter((run) => run.verdict === verdict).length;
    const summary = `${tally("passed")} passed, ${tally("failed")} failed, ${tally("notRun")} not run.`;
    if (runs.length === 0) job.say(HOW_TO, "muted");
    else if (tally("failed") > 0) job.say(summary, "bad");
    else if (tally("notRun") > 0) job.say(`${summary} What was not run was not checked.`, "muted");
    else job.say(summary, "good");
  });

  function updateChecks(): void {
    const request = mainRequest(store.workspace, "ir");
    const file = request.files[request.file ?? 0];
    const before = file?.text;
    jobs.call("updateChecks", [request], { signal: closed }).then(
      (text) => file && file.text === before && store.update(() => (file.text = text)),
      (failure: Failure) => job.say(sentence(failure.message), "bad"),
    );
  }

  const changed = changeDetector();
  store.watch((workspace) => changed(...inputsOf(mainRequest(workspace, "ir"))) && job.start(false), closed);
  closed.addEventListener("abort", () => remarks.set(job, []));
  const controls = h(
    "div",
    "field-row",
    job.button,
    button("Write the check lines", updateChecks, "outlined"),
    job.progress,
  );
  return h("div", "tool", controls, job.status, unusedFlags, list);
};
