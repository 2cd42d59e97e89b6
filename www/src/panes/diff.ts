// This pane's code against another pane's.

import { type Diff, type Pane, tools } from "../compiler/index.ts";
import { count, h, select, setChoices } from "../dom.ts";
import { diffGutter } from "../editor/gutters.ts";
import { Listing } from "../editor/listing.ts";
import { outputs } from "../state/outputs.ts";
import { changeDetector, superseder } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import { paneTitle } from "./title.ts";
import { showFailureIn, type ViewFactory } from "./view.ts";

export function diffListing(pane: Pane, closed: AbortSignal) {
  let marks = "";
  const listing = new Listing(
    pane,
    closed,
    diffGutter(() => marks),
  );
  const show = (diff: Diff) => {
    marks = diff.marks;
    listing.show(diff.code, marks);
  };
  return { dom: listing.dom, view: listing.view, show };
}

export const summarize = ({ added, removed }: Diff) => `${count(added, "line")} added, ${removed} removed`;

export const createView: ViewFactory = (pane, closed) => {
  const [listing, changed, supersede] = [diffListing(pane, closed), changeDetector(), superseder(closed)];
  const summary = h("span", "muted");
  const against = select("Pane to compare with", [], (index) => store.update(() => (pane.against = Number(index))));

  function update(): void {
    const { panes } = store.workspace;
    const others = panes.filter((other) => other !== pane);
    const chosen = others.find((other) => other === panes[pane.against ?? -1]);
    const other = chosen ?? others.find(({ target }) => target === pane.target) ?? others[0];
    const indexOf = (one?: Pane) => String(one && panes.indexOf(one));
    const choices = others.map((one) => [indexOf(one), `${panes.indexOf(one) + 1}. ${paneTitle(one)}`] as const);
    setChoices(against, choices, indexOf(other));
    const [old, code] = [other, pane].map((one) => one && outputs.latest.get(one)?.compiled?.code);
    if (!changed(old, code)) return;
    const signal = supersede();
    if (!old || !code) {
      summary.textContent = other ? "Both panes need code." : "Add a pane to compare with.";
      return;
    }
    tools.call("diff", [old, code], { signal }).then((diff) => {
      const [before, after] = [other, pane].map((one) => one && outputs.latest.get(one)?.compiled?.digest);
      const rest =
        old.text !== code.text ? ", but for numbering" : before === after ? "" : ", but for hidden directives";
      summary.textContent = diff.added + diff.removed > 0 ? summarize(diff) : `The same${rest}`;
      // The other pane's lines may come from another source.
      const isForeign = (index: number) => diff.marks[index] === "-" && other?.file !== pane.file;
      diff.code.origins = diff.code.origins.map((origin, index) => (isForeign(index) ? 0 : origin));
      listing.show(diff);
    }, showFailureIn(summary));
  }

  outputs.changed.listen(update, closed);
  return {
    dom: h("div", "view", h("div", "bar", h("span", "muted", "Against"), against, summary), listing.dom),
    update,
  };
};
