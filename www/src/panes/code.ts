// A target's output. Below AMDGPU code is a line of figures, which leads to its resources.

import { button, count, h } from "../dom.ts";
import { Listing } from "../editor/listing.ts";
import { changeDetector } from "../state/reactive.ts";
import { store } from "../state/store.ts";
import { chosenFunction, type ViewFactory } from "./view.ts";

export const createView: ViewFactory = (pane, closed) => {
  const [listing, changed] = [new Listing(pane, closed), changeDetector()];
  const figures = button("", () => store.update(() => (pane.view = "resources")), "figures-line");
  Object.assign(figures, { hidden: true, title: "Show what limits the occupancy" });
  return {
    dom: h("div", "view", listing.dom, figures),
    update({ code, usage }) {
      if (!code || !changed(code, pane.function)) return;
      listing.show(code);
      const kernel = usage.some((one) => one.isEntryPoint) ? chosenFunction(pane, usage) : undefined;
      figures.hidden = !kernel;
      if (!kernel) return;
      const { vgprs, sgprs, occupancy, maxOccupancy } = kernel;
      const name = usage.length > 1 ? `${kernel.function}: ` : "";
      figures.textContent = `${name}${count(vgprs, "VGPR")} · ${count(sgprs, "SGPR")} · occupancy ${occupancy} of ${maxOccupancy}`;
    },
  };
};
