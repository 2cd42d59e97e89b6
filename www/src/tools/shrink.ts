// Cuts the source down while something stays true. One worker proposes cuts, and another, which may crash,
// judges them. The result opens as a new workspace, so that its link is small too.

import { Failure, type Goal, jobs, type Pane, type Request, reducer, type Workspace } from "../compiler/index.ts";
import { type Choices, count, h, select, setChoices, textInput } from "../dom.ts";
import { copyBugReport } from "../panes/actions.ts";
import { paneTitle } from "../panes/title.ts";
import { notify } from "../shell/notices.ts";
import { keepAsDraft, openWorkspace } from "../state/drafts.ts";
import { outputs } from "../state/outputs.ts";
import { changeDetector } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import { inputsOf, isAssembly, requestFor } from "../state/workspace.ts";
import { crashes, type ToolFactory } from "./drawer.ts";
import { Job } from "./job.ts";

const GOALS: Choices<Goal["kind"]> = [
  ["output", "the output matches"],
  ["diagnostic", "a diagnostic matches"],
  ["disagreement", "the runs disagree"],
  ["crash", "the compiler crashes"],
];

async function holds(request: Request, text: string, goal: Goal, signal?: AbortSignal): Promise<boolean> {
  const files = request.files.map((file, index) => (index === request.file ? { ...file, text } : file));
  try {
    return await jobs.call("meetsGoal", [{ ...request, files }, goal], { signal });
  } catch (failure) {
    const kind = failure instanceof Failure && failure.kind;
    if (kind === "crashed" || kind === "timeout") return kind === "crashed" && goal.kind === "crash";
    throw failure;
  }
}

/** Gives each smaller source for which the goal still holds. */
async function* shrink(request: Request, goal: Goal, signal?: AbortSignal): AsyncGenerator<string> {
  // Where reading the source is what crashes, it is cut as plain text.
  await reducer
    .call("startShrinking", [request, true], { signal })
    .catch(() => reducer.call("startShrinking", [request, false], { signal }));
  let verdict: boolean | undefined;
  for (;;) {
    const candidate = await reducer.call("nextCandidate", [verdict], { signal });
    if (candidate === undefined) return;
    verdict = await holds(request, candidate, goal, signal);
    if (verdict) yield candidate;
  }
}

const linesIn = (text: string) => count(text.trimEnd().split("\n").length, "line");

/** Code that was copied as a pattern, with its brackets and dots, means itself. */
const asPlainText = (text: string) =>
  text
    .trim()
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/\s+/g, "\\s+");

/** The goal if it holds of the source as it is, with its pattern taken as plain text if only that matches. */
async function goalThatHolds(request: Request, goal: Goal, signal?: AbortSignal): Promise<Goal | undefined> {
  const text = request.files[request.file ?? 0]?.text ?? "";
  if (goal.kind === "output" || goal.kind === "diagnostic") {
    const plain = { ...goal, detail: asPlainText(goal.detail) };
    const asWritten = holds(request, text, goal, signal);
    if (await asWritten.catch(() => false)) return goal;
    if (await holds(request, text, plain, signal)) return plain;
    // This throws if the pattern is not valid.
    await asWritten;
    return undefined;
  }
  return (await holds(request, text, goal, signal)) ? goal : undefined;
}

async function whyNot(pane: Pane, goal: Goal, signal?: AbortSignal): Promise<string> {
  const { compiled } = await outputs.settled(pane);
  const title = paneTitle(pane);
  if (goal.kind === "crash") return `The compiler does not crash on this source for ${title}.`;
  const error = compiled?.diagnostics.find((message) => message.isError) ?? compiled?.refusal;
  if (error && goal.kind !== "diagnostic") return `${title} has no output, because of an error: ${error.text}`;
  if (goal.kind === "disagreement") return "The runs do not disagree, or the unoptimised one has a fault or a warning.";
  const missing =
    goal.kind === "output"
      ? `The output for ${title} does not match the pattern.`
      : `No diagnostic's message for ${title} matches the pattern.`;
  for (const other of store.workspace.panes.filter((other) => other !== pane)) {
    if (await goalThatHolds(requestFor(store.workspace, other), goal, signal)) {
      return `${missing} It matches for ${paneTitle(other)}: choose that pane.`;
    }
  }
  return missing;
}

