// One pane: compiles when its inputs change, and shows its view or what went wrong.

import {
  type Compiled,
  compiler,
  type Failure,
  type File,
  type Pane,
  type Request,
  type View,
} from "../compiler/index.ts";
import { button, type Child, dimmer, fill, h } from "../dom.ts";
import { goToPlace } from "../shell/sources.ts";
import { problems } from "../state/marks.ts";
import { type Output, outputs } from "../state/outputs.ts";
import { Channel, changeDetector, superseder } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import { inputsOf, requestFor } from "../state/workspace.ts";
import { shrinkCrash } from "../tools/drawer.ts";
import { copyBugReport } from "./actions.ts";
import * as code from "./code.ts";
import { paneHeader } from "./header.ts";
import { paneTitle } from "./title.ts";
import type { PaneView, ViewFactory } from "./view.ts";

const VIEW_MODULES: Record<View, () => Promise<{ createView: ViewFactory }>> = {
  code: async () => code,
  passes: () => import("./passes.ts"),
  flow: () => import("./flow.ts"),
  resources: () => import("./resources.ts"),
  diff: () => import("./diff.ts"),
};

const retried = new Channel();

export function paneFrame(pane: Pane, closed: AbortSignal): HTMLElement {
  const [body, trouble] = [h("div", "pane-body"), h("div", { className: "trouble", hidden: true })];
  const blank = h("p", { className: "empty", hidden: true }, "There is no output until the errors are fixed.");
  const frame = h("section", "panel pane loading", ...paneHeader(pane, closed), trouble, blank, body);
  const [inputsChanged, viewChanged] = [changeDetector(), changeDetector()];
  const [supersede, replaceView] = [superseder(closed), superseder(closed)];
  const dim = dimmer(body);
  let view: PaneView | undefined;
  /** The last result for a valid source, which stays on show while there is an error. */
  let shown: { compiled: Compiled; request: Request; source?: File } | undefined;

  function compile(): void {
    const request = requestFor(store.workspace, pane);
    frame.ariaBusy = "true";
    dim(true);
    const done = compiler.call("compile", [request], { signal: supersede() }).then(
      (compiled) => finish({ compiled }, request),
      (failure: Failure) => failure.kind !== "aborted" && finish({ failure }, request),
    );
    outputs.pending.set(pane, done);
  }

  function finish(output: Output, request: Request): void {
    const { compiled } = output;
    if (compiled?.code || compiled?.refusal) shown = { compiled, request, source: store.workspace.files[pane.file] };
    const explanation = explain(output, pane);
    fill(trouble, ...explanation);
    trouble.hidden = explanation.length === 0;
    frame.ariaBusy = "false";
    frame.classList.remove("loading");
    dim(!compiled?.code);
    problems.set(pane, compiled?.diagnostics ?? []);
    outputs.latest.set(pane, output);
    outputs.changed.send(pane);
    draw();
  }

  async function loadView(): Promise<void> {
    const signal = replaceView();
    view = undefined;
    const module = await VIEW_MODULES[pane.view]().catch(() => undefined);
    if (signal.aborted) return;
    view = module?.createView(pane, signal);
    fill(body, view?.dom ?? h("p", "empty", "This view could not be downloaded. Reload the page; your text is kept."));
    draw();
  }

  function draw(): void {
    frame.ariaLabel = `Pane ${store.workspace.panes.indexOf(pane) + 1}: ${paneTitle(pane)}`;
    // A listing is costly to build, and the first request should not wait for that.
    if (pane.view === "code" && !outputs.latest.has(pane)) return;
    if (viewChanged(pane.view, pane.target)) return void loadView();
    if (frame.ariaBusy === "true") return;
    // What another target or source gave is not this pane's last good output.
    if (shown && (shown.request.target !== pane.target || shown.source !== store.workspace.files[pane.file])) {
      shown = undefined;
    }
    if (shown) view?.update(shown.compiled, shown.request);
    const { compiled } = outputs.latest.get(pane) ?? {};
    if (!compiled?.code) view?.withdraw?.();
    body.hidden = !shown;
    blank.hidden = !compiled || shown !== undefined;
    outputs.drawn.send();
  }

  store.watch((workspace) => {
    if (inputsChanged(...inputsOf(requestFor(workspace, pane)))) compile();
    draw();
  }, closed);
  retried.listen(() => outputs.latest.get(pane)?.failure && compile(), closed);
  closed.addEventListener("abort", () => problems.set(pane, []));
  return frame;
}

/** Errors in the source are listed below the editor, once for all panes. */
function explain({ compiled, failure }: Output, pane: Pane): Child[] {
  const action = (label: string, onclick: () => void) => button(label, onclick, "outlined");
  const refusal = compiled?.refusal;
  if (refusal) {
    const lines = [refusal, ...refusal.notes].map((message) => message.text);
    return [
      h("p", {}, lines.join("\n")),
      refusal.place && action(`Line ${refusal.place.line}`, () => goToPlace(refusal)),
    ];
  }
  if (failure?.kind === "crashed") {
    return [
      h("p", {}, `The compiler crashed, which is a bug in Kernelscope. Your text is safe.\n${failure.message}`),
      action("Shrink and report", () => shrinkCrash(pane)),
      action("Copy as bug report", () => copyBugReport(pane)),
    ];
  }
  return failure ? [h("p", {}, failure.message), action("Try again", () => retried.send())] : [];
}
