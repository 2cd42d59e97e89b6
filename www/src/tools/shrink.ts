// Cuts the source down while something stays true. One worker proposes cuts, and another, which may crash,
// judges them. The result opens as a new workspace, so that its link is small too.

import { Failure, type Goal, jobs, type Pane, type Request, reducer } from "../compiler/index.ts";
import { type Choices, count, h, select, setChoices, textInput } from "../dom.ts";
import { copyBugReport } from "../panes/actions.ts";
import { paneTitle } from "../panes/title.ts";
import { notify } from "../shell/notices.ts";
import { openWorkspace } from "../state/drafts.ts";
import { store } from "../state/store.ts";
import { requestFor } from "../state/workspace.ts";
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

function openResult(pane: Pane, original: string, text: string): void {
  const workspace = { ...structuredClone(store.workspace), tool: undefined, selection: undefined };
  const twin = workspace.panes[store.workspace.panes.indexOf(pane)];
  const file = workspace.files[pane.file];
  if (!file || !twin) return;
  file.text = text;
  const goBack = openWorkspace(workspace, { isOwn: true });
  notify(`Shrunk from ${linesIn(original)} to ${linesIn(text)}.`, {
    actions: { "Copy as bug report": () => copyBugReport(twin), Undo: goBack },
  });
}

export const createTool: ToolFactory = (closed) => {
  const panes = select("Pane to judge by", [], () => {});
  const kind = select("What stays true", GOALS, () => draw());
  const pattern = textInput("Pattern", "A regular expression, such as OpAtomic", () => {});
  const chosenPane = () => store.workspace.panes[Number(panes.value)];

  const job = new Job("Shrink", closed, async ({ signal }) => {
    const [{ workspace }, pane] = [store, chosenPane()];
    const source = pane && workspace.files[pane.file];
    if (!pane || !source) return;
    const [request, original] = [structuredClone(requestFor(workspace, pane)), source.text];
    const detail = kind.value === "disagreement" ? workspace.launch : pattern.hidden ? undefined : pattern.value;
    const goal = { kind: kind.value, detail } as Goal;
    if (detail === "") return job.say("Give a pattern for what must stay.", "bad");
    if (!(await holds(request, original, goal, signal)))
      return job.say("That is not true of the source as it is.", "bad");
    let best = original;
    try {
      for await (best of shrink(request, goal, signal)) {
        job.showProgress(1 - best.length / original.length);
        job.say(`${linesIn(best)} so far, from ${linesIn(original)}…`);
      }
      if (best === original) job.say("Nothing can be cut.");
    } finally {
      if (best !== original && store.workspace === workspace) openResult(pane, original, best);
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
    if (key === "Enter") job.start(true);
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