/** Each cut of the source needs its own assembly, which only the compiler that wrote the tab can give. */
const needsCompiler = (assembly: string, source: string) =>
  `${assembly} is the code for the whole source, so it cannot judge a smaller one. Remove it to shrink by our own code, ` +
  `or have its compiler judge each cut: kernelscope reduce ${source} --disagrees -- llc -mtriple=amdgcn-amd-amdhsa -mcpu=…`;

interface Result {
  /** The workspace as it was at the start, with the smaller source. */
  workspace: Workspace;
  /** Its pane that was judged by. */
  pane: Pane;
  summary: string;
}

function openResult({ workspace, pane, summary }: Result, draftKey?: string): void {
  const goBack = openWorkspace(workspace, { isOwn: true, draftKey });
  notify(summary, { actions: { "Copy as bug report": () => copyBugReport(pane), Undo: goBack } });
}

/** For a user who has gone on to something else, whose text must stay where it is. */
function offerResult(result: Result): void {
  const draftKey = keepAsDraft(result.workspace);
  notify(`${result.summary} The result is among your drafts.`, {
    actions: { "Open the result": () => openResult(result, draftKey) },
  });
}

export const createTool: ToolFactory = (closed) => {
  const panes = select("Pane to judge by", [], () => {});
  const kind = select("What stays true", GOALS, () => draw());
  const pattern = textInput("Pattern", "A regular expression or a line of output", () => {});
  const chosenPane = () => store.workspace.panes[Number(panes.value)];

  const job = new Job("Shrink", closed, async ({ signal }) => {
    const judged = chosenPane();
    const workspace = { ...structuredClone(store.workspace), tool: undefined, selection: undefined };
    const pane = workspace.panes[Number(panes.value)];
    const source = pane && workspace.files[pane.file];
    if (!judged || !pane || !source) return;
    const request = requestFor(workspace, pane);
    const original = source.text;
    const inputsChanged = changeDetector();
    const hasMovedOn = () =>
      inputsChanged(store.workspace.panes.includes(judged), ...inputsOf(requestFor(store.workspace, judged)));
    hasMovedOn();

    const assembly = kind.value === "disagreement" && workspace.files.find(isAssembly);
    if (assembly) return job.say(needsCompiler(assembly.name, source.name), "bad");
    const detail = kind.value === "disagreement" ? workspace.launch : pattern.hidden ? undefined : pattern.value;
    if (typeof detail === "string" && detail.trim() === "") return job.say("Give a pattern for what must stay.", "bad");
    const asked = { kind: kind.value, detail } as Goal;
    const goal = await goalThatHolds(request, asked, signal);
    if (!goal) return job.say(await whyNot(judged, asked, signal), "bad");
    let best = original;
    try {
      for await (best of shrink(request, goal, signal)) {
        job.showProgress(1 - best.length / original.length);
        job.say(`${linesIn(best)} so far, from ${linesIn(original)}…`);
      }
      job.say(best === original ? "Nothing can be cut." : "Done.");
    } finally {
      if (best !== original) {
        source.text = best;
        const result = { workspace, pane, summary: `Shrunk from ${linesIn(original)} to ${linesIn(best)}.` };
        if (closed.aborted || hasMovedOn()) offerResult(result);
        else openResult(result);
      }
    }
  });

  function draw(): void {
    const crashed = crashes.pop();
    const all = store.workspace.panes;
    const choices = all.map((pane, index) => [String(index), paneTitle(pane)] as const);
    setChoices(panes, choices, crashed ? String(all.indexOf(crashed)) : panes.value);
    if (crashed) kind.value = "crash";
    pattern.hidden = kind.value !== "output" && kind.value !== "diagnostic";
    if (crashed) job.start(true);
  }

  pattern.onkeydown = ({ key }) => {
    if (key === "Enter" && job.progress.hidden) job.start(true);
  };
  store.watch(draw, closed);
  return h(
    "div",
    "tool",
    h("div", "field-row", "Cut the source down while, for", panes, kind),
    pattern,
    h("div", "field-row", job.button, job.progress),
    job.status,
  );
};
