// What AMDGPU code takes of the hardware: the figures, the live registers beside each instruction, and remarks on
// the source's lines.

import type { Usage } from "../compiler/index.ts";
import { button, type Child, count, fill, h, select, setChoices } from "../dom.ts";
import { pressureGutter } from "../editor/gutters.ts";
import { revealLines } from "../editor/lines.ts";
import { Listing } from "../editor/listing.ts";
import { goToPlace } from "../shell/sources.ts";
import { pointer, type Remark, remarks } from "../state/marks.ts";
import { changeDetector } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import { isIn } from "../state/workspace.ts";
import { chosenFunction, type ViewFactory } from "./view.ts";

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
    figure("LDS", String(usage.ldsBytes), " B", usage.hasDynamicLds && " + what the launch adds"),
    figure("Scratch", String(usage.scratchBytes), " B", usage.hasDynamicStack && " + a stack of unknown depth"),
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

const fileOfPeak = ({ peakPlace }: Usage) => store.workspace.files.findIndex((file) => isIn(peakPlace, file));

function peakRemark(usage: Usage, label: string): Remark {
  const text = `${label}: ${count(usage.peakVgprs, "VGPR")}`;
  return { file: fileOfPeak(usage), line: usage.peakPlace?.line ?? 0, tone: "plain", text };
}

/** A kernel needs the registers of the functions that it calls, so a higher peak in one of those matters too. */
function higherCallees(usage: Usage, all: Usage[]): Usage[] {
  const fits = (other: Usage) => other.peakVgprs > usage.peakVgprs && other.vgprs <= usage.vgprs;
  return all.filter((other) => !other.isEntryPoint && fits(other));
}

function remarksOn(usage: Usage, callees: Usage[], file: number): Remark[] {
  return [
    peakRemark(usage, "peak"),
    ...callees.map((callee) => peakRemark(callee, `peak of ${callee.function}`)),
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
  const [summary, changed] = [h("div", { className: "usage", tabIndex: 0 }), changeDetector()];
  const functions = select("Function", [], (name) => store.update(() => (pane.function = name)));

  function describePeak(usage: Usage, subject: string): HTMLElement {
    const { peakPlace: place } = usage;
    const file = fileOfPeak(usage);
    const where = place && file >= 0 ? `, at line ${place.line}${file === pane.file ? "" : ` of ${place.file}`}` : "";
    const reveal = () => {
      const most = usage.live.reduce((best, next) => (next[1] > best[1] ? next : best), [0, 0]);
      if (!store.workspace.editors.includes(file)) goToPlace({ place });
      pointer.reveal({ file, line: place?.line ?? 0 }, listing);
      revealLines(listing.view, [most[0] + 1]);
    };
    const link = button(`${subject} is ${count(usage.peakVgprs, "VGPR")}${where}.`, reveal, "link");
    return h("p", "muted", link, aliveAtPeak(usage));
  }

  function withdraw(): void {
    remarks.set(listing, []);
  }

  closed.addEventListener("abort", withdraw);
  return {
    dom: h("div", "view", summary, listing.dom),
    withdraw,
    update({ code, usage: all }) {
      if (!code || !changed(code, pane.function)) return;
      const usage = chosenFunction(pane, all);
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
      const callees = usage ? higherCallees(usage, all) : [];
      remarks.set(listing, usage ? remarksOn(usage, callees, pane.file) : []);
      if (!usage) return fill(summary, h("p", "muted", "There is no function."));
      const peaks = [
        describePeak(usage, "The peak"),
        ...callees.map((callee) => describePeak(callee, `The peak of the function ${callee.function}`)),
      ];
      fill(summary, all.length > 1 && functions, figures(usage), h("p", {}, usage.advice), ...peaks);
    },
  };
};
