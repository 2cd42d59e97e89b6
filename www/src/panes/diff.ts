// This pane's code against another pane's.

import { type Diff, Failure, type Pane, tools } from "../compiler/index.ts";
import { count, h, select, setChoices } from "../dom.ts";
import { diffGutter } from "../editor/gutters.ts";
import { revealLines } from "../editor/lines.ts";
import { Listing } from "../editor/listing.ts";
import { outputs } from "../state/outputs.ts";
import { changeDetector, superseder } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import { requestFor } from "../state/workspace.ts";
import { paneTitle } from "./title.ts";
import { redrawer, type ViewFactory } from "./view.ts";

export function diffListing(pane: Pane, closed: AbortSignal) {
  let marks = "";
  const listing = new Listing(
    pane,
    closed,
    diffGutter(() => marks),
  );
  /** Scrolls to the first change. While the user types, any change that is in view will do. */
  const show = (diff: Diff, isAnother: boolean) => {
    marks = diff.marks;
    listing.show(diff.code, marks);
    const changes = [...marks.matchAll(/[-+]/g)].map(({ index }) => index + 1);
    revealLines(listing.view, isAnother ? changes.slice(0, 1) : changes);
  };
  return { dom: listing.dom, view: listing.view, show };
}

export const summarize = ({ added, removed }: Diff) => `${count(added, "line")} added, ${removed} removed`;

function verdict(diff: Diff): string {
  if (diff.added + diff.removed > 0) return summarize(diff);
  return diff.isIdentical ? "The same" : "The same, but for numbering and names";
}

export const createView: ViewFactory = (pane, closed) => {
  const [listing, changed, supersede] = [diffListing(pane, closed), changeDetector(), superseder(closed)];
  const summary = h("span", "muted");
  const redraw = redrawer(listing.dom, summary);
  const otherChanged = changeDetector();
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
    if (!other || !old || !code) {
      const problem = other
        ? `${paneTitle(old ? pane : other)} has no code to compare.`
        : "Add a pane to compare with.";
      redraw(Promise.reject(new Failure("refused", problem)), () => {});
      return;
    }
    const { workspace } = store;
    redraw(tools.call("diff", [requestFor(workspace, other), requestFor(workspace, pane)], { signal }), (diff) => {
      summary.textContent = verdict(diff);
      // The other pane's lines may come from another source.
      const isForeign = (index: number) => diff.marks[index] === "-" && other.file !== pane.file;
      diff.code.origins = diff.code.origins.map((origin, index) => (isForeign(index) ? 0 : origin));
      listing.show(diff, otherChanged(other));
    });
  }

  outputs.changed.listen(update, closed);
  return {
    dom: h("div", "view", h("div", "bar", h("span", "muted", "Against"), against, summary), listing.dom),
    update,
  };
};
