// What AMDGPU code takes of the hardware: the figures, the live registers beside each instruction, and remarks on
// the source's lines.

import type { Usage } from "../compiler/index.ts";
import { button, type Child, count, fill, h, select, setChoices } from "../dom.ts";
import { pressureGutter } from "../editor/gutters.ts";
import { revealLines } from "../editor/lines.ts";
import { Listing } from "../editor/listing.ts";
import { pointer, type Remark, remarks } from "../state/marks.ts";
import { changeDetector } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import type { ViewFactory } from "./view.ts";

const MAX_NAMED_VALUES = 12;

function figures(usage: Usage): HTMLElement {
  const figure = (name: string, value: string, ...detail: Child[]) =>
    h("div", {}, h("dt", {}, name), h("dd", {}, h("b", {}, value), ...detail));
  const spilled = (registers: number) => registers > 0 && ` ${registers} spilled`;
  const { occupancy, maxOccupancy } = usage;
  const slots = Array.from({ length: maxOccupancy }, (_, wave) => h("i", wave < occupancy ? "taken" : ""));
  return h(
    "dl",
    "figures",
    figure("Occupancy", String(occupancy), ` of ${maxOccupancy} waves`, h("span", "slots", ...slots)),
    figure("VGPRs", String(usage.vgprs), spilled(usage.spilledVgprs)),
    figure("SGPRs", String(usage.sgprs), spilled(usage.spilledSgprs)),
    figure("LDS", String(usage.ldsBytes), " B"),
    figure("Scratch", String(usage.scratchBytes), " B"),
  );
}

function aliveAtPeak({ peakValues, peakVgprs }: Usage): string {
  const named = peakValues.toSorted((a, b) => b[1] - a[1]).slice(0, MAX_NAMED_VALUES);
  const others = named.reduce((left, [, vgprs]) => left - vgprs, peakVgprs);
  const parts = named.map(([name, vgprs]) => (vgprs > 1 ? `${name} (${vgprs})` : name));
  if (others > 0)
    parts.push(count(others, named.length > 0 ? "other" : "temporary", named.length > 0 ? "others" : "temporaries"));
  return parts.length > 0 ? ` Alive there: ${parts.join(", ")}.` : "";
}

function remarksOn(usage: Usage, file: number): Remark[] {
  return [
    { file, line: usage.peakLine, tone: "plain", text: `peak: ${count(usage.peakVgprs, "VGPR")}` },
    ...usage.divergentLines.map((line): Remark => ({ file, line, tone: "plain", text: "divergent" })),
    ...usage.spillLines.map((line): Remark => ({ file, line, tone: "bad", text: "spilled" })),
  ];
}

export const createView: ViewFactory = (pane, closed) => {
  const live = { counts: [] as number[], peak: 0 };
  const listing = new Listing(
    pane,
    closed,
    pressureGutter(() => live),
  );
  const [summary, changed] = [h("div", "usage"), changeDetector()];
  const functions = select("Function", [], (name) => store.update(() => (pane.function = name)));

  function peakButton(usage: Usage): HTMLElement {
    const place = usage.peakLine > 0 ? `, at line ${usage.peakLine}` : "";
    const reveal = () => {
      const most = usage.live.reduce((best, next) => (next[1] > best[1] ? next : best), [0, 0]);
      pointer.reveal({ file: pane.file, line: usage.peakLine }, listing);
      revealLines(listing.view, [most[0] + 1]);
    };
    return button(`The peak is ${count(usage.peakVgprs, "VGPR")}${place}.`, reveal, "link");
  }

  closed.addEventListener("abort", () => remarks.set(listing, []));
  return {
    dom: h("div", "view", summary, listing.dom),
    update({ code, usage: all }) {
      if (!code || !changed(code, pane.function)) return;
      const usage = all.find((one) => one.function === pane.function) ?? all.find((one) => one.isEntryPoint) ?? all[0];
      setChoices(
        functions,
        all.map((one) => [one.function, one.function]),
        usage?.function,
      );
      Object.assign(live, { counts: [], peak: 0 });
      for (const [line, vgprs] of all.flatMap((one) => one.live)) {
        live.counts[line] = vgprs;
        live.peak = Math.max(live.peak, vgprs);
      }
      listing.show(code);
      remarks.set(listing, usage ? remarksOn(usage, pane.file) : []);
      if (!usage) return fill(summary, h("p", "muted", "There is no function."));
      const peak = h("p", "muted", peakButton(usage), aliveAtPeak(usage));
      fill(summary, all.length > 1 && functions, figures(usage), h("p", {}, usage.advice), peak);
    },
  };
};
