// The pipeline: each pass with its time, and the chosen one's diff.

import { type PassRow, type Request, tools } from "../compiler/index.ts";
import { button, count, fill, h, scrollWithin, setText, textInput } from "../dom.ts";
import { changeDetector, superseder } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import { withFlag } from "../state/workspace.ts";
import { diffListing, summarize } from "./diff.ts";
import { redrawer, showFailureIn, type ViewFactory } from "./view.ts";

function duration(milliseconds?: number): string {
  if (milliseconds === undefined) return "";
  return milliseconds < 1 ? `${Math.round(milliseconds * 1000)} µs` : `${milliseconds.toFixed(1)} ms`;
}

const DISABLING = /--disable-pass[= ](\S+)/g;

function withPass(flags: string, name: string, isOn: boolean): string {
  const others = [...flags.matchAll(DISABLING)].flatMap(([, names = ""]) => names.split(","));
  const disabled = [...others.filter((other) => other !== name), ...(isOn ? [] : [name])];
  return withFlag(flags, DISABLING, disabled.length > 0 ? `--disable-pass=${disabled.join(",")}` : "");
}

export const createView: ViewFactory = (pane, closed) => {
  const [listing, list, summary] = [diffListing(pane, closed), h("ol", "pass-list"), h("span", "muted")];
  const [rowsChanged, stepChanged] = [changeDetector(), changeDetector()];
  const [supersedeRows, supersedeDiff, supersedeTimes] = [superseder(closed), superseder(closed), superseder(closed)];
  const tracked = textInput("Text to count after each pass", "Count lines with…", (text) =>
    store.update(() => (pane.tracked = text || undefined)),
  );
  const redraw = redrawer(listing.dom, summary);
  const chosenChanged = changeDetector();
  const unfolded = new Set<number>();
  let rows: PassRow[] = [];
  /** They come last, since timing takes longer than all the rest. Until then the former ones stay. */
  let times: number[] = [];
  let source: Request | undefined;

  /** A pass that translates the code spells everything anew, so it neither gains nor loses. */
  function gain(step: number): number {
    const row = rows[step];
    const before = rows[step - 1];
    return row && before && !row.translates ? row.matches - before.matches : 0;
  }

  const chosenStep = () => {
    const firstOfNote = rows.findIndex((_, step) => pane.tracked && gain(step) !== 0);
    return Math.min(pane.step ?? Math.max(firstOfNote, 0), rows.length - 1);
  };

  function passItem({ name, isOptional, hasRun, hasChanged }: PassRow, step: number): HTMLElement {
    const toggle = h("input", { type: "checkbox", checked: hasRun, disabled: !isOptional, ariaLabel: `Run ${name}` });
    toggle.onchange = () =>
      store.update((workspace) => {
        pane.flags = withPass(pane.flags, name, toggle.checked);
        if (toggle.checked) workspace.flags = withPass(workspace.flags, name, true);
      });
    const change = gain(step);
    const time = h("span", "time", hasRun ? duration(times[step]) : "off");
    if (hasRun) time.dataset.step = String(step);
    const choose = h(
      "button",
      {
        type: "button",
        ariaCurrent: String(step === chosenStep()),
        onclick: () => store.update(() => (pane.step = step)),
      },
      h("span", hasChanged ? "name" : "name muted", name),
      change !== 0 && h("span", pane.tracked ? "gain tracked" : "gain", `${change > 0 ? "+" : "−"}${Math.abs(change)}`),
      time,
    );
    [toggle.dataset.key, choose.dataset.key] = [`toggle-${step}`, `step-${step}`];
    return h("li", {}, toggle, choose);
  }

  function drawList(): void {
    const isFolded = (step: number) =>
      rows[step]?.hasChanged === false && rows[step].hasRun && step !== chosenStep() && !unfolded.has(step);
    const items = rows.flatMap((row, step) => {
      if (!isFolded(step)) return passItem(row, step);
      if (isFolded(step - 1)) return [];
      const steps = [step];
      while (isFolded(step + steps.length)) steps.push(step + steps.length);
      const unfold = button(`${count(steps.length, "pass", "passes")} with no change`, () => {
        for (const folded of steps) unfolded.add(folded);
        drawList();
      });
      unfold.dataset.key = `step-${step}`;
      return h("li", "unchanged", unfold);
    });
    const focused = list.querySelector<HTMLElement>(":focus")?.dataset.key;
    fill(list, ...items);
    list.querySelector<HTMLElement>(`[data-key="${focused}"]`)?.focus();
  }

  function drawStep(): void {
    const step = chosenStep();
    const row = rows[step];
    if (!source || !row || !stepChanged(step, rows)) return;
    drawList();
    const isAnother = chosenChanged(step);
    if (isAnother) scrollWithin(list, list.querySelector("[aria-current=true]"));
    redraw(tools.call("passDiff", [source, step], { signal: supersedeDiff() }), (diff) => {
      summary.textContent = step === 0 ? overview() : `${row.name}: ${summarize(diff)}`;
      listing.show(diff, isAnother);
    });
  }

  function overview(): string {
    const total = times.reduce((sum, time) => sum + time, 0);
    return `${rows.length} passes${times.length > 0 ? `, ${duration(total)} in all` : ""}`;
  }

  function drawTimes(request: Request): void {
    tools.call("passTimes", [request], { signal: supersedeTimes() }).then((found) => {
      times = [...found];
      for (const cell of list.querySelectorAll<HTMLElement>("[data-step]")) {
        cell.textContent = duration(times[Number(cell.dataset.step)]);
      }
      if (chosenStep() === 0) summary.textContent = overview();
    }, showFailureIn(summary));
  }

  return {
    dom: h("div", "view", h("div", "bar", tracked, summary), h("div", "passes", list, listing.dom)),
    update(compiled, request) {
      setText(tracked, pane.tracked ?? "");
      if (!rowsChanged(compiled, pane.tracked)) return drawStep();
      tools.call("passes", [request, pane.tracked ?? ""], { signal: supersedeRows() }).then((found) => {
        if (found.length !== rows.length) times = [];
        [rows, source] = [found, request];
        drawStep();
        drawTimes(request);
      }, showFailureIn(summary));
    },
  };
};
