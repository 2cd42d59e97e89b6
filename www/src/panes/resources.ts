// A target's output.

import { h } from "../dom.ts";
import { Listing } from "../editor/listing.ts";
import { changeDetector } from "../state/reactive.ts";
import type { ViewFactory } from "./view.ts";

export const createView: ViewFactory = (pane, closed) => {
  const [listing, changed] = [new Listing(pane, closed), changeDetector()];
  return {
    dom: h("div", "view", listing.dom),
    update({ code }) {
      if (code && changed(code)) listing.show(code);
    },
  };
};
